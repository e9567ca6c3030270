"""The help topics about detail, timing and crossings show what their text says."""

import math

import pytest
from harness import ROOT
from world_helpers import BANG, GAP, GATE, HIT


def topic(pd, name, title):
    return pd.open(ROOT / f"help/{name}-help.pd").find(f"pd {title}").inside()


def watches(window):
    return window.find_all("collide.watch")


def test_the_bow_reports_its_place_on_the_string(pd):
    window = topic(pd, "collide", "detail")
    numbers = window.find("unpack")
    window.find("shape.view").click(200, 120)
    first, second = math.hypot(170, 80), math.hypot(170, 40)
    assert numbers.take(3)[-1][0] == pytest.approx(first / (first + second), abs=1e-4)


def test_the_hexagon_names_the_side_that_was_hit(pd):
    window = topic(pd, "collide.watch", "detail")
    (watch,), side = watches(window), window.find("int")
    pd.wait(8000)
    expected = [math.atan2(y - 120, x - 200) % math.tau // (math.tau / 6)
                for _, x, y, *_ in watch.take(HIT)]
    assert [number for (number,) in side.take()] == expected and len(set(expected)) > 2


def test_the_flags_leave_out_some_bounces(pd):
    boxes = watches(topic(pd, "collide.watch", "fewer-hits"))
    pd.wait(8000)
    every, hard, spaced = [len(box.take(BANG)) for box in boxes]
    assert every > hard > 1 and every > spaced > 1


def test_the_dwell_waits_and_the_hold_stays_on(pd):
    window = pd.open(ROOT / "help/collide.watch-help.pd")
    _, dwelling = watches(window.find("pd dwell").inside())
    plain, holding = watches(window.find("pd hold").inside())
    pd.wait(4500)
    assert [gate.time for gate in dwelling.take(GATE)] == [pytest.approx(1500, abs=20)]
    assert len(plain.take(GATE)) > 6 and holding.take(GATE) == [(1,)]


def test_the_gap_goes_far_when_the_guest_vanishes(pd):
    window = topic(pd, "collide.watch", "nearness")
    (watch,) = watches(window)
    pd.wait(50)
    window.find("remove guest", kind="msg").click()
    pd.wait(50)
    *_, last_near, far = watch.take(GAP)
    assert last_near < far == (150,)


def test_the_playhead_marks_each_crossing(pd):
    window = topic(pd, "collide.query", "cross")
    count = window.find("collide.query")
    window.find("hsl").send(130)
    pd.wait(0)
    assert count.take(1) == [(7,)]
    assert window.find("collide.world").send("status")[0][1] == 3 + 1 + 7
