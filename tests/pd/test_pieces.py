"""The quad test, the playground, and the sound parts that the examples share."""

import numpy
import pytest
from pytest import approx

from harness import SAMPLE_RATE, Pd
from listening import (SILENCE, click, excerpt, has_fallen_silent, level, phasor, pitch_of,
                       switch_on)
from screen import BLUE, RED, Screen


def record_stereo(box):
    box.pd.record((box, 0), (box, 1))


# The shared parts

def test_the_output_is_silent_until_switched_on_and_then_fades(pd):
    output = pd.box("collide.output~")
    pd.box("osc~ 440").connect(output)
    assert not pd.render(100).any()
    for message in ["sound 1", "volume 20", "sound 0"]:
        output.send(message, inlet=2)
        pd.wait(300)
    sound = pd.recording()
    assert [level(sound, 69, start) for start in (180, 480, 780)] == approx(
        [0.7 ** 2, 0.2 ** 2, 0], abs=1e-3)
    assert not sound[:, 1].any()
    assert click(sound) < 1e-4


def test_the_output_never_passes_its_limit(pd):
    output = pd.box("collide.output~")
    pd.box("osc~ 100").connect(pd.box("*~ 1000")).connect(output, inlet=1)
    pd.record()
    output.send("sound 1", inlet=2)
    pd.wait(200)
    assert abs(pd.recording()).max() == approx(0.9)


def test_the_scale_is_pentatonic(pd):
    plain, rooted = pd.box("collide.scale"), pd.box("collide.scale 50")
    for step in range(-7, 20):
        assert plain.send(step) == [(pitch_of(step, 60),)]
        assert rooted.send(step + 0.5) == [(pitch_of(step, 50),)]


def test_a_note_starts_5_ms_late_with_its_pitch_loudness_and_pan(pd):
    note = pd.box("collide.note~ 1e6")
    record_stereo(note)
    pd.wait(10.5)
    note.send("69 0.5 0.25")
    pd.wait(300)
    sound = pd.recording()
    assert numpy.flatnonzero(sound[:, 0])[0] == approx(15.5 * SAMPLE_RATE / 1000, abs=1)
    sides = numpy.cos(numpy.pi / 8), numpy.sin(numpy.pi / 8)
    assert abs(phasor(sound, 69, 50, 200)) == approx(0.3 * 0.5 * numpy.array(sides), rel=0.01)


def test_a_note_can_be_struck_again_at_any_moment_without_a_click(pd):
    note = pd.box("collide.note~ 500")
    record_stereo(note)
    random = numpy.random.default_rng(1)
    for _ in range(300):
        note.send("list", random.integers(40, 90), random.uniform(-1, 3), random.uniform(-1, 2))
        pd.wait(random.choice([0, 0.3, 1, 4.9, 5, 5.5, 6, 8, 30]))
    pd.wait(510)
    sound = pd.recording()
    assert 0.3 < abs(sound).max() <= 0.45
    assert click(sound) < 2e-3
    assert not sound[-100:].any()


def test_a_tone_holds_until_its_loudness_is_0(pd):
    tone = pd.box("collide.tone~")
    record_stereo(tone)
    for message, milliseconds in [("69 1 0", 2000), ("57 0.5 1", 500), ("57 0 1", 500)]:
        tone.send(message)
        pd.wait(milliseconds)
    sound = pd.recording()
    assert level(sound, 69, 1700) == approx(level(sound, 69, 100), rel=0.01)
    assert level(sound, 57, 2200) == approx(level(sound, 69, 100) / 2, rel=0.03)
    assert abs(excerpt(sound, 2910, 80)).max() < SILENCE < 0.2 < level(sound, 69, 100)
    assert click(sound) < 1e-3


# The quad test

def test_the_bar_turns_once_in_two_seconds(pd):
    bar = pd.open("examples/quad-test.pd").find("obb 160 20")
    pd.wait(2001)
    angles = [message[5] for message in bar.take()]
    assert numpy.diff(angles) % 360 == approx([3] * 119)


def test_the_bars_are_red_when_they_hit_and_blue_when_not():
    with Screen() as screen, screen.start_pd(library=False) as pd:
        pd.open("examples/quad-test.pd")
        window = screen.window("quad-test.pd")
        view, slider, tall = (376, 119), (800, 150), (1025, 380)
        for x, y, color in [(180, 170, RED), (310, 310, BLUE), (95, 200, RED)]:
            point = view[0] + x, view[1] + y
            window.move(*point)
            screen.wait_for(lambda: window.color(*point) == color)
        assert window.color(*tall) == RED
        window.drag(slider, (slider[0] + 120, slider[1]))
        screen.wait_for(lambda: window.color(tall[0] + 129, tall[1]) == BLUE)


# The playground

@pytest.fixture
def playground():
    with Pd(library=False) as pd:
        patch = pd.open("examples/playground.pd")
        pd.wait(1)
        yield patch


def poses(patch):
    return {body[2]: body[3:6] for body in patch.find("collide.world").send("get toy *")}


def drag(patch, start, stop):
    for word, point in [("down", start), ("drag", stop), ("up", stop)]:
        patch.find("collide.drag").send(word, 0, *point)
        patch.pd.wait(20)


def test_eight_shapes_turn_where_they_stand(playground):
    before = poses(playground)
    playground.pd.wait(2000)
    assert sorted(before) == list(range(8))
    for number, (x, y, angle) in poses(playground).items():
        assert (x, y, angle - 30) == approx(before[number], abs=0.3)


@pytest.mark.parametrize("number, offset", [(0, 0), (1, 0), (2, 0), (3, 0), (4, -9), (5, 9),
                                            (6, 0), (7, 57)])
def test_each_can_be_dragged_and_then_stays_and_turns(playground, number, offset):
    x, y, _ = poses(playground)[number]
    drag(playground, (x + offset, y), (300 + offset, 200))
    angle = poses(playground)[number][2]
    playground.pd.wait(1000)
    assert poses(playground)[number] == approx((300, 200, angle + 15), abs=0.3)


def test_a_contact_sounds_until_it_ends_and_the_hole_of_the_ring_is_empty(playground):
    pd, start = playground.pd, poses(playground)
    playground.find("collide.world").send("remove toy 5")
    pd.wait(500)
    switch_on(playground)
    ring_x, ring_y, _ = start[7]
    drag(playground, start[1][:2], (ring_x, ring_y - 57))
    pd.wait(1000)
    assert level(pd.recording(), pitch_of(1 + 7, 53), 800) > 0.03
    drag(playground, (ring_x, ring_y - 35), (ring_x, ring_y + 22))
    assert has_fallen_silent(pd)
    assert click(pd.recording()) < 1e-3
