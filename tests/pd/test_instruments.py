"""The harp, the bouncing sequencer and pong."""

import numpy
import pytest
from pytest import approx

from harness import Pd
from listening import excerpt, has_fallen_silent, level, pitch_of, switch_on
from screen import Screen

STEP = 1000 / 60

# Above this the output's soft limit begins to bend the sound.
CLEAN_PEAK = 0.5


@pytest.fixture
def pd():
    with Pd(library=False) as running:
        yield running


class Piece:
    """An open example, and its world."""

    def __init__(self, pd, name):
        self.pd, self.patch = pd, pd.open(f"examples/{name}.pd")
        self.world = self.patch.find("collide.world")
        pd.wait(1)

    def send(self, name, *message):
        self.pd.send(self.patch.expand(f"$0-{name}"), *message)

    def set(self, label, value):
        next(box for box in self.patch.find_all("hsl") if label in box.atoms).send(value)

    def bodies(self, name):
        """A row X Y ANGLE VX VY SPIN for each."""
        replies = self.world.send("get", name, "*")
        return numpy.array([reply[3:] for reply in replies if reply[0] == "body"], dtype=float)

    def take_begins(self):
        return [event for event in self.pd.take() if event[0] == "begin"]


def assert_clean(sound):
    assert 0.05 < abs(sound).max() < CLEAN_PEAK


# The harp

STRING_COUNT = 15


def strum(harp, speed):
    harp.set("speed", speed)
    harp.patch.find("pd strum").send("bang")
    harp.pd.wait(600 / speed * 1000 + 100)


@pytest.mark.parametrize("speed", [200, 1500, 20000])
def test_a_strum_plucks_every_string_once(pd, speed):
    harp = Piece(pd, "harp")
    strum(harp, speed)
    plucks = harp.take_begins()
    assert [pluck[4] for pluck in plucks] == list(range(STRING_COUNT))


def test_a_hand_that_crosses_the_harp_in_one_step_misses_no_string(pd):
    harp = Piece(pd, "harp")
    harp.send("mouse", "down 0 590 200")
    pd.wait(50)
    assert harp.take_begins() == []
    for x in (-5000, 5000) * 3:
        harp.send("mouse", "drag 0", x, 200)
        pd.wait(STEP)
    pd.wait(50)
    upward = list(range(STRING_COUNT))
    assert [pluck[4] for pluck in harp.take_begins()] == (upward[::-1] + upward) * 3


def test_each_string_has_its_pitch(pd):
    harp = Piece(pd, "harp")
    switch_on(harp.patch)
    strum(harp, 200)
    sound = pd.recording()
    for pluck in harp.take_begins():
        pitch = pitch_of(pluck[4], 48)
        assert level(sound, pitch, pluck.time + 20, 140) > 0.005


def test_a_faster_strum_is_louder_and_the_fastest_is_clean(pd):
    harp = Piece(pd, "harp")
    switch_on(harp.patch)
    levels = []
    for speed in (200, 20000):
        strum(harp, speed)
        pd.wait(2000)
        levels.append(excerpt(pd.recording(), pd.now - 2000, 200).std())
        assert has_fallen_silent(pd)
    assert levels[1] > 2 * levels[0] > 0.01
    assert_clean(pd.recording())


# The bouncing sequencer

# From the middle of the hexagon to the middle of a ball that touches a wall.
BALL_REACH = 155.88 - 4 - 9


def wall_normals(sequencer):
    angles = numpy.radians(sequencer.bodies("wall")[:, 2])
    return numpy.array([numpy.cos(angles), numpy.sin(angles)])


@pytest.mark.parametrize("spin, gravity, count", [(21, 250, 3), (-90, 1200, 8), (90, 60, 8)])
def test_the_balls_stay_in_the_hexagon_and_neither_race_nor_stop(pd, spin, gravity, count):
    sequencer = Piece(pd, "bouncing-sequencer")
    sequencer.set("spin", spin)
    sequencer.set("gravity", gravity)
    for _ in range(count - 3):
        sequencer.send("mouse", "down 0 200 200")
        pd.wait(200)
    for _ in range(3):
        pd.wait(10000)
        balls = sequencer.bodies("ball")
        assert len(balls) == count
        assert (balls[:, :2] @ wall_normals(sequencer)).max() < BALL_REACH + 0.5
        assert numpy.hypot(balls[:, 3], balls[:, 4]).max() < 1.3 * (600 * gravity) ** 0.5
        assert len(sequencer.take_begins()) > 4 * count


def test_a_wall_plays_the_note_that_is_chosen_for_it(pd):
    sequencer = Piece(pd, "bouncing-sequencer")
    sequencer.world.send("remove ball")
    sequencer.set("spin", 30)
    sequencer.send("mouse", "down 0 0 0")
    for wall in range(6):
        sequencer.send(f"step-{wall}", wall + 2)
    switch_on(sequencer.patch)
    pd.wait(12000)
    sound = pd.recording()
    hits = [hit for hit in sequencer.take_begins()[:-1] if hit[10] > 100]
    # A hit near a node of a bar has little of its lowest partial.
    levels = [level(sound, pitch_of(hit[4] + 2, 60), hit.time + 20, 100) for hit in hits]
    assert numpy.percentile(levels, 25) > 0.01
    assert len({hit[4] for hit in hits}) >= 4
    assert_clean(sound)


# Pong

def score(pong):
    """What the two number boxes show: goals and misses."""
    return [box.tap().send("bang")[0][0] for box in pong.patch.boxes() if box.kind == "atom"]


def shoot(pong, *place_and_velocity):
    pong.send("ball", "jump", *place_and_velocity[:2])
    pong.send("ball", "velocity", *place_and_velocity[2:])


def test_a_goal_lets_the_ball_through_counts_it_and_serves_again(pd):
    pong = Piece(pd, "pong")
    for y, direction, expected in [(200, 1, [1, 0]), (50, -1, [1, 1]), (200, 1, [2, 1])]:
        shoot(pong, 300 + 250 * direction, y, 300 * direction, 0)
        pd.wait(500)
        assert abs(pong.bodies("ball")[0, 0] - 300) > 350
        assert score(pong) == expected
        pd.wait(600)
        assert 400 < pong.bodies("ball")[0, 0] < 500
    next(box for box in pong.patch.find_all("bng") if "reset" in box.atoms).click()
    assert score(pong) == [0, 0]


def test_a_ball_that_goes_straight_up_is_turned_toward_an_end(pd):
    pong = Piece(pd, "pong")
    shoot(pong, 300, 200, 0, -300)
    pd.wait(6000)
    assert {"bat", "goal"} & {event[3] for event in pong.take_begins()}


@pytest.mark.parametrize("speed", [150, 900])
def test_a_wild_bat_neither_speeds_the_ball_up_nor_traps_it(pd, speed):
    pong = Piece(pd, "pong")
    pong.set("speed", speed)
    random = numpy.random.default_rng(1)
    speeds = []
    for _ in range(600):
        pd.wait(random.uniform(20, 100))
        _, y, _, vx, vy, _ = pong.bodies("ball")[0]
        speeds.append(numpy.hypot(vx, vy))
        pong.send("mouse", "list", 0, y + random.normal(0, 60))
    # Only in the step after a serve or a hit of the bat is the ball over its top speed.
    assert 0.6 * speed < numpy.percentile(speeds, 5) < numpy.percentile(speeds, 95) < 1.01 * speed
    assert {event[3] for event in pong.take_begins()} == {"bat", "wall", "goal"}


def test_pong_sounds_clean(pd):
    pong = Piece(pd, "pong")
    pong.set("speed", 900)
    switch_on(pong.patch)
    pd.wait(5000)
    assert_clean(pd.recording())


# With a real mouse

def test_each_is_played_with_the_mouse():
    with Screen() as screen, screen.start_pd(library=False) as pd:
        harp = Piece(pd, "harp")
        screen.window("harp.pd").drag((600, 316), (1170, 316))
        screen.wait_for(lambda: sum(event[0] == "begin" for event in pd.messages) == STRING_COUNT)
        harp.patch.close()

        sequencer = Piece(pd, "bouncing-sequencer")
        screen.window("bouncing-sequencer.pd").click(984, 316)
        screen.wait_for(lambda: len(sequencer.bodies("ball")) == 4)
        sequencer.patch.close()

        pong = Piece(pd, "pong")
        screen.window("pong.pd").move(800, 216)
        screen.wait_for(lambda: pong.bodies("bat")[0, 1] == approx(100, abs=2))
