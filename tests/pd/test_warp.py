"""[shape.warp], against the closed form of a camera that looks along a floor."""

import math

import numpy
import pytest
from pytest import approx

from outlines import distances_to_loop, loops_of

# The camera sees the floor's point (u, v) at x = u / v and y = 1 / v, so the horizon is y = 0.
FROM = "-1 1 1 1 0.25 0.25 -0.25 0.25"
ONTO = "-1 1 1 4"
CAMERA = f"shape.warp -from {FROM} -onto {ONTO}"
TURN = numpy.linspace(0, 2 * math.pi, 4000)
CIRCLE = numpy.column_stack([numpy.cos(TURN), numpy.sin(TURN)])


def on_floor(points):
    x, y = numpy.transpose(points)
    return numpy.column_stack([x / y, 1 / y])


def assert_same_outline(loop, true_points):
    size = math.hypot(*numpy.ptp(true_points, axis=0))
    assert distances_to_loop(true_points, loop).max() < 1e-3 * size
    assert distances_to_loop(loop, true_points[:-1]).max() < 1e-3 * size


def corners_of(messages):
    return [number for message in messages if message[1] == "corner" for number in message[3:5]]


def test_points_map_both_ways(pd):
    warp, inverse = pd.box(CAMERA), pd.box(CAMERA + " -inverse")
    for point in numpy.random.default_rng(1).uniform((-3, 0.01), (3, 3), (50, 2)):
        [expected] = on_floor([point])
        assert warp.send(point) == [approx(expected, rel=1e-6)]
        assert inverse.send(expected) == [approx(point, rel=1e-6)]


@pytest.mark.parametrize("flags, expected", [
    ("", (0.25, 0.5)), ("-onto 600 400", (150, 200)), ("-onto 600 0 0 400 -from 2 2", (525, 100)),
    ("-onto 0 0 0 8 8 8 8 0", (4, 2)), ("-onto 4e-9 4e-9", (1e-9, 2e-9)),
])
def test_corners_and_areas(pd, flags, expected):
    assert pd.box(f"shape.warp {flags}").send("0.25 0.5") == [approx(expected, rel=1e-6, abs=0)]


def test_a_polygon_keeps_its_points_in_order_and_loses_its_angle(pd):
    [shape] = pd.box(CAMERA).send("shape a 7 0.5 0.5 90 poly 3 0.25 0 0 0.125 -0.25 0")
    assert shape[:6] == ("shape", "a", 7, 1, 2, 0)
    assert loops_of(shape)[0] == approx(on_floor([(0.5, 0.75), (0.375, 0.5), (0.5, 0.25)]))


@pytest.mark.parametrize("geometry, radii", [
    ("circle 0.1", (0.1, 0.1)), ("circle 0.495", (0.495, 0.495)), ("ellipse 4 0.5", (2, 0.25)),
    ("map 0.02 0 0 0.3 0 0 circle 1", (0.02, 0.3)), ("circle 0.001", (0.001, 0.001)),
])
def test_curves_keep_their_true_outlines(pd, geometry, radii):
    [shape] = pd.box(CAMERA).send(f"ghost a 0 1 0.5 0 {geometry}")
    assert shape[0] == "ghost"
    assert_same_outline(loops_of(shape)[0], on_floor(CIRCLE * radii + (1, 0.5)))


def test_a_hole_stays_a_hole(pd):
    [shape] = pd.box(CAMERA).send("shape a 0 0 0.5 0 cut 2 circle 0.3 circle 0.2")
    _, outer = sorted(loops_of(shape), key=lambda loop: numpy.ptp(loop[:, 1]))
    assert_same_outline(outer, on_floor(0.3 * CIRCLE + (0, 0.5)))
    world, query = pd.box("collide.world w"), pd.box("collide.query w")
    world.send(*shape)
    assert [query.send("point", 0, v)[0] for v in (2, 4, 5.1)] == [(0,), (1,), (0,)]


def test_points_and_strings_stay_points_and_strings(pd):
    warp = pd.box(CAMERA)
    assert warp.send("shape a 0 1 0.5 30 circle 0") == [("shape", "a", 0, 2, 2, 0, "circle", 0)]
    [string] = warp.send("shape a 0 0 0.5 0 line 2 0 1 0.5 1 0")
    assert string[6:] == ("line", 2, 0, 1, -1, 2, 0)


@pytest.mark.parametrize("geometry, hits", [
    ("box 1 2", {(0, 1): 1, (0, 900): 1, (49, 100): 1, (51, 100): 0, (0, 0.6): 0, (0, -5): 0}),
    ("circle 1", {(0, 1): 1, (0, 900): 1, (86, 100): 1, (89, 100): 0, (0, -5): 0}),
    ("line 3 0 -0.5 0 -0.5 -1 0.5 0", {(-50, 100): 1, (1, 100): 1, (-25, 100): 0, (0, -2): 0}),
])
def test_what_lies_beyond_the_horizon_is_cut_off(pd, geometry, hits):
    warp, query = pd.box(CAMERA), pd.box("collide.query w")
    warp.connect(pd.box("collide.world w"))
    warp.send(f"shape a 0 0 0.5 0 {geometry}")
    assert {point: query.send("point", *point, 0.02)[0][0] for point in hits} == hits


@pytest.mark.parametrize("y", [0, -1])
def test_a_position_beyond_the_horizon_is_removed(pd, y):
    warp = pd.box(CAMERA)
    assert warp.send(f"shape a 3 0 {y} 0 circle 5") == [("remove", "a", 3)]
    assert warp.send(f"jump a 3 0 {y}") == [("remove", "a", 3)]
    assert warp.send(f"ghost a 3 0 {y} 0 circle 5") == warp.send("list", 0, y) == []


def test_a_pointer_that_lets_go_beyond_the_horizon_still_lets_go(pd):
    warp = pd.box(CAMERA)
    for message in ("down 1 0 1", "down 2 0 -1", "drag 1 1 0.5", "drag 1 1 -1", "up 1 1 -1",
                    "up 2 0 -1"):
        warp.send(message)
    assert warp.take() == [("down", 1, 0, 1), ("drag", 1, 2, 2), ("up", 1, 2, 2)]


def test_other_messages_pass_through(pd):
    warp = pd.box(CAMERA)
    for message in [("remove", "a", 1), ("remove", "a"), ("clear",), ("jump", "a", "*"),
                    ("alive", "a", 1, 2), ("alive", "a")]:
        assert warp.send(*message) == [message]
    assert warp.send("jump a 1 1 0.5 45") == [("jump", "a", 1, 2, 2)]


def test_bodies_outlast_the_warp_and_leave_with_their_sender(pd, world):
    tracer, warp = pd.box("shape.trace 2 2 -min 0"), pd.box("shape.warp")
    tracer.connect(warp).connect(world)
    tracer.send("1 1 1 1")
    for box, left in [(warp, [("blob", 0)]), (tracer, [])]:
        box.delete()
        pd.wait()
        assert [message[1:3] for message in world.send("dump") if message[0] == "shape"] == left


def test_the_mouse_moves_the_nearest_corner_and_keeps_hold_of_it(pd):
    warp = pd.box("shape.warp -from 100 100 -onto 10 10")
    assert warp.send("drag 0 5 5", inlet=1) == []
    warp.send("down 0 90 10", inlet=1)
    assert warp.send("drag 0 -50 120", inlet=1) == []
    shapes = warp.send("up 0 30 5", inlet=1)
    assert corners_of(shapes) == [0, 0, 30, 5, 100, 100, 0, 100]
    assert shapes[-1] == ("shape", "outline", 0, 0, 0, 0, "line", 5, 0, *corners_of(shapes), 0, 0)
    assert {shape.outlet for shape in shapes} == {1}
    assert warp.send("drag 0 80 0", inlet=1) == []
    assert warp.send("30 5") == [approx((10, 0), abs=1e-6)]
    assert corners_of(warp.send("corner 3 -5 90"))[6:] == [-5, 90]


@pytest.mark.parametrize("message, cause", [
    ("from 0 0 1 0 0 1 1 1", "cross"), ("onto 0 0 1 1 2 2 0 1", "line"), ("onto 0 5", "line"),
    ("corner 0 0.1 0.3", "inside"), ("corner 4 0 0", "from 0 to 3"), ("from 1 2 3", "8 numbers"),
    ("write missing/corners.txt", "missing/corners.txt"), ("read missing.txt", "missing.txt"),
    ("shape a 0 0 1 0 box 1e9 1.9", "limit"),
])
def test_bad_messages_change_nothing(pd, message, cause):
    warp = pd.box(CAMERA)
    assert warp.send(message) == []
    assert cause in pd.take_error()
    assert warp.send("1 0.5") == [(2, 2)]


def test_a_calibration_comes_back_to_the_last_digit(pd):
    warp, later = pd.box(CAMERA), pd.box("shape.warp")
    corners = warp.send("corner 2", 1 / 3, 0.2345678)
    warp.send("write corners.txt")
    assert later.send("read corners.txt") == corners
    assert later.send("0.3 0.7") == warp.send("0.3 0.7")
    assert [path.name for path in pd.folder.iterdir()] == ["corners.txt"]


@pytest.mark.parametrize("text", [
    f"from {FROM};\nonto -1 1 1 1 1 4 -1 4;\n",
    f"\ufeff# The hall; from the door\r\n\r\nonto -1 1 1 1\r\n1 4 -1 4\r\nfrom\t{FROM}",
])
def test_saved_and_typed_files_are_read(pd, text):
    (pd.folder / "corners.txt").write_bytes(text.encode())
    warp = pd.box("shape.warp")
    warp.send("read corners.txt")
    assert warp.send("1 0.5") == [(2, 2)]


@pytest.mark.parametrize("data, cause", [
    (b"", "not a calibration"), (b"shape a 0 0 0 0 circle 1;", "not a calibration"),
    (b"from 0 0 2 0 2 2 0 2;", "not a calibration"), ("from".encode("utf-16"), "UTF-8"),
    (b"from 0 0 2 0 2 2 0 2; onto 5 5 9 9", "'onto' needs 8 numbers but has 4"),
    (b"from 0 0 2,5 0 2 2 0 2;", "comma"), (b"from 0 0 2 0 0 2 2 2;", "cross"),
])
def test_a_bad_file_changes_nothing(pd, data, cause):
    (pd.folder / "corners.txt").write_bytes(data)
    warp = pd.box(CAMERA)
    assert warp.send("read corners.txt") == []
    assert cause in pd.take_error()
    assert warp.send("1 0.5") == [(2, 2)]
