"""Time each lesson in a fresh kernel, start-up included: `python -m benchmarks.lessons`."""

import time
from pathlib import Path

from nbclient import NotebookClient

from mlevalkit_teach.publishing import prose

if __name__ == "__main__":
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        client = NotebookClient(prose.read(path))
        start = time.perf_counter()
        client.execute()
        print(f"{path.stem}: {time.perf_counter() - start:.1f} s", flush=True)
