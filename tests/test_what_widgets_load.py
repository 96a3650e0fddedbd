"""The library stands without the packages beside it."""

import subprocess
import sys


def test_touching_a_widget_loads_none_of_the_extensions():
    code = (
        "import sys, mlevalkit as mk; view = mk.widgets.FourCells(); "
        "view._repr_mimebundle_(); view.set(fp=0); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "mlevalkit.widgets.four_cells" in loaded
    assert [name for name in loaded if name.startswith("mlevalkit_")] == []
