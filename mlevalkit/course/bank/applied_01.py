"""Choosing a measure from the confusion matrix."""

from mlevalkit.course.bank.kinds import Choice, Option

all_clear = Choice(
    id="01.8",
    title="The diver's question",
    section="Out of whom?",
    text="""
        *Choose the measure.* A rental shop scans its air tanks for cracks, and *cracked* is the
        positive class. A diver is handed a tank that has just passed the scan, and asks: "How
        likely is it that this tank is sound?"

        Which measure, taken on this shop's tanks, answers her?
    """,
    answer="d",
    options={
        "a": Option(
            "The specificity: the share of sound tanks that pass.",
            "That starts from the truth, which the diver does not know. What does she know?",
        ),
        "b": Option(
            "The recall: the share of cracked tanks that are caught.",
            "That describes the scan, and says nothing of how common cracks are. Which tanks "
            "could hers be one of?",
        ),
        "c": Option(
            "The accuracy: the share of all scans that are right.",
            "That mixes the tanks that passed with those that failed. She knows which hers did.",
        ),
        "d": Option(
            "The NPV: the share of passed tanks that are sound.",
            "She knows the prediction and wants the truth, so her group is the tanks that passed.",
        ),
    },
    hints=[
        "Each measure is a share of some group. Which group is her tank known to be in?",
        "Does she start from the truth, or from what the scan said?",
    ],
    explanation="""
        All that she knows is that the tank passed. So the group is the tanks that passed, and the
        measure is (d).

        Specificity (a) and recall (b) are shares of groups that only the truth defines. They are
        the scan maker's questions. Accuracy (c) takes in the tanks that failed, which hers did not.
    """,
)

EXERCISES = [all_clear]
