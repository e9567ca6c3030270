"""[shape.gem] in GEM's window. What it shares with [shape.view] is in test_pictures.py."""

import pytest
from pytest import approx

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
