"""Reads the outlines in `shape` messages, for the tests of [shape.trace] and [shape.warp]."""

import numpy


def loops_of(message):
    """The loops of a `poly` or `loops` with the angle 0, each as rows of x and y in the world."""
    _, _, _, x, y, angle, word, *numbers = message
    assert angle == 0 and word in ("poly", "loops")
    count, numbers = (1, numbers) if word == "poly" else (numbers[1], numbers[2:])
    loops = []
    for _ in range(count):
        end = 1 + 2 * numbers[0]
        loops.append(numpy.reshape(numbers[1:end], (-1, 2)) + (x, y))
        numbers = numbers[end:]
    assert not numbers
    return loops


def distances_to_loop(points, loop):
    """How far each point is from the nearest edge of the loop."""
    edges = numpy.roll(loop, -1, axis=0) - loop
    offsets = points[:, None] - loop
    along = ((offsets * edges).sum(2) / (edges * edges).sum(1)).clip(0, 1)
    return numpy.linalg.norm(offsets - along[:, :, None] * edges, axis=2).min(1)
