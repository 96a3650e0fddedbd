"""Every question: its words, data, answer, slips, hints and worked solution, lesson by lesson."""
