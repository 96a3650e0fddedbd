"""The moves for lessons 13 to 17, each with a value that is worked out independently."""

from scipy import stats
from scipy.special import softmax
from sklearn.metrics import log_loss, recall_score

import mlevalkit as mk


def satellite_at(temperature, least):
    patches = mk.datasets.landsat().query("part == 'validation'")
    table = patches.iloc[:, 2:]
    scaled = softmax(table.transform("log") / temperature, axis=1)
    answered = (scaled.max(axis=1) >= least).mean()
    return f"log loss {log_loss(patches.label, scaled):.3f}. It answers {answered:.1%}"


def tpr_of(sex, threshold):
    people = mk.datasets.census().query("part == 'validation' and sex == @sex")
    return f"{recall_score(people.label, people.score >= threshold):.2f}"


MOVES = {
    "Abstaining": [("temperature", 3, satellite_at(3, 0)), ("confidence", 5, satellite_at(3, 0.9))],
    "NoisyLabels": [
        ("prevalence", 2, f"recall {180 / (180 + 80):.3f}"),
        ("voters", 2, f"With {stats.binom.sf(2, 5, 0.1):.1%} of the labels wrong"),
    ],
    "NoisyJudge": [
        ("truth", 1, "passes 72%. Corrected, that is 70%"),
        ("fpr", -2, "passes 63%. Corrected, that is 70%"),
    ],
    "TwoGroups": [
        ("women", -4, f"TPR {tpr_of('female', 0.3)} and {tpr_of('male', 0.5)}"),
        ("men", 3, f"TPR {tpr_of('female', 0.3)} and {tpr_of('male', 0.65)}"),
    ],
    # With no link left, every case has the risk 1 / (1 + e^1.5), and the ranking is chance.
    "Drift": [("kind", 2, "The link moved by 50%"), ("amount", 2, "prevalence 0.18, AUROC 0.50")],
}
