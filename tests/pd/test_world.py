"""[collide.world]: each message and flag, feedback, timing and mistakes."""

import numpy
import pytest
from harness import SAMPLE_RATE
from world_helpers import (answer, ask, changes, disc, follow, near, pose, shapes, status,
                           touching_pair, warnings)

BEGIN = ("begin", "a", 1, "b", 2)
END = ("end", "a", 1, "b", 2)


def test_a_contact_begins_and_ends(pd, world):
    disc(world, "b", 2, 18)
    disc(world, "a", 1, 0)
    assert world.send("bang") == []
    pd.wait(100)
    world.send("pos b 2 8 0")
    assert world.send("bang") == [near(*BEGIN, 4, 0, 1, 0, -2, 100)]
    pd.wait(250)
    assert world.send("bang") == []
    assert status(world) == (2, 1)
    world.send("pos b 2 11 0")
    assert world.send("bang") == [near(*END, 250)]


def test_events_go_begins_first_then_by_name_and_id(world):
    touching_pair(world)
    world.send("pos b 2 50 0")
    for name, body_id in [("z", 10), ("z", 9), ("Z", 11)]:
        disc(world, name, body_id, 100)
    assert changes(world.send("bang")) == [
        ("begin", "Z", 11, "z", 9), ("begin", "Z", 11, "z", 10), ("begin", "z", 9, "z", 10), END]


def test_shapes_may_come_as_lists(world):
    world.send("list shape a 1 0 0 0 circle 5")
    world.send("list 7 shape b 2 8 0 0 circle 5")
    assert changes(world.send("bang")) == [BEGIN]


def test_a_contact_lasts_through_a_change_of_geometry(world):
    touching_pair(world)
    world.send("shape b 2 8 0 0 box 10 10")
    assert world.send("bang") == []
    assert shapes(world) == [("a", 1, 0, 0, 0, "circle", 5), ("b", 2, 8, 0, 0, "box", 10, 10)]


def test_pos_keeps_the_angle_unless_given_one_and_takes_wildcards(world):
    world.send("shape a 1 0 0 30 box 2 2")
    world.send("shape a 2 0 0 60 box 2 2")
    disc(world, "b", 1, 0)
    world.send("pos a * 3 4")
    world.send("pos * 1 5 6 7")
    assert [body[1:6] for body in ask(world, "get * *")] == [
        ("a", 1, 5, 6, 7), ("a", 2, 3, 4, 60), ("b", 1, 5, 6, 7)]
    assert [body[1:3] for body in ask(world, "get * 1")] == [("a", 1), ("b", 1)]


def test_get_gives_the_velocity_and_jump_has_none(pd, world):
    disc(world, "a", 1, 0)
    pd.wait(100)
    world.send("pos a 1 10 -20 9")
    assert ask(world, "get a 1") == [near("body", "a", 1, 10, -20, 9, 100, -200, 90)]
    pd.wait(100)
    world.send("jump a 1 50 50")
    assert ask(world, "get a 1") == [("body", "a", 1, 50, 50, 9, 0, 0, 0)]
    pd.wait(100)
    world.send("jump a 1")
    world.send("pos a 1 70 50")
    assert ask(world, "get a 1") == [("body", "a", 1, 70, 50, 9, 0, 0, 0)]


def test_poses_moves_the_bodies_that_exist(pd, world):
    pd.array("xs", [1, 2, 3])
    pd.array("ys", [4, 5, 6])
    pd.array("angles", [7, 8, 9])
    for body_id in (0, 2, 3):
        disc(world, "a", body_id, 0)
    world.send("poses a xs ys angles")
    world.send("poses a ys xs")
    assert [shape[1:5] for shape in shapes(world)] == [(0, 4, 1, 7), (2, 6, 3, 9), (3, 0, 0, 0)]
    pd.send("ys", "resize 2")
    world.send("poses a xs ys")
    assert "XS has 3 elements and YS has 2" in pd.take_error()
    pd.array("bad", [0, 0, float("inf")])
    world.send("poses a xs bad")
    assert "poses" in pd.take_error()
    assert pose(world, "a", 0) == (4, 1, 7)


def test_the_last_rule_wins(world):
    world.send("ignore * *")
    assert touching_pair(world) == []
    world.send("report b a")
    assert changes(world.send("bang")) == [BEGIN]
    assert changes(world.send("ignore * b")) == [END]
    assert world.send("bang") == []


def test_stay(world):
    touching_pair(world)
    world.send("stay 1")
    assert world.send("bang") == [near("stay", "a", 1, "b", 2, 4, 0, 1, 0, -2, 0)]
    world.send("stay 0")
    assert world.send("bang") == []


def test_flush_ends_contacts_until_the_next_step(world):
    touching_pair(world)
    assert changes(world.send("flush")) == [END]
    assert changes(world.send("bang")) == [BEGIN]


def test_alive_removes_the_rest_of_its_group(world):
    for body_id in range(4):
        disc(world, "a", body_id, 100 * body_id)
    disc(world, "b", 7, 0, 100)
    world.send("alive a 3 1 99")
    assert [shape[:2] for shape in shapes(world)] == [("a", 1), ("a", 3), ("b", 7)]
    world.send("alive a *")
    assert status(world) == (3, 0)
    world.send("alive a")
    assert status(world) == (1, 0)


def test_a_timeout_strikes_on_time_while_nothing_steps(pd, world):
    world.send("timeout a 100")
    touching_pair(world)
    pd.wait(70)
    world.send("alive a 1")
    pd.wait(70)
    world.send("pos a 1 0 0")
    world.take()
    pd.wait(1000)
    (end,) = world.take()
    assert end == near(*END, 240) and end.time == pytest.approx(240)
    disc(world, "a", 1, 0)
    world.send("timeout a 0")
    pd.wait(1000)
    assert status(world) == (2, 0)


@pytest.mark.parametrize("as_flag", [True, False])
def test_release(pd, as_flag):
    world = pd.box("collide.world -rate 0" + " -release 3" * as_flag)
    if not as_flag:
        world.send("release 3")
    touching_pair(world)
    world.send("pos b 2 12.9 0")
    assert world.send("bang") == []
    world.send("pos b 2 13.1 0")
    assert changes(world.send("bang")) == [END]


def test_wrap_joins_the_edges_and_dump_gives_ghosts(pd):
    world = pd.box("collide.world -wrap 100 100 w -rate 0")
    disc(world, "a", 1, 302, 50)
    disc(world, "b", 2, 94, 50)
    assert world.send("bang") == [near(*BEGIN, 98, 50, -1, 0, -2, 0)]
    dump = ask(world, "dump")
    assert dump == [("clear",), ("shape", "a", 1, 2, 50, 0, "circle", 5),
                    ("ghost", "a", 1, 102, 50, 0, "circle", 5),
                    ("shape", "b", 2, 94, 50, 0, "circle", 5)]
    assert {message.outlet for message in dump} == {1}
    world.send("wrap 0 0")
    assert changes(world.send("bang")) == [END]


def test_ghosts_are_ignored_with_one_warning_unless_it_wraps(pd, world):
    pd.box("collide.world other -wrap 10 10").send("ghost a 1 0 0 0 circle 1")
    assert warnings(pd) == []
    world.send("ghost a 1 0 0 0 circle 1")
    world.send("ghost a 1 0 0 0 circle 1")
    assert len(warnings(pd)) == 1 and status(world) == (0, 0)


def test_sweep_catches_what_passes_through_but_not_a_jump(pd, world):
    world.send("shape b 2 0 0 0 line 2 0 0 -50 0 50")
    disc(world, "a", 1, -100)
    world.send("bang")
    for setting, move, expected in [(0, "pos a 1 100 0", []), (1, "pos a 1 -100 0", [BEGIN, END]),
                                    (1, "jump a 1 100 0", [])]:
        world.send("sweep", setting)
        pd.wait(20)
        world.send(move)
        assert changes(world.send("bang")) == expected


def test_velocity_gravity_and_fix(pd):
    world = pd.box("collide.world -rate 100")
    disc(world, "a", 1, 0)
    disc(world, "b", 2, 500)
    world.send("gravity 0 20")
    world.send("velocity a 1 30 0 45")
    pd.wait(1000.001)
    assert ask(world, "get a 1") == [near("body", "a", 1, 30, 10, 45, 30, 20, 45)]
    world.send("fix a 1")
    pd.wait(1000)
    assert ask(world, "get * *") == [near("body", "a", 1, 30, 10, 45, 0, 0, 0),
                                     ("body", "b", 2, 500, 0, 0, 0, 0, 0)]


def test_bounce(pd):
    world = pd.box("collide.world -rate 100")
    disc(world, "a", 1, 0)
    world.send("shape b 2 60.5 0 0 box 10 100")
    world.send("bounce a b 0.5")
    world.send("velocity a 1 100 0")
    pd.wait(1000.001)
    events = world.take()
    assert changes(events) == [BEGIN, END]
    assert events[0] == near(*BEGIN, 55.5, 0, 1, 0, 0, 100, within=0.01)
    assert ask(world, "get a 1") == [near("body", "a", 1, 25.75, 0, 0, -50, 0, 0, within=0.01)]


# Time

def step_times(pd, world, duration):
    """When the world steps in the coming milliseconds."""
    world.send("stay 1")
    touching_pair(world)
    world.take()
    pd.wait(duration)
    return [message.time for message in world.take()]


def test_it_steps_sixty_times_a_second_by_default(pd):
    times = step_times(pd, pd.box("collide.world"), 1001)
    assert times == pytest.approx([step * 1000 / 60 for step in range(1, 61)], abs=1e-9)


def test_a_new_rate_counts_from_the_last_step_and_zero_stops(pd):
    world = pd.box("collide.world -rate 10")
    assert step_times(pd, world, 130) == pytest.approx([100])
    world.send("rate 20")
    pd.wait(80)
    world.send("rate 0")
    pd.wait(500)
    assert [message.time for message in world.take()] == pytest.approx([150, 200])


def test_the_rate_does_not_drift(pd):
    world = pd.box("collide.world -rate 9973")
    pd.wait(30_000)
    steps = step_times(pd, world, 1)[-1] * 9973 / 1000
    assert abs(steps - round(steps)) < 1e-9


def test_after_a_refused_step_it_rests_unless_bodies_leave(pd):
    world = pd.box("collide.world -rate 100")
    heap = "".join(f"shape c {body_id} 0 0 0 circle 5;" for body_id in range(1500))
    (pd.folder / "heap.txt").write_text(heap)
    pd.array("places", range(100, 150_100, 100))
    disc(world, "a", 1, -100)
    disc(world, "b", 2, -108)
    for remedy, delay in [("poses c places places", 500), ("remove c", 10)]:
        world.send("read heap.txt")
        world.send("flush")
        world.take()
        pd.wait(10)
        assert "limit" in pd.take_error()
        refused = pd.now
        world.send(remedy)
        pd.wait(6000)
        assert [event.time - refused for event in world.take()] == [delay]


def test_exact_onsets_land_within_a_sample(pd):
    world = pd.box("collide.world w -exact")
    watch = pd.box("collide.watch w ball string")
    line = watch.connect(pd.message("1, 0 0 1")).connect(pd.box("vline~"))
    places = [37.3, 41.9, 120.01, 333.333, 450]
    for index, x in enumerate(places):
        world.send("shape string", index, x, 0, 0, "line", 2, 0, 0, -10, 0, 10)
    disc(world, "ball", 0, 0, radius=1)
    world.send("velocity ball 0 1000 0")
    sound = pd.render(520, line)[:, 0]
    onsets = numpy.flatnonzero(numpy.diff(sound) > 0.5) + 1
    expected = [(x - 1 + 1000 / 60) * SAMPLE_RATE / 1000 for x in places]
    assert list(onsets) == pytest.approx(expected, abs=1)


# Feedback

@pytest.mark.parametrize("text", ["remove a", "clear", "flush", "ignore a b", "alive a"])
def test_an_answer_to_a_begin_queues_behind_the_step(world, text):
    answer(world, "begin", text, world)
    disc(world, "a", 0, 16)
    events = changes(touching_pair(world))
    assert [event[0] for event in events] == ["begin", "begin", "end", "end"]
    assert follow(set(), events) == set()


def test_replies_come_at_once_from_within_an_event(world):
    answer(world, "begin", "remove a, status", world)
    assert ("status", 1, 0) in touching_pair(world)[:2]


def test_a_step_inside_a_step_is_refused(pd, world):
    answer(world, "begin", "bang", world)
    assert changes(touching_pair(world)) == [BEGIN]
    assert "a step inside a step" in pd.take_error()
    world.send("pos a 1 -50 0")
    assert changes(world.send("bang")) == [END]


def test_endless_feedback_is_cut_with_one_error(pd, world):
    touching_pair(world)
    answer(world, "end", "bang", world)
    answer(world, "begin", "flush", world)
    world.send("flush")
    assert "feedback loop" in pd.take_error()
    assert len(follow(set(), world.take())) == status(world)[1]


def test_feedback_that_exact_events_spread_over_time_is_cut(pd, world):
    world.send("exact 1")
    world.send("stay 1")
    world.send("rate 60")
    touching_pair(world)
    answer(world, "stay", "bang", world)
    pd.wait(3000)
    assert any("feedback loop" in error for error in pd.take_errors())
    world.take()
    pd.wait(1000)
    pd.take_errors()
    assert [event[0] for event in world.take()].count("stay") == pytest.approx(60, abs=1)


@pytest.mark.parametrize("word, outlet", [("status", 0), ("clear", 1)])
def test_a_reply_that_asks_again_is_cut(pd, world, word, outlet):
    disc(world, "a", 1, 0)
    question = "dump" if outlet else "status"
    answer(world, word, question, world, outlet)
    world.send(question)
    assert any("feedback loop" in error or "overflow" in error for error in pd.take_errors())


def test_dump_shows_the_world_as_it_stood(world):
    touching_pair(world)
    answer(world, "shape", "clear", world, outlet=1)
    assert [message[1] for message in world.send("dump") if message[0] == "shape"] == ["a", "b"]


# Names and mistakes

def test_a_second_world_of_one_name_is_refused(pd, world):
    assert pd.try_box("collide.world w") is None
    assert any("already a world named 'w'" in error for error in pd.take_errors())
    assert changes(touching_pair(world)) == [BEGIN]


@pytest.mark.parametrize("name", ["1003", ""])
def test_a_name_may_be_a_number_or_missing(pd, name):
    watch = pd.box(f"collide.watch {name}")
    touching_pair(pd.box(f"collide.world {name}"))
    assert changes(watch.take()) == [BEGIN]


def test_worlds_without_a_name_are_separate(pd):
    first, second = pd.box("collide.world"), pd.box("collide.world")
    touching_pair(second)
    assert (status(first), status(second)) == ((0, 0), (2, 1))


BAD_MESSAGES = [
    ("explode", "no such message"), ("shape a 1 0 0 0", "GEOMETRY"),
    ("shape a 1 9 9 0 blob 3", "blob"), ("shape a 1.5 0 0 0 circle 1", "whole"),
    ("shape * 1 0 0 0 circle 1", "NAME"), ("shape a 1 1e40 0 0 circle 1", "X"),
    ("pos a 1 5", "Y is missing"), ("pos a 1 5 5 5 5", "too many"), ("pos a 9 5 5", "a 9"),
    ("pos a 1 2e9 0", "1e9"), ("jump a 1 5", "Y"), ("poses a nothing nothing", "nothing"),
    ("report a", "NAME"), ("ignore a b c", "too many"), ("bounce a b 2", "E"), ("stay", "missing"),
    ("alive a 5 x", "ID"), ("timeout a -1", "MS"), ("velocity a 1 x 0", "VX"),
    ("velocity a 9 0 0", "a 9"), ("fix a", "ID"), ("gravity 1", "GY"), ("flush 1", "too many"),
    ("get a 9", "a 9"), ("status 1", "too many"), ("dump 1", "too many"), ("remove", "NAME"),
    ("clear a", "too many"), ("rate -1", "HZ"), ("rate 1e6", "HZ"), ("wrap 1 2 3", "area"),
    ("wrap 0.01 0.01", "256"), ("release -1", "D"), ("sweep on", "number"), ("exact", "missing"),
    ("write", "FILE"), ("write f 1", "NAME"), ("read", "FILE"), ("read f g", "too many"),
]


def test_a_bad_message_gets_one_error_and_changes_nothing(pd, world):
    touching_pair(world)
    before = shapes(world)
    for text, cause in BAD_MESSAGES:
        pd.wait(10_000)
        assert world.send(text) == [], text
        error = pd.take_error()
        assert error.startswith(f"collide.world: {text.split()[0]}: ") and cause in error, text
        assert (shapes(world), world.send("bang")) == (before, []), text


@pytest.mark.parametrize("text", [
    "collide.world w v", "collide.world w -rate", "collide.world -rate -1", "collide.world -fast",
    "collide.world -wrap 1", "collide.world -release x",
    "collide.watch w 1", "collide.watch w a 1.5", "collide.watch w a b c",
    "collide.watch w -voices 0", "collide.watch w -near -1", "collide.watch w -debounce 1",
    "collide.query w 3", "collide.query w -radius 1", "collide.drag w 3",
    "collide.drag w -radius -1"])
def test_bad_arguments_get_one_error_and_leave_no_trace(pd, text):
    assert pd.try_box(text) is None
    name = text.split()[0]
    assert len([error for error in pd.take_errors() if error.startswith(f"{name}: ")]) == 1
    assert changes(touching_pair(pd.box("collide.world w"))) == [BEGIN]


def test_a_stay_has_the_speed_of_a_move_that_no_step_has_tested_yet(pd):
    world = pd.box("collide.world -rate 0")
    world.send("stay 1")
    world.send("shape a 0 0 0 0 circle 5")
    world.send("shape b 0 9 0 0 circle 5")
    world.send("bang")
    pd.wait(10)
    world.send("pos a 0 1 0")
    pd.wait(50)
    assert [(event[0], event[-1]) for event in world.send("bang")] == [("stay", 100)]
    assert [(event[0], event[-1]) for event in world.send("bang")] == [("stay", 0)]


@pytest.mark.parametrize("velocity", [None, "velocity b 0 1 0"])
def test_a_body_put_where_another_has_since_left_does_not_meet_it(pd, velocity):
    world = pd.box("collide.world -rate 0 -sweep -wrap 100 100")
    world.send("shape a 0 20 20 0 box 30 30")
    world.send("bang")
    world.send("shape b 0 20 20 0 box 30 30")
    if velocity:
        world.send(velocity)
    pd.wait(10)
    world.send("pos a 0 60 20")
    assert world.send("bang") == []


def test_a_watch_made_while_an_exact_begin_waits_hears_its_first_touch(pd):
    pd.command("create", pd.address, "obj", "collide.world", "w", "-exact", "-rate", 0)  # no wires
    ball = pd.box("shape.circle 5 -to w -name a -pos 0 0")
    pd.box("shape.circle 5 -to w -name b -pos 20 0")
    step = pd.message("bang")
    step.connect(pd.boxes()[0])
    step.send("bang")
    pd.wait(10)
    ball.send("pos 40 0")
    step.send("bang")
    watch = pd.box("collide.watch w a b")
    pd.wait(10)
    assert watch.take(2) == [pytest.approx((4000, 15, 0, 0, 0), abs=1e-3)]
