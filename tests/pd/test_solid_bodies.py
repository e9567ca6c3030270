"""Solid bodies in a [collide.world], as a patch meets them. Expected values are closed forms."""

from math import exp, pi, sqrt

import pytest
from pytest import approx
from world_helpers import EVENTS, GAP, answer, ask, changes, disc, near, pose, status, warnings

SPEED, SLIDE, IMPULSE = 10, 11, 12  # places in a `begin` or `stay`
BALL_MASS = pi * 5 ** 2
FLOOR = "shape floor 0 0 10 0 box 2000 20"  # its top is at y = 0


@pytest.fixture
def world(pd):
    return pd.box("collide.world w -rate 100")


def tell(box, script):
    for text in script.split(","):
        box.send(text)


def velocity(world, name="ball", body_id=0):
    return ask(world, "get", name, body_id)[0][6:9]


def launch(world, x=0, y=0, motion="0 0", body_id=0):
    disc(world, "ball", body_id, x, y)
    world.send(f"velocity ball {body_id} {motion}")


def only(kind, messages):
    return [message for message in messages if message[0] == kind]


def put_to_rest(pd, world):
    """Lets a ball fall asleep on a floor, under a gravity of 500."""
    tell(world, f"{FLOOR}, gravity 0 500, bounce ball * 0.3")
    launch(world, y=-6)
    pd.wait(3000)
    pd.take()


@pytest.mark.parametrize("command, mistakes", {
    "friction": ["", "ball", "ball floor -1", "ball floor much", "ball floor 1 -1", "a b 1 0 0"],
    "damping": ["", "ball", "ball -1", "ball thick", "ball 1 -1", "ball 1 1 1", "ball 1e10"],
    "maxspeed": ["", "ball", "ball -1", "ball slow", "ball 1 1"],
    "motor": ["", "ball 0", "ball 0 1", "ball 0.5 1 1", "ball 0 1 up", "ball 0 1 1 1 1",
              "nobody 0 1 1"],
    "timescale": ["", "-1", "slow", "2 2"],
    "bounds": ["1", "1 2 3", "1 wide", "0 0 1 1 1"],
    "morph": ["", "ball", "ball on", "ball 1 1"],
}.items())
def test_a_bad_message_gets_one_error_and_changes_nothing(pd, world, command, mistakes):
    tell(world, f"{FLOOR}, gravity 0 500, bounce ball * 0")
    launch(world, y=-5, motion="100 0 30")
    for mistake in mistakes:
        world.send(f"{command} {mistake}")
        assert command in pd.take_error(), mistake
    pd.wait(1000)
    assert ask(world, "get ball 0") == [near("body", "ball", 0, 100, -5, 30, 100, 0, 30,
                                             within=0.1)]


def test_a_bad_timescale_flag_makes_no_world(pd):
    assert pd.try_box("collide.world w -timescale -1") is None
    assert "timescale" in pd.take_error()


@pytest.mark.parametrize("rules, speed", [
    ("friction ball floor 0.2", 200),
    ("friction floor ball 0.2", 200),
    ("friction * * 0.2", 200),
    ("friction ball floor 0", 300),
    ("friction ball other 0.2", 300),
    ("friction ball floor 0.2, friction ball floor", 300),
    ("friction * * 0.2, friction ball floor 0", 300),
])
def test_a_sliding_disc_keeps_two_thirds_of_its_speed_once_it_grips(pd, world, rules, speed):
    tell(world, f"{FLOOR}, gravity 0 500, bounce ball * 0, {rules}")
    launch(world, y=-5, motion="300 0")
    pd.wait(2000)
    spin = 2 * (300 - speed) / 5 * 180 / pi
    assert velocity(world) == approx((speed, 0, spin), rel=0.01, abs=0.1)


@pytest.mark.parametrize("damping, linear, spin", [("2", 2, 2), ("2 0", 2, 0), ("0 1", 0, 1)])
def test_damping_is_exponential(pd, world, damping, linear, spin):
    world.send(f"damping ball {damping}")
    launch(world, motion="100 0 90")
    pd.wait(1000)
    assert velocity(world) == approx((100 * exp(-linear), 0, 90 * exp(-spin)), rel=1e-3)
    assert pose(world, "ball", 0)[0] == approx(50 * (1 - exp(-2)) if linear else 100, rel=0.015)


def test_maxspeed_keeps_the_direction_and_zero_turns_it_off(pd, world):
    world.send("maxspeed ball 50")
    launch(world, motion="300 400")
    pd.wait(1000)
    assert pose(world, "ball", 0) == near(30, 40, 0)
    tell(world, "maxspeed ball 0, gravity 0 100")
    pd.wait(1000)
    assert velocity(world) == near(30, 140, 0)


def test_fix_stops_a_motor_and_velocity_frees_it(pd, world):
    tell(world, "gravity 0 500, damping * 3, maxspeed * 10")
    disc(world, "lift", 0, 0)
    world.send("motor lift 0 20 -30 45")
    pd.wait(1000)
    assert pose(world, "lift", 0) == near(20, -30, 45)
    world.send("fix lift 0")
    pd.wait(1000)
    assert pose(world, "lift", 0) == near(20, -30, 45)
    tell(world, "damping * 0, maxspeed * 0, motor lift 0 20 0, velocity lift 0 0 0")
    pd.wait(1000)
    assert pose(world, "lift", 0) == near(20, 220, 45)


def test_a_motor_hits_like_a_bat_and_is_not_slowed(pd, world):
    tell(world, "bounce * * 0.5, shape bat 0 -50 0 0 circle 1, motor bat 0 100 0")
    launch(world)
    pd.wait(1000)
    assert velocity(world) == near(150, 0, 0)
    assert pose(world, "bat", 0) == near(50, 0, 0)


def test_a_motor_turns_about_its_position_even_with_friction(pd, world):
    tell(world, "bounce * * 0, friction * * 1, shape arm 0 7 8 0 line 2 3 0 0 100 0")
    world.send("motor arm 0 0 0 90")
    pd.wait(1000)
    assert pose(world, "arm", 0) == near(7, 8, 90)


@pytest.mark.parametrize("change, key", [("id 4", ("lift", 4)), ("name car", ("car", 0)),
                                         ("to other", ("lift", 0)), ("radius 9", ("lift", 0))])
def test_the_motor_of_a_shape_object_lasts(pd, world, change, key):
    other = pd.box("collide.world other -rate 100")
    lift = pd.box("shape.circle 5 -name lift -pos 0 0 -to w")
    for each in (world, other):
        each.send("gravity 0 500")
    pd.wait(0)
    lift.send("motor 20 0 45")
    pd.wait(1000)
    lift.send(change)
    pd.wait(1000)
    assert pose(other if change == "to other" else world, *key) == near(40, 0, 90)
    assert lift.send("bang")[0][3:6] == near(40, 0, 90)


@pytest.mark.parametrize("flags", ["", "-exact"])
@pytest.mark.parametrize("timescale", [0.25, 4])
def test_speed_is_in_the_time_of_the_world_and_duration_in_that_of_pd(pd, flags, timescale):
    world = pd.box(f"collide.world w -rate 100 -sweep -timescale {timescale} {flags}")
    world.send("shape gate 0 50 0 0 box 30 100")
    launch(world, motion="100 0")
    pd.wait(1000 / timescale)
    begin, end = world.take()
    assert begin[SPEED] == approx(100)
    assert end[5] == approx(400 / timescale, abs=0.1 if flags else 10)
    if flags:
        assert begin.time == approx(300 / timescale + 10, abs=0.01)
    assert ask(world, "get ball 0") == [near("body", "ball", 0, 100, 0, 0, 100, 0, 0)]


@pytest.mark.parametrize("timescale", [0, 0.25, 4])
def test_a_timeout_is_in_the_time_of_pd(pd, world, timescale):
    tell(world, f"timescale {timescale}, timeout guest 500")
    disc(world, "guest", 0, 0)
    pd.wait(490)
    assert status(world)[0] == 1
    pd.wait(20)
    assert status(world)[0] == 0


@pytest.mark.parametrize("timescale, speed", [(1, 100), (0.5, 200), (0, 0)])
def test_the_speed_of_a_body_that_messages_move_follows_the_timescale(pd, world, timescale, speed):
    world.send("timescale", timescale)
    disc(world, "a", 0, 19.5)
    for x in range(12):
        disc(world, "b", 0, x)
        pd.wait(10)
    assert [begin[SPEED] for begin in world.take()] == [approx(speed)]


def test_a_pause_holds_a_fall_and_loses_nothing(pd, world):
    world.send("gravity 0 500")
    launch(world)
    pd.wait(400)
    world.send("timescale 0")
    pd.wait(5000)
    assert pose(world, "ball", 0) == near(0, 40, 0)
    world.send("timescale 1")
    pd.wait(600)
    assert pose(world, "ball", 0) == near(0, 250, 0)


@pytest.mark.parametrize("flags", ["", "-exact"])
@pytest.mark.parametrize("area", ["100 100", "100 100 -100 -100"])
def test_contacts_end_before_a_body_has_left(pd, flags, area):
    world = pd.box(f"collide.world w -rate 100 {flags}")
    tell(world, f"bounds {area}, shape zone 0 150 50 0 box 140 10")
    launch(world, 50, 50, "100 0")
    pd.wait(490)
    assert status(world) == (2, 1)
    pd.wait(100)
    assert [event[:3] for event in world.take()] == [
        ("begin", "ball", 0), ("end", "ball", 0), ("left", "ball", 0)]
    assert status(world) == (1, 0)


def test_bounds_take_a_motor_and_spare_what_messages_move(pd, world):
    tell(world, "bounds 100 100, shape lift 3 50 50 0 box 4 4, motor lift 3 0 -100")
    disc(world, "guest", 0, 500)
    pd.wait(1000)
    assert world.take() == [("left", "lift", 3)]
    world.send("bounds")
    launch(world, 50, 50, "100 0")
    pd.wait(1000)
    assert world.take() == []
    assert status(world) == (2, 0)


def test_left_may_be_answered_with_the_same_body(pd, world):
    world.send("bounds 100 100")
    answer(world, "left", "shape ball 0 0.5 50 0 circle 5, velocity ball 0 100 0", world)
    launch(world, 0.5, 50, "100 0")
    pd.wait(3500)
    assert [event.time for event in world.take()] == approx([1000, 2000, 3000])
    assert pose(world, "ball", 0) == near(50.5, 50, 0)


def drag_along(pd, drag, xs):
    for x in xs:
        pd.wait(10)
        drag.send("drag 0", x, 0)


@pytest.mark.parametrize("flags, pause, speed", [("-throw", 0, 300), ("-throw", 500, 0),
                                                 ("", 0, 0)])
def test_a_thrown_body_has_the_velocity_of_the_pointer(pd, world, flags, pause, speed):
    drag = pd.box(f"collide.drag w {flags}")
    launch(world)
    drag.send("down 0 0 0")
    drag_along(pd, drag, range(3, 63, 3))
    pd.wait(pause)
    drag.send("up 0 60 0")
    pd.wait(1000)
    assert velocity(world) == approx((speed, 0, 0), rel=0.01, abs=0.01)
    assert pose(world, "ball", 0)[0] == approx(60 + speed, abs=4)


@pytest.mark.parametrize("flags, x", [("-throw", 45), ("", 200)])
def test_a_wall_stops_a_held_body_only_with_throw(pd, world, flags, x):
    drag = pd.box(f"collide.drag w {flags}")
    tell(world, "shape wall 0 50 0 0 line 2 0 0 -99 0 99, bounce ball wall 0.5")
    launch(world)
    drag.send("down 0 0 0")
    drag_along(pd, drag, range(20, 220, 20))
    pd.wait(500)
    assert pose(world, "ball", 0) == near(x, 0, 0, within=0.3)
    drag.send("up 0 200 0")
    pd.wait(500)
    assert pose(world, "ball", 0) == near(x, 0, 0, within=0.3)


@pytest.mark.parametrize("rule, impulse", [("bounce ball floor 0.5", 1.5 * BALL_MASS * 200),
                                           ("report ball floor", 0)])
def test_a_begin_has_the_momentum_of_the_hit(pd, world, rule, impulse):
    tell(world, f"{FLOOR}, detail 1, {rule}")
    launch(world, y=-20, motion="70 200")
    pd.wait(200)
    assert only("begin", world.take())[0][SPEED:IMPULSE + 1] == approx((200, 70, impulse), 1e-4)


def test_two_free_balls_exchange_momentum_by_their_reduced_mass(pd, world):
    tell(world, "detail 1, bounce * * 1, shape big 0 50 0 0 circle 10, velocity big 0 0 0")
    launch(world, motion="100 0")
    pd.wait(500)
    assert world.take()[0][IMPULSE] == approx(2 * 0.8 * BALL_MASS * 100, rel=1e-4)
    assert velocity(world) == near(-60, 0, 0)


@pytest.mark.parametrize("friction, slide", [(0, 90), (0.5, 0)])
def test_a_ball_that_rolls_does_not_slide(pd, world, friction, slide):
    tell(world, f"{FLOOR}, detail 1, gravity 0 500, bounce * * 0, friction * * {friction}")
    launch(world, y=-5, motion="90 0")
    pd.wait(1000)
    world.send("stay 1")
    pd.wait(10)
    stay = world.take()[-1]
    assert stay[SLIDE] == approx(slide, abs=0.5)
    assert stay[IMPULSE] == approx(500 * BALL_MASS, rel=0.01)


def test_stay_and_gap_go_on_while_a_body_sleeps(pd, world):
    watch = pd.box("collide.watch w ball floor -detail")
    put_to_rest(pd, world)
    watch.send("stay 1")
    world.send("stay 1")
    pd.wait(1000)
    assert [event[0] for event in world.take()] == ["stay"] * 100
    assert watch.take(GAP) == [near(0, within=0.1)] * 100
    assert [stay[IMPULSE] for stay in watch.take(EVENTS)] == [approx(500 * BALL_MASS, 0.01)] * 100


def test_a_sleeping_contact_begins_again_after_flush(pd, world):
    put_to_rest(pd, world)
    world.send("flush")
    pd.wait(1000)
    assert [event[0] for event in world.take()] == ["end", "begin"]


@pytest.mark.parametrize("change", ["ignore ball floor", "remove floor", "jump floor 0 5000 0",
                                    "shape floor 0 0 10 0 circle 1"])
def test_a_sleeping_ball_falls_when_its_floor_goes(pd, world, change):
    put_to_rest(pd, world)
    world.send(change)
    pd.wait(100)
    assert changes(world.take()) == [("end", "ball", 0, "floor", 0)]
    assert velocity(world) == approx((0, 50, 0), abs=5.1)


@pytest.mark.parametrize("repeats", [False, True])
def test_the_first_move_of_a_bat_counts_as_made_in_one_step(pd, world, repeats):
    tell(world, "shape bat 0 0 0 0 box 10 100, bounce ball bat 1")
    launch(world, x=20)
    for _ in range(200):
        if repeats:
            world.send("pos bat 0 0 0")
        pd.wait(10)
    world.send("pos bat 0 30 0")
    pd.wait(100)
    assert [begin[SPEED] for begin in only("begin", world.take())] == [approx(3000)]
    assert velocity(world) == approx((6000, 0, 0))


def test_a_long_step_plays_every_bounce(pd, world):
    tell(world, f"rate 0, {FLOOR}, gravity 0 500, bounce ball floor 1")
    launch(world, y=-255)
    world.send("bang")
    pd.wait(10500)
    world.send("bang")
    assert ask(world, "get ball 0") == [near("body", "ball", 0, 0, -192.5, 0, 0, 250, 0,
                                             within=0.01)]
    assert not warnings(pd)


def test_a_step_that_is_too_long_warns_once_and_the_next_is_ordinary(pd, world):
    tell(world, "rate 0, wrap 600 600, bounce ball ball 1")
    for index in range(400):
        launch(world, index % 20 * 30, index // 20 * 30, f"{index * 7 % 200} 90", index)
    tell(world, "shape clock 0 0 0 0 circle 0, ignore clock *, velocity clock 0 0 0 1, bang")
    pd.wait(600000)
    world.send("bang")
    assert len(warnings(pd)) == 1
    angle = pose(world, "clock", 0)[2]
    pd.wait(20)
    world.send("bang")
    assert pose(world, "clock", 0)[2] == approx(angle + 0.02, abs=1e-4)
    assert len(warnings(pd)) == 1


def test_a_ball_that_lands_on_a_heap_bounces(pd, world):
    put_to_rest(pd, world)
    world.send("bounce ball ball 0.8")
    launch(world, y=-105, body_id=1)
    pd.wait(650)
    assert only("begin", world.take())[0][SPEED] == approx(sqrt(2 * 500 * 90), rel=0.01)
    assert velocity(world, body_id=1)[1] < 0


def send_arm(world, top, extra_points=0, x=0):
    """The outline of an arm 20 thick, from -150 to 150, as seen from a position at `x`."""
    upper = [(-150 + 300 * index / (extra_points + 1), top) for index in range(extra_points + 2)]
    points = [*upper, (150, top + 20), (-150, top + 20)]
    world.send("shape arm 0", x, top, 0, "poly", len(points),
               *[number for px, py in points for number in (px - x, py - top)])


@pytest.fixture
def arm(pd):
    """A world at 60 steps a second in which five balls rest on an arm that morphs."""
    world = pd.box("collide.world w")
    tell(world, "gravity 0 500, bounce ball * 0, morph arm 1")
    for index in range(5):
        launch(world, 50 * index - 100, -5, body_id=index)
    for _ in range(30):
        send_arm(world, 0)
        pd.wait(1000 / 30)
    world.take()
    return world


def test_a_rising_outline_tosses_balls_at_its_own_speed(pd, arm):
    for frame in range(1, 7):
        send_arm(arm, -30 * frame, extra_points=frame % 3)
        pd.wait(1000 / 30)
    for index in range(5):
        assert pose(arm, "ball", index)[1] < -150
        assert velocity(arm, body_id=index)[1] == approx(-900, rel=0.15)


def test_a_trembling_outline_is_silent(pd, arm):
    for frame in range(60):
        send_arm(arm, 0.3 * (frame % 3 - 1), extra_points=frame % 4)
        pd.wait(1000 / 30)
    assert arm.take() == []
    assert pose(arm, "ball", 0) == near(-100, -5, 0, within=1)


def test_a_position_that_leaps_under_a_still_outline_throws_nothing(pd, arm):
    for frame in range(10):
        send_arm(arm, 0, x=40 * (frame % 2))
        pd.wait(1000 / 30)
    assert arm.take() == []
    assert pose(arm, "ball", 0) == near(-100, -5, 0, within=0.2)


@pytest.mark.parametrize("interval", [5, 20, 50])
def test_a_held_box_follows_a_steady_pointer_steadily_and_presses_on_the_floor(pd, interval):
    world = pd.box("collide.world w -detail -stay")
    tell(world, f"{FLOOR}, gravity 0 500, bounce ball * 0, friction ball * 0.5,"
                "shape ball 0 -400 -10 0 box 40 20, velocity ball 0 0 0")
    drag = pd.box("collide.drag w -throw")
    pd.wait(100)
    drag.send("down 0 -400 -10")
    for elapsed in range(interval, 1500, interval):
        pd.wait(interval)
        drag.send("drag 0", 0.3 * elapsed - 400, -10)
    events = [event for event in world.take() if event.time > 600]
    assert [event[0] for event in events] == ["stay"] * len(events) and len(events) > 50
    assert [event[SLIDE] for event in events] == approx([300] * len(events), rel=0.02)
    assert min(event[IMPULSE] for event in events) >= 0.99 * 500 * 40 * 20


@pytest.mark.parametrize("mover", ["velocity", "motor"])
def test_a_wheel_keeps_its_angle_small_and_exact(pd, mover):
    world = pd.box("collide.world w")
    world.send("shape wheel 0 0 0 0 box 40 4")
    world.send(mover, "wheel", 0, 0, 0, 3701)
    pd.wait(60000)
    world.send("bang")
    assert world.send("get wheel 0")[0][5] == approx(3701 * 60 % 360, abs=1e-4)
