"""One module per lesson, `lesson_NN.py`, each with a list called EXERCISES."""
