"""[shape.svg] gives the same bits on every platform."""

import pytest

from harness import ROOT, Pd
from test_platforms import PLATFORMS, platforms  # noqa: F401

DRAWINGS = [*sorted(ROOT.glob("tests/pd/drawings/*.svg")),
            *sorted(ROOT.glob("tests/fuzz/corpus/svg/*.svg"))]


def read_all(platform):
    with Pd(platform=platform) as pd:
        box = pd.box("shape.svg -fit 7 3")
        for path in DRAWINGS:
            (pd.folder / "plan à côté.svg").write_bytes(path.read_bytes())
            box.send("read", "plan à côté.svg")
        return box.take()


@pytest.mark.parametrize("name", PLATFORMS[2:])
def test_a_drawing_has_the_same_shapes_as_on_amd64(name, platforms):  # noqa: F811
    shapes = read_all(platforms[name])
    assert sum(message[0] == "shape" for message in shapes) > 20
    assert shapes == read_all(platforms["linux-amd64" + name[-3:]])
