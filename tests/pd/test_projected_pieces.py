"""The pieces for a projector, and the parts that they share."""

from contextlib import contextmanager

import numpy
import pytest
from pytest import approx

from listening import switch_on
from screen import Screen
from test_instruments import Piece, pd  # noqa: F401

# The colours that each piece gives to the top and the foot of its sky.
SKIES = {"letter-rain": [(0.04, 0.06, 0.17), (0.62, 0.35, 0.31)],
         "glass-curtain": [(0.02, 0.03, 0.1), (0.12, 0.34, 0.42)],
         "flock": [(0.04, 0.03, 0.14), (0.3, 0.19, 0.44)]}


@contextmanager
def opened(name):
    """Yields the piece and its window. It draws only in `look`, since that is slow with no GPU."""
    with Screen(2000, 700) as screen, screen.start_pd(gui=False, library=False) as running:
        piece = Piece(running, name)
        piece.screen = screen
        # The strollers must stay, even on a computer that has a camera.
        piece.patch.find("parts/visitors").inside().find("tgl").click()
        window = screen.window("^GEM$")
        projector = piece.patch.find("parts/projector").inside()
        gemwin = projector.find("gem-window").inside().find("gemwin")
        gemwin.send(0)

        def look():
            gemwin.send(1)
            screen.run(0.05)
            gemwin.send(0)
            screen.wait_for(lambda: window.color(5, 535) != (0, 0, 0))
            return window.pixels().astype(int)

        yield piece, look


def bright_share(pixels):
    return (pixels.max(axis=2) > 180).mean()


def near_visitors(piece, bodies, reach):
    """Which of the bodies are within reach of the upper part of a visitor."""
    chests = piece.bodies("visitor")[:, :2] - (0, 70)
    return numpy.linalg.norm(bodies[:, None, :2] - chests, axis=2).min(axis=1) < reach


def assert_heard(piece):
    switch_on(piece.patch)
    piece.pd.wait(2000)
    assert 0.01 < abs(piece.pd.recording()).max() < 0.6


@pytest.mark.parametrize("name", SKIES)
def test_a_piece_has_few_boxes_and_plays_by_itself(name):
    with opened(name) as (piece, look):
        assert len(piece.patch.boxes()) < 30
        piece.pd.wait(6000)
        before = look()
        assert_heard(piece)
        after = look()
        sky = numpy.quantile(after[[0, -1]], 0.3, axis=1)
        assert sky == approx(255 * numpy.array(SKIES[name]), abs=6)
        assert 0.002 < bright_share(after) < 0.3 and (abs(after - before) > 50).mean() > 0.002
        assert not any("warning" in line or "GL[" in line for line in piece.pd.console)


def test_the_rain_spells_its_text_and_visitors_catch_it():
    with opened("letter-rain") as (piece, _):
        text = piece.patch.find("pd words").inside().find("text define")
        text.send("set", "été", "à", "Łódź")
        piece.pd.wait(4000)
        table = piece.pd.read_array(piece.patch.expand("$0-letters"))
        assert "étéàŁódź" in "".join(chr(int(code)) for code in table[:400])
        text.send("set", "m" * 40)
        piece.pd.wait(9000)
        letters = piece.bodies("letter")
        assert (near_visitors(piece, letters, 260) & (letters[:, 4] < 50)).sum() > 5


def test_the_switches_show_the_test_pattern_and_move_the_window_to_the_projector():
    with opened("glass-curtain") as (piece, look):
        part = piece.patch.find("parts/projector").inside()
        _, projector, corners = (box for box in part.boxes() if box.atoms[:1] == ("tgl",))
        corners.click()
        assert (look()[1, 100:860] == 255).all()
        projector.click()
        window = piece.screen.window("^GEM$")
        assert (window.left, window.width, window.height) == (1920, 1920, 1080)


def test_visitors_part_the_curtain_and_it_hangs_straight_once_they_have_gone():
    with opened("glass-curtain") as (piece, _):
        def share_in_line():
            """The strings hang 38 apart, from 32. Two may stay hooked until they are next moved."""
            return (abs((piece.bodies("glass")[:, 0] - 32 + 19) % 38 - 19) < 5).mean()

        piece.pd.wait(5000)
        assert share_in_line() < 0.6
        piece.patch.find("parts/visitors").delete()
        for group in ["visitor", "gust"]:
            piece.world.send("remove", group)
        piece.pd.wait(25000)
        assert share_in_line() > 0.95


def test_the_flock_gathers_round_the_visitors():
    def gathered(*messages):
        with opened("flock") as (piece, _):
            for message in messages:
                piece.world.send(message)
            shares = []
            for _ in range(15):
                piece.pd.wait(1000)
                shares.append(near_visitors(piece, piece.bodies("gold"), 200).mean())
            return numpy.mean(shares)

    assert gathered() > max(0.5, 1.5 * gathered("attract gold visitor"))


def test_the_shadow_walls_puppet_catches_balls_until_it_lowers_its_arms(pd):  # noqa: F811
    wall = Piece(pd, "shadow-wall")

    def count_held(mouse_y):
        wall.send("mouse", "drag 0 280", mouse_y)
        pd.wait(4000)
        balls = wall.bodies("ball")
        return (numpy.hypot(balls[:, 3], balls[:, 4]) < 20).sum()

    assert count_held(100) > 50
    assert_heard(wall)
    assert count_held(420) < 20


def test_the_shadow_wall_is_all_but_silent_with_nobody_in_it(pd):  # noqa: F811
    wall = Piece(pd, "shadow-wall")
    wall.world.send("ignore ball visitor")
    switch_on(wall.patch)
    pd.wait(4000)
    assert abs(pd.recording()).max() < 0.003
