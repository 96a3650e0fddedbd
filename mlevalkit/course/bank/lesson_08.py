"""Questions on model selection and leaks."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import (
    Calculation,
    Choice,
    Decision,
    Function,
    Option,
    Slip,
    Symptom,
)
from mlevalkit.course.bank.real_data import bundled
from mlevalkit.course.bank.shared import Case
from mlevalkit.support.inputs import Array


def _draw_grid(dice: Dice) -> Given:
    return Given(
        **{name: np.array([dice.integer(68, 92) / 100 for _ in range(4)]) for name in "abc"}
    )


def _grid(d: Given) -> Array:
    return np.array([d.a, d.b, d.c])


choose = Calculation(
    id="08.1",
    title="Pick a setting",
    section="By hand: choose by the mean",
    text="""
        *On paper.* Three settings, `a`, `b` and `c`, were cross-validated on the same four folds.
        Each row below holds one setting's accuracies.

        Choose a setting as a grid search would. What score does the search report for it?
    """,
    data_name="grid",
    draw=_draw_grid,
    answer=lambda d: _grid(d).mean(axis=1).max(),
    slips=[
        Slip("best-fold", lambda d: _grid(d).max(), "is the luckiest single fold. Use all four."),
        Slip(
            "winner-per-fold",
            lambda d: _grid(d).max(axis=0).mean(),
            "lets each fold have its own winner. You can ship only one setting.",
        ),
        Slip(
            "chosen-by-best-fold",
            lambda d: _grid(d)[_grid(d).max(axis=1).argmax()].mean(),
            "is the mean of the setting with the best single fold. Compare the means themselves.",
        ),
        Slip(
            "easiest-fold",
            lambda d: _grid(d).mean(axis=0).max(),
            "is the mean of the easiest fold. Average each setting over the folds.",
        ),
    ],
    more_slips=[
        Slip(
            "all-settings-averaged",
            lambda d: _grid(d).mean(),
            "is the mean of all three settings. The search keeps one.",
        ),
        Slip(
            "lowest-for-highest",
            lambda d: _grid(d).mean(axis=1).min(),
            "is the worst setting's mean.",
        ),
        Slip(
            "total-for-mean",
            lambda d: _grid(d).sum(axis=1).max(),
            "is the sum over the folds. Take the mean.",
        ),
    ],
    hints=[
        "Each setting gets one number from its four folds.",
        "Take each row's mean, then the best.",
    ],
    working="""
        means = {"a": np.mean(a), "b": np.mean(b), "c": np.mean(c)}
        answer = max(means.values())
    """,
    explanation="""
        The means are {means["a"]:.4f}, {means["b"]:.4f} and {means["c"]:.4f}, and the search takes
        the highest. The best single fold, {max(*a, *b, *c):.2f}, belongs to another setting: a fold
        is a small test set, and its winner is largely luck.

        The best mean is the right way to *choose*. As a forecast it is still a little hopeful,
        because it was picked for being highest.
    """,
)

budget = Calculation(
    id="08.2",
    title="The price of honesty",
    section="Nested cross-validation",
    text="""
        *On paper.* A grid search tries every combination of {depths} tree depths and {rates}
        learning rates on {inner} folds, and then refits the winner. You nest it inside {outer}
        outer folds.

        Exactly how many models does the nested cross-validation fit? Leave out the final search on
        all the data.
    """,
    draw=lambda dice: Given(
        depths=dice.integer(3, 7),
        rates=dice.integer(3, 6),
        inner=dice.integer(3, 5),
        outer=dice.integer(5, 10),
    ),
    answer=lambda d: d.outer * (d.depths * d.rates * d.inner + 1),
    slips=[
        Slip(
            "refit-left-out",
            lambda d: d.outer * d.depths * d.rates * d.inner,
            "counts the inner fits only. Which model is tested on each outer fold?",
        ),
        Slip(
            "grid-added",
            lambda d: d.outer * ((d.depths + d.rates) * d.inner + 1),
            "adds the two lists of values. A grid tries every combination of them.",
        ),
        Slip(
            "one-search",
            lambda d: d.depths * d.rates * d.inner + 1,
            "is one search. Each outer fold needs a search of its own.",
        ),
        Slip(
            "one-refit",
            lambda d: d.outer * d.depths * d.rates * d.inner + 1,
            "refits once. Each outer fold has its own winner to refit.",
        ),
    ],
    tolerance=0,
    share=False,
    more_slips=[
        Slip(
            "final-search-counted",
            lambda d: (d.outer + 1) * (d.depths * d.rates * d.inner + 1),
            "includes the final search on all the data.",
        ),
        Slip(
            "folds-left-out",
            lambda d: d.outer * (d.depths * d.rates + 1),
            "fits each combination once. It is fitted for each inner fold.",
        ),
        Slip(
            "folds-left-out",
            lambda d: d.outer * d.depths * d.rates,
            "fits each combination once. It is fitted for each inner fold.",
        ),
        Slip(
            "one-search",
            lambda d: d.depths * d.rates * d.inner,
            "is one search, without its refit. Each outer fold needs a search of its own.",
        ),
        Slip(
            "every-setting-refitted",
            lambda d: d.outer * d.depths * d.rates * (d.inner + 1),
            "refits every combination. Only the winner is refitted.",
        ),
    ],
    hints=[
        "Count one search first: each combination on each inner fold, and then the refit.",
        "The whole search is repeated for each outer fold.",
    ],
    working="""
        one_search = depths * rates * inner + 1
        answer = outer * one_search
    """,
    explanation="""
        One search fits {one_search - 1:.0f} models to choose, and one more to refit the winner on
        all the rows that it was given. That last model is the one which the outer fold tests. With
        a search for each outer fold, the total is {answer:.0f}.

        When that is too slow and data is plentiful, one untouched test set does the outer loop's
        job for the price of one search.
    """,
)

lucky = Calculation(
    id="08.3",
    title="Somebody will be perfect",
    section="The winner's curse",
    text="""
        *On paper.* A study of a rare disease has a validation set of just {cases} patients. It
        tries {models} models. All are useless: each tosses its own fair coin for every patient.

        What is the chance that at least one model gets every patient right?
    """,
    draw=lambda dice: Given(cases=dice.integer(6, 8), models=dice.integer(20, 60)),
    answer=lambda d: 1 - (1 - 0.5**d.cases) ** d.models,
    slips=[
        Slip("one-try", lambda d: 0.5**d.cases, "is the chance for one model. There are many."),
        Slip(
            "chances-added",
            lambda d: d.models * 0.5**d.cases,
            "adds up the models' chances, which counts twice the searches with two perfect models.",
        ),
        Slip(
            "complement",
            lambda d: (1 - 0.5**d.cases) ** d.models,
            "is the chance that no model is perfect.",
        ),
    ],
    more_slips=[
        Slip(
            "exactly-one",
            lambda d: d.models * 0.5**d.cases * (1 - 0.5**d.cases) ** (d.models - 1),
            "is the chance that exactly one is perfect. Two or more would count too.",
        ),
    ],
    hints=[
        "Find the chance that one model gets every case right, and so the chance that it does not.",
        "'At least one is perfect' is the opposite of 'every one of them fails'.",
    ],
    working="""
        one_is_perfect = 0.5**cases
        answer = 1 - (1 - one_is_perfect) ** models
    """,
    explanation="""
        One model is perfect with probability {one_is_perfect:.4f}, which would be impressive if it
        were the only one. But the search comes up empty only if *every* model fails, so a perfect
        score turns up {answer:.0%} of the time.

        A reader cannot judge a best score without knowing how many were tried. Report that number.
    """,
)


def _subject_cases(dice: Dice) -> Iterator[Case]:
    for subjects, folds in product(([1, 1], [1, 2]), ([0, 0], [0, 1])):
        yield {"subjects": subjects, "folds": folds}
    for size in [3, 4, 6, 9, 14] * 6:
        yield {
            "subjects": [dice.integer(1, 1 + size // 2) for _ in range(size)],
            "folds": [dice.integer(0, 2) for _ in range(size)],
        }


def _leaks(subjects: Array, folds: Array) -> Array:
    return np.asarray(((subjects[:, None] == subjects) & (folds[:, None] != folds)).any(axis=1))


audit = Function(
    id="08.4",
    title="Audit a split",
    section="On real data: the same subject on both sides",
    text="""
        *Write the function.* `subjects` says whom each row is from, and `folds` in which fold it is
        tested. Return the share of rows whose subject also has a row in the training set when they
        are tested.
    """,
    cases=_subject_cases,
    answer=lambda subjects, folds: _leaks(subjects, folds).mean(),
    slips=[
        Slip(
            "repeats-for-leaks",
            lambda subjects, folds: ((subjects[:, None] == subjects).sum(axis=1) > 1).mean(),
            "Your function counts every repeated subject. Rows that stay together in one fold do "
            "not leak.",
        ),
        Slip(
            "subjects-for-rows",
            lambda subjects, folds: (
                len(set(subjects[_leaks(subjects, folds)])) / len(set(subjects))
            ),
            "Your function gives the share of subjects. The question asks for the share of rows.",
        ),
        Slip(
            "total-for-mean",
            lambda subjects, folds: _leaks(subjects, folds).sum(),
            "Nearly: that is the number of rows. Divide it by the number of all rows.",
        ),
        Slip(
            "subjects-for-rows",
            lambda subjects, folds: len(set(subjects[_leaks(subjects, folds)])) / len(subjects),
            "Your function counts each leaking subject once. Count each of their rows.",
        ),
        Slip(
            "own-fold-searched",
            lambda subjects, folds: np.mean(
                ((subjects[:, None] == subjects) & (folds[:, None] == folds)).sum(1) > 1
            ),
            "Your function looks for the subject in the row's own fold. The training set is all "
            "the others.",
        ),
    ],
    hints=[
        "When a row in fold f is tested, the training subjects are `subjects[folds != f]`.",
        "For each row, ask whether its subject is among them. Take the mean of the answers.",
    ],
    working="""
        def leaked_share(subjects, folds):
            leaks = [subjects[row] in subjects[folds != folds[row]] for row in range(len(folds))]
            return np.mean(leaks)
    """,
    explanation="""
        A grouped split scores 0. Shuffled rows score nearly 1 as soon as subjects have a few rows
        each: with five folds and four rows, a subject is safe only if all four land together, which
        happens {(1 / 5) ** 3:.1%} of the time.

        A repeated subject is no fault in itself. It becomes a leak when the model will be used on
        *new* subjects.
    """,
)


def _nested_cases(dice: Dice) -> Iterator[Case]:
    for folds, settings in [(1, 2), (2, 2), (2, 3), (3, 2), (4, 3), (5, 5)] * 5:
        yield {
            name: [[dice.hundredths(60, 90, 5) for _ in range(settings)] for _ in range(folds)]
            for name in ("inner", "outer")
        }


nested = Function(
    id="08.5",
    title="Score a nested search",
    section="Nested cross-validation",
    text="""
        *Write the function.* Both tables have a row for each outer fold, and a column for each
        setting. `inner[i, j]` is setting j's mean score in the search that left out fold i.
        `outer[i, j]` is its score on fold i, after refitting.

        Return the nested score. If settings tie, take the first.
    """,
    cases=_nested_cases,
    answer=lambda inner, outer: outer[range(len(outer)), inner.argmax(axis=1)].mean(),
    slips=[
        Slip(
            "winners-curse",
            lambda inner, outer: inner.max(axis=1).mean(),
            "Your function reports the scores that chose the winners: the winner's curse.",
        ),
        Slip(
            "winner-per-fold",
            lambda inner, outer: outer.max(axis=1).mean(),
            "Your function lets each outer fold choose its own winner, and then test it.",
        ),
        Slip(
            "chosen-on-test",
            lambda inner, outer: outer.mean(axis=0).max(),
            "Your function chooses by the outer scores, which is a plain search, not a nested one.",
        ),
        Slip(
            "one-winner",
            lambda inner, outer: outer[:, inner.mean(axis=0).argmax()].mean(),
            "Your function chooses one winner for all the outer folds. But the other folds' "
            "searches have used this fold's rows: choose within each row.",
        ),
        Slip(
            "all-settings-averaged",
            lambda inner, outer: outer.mean(),
            "Your function averages every setting. Only each fold's winner counts.",
        ),
        Slip(
            "last-of-ties",
            lambda inner, outer: outer[:, ::-1][
                range(len(outer)), inner[:, ::-1].argmax(axis=1)
            ].mean(),
            "Nearly: among tied settings your function takes the last.",
        ),
        Slip(
            "best-fold",
            lambda inner, outer: outer[range(len(outer)), inner.argmax(axis=1)].max(),
            "Your function reports the best outer fold. Take the mean of them.",
        ),
        Slip(
            "total-for-mean",
            lambda inner, outer: outer[range(len(outer)), inner.argmax(axis=1)].sum(),
            "Your function adds up the outer folds. Take their mean.",
        ),
    ],
    hints=[
        "One table is only for choosing, and the other only for measuring.",
        "For outer fold i, the winner is `inner[i].argmax()`. Look it up in `outer[i]`.",
    ],
    working="""
        def nested_score(inner, outer):
            winners = inner.argmax(axis=1)
            return np.mean([outer[fold, winner] for fold, winner in enumerate(winners)])
    """,
    explanation="""
        `inner` chooses and `outer` measures, row by row. Most of `outer` is never read, and a real
        nested search does not even compute it: looking at it to choose would bring the curse back.

        It is tempting to pick one winner from the mean of all the inner rows. But the search that
        left out the first fold is the only one that has not seen it, so the others would leak it
        into the choice.
    """,
)

scans = Choice(
    id="08.6",
    title="Nested, and still wrong",
    section="On real data: the same subject on both sides",
    text="""
        *Find the flaw.* A team has 3,000 chest scans from 200 patients. Their pipeline scales the
        features and fits a classifier. They tune it with a grid search, nested inside five
        shuffled, stratified outer folds, and report the outer folds' mean AUROC of 0.98. Then they
        refit the search on all the scans, and send it to another ward.

        What is wrong?
    """,
    answer="b",
    options={
        "a": Option(
            "They report the very score that chose the setting.",
            "That would be the winner's curse, but the score comes from the outer folds, which "
            "took no part in the choice. Look at what a row is.",
        ),
        "b": Option(
            "Each test fold should hold only new patients.",
            "Each patient has many scans, so nearly every test scan has a near twin in training. "
            "The model may be recognising people. Both loops must keep each patient whole.",
        ),
        "c": Option(
            "The scaler has seen the test rows.",
            "The scaler is inside the pipeline, so each fold refits it on its training rows. "
            "Compare the number of scans with the number of patients.",
        ),
        "d": Option(
            "The final model was fitted on the test folds too.",
            "Refitting on everything is the right last step, and the reported score was not "
            "measured on that model. The fault is in the split.",
        ),
    },
    hints=["Whom will the model meet in use?", "Does a shuffled test fold consist of such people?"],
    explanation="""
        There are {3000 / 200:.0f} scans for each patient, and shuffling spreads them over the
        folds. A model can then score well by recognising a rib cage and recalling its owner's
        diagnosis. That is (b), and the cure is to pass the patient as `groups`, in the inner loop
        as well as the outer.

        They did the rest properly. Nesting rules out (a), the pipeline rules out (c), and (d) is
        simply the right last step. Each precaution stops one leak, and no others.
    """,
)


def _draw_voices(dice: Dice) -> Given:
    return Given(sounds=dice.rows(bundled("vowel")))


def _nearest_is_right(d: Given, kept_apart: Array) -> float:
    features = [d.sounds[name] for name in d.sounds.dtype.names if name.startswith("log_area")]
    squared = sum(np.subtract.outer(feature, feature) ** 2 for feature in features)
    distance = np.where(kept_apart[:, None] == kept_apart, np.inf, squared)
    vowel = d.sounds.label
    return float(np.mean(vowel[distance.argmin(axis=1)] == vowel))


def _on_new_speakers(d: Given) -> float:
    return _nearest_is_right(d, d.sounds.speaker)


voices = Decision(
    id="08.7",
    title="Ready to ship?",
    section="On real data: the same subject on both sides",
    text="""
        *Decide, on real data.* A voice control will be sold to people whom it has never heard, and
        the box may claim 90% accuracy only if that is true. The model is `KNeighborsClassifier(1)`
        on the ten `log_area` columns, unscaled, and predicts the vowel in `label`.

        Leave out one `speaker` at a time. What share of all the sounds is classified correctly?

        Then give your reason: may the box make its claim, and what should the team record next?
    """,
    imports="""
        from sklearn.model_selection import LeaveOneGroupOut
        from sklearn.neighbors import KNeighborsClassifier
    """,
    data_name="sounds",
    needs=["scikit-learn"],
    draw=_draw_voices,
    answer=_on_new_speakers,
    slips=[
        Slip(
            "subject-leak",
            lambda d: _nearest_is_right(d, np.arange(len(d.sounds))),
            "comes from leaving out rows, so the test speaker is in the training set too.",
        ),
        Slip(
            "complement",
            lambda d: 1 - _on_new_speakers(d),
            "is the share of errors, not the accuracy.",
        ),
    ],
    symptoms=[
        Symptom(
            "subject-leak",
            lambda d, accuracy: 0.9 < accuracy <= 1,
            "is so high that the model must have heard the test speakers. Keep all of a "
            "speaker's sounds on one side of each split.",
        )
    ],
    hints=[
        'The features are `sounds.filter(like="log_area")`. The speaker is no feature.',
        'Give `mk.cross_validate` the splitter `LeaveOneGroupOut()`, and `sounds["speaker"]` as '
        "its groups.",
        "The result's `.y_pred` has a prediction for every row. Compare it with the labels.",
    ],
    working="""
        X, vowel = sounds.filter(like="log_area"), sounds["label"]
        model, speaker = KNeighborsClassifier(1), sounds["speaker"]
        grouped = mk.cross_validate(model, X, vowel, cv=LeaveOneGroupOut(), groups=speaker)
        answer = np.mean(grouped.y_pred == vowel)

        by_speaker = grouped.per_fold("accuracy")
        shuffled = mk.cross_validate(model, X, vowel).mean("accuracy")
    """,
    explanation="""
        No. On unheard speakers the accuracy is {answer:.0%}, and the easiest speaker gets
        {by_speaker.max():.0%}; the hardest gets {by_speaker.min():.0%}. Shuffled folds say
        {shuffled:.0%}, but they test people whom the model has already heard. The gap shows that it
        is voices that the model lacks, so record more *people*, not more sounds from the same ones.
        Or change the product, so that each buyer first records a few vowels, and test that.
    """,
    rubric=[
        "Rejects the claim on the grouped score, because buyers are new speakers.",
        "Explains why shuffled folds give a much higher score, or notes how much the speakers "
        "differ.",
        "Proposes more speakers, or adapting to each buyer, rather than more rows from the same "
        "people.",
    ],
)

NOTEBOOK = "08_model_selection"
TITLE = "Model selection"
EXERCISES = [choose, budget, lucky, audit, nested, scans, voices]
