import shutil

from mlevalkit_teach.cli import main
from tests.course.helpers import FROZEN
from tests.teach.installed import run_with_only


def test_the_zip_has_all_our_code_and_questions_with_no_other_copy_to_hand(tmp_path):
    packed = tmp_path / "autograder.zip"
    assert main(["gradescope", str(FROZEN / "key_01.json"), "-o", str(packed)]) == 0
    shutil.unpack_archive(packed, source := tmp_path / "source")
    module = (source / "run_autograder").read_text("utf-8").partition(" -m ")[2].split()[0]
    code = f"import {module}, mlevalkit as mk; mk.report; mk.check('01.1', 46 / 63)"
    assert "is the recall" in run_with_only(source, "-c", code)
