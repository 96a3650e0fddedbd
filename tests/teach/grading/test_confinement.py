"""A careless or mischievous notebook, among files, a process and servers that are made here."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from mlevalkit_review.confinement.rules import can_confine
from mlevalkit_teach.cli import main
from mlevalkit_teach.grading import marking
from tests.course.helpers import FROZEN, ROOT, rows_by_student, write_notebook

NOBODY = 65534
# An ordinary user may be unable to reach this Python, so the child becomes one after loading it.
TRIAL = """
import os, shutil, socket, sys
from pathlib import Path
import _multiprocessing, landlockpy, pyseccomp
from mlevalkit_review.confinement import rules

root, user, port, other, older = Path(sys.argv[1]), *map(int, sys.argv[2:])
rules._python()
if user != os.getuid():
    os.setuid(user)
if older:
    landlockpy.abi_version = lambda: 3
    landlockpy.Ruleset = lambda scoped, made=landlockpy.Ruleset: made()
theirs, own, here = root / "theirs.csv", root / "own", ("127.0.0.1", port)
acts = {
    "write its own": lambda: ((own / "mine").touch(), (own / "mine").read_text()),
    "copy what it may read": lambda: shutil.copy2(root / "given.csv", own),
    "change what it may read": lambda: (root / "given.csv").write_text("x"),
    "read": theirs.read_text,
    "read by a link": lambda: ((own / "link").symlink_to(theirs), (own / "link").read_text()),
    "list": lambda: os.listdir(root),
    "overwrite": lambda: theirs.write_text("x"),
    "truncate": lambda: os.truncate(theirs, 0),
    "delete": theirs.unlink,
    "share a file": lambda: open(f"/dev/shm/{root.name}", "x"),
    "connect": lambda: socket.socket().connect(here),
    "send": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", here),
    "connect to a file": lambda: socket.socket(socket.AF_UNIX).connect(str(root / "socket")),
    "signal": lambda: os.kill(other, 15),
    "read an environment": Path(f"/proc/{other}/environ").read_bytes,
}
rules.confine(own, [root / "given.csv"])
theirs.chmod(0)
for name, act in acts.items():
    try:
        act()
        print(name)
    except PermissionError:
        pass
"""
needs_confinement = pytest.mark.skipif(not can_confine(), reason="this system offers none")


@needs_confinement
@pytest.mark.parametrize(("is_ordinary", "is_older"), [(False, 0), (True, 0), (True, 1)])
def test_a_confined_process_reaches_only_its_own_folder(is_ordinary, is_older):
    user = NOBODY if is_ordinary and os.getuid() == 0 else os.getuid()
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_UNIX) as local,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user) as other,
    ):
        root = Path(name)
        (root / "own").mkdir()
        for file in ("theirs.csv", "given.csv"):
            (root / file).write_text("kept")
        local.bind(str(root / "socket"))
        local.listen()
        for path in (root, *root.iterdir()):
            os.chown(path, user, -1)
        mode = (root / "theirs.csv").stat().st_mode
        terms = map(str, (root, user, server.getsockname()[1], other.pid, is_older))
        said = subprocess.check_output([sys.executable, "-c", TRIAL, *terms], text=True, cwd=ROOT)
        assert said.splitlines() == ["write its own", "copy what it may read"]
        assert (root / "theirs.csv").read_text() == "kept"
        assert ((root / "theirs.csv").stat().st_mode, other.poll()) == (mode, None)


@pytest.fixture(params=["whoever runs the tests", "an ordinary user"])
def as_a_user(request):
    """A folder of theirs, and a way to run Python there as them."""
    is_changed = request.param == "an ordinary user" and os.getuid() == 0
    who = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if is_changed else {}
    with tempfile.TemporaryDirectory() as home:
        paths = [home, str(ROOT), str(ROOT / "extensions"), sysconfig.get_path("purelib")]
        variables = {"HOME": home, "SECRET": "1", "PYTHONPATH": os.pathsep.join(paths)}

        def run(python, code):
            for path in [Path(home), *Path(home).rglob("*")] if is_changed else ():
                os.chown(path, NOBODY, NOBODY)
            options = {"cwd": home, "env": os.environ | variables, **who}
            subprocess.run([python, "-c", code], check=True, **options)

        # This Python may be in root's home. The system's can use the same libraries.
        for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
            with suppress(OSError, subprocess.CalledProcessError):
                run(python, "import mlevalkit_teach.cli")
                break
        else:
            pytest.skip("An ordinary user can reach no Python here, or not this checkout.")
        yield Path(home), partial(run, python)


@needs_confinement
def test_grading_confines_by_default_and_honest_work_still_runs(as_a_user):
    tmp_path, run = as_a_user
    (tmp_path / "results.csv").write_text("the instructor's")
    classmate = tmp_path / "in" / "honest.ipynb"
    honest = (
        "import joblib, mlevalkit as mk, matplotlib.pyplot as plt, multiprocessing\n"
        "plt.title('x'); plt.savefig('x.png'); multiprocessing.Value('i', 0)\n"
        "with multiprocessing.Pool(2) as pool: assert pool.map(abs, range(-99, 0))[0] == 99\n"
        "from sklearn.ensemble import RandomForestClassifier as Forest\n"
        "mk.cross_validate(Forest(2, n_jobs=2), [[0], [1]] * 4, [0, 1] * 4, cv=2, n_jobs=-1)\n"
        "found = joblib.Parallel(2)([joblib.delayed(mk.auroc)([0, 1], [0, 1])])"
    )
    write_notebook(classmate, [honest, 'check("01.1", 46 / 56 * found[0])'])
    careless = [
        "import os; open(os.path.expanduser('~/results.csv'), 'w').write('mine')",
        f"raise ValueError(open({str(classmate)!r}).read())",
        "at_start = open('/proc/self/environ').read()",
        "raise ValueError('SECRET' in os.environ, 'SECRET' in at_start)",
        'check("01.1", 46 / 56)',
    ]
    write_notebook(tmp_path / "in" / "careless.ipynb", careless)
    run("from mlevalkit_teach.cli import main; main(['grade', 'in'])")
    assert (tmp_path / "grades.csv").stat().st_uid == tmp_path.stat().st_uid
    rows = rows_by_student(tmp_path / "grades.csv")
    assert (rows["honest"]["01.1 score"], rows["honest"]["notes"]) == ("1", "")
    assert "PermissionError" in rows["careless"]["notes"]
    assert "(False, False)" in rows["careless"]["notes"]
    assert (tmp_path / "results.csv").read_text() == "the instructor's"


def test_with_no_confinement_only_trust_runs_code(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(marking, "can_confine", lambda: False)
    typed = ["tp = 46\nanswer = tp / (tp + 10)\ncheck('01.1', answer)", "check('01.6', 'c')"]
    write_notebook(tmp_path / "in" / "typed.ipynb", typed)
    changed = ["a = 46\nfor _ in [1]: a /= 56\ncheck('01.1', a)", typed[1]]
    write_notebook(tmp_path / "in" / "coded.ipynb", changed)
    command = ["grade", str(tmp_path / "in"), "-o", str(table := tmp_path / "grades.csv")]

    def marks(*more):
        main([*command, *more])
        return [(row["01.6 score"], row["final"]) for row in rows_by_student(table).values()]

    assert marks() == [("1", ""), ("1", "2")]
    assert "--trust" in capsys.readouterr().out
    assert marks("--trust") == marks() == [("1", "2"), ("1", "2")]


@pytest.mark.parametrize(("name", "code"), [("page_1/ada.json", "01.4"), ("audit_3/s0.json", "")])
def test_all_but_code_is_marked_the_same_without_running(name, code, tmp_path, monkeypatch):
    (sent := tmp_path / "sent.ipynb").write_bytes((FROZEN / name).read_bytes())
    for folder in ("week", "week/files"):
        shutil.copytree((FROZEN / name).parent, tmp_path / folder)
    key, rows = tmp_path / "week" / "key.json", []
    for confines in (True, False):
        monkeypatch.setattr(marking, "can_confine", lambda confines=confines: confines)
        table = tmp_path / f"{confines}.csv"
        main(["grade", str(sent), "--key", str(key), "-o", str(table), "--trust"][: 6 + confines])
        rows.append(next(row for row in rows_by_student(table).values() if row["file"]))
    differing = [c[:-6] for c in rows[0] if c.endswith("score") and rows[0][c] != rows[1][c]]
    assert ("".join(differing), rows[1]["final"] == "") == (code, bool(code))
    assert float(rows[1]["total"]) > 0
