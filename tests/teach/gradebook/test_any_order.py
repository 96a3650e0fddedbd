"""Any order of grading, marking, editing, merging and being killed, against a plain model.

Every mark and comment is unique, so wherever one turns up, the model knows what it was for. It must
stand until someone who could see it types over it.

Nothing replaces a mark on a guess, and a run names whose mark it lowers. An unreadable answer is
never a silent 0. The LMS's file holds only marks that are final.
"""

import csv
import io
import re
import shutil
import tempfile
from contextlib import ExitStack, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook import feedback, outputs
from mlevalkit_teach.gradebook.store import Store, student_key
from mlevalkit_teach.roster import Export
from tests.course.helpers import rows_by_student
from tests.teach.helpers import grade, queue_of, result, save_rows

STUDENTS = ["a", "b", "学生"]
COLUMNS = {"mark": "01.7 reason", "comment": "01.7 comment", "notes": "notes"}
VALUE = {"mark": r"1\.\d\d1", "comment": r"said\d+é", "notes": r"noted\d+é"}
students, on_screen = st.sampled_from(STUDENTS), st.sampled_from(["mark", "comment"])
kills = st.none() | st.integers(0, 8)


class Killed(BaseException):
    pass


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.table, self.numbers = self.folder / "grades.csv", count(1)
        self.meant_for = {}  # by value: the student, the part and the text
        self.typed_over = {}  # by value: those that its author saw there
        self.arrived = set()
        self.shares = {}  # by path: the values entered there
        self.queue = queue_of(self.table)  # a screen that stays open throughout
        self.tab = self.sheet = self.last_saved = None
        self.texts_in_table = dict.fromkeys(STUDENTS, "Text 0.")
        self.finals = {}  # as of the last command that got through
        self.said = io.StringIO()

    @initialize()
    def first_pass(self):
        grade(self.table, *(result(student, reason="Text 0.") for student in STUDENTS))
        with outputs.Outputs(self.table).opened() as store:
            store.editing().export = Export("canvas", ["ID"], {each: [each] for each in STUDENTS})
            store.save()

    def attempt(self, kill, action):
        """Do it, unless it is killed before write number `kill`. Says whether it got through."""
        writes = count()

        def mortal(write):
            def wrapper(*arguments):
                if next(writes) == kill:
                    raise Killed
                return write(*arguments)

            return wrapper

        with ExitStack() as stack, suppress(Killed):
            for owner, name in (
                (Store, "commit"),
                (outputs, "write_whole"),
                (feedback, "write_whole"),
            ):
                stack.enter_context(patch.object(owner, name, mortal(getattr(owner, name))))
            with redirect_stdout(self.said):
                print(outcome := action())
            assert outcome != 1
            return True
        return False

    def new_value(self, student, part, text, seen):
        number = next(self.numbers)
        value = {
            "mark": f"1.{number:02}1",
            "comment": f"said{number}é",
            "notes": f"noted{number}é",
        }[part]
        self.meant_for[value] = student, part, None if part == "notes" else text
        seen = set(re.findall(VALUE[part], seen))
        self.typed_over[value] = seen.union(*(self.typed_over[each] for each in seen))
        return value

    def work_of(self, student):
        return self.queue.screen(("01.7", student_key(student)))["work"]

    def text_of(self, student):
        return self.work_of(student).reasons["01.7"]

    def enter(self, queue, shown, student, part):
        seen = shown["mark"].cell if part == "mark" else shown["comment"]
        value = self.new_value(student, part, shown["work"].reasons["01.7"], seen)
        queue.save(("01.7", shown["key"]), shown["answer"], shown["seen"], **{part: value})
        return value

    def command(self, kill, action):
        before, self.said = self.table.read_bytes(), io.StringIO()
        is_whole = self.attempt(kill, action)
        if self.table.read_bytes() != before or is_whole:
            self.texts_in_table = {student: self.text_of(student) for student in STUDENTS}
        if is_whole:
            self.check()

    @rule(
        who=st.sets(students, min_size=1), text=st.integers(0, 2), right=st.booleans(), kill=kills
    )
    def grade_files(self, who, text, right, kill):
        results = [result(student, right, f"Text {text}.") for student in sorted(who)]
        before = {student: self.work_of(student) for student in STUDENTS}
        self.command(kill, lambda: grade(self.table, *results))
        for student in set(STUDENTS) - who:
            assert self.work_of(student) == before[student]
        for new in results:
            if kill is None and new.content not in before[new.student].earlier_contents:
                assert self.text_of(new.student) == f"Text {text}."

    @rule(student=students)
    def grade_a_file_that_only_claims_to_be_theirs(self, student):
        before, guess = self.work_of(student), result(student, False, "Not theirs.", is_guess=True)
        self.command(None, lambda: grade(self.table, guess))
        assert self.work_of(student) == before

    @rule(student=students)
    def grade_an_unreadable_answer(self, student):
        new = result(student, True, self.text_of(student), f"unclear {next(self.numbers)}")
        self.command(None, lambda: grade(self.table, new))
        assert self.queue.answers()["01.1 score", student_key(student)] is False

    @rule()
    def mark_the_unreadable_answers(self):
        for spot in (spot for spot in self.queue.answers() if spot[0] == "01.1 score"):
            shown = self.queue.screen(spot)
            self.queue.save(spot, shown["answer"], shown["seen"], mark="1")

    @rule(kill=kills)
    def finish(self, kill):
        self.command(kill, lambda: main(["finish", str(self.table)]))

    @rule(student=students)
    def open_a_tab(self, student):
        self.tab = student, self.queue.screen(("01.7", student_key(student)))

    @rule(student=students, part=on_screen, kill=st.sampled_from([None, None, None, 0]))
    def mark_on_the_screen(self, student, part, kill):
        student, shown = self.tab or (student, self.queue.screen(("01.7", student_key(student))))
        self.tab = None
        self.attempt(kill, lambda: self.arrived.add(self.enter(self.queue, shown, student, part)))

    @rule()
    def open_the_table(self):
        """It then stays open, and each save writes over whatever commands have written since."""
        if self.table.read_bytes() != self.last_saved:
            self.sheet = rows_by_student(self.table), self.texts_in_table

    @rule(student=students, part=st.sampled_from(list(COLUMNS)), header_at=st.integers(0, 3))
    def type_in_the_table_and_save(self, student, part, header_at):
        if not self.sheet:
            self.open_the_table()
        rows, self.texts_in_table = self.sheet
        row, column = rows[student], COLUMNS[part]
        row[column] = self.new_value(student, part, self.texts_in_table[student], row[column])
        self.arrived.add(row[column])
        save_rows(
            self.table,
            list(rows.values())[::-1],
            header_at=header_at,
            delimiter=";,"[header_at % 2],
        )
        self.last_saved = self.table.read_bytes()

    @rule()
    def share(self):
        folder = self.folder / f"shares{next(self.numbers)}"
        main(["share", str(self.table), "--markers", "x", "y", "-o", str(folder)])
        self.texts_in_table = {student: self.text_of(student) for student in STUDENTS}
        self.shares |= {path: set() for path in sorted(folder.glob("*.marks"))}

    @precondition(lambda self: self.shares)
    @rule(data=st.data(), part=on_screen)
    def mark_a_share(self, data, part):
        path = data.draw(st.sampled_from(list(self.shares)))
        queue = queue_of(path)
        for spot in queue.answers():
            shown = queue.screen(spot)
            self.shares[path].add(self.enter(queue, shown, shown["work"].student, part))

    @precondition(lambda self: self.shares)
    @rule(data=st.data(), kill=kills)
    def merge(self, data, kill):
        path = data.draw(st.sampled_from(list(self.shares)))
        if kill != 0:  # the first write is the store's
            self.arrived |= self.shares[path]
        self.command(kill, lambda: main(["merge", str(self.table), str(path)]))

    def check(self):
        standing = self.arrived.difference(*(self.typed_over[value] for value in self.arrived))
        with (self.folder / "grades-canvas.csv").open(encoding="utf-8-sig") as file:
            uploaded = dict(list(csv.reader(file))[2:])
        lowered = "".join(re.findall("Lower than before.*", self.said.getvalue()))
        for student, row in rows_by_student(self.table).items():
            shown, text = self.queue.screen(("01.7", student_key(student))), self.text_of(student)
            letter = (self.folder / "grades-feedback" / f"{student}.txt").read_text("utf-8")
            own = {value for value in standing if self.meant_for[value][0] == student}
            now = {v for v in own if self.meant_for[v][2] in (text, None)}
            for part, column in COLUMNS.items():
                expected = {value for value in now if self.meant_for[value][1] == part}
                assert set(re.findall(VALUE[part], row[column])) == expected
            assert set(re.findall(VALUE["comment"], letter)) == {v for v in now if "said" in v}
            beside = {
                (value, earlier)
                for earlier, lines in shown["earlier"].items()
                for value in re.findall("|".join(VALUE.values()), " ".join(lines))
            }
            assert beside == {(value, self.meant_for[value][2]) for value in own - now}
            marks = [float(value) for value in now if self.meant_for[value][1] == "mark"]
            is_unread = self.queue.answers().get(("01.1 score", student_key(student))) is False
            automatic = 2 * float(row["01.1 score"].rstrip("?")) + float(row["01.7 score"])
            final = None if marks[1:] or is_unread else automatic + sum(marks)
            assert row["final"] == ("" if final is None else f"{final:g}")
            is_final = final is not None and marks
            assert uploaded.get(student) == (f"{round(final, 2):g}" if is_final else None)
            if final is not None:
                assert (f" {student} (" in lowered) == (final < self.finals.get(student, 3) - 1e-9)
                self.finals[student] = final

    def teardown(self):
        try:
            if self.table.exists():
                self.finish(None)
        finally:
            shutil.rmtree(self.folder)


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=30, stateful_step_count=30, derandomize=True, deadline=None, database=None
)
