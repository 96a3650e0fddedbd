"""Speed, measured beside a peer in the same run: `python run.py bench`."""
