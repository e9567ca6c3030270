"""The quad test, and the abstractions that the examples use for sound."""

import numpy
from pytest import approx

from harness import SAMPLE_RATE
from listening import SILENCE, click, excerpt, level, phasor, pitch_of
from screen import BLUE, RED, Screen


def record_stereo(box):
    box.pd.record((box, 0), (box, 1))


# The abstractions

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
