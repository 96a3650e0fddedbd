"""Putting a run's results into the gradebook. Whoever is not in the run stays as they were."""

from dataclasses import replace

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Question
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.gradebook.store import Store, student_key
from mlevalkit_teach.grading.results import MarkedWork


def refuse_other_numbers(store: Store, results: list[MarkedWork], key: AnswerKey) -> None:
    """A second key may add students to an assignment. Another week's can look just like one."""
    works = store.book.works
    pairs = [(works.get(student_key(new.student)), new) for new in results if not new.is_stranger]
    others = [new.student for old, new in pairs if old and new.file and _is_apart(old, new, key)]
    is_known = any(old and old.variant == new.variant for old, new in pairs)
    asked = store.book.questions if store.book.has_key and not is_known else {}
    if others or any(
        _wording(each) != _wording(asked.get(each.id, each)) for each in key.questions
    ):
        whose = f"numbers for {others[0]}" if others else "questions"
        raise CourseError(
            f"{store.path} holds marks from another key, with other {whose}. For another week, "
            "name another table with -o. To replace those marks, add --replace."
        )


def _is_apart(old: MarkedWork, new: MarkedWork, key: AnswerKey) -> bool:
    return old.variants not in key.versions if old.variants else old.variant not in (0, new.variant)


def _wording(question: Question) -> list[object]:
    return [question.origin.get(part) for part in ("text", "source")]


def take_assignment(store: Store, questions: dict[str, Question], key: AnswerKey | None) -> None:
    book = store.editing()
    is_same = key and (key.title, set(questions)) == (book.title, set(book.questions))
    is_other = key and book.has_key and not is_same
    if is_other or (book.questions and questions and not set(questions) & set(book.questions)):
        raise CourseError(
            f"{store.path} holds the marks of {book.title} ({', '.join(book.questions)}), and "
            "this is other work. Name another table with -o."
        )
    if book.has_key and not key:
        raise CourseError(
            f"{book.title} was graded with its key. Add --key, or name another table."
        )
    book.questions |= questions
    book.title, book.has_key = key.title if key else "Exercises", bool(key)
    if key and key.export:  # a worksheet that was taken in since is newer than the key's
        kept = book.export or key.export
        cells = {
            s: dict(zip(key.export.header, row, strict=True)) for s, row in key.export.rows.items()
        }
        joiners = {
            s: [row.get(name, "") for name in kept.header]
            for s, row in cells.items()
            if s not in kept.rows and kept.system == key.export.system
        }
        book.export = replace(kept, rows=kept.rows | joiners)


def take_results(store: Store, results: list[MarkedWork], *, force: bool = False) -> list[str]:
    """Says what changed. With `force`, a file counts even over a later one."""
    works, kept, guessed, overridden, changed = store.editing().works, [], [], [], 0
    in_run = {student_key(each.student) for each in results if each.file}
    # Work that has numbers of its own is a student's on the roster, and stays theirs.
    unplaced = {
        key: work
        for key, work in works.items()
        if work.file and key not in in_run and not (work.variant or work.variants)
    }
    for new in results:
        key = student_key(new.student)
        old = works.get(key)
        if new.file and not (old and old.file):
            old = _under_another_name(store, new, unplaced) or old
        if not old:
            works[key] = new
        elif not new.file and (old.file or old.variant not in (0, new.variant)):
            works[key] = replace(old, name=new.name or old.name, aliases=new.aliases)
        elif new.pending:
            works[key] = replace(old, pending=True)
        elif new.is_guess and old.file and old.content != new.content and not force:
            works[key] = replace(old, pending=False)
            guessed.append(f"{new.file} (as {new.student})")
        elif _is_superseded(new, old) and not force:
            works[key] = replace(old, pending=False)
            kept.append(new.student)
        else:
            if old.content == new.content and not (force and new.received):
                # Downloading it again makes it no later.
                new = replace(new, received=old.received or new.received)
            if new.variants and new.variants == old.variants:
                new = _with_earlier_cells(old, new)
            elif old.variants and not force and _typed_in(old) - _typed_in(new):
                raise CourseError(
                    f"{new.student}'s answers came from {old.file}. Those in {new.file} would "
                    "erase some of them. Correct the version, or add --replace."
                )
            works[key] = _carrying_marks_over(old, new)
            before = old.verdicts if old.ran else {}
            changed += sum(v.score != before.get(n, v).score for n, v in new.verdicts.items())
            by_hand = store.entries.at(key, "override") + store.entries.at(key, "total")
            if (old.content or not old.file) and old.content != new.content:
                overridden += [new.student] if any(each.value for each in by_hand) else []
    said = [
        (changed, f"{changed} automatic mark(s) differ from before."),
        (
            kept,
            f"Kept the work graded before, as this file is older or unusable: {', '.join(kept)}. "
            "To grade it all the same, add --replace.",
        ),
        (
            guessed,
            f"Not graded, as it would replace work on the notebook's word alone: "
            f"{', '.join(guessed)}. Name the file after whoever sent it, or add --replace.",
        ),
        (overridden, f"New work, but your override or total still holds: {', '.join(overridden)}"),
    ]
    return [words for applies, words in said if applies]


def _under_another_name(
    store: Store, new: MarkedWork, unplaced: dict[str, MarkedWork]
) -> MarkedWork | None:
    """The same file, from before --key, --student-pattern or a new name told whose it is."""
    for key, old in unplaced.items():
        is_renamed = old.is_stranger and old.content and old.content == new.content
        if is_renamed or (old.file == new.file and old.content in ("", new.content)):
            store.entries.move(key, student_key(new.student))
            store.put("moved", key, student_key(new.student))
            del unplaced[key], store.book.works[key]
            return old
    return None


def _typed_in(work: MarkedWork) -> set[str]:
    answered = {name for name, each in work.verdicts.items() if each.given}
    return answered | {f"{name} reason" for name in work.paper_marks}


def _with_earlier_cells(old: MarkedWork, new: MarkedWork) -> MarkedWork:
    """On an exam's sheet, an empty cell says nothing: someone else may have typed that question."""
    empty = [name for name, each in new.verdicts.items() if not each.given and name in old.verdicts]
    return replace(
        new,
        verdicts=new.verdicts | {name: old.verdicts[name] for name in empty},
        answers=new.answers
        | {c: d for c, d in old.answers.items() if c[: -len(" score")] in empty},
        paper_marks=old.paper_marks | new.paper_marks,
    )


def _is_untouched(work: MarkedWork) -> bool:
    """Some questions come with faulty code, so a handout is not blank throughout."""
    verdicts = work.verdicts.values()
    has_blanks = any(each.status == "blank" for each in verdicts)
    return has_blanks and not any([*work.reasons.values(), *(v.score or v.given for v in verdicts)])


def _is_superseded(new: MarkedWork, old: MarkedWork) -> bool:
    if 0 < new.attempt < old.attempt:
        return True
    if old.content == new.content:  # a run of its code outranks a reading of it
        return new.ran == "read" and new.failed and bool(old.ran) and not old.failed
    if old.is_guess and not new.is_guess and new.ran:
        return False
    if old.ran and not (new.ran or new.failed):
        return True
    if old.ran and not old.failed and new.failed and new.ran not in ("", "read"):  # another key's
        return True
    if new.ran and not new.failed and _is_untouched(new) and not _is_untouched(old):
        return True
    return not (old.attempt and new.attempt) and new.content in old.earlier_contents


def _carrying_marks_over(old: MarkedWork, new: MarkedWork) -> MarkedWork:
    """The new work, with what ties the entered marks to the answers that have not changed."""
    is_same = bool(old.content) and old.content == new.content
    same_as = {}
    for column, digest in new.answers.items():
        marked = old.answer_under(column)  # the digest that entered marks name
        is_unchanged = old.answers.get(column, digest) == digest
        # Code that draws at random gives another number on every run.
        is_rerun = is_same and column.endswith("score")
        if marked not in ("", digest) and (is_unchanged or is_rerun):
            same_as[column] = marked
    texts = {old.answer_under(f"{name} reason"): text for name, text in old.reasons.items()}
    new = replace(new, same_as=same_as)
    current = {new.answer_under(column) for column in new.answers}
    return replace(
        new,
        late=new.late or (is_same and old.late),
        is_guess=new.is_guess and (old.is_guess or not is_same),
        return_as=new.return_as or old.return_as,
        earlier_reasons=old.earlier_reasons | {d: t for d, t in texts.items() if d not in current},
        earlier_contents=sorted({*old.earlier_contents, old.content} - {"", new.content}),
    )
