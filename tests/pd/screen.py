"""A virtual X screen with a real mouse and keyboard, for Pd's windows and GEM's.

    with Screen() as screen, screen.start_pd(tmp_path) as pd:    # the harness's Pd, with its GUI
        patch = pd.open("examples/playground.pd")
        window = screen.window("playground.pd")                  # by a part of its title
        screen.run(0.5)                                          # logical time and the GUI together
        window.drag((100, 100), (150, 120))                      # in the window's own pixels
        screen.wait_for(lambda: window.color(150, 120) != BLACK)
        window.save("playground.png")

There is no window manager, so a window that opens later may cover an earlier one: see `place`.
"""

import os
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy

from harness import PATIENCE_SECONDS, Pd

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
TICK_MILLISECONDS = 5


class Window:
    """Coordinates are those of a patch's canvas, below its menu bar, or of the GEM window."""

    def __init__(self, screen, number):
        self.screen, self.number = screen, number
        self._measure()

    def _measure(self):
        lines = self.screen.output("xwininfo", "-id", self.number).splitlines()
        facts = dict(line.strip().split(":", 1) for line in lines if ":" in line)
        self.left, self.top, self.width, self.height = (int(facts[name]) for name in (
            "Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"))
        children = self.screen.output("xwininfo", "-children", "-id", self.number).splitlines()
        for child in (line.split() for line in children if line.strip().startswith("0x")):
            width, height = map(int, child[-2].split("+")[0].split("x"))
            if width == self.width and height > self.height / 2:
                self.top, self.height = self.top + self.height - height, height

    def place(self, left, top):
        """Moves the window, and brings it to the front."""
        self.screen.xdotool("windowmove", self.number, left, top, "windowraise", self.number)
        self._measure()

    def resize(self, width, height):
        self.screen.xdotool("windowsize", self.number, width, height)
        self._measure()

    def pixels(self):
        """Rows x columns x (red, green, blue)."""
        return self.screen.pixels()[self.top:self.top + self.height,
                                    self.left:self.left + self.width]

    def color(self, x, y):
        return tuple(int(channel) for channel in self.pixels()[y, x])

    def save(self, path):
        """Writes a picture file, through ImageMagick."""
        pixels = self.pixels()
        size = f"{pixels.shape[1]}x{pixels.shape[0]}"
        subprocess.run(["convert", "-size", size, "-depth", "8", "rgb:-", path],
                       input=pixels.tobytes(), check=True)

    def move(self, x, y):
        self.screen.xdotool("mousemove", self.left + x, self.top + y)

    def press(self, x, y):
        self.move(x, y)
        self.screen.xdotool("mousedown", 1)

    def release(self):
        self.screen.xdotool("mouseup", 1)

    def click(self, x, y):
        self.drag((x, y))

    def drag(self, start, *stops):
        self.press(*start)
        for stop in stops:
            self.move(*stop)
        self.release()

    def key(self, *names):
        """Presses keys such as "ctrl+e" or "BackSpace"."""
        self.screen.xdotool("windowfocus", self.number)
        self.screen.xdotool("key", *names)


class Screen:
    """Use it in a `with`. `name` is its $DISPLAY, and `pd` the Pd that it keeps running."""

    def __init__(self, width=1400, height=900):
        self.pd = None
        self._folder = tempfile.TemporaryDirectory()
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nocursor",
             "-noreset", "-nolisten", "tcp", "-fbdir", self._folder.name],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.name = ":" + self._server.stdout.readline().strip()
        assert self.name != ":", "Xvfb did not start"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.communicate()
        self._folder.cleanup()

    def start_pd(self, folder=None, gui=True, **options):
        """GEM needs no GUI: pass gui=False and flags=("-lib", "Gem")."""
        with mock.patch.dict(os.environ, DISPLAY=self.name, XDG_CONFIG_HOME=self._folder.name):
            self.pd = Pd(folder, gui=gui, **options)
        return self.pd

    def run(self, seconds=0.03):
        """Lets logical time pass, no faster than real time, while the windows are served."""
        for _ in range(max(1, round(seconds * 1000 / TICK_MILLISECONDS))):
            self.pd.wait(TICK_MILLISECONDS)
            self.pd.poll()
            time.sleep(TICK_MILLISECONDS / 1000)

    def wait_for(self, condition, seconds=PATIENCE_SECONDS / 6):
        """Runs until the function returns something true, and returns that.

        A picture that the function has seen a part of is then whole on the screen.
        """
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"it never came about: {self.pd.console[-10:]}"
            self.run(0.015)
        # The X server answers only once it has finished the drawing that it was in the middle of.
        self.output("xdotool", "getmouselocation")
        return result

    def window(self, title):
        """Waits for a window whose title matches a regular expression."""
        found = self.wait_for(
            lambda: self.output("xdotool", "search", "--onlyvisible", "--name", title).split())
        self.run()
        return Window(self, found[-1])

    def output(self, *command):
        return subprocess.run([*map(str, command)], env={**os.environ, "DISPLAY": self.name},
                              capture_output=True, text=True).stdout

    def xdotool(self, *words):
        self.output("xdotool", *words)
        self.run()

    def pixels(self):
        """The whole screen, from the X window dump that Xvfb keeps up to date."""
        dump = Path(self._folder.name, "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">20I", dump)
        width, height, start = header[4], header[5], header[0] + 12 * header[19]
        pixels = numpy.frombuffer(dump, numpy.uint8, 4 * width * height, start)
        return pixels.reshape(height, width, 4)[:, :, 2::-1]
