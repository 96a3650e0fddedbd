"""The command line of a script that makes bundled tables from an installed package's files."""

import argparse
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from mlevalkit.datasets.tables import DATA_FOLDER


def rebuild(*preparers: Callable[[Path], pd.DataFrame], instructions: str) -> None:
    """Write each function's table under that function's name."""
    parser = argparse.ArgumentParser(
        description=instructions, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="where the source's package is installed")
    sources = parser.parse_args().folder
    for prepare in preparers:
        try:
            table = prepare(sources)
        except FileNotFoundError as error:
            parser.error(f"{error}\nInstall the source first. {instructions}")
        path = DATA_FOLDER / f"{prepare.__name__}.csv"
        table.to_csv(path, index=False, float_format="%g", lineterminator="\n", encoding="utf-8")
        print(f"{path.name}: {len(table):,} rows")
