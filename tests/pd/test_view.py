"""[shape.view] as a box in a patch. What it shares with [shape.gem] is in test_pictures.py."""

import numpy
import pytest
from pytest import approx

from picture import CORNER, SIZE, Picture
from screen import BLACK, BLUE, GREEN, RED, WHITE

pytest_plugins = ["studio"]

RED_BOX = ["color a 0 1 0 0", "shape a 0 50 50 0 box 20 20"]


@pytest.fixture
def view(studio):
    """A view of 200 x 100 with a red square in it."""
    picture = studio.picture("shape.view", "200 100")
    picture.send(*RED_BOX)
    picture.wait_for(RED, (50, 50))
    return picture


@pytest.mark.parametrize("arguments, pixel, point", [
    ("", (399, 399), (399, 399)), ("300 200", (299, 199), (299, 199)),
    ("1 1", (100, 300), (0.25, 0.75)), ("1920 1080", (200, 75), (960, 360)),
    ("-size 120 60", (119, 59), (119, 59)), ("-size 100 50 -1 1 1 -1", (75, 25), (0.5, 0)),
])
def test_the_area_and_the_size_follow_from_each_other(pd, arguments, pixel, point):
    box = pd.box(f"shape.view {arguments}")
    box.click(*pixel, pressed=False)
    assert box.take() == [approx(point)]


@pytest.mark.parametrize("arguments", [
    "400", "400 0", "1 2 3", "wide 3", "-size 100", "-size 0 0", "-size 1e6 100", "-world", "-big",
])
def test_bad_arguments_get_one_error_and_no_object(pd, arguments):
    assert pd.try_box(f"shape.view {arguments}") is None
    assert pd.take_error().startswith("shape.view: ")


def test_ghosts_without_end_are_refused(pd):
    box = pd.box("shape.view")
    for _ in range(256):
        box.send("ghost a 0 0 0 0 circle 1")
    assert pd.take_errors() == []
    box.send("ghost a 0 0 0 0 circle 1")
    assert "256" in pd.take_error()


def test_nothing_is_drawn_outside_the_frame(studio):
    picture = studio.picture("shape.view", "-world stage -labels 200 100")
    left, top = CORNER
    outside = numpy.ones((200, 400), bool)
    outside[top:top + SIZE[1] + 1, left:left + SIZE[0] + 1] = False
    outside[:25, :30] = False  # the boxes that tap its outlets
    world = studio.pd.new_patch().box("collide.world stage")
    world.send("shape " + "long" * 40 + " 1 0 0 10 box 90 90")
    world.send("shape dot 0 200 100 0 circle 0")
    world.send("shape ring 0 200 100 0 or 2 circle 5 cut 2 circle 220 circle 170")
    picture.screen.wait_for(lambda: picture.count(WHITE) > 500)
    studio.settle()
    assert (picture.window.pixels()[:200, :400][outside] == WHITE).all()


def test_labels_are_plain_text(studio):
    picture = studio.picture("shape.view", "200 100 -labels")
    names = ["[exit]", "{", "}", "%s%n", "$x", "a;b", "back\\", "\\n", '"', "a b", "é→ü", "-fill"]
    for number, name in enumerate(names):
        picture.box.send("shape", name, 16777200 + number, 100, 50, 0, "circle", 5)
    studio.settle()
    assert studio.screen.wait_for(studio.labels) == [
        f"{name} {16777200 + number}" for number, name in enumerate(names)]


def test_it_has_an_inlet_and_two_outlets_to_see(view):
    for port in [(3, 1), (3, 99), (197, 99)]:
        assert view.color(*port) not in (BLACK, WHITE)


def test_it_is_edited_like_any_box(studio, view):
    view.patch.tell("editmode 1")
    view.drag((100, 50), (110, 55), (130, 70))
    view.corner = (CORNER[0] + 30, CORNER[1] + 20)
    studio.settle()
    view.wait_for(BLUE, (100, 99))
    assert view.extent(RED) == approx((40, 40, 60, 60), abs=1) and view.box.take(0) == []
    view.patch.tell("duplicate")
    view.patch.tell("menusave")
    saved = (studio.folder / studio.title).read_text()
    assert "#X obj 50 50 shape.view 200 100 -size 200 100;" in saved
    assert "#X obj 60 60 shape.view 200 100 -size 200 100;" in saved
    view.patch.tell("selectall")
    view.patch.tell("cut")
    view.screen.wait_for(lambda: (view.window.pixels()[2:200, 2:400] == WHITE).all())


def test_it_can_be_retyped(studio, view):
    view.patch.tell("editmode 1")
    view.drag((100, 70))
    studio.settle()
    assert view.color(100, 3) != BLACK
    for key in b"shape.view 300 50":
        view.patch.tell("key", 1, key, 0)
    view.drag((300, 200))
    view.wait_for(BLACK, (290, 10), (50, 40))
    assert view.color(50, 70) == WHITE


def test_zoom_doubles_the_picture_and_not_the_units(studio, view):
    view.patch.tell("zoom 2")
    studio.settle()
    view.corner, view.size = (2 * CORNER[0], 2 * CORNER[1]), (400, 200)
    view.wait_for(RED, (100, 100))
    assert view.extent(RED) == approx((80, 80, 120, 120), abs=1)
    view.drag((100, 100), (300, 40))
    assert ("down", 0, 50, 50) in view.take_until(("up", 0, 150, 20))


def test_size_changes_the_frame(studio, view):
    view.send("size 100 50")
    studio.settle()
    view.wait_for(RED, (25, 25))
    assert view.color(150, 75) == WHITE


def test_closing_the_window_lets_go_and_reopening_shows_what_came_meanwhile(studio, view):
    view.window.press(*view.in_window((50, 50)))
    view.take_until(("down", 0, 50, 50))
    view.patch.tell("vis 0")
    assert view.take_until(("up", 0, 50, 50)) == [("up", 0, 50, 50)]
    view.window.release()
    view.send("color a 0 0 1 0")
    view.patch.tell("vis 1")
    view.window = studio.screen.window(studio.title)
    view.wait_for(GREEN, (50, 50))


def test_another_click_that_takes_the_mouse_away_lets_go(studio, view):
    view.window.press(*view.in_window((50, 50)))
    view.take_until(("down", 0, 50, 50))
    view.patch.tell("mouse 400 300 2 0")
    assert view.take_until(("up", 0, 50, 50)) == [("up", 0, 50, 50)]
    view.window.release()
    studio.settle()
    assert view.box.take(0) == []


def test_a_frame_is_sent_only_when_something_has_changed(studio, view):
    world = studio.pd.new_patch().box("collide.world stage")
    world.send("shape a 0 150 50 0 circle 9")
    world.send("shape a 1 155 50 0 circle 9")
    frames = studio.count_frames()
    view.send(RED_BOX[1], "remove nobody")
    studio.settle()
    assert frames.take() == []
    view.send("world stage")
    view.wait_for((255, 128, 128), (144, 50))
    studio.settle()
    assert frames.take()
    studio.settle()
    assert frames.take() == []


def test_a_world_too_large_to_show_is_named_once(studio, view):
    world = studio.pd.new_patch().box("collide.world crowd -rate 0")
    scene = studio.folder / "crowd.txt"
    scene.write_text("".join(f"shape a {i} {i} 9 0 circle 0;\n" for i in range(20001)))
    world.send("read", scene)
    view.send("world crowd")
    studio.screen.wait_for(lambda: studio.pd.errors)
    world.send("pos a 0 5 5")
    studio.pd.wait(10000)
    studio.settle()
    assert "20000" in studio.pd.take_error()
    world.send("alive a 0")
    view.wait_for(RED, (5, 5))


def test_it_shows_on_a_parent_and_may_be_deleted_there_during_a_drag(studio):
    patch, window = studio.open(
        "#N canvas 0 0 400 300 inner 0", "#X obj 110 120 shape.view 200 100",
        "#X coords 0 -1 1 1 220 130 2 100 100", "#X restore 40 50 pd inner")
    picture = Picture(patch, patch.find("shape.view"), window, (50, 70))
    picture.send(*RED_BOX)
    picture.wait_for(RED, (50, 50))
    assert picture.extent(RED) == approx((40, 40, 60, 60), abs=1)
    window.press(*picture.in_window((50, 50)))
    picture.take_until(("down", 0, 50, 50))
    picture.box.delete()
    picture.move(70, 70)
    window.release()
    picture.wait_for(WHITE, (50, 50), (150, 50))


def test_a_picture_of_many_slices_arrives_whole(view):
    for number in range(1250):
        view.send(f"shape a {number} {number % 50 * 4 + 2} {number // 50 * 4 + 2} 0 box 4 4")
    view.send("color a * 0 1 0")
    view.wait_for(GREEN, (50, 50))
    assert view.where(GREEN)[5:95].all()


def test_labels_may_be_shown_for_one_group(studio):
    view = studio.picture("shape.view", "200 100")
    view.send("shape a 0 50 50 0 box 20 20", "shape b 0 150 50 0 box 20 20", "labels b 1")
    studio.screen.wait_for(lambda: studio.labels() == ["b 0"])
    view.send("labels 1", "labels b 0")
    studio.screen.wait_for(lambda: studio.labels() == ["a 0"])


def test_selecting_and_retyping_follow_pds_colour_theme(studio, view):
    studio.pd.send("pd", "colors", "#ffffff", "#202020", "#00ff00")
    if any("unknown message" in line for line in studio.pd.console):
        pytest.skip("colour themes came with Pd 0.56")
    try:
        view.patch.tell("editmode 1")
        view.drag((100, 70))
        view.wait_for(GREEN, (100, 99))
        view.screen.wait_for(lambda: view.count((32, 32, 32)) > 100)
    finally:
        studio.pd.send("pd", "colors", "#000000", "#ffffff", "#0000ff")
