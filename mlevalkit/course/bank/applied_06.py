"""Repairing a pipeline that oversamples too soon."""

import numpy as np

from mlevalkit.course.bank.kinds import CodeTask
from mlevalkit.course.bank.leaks import PRAISE, leak_symptoms, on_noise_and_signal
from mlevalkit.support.inputs import Array


def _rare_class(rng: np.random.RandomState, gap: float) -> tuple[Array, Array]:
    y = rng.permutation(np.arange(600) < 60).astype(int)
    return rng.normal(size=(600, 4)) + gap * y[:, None], y


too_soon = CodeTask(
    id="06.8",
    title="Repair the oversampling",
    section="The usual mistake",
    text="""
        *Repair the code.* This function should give an honest balanced accuracy, for a
        nearest-neighbour model that is trained on oversampled data. It gives a splendid figure
        for any data at all. Mend it.

        `check` tries it on simulated data: some in which the features say nothing about the label,
        and some in which they say a lot.
    """,
    imports="""
        from sklearn.model_selection import train_test_split
        from sklearn.neighbors import KNeighborsClassifier
    """,
    needs=["scikit-learn"],
    starter="""
        def balanced_score(X, y):
            X, y = mk.Oversampler(seed=0).fit_resample(X, y)
            X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
            model = KNeighborsClassifier(1).fit(X_train, y_train)
            return mk.confusion(y_test, model.predict(X_test)).balanced_accuracy
    """,
    examine=on_noise_and_signal(_rare_class),
    symptoms=leak_symptoms(
        "resampled-before-split", "Copies of the test rows are still reaching the training set."
    ),
    praise=PRAISE,
    hints=[
        "Follow one positive row through the function. Where do its copies end up?",
        "Two of the lines are in the wrong order. Only one part of the data should be resampled.",
    ],
    working="""
        def balanced_score(X, y):
            X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
            X_more, y_more = mk.Oversampler(seed=0).fit_resample(X_train, y_train)
            model = KNeighborsClassifier(1).fit(X_more, y_more)
            return mk.confusion(y_test, model.predict(X_test)).balanced_accuracy
    """,
    explanation="""
        Split first, and copy training rows only. A test row then has no twin to be its own nearest
        neighbour.

        The way that this was checked is worth keeping: run any pipeline on labels that are pure
        noise. If it clearly beats chance, it leaks.
    """,
)

EXERCISES = [too_soon]
