"""What Windows does differently, acted out here."""

from multiprocessing.connection import Connection

import pytest

from mlevalkit_teach.assignment import bank_question
from mlevalkit_teach.grading import marking
from mlevalkit_teach.grading.running import CRASHED, CellRun, Conditions
from mlevalkit_teach.grading.submissions import Submission
from tests.course.helpers import write_notebook


@pytest.fixture
def submission(tmp_path):
    write_notebook(
        path := tmp_path / "a.ipynb", ["import os; os._exit(1)", 'check("01.1", 46 / 56)']
    )
    return Submission("a", path.name, path, questions=[bank_question("01.1")])


def test_a_pipe_that_breaks_while_it_is_polled_is_a_crash_of_one_cell(submission, monkeypatch):
    receive, poll, waiting = Connection.recv_bytes, Connection.poll, []

    def poll_as_on_windows(pipe, timeout):
        try:
            waiting.extend([receive(pipe)] if poll(pipe, timeout) else [])
        except EOFError:
            raise BrokenPipeError from None
        return bool(waiting)

    def receive_what_waits(pipe, most):  # from Python 3.14, starting a process reads a pipe too
        return waiting.pop() if waiting else receive(pipe, most)

    monkeypatch.setattr(Connection, "poll", poll_as_on_windows)
    monkeypatch.setattr(Connection, "recv_bytes", receive_what_waits)
    (result,) = marking.grade_all([submission], Conditions(), jobs=1)
    assert (result.failed, result.verdicts["01.1"].correct) == (False, True)


@pytest.mark.parametrize("problem", ["it raised KeyboardInterrupt", CRASHED])
def test_a_run_that_ctrl_c_has_spoiled_is_not_kept(problem, submission, monkeypatch):
    def spoiled(document, variant, conditions):
        conditions.stopping.set()
        return {2: CellRun(problem=problem)}

    monkeypatch.setattr(marking, "run_notebook", spoiled)
    (result,) = marking.grade_all([submission], Conditions(), 1, keep=(kept := []).append)
    assert (result.pending, kept) == (True, [])
