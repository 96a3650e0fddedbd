"""What a drawn answer is drawn on. The typed literal is the answer, and a drawing only edits it."""
