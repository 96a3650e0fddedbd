"""Means: what it must show as a browser moves it."""


def moves():
    return [("precision", -5, "arithmetic 0.500, geometric 0.300, harmonic 0.180")]
