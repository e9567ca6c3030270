"""What [shape.view] and [shape.gem] have in common, checked in the pixels of real windows."""

import itertools
import math

import numpy
import pytest
from pytest import approx

from screen import BLACK, BLUE, GREEN, RED, WHITE

pytest_plugins = ["studio"]


@pytest.fixture(params=["shape.view", "shape.gem"])
def show(request, studio):
    """Makes a picture of 200 x 100 pixels from creation arguments."""
    return lambda arguments="200 100": studio.picture(request.param, arguments)


def test_a_shape_covers_its_own_pixels_on_black(show):
    picture = show()
    picture.send("color a 0 1 0 0", "shape a 0 50 40 90 box 20 60")
    picture.wait_for(RED, (50, 40))
    assert picture.extent(RED) == approx((20, 30, 80, 50), abs=1)
    assert picture.color(150, 50) == BLACK


@pytest.mark.parametrize("area, extent", [
    ("0 1 2 0", (40, 70, 60, 80)), ("2 0 0 1", (140, 20, 160, 30)), ("0 0 1 1", (80, 20, 120, 30)),
])
def test_the_first_corner_of_the_area_is_at_the_top_left(show, area, extent):
    picture = show(area)
    picture.send("color a 0 1 0 0", "shape a 0 0.5 0.25 0 box 0.2 0.1")
    picture.wait_for(RED, (extent[0] + 5, extent[1] + 5))
    assert picture.extent(RED) == approx(extent, abs=1)


def test_holes_and_hollows_show_what_lies_behind_even_across_the_frame(show):
    picture = show()
    picture.send("color back 0 0 0 1", "color front * 1 0 0", "shape back 0 0 0 0 box 1e6 1e6",
                 "shape front 0 0 50 0 cut 2 circle 40 circle 20",
                 "shape front 1 100 20 0 poly 6 0 0 60 0 60 20 20 20 20 60 0 60")
    picture.wait_for(RED, (110, 70))
    assert [picture.color(x, 50) for x in (1, 15, 30, 45, 110, 140)] == [
        BLUE, BLUE, RED, BLUE, RED, BLUE]
    assert picture.mostly(RED).sum() == approx(math.pi * (40**2 - 20**2) / 2 + 2000, rel=0.08)


def test_points_strings_and_slivers_are_at_least_a_pixel_wide(show):
    picture = show()
    picture.send("color * * 0 1 0", "shape sliver 0 100 30.2 0 box 100 0.001",
                 "shape string 0 0 0 0 line 3 0 -1e9 60 150 60 150 90",
                 "shape wall 0 0 0 0 line 2 0 0 20 0 50", "shape dot 0 20 20 0 circle 0")
    picture.wait_for(GREEN, (20, 20))
    green = picture.mostly(GREEN)
    assert green[28:33, 52:148].any(axis=0).all() and green[58:63, :148].any(axis=0).all()
    assert green[62:88, 148:153].any(axis=1).all() and green[22:48, :2].any(axis=1).all()
    assert not green[64:, :145].any()


def test_ten_bodies_have_ten_steady_colors_far_apart(show):
    picture = show()

    def colors(name, first):
        picture.send("clear")
        picture.wait_for(BLACK, (190, 50))
        picture.send(*(f"shape {name} {first + i} {20 * i + 10} 50 0 box 16 16" for i in range(10)))
        picture.screen.wait_for(lambda: picture.color(190, 50) != BLACK)
        return [picture.color(20 * i + 10, 50) for i in range(10)]

    from_zero, from_one = colors("obb", 0), colors("obb", 1)
    assert from_one == from_zero[1:] + from_zero[:1] and colors("obb", -10) == from_zero
    for one, other in itertools.combinations([*from_zero, BLACK, WHITE], 2):
        assert math.dist(one, other) > 45
    assert all(map(tuple.__ne__, from_zero, colors("circle", 0)))


def test_a_color_outlives_clear_until_it_is_undone(show):
    picture = show()
    picture.send("shape a 1 50 50 0 box 20 20")
    picture.screen.wait_for(lambda: picture.color(50, 50) != BLACK)
    own = picture.color(50, 50)
    for messages, color in [(["color a 1 0 0 1", "clear", "shape a 1 50 50 0 box 20 20"], BLUE),
                            (["color a * 0 1 0"], GREEN), (["color a 1 1 0 0"], RED),
                            (["color a 1"], GREEN), (["color a *"], own)]:
        picture.send(*messages)
        picture.wait_for(color, (50, 50))


def test_ghosts_last_until_the_next_shape_and_bodies_until_removed(show):
    picture = show()
    picture.send("color * * 1 0 0", "shape a 0 20 50 0 box 9 9", "ghost a 0 60 50 0 box 9 9",
                 "shape a 1 100 50 0 box 9 9", "shape b 0 140 50 0 box 9 9")
    picture.wait_for(RED, (20, 50), (60, 50), (100, 50), (140, 50))
    for message, gone, left in [("shape a 0 20 50 0 box 9 9", 60, 20), ("remove a 0", 20, 100),
                                ("remove a", 100, 140)]:
        picture.send(message)
        picture.wait_for(BLACK, (gone, 50))
        assert picture.color(left, 50) == RED
    picture.send("clear")
    picture.wait_for(BLACK, (140, 50))
    assert picture.count(RED) == 0


def test_a_deleted_shape_object_takes_its_body_along(show):
    picture = show()
    ball = picture.patch.box("shape.circle 10 -name ball -id 0")
    ball.connect(picture.box)
    picture.send("color ball 0 1 0 0")
    ball.send("jump 100 70")
    picture.wait_for(RED, (100, 70))
    ball.delete()
    picture.wait_for(BLACK, (100, 70))


def test_a_world_shows_in_its_wrapped_area_with_contacts_lit(show):
    picture = show("-world stage")
    picture.send("color * * 0 0 1", "shape sent 0 10 5 0 box 2 2")
    world = picture.patch.box("collide.world stage -wrap 20 10")
    world.send("shape a 0 0 0 0 box 6 6")
    picture.wait_for(BLUE, (15, 15), (185, 15), (15, 85), (185, 85))
    assert picture.color(100, 50) == BLACK and picture.count(WHITE) == 0
    world.send("shape speck 0 10 5 0 circle 0.05")
    world.send("shape speck 1 10 5 0 circle 0.05")
    world.send("shape b 0 4 2 0 box 3 1")
    picture.wait_for((128, 128, 255), (15, 15), (185, 85))
    picture.wait_for(WHITE, (100, 50), (170, 85))
    world.send("remove b")
    picture.wait_for(BLUE, (15, 15))
    world.delete()
    picture.wait_for(BLACK, (15, 15))
    picture.send("area 20 10", "world")
    picture.wait_for(BLUE, (100, 50))


def test_labels_come_and_go(show):
    picture = show("200 100 -labels")
    picture.send("color * * 0 0 1", "shape zone 3 100 50 0 box 120 80")
    picture.wait_for(BLUE, (50, 20))

    def lettering():
        return numpy.argwhere(picture.pixels()[20:80, 45:155, 0] > 128) + (20, 45)

    assert lettering().mean(axis=0) == approx((50, 100), abs=5)
    picture.send("labels 0")
    picture.screen.wait_for(lambda: len(lettering()) == 0)


def test_the_mouse_speaks_in_the_units_of_the_area(show):
    picture = show("-10 5 10 -5")
    picture.move(50, 20)
    assert picture.take_until((-5, 3))[-1].outlet == 1
    picture.window.press(*picture.in_window((50, 20)))
    picture.move(100, 50)
    picture.await_message(("drag", 0, 0, 0))  # Tk would merge two moves that wait for it.
    picture.move(150, 90)
    picture.window.release()
    sent = picture.take_until(("up", 0, 5, -4))
    assert [message for message in sent if message.outlet == 0] == [
        ("down", 0, -5, 3), ("drag", 0, 0, 0), ("drag", 0, 5, -4), ("up", 0, 5, -4)]
    assert [message for message in sent if message.outlet == 1][-2:] == [(0, 0), (5, -4)]


def test_up_follows_down_when_the_button_is_let_go_outside(show):
    picture = show()
    picture.drag((50, 20), (200 + 15, 20))
    picture.screen.wait_for(lambda: any(message[0] == "up" for message in picture.pd.messages))
    events = picture.box.take(0)
    assert events[0] == ("down", 0, 50, 20) and all(0 <= event[2] <= 200 for event in events)


BAD_MESSAGES = [
    ("color a 0 255 0 0", "R"), ("color a 0 1 0", "B"), ("color a 0 1 1 1 2", "A"),
    ("color a", "ID"), ("shape a 0 0 0 0 circle", "circle"), ("ghost a 0 0 0 0 egg", "egg"),
    ("shape * 0 0 0 0 circle 1", "NAME"), ("remove", "NAME"), ("clear all", "clear"),
    ("area 0 100", "width"), ("area 1 2 3", "area"), ("labels on", "labels"),
    ("world a b", "world"), ("size 100", "H"), ("frame 10 10", "no such message"), ("bang", "bang"),
    ("background 1 1", "B"), ("background 1 1 1 1", "background"), ("background 2 0 0", "R"),
    ("hide a", "hide"), ("highlight a on", "highlight"),
]


def test_a_bad_message_gets_one_error_and_changes_nothing(studio, show):
    picture = show()
    picture.send("color a 0 1 0 0", "shape a 0 50 50 0 box 20 20")
    picture.wait_for(RED, (50, 50))
    before = picture.pixels().copy()
    for message, cause in BAD_MESSAGES:
        picture.send(message)
        error = picture.pd.take_error()
        assert error.startswith(f"{picture.box.atoms[0]}: ") and cause in error
    studio.settle()
    assert (picture.pixels() == before).all()


def test_a_higher_layer_is_drawn_above_whatever_came_first(show):
    picture = show()
    picture.send("color a * 1 0 0", "color b * 0 0 1", "color b 1 0 1 0",
                 "shape a 0 50 50 0 box 40 40", "shape b 0 70 50 0 box 40 40",
                 "shape b 1 90 50 0 box 40 40")
    picture.wait_for(BLUE, (60, 50))
    picture.send("layer a 1")
    picture.wait_for(RED, (60, 50))
    assert picture.color(80, 50) == GREEN
    picture.send("layer * -2")
    picture.wait_for(BLUE, (60, 50))


def test_a_group_that_is_not_filled_shows_its_outlines_and_what_lies_under_it(show):
    picture = show()
    picture.send("color a * 1 0 0", "color b * 0 0 1", "fill b 0", "shape a 0 50 50 0 box 40 40",
                 "shape b 0 50 50 0 box 80 80", "shape b 1 200 50 0 cut 2 box 80 80 box 40 40")
    picture.wait_for(RED, (50, 50))
    blue = picture.mostly(BLUE)[50]
    assert all(blue[x - 2:x + 2].any() for x in (10, 90, 160, 180))
    assert picture.color(20, 50) == picture.color(170, 50) == BLACK
    picture.send("fill * 1")
    picture.wait_for(BLUE, (50, 50), (170, 50))


def touching_boxes(picture):
    """A red and a blue box of 40 x 40 that overlap, in the world that the picture shows."""
    picture.send("color a * 1 0 0", "color b * 0 0 1")
    world = picture.patch.box("collide.world stage")
    world.send("shape a 0 50 50 0 box 40 40")
    world.send("shape b 0 80 50 0 box 40 40")
    picture.wait_for((255, 128, 128), (40, 50))
    return world


def test_a_group_with_no_highlight_keeps_its_color_in_contact(show):
    picture = show("200 100 -world stage")
    touching_boxes(picture)
    picture.send("highlight a 0")
    picture.wait_for(RED, (40, 50))
    assert picture.color(90, 50) == (128, 128, 255) and not picture.where(WHITE)[:, :55].any()
    picture.send("highlight * 1")
    picture.wait_for((255, 128, 128), (40, 50))


@pytest.mark.parametrize("message, undoing", [
    ("hide a 1", "hide a 0"), ("color a * 0 0 0 0", "color a * 1 0 0")])
def test_nothing_is_drawn_of_a_hidden_or_clear_group_even_in_contact(show, message, undoing):
    picture = show("200 100 -world stage")
    touching_boxes(picture)
    picture.send("labels a 1", message)
    picture.wait_for(BLACK, (35, 35))
    assert not picture.pixels()[5:95, :55].any() and picture.color(90, 50) == (128, 128, 255)
    picture.send(undoing)
    picture.wait_for((255, 128, 128), (35, 35))


def test_the_background_lies_behind_everything_until_it_is_undone(show):
    picture = show()
    picture.send("background 0 0 1", "color a 0 1 0 0", "shape a 0 50 50 0 box 20 20")
    picture.wait_for(BLUE, (150, 50), (2, 50), (197, 50))
    assert picture.color(50, 50) == RED
    picture.send("background")
    picture.wait_for(BLACK, (150, 50))


def test_a_solid_hit_flashes_as_brightly_as_it_was_hard_and_fades(studio, show):
    """Both balls meet the wall after 400 ms. The flash is full at a speed of 100."""
    picture = show("200 100 -world stage")
    picture.send("color * * 0 0 1", "highlight wall 0")
    world = picture.pd.new_patch().box("collide.world stage -rate 0")
    for message in ["bounce ball wall 0", "shape wall 0 160 50 0 box 20 100",
                    "shape ball 0 90 25 0 circle 20", "shape ball 1 120 75 0 circle 20",
                    "velocity ball 0 100 0", "velocity ball 1 25 0", "bang"]:
        world.send(message)
    for _ in range(21):
        studio.pd.wait(20)
        world.send("bang")
    picture.await_frame(lambda: picture.color(140, 25)[0])
    hard, soft, wall = (picture.color(*at)[0] for at in [(140, 25), (140, 75), (160, 50)])
    assert 0 < hard <= 204 and hard == approx(4 * soft, abs=3) and wall == 0
    assert picture.count(WHITE) == 0
    picture.wait_for(BLUE, (140, 25), (140, 75))


def test_joints_are_drawn_between_their_anchors_until_they_are_switched_off(show):
    picture = show("200 100 -world stage")
    picture.send("color * * 0 1 0")
    world = picture.pd.new_patch().box("collide.world stage -rate 0")
    for row, joint in enumerate(["rod a 0 180 10.5 20 10.5", "spring a 1 180 30.5 20 30.5 1 0",
                                 "rope a 2 180 50.5 20 50.5", "pin a 3 100 92"]):
        world.send(f"shape a {row} 180 {10.5 + 20 * row} 0 circle 3")
        world.send(joint)
    world.send("pos a 2 160 50.5")
    world.send("bang")
    picture.screen.wait_for(lambda: picture.color(100, 92) != BLACK)
    drawn = picture.pixels()[:88, :, 1] > 50
    assert drawn[9:13, 21:175].any(axis=0).all() and not drawn[14:20, 21:170].any()
    assert drawn[21:26, 21:170].any() and drawn[35:40, 21:170].any()
    # A parabola with a span of 140 is 160 long at a depth of 34.
    assert numpy.nonzero(drawn[:, 90])[0].max() == approx(50.5 + 34, abs=2)
    picture.send("joints 0")
    picture.wait_for(BLACK, (100, 92))
    assert not picture.pixels()[5:95, 5:150].any()
