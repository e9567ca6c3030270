"""Times every message of every object through Pd, at a usual size and at ten times that.

It lists the jobs of message_scenes.txt that take more than a block of sound, or that grow much
faster than their size. With CASE, it lists every job of the scenes that fit that pattern.
"""

import fnmatch
import math
import mmap
import os
import random
import re
import shutil
import sys
from pathlib import Path

from harness import ROOT, Box, Pd, atoms_of
from library_classes import CLASSES
from tuio_packets import tuio_bundle

BLOCK_MILLISECONDS = 1.3
FRAME_MILLISECONDS = 16
FRAMES = 4
REPEATS = 3
PITCH = 30

# Ten times the size may take more than ten times as long, since it falls out of the caches.
MOST_GROWTH = 30

# The tests have Pd fill all new and freed memory, which would count as the library's time.
os.environ["MALLOC_PERTURB_"] = "0"


def read_scenes():
    """The size and the lines of each scene, by its name."""
    text = Path(__file__).with_name("message_scenes.txt").read_text().replace("\\\n", "")
    scenes = {}
    for name, size, block in re.findall(r"^(\w.*?): (\d+)\n((?:    .*\n)+)", text, re.MULTILINE):
        lines = []
        for line in map(str.strip, block.splitlines()):
            lines += scenes[line[4:]][1] if line.startswith("use ") else [" ".join(line.split())]
        scenes[name] = int(size), lines
    return scenes


class Stage:
    """A patch in which one scene is played. `sent` gathers the classes and their messages."""

    def __init__(self, pd, size, sent):
        self.pd, self.patch, self.size, self.sent = pd, pd.new_patch(), size, sent
        self.boxes, self.frame, self.random = {}, 0, random.Random(1)

    def fill(self, text, index=0, count=1):
        """Evaluates the formulas of a text, as the head of message_scenes.txt describes."""
        text = re.sub(r"\[(\S+) (.*?)\]", self.repeat, text)
        columns, turn = math.ceil(math.sqrt(self.size)), 2 * math.pi * index / count
        wave = 1 + 0.2 * math.sin(7 * turn + self.frame)
        names = {"n": self.size, "s": PITCH * columns, "i": index, "f": self.frame,
                 "r": self.random.random(), "u": wave * math.cos(turn), "v": wave * math.sin(turn),
                 "x": PITCH * (index % columns) + 9 * math.sin(index + self.frame / 4),
                 "y": PITCH * (index // columns) + 9 * math.cos(index * index), "tuio": self.tuio}
        return re.sub(r"\{(.*?)\}", lambda formula: str(eval(formula[1], names)), text)

    def repeat(self, match, separator=" "):
        count = int(eval(match[1], {"n": self.size}))
        return separator.join(self.fill(match[2], index, count) for index in range(count))

    def tuio(self):
        cursors = {number: (self.random.random(), 0.5) for number in range(self.size)}
        return " ".join(map(str, tuio_bundle(self.frame + 1, cursors)))

    def create(self, *words):
        """The box is not tapped, since reporting its output would take longer than making it."""
        [result] = self.pd.command("create", self.patch.address, "obj", *atoms_of(*words))
        return Box(self.patch, *result)

    def add_box(self, name, text):
        box = self.boxes[name] = self.create(text)
        self.pd.command("loadbang", box.address)
        self.create("receive", name).connect(box)
        self.create("receive", name + "'").connect(box, inlet=box.inlets - 1)
        for outlet in range(0 if box.atoms[0].endswith("~") else box.outlets):
            box.connect(self.patch.box("spigot"), outlet)

    def write_message(self, text):
        repeated = re.fullmatch(r"(\d+|n\S*) (.*)", text)
        messages = self.repeat(repeated, "; ") if repeated else self.fill(text)
        name, word = atoms_of(messages.split(";")[0] + " bang")[:2]
        if box := self.boxes.get(name.rstrip("'")):
            words = [word] if isinstance(word, str) else ["float", "list"]
            self.sent.update((box.atoms[0], each) for each in words)
        return "; " + messages

    def play_frame(self, line):
        """The processor time of the messages and of the frame after them, in milliseconds."""
        message = self.patch.message("".join(map(self.write_message, line.split(", "))))
        [[start]] = self.pd.command("clock")
        message.send("bang")
        self.pd.wait(FRAME_MILLISECONDS)
        [[end]] = self.pd.command("clock")
        message.delete()
        self.frame += 1
        return end - start

    def play(self, line):
        """The time of the line's slowest frame, or 0 if it only sets the scene."""
        first, second, rest = (line + "  ").split(" ", 2)
        if second == "=":
            self.add_box(first, self.fill(rest))
        elif second == "->":
            self.boxes[first].connect(self.boxes[rest.strip()])
        elif first == "file":
            (self.pd.folder / second).write_text(self.fill(rest))
        elif first == "-":
            self.play_frame(line[2:])
        else:
            frames = FRAMES if re.search(r"\{[^}]*\b[xyruvf]\b", line) else 1
            return max(self.play_frame(line) for _ in range(frames))
        return 0


def time_scene(lines, size, sent):
    """The least time of each line in several runs, less that of a frame with nothing to do."""
    runs = []
    with Pd(flags=["-path", ROOT / "examples"]) as pd:
        shutil.copy(ROOT / "help/brook.wav", pd.folder)
        for _ in range(REPEATS):
            stage = Stage(pd, size, sent)
            idle = min(stage.play_frame("pd dsp 0") for _ in range(FRAMES))
            runs.append([stage.play(line) - idle for line in lines])
            stage.patch.close()
    return [min(times) for times in zip(*runs)]


def report_scene(name, size, lines, lists_all, sent):
    usual, large = time_scene(lines, size, sent), time_scene(lines, 10 * size, sent)
    for line, time, large_time in zip(lines, usual, large):
        is_long = time > BLOCK_MILLISECONDS
        grows = large_time > max(MOST_GROWTH * time, BLOCK_MILLISECONDS)
        if is_long or grows or (lists_all and large_time > 0):
            print(f"{time:8.2f} {large_time:8.2f} {'LONG' * is_long:4} {'GROWS' * grows:5} "
                  f"{name}, n = {size}: {line[:90]}", flush=True)


def report_memory(bodies=100000, batch=1000):
    """The growth of Pd's resident memory. Small batches keep the messages themselves out of it."""
    with Pd() as pd:
        stage, status = Stage(pd, batch, set()), Path(f"/proc/{pd.process.pid}/statm")
        stage.play("w = collide.world w -rate 0")
        before = int(status.read_text().split()[1])
        for first in range(0, bodies, batch):
            stage.play(f"- n w shape b {{{first}+i}} {{60*i}} {first / 10} 0 box 40 20")
        stage.play("- w bang")
        pages = int(status.read_text().split()[1]) - before
    print(f"{bodies} equal boxes take {pages * mmap.PAGESIZE // bodies} bytes each")


def main():
    pattern, sent = os.environ.get("CASE"), set()
    if fnmatch.fnmatch("memory", pattern or "*"):
        report_memory()
    print("    at n  at 10 n, in milliseconds of processor time")
    for name, (size, lines) in read_scenes().items():
        if size > 0 and fnmatch.fnmatch(name, pattern or "*"):
            report_scene(name, size, lines, bool(pattern), sent)
    untimed = [f"[{each.name}] {message}" for each in CLASSES for message in each.messages
               if not sent & {(each.name, message), (each.creator, message)}]
    sys.exit(f"No scene sends {', '.join(untimed)}" if untimed and not pattern else None)


if __name__ == "__main__":
    main()
