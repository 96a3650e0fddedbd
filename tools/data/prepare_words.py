"""Rebuild the bundled word ratings from the lexicon in the `vaderSentiment` wheel.

python -m pip install --no-deps --target build/sources vaderSentiment==3.3.2 better-profanity==0.7.0
python -m tools.data.prepare_words build/sources
"""

import argparse
import json
import re
from pathlib import Path

import pandas as pd

from mlevalkit.datasets.tables import DATA_FOLDER

RATINGS = 10
FAMILY_LETTERS = 5
ALSO_COARSE = re.compile(r"shit|^fuk|^effin|^shylock|^[fm]ubar|^sapfu|^(smart|wise)ass")


def word_ratings(sources: Path) -> pd.DataFrame:
    lexicon = (sources / "vaderSentiment/vader_lexicon.txt").read_text(encoding="utf-8")
    coarse = (sources / "better_profanity/profanity_wordlist.txt").read_text(encoding="utf-8")
    # By the start of a word, so that other forms go too, and some harmless words with them.
    unwanted = tuple(word for word in coarse.split("\n") if len(word) >= 4)
    rows = []
    for line in lexicon.splitlines():
        word, _, _, listed = line.split("\t")
        ratings = json.loads(listed)
        is_plain = re.fullmatch(rf"[a-z]{{{FAMILY_LETTERS},}}", word)  # no emoticons or short slang
        is_coarse = word.startswith(unwanted) or ALSO_COARSE.search(word)
        if is_plain and len(ratings) == RATINGS and not is_coarse:
            rows.append([word, word[:FAMILY_LETTERS], *ratings])
    names = ["word", "family", *(f"rating_{n}" for n in range(1, RATINGS + 1))]
    return pd.DataFrame(rows, columns=names).drop_duplicates("word").sort_values("word")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled word ratings.")
    parser.add_argument("folder", type=Path, help="where the two packages are installed")
    table = word_ratings(parser.parse_args().folder)
    table.to_csv(DATA_FOLDER / "word_ratings.csv", index=False, lineterminator="\n")
    print(f"word_ratings.csv: {len(table):,} rows")


if __name__ == "__main__":
    main()
