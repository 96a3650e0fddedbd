"""The your-turn cells of lesson 09."""

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

square_mean_root = Calculation(
    id="09.A",
    title="Square, mean, root",
    section="Three averages of the misses",
    text="""
        A model misses four deliveries by these numbers of minutes. What is its RMSE?
    """,
    draw=lambda dice: Given(
        residuals=np.array(
            dice.shuffled(
                [dice.integer(-6, -1), dice.integer(-3, 3), dice.integer(1, 4), dice.integer(5, 9)]
            )
        )
    ),
    answer=lambda d: np.sqrt(np.mean(d.residuals**2)),
    slips=[
        Slip("root-missing", lambda d: np.mean(d.residuals**2), "is the MSE. Take its root."),
        Slip("absolute-for-squared", lambda d: np.mean(abs(d.residuals)), "is the MAE."),
        Slip(
            "root-before-mean",
            lambda d: np.linalg.norm(d.residuals) / 4,
            "takes the root before dividing. The root comes last.",
        ),
    ],
    share=False,
    data_name="cases",
    hints=["Square each residual.", "Take the mean of the squares, and then its root."],
    working="""
        answer = np.sqrt(np.mean(residuals**2))
    """,
    explanation="""
        The squares add up to {np.sum(residuals**2)}, so the MSE is {answer**2:.2f} and the RMSE
        {answer:.2f} minutes.
    """,
)

against_the_mean = Calculation(
    id="09.B",
    title="Against the mean",
    section="Compared with what?",
    text="""
        A model's RMSE is {model}. Always predicting the mean gives an RMSE of {baseline}. What is
        the model's R²?
    """,
    draw=lambda dice: Given(model=dice.integer(3, 11), baseline=dice.integer(13, 24)),
    answer=lambda d: 1 - (d.model / d.baseline) ** 2,
    slips=[
        Slip(
            "needless-root",
            lambda d: 1 - d.model / d.baseline,
            "compares the RMSEs. R² compares the squared errors.",
        ),
        Slip(
            "complement",
            lambda d: (d.model / d.baseline) ** 2,
            "is the RSE. R² is the share of the error that has gone.",
        ),
    ],
    hints=["Square both, to get back to the MSEs.", "Their ratio is the RSE."],
    working="""
        answer = 1 - model**2 / baseline**2
    """,
    explanation="""
        The RSE is {model**2} / {baseline**2}, so R² is {answer:.3f}.
    """,
)

EXERCISES = [square_mean_root, against_the_mean]
