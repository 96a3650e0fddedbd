"""The course's traps, as rules over a report's numbers. docs/report.md states each rule."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from mlevalkit.files.cells import counted
from mlevalkit.measures.intervals import wilson_interval
from mlevalkit.reporting import wording
from mlevalkit.reporting.estimates import Numbers
from mlevalkit.reporting.wording import short, with_limits
from mlevalkit.support.formats import amount, decimals, every_digit, p_equals, percent

FEWEST_CASES = 30
LEAST_GAIN = 0.05  # the share of the baseline's error that a model must remove
CLEAR_LEAD_P = 0.3  # a lead of about one standard error
CHANCE_BAND = 0.05  # how far from 0.5 an AUROC must be to matter
NEARLY_PERFECT = 0.999
FEWEST_TO_JUDGE = 5  # with fewer in a class, luck alone ranks all of them first or last too often
CALIBRATION_P = 0.01
CALIBRATION_GAP = 0.03  # or a quarter of the rarer class's share, if that is less
TINY_DIFFERENCE = 0.002

LESSONS = {
    "01": "The confusion matrix",
    "02": "ROC by hand",
    "03": "Thresholds and costs",
    "04": "Base rates",
    "06": "Imbalanced data",
    "08": "Model selection",
    "09": "Regression measures",
    "10": "Is the difference real?",
    "11": "Calibration",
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


def find(numbers: Numbers) -> list[Finding]:
    """All the findings, with those that undermine everything else first."""
    findings = list(_few_cases(numbers))
    for rule in (_not_scores, _direction, _perfect, _baseline, _cost, _tuned_here, _calibration):
        for model in numbers["models"]:
            findings.extend(rule(model, numbers))
    for comparison in numbers["comparisons"]:
        findings.extend(_difference(comparison))
    return findings


def _rarer_class(numbers: Numbers) -> int:
    return int(min(numbers["positives"], numbers["n"] - numbers["positives"]))


def _few_cases(numbers: Numbers) -> Iterator[Finding]:
    advice = "Read the intervals, not the estimates, and test on more cases if you can."
    if numbers["positives"] is not None and (count := _rarer_class(numbers)) < FEWEST_CASES:
        positives = count == numbers["positives"]
        kind, rate = ("positive", "recall") if positives else ("negative", "specificity")
        example = wilson_interval(right := round(0.8 * count), count)
        evidence = (
            f"The data hold {counted(count, kind)}, so one case moves {rate} by "
            f"{100 / count:.0f} points. Getting {right} right would fit any true {rate} from "
            f"{example.low:.0%} to {example.high:.0%}."
        )
        yield Finding(f"few_{kind}s", None, f"Too few {kind}s to trust", evidence, advice, "10")
    elif numbers["task"] == "multiclass":
        classes = [each for each in numbers["models"][0]["classes"] if each["n"]]
        if small := [each for each in classes if each["n"] < FEWEST_CASES]:
            least = min(small, key=lambda each: each["n"])
            evidence = (
                f"Classes with under {FEWEST_CASES} cases: {len(small)} of {len(classes)}. "
                f"The smallest, “{short(least['label'])}”, has {least['n']}."
            )
            title = "Some classes have too few cases to trust"
            yield Finding("few_cases", None, title, evidence, advice, "10")
    elif numbers["n"] < FEWEST_CASES:
        evidence = f"With {counted(numbers['n'], 'case')}, one large error can decide any measure."
        yield Finding("few_cases", None, "Too few cases to trust", evidence, advice, "10")


def _not_scores(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    if model.get("distinct_scores") == 1:
        yield Finding(
            "constant_scores",
            model["name"],
            "Every case has the same score",
            f"All the scores are {amount(model['lowest_score'])}, so they rank nothing.",
            "Check that this is the right column, and that the model was fitted.",
            "02",
        )
    elif model.get("distinct_scores") == 2:
        low, high = (amount(model[end]) for end in ("lowest_score", "highest_score"))
        yield Finding(
            "labels_as_scores",
            model["name"],
            "These look like labels, not scores",
            f"The only values are {low} and {high}. The ROC curve has one point between its "
            "ends, and the AUROC is merely the balanced accuracy there.",
            "Save predict_proba(X)[:, 1] or decision_function(X). If labels are all you have, "
            "use --task labels.",
            "02",
        )


def _direction(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    if numbers["positives"] is None or _rarer_class(numbers) < FEWEST_TO_JUDGE:
        return
    advice = (
        "Check which class is positive (--positive), and that this column is for that class. "
        "Fix the cause; do not just flip the numbers."
    )
    if numbers["task"] == "labels":
        recall, specificity = model["matrix"]["recall"], model["matrix"]["specificity"]
        balanced = model["matrix"]["balanced_accuracy"]["estimate"]
        if balanced < 0.5 - CHANCE_BAND and recall["high"] + specificity["high"] < 1:
            evidence = f"Balanced accuracy is {decimals(balanced)}. Guessing gives 0.5."
            title = "The predictions look inverted"
            yield Finding("inverted", model["name"], title, evidence, advice, "01")
        return
    auroc = model["auroc"]
    evidence = f"AUROC is {with_limits(auroc)}, where guessing gives 0.5."
    could_be_chance = auroc["low"] <= 0.5 <= auroc["high"]
    if could_be_chance or abs(auroc["estimate"] - 0.5) < CHANCE_BAND:
        if model["distinct_scores"] > 1:
            title = "The ranking is hard to tell from guessing"
            advice = "Check that each row's score and label belong to the same case."
            yield Finding("near_chance", model["name"], title, evidence, advice, "02")
    elif auroc["estimate"] < 0.5:
        evidence += " Negatives tend to get the higher scores."
        yield Finding("inverted", model["name"], "The scores look inverted", evidence, advice, "02")


def _perfect(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    enough = numbers["n"] >= 2 * FEWEST_TO_JUDGE
    if numbers["task"] == "regression":
        name, value = "R²", model["r2"]["estimate"]
    elif numbers["task"] == "multiclass":
        name, value = "Macro recall", model["macro_recall"]["estimate"]
    else:
        enough = _rarer_class(numbers) >= FEWEST_TO_JUDGE
        name = "AUROC" if "auroc" in model else "Balanced accuracy"
        value = (model.get("auroc") or model["matrix"]["balanced_accuracy"])["estimate"]
    if enough and value >= NEARLY_PERFECT:
        yield Finding(
            "too_perfect",
            model["name"],
            "The result is suspiciously perfect",
            f"{name} is {decimals(value)}. Few real problems are that easy.",
            "Look for a leak: test rows that were trained on, one subject on both sides of the "
            "split, or a feature recorded after the outcome.",
            "08",
        )


def _baseline(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    baseline = numbers["baseline"]
    if numbers["task"] == "regression":
        if model["r2"]["estimate"] < LEAST_GAIN:
            yield Finding(
                "no_better_than_mean",
                model["name"],
                "The predictions are little or no better than the mean",
                f"RMSE is {amount(model['rmse']['estimate'])}. Always predicting the mean "
                f"of these cases gives {amount(baseline['rmse'])}.",
                "Look at the residuals for a shift, a wrong scale or a few huge errors.",
                "09",
            )
        return
    if (measures := model.get("matrix", model)) is None:
        return
    accuracy, majority = measures["accuracy"]["estimate"], baseline["accuracy"]
    if accuracy <= majority:
        how = "no better"
    elif accuracy - majority < LEAST_GAIN * (1 - majority):
        how = "barely better"
    elif measures["p_against_majority"] > CLEAR_LEAD_P:
        how = "not clearly better"
    else:
        return
    at = f" at threshold {every_digit(model['threshold'])}" if "threshold" in model else ""
    evidence = (
        f"Accuracy{at} is {with_limits(measures['accuracy'], percent)}. Always answering with "
        f"the commonest class gives {percent(majority)}."
    )
    advice = "Do not quote accuracy as a success. Judge by the recall and precision of each class."
    if numbers["settings"]["cost_fp"] != numbers["settings"]["cost_fn"]:
        advice = "With unequal costs that can be the right trade. Quote the cost, not accuracy."
    title = f"Accuracy is {how} than the majority class"
    yield Finding("no_better_than_majority", model["name"], title, evidence, advice, "06")


def _cost(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    if not model.get("matrix") or (cost := model["matrix"]["cost"]) is None:
        return
    no_model = {who: numbers["baseline"][f"cost_flag_{who}"] for who in ("nobody", "everybody")}
    who = min(no_model, key=no_model.__getitem__)
    if cost >= no_model[who]:
        yield Finding(
            "no_cheaper_than_no_model",
            model["name"],
            "These decisions cost as much as having no model, or more",
            f"They cost {amount(cost)} a case. Flagging {who} costs {amount(no_model[who])}.",
            "Choose the threshold for your costs, on validation data.",
            "03",
        )


def _tuned_here(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    if model.get("best_here_for"):
        title = "Your threshold seems to have been chosen on this same data"
        evidence = (
            f"{every_digit(model['threshold'])} is the very score that is best for "
            f"{model['best_here_for']} on these cases. If it was picked here, the measures at it "
            "are too hopeful."
        )
    elif model.get("cheapest") and model["threshold_source"] != "given":
        if model is not numbers["models"][0]:  # true of every model, so it is said once
            return
        title = "The cheapest threshold was chosen on this same data"
        evidence = (
            f"The cheapest choice ({wording.cut(model['cheapest'])}) costs "
            f"{amount(model['cheapest']['cost'])} a case here. It was picked with these "
            "labels in view, so expect it to cost more on new cases."
        )
    else:
        return
    advice = "Choose on validation data. Then report on test data, giving it as --threshold."
    yield Finding("threshold_chosen_here", model["name"], title, evidence, advice, "03")


def _calibration(model: Numbers, numbers: Numbers) -> Iterator[Finding]:
    if not (calibration := model.get("calibration")):
        return
    matters_from = min(CALIBRATION_GAP, _rarer_class(numbers) / numbers["n"] / 4)
    if calibration["p_value"] < CALIBRATION_P and calibration["error"] >= matters_from:
        worst = max(calibration["bins"], key=lambda b: b["n"] * abs(b["observed"] - b["predicted"]))
        yield Finding(
            "poor_calibration",
            model["name"],
            "The scores are poorly calibrated",
            f"In a band of {counted(worst['n'], 'case')} the model says "
            f"{percent(worst['predicted'])} on average, but {percent(worst['observed'])} are "
            f"positive. The mean gap over all bands is {100 * calibration['error']:.2g} points "
            f"({p_equals(calibration['p_value'])}).",
            "Do not read these scores as probabilities. Calibrate them on held-out data first.",
            "11",
        )


def _difference(comparison: Numbers) -> Iterator[Finding]:
    measure, gap = comparison["measure"], comparison["difference"]
    form, pair = (
        wording.FORMATS[measure],
        f"“{short(comparison['a'])}” and “{short(comparison['b'])}”",
    )
    interval = wording.limits(comparison, form)
    evidence = (
        f"{wording.MEASURE_NAMES[measure]} of the first minus the second is {form(gap)} "
        f"({f'interval {interval}; ' if interval else ''}{p_equals(comparison['p_value'])})."
    )
    if math.isnan(comparison["p_value"]):
        return
    if not comparison["beyond_noise"]:
        title = f"The difference between {pair} is within noise"
        advice = (
            "Do not name a winner. Nor does this show that they are equal: more cases may tell."
        )
        yield Finding("within_noise", comparison["b"], title, evidence, advice, "10")
    elif measure != "mae" and abs(gap) < TINY_DIFFERENCE:
        title = f"The difference between {pair} is beyond noise, but tiny"
        advice = "Many cases make any gap significant. Work out what this one is worth in use."
        yield Finding("tiny_difference", comparison["b"], title, evidence, advice, "10")
