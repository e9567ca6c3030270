"""The lessons on joints and forces, the wind chimes, the curtain, the swarm, and their help."""

import math

import numpy
import pytest
from pytest import approx

from listening import SILENCE, level, pitch_of, switch_on
from physics import SPIN, VX, VY, X, Y, distances, speeds, states_of
from test_lessons import Lesson, open_lesson


def film(piece, seconds, name):
    """The states of a group ten times a second, for as long as it keeps its size."""
    frames = []
    for _ in range(round(10 * seconds)):
        piece.pd.wait(100)
        frames.append(bodies(piece, name))
    return numpy.array(frames)


def bodies(piece, name):
    return states_of(piece.box("collide.world"), name)


def struck_groups(piece):
    return {name for event in piece.box("collide.world").take() if event[0] == "begin"
            for name in (event[1], event[3])}


def open_piece(pd, name):
    return Lesson(pd.open(f"examples/{name}.pd"))


def open_topic(pd, name, topic):
    """The other topics of the help patch are paused, to save time."""
    patch = pd.open(f"help/{name}-help.pd")
    piece = Lesson(patch.find(f"pd {topic}").inside())
    for world in patch.find_all("collide.world"):
        if world.address != piece.box("collide.world").address:
            world.send("rate 0")
    return piece


# The lessons

def test_the_ball_on_a_rod_hits_the_chain_and_spins_the_paddle(pd):
    lesson = open_lesson(pd, 12)
    switch_on(lesson.patch)
    lesson.click("rod ball 0 120 40 200 100")
    assert distances(film(lesson, 3, "ball"), (200, 100)) == approx(100, abs=1)
    assert struck_groups(lesson) == {"ball", "bead", "paddle"}
    assert abs(lesson.body("paddle", 0)[SPIN]) > 30 and 0.05 < abs(pd.recording()).max() < 0.7


def test_the_ball_drops_on_a_rope_stretches_a_spring_and_is_cut_loose(pd):
    lesson = open_lesson(pd, 12)
    lesson.click("rope ball 0 120 40 200 100")
    assert film(lesson, 0.6, "ball")[:, 0, X] == approx(120)
    assert distances(film(lesson, 2, "ball"), (200, 100)).max() == approx(100, abs=1)
    lesson.click("spring ball 0 120 40 200 100 1 0.05")
    assert distances(film(lesson, 2, "ball"), (200, 100)).max() > 120
    lesson.click("unjoin ball 0")
    assert film(lesson, 3, "ball")[-1, 0, Y] > 300


def test_nothing_stops_the_paddle_with_a_motor(pd):
    lesson = open_lesson(pd, 12)
    lesson.click("motor paddle 0 0 0 360")
    pd.wait(3000)
    assert "paddle" in struck_groups(lesson)
    assert lesson.body("paddle", 0)[SPIN] == 360


@pytest.mark.parametrize("strength, fewest, most", [(300, 30, 240), (-400, 0, 0)])
def test_the_ball_gathers_the_snow_or_keeps_it_off(pd, strength, fewest, most):
    lesson = open_lesson(pd, 13)
    lesson.control("strength").send(strength)
    pd.wait(8000)
    assert fewest <= (distances(bodies(lesson, "snow"), (130, 150)) < 40).sum() <= most


@pytest.mark.parametrize("force, undoing", [("wind snow fan 0 -200 3", "wind snow fan"),
                                            ("orbit snow ball 900000", "orbit snow ball")])
def test_the_fan_and_the_orbit_lift_the_snow_until_they_are_undone(pd, force, undoing):
    def rising_count():
        pd.wait(8000)
        snow = bodies(lesson, "snow")
        return ((snow[:, VY] < -20) & (distances(snow, (130, 150)) > 32)).sum()

    lesson = open_lesson(pd, 13)
    lesson.control("strength").send(0)
    lesson.click(force)
    assert rising_count() > 2
    lesson.click(undoing)
    assert rising_count() == 0


# The examples

@pytest.mark.parametrize("name", ["wind-chimes", "curtain"])
def test_it_has_under_thirty_boxes(pd, name):
    assert len(open_piece(pd, name).boxes) < 30


def test_the_wind_rings_the_chimes_and_they_fall_silent_without_it(pd):
    chimes = open_piece(pd, "wind-chimes")
    switch_on(chimes.patch)
    pd.wait(15000)
    sound = pd.recording()
    assert 0.05 < abs(sound).max() < 0.7
    in_tune, between = (
        [level(sound, pitch_of(step, 67) + offset, 3000, 12000) for step in range(7)]
        for offset in (0, 1))
    assert numpy.median(in_tune) > 10 * numpy.median(between)
    chimes.control("gusts a second").send(0)
    pd.wait(30000)
    assert abs(pd.render(500)).max() < SILENCE


def test_the_hand_brushes_through_the_curtain_and_every_chain_hangs_straight_again(pd):
    curtain = open_piece(pd, "curtain")
    start = bodies(curtain, "bead")
    switch_on(curtain.patch)
    swings = abs(film(curtain, 6, "bead")[:, :, X] - start[:, X]).max(axis=0)
    assert len(start) == 15 * 16 and swings[15::16].min() > 30
    assert 0.05 < abs(pd.recording()).max() < 0.7
    curtain.box("collide.world").send("remove hand")
    pd.wait(20000)
    assert bodies(curtain, "bead")[:, :2] == approx(start[:, :2], abs=3)


def test_the_swarm_rings_the_bells_and_gathers_where_the_lamp_is_held(pd):
    swarm = open_piece(pd, "swarm")
    bells = bodies(swarm, "bell")
    switch_on(swarm.patch)
    swarm.box("collide.drag").send("down 0 300 200")
    swarm.box("collide.drag").send("drag 0 380 180")
    pd.wait(5000)
    bees = bodies(swarm, "bee")
    assert len(bees) == 2000 and numpy.median(bees[:, :2], axis=0) == approx((380, 180), abs=20)
    assert 30 < numpy.median(distances(bees, (380, 180))) < 100
    assert (bodies(swarm, "bell") == bells).all() and 0.03 < abs(pd.recording()).max() < 0.7


# The help

def test_a_cannonball_goes_through_the_crates_and_a_beach_ball_comes_back(pd):
    def speed_after_hit(density):
        topic = open_topic(pd, "collide.world", "weight")
        topic.click(f"density ball {density}")
        topic.click("jump ball 0 50 180 , velocity ball 0 500 -60")
        pd.wait(450)
        return topic.body("ball", 0)[VX]

    assert speed_after_hit(30) > 300 and speed_after_hit(0.05) < 0


def test_the_planet_of_the_help_goes_round_in_a_circle(pd):
    path = film(open_topic(pd, "collide.world", "orbit"), 2 * math.pi, "planet")
    assert distances(path, (200, 120)) == approx(100, rel=0.02) and path[:, 0, X].min() < 105


def test_the_belt_of_the_help_carries_leaves_to_the_fan_which_holds_them_up(pd):
    topic = open_topic(pd, "collide.world", "wind")
    pd.wait(5000)
    leaves = bodies(topic, "leaf")
    over_fan = leaves[abs(leaves[:, X] - 300) < 50]
    assert over_fan[:, VY].min() < -50 and over_fan[:, Y].max() < 230


def test_the_damped_spring_of_the_help_comes_to_rest_and_the_first_rings_on(pd):
    topic = open_topic(pd, "collide.world", "springs")
    pd.wait(3000)
    assert speeds(film(topic, 1, "bob")[:, 0]).max() > 50
    topic.click("unjoin bob 0 , jump bob 0 80 120 , spring bob 0 80 120 80 10 1 1")
    pd.wait(3000)
    assert speeds(film(topic, 1, "bob")[:, 0]).max() < 1


def test_the_emitter_of_the_help_fills_the_ring_and_then_the_bowl(pd):
    topic = open_topic(pd, "collide.emit", "filling")
    assert list(distances(bodies(topic, "bead"), (100, 120)) < 78) == 40 * [True]
    topic.click("clear , fill 40 bowl")
    assert list(abs(bodies(topic, "bead")[:, X] - 300) < 80) == 40 * [True]
