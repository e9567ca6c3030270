"""A patch written against a release keeps working in every later one.

Each script below plays one subject to the library. What the first release, commit f86e607,
answered is kept in first_release/SCRIPT.txt, and today's library must answer the same.

A change to those answers needs a reason in its commit, such as a wrong result that was corrected.
To record one script's answers again, and then to read what changed:

    RECORD=1 make test-pd ONLY='first_release and sweeps'
    git diff tests/pd/first_release

To record a new script, build f86e607 in another folder and also set COLLIDE_DIR to that folder.

A line of the answers is `MILLISECONDS OBJECT/OUTLET: MESSAGE`, with outlets counted from 0.
Only `contact_points` depends on the contact point of overlapping shapes other than circles.
Nothing depends on the solver of heaps: `bounces` has only hits in free flight, which are exact.
"""

import difflib
import math
import os
import random
from itertools import combinations_with_replacement, zip_longest
from pathlib import Path

import numpy
import pytest

from harness import NUMBER

ANSWERS = Path(__file__).with_name("first_release")
SCRIPTS = []

GEOMETRIES = [
    "circle 9", "box 20 12", "ellipse 24 12", "poly 5 -10 -9 11 -8 2 1 9 10 -9 8",
    "line 3 2 -10 -5 0 6 10 -4", "or 2 circle 6 map 1 0 0 1 7 2 box 10 6",
    "and 2 circle 11 map 1 0 0.3 1 4 0 box 20 14", "cut 2 circle 12 circle 6",
]


def script(function):
    SCRIPTS.append(function)
    return function


class Transcript:
    """The answers to one script, and the script's seeded random numbers."""

    def __init__(self, pd):
        self.pd = pd
        self.lines = []
        self._random = random.Random(1)

    def between(self, low, high):
        # Only `random()` is promised to stay the same in later versions of Python.
        return round(low + (high - low) * self._random.random(), 1)

    def write(self, *atoms):
        self.lines.append(" ".join(a if isinstance(a, str) else f"{a + 0:.6g}" for a in atoms))

    def note(self, heading, messages=None):
        """Writes a heading, then the given messages or all that were sent since the last note."""
        sent = self.pd.take()
        self.write("#", heading)
        for message in sent if messages is None else messages:
            self.write(message.time, f"{message.box.atoms[0]}/{message.outlet}:", *message)
        for error in self.pd.take_errors():
            self.write("error:", *error.split(": ")[:2])  # The wording of the cause may change.

    def send(self, box, *messages, inlet=0):
        for message in messages:
            box.send(message, inlet=inlet)
            self.note(f"{message} -> {box.atoms[0]}" + (f", inlet {inlet}" if inlet else ""))

    def wait(self, milliseconds):
        self.pd.wait(milliseconds)
        self.note(f"{milliseconds} ms pass")


def add_balls(log, world, count, speed):
    for ball in range(count):
        world.send("shape ball", ball, 20 + 30 * ball, log.between(20, 80), 0, "circle", 6 + ball)
        world.send("velocity ball", ball, log.between(-speed, speed), log.between(-speed, speed))


def random_pairs(log, reach):
    """Each pair of geometries as two `shape` messages, with their centres so far apart."""
    for first, second in combinations_with_replacement(GEOMETRIES, 2):
        direction = log.between(0, 2 * math.pi)
        x, y = reach * math.cos(direction), reach * math.sin(direction)
        yield (f"shape a 0 0 0 {log.between(0, 360)} {first}",
               f"shape b 0 {x:.1f} {y:.1f} {log.between(0, 360)} {second}")


def measure_pairs(log, reach):
    """The first event of [collide] for each pair of geometries, after the pair's two kinds."""
    for first, second in random_pairs(log, reach):
        pair = log.pd.box("collide")
        pair.send(second, inlet=1)
        pair.send(first)
        yield first.split()[6], second.split()[6], *pair.take(4)[0]


@script
def shape_objects(pd, log):
    log.send(pd.box("obb 40 20"), "bang", "5", "1 2", "1 2 30", "pos 3 4", "angle 60", "move 1 -1",
             "turn 15", "forward 10", "jump 7 8", "jump 7 8 90", "size 4 2", "pivot 1 1", "scale 2",
             "scale 2 -1", "matrix 1 0 0.5 1", "pivot center", "name bat", "id 7", "size big")
    for text, *messages in [
        ("shape.circle 5 -name ball -id 3 -pos 1 2", "radius 6"),
        ("shape.ellipse -angle 30 -scale 2 -pivot 1 0 8 4", "size 3 2"),
        ("shape.poly 0 0 9 0 0 6", "pivot center", "points 1 1 2 2 3 1", "array xs ys 2"),
        ("shape.poly -regular 5 10", "regular 3 2"), ("shape.poly -star 3 10 4", "star 2 3 1"),
        ("shape.line 2 0 0 5 5 9 0 -closed", "radius 1", "closed 0", "array xs ys"),
        ("shape.line 1 -regular 4 3", "points 0 0 1 1"),
        *[(name,) for name in ("obb", "shape.circle", "shape.ellipse", "shape.poly", "shape.line")],
    ]:
        patch = pd.new_patch()
        patch.array("xs", [1, 2, 3])
        patch.array("ys", [4, 6, 5])
        box = patch.box(text)
        log.note(f"[{text}]")
        log.send(box, "move 1 1", inlet=1)
        log.send(box, "bang", *messages)
        patch.close()


@script
def composites(pd, log):
    for name in ("shape.or", "shape.and", "shape.cut"):
        whole = pd.box(name)
        log.send(whole, "shape hole 0 2 1 30 box 4 3", inlet=1)
        log.send(whole, "shape disc 0 0 0 0 circle 9", "list shape disc 1 5 0 0 circle 7",
                 "10 20 45", "remove disc 1", "clear")


@script
def torus_wrap(pd, log):
    wrap = pd.box("torus.wrap 100 80")
    for _ in range(6):
        pose = log.between(-300, 300), log.between(-300, 300), log.between(0, 360)
        log.send(wrap, "shape a 1 {} {} {} box 60 30".format(*pose))
    log.send(wrap, "250 -10", "jump a 1", "remove a 1", "clear", "loose 1",
             "shape a 1 10 10 0 box 40 2", "area -50 0 50 0", "shape a 1 149 500 0 circle 5")


@script
def gaps(pd, log):
    for row in measure_pairs(log, 32):
        log.write(*row)


@script
def depths(pd, log):
    for row in measure_pairs(log, 13):
        log.write(*row[:7], *row[9:])


@script
def contact_points(pd, log):
    for row in measure_pairs(log, 13):
        log.write(*row[:9])


@script
def collide(pd, log):
    for flags in ("", "-release 4", "-debounce 15 15", "-wrap 100 100 -hot"):
        pair = pd.box(f"collide {flags}")
        pair.send("shape b 2 0 0 0 circle 5", inlet=1)
        for x in (20, 9, 8, 7, 12, 20, 95):
            pair.send("shape a 1", x, 1, 0, "circle", 5)
            pd.wait(10)
        log.note(f"a circle comes and goes at [collide {flags}]")
        log.send(pair, "shape b 2 90 0 0 circle 5", inlet=1)
        log.send(pair, "bang", "remove a")
        log.wait(20)


@script
def sweeps(pd, log):
    for geometry in GEOMETRIES:
        pair = pd.box("collide -sweep")
        pair.send(f"shape wall 0 0 0 {log.between(0, 360)} {geometry}", inlet=1)
        for x in (-100, 100):
            pair.send(f"shape dart 0 {x} {log.between(-4, 4)} 20 ellipse 6 3")
            pd.wait(10)
        log.note(f"through {geometry}", pair.take(4))
    for flag in ("-sweep", "-exact"):
        world = pd.box(f"collide.world {flag} -rate 50")
        world.send("shape string 0 0 0 0 line 2 0 0 -50 0 50")
        world.send("shape pick 0 -30 0 0 circle 1")
        pd.wait(20)
        for message in ("pos pick 0 50 10", "jump pick 0 -30 0"):
            log.send(world, message)
            log.wait(50)
        world.delete()


@script
def world_contacts(pd, log):
    world = pd.box("collide.world w -rate 0 -wrap 100 100 -release 1")
    for _ in range(5):
        for body in range(8):
            x, y = log.between(0, 100), log.between(0, 100)
            world.send("shape", "ab"[body % 2], body, x, y, 0, "circle", 8 + body)
        pd.wait(10)
        log.send(world, "bang")
    pd.array("xs", [10, 0, 15, 0, 95])
    pd.array("ys", [10, 0, 12, 0, 10])
    log.send(world, "status", "get a 0", "dump", "poses a xs ys", "ignore b *", "stay 1", "bang",
             "stay 0", "flush", "report b b", "bang", "alive a 0 2", "remove b 1", "timeout a 30")
    log.wait(100)
    log.send(world, "get a 0", "clear", "status")


@script
def bounces(pd, log):
    world = pd.box("collide.world w -rate 100")
    for wall, pose in enumerate([(70, -10, 0), (70, 110, 0), (-10, 50, 90), (150, 50, 90)]):
        world.send("shape wall", wall, *pose, "box", 200, 20)
    world.send("ignore wall wall")
    world.send("bounce ball * 0.9")
    add_balls(log, world, 4, 150)
    log.wait(1500)
    log.send(world, "fix ball 0", "gravity 0 40")
    log.wait(200)
    log.send(world, *[f"get ball {ball}" for ball in range(4)])


@script
def attached_shapes(pd, log):
    shape = pd.box("shape.circle 5 -name ball -to w -pos 90 10")
    world = pd.box("collide.world w -rate 100 -wrap 100 100")
    log.send(world, "shape post 0 20 10 0 circle 5", "get ball 0")
    log.send(shape, "velocity 100 0 90")
    log.wait(300)
    log.send(shape, "bang", "fix", "radius 6")
    log.send(world, "pos ball 0 22 12", "dump")
    log.send(shape, "bang")
    shape.delete()
    log.wait(10)


@script
def watches(pd, log):
    world = pd.box("collide.world w -rate 25 -wrap 140 100")
    boxes = [pd.box(f"collide.watch w {text}") for text in (
        "post ball -voices 2", "ball 1 post -near 5", "ball -debounce 50 50")]
    boxes[1].send("stay 1")
    world.send("shape post 0 60 50 0 circle 22")
    add_balls(log, world, 4, 120)
    pd.wait(800)
    world.send("clear")
    pd.wait(100)
    for box, messages in [(box, box.take()) for box in boxes]:
        log.note(str(box), messages)


@script
def queries(pd, log):
    world = pd.box("collide.world w -rate 0 -wrap 240 100")
    for body, geometry in enumerate(GEOMETRIES):
        world.send(f"shape {'ab'[body % 2]} {body} {30 * body} 50 {log.between(0, 90)} {geometry}")
    log.send(pd.box("collide.query w"), "ray 15 48 260 53", "ray 30 50 30 90", "ray 0 5 9 5",
             "point 236 51", "point 120 20", "shape probe 0 230 40 0 circle 6")
    log.send(pd.box("collide.query w b"), "ray 230 47 10 52", "point 31 51 1")


@script
def drags(pd, log):
    world = pd.box("collide.world w -rate 100")
    world.send("shape a 0 0 0 0 circle 10")
    world.send("shape a 1 25 0 0 circle 10")
    world.send("shape string 0 0 50 0 line 2 0 -50 0 50 0")
    drag = pd.box("collide.drag w -radius 3")
    log.send(drag, "down 0 2 3", "down 1 0 52", "down 2 90 90", "drag 0 10 3", "drag 1 5 62")
    log.wait(100)
    log.send(drag, "up 0 10 3", "up 2 90 90")
    log.send(world, "get a 0", "get string 0", "clear")


@script
def scene_files(pd, log):
    world = pd.box("collide.world w -rate 0")
    for body, geometry in enumerate(GEOMETRIES):
        world.send(f"shape {'ab'[body % 2]} {body} {50 * body} {log.between(0, 9)} 30 {geometry}")
    (pd.folder / "typed.txt").write_bytes(
        b"\xef\xbb\xbf# a comment\r\n\r\nSHAPE b 9 1 2 3\r\n Box 4 5\r\nshape c 0 9 9 0 circle 1;")
    (pd.folder / "bad.txt").write_text("shape a 0 0 0 0 blob;")
    log.send(world, "write all.txt", "write some.txt b", "clear", "read all.txt", "dump",
             "read typed.txt", "read bad.txt", "dump", "clear", "read some.txt", "dump")


@script
def collide_tilde(pd, log):
    pair = pd.box("collide~ -wrap 100 100 -release 1")
    # The samples of [osc~] differ between versions of Pd, so an array holds the motion.
    pd.array("motion", [abs(frame % 960 - 480) / 8 - 30 for frame in range(2880)])
    player = pd.box("tabplay~ motion")
    player.connect(pair)
    player.send("bang")
    pd.box("sig~ 2").connect(pair, inlet=1)
    pd.box("sig~ 25").connect(pair, inlet=2)
    pair.send("shape a 0 0 0 0 box 8 4")
    pair.send("shape b 0 80 0 0 circle 6", inlet=3)
    sound = pd.render(58, *[(pair, outlet) for outlet in range(4)])
    log.note("frame, then the four signals: around each change of the gate, and now and then")
    changes = numpy.flatnonzero(numpy.diff(sound[:, 1]))
    for frame in sorted({*changes, *(changes + 1), *(changes + 2), *range(0, len(sound), 200)}):
        log.write(frame, *sound[frame])


@script
def outlines(pd, log):
    loops, triangles = pd.box("shape.outline -segments 8"), pd.box("shape.outline -triangles")
    for geometry in GEOMETRIES:
        log.send(loops, f"shape a 1 10 20 {log.between(0, 360)} {geometry}")
    log.send(triangles, "ghost a 1 5 5 90 box 4 2", f"shape a 1 0 0 0 {GEOMETRIES[3]}")


@script
def view(pd, log):
    box = pd.box("shape.view -size 100 50 -1 1 1 -1")
    log.send(box, "shape a 0 0 0 0 circle 1", "ghost a 0 1 0 0 circle 1", "labels 1",
             "color a 0 1 0 0", "color a 0", "remove a", "clear")
    box.click(75, 25, pressed=False)
    box.click(10, 40)
    log.note("the mouse moves, then is pressed")


@script
def gem(pd, log):
    """The object inside [shape.gem] runs without GEM, when a patch stands in for the window."""
    (pd.folder / "window.pd").write_text(
        "#N canvas 0 0 300 300 12;\n#X obj 0 0 shape.gem.feed;\n"
        + "".join(f"#X obj 0 50 array define \\$0-{name};\n"
                  for name in ("position", "texture", "normal", "color")))
    feed = pd.box("window 8 4").inside().find("shape.gem.feed")
    log.send(feed, "shape a 0 2 2 0 box 2 2", "color a 0 1 0 0 0.5", "labels 1")
    for message in ("frame 200 100", "motion 50 25", "button 1", "motion 100 50", "button 0"):
        feed.send(message, inlet=1)
    log.note("the mouse drags", [message for message in feed.take() if message.outlet < 2])


def same_word(recorded, answered):
    """Numbers may differ by the rounding of their six digits."""
    if NUMBER.fullmatch(recorded) and NUMBER.fullmatch(answered):
        return math.isclose(float(recorded), float(answered), rel_tol=2e-5, abs_tol=1e-5)
    return recorded == answered


def same_line(recorded, answered):
    words = zip_longest(recorded.split(), answered.split(), fillvalue="")
    return all(same_word(*pair) for pair in words)


@pytest.mark.parametrize("play", SCRIPTS, ids=lambda play: play.__name__)
def test_the_answers_are_those_of_the_first_release(pd, play):
    log = Transcript(pd)
    play(pd, log)
    path = ANSWERS / f"{play.__name__}.txt"
    if os.environ.get("RECORD"):
        path.write_text("\n".join(log.lines) + "\n")
    recorded = path.read_text().splitlines()
    if not all(same_line(*pair) for pair in zip_longest(recorded, log.lines, fillvalue="")):
        difference = difflib.unified_diff(recorded, log.lines, path.name, "today", lineterm="")
        pytest.fail("\n".join(difference), pytrace=False)
