"""The help patches: that they are found, complete and safe to click, and show what they say."""

import re

import numpy
import pytest

from harness import ROOT, SAMPLE_RATE
from library_classes import CLASSES, each_class
from test_patches import each, installed, is_open, locate, needs_gem, plain_pd  # noqa: F401
from test_patches import records

HELP = sorted(ROOT.glob("help/*-help.pd"))
ABSTRACTIONS = {path.stem for path in ROOT.glob("src/patches/*.pd") if "-help" not in path.stem}
OBJECTS = sorted(ABSTRACTIONS | {library_class.name for library_class in CLASSES})


def help_for(name):
    return ROOT / f"help/{name}-help.pd"


def subpatch(patch, name):
    return patch.find(f"pd {name}").inside()


def comments_in(path, name):
    """The comments of a subpatch that has no subpatches of its own."""
    lines = records(path)
    start = next(at for at, line in enumerate(lines) if re.match(rf"#N canvas .* {name} 0$", line))
    end = next(at for at in range(start, len(lines)) if lines[at].startswith("#X restore"))
    texts = [line.split(" ", 4)[4] for line in lines[start:end] if line.startswith("#X text")]
    return [re.sub(r", f \d+$", "", text).replace(" \\,", ",") for text in texts]


def message_boxes(patch, window=""):
    """Each message box, with the name of its subpatch."""
    for box in patch.boxes():
        if box.kind == "msg":
            yield window, box
        elif box.atoms[:1] == ("pd",) and box.kind == "obj":
            yield from message_boxes(box.inside(), box.atoms[1])


def switch_sound_on(window):
    switches = window.find("pd output").inside().find_all("tgl")
    assert len(switches) == 1
    switches[0].click()


def test_each_object_has_a_help_patch_and_each_help_patch_an_object():
    assert sorted(map(help_for, OBJECTS)) == HELP


@each_class
def test_the_reference_lists_every_message_and_flag(library_class):
    path = help_for(library_class.name)
    pages = re.findall(r"^#X restore \S+ \S+ pd (reference\S*)$", "\n".join(records(path)), re.M)
    comments = [comment for page in pages for comment in comments_in(path, page)]
    listed = {entry.split()[0] for comment in comments for entry in comment.split(", ")}
    assert {*library_class.messages, *library_class.flags} - listed == set()
    assert any("[declare -path collide -lib collide]" in comment for comment in comments)


@each(HELP)
def test_no_entry_only_points_at_a_flag(path):
    """A reader who looks up a message should find its meaning there."""
    pointer = re.compile(
        r"#X text \S+ \S+ (as|like|see|(the )?same as) the (\S+ )?flags?\W*(, f \d+)?$", re.I)
    assert [record for record in records(path) if pointer.match(record)] == []


@each(HELP)
def test_every_message_can_be_clicked(path):
    with plain_pd(needs_gem(path)) as pd:
        boxes = list(message_boxes(pd.open(path)))
        assert boxes
        pd.record()
        pd.wait(20)
        for window, box in boxes:
            box.click()
            pd.wait(20)
            errors = pd.take_errors()
            assert len(errors) == (1 if window == "mistakes" else 0), (window, box, errors)
        assert not pd.recording().any()


def test_all_can_be_open_at_once_and_twice():
    with plain_pd() as pd:
        for path in 2 * [path for path in HELP if not needs_gem(path)]:
            pd.open(path)
        pd.wait(100)
        assert pd.take_errors() == []


def test_right_click_finds_each_help_patch(locate):  # noqa: F811
    with plain_pd(with_screen=True) as pd:
        patch = pd.open(locate(ROOT / "help/collide-meta.pd"))
        for row, name in enumerate(OBJECTS, 1):
            assert not is_open(pd, help_for(name).name)
            patch.tell("obj 0", 500 * row, name)
            patch.tell("done-popup 2 5", 500 * row + 5)  # the third item of the menu
            assert is_open(pd, help_for(name).name), name


@each(HELP)
def test_deken_finds_a_description(path):
    assert any(re.match(r"DESCRIPTION \w", comment) for comment in comments_in(path, "META"))


def test_the_binary_has_the_version_of_the_meta_patch():
    with plain_pd() as pd:
        pd.open("help/collide-meta.pd")
        [version] = re.findall(r"collide (\d+\.\d+\.\d+)$", "\n".join(pd.console), re.M)
    assert f"VERSION {version}" in comments_in(ROOT / "help/collide-meta.pd", "META")


def test_the_triangles_of_shape_or_make_a_star(pd):
    [star] = pd.open(help_for("shape.or")).find("shape.or -pos 140 120").send("0 0")
    probe = pd.box("collide")
    probe.send(star, inlet=1)
    for step in range(10):
        angle = numpy.radians(36 * step - 90)
        probe.send("shape dot 0", 60 * numpy.cos(angle), 60 * numpy.sin(angle), 0, "circle", 0)
    assert [gap < 0 for gap, in probe.take(3)] == 5 * [True, False]


def test_the_disc_of_shape_and_meets_both_parts_and_misses_the_half_circle(pd):
    watches = subpatch(pd.open(help_for("shape.and")), "near-miss").find_all("collide.watch")
    pd.wait(100)
    gates = {watch.atoms[-1]: watch.take(1) for watch in watches}
    assert gates == {"round": [(1,)], "oblong": [(1,)], "half": []}


def test_the_oscillator_of_collide_tilde_is_heard_at_its_own_pitch(pd):
    patch = pd.open(help_for("collide~"))
    pd.send(patch.expand("$0-sound"), 1)
    sound = pd.render(2000)[-SAMPLE_RATE:, 0]
    assert 0.03 < abs(sound).max() < 0.5
    loudest_hertz = abs(numpy.fft.rfft(sound)).argmax()
    assert loudest_hertz > 0 and loudest_hertz % 56 == 0


@pytest.mark.parametrize("name, topic", [
    ("collide~", "rhythms"), ("collide~", "turning"),
    ("collide.world", "bouncing"), ("collide.world", "timing"),
])
def test_a_topic_that_plays_by_itself_is_heard_at_a_safe_level(pd, name, topic):
    switch_sound_on(subpatch(pd.open(help_for(name)), topic))
    assert 0.03 < abs(pd.render(3000)).max() < 0.5


def topic_of_the_world(pd, name):
    topic = subpatch(pd.open(help_for("collide.world")), name)
    return topic, topic.find("collide.world")


def test_the_heap_of_collide_world_falls_silent_and_its_box_slides_with_less_friction(pd):
    topic, world = topic_of_the_world(pd, "friction")
    pd.wait(8000)
    world.take()
    pd.wait(2000)
    assert world.take() == []
    assert world.send("get toy 1")[0][3] < 100
    topic.find("friction * * 0.25", kind="msg").click()
    pd.wait(3000)
    assert world.send("get toy 1")[0][3] > 150


def test_the_drops_of_collide_world_leave_by_the_bounds(pd):
    _, world = topic_of_the_world(pd, "bounds")
    pd.wait(6000)
    assert sum(event[0] == "left" for event in world.take()) > 10


def test_the_ball_of_collide_world_rubs_until_it_has_friction(pd):
    topic, world = topic_of_the_world(pd, "detail")

    def usual_slide():
        world.take()
        pd.wait(3000)
        return numpy.median([event[11] for event in world.take() if event[0] == "stay"])

    assert usual_slide() > 30
    topic.find("friction ball bowl 0.75", kind="msg").click()
    assert usual_slide() < 3
