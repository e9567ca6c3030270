"""[shape.outline]: its lists against closed forms."""

import math

import numpy
import pytest
from pytest import approx

L_SHAPE = "poly 6 0 0 4 0 4 1 1 1 1 3 0 3"
RING = "cut 2 circle 10 circle 6"


def lists(outline, geometry, pose="0 0 0"):
    """What the left outlet sends for a shape, each as rows of x and y."""
    sent = outline.send(f"shape thing 0 {pose} {geometry}")
    return [numpy.reshape(message, (-1, 2)) for message in sent if message.outlet == 0]


def area(points):
    x, y = points.T
    return (x @ numpy.roll(y, -1) - y @ numpy.roll(x, -1)) / 2


def corners(points):
    return sorted(map(tuple, numpy.round(points, 4) + 0.0))


def polygon_area(sides, radius):
    return sides / 2 * radius**2 * math.sin(2 * math.pi / sides)


@pytest.mark.parametrize("selector", ["shape", "ghost", "list shape", "list 3 shape"])
def test_the_placement_comes_first_and_the_loop_is_posed(pd, selector):
    placement, loop = pd.box("shape.outline").send(f"{selector} bar 7 10 20 90 box 6 2")
    assert (placement.outlet, placement) == (1, ("list", "bar", 7, 10, 20, 90))
    assert loop.outlet == 0
    assert corners(numpy.reshape(loop, (-1, 2))) == [(9, 17), (9, 23), (11, 17), (11, 23)]


def test_a_positive_angle_turns_x_toward_y(pd):
    [loop] = lists(pd.box("shape.outline"), "poly 3 0 0 4 0 0 2", "100 200 30")
    root = math.sqrt(3)
    assert corners(loop) == corners([(100, 200), (100 + 2 * root, 202), (99, 200 + root)])


AREAS = [
    ("box 6 -2", [12]),
    ("circle 10", [polygon_area(64, 10)]),
    ("ellipse 20 8", [polygon_area(64, 1) * 40]),
    ("poly 3 0 0 0 2 4 0", [4]),
    (L_SHAPE, [6]),
    (f"map -2 0 1 3 5 5 {L_SHAPE}", [36]),
    ("poly 4 0 0 2 2 2 0 0 2", [1, 1]),
    ("line 2 1 0 0 10 0", [20 + polygon_area(64, 1)]),
    ("or 2 box 10 2 box 2 10", [36]),
    ("and 2 box 10 2 box 2 10", [4]),
    ("cut 2 box 10 10 box 4 4", [-16, 100]),
    ("or 2 cut 2 box 10 10 box 4 4 box 1 1", [-16, 1, 100]),
    (RING, [-polygon_area(64, 6), polygon_area(64, 10)]),
    ("cut 2 box 2 2 box 4 4", []),
]


def test_outer_loops_have_positive_area_and_holes_negative(pd):
    outline = pd.box("shape.outline")
    for geometry, areas in AREAS:
        found = sorted(map(area, lists(outline, geometry, "3 -4 25")))
        assert found == approx(areas, rel=1e-3), geometry


def test_triangles_are_positive_and_add_up_to_the_area(pd):
    outline = pd.box("shape.outline -triangles")
    for geometry, areas in AREAS:
        triangles = lists(outline, geometry, "3 -4 25")
        assert all(len(triangle) == 3 and area(triangle) > -1e-5 for triangle in triangles)
        assert sum(map(area, triangles)) == approx(sum(areas), rel=1e-3), geometry


def test_no_triangle_lies_in_a_hole(pd):
    triangles = lists(pd.box("shape.outline -triangles"), RING, "50 0 0")
    distances = [numpy.hypot(*(triangle.mean(axis=0) - (50, 0))) for triangle in triangles]
    assert 5.9 < min(distances) and max(distances) < 10


@pytest.mark.parametrize("segments", [3, 12, 200])
def test_segments_are_the_points_of_a_full_circle(pd, segments):
    [loop] = lists(pd.box("shape.outline -segments", segments), "circle 5", "1 2 40")
    assert len(loop) == segments
    assert numpy.hypot(*(loop - (1, 2)).T) == approx(5, rel=1e-5)
    assert area(loop) == approx(polygon_area(segments, 5), rel=1e-5)


def test_settings_apply_to_a_geometry_seen_before(pd):
    outline = pd.box("shape.outline")
    assert [len(loop) for loop in lists(outline, "circle 5")] == [64]
    outline.send("segments 8")
    assert [len(loop) for loop in lists(outline, "circle 5")] == [8]
    outline.send("triangles 1")
    assert {len(loop) for loop in lists(outline, "circle 5")} == {3}
    outline.send("triangles 0")
    assert [len(loop) for loop in lists(outline, "circle 5")] == [8]


def test_a_string_goes_there_and_back_and_a_point_is_one_point(pd):
    outline = pd.box("shape.outline")
    [string] = lists(outline, "line 3 0 0 0 4 0 4 3")
    assert corners(string) == [(0, 0), (4, 0), (4, 0), (4, 3)] and area(string) == 0
    assert corners(*lists(outline, "circle 0", "5 6 0")) == [(5, 6)]


def test_many_bodies_keep_their_own_geometry(pd):
    outline = pd.box("shape.outline")
    for number in [*range(1, 150)] * 2:
        _, loop = outline.send(f"shape bar {number} 0 0 0 box {number} 2")
        assert area(numpy.reshape(loop, (-1, 2))) == 2 * number


def test_more_ellipses_than_the_cache_holds_keep_their_own_geometry(pd):
    outline = pd.box("shape.outline")
    for width in [*range(1, 600)] * 2:
        loop, = lists(outline, f"ellipse {width} 2")
        assert area(loop) == approx(polygon_area(64, 1) * width / 2, rel=1e-4)


def test_what_travels_with_shapes_passes_in_silence(pd):
    outline = pd.box("shape.outline")
    for message in ["remove ball 1", "remove ball", "clear", "jump ball 1"]:
        assert outline.send(message) == []


def test_a_shape_sent_from_downstream_does_not_disturb_the_one_under_way(pd):
    outline = pd.box("shape.outline")
    answer = pd.message("shape inner 0 0 0 0 box 1 1")
    outline.connect(pd.box("list trim"), outlet=1).connect(pd.box("route thing")).connect(answer)
    answer.connect(outline)
    assert [area(loop) for loop in lists(outline, "box 3 3")] == [1, 9]


@pytest.mark.parametrize("message, cause", [
    ("segments 2", "N"), ("segments 8.5", "N"), ("segments", "N"), ("segments 8 9", "segments"),
    ("triangles yes", "triangles"), ("shape a 0 0 0 0", "GEOMETRY"), ("shape a 0 0 0 0 egg", "egg"),
    ("ghost a 0 1e40 0 0 circle 1", "X"), ("bang", "bang"), ("clear 1", "clear"),
])
def test_a_bad_message_gets_one_error_and_changes_nothing(pd, message, cause):
    outline = pd.box("shape.outline -segments 12")
    assert outline.send(message) == []
    error = pd.take_error()
    assert error.startswith("shape.outline: ") and cause in error
    assert [len(loop) for loop in lists(outline, "circle 5")] == [12]


@pytest.mark.parametrize("arguments", ["5", "-segments", "-segments 0", "-segments many", "-loops"])
def test_bad_arguments_get_one_error_and_no_object(pd, arguments):
    assert pd.try_box(f"shape.outline {arguments}") is None
    assert pd.take_error().startswith("shape.outline: ")
