"""Drives a real Pd from Python, one message at a time. Logical time passes only in `wait`.

    def test_a_ball_meets_a_box(pd):                  # `pd` is a fixture: a Pd with an empty patch
        ball = pd.box("shape.circle 5")
        pair = pd.box("collide")
        ball.connect(pair)                            # outlet=0, inlet=0; feedback is fine
        pair.send("shape wall 0 0 0 0 box 10 10", inlet=1)
        ball.send("pos", 3, 4)                        # text, then any atoms as they are
        pd.wait(10)                                   # milliseconds
        assert pair.take(1) == [(1,)]                 # what outlet 1 sent since it was last taken
        assert pair.take(4)[0][:3] == ("begin", "circle", 0)
        ball.send("radius big")
        assert "radius" in pd.take_error()            # an error that is never taken fails the test

Inlets and outlets count from 0. A message is a tuple that reads as [print] would show it:
("bang",), (1,), (3, 4), ("list", "a", 1), ("end", "a", 0, "b", 0, 20). It has every digit, and a
`time`, a `box` and an `outlet`.

    patch = pd.open("examples/pong.pd")               # relative to the repository
    world = patch.find("collide.world")               # by its first words, in subpatches too
    pd.send(patch.expand("$0-volume"), 0.5)
    sound = pd.render(1000)                           # frames x channels from [dac~], at 48 kHz

The environment chooses what runs:
    PD                 the Pd to run (pd)
    PD_WRAPPER         a command to run it under, such as valgrind
    PD_DRIVER          the driver's binary, without its extension (build/driver/driver)
    COLLIDE_DIR        the folder of the library's binary (the repository)
"""

import os
import re
import select
import shlex
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy

ROOT = Path(__file__).resolve().parents[2]
SAMPLE_RATE = 48000
BLOCK = 64

PD = os.environ.get("PD", "pd")
WRAPPER = shlex.split(os.environ.get("PD_WRAPPER", ""))
DRIVER = Path(os.environ.get("PD_DRIVER", ROOT / "build/driver/driver")).resolve()
LIBRARY = Path(os.environ.get("COLLIDE_DIR", ROOT)).resolve()
PATIENCE_SECONDS = 900 if WRAPPER else 120

NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
WORD = re.compile(r"[,;]|[^\s,;]+")
ERROR = re.compile(r"error: |verbose\([01]\): |(?=.*(connection failed|can't load library)$)")
GUI_IS_UP = "harness-gui-is-up"  # nothing receives this, so Pd names it in an error
BOX_KINDS = ("text", "obj", "msg", "atom")


class Platform(NamedTuple):
    """Which Pd runs, and with which binaries."""

    command: tuple = (*WRAPPER, PD)
    driver: Path = DRIVER
    library: Path = LIBRARY


def atoms_of(text, *more):
    """The words of a text, as numbers where Pd would read them so, then more atoms untouched."""
    if not isinstance(text, str):
        return [*(text if numpy.ndim(text) else [text]), *more]
    words = [float(word) if NUMBER.fullmatch(word) else word for word in WORD.findall(text)]
    return [*words, *more]


def _encode(atom):
    return "'" + os.fsencode(atom).hex() if isinstance(atom, (str, Path)) else repr(float(atom))


def _decode(word):
    if word.startswith("'"):
        return os.fsdecode(bytes.fromhex(word[1:]))
    number = float(word)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


class Message(tuple):
    """The atoms that left `outlet` of `box` at the logical `time`."""

    def __new__(cls, box, outlet, moment, selector, *atoms):
        implied = selector in ("float", "list") and atoms and not isinstance(atoms[0], str)
        message = super().__new__(cls, atoms if implied else (selector, *atoms))
        message.box, message.outlet, message.time = box, outlet, moment
        return message


class Box:
    """A box in a patch. `kind` is "obj", "msg", "atom" or "text"; `atoms` are its words."""

    def __init__(self, patch, address, kind, class_name, inlets, outlets, *atoms):
        self.patch, self.pd, self.address = patch, patch.pd, address
        self.kind, self.class_name, self.atoms = BOX_KINDS[kind], class_name, atoms
        self.inlets, self.outlets = inlets, outlets
        self.text = " ".join(atom if isinstance(atom, str) else f"{atom:g}" for atom in atoms)

    def __repr__(self):
        return f"[{self.text}]"

    def send(self, text, *atoms, inlet=0):
        """Sends one message, and returns all that the box sent meanwhile (which `take` has too)."""
        start = len(self.pd.messages)
        self.pd.command("send", self.address, inlet, *atoms_of(text, *atoms))
        return [message for message in self.pd.messages[start:] if message.box is self]

    def take(self, outlet=None):
        """What one outlet, or all, sent and has not been taken yet, in order."""
        return self.pd.take(self, outlet)

    def connect(self, sink, outlet=0, inlet=0):
        """Wires an outlet to a box of the same patch, and returns that box."""
        self.pd.command("wire", 1, self.patch.address, self.address, outlet, sink.address, inlet)
        return sink

    def disconnect(self, sink, outlet=0, inlet=0):
        self.pd.command("wire", 0, self.patch.address, self.address, outlet, sink.address, inlet)

    def click(self, x=1, y=1, pressed=True):
        """Clicks, or only hovers, so many pixels from the box's top left corner."""
        self.pd.command("click", self.patch.address, self.address, x, y, pressed)

    def delete(self):
        self.pd.command("delete", self.patch.address, self.address)
        self.pd.tapped.pop(self.address, None)

    def tap(self):
        """Starts to collect what the box sends. `box` and `find` have done so already."""
        if self.pd.tapped.get(self.address) is not self:
            self.pd.tapped[self.address] = self
            self.pd.command("tap", self.patch.address, self.address)
        return self

    def inside(self):
        """The patch within a subpatch or an abstraction."""
        assert self.class_name == "canvas", f"{self} holds no patch"
        return Patch(self.pd, self.address)


class Patch:
    """A window of Pd's, or a subpatch."""

    def __init__(self, pd, address):
        self.pd, self.address = pd, address

    def try_box(self, text, *atoms, kind="obj", loadbang=True):
        """Like `box`, but None when Pd cannot create the object."""
        results = self.pd.command("create", self.address, kind, *atoms_of(text, *atoms))
        if not results:
            del self.pd.errors[-2:]  # Pd's own two lines: the box, and that it "couldn't create"
            return None
        box = Box(self, *results[0]).tap()
        if loadbang:
            self.pd.command("loadbang", box.address)
        return box

    def box(self, text, *atoms, loadbang=True):
        """Types an object box. To load as a file does, pass loadbang=False, then `loadbang()`."""
        box = self.try_box(text, *atoms, loadbang=loadbang)
        assert box, f"[{text}] was not created: {self.pd.errors}"
        return box

    def message(self, text, *atoms):
        """Adds a message box; commas, semicolons and dollars work."""
        return self.try_box(text, *atoms, kind="msg")

    def array(self, name, values):
        """Adds an array that holds the values, and returns its [array define]."""
        box = self.box("array define", name, len(values))
        self.pd.send(name, 0, *values)
        return box

    def loadbang(self):
        self.pd.command("loadbang", self.address)

    def boxes(self, deep=False):
        """Every box, untapped; with `deep`, those in subpatches and abstractions too."""
        found = []
        for result in self.pd.command("boxes", self.address):
            box, known = Box(self, *result), self.pd.tapped.get(result[0])
            found.append(known if known and known.atoms == box.atoms else box)
            if deep and box.class_name == "canvas":
                found += box.inside().boxes(deep)
        return found

    def find_all(self, text, kind="obj"):
        """The boxes that start with these words, at any depth, tapped."""
        words = tuple(atoms_of(text))
        return [box.tap() for box in self.boxes(deep=True)
                if box.kind == kind and box.atoms[:len(words)] == words]

    def find(self, text, kind="obj"):
        found = self.find_all(text, kind)
        assert found, f"no box starts with {text}"
        return found[0]

    def expand(self, text):
        """A name with this patch's $0 and arguments filled in."""
        return self.pd.command("expand", self.address, text)[0][0]

    def tell(self, text, *atoms):
        """Sends a message to the patch itself, such as `vis 1`, `clear` or `mouse ...`."""
        self.pd.command("tell", self.address, *atoms_of(text, *atoms))

    def close(self):
        boxes = self.boxes(deep=True)
        self.pd.patches.remove(self)
        self.pd.command("close", self.address)
        for box in boxes:
            self.pd.tapped.pop(box.address, None)


class Pd(Patch):
    """A running Pd, and its first patch, whose files lie in `folder`. Use it in a `with`.

    With library=False nothing is loaded or on the path, so patches must declare what they need.
    With gui=True it opens windows on $DISPLAY, and they are served during `poll`.
    """

    def __init__(self, folder=None, library=True, gui=False, flags=(), wrapper=(),
                 platform=Platform()):
        self.now = 0
        self.messages = []  # from every tapped box, in order, until taken
        self.console = []  # every line
        self.errors = []  # the lines that are errors, without "error: ", until taken
        self.tapped = {}
        self.patches = []
        self._unread = b""
        self._open_line = ""
        self._scratch = tempfile.TemporaryDirectory()
        self._recording = Path(self._scratch.name, "recording")
        self._channels = 0
        self.folder = Path(folder or self._scratch.name)
        self._start(library, gui, flags, wrapper, platform)
        super().__init__(self, self.command("new", self.folder)[0][0])
        self.patches.append(self)

    def _start(self, library, gui, flags, wrapper, platform):
        command = [*wrapper, *platform.command, "-noprefs", "-nrt", "-noaudio", "-nomidi",
                   "-stderr", "-gui" if gui else "-nogui", "-schedlib", platform.driver, *flags]
        if library:
            command += ["-path", platform.library, "-path", ROOT / "src/patches", "-lib", "collide"]
        if gui:
            command += ["-send", f"{GUI_IS_UP} bang"]
        self._log = open(Path(self._scratch.name, "log"), "w")
        # glibc then fills new and freed memory with rubbish, so that a stale pointer shows.
        environment = {"MALLOC_PERTURB_": "165", **os.environ}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self._log, cwd=self.folder, env=environment)
        self._read_replies()
        assert "can't load library" not in self._read_log(), self._obituary("lacks a library")
        if gui:
            self._await_gui()

    def _await_gui(self):
        """Pd loads its libraries and obeys -send only when its GUI has reported in."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (signs := [error for error in self.errors if GUI_IS_UP in error]):
            assert time.monotonic() < deadline, self._obituary("has no GUI")
            self.poll(0.01)
        self.errors.remove(signs[0])

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                self.quit()
        finally:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()
            self._log.close()
            self._scratch.cleanup()

    def quit(self):
        """Closes every patch and ends Pd, which must have no errors left and must exit cleanly."""
        while self.patches:
            self.patches[-1].close()
        self.wait(0)
        self.process.stdin.close()
        assert self.process.wait(PATIENCE_SECONDS) == 0, self._obituary("failed as it ended")
        assert not self.errors, f"unexpected errors: {self.errors}"

    def new_patch(self, folder=None):
        """Another empty patch."""
        return self._adopt(self.command("new", folder or self.folder))

    def open(self, path):
        """Opens a patch file, loadbangs and all."""
        path = ROOT / path
        return self._adopt(self.command("open", path.parent, path.name))

    def _adopt(self, results):
        assert results, f"no patch was opened: {self.console}"
        self.patches.append(Patch(self, results[0][0]))
        return self.patches[-1]

    def send(self, name, text, *atoms):
        """Sends a message to a [receive], an array or `pd`."""
        self.command("name", name, *atoms_of(text, *atoms))

    def receive(self, name):
        """A [receive] to `take` from."""
        return self.box("receive", name)

    def read_array(self, name):
        return numpy.array(self.command("array", name)[0], dtype=float)

    def wait(self, milliseconds=0):
        """Lets logical time pass, to the end of all that is due at its last moment."""
        self.command("wait", milliseconds)

    def wait_until(self, moment):
        self.wait(moment - self.now)

    def poll(self, seconds=0.0):
        """Serves sockets and the GUI for some real time, while logical time stands still."""
        deadline = time.monotonic() + seconds
        self.command("poll")
        while time.monotonic() < deadline:
            time.sleep(0.002)
            self.command("poll")

    def take(self, box=None, outlet=None):
        """Removes and returns the messages so far, in order: all, or those of a box or outlet."""
        taken, left = [], []
        for message in self.messages:
            wanted = box in (None, message.box) and outlet in (None, message.outlet)
            (taken if wanted else left).append(message)
        self.messages = left
        return taken

    def take_errors(self):
        errors, self.errors = self.errors, []
        return errors

    def take_error(self):
        """The one error there must have been."""
        errors = self.take_errors()
        assert len(errors) == 1, f"expected one error: {errors}"
        return errors[0]

    def record(self, *sources, channels=2):
        """Switches DSP on and records [dac~] anew, from the start of the present block.

        Sources, each a box or (box, outlet), are first wired to a channel each, up to eight.
        """
        for channel, source in enumerate(sources, 1):
            box, outlet = source if isinstance(source, tuple) else (source, 0)
            box.connect(box.patch.box("dac~", channel), outlet)
        self._channels = len(sources) or channels
        self.command("record", self._recording, self._channels)

    def recording(self):
        """The whole blocks recorded so far, as frames x channels."""
        return numpy.fromfile(self._recording).reshape(-1, self._channels)

    def render(self, milliseconds, *sources, channels=2):
        """Records for a while, and returns the recording."""
        self.record(*sources, channels=channels)
        self.wait(milliseconds)
        return self.recording()

    def command(self, *words):
        """Has the driver run one command, and returns its results."""
        self.process.stdin.write(" ".join(map(_encode, words)).encode() + b"\n")
        self.process.stdin.flush()
        return self._read_replies()

    def _read_replies(self):
        results = []
        while True:
            *lines, self._unread = (self._unread + self._read()).split(b"\n")
            for line in lines:
                kind, *words = line.decode().split()
                atoms = [_decode(word) for word in words]
                if kind == "outlet":
                    self.messages.append(Message(self.tapped.get(atoms[0]), *atoms[1:]))
                elif kind == "console":
                    self._print(atoms[0])
                elif kind == "result":
                    results.append(atoms)
                else:
                    self.now = atoms[0]
                    return results

    def _read(self):
        ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)
        assert ready, self._obituary("does not answer")
        data = os.read(self.process.stdout.fileno(), 1 << 16)
        assert data, self._obituary(f"ended with status {self.process.wait()}")
        return data

    def _print(self, text):
        *lines, self._open_line = (self._open_line + text).split("\n")
        self.console += lines
        self.errors += [line[match.end():] for line in lines if (match := ERROR.match(line))]

    def _read_log(self):
        return Path(self._log.name).read_text(errors="replace")

    def _obituary(self, fate):
        return "\n".join([f"Pd {fate}", *self.console[-20:], self._read_log()])
