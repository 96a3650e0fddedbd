"""Questions on probabilities for many classes."""

from collections.abc import Iterator

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import bundled, table_of
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.class_ranking import top_k_accuracy
from mlevalkit.support.inputs import Array


def _softened(d: Given, power: float) -> float:
    powers = np.array([d.first, d.second, 1 - d.first - d.second]) ** power
    return float(powers[0] / powers.sum())


temperature = Calculation(
    id="13.1",
    title="Cool a bird guide down",
    section="Temperature scaling",
    text="""
        *On paper.* A birdsong app gives three species the probabilities {first:.2f}, {second:.2f}
        and the rest. On validation data its best temperature is 2. What probability does the first
        species get after scaling?
    """,
    draw=lambda dice: Given(first=dice.hundredths(70, 88), second=dice.hundredths(6, 10)),
    answer=lambda d: _softened(d, 0.5),
    slips=[
        Slip(
            "not-rescaled",
            lambda d: d.first**0.5,
            "takes the root, but the row no longer adds up to 1.",
        ),
        Slip(
            "temperature-reversed",
            lambda d: _softened(d, 2),
            "raises to the power T, which makes the app bolder. The power is 1/T.",
        ),
        Slip(
            "probability-scaled",
            lambda d: d.first / 2,
            "divides the probability by the temperature. It is a power that changes.",
        ),
    ],
    hints=[
        "At this temperature each probability is replaced by its square root.",
        "Then make the three add up to 1 again.",
    ],
    working="""
        roots = np.sqrt([first, second, 1 - first - second])
        answer = roots[0] / roots.sum()
    """,
    explanation="""
        The three roots add up to {roots.sum():.3f}, and the first is a share {answer:.3f} of that.
        The app is less sure than it was, but its first choice is the same, and so is its accuracy.
    """,
)


post = Calculation(
    id="13.2",
    title="The letters that it passes on",
    section="How much can go to a surveyor?",
    text="""
        *On paper.* A machine reads the postcodes on {letters} letters. It abstains on {skipped},
        which a clerk sorts without error at {clerk} cents each. Of the letters that it does read,
        {error:.0%} go astray, at {astray} cents each. What is the mean cost of a letter, in cents?
    """,
    draw=lambda dice: Given(
        letters=dice.integer(1000, 2000, 250),
        skipped=dice.integer(150, 400, 50),
        clerk=dice.integer(6, 12),
        error=dice.hundredths(2, 4),
        astray=dice.integer(150, 300, 50),
    ),
    answer=lambda d: np.average(
        [d.clerk, d.error * d.astray], weights=[d.skipped, d.letters - d.skipped]
    ),
    share=False,
    slips=[
        Slip(
            "abstentions-free",
            lambda d: (1 - d.skipped / d.letters) * d.error * d.astray,
            "leaves out the clerk. Abstaining has a price too.",
        ),
        Slip(
            "error-of-all",
            lambda d: d.skipped * d.clerk / d.letters + d.error * d.astray,
            "applies the error rate to every letter. The machine answered only some.",
        ),
        Slip(
            "answered-only",
            lambda d: d.error * d.astray,
            "is the cost of a letter that the machine answers.",
        ),
    ],
    hints=[
        "There are two bills: the clerk, and the stray letters.",
        "The error rate is a share of the letters that the machine answered.",
    ],
    working="""
        by_hand = skipped * clerk
        strays = (letters - skipped) * error * astray
        answer = (by_hand + strays) / letters
    """,
    explanation="""
        The clerk costs {by_hand} cents and the strays {strays:.0f}, which is {answer:.2f} a letter.
        An error rate among the answered cases is half of the story: a machine can make it as low as
        it likes by passing more to the clerk.
    """,
)


def _rows(dice: Dice, size: int, classes: int) -> list[list[float]]:
    """Probabilities with no tie in a row."""
    weights = [dice.shuffled(range(1, 20))[:classes] for _ in range(size)]
    return [[each / sum(row) for each in row] for row in weights]


def _ranking_cases(dice: Dice) -> Iterator[Case]:
    for size, classes in [(1, 3), (2, 3), (3, 4), (6, 5), (9, 4)] * 6:
        yield {
            "labels": [dice.integer(0, classes - 1) for _ in range(size)],
            "probabilities": _rows(dice, size, classes),
            "k": dice.integer(1, classes - 1),
        }


def _top(labels: Array, table: Array, k: int) -> float:
    return top_k_accuracy(labels, table, k, range(table.shape[1])) if k else 0.0


top_k = Function(
    id="13.3",
    title="Top-k accuracy",
    section="Top-k accuracy",
    text="""
        *Write the function.* `probabilities` has a row for each case, and each label is the number
        of a column, from 0. Return the top-k accuracy. No row has a tie.
    """,
    cases=_ranking_cases,
    answer=_top,
    slips=[
        Slip(
            "k-ignored",
            lambda labels, table, k: _top(labels, table, 1),
            "Your function looks at the likeliest class only. It should allow k guesses.",
        ),
        Slip(
            "off-by-one",
            lambda labels, table, k: _top(labels, table, k + 1),
            "Your function allows one guess too many.",
        ),
        Slip(
            "order-reversed",
            lambda labels, table, k: 1 - _top(labels, table, table.shape[1] - k),
            "Your function takes the k least likely classes. `np.argsort` puts the smallest first.",
        ),
        Slip(
            "exact-rank",
            lambda labels, table, k: _top(labels, table, k) - _top(labels, table, k - 1),
            "Your function counts a case only if the truth comes exactly k-th. Any earlier place "
            "counts too.",
        ),
    ],
    hints=[
        "For each row, count the classes that are likelier than the true one.",
        "The true class is among the first k when fewer than k beat it.",
    ],
    working="""
        def top_k(labels, probabilities, k):
            given_to_truth = probabilities[np.arange(len(labels)), labels]
            beaten_by = (probabilities > given_to_truth[:, None]).sum(axis=1)
            return np.mean(beaten_by < k)
    """,
    explanation="""
        Counting the classes that beat the truth needs no sorting. Always give the number of classes
        beside a top-k accuracy: guessing gets k out of that many.
    """,
)


def _pricing_cases(dice: Dice) -> Iterator[Case]:
    for size, classes in [(1, 2), (1, 3), (2, 3), (4, 3), (6, 4)] * 6:
        places = range(classes)
        prices = [[dice.integer(100, 4000) / 100 * (a != b) for b in places] for a in places]
        yield {"probabilities": _rows(dice, size, classes), "prices": prices}


cheapest = Function(
    id="13.4",
    title="The cheapest class",
    section="The cheapest class",
    text="""
        *Write the function.* `prices[i, j]` is the cost of saying class j when the truth is class
        i. For each row of `probabilities`, return the number of the class that costs least on
        average.
    """,
    cases=_pricing_cases,
    answer=lambda table, prices: np.einsum("ni,ij->nj", table, prices).argmin(axis=1),
    slips=[
        Slip(
            "costs-left-out",
            lambda table, prices: table.argmax(axis=1),
            "Your function returns the likeliest class, whatever the prices.",
        ),
        Slip(
            "costs-swapped",
            lambda table, prices: (table @ prices.T).argmin(axis=1),
            "Your function reads the prices the other way round. A row of `prices` is the truth.",
        ),
        Slip(
            "dearest-for-cheapest",
            lambda table, prices: (table @ prices).argmax(axis=1),
            "Your function picks the dearest class.",
        ),
    ],
    hints=[
        "A report's mean cost adds up, over the true classes, probability times price.",
        "The matrix product `probabilities @ prices` has a column for each report.",
    ],
    working="""
        def cheapest_class(probabilities, prices):
            return (probabilities @ prices).argmin(axis=1)
    """,
    explanation="""
        With two classes this is the threshold of lesson 11. With more there is no one threshold,
        but the rule is the same: price each action, and take the cheapest. It is only as good as
        the probabilities.
    """,
)


plant_app = Choice(
    id="13.5",
    title="The better plant app",
    section="The usual mistake",
    text="""
        *Find the flaw.* Two apps name plants from the same 2,000 test photos. The first names every
        photo, and is right on 88%. The second may say "not sure", and is right on 97% of the photos
        that it names. A magazine concludes that the second has the better model.

        What is wrong?
    """,
    answer="b",
    options={
        "a": Option(
            "The apps should have been compared by log loss, since accuracy ignores confidence.",
            "Log loss on those same two sets of photos would mislead in the same way. Which "
            "photos are in each?",
        ),
        "b": Option(
            "The apps should have been compared while naming the same share of the photos.",
            "Any model gets more accurate as it skips its doubtful cases. Compare the two curves "
            "of error against the share answered.",
        ),
        "c": Option(
            "The apps should have been compared by top-5 accuracy, since many plants look alike.",
            "A short list may suit the users, but it would not make these two figures comparable.",
        ),
        "d": Option(
            "The apps should have been compared on far more photos, since the gap may be luck.",
            "Nine points on so many photos is not luck. Ask what else could produce them.",
        ),
    },
    hints=[
        "On which photos was each figure measured?",
        "What could the first app score, if it could skip the photos that it doubts?",
    ],
    explanation="""
        The second app chose its own test, and left out the hard photos. The first could do the
        same, so the figures say nothing about whose model is better until both answer the same
        share: (b). Log loss, (a), or top-5 accuracy, (c), on different photos would have the same
        flaw, and (d) mistakes a bias for noise.
    """,
)


KINDS = ["cotton", "damp", "grey", "red", "stubble", "wet"]


def _draw_survey(dice: Dice) -> Given:
    patches = bundled("landsat")
    rows = dice.rows(patches[patches.part == "test"])
    table = table_of(label=rows.label, **{kind: rows[kind] for kind in KINDS})
    return Given(patches=table, visit=dice.integer(2, 6), mistake=dice.integer(30, 60, 10))


def _visits(d: Given, temperature: float, doubt: float) -> int:
    powers = np.column_stack([d.patches[kind] for kind in KINDS]) ** (1 / temperature)
    return int((1 - powers.max(axis=1) / powers.sum(axis=1) > doubt).sum())


survey = Decision(
    id="13.6",
    title="When to send the inspector",
    section="Temperature scaling",
    text="""
        *Decide, on real data.* A farm agency records the likeliest kind of ground for each of these
        `patches`. A wrong record costs {mistake} euros. An inspector can settle a patch for {visit}
        euros instead. On validation data the network was best calibrated at a temperature of 3.

        Send the inspector wherever that is cheaper on average than trusting the network. To exactly
        how many patches?

        Then give your reason: why scale first, and what should the agency report?
    """,
    data_name="survey",
    draw=_draw_survey,
    answer=lambda d: _visits(d, 3, d.visit / d.mistake),
    tolerance=0,
    share=False,
    slips=[
        Slip(
            "not-calibrated",
            lambda d: _visits(d, 1, d.visit / d.mistake),
            "trusts the raw probabilities, which are too bold.",
        ),
        Slip(
            "default-threshold",
            lambda d: _visits(d, 3, 0.5),
            "sends her only below a confidence of one half. Let the prices set the bar.",
        ),
        Slip(
            "accepted-for-refused",
            lambda d: len(d.patches) - _visits(d, 3, d.visit / d.mistake),
            "is the number left to the network.",
        ),
        Slip(
            "temperature-reversed",
            lambda d: _visits(d, 1 / 3, d.visit / d.mistake),
            "raises to the power T. The power is 1/T.",
        ),
    ],
    hints=[
        "Soften the six columns first. The chance that a record is wrong is then 1 minus the top "
        "probability.",
        "Trusting the network costs that chance times the price of a mistake.",
    ],
    working="""
        kinds = ["cotton", "damp", "grey", "red", "stubble", "wet"]
        raw = np.column_stack([survey.patches[kind] for kind in kinds])
        powers = raw ** (1 / 3)
        top = powers.max(axis=1) / powers.sum(axis=1)
        visited = (1 - top) * survey.mistake > survey.visit
        answer = np.sum(visited)

        wrong = np.array(kinds)[raw.argmax(axis=1)] != np.array(survey.patches["label"])
    """,
    explanation="""
        The inspector goes to {answer} of the {len(top)} patches. The raw network is too sure of
        itself, and would send her to only {np.sum((1 - raw.max(axis=1)) * survey.mistake >
        survey.visit)}. The rule prices each probability, so they must be calibrated first. Among
        the patches left to the network {wrong[~visited].mean():.1%} of the records are wrong,
        against {wrong.mean():.1%} of all. I would report that error together with the share
        answered, {1 - visited.mean():.0%}, and check both for each kind of ground.
    """,
    rubric=[
        "Sets the mean cost of trusting the network against the price of a visit.",
        "Says that the raw probabilities are too bold, and would send too few visits.",
        "Reports the error among the answered patches together with the share answered.",
    ],
)

NOTEBOOK = "13_many_classes"
TITLE = "Many classes"
EXERCISES = [temperature, post, top_k, cheapest, plant_app, survey]
