"""Run ruff on the code in questions/. A file becomes a script, with its code on the same lines."""

import subprocess
import sys
import tempfile
from pathlib import Path

from mlevalkit_course.material import material
from mlevalkit_course.questions.lessons import all_lessons
from mlevalkit_course.questions.code import Code
from mlevalkit_course.questions.kinds import Exercise, Function, function_name
from mlevalkit_course.questions.question import BUILT_IN
from mlevalkit_course.questions.variants import cases_of

# A block ends in an expression, and may use or set again a name that another block has.
IGNORED = "B018,B023,E402,F811,I001,RUF100"


def as_script(exercise: Exercise) -> str:
    blocks = [value for value in vars(exercise).values() if isinstance(value, Code)]
    lines: dict[int, str] = {}
    for block in blocks:
        lines |= dict(enumerate(block.source.splitlines(), start=block.place.line))
    for slip in exercise.slips:
        lines[slip.code.place.line] = f"_ = {slip.code.source}  # noqa: E501"
    known = ["dice", "answer", "reply", "points", getattr(exercise, "data_name", "")]
    known += [*BUILT_IN, function_name(exercise)]
    known += cases_of(exercise)[0] if isinstance(exercise, Function) else []
    lines[1] = " = ".join(dict.fromkeys(filter(None, known))) + " = ...  # noqa: E501"
    lines[2] = "; ".join(exercise.imports.splitlines()) + "  # noqa"
    return "".join(lines.get(number, "") + "\n" for number in range(1, max(lines) + 1))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        for lesson in all_lessons():
            for exercise in (*lesson.exercises, *lesson.turns):
                script = Path(folder, f"{exercise.place.file}.py")
                script.parent.mkdir(parents=True, exist_ok=True)
                script.write_text(as_script(exercise), encoding="utf-8")
        settings = ["--config", str(material() / "pyproject.toml"), "--ignore", IGNORED]
        ruff = [sys.executable, "-m", "ruff", "check", "--output-format", "concise", *settings]
        done = subprocess.run([*ruff, "."], cwd=folder, capture_output=True, encoding="utf-8")
    print((done.stdout + done.stderr).replace(".md.py:", ".md:"), end="")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
