"""What the slides and the site share: saved lessons, their tags, and the widgets' frames."""
