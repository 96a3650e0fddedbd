"""FourCells: what it must show as a browser moves it."""


def moves():
    return [
        ("tp", 2, f"TP 40, FN 20, FP 10, TN 140: accuracy {180 / 210:.3f}, recall 0.667"),
        ("fp", -2, "specificity 1.000, precision 1.000"),
    ]
