"""The files that Moodle, Canvas and Gradescope take."""
