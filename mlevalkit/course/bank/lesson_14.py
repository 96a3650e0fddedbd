"""Questions on imperfect labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import bundled, table_of
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.agreement import cohen_kappa, fleiss_kappa
from mlevalkit.measures.binary import confusion
from mlevalkit.support.inputs import Array


def _marks(d: Given) -> tuple[Array, Array]:
    counts = [d.both, d.only_first, d.only_second, d.neither]
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


def _beyond(a: Array, b: Array, chance: float) -> float:
    return float((np.mean(a == b) - chance) / (1 - chance))


def _chance(a: Array, b: Array) -> float:
    return float(np.mean(a[:, None] == b))


def _not_rescaled(a: Array, b: Array) -> float:
    return float(np.mean(a == b)) - _chance(a, b)


welds = Calculation(
    id="14.1",
    title="Two inspectors of welds",
    section="Agreement, and agreement by chance",
    text="""
        *On paper.* Two inspectors look at the same welds. Both reject {both}, only the first
        rejects {only_first}, only the second rejects {only_second}, and both pass {neither}. What
        is Cohen's kappa?
    """,
    draw=lambda dice: Given(
        both=dice.integer(8, 16),
        only_first=dice.integer(3, 9),
        only_second=dice.integer(10, 16),
        neither=dice.integer(120, 170, 5),
    ),
    answer=lambda d: cohen_kappa(*_marks(d)),
    slips=[
        Slip(
            "raw-agreement",
            lambda d: np.mean(np.equal(*_marks(d))),
            "is the raw agreement. Some of that would come by chance.",
        ),
        Slip(
            "chance-is-half",
            lambda d: _beyond(*_marks(d), 0.5),
            "takes chance agreement to be one half. Work it out from each inspector's own rate.",
        ),
        Slip(
            "not-rescaled",
            lambda d: _not_rescaled(*_marks(d)),
            "is the gain over chance. Divide it by the most that could be gained.",
        ),
    ],
    hints=[
        "Find the share on which they agree, and each inspector's rate of rejecting.",
        "By chance they would both reject, or both pass. Kappa is the share of the way from there "
        "to 1.",
    ],
    working="""
        welds = both + only_first + only_second + neither
        first, second = (both + only_first) / welds, (both + only_second) / welds
        observed = (both + neither) / welds
        chance = first * second + (1 - first) * (1 - second)
        answer = (observed - chance) / (1 - chance)
    """,
    explanation="""
        They agree on {observed:.3f} of the welds, and would on {chance:.3f} by chance, so kappa is
        {answer:.3f}. Most of the raw agreement comes from passing the many sound welds. A model
        that is scored against either inspector inherits these disputes.
    """,
)


ceiling = Calculation(
    id="14.2",
    title="What the labels will say",
    section="Errors that the model shares",
    text="""
        *On paper.* A model sorts receipts into two kinds, and is truly wrong on {model_error:.0%}
        of them. The test set's labels are wrong on {label_error:.0%}, independently of the model.
        What accuracy will be measured?
    """,
    draw=lambda dice: Given(
        model_error=dice.hundredths(12, 25), label_error=dice.hundredths(6, 11)
    ),
    answer=lambda d: 0.5 + 2 * (0.5 - d.model_error) * (0.5 - d.label_error),
    slips=[
        Slip(
            "labels-trusted",
            lambda d: 1 - d.model_error,
            "is the true accuracy. The test compares with labels that are sometimes wrong.",
        ),
        Slip(
            "shared-errors-left-out",
            lambda d: (1 - d.model_error) * (1 - d.label_error),
            "leaves out the receipts on which both are wrong. Those count as successes.",
        ),
        Slip(
            "errors-added",
            lambda d: 1 - d.model_error - d.label_error,
            "adds the two error rates. Some errors fall on the same receipt.",
        ),
    ],
    hints=[
        "The measured accuracy is the share on which the model and the label agree.",
        "With two kinds, they agree when both are right, and also when both are wrong.",
    ],
    working="""
        both_right = (1 - model_error) * (1 - label_error)
        both_wrong = model_error * label_error
        answer = both_right + both_wrong
    """,
    explanation="""
        Both are right on {both_right:.4f} of the receipts and both wrong on {both_wrong:.4f}, so
        the test says {answer:.3f} where the truth is {1 - model_error:.2f}. Had the model learned
        the mistakes of whoever made the labels, "both wrong" would be commoner, and the test could
        flatter it.
    """,
)


def _rater_cases(dice: Dice) -> Iterator[Case]:
    for size, kinds in [(2, 2), (3, 2), (5, 2), (6, 3), (12, 4)] * 6:
        a = dice.shuffled([0, 1, *(dice.integer(0, kinds - 1) for _ in range(size - 2))])
        yield {"a": a, "b": [dice.pick([each, dice.integer(0, kinds - 1)]) for each in a]}


kappa = Function(
    id="14.3",
    title="Cohen's kappa for any labels",
    section="Agreement, and agreement by chance",
    text="""
        *Write the function.* `a` and `b` hold two raters' labels for the same cases. There may be
        more than two kinds of label, and `a` uses at least two. Return Cohen's kappa.
    """,
    cases=_rater_cases,
    answer=cohen_kappa,
    slips=[
        Slip(
            "raw-agreement",
            lambda a, b: np.mean(a == b),
            "Your function returns the raw agreement, with no allowance for chance.",
        ),
        Slip(
            "not-rescaled",
            _not_rescaled,
            "Your function returns the gain over chance. Divide it by 1 minus chance.",
        ),
        Slip(
            "rates-pooled",
            lambda a, b: fleiss_kappa(np.column_stack([a, b])),
            "Your function pools the two raters' rates, as Fleiss does. Cohen keeps each rater's "
            "own.",
        ),
        Slip(
            "chance-is-even",
            lambda a, b: _beyond(a, b, 1 / len({*a, *b})),
            "Your function takes all labels to be equally likely. Use each rater's own rates.",
        ),
    ],
    hints=[
        "For each label, the chance that both give it is the product of their two rates.",
        "Add those products over `set(a)`.",
    ],
    working="""
        def kappa(a, b):
            observed = np.mean(a == b)
            chance = sum(np.mean(a == label) * np.mean(b == label) for label in set(a))
            return (observed - chance) / (1 - chance)
    """,
    explanation="""
        A label that only one rater uses adds nothing to chance agreement, so it is enough to go
        through the labels of either. Kappa treats every disagreement alike. For ordered grades,
        where a near miss should count for something, look up weighted kappa.
    """,
)


def _vote_cases(dice: Dice) -> Iterator[Case]:
    for size, raters in [(1, 2), (1, 3), (2, 3), (4, 4), (7, 5)] * 6:
        yield {"votes": [[dice.integer(0, 1) for _ in range(raters)] for _ in range(size)]}


def _equal_pairs(votes: Array) -> Array:
    """For each case, the ordered pairs of equal votes, counting each vote with itself."""
    return np.asarray((votes[:, :, None] == votes[:, None, :]).sum(axis=(1, 2)))


def _pairs_agreeing(votes: Array) -> float:
    raters = votes.shape[1]
    return float((_equal_pairs(votes).mean() - raters) / (raters**2 - raters))


pairs = Function(
    id="14.4",
    title="Pairs that agree",
    section="More than two raters",
    text="""
        *Write the function.* `votes` has a row for each case and a column for each rater, with 1
        for yes and 0 for no. Return the observed agreement of Fleiss's kappa: the share of pairs of
        raters who agree on a case, averaged over the cases.
    """,
    cases=_vote_cases,
    answer=_pairs_agreeing,
    slips=[
        Slip(
            "unanimous-only",
            lambda votes: np.mean(np.ptp(votes, axis=1) == 0),
            "Your function counts the unanimous cases. A split vote still has pairs that agree.",
        ),
        Slip(
            "self-pairs",
            lambda votes: _equal_pairs(votes).mean() / votes.shape[1] ** 2,
            "Your function also pairs each rater with themselves.",
        ),
        Slip(
            "majority-share",
            lambda votes: np.mean(0.5 + abs(votes.mean(axis=1) - 0.5)),
            "Your function gives the share of raters in the majority. Count pairs.",
        ),
    ],
    hints=[
        "Count the votes for yes, and for no, in each row.",
        "Among n equal votes there are n(n − 1) ordered pairs.",
    ],
    working="""
        def observed_agreement(votes):
            raters = votes.shape[1]
            yes, no = votes.sum(axis=1), (1 - votes).sum(axis=1)
            return np.mean((yes * (yes - 1) + no * (no - 1)) / (raters * (raters - 1)))
    """,
    explanation="""
        This is the chance that two raters, picked at random, agree on a case. So it can be compared
        between studies with different numbers of raters. The share of unanimous cases cannot: it
        falls as raters are added.
    """,
)


second_look = Choice(
    id="14.5",
    title="The corrected test set",
    section="The usual mistake",
    text="""
        *Find the flaw.* A model sorts customers' letters, and disagrees with the labels on 400 of
        5,000. An expert rereads those 400, without being told who said what, and sides with the
        model on 250. The team corrects them, and reports that the model's true accuracy is 97%.

        Suppose that the expert is always right. What is wrong?
    """,
    answer="c",
    options={
        "a": Option(
            "The figure is too low, since the other 150 disputed labels are likely to be wrong as "
            "well.",
            "The expert has settled those, and is always right. Look at the letters that were not "
            "disputed.",
        ),
        "b": Option(
            "The figure is unsound, since disputed letters have no true label and should be "
            "dropped.",
            "Work out what any model would score with its disputed letters dropped.",
        ),
        "c": Option(
            "The figure may be too high, since letters that both got wrong were never reread.",
            "Only errors that count against the model were looked for. Those that it shares with "
            "the labels still count as successes.",
        ),
        "d": Option(
            "The figure is the wrong one, since agreement with labels should be given as a kappa.",
            "Kappa would be computed from the same corrected labels. How were they chosen for "
            "correction?",
        ),
    },
    hints=[
        "Which letters did the expert never see?",
        "Could this review ever have lowered the score?",
    ],
    explanation="""
        The labels are plainly fallible, so some of the 4,600 agreements are errors that the model
        shares. Nobody looked at those, and the review could only raise the score: (c). The true
        accuracy is at most 97%, which rules out (a). Dropping the disputed letters, (b), would give
        100%, and kappa, (d), would use the same one-sided labels. Have the expert read a random
        sample of the agreements too.
    """,
)


def _draw_panel(dice: Dice) -> Given:
    words = dice.rows(bundled("word_ratings")[::3])
    ratings = {name: words[f"rating_{at}"] for at, name in enumerate(["a", "b", "c", "trainee"], 1)}
    return Given(words=table_of(word=words.word, **ratings), cut=-dice.integer(1, 3))


def _found(d: Given, needed: int, raters: str = "abc") -> Any:
    votes = sum(d.words[rater] <= d.cut for rater in raters)
    return confusion(votes >= needed, d.words.trainee <= d.cut)


trainee = Decision(
    id="14.6",
    title="Is the trainee good enough?",
    section="On real data",
    text="""
        *Decide, on real data.* Here are four people's ratings of some `words`. A rating of {cut} or
        lower is a vote to flag the word. Treat the last column as the work of a
        `trainee`, who is to be kept on if they flag 95% of the words that should be flagged.

        Take the majority of `a`, `b` and `c` as the label. What is the trainee's recall?

        Then give your reason: is the rule a fair test of the trainee?
    """,
    data_name="panel",
    draw=_draw_panel,
    answer=lambda d: _found(d, 2).recall,
    more_slips=[
        Slip("precision-for-recall", lambda d: _found(d, 2).precision, "is the precision.")
    ],
    slips=[
        Slip(
            "one-rater",
            lambda d: _found(d, 1, "a").recall,
            "takes the first rater as the truth. Use the majority of the three.",
        ),
        Slip(
            "any-vote",
            lambda d: _found(d, 1).recall,
            "flags a word on any one vote. A majority needs two.",
        ),
        Slip(
            "unanimous-only",
            lambda d: _found(d, 3).recall,
            "flags a word only when all three agree. A majority needs two.",
        ),
    ],
    hints=[
        "Turn all four columns into votes first.",
        "The label is 1 where at least two of the three voted to flag.",
    ],
    working="""
        raters = ["a", "b", "c", "trainee"]
        votes = {name: np.array(panel.words[name]) <= panel.cut for name in raters}
        label = np.sum([votes["a"], votes["b"], votes["c"]], axis=0) >= 2
        answer = np.mean(votes["trainee"][label])
    """,
    explanation="""
        The recall is {answer:.3f}, {if answer < 0.95}short of the bar{else}which clears the
        bar{end}. Against rater a alone the very same work scores {mk.confusion(votes["a"],
        votes["trainee"]).recall:.3f}, and rater b scores {mk.confusion(votes["a"],
        votes["b"]).recall:.3f} against a. So the score depends on who made the labels, and the
        established raters miss each other's flags too. A fixed bar is not a fair test. I would
        compare the trainee with the others on the same labels, and look at precision as well, since
        flagging everything would pass.
    """,
    rubric=[
        "Builds the labels from the majority, and takes recall out of those.",
        "Says that the labels are noisy, so that a good rater may miss the bar.",
        "Proposes a fairer test, such as the same score for the established raters.",
    ],
)

NOTEBOOK = "14_imperfect_labels"
TITLE = "Imperfect labels"
EXERCISES = [welds, ceiling, kappa, pairs, second_look, trainee]
