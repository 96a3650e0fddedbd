"""Reading question files, and drawing their variants. The files themselves are in questions/."""
