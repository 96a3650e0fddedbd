import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.utils.class_weight import compute_sample_weight

import mlevalkit as mk

Y = np.array([1] * 8 + [0] * 40)
X = np.column_stack([np.arange(48.0), np.arange(48.0) ** 2])
SAMPLERS = [mk.Undersampler, mk.Oversampler, mk.Smote]


@pytest.mark.parametrize(
    ("sampler", "counts"),
    [
        (mk.Undersampler(), [8, 8]),
        (mk.Undersampler(ratio=0.5), [16, 8]),
        (mk.Undersampler(ratio=0.1), [40, 8]),
        (mk.Oversampler(), [40, 40]),
        (mk.Oversampler(ratio=0.5), [40, 20]),
        (mk.Smote(), [40, 40]),
        (mk.Smote(ratio=0.1), [40, 8]),
    ],
)
def test_class_sizes_and_rows_keep_their_labels(sampler, counts):
    new_X, new_y = sampler.fit_resample(X, Y)
    assert np.bincount(new_y).tolist() == counts
    assert ((new_X[:, 0] <= 7) == new_y).all()
    assert set(range(8)) <= set(new_X[:, 0])


@pytest.mark.parametrize("kind", SAMPLERS)
def test_every_container_gives_the_same_rows_and_a_seed_repeats(kind):
    expected, _ = kind(seed=3).fit_resample(X, Y)
    frame, labels = kind(seed=3).fit_resample(pd.DataFrame(X, columns=["a", "b"]), pd.Series(Y))
    assert frame.columns.tolist() == ["a", "b"]
    assert frame.index.equals(labels.index)
    assert np.allclose(frame, expected)
    assert np.allclose(kind(seed=3).fit_resample(sparse.coo_matrix(X), Y)[0].toarray(), expected)
    assert np.allclose(kind(seed=3).fit_resample(X.tolist(), Y.tolist())[0], expected)
    assert not np.allclose(kind(seed=4).fit_resample(X, Y)[0], expected)


def test_smote_invents_points_between_nearest_neighbours():
    invented = mk.Smote(neighbours=1).fit_resample(X, Y)[0][48:]
    # On a parabola the nearest neighbour is the next point, so they lie on its chords.
    assert invented[:, 1] == pytest.approx(np.interp(invented[:, 0], X[:, 0], X[:, 1]))
    assert len(np.unique(invented[:, 0])) == 32


def test_balanced_weights_are_scikit_learns():
    labels = list("aabbbbbc")
    assert mk.balanced_weights(labels) == pytest.approx(compute_sample_weight("balanced", labels))


def test_bad_input():
    with pytest.raises(ValueError, match="Lower neighbours"):
        mk.Smote(neighbours=8).fit_resample(X, Y)
    with pytest.raises(ValueError, match="neighbours must be"):
        mk.Smote(neighbours=0)
    with pytest.raises(ValueError, match="two classes"):
        mk.Oversampler().fit_resample(X, Y * 0)
    with pytest.raises(ValueError, match="X has 48 rows and y has 47"):
        mk.Undersampler().fit_resample(X, Y[1:])
    with pytest.raises(ValueError, match="ratio must be"):
        mk.Oversampler(ratio=0)


def test_smote_invents_no_category():
    rng = np.random.default_rng(0)
    ward = rng.choice([1, 5, 9], 60)
    frame = pd.DataFrame(
        {
            "ward": pd.Categorical(ward),
            "age": rng.integers(20, 90, 60),
            "town": [f"town {number}" for number in ward],
            "smokes": ward == 5,
        }
    )
    grown, labels = mk.Smote().fit_resample(frame, np.arange(60) < 12)
    assert len(grown) == len(labels) == 96
    kinds = ["ward", "town", "smokes"]
    assert grown[kinds].dtypes.equals(frame[kinds].dtypes)
    assert len(grown[kinds].drop_duplicates()) == 3
    assert (grown["age"][60:] % 1 > 0).any()
    assert grown[:60].astype({"age": "int64"}).equals(frame)
