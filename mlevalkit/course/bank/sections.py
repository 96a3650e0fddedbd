"""Where a slip is mended, if not in the section that its question belongs to."""

_TIES = ("02", "Ties, and classes of unequal size")
_DENOMINATORS = ("01", "Out of whom?")
_HONEST_THRESHOLDS = ("03", "The usual mistake")
_BASE_RATES = ("04", "By hand")

# By slip: a lesson and a heading in it. A question from an earlier lesson keeps its own section.
MENDED_IN = {
    "recall-for-precision": _DENOMINATORS,
    "precision-for-recall": _DENOMINATORS,
    "divided-by-all": _DENOMINATORS,
    "false-discovery-for-fpr": _DENOMINATORS,
    "fpr-of-all": _DENOMINATORS,
    "precision-for-roc-rates": _DENOMINATORS,
    "transposed": ("01", "Books disagree on the layout"),
    "strict-threshold": ("02", "Scores and thresholds"),
    "ties-split": _TIES,
    "ties-count-nothing": _TIES,
    "ties-count-whole": _TIES,
    "labels-for-scores": ("02", "The usual mistake"),
    "chosen-on-test": _HONEST_THRESHOLDS,
    "measured-on-validation": _HONEST_THRESHOLDS,
    "precision-carried-over": _BASE_RATES,
    "precision-scaled": _BASE_RATES,
    "arithmetic-mean": ("05", "Why this mean?"),
    "beta-unsquared": ("05", "Tilting it: F-beta"),
    "beta-reversed": ("05", "Tilting it: F-beta"),
    "resampled-before-split": ("06", "The usual mistake"),
    "test-set-balanced": ("06", "The usual mistake"),
    "trained-on-test": ("07", "The memoriser"),
    "winners-curse": ("08", "The winner's curse"),
}
