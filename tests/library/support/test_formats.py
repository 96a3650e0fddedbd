import math

import numpy as np
import pytest

from mlevalkit.support.formats import amount, as_typed, decimals, every_digit, percent

RNG = np.random.default_rng(0)
VALUES = (RNG.choice([-1, 1], 500) * 10 ** RNG.uniform(-4, 14.9, 500)).tolist()


def read(text):
    return float(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize("digits", [1, 3, 4, 6])
def test_an_amount_has_no_exponent_and_keeps_its_digits(digits):
    for value in [*VALUES, 999.96, 9999.6, 1980]:
        for text in amount(value, digits), as_typed(value, digits):
            assert "e" not in text
            assert read(text) == pytest.approx(value, rel=0.5 * 10 ** (1 - digits))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (amount(999.96), "1,000"),
        (amount(1234.567, digits=6), "1,234.57"),
        (amount(np.int64(1_000_000)), "1,000,000"),
        (amount(-0.0), "0"),
        (amount(2e20), "2e+20"),
        (decimals(-0.25), "−0.250"),
        (decimals(0.0004, places=2), "0.0004"),
        (percent(0.9996), "99.96%"),
        (percent(0), "0.0%"),
        (as_typed([[1, math.nan], [math.inf, 0.5]]), "[[1, nan], [inf, 0.5]]"),
    ],
)
def test_edges(text, expected):
    assert text == expected


@pytest.mark.parametrize("form", [amount, decimals, percent])
def test_what_is_no_number_is_said_in_words(form):
    assert (form(math.nan), form(math.inf)) == ("undefined", "infinite")


def test_a_threshold_reads_back_as_itself():
    assert [float(every_digit(value)) for value in VALUES] == VALUES
