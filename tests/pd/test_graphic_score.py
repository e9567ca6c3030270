"""The graphic score: what is heard at each place, against the heights in its drawing."""

import pytest

from listening import has_fallen_silent, level, switch_on
from test_instruments import Piece, assert_clean


def pitch_at(y):
    return 45 + (400 - y) / 10


def sounding_heights(score):
    return sorted(score.bodies("voice").reshape(-1, 6)[:, 1])


@pytest.mark.parametrize("x, heights", [
    (30, [370]), (90, [210, 300, 370]), (325, [90, 230, 320]), (560, [10, 130, 180, 250, 370])])
def test_the_graphic_score_has_a_voice_at_the_height_of_each_crossing(pd, x, heights):
    score = Piece(pd, "graphic-score")
    score.set("speed", 0)
    score.send("mouse", "down 0", x, 0)
    switch_on(score.patch)
    pd.wait(1000)
    assert sounding_heights(score) == pytest.approx(heights, abs=0.2)
    sound = pd.recording()
    for y in heights:
        assert level(sound, pitch_at(y), 600) > 0.01
    assert level(sound, pitch_at(345), 600, 400) < 0.002


def test_the_graphic_score_glides_along_a_line_in_one_voice(pd):
    score = Piece(pd, "graphic-score")
    score.send("mouse", "down 0 100 0")
    pd.wait(100)
    voices = set()
    for _ in range(30):
        pd.wait(100)
        voices |= {reply[2] for reply in score.world.send("get voice *") if reply[4] < 250}
    assert len(voices) == 1


def test_the_graphic_score_sounds_clean_and_leaves_no_note_on_when_stopped(pd):
    score = Piece(pd, "graphic-score")
    score.set("speed", 120)
    switch_on(score.patch)
    pd.wait(5800)
    assert_clean(pd.recording())
    assert sounding_heights(score)
    score.patch.find("tgl").send(0)
    assert has_fallen_silent(pd) and not sounding_heights(score)
