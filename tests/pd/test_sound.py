"""[collide.sound~] on real worlds. tests/core/test_sound.c tests the synthesis by itself."""

import numpy
import pytest
from pytest import approx

from harness import BLOCK, SAMPLE_RATE
from listening import excerpt, level, switch_on

STEP = 1000 / 60


def tell(box, text):
    for message in text.split(","):
        box.send(message)


def listen(pd, scene, settings="", flags=""):
    """A world and its sound, which is being recorded."""
    sound = pd.box(f"collide.sound~ w 600 400 {flags}")
    world = pd.box("collide.world w")
    tell(world, scene)
    tell(sound, "material mallet none" + (settings and f", {settings}"))
    pd.record(*((sound, outlet) for outlet in range(sound.outlets)))
    return world, sound


def touch(world, x, y):
    """A mallet comes down there, and leaves again."""
    world.send("shape mallet 0", x, y, 0, "circle", 1)
    world.pd.wait(3 * STEP)
    world.send("remove mallet")


def peaks(sound, count):
    """The frequencies of the lowest peaks of the spectrum."""
    size = 1 << 18
    spectrum = abs(numpy.fft.rfft(sound[:, 0] * numpy.blackman(len(sound)), size))
    middle = spectrum[1:-1]
    found = (middle > spectrum[:-2]) & (middle > spectrum[2:]) & (middle > spectrum.max() / 300)
    return (numpy.flatnonzero(found)[:count] + 1) * SAMPLE_RATE / size


def onsets(channel):
    """The samples at which sound follows exact silence."""
    return numpy.flatnonzero((channel[1:] != 0) & (channel[:-1] == 0)) + 1


@pytest.mark.parametrize("shape, x, y, partials", [
    ("box 60 60", 30, 18, [13.47, 19.60, 24.27, 34.80, 61.1]),
    ("circle 40", 40, 0, [5.36, 9.01, 12.44, 20.48]),
    ("box 200 10", 100, 0, [21.35, 58.87, 115.5, 192]),
    ("line 2 0 -100 0 100 0", 83, 0, [1, 2, 3, 4, 5]),
])
def test_a_shape_has_its_partials_and_twice_its_size_is_an_octave_lower(pd, shape, x, y, partials):
    world, _ = listen(pd, f"shape plate 0 0 0 0 {shape}", "material plate metal, decay plate 900")
    heard = []
    for size in (1, 2):
        world.send(f"shape plate 0 0 0 0 map {size} 0 0 {size} 0 0 {shape}")
        pd.wait(1500)
        touch(world, size * x, size * y)
        pd.wait(400)
        heard.append(peaks(excerpt(pd.recording(), pd.now - 400, 390), len(partials)))
    assert heard[0] / heard[0][0] == approx(numpy.array(partials) / partials[0], rel=0.01)
    assert heard[1] == approx(heard[0] / 2, rel=0.002)


def test_a_pitch_outlives_its_body_and_a_scale_rounds_the_others(pd):
    world, sound = listen(pd, "bang", "decay * 600, pitch pad 3 69, scale pad 50 0 7")

    def pitch():
        world.send("shape pad 3 0 0 0 circle 37")
        pd.wait(1500)
        touch(world, 37, 0)
        world.send("remove pad")
        pd.wait(300)
        return 69 + 12 * numpy.log2(peaks(excerpt(pd.recording(), pd.now - 300, 290), 1)[0] / 440)

    assert [pitch(), pitch()] == approx([69, 69], abs=0.03)
    sound.send("pitch pad 3")
    rounded = pitch()
    sound.send("scale pad")
    natural = pitch()
    nearest = min((50 + 12 * octave + degree for octave in range(5) for degree in (0, 7)),
                  key=lambda each: abs(each - natural))
    assert rounded == approx(nearest, abs=0.03) and abs(natural - nearest) > 0.3


@pytest.mark.parametrize("flags, block", [("", 64), ("-exact", 64), ("-rate 47", 16), ("", 256)])
def test_an_elastic_ball_sounds_on_its_exact_samples(pd, flags, block):
    window = pd.box("pd window")
    inside = window.inside()
    inside.box("block~", block)
    inside.box("collide.sound~ w 600 400").connect(inside.box("outlet~"))
    world = pd.box(f"collide.world w {flags}")
    tell(world, "shape wall 0 0 0 0 cut 2 box 700 700 box 600 600, shape ball 0 0 0 0 circle 10,"
         "bounce ball wall 1, velocity ball 0 577 0")
    sound = pd.render(4000, window)[:, 0]
    step = 1000 / 47 if "47" in flags else STEP
    moments = (290 + 580 * numpy.arange(4)) / 577 * 1000 + step
    # A larger block is heard only once all of it has been made.
    expected = numpy.floor(moments * SAMPLE_RATE / 1000) + max(block - BLOCK, 0)
    assert list(onsets(sound)) == list(expected)
    assert not sound[-2000:].any()


def test_each_hit_comes_from_its_place(pd):
    corners = numpy.array([(0, 0), (600, 0), (0, 400), (600, 400)])
    world, _ = listen(pd, "shape pad 0 450 100 0 circle 20",
                      flags="-speakers " + " ".join(map(str, corners.flat)))
    stereo = pd.box("collide.sound~ w 600 0 0 400")
    stereo.send("material mallet none")
    for outlet in range(2):
        stereo.connect(pd.box("dac~", 5 + outlet), outlet)
    pd.record(channels=6)
    touch(world, 450, 120)
    levels = pd.recording().std(axis=0)
    nearness = 1 / numpy.linalg.norm(corners - (450, 120), axis=1)
    power = numpy.linalg.norm(levels[4:])
    assert levels[:4] / power == approx(nearness / numpy.linalg.norm(nearness), rel=0.01)
    assert levels[4] / levels[5] == approx(3, rel=0.03)  # This stage runs from right to left.


def test_an_array_plays_at_each_hit_and_may_go_and_come_back(pd):
    wave = numpy.sin(2 * numpy.pi * 440 * numpy.arange(12000) / SAMPLE_RATE)
    array = pd.array("clip", wave)
    world, sound = listen(pd, "shape pad 0 0 0 0 box 9 9", "sample pad clip, pitch pad 0 53")
    sound.send("sample pad missing")
    assert "no array named 'missing'" in pd.take_error()
    touch(world, 0, 0)
    pd.wait(150)
    heard = level(pd.recording(), 62, 50, 140)
    assert heard > 0.05
    pd.send("clip", "resize 9000")
    pd.wait(20)
    array.delete()
    for _ in range(3):
        pd.wait(3000)
        touch(world, 0, 0)
    assert "'clip' has gone" in pd.take_error()
    assert abs(numpy.diff(pd.recording(), axis=0)).max() < 0.06 * heard
    pd.array("clip", wave)
    pd.wait(100)
    touch(world, 0, 0)
    pd.wait(150)
    assert level(pd.recording(), 62, pd.now - 150, 140) == approx(heard, rel=0.02)


def test_it_rings_on_when_its_world_is_deleted_and_hears_the_next_one(pd):
    scene = "shape pad 0 0 0 0 circle 20"
    world, _ = listen(pd, scene, "pitch pad 0 69, decay pad 1000")
    touch(world, 20, 0)
    world.delete()
    pd.wait(200)
    world = pd.box("collide.world w")
    tell(world, scene)
    pd.wait(2000)
    touch(world, 20, 0)
    pd.wait(200)
    sound = pd.recording()
    assert level(sound, 69, 60, 150) > 0.01
    assert level(sound, 69, pd.now - 190, 150) == approx(level(sound, 69, 60, 150), rel=0.15)


FLOOR = ("shape floor 0 0 10 0 box 90000 20, gravity 0 500, bounce * * 0, "
         "shape ball 0 0 -3 0 circle 3")


def test_a_fast_small_ball_is_heard_to_roll_and_its_spin_gives_its_turns(pd):
    world, sound = listen(pd, FLOOR + ", friction * * 0.6, velocity ball 0 0 0")
    levels = []
    for speed in (0, 100, 1100):
        world.send("velocity ball 0", speed, 0, numpy.degrees(speed / 3))
        pd.wait(1500)
        levels.append(excerpt(pd.recording(), pd.now - 500, 490).std())
    assert levels[0] == 0 and levels[2] > 2 * levels[1] > 0.002
    assert world.send("get ball 0")[0][8] / 360 == approx(1100 / (2 * numpy.pi * 3), rel=0.01)
    sound.send("rough floor 0")
    pd.wait(1500)
    assert not pd.recording()[-2000:].any()


def test_a_shaker_of_300_beads_is_a_hiss_with_a_grain(pd):
    world, _ = listen(pd, "shape box 0 300 200 0 cut 2 box 220 220 box 200 200, gravity 0 980,"
                      "bounce * * 0.5")
    pd.box("collide.emit w bead circle 3 -vary 0.2").send("fill 300 box")
    for step in range(120):
        world.send("pos box 0 300", 200 + 40 * numpy.sin(2 * numpy.pi * 4 * step / 60))
        pd.wait(STEP)
    sound = excerpt(pd.recording(), 950, 1000)[:, 0]
    power = abs(numpy.fft.rfft(sound)) ** 2
    assert power[3000:].sum() > 0.5 * power.sum()
    assert 0.02 < sound.std() and abs(sound).max() < 1 and abs(sound.mean()) < 1e-3
    envelope = abs(numpy.fft.rfft(sound ** 2))
    assert max(envelope[4], envelope[8]) > 0.2 * envelope[0] > envelope[240]


def test_the_lesson_s_disc_is_lower_when_it_is_larger(pd):
    lesson = pd.open("examples/04-sounding-shapes.pd")
    switch_on(lesson)
    lesson.find("material plate metal", kind="msg").click()
    lesson.find("collide.sound~").send("material marble none")
    lesson.find("collide.sound~").send("decay plate 700")
    size, lowest = next(box for box in lesson.find_all("hsl") if "size" in box.atoms), []
    for radius in (20, 40):
        size.send(radius)
        pd.send(lesson.expand("$0-mouse"), "down 0 75", 200 - radius)
        pd.wait(600)
        lowest.append(peaks(excerpt(pd.recording(), pd.now - 280, 270), 1)[0])
        lesson.find("collide.emit").send("clear")
        pd.wait(1500)
    assert lowest[0] == approx(2 * lowest[1], rel=0.01)
