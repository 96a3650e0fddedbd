"""What all widgets promise."""

import base64
import importlib
import itertools
import re
from xml.etree import ElementTree

import pytest

from mlevalkit import widgets

KINDS = [kind for kinds in widgets.BY_LESSON.values() for kind in kinds]


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.__name__)
def explorer(request):
    return request.param()


def test_every_combination_of_ends_draws(explorer):
    ends = {slider.name: (slider.values[0], slider.values[-1]) for slider in explorer.sliders}
    frames = [
        explorer.frame(**dict(zip(ends, values, strict=True)))
        for values in itertools.product(*ends.values())
    ]
    for svg, readout in frames:
        assert not re.search(r"\bnan\b|np\.", svg + readout)
        assert len(ElementTree.fromstring(svg.replace("xlink:", "")))
        assert "<style" not in svg
    assert len({frame.svg for frame in frames}) > 1


def test_a_frame_does_not_depend_on_the_frames_before_it(explorer):
    start = explorer.frame()
    for slider in explorer.sliders:
        explorer.frame(**{slider.name: slider.values[-1]})
        explorer.frame(**{slider.name: slider.values[0]})
    assert explorer.frame() == start


def test_a_viewer_without_a_kernel_gets_a_picture_and_the_values(explorer):
    data, metadata = explorer._repr_mimebundle_()
    assert base64.b64decode(data["image/png"]).startswith(b"\x89PNG")
    assert data["text/plain"] == explorer.frame().readout
    assert metadata["image/png"]["alt"].startswith(explorer.alt)
    assert "application/vnd.jupyter.widget-view+json" in data


def test_sliders_can_be_set_from_code():
    steps = widgets.RocSteps()
    steps.set(step=8)
    assert steps.dot.get_xydata().tolist() == [[0.6, 1]]
    assert "TPR 5/5" in steps._layer.value
    with pytest.raises(ValueError, match="no stop at 11"):
        steps.set(step=11)


def test_the_moves_that_a_browser_makes_give_their_readouts(explorer):
    module = type(explorer).__module__.rpartition(".")[2]
    start = dict(explorer.values)
    for name, steps, words in importlib.import_module(f"{__package__}.test_{module}").moves():
        assert words not in explorer.readout
        explorer.controls[name].index += steps
        assert words in explorer.readout
    explorer.set(**start)
