"""Questions on the confusion matrix."""

from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows, table_of
from mlevalkit.course.bank.shared import label_cases
from mlevalkit.measures.binary import Confusion, confusion

inbox = Calculation(
    id="01.1",
    title="What is in the spam folder?",
    section="Out of whom?",
    text="""
        *On paper.* Last week {messages} messages reached your address. The filter sent {caught}
        spam messages to the spam folder, and let {missed} through to your inbox. It also sent
        {wrongly_binned} genuine messages to the spam folder.

        With spam as the positive class, what is the filter's precision?
    """,
    draw=lambda dice: Given(
        messages=dice.integer(300, 500, 10),
        caught=dice.integer(40, 90),
        missed=dice.integer(15, 35),
        wrongly_binned=dice.integer(3, 12),
    ),
    answer=lambda d: d.caught / (d.caught + d.wrongly_binned),
    slips=[
        Slip(
            "recall-for-precision",
            lambda d: d.caught / (d.caught + d.missed),
            "is the recall: you divided by the actual positives. Which cases does precision "
            "look at?",
        ),
        Slip(
            "accuracy-for-the-measure",
            lambda d: 1 - (d.missed + d.wrongly_binned) / d.messages,
            "is the accuracy, which looks at every message. Precision looks only at some.",
        ),
        Slip(
            "divided-by-all",
            lambda d: d.caught / d.messages,
            "divides by all the messages. Most of them never went near the spam folder.",
        ),
        Slip(
            "complement",
            lambda d: d.wrongly_binned / (d.caught + d.wrongly_binned),
            "is the share of the spam folder that should not be there. Precision counts the "
            "part that should.",
        ),
    ],
    more_slips=[
        Slip(
            "both-errors-counted",
            lambda d: d.caught / (d.caught + d.missed + d.wrongly_binned),
            "has the missed spam in its denominator too. Those messages are not in the spam "
            "folder.",
        ),
        Slip(
            "odds-for-share",
            lambda d: d.caught / d.wrongly_binned,
            "divides the spam by the genuine messages. Divide by everything in the folder.",
        ),
        Slip(
            "flagged-share",
            lambda d: (d.caught + d.wrongly_binned) / d.messages,
            "is the share of all messages that were flagged, rightly or not.",
        ),
        Slip(
            "f1-for-precision",
            lambda d: 2 * d.caught / (2 * d.caught + d.missed + d.wrongly_binned),
            "is F1, which mixes precision with recall.",
        ),
    ],
    hints=[
        "Precision asks: when the filter says spam, how often is it right?",
        "Count everything in the spam folder, rightly there or not. That is the denominator.",
    ],
    working="""
        answer = caught / (caught + wrongly_binned)
    """,
    explanation="""
        Precision starts from what the filter *said*. Open the spam folder: it holds
        {caught + wrongly_binned:.0f} messages, and {caught:.0f} of them belong there. That is
        {answer:.1%}.

        The spam that reached your inbox plays no part, because it is not in the folder. It belongs
        to recall, which starts from what was *true*, and is {caught / (caught + missed):.1%} here.
    """,
)


def _draw_welds(dice: Dice) -> Given:
    pairs = [(1, 1), (1, 0), (0, 1), (0, 0)]
    counts = [dice.integer(2, 4), dice.integer(1, 3), dice.integer(1, 4), dice.integer(4, 7)]
    truth, predicted = np.array(dice.shuffled(np.repeat(pairs, counts, axis=0).tolist())).T
    return Given(truth=truth, predicted=predicted)


def _matrix(d: Given, truth: str, positive_first: bool) -> Any:
    return confusion(d.truth, d.predicted).matrix(truth, positive_first)


welds = Calculation(
    id="01.2",
    title="Lay out the matrix",
    section="Books disagree on the layout",
    text="""
        *On paper.* A camera inspects welds. Below, each column is one weld, and 1 means cracked.
        Tally the four cells by hand, and write the matrix exactly as scikit-learn's
        `confusion_matrix(truth, predicted)` would, as a list of two rows: `[[?, ?], [?, ?]]`.
    """,
    data_name="welds",
    draw=_draw_welds,
    answer=lambda d: _matrix(d, "rows", positive_first=False),
    slips=[
        Slip(
            "transposed",
            lambda d: _matrix(d, "columns", positive_first=False),
            "is transposed: your rows are the predictions. scikit-learn gives each true class "
            "a row.",
        ),
        Slip(
            "positive-first",
            lambda d: _matrix(d, "rows", positive_first=True),
            "has the right counts, with the positive class first. scikit-learn sorts the "
            "labels, so which comes first?",
        ),
        Slip(
            "medical-layout",
            lambda d: _matrix(d, "columns", positive_first=True),
            "has the right counts in the layout of many medical books: truth in columns, "
            "positive first. scikit-learn differs on both points.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Go through the welds one at a time, and keep a tally of TP, FN, FP and TN.",
        "In scikit-learn, row i and column j counts the cases with truth i and prediction j.",
        "The first row holds the sound welds: those passed, then those flagged.",
    ],
    working="""
        answer = [[0, 0], [0, 0]]
        for row, column in zip(truth, predicted, strict=True):
            answer[row][column] += 1
    """,
    explanation="""
        scikit-learn gives each true class a row and each prediction a column, with the labels in
        sorted order. So 0 comes first, and the layout is `[[TN, FP], [FN, TP]]`. The labels
        themselves are the row and column numbers, which is why the loop is so short.

        A quick test of any layout is to add up a row. The second row comes to {sum(answer[1]):.0f},
        the number of welds that really are cracked.
    """,
)

scanner = Calculation(
    id="01.3",
    title="Somebody else's table",
    section="Out of whom?",
    text="""
        *On paper.* An airport tries out a baggage scanner, and reports this table.

        | | Bag held a banned item | Bag was harmless |
        |---|---|---|
        | **Alarm** | {tp} | {fp} |
        | **No alarm** | {fn} | {tn} |

        What is the scanner's false positive rate?
    """,
    draw=lambda dice: Given(
        tp=dice.integer(30, 60),
        fp=dice.integer(70, 140),
        fn=dice.integer(4, 15),
        tn=dice.integer(400, 700),
    ),
    answer=lambda d: d.fp / (d.fp + d.tn),
    slips=[
        Slip(
            "divided-by-all",
            lambda d: d.fp / (d.tp + d.fp + d.fn + d.tn),
            "divides the false positives by all the cases. A bag with a banned item can never "
            "be a false positive, so should it be in the denominator?",
        ),
        Slip(
            "false-discovery-for-fpr",
            lambda d: d.fp / (d.fp + d.tp),
            "is the share of alarms that are false, which is 1 - precision. The false positive "
            "rate starts from the truth, not from the alarm.",
        ),
        Slip(
            "transposed",
            lambda d: d.fn / (d.fn + d.tn),
            "comes from reading the matrix transposed. In this table the rows are what the "
            "scanner said.",
        ),
        Slip(
            "specificity-for-fpr",
            lambda d: d.tn / (d.fp + d.tn),
            "is the specificity: the harmless bags that were let through. You want the others.",
        ),
        Slip(
            "fnr-for-fpr",
            lambda d: d.fn / (d.fn + d.tp),
            "is the false negative rate: the share of banned items that were missed.",
        ),
    ],
    more_slips=[
        Slip(
            "odds-for-share",
            lambda d: d.fp / d.tn,
            "divides the false alarms by the quiet harmless bags. Divide by all the harmless bags.",
        ),
        Slip(
            "error-for-fpr",
            lambda d: (d.fp + d.fn) / (d.tp + d.fp + d.fn + d.tn),
            "is the error rate, which counts both kinds of mistake.",
        ),
        Slip("recall-for-fpr", lambda d: d.tp / (d.tp + d.fn), "is the true positive rate."),
        Slip(
            "precision-for-roc-rates",
            lambda d: d.tp / (d.tp + d.fp),
            "is the precision. The false positive rate starts from the truth.",
        ),
    ],
    hints=[
        "Label the four cells TP, FP, FN and TN first. Read the headings: where is the truth?",
        "The false positive rate is the share of the actual negatives that set off an alarm.",
    ],
    working="""
        answer = fp / (fp + tn)
    """,
    explanation="""
        Here the truth is in the *columns*, so the actual negatives are the right-hand column:
        {fp + tn:.0f} harmless bags. Of those, {fp:.0f} set off the alarm, which is {answer:.1%}.
        This is the figure that an innocent traveller cares about: how likely am I to be stopped?

        The guard sees something else. Read along the top row, and {fp / (fp + tp):.1%} of the
        alarms are false. People call both figures "the false alarm rate", so always ask what the
        denominator is.
    """,
)

npv = Function(
    id="01.4",
    title="Can an all-clear be trusted?",
    section="Out of whom?",
    text="""
        *Write the function.* Return the negative predictive value (NPV) of the predictions. When it
        is undefined, return `float("nan")`.
    """,
    cases=label_cases,
    answer=lambda truth, predicted: confusion(truth, predicted).npv,
    slips=[
        Slip(
            "specificity-for-npv",
            lambda truth, predicted: confusion(truth, predicted).specificity,
            "Your function gives the specificity: it divides by the actual negatives. NPV starts "
            "from what was predicted.",
        ),
        Slip(
            "precision-for-npv",
            lambda truth, predicted: confusion(truth, predicted).precision,
            "Your function gives the precision. NPV asks the same question of the other "
            "prediction.",
        ),
        Slip(
            "zero-for-undefined",
            lambda truth, predicted: np.nan_to_num(confusion(truth, predicted).npv),
            "Nearly: your function gives 0 when nothing is predicted negative. That would mean "
            '"every all-clear was wrong", but none was given.',
        ),
        Slip(
            "divided-by-all",
            lambda truth, predicted: np.mean((truth == 0) & (predicted == 0)),
            "Your function divides the true negatives by all the cases.",
        ),
        Slip(
            "recall-for-npv",
            lambda truth, predicted: confusion(truth, predicted).recall,
            "Your function gives the recall. NPV is about the negative predictions.",
        ),
        Slip(
            "one-for-undefined",
            lambda truth, predicted: np.nan_to_num(confusion(truth, predicted).npv, nan=1),
            "Nearly: your function gives 1 when nothing is predicted negative. No all-clear was "
            "given, so none was right.",
        ),
    ],
    hints=[
        "NPV asks: when the model says negative, how often is it right?",
        "`y_true[y_pred == 0]` holds the truth about the cases that were given the all-clear.",
        'If that array is empty, return float("nan"). Otherwise find its share of zeros.',
    ],
    working="""
        def npv(y_true, y_pred):
            cleared = y_true[y_pred == 0]
            if len(cleared) == 0:
                return float("nan")
            return np.mean(cleared == 0)
    """,
    explanation="""
        Most measures of this lesson follow one recipe: choose a group, then ask what share of it
        was handled rightly. For NPV the group is everyone who was told "negative".

        If nobody was, the share is 0/0. Returning 0 would claim that every all-clear was wrong, and
        returning 1 that every one was right. `nan` says what is true: there is no evidence either
        way.
    """,
)

leaflet = Calculation(
    id="01.5",
    title="What the leaflet leaves out",
    section="By hand",
    text="""
        *On paper.* A leaflet for a home test says: "Tried on {patients} people, of whom {ill} had
        the infection. Sensitivity {sensitivity:.0%}. Accuracy {accuracy:.0%}."

        Exactly how many healthy people were told that they had the infection?
    """,
    draw=lambda dice: Given(
        patients=dice.integer(2000, 6000, 1000),
        ill=dice.integer(200, 500, 100),
        sensitivity=dice.hundredths(70, 92),
        accuracy=dice.hundredths(86, 94),
    ),
    usable=lambda d: (1 - d.accuracy) * d.patients > (1 - d.sensitivity) * d.ill + 20,
    answer=lambda d: (1 - d.accuracy) * d.patients - (1 - d.sensitivity) * d.ill,
    slips=[
        Slip(
            "both-errors",
            lambda d: (1 - d.accuracy) * d.patients,
            "is the number of errors of both kinds. Some of those are ill people who were missed.",
        ),
        Slip(
            "misses-for-false-alarms",
            lambda d: (1 - d.sensitivity) * d.ill,
            "is the number of false negatives. It is a useful step: what are the other errors?",
        ),
        Slip(
            "accuracy-for-specificity",
            lambda d: (1 - d.accuracy) * (d.patients - d.ill),
            "treats the accuracy as if it were the specificity. Accuracy is about all the "
            "patients, ill and healthy together.",
        ),
        Slip(
            "sensitivity-for-specificity",
            lambda d: (1 - d.sensitivity) * (d.patients - d.ill),
            "applies the sensitivity to the healthy. It says nothing about them.",
        ),
    ],
    tolerance=0,
    share=False,
    more_slips=[
        Slip(
            "true-negatives",
            lambda d: d.accuracy * d.patients - d.sensitivity * d.ill,
            "is the number of healthy people who were rightly cleared. You want the others.",
        ),
        Slip(
            "flagged-for-false-alarms",
            lambda d: (1 - d.accuracy) * d.patients + (2 * d.sensitivity - 1) * d.ill,
            "counts everyone who tested positive, the infected too.",
        ),
        Slip(
            "hits-for-misses",
            lambda d: (1 - d.accuracy) * d.patients - d.sensitivity * d.ill,
            "takes the hits away from the errors. It is the misses that are errors.",
        ),
        Slip(
            "errors-added",
            lambda d: (1 - d.accuracy) * d.patients + (1 - d.sensitivity) * d.ill,
            "adds the misses to the errors. They are among them already.",
        ),
    ],
    hints=[
        "Draw an empty two-by-two table, and fill in the row of the ill from the sensitivity.",
        "The accuracy tells you how many errors there were in all: FN + FP.",
    ],
    working="""
        errors = round((1 - accuracy) * patients)
        missed = round((1 - sensitivity) * ill)
        answer = errors - missed
    """,
    explanation="""
        The accuracy counts the errors: {errors:.0f} in all. The sensitivity says how many of them
        were infected people who were missed: {missed:.0f}. There is only one other kind of error,
        so the remaining {answer:.0f} are false positives.

        Now you have the whole matrix, and can work out what the leaflet chose not to print. The
        test found {ill - missed:.0f} infections, so its precision is
        {(ill - missed) / (ill - missed + answer):.0%}.{if answer > ill - missed} Most people with a
        positive result were healthy.{end}
    """,
)

pumps = Choice(
    id="01.6",
    title="A much better pump monitor",
    section="Read the errors themselves",
    text="""
        *Find the flaw.* A team builds a model that detects faulty pumps from their vibrations.
        About half of their readings come from faulty pumps. They train on 4,000 readings, test on
        1,000 others, and get 91% accuracy. They study the misclassified test readings, add them to
        the training set and train again. On the same 1,000 test readings, accuracy is now 98%, and
        that is what they report.

        What is wrong?
    """,
    answer="c",
    options={
        "a": Option(
            "A test set of 1,000 readings cannot show a gain of this size.",
            "More readings make a figure steadier. They cannot make it a measure of anything but "
            "the kind of case that was measured. Which cases were those?",
        ),
        "b": Option(
            'Accuracy misleads here, because always answering "sound" would score nearly as well.',
            "With about as many faulty pumps as sound ones, always giving one answer scores near "
            "50%, so the baseline does not explain 98%. Look at the order of the steps.",
        ),
        "c": Option(
            "The test set no longer stands for readings that the model has not seen.",
            "The model was trained on the very readings that it had got wrong, and then tested on "
            "them. That measures memory. The honest figure for the new model needs fresh readings.",
        ),
        "d": Option(
            "Studying the misclassified cases spoils the score.",
            "Reading the errors is a good habit, and by itself it changes neither the model nor "
            "its score. What did the team do with them next?",
        ),
    },
    hints=[
        "A test set stands in for cases that the model has never met.",
        "Follow one misclassified test reading through the story. Where does it end up?",
    ],
    explanation="""
        The new model was trained on exactly the test readings that the old one got wrong. It may
        have learned something general from them, or it may only remember them, and this test cannot
        tell which. So (c) is the flaw.

        A larger test set (a) would be spoiled in the same way. The baseline (b) is always worth
        asking about, but with classes of equal size it is near one half. And reading errors (d) is
        one of the best habits there is. Read those of the *validation* set, and keep the test set
        for the end.
    """,
)


def _draw_clinic(dice: Dice) -> Given:
    cases = scored_rows(dice, "hypothyroid", "logistic", "validation")
    strict = (cases.score >= dice.hundredths(40, 60)).astype(int)
    eager = (cases.score >= dice.hundredths(4, 10)).astype(int)
    return Given(patients=table_of(label=cases.label, strict=strict, eager=eager))


def _rule(d: Given, name: str) -> Confusion:
    return confusion(d.patients.label, d.patients[name])


def _alarms_per_patient_found(d: Given) -> float:
    eager, strict = _rule(d, "eager"), _rule(d, "strict")
    return (eager.fp - strict.fp) / (eager.tp - strict.tp)


clinic = Decision(
    id="01.7",
    title="Strict or eager?",
    section="On real data",
    text="""
        *Decide, on real data.* A clinic can flag patients for a thyroid follow-up by one of two
        rules. In the table, `label` is 1 for a patient who really has an underactive thyroid, and
        `strict` and `eager` are the two rules' predictions. A false alarm means one more
        appointment and blood test. A miss leaves a treatable illness untreated.

        If the clinic switches from the strict rule to the eager one, how many *extra* false alarms
        does it get for each *extra* ill patient found? You may use `mk` for this one.

        Then give your reason: which rule should the clinic use, and what would accuracy have told
        it?
    """,
    data_name="patients",
    draw=_draw_clinic,
    answer=_alarms_per_patient_found,
    slips=[
        Slip(
            "reciprocal",
            lambda d: 1 / _alarms_per_patient_found(d),
            "is upside down: it is the extra patients found for each extra false alarm.",
        ),
        Slip(
            "average-for-marginal",
            lambda d: _rule(d, "eager").fp / _rule(d, "eager").tp,
            "is the eager rule's average. The strict rule finds most of those patients anyway: "
            "count only what the switch changes.",
        ),
        Slip(
            "flagged-for-false-alarms",
            lambda d: _alarms_per_patient_found(d) + 1,
            "counts every extra patient flagged, the ill among them. Only the healthy ones are "
            "false alarms.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "not-divided",
            lambda d: _rule(d, "eager").fp - _rule(d, "strict").fp,
            "is the number of extra false alarms. Share them among the extra patients found.",
        ),
        Slip(
            "average-for-marginal",
            lambda d: _rule(d, "eager").fp / (_rule(d, "eager").tp - _rule(d, "strict").tp),
            "counts all the eager rule's false alarms. The strict rule raises some of them too.",
        ),
        Slip(
            "average-for-marginal",
            lambda d: (_rule(d, "eager").fp - _rule(d, "strict").fp) / _rule(d, "eager").tp,
            "divides by all the patients whom the eager rule finds. Count only the extra ones.",
        ),
    ],
    hints=[
        '`mk.confusion(patients["label"], patients["eager"])` counts the four cells for one rule.',
        "Subtract the two rules' FP, and subtract their TP. Then divide one by the other.",
    ],
    working="""
        strict = mk.confusion(patients["label"], patients["strict"])
        eager = mk.confusion(patients["label"], patients["eager"])
        answer = (eager.fp - strict.fp) / (eager.tp - strict.tp)
    """,
    explanation="""
        Use the eager rule. It finds {eager.tp - strict.tp:.0f} more ill patients for
        {eager.fp - strict.fp:.0f} more false alarms, or {answer:.1f} needless appointments for
        each, and an untreated illness is far worse than that.
        {if strict.accuracy > eager.accuracy}Accuracy would have chosen the strict rule,
        {strict.accuracy:.1%} against {eager.accuracy:.1%}, because{else}Accuracy is
        {eager.accuracy:.1%} for the eager rule and {strict.accuracy:.1%} for the strict one, but it
        is no guide:{end} it treats a miss and a false alarm as equally bad.
    """,
    rubric=[
        "Chooses a rule, and supports the choice with the trade that was computed.",
        "Compares the harm of a miss with the harm of a false alarm. The strict rule earns this "
        "mark too, if a real cost such as a full waiting list is argued.",
        "Says which rule accuracy prefers, and that accuracy weighs the two errors equally.",
    ],
)

NOTEBOOK = "01_confusion_matrix"
TITLE = "The confusion matrix"
EXERCISES = [inbox, welds, scanner, npv, leaflet, pumps, clinic]
