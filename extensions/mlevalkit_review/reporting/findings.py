"""What a finding is, and the findings that several tasks share. docs/report.md states each rule."""

from collections.abc import Iterator
from dataclasses import dataclass

from mlevalkit.support.formats import decimals
from mlevalkit_review.reporting.estimates import Estimate
from mlevalkit_review.reporting.wording import share

FEWEST_CASES = 30
FEWEST_TO_JUDGE = 5  # with fewer in a class, all of them too often rank first or last by chance
LEAST_GAIN = 0.05  # the share of the baseline's error that a model must remove
CLEAR_LEAD_P = 0.3  # a lead of about one standard error
NEARLY_PERFECT = 0.999

LESSONS = {
    "01": "The confusion matrix",
    "02": "ROC curves by hand",
    "03": "Thresholds and costs",
    "04": "Base rates",
    "06": "Imbalanced data",
    "08": "Model selection",
    "09": "Regression measures",
    "10": "Is the difference real?",
    "11": "Calibration",
    "13": "Many classes",
    "14": "Imperfect labels",
    "16": "Fairness",
    "17": "After deployment",
}


@dataclass(frozen=True)
class Finding:
    """A warning about one `model`, or about the data if that is None, and where to learn more."""

    id: str
    model: str | None
    title: str
    evidence: str
    advice: str
    lesson: str


def too_few(kind: str, title: str, evidence: str) -> Finding:
    advice = (
        "The sampling error is large, so rely on the confidence intervals. Test on more cases if "
        "you can."
    )
    return Finding(f"few_{kind}s", None, title, evidence, advice, "10")


def too_perfect(model: str, found: Estimate, cases_per_class: float) -> Iterator[Finding]:
    if cases_per_class >= FEWEST_TO_JUDGE and found.estimate >= NEARLY_PERFECT:
        yield Finding(
            "too_perfect",
            model,
            "The result is suspiciously perfect",
            f"{found.measure.name} is {decimals(found.estimate)}. Few real problems are so easy.",
            "Look for data leakage. Check whether the model was trained on test rows, whether a "
            "subject is on both sides of the split, and whether a feature was recorded after the "
            "outcome.",
            "08",
        )


def no_better_than_majority(
    model: str,
    accuracy: Estimate,
    majority: float,
    p_value: float,
    where: str = "",
    unequal_costs: str = "",
) -> Iterator[Finding]:
    """`majority` is the accuracy of always giving the commonest label, and `p_value` McNemar's.

    `unequal_costs` names the prices, if they differ.
    """
    if accuracy.estimate <= majority:
        how = "no better"
    elif accuracy.estimate - majority < LEAST_GAIN * (1 - majority):
        how = "barely better"
    elif p_value > CLEAR_LEAD_P:
        how = "not clearly better"
    else:
        return
    evidence = (
        f"Accuracy{where} is {accuracy.with_limits}. Always predicting the most common class gives "
        f"{share(majority)}."
    )
    advice = (
        "Do not report this accuracy as a success. Look at the recall and precision of each class."
    )
    if unequal_costs:
        advice = (
            f"With {unequal_costs}, a lower accuracy can be the right choice. Report the cost, not "
            "the accuracy."
        )
    title = f"Accuracy is {how} than the majority class"
    yield Finding("no_better_than_majority", model, title, evidence, advice, "06")
