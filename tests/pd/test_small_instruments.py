"""[collide.scale], [collide.grid], [collide.loop~], [collide.pan~], and rolls of notes."""

import wave

import numpy
import pytest
from pytest import approx

from harness import BLOCK, SAMPLE_RATE
from listening import click, excerpt, level, phasor

# Pd has run for one block when the tests' time starts.
HEAD_START = 1000 * BLOCK / SAMPLE_RATE

WHITE_KEYS = numpy.array([0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21, 23])
MODES = ["ionian", "dorian", "phrygian", "lydian", "mixolydian", "aeolian", "locrian"]


def pitches(scale, steps):
    return [scale.send(step)[0][0] for step in steps]


def test_the_church_modes_are_the_white_keys_from_each_of_them(pd):
    scale = pd.box("collide.scale")
    for first, name in [*enumerate(MODES), (0, "major"), (5, "minor")]:
        scale.send("scale", name)
        scale.send("root", 60 + WHITE_KEYS[first])
        assert pitches(scale, range(8)) == list(60 + WHITE_KEYS[first:first + 8])


@pytest.mark.parametrize("arguments, expected", [
    ("48 blues", [46, 48, 51, 53, 54]), ("whole", [58, 60, 62, 64, 66]),
    ("0 chromatic", [59, 60, 61, 62, 63]), ("40 0 3.5 7", [35, 40, 43.5, 47, 52]),
])
def test_a_scale_is_named_or_listed_and_a_bad_one_changes_nothing(pd, arguments, expected):
    scale = pd.box(f"collide.scale {arguments}")
    for message, cause in [("scale mayor", "major"), ("scale 0 2 x", "semitone")]:
        scale.send(message)
        assert cause in pd.take_error()
    assert pitches(scale, range(-1, 4)) == expected
    assert scale.send("bang") == scale.send("3 9 9") == [(expected[-1],)]


def test_grids_tick_together_and_send_the_last_list_of_each_first_number(pd):
    early = pd.box("collide.grid 100")
    pd.wait_until(1037)
    late = pd.box("collide.grid 100")
    for message in ["60 0.1", "64", "60 0.9 loud"]:
        early.send(message)
    pd.wait(20)
    late.send("1 2")
    pd.wait(500)
    messages = pd.take()
    assert messages == [(60, approx(0.9), "loud"), (64,), (1, 2)]
    assert [message.time for message in messages] == approx([1100 - HEAD_START] * 3)


def test_a_grid_that_feeds_itself_repeats_once_a_tick_until_it_is_cleared(pd):
    grid = pd.box("collide.grid", 1000 / 7)
    grid.connect(grid)
    grid.send(5)
    pd.wait(1010)
    grid.send("interval 400")
    pd.wait(700)
    grid.send("clear")
    pd.wait(1000)
    expected = [*(numpy.arange(1, 8) * 1000 / 7), 1200, 1600]
    assert [message.time + HEAD_START for message in grid.take()] == approx(expected)


def write_tones(path, rate, *hertz):
    """A file that ends in the middle of a swing, with one tone in each channel."""
    seconds = numpy.arange(int(0.3131 * rate)) / rate
    samples = 0.5 * numpy.cos(2 * numpy.pi * numpy.outer(seconds, hertz))
    with wave.open(str(path), "wb") as file:
        file.setparams((len(hertz), 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


@pytest.mark.parametrize("rate, hertz", [(48000, [440]), (22050, [440, 220]), (96000, [440])])
def test_a_loop_has_its_pitch_and_level_and_never_clicks(pd, rate, hertz):
    write_tones(pd.folder / "a tone.wav", rate, *hertz)
    loop = pd.box("collide.loop~", "a tone.wav", loadbang=False)
    assert not pd.render(100, (loop, 0), (loop, 1)).any()
    for value, duration in [(0.5, 1500), (7, 500), (0, 500)]:
        loop.send(value)
        pd.wait(duration)
    sound = pd.recording()
    assert abs(phasor(sound, 69, 430, 200))[0] == approx(0.25, rel=0.01)
    assert abs(phasor(sound, 69 if len(hertz) == 1 else 57, 430, 200))[1] == approx(0.25, rel=0.01)
    assert abs(excerpt(sound, 1900, 200)).max() > 0.49
    assert click(sound) < 1e-4
    assert not sound[-1000:].any()


def test_a_loop_with_a_missing_file_says_so_once_and_is_silent(pd):
    loop = pd.box("collide.loop~ nowhere.wav")
    loop.send(1)
    assert not pd.render(100, (loop, 0)).any()
    assert "nowhere.wav" in pd.take_error()


def test_a_pan_glides_at_constant_power_to_gains_that_fall_with_distance(pd):
    places = numpy.array([(0, 0), (9, 0), (0, 6), (9, 6), (4, 9)])
    pan = pd.box("collide.pan~", *places.flat)
    pd.box("sig~ 1").connect(pan)
    pan.send("0 0")
    pd.record(*((pan, outlet) for outlet in range(5)))
    pd.wait(20)
    pan.send("6 2")
    pd.wait(500)
    gains = pd.recording()
    assert gains[0, 0] > 0.99
    assert numpy.linalg.norm(gains, axis=1) == approx(numpy.ones(len(gains)), abs=0.01)
    assert abs(numpy.diff(gains, axis=0)).max() < 0.005
    nearness = 1 / numpy.linalg.norm(places - (6, 2), axis=1)
    assert gains[-1] == approx(nearness / numpy.linalg.norm(nearness), rel=0.005)


@pytest.mark.parametrize("name", ["note~", "chimes~"])
@pytest.mark.parametrize("interval", [0.1, 1, 4, 5.1, 6])
def test_notes_that_come_faster_than_the_fade_make_a_roll(pd, name, interval):
    note = pd.box(f"collide.{name}")
    metro = pd.box("metro", interval)
    metro.connect(pd.message("72 1")).connect(note)
    metro.send(1)
    sound = pd.render(300, (note, 0), (note, 1))
    assert min(excerpt(sound, start, 20).std() for start in range(20, 280, 20)) > 0.03
    assert click(sound) < 5e-3


@pytest.mark.parametrize("name", ["note~", "chimes~"])
def test_a_decay_message_does_what_the_argument_does(pd, name):
    given, sent = pd.box(f"collide.{name} 300"), pd.box(f"collide.{name} 9000")
    sent.send("decay 300")
    pd.record(given, sent)
    for note in (given, sent):
        note.send(69)
    pd.wait(400)
    sound = pd.recording()
    assert level(sound, 69, 0) > 0.01 and len(sound) > SAMPLE_RATE / 3
    assert sound[:, 1] == approx(sound[:, 0])
