"""The looping rectangles, in Pd and in GEM: their motion, their hits and their sound."""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy
import pytest
from pytest import approx

from harness import Pd
from listening import click, phasor, pitch_of, switch_on
from screen import BLACK, Screen

SIDE = 400
REACH = 53  # the longest diagonal
SHIFTS = SIDE * numpy.array(list(itertools.product((-1, 0, 1), repeat=2)))


class Rectangle(NamedTuple):
    id: int
    position: numpy.ndarray
    angle: float
    size: numpy.ndarray

    def axes(self):
        cosine, sine = numpy.cos(numpy.radians(self.angle)), numpy.sin(numpy.radians(self.angle))
        return numpy.array([[cosine, sine], [-sine, cosine]])


class Film(NamedTuple):
    frames: dict  # by time: the ten rectangles
    ghosts: dict  # by time and id: the positions of the other copies
    events: list


def separation(a, b, shifts=SHIFTS):
    """Along the best separating axis, for each shift of b. Negative where they overlap."""
    axes = numpy.vstack([a.axes(), b.axes()])
    reach = sum(abs(axes @ each.axes().T) @ each.size / 2 for each in (a, b))
    return (abs((b.position + shifts - a.position) @ axes.T) - reach).max(axis=1)


@pytest.fixture(scope="module")
def film():
    with Pd(library=False) as pd:
        patch = pd.open("examples/looping-rectangles.pd")
        shapes, world = patch.find("clone parts/rectangle"), patch.find("collide.world looping")
        world.send("flush")
        world.take()
        pd.wait(8000)
        frames, ghosts = defaultdict(list), defaultdict(list)
        for message in shapes.take():
            _, kind, _, number, x, y, angle, _, *size = message
            if kind == "shape":
                frames[message.time].append(
                    Rectangle(number, numpy.array([x, y]), angle, numpy.array(size)))
            else:
                ghosts[message.time, number].append((x, y))
        return Film(frames, ghosts, world.take(0))


def test_ten_rectangles_move_sixty_times_a_second_from_the_start(film):
    assert list(film.frames)[:479] == approx(numpy.arange(1, 480) * 1000 / 60, abs=0.01)
    assert all([each.id for each in frame] == list(range(10)) for frame in film.frames.values())
    first = next(iter(film.frames.values()))
    assert numpy.std([each.position for each in first], axis=0).min() > 50
    assert numpy.std([each.angle for each in first]) > 45


def test_each_steps_along_its_heading_and_turns_by_a_noise_of_its_own(film):
    positions = numpy.array([[each.position for each in frame] for frame in film.frames.values()])
    angles = numpy.array([[each.angle for each in frame] for frame in film.frames.values()])
    steps = (numpy.diff(positions, axis=0) + SIDE / 2) % SIDE - SIDE / 2
    assert abs(steps @ (1, 1j) - numpy.exp(1j * numpy.radians(angles[1:]))).max() < 1e-3
    assert 0 <= positions.min() and positions.max() < SIDE
    turns = (numpy.diff(angles, axis=0) + 180) % 360 - 180
    assert abs(abs(turns) - 1.72).max() < 1e-3
    # Twenty new values each, of which half are on the other side of zero.
    reversals = (numpy.diff(numpy.sign(turns), axis=0) != 0).sum(axis=0)
    assert reversals.mean() == approx(10, abs=3)
    assert len({tuple(signs) for signs in numpy.sign(turns).T}) == 10


def test_each_breathes_and_keeps_its_area(film):
    for time, frame in film.frames.items():
        widths = 40 + 10 * numpy.cos(time / 200 + numpy.arange(10))
        sizes = numpy.array([each.size for each in frame])
        assert abs(sizes - numpy.stack([widths, 800 / widths], axis=1)).max() < 0.01


def test_what_leaves_one_edge_shows_at_the_other(film):
    area = Rectangle(None, numpy.array([SIDE, SIDE]) / 2, 0, numpy.array([SIDE, SIDE]))
    for time, frame in list(film.frames.items())[::8]:
        for each in frame:
            shown = sorted([tuple(each.position), *film.ghosts[time, each.id]])
            expected = each.position + SHIFTS[separation(area, each) < 0]
            assert numpy.array(shown) == approx(expected, abs=1e-3)
    assert {len(copies) for copies in film.ghosts.values()} >= {0, 1}


def test_the_hits_are_those_of_brute_force_across_the_seams(film):
    touching, seen = set(), set()
    for time, frame in film.frames.items():
        for kind, _, a, _, b, *_ in (event for event in film.events if event.time == time):
            (touching.add if kind == "begin" else touching.remove)((a, b))
        positions = numpy.array([each.position for each in frame])
        distances = abs((positions - positions[:, None] + SIDE / 2) % SIDE - SIDE / 2).max(axis=2)
        for a, b in touching | set(zip(*numpy.nonzero(numpy.triu(distances < REACH, 1)))):
            gaps = separation(frame[a], frame[b])
            assert abs(gaps.min()) < 1e-3 or (gaps.min() < 0) == ((a, b) in touching)
            if gaps.min() < 0:
                seen.add("across a seam" if SHIFTS[gaps.argmin()].any() else "inside")
    assert seen == {"across a seam", "inside"}


def test_a_minute_has_a_note_at_each_hit_and_does_not_clip():
    with Pd(library=False) as pd:
        patch = pd.open("examples/looping-rectangles.pd")
        watch = patch.find("collide.watch")
        switch_on(patch)
        pd.wait(60000)
        sound, hits = pd.recording(), watch.take(2)
    assert 0.1 < abs(sound).max() < 0.5  # where the output's limiter would start
    assert click(sound) < 1e-3
    hits = [hit for hit in hits if 100 < hit.time < 59900]
    assert len(hits) > 60
    for hit in hits:
        speed, x, _, a, b = hit
        before, after = (phasor(sound, pitch_of(a + b, 50), hit.time + offset, 50)
                         for offset in (-45, 7))
        amplitude = 0.3 * 0.49 * min(0.25 + speed / 200, 1)
        assert numpy.linalg.norm(after - before) > 0.5 * amplitude, hit
        if numpy.linalg.norm(before) < 0.1 * amplitude and abs(x - SIDE / 2) > 100:
            assert (abs(after[1]) > abs(after[0])) == (x > SIDE / 2), hit


def test_gem_shows_a_rectangle_in_all_four_corners_beside_the_plain_patch():
    with Screen() as screen, screen.start_pd(gui=False, library=False) as pd:
        pd.open("examples/looping-rectangles.pd")
        patch = pd.open("examples/looping-rectangles-gem.pd")
        window, watch = screen.window("^GEM$"), patch.find("collide.watch")
        screen.wait_for(lambda: watch.take(0))
        patch.find("metro").send(0)
        picture = patch.find("shape.gem")
        picture.send("clear")
        picture.send("background")
        screen.wait_for(lambda: not window.pixels().any())
        wrap = patch.box("torus.wrap", SIDE, SIDE)
        wrap.connect(picture)
        wrap.send("shape rectangle 0 0 0 30 box 40 20")
        corners = list(itertools.product((2, window.width - 3), (2, window.height - 3)))
        screen.wait_for(lambda: all(window.color(*corner) != BLACK for corner in corners))
        assert len({window.color(*corner) for corner in corners}) == 1
