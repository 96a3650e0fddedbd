"""Choosing a measure for a whole project."""

from mlevalkit.course.bank.kinds import Choice, Option

inspectors = Choice(
    id="12.7",
    title="Forty visits a week",
    section="Choosing a measure, on one page",
    text="""
        *Choose the measure.* A city has 6,000 restaurants, and its inspectors can visit forty a
        week. A model will pick the forty, and every visit that finds a hazard is worth the same.
        The model's scores are used for nothing else.

        By which measure should the city choose between models?
    """,
    answer="c",
    options={
        "a": Option(
            "AUROC, over all of the restaurants.",
            "Most pairs involve no restaurant that will ever be visited. Which part of the ranking "
            "is used?",
        ),
        "b": Option(
            "The Brier score of the model's probabilities.",
            "Nobody acts on the probabilities themselves. What does the city do with the scores?",
        ),
        "c": Option(
            "Precision among the forty highest scores.",
            "That is the share of the visits that find a hazard, which is all that the city gains.",
        ),
        "d": Option(
            "F1, at the default threshold of one half.",
            "That threshold might flag four restaurants or four hundred. How many can be visited?",
        ),
    },
    hints=[
        "Start from the decision. What happens to the restaurant in 41st place, or in 3,000th?",
        "What would the city count at the end of the week?",
    ],
    explanation="""
        The decision is fixed: visit the top forty. Its value is the number of hazards among them,
        which is (c). Since forty cases are few, average it over many weeks.

        AUROC (a) and the Brier score (b) are mostly about restaurants that nobody will visit. F1 at
        one half (d) judges a decision that nobody will take.
    """,
)

EXERCISES = [inspectors]
