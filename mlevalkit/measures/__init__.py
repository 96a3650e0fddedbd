"""The measures that the course teaches. Importing them loads numpy and nothing heavier."""
