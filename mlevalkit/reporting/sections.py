"""What the page says, section by section. It formats the numbers and computes none."""

import math
from collections.abc import Iterator

from mlevalkit.files.predictions import Predictions
from mlevalkit.reporting import wording
from mlevalkit.reporting.estimates import Numbers
from mlevalkit.reporting.findings import FEWEST_CASES
from mlevalkit.reporting.layout import (
    Cell,
    Matrix,
    Section,
    Table,
    measure_cell,
    measures_table,
)
from mlevalkit.reporting.wording import MEASURE_NAMES, short
from mlevalkit.support.formats import amount, decimals, every_digit, p_equals, percent

RANKING = ["auroc", "average_precision"]
RATES = ["accuracy", "recall", "specificity", "precision", "npv", "f1", "balanced_accuracy", "mcc"]
MOST_CLASSES_LISTED = 50


def sections_of(numbers: Numbers, data: Predictions) -> list[Section]:
    models = {model["name"]: model for model in numbers["models"]}
    sections = [_baseline(numbers, data)]
    if data.task == "regression":
        names = ["rmse", "mae", "mean_residual", "r2", "rae", "correlation"]
        text = "RMSE, MAE and the mean residual are in the units of the truth."
        sections.append(Section("errors", "Errors", "09", text, [measures_table(models, names)]))
    elif data.task == "multiclass":
        sections += _many_classes(models)
    else:
        if data.task == "binary":
            text = "How well the scores put positives above negatives, over all thresholds."
            sections.append(
                Section("ranking", "Ranking", "02", text, [measures_table(models, RANKING)])
            )
        sections += _decisions(models, numbers["settings"])
        sections += _costs(models, numbers)
        sections += _in_use(models, numbers)
        sections += _calibration(models, numbers)
    return [*sections, *_comparisons(numbers["comparisons"]), *_subgroups(numbers, data)]


def _baseline(numbers: Numbers, data: Predictions) -> Section:
    baseline = numbers["baseline"]
    if data.task == "regression":
        text = (
            f"Always predicting {amount(baseline['mean'])}, the mean of these cases, has an RMSE "
            f"of {amount(baseline['rmse'])} and an MAE of {amount(baseline['mae'])}."
        )
        return Section("baseline", "The baseline", "09", text)
    majority = data.classes[1 - baseline["majority"]] if data.classes else baseline["majority"]
    text = (
        f"With no model, always answering “{short(majority)}” is right in "
        f"{percent(baseline['accuracy'])} of these cases."
    )
    if data.task == "binary":
        text += (
            " Random scores have an AUROC of 0.5, and an average precision near the prevalence, "
            f"{decimals(baseline['prevalence'])}."
        )
    return Section("baseline", "The baseline", "01", text)


def _decisions(models: dict[str, Numbers], settings: Numbers) -> Iterator[Section]:
    decided = {name: model["matrix"] for name, model in models.items() if model["matrix"]}
    if not decided:
        return
    title, text = "The confusion matrix", "The predicted labels against the truth."
    if (threshold := models[next(iter(decided))].get("threshold")) is not None:
        title = f"At threshold {every_digit(threshold)}"
        text = "A case is flagged when its score is at or above the threshold. "
        if settings["threshold"] is None:
            text += "This one is only the usual default: choose yours on validation data."
        else:
            text += "You gave this one. The intervals hold only if it was chosen on other cases."
        if len(decided) > 1:
            text += " It is applied to every model, though each may have a better one of its own."
    matrices = [Matrix(short(name), cells) for name, cells in decided.items()]
    yield Section("matrix", title, "01", text, [measures_table(decided, RATES)], matrices)


def _costs(models: dict[str, Numbers], numbers: Numbers) -> Iterator[Section]:
    settings, baseline = numbers["settings"], numbers["baseline"]
    if settings["cost_fp"] is None:
        return
    whose = "your" if settings["prevalence"] else "these data's"
    text = (
        f"A false positive costs {amount(settings['cost_fp'])} and a false negative "
        f"{amount(settings['cost_fn'])}, at {whose} prevalence of "
        f"{percent(settings['prevalence'] or baseline['prevalence'])}."
    )
    rows = [
        [Cell("Flag nobody", "no model"), Cell(amount(baseline["cost_flag_nobody"]))],
        [Cell("Flag everybody", "no model"), Cell(amount(baseline["cost_flag_everybody"]))],
    ]
    for name, model in models.items():
        if model["matrix"]:
            at = f"at {every_digit(model['threshold'])}" if "threshold" in model else ""
            rows.append([Cell(short(name), at), Cell(amount(model["matrix"]["cost"]))])
        if best := model.get("cheapest"):
            errors = f"{best['fp']:,} FP and {best['fn']:,} FN here"
            policy = Cell(f"{short(name)}, cheapest", f"{wording.cut(best)}; {errors}")
            rows.append([policy, Cell(amount(best["cost"]), "with hindsight")])
    if numbers["task"] == "binary":
        text += " The cheapest threshold is picked on these cases, so its cost is too hopeful."
    yield Section(
        "cost", "Cost", "03", text, [Table(["Policy and threshold", "Cost per case"], rows)]
    )


def _in_use(models: dict[str, Numbers], numbers: Numbers) -> Iterator[Section]:
    prevalence = numbers["settings"]["prevalence"]
    decided = {name: model["matrix"] for name, model in models.items() if model["matrix"]}
    if not prevalence or not decided:
        return
    rows = []
    for name, measures in decided.items():
        in_use = measure_cell({"precision": measures["precision_in_use"]}, "precision")
        rows.append([Cell(short(name)), measure_cell(measures, "precision"), in_use])
    here = percent(numbers["baseline"]["prevalence"])
    header = ["Model", f"Here ({here} positive)", f"In use ({percent(prevalence)} positive)"]
    text = (
        "The share of flagged cases that are positive, at the prevalence that you expect. "
        "It assumes that recall and specificity stay as they are above."
    )
    yield Section("in-use", "Precision in use", "04", text, [Table(header, rows)])


def _calibration(models: dict[str, Numbers], numbers: Numbers) -> Iterator[Section]:
    found = {name: m["calibration"] for name, m in models.items() if m.get("calibration")}
    if not found:
        return
    no_model = decimals(numbers["baseline"]["brier"])
    headings = {
        "brier": Cell("Brier score", f"always giving the prevalence scores {no_model}"),
        "log_loss": Cell("Log loss", "infinite if a certainty proved wrong"),
        "error": Cell("Mean gap", "from the diagonal; noise alone makes some"),
    }
    rows = [
        [heading, *(Cell(decimals(each[measure])) for each in found.values())]
        for measure, heading in headings.items()
    ]
    text = (
        "Do the scores mean what they say, at these data's prevalence? The cases are split by "
        "score into up to ten bands. Lower is better in each row."
    )
    table = Table(["Measure", *map(short, found)], rows)
    yield Section("calibration", "Calibration", "11", text, [table])


def _many_classes(models: dict[str, Numbers]) -> Iterator[Section]:
    overall = measures_table(models, ["accuracy", "macro_recall", "macro_precision", "macro_f1"])
    text = "Accuracy counts every case alike. A macro average counts every class alike."
    yield Section("overall", "Overall", "01", text, [overall])
    tables, measures = [], ["recall", "precision", "f1"]
    for name, model in models.items():
        classes, caption = model["classes"], short(name)
        if len(classes) > MOST_CLASSES_LISTED:
            caption += (
                f": the {MOST_CLASSES_LISTED} largest of {len(classes):,}; all are in the JSON"
            )
            classes = sorted(classes, key=lambda each: -each["n"])[:MOST_CLASSES_LISTED]
        rows = [
            [Cell(short(each["label"]), f"n = {each['n']:,}")]
            + [measure_cell(each, measure) for measure in measures]
            for each in classes
        ]
        tables.append(Table(["Class", *(MEASURE_NAMES[m] for m in measures)], rows, caption))
    yield Section("classes", "Class by class", "01", "Each class against all the others.", tables)


def _comparisons(comparisons: list[Numbers]) -> Iterator[Section]:
    if not comparisons:
        return
    first = comparisons[0]
    form = wording.FORMATS[first["measure"]]
    rows = []
    for each in comparisons:
        detail = wording.limits(each, form)
        if "only_a" in each:
            detail = f"wins {each['only_a']:,} cases, loses {each['only_b']:,}"
        verdict = "beyond noise" if each["beyond_noise"] else "within noise"
        if math.isnan(each["p_value"]):
            verdict = "unknown"
        gap = Cell(form(each["difference"]), detail)
        rows.append([Cell(short(each["b"])), gap, Cell(verdict, p_equals(each["p_value"]))])
    text = (
        f"The {MEASURE_NAMES[first['measure']]} of “{short(first['a'])}” minus that of each other "
        f"model, on the same cases ({first['method']} test)."
    )
    if len(comparisons) > 1:
        text += (
            f" To allow for {len(comparisons)} comparisons, p must be under "
            f"{1 - first['level']:.2g}, and any intervals are widened to match."
        )
    table = Table(["Against", "Difference", "Verdict"], rows)
    yield Section("comparison", "Is the difference real?", "10", text, [table])


def _subgroups(numbers: Numbers, data: Predictions) -> Iterator[Section]:
    if not numbers["subgroups"]:
        return
    tables = []
    for at, name in enumerate(data.scores):
        columns = {
            "binary": [*RANKING, "accuracy", "recall", "specificity", "precision"],
            "labels": ["accuracy", "recall", "specificity", "precision", "f1"],
            "multiclass": ["accuracy", "macro_recall"],
            "regression": ["rmse", "mae", "mean_residual", "r2"],
        }[data.task]
        if data.task == "binary" and not numbers["models"][at]["matrix"]:
            columns = RANKING
        rows = []
        for group in numbers["subgroups"]:
            measures = group["models"][at] | (group["models"][at].get("matrix") or {})
            cells = [measure_cell(measures, column) for column in columns]
            rows.append([Cell(short(group["name"]), _size_of(group)), *cells])
        header = [short(data.group_name), *(MEASURE_NAMES[column] for column in columns)]
        header[1:] = [heading.replace("Average", "Avg.") for heading in header[1:]]
        tables.append(Table(header, rows, short(name)))
    text = (
        "Small subgroups differ by luck alone, so compare the intervals. A measure is undefined "
        "where a subgroup lacks the cases that it needs, such as any positive."
    )
    if data.task == "multiclass":
        text += " Macro recall is over the classes that occur in the subgroup."
    yield Section("subgroups", f"By {short(data.group_name)}", "10", text, tables)


def _size_of(group: Numbers) -> str:
    size, positives = f"n = {group['n']:,}", group["positives"]
    fewest = group["n"] if positives is None else min(positives, group["n"] - positives)
    size += "" if positives is None else f", {positives:,} positive"
    return f"{size} (few)" if fewest < FEWEST_CASES else size
