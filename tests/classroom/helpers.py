import json
import zipfile

from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.notebooks.coursework import ID_PLACEHOLDER
from mlevalkit.course.notebooks.notebook_format import REASON_PLACEHOLDER
from tests.course.helpers import FROZEN

HOMEWORK = FROZEN / "week_2" / "homework.toml"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (88123),Current Score
    Points Possible,,,,,24.00,(read only)
"One, Sample",50101,U1001,sone,Section 1,,71
"Deux, Échantillon",50102,U1002,edeux,Section 1,,
"Twin, Sample",50104,U1004,stwin1,Section 1,,
"Twin, Sample",50105,U1005,stwin2,Section 2,,
"Student, Test",50199,,abc,Section 1,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Last modified (grade)"
"Participant 7001","Sample One",sone@uni.example,,12.00,-
"Participant 7004","Sample Twin",stwin1@uni.example,,12.00,-
"Participant 7005","Sample Twin",stwin2@uni.example,,12.00,-
"""


def worked(week, student, typed=None, reason="A miss is worse.", **instead):
    """The class's notebook, filled in with the key's answers, or others as in `own_1=3`."""
    answers = json.loads((week / "key.json").read_bytes())["students"][student]["answers"]
    notebook = json.loads((week / "homework.ipynb").read_bytes())
    changes = {f'"{ID_PLACEHOLDER}"': f'"{typed or student}"', REASON_PLACEHOLDER: reason}
    changes[find("01.4").outline] = find("01.4").working
    for name, answer in answers.items():
        name = name.replace(".", "_")
        changes[f"answer_{name} = ..."] = f"answer_{name} = {instead.get(name, answer)!r}"
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        for old, new in changes.items():
            cell["source"] = cell["source"].replace(old, new)
    return json.dumps(notebook, indent=1)


def write_zip(target, files):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target
