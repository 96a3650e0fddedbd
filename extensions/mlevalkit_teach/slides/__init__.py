"""reveal.js decks for lectures and for single lessons, made from the notebooks."""
