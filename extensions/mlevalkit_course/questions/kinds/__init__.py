"""One file for each kind of question. A new one here is found by its `KINDS`."""
