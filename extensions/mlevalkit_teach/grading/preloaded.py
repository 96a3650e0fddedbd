"""What each student's process would load for itself. The one that they are copied from does it."""

import importlib
import os
from contextlib import suppress

from mlevalkit_course.questions import find

for module in (
    *("mlevalkit_teach.grading.student_process", "IPython.core.completerlib", "numpy.rec"),
    *("mlevalkit.course", "mlevalkit_course.notebooks.drawing"),
):
    importlib.import_module(module)
for name in os.environ.get("MLEVALKIT_QUESTIONS", "").split():
    with suppress(ValueError):  # it is then each notebook's to report
        find(name)
