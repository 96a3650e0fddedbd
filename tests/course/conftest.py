import pytest

from mlevalkit.course import checking


@pytest.fixture(autouse=True)
def fresh_notebook_state(monkeypatch):
    monkeypatch.setattr(checking, "state", checking.NotebookState())
