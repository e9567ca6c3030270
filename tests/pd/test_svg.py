"""[shape.svg]: what it covers, its names and messages, and the files that it must refuse."""

import os
import shutil

import numpy
import pytest
from pytest import approx

from harness import ROOT, WRAPPER, Pd
from svg_oracle import disagreements

DRAWINGS = ROOT / "tests/pd/drawings"
ROOT_TAG = ('<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            'viewBox="0 0 200 100">')
STAR = "M50 5l27 85-70-53h86l-70 53z"
SQUARE = '<rect width="10" height="10"/>'

FEATURES = {
    "lines": '<path d="m10 10 40 0v30H30l-5 50L10 60zm60 0h40v40zM120 60 190 60 150 95"/>',
    "curves": '<path d="M5 50C5 0 50 0 50 50s40 50 45 0zM105 50q20-60 40 0t40 0T150 90z"/>',
    "arcs": '<path d="M30 50a20 12 30 1030-9zM90 30A5 5 0 0 1 130 60z'
            'M150 20a25 25 0 0122.15 40z"/>',
    "mistake in a path": '<path d="M10 10H90V90H50L oops 0 0"/>'
                         '<polygon points="110 9 190 9 150 90"/>',
    "fill rules": f'<path d="{STAR}"/>'
                  f'<path d="{STAR}" fill-rule="evenodd" transform="translate(99)"/>',
    "basic shapes": '<rect x="5" y="5" width="60" height="40" rx="99" ry="9"/><circle cx="99" '
                    'cy="30" r="22"/><ellipse cx="160" cy="60" rx="30" ry="15"/>',
    "strokes": '<g stroke="red" stroke-width="12"><path d="M10 10L50 80 70 20" fill="none"/>'
               '<rect x="95" y="15" width="30" height="50"/><circle cx="165" cy="30" r="16"/>'
               '<path d="M160 80z M180 80h0"/></g>',
    "stretched pen": '<circle r="12" fill="none" stroke="red" stroke-width="6" '
                     'transform="translate(100 50)skewX(25)scale(4 2)"/>',
    "transforms": '<g transform="matrix(-1 0 0 1 200 0)"><rect width="60" height="20" '
                  'transform="rotate(25,0,50) translate(10,20)"/><ellipse cx="140" cy="9" rx="30" '
                  'ry="15" transform="skewY(15)"/></g>',
    "units": '<rect x="5%" y="10%" width="1cm" height="0.5in"/>'
             '<circle cx="75pt" cy="3pc" r="10%"/>'
             '<rect x="35mm" y="1em" width="2em" height="60px" font-size="20"/>',
    "nested svg": '<svg x="10" y="10" width="80" height="60" viewBox="0 0 10 10" '
                  'preserveAspectRatio="xMinYMax slice"><circle cx="5" cy="5" r="6"/></svg>'
                  '<svg x="110" width="80" height="50" viewBox="5 5 10 10" overflow="visible">'
                  '<circle cx="10" cy="14" r="7"/></svg>',
    "use": '<defs><path id="a" d="M0 0h30l-15 40z"/></defs><symbol id="b" viewBox="0 0 4 4">'
           '<circle cx="2" cy="2" r="2"/></symbol><use xlink:href="#a" x="20" y="9" stroke="red" '
           'stroke-width="9"/><use href="#b" x="90" width="90" height="60"/><use href="#none"/>',
    "switch": '<switch><rect systemLanguage="xx" width="200" height="99"/><circle cx="50" cy="50" '
              'r="30"/><rect x="100" width="99" height="99"/></switch>',
    "style sheets": '<style>/* } */ @import "none.css"; rect {fill: none} g > .a, #b {fill: red} '
                    '.c {fill: none !important} g rect + rect {fill: blue} [x="160"] {fill: tan}'
                    '</style><g><rect class="z a" width="30" height="40"/><rect x="40" width="30" '
                    'height="40"/></g><rect class="a" x="80" width="30" height="40" fill="red"/>'
                    '<rect id="b" class="c" x="120" width="30" height="40" style="fill:red"/>'
                    '<rect x="160" width="30" height="40"/><rect y="50" width="30" height="40" '
                    'style="fill:red;fill:nonsense"/>',
    "hidden things": '<g visibility="hidden"><rect width="30" height="99"/><rect x="40" width="30" '
                     'height="99" visibility="visible"/></g><g display="none"><rect x="80" '
                     'width="30" height="99" display="inline"/></g><g opacity="0"><rect x="120" '
                     'width="30" height="99"/></g><rect x="160" width="30" height="40" '
                     'fill-opacity="0"/><rect x="160" y="50" width="30" height="40" '
                     'fill="rgba(0,0,0,0)"/>',
    "clip paths": f'<clipPath id="a"><path d="{STAR}" clip-rule="evenodd"/></clipPath><clipPath '
                  'id="b" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".5"/>'
                  '</clipPath><clipPath id="c"><rect width="200" height="70"/></clipPath>'
                  '<g clip-path="url(#c)"><path d="M0 50H99" stroke="red" stroke-width="70" '
                  'clip-path="url(#a)"/><g clip-path="url(#b)"><rect x="110" y="9" width="30" '
                  'height="80"/><rect x="150" y="9" width="40" height="80"/></g></g>',
}

NAMES = {
    "inkscape": [("Große-Halle", 0), ("pad", 3), ("pad", 4), ("door", 1)],
    "illustrator": [("1st_floor", 0), ("pad", 7), ("bar", 1), ("1st_floor", 2), ("stage", 3),
                    ("Chair", 4)],
    "figma": [("svg", 0), ("strings", 2), ("strings", 3), ("pad", 1), ("pad", 4)],
    "affinity": [("pad", 5), ("2nd-room", 0)],
    "coreldraw": [("Layer-1", 0), ("Layer-1", 1)],
}


def write(pd, body, name="a.svg", root=ROOT_TAG):
    path = pd.folder / name
    path.write_text(f"{root}{body}</svg>", encoding="utf-8")
    return path


def read(pd, body, flags="", root=ROOT_TAG):
    """The `shape` messages of a drawing, without their selector."""
    sent = pd.box(f"shape.svg {flags}").send("read", write(pd, body, root=root))
    return [message[1:] for message in sent if message.outlet == 0]


def said(pd):
    return [line for line in pd.console if "shape.svg" in line]


# What is covered

@pytest.mark.parametrize("feature", FEATURES)
def test_svg_covers_what_a_renderer_paints(pd, feature):
    assert disagreements(pd, write(pd, FEATURES[feature])) == ([], 200)


@pytest.mark.parametrize("editor", NAMES)
def test_svg_reads_a_file_as_each_editor_writes_it(pd, editor):
    path = pd.folder / "a.svg"
    shutil.copy(DRAWINGS / f"{editor}.svg", path)
    assert disagreements(pd, path) == ([], 200)
    pd.box("shape.svg a.svg")
    assert [message[1:3] for message in pd.take(outlet=0)] == NAMES[editor]


def test_svg_keeps_plain_shapes_plain(pd):
    assert read(pd, '<rect x="10" y="20" width="40" height="10"/>'
                    '<circle r="5" stroke="red" stroke-width="2" transform="scale(2)"/>'
                    '<ellipse cx="10" rx="4" ry="2" transform="rotate(90)"/>'
                    '<path d="M0 0h8v6z"/><path d="M0 0h8" stroke="red"/><path d="M0 0h8"/>') == [
        ("svg", 0, 30, 25, 0, "box", 40, 10), ("svg", 1, 0, 0, 0, "circle", 12),
        ("svg", 2, 0, 10, 90, "ellipse", 8, 4), ("svg", 3, 4, 3, 0, "poly", 3, -4, -3, 4, -3, 4, 3),
        ("svg", 4, 4, 0, 0, "line", 2, 0.5, -4, 0, 4, 0)]


def test_svg_clips_by_the_union_of_children_that_may_be_clipped_themselves(pd):
    """rsvg-convert 2.54 gets both wrong, so the bounds are worked out here."""
    [shape] = read(pd, '<clipPath id="a"><rect width="30" height="99"/></clipPath><clipPath id="b">'
                       '<path d="M0 0v10h20V0z"/><rect x="10" width="80" height="10" '
                       'clip-path="url(#a)"/></clipPath><rect width="99" height="99" '
                       'clip-path="url(#b)"/>')
    assert shape[2:7] == (15, 5, 0, "poly", 4)


def test_svg_has_css_pixels_without_a_view_box(pd):
    [shape] = read(pd, '<rect width="100%" height="1in"/>', root='<svg width="2in" height="1in">')
    assert shape[2:] == (96, 48, 0, "box", 192, 96)


@pytest.mark.parametrize("area, expected", [
    ("400 400", (10, 110, 0, "box", 20, 20)), ("-4 3 4 -3", (-3.8, 1.8, 0, "box", 0.4, 0.4))])
def test_svg_fits_the_page_in_an_area(pd, area, expected):
    assert read(pd, SQUARE, f"-fit {area}")[0][2:] == approx(expected)


def test_svg_fills_closed_outlines_on_request(pd):
    body = ('<g fill="none" stroke="red" stroke-width="4"><rect width="8" height="6"/>'
            '<path d="M0 0h8v6L0 0"/><path d="M0 0h8v6"/></g>'
            '<rect width="9" height="9" fill="none"/>')
    assert [shape[5:7] for shape in read(pd, body)] == [("line", 5), ("line", 4), ("line", 3)]
    assert [shape[5:7] for shape in read(pd, body, "-filled")] == [
        ("box", 8), ("poly", 3), ("line", 3)]


def test_svg_flattens_an_intricate_element_more_coarsely_and_says_so(pd):
    angles = numpy.linspace(0, 2 * numpy.pi, 70000)
    points = " ".join(f"{50 + 40 * numpy.cos(a):.4f},{50 + 40 * numpy.sin(a):.4f}" for a in angles)
    assert disagreements(pd, write(pd, f'<polygon points="{points}" stroke="red"/>')) == ([], 200)
    assert "1 intricate element" in said(pd)[0]


# Names and messages

def test_svg_sends_its_count_then_colours_then_shapes(pd):
    shutil.copy(DRAWINGS / "inkscape.svg", pd.folder)
    box = pd.box("shape.svg inkscape.svg -name zone")
    sent = box.take()
    assert [message.outlet for message in sent] == [2] + [1] * 4 + [0] * 4
    assert sent[:5] == [(4,), ("color", "zone", 0, 1, 0, 0), ("color", "zone", 3, 0, 1, 0),
                        ("color", "zone", 4, 0, 1, 0), ("color", "zone", 1, 0, 0, 1)]
    (pd.folder / "inkscape.svg").unlink()
    assert box.send("bang") == sent


def test_svg_takes_one_layer_and_removes_what_is_gone(pd):
    shutil.copy(DRAWINGS / "figma.svg", pd.folder)
    box = pd.box("shape.svg figma.svg -only pad")
    assert [message[:3] for message in box.take(0)] == [("shape", "pad", 1), ("shape", "pad", 0)]
    box.send("only strings")
    assert [message[:3] for message in box.take(0)] == [
        ("remove", "pad", 1), ("remove", "pad", 0),
        ("shape", "strings", 0), ("shape", "strings", 1)]
    assert box.send("only strngs") == []
    assert pd.take_error().endswith("no layer or group is named strngs: try strings")
    assert box.send("only")[0] == (5,)


def test_svg_keeps_a_name_as_text_through_a_scene_file(pd, world):
    names = ["a;pd-quit", "$1", "%s%n", "[exit]", "{", "x\\", "12", "a,b", "é" * 100]
    box = pd.box("shape.svg")
    box.connect(world)
    labels = [*names[:-1], "é" * 5000, "*", "&#10; two&#9;words "]
    box.send("read", write(pd, "".join(f'<circle r="1" data-name="{each}"/>' for each in labels)))
    for message in ("write scene.txt", "clear", "read scene.txt"):
        world.send(message)
    found = [message[1] for message in world.send("dump") if message[0] == "shape"]
    assert found == [*names, "svg", "two-words"]


def test_svg_counts_what_it_leaves_out_in_one_line(pd):
    body = ('<text>a</text><text>b</text><text display="none">c</text><image href="x.png"/>'
            '<mask id="m"><circle r="3"/></mask><rect width="9" height="9" mask="url(#m)"/>')
    assert [shape[5] for shape in read(pd, body)] == ["box"]
    [line] = said(pd)
    assert all(words in line for words in ("2 texts", "1 image ", "1 mask ", "to paths"))


def test_svg_ends_its_contacts_when_it_is_deleted(pd, world):
    box = pd.box("shape.svg")
    box.connect(world)
    box.send("read", write(pd, SQUARE))
    world.send("shape hand 0 5 5 0 circle 1")
    assert [event[0] for event in world.send("bang") if event.outlet == 0].count("begin") == 1
    pd.take()
    box.delete()
    pd.wait(0)
    assert [event[0] for event in world.take(0)] == ["end"]


def test_svg_may_be_told_to_read_by_its_own_output(pd, world):
    write(pd, SQUARE * 3, "three.svg")
    write(pd, SQUARE, "one.svg")
    box = pd.box("shape.svg")
    box.connect(world)
    box.connect(pd.box("select 3"), outlet=2).connect(pd.message("read one.svg")).connect(box)
    box.send("read three.svg")
    assert world.send("status") == [("status", 1, 0)]


def test_svg_says_which_file_to_copy_but_read_of_it_is_an_error(pd):
    box = pd.box("shape.svg plans/hall.svg")
    [line] = said(pd)
    assert "copy plans/hall.svg beside this patch" in line and pd.errors == []
    box.send("read plans/hall.svg")
    assert "plans/hall.svg" in pd.take_error()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_svg_leaves_encodings_to_expat(pd, encoding):
    declared = encoding.removesuffix("-sig")
    text = f'<?xml version="1.0" encoding="{declared}"?>\r\n<svg><circle id="Küche" r="1"/></svg>'
    (pd.folder / "a.svg").write_bytes(text.encode(encoding))
    assert pd.box("shape.svg a.svg").take(0)[0][1] == "Küche"


# Refusals

def doubling(levels, leaf):
    groups = "".join(f'<g id="n{level + 1}"><use href="#n{level}"/><use href="#n{level}"/></g>'
                     for level in range(levels))
    return f'<svg><defs><g id="n0">{leaf}</g>{groups}</defs><use href="#n{levels}"/></svg>'


def entity_bomb(use):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    return f'<!DOCTYPE svg [<!ENTITY e0 "{"x" * 99}">{entities}]><svg>{use}</svg>'


BAD_FILES = {
    "empty": (lambda: "", "line 1: no element found"),
    "cut short": (lambda: "<svg>\n<g>\n</svg>", "line 3: mismatched tag"),
    "encoding": (lambda: '<?xml version="1.0" encoding="x"?><svg/>', "line 1: unknown encoding"),
    "not svg": (lambda: "<html/>", "line 1: not an SVG drawing"),
    "recursive": (lambda: '<svg><g id="a">\n<use href="#a"/></g></svg>', "line 2: this use is rec"),
    "use bomb": (lambda: doubling(40, f'<path d="{STAR}" stroke="red"/>'), "100000 elements"),
    "entity bomb": (lambda: entity_bomb('<g id="&e9;"/>'), "amplification"),
    "default attributes": (lambda: f'<!DOCTYPE svg [<!ATTLIST g a CDATA "{"x" * 10**6}">]><svg>'
                           + "<g/>" * 9000 + "</svg>", "64 MB"),
    "deep": (lambda: "<svg>" + "<g>" * 256 + "</g>" * 256 + "</svg>", "256 levels"),
    "deep through use": (lambda: doubling(130, ""), "256 levels"),
    "many": (lambda: "<svg>" + "<g/>" * 100000 + "</svg>", "100000 elements"),
    "large": (lambda: "<svg/>" + " " * 2**26, "64 MB"),
    "ellipses": (lambda: doubling(13, '<ellipse rx="2" ry="1"/>'), "too intricate as a whole"),
    "long copies": (lambda: doubling(14, f'<g class="{"a " * 10**5}"/>'), "intricate as a whole"),
    "far away": (lambda: '<svg>\n<path d="M0 0H1e30V9"/></svg>', "line 2: this element reaches"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_svg_refuses_a_bad_file_and_keeps_the_old_one(tmp_path, case):
    make, cause = BAD_FILES[case]
    with Pd(tmp_path, wrapper=() if WRAPPER else ("prlimit", f"--as={2 << 30}")) as pd:
        box = pd.box("shape.svg")
        before = box.send("read", write(pd, SQUARE))
        (tmp_path / "bad.svg").write_text(make())
        assert box.send("read bad.svg") == []
        assert cause in pd.take_error()
        assert box.send("bang") == before
    (tmp_path / "bad.svg").unlink()


def test_svg_opens_no_other_file(pd):
    """Opening a pipe that nobody writes to would never return."""
    os.mkfifo(pd.folder / "pipe")
    root = ('<?xml-stylesheet href="pipe"?><!DOCTYPE svg SYSTEM "pipe" [<!ENTITY e SYSTEM "pipe">'
            '<!ENTITY % p SYSTEM "pipe">%p;]><svg>')
    body = ('&e;<style>@import "pipe";</style><image href="pipe"/><use href="pipe#a"/>'
            '<rect id="a" width="9" height="9" fill="url(pipe#b) red" clip-path="url(pipe#c)"/>')
    assert [shape[5:] for shape in read(pd, body, root=root)] == [("box", 9, 9)]


def test_svg_help_finds_the_shape_under_the_mouse(pd):
    patch = pd.open("help/shape.svg-help.pd")
    query = patch.find("collide.query")
    pd.send(patch.expand("$0-mouse"), 68, 68)
    assert [hit[1:3] for hit in query.take(0)] == [("pad", 1)]
