"""The course: each "Try this" does what its text says, and the links lead everywhere."""

import math
import re
import shutil

import numpy
import pytest
from pytest import approx

from harness import ROOT
from listening import SILENCE, has_fallen_silent, level, switch_on
from screen import BLACK, WHITE, Screen
from test_package import installed  # noqa: F401
from test_patches import is_open, link_to, links, locate, plain_pd, records  # noqa: F401

OVERVIEW, *LESSONS = sorted(ROOT.glob("examples/[0-9][0-9]*.pd"))
DRAWINGS = ROOT / "examples/18-drawings-and-editing.pd"
FRAME = 1000 / 60


class Lesson:
    """A lesson, or one of its subpatches, worked by what a reader sees in it."""

    def __init__(self, patch, picture="$0-picture"):
        self.patch, self.pd = patch, patch.pd
        self.boxes = [box.tap() for box in patch.boxes()]
        self.picture = self.pd.receive(patch.expand(picture))

    def control(self, label):
        """The toggle, button or slider with this label."""
        [found] = [box for box in self.boxes
                   if box.class_name in ("tgl", "bng", "hsl") and label in box.atoms]
        return found

    def box(self, text):
        return next(box for box in self.boxes if box.text.startswith(text))

    def click(self, text):
        next(box for box in self.boxes if box.kind == "msg" and box.text == text).click()

    def point(self, x, y, pressed=False):
        """Puts the mouse on a pixel of the picture."""
        self.box("shape.view").click(x, y, pressed)

    def drag(self, start, stop):
        self.point(*start, pressed=True)
        for action in ("drag", "up"):
            self.box("collide.drag").send(action, 0, *stop)
        self.pd.wait(2 * FRAME)

    def is_on(self, label):
        sent = [message for message in self.pd.messages if message.box is self.control(label)]
        return sent[-1:] == [(1,)]

    def drawn(self, kind, name):
        """What the picture was sent about a name since it was last asked, from the id on."""
        return [message[2:] for message in self.picture.take() if message[:2] == (kind, name)]

    def body(self, name, number):
        """X Y ANGLE VX VY SPIN, as the world has them."""
        return self.box("collide.world").send("get", name, number)[-1][3:]


def open_lesson(pd, number):
    [path] = [path for path in LESSONS if path.name.lstrip("0").startswith(f"{number}-")]
    patch = pd.open(path)
    pd.wait(0)
    return Lesson(patch)


# The way through

def test_the_overview_lists_every_object_lesson_and_example():
    patches = [*ROOT.glob("help/*-help.pd"), *ROOT.glob("examples/*.pd")]
    assert links(OVERVIEW) == {patch.name for patch in patches} - {OVERVIEW.name}


def test_each_lesson_leads_on_and_back():
    course = [OVERVIEW.name, *(lesson.name for lesson in LESSONS), "floor-installation.pd"]
    for number, lesson in enumerate(LESSONS, 1):
        assert {OVERVIEW.name, course[number - 1], course[number + 1]} <= links(lesson)


def test_the_titles_and_the_overview_follow_the_order_of_the_files():
    listed = re.findall(r"collide\.link (\d\S+) (\d\w*)\.", OVERVIEW.read_text())
    assert listed == [(path.name, path.name.lstrip("0").split("-")[0]) for path in LESSONS]
    for path, (_, number) in zip(LESSONS, listed):
        assert f"empty empty {number}.\\ " in path.read_text()
        assert f"collide: lesson {number};" in path.read_text()


def test_the_overview_opens_a_lesson_which_opens_the_next(locate):  # noqa: F811
    with plain_pd() as pd:
        for source, target in [(OVERVIEW, LESSONS[0]), (LESSONS[0], LESSONS[1])]:
            patch = pd.open(locate(source))
            assert not is_open(pd, target.name)
            link_to(patch, target.name).send("bang")
            assert is_open(pd, target.name)


# The lessons

def test_first_collision(pd):
    lesson = open_lesson(pd, 1)
    for x in (175, 185, 195, 205):  # The ball's radius is 25, and the box starts at 210.
        lesson.point(x, 150)
        assert lesson.box("collide").take(3) == [(185 - x,)]
        assert lesson.is_on("touching") == (x >= 185)
    assert len(lesson.control("hit").take()) == 1
    assert lesson.drawn("color", "obb") == [("*", 1, 1, 1)]
    lesson.point(160, 150)
    assert not lesson.is_on("touching")
    lesson.click("radius 60")
    assert lesson.is_on("touching")
    assert lesson.drawn("shape", "ball")[-1] == (0, 160, 150, 0, "circle", 60)


@pytest.mark.parametrize("speed, y, pitch", [(200, 285, 57), (800, 285, 57), (800, 15, 78)])
def test_faster_is_louder_and_higher_is_higher(pd, speed, y, pitch):
    lesson = open_lesson(pd, 2)
    switch_on(lesson.patch)
    pd.wait(100)
    for x in range(200, 280, 4):
        lesson.point(x, y)
        pd.wait(4000 / speed)
    pd.wait(1500)
    [hit] = lesson.control("hit").take()
    # 105 ms into a fade of 700, at the usual volume, in two channels.
    expected = speed / 1000 * 0.85 * 0.49 * math.sqrt(2)
    assert level(pd.recording(), pitch, hit.time + 10) == approx(expected, rel=0.05)
    assert abs(pd.recording()[-1000:]).max() < SILENCE


def test_moving_and_turning(pd):
    lesson = open_lesson(pd, 6)
    wedge, outline = lesson.box("shape.poly"), lesson.patch.box("shape.outline")
    wedge.connect(outline)

    def corners():
        return numpy.reshape(outline.take(0)[-1], (3, 2))

    def distances():
        pd.wait(500)
        return sorted(numpy.linalg.norm(corners() - (100, 120), axis=1))

    lesson.point(100, 120, pressed=True)
    assert lesson.drawn("shape", "dot")[-1][1:3] == (100, 120)
    assert distances() == approx([0, *2 * [math.hypot(90, 30)]], abs=1e-3)
    lesson.click("pivot center")
    assert distances() == approx([*2 * [math.hypot(30, 30)], 60])
    lesson.click("pivot 0 0")
    lesson.click("points 50 0 140 -30 140 30")
    assert distances() == approx([50, *2 * [math.hypot(140, 30)]])
    assert len({shape[5] for shape in wedge.take()}) > 70
    lesson.control("spin").click()
    lesson.control("angle").send(90)
    lesson.click("move 20 0")
    lesson.click("forward 20")
    pd.wait(100)
    assert [shape[3:6] for shape in wedge.take()] == [(100, 120, 90), (120, 120, 90),
                                                      (120, 140, 90)]


def test_wrapping(pd):
    lesson = open_lesson(pd, 7)
    assert lesson.box("obb").send("bang") and not lesson.drawn("ghost", "obb")
    count = lesson.box("pd count")

    def ghosts_at(x, y):
        lesson.point(x + 80, y + 70)
        ghosts = len(lesson.drawn("ghost", "obb"))
        assert count.take()[-1] == (ghosts,)
        return ghosts

    assert [ghosts_at(120, 80), ghosts_at(120, 5), ghosts_at(238, 158)] == [0, 1, 3]
    assert ghosts_at(200, 70) == 1 and not lesson.is_on("touching")
    assert ghosts_at(230, 70) == 1 and lesson.is_on("touching")
    for x, wrapped in [(235, 235), (245, 5)]:
        lesson.point(x + 80, 40 + 70)
        assert lesson.drawn("shape", "dot")[-1][1:3] == (wrapped, 40)


def gaps(lesson):
    """Which of the four angles show a gap. Its lamp and its white line must agree."""
    found = []
    for angle in (0, 60, 90, 150):
        lesson.click(str(angle))
        line = [message for message in lesson.picture.take() if message[1] == "gap"][-1]
        assert lesson.is_on("a gap between the shadows") == (line[0] == "shape")
        found += [angle] if line[0] == "shape" else []
    return found


def test_a_cross_fools_the_corners_and_not_the_shadows(pd):
    lesson = open_lesson(pd, 8)
    for angle in range(0, 181, 15):
        lesson.control("wall").send(angle)
        assert lesson.box("pd shadows").take()[-1] == (0,)
    for x, y, touch, corner, angles in [
            (200, 60, False, False, [90]), (200, 70, True, True, []), (200, 150, True, False, []),
            (305, 150, False, False, [150]), (60, 100, False, False, [0, 150])]:
        lesson.box("obb 150 30 -name orange").send("pos", x, y)
        assert lesson.is_on("they touch") == touch
        assert lesson.is_on("a corner is inside") == corner
        assert gaps(lesson) == angles


def test_four_shadows_always_agree_with_collide(pd):
    lesson = open_lesson(pd, 8)
    for x, y in numpy.random.default_rng(1).integers((100, 60), (300, 240), (30, 2)):
        lesson.point(x, y, pressed=True)
        gap = lesson.box("collide").take(3)[-1][0]
        assert bool(gaps(lesson)) == (gap > 0)
        pd.take()


def test_dents_and_holes(pd):
    lesson = open_lesson(pd, 9)

    def lit_at(x, y):
        lesson.point(5, 5)
        lesson.picture.take()
        lesson.point(x, y)
        return [message[1] for message in lesson.picture.take() if message[0] == "color"]

    assert [lit_at(200, 135), lit_at(200, 115)] == [[], ["poly"]]
    assert [lit_at(40, 220), lit_at(120, 220)] == [["or"], ["or"]]
    assert [lit_at(160, 220), lit_at(200, 220), lit_at(234, 220)] == [[], ["and"], []]
    assert not any(lit_at(x, 220) for x in range(390, 325, -5))
    assert lit_at(300, 220) == ["cut"]
    lesson.control("X of the disc").send(28)
    assert {"or", "and", "cut"} <= {message[1] for message in lesson.picture.take()}
    assert [lit_at(380, 220), lit_at(343, 220)] == [["cut"], []]


def test_many_bodies(pd):
    lesson = open_lesson(pd, 10)
    world = lesson.box("collide.world")

    def meetings():
        world.take()
        pd.wait(10000)
        return {(event[1], event[3]) for event in world.take() if event[0] == "begin"}

    def velocities():
        return [lesson.body("ball", number)[3:5] for number in range(20)]

    lesson.control("names").click()
    assert lesson.picture.take() == [("labels", 1)]
    lesson.control("add ten balls").click()
    assert world.send("status")[0][1] == 21
    drifting = velocities()
    assert meetings() == {("ball", "ball"), ("ball", "block")}
    assert lesson.control("hit").take()
    lesson.click("ignore ball ball")
    assert meetings() == {("ball", "block")}
    assert velocities() == drifting
    lesson.click("bounce ball * 1")
    assert meetings() == {("ball", "ball"), ("ball", "block")}
    assert velocities() != drifting
    lesson.click("remove ball")
    lesson.drag((200, 150), (100, 100))
    assert lesson.body("block", 0)[:2] == (100, 100)


def lines_to_type():
    """The words on the yellow strips of lesson 5."""
    text = "\n".join(records(ROOT / "examples/05-an-empty-window.pd"))
    strips = re.findall(r"cnv 4 438 20 empty empty (.*) 8 10 0", text)
    return [strip.replace("\\", "") for strip in strips]


def test_the_boxes_of_an_empty_window_are_typed_as_the_lesson_says(installed):  # noqa: F811
    lines = lines_to_type()
    places = [(20, 10), (20, 40), (20, 70), (20, 110), (20, 440),
              (480, 10), (480, 60), (480, 120), (480, 180), (480, 240)]
    assert len(lines) == len(places)
    flags = ("-path", installed.parent)
    with Screen() as screen, screen.start_pd(library=False, flags=flags) as pd:
        screen.window("^Pd$").key("ctrl+n")
        window = screen.window("Untitled")
        window.resize(900, 600)
        window.place(0, 30)

        def type_boxes(numbers):
            for number in numbers:
                window.move(places[number][0] + 3, places[number][1] + 3)
                window.key("ctrl+1")
                screen.run(0.1)
                screen.xdotool("type", "--", lines[number])
                screen.run(0.1)
                window.click(850, 500)

        def wire(start, stop):
            window.drag(start, (stop[0] + 2, stop[1] + 2), stop)

        type_boxes(range(5))
        screen.wait_for(lambda: window.color(120, 260) not in (BLACK, WHITE))
        wire((23, 409), (23, 442))
        window.key("ctrl+e")
        window.drag((120, 260), (170, 260))
        screen.wait_for(lambda: window.color(190, 260) != BLACK == window.color(110, 260))

        window.key("ctrl+e")
        type_boxes(range(5, 10))
        for y in (60, 120, 180):
            wire((483, y + 19), (483, y + 62))
        wire((589, 199), (575, 242))
        window.key("ctrl+e")
        pd.record()
        window.click(480 + 18, 240 + 16)
        window.drag((170, 260), (250, 260), (290, 260))
        screen.wait_for(lambda: (abs(pd.recording()).max(axis=0, initial=0) > 0.02).all())
        assert pd.errors == []


def test_the_finished_patch_beside_the_boxes_to_type_has_the_same_boxes(pd):
    lesson = open_lesson(pd, 5)
    shown = {re.sub(r" -size.*|\$0-", "", box.text) for box in lesson.patch.boxes(deep=True)}
    assert set(lines_to_type()) <= shown


def test_falling_and_bouncing(pd):
    lesson = open_lesson(pd, 3)
    watch = lesson.box("collide.watch")
    switch_on(lesson.patch)
    pd.wait(500)
    assert lesson.body("ball", 0)[:2] == (100, 60)
    lesson.click("velocity 0 0")
    pd.wait(7000)
    first, second = [hit[0] for hit in watch.take(2)][:2]
    assert first == approx(math.sqrt(2 * 500 * 215), rel=0.02)
    assert second == approx(0.7 * first, rel=0.02)
    assert lesson.body("ball", 0) == approx((100, 275, 0, 0, 0, 0), abs=0.2)
    assert 0.05 < abs(pd.recording()).max() < 0.9
    lesson.control("bounce").send(1)
    lesson.click("velocity 150 -400")
    pd.wait(20000)
    _, y, _, vx, vy, _ = lesson.body("ball", 0)
    assert vx ** 2 + vy ** 2 + 2 * 500 * (275 - y) == approx(150 ** 2 + 400 ** 2, rel=0.03)
    lesson.control("gravity").send(0)
    lesson.click("jump 100 60")
    lesson.click("velocity 150 -400")
    pd.wait(50)
    assert lesson.body("ball", 0)[3:5] == (150, -400)
    lesson.click("fix")
    place = lesson.body("ball", 0)[:2]
    pd.wait(500)
    assert lesson.body("ball", 0)[:2] == place


def test_zones_and_voices(pd):
    lesson = open_lesson(pd, 14)
    pd.wait(500)
    switch_on(lesson.patch)
    start = pd.now

    def chord():
        pd.wait(900)
        sound = pd.recording()
        assert abs(sound).max() < 0.9
        return [pitch for pitch in (60, 64, 67) if level(sound, pitch, pd.now - start - 250) > 0.01]

    assert chord() == [60]
    lesson.drag((200, 255), (200, 100))
    lesson.drag((326, 255), (326, 100))
    assert chord() == [60, 64, 67]
    lesson.drag((200, 100), (200, 255))
    assert chord() == [60, 67]
    lesson.drag((326, 100), (263, 100))
    assert chord() == [60, 64, 67]
    lesson.click("remove visitor")
    assert has_fallen_silent(pd)
    lesson.control("call them back").click()
    assert chord() == [60, 64, 67]


def test_fast_things(pd):
    lesson = open_lesson(pd, 16)
    watch = lesson.box("collide.watch")

    def hits():
        """The strings that play, and the times between hits."""
        pd.wait(200)
        watch.take()
        pd.wait(2000)
        notes = watch.take(2)
        intervals = numpy.diff([note.time for note in notes]).round(1)
        return {note[3] for note in notes}, set(intervals)

    assert hits() == ({0, 2, 4, 6}, {250})
    lesson.control("sweep").click()
    assert hits() == (set(range(8)), {100, 150})
    lesson.control("exact").click()
    assert hits() == (set(range(8)), {125})
    lesson.click("velocity 1250 0")
    assert hits() == (set(range(8)), {40})
    for label in ("sweep", "exact"):
        lesson.control(label).click()
    pd.wait(23)
    lesson.box("jump 5 150").click()
    assert hits()[1] == {250}
    switch_on(lesson.patch)
    pd.wait(1000)
    assert 0.05 < abs(pd.recording()).max() < 0.9


def test_drawing_from_lists(pd, tmp_path):
    lesson = open_lesson(pd, 19)

    def paper():
        """A row of x1 y1 x2 y2 x3 y3 color for each triangle."""
        pd.send(lesson.patch.expand("pd-$0-paper"), "write", tmp_path / "paper")
        rows = re.findall(r"^\S+-triangle ([^;]+);", (tmp_path / "paper").read_text(), re.M)
        return numpy.array([row.split() for row in rows], dtype=float)

    def area():
        x1, y1, x2, y2, x3, y3, _ = paper().T
        return abs((x2 - x1) * (y3 - y1) - (x3 - x1) * (y2 - y1)).sum() / 2

    star = 5 * 130 * 55 * math.sin(math.pi / 5)
    assert area() == approx(star, rel=1e-4)
    lesson.control("angle").send(90)
    assert paper()[:, 1:6:2].max() == 150 + 130
    assert len(lesson.box("list split").take(0)[-1]) == 6
    lesson.click("regular 6 140")
    assert area() == approx(3 * 140 ** 2 * math.sin(math.pi / 3), rel=1e-4)
    lesson.click("star 5 130 55")
    lesson.control("erase").click()
    lesson.control("angle").send(100)
    assert area() == approx(2 * star, rel=1e-4)
    lesson.patch.find("389", kind="msg").click()
    assert set(paper()[:, 6]) == {971, 389}


def test_drawing_with_gem():
    with Screen() as screen, screen.start_pd(gui=False, library=False) as pd:
        lesson = open_lesson(pd, 20)
        lesson.control("window").click()
        window = screen.window("^GEM$")
        color = window.color
        # The switch is at 326 90 in a window that opens at 40 40, under its title and its menu.
        assert window.top > 40 + 90 + 150
        screen.wait_for(lambda: color(200, 225) != BLACK)
        assert color(200, 290) == BLACK
        window.drag((200, 225), (290, 130))
        screen.wait_for(lambda: lesson.body("obb", 0)[:2] == approx((290, 130), abs=1))
        _, x, y, *_ = screen.wait_for(lambda: lesson.box("collide.watch").take(2))[-1]
        x, y = round(x), round(y)
        screen.wait_for(lambda: color(x + 13, y) == (255, 204, 0) != color(x, y))
        lesson.click("color * * 0.2 0.7 1 0.5")
        screen.wait_for(lambda: color(90, 100) == approx((26, 89, 128), abs=2))
        lesson.control("window").click()


def run_step(pd, number, seconds):
    """Switches a step of lesson 21 on, and returns what its picture was sent."""
    lesson = open_lesson(pd, 21)
    lesson.control("run").click()
    [box] = [box for box in lesson.boxes if box.text.startswith(f"pd {number}-")]
    step = Lesson(box.inside(), f"$0-step{number}")
    step.control("run").click()
    pd.wait(1000 * seconds - 1)
    return step.picture.take()


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_each_step_adds_one_thing(pd, number):
    sent = run_step(pd, number, 5)
    x, y, angle, width, height = numpy.array(
        [(*shape[3:6], *shape[7:9]) for shape in sent if shape[0] == "shape"]).T
    moves = (numpy.diff([x, y]) + 200) % 400 - 200
    assert numpy.hypot(*moves) == approx(numpy.ones(299), abs=1e-3)
    assert (x.max() < 400) == (number >= 2)
    turns = abs((numpy.diff(angle) + 180) % 360 - 180)
    assert turns == approx(1.72 if number >= 3 else 0, abs=1e-3)
    assert (width.min(), width.max()) == approx((30, 50) if number == 4 else (40, 40), abs=0.1)
    assert width * height == approx(800)


def test_the_last_steps_have_ten_rectangles_that_ring(pd):
    assert {message[3] for message in run_step(pd, 5, 0.1)} == set(range(10))
    pd.patches[-1].close()
    lesson = open_lesson(pd, 21)
    switch_on(lesson.patch)
    pd.wait(5000)
    assert lesson.control("hit").take()
    assert 0.02 < abs(pd.recording()).max() < 0.9


def test_a_wheel_rolls_with_friction_and_slides_without(pd):
    lesson = open_lesson(pd, 11)

    def rim_speed_over_speed():
        lesson.control("a wheel").click()
        pd.wait(900)
        *_, vx, vy, spin = lesson.body("wheel", 0)
        return 18 * math.radians(spin) / math.hypot(vx, vy)

    assert rim_speed_over_speed() == approx(1, abs=0.1)
    lesson.click("friction * *")
    assert abs(rim_speed_over_speed()) < 0.2  # its hole unbalances it a little
    lesson.click("friction * * 0.6 0.05")
    assert rim_speed_over_speed() == approx(1, abs=0.1)


def test_stones_pile_up_and_fall_silent_until_one_is_thrown(pd):
    lesson = open_lesson(pd, 11)
    switch_on(lesson.patch)
    for _ in range(4):
        lesson.control("ten stones").click()
        pd.wait(1500)
    pd.wait(3000)
    assert 0.05 < abs(pd.recording()).max() < 0.9
    assert lesson.control("hit").take()
    assert has_fallen_silent(pd) and not lesson.control("hit").take()
    x, y, _, vx, vy, _ = numpy.array([lesson.body("stone", number) for number in range(40)]).T
    assert 180 < x.min() and x.max() < 396 and y.min() < 210 and y.max() < 292
    assert numpy.hypot(vx, vy).max() < 0.01
    drag = lesson.box("collide.drag")
    [(_, name, number)] = drag.send("down", 0, x[y.argmax()], y.max())
    for left in [*60 * [250], *range(250, 280, 5)]:
        drag.send("drag", 0, left, 50)
        pd.wait(FRAME)
    drag.send("up", 0, 275, 50)
    assert lesson.body(name, number)[3] == approx(300, rel=0.3)
    pd.wait(1000)
    assert lesson.control("hit").take()


def test_the_pond_swells_as_the_hand_comes_near(pd):
    lesson = open_lesson(pd, 15)
    switch_on(lesson.patch)
    start, here = pd.now, (320, 90)
    levels = []
    # The radii are 50 and 25, and the pond is at 90 90.
    for x, values in [(240, (0, 0.25, 0)), (190, (0, 0.75, 0)), (90, (1, 1, 0.25))]:
        lesson.drag(here, (x, 90))
        here = (x, 90)
        assert lesson.box("collide.field").take(0)[-1][1:] == approx(values, abs=0.01)
        pd.wait(800)
        levels.append(level(pd.recording(), 48, pd.now - start - 250))
    assert 0.005 < levels[0] < levels[1] < levels[2]
    lesson.drag(here, (320, 90))
    assert has_fallen_silent(pd)


@pytest.mark.parametrize("leaves", [False, True])
def test_the_string_sounds_while_it_is_rubbed(pd, leaves):
    lesson = open_lesson(pd, 15)
    switch_on(lesson.patch)
    drag = lesson.box("collide.drag")
    lesson.point(320, 90, pressed=True)
    for step, stop in [(1, 120), (4, 280)]:
        for x in range(stop - 20 * step, stop + 1, step):
            drag.send("drag", 0, x, 250)
            pd.wait(FRAME)
        pitch, loudness, _ = lesson.box("pack").take()[-1]
        assert pitch == approx(60 + 12 * (stop - 40) / 320, abs=1)
        assert loudness == approx(60 * step / 300, rel=0.05)
    assert 0.05 < abs(pd.recording()).max() < 0.9
    if leaves:
        drag.send("drag", 0, 320, 90)
    assert has_fallen_silent(pd)


def test_a_camera_and_perspective(pd):
    lesson = open_lesson(pd, 17)
    warp = lesson.box("shape.warp")

    def drag_to(x, y):
        """Returns where the visitor then is in the room, and its width there."""
        lesson.point(0.8 * x, 0.8 * y, pressed=True)
        pd.wait(1000)
        shape = [message for message in warp.take(0) if message[0] == "shape"][-1]
        first = shape.index("poly") + 2
        return *shape[3:5], numpy.ptp(shape[first::2])

    assert not lesson.is_on("a visitor is on the zone")
    *_, near = drag_to(80, 160)
    assert lesson.is_on("a visitor is on the zone")
    *_, far = drag_to(160, 70)
    assert far > 1.3 * near and not lesson.is_on("a visitor is on the zone")
    for threshold, found in [(0.8, 0), (0.5, 1)]:
        lesson.control("threshold").send(threshold)
        pd.wait(400)
        assert lesson.box("shape.trace").take(2)[-1] == (found,)
    assert drag_to(160, 70)[0] == approx(200, abs=2)
    lesson.control("move corners").click()
    for action, x in [("down", 100), ("drag", 40), ("up", 40)]:
        lesson.box("pd mouse").send(action, 0, x, 40)
    pd.wait(100)
    assert lesson.body("visitor", 1)[0] > 230
    trace = lesson.box("shape.trace")
    middle = trace.take(0)[-1][4]
    lesson.control("only the feet").click()
    pd.wait(100)
    feet = trace.take(0)[-1]
    assert feet[6:] == ("circle", 8) and feet[4] > middle + 20


def test_drawings_and_editing(pd):
    lesson = open_lesson(pd, 18)
    switch_on(lesson.patch)

    def bells_that_ring():
        lesson.box("collide.watch").take()
        pd.wait(5000)
        return {hit[3] for hit in lesson.box("collide.watch").take(2)}

    ringing = bells_that_ring()
    assert 2 in ringing and 0 not in ringing
    assert 0.05 < abs(pd.recording()).max() < 0.9
    for undo in ("undo", "read scenes/bells.svg"):
        for action, x, y in [("down", 60, 240), ("drag", 195, 140), ("up", 195, 140)]:
            lesson.box("collide.edit").send(action, 0, x, y)
        assert 0 in bells_that_ring()
        lesson.click(undo)
        assert lesson.body("bell", 0)[:2] == (60, 240)
    assert lesson.box("collide.world").send("status")[0][1] <= 5 + 8


def test_a_copy_of_the_drawing_takes_more_bells(installed, tmp_path):  # noqa: F811
    shutil.copytree(installed / "examples/scenes", tmp_path / "scenes")
    drawing = tmp_path / "scenes/bells.svg"
    with plain_pd(flags=("-path", installed.parent)) as pd:
        lesson = Lesson(pd.open(shutil.copy(DRAWINGS, tmp_path)))
        bell = '<circle inkscape:label="bell 9" cx="250" cy="40" r="9"/>'
        drawing.write_text(drawing.read_text().replace("</svg>", bell + "</svg>"))
        lesson.click("read scenes/bells.svg")
        assert lesson.body("bell", 9)[:2] == (250, 40)


def test_a_copy_of_the_drawing_keeps_its_edits_in_a_file(installed, tmp_path):  # noqa: F811
    shutil.copytree(installed / "examples/scenes", tmp_path / "scenes")
    copy = tmp_path / "mine.pd"
    copy.write_text(DRAWINGS.read_text().replace("ramp bell;", "ramp bell -file edits.txt;"))
    with plain_pd(flags=("-path", installed.parent)) as pd:
        lesson = Lesson(pd.open(copy))
        pd.wait(FRAME)
        for action, x, y in [("down", 60, 240), ("drag", 195, 140), ("up", 195, 140)]:
            lesson.box("collide.edit").send(action, 0, x, y)
        lesson.patch.close()
        lesson = Lesson(pd.open(copy))
        pd.wait(FRAME)
        assert lesson.body("bell", 0)[:2] == (195, 140)
