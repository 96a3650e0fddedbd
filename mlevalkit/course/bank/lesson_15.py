"""Questions on language models as classifiers and judges."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import bundled, table_of
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.binary import confusion
from mlevalkit.measures.judges import corrected_prevalence

summaries = Calculation(
    id="15.1",
    title="How many summaries are faithful?",
    section="A model as a judge",
    text="""
        *On paper.* A judge passes {passed:.0%} of a large batch of summaries as faithful. In an
        audit of others, it passed {good_passed} of {good} faithful summaries, and {bad_passed} of
        {bad} unfaithful ones. Estimate the share of the batch that is faithful.
    """,
    draw=lambda dice: Given(
        passed=dice.hundredths(55, 75),
        good_passed=dice.integer(66, 76),
        good=80,
        bad_passed=dice.integer(10, 20),
        bad=50,
    ),
    answer=lambda d: corrected_prevalence(d.passed, d.good_passed / d.good, d.bad_passed / d.bad),
    slips=[
        Slip("not-corrected", lambda d: d.passed, "is the judge's own figure."),
        Slip(
            "precision-carried-over",
            lambda d: d.passed * d.good_passed / (d.good_passed + d.bad_passed),
            "multiplies by the audit's precision, which belongs to the audit's prevalence, and "
            "forgets the faithful summaries that were failed.",
        ),
        Slip(
            "false-alarms-left-out",
            lambda d: d.passed * d.good / d.good_passed,
            "allows for the faithful summaries that it fails, but not for the others that it "
            "passes.",
        ),
    ],
    hints=[
        "The audit gives the judge's TPR and FPR.",
        "The pass rate is a mixture of those two. Solve for the share.",
    ],
    working="""
        tpr, fpr = good_passed / good, bad_passed / bad
        answer = (passed - fpr) / (tpr - fpr)
    """,
    explanation="""
        The TPR is {tpr:.3f} and the FPR {fpr:.3f}, so the share is {answer:.3f}. Those rates rest
        on only {good + bad} summaries, which would be most of the uncertainty however large the
        batch. The sum also assumes that the judge treats the batch as it treated the audit.
    """,
)


memorised = Calculation(
    id="15.2",
    title="A test that it has seen",
    section="Three more things that move a score",
    text="""
        *On paper.* A model scores {score:.0%} on a public quiz. It turns out that {seen:.0%} of the
        questions were in its training data, and that it gets all of those right. What is its
        accuracy on the other questions?
    """,
    draw=lambda dice: Given(score=dice.hundredths(70, 88), seen=dice.hundredths(20, 45, 5)),
    answer=lambda d: 1 - (1 - d.score) / (1 - d.seen),
    slips=[
        Slip("trained-on-test", lambda d: d.score, "includes the questions that it had seen."),
        Slip(
            "divided-by-all",
            lambda d: d.score - d.seen,
            "takes the seen questions out of the right answers, but not out of the total.",
        ),
        Slip(
            "share-scaled",
            lambda d: d.score * (1 - d.seen),
            "shrinks the score in proportion. But the seen questions were all right.",
        ),
    ],
    hints=[
        "Picture a hundred questions. Take the seen ones out of the right answers.",
        "Take them out of the total too.",
    ],
    working="""
        answer = (score - seen) / (1 - seen)
    """,
    explanation="""
        Of a hundred questions, {100 * (score - seen):.0f} right answers are left among {100 * (1 -
        seen):.0f}: an accuracy of {answer:.3f}. In practice you seldom know which questions were
        seen, and a larger sample of the same quiz does not help. Write new ones.
    """,
)


def _reply_cases(dice: Dice) -> Iterator[Case]:
    for size in [1, 2, 3, 5, 9] * 6:
        yield {
            "labels": [dice.integer(0, 1) for _ in range(size)],
            "answers": [dice.integer(0, 1), *(dice.integer(-1, 1) for _ in range(size - 1))],
        }


unreadable = Function(
    id="15.3",
    title="Count every reply",
    section="From replies to labels",
    text="""
        *Write the function.* A parser has turned replies into `answers`: 1 for yes, 0 for no, and
        −1 where it could not read one. Return a pair: the accuracy, with unreadable replies as
        failures, and the share that is unreadable.
    """,
    cases=_reply_cases,
    answer=lambda y, said: [1 - np.mean(said != y), np.mean(said < 0)],
    slips=[
        Slip(
            "unreadable-dropped",
            lambda y, said: [np.mean((said == y)[said >= 0]), np.mean(said < 0)],
            "Your function drops the unreadable replies before it takes the accuracy.",
        ),
        Slip(
            "unreadable-as-no",
            lambda y, said: [np.mean((said == 1) == y), np.mean(said < 0)],
            'Your function reads an unreadable reply as "no", and so gives it credit on the '
            "negatives.",
        ),
        Slip(
            "count-for-share",
            lambda y, said: [np.mean(said == y), np.sum(said < 0)],
            "Your function gives the number of unreadable replies. The question asks for their "
            "share.",
        ),
    ],
    hints=["Both shares are out of all the replies.", "An answer of −1 never equals a label."],
    working="""
        def marks(labels, answers):
            return np.mean(answers == labels), np.mean(answers == -1)
    """,
    explanation="""
        Give both numbers. The first is what a program that relies on the replies would get. The
        second says how much of the failure a better prompt or parser might mend. Dropping the
        unreadable replies would let a model choose its own test.
    """,
)


def _prompt_cases(dice: Dice) -> Iterator[Case]:
    for prompts, size in [(2, 2), (2, 3), (3, 4), (5, 6), (8, 9)] * 6:
        yield {
            part: [[dice.integer(0, 1) for _ in range(size)] for _ in range(prompts)]
            for part in ("validation", "test")
        }


best_prompt = Function(
    id="15.4",
    title="Choose here, measure there",
    section="A prompt is a hyper-parameter",
    text="""
        *Write the function.* `validation` and `test` each have a row for each prompt and a column
        for each question, with 1 where the reply was right. Choose the best prompt, taking the
        first if several tie, and return the accuracy that you may honestly report for it.
    """,
    cases=_prompt_cases,
    answer=lambda validation, test: test[validation.sum(axis=1).argmax()].mean(),
    slips=[
        Slip(
            "chosen-on-test",
            lambda validation, test: test.mean(axis=1).max(),
            "Your function chooses the prompt on the test questions.",
        ),
        Slip(
            "measured-on-validation",
            lambda validation, test: validation.mean(axis=1).max(),
            "Your function reports the score that chose the prompt.",
        ),
        Slip(
            "no-choice-made",
            lambda validation, test: test.mean(),
            "Your function averages over all the prompts. Only one will be used.",
        ),
    ],
    hints=[
        "One table is for choosing, and the other for measuring.",
        "`validation.mean(axis=1)` gives each prompt's accuracy on the first.",
    ],
    working="""
        def honest_accuracy(validation, test):
            winner = validation.mean(axis=1).argmax()
            return test[winner].mean()
    """,
    explanation="""
        The winner's validation score holds the luck that made it win, and so would the best row of
        the test table. Only a score that took no part in the choice is free of it.
    """,
)


longer = Choice(
    id="15.5",
    title="The chatbot that learned to please",
    section="On real data",
    text="""
        *Find the flaw.* In January a team audits its judge on its chatbot's answers. It then spends
        months rewriting the chatbot to raise the judge's pass rate. In June the judge marks 50,000
        answers to fresh questions. Corrected with January's TPR and FPR, the share of good answers
        has risen from 60% to 85%.

        What is the main reason for doubt?
    """,
    answer="a",
    options={
        "a": Option(
            "The tuning may have raised the share of bad answers that the judge lets through.",
            "January's FPR describes January's answers. Audit the new ones.",
        ),
        "b": Option(
            "The number of judged answers may be too small to show a rise of this size.",
            "Work out the standard error of a share of so many answers. What else went into the "
            "figure?",
        ),
        "c": Option(
            "The share of good answers has changed, and a judge's TPR moves with prevalence.",
            "TPR and FPR do not depend on how common each class is. What do they depend on?",
        ),
        "d": Option(
            "The chatbot may have stored the answers to the questions that it was tuned on.",
            "June's questions were fresh. Something else was reused.",
        ),
    },
    hints=[
        "What does the correction assume?",
        "There are two ways to raise a pass rate. Which did the team reward?",
    ],
    explanation="""
        The correction assumes that the judge errs now as it did in the audit. But the chatbot was
        tuned to please it, and bad answers that pass were rewarded just as good ones were. That is
        (a), and the cure is a new audit of June's answers. Fresh questions rule out (d), the batch
        is large enough for (b), and (c) is the very thing that the correction allows for.
    """,
)


JUDGE = 9  # the prompt that asks whether a word sounds unpleasant


def _draw_audit(dice: Dice) -> Given:
    replies, words = bundled("replies"), bundled("word_ratings")
    asked = replies[replies.prompt == JUDGE]
    totals = sum(words[f"rating_{n}"] for n in range(1, 11))
    label = np.isin(asked.word, words.word[totals < 0]).astype(int)
    audit = table_of(word=asked.word, reply=asked.reply, label=label)
    return Given(audit=dice.rows(audit), flagged=dice.hundredths(10, 24))


def _audited(d: Given) -> Any:
    return confusion(d.audit.label, d.audit.reply == "yes")


reviews = Decision(
    id="15.6",
    title="How negative are the tags?",
    section="On real data",
    text="""
        *Decide, on real data.* A shop lets customers tag products with one word, and will call a
        meeting if over a quarter of the tags are negative. A language model, asked about each tag,
        replies "yes" for {flagged:.0%} of them. The `audit` holds its replies for other words, with
        `label` 1 where people rated the word negative.

        Estimate the share of the tags that are negative.

        Then give your reason: should the shop call the meeting, and what could make your estimate
        wrong?
    """,
    data_name="shop",
    draw=_draw_audit,
    answer=lambda d: corrected_prevalence(d.flagged, _audited(d).tpr, _audited(d).fpr),
    slips=[
        Slip("not-corrected", lambda d: d.flagged, "is the model's own figure."),
        Slip(
            "precision-carried-over",
            lambda d: d.flagged * _audited(d).precision,
            "multiplies by the audit's precision, and forgets the negative tags that the model "
            "misses.",
        ),
        Slip(
            "false-alarms-left-out",
            lambda d: d.flagged / _audited(d).tpr,
            "allows for the misses, but not for the false alarms.",
        ),
    ],
    hints=[
        'Find the TPR and FPR of a reply of "yes" in the audit.',
        "Then see `mk.corrected_prevalence`.",
    ],
    working="""
        cm = mk.confusion(shop.audit["label"], shop.audit["reply"] == "yes")
        answer = (shop.flagged - cm.fpr) / (cm.tpr - cm.fpr)
    """,
    explanation="""
        The model finds only {cm.tpr:.0%} of the negative words, and flags {cm.fpr:.1%} of the rest.
        So its {shop.flagged:.0%} stands for about {answer:.0%}, which is {if answer >
        0.25}over{else}under{end} a quarter, where the raw figure was under. I would {if answer >
        0.25}call the meeting{else}not relax yet{end}, but the estimate is rough. The rates come
        from a few hundred words in families, and from a dictionary, while customers may use plainer
        words that the model finds more easily. People should label a random sample of the real
        tags.
    """,
    rubric=[
        "Corrects the share with the audit's TPR and FPR, and decides from the result.",
        "Says that the model misses most negative words, so that its own figure is too low.",
        "Names a limit: the audit's size, or that its words may differ from the tags.",
    ],
)

NOTEBOOK = "15_language_models"
TITLE = "Language models"
EXERCISES = [summaries, memorised, unreadable, best_prompt, longer, reviews]
