"""Thousands of random messages, with feedback, against a model that tests every pair.

Discs and upright boxes at whole coordinates keep the model exact, touching included.
MODEL_SEEDS=200 runs more.
"""

import os
import random
from itertools import combinations, product

import pytest
from harness import Pd, atoms_of
from world_helpers import EVENTS, GATE, VOICES, follow, status

NAMES = "abc"
IDS = range(4)
SIDE = 40
ANSWERS = 300
TIMEOUT = 25  # never a whole number of waits, so that nothing hangs on a tie
WAIT = 10
TIMED_FLAGS = ["-min 1", "-holdoff 15", "-dwell 5", "-hold 15", "-dwell 5 -hold 25 -holdoff 15",
               "-min 1 -hold 5 -holdoff 5 -detail"]


def random_message(generator):
    name, other = generator.choice(NAMES), generator.choice(NAMES + "*")
    body_id = generator.choice(IDS)
    place = f"{generator.randrange(SIDE)} {generator.randrange(SIDE)}"
    sizes = [generator.randrange(9), 2 * generator.randrange(1, 8), 2 * generator.randrange(1, 8)]
    survivors = " ".join(str(kept) for kept in generator.sample(IDS, 3))
    weights = {
        f"shape {name} {body_id} {place} 0 circle {sizes[0]}": 16,
        f"shape {name} {body_id} {place} 0 box {sizes[1]} {sizes[2]}": 16,
        f"pos {name} {body_id} {place}": 15, f"jump {name} {body_id} {place}": 4,
        f"pos * {body_id} {place}": 1, "bang": 14, f"remove {other} {body_id}": 3,
        f"remove {name}": 1, "clear": 0.3, "flush": 1, f"alive {name} {survivors}": 2,
        f"ignore {name} {other}": 1, f"report {other} {name}": 3, "read scene.txt": 0.5,
        f"timeout {name} {generator.choice([0, 0, TIMEOUT])}": 1}
    return generator.choices(list(weights), weights.values())[0]


def matches(selector, key):
    return all(wanted in ("*", part) for wanted, part in zip(selector, key))


class Model:
    """A body is [x, y, half width, half height, radius]."""

    SCENE = "shape a 0 10 10 0 circle 6; shape a 3 20 10 0 box 10 4"

    def __init__(self, wraps):
        self.shifts = [-SIDE, 0, SIDE] if wraps else [0]
        self.bodies, self.refreshed, self.timeouts = {}, {}, {}
        self.ignored, self.open = set(), set()
        self.now = 0

    def apply(self, text, *atoms):
        word, *rest = atoms_of(text, *atoms)
        getattr(self, word)(*rest)
        self.open = {pair for pair in self.open if self.is_tested(*pair)}

    def is_tested(self, a, b):
        return a in self.bodies and b in self.bodies and (a[0], b[0]) not in self.ignored

    def touch(self, a, b):
        a, b = self.bodies[a], self.bodies[b]
        gaps = [min(max(abs(a[axis] - b[axis] + shift) - a[axis + 2] - b[axis + 2], 0)
                    for shift in self.shifts) for axis in (0, 1)]
        return gaps[0] ** 2 + gaps[1] ** 2 <= (a[4] + b[4]) ** 2

    def bang(self):
        self.open = {pair for pair in combinations(sorted(self.bodies), 2)
                     if self.is_tested(*pair) and self.touch(*pair)}

    def shape(self, name, body_id, x, y, _, kind, *sizes):
        extent = [0, 0, *sizes] if kind == "circle" else [sizes[0] / 2, sizes[1] / 2, 0]
        self.bodies[name, body_id] = [x, y, *extent]
        self.refreshed[name, body_id] = self.now

    def select(self, *selector):
        return [key for key in self.bodies if matches(selector, key)]

    def pos(self, name, body_id, x, y):
        for key in self.select(name, body_id):
            self.bodies[key][:2] = x, y
            self.refreshed[key] = self.now

    jump = pos

    def remove(self, *selector):
        for key in self.select(*selector):
            del self.bodies[key]

    clear = remove

    def flush(self):
        self.open = set()

    def alive(self, name, *ids):
        for key in self.select(name):
            self.refreshed[key] = self.now
            if key[1] not in ids:
                del self.bodies[key]

    @staticmethod
    def group_pairs(a, b):
        return {pair for pair in product(NAMES, NAMES)
                if matches((a, b), pair) or matches((b, a), pair)}

    def ignore(self, a, b):
        self.ignored |= self.group_pairs(a, b)

    def report(self, a, b):
        self.ignored -= self.group_pairs(a, b)

    def read(self, _):
        self.apply("remove a")
        for line in self.SCENE.split(";"):
            self.apply(line)

    def timeout(self, name, duration):
        if not self.timeouts.get(name):
            self.refreshed.update({key: self.now for key in self.select(name)})
        self.timeouts[name] = duration

    def expire(self, now):
        self.now = now
        for key in list(self.bodies):
            if 0 < self.timeouts.get(key[0], 0) < now - self.refreshed[key]:
                del self.bodies[key]


class Listener:
    """A watch, and what it has said so far."""

    def __init__(self, pd, a, b):
        self.box = pd.box("collide.watch w", *a, *b, "-voices", 3)
        self.a, self.b = a, b
        self.open, self.sounding, self.gate = set(), set(), 0

    def check(self, open_pairs):
        follow(self.open, self.box.take(EVENTS))
        expected = {a + b if matches(self.a, a) and matches(self.b, b) else b + a
                    for a, b in open_pairs
                    if any(matches(self.a, p) and matches(self.b, q) for p, q in [(a, b), (b, a)])}
        assert self.open == expected
        for (gate,) in self.box.take(GATE):
            assert gate != self.gate
            self.gate = gate
        assert self.gate == bool(expected)
        for voice, gate, *_ in self.box.take(VOICES):
            assert (voice in self.sounding) != gate
            self.sounding ^= {voice}
        assert len(self.sounding) <= len(expected)


class TimedListener:
    """A watch whose flags keep events back. Its begins and ends must still pair up everywhere."""

    def __init__(self, pd, flags):
        self.box = pd.box(f"collide.watch w -voices 2 {flags}")
        self.open, self.sounding, self.gate = set(), set(), 0
        self.holds = "-hold " in flags
        self.begin_count = 0

    def check(self, open_pairs):
        events = self.box.take(EVENTS)
        self.begin_count += sum(event[0] == "begin" for event in events)
        follow(self.open, events)
        assert self.holds or self.open <= {a + b for a, b in open_pairs}
        for (self.gate,) in self.box.take(GATE):
            pass
        assert self.gate == bool(self.open)
        for voice, gate, *_ in self.box.take(VOICES):
            assert (voice in self.sounding) != gate
            self.sounding ^= {voice}
        assert len(self.sounding) <= len(self.open)


class Run:
    """A world whose events are now and then answered with the next line of a random text."""

    def __init__(self, pd, seed):
        self.pd, self.generator = pd, random.Random(seed)
        self.model = Model(wraps=seed % 2)
        (pd.folder / "scene.txt").write_text(Model.SCENE)
        self.world = pd.box("collide.world w -rate 0" + f" -wrap {SIDE} {SIDE}" * (seed % 2))
        self.open, self.history = set(), []
        self.listeners = [Listener(pd, ("*", "*"), ("*", "*")),
                          Listener(pd, ("b", "*"), ("a", "*"))]
        self.timed = [TimedListener(pd, flags) for flags in TIMED_FLAGS]
        self.feedback = self.wire_feedback()

    def wire_feedback(self):
        pd = self.pd
        lines = [random_message(self.generator) for _ in range(ANSWERS)]
        (pd.folder / "answers.txt").write_text(";\n".join(lines) + ";\n")
        pd.box("text define answers").send("read answers.txt")
        self.gate = pd.box("spigot 1")
        trigger = self.gate.connect(pd.box("t b"))
        self.world.connect(pd.box("route begin end")).connect(self.gate)
        self.listeners[1].box.connect(self.gate, GATE)
        self.timed[3].box.connect(self.gate, GATE)
        counter = trigger.connect(pd.box("f"))
        counter.connect(pd.box("+ 1")).connect(pd.box("mod", ANSWERS)).connect(counter, inlet=1)
        feedback = counter.connect(pd.box("text get answers")).connect(pd.box("list trim"))
        feedback.connect(self.world)
        return feedback

    def send(self, text):
        self.world.send(text)
        self.model.apply(text)
        for answer in self.feedback.take():
            if answer != ("bang",) or text != "bang":
                self.model.apply(*answer)

    def wait(self):
        """Timeouts strike in here, unanswered, since the model does not order them."""
        self.gate.send(0, inlet=1)
        self.pd.wait(WAIT)
        self.gate.send(1, inlet=1)
        self.model.apply("expire", self.pd.now)

    def replace_a_watch(self):
        if len(self.listeners) > 2:
            self.listeners.pop().box.delete()
        sides = [(self.generator.choice(NAMES + "*"), self.generator.choice([1, "*", "*"]))
                 for _ in range(2)]
        self.listeners.append(Listener(self.pd, *sides))
        self.wait()

    def check(self):
        events = self.world.take()
        self.history += events
        assert follow(self.open, events) == {a + b for a, b in self.model.open}
        assert status(self.world) == (len(self.model.bodies), len(self.model.open))
        for listener in self.listeners + self.timed:
            listener.check(self.model.open)
        for error in self.pd.take_errors():
            assert "no body" in error or "inside a step" in error
        self.pd.take()

    def play(self, turns):
        for _ in range(turns):
            chance = self.generator.random()
            if chance < 0.01:
                self.replace_a_watch()
            elif chance < 0.06:
                self.wait()
            else:
                self.send(random_message(self.generator))
            self.check()
        self.world.delete()
        self.pd.wait(0)
        for listener in self.listeners + self.timed:
            listener.check(set())
            assert not listener.open
        return self.history


@pytest.mark.parametrize("seed", range(int(os.environ.get("MODEL_SEEDS", 2))))
def test_every_listener_agrees_with_brute_force(pd, seed):
    run = Run(pd, seed)
    assert len(run.play(2000)) > 300
    assert all(listener.begin_count > 0 for listener in run.timed)


def test_the_same_script_gives_the_same_events(pd):
    with Pd() as other:
        other.box("collide.world elsewhere").send("shape c 0 0 0 0 circle 1")
        assert Run(pd, 1).play(500) == Run(other, 1).play(500)
