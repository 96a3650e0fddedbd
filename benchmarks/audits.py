"""Is an audit a fair game? `python -m benchmarks.audits [SEEDS]` plays it in several ways."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm

from benchmarks.reference_auditor import Auditor
from mlevalkit.course import audit, flaws
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.marking import AuditKey, Review
from mlevalkit_course.audits.measuring import run_script

LAZY_PLAYS: dict[str, Callable[[AuditKey], Review]] = {
    "Tick nothing, trust the memo": lambda key: Review(
        (), (key.claimed - 0.05, key.claimed + 0.05), "yes" if key.claimed >= key.bar else "no"
    ),
    "Tick nothing, 0 to 1, say no": lambda key: Review((), (0, 1), "no"),
    "Tick everything, 0 to 1, say no": lambda key: Review(tuple(flaws()), (0, 1), "no"),
}


@dataclass(frozen=True)
class Played:
    memo: str
    script: str
    key: AuditKey
    reproduced: float
    repaired: float
    found: list[str]
    opening_seconds: float
    running_seconds: float


def play(seed: int) -> Played:
    start = time.process_time()
    case = audit(seed)
    opened = time.process_time()
    auditor = Auditor(case.memo, case.script, case.data)
    ran = time.process_time()
    key = case._made.key
    repaired = run_script(key.repaired, case.data)["claimed"]
    seconds = opened - start, ran - opened
    return Played(case.memo, case.script, key, auditor.claimed, repaired, auditor.flaws(), *seconds)


def shortcuts(cases: list[Played]) -> Iterable[tuple[str, float, float]]:
    """For each, its cross-validated accuracy and AUROC at telling flawed from sound."""
    flawed = [bool(case.key.planted) for case in cases]
    words = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    numbers = make_pipeline(StandardScaler(), LogisticRegression())
    sizes = [[len(case.script), case.script.count("\n"), case.script.count("#")] for case in cases]
    for name, model, inputs in [
        ("The memo's wording", words, [case.memo for case in cases]),
        ("The script's length and comments", numbers, sizes),
        ("The size of the claim", numbers, [[case.key.claimed] for case in cases]),
    ]:
        chance = cross_val_predict(model, inputs, flawed, cv=5, method="predict_proba")[:, 1]
        yield name, float(np.mean((chance > 0.5) == flawed)), roc_auc_score(flawed, chance)


def main(seeds: int) -> None:
    audit(seeds)  # so that no case pays for the imports
    cases = [play(seed) for seed in tqdm(range(seeds), disable=None)]
    sound = [case for case in cases if not case.key.planted]
    planted = [(name, case) for case in cases for name in case.key.planted]
    missed = Counter(name for name, case in planted if name not in case.found)
    accused = Counter(name for case in sound for name in case.found)
    print(f"{len(sound)} of {seeds} cases are sound. Flaws: {Counter(n for n, _ in planted)}")
    print("Decisions:", Counter(case.key.decision for case in cases))
    same = sum(f"**{case.reproduced:.3f}**".replace("-", "−") in case.memo for case in cases)
    close = sum(abs(case.repaired - case.key.truth) <= case.key.error for case in cases)
    matter = [
        case.repaired + case.key.planted[n].added - case.key.truth > case.key.error
        for n, case in planted
    ]
    print(f"The script gives the memo's figure in {same}; the repair is near the truth in {close}.")
    print(
        f"{sum(matter)} of {len(planted)} flaws alone overstate the truth by more than the error."
    )
    print(f"The auditor finds {len(planted) - missed.total()} of them. Missed: {dict(missed)}")
    print(f"It accuses {sum(bool(case.found) for case in sound)} sound cases: {dict(accused)}")
    print(f"Always saying flawed is right in {1 - len(sound) / seeds:.2f} of cases.")
    for name, accuracy, area in shortcuts(cases):
        print(f"{name}: accuracy {accuracy:.2f}, AUROC {area:.2f}")
    for name, lazy in LAZY_PLAYS.items():
        print(f"{name}: {np.mean([AuditResult(c.key, lazy(c.key)).score for c in cases]):.2f}")
    hard = [audit(seed, hard=True)._made for seed in tqdm(range(seeds), disable=None)]
    lines = [len(each.script.splitlines()) for each in hard]
    slight = sum(bool(each.plan.slight) for each in hard)
    print(f"Of {len(hard)} hard cases, of {min(lines)} to {max(lines)} lines, {slight} have flawed")
    print("code that does not count, which no reading of the script can tell.")
    for what in ("opening_seconds", "running_seconds"):
        middle, most = np.percentile([getattr(case, what) for case in cases], [50, 100])
        print(f"{what}: median {middle:.2f}, slowest {most:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
