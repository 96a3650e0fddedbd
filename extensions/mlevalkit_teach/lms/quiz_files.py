"""A quiz as Moodle XML, or as the QTI 1.2 package that Canvas imports."""

import base64
import hashlib
import html
import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Blank, Reply
from mlevalkit_course.showing import paragraphs
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.lms.quizzes import QuizEntry, QuizGroup, quiz_groups
from mlevalkit_teach.pages import page_html, render

SIGNATURE = "Written by mlevalkit export"
CANVAS_DECIMALS = 4  # it rounds what a student types to these
CANVAS_LONGEST = 16_384  # characters of a question's text. It discards a longer one
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CELL = "border: 1px solid #999; padding: 0.2em 0.6em;"


class _Words:
    """Turns Markdown into HTML that needs no style sheet, and collects its pictures as files."""

    def __init__(self, folder: str, files: list[Path], *, is_terse: bool) -> None:
        self._is_terse = is_terse
        self._folder, self._files = folder, {file.name: file for file in files}
        self.pictures: dict[str, bytes] = {}
        self.html = cache(self._html)

    def _html(self, markdown: str) -> str:
        text = re.sub(r'(?<=<img src=")(?!https?:)[^"]*', self._picture, page_html(markdown))
        if self._is_terse:  # a style for each cell would pass Canvas's limit
            text = re.sub(r'(?<=<t[dh]) style="[^"]*"', "", text)
            text = text.replace("<table>", '<table border="1" cellpadding="4" cellspacing="0">')
        else:
            text = re.sub(r'<(t[dh])(?: style="([^"]*)")?>', rf'<\1 style="{_CELL}\2">', text)
            text = text.replace(
                "<table>", '<table style="border-collapse: collapse; margin: 1em 0">'
            )
        # Moodle would take braces for a blank, and a row of underscores for the answer's box.
        return re.sub("[{}]|_(?=__)", _entity, text).strip()

    def _picture(self, source: re.Match[str]) -> str:
        if inline := re.fullmatch(r"data:image/([a-z]+)[^,]*,(.*)", source[0]):
            content, suffix = base64.b64decode(unquote(inline[2])), f".{inline[1]}"
        elif file := self._files.get(Path(unquote(source[0])).name):
            content, suffix = file.read_bytes(), file.suffix
        else:
            raise CourseError(f"its picture {unquote(source[0])} is not listed under `files`.")
        name = hashlib.sha256(content).hexdigest()[:12] + suffix
        self.pictures[name] = content
        return f"{self._folder}/{quote(name)}"

    def files_in(self, text: str) -> dict[str, str]:
        named = re.findall(r"(?<=/)[0-9a-f]{12}\.\w+", text)
        used = (name for name in named if name in self.pictures)
        return {name: base64.b64encode(self.pictures[name]).decode() for name in used}


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


def quiz_file(
    assignment: Assignment, system: str, variants: int, seed: int
) -> tuple[bytes, list[QuizGroup], list[str]]:
    """The file, the groups in it, and notes on whatever could not go as it was set."""
    is_moodle, notes = system == "moodle", list[str]()
    folder = "@@PLUGINFILE@@" if is_moodle else "%24IMS-CC-FILEBASE%24/images"
    words = _Words(folder, assignment.files, is_terse=not is_moodle)
    groups = []
    for group in quiz_groups(assignment, variants, seed, notes):
        try:
            for each in group.questions:
                options = [
                    str(a.value) for b in each.blanks if b.control != "number" for a in b.replies
                ]
                for text in (each.text, each.solution, *options):
                    words.html(text)
            parts = [group] if is_moodle else list(_for_canvas(group, notes))
            sizes = (_length(each, words) for part in parts for each in part.questions)
            if not is_moodle and max(sizes) > CANVAS_LONGEST:
                raise CourseError(f"Canvas drops a text of over {CANVAS_LONGEST:,} characters.")
            groups += parts
        except CourseError as error:
            notes.append(f"Left out {group.name}: {error}")
    if not groups:
        raise CourseError("\n".join(["None of the questions can be exported.", *notes]))
    if unused := [
        f.name for f in assignment.files if f.read_bytes() not in words.pictures.values()
    ]:
        notes.append(f"Not in the quiz, so hand them out yourself: {', '.join(unused)}.")
    values: dict[str, Any] = {"assignment": assignment, "groups": groups, "words": words}
    values |= {"signature": SIGNATURE, "number": _number}
    digest = hashlib.sha256(repr((assignment.title, groups)).encode()).hexdigest()
    if is_moodle:  # it adds to a category of the same name, so a corrected quiz needs another
        values["edition"] = digest[:6]
        return _xml("moodle.xml", cloze=lambda each: _cloze(each, words), **values), groups, notes
    name = f"quiz{digest[:16]}"
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = SIGNATURE.encode()
        for path, template in {
            f"{name}/{name}.xml": "canvas_quiz.xml",
            f"{name}/assessment_meta.xml": "canvas_settings.xml",
            "imsmanifest.xml": "canvas_manifest.xml",
        }.items():
            archive.writestr(path, _xml(template, name=name, **values))
        for picture, content in words.pictures.items():
            archive.writestr(f"images/{picture}", content)
    return packed.getvalue(), groups, notes


def _length(question: QuizEntry, words: _Words) -> int:
    labels = (f"**{blank.label}:** [blank00]" for blank in question.blanks if blank.label)
    return sum(len(words.html(text)) for text in (question.text, *labels))


def _xml(template: str, **values: Any) -> bytes:
    return _NOT_IN_XML.sub("", render(template, **values)).encode()


def _number(value: float) -> str:
    return f"{value + 0.0:.12f}".rstrip("0").rstrip(".")


def _cloze(question: QuizEntry, words: _Words) -> str:
    """Moodle's way to put several blanks in one question."""

    def quoted(text: str) -> str:  # its importer decodes the entities once
        return re.sub(r"(?<!&)#|[~\\]", _entity, html.escape(text, quote=False))

    def alternative(answer: Reply) -> str:
        if isinstance(answer.value, str):
            shown = quoted(html.escape(answer.value, quote=False))
        else:
            shown = f"{_number(answer.value)}:{_number(answer.margin)}"
        feedback = answer.feedback and f"#{quoted(words.html(answer.feedback))}"
        return f"%{round(100 * answer.credit)}%{shown}{feedback}"

    kinds = {"number": "NUMERICAL", "choice": "MULTICHOICE_V", "ticks": "MULTIRESPONSE"}
    return words.html(question.text) + "".join(
        f"<p><strong>{html.escape(blank.label)}:</strong></p><div>"
        f"{{{blank.weight}:{kinds[blank.control]}:"
        f"{'~'.join(map(alternative, blank.replies))}}}</div>"
        for blank in question.blanks
    )


def _for_canvas(group: QuizGroup, notes: list[str]) -> Iterator[QuizGroup]:
    """A question there has one number, or else lists to pick from."""
    kinds = [blank.control for blank in group.questions[0].blanks]
    if "ticks" in kinds:
        lists = [replace(each, blanks=list(_as_lists(*each.blanks))) for each in group.questions]
        yield replace(group, questions=lists)
    elif not kinds:
        yield group
    elif len({len(each.blanks) for each in group.questions}) > 1:
        raise CourseError("its variants have different counts of numbers, and Canvas takes one.")
    else:
        blanks = group.questions[0].blanks
        if len(blanks) > 1:
            notes.append(f"{group.name}: each of its {len(blanks)} parts is a question apart.")
        for at, blank in enumerate(blanks):
            name = group.name + (blank.label and f" ({blank.label.lower()})")
            points = group.points * blank.weight / sum(each.weight for each in blanks)
            yield QuizGroup(name, points, [_one_part(each, at) for each in group.questions])


def _one_part(question: QuizEntry, place: int) -> QuizEntry:
    """Canvas accepts every number that it is given, so the slips go into the solution's words."""
    blank = question.blanks[place]
    only = blank.label and f"**Give only this part of the answer: {blank.label.lower()}.**"
    if blank.control != "number":
        return QuizEntry(paragraphs(question.text, only), [blank], question.solution)
    right, *slips = blank.replies
    factor, accepted = _after_rounding(right, slips)
    scaled = f"**Multiply it by {factor:,}, since this quiz keeps only four decimals.**"
    listed = "\n".join(f"- If you got {each.value:.4g}: {each.feedback}" for each in slips)
    text = paragraphs(question.text, only, scaled if factor > 1 else "")
    return QuizEntry(text, [Blank("number", [accepted])], paragraphs(question.solution, listed))


def _after_rounding(right: Reply, slips: list[Reply]) -> tuple[int, Reply]:
    """What every right answer rounds to. If that lets in too much, a multiple is asked for."""
    value = float(right.value)
    for factor in (1, 10**3, 10**6, 10**9):
        low, high = (round(factor * (value + s * right.margin), CANVAS_DECIMALS) for s in (-1, 1))
        reach = ((high - low) / 2 + 10**-CANVAS_DECIMALS / 2) / factor
        is_close = reach <= max(2 * right.margin, abs(value) / 10) or not value
        typed = (round(factor * float(each.value), CANVAS_DECIMALS) for each in slips)
        if is_close and not any(low <= each <= high for each in typed):
            return factor, Reply((low + high) / 2, 1, margin=(high - low) / 2)
    raise CourseError("Canvas keeps four decimals, too few for its tolerance.")


def _as_lists(ticks: Blank, figure: Blank, decision: Blank) -> Iterator[Blank]:
    """An audit as four lists of equal weight. One of the figures is the truth."""
    planted = [each.value for each in ticks.replies if each.credit > 0] + [ticks.replies[-1].value]
    labels = (f"{ticks.label}. The first in this list's order", "The second")
    for label, right in zip(labels, planted, strict=False):
        yield Blank("choice", [Reply(a.value, a.value == right) for a in ticks.replies], label)
    truth, step = float(figure.replies[0].value), 2 * figure.replies[0].margin
    steps = range(math.ceil((min(truth, 0) - truth) / step), math.floor((1 - truth) / step) + 1)
    figures = [Reply(f"{truth + at * step:.2f}", at == 0) for at in steps]
    yield Blank("choice", figures, figure.label.replace("As in 0.65", "Pick the nearest"))
    yield decision
