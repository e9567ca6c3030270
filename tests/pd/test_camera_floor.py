"""examples/camera-floor.pd with its parts, and the help of [shape.trace] and [shape.warp]."""

import shutil

import numpy
import pytest
from pytest import approx

from harness import ROOT
from outlines import loops_of
from screen import Screen


@pytest.fixture
def example(tmp_path):
    """A copy of the example, since it saves its calibration and its settings."""
    for folder in ("parts", "scenes"):
        shutil.copytree(ROOT / "examples" / folder, tmp_path / "examples" / folder,
                        ignore=shutil.ignore_patterns("camera-settings.txt"))
    return shutil.copy(ROOT / "examples/camera-floor.pd", tmp_path / "examples")


def control(patch, label):
    return next(box for box in patch.boxes(deep=True)
                if box.class_name in ("tgl", "bng") and label in box.atoms)


def visitors(patch):
    """The position on the floor of each visitor."""
    return [message[3:5] for message in patch.find("collide.world").send("get visitor *")]


def mouse(patch, view, *points):
    """Drags in the camera's view, 320 wide, or the floor's, 600 wide."""
    sink = patch.find("pd calibration" if view == 320 else "pd puppet")
    for word, point in [("down", points[0]), *(("drag", at) for at in points), ("up", points[-1])]:
        sink.send(word, 0, *point)
    patch.pd.wait(1000)


def test_the_puppet_goes_where_it_is_led_and_sounds_only_on_the_floor(pd, example):
    patch = pd.open(example)
    pd.wait(100)
    pd.send(patch.expand("$0-sound"), "sound 1")
    zones = pd.box(patch.expand("collide.watch $0-world zone"))
    mouse(patch, 600, (500, 320))
    assert visitors(patch) == [approx((500, 320), abs=8)]
    assert {message[4] for message in zones.take(2)} == {0}
    assert 0.02 < abs(pd.render(300)).max() < 0.9
    mouse(patch, 320, (20, 20))
    pd.wait(6000)
    assert abs(pd.render(300)).max() < 1e-3


def test_learning_the_room_keeps_the_puppet_and_its_id(pd, example):
    patch = pd.open(example)
    pd.wait(100)
    trace = patch.find("shape.trace")
    control(patch, "learn the empty room").send("bang")
    pd.wait(2000)
    assert {message[:3] for message in trace.take(0)} == {("shape", "visitor", 0)}
    assert len(visitors(patch)) == 1


def test_a_visitor_plays_only_the_zone_under_their_feet_and_none_behind_the_door(pd, example):
    patch = pd.open(example)
    pd.wait(100)
    mouse(patch, 600, (372, 200))
    touched = pd.box(patch.expand("collide.query $0-world zone"))
    assert touched.send("point", *visitors(patch)[0])[0] == (1,)
    assert patch.find("collide.world").send("status")[0][2] == 2  # that zone and the floor
    mouse(patch, 320, (312, 45))
    assert visitors(patch) == []


def test_a_cameras_picture_lies_under_the_corners_only_while_they_are_dragged(pd, example):
    patch = pd.open(example)
    pd.wait(100)
    pd.send(patch.expand("$0-source"), "source 1")
    patch.find("parts/camera").delete()
    seen = pd.box(patch.expand("r $0-seen"))
    ramp = numpy.tile(numpy.linspace(0, 1, 40), 30)

    def greys():
        pd.send(patch.expand("$0-picture"), "size 40 30")
        for _ in range(7):
            pd.send(patch.expand("$0-picture"), "list", *ramp)
        return {message[1]: message[3] for message in seen.take() if message[0] == "shape"}

    assert greys() == {}
    control(patch, "drag the corners").send(1)
    # What is brighter than a share T of the ramp has its centre at (1 + T) / 2 of the width.
    assert greys() == {f"grey{n}": approx(160 + 20 * (n + 1), abs=2) for n in range(7)}
    control(patch, "drag the corners").send(0)
    assert sum(message[0] == "remove" for message in seen.take()) == 7


@pytest.mark.parametrize("starts", [False, True])
def test_after_a_power_cut_it_is_calibrated_and_starts_if_it_was_told_to(pd, example, starts):
    patch = pd.open(example)
    pd.wait(100)
    [before] = visitors(patch)
    control(patch, "drag the corners").send(1)
    mouse(patch, 320, (80, 40), (20, 60))
    pd.send(patch.expand("$0-threshold"), 0.2)
    control(patch, "start by itself").send(int(starts))
    pd.wait(600)
    [calibrated] = visitors(patch)
    assert calibrated != approx(before, abs=20)
    patch.close()
    patch = pd.open(example)
    assert (abs(pd.render(1000)).max() > 0.02) == starts
    assert visitors(patch) == [approx(calibrated, abs=0.5)]


def test_a_standing_puppet_raises_its_arms(pd):
    patch = pd.new_patch(ROOT / "examples")
    camera = patch.box("parts/camera 160 120 0.7 1", loadbang=False)
    trace = camera.connect(patch.box("shape.trace 160 120"))
    patch.loadbang()
    hands = []
    for height in (110, 10):
        camera.send("drag", 0, 60, height)
        pd.wait(1500)
        [outline] = loops_of(trace.take(0)[-1])
        assert outline[:, 1].max() == approx(120, abs=1)
        hands.append(outline[outline[:, 0].argmax(), 1])
    assert hands[0] - hands[1] > 25


def test_a_film_comes_through_gem_and_is_back_after_a_power_cut(example, tmp_path):
    """GEM plays an image as a film of one frame. This one is bright in its upper left part."""
    picture = numpy.zeros((120, 160, 3), numpy.uint8)
    picture[30:50, 50:70] = 255
    film = tmp_path / "my film.ppm"
    film.write_bytes(b"P6 160 120 255\n" + picture.tobytes())
    with Screen() as screen, screen.start_pd(gui=False) as pd:
        patch = pd.open(example)
        pd.wait(100)
        assert not any("GEM" in line for line in pd.console)
        pd.send(patch.expand("$0-camera"), "film", film)
        for label in ("projector window", "start by itself"):
            control(patch, label).send(1)
        pd.wait(600)
        patch.close()
        patch = pd.open(example)
        trace = patch.find("shape.trace")
        screen.run(0.2)
        assert trace.take(2)[-1] == (0,)
        trace.send("forget")
        trace.send("threshold 0.5")
        assert screen.wait_for(lambda: trace.take(1))[-1][1:] == approx((120, 100, 1600), rel=0.05)
        window = screen.window("G[Ee][Mm]")
        [(x, y)] = visitors(patch)
        screen.wait_for(lambda: min(window.color(int(1.5 * x), int(1.5 * y))) > 200)


def test_the_help_of_shape_trace_shows_a_spot_and_a_ring_that_merge(pd):
    patch = pd.open("help/shape.trace-help.pd")
    trace = patch.find("shape.trace")
    pd.wait(100)
    assert [len(loops_of(shape)) for shape in trace.take(0)[-2:]] == [2, 1]
    pd.send(patch.expand("$0-mouse"), "drag 0 190 120")
    pd.wait(100)
    assert trace.take(2)[-1] == (1,)


def test_the_help_of_shape_trace_tells_a_visitor_from_the_room(pd):
    patch = pd.open("help/shape.trace-help.pd")
    topic = patch.find("pd background").inside()
    trace = topic.find("shape.trace")
    topic.find("learn", kind="msg").click()
    pd.wait(100)
    pd.send(patch.expand("$0-visitor"), "down 0 100 120")
    pd.wait(100)
    assert trace.take(1)[-1][1:3] == approx((100, 120), abs=1)
    pd.send(patch.expand("$0-lamp"), 1)
    pd.wait(100)
    assert set(trace.take(2)[-3:]) == {(1,)}


def test_the_help_of_shape_trace_finds_feet_and_a_head(pd):
    patch = pd.open("help/shape.trace-help.pd")
    feet, depth = (patch.find(f"pd {name}").inside() for name in ("feet", "depth"))
    traces = [topic.find("shape.trace") for topic in (feet, depth)]
    feet.find("feet 12", kind="msg").click()
    depth.find("depth 500 1400", kind="msg").click()
    pd.send(patch.expand("$0-guest"), "down 0 100 120")
    pd.wait(100)
    assert [trace.take(1)[-1][1:3] for trace in traces] == [(200, 180), approx((100, 120), abs=1)]
    assert traces[1].take(2)[-1] == (1,)


def test_the_help_of_shape_warp_maps_again_when_a_corner_moves(pd):
    patch = pd.open("help/shape.warp-help.pd")
    warp = patch.find("shape.warp")
    pd.send(patch.expand("$0-corners"), "down 0 100 20")
    assert {shape[1] for shape in warp.take(0)} == {"circle", "obb"}
    topic = patch.find("pd points").inside()
    there = topic.find("shape.warp")
    topic.find("200", kind="msg").click()
    assert there.take() == [approx((200, 120), abs=0.01)]
