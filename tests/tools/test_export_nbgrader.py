import nbformat
import pytest

from mlevalkit_course.questions.lessons import lesson_numbers
from tests.course.helpers import checked_in, notebook_of
from tools.authoring.export_nbgrader import main, nbgrader_notebook


@pytest.mark.parametrize("lesson", lesson_numbers())
def test_each_test_cell_passes_the_solution_and_raises_on_a_blank(lesson):
    notebook = nbgrader_notebook(notebook_of("solutions", lesson))
    nbformat.validate(nbformat.from_dict(notebook))
    roles = [cell["metadata"]["nbgrader"] for cell in notebook["cells"]]
    assert len({role["grade_id"] for role in roles}) == len(roles)

    names, tests = {"__name__": "__main__"}, []
    for cell, role in zip(notebook["cells"], roles, strict=True):
        source = "".join(cell["source"])
        assert ("BEGIN SOLUTION" in source) <= role["solution"]
        if cell["cell_type"] == "code":
            exec(source, names)
            tests += [source] if role["grade"] else []
    assert len(tests) == len(checked_in(lesson))
    for source in tests:
        with pytest.raises(AssertionError, match="not answered yet"):
            exec(source, dict.fromkeys(names.keys() - {"__builtins__"}, ...))


def test_an_earlier_export_is_not_overwritten(tmp_path, capsys):
    arguments = [str(tmp_path), str(notebook_of("solutions", "01"))]
    main(arguments)
    with pytest.raises(SystemExit):
        main(arguments)
    assert "exists" in capsys.readouterr().err
