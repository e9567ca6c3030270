"""[shape.svg]: what it covers, its names and messages, and the files that it must refuse."""

import gzip
import os
import re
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
    "caps": '<g stroke="red" stroke-width="16"><path d="M10 10L50 30M60 20h0"/><path '
            'stroke-linecap="square" d="M20 60L50 80M90 20h0"/><path stroke-linecap="round" '
            'd="M120 20L150 30M180 20z"/><path d="M90 70H190"/></g>',
    "joins": '<g stroke="red" stroke-width="12" fill="none"><path d="M10 90L25 40 40 90"/><path '
             'd="M55 90L65 30 75 90"/><path d="M90 90L105 40 120 90z" stroke-linejoin="bevel"/>'
             '<path d="M140 85L155 40 170 85z" stroke-miterlimit="10" fill="red"/></g>',
    "strokes": '<g stroke="red" stroke-width="12" stroke-linecap="round" stroke-linejoin="round">'
               '<path d="M10 10L50 80 70 20" fill="none"/>'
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
    "inside and outside strokes": (
        f'<mask id="a" fill="white"><path d="{STAR}"/></mask><path d="{STAR}" fill="none" '
        'stroke="red" stroke-width="14" mask="url(#a)"/><mask id="b" maskUnits="userSpaceOnUse" '
        'x="100" y="0" width="100" height="80" fill="black"><rect x="100" width="100" height="100" '
        'fill="white"/><circle cx="150" cy="50" r="30"/></mask><circle cx="150" cy="50" r="30" '
        'fill="none" stroke="red" stroke-width="24" mask="url(#b)"/>'),
    "masks": '<mask id="a"><g fill="white"><rect width="90" height="99"/><circle cx="45" cy="50" '
             'r="35" fill="black"/><circle cx="45" cy="50" r="20" stroke="black" stroke-width="9"/>'
             '<circle cx="9" cy="9" r="15" fill="black" opacity=".5"/></g></mask><mask id="b" '
             'maskContentUnits="objectBoundingBox"><path d="M-1 .5H2" stroke="white" '
             'stroke-width=".5"/></mask><rect width="99" height="99" mask="url(#a)"/><path '
             'd="M130 20h40v60h-40z" stroke="red" stroke-width="30" mask="url(#b)"/>',
}

NAMES = {
    "inkscape": [("Große-Halle", 0), ("pad", 3), ("pad", 4), ("door", 1)],
    "illustrator": [("1st_floor", 0), ("pad", 7), ("bar", 1), ("1st_floor", 2), ("stage", 3),
                    ("Chair", 4)],
    "figma": [("svg", 0), ("strings", 2), ("strings", 3), ("pad", 1), ("pad", 4)],
    "affinity": [("pad", 5), ("2nd-room", 0)],
    "coreldraw": [("Layer-1", 0), ("Layer-1", 1)],
    "figma-names": [("pad", 1), ("pad", 2), ("pad", 3), ("Tür", 4), ("pad", 0)],
    "illustrator-names": [("walls", 0), ("walls", 1), ("walls", 2), ("walls", 3)],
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
    assert disagreements(pd, path, has_thin_lines=True) == ([], 200)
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


def test_svg_clips_by_a_group_as_inkscape_does(pd, world):
    """The clip is two circles of radius 20, at 30 30 and at 70 70."""
    box = pd.box("shape.svg")
    box.connect(world)
    box.send("read", DRAWINGS / "clipped-by-group.svg")
    world.send("shape hand 0 0 0 0 circle 0.1")
    for x, y, count in [(30, 49, 1), (50, 50, 0), (70, 51, 1), (70, 30, 0), (89, 70, 1)]:
        world.send(f"jump hand 0 {x} {y}")
        world.send("bang")
        assert world.send("status") == [("status", 2, count)]


def test_svg_takes_black_in_an_alpha_mask_as_opaque(pd):
    [shape] = read(pd, '<mask id="a" style="mask-type:alpha"><rect width="20" height="10"/></mask>'
                       '<rect width="99" height="99" mask="url(#a)"/>')
    assert shape[2:7] == (10, 5, 0, "poly", 4)


@pytest.mark.parametrize("paint, color", [
    ('fill="url(#mesh)"', (1, 0, 0)), ('fill="url(#linked)"', (1, 0, 0)),
    ('fill="url(#hatch)"', (0.5, 0.5, 0.5)), ('fill="var(--ink, blue)"', (0, 0, 1)),
    ('fill="oklch(0.7 0.1 20)"', (0.5, 0.5, 0.5)), ('data-figma-gradient-fill="{}"', (0.5,) * 3),
    ('style="fill:#0f0;fill:color(display-p3 0 1 0)"', (0, 1, 0))])
def test_svg_makes_a_shape_whatever_it_is_painted_with(pd, paint, color):
    body = ('<meshgradient id="mesh"><meshrow><meshpatch><stop stop-color="red"/></meshpatch>'
            '</meshrow></meshgradient><meshgradient id="linked" href="#mesh"/><hatch id="hatch"/>'
            f'<g fill="none"><rect width="8" height="6" {paint}/></g>')
    assert pd.box("shape.svg").send("read", write(pd, body)) == [
        (1,), ("color", "svg", 0, *color), ("shape", "svg", 0, 4, 3, 0, "box", 8, 6)]


@pytest.mark.parametrize("style, place", [
    ("transform:rotate(90deg)", (-45, 50)),
    ("transform:rotate(90deg);transform-origin:50% 50%;transform-box:fill-box", (50, 45)),
    ("transform:rotate(90deg);transform-box:fill-box", (35, 50)),
    ("transform:rotate(90deg);transform-origin:bottom right;transform-box:fill-box", (65, 40)),
    ("transform:rotate(90deg);transform-origin:center", (105, 0)),
    ("transform:rotate(90deg);transform-origin:top", (55, -50)),
    ("transform:rotate(90deg);transform-origin:10px 20px", (-15, 60)),
    ("transform:translate(10%,10%)", (70, 55)),
    ("transform:translate(10%,10%);transform-box:fill-box", (52, 46))])
@pytest.mark.parametrize("form", [
    '<rect x="40" y="40" width="20" height="10" style="{}"/>',
    '<g style="{}"><rect width="10" height="5" transform="translate(40 40)scale(2)"/></g>',
    '<defs><rect id="rect1" width="20" height="10"/></defs>'
    '<use href="#rect1" x="40" y="40" style="{}"/>'])
def test_svg_transforms_about_the_origin_that_is_asked_for(pd, form, style, place):
    """The box starts at 50 45, on a page of 200 by 100. rsvg-convert 2.54 has no origins."""
    [shape] = read(pd, form.format(style))
    assert shape[2:4] == approx(place, abs=1e-4)


@pytest.mark.parametrize("overflow, user, geometry", [
    ("inherit", "", "circle"), ("initial", "", "circle"), ("visible", "", "circle"),
    ("inherit", 'overflow="hidden"', "poly"), ("", "", "poly")])
def test_svg_clips_a_symbol_only_if_its_overflow_is_hidden(pd, overflow, user, geometry):
    [shape] = read(pd, f'<symbol id="a" viewBox="0 0 9 9" overflow="{overflow}"><circle r="3"/>'
                       f'</symbol><use href="#a" width="9" height="9" {user}/>')
    assert shape[5] == geometry


def test_svg_keeps_a_thin_stroke_as_a_line_and_a_mitred_rectangle_as_a_box(pd):
    shapes = read(pd, '<g stroke="red" stroke-width="7"><path d="M0 0h80"/><path d="M0 0h0"/>'
                      '<path d="M0 0h80" stroke-width="9"/><rect width="10" height="20"/></g>')
    assert [shape[5:7] for shape in shapes] == [("line", 2), ("poly", 4), ("box", 17)]
    assert set(shapes[1][7:]) == {-40, 40, -4.5, 4.5}


def test_svg_fits_a_stretched_page_as_it_is_shown(pd):
    root = '<svg width="200" height="100" viewBox="0 0 50 50" preserveAspectRatio="none">'
    assert read(pd, SQUARE, "-fit 400 200", root)[0][2:] == (40, 20, 0, "box", 80, 40)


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

OUTLINE = '<rect width="10" height="10" fill="none" stroke="red" stroke-width="2"/>'
APART = SQUARE + '<rect x="20" width="10" height="10"/>'


@pytest.mark.parametrize("body, keys", [
    (f'<g id="pad 1"><g opacity=".5">{SQUARE}</g><text>1</text></g>', "pad 1"),
    ('<g id="g1" inkscape:label="pad 5"><circle id="path2" r="1"/></g>', "pad 5"),
    (f'<g id="pad_3">{SQUARE}{OUTLINE}</g>', "pad 3"),
    (f'<g id="floor_2">{APART}</g>', "floor_2 0 floor_2 1"),
    ('<g id="floor 2"><circle id="Ellipse 1" r="2"/><circle id="Ellipse 2" r="2"/></g>',
     "floor-2 0 floor-2 1"),
    (f'<g inkscape:label="floor 2" inkscape:groupmode="layer">{SQUARE}</g>', "floor-2 0"),
    (f'<g id="Ebene_1">{SQUARE}</g>', "Ebene_1 0"),
    ('<g id="room 1"><circle id="pad 4" r="1"/></g>', "pad 4"),
    ('<circle id="pad 1" r="1"/><circle id="door 1" r="1"/><circle r="1"/><circle r="1"/>',
     "pad 1 door 1 svg 0 svg 2"),
    ('<circle id="pad" r="1"/><circle id="pad_2" r="1"/>', "pad 0 pad 2"),
    (f'<g id="my walls">{SQUARE}</g><g id="my walls_2">{SQUARE}</g>', "my-walls 0 my-walls 1"),
    ('<circle id="voil&#195;&#160; &#230;&#176;&#180;&#240;&#159;&#142;&#181;" r="1"/>',
     "voilà-水🎵 0"),
    ('<circle id="Tür" r="1"/><circle id="Ãt" r="1"/><circle id="É水" r="1"/>', "Tür 0 Ãt 1 É水 2"),
    (f'<g id="a"><g id="container-id1"><g id="id1"><g id="id3">{SQUARE}</g></g></g></g>', "a 0"),
    ('<g id="a"><circle data-name="&lt;Pfad&gt;" r="1"/><circle id="Tracé_2" r="1"/>'
     '<circle id="_x3C_Compound_Path_x3E__1_" r="1"/><circle data-name="Group 3" r="1"/></g>',
     "a 0 a 1 a 2 a 3"),
    ('<circle inkscape:label="Star 2" r="1"/>', "Star 2")])
def test_svg_gives_the_names_that_the_designer_typed(pd, body, keys):
    assert " ".join(f"{shape[0]} {shape[1]:g}" for shape in read(pd, body)) == keys


def test_svg_joins_the_pieces_of_an_object_in_one_shape(pd):
    inside = '<rect x="1" y="1" width="8" height="8" fill="none" stroke="red" stroke-width="2"/>'
    body = f'<g id="pad 1">{SQUARE}{inside}</g><g id="pad 2">{SQUARE}{OUTLINE}</g>'
    plain, wider = read(pd, body)
    assert plain == ("pad", 1, 5, 5, 0, "box", 10, 10)
    assert wider[:7] == ("pad", 2, 5, 5, 0, "poly", 4) and set(wider[7:]) == {-6, 6}


def test_svg_gives_different_ids_to_shapes_that_are_put_in_one_group(pd):
    body = '<circle id="pad 1" r="1"/><circle id="door 1" r="1"/>'
    assert [shape[:2] for shape in read(pd, body, "-name zone")] == [("zone", 1), ("zone", 0)]


def test_svg_sends_its_count_then_colours_then_shapes(pd):
    shutil.copy(DRAWINGS / "inkscape.svg", pd.folder)
    box = pd.box("shape.svg inkscape.svg -name zone")
    sent = box.take()
    assert [message.outlet for message in sent] == [2] + [1] * 4 + [0] * 4
    assert sent[:5] == [(4,), ("color", "zone", 0, 1, 0, 0), ("color", "zone", 3, 0, 1, 0),
                        ("color", "zone", 4, 0, 1, 0), ("color", "zone", 1, 0, 0, 1)]
    (pd.folder / "inkscape.svg").unlink()
    assert box.send("bang") == sent


def test_svg_sends_its_shapes_again_when_it_is_clicked(pd):
    drawing = pd.box("shape.svg", write(pd, '<circle r="3"/>'))
    sent = drawing.take()
    drawing.click()
    assert drawing.take() == sent and len(sent) == 3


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
            '<foreignObject/><use href="other.svg#a"/><mask id="m"><image href="x.png"/></mask>'
            '<rect width="9" height="9" mask="url(#m)" filter="url(#f)"/><g stroke="red" '
            'style="marker:url(#k)"><path d="M0 0h9" stroke-dasharray="1 1"/><path d="M0 0h9" '
            'style="marker:none;stroke-dasharray:1 0"/><circle r="1" clip-path="inset(0)"/></g>')
    assert [shape[5] for shape in read(pd, body)] == ["box", "line", "line", "circle"]
    [line] = said(pd)
    assert re.findall(r"[:;] (\d \w+)", line) == [
        "3 texts", "1 image", "1 link", "1 path", "1 filter", "1 dashed", "2 masks"]


def test_svg_counts_what_a_new_setting_leaves_out(pd):
    box = pd.box("shape.svg -only a")
    box.send("read", write(pd, f'<g id="a">{SQUARE}</g><text>b</text>'))
    assert said(pd) == []
    box.send("only")
    assert "1 text" in said(pd)[0]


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_svg_reads_a_large_file_whole_and_counts_its_lines(pd, encoding):
    circles = [f'<circle id="Küche-{number}" r="1" class="{"ü" * 999}"/>' for number in range(500)]
    lines = ["<svg>", *circles[:250], f'<g class="{"a" * 3000000}"/>', *circles[250:], "</svg>"]
    (pd.folder / "a.svg").write_text("\n".join(lines), encoding=encoding)
    drawing = pd.box("shape.svg a.svg")
    assert [shape[1:3] for shape in drawing.take(0)] == [("Küche", id) for id in range(500)]
    (pd.folder / "a.svg").write_text("\n".join(lines[:-1] + ["</g>"]), encoding=encoding)
    drawing.send("read a.svg")
    assert "line 503: mismatched tag" in pd.take_error()


# Refusals

def doubling(levels, leaf):
    groups = "".join(f'<g id="n{level + 1}"><use href="#n{level}"/><use href="#n{level}"/></g>'
                     for level in range(levels))
    return f'<svg><defs><g id="n0">{leaf}</g>{groups}</defs><use href="#n{levels}"/></svg>'


def entity_bomb(use):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    return f'<!DOCTYPE svg [<!ENTITY e0 "{"x" * 99}">{entities}]><svg>{use}</svg>'


BAD_FILES = {
    "empty": (lambda: "", "line 1: the file is empty"),
    "cut short": (lambda: "<svg>\n<g>\n</svg>", "line 3: mismatched tag"),
    "encoding": (lambda: '<?xml version="1.0" encoding="x"?><svg/>', "encoding: save it again"),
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


def test_svg_says_that_a_compressed_file_is_compressed(pd):
    (pd.folder / "a.svgz").write_bytes(gzip.compress(b"<svg/>"))
    assert pd.box("shape.svg").send("read a.svgz") == []
    assert "without compression" in pd.take_error()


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
