"""The your-turn cells of lesson 17."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

new_timetable = Calculation(
    id="17.A",
    title="A new timetable",
    section="Which measure moves?",
    text="""
        The risks stay at 0.1 for morning flights and 0.4 for evening ones, and the model still
        flags the evening. The timetable now has {morning} morning flights and {evening} evening
        ones. What is the recall?
    """,
    draw=lambda dice: Given(morning=dice.integer(700, 950, 50), evening=dice.integer(100, 300, 20)),
    answer=lambda d: 4 * d.evening / (4 * d.evening + d.morning),
    slips=[
        Slip(
            "recall-carried-over",
            lambda d: 160 / 220,
            "is the old recall. It carries over when the prevalence moves, but here the inputs "
            "have.",
        ),
        Slip(
            "selection-for-recall",
            lambda d: d.evening / (d.morning + d.evening),
            "is the share of all flights that are flagged.",
        ),
    ],
    hints=[
        "How many flights are late at each time of day?",
        "Recall is the share of the late flights that leave in the evening.",
    ],
    working="""
        caught, missed = 0.4 * evening, 0.1 * morning
        answer = caught / (caught + missed)
    """,
    explanation="""
        The model flags {caught:.0f} late flights and misses {missed:.0f}, so its recall is
        {answer:.3f}. It has moved, though the model is as true as ever.
    """,
)


many_looks = Calculation(
    id="17.B",
    title="A quiet stretch",
    section="How often does the alarm ring for nothing?",
    text="""
        A weekly check raises a false alarm with probability {chance:.0%}, independently each time.
        Nothing changes for {weeks} weeks. What is the chance of at least one alarm?
    """,
    draw=lambda dice: Given(chance=dice.hundredths(2, 5), weeks=dice.integer(8, 19)),
    answer=lambda d: sum(d.chance * (1 - d.chance) ** week for week in range(d.weeks)),
    slips=[
        Slip(
            "chances-added",
            lambda d: d.chance * d.weeks,
            "is the mean number of alarms. Some stretches have more than one.",
        ),
        Slip("one-look-only", lambda d: d.chance, "is the chance for a single week."),
    ],
    hints=["Find the chance of no alarm at all.", "Every one of the weeks must be quiet."],
    working="""
        quiet = (1 - chance) ** weeks
        answer = 1 - quiet
    """,
    explanation="""
        All the weeks are quiet with probability {quiet:.3f}, which leaves {answer:.3f}.
    """,
)

EXERCISES = [new_timetable, many_looks]
