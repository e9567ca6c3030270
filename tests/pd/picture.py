"""Looks at one picture in a window, and works it with the mouse."""

import time

import numpy
from pytest import approx

from harness import PATIENCE_SECONDS

# Where a view stands in its patch, and how large pictures are.
CORNER = (20, 30)
SIZE = (200, 100)


class Picture:
    """A [shape.view] or [shape.gem] on the screen. Pixels count from its own top left corner."""

    def __init__(self, patch, box, window, corner):
        self.patch, self.box, self.window, self.corner = patch, box, window, corner
        self.pd, self.screen, self.size = patch.pd, window.screen, SIZE

    def send(self, *messages):
        for message in messages:
            self.box.send(message)

    def pixels(self):
        (left, top), (width, height) = self.corner, self.size
        return self.window.pixels()[top:top + height, left:left + width]

    def color(self, x, y):
        return self.window.color(*self.in_window((x, y)))

    def where(self, color):
        return (self.pixels() == color).all(axis=2)

    def mostly(self, color):
        """The same, with the pixels of a smooth edge that the colour covers by more than half."""
        return (abs(self.pixels().astype(int) - color) < 128).all(axis=2)

    def count(self, color):
        return self.where(color).sum()

    def extent(self, color):
        """Left, top, right and bottom of the pixels that are at least half of a colour."""
        rows, columns = numpy.nonzero(self.mostly(color))
        return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1

    def wait_for(self, color, *points):
        self.screen.wait_for(lambda: all(self.color(*point) == color for point in points))

    def await_frame(self, condition):
        """Waits with logical time all but stopped, for what soon fades."""
        for _ in range(4):
            self.pd.wait(5)
            self.pd.poll(0.005)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            self.pd.wait(0.5)
            self.pd.poll(0.05)
        self.screen.wait_for(condition)

    def in_window(self, point):
        return point[0] + self.corner[0], point[1] + self.corner[1]

    def move(self, *point):
        self.window.move(*self.in_window(point))

    def drag(self, *points):
        self.window.drag(*map(self.in_window, points))

    def await_message(self, message):
        self.screen.wait_for(lambda: any(sent == approx(message, abs=1e-3)
                                         for sent in self.pd.messages))

    def take_until(self, message):
        """All that the picture has sent, once that includes this message."""
        self.await_message(message)
        return self.box.take()
