"""Compares the shapes of [shape.svg] with what rsvg-convert paints, point by point."""

import os
import struct
import subprocess
import zlib

import numpy
from numpy.lib.stride_tricks import sliding_window_view

MARGIN = 2  # pixels between a sampled point and the nearest edge

# What [shape.svg] promises to do differently from a renderer.
DIFFERENCES = """
* { stroke-dasharray: none !important; marker: none !important; filter: none !important; }
text, image { display: none !important; }
"""
ROUND = "* { stroke-linecap: round !important; stroke-linejoin: round !important; }"


def _predict(method, left, above, corner):
    if method < 4:
        return (0, left, above, (left + above) // 2)[method]
    guess = left + above - corner
    return min((left, above, corner), key=lambda value: abs(guess - value))


def _alpha_of(png):
    """The alpha channel of an 8-bit PNG. Its filters work on each channel separately."""
    width, height, _, color_type = struct.unpack(">IIBB", png[16:26])
    if color_type == 2:
        return numpy.full((height, width), 255)
    packed, start = b"", 8
    while start < len(png):
        size, kind = struct.unpack(">I4s", png[start:start + 8])
        packed += png[start + 8:start + 8 + size] if kind == b"IDAT" else b""
        start += size + 12
    lines = numpy.frombuffer(zlib.decompress(packed), numpy.uint8).reshape(height, -1)
    rows = [[0] * (width + 1)]
    for line in lines:
        method, above, row = int(line[0]), rows[-1], [0]
        if method in (2, 4) and not line[4::4].any():
            rows.append(above)
            continue
        for column, value in enumerate(line[4::4].tolist()):
            left, up, corner = row[-1], above[column + 1], above[column]
            row.append((value + (up if left == up == corner and method else
                                 _predict(method, left, up, corner))) % 256)
        rows.append(row)
    return numpy.array(rows, numpy.uint8)[1:, 1:]


def painted(path, width, differences=DIFFERENCES):
    """The opacity of each pixel that rsvg-convert paints, at this width."""
    sheet = path.with_suffix(".css")
    sheet.write_text(differences)
    command = ["rsvg-convert", "--width", str(width), "--stylesheet", sheet, path]
    english = {**os.environ, "LANGUAGE": "en", "LANG": "en_US.UTF-8"}
    return _alpha_of(subprocess.run(command, capture_output=True, check=True, env=english).stdout)


def _is_clear_of_edges(picture, margin):
    """Which pixels have the same opacity as all those within the margin."""
    least = most = numpy.pad(picture, margin, mode="edge")
    for axis in (0, 1):
        least = sliding_window_view(least, 2 * margin + 1, axis).min(axis=-1)
        most = sliding_window_view(most, 2 * margin + 1, axis).max(axis=-1)
    return least == most


def samples(picture, is_certain, count):
    """Yields (x, y, is painted). Half of them lie as near to an edge as the margin allows."""
    dice = numpy.random.default_rng(1)
    clear = _is_clear_of_edges(picture, MARGIN) & is_certain
    near = clear & ~_is_clear_of_edges(picture, MARGIN + 1)
    for is_painted in (True, False):
        for zone in (clear, near):
            places = numpy.argwhere(zone & ((picture > 0) == is_painted))
            for row, column in places[dice.permutation(len(places))[:count // 4]]:
                yield column + 0.5, row + 0.5, is_painted


def disagreements(pd, path, width=400, count=400, has_thin_lines=False):
    """Returns the sampled points that [collide.query] gets wrong, and how many were painted.

    A thin line gets round ends and corners, so with those the points where that matters are spared.
    """
    picture = painted(path, width)
    is_certain = numpy.full(picture.shape, True)
    if has_thin_lines:
        rounded = painted(path, width, DIFFERENCES + ROUND) > 0
        is_certain = (rounded == (picture > 0)) & _is_clear_of_edges(rounded, MARGIN)
    patch = pd.new_patch()
    drawing = patch.box("shape.svg -fit", picture.shape[1], picture.shape[0])
    drawing.connect(patch.box("collide.world drawing -rate 0"))
    query = patch.box("collide.query drawing")
    drawing.send("read", path)
    wrong, painted_count = [], 0
    for x, y, is_painted in samples(picture, is_certain, count):
        painted_count += is_painted
        if (query.send("point", x, y)[0][0] > 0) != is_painted:
            wrong.append((x, y, is_painted))
    patch.close()
    pd.take()
    return wrong, painted_count
