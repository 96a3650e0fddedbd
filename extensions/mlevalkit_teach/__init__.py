"""For the instructor: issuing, grading, exams, exports, the slides, the site and the command."""
