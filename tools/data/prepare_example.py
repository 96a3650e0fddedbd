"""Write lesson 12's two files of predictions, from the bundled German credit scores."""

import numpy as np
import pandas as pd

from mlevalkit import datasets


def example(name: str = "german_credit") -> pd.DataFrame:
    """The test half. `score` is the logistic model's, under a name that is found unaided."""
    loans, scores = datasets.german_credit(), datasets.scores(name)
    table = pd.DataFrame(
        {
            "loan": loans.index + 1,
            "age_group": np.where(loans["age"] < 30, "under 30", "30 or over"),
            "actual": np.where(scores["label"] == 1, "yes", "no"),
            "score": scores["logistic"],
            "forest": scores["forest"],
        }
    )
    return table[scores["part"] == "test"]


def main() -> None:
    paths = {
        "german_credit": datasets.example_file(),
        "german_credit_holdout": datasets.holdout_file(),
    }
    for name, path in paths.items():
        example(name).to_csv(path, index=False, lineterminator="\n", encoding="utf-8")


if __name__ == "__main__":
    main()
