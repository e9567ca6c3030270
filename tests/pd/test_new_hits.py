"""Hits off centre, and hits at a new place of an open solid contact, as a patch hears them."""

from collections import Counter
from math import degrees, sin

import pytest
from physics import SPIN, VY, Stage
from pytest import approx
from world_helpers import BANG, EVENTS, GATE, changes, follow

SPEED = 10  # its place in a `begin`


def slide_to_and_fro(pd, flags=""):
    """A ball lands in a box, and slides into its sides at 300, 240 and 192.

    The hits come after 0.63, 2.22 and 4.2 seconds. Returns the stage and a watch.
    """
    stage = Stage(pd, "shape wall 0 0 0 0 cut 2 box 420 420 box 400 400, gravity 0 980,"
                      "bounce ball wall 0.8")
    watch = pd.box(f"collide.watch w ball wall {flags}")
    stage.add("ball", 0, 0, 180, "circle 10", (300, 0))
    stage.send("bounce ball wall 0")
    stage.play(0.3)
    stage.send("bounce ball wall 0.8")
    return stage, watch


def kinds(messages):
    return [message[0] for message in changes(messages)]


@pytest.mark.parametrize("exact", [0, 1])
def test_each_side_of_a_box_sends_an_end_and_then_a_begin(pd, exact):
    stage, _ = slide_to_and_fro(pd)
    stage.send(f"exact {exact}")
    events = stage.play(4.5)
    assert kinds(events) == ["end", "begin"] * 3
    assert [begin[SPEED] for begin in events[1::2]] == approx([300, 240, 192], rel=1e-3)
    assert [end.time for end in events[::2]] == [begin.time for begin in events[1::2]]


# The ball lands at a speed of 140, after 0.14 seconds.
@pytest.mark.parametrize("flags, hits", [
    ("", 3),
    ("-min 100", 3),
    ("-holdoff 100", 3),
    ("-holdoff 1000", 2),
    ("-holdoff 9000", 0),
    ("-dwell 50", 0),
    ("-hold 1", 0),
])
def test_a_watch_that_would_keep_a_new_hit_back_keeps_its_gate_open(pd, flags, hits):
    stage, watch = slide_to_and_fro(pd, flags)
    stage.play(4.5)
    assert kinds(watch.take(EVENTS)) == ["begin"] + ["end", "begin"] * hits
    assert len(watch.take(BANG)) == 1 + hits
    assert watch.take(GATE) == [(1,)] + [(0,), (1,)] * hits
    stage.send("remove ball")
    pd.wait(10)
    assert (kinds(watch.take(EVENTS)), watch.take(GATE)) == (["end"], [(0,)])


def test_a_new_hit_that_is_too_soft_for_a_watch_leaves_its_contact_unbroken(pd):
    stage, watch = slide_to_and_fro(pd)
    watch.send("min 200")
    stage.play(4.5)
    assert kinds(watch.take(EVENTS)) == ["begin"] + ["end", "begin"] * 2
    stage.send("remove ball")
    assert watch.take(EVENTS)[0][5] == approx(4800 - 2217, abs=20)


@pytest.mark.parametrize("upright", [0, 1])
def test_a_hit_off_centre_turns_a_body_with_no_friction_unless_it_is_upright(pd, upright):
    stage = Stage(pd, f"shape peg 0 20 20 0 circle 2, bounce bar peg 1, upright bar {upright}")
    stage.add("bar", 0, 0, 0, "box 60 10", (0, 100))
    stage.play(0.2)
    turning = 0 if upright else 12 / (60 ** 2 + 10 ** 2)
    change = 200 / (1 + 20 ** 2 * turning)
    assert stage.state("bar")[[VY, SPIN]] == approx([100 - change, -degrees(change * 20 * turning)],
                                                    abs=0.01)


def test_a_pair_in_a_crowd_begins_at_most_once_in_a_step(pd):
    stage = Stage(pd, "shape wall 0 0 0 0 cut 2 box 160 140 box 132 112, gravity 0 500,"
                      "bounce ball * 0.9")
    for index in range(30):
        stage.add("ball", index, index % 6 * 21.6 - 54, 44 - index // 6 * 21.6, "circle 10.5")
    open_pairs = follow(set(), stage.play(0.5))
    for seconds in stage.steps(1):
        stage.send(f"pos wall 0 {10 * sin(36 * seconds)} 0")
    events = stage.world.take()
    follow(open_pairs, events)
    begins = Counter((event.time, event[1:5]) for event in events if event[0] == "begin")
    assert len(begins) > 100 and set(begins.values()) == {1}
