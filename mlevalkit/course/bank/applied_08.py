"""Repairing pipelines that leak."""

import numpy as np

from mlevalkit.course.bank.kinds import CodeTask
from mlevalkit.course.bank.leaks import PRAISE, leak_symptoms, on_noise_and_signal
from mlevalkit.support.inputs import Array


def _many_genes(rng: np.random.RandomState, gap: float) -> tuple[Array, Array]:
    y, X = rng.permutation(np.arange(80) % 2), rng.normal(size=(80, 2000))
    X[:, 700:705] += gap * y[:, None]
    return X, y


selection = CodeTask(
    id="08.8",
    title="Repair the gene hunt",
    section="Feature selection outside the fold",
    text="""
        *Repair the code.* `X` has thousands of genes for a few dozen patients. This function should
        give an honest accuracy for the recipe "keep the twenty best genes, then fit a model". Mend
        it.

        `check` tries it on simulated data: some in which no gene matters, and some in which a few
        do.
    """,
    imports="""
        from sklearn.feature_selection import SelectKBest
        from sklearn.model_selection import cross_val_score
        from sklearn.naive_bayes import GaussianNB
        from sklearn.pipeline import make_pipeline
    """,
    needs=["scikit-learn"],
    starter="""
        def gene_accuracy(X, y):
            best_genes = SelectKBest(k=20).fit_transform(X, y)
            return cross_val_score(GaussianNB(), best_genes, y, cv=5).mean()
    """,
    examine=on_noise_and_signal(_many_genes),
    symptoms=leak_symptoms(
        "selected-outside-fold", "The test patients' labels are still helping to choose the genes."
    ),
    praise=PRAISE,
    hints=[
        "Which steps look at `y`? Each of them is part of the fitting.",
        "`make_pipeline` joins steps into one model, which each fold then fits afresh.",
    ],
    working="""
        def gene_accuracy(X, y):
            recipe = make_pipeline(SelectKBest(k=20), GaussianNB())
            return cross_val_score(recipe, X, y, cv=5).mean()
    """,
    explanation="""
        Among thousands of useless genes, some agree with the labels by luck. If all the patients
        choose them, they agree on the test patients too. Inside the pipeline, each fold chooses
        from its training patients alone, and luck does not carry over.
    """,
)


def _repeated_animals(rng: np.random.RandomState, gap: float) -> tuple[Array, Array, Array]:
    animals = rng.permutation(np.arange(600) % 100)
    y, looks = animals % 2, rng.normal(size=(100, 6))
    return looks[animals] + 0.1 * rng.normal(size=(600, 6)) + gap * y[:, None], y, animals


herd = CodeTask(
    id="08.9",
    title="Repair the lameness test",
    section="On real data: the same subject on both sides",
    text="""
        *Repair the code.* Each row of `X` describes one walk by a cow, `y` is 1 if she is lame, and
        `cows` says which cow it was. The model will be sold to other farms. This function should
        give the accuracy that they can expect. Mend it.

        `check` tries it on simulated herds: some whose gait says nothing about lameness, and one
        whose gait does.
    """,
    imports="""
        from sklearn.model_selection import GroupKFold, KFold, cross_val_score
        from sklearn.neighbors import KNeighborsClassifier
    """,
    needs=["scikit-learn"],
    starter="""
        def herd_accuracy(X, y, cows):
            folds = KFold(5, shuffle=True, random_state=0)
            return cross_val_score(KNeighborsClassifier(3), X, y, cv=folds).mean()
    """,
    examine=on_noise_and_signal(_repeated_animals),
    symptoms=leak_symptoms(
        "subject-leak", "The model has still met the cows that it is tested on."
    ),
    praise=PRAISE,
    hints=[
        "One of the three arguments is never used.",
        "`GroupKFold` keeps each group whole, if `cross_val_score` is given the `groups`.",
    ],
    working="""
        def herd_accuracy(X, y, cows):
            model = KNeighborsClassifier(3)
            return cross_val_score(model, X, y, cv=GroupKFold(5), groups=cows).mean()
    """,
    explanation="""
        A cow's walks resemble each other. With shuffled rows, a test walk's nearest neighbours are
        her own other walks, and they have her label. Other farms have other cows, so every test cow
        must be new to the model.
    """,
)

EXERCISES = [selection, herd]
