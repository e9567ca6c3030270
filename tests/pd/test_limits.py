"""Past a limit there is one refusal, by name, even in a Pd that may use only 2 GB."""

import math

import pytest

from harness import WRAPPER, Pd

MEMORY_CAP = () if WRAPPER else ("prlimit", f"--as={2 << 30}")


def star(points, stride):
    """Joins every `stride`th of so many points on a circle: about points x stride crossings."""
    turns = [2 * math.pi * stride * place / points for place in range(points)]
    return ["poly", points, *(100 * wave(turn) for turn in turns for wave in (math.cos, math.sin))]


BAD_SHAPES = {
    "too many points": (star(16385, 1), "16384"),
    "a count far beyond its points": (["poly", 1e9, 0, 0], "16384"),
    "a count far beyond its parts": (["or", 1e9, "circle", 1], "or"),
    "too deep": (["or", 1] * 100000 + ["circle", 1], "16"),
    "too many crossings": (star(16383, 8000), "65536"),
    "too many curves": (["or", 5000] + [atom for place in range(5000) for atom in
                                        ("map", 1, 0, 0, 1, place, 0, "circle", 1000)], "65536"),
    "too thick a scribble": (["line", 16383, 1, *star(16383, 8000)[2:]], "limit of work"),
    "too many copies": (["box", 1e6, 1e6], "256"),
}


@pytest.fixture
def pd(tmp_path):
    with Pd(tmp_path, wrapper=MEMORY_CAP) as running:
        yield running


@pytest.mark.parametrize("case", BAD_SHAPES)
def test_a_bad_shape_is_refused_and_the_old_one_stays(pd, case):
    geometry, limit = BAD_SHAPES[case]
    world = pd.box("collide.world -rate 0 -wrap 40000 40000")
    world.send("shape a 0 10 10 0 box 2 2")
    world.send("shape a 0 10 10 0", *geometry)
    error = pd.take_error()
    assert error.startswith("collide.world: shape: ") and limit in error.replace(",", "")
    assert world.send("dump") == [("clear",), ("shape", "a", 0, 10, 10, 0, "box", 2, 2)]


def test_a_step_with_100000_bodies_on_one_spot_is_refused(pd, tmp_path):
    crowd = "".join(f"shape crowd {number} 0 0 0 circle 1;\n" for number in range(100000))
    (tmp_path / "crowd.txt").write_text(crowd)
    world = pd.box("collide.world -rate 0")
    world.send("read crowd.txt")
    assert world.send("bang") == []
    assert "1000000" in pd.take_error().replace(",", "")
    assert world.send("status") == [("status", 100000, 0)]
    world.send("alive crowd 3 4")
    assert [event[:5] for event in world.send("bang")] == [("begin", "crowd", 3, "crowd", 4)]
