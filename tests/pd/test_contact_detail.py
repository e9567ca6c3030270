"""`-detail` and `cross` against closed forms, and outlets that have no wire."""

import math

import numpy
import pytest
from world_helpers import BANG, EVENTS, GAP, GATE, HIT, changes, disc, near, touching_pair

HEXAGON = "poly 6 " + " ".join(
    f"{20 * math.cos(k * math.pi / 3):.5f} {20 * math.sin(k * math.pi / 3):.5f}" for k in range(6))
FRAME = "cut 2 poly 4 -20 0 0 -20 20 0 0 20 poly 4 -8 0 0 -8 8 0 0 8"


def ellipse_share(a, b, angle):
    """The share of an ellipse's length up to an eccentric angle, by summing short chords."""
    def length(end):
        angles = numpy.linspace(0, end, 20001)
        return numpy.hypot(*numpy.diff([a * numpy.cos(angles), b * numpy.sin(angles)])).sum()
    return length(angle) / length(2 * math.pi)


# A geometry, a point on it or nearest to the place meant, and ALONG there.
PLACES = [
    ("circle 10", 10, 0, 0), ("circle 10", 0, 12, 0.25), ("circle 10", -7, -7, 0.625),
    ("box 40 20", 20, 0, 0), ("box 40 20", 10, 10, 20 / 120), ("box 40 20", 20, -4, 116 / 120),
    ("ellipse 40 10", 20 * math.cos(1), 5 * math.sin(1), ellipse_share(20, 5, 1)),
    ("ellipse 4 60", 2 * math.cos(4), 30 * math.sin(4), ellipse_share(2, 30, 4)),
    ("line 2 0 50 0 -50 0", 30, 0, 0.2), ("line 2 3 50 0 -50 0", -60, 1, 1),
    ("line 3 2 0 0 30 0 30 10", 32, 5, 35 / 40), ("line 1 5 3 3", 8, 3, 0),
    (HEXAGON, -15, 8.66025, 2.5 / 6), ("poly 3 0 0 0 30 40 0", 20, 15, 55 / 120),
    ("poly 4 0 0 40 0 40 40 30 10", 40, 20, 60 / (80 + 2 * math.hypot(10, 30))),
    ("map 3 0 0 1 5 0 circle 10", 5 + 30 * math.cos(1), 10 * math.sin(1), 1 / (2 * math.pi)),
    ("map -1 0 0 1 0 0 box 40 20", -10, 10, 20 / 120),
    ("map 1 0 2 1 0 0 line 2 4 0 0 100 0", 38, 4, 0.3),
    ("map 2 0 0 2 0 0 map 0 1 -1 0 0 0 line 3 0 0 0 30 0 30 10", -10, 60, 35 / 40),
    (FRAME, 10, 10, 0.125), (FRAME, 4, -4, 0.875), ("map -3 0 0 1 0 0 " + FRAME, -30, 10, 0.125),
    ("loops 1 2 3 0 0 0 30 40 0 3 100 0 140 0 100 30", 120, 15, 25 / 120),
]


@pytest.mark.parametrize("scale", [1, 0.001])
def test_along(pd, scale):
    pair = pd.box("collide -detail")
    for geometry, x, y, along in PLACES:
        pair.send(f"shape a 0 {3 * scale} 0 90 map {scale} 0 0 {scale} 0 0 {geometry}", inlet=1)
        pair.send("shape b 0", (3 - y) * scale, x * scale, 0, "circle", 0)
        assert pair.take(EVENTS)[-1][-1] == pytest.approx(along, abs=1e-4), geometry


def test_a_playhead_reports_where_it_crosses_a_string(pd):
    pair = pd.box("collide -detail")
    pair.send("shape h 0 160 150 0 line 2 0 0 -150 0 150", inlet=1)
    pair.send("shape s 0 200 150 0 line 2 0 -100 -80 100 80")
    assert pair.take(HIT) == [near(0, 160, 118, 0, 0, 0, 0, 0.3, 118 / 300)]
    pair.send("detail 0")
    pair.send("bang")
    begin, stay = pair.take(EVENTS)
    assert (len(begin), len(stay), stay[5:7]) == (15, 11, near(160, 118))


@pytest.mark.parametrize("spin, slide", [(0, 100), (1, 0), (-1, 200), (3, 200)])
def test_a_ball_slides_unless_it_rolls(pd, spin, slide):
    pair = pd.box("collide -detail")
    pair.send("shape floor 0 0 20 0 box 200 20", inlet=1)
    for x in (0, 1):
        pd.wait(10)
        pair.send("shape ball 0", x, 0, math.degrees(spin * x / 10), "circle", 10)
    assert pair.take(EVENTS)[-1][-5:-2] == near(0, slide, 0, within=0.01)


@pytest.mark.parametrize("flags", ["-sweep", "-exact"])
def test_a_swept_begin_has_the_detail_of_the_first_touch(pd, flags):
    world = pd.box(f"collide.world w -rate 0 -detail {flags}")
    plain, watch = pd.box("collide.watch w"), pd.box("collide.watch w string pick -detail")
    world.send("shape string 0 0 0 0 line 2 0 0 0 100 0")
    disc(world, "pick", 0, 0, -45)
    world.send("bang")
    pd.wait(100)
    world.send("pos pick 0 60 35")
    world.send("bang")
    pd.wait(100)
    assert world.take()[0][5:] == near(30, 0, 0, 1, 0, 800, 600, 0, 0.25, 0.3)
    assert watch.take(HIT) == [near(800, 30, 0, 0, 0, 600, 0, 0.3, 0.25)]
    assert watch.take(EVENTS)[0][-2:] == near(0.3, 0.25)
    assert len(plain.take(HIT)[0]) == 5 and len(plain.take(EVENTS)[0]) == 11


def test_a_watch_has_detail_in_its_stays_and_when_it_is_late(pd, world):
    touching_pair(world)
    watch = pd.box("collide.watch w b a -detail")
    watch.send("stay 1")
    pd.wait(0)
    world.send("bang")
    begin, _, stay = watch.take(EVENTS)
    assert begin[-4:] == stay[-4:] == near(0, 0, 0.5, 0)
    assert len(world.take()[0]) == 11


# cross

def crossings(query, text):
    count, *hits = query.send("cross " + text)
    assert count == (len(hits),)
    return [hit[1:] for hit in hits]


def test_cross_lists_each_crossing_nearest_first(pd, world):
    disc(world, "ball", 0, 50, 0, radius=10)
    world.send("shape wave 1 0 0 0 line 3 4 45 -10 45 10 85 -30")
    assert crossings(pd.box("collide.query w"), "0 0 100 0") == [
        near("ball", 0, 40, 0, -1, 0, 40, 0.5),
        near("wave", 1, 45, 0, -1, 0, 45, 10 / (20 + 40 * 2 ** 0.5)),
        near("wave", 1, 55, 0, -0.5 ** 0.5, -0.5 ** 0.5, 55,
             (20 + 10 * 2 ** 0.5) / (20 + 40 * 2 ** 0.5)),
        near("ball", 0, 60, 0, 1, 0, 60, 0)]
    assert crossings(pd.box("collide.query w ball"), "50 0 50 30") == [
        near("ball", 0, 50, 10, 0, 1, 10, 0.25)]


@pytest.mark.parametrize("geometry, distances", [
    ("poly 4 -10 0 0 -10 10 0 0 10", [40, 60]), ("poly 3 0 0 5 9 -5 9", [50]),
    ("line 3 0 0 -9 0 0 5 9", [50]), ("line 2 0 0 0 0 9", [50]), ("line 2 0 -5 0 5 0", [45, 55]),
    ("line 5 1 10 0 0 10 -10 0 0 -10 10 0", [40, 60]), ("map 1 0 0 1 0 5 circle 5", [50]),
    ("circle 0", [50]), ("circle 200", []), ("and 2 box 1 1 map 1 0 0 1 9 0 box 1 1", []),
    ("cut 2 circle 20 box 10 10", [30, 45, 55, 70]), ("box 100 4", [0, 100])])
def test_corners_ends_and_tangents_count_once(pd, world, geometry, distances):
    world.send("shape a 0 50 0 0 " + geometry)
    hits = crossings(pd.box("collide.query w"), "0 0 100 0")
    assert tuple(hit[6] for hit in hits) == near(*distances)


def test_cross_goes_round_a_torus(pd):
    world, query = pd.box("collide.world w -wrap 100 100"), pd.box("collide.query w")
    world.send("shape a 0 98 0 0 box 10 10")
    assert [(hit[2], hit[3], hit[6]) for hit in crossings(query, "0 99 250 99")] == [
        near(distance % 100, 99, distance) for distance in (3, 93, 103, 193, 203)]
    assert crossings(query, "3 99 3 99") == []
    assert query.send("cross 0 0 1e6 0") == [] and "too long" in pd.take_error()


def test_a_shape_query_answers_with_a_point_of_both(pd, world):
    world.send("shape s 0 200 150 0 line 2 0 -100 -80 100 80")
    hit = pd.box("collide.query w").send("shape h 0 160 150 0 line 2 0 0 -150 0 150")[1]
    assert hit[3:5] == near(160, 118)


# Outlets with no wire

def wired_only_at(pd, text, outlet):
    """A box in a subpatch that is sent `in`, and a [receive] of what one of its outlets sends."""
    pd.box("pd room")
    for message in [f"obj 0 0 {text}", "obj 0 0 r in", "obj 0 0 s out", "obj 0 0 r right",
                    "connect 1 0 0 0", f"connect 0 {outlet} 2 0",
                    *["connect 3 0 0 1"] * (text.split()[0] == "collide")]:
        pd.send("pd-room", message)
    return pd.receive("out")


@pytest.mark.parametrize("outlet", [BANG, GATE, HIT, GAP, EVENTS])
@pytest.mark.parametrize("flags", ["-detail", "-sweep -release 3"])
def test_each_outlet_of_collide_says_the_same_alone(pd, outlet, flags):
    alone, full = wired_only_at(pd, f"collide {flags}", outlet), pd.box(f"collide {flags}")
    pd.send("right", "shape b 0 0 0 0 box 10 10")
    full.send("shape b 0 0 0 0 box 10 10", inlet=1)
    for x in (30, 9, 2, 12, 30, -30, -10):
        pd.wait(10)
        pd.send("in", f"shape a 0 {x} 1 0 circle 5")
        full.send(f"shape a 0 {x} 1 0 circle 5")
    assert alone.take() == full.take(outlet) != []


@pytest.mark.parametrize("outlet", range(6))
@pytest.mark.parametrize("flags", ["-detail -near 5", "-min 50"])
def test_each_outlet_of_a_watch_says_the_same_alone(pd, outlet, flags):
    """The two worlds are apart, so that no other listener has the contact measured."""
    text = "collide.watch {} b a -voices 1 " + flags
    alone = wired_only_at(pd, text.format("v"), outlet)
    pd.send("pd-room", "obj 0 0 collide.world v -rate 0")
    pd.send("pd-room", "connect 3 0 4 0")
    world, full = pd.box("collide.world w -rate 0"), pd.box(text.format("w"))
    for x in (30, 9, 2, 12, 30, 10.1, 9.9):
        pd.wait(10)
        for message in ("shape b 0 0 0 0 box 10 10", f"shape a 0 {x} 1 0 circle 5", "bang"):
            pd.send("right", message)
            world.send(message)
    assert alone.take() == full.take(outlet) != []


def test_a_wire_that_is_made_while_a_begin_waits_gets_its_numbers(pd):
    alone = wired_only_at(pd, "collide.world w -rate 0 -exact", 1)
    for message in ("shape a 1 0 0 0 circle 5", "shape b 2 20 0 0 circle 5", "bang"):
        pd.send("in", message)
    pd.wait(100)
    pd.send("in", "pos b 2 8 0")
    pd.send("in", "bang")
    pd.send("pd-room", "connect 0 0 2 0")
    pd.wait(100)
    events = alone.take()
    assert changes(events) == [("begin", "a", 1, "b", 2)] and events[0][5:9] == near(5, 0, 1, 0)


def test_a_query_counts_the_same_without_its_hits(pd, world):
    alone, full = wired_only_at(pd, "collide.query w", 1), pd.box("collide.query w")
    touching_pair(world)
    for text in ("point 4 0", "point 4 4.9", "point 20 0 8", "shape p 0 -5 0 0 box 2 2",
                 "ray 20 0 -20 0", "cross 20 0 -20 0"):
        pd.send("in", text)
        full.send(text)
    assert alone.take() == full.take(1) == [(2,), (0,), (1,), (1,), (2,), (4,)]
