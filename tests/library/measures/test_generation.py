from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk


@pytest.mark.parametrize("k", [1, 2, 5])
def test_pass_at_k_counts_every_choice_of_attempts(k):
    attempts, passed = [5, 6, 8, 7], [0, 2, 8, 1]
    shares = [
        np.mean([min(chosen) < c for chosen in combinations(range(n), k)])
        for n, c in zip(attempts, passed, strict=True)
    ]
    assert mk.pass_at_k(attempts, passed, k) == pytest.approx(np.mean(shares))


def test_pass_at_k_is_unbiased():
    values = [mk.pass_at_k(10, passed, 3) for passed in range(11)]
    assert stats.binom.pmf(range(11), 10, 0.2) @ values == pytest.approx(1 - 0.8**3)


def test_many_attempts_do_not_overflow():
    assert mk.pass_at_k(5000, np.array([1, 0], dtype=np.uint8), 2500) == 0.25


@pytest.mark.parametrize("chances", [(0.5, 0, 0.5), (0.4, 0.4, 0.2), (0.95, 0.03, 0.02)])
@pytest.mark.parametrize("prompts", [10, 40])
def test_the_win_rate_covers(chances, prompts):
    counts = [(w, t, prompts - w - t) for w in range(prompts + 1) for t in range(prompts + 1 - w)]
    truth = chances[0] + chances[1] / 2
    holds = [truth in mk.win_rate(np.repeat([1, 0.5, 0], each)) for each in counts]
    assert stats.multinomial.pmf(counts, prompts, chances) @ holds > 0.93


def test_ties_narrow_the_win_rate():
    outcomes = np.repeat([1, 0.5, 0], [300, 1500, 200])
    found = mk.win_rate(outcomes)
    limits = stats.ttest_1samp(outcomes, 0.5).confidence_interval()
    assert (found.estimate, found.low, found.high) == pytest.approx((0.525, *limits), abs=1e-4)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (mk.pass_at_k, ([5, 2], [1, 1], 3), "position 1 has only 2 attempts"),
        (mk.pass_at_k, ([1], [5], 1), "attempts first"),
        (mk.pass_at_k, ([5], [0.4], 1), "must be a count"),
        (mk.pass_at_k, ([5], [1], 0), "1 or more"),
        (mk.pass_at_k, ([5, 5], [1], 1), "Unequal lengths"),
        (mk.win_rate, ([1, -1],), "0.5 for a tie"),
        (mk.win_rate, ([],), "empty"),
    ],
)
def test_impossible_input_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
