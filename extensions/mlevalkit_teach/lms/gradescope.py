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

from mlevalkit.support.extensions import PACKAGES
from mlevalkit.support.writing import write_whole
from mlevalkit_course.errors import CourseError
from mlevalkit_course.material import files_for_checking, package_files
from mlevalkit_teach.answer_key import FILES_FOLDER, AnswerKey, data_files, read_key
from mlevalkit_teach.gradebook.feedback import explained
from mlevalkit_teach.grading.copying import for_the_student
from mlevalkit_teach.grading.marking import grade_all
from mlevalkit_teach.grading.running import Conditions
from mlevalkit_teach.grading.submissions import Submission, find_submissions
from mlevalkit_teach.grading.unpacking import handed_in_files

MEGABYTES = 512  # Gradescope's default container has 768, and the grader needs some of them
SETUP = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "${{AUTOGRADER_ROOT:-/autograder}}"
command -v uv || PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install uv
uv venv --python {sys.version_info.major}.{sys.version_info.minor} venv
uv pip install --python venv/bin/python -r source/requirements.txt
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
PYTHONPATH="$PWD/source" exec venv/bin/python -m mlevalkit_teach.lms.gradescope "$PWD"
"""


def write_autograder(key_path: Path, output: Path) -> None:
    """The zip holds this very copy of the package, so it works out the answers that the key has."""
    if (key := read_key(key_path)).versions:
        raise CourseError(f"{key_path} is the key of a paper exam. Give one that `issue` wrote.")
    files = data_files(key, key_path)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, script in (("setup.sh", SETUP), ("run_autograder", RUN)):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, script)
        archive.writestr("requirements.txt", _requirements())
        archive.writestr("key.json", key_path.read_bytes())
        for file in files:
            archive.writestr(f"{FILES_FOLDER}/{file.name}", file.read_bytes())
        for name, path in (package_files(*PACKAGES) | files_for_checking()).items():
            archive.writestr(name, path.read_bytes())
    write_whole(output, packed.getvalue(), private=True)


def _requirements() -> str:
    lines = [line for line in metadata.requires("mlevalkit") or [] if "extra ==" not in line]
    for_linux = [line.partition(";")[0] for line in lines if ";" in line]  # not installed on others
    lines = [line for line in lines if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in lines]
    pins = [f"{name}=={metadata.version(name)}" for name in names if name != "jupyterlab"]
    return "\n".join([*pins, *for_linux, ""])


def _submissions(root: Path, scratch: Path, key: AnswerKey) -> list[Submission]:
    """Gradescope knows who sent it, which counts for more than what they called it. Within a
    group, or where it names nobody, the notebook says whose numbers it has."""
    users = json.loads((root / "submission_metadata.json").read_bytes()).get("users") or []
    members = [student for user in users if (student := _on_the_roster(user, key))]
    files = handed_in_files(root / "submission", scratch, ignore=lambda path: False)

    def sent_by(student: str) -> list[Submission]:
        named = [replace(file, outer=f"{student}.ipynb") for file in files]
        return [each for each in find_submissions(named, key=key)[0] if each.file]

    owner = sent_by("?")[0].student
    if members and owner not in members:
        return sent_by(members[0])
    return sent_by(owner if owner in key.students else "?")


def _on_the_roster(user: dict[str, Any], key: AnswerKey) -> str | None:
    known = (key.student_called(str(user.get(name) or "")) for name in ("sid", "email"))
    return next(filter(None, known), None) or key.student_named(user.get("name") or "")


def results_for(root: Path, scratch: Path) -> dict[str, Any]:
    key_path = root / "source" / "key.json"
    key = read_key(key_path)
    try:
        submissions = _submissions(root, scratch, key)
    except CourseError:
        return {"score": 0, "output": "No notebook was found. Hand in the .ipynb file."}
    if not submissions[0].path:
        problem = " ".join(submissions[0].notes)
        unknown = "You are not on this assignment's class list. Tell your instructor."
        return {
            "score": 0,
            "output": problem if submissions[0].student in key.students else unknown,
        }
    conditions = Conditions(
        megabytes=MEGABYTES,
        shuffled=key.shuffled,
        files=data_files(key, key_path),
        is_trusted=True,  # each submission has a container of its own
    )
    (result,) = grade_all(submissions, conditions, jobs=1)
    tests = [
        {
            "name": f"{question.id} {question.title}".strip(),
            "score": question.points * result.verdicts[question.id].score,
            "max_score": question.points,
            "output": explained(question, result.verdicts[question.id]),
            "output_format": "text",
            "visibility": "after_published",  # or handing in again and again would find the answer
        }
        for question in key.questions
        if question.is_automatic
    ]
    said = [
        "Your notebook was received and run.",
        *for_the_student(result.notes),
        *result.problems[:1],
        *(
            f"Your answer to {name} could not be read. Hand it in again: {verdict.detail}"
            for name, verdict in result.verdicts.items()
            if verdict.status == "unreadable"
        ),
    ]
    return {"output": "\n".join(said), "tests": tests}


def autograde(root: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        results = results_for(root, Path(scratch)) | {"output_format": "text"}  # or it is HTML
    (root / "results").mkdir(exist_ok=True)
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    autograde(Path(sys.argv[1]))
