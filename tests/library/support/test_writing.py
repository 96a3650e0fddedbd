import errno
import os
import stat

import pytest

from mlevalkit.support.writing import write_new, write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


@pytest.mark.parametrize(
    ("content", "stored"),
    [("é\r\n猫\n", "é\r\n猫\n".encode()), (b"\xff\x00", b"\xff\x00"), ("a\udcffb", b"a?b")],
)
def test_the_content_replaces_the_file_and_nothing_else_is_left(tmp_path, content, stored):
    path = tmp_path / ("n" * 250)
    path.write_text("something older and longer")
    write_whole(path, content)
    assert path.read_bytes() == stored
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failure_leaves_the_older_file_whole(tmp_path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    path = tmp_path / "grades.csv"
    path.write_text("marks")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_whole(path, "new")
    assert path.read_text() == "marks"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["missing/report.html", "file/report.html", "folder"])
def test_an_error_names_the_users_file(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match=r"report\.html|folder") as caught:
        write_whole(tmp_path / name, "new")
    assert caught.value.filename == str(tmp_path / name)


@posix
def test_a_link_is_followed_and_a_private_file_stays_private(tmp_path):
    key, link = tmp_path / "key.json", tmp_path / "link.json"
    key.touch(mode=0o600)
    link.symlink_to(key)
    write_whole(link, "new")
    assert link.is_symlink()
    assert (key.read_text(), stat.S_IMODE(key.stat().st_mode)) == ("new", 0o600)


def test_a_file_that_may_not_be_written_is_not_swapped_away(tmp_path, monkeypatch):
    path = tmp_path / "grades.csv"
    path.write_text("marks")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a superuser may write to anything
    with pytest.raises(PermissionError):
        write_whole(path, "new")
    assert path.read_text() == "marks"


def test_a_new_file_gets_its_folders_and_is_never_overwritten(tmp_path):
    path = tmp_path / "a" / "b" / "work.ipynb"
    assert [write_new(path, "mine"), write_new(path, "theirs")] == [True, False]
    assert path.read_text() == "mine"


@posix
def test_a_broken_link_counts_as_a_name_in_use(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    assert not write_new(tmp_path / "link", "new")
    assert not (tmp_path / "nowhere").exists()
