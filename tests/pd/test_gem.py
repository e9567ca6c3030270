"""[shape.gem] in GEM's window. What it shares with [shape.view] is in test_pictures.py."""

import math
import shutil

import pytest
from pytest import approx

from harness import LIBRARY, ROOT, Pd, atoms_of
from screen import BLACK, BLUE, GREEN, RED, WHITE

pytest_plugins = ["studio"]


def hang_chain(picture, *texts):
    chain = picture.patch.box(texts[0])
    picture.box.connect(chain, outlet=2)
    for text in texts[1:]:
        chain = chain.connect(picture.patch.box(text))


def test_with_no_area_shapes_lie_where_those_of_gem_do(studio):
    picture = studio.picture("shape.gem", "")
    chain = picture.patch.box("gemhead 60")
    for text in ["color 0 0 1", "translateXYZ 4 2 0", "rectangle 2 1"]:
        chain = chain.connect(picture.patch.box(text))
    picture.wait_for(BLUE, (150, 25))
    gems_own = picture.extent(BLUE)
    picture.send("color a 0 1 0 0", "shape a 0 -4 2 0 box 4 2")
    picture.wait_for(RED, (50, 25))
    assert picture.extent(BLUE) == gems_own == approx((125, 12.5, 175, 37.5), abs=1)
    assert picture.extent(RED) == approx((25, 12.5, 75, 37.5), abs=1)


def test_alpha_lets_what_lies_behind_show_through(studio):
    picture = studio.picture("shape.gem", "200 100")
    picture.send("color a 0 0 0 1", "color a 1 1 0 0 0.5", "shape a 0 50 50 0 box 40 40",
                 "shape a 1 70 50 0 box 40 40")
    picture.wait_for(BLUE, (40, 50))
    assert picture.color(60, 50) == approx((127.5, 0, 127.5), abs=1)


def test_the_area_fills_a_window_that_is_resized(studio):
    picture = studio.picture("shape.gem", "1 1")
    picture.send("color a 0 1 0 0", "shape a 0 0.75 0.75 0 box 0.5 0.5")
    picture.window.resize(100, 240)
    picture.size = (100, 240)
    picture.wait_for(RED, (55, 125), (98, 238))
    assert picture.extent(RED) == approx((50, 120, 100, 240), abs=1)
    picture.move(25, 180)
    picture.take_until((0.25, 0.75))
    studio.close_gem_window()


def test_the_mouse_reaches_all_of_a_large_window_that_was_there_first(studio):
    window = studio.open_gem_window()
    window.resize(800, 100)
    window.place(100, 400)
    box = studio.pd.new_patch().box("shape.gem 8 1")
    studio.screen.run()
    window.click(700, 50)
    studio.screen.wait_for(lambda: ("up", 0, 7, 0.5) in box.take(0))
    studio.close_gem_window()


def test_closing_the_window_lets_go_and_a_new_one_shows_the_same(studio):
    picture = studio.picture("shape.gem", "200 100")
    picture.send("color a 0 1 0 0", "shape a 0 50 50 0 box 20 20", "trail 100",
                 "each letter 1", "shape letter 0 150 50 0 box 40 40")
    hang_chain(picture, "text3d H")
    picture.wait_for(RED, (50, 50))
    picture.window.press(50, 50)
    picture.take_until(("down", 0, 50, 50))
    studio.close_gem_window()
    assert picture.box.take(0) == [("up", 0, 50, 50)]
    picture.window.release()
    picture.window = studio.open_gem_window()
    picture.wait_for(RED, (50, 50))
    studio.screen.run(0.06)
    assert picture.color(50, 50) == RED and picture.mostly(WHITE)[:, 130:170].any()


@pytest.mark.parametrize("arguments", ["400", "400 0", "-world", "-big"])
def test_bad_arguments_get_one_error_and_no_picture(studio, arguments):
    window = studio.open_gem_window()
    box = studio.pd.new_patch().box(f"shape.gem {arguments}")
    assert studio.pd.take_error().startswith("shape.gem: ")
    box.send("shape a 0 0 0 0 box 1000 1000")
    studio.screen.run(0.06)
    assert window.color(100, 50) == BLACK


def test_corners_put_the_area_in_a_quadrilateral_and_map_the_mouse_back(studio):
    """Perspective takes the area's middle to where the diagonals cross, which is at 100 25."""
    picture = studio.picture("shape.gem", "200 100 -corners 0.4 0.1 0.6 0.1 0.8 0.7 0.2 0.7")
    picture.send("color a 0 1 0 0", "color a 1 0 0 1", "shape a 0 0 0 0 box 1e6 1e6",
                 "shape a 1 100 1050 0 box 9000 2000")
    picture.wait_for(BLUE, (100, 27), (45, 68))
    assert picture.extent(RED) == approx((70, 10, 130, 25), abs=1)
    assert picture.extent(BLUE) == approx((40, 25, 160, 70), abs=1)
    for pixel, point in [((100, 25), (100, 50)), ((160, 70), (200, 100)), ((100, 1), (100, 0))]:
        picture.window.click(*pixel)
        picture.take_until(("up", 0, *point))
    picture.send("corners 0 0 1 1 1 0 0 1")
    assert "corners" in studio.pd.take_error()
    picture.send("corners")
    picture.wait_for(RED, (2, 2))


def as_gem_095(studio, text):
    studio.pd.send("__gem", "list", "", *atoms_of(text))


def as_gem_094(studio, text):
    studio.pd.send("__gem", text)


@pytest.mark.parametrize("report", [as_gem_094, as_gem_095])
@pytest.mark.parametrize("zoom", [1, 2])
def test_the_mouse_is_in_the_windows_points_in_either_version_of_gem(studio, report, zoom):
    picture = studio.picture("shape.gem", "8 4")
    for text in [f"dimen {200 / zoom} {100 / zoom}", f"mouse 0 motion {150 / zoom} {50 / zoom}",
                 "mouse 0 button 0 1", "mouse 0 button 0 0"]:
        report(studio, text)
    assert picture.box.take(0) == [("down", 0, 6, 2), ("up", 0, 6, 2)]


def test_the_mouse_is_in_points_in_a_retina_window_that_was_there_first(studio):
    studio.open_gem_window()
    patch = studio.pd.new_patch()
    for name, points in [("width", 100), ("height", 50)]:
        patch.box(f"value __gem_window--{name}").send(points)
    picture = studio.picture("shape.gem", "8 4")
    for text in ["mouse 0 motion 75 25", "mouse 0 button 0 1", "mouse 0 button 0 0"]:
        as_gem_095(studio, text)
    assert picture.box.take(0) == [("down", 0, 6, 2), ("up", 0, 6, 2)]
    studio.close_gem_window()


def test_once_installed_it_is_found_by_its_folder_with_nothing_declared(tmp_path):
    folder = tmp_path / "externals" / "collide"
    folder.mkdir(parents=True)
    for path in [*ROOT.glob("src/patches/shape.gem.*"), *LIBRARY.glob("collide.*")]:
        shutil.copy(path, folder)
    with Pd(tmp_path, library=False, flags=("-path", folder.parent)) as pd:
        pd.box("collide/shape.gem 200 100").send("fill a")
        assert pd.take_error().startswith("shape.gem: fill")


# A polygon's smooth edge lies outside it, and adds half a pixel all round.
@pytest.mark.parametrize("geometry, area, fringe", [
    ("circle 30", math.pi * 900, 0), ("box 70 30", 2100, 0), ("ellipse 80 30", math.pi * 600, 0),
    ("line 2 10 -20 0 20 0", 800 + math.pi * 100, 0), ("poly 3 0 0 40 0 0 30", 600, 60),
])
@pytest.mark.parametrize("view, stretch", [("200 100", 1), ("0 100 400 0", 0.5)])
def test_edges_are_smooth_and_add_up_to_the_area(studio, geometry, area, fringe, view, stretch):
    picture = studio.picture("shape.gem", view)
    picture.send("color a 0 1 0 0", f"shape a 0 100.3 45.2 17 {geometry}")
    picture.screen.wait_for(lambda: picture.count(RED))
    coverage = picture.pixels()[:, :, 0] / 255
    assert coverage.sum() == approx(area * stretch + fringe * (1 + stretch) / 2, abs=10)
    assert ((coverage > 0.1) & (coverage < 0.9)).sum() > 40


def test_the_background_is_behind_other_chains_and_inside_the_corners(studio):
    picture = studio.picture("shape.gem", "200 100 -corners 0.25 0 1 0 1 1 0.25 1")
    chain = picture.patch.box("gemhead 10")
    for text in ["color 0 1 0", "square 1"]:
        chain = chain.connect(picture.patch.box(text))
    picture.send("background 0 0 1")
    picture.wait_for(BLUE, (150, 50))
    assert picture.extent(BLUE) == (50, 0, 200, 100) and picture.color(100, 50) == GREEN


def test_priority_decides_which_of_two_objects_is_drawn_above(studio):
    picture = studio.picture("shape.gem", "200 100")
    other = picture.patch.box("shape.gem 200 100")
    picture.send("color a 0 1 0 0", "shape a 0 50 50 0 box 40 40")
    for message in ["color a 0 0 0 1", "shape a 0 50 50 0 box 40 40"]:
        other.send(message)
    for priority, color in [(49, RED), (51, BLUE), (2, RED)]:
        other.send("priority", priority)
        picture.wait_for(color, (50, 50))
    other.send("priority 0")
    assert "priority" in studio.pd.take_error()


@pytest.mark.parametrize("duration, wait", [(1000, 500), (20000, 1000)])
def test_a_trail_fades_in_a_straight_line_and_keeps_its_hue(studio, duration, wait):
    picture = studio.picture("shape.gem", f"200 100 -trail {duration}")
    picture.send("color a 0 1 0.6 0.2", "shape a 0 50 50 0 box 20 20")
    picture.wait_for((255, 153, 51), (50, 50))
    picture.send("shape a 0 150 50 0 box 20 20")
    studio.pd.wait(wait)
    picture.wait_for((255, 153, 51), (150, 50))
    left = 1 - wait / duration
    trail = picture.pixels()[42:58, 42:58].mean(axis=(0, 1))
    assert trail == approx((255 * left, 153 * left, 51 * left), abs=1 + 255 * 20 / duration)
    picture.send("trail 100")
    studio.pd.wait(140)
    picture.wait_for(BLACK, (50, 50))
    assert not picture.pixels()[:, :100].any()


def test_what_stands_still_looks_the_same_with_a_trail(studio):
    picture = studio.picture("shape.gem", "200 100")
    picture.send("background 0 0 1", "color a 0 1 0 0 0.5", "shape a 0 50 50 0 circle 30")
    picture.screen.wait_for(lambda: picture.color(50, 50)[0])
    before = picture.pixels().astype(int)
    picture.send("trail 1000")
    studio.pd.wait(300)
    assert abs(picture.pixels() - before).max() <= 2


@pytest.mark.parametrize("area, y", [("200 100", 30), ("0 100 200 0", 70)])
def test_each_renders_the_patchs_chain_upright_on_a_bodys_own_bounds(studio, area, y):
    """The chain covers the top right quarter of [square 1]."""
    picture = studio.picture("shape.gem", area)
    hang_chain(picture, "translateXYZ 0.5 0.5 0", "square 0.5")
    picture.send("each tile 1", f"shape tile 7 60 {y} 0 poly 3 0 -20 80 -20 0 20")
    picture.wait_for(WHITE, (120, 20))
    assert picture.extent(WHITE) == (100, 10, 140, 30) and picture.count(BLACK) == 200 * 100 - 800
    info, chain = picture.box.take()[-2:]
    assert (info.outlet, info) == (3, ("list", "tile", 7, 80, 40)) and chain.outlet == 2
    picture.send("each tile 0")
    picture.wait_for(BLACK, (135, 28))


def test_each_keeps_turns_colors_layers_and_the_keystone(studio):
    picture = studio.picture("shape.gem", "200 100 -each tile 1 -corners 0 0 0.5 0 0.5 1 0 1")
    hang_chain(picture, "square 1")
    picture.send("color tile * 1 0 0", "color under * 0 0 1", "color over * 0 1 0", "layer over 1",
                 "shape over 0 160 50 0 box 20 60", "shape under 0 120 50 0 box 80 80",
                 "shape tile 0 200 50 90 box 20 160")
    picture.wait_for(RED, (65, 50), (95, 50))
    assert picture.extent(RED) == (60, 40, 100, 60)
    assert picture.color(80, 50) == GREEN and picture.color(50, 50) == BLUE


def drag_corner(picture, start, end):
    """Calibrates with a red square in the area's top left corner, which shows where that lands."""
    picture.send("color a 0 1 0 0", "shape a 0 0 0 0 box 40 40", "calibrate 1")
    picture.screen.wait_for(lambda: picture.color(110, 33) != BLACK)
    picture.drag(start, end)
    picture.pd.wait(40)
    picture.send("calibrate 0")
    picture.wait_for(BLACK, (110, 33))


def test_a_dragged_corner_is_saved_beside_the_patch_and_read_on_opening(studio):
    picture = studio.picture("shape.gem", "200 100 -file wall.txt")
    drag_corner(picture, (10, 10), (50, 30))
    assert picture.box.take(0) == picture.box.take(1) == []
    assert [picture.color(*at) for at in [(42, 22), (37, 21), (41, 17)]] == [RED, BLACK, BLACK]
    word, *numbers = (studio.folder / "wall.txt").read_text().rstrip(";\n").split()
    assert word == "corners" and [*map(float, numbers)] == approx([0.2, 0.2, 1, 0, 1, 1, 0, 1])
    before = picture.pixels().copy()
    picture.box.delete()
    again = studio.picture("shape.gem", "200 100 -file wall.txt -corners 0 0 1 0 1 1 0 0.5")
    again.send("color a 0 1 0 0", "shape a 0 0 0 0 box 40 40")
    again.screen.wait_for(lambda: (again.pixels() == before).all())


def test_a_corner_cannot_be_dragged_across_the_picture(studio):
    picture = studio.picture("shape.gem", "200 100 -file crossed.txt")
    drag_corner(picture, (10, 10), (190, 90))
    assert picture.extent(RED) == (0, 0, 20, 20) and not (studio.folder / "crossed.txt").exists()


@pytest.mark.parametrize("text, cause", [
    ("corners 0 0 1 0 1 1;", "8 numbers"), ("corners 0 0 1 1 1 0 0 1;", "corners"),
    ("corners 0,5 0 1 0 1 1 0 1;", "comma"), ("", "not a corners file"),
    ("from 0 0 1 0 1 1 0 1;\nonto 0 0 2 0 2 2 0 2;", "not a corners file"),
])
def test_a_bad_corners_file_gets_one_error_and_is_left_alone(studio, text, cause):
    file = studio.folder / "bad.txt"
    file.write_text(text)
    picture = studio.picture("shape.gem", "200 100 -corners 0.1 0 1 0 1 1 0.1 1 -file bad.txt")
    picture.send("color a 0 1 0 0", "shape a 0 0 0 0 box 40 40", "file bad.txt")
    errors = studio.pd.take_errors()
    assert len(errors) == 2 and all("bad.txt" in error and cause in error for error in errors)
    picture.wait_for(RED, (25, 5))
    assert picture.extent(RED) == (20, 0, 38, 20)
    drag_corner(picture, (30, 10), (50, 30))
    assert file.read_text() == text and "corners 0.2000 0.2000 1.0000" in studio.pd.console[-1]


def test_a_corners_file_may_be_typed_in_any_editor(studio):
    (studio.folder / "typed.txt").write_bytes(
        b"\xef\xbb\xbf# the east wall\r\ncorners 0.5 0\t1 0\r\n1 1 .5 1")
    picture = studio.picture("shape.gem", "200 100 -file typed.txt")
    picture.send("background 0 0 1")
    picture.wait_for(BLUE, (150, 50))
    assert picture.extent(BLUE) == (100, 0, 200, 100)
