"""Is an audit a fair game? `python -m benchmarks.audits [FIRST_SEED] [COUNT]` plays it."""

import sys
import time
from collections import Counter
from collections.abc import Callable

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm

from benchmarks.reference_auditor import flaws_in
from mlevalkit.course import audit, flaws
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.making import MadeCase
from mlevalkit_course.audits.marking import AuditKey, Review

AUDITED = 120  # of the cases. The shortcuts need them all: with so few, an AUROC varies by 0.1
LAZY_PLAYS: dict[str, Callable[[AuditKey], Review]] = {
    "Tick nothing, trust the memo": lambda key: Review(
        (), (key.claimed - 0.05, key.claimed + 0.05), "yes" if key.claimed >= key.bar else "no"
    ),
    "Tick nothing, 0 to 1, say no": lambda key: Review((), (0, 1), "no"),
    "Tick everything, 0 to 1, say no": lambda key: Review(tuple(flaws()), (0, 1), "no"),
}


def shortcuts(cases: list[MadeCase]) -> None:
    flawed = [bool(case.key.planted) for case in cases]
    words = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    numbers = make_pipeline(StandardScaler(), LogisticRegression())
    sizes = [[len(case.script), case.script.count("\n"), case.script.count("#")] for case in cases]
    folds = RepeatedStratifiedKFold(n_repeats=4, random_state=0)
    for name, model, inputs in [
        ("The memo's wording", words, [case.memo for case in cases]),
        ("The script's length and comments", numbers, sizes),
        ("The size of the claim", numbers, [[case.key.claimed] for case in cases]),
    ]:
        area = cross_val_score(model, inputs, flawed, cv=folds, scoring="roc_auc").mean()
        print(f"{name} tells flawed from sound with an AUROC of {area:.2f}")
    for name, lazy in LAZY_PLAYS.items():
        print(f"{name}: {np.mean([AuditResult(c.key, lazy(c.key)).score for c in cases]):.2f}")


def audited(cases: list[MadeCase]) -> None:
    results = [({*c.key.planted}, flaws_in(c.memo, c.script, c.data)) for c in cases]
    missed = Counter(name for has, found in results for name in has - found)
    sound = [found for has, found in results if not has]
    print(f"Of {sum(len(has) for has, _ in results)} flaws, the auditor misses {dict(missed)}.")
    print(f"In {len(sound)} sound cases, it accuses {[found for found in sound if found]}.")


def main(first: int = 0, count: int = 400) -> None:
    seeds, cases, times = range(first, first + count), [], [time.process_time()]
    for seed in tqdm(seeds, disable=None):
        cases.append(audit(seed)._made)
        times.append(time.process_time())
    seconds = np.diff(times)[1:]  # the first pays for the imports
    print(f"Opening a case: median {np.median(seconds):.2f} s, slowest {seconds.max():.2f} s")
    print("Decisions:", Counter(case.key.decision for case in cases))
    shortcuts(cases)
    audited(cases[:AUDITED])
    slight = [bool(audit(seed, hard=True)._made.plan.slight) for seed in seeds[:AUDITED]]
    print(f"Of {len(slight)} hard cases, {sum(slight)} have flawed code that does not count.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
