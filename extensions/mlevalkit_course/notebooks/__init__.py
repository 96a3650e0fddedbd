"""Questions in a notebook: their cells, the calls that check them, and the learner's folder."""
