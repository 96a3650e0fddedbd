"""A Gradescope autograder: making its zip, and what it runs there on each submission."""

import io
import json
import re
import sys
import tempfile
import zipfile
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from mlevalkit.classroom.answer_key import FILES_FOLDER, data_files, read_key
from mlevalkit.classroom.gradebook.feedback import explained
from mlevalkit.classroom.grading.copying import for_the_student
from mlevalkit.classroom.grading.marking import grade_all
from mlevalkit.classroom.grading.running import Conditions
from mlevalkit.classroom.grading.submissions import find_submissions
from mlevalkit.classroom.grading.unpacking import handed_in_files
from mlevalkit.course.errors import CourseError
from mlevalkit.course.material import PACKAGE, files_for_checking
from mlevalkit.support.writing import write_whole

SETUP = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."
command -v uv || python3 -m pip install uv
uv venv --python {sys.version_info.major}.{sys.version_info.minor} venv
uv pip install --python venv/bin/python -r source/requirements.txt
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
PYTHONPATH="$PWD/source" exec venv/bin/python -m mlevalkit.classroom.lms.gradescope "$PWD"
"""


def write_autograder(key_path: Path, output: Path) -> None:
    """The zip holds this very copy of the package, so it works out the answers that the key has."""
    files = data_files(read_key(key_path), key_path)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, script in (("setup.sh", SETUP), ("run_autograder", RUN)):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, script)
        archive.writestr("requirements.txt", _requirements())
        archive.writestr("key.json", key_path.read_bytes())
        for file in files:
            archive.writestr(f"{FILES_FOLDER}/{file.name}", file.read_bytes())
        for path in sorted(PACKAGE.rglob("*")):
            inside = path.relative_to(PACKAGE.parent)
            if path.is_file() and not {"__pycache__", "material"} & set(inside.parts):
                archive.writestr(inside.as_posix(), path.read_bytes())
        for name, path in files_for_checking().items():
            archive.writestr(name, path.read_bytes())
    write_whole(output, packed.getvalue())


def _requirements() -> str:
    lines = [line for line in metadata.requires("mlevalkit") or [] if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in lines]
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names if name != "jupyterlab")


def results_for(root: Path, scratch: Path) -> dict[str, Any]:
    key_path = root / "source" / "key.json"
    key = read_key(key_path)
    user = json.loads((root / "submission_metadata.json").read_bytes())["users"][0]
    known = (key.student_called(str(user.get(name) or "")) for name in ("sid", "email"))
    student = next(filter(None, known), None) or key.student_named(user.get("name") or "")
    try:
        files = handed_in_files(root / "submission", scratch, ignore=lambda path: False)
        # Gradescope knows who sent it, which counts for more than what they called it.
        files = [replace(file, outer=f"{student or '?'}.ipynb") for file in files]
        submissions = [each for each in find_submissions(files, key=key)[0] if each.file]
    except CourseError:
        return {"score": 0, "output": "No notebook was found. Hand in the .ipynb file."}
    if not submissions[0].path:
        problem = " ".join(submissions[0].notes)
        unknown = "You are not on this assignment's class list. Tell your instructor."
        return {
            "score": 0,
            "output": problem if submissions[0].student in key.students else unknown,
        }
    conditions = Conditions(shuffled=key.shuffled, files=data_files(key, key_path))
    (result,) = grade_all(submissions, conditions, jobs=1, earlier=[])
    tests = [
        {
            "name": f"{item.id} {item.title}".strip(),
            "score": item.points * result.verdicts[item.id].correct,
            "max_score": item.points,
            "output": explained(item, result.verdicts[item.id]),
            "visibility": "after_published",  # or handing in again and again would find the answer
        }
        for item in key.items
        if item.is_automatic
    ]
    said = [
        "Your notebook was received and run.",
        *for_the_student(result.notes),
        *result.problems[:1],
    ]
    return {"output": "\n".join(said), "output_format": "text", "tests": tests}


def autograde(root: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        results = results_for(root, Path(scratch))
    (root / "results").mkdir(exist_ok=True)
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    autograde(Path(sys.argv[1]))
