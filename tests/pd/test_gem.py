"""[shape.gem] in GEM's window. What it shares with [shape.view] is in test_pictures.py."""

import shutil

import pytest
from pytest import approx

from harness import LIBRARY, ROOT, Pd, atoms_of
from screen import BLACK, BLUE, RED

pytest_plugins = ["studio"]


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
    picture.send("color a 0 1 0 0", "shape a 0 50 50 0 box 20 20")
    picture.window.press(50, 50)
    picture.take_until(("down", 0, 50, 50))
    studio.close_gem_window()
    assert picture.box.take() == [("up", 0, 50, 50)]
    picture.window.release()
    picture.window = studio.open_gem_window()
    picture.wait_for(RED, (50, 50))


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
        assert picture.box.take(0)[-1][2:] == approx(point, abs=1e-3)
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


def test_once_installed_it_is_found_by_its_folder_with_nothing_declared(tmp_path):
    folder = tmp_path / "externals" / "collide"
    folder.mkdir(parents=True)
    for path in [ROOT / "src/patches/shape.gem.pd", *LIBRARY.glob("collide.*")]:
        shutil.copy(path, folder)
    with Pd(tmp_path, library=False, flags=("-path", folder.parent)) as pd:
        pd.box("collide/shape.gem 200 100").send("fill a")
        assert pd.take_error().startswith("shape.gem: fill")
