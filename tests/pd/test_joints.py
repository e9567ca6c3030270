"""Joints, against closed forms and under the rough handling that users give them."""

import math

import numpy
import pytest
from pytest import approx

from physics import (ANGLE, SPIN, VX, VY, X, Y, Stage, assert_refused, distances, link_lengths,
                     speeds)
from world_helpers import changes, status

G = 500


def pendulum(pd, degrees, joint="rod", scale=1, rate=60):
    """A small bob, 100 from the origin."""
    stage = Stage(pd, f"gravity 0 {G * scale}", rate)
    x, y = (100 * scale * wave(math.radians(degrees)) for wave in (math.sin, math.cos))
    stage.add("bob", 0, x, y, f"circle {scale}")
    stage.send("pin bob 0 0 0" if joint == "pin" else f"{joint} bob 0 {x} {y} 0 0")
    return stage


def damped_chain(pd, count, end):
    """It hangs from the origin."""
    stage = Stage(pd, f"gravity 0 {G}, damping link 2")
    stage.hang_chain(count, (0, 0), end)
    return stage


def pendulum_period(length, degrees):
    """Exact at any swing, by the arithmetic-geometric mean."""
    a, b = 1, math.cos(math.radians(degrees) / 2)
    for _ in range(6):
        a, b = (a + b) / 2, math.sqrt(a * b)
    return 2 * math.pi * math.sqrt(length / G) / a


def energies(states):
    """For each unit of mass, without that of the spin."""
    return speeds(states) ** 2 / 2 - G * states[..., Y]


def weight_on_a_spring(pd, hertz, damping, rate=240):
    stage = Stage(pd, rate=rate)
    stage.add("bob", 0, 100, 0)
    stage.send(f"spring bob 0 100 0 0 0 {hertz} {damping}, velocity bob 0 {20 * hertz} 0")
    return stage


# Pendulums

@pytest.mark.parametrize("joint, degrees, scale, rate", [
    ("rod", 15, 1, 60), ("rope", 15, 1, 60), ("pin", 15, 1, 60), ("rod", 90, 1, 60),
    ("rod", 15, 1e-3, 60), ("rod", 15, 1e4, 60), ("rod", 15, 1, 25), ("rod", 15, 1, 500),
])
def test_a_pendulum_has_the_period_of_the_closed_form(pd, joint, degrees, scale, rate):
    stage = pendulum(pd, degrees, joint, scale, rate)
    path = stage.follow(10, "bob")
    assert stage.period(path[:, X]) == approx(pendulum_period(100, degrees), rel=0.005)
    assert distances(path) == approx(100 * scale, rel=0.005)


@pytest.mark.parametrize("joint", ["rod", "rope", "pin"])
def test_a_pendulum_keeps_its_swing_for_a_minute_and_never_gains(pd, joint):
    path = pendulum(pd, 15, joint).follow(60, "bob")
    swing = numpy.degrees(numpy.arctan2(path[:, X], path[:, Y]))
    assert abs(swing[-180:]).max() > 0.9 * 15 and abs(swing).max() < 15.02


def test_a_bar_on_a_pin_is_a_compound_pendulum(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    stage.add("bar", 0, 0, 0, "map 1 0 0 1 0 60 box 10 120")
    stage.send("jump bar 0 0 0 10, pin bar 0 0 0")
    path = stage.follow(10, "bar")
    length = ((10**2 + 120**2) / 12 + 60**2) / 60
    assert stage.period(path[:, ANGLE]) == approx(pendulum_period(length, 10), rel=0.005)
    assert distances(path).max() < 0.3


def test_the_timescale_slows_a_pendulum_and_pauses_it(pd):
    stage = pendulum(pd, 15)
    stage.send("timescale 0.5")
    period = stage.period(stage.follow(12, "bob")[:, X])
    assert period == approx(2 * pendulum_period(100, 15), rel=0.005)
    stage.send("timescale 0")
    before = stage.state("bob")
    stage.play(1)
    assert stage.state("bob") == approx(before)


def test_a_double_pendulum_never_gains_energy(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    stage.hang_chain(2, (0, 0), (200, 0))
    assert energies(stage.film(20, "link")).sum(axis=1).max() < 0.01 * G * 300


def test_a_rope_lets_its_body_fall_until_it_is_taut(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    stage.add("bob", 0, 0, -100)
    stage.send("rope bob 0 0 -100 0 0")
    path = stage.follow(3, "bob")
    assert path[47, Y] == approx(-100 + G * 0.8**2 / 2, abs=1.5)
    assert path[:, Y].max() < 101 and path[-1, Y] == approx(100, abs=0.5)


def test_a_see_saw_balances_by_the_law_of_the_lever(pd):
    def tilt(arm):
        stage.send("clear, shape plank 0 0 0 0 box 300 6, velocity plank 0 0 0, pin plank 0 0 0")
        stage.add("load", 0, -50, -13, "box 40 20")
        stage.add("load", 1, arm, -13, "box 20 20")
        stage.play(1)
        return stage.state("plank")[ANGLE]

    stage = Stage(pd, f"gravity 0 {G}, bounce * * 0, friction * * 1")
    assert tilt(80) < -5 and abs(tilt(100)) < 0.5 and tilt(120) > 5


# Springs

@pytest.mark.parametrize("hertz, rate", [(0.5, 60), (3, 60), (12, 60), (30, 240)])
def test_a_spring_has_its_frequency_and_rings_on(pd, hertz, rate):
    stage = weight_on_a_spring(pd, hertz, 0, rate)
    path = stage.follow(20 / hertz, "bob")
    assert stage.period(path[:, X] - 100) == approx(1 / hertz, rel=0.02)
    first, *_, last = numpy.array_split(path[:, X], 10)
    assert 0.8 < last.std() / first.std() < 1.01


def test_two_unequal_bodies_on_a_spring_have_its_frequency_and_keep_their_momentum(pd):
    stage = Stage(pd)
    stage.add("bob", 0, 0, 0, "circle 10", (0, 0))
    stage.add("bob", 1, 100, 0, "circle 5", (50, 0))
    stage.send("spring bob 0 0 0 100 0 2 0 bob 1")
    film = stage.film(5, "bob")
    assert stage.period(film[:, 1, X] - film[:, 0, X] - 100) == approx(0.5, rel=0.02)
    assert 4 * film[:, 0, VX] + film[:, 1, VX] == approx(50, rel=1e-3)


def test_the_damping_ratio_sets_the_decay(pd):
    path = weight_on_a_spring(pd, 2, 0.1).follow(1, "bob")[:, X] - 100
    decrement = math.log(path[:120].max() / path[120:].max())
    assert decrement == approx(2 * math.pi * 0.1 / math.sqrt(1 - 0.1**2), rel=0.05)


@pytest.mark.parametrize("hertz, damping", [(2, 1), (30, 1), (30, 50)])
def test_a_spring_with_a_damping_of_one_or_more_does_not_overshoot(pd, hertz, damping):
    path = weight_on_a_spring(pd, hertz, damping).follow(2, "bob")[:, X] - 100
    assert path.min() > -1e-3 and path.max() < 1.5 and abs(path[-1]) < 0.01


def test_a_weight_stretches_its_spring_by_g_over_omega_squared(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    stage.add("bob", 0, 0, 100)
    stage.send("spring bob 0 0 100 0 0 1 0.7")
    stage.play(5)
    assert stage.state("bob")[Y] - 100 == approx(G / (2 * math.pi) ** 2, rel=0.02)


@pytest.mark.parametrize("hertz, damping", [(5, 0), (30, 0), (30, 1)])
def test_a_net_of_springs_stays_calm(pd, hertz, damping):
    stage = Stage(pd, f"gravity 0 {G}")
    cells = [(column, row) for row in range(6) for column in range(6)]
    for index, (column, row) in enumerate(cells):
        stage.add("knot", index, 20 * column, 20 * row, "circle 2")
    for index, (column, row) in enumerate(cells):
        for other in [(column + 1, row), *((column + side, row + 1) for side in (-1, 0, 1))]:
            if other in cells:
                stage.world.send("spring knot", index, 20 * column, 20 * row, 20 * other[0],
                                 20 * other[1], hertz, damping, "knot", cells.index(other))
    stage.send("fix knot 0, fix knot 5")
    start = energies(stage.states("knot")).sum() + 300**2 / 2
    stage.send("push knot 33 300 0")
    assert energies(stage.film(10, "knot")).sum(axis=1).max() < start + 0.1 * 300**2 / 2


# Chains

def test_a_chain_is_evenly_spaced_and_sends_its_ids(pd):
    stage = Stage(pd, "shape link 1 500 0 0 circle 1")
    emitter = pd.box("collide.emit w link circle 1")
    assert emitter.send("chain 3 10 20 40 80") == [(0,), (2,), (3,)]
    assert stage.states("link")[[0, 2, 3], :2].tolist() == [[20, 40], [30, 60], [40, 80]]


def test_a_chain_of_thirty_links_stretches_by_under_three_percent(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    stage.hang_chain(30, (0, 0), (0, 300))
    assert stage.follow(5, "link", 29)[:, Y].max() < 309


def test_a_chain_between_two_points_hangs_as_a_catenary(pd):
    stage = damped_chain(pd, 30, (300, 0))
    stage.send("fix link 29")
    for seconds in stage.steps(2):
        stage.send(f"pos link 29 {300 - 30 * seconds} 0")
    stage.play(8)
    a = 100
    for _ in range(50):  # Solves 2 a sinh(120 / a) = 300.
        a = 120 / math.asinh(150 / a)
    links = stage.states("link")
    sag = a * (math.cosh(120 / a) - numpy.cosh((links[:, X] - 120) / a))
    assert links[:, Y] == approx(sag, abs=0.03 * sag.max())


@pytest.mark.parametrize("count, ratio", [(30, 10), (10, 100), (30, 100), (3, 10000), (30, 10000)])
def test_a_heavy_body_on_a_light_chain_neither_explodes_nor_tears_it(pd, count, ratio):
    stage = Stage(pd, f"gravity 0 {G}, density load {ratio}")
    stage.hang_chain(count, (0, 0), (100, 0))
    stage.add("load", 0, 110, 0, "circle 2")
    stage.send(f"rod load 0 110 0 100 0 link {count - 1}")
    film = stage.film(10, "*")
    masses = numpy.array([*count * [1], ratio])
    assert (energies(film) @ masses).max() < 0.1 * G * 110 * masses.sum()
    assert distances(film).max() < 1.1 * 110


def test_a_chain_that_is_yanked_follows_and_calms_down(pd):
    stage = damped_chain(pd, 20, (0, 200))
    stage.send("unjoin link 0, fix link 0, rod link 1 0 20 0 10 link 0")
    for seconds in stage.steps(1):
        stage.send(f"pos link 0 {300 * (round(seconds * 60) // 6 % 2)} 10")
    assert speeds(stage.film(1, "link")).max() < 2 * 300 * 60
    stage.play(8)
    links = stage.states("link")
    assert link_lengths(links[1:], links[0, :2]) == approx(10, rel=0.03)
    assert speeds(links).max() < 5


def test_a_chain_that_hangs_from_a_tracked_hand_keeps_its_length(pd):
    stage = Stage(pd, f"gravity 0 {G}, damping link 0.5")
    stage.hang_chain(16, (0, -10), (0, 150))
    stage.send("unjoin link 0, fix link 0, rod link 1 0 10 0 0 link 0")
    for seconds in stage.steps(6):
        if round(60 * seconds) % 3 == 0:  # The tracker reports 20 times a second.
            stage.send(f"pos link 0 {200 * math.sin(4 * seconds)} {50 * math.sin(7 * seconds)}")
        links = stage.states("link")
        assert distances(links, links[0, :2]).max() < 1.5 * 150


def test_a_chain_that_is_whirled_by_the_mouse_keeps_its_length(pd):
    stage = Stage(pd, f"gravity 0 {G}, damping link 0.5, bounce link link 0.3")
    stage.hang_chain(20, (0, 0), (0, 200), "circle 4")
    drag = pd.box("collide.drag w -throw")
    drag.send("down 0 0 200")
    for seconds in stage.steps(5):
        drag.send("drag 0", 400 * math.sin(12 * seconds), 90 + 300 * math.cos(7 * seconds))
        assert distances(stage.states("link")).max() < 1.2 * 200


def test_a_chain_of_solid_beads_that_overlap_comes_to_rest(pd):
    stage = Stage(pd, f"gravity 0 {G}, damping link 1, bounce link link 0.3")
    stage.hang_chain(20, (0, 0), (100, 100), "circle 5")
    film = stage.film(12, "link")
    assert distances(film).max() < 210 and speeds(film[-1]).max() < 10


def test_a_ball_rolls_over_a_bridge_of_planks_which_then_lies_still(pd):
    stage = Stage(pd, f"gravity 0 {G}, bounce * * 0.1, friction * * 0.6, damping * 0.3")
    for index in range(15):
        stage.add("plank", index, 10 + 20 * index, 0, "box 20 4")
        stage.send(f"pin plank {index} {20 * index} 0" + (index > 0) * f" plank {index - 1}")
    stage.send("pin plank 14 300 0")
    stage.add("ball", 0, 150, -100, "circle 20")
    film = stage.film(15, "plank")
    assert film[:, :, Y].max() < 20 and speeds(film[240:]).max() < 30


def test_two_pins_weld_two_bodies_together(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    for index in range(2):
        stage.add("beam", index, 50 + 100 * index, 0, "box 100 10")
    stage.send("pin beam 0 0 0, pin beam 0 20 0, pin beam 1 95 0 beam 0, pin beam 1 105 0 beam 0")
    assert abs(stage.film(3, "beam")[:, :, ANGLE]).max() < 2


def test_a_hit_passes_through_newtons_cradle(pd):
    stage = Stage(pd, f"gravity 0 {G}, bounce * * 1")
    for index, (x, y) in enumerate([(-60, 80), *((20.01 * each, 100) for each in range(1, 5))]):
        stage.add("ball", index, x, y, "circle 10")
        stage.send(f"rod ball {index} {x} {y} {20.01 * index} 0")
    swings = abs(stage.film(10, "ball")[-180:, :, X] - 20.01 * numpy.arange(5)).max(axis=0)
    assert swings == approx([60, 0, 0, 0, 60], abs=1)


def test_a_car_rolls_downhill_as_its_wheels_inertia_allows(pd):
    stage = Stage(pd, f"gravity 0 {G}, bounce * * 0, friction * * 0.9, free car 1,"
                      "shape hill 0 0 0 10 box 9000 10, shape car 0 0 -50 0 box 80 16")
    for index, x in [(1, -30), (2, 30)]:
        stage.send(f"shape car {index} {x} -36 0 circle 14, pin car {index} {x} -36 car 0")
    speed = speeds(stage.follow(3, "car"))
    wheels = 2 * math.pi * 14**2
    share = (80 * 16 + wheels) / (80 * 16 + 1.5 * wheels)
    assert speed[-1] - speed[-61] == approx(share * G * math.sin(math.radians(10)), rel=0.01)


def test_a_chain_that_is_pulled_far_past_its_length_does_not_explode(pd):
    stage = Stage(pd, f"gravity 0 {G}, damping link 1")
    stage.hang_chain(10, (0, 0), (0, 100))
    stage.send("fix link 9, pos link 9 400 0")
    assert distances(stage.film(2, "link"), (200, 0)).max() < 260
    assert speeds(stage.states("link")).max() < 50
    stage.send("velocity link 9 0 0")
    assert distances(stage.film(10, "link")).max() < 410
    assert link_lengths(stage.states("link")) == approx(10, rel=0.03)


def test_rods_that_cannot_be_satisfied_come_to_rest(pd):
    stage = Stage(pd, "shape peg 0 0 0 0 circle 1, shape peg 1 100 0 0 circle 1")
    stage.add("knot", 0, 30, 30)
    stage.add("knot", 1, 70, 30)
    stage.send("rod knot 0 30 30 0 0 peg 0, rod knot 0 30 30 70 30 knot 1,"
               "rod knot 1 70 30 100 0 peg 1, rod knot 0 30 30 100 0 peg 1, pos peg 1 300 0")
    film = stage.film(5, "knot")
    assert distances(film, (150, 0)).max() < 200 and numpy.ptp(film[-60:, :, :2], axis=0).max() < 1


@pytest.mark.parametrize("joint", ["rod", "rope", "pin", "spring"])
@pytest.mark.parametrize("geometry", ["circle 5", "box 10 6"])
def test_no_joint_pulls_a_body_through_a_wall(pd, joint, geometry):
    stage = Stage(pd, "bounce bob wall 0.5, shape wall 0 0 0 0 line 2 0 0 -9000 0 9000,"
                      "shape hand 0 -20 0 0 circle 1")
    stage.add("bob", 0, -50, 0, geometry)
    numbers = {"pin": "-20 0", "spring": "-50 0 -20 0 30 0"}.get(joint, "-50 0 -20 0")
    stage.send(f"{joint} bob 0 {numbers} hand 0")
    for seconds in stage.steps(2):
        stage.send(f"pos hand 0 {min(3000 * seconds, 1000)} 0")
        assert stage.state("bob")[X] < 0


def test_a_chain_that_is_dragged_against_a_wall_stays_on_its_side(pd):
    stage = Stage(pd, f"gravity 0 {G}, bounce link * 0.2, shape wall 0 40 0 0 box 1 9000")
    stage.hang_chain(20, (0, 0), (0, 200), "circle 4")
    drag = pd.box("collide.drag w link -throw")
    drag.send("down 0 0 200")
    for seconds in stage.steps(3):
        drag.send("drag 0", 600 * math.sin(5 * seconds), 150)
        assert stage.states("link")[:, X].max() < 40


# With the rest of the world

def test_a_held_body_pulls_on_its_joints_and_cannot_tear_them(pd):
    stage = Stage(pd, f"gravity 0 {G}")
    stage.hang_chain(10, (0, 0), (0, 100))
    drag = pd.box("collide.drag w -throw")
    drag.send("down 0 0 100")
    for seconds in stage.steps(2):
        drag.send("drag 0", 300 * min(seconds, 1), 100 - 100 * min(seconds, 1))
    links = stage.states("link")
    assert links[9, :2] == approx((100, 0), abs=10) and abs(links[:, Y]).max() < 15


def test_a_motor_drives_a_crank_and_a_slider(pd):
    stage = Stage(pd, "shape wheel 0 0 0 0 circle 30, motor wheel 0 0 0 180, bounce piston rail 0,"
                      "shape rail 0 100 6.01 0 box 200 2, shape rail 1 100 -6.01 0 box 200 2")
    stage.add("piston", 0, 120, 0)
    stage.send("rod piston 0 120 0 20 0 wheel 0")
    angles = numpy.radians(3 * numpy.arange(1, 241))
    expected = 20 * numpy.cos(angles) + numpy.sqrt(100**2 - (20 * numpy.sin(angles)) ** 2)
    assert stage.follow(4, "piston")[:, X] == approx(expected, abs=0.7)


def test_a_jointed_pair_crosses_the_seam_of_a_torus(pd):
    stage = Stage(pd, "wrap 200 200")
    stage.add("bob", 0, 190, 100, velocity=(150, 40))
    stage.add("bob", 1, 10, 100, velocity=(150, -40))
    stage.send("rod bob 0 190 100 10 100 bob 1")
    film = stage.film(4, "bob")
    apart = (film[:, 1, :2] - film[:, 0, :2] + 100) % 200 - 100
    assert distances(apart) == approx(20, rel=0.01)
    assert film[:, :, VX].mean(axis=1) == approx(150, rel=1e-3)


def test_a_pendulum_may_be_longer_than_half_of_its_torus(pd):
    stage = pendulum(pd, 0)
    stage.send("unjoin bob 0, wrap -100 -50 100 150, rod bob 0 0 100 0 -40, push bob 0 30 0")
    period = stage.period(stage.follow(10, "bob")[:, X])
    assert period == approx(pendulum_period(140, 6.5), rel=0.005)


def test_a_chain_at_rest_is_woken_as_a_whole(pd):
    stage = Stage(pd, f"gravity 0 {G}, damping link 3, bounce link ball 0.5")
    stage.hang_chain(5, (0, 0), (0, 100))
    stage.play(5)
    assert not speeds(stage.states("link")).any()
    stage.send("gravity ball 0 0")
    stage.add("ball", 0, -20, 100, velocity=(200, 0))
    assert stage.film(0.7, "link")[:, :, X].max(axis=0).min() > 1


@pytest.mark.parametrize("message", ["remove link 1", "unjoin link 1", "unjoin link 2 link 1",
                                     "unjoin link 1 link *"])
def test_a_chain_at_rest_falls_from_where_it_is_cut(pd, message):
    stage = Stage(pd, f"gravity 0 {G}, damping link 3")
    stage.hang_chain(4, (0, 0), (0, 80))
    stage.play(5)
    stage.send(f"damping link 0, {message}")
    stage.play(1)
    assert stage.state("link", 0)[Y] == approx(20, abs=0.3)
    assert stage.state("link", 3)[Y] == approx(80 + G / 2, abs=3)


def test_a_new_body_does_not_inherit_the_joints_of_its_id(pd):
    stage = pendulum(pd, 0)
    stage.send("remove bob 0")
    stage.add("bob", 0, 0, 100)
    assert stage.follow(1, "bob")[-1, VY] == approx(G, rel=0.01)


def test_a_body_that_is_resized_keeps_its_joint(pd):
    stage = pendulum(pd, 0)
    for geometry in ["circle 30", "box 1 50", "poly 3 0 0 40 10 0 40", "circle 0.01"]:
        stage.send(f"shape bob 0 0 100 0 {geometry}, velocity bob 0 0 0")
        path = stage.follow(1, "bob")
        assert distances(path) == approx(100, abs=1) and speeds(path).max() < 200


def test_a_body_that_jumps_away_is_fetched_back_without_a_kick(pd):
    stage = pendulum(pd, 0)
    stage.send("gravity 0 0, jump bob 0 0 400")
    path = stage.follow(3, "bob")
    assert path[-1, :2] == approx((0, 100), abs=1) and speeds(path)[-1] < 1


def test_an_upright_body_swings_on_its_pin_without_turning(pd):
    stage = Stage(pd, f"gravity 0 {G}, upright cabin 1")
    stage.add("cabin", 0, 100, 0, "box 20 20")
    stage.send("rod cabin 0 100 -10 0 0")
    path = stage.follow(2, "cabin")
    assert not path[:, [ANGLE, SPIN]].any() and path[:, X].min() < -90


def test_a_joint_does_not_free_a_body(pd):
    stage = Stage(pd, f"gravity 0 {G}, shape bob 0 100 0 0 circle 5, rod bob 0 100 0 0 0")
    stage.play(1)
    assert stage.state("bob").tolist() == [100, 0, 0, 0, 0, 0]


def test_bodies_that_share_a_pin_pass_through_each_other_until_it_goes(pd):
    stage = Stage(pd, "bounce * * 1")
    stage.add("arm", 0, 0, 0, "box 100 10")
    stage.add("arm", 1, 80, 0, "box 100 10")
    stage.send("pin arm 0 40 0 arm 1")
    assert stage.play(1) == [] and stage.states("arm")[:, X].tolist() == [0, 80]
    stage.send("unjoin arm 1 arm 0")
    assert changes(stage.play(0.1))[0] == ("begin", "arm", 0, "arm", 1)


@pytest.mark.parametrize("joint, is_ended", [("pin a 0 4 0 b 0", True),
                                             ("rod a 0 0 0 8 0 b 0", False)])
def test_only_a_pin_ends_an_open_contact(pd, joint, is_ended):
    stage = Stage(pd, "shape a 0 0 0 0 circle 5, shape b 0 8 0 0 circle 5")
    stage.play(0.1)
    stage.send(joint)
    assert changes(stage.play(0.1)) == is_ended * [("end", "a", 0, "b", 0)]


def test_a_second_click_on_a_joint_does_no_harm(pd):
    stage = pendulum(pd, 30)
    for _ in range(3):
        path = stage.follow(0.4, "bob")
        stage.send(f"rod bob 0 {100 * math.sin(math.pi / 6)} {100 * math.cos(math.pi / 6)} 0 0")
    path = stage.follow(9, "bob")
    assert stage.period(path[:, X]) == approx(pendulum_period(100, 30), rel=0.005)


def test_bad_joints_are_refused_and_change_nothing(pd):
    stage = Stage(pd, f"gravity 0 {G}, shape peg 0 0 0 0 circle 1")
    stage.add("a", 0, 0, 50)
    assert_refused(stage, [
        ("pin a 0 1", "Y"), ("pin a 1 0 0", "a 1"), ("pin a 0 0 0 peg 7", "peg 7"),
        ("pin a 0 0 0 peg", "missing"), ("pin a 0 0 0 a 0", "itself"), ("rod a 0 0 0 1", "Y2"),
        ("rod b 0 0 0 1 1", "b 0"), ("rope a 0 0 0 1 1 peg 0 0", "too many"),
        ("rope a 0.5 0 0 1 1", "whole"), ("spring a 0 0 0 1 1 5", "DAMPING"),
        ("spring a 0 0 0 1 1 31 0", "30"), ("spring a 0 0 0 1 1 -1 0", "HZ"),
        ("spring a 0 0 0 1 1 5 -1", "DAMPING"), ("unjoin a", "missing"),
        ("unjoin a 0 peg", "missing"), ("unjoin a 1", "a 1"),
    ])
    assert stage.follow(1, "a")[-1, VY] == approx(G, rel=0.01) and status(stage.world) == (2, 0)
