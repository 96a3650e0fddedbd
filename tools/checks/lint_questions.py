"""Run ruff on the code in questions/. A file becomes a script, with its code on the same lines."""

import subprocess
import sys
import tempfile
from pathlib import Path

from mlevalkit_course.material import material
from mlevalkit_course.questions import Question, all_lessons, find
from mlevalkit_course.questions.code import Code
from mlevalkit_course.questions.question import BUILT_IN

# A block ends in an expression, and may use or set again a name that another block has.
IGNORED = "B018,B023,E402,F811,I001,RUF100"


def as_script(question: Question) -> str:
    pieces = [question, *getattr(question, "parts", {}).values()]
    blocks = [value for each in pieces for value in vars(each).values() if isinstance(value, Code)]
    lines: dict[int, str] = {}
    for block in blocks:
        lines |= dict(enumerate(block.source.splitlines(), start=block.place.line))
    for slip in (slip for e in pieces for slip in (*e.slips, *getattr(e, "criteria", ()))):
        lines[slip.code.place.line] = f"_ = {slip.code.source}  # noqa: E501"
    known = ["dice", "ax", "answer", "reply", "points", question.data_name]
    known += getattr(question, "parts", ())
    known += [*BUILT_IN, question.function_name]
    known += getattr(question, "arguments", [{}])[0]
    lines[1] = " = ".join(dict.fromkeys(filter(None, known))) + " = ...  # noqa: E501"
    lines[2] = "; ".join(question.imports.splitlines()) + "  # noqa"
    return "".join(lines.get(number, "") + "\n" for number in range(1, max(lines) + 1))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        for lesson in all_lessons():
            for question in map(find, lesson.ids):
                script = Path(folder, f"{question.place.file}.py")
                script.parent.mkdir(parents=True, exist_ok=True)
                script.write_text(as_script(question), encoding="utf-8")
        settings = ["--config", str(material() / "pyproject.toml"), "--ignore", IGNORED]
        ruff = [sys.executable, "-m", "ruff", "check", "--output-format", "concise", *settings]
        done = subprocess.run([*ruff, "."], cwd=folder, capture_output=True, encoding="utf-8")
    print((done.stdout + done.stderr).replace(".md.py:", ".md:"), end="")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
