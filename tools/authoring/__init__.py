"""Making the notebooks, and what the slides and the site share."""
