"""The instructor's key: the questions, the class, and each student's variant and answers."""

import json
import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mlevalkit import __version__
from mlevalkit_course.assigned import as_stored, from_stored
from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_course.questions import Question
from mlevalkit_teach.assignment import bank_question
from mlevalkit_teach.roster import Export, Student

FORMAT_VERSION = 4
FILES_FOLDER = "files"  # beside the key: the data that the assignment's notebooks read


@dataclass(frozen=True)
class AnswerKey:
    title: str
    questions: list[Question]
    students: dict[str, Student]  # by id
    variants: dict[str, int]
    lesson: str | None = None  # if a whole lesson was set
    shuffled: bool = True
    code: str = ""  # tells this assignment's notebooks from another's
    export: Export | None = None
    files: list[str] = field(default_factory=list)
    # Of a paper exam: each version's variant of each question. `variants` are places in this list.
    versions: list[dict[str, int]] = field(default_factory=list)

    @cached_property
    def _answers(self) -> dict[int, dict[str, Any]]:
        return {}

    @cached_property
    def _by_id(self) -> dict[str, str]:
        return {name_key(a): s.id for s in self.students.values() for a in (s.id, *s.aliases)}

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], set[str]]:
        found: dict[tuple[str, ...], set[str]] = {}
        for each in self.students.values():
            for spelling in _spellings(each.name or each.id):
                found.setdefault(spelling, set()).add(each.id)
        return found

    def student_called(self, student_id: str) -> str | None:
        return self._by_id.get(name_key(student_id))

    def student_named(self, name: str) -> str | None:
        """The student of that name, if there is only one."""
        found = set().union(*(self._by_name.get(each, ()) for each in _spellings(name)))
        return found.pop() if len(found) == 1 else None

    def answers(self, student: str) -> dict[str, Any]:
        return self.answers_to(self.variants[student])

    def answers_to(self, variant: int) -> dict[str, Any]:
        if variant not in self._answers:
            self._answers[variant] = {each.id: each.answer for each in self.posed_in(variant)}
        return {name: each for name, each in self._answers[variant].items() if each is not None}

    def posed_in(self, variant: int) -> list[Question]:
        """For an exam, `variant` is a version's place."""
        own = self.versions[variant] if self.versions else {}
        return [
            each.in_variant(own.get(each.id, variant), self.shuffled) for each in self.questions
        ]

    def text(self) -> str:
        students = {
            s.id: {"variant": self.variants[s.id], "answers": self.answers(s.id)}
            | {"name": s.name, "aliases": s.aliases}
            for s in self.students.values()
        }
        content = {
            "format_version": FORMAT_VERSION,
            "mlevalkit_version": __version__,
            "title": self.title,
            "code": self.code,
            "lesson": self.lesson,
            "exercises": [question.id for question in self.questions],
            "questions": list(map(as_stored, self.questions)),
            "files": self.files,
            "students": students,
            "export": self.export and asdict(self.export),
            "versions": [
                {"variants": variants, "answers": self.answers_to(at)}
                for at, variants in enumerate(self.versions)
            ],
        }
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _spellings(name: str) -> set[tuple[str, ...]]:
    """Its words in any order, and run together as Canvas writes them."""
    words = re.findall(r"[^\W_]+", name_key(name))
    return {tuple(sorted(words)), ("".join(words),)} if words else set()


def read_key(path: Path) -> AnswerKey:
    """Read a key, and make sure that this installation works out the same answers."""
    try:
        content = json.loads(path.read_bytes())
        refuse_newer(str(path), content["format_version"], FORMAT_VERSION)
        key = _key_from(content)
        versions = enumerate(content.get("versions", []))
        entries = {f"version {at + 1}": entry | {"variant": at} for at, entry in versions}
        for student, entry in (entries or content["students"]).items():
            for question in key.posed_in(int(entry["variant"])):
                stored, is_spelt_out = entry["answers"].get(question.id), "text" in question.origin
                if not (stored is None or is_spelt_out or question.is_same_answer(stored)):
                    raise CourseError(
                        f"The key's answer to {question.id} for {student} is not the one that "
                        "this mlevalkit works out. Use the unedited key, and the version that "
                        f"issued it, {content['mlevalkit_version']}."
                    )
        return key
    except CourseError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError):
        raise CourseError(
            f"{path} is not an answer key. Give the key.json that `mlevalkit issue` wrote."
        ) from None


def _key_from(content: dict[str, Any]) -> AnswerKey:
    entries, lesson = content["students"].items(), content["lesson"]
    students = {s: Student(s, e.get("name", ""), e.get("aliases", [])) for s, e in entries}
    variants = {student: int(entry["variant"]) for student, entry in entries}
    if content["format_version"] == 1:
        # A choice had one situation then, whatever number was issued.
        questions = [bank_question(name).in_first_situation() for name in content["exercises"]]
        return AnswerKey(
            f"Exercises {lesson}", questions, students, variants, lesson, shuffled=False
        )
    return AnswerKey(
        content["title"],
        list(map(from_stored, content["questions"])),
        students,
        variants,
        lesson,
        code=content["code"],
        export=content["export"] and Export(**content["export"]),
        files=[Path(name).name for name in content["files"]],
        versions=[version["variants"] for version in content.get("versions", [])],
    )


def data_files(key: AnswerKey, key_path: Path) -> list[Path]:
    files = [key_path.parent / FILES_FOLDER / name for name in key.files]
    if missing := [file for file in files if not file.is_file()]:
        raise CourseError(f"The assignment needs {missing[0]}. Keep that folder beside the key.")
    return files
