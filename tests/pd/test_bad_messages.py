"""Mistakes that every object must refuse, then those particular to the shape and pair objects."""

import pytest

from library_classes import each_class

NAN, INFINITY = float("nan"), float("inf")

# No message and no flag takes any of these.
NEVER_VALID = [[NAN], [INFINITY], [1, -INFINITY], ["a", 1, NAN, NAN], [NAN] * 20]

# Pd drops what follows a bang or a float's number, and worlds and queries ignore ghosts unread.
NOT_READ_WHOLE = {"bang", "float", "ghost"}

POSING = [
    "nonsense", "symbol x", "1e40", "1 x", "1 2 3 4", "pos", "pos 1", "pos 1 2 3",
    "pos x 1", "pos 1e40 0", "pos 2e9 0", ("pos", NAN, 0), "angle", "angle x", "angle 1 2",
    "move 1", "move 1e9 0", "turn", "turn -1e40", "forward", "forward 1e9", "jump 1", "jump 1 x",
    "jump 1 2 3 4", "pivot", "pivot 1", "pivot centre", "pivot center 1", "scale", "scale x",
    "scale 1 2 3", "scale 1e9", "matrix 1 0 0", "matrix 1 0 0 1e40", "name", "name 1", "name *",
    "name a b", "id", "id x", "id 1.5", "id 2e7", "id 1 2", "to", "to a b", "velocity 1 1", "fix",
]
SIZES = ["size", "size 1", "size 1 x", "size 1 1e40", "size 1 2 3"]
RADII = ["radius", "radius x", "radius 2e9", "radius 1 2"]
POINTS = [
    "points", "points 1 2 3", "points 1 x", "points 0 1e40", "points" + " 1 2" * 16385, "array",
    "array nowhere nowhere", "array 1 2", "regular 2 1", "regular 3.5 1", "regular 16385 1",
    "regular 3", "star 5 1", "star 8193 2 1", "star 5 2 1 0",
]
SHAPES = [
    "nonsense", "shape", "shape a", "shape 1 0 0 0 0 circle 1", "shape * 0 0 0 0 circle 1",
    "shape a 0.5 0 0 0 circle 1", "shape a 2e7 0 0 0 circle 1", "shape a 0 1e40 0 0 circle 1",
    "shape a 0 0 0 0", "shape a 0 0 0 circle 1", "shape a 0 0 0 0 blob 1", "shape a 0 0 0 0 box 1",
    "shape a 0 0 0 0 circle 1 2", "shape a 0 0 0 0 circle 1e40", "shape a 0 0 0 0 poly 1e9 0 0",
    "shape a 0 0 0 0" + " or 1" * 40 + " circle 1", "list shape a", "ghost", "ghost a 0 0 0 0 box",
    "remove", "remove 1", "remove a b", "remove a 0 0", "clear 1", "jump", "jump a", "jump a 0.5",
]
TOO_MANY_COPIES = ["shape a 0 0 0 0 box 9000 9000"]
COUPLE = SHAPES + TOO_MANY_COPIES + [
    "1 2", "wrap", "wrap 1", "wrap 1 2 3", "wrap 1 x", "wrap 0.01 0.01", "release", "release -1",
    "release 1 2", "flush 1",
]
PART = "shape a 0 0 0 0 box 8 4"


def assert_each_is_refused(pd, box, messages, inlets, state):
    before = state()
    for inlet in inlets:
        for message in messages:
            atoms = (message,) if isinstance(message, str) else message
            assert box.send(*atoms, inlet=inlet) == [], message
            name, word, cause = pd.take_error().split(": ", 2)
            assert name == box.atoms[0] and cause, message
            assert word in (*atoms[0].split()[:2], "float", "list"), message
            assert state() == before, message
            pd.wait(5000)


@each_class
def test_every_message_refuses_numbers_that_are_not_finite(pd, library_class):
    box = pd.box(library_class.creator)
    for message in sorted({*library_class.messages, "nonsense"} - NOT_READ_WHOLE):
        for atoms in NEVER_VALID:
            assert box.send(message, *atoms) == [], (message, atoms)
            errors = pd.take_errors()
            assert len(errors) == 1, (message, atoms, errors)
            name, word, cause = errors[0].split(": ", 2)
            assert name == library_class.name and word in (message, "float") and cause, errors
            pd.wait(5000)  # The console holds back errors that follow each other closely.


@each_class
def test_every_flag_refuses_numbers_that_are_not_finite(pd, library_class):
    if library_class.creator != library_class.name:
        pytest.skip("it takes its arguments from the abstraction that holds it")
    for flag in [*library_class.flags, "-nonsense"]:
        for atoms in NEVER_VALID:
            assert pd.try_box(library_class.name, flag, *atoms) is None, (flag, atoms)
            assert pd.take_error().startswith(f"{library_class.name}: "), (flag, atoms)


@pytest.mark.parametrize("text, own", [
    ("obb 8 4", SIZES), ("shape.ellipse 8 4", SIZES), ("shape.circle 8", RADII),
    ("shape.poly 0 0 8 0 0 4", POINTS),
    ("shape.line 1 0 0 8 0", POINTS + RADII + ["closed", "closed x", "closed 1 1"]),
    ("shape.or", SHAPES), ("shape.and", SHAPES), ("shape.cut", SHAPES),
], ids=lambda value: value if isinstance(value, str) else "")
def test_shape_objects_refuse_bad_messages(pd, text, own):
    box = pd.box(text + " -pos 1000 0")
    if own is SHAPES:
        box.send(PART)
    assert_each_is_refused(pd, box, POSING + own, (0, 1), lambda: box.send("bang"))


def test_torus_wrap_refuses_bad_messages(pd):
    wrap = pd.box("torus.wrap 100 100")
    own = ["bang", "1", "1 x", "1 2 3", "area", "area 1 2 3", "area 1 1e40", "loose", "loose x"]
    assert_each_is_refused(pd, wrap, SHAPES + TOO_MANY_COPIES + own, (0,), lambda: wrap.send(PART))


def test_collide_refuses_bad_messages(pd):
    pair = pd.box("collide -wrap 100 100")
    pair.send("shape b 0 97 0 0 circle 1", inlet=1)
    pair.send(PART)
    own = ["1", "debounce 1", "debounce -1 0", "debounce 1 2 3", "sweep", "hot x"]
    assert_each_is_refused(pd, pair, COUPLE + own, (0, 1), lambda: pair.send("bang"))


def test_collide_tilde_refuses_bad_messages(pd):
    pair = pd.box("collide~ -wrap 100 100")
    pair.send("shape b 0 97 0 0 circle 1", inlet=3)
    pair.send(PART)
    assert_each_is_refused(pd, pair, COUPLE + ["bang"], (0, 3), lambda: None)
    pair.send("dsp")
    assert "dsp" in pd.take_error()
    assert list(pd.render(10, (pair, 1), (pair, 3))[-1]) == [1, -2]


def test_bad_arguments_give_one_error_and_no_object(pd):
    for text in [
        "obb 1", "obb 1 2 3", "obb x 1", "obb 1e40 1", "obb -what", "obb -size 1 2", "obb -pos 1",
        "obb -name", "obb -name 1", "obb -name -id 1", "obb -id 0.5", "obb -angle x", "obb -to",
        "obb -pivot 1", "obb 5 -scale 2 3",
        "obb -scale", "shape.circle 1 2", "shape.ellipse 1", "shape.poly 1 2 3",
        "shape.poly -regular 2 1", "shape.poly -star 5 1", "shape.poly -closed", "shape.line x",
        "shape.line 1 2", "shape.or 1", "shape.and -pos", "shape.cut x", "torus.wrap 1",
        "torus.wrap 1 2 3", "torus.wrap 1 2 -loose 1", "collide 1", "collide -wrap 1 2 3",
        "collide -wrap 1", "collide -release -1", "collide -debounce 1", "collide~ 1",
        "collide~ -sweep", "collide~ -wrap 1e40 1",
    ]:
        assert pd.try_box(text) is None, text
        (error,) = [line for line in pd.take_errors() if "couldn't create" not in line]
        assert error.startswith(text.split()[0] + ": "), text
    assert pd.box("obb").send("bang")[0][2] == 0


def test_a_stream_of_mistakes_does_not_bury_the_console(pd):
    box = pd.box("obb")
    for frame in range(1, 7 * 60):
        box.send("id", (-1) ** frame * (frame + 0.5) / 10 ** (frame % 8))
        box.send("pos", 1e10 * frame, 0)
        pd.wait(1000 / 60)
    assert [error.split(": ")[1] for error in pd.take_errors()] == ["id", "pos"] * (5 + 1)


def test_a_few_mistakes_of_one_kind_are_each_reported(pd):
    box = pd.box("obb")
    for _ in range(2):
        for inlet in (0, 1):
            for value in (0.5, 1.5):
                box.send("id", value, inlet=inlet)
                assert pd.take_error().endswith(f"not {value}")
        pd.wait(5000)


def test_distinct_mistakes_are_each_reported(pd):
    wrap = pd.box("torus.wrap")
    messages = ["area x 0 1 1", "area 0 0 x 1", "area 0 0 y 1", "area 1", "remove", "jump"]
    for message in messages:
        wrap.send(message)
    assert len(pd.take_errors()) == len(messages)


def test_names_are_plain_text_in_errors(pd):
    box = pd.box("obb")
    for name in ["%s%n", "[exit]", "{", "a;b"]:
        box.send("angle", name)
        assert f"'{name}'" in pd.take_error()
