"""Every number of every message and box, spoiled in turn: one error that names the object and the
message, no output, and nothing changed."""

import math

import pytest

from harness import atoms_of
from orchestra import BOXES, Orchestra

SHAPE = "shape a 1 2 3 4 or 2 map 1 0 0 1 5 6 box 7 8 line 2 1 0 0 9 9"
KEEPING = [SHAPE, "remove a 1", "clear"]
POSING = ["bang", "float 1", "list 1 2 3", "pos 1 2", "angle 1", "move 1 2", "turn 1", "forward 1",
          "jump 1 2 3", "pivot 1 2", "scale 1 2", "matrix 1 2 3 4", "name a", "id 1"]
TETHERED = [*POSING, "velocity 1 2 3", "fix"]
POINTS = ["points 1 2 3 4 5 7", "array xs ys 2"]
VIEWING = ["labels 1", "color a 1 1 1 1 1", "size 100 100"]

# Each with as many atoms as it can take.
MESSAGES = {
    "world": [*KEEPING, "pos obb 0 1 2 3", "jump obb 0 1 2 3", "poses obb xs ys xs", "bang",
              "report a b", "ignore a b", "bounce a b 1", "stay 1", "alive obb 1 2",
              "timeout obb 1", "velocity obb 0 1 2 3", "fix obb 0", "gravity 1 2", "flush",
              "get obb 0", "status", "dump", "rate 1", "wrap 0 0 9 9", "release 1", "sweep 1",
              "exact 1"],
    "watch": ["stay 1", "near 1", "debounce 1 2"],
    "query": [SHAPE, "point 1 2 3", "ray 1 2 3 4"],
    "drag": ["down 1 2 3", "drag 0 2 3", "up 0 2 3", "radius 1"],
    "obb": [*TETHERED, "size 1 2"],
    "circle": [*TETHERED, "radius 1"],
    "ellipse": [*TETHERED, "size 1 2"],
    "poly": [*POSING, *POINTS, "regular 5 1", "star 5 2 1"],
    "line": [*TETHERED, *POINTS, "radius 1", "closed 1"],
    "or": [*TETHERED, *KEEPING],
    "and": [*POSING, *KEEPING],
    "cut": [*TETHERED, *KEEPING],
    "wrap": [*KEEPING, "list 1 2", "area 0 0 9 9", "loose 1"],
    "pair": [*KEEPING, "bang", "wrap 0 0 9 9", "release 1", "debounce 1 2", "sweep 1", "hot 1"],
    "signal": [*KEEPING, "wrap 0 0 9 9", "release 1"],
    "outline": [SHAPE, "triangles 1", "segments 8"],
    "view": [*KEEPING, *VIEWING],
    "monitor": VIEWING,
}

BAD_NUMBERS = [math.inf, -math.inf, math.nan, 2e9, "%s%n"]
QUIET_MILLISECONDS = 5001  # a repeated error is held back for five seconds


def with_bad_numbers(atoms):
    for place, atom in enumerate(atoms):
        if not isinstance(atom, str):
            for bad in BAD_NUMBERS:
                yield [*atoms[:place], bad, *atoms[place + 1:]]


def spoiled(text):
    atoms = atoms_of(text)
    # Pd's own inlets reduce `float` and `bang` to their proper atoms before an object sees them.
    if atoms[0] not in ("float", "bang"):
        yield [*atoms, "extra"]
    yield from (bad for bad in with_bad_numbers(atoms) if bad != ["float", "%s%n"])


def state_of(orchestra):
    orchestra.pd.take()
    for name in ("obb", "circle", "ellipse", "poly", "line", "or", "and", "cut", "pair"):
        orchestra.send(name, "bang")
    for text in ("dump", "status", "get obb 0"):
        orchestra.send("world", text)
    return orchestra.pd.take()


@pytest.mark.parametrize("name", BOXES)
def test_spoiled_messages(pd, name):
    orchestra = Orchestra(pd)
    pd.array("xs", [1, 2])
    pd.array("ys", [3, 4])
    pd.send("pd", "dsp 0")
    orchestra.send("world", "rate 0")
    pd.wait(QUIET_MILLISECONDS)
    before = state_of(orchestra)
    box = orchestra[name]
    for inlet in sorted({0, box.inlets - 1}):
        for atoms in (atoms for text in MESSAGES[name] for atoms in spoiled(text)):
            box.send(atoms, inlet=inlet)
            pd.wait(QUIET_MILLISECONDS)
            errors = pd.take_errors()
            assert len(errors) == 1, (atoms, errors)
            assert errors[0].startswith(f"{box.class_name}: {atoms[0]}: "), (atoms, errors)
            assert pd.take() == [], atoms
    assert state_of(orchestra) == before


@pytest.mark.parametrize("name", BOXES)
def test_spoiled_arguments(pd, name):
    atoms = atoms_of(BOXES[name])
    for bad in [*with_bad_numbers(atoms), [*atoms, "-nonsense"]]:
        assert pd.try_box(bad) is None, bad
        errors = pd.take_errors()
        assert len(errors) == 1 and errors[0].startswith(f"{atoms[0]}: "), (bad, errors)
