import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn import model_selection as ms
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import mlevalkit as mk

X, Y = make_classification(120, 5, weights=[0.75], flip_y=0.1, random_state=0)
SPLITTER = ms.StratifiedKFold(4, shuffle=True, random_state=0)
FRAME = pd.DataFrame(
    {"kind": np.where(X[:, 0] > 0, "a", "b"), "size": X[:, 1]}, index=range(120, 0, -1)
)
ENCODER = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")


@pytest.mark.parametrize(
    ("model", "features"),
    [
        (LogisticRegression(), X),
        (LogisticRegression(), X.tolist()),
        (LogisticRegression(), sparse.coo_matrix(X)),
        (RidgeClassifier(), X),
        (SVC(kernel="precomputed"), X @ X.T),
        (make_pipeline(ENCODER, LogisticRegression()), FRAME),
    ],
)
def test_scores_are_scikit_learns(model, features):
    ours = mk.cross_validate(model, features, Y, cv=4)
    scoring = {"auroc": "roc_auc", "average_precision": "average_precision", "accuracy": "accuracy"}
    theirs = ms.cross_validate(model, features, Y, cv=SPLITTER, scoring=scoring)
    for name in scoring:
        assert ours.per_fold(name) == pytest.approx(theirs[f"test_{name}"], abs=1e-12)
    assert not hasattr(model, "classes_")


def test_out_of_fold_predictions_are_in_row_order():
    ours = mk.cross_validate(LogisticRegression(), X, Y, cv=SPLITTER)
    theirs = ms.cross_val_predict(LogisticRegression(), X, Y, cv=SPLITTER, method="predict_proba")
    assert ours.y_score == pytest.approx(theirs[:, 1])
    assert ours.y_pred.tolist() == theirs.argmax(axis=1).tolist()
    assert ours.pooled_roc().auc == mk.auroc(Y, theirs[:, 1])


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier()])
def test_the_positive_class_may_sort_first(model):
    named = mk.cross_validate(
        model, X, np.where(Y, "bad", "good"), list(SPLITTER.split(X, Y)), positive="bad"
    )
    assert named.per_fold() == pytest.approx(mk.cross_validate(model, X, Y, SPLITTER).per_fold())


def test_unseeded_models_and_splitters_give_one_result_for_any_n_jobs():
    inner = ms.KFold(2, shuffle=True)
    search = ms.GridSearchCV(RandomForestClassifier(3), {"max_depth": [1, 2, 3]}, cv=inner)
    options = {"cv": ms.StratifiedKFold(3, shuffle=True), "resampler": mk.Smote(seed=None)}
    one, two = (mk.cross_validate(search, X, Y, n_jobs=n, **options).y_score for n in (1, 2))
    assert one.tolist() == two.tolist()
    assert mk.cross_validate(search, X, Y, seed=1, **options).y_score.tolist() != one.tolist()
    assert inner.random_state is options["cv"].random_state is None


def test_resampling_touches_the_training_rows_only():
    run = mk.cross_validate(DummyClassifier(), X, Y, resampler=mk.Oversampler())
    assert set(run.y_score) == {0.5}
    assert sorted(np.concatenate([fold.test for fold in run.folds])) == list(range(120))
    assert sum(fold.y_true.sum() for fold in run.folds) == Y.sum()


def test_groups_stay_whole():
    groups = np.arange(120) // 6
    for model, target in [(LogisticRegression(), Y), (LinearRegression(), X[:, 0])]:
        for fold in mk.cross_validate(model, X, target, cv=3, groups=groups).folds:
            assert not set(groups[fold.train]) & set(groups[fold.test])


def test_time_ordered_and_repeated_splits():
    ordered = mk.cross_validate(LogisticRegression(), X, Y, cv=ms.TimeSeriesSplit(3))
    assert np.isnan(ordered.y_score).tolist() == [True] * 30 + [False] * 90
    with pytest.raises(ValueError, match="every row once"):
        _ = ordered.y_pred
    twice = mk.cross_validate(DummyClassifier(), X, Y, ms.RepeatedStratifiedKFold(n_repeats=2))
    assert twice.y_score == pytest.approx(Y.mean(), abs=0.01)


def test_regression_and_many_classes():
    run = mk.cross_validate(LinearRegression(), X[:, 1:], X[:, 0], cv=ms.KFold(3))
    assert run.y_pred == pytest.approx(
        ms.cross_val_predict(LinearRegression(), X[:, 1:], X[:, 0], cv=3)
    )
    with pytest.raises(ValueError, match=r"predicts numbers.*rmse"):
        run.mean()
    three = np.digitize(X[:, 0], [-0.5, 0.5])
    theirs = ms.cross_val_score(LogisticRegression(), X, three, cv=SPLITTER)
    assert mk.cross_validate(LogisticRegression(), X, three, 4).per_fold(
        "accuracy"
    ) == pytest.approx(theirs)


def test_a_fold_without_positives_names_the_remedy():
    early = np.arange(120) < 40
    with pytest.warns(UserWarning, match="Fold 3 has no positives.*stratified"):
        run = mk.cross_validate(DummyClassifier(), X, early & (Y == 1), cv=ms.KFold(4))
    with pytest.raises(ValueError, match=r"Fold 3 has no positives.*stratified"):
        run.mean_roc()
    with pytest.raises(ValueError, match=r"Fold 1 has no positives to train on.*stratified"):
        mk.cross_validate(DummyClassifier(), X, early, cv=ms.KFold(3))
    with pytest.raises(ValueError, match=r"has 3 cases.*fewer folds"):
        mk.cross_validate(DummyClassifier(), X, np.arange(120) < 3)


@pytest.mark.parametrize("model", [object(), LogisticRegression])
def test_what_is_no_model_is_refused(model):
    with pytest.raises(ValueError, match="not a scikit-learn model"):
        mk.cross_validate(model, X, Y)


def test_the_table_shows_each_folds_auroc_where_there_is_one():
    run = mk.cross_validate(LogisticRegression(), X, Y, cv=None)
    assert run.table()["auroc"].tolist() == run.per_fold().tolist()
    assert "auroc" not in mk.cross_validate(LinearRegression(), X, X[:, 0]).table()
    assert "auroc" not in mk.cross_validate(DummyClassifier(), X, Y, ms.LeaveOneOut()).table()


def test_pooling_leave_one_out_ranks_a_blind_model_backwards():
    run = mk.cross_validate(DummyClassifier(), X[:30], Y[:30], cv=ms.LeaveOneOut())
    assert run.pooled_roc().auc == 0


def test_the_averaged_curve_has_the_mean_area_even_with_ties():
    run = mk.cross_validate(RandomForestClassifier(4), X, Y)
    mean = run.mean_roc()
    assert np.trapezoid(mean.tpr, mean.fpr) == pytest.approx(run.mean("auroc")) == mean.auc
    assert (mean.fpr[0], mean.tpr[0], mean.fpr[-1], mean.tpr[-1]) == (0, 0, 1, 1)
    assert (mean.low <= mean.tpr + 1e-12).all()
    assert (mean.tpr <= mean.high + 1e-12).all()


def test_workers_get_scikit_learns_configuration():
    by_name = make_column_transformer((StandardScaler(), ["x0"]))  # needs a DataFrame
    model = make_pipeline(StandardScaler(), by_name, LogisticRegression())
    with config_context(transform_output="pandas"):
        one, two = (mk.cross_validate(model, X, Y, n_jobs=n).y_score for n in (1, 2))
    assert one.tolist() == two.tolist()


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_a_nested_search(routing):
    groups = np.arange(120) % 20
    search = ms.GridSearchCV(
        LogisticRegression(), {"fit_intercept": [False, True]}, cv=ms.GroupKFold(3)
    )
    with config_context(enable_metadata_routing=routing):
        run = mk.cross_validate(search, X, Y, cv=2, groups=groups)
    for fold in run.folds:
        by_hand = clone(search).fit(X[fold.train], Y[fold.train], groups=groups[fold.train])
        ours, theirs = (each.cv_results_["mean_test_score"] for each in (fold.model, by_hand))
        assert ours.tolist() == theirs.tolist()
    with pytest.raises(ValueError, match="Resampled rows have no groups"):
        mk.cross_validate(search, X, Y, groups=groups, resampler=mk.Oversampler())


def test_groups_reach_a_calibrator_inside_a_pipeline():
    groups = np.arange(120) % 20
    model = make_pipeline(StandardScaler(), CalibratedClassifierCV(SVC(), cv=ms.GroupKFold(2)))
    for fold in mk.cross_validate(model, X, Y, cv=2, groups=groups).folds:
        for train, test in fold.model[-1].cv:
            assert not set(groups[fold.train][train]) & set(groups[fold.train][test])


@pytest.mark.parametrize("cv", [5, ms.StratifiedGroupKFold(5, shuffle=True)])
def test_shuffled_grouped_folds_are_stratified(cv):
    groups = np.arange(120) // 3
    runs = [
        mk.cross_validate(DummyClassifier(), X, groups < 5, cv, groups, seed=seed)
        for seed in range(3)
    ]
    assert {fold.y_true.sum() for run in runs for fold in run.folds} == {3}
    assert len({tuple(run.folds[0].test) for run in runs}) == 3


def test_averaging_many_curves_needs_no_more_memory_than_a_few():
    rng = np.random.default_rng(0)
    curves = [mk.roc(np.arange(4000) % 2, rng.random(4000)) for _ in range(100)]
    tracemalloc.start()
    mk.average_roc(curves)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * curves[0].fpr.nbytes


@pytest.mark.parametrize("cv", [3, None])
def test_a_search_with_a_number_of_folds_keeps_subjects_whole(cv):
    from sklearn.neighbors import KNeighborsClassifier

    rng, subject = np.random.default_rng(0), np.tile(np.arange(40), 6)
    rows = rng.normal(size=(40, 5))[subject] + 0.01 * rng.normal(size=(240, 5))
    search = ms.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1]}, cv=cv)
    assert search.fit(rows, subject % 2).best_score_ > 0.95  # it only recognises the subjects
    result = mk.cross_validate(search, rows, subject % 2, cv=2, groups=subject)
    assert max(fold.model.best_score_ for fold in result.folds) < 0.8


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, lambda v: [f"fold {x}" for x in v]])
def test_a_column_may_name_each_rows_fold(kind):
    rows, labels, fold = np.arange(30.0)[:, None], np.arange(30) % 2, np.arange(30) % 3
    result = mk.cross_validate(LogisticRegression(), rows, labels, cv=kind(fold))
    theirs = [test.tolist() for _, test in ms.PredefinedSplit(fold).split()]
    assert [each.test.tolist() for each in result.folds] == theirs
    with pytest.raises(ValueError, match="split some of the groups"):
        mk.cross_validate(LogisticRegression(), rows, labels, kind(fold), np.arange(30) // 2)
