"""The measures against their references, and every question's marks, in the site's own Python.

scikit-learn and SciPy do not run there. So their values are worked out here, on the same data.
"""

import json
import re
import subprocess

import numpy as np
from scipy import stats
from sklearn import calibration, metrics

from mlevalkit.course import question
from tests.course.helpers import EXERCISES

# Large enough that a count of pairs, or a product of two counts, passes 2³¹.
DATA = """
import numpy as np
rng, n = np.random.RandomState(0), 200_000
y = (rng.uniform(size=n) < 0.5).astype(int)
p, q = (np.round(1 / (1 + np.exp(0.5 - y - noise * rng.normal(size=n))), 3) for noise in (1, 1.01))
p, q, w = p.clip(0.001, 0.999), q.clip(0.001, 0.999), rng.uniform(size=n)
a, b = (p >= 0.5).astype(int), (q >= 0.5).astype(int)
many = (3 * rng.uniform(size=n)).astype(int)
shares = rng.uniform(size=(n, 3)) + 0.5 * np.eye(3)[many]
shares /= shares.sum(axis=1, keepdims=True)
"""
REFERENCES = {
    "mk.auroc(y, p)": "area(y, p)",
    "mk.auroc(y, p, weights=w)": "area(y, p, sample_weight=w)",
    "mk.roc(y, p).auc": "area(y, p)",
    "mk.roc(y, p).tpr": "metrics.roc_curve(y, p, drop_intermediate=False)[1]",
    "mk.roc(y, p).best(1, 3).cost": "min(np.where(y, 3 * (p < t), p >= t).mean() for t in set(p))",
    "mk.precision_recall(y, p).precision": "metrics.precision_recall_curve(y, p)[0][-2::-1]",
    "mk.average_precision(y, p)": "metrics.average_precision_score(y, p)",
    "mk.auroc_interval(y, p, method='delong').estimate": "area(y, p)",
    "mk.compare_auroc(y, p, q).difference": "area(y, p) - area(y, q)",
    "mk.confusion(y, a).mcc": "metrics.matthews_corrcoef(y, a)",
    "mk.confusion(y, a).fbeta(2)": "metrics.fbeta_score(y, a, beta=2)",
    "mk.confusion(y, a).mutual_information": "metrics.mutual_info_score(y, a) / np.log(2)",
    "mk.multiclass_confusion(many, shares.argmax(1)).accuracy": "np.mean(many == shares.argmax(1))",
    "mk.brier_score(y, p)": "metrics.brier_score_loss(y, p)",
    "mk.log_loss(many, shares)": "metrics.log_loss(many, shares)",
    "mk.top_k_accuracy(many, shares, 2)": "metrics.top_k_accuracy_score(many, shares, k=2)",
    "mk.multiclass_auroc(many, shares)": "area(many, shares, multi_class='ovr')",
    "mk.cohen_kappa(y, a)": "metrics.cohen_kappa_score(y, a)",
    "mk.regression_errors(p, q).r2": "metrics.r2_score(p, q)",
    "mk.reliability(y, w).observed": (
        "calibration.calibration_curve(y, w, n_bins=10, strategy='uniform')[0]"
    ),
    "mk.wilson_interval(y.sum(), n).low": "binomtest(y.sum(), n).proportion_ci(0.95, 'wilson').low",
}
NODE = """
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
const [runtime, script] = process.argv.slice(1);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.js`));
const python = await loadPyodide({ indexURL: `${runtime}/` });
const extractDir = python.runPython("import site; site.getsitepackages()[0]");
for (const name of ["libraries", "course"]) {
  const archive = new Uint8Array(readFileSync(`${runtime}/${name}.zip`));
  python.unpackArchive(archive, "zip", { extractDir });
}
try {
  python.runPython(readFileSync(script, "utf-8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
"""
THERE = """
import json, mlevalkit as mk
from mlevalkit.course import question
from mlevalkit_course.study.activity import check_typed
assert np.dtype(int).itemsize == 4
faults = [call for call, right in values.items() if not np.allclose(eval(call), right, 1e-8, 0)]
for name, variant, right in answers:
    posed = question(name, variant)
    verdict = check_typed(posed, right)
    is_taken = verdict.correct if posed.has_judge else verdict.status == "sealed"  # a guess
    faults += [] if is_taken and posed.solution else [name]
print(json.dumps(faults))
"""


def right_answers(exercise, variant):
    """The value as it is here, and the solution's code where the page has an editor for it."""
    if (answer := exercise.in_variant(variant).answer) is not None:
        yield answer
    if (posed := question(exercise.id, variant)).starter:
        yield re.search(r"(?s)```python\n(.*?)```", posed.solution)[1]


def faults_in_pyodide(runtime, folder):
    names = {
        "metrics": metrics,
        "area": metrics.roc_auc_score,
        "binomtest": stats.binomtest,
        "calibration": calibration,
    }
    exec(DATA, names)
    values = {call: np.asarray(eval(right, names)).tolist() for call, right in REFERENCES.items()}
    answers = [
        (each.id, variant, answer)
        for each in EXERCISES
        if not each.needs
        for variant in (0, 7)
        for answer in right_answers(each, variant)
    ]
    script = folder / "there.py"
    script.write_text(
        f"{DATA}\ninf = np.inf\nvalues, answers = {values}, {answers}\n{THERE}", "utf-8"
    )
    command = ["node", "--input-type=module", "-e", NODE, str(runtime), str(script)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)
