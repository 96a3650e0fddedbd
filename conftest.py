"""Settings for every test, and the check of each lesson's prose after nbval has run it."""

import os
import sys

import ipykernel.kernelspec
import matplotlib
import matplotlib.pyplot as plt  # also builds the font cache, which a notebook would announce
import nbformat
import pytest
from hypothesis import settings
from jupyter_client.kernelspec import KernelSpec
from nbval.kernel import NbvalKernelspecManager
from nbval.plugin import IPyNbCell

from mlevalkit_course.kernel_state import state
from mlevalkit_teach.publishing import prose

os.environ["TQDM_DISABLE"] = "1"  # whether a progress bar appears depends on the machine's speed
os.environ["MLEVALKIT_RECORD"] = "off"  # no test reads or adds to a learner's record
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already keep every core busy
matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# With the record off, the kernel holds whatever would have gone on it.
RECORDS_NOTHING = (
    "from mlevalkit_course.kernel_state import state as _state\nassert not _state.unsaved"
)
WITHOUT_A_DEBUGGER = (
    "import runpy, sys; sys.modules['debugpy'] = None; "
    "runpy.run_module('ipykernel_launcher', run_name='__main__')"
)


def pytest_configure(config):
    """nbval starts a kernel for each notebook, and each would load a debugger that none uses."""
    patch = pytest.MonkeyPatch()
    command = [sys.executable, "-c", WITHOUT_A_DEBUGGER, "-f", "{connection_file}"]
    kernel = {**ipykernel.kernelspec.get_kernel_dict(), "argv": command}
    patch.setattr(
        NbvalKernelspecManager, "get_kernel_spec", lambda self, name: KernelSpec(**kernel)
    )
    config.add_cleanup(patch.undo)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(autouse=True)
def fresh_notebook_state():
    yield
    state.reset()


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    cells = [item for item in report.result if isinstance(item, IPyNbCell)]
    if cells:
        checks = {"record": RECORDS_NOTHING}
        if collector.path.parent.name == "notebooks":  # the bank writes the others' numbers
            verify = f"_prose.verify({str(collector.path)!r}, globals())"
            checks["prose"] = prose.code_that_imports_this_module() + verify
        for number, (name, code) in enumerate(checks.items(), start=len(cells)):
            cell, options = nbformat.v4.new_code_cell(code), cells[-1].options
            report.result.append(
                IPyNbCell.from_parent(
                    collector, name=name, cell_num=number, cell=cell, options=options
                )
            )
    return report
