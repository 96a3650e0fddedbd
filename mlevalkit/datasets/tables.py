"""Each data set as a DataFrame. Every call returns a fresh copy, which is yours to change."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

DATA_FOLDER = Path(__file__).parent / "data"
SCORED = (
    "hypothyroid",
    "yeast",
    "german_credit",
    "breast_cancer",
    "diabetes",
    "german_credit_holdout",
)


def ten_instances() -> pd.DataFrame:
    """A made-up ranking of five positives and five negatives, without ties: id, score, label."""
    return pd.DataFrame(
        {
            "id": [9, 7, 1, 2, 6, 10, 3, 5, 4, 8],
            "score": [0.99, 0.98, 0.72, 0.70, 0.65, 0.51, 0.39, 0.24, 0.11, 0.01],
            "label": [1, 1, 0, 1, 1, 0, 0, 1, 0, 0],
        }
    )


def twelve_instances() -> pd.DataFrame:
    """A made-up ranking of four positives and eight negatives, with ties: id, score, label."""
    return pd.DataFrame(
        {
            "id": range(1, 13),
            "score": [0.9, 0.8, 0.8, 0.6, 0.5, 0.5, 0.5, 0.4, 0.3, 0.3, 0.2, 0.1],
            "label": [1, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0],
        }
    )


def hypothyroid() -> pd.DataFrame:
    """3,086 thyroid records from the Garavan Institute, Sydney; label 1 (141) is hypothyroid.

    `tsh`, `t3`, `tt4`, `t4u`, `fti` and `tbg` are blood tests, NaN where one was not done.
    Donated by Ross Quinlan.
    """
    return _read("hypothyroid")


def german_credit() -> pd.DataFrame:
    """1,000 loans granted by a German bank in 1973-75; label 1 (300) is a bad risk.

    Its documentation puts the cost of accepting a bad risk at five times that of refusing a good
    one. Bad loans were oversampled, and `amount` was disguised in a way that keeps only its order.
    Donated by Hans Hofmann; the codes are read as corrected by Ulrike Grömping.
    """
    return _read("german_credit")


def yeast() -> pd.DataFrame:
    """1,462 yeast proteins, each with its `site` in the cell, one of ten.

    Label 1 (35) is the site EXC: outside the cell. By Kenta Nakai, donated by Paul Horton.
    """
    return _read("yeast")


def vowel() -> pd.DataFrame:
    """990 sounds: 11 vowels (`label`, 0 to 10), six rows of each from each of 15 `speaker`s.

    By David Deterding, Mahesan Niranjan and Tony Robinson.
    """
    return _read("vowel")


def breast_cancer() -> pd.DataFrame:
    """569 breast masses, described by their cell nuclei; label 1 (212) is malignant.

    This is scikit-learn's copy, where 1 is benign, with the labels swapped.
    By William Wolberg, Nick Street and Olvi Mangasarian.
    """
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer()
    columns = [name.replace(" ", "_") for name in source.feature_names]
    return pd.DataFrame(source.data, columns=columns).assign(label=1 - source.target)


def diabetes() -> pd.DataFrame:
    """442 patients, and the `progression` of their diabetes a year later, as a number.

    This is scikit-learn's copy, unscaled. From Efron, Hastie, Johnstone and Tibshirani (2004).
    """
    from sklearn.datasets import load_diabetes

    source = load_diabetes(scaled=False)
    blood = ["cholesterol", "ldl", "hdl", "cholesterol_to_hdl", "ltg", "glucose"]
    columns = ["age", "sex", "bmi", "blood_pressure", *blood]
    return pd.DataFrame(source.data, columns=columns).assign(progression=source.target)


def landsat() -> pd.DataFrame:
    """2,000 patches of Australian farmland, seen by satellite, with a neural network's opinion.

    `label` is what Karen Hall found on the ground: "cotton", "stubble", or soil that is "red",
    "grey", "damp" or "wet". Each has a column of probabilities. Donated by Ashwin Srinivasan.
    """
    return _read("landsat")


def word_ratings() -> pd.DataFrame:
    """6,539 English words, each with ten people's ratings from −4 (most negative) to 4.

    A column of ratings need not be one person's. `family` is a word's first five letters.
    From the VADER lexicon, by C. J. Hutto and Eric Gilbert.
    """
    return _read("word_ratings")


def prompts() -> pd.DataFrame:
    """The `text` of 20 ways to ask whether a word is negative, by their number, `prompt`."""
    return _read("prompts")


def replies() -> pd.DataFrame:
    """The `reply` of the language model flan-t5-base to each `prompt`, for a sample of the words.

    The replies are model-labelled. `p_yes` and `p_no` are its probabilities of starting with
    each answer. `label` is 1 where the mean of ten people's ratings is below 0.
    """
    words = word_ratings()
    words["label"] = (words.filter(like="rating").sum(axis=1) < 0).astype(int)
    answers = pd.read_csv(DATA_FOLDER / "replies.csv", encoding="utf-8", keep_default_na=False)
    return answers.merge(words[["word", "family", "label"]], how="left")


def verdicts() -> pd.DataFrame:
    """Two language models' `reply`, when asked which of two words is the more positive.

    The verdicts are model-labelled. `shown_first` says whether word x or y was answer A, and
    `padded` whether x was lengthened. `p_a` and `p_b` are the probabilities of starting with each
    letter. `rating_x` and `rating_y` are the means of ten people's ratings.
    """
    return _read("verdicts")


def attempts() -> pd.DataFrame:
    """SmolLM2-135M-Instruct's `reply` to `a` + `b`: ten attempts for each problem and prompt."""
    return pd.read_csv(DATA_FOLDER / "attempts.csv", encoding="utf-8", keep_default_na=False)


def judging_prompts() -> pd.DataFrame:
    """The `text` of each prompt of `verdicts` and `attempts`, with its `model` and `revision`."""
    return _read("judging_prompts")


def census() -> pd.DataFrame:
    """10,000 adults of the 1994 US census; label 1 is an income above $50,000.

    `score` is from a boosted model of other people, and `blind` from one that was not given sex,
    race or role in the household. Extracted by Barry Becker, and donated with Ronny Kohavi.
    """
    return _read("census")


def flights() -> pd.DataFrame:
    """30,000 departures from New York in 2013; label 1 left more than an hour late.

    `score` is from a logistic regression of `hour`, `distance`, `wind`, `visibility` and `rain`,
    fitted to the odd days of January to March. Gathered by Hadley Wickham from US public records.
    """
    return _read("flights")


def scores(name: str) -> pd.DataFrame:
    """What untuned models predict for each row of a data set, having never trained on that row.

    `part` is "validation" for half of the rows and "test" for the rest. Then come `label` and the
    probabilities `logistic`, `forest` and `bayes`. "yeast" adds `site` and `predicted_site`;
    "diabetes" has `progression`, `linear` and `forest` instead.

    The models are those of ten folds over all the rows, so each half's labels helped to train the
    models that scored the other. "german_credit_holdout" has no such link: its models learned from
    the validation half alone, whose own scores are out of fold.

    >>> list(scores("hypothyroid"))
    ['part', 'label', 'logistic', 'forest', 'bayes']
    """
    check_name(name, SCORED)
    table = _read(f"{name}_scores")
    if name == "diabetes":
        table.insert(1, "progression", diabetes()["progression"])
    return table


def example_file() -> Path:
    """The path of a CSV file of predictions: the test half of the German credit scores.

    `actual` is "yes" for a bad risk. `score` (logistic regression) and `forest` are probabilities.
    """
    return DATA_FOLDER / "loan_predictions.csv"


def holdout_file() -> Path:
    """A file like `example_file`, from the test half of `scores("german_credit_holdout")`."""
    return DATA_FOLDER / "loan_holdout.csv"


def penguins_file() -> Path:
    """The path of a CSV file of 344 penguins, as the field workers kept it: gaps, comments and all.

    Collected by Kristen Gorman and the Palmer Station Long Term Ecological Research programme.
    """
    return DATA_FOLDER / "penguins_raw.csv"


def check_name(name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        seen = repr(name) if isinstance(name, str) else f"a {type(name).__name__}"
        raise ValueError(f"name is {seen}. Choose one of {', '.join(map(repr, known))}.")


def _read(stem: str) -> pd.DataFrame:
    return pd.read_csv(DATA_FOLDER / f"{stem}.csv", encoding="utf-8")
