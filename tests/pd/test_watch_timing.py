"""`-min`, `-holdoff`, `-dwell`, `-hold` and `-far` of [collide.watch]."""

import random
from itertools import product

import pytest
from world_helpers import (BANG, EVENTS, GAP, GATE, HIT, VOICES, answer, changes, disc, follow,
                           near, touching_pair)


def timeline(watch):
    return [(event[0], round(event.time, 3)) for event in watch.take(EVENTS)
            if event[0] in ("begin", "end")]


def visit(world, *spans):
    """Makes a 1 and b 2 touch for each span of times, and lets a second pass."""
    for start, stop in spans:
        world.pd.wait_until(start)
        touching_pair(world)
        world.pd.wait_until(stop)
        world.send("remove b")
    world.pd.wait(1000)


def test_a_slow_contact_reaches_no_outlet(pd, world):
    watch = pd.box("collide.watch w -min 150 -voices 2")
    watch.send("stay 1")
    disc(world, "a", 1, 0)
    for x in (10.5, 9.5, 2, 11):
        disc(world, "b", 2, x)
        world.send("bang")
        pd.wait(10)
    assert watch.take() == []
    disc(world, "b", 2, 9)
    world.send("bang")
    assert (watch.take(HIT), watch.take(GAP)) == ([near(200, 4.5, 0, 1, 2)], [near(-1)])


def test_a_holdoff_counts_from_each_pairs_last_reported_begin(pd, world):
    watch = pd.box("collide.watch w -holdoff 100")
    visit(world, (0, 10), (60, 70), (100, 110), (190, 400))
    assert timeline(watch) == [("begin", 0), ("end", 10), ("begin", 100), ("end", 110)]
    touching_pair(world)
    disc(world, "b", 3, -8)
    world.send("bang")
    assert len(watch.take(BANG)) == 4


def test_passers_by_do_not_add_up_to_a_dwell(pd, world):
    watch = pd.box("collide.watch w zone -dwell 100")
    disc(world, "zone", 0, 0, radius=100)
    for visitor in range(5):
        disc(world, "visitor", visitor, 20 * visitor)
        world.send("remove visitor", visitor - 2)
        world.send("bang")
        pd.wait(40)
    assert watch.take() == []
    pd.wait(25)
    world.send("clear")
    begin, _, end, _ = watch.take(EVENTS)
    assert (begin[4], begin.time, end[4:]) == (3, pytest.approx(220), near(3, 105))


def test_a_hold_bridges_a_lost_frame(pd, world):
    watch = pd.box("collide.watch w -hold 50 -voices 2")
    visit(world, (0, 100), (130, 200))
    begin, _, end, _ = watch.take(EVENTS)
    assert (begin.time, end.time, end[5]) == near(0, 250, 200)
    assert [(*note[:2], note.time) for note in watch.take(VOICES)] == [(0, 1, 0), near(0, 0, 250)]
    assert watch.take(GATE) == [(1,), (0,)]


def test_a_hold_bridges_a_dwell_but_does_not_lengthen_a_short_visit(pd, world):
    watch = pd.box("collide.watch w -dwell 100 -hold 200")
    visit(world, (0, 50), (1000, 1050), (1080, 1150), (2000, 2050), (2150, 2160))
    assert timeline(watch) == [("begin", 1100), ("end", 1350), ("begin", 2150), ("end", 2360)]


@pytest.mark.parametrize("ending", ["flush", "clear", "deletion", "hold 0"])
def test_what_cuts_a_hold_short(pd, world, ending):
    watch = pd.box("collide.watch w a b -hold 500")
    disc(world, "b", 3, -8)
    touching_pair(world)
    world.send("remove b 3")
    if ending == "hold 0":
        world.send("remove b 2")
    pd.wait(20)
    if ending == "deletion":
        world.delete()
    else:
        (watch if ending == "hold 0" else world).send(ending)
    pd.wait(1000)
    assert timeline(watch) == [("begin", 0)] * 2 + [("end", 20)] * 2


def test_a_flush_in_answer_to_an_event_still_restrikes(pd, world):
    watch = pd.box("collide.watch w a b -hold 500")
    touching_pair(world)
    answer(pd.box("collide.watch w c"), "end", "flush, bang", world, EVENTS)
    disc(world, "c", 0, -9)
    world.send("bang")
    world.send("remove c")
    assert [kind for kind, _ in timeline(watch)] == ["begin", "end", "begin"]


@pytest.mark.parametrize("ending", ["pos b 2 90 0", "remove b", "deletion"])
def test_far_sends_one_last_gap(pd, world, ending):
    watch, without = pd.box("collide.watch w -near 20"), pd.box("collide.watch w -near 20")
    without.send("far 0")
    disc(world, "a", 1, 0)
    disc(world, "b", 2, 15)
    world.send("bang")
    if ending == "deletion":
        world.delete()
    else:
        for text in (ending, "bang", "bang"):
            world.send(text)
    pd.wait(0)
    assert watch.take(GAP) == [near(5), near(20)]
    assert without.take(GAP) == [near(5)]


def test_a_late_begin_may_delete_the_world_and_another_watch(pd):
    watch = pd.box("collide.watch w -dwell 10 -hold 50")
    room = pd.box("pd room").inside()
    world = room.box("collide.world w -rate 0")
    room.box("collide.watch w -dwell 15")
    answer(watch, "begin", "clear", pd.box("send pd-room"), EVENTS)
    disc(world, "b", 3, -8)
    touching_pair(world)
    pd.wait(100)
    assert timeline(watch) == [("begin", 10), ("end", 10)]


def test_a_loop_through_a_hold_keeps_time_moving(pd, world):
    watch = pd.box("collide.watch w -hold 5 -dwell 5")
    answer(watch, "begin", "ignore a b", world, EVENTS)
    answer(watch, "end", "report a b, bang", world, EVENTS)
    touching_pair(world)
    pd.wait(101)
    events = watch.take(EVENTS)
    assert len(changes(events)) == 20 and follow(set(), events) == set()


def expected_timeline(touches, least, holdoff, dwell, hold):
    """What one pair's (start, stop, speed) touches give, worked out contact by contact."""
    touches, events, last_begin = list(touches), [], -1e9
    while touches:
        start, stop, speed = touches.pop(0)
        if speed < least or start - last_begin < holdoff:
            continue
        spans = [(start, stop)]
        while touches and touches[0][0] - spans[-1][1] < hold:
            spans.append(touches.pop(0)[:2])
        moments = [max(first, start + dwell) for first, last in spans if last > start + dwell]
        if moments:
            last_begin = moments[0]
            events += [("begin", last_begin), ("end", spans[-1][1] + hold)]
    return events


def test_every_combination_agrees_with_a_model(pd, world):
    """No setting is a whole number of steps, so that nothing hangs on a tie."""
    generator = random.Random(1)
    settings = list(product([0, 150], [0, 93], [0, 24], [0, 35]))
    watches = [pd.box("collide.watch w a b -min {} -holdoff {} -dwell {} -hold {}".format(*setting))
               for setting in settings]
    disc(world, "a", 0, 0)
    touches, inside = {1: [], -1: []}, {1: False, -1: False}
    for step in range(500):
        for side in touches:
            was_inside = inside[side]
            inside[side] = 0 < step < 499 and was_inside != (generator.random() < 0.3)
            depth = generator.choice([0.5, 1.5])
            disc(world, "b", side, side * (10 - depth if inside[side] else 10.5))
            if inside[side] and not was_inside:
                touches[side].append([pd.now, None, 100 * (depth + 0.5)])
            elif was_inside and not inside[side]:
                touches[side][-1][1] = pd.now
        world.send("bang")
        pd.wait(10)
    pd.wait(100)
    for setting, watch in zip(settings, watches):
        events = [event for event in watch.take(EVENTS) if event[0] != "count"]
        for side, spans in touches.items():
            expected = [near(*event) for event in expected_timeline(spans, *setting)]
            assert len(expected) > 20
            assert [(event[0], event.time) for event in events if event[4] == side] == expected
