"""[obb], [shape.circle], [shape.ellipse], [shape.poly] and [shape.line]: what they output."""

import math

import pytest
from pytest import approx


def pose(messages):
    (message,) = messages
    return message[3:6]


def geometry(messages):
    (message,) = messages
    return message[6:]


def test_arguments_become_the_geometry(pd):
    for text, name, expected in [
        ("obb", "obb", ("box", 1, 1)),
        ("obb 40 20", "obb", ("box", 40, 20)),
        ("shape.circle", "circle", ("circle", 1)),
        ("shape.circle 0", "circle", ("circle", 0)),
        ("shape.ellipse 30 10", "ellipse", ("ellipse", 30, 10)),
        ("shape.poly 5 5 9 5 5 8", "poly", ("poly", 3, 5, 5, 9, 5, 5, 8)),
        ("shape.poly -regular 4 2", "poly", ("poly", 4, 2, 0, 0, 2, -2, 0, 0, -2)),
        ("shape.poly -star 2 4 1", "poly", ("poly", 4, 4, 0, 0, 1, -4, 0, 0, -1)),
        ("shape.line 2 0 0 9 0", "line", ("line", 2, 2, 0, 0, 9, 0)),
        ("shape.line -closed 0 0 0 9 0 9 9", "line", ("line", 4, 0, 0, 0, 9, 0, 9, 9, 0, 0)),
        ("shape.line 1 -regular 4 2", "line", ("line", 5, 1, 2, 0, 0, 2, -2, 0, 0, -2, 2, 0)),
    ]:
        box = pd.box(text)
        assert box.take() == []
        assert box.send("bang") == [("shape", name, 0, 0, 0, 0, *expected)]
        box.take()
        box.delete()


def test_own_messages_change_the_geometry(pd):
    assert geometry(pd.box("obb").send("size 3 4")) == ("box", 3, 4)
    assert geometry(pd.box("shape.ellipse").send("size 3 4")) == ("ellipse", 3, 4)
    assert geometry(pd.box("shape.circle").send("radius 7")) == ("circle", 7)
    line = pd.box("shape.line 1")
    assert geometry(line.send("points 0 0 4 0 4 4")) == ("line", 3, 1, 0, 0, 4, 0, 4, 4)
    assert geometry(line.send("radius 2")) == ("line", 3, 2, 0, 0, 4, 0, 4, 4)
    assert geometry(line.send("closed 1")) == ("line", 4, 2, 0, 0, 4, 0, 4, 4, 0, 0)
    assert geometry(line.send("closed 0"))[:2] == ("line", 3)
    assert geometry(line.send("star 5 9 4"))[:2] == ("line", 11)


def test_points_come_from_arrays_as_they_are_now(pd):
    xs = pd.array("xs", [0, 4, 4, 0])
    pd.array("ys", [0, 0, 3, 3])
    poly = pd.box("shape.poly")
    assert geometry(poly.send("array xs ys")) == ("poly", 4, 0, 0, 4, 0, 4, 3, 0, 3)
    assert geometry(poly.send("array xs ys 2")) == ("poly", 2, 0, 0, 4, 0)
    assert poly.send("array xs ys 0") == [("remove", "poly", 0)]
    poly.send("array xs ys 3")
    for message, cause in [("array xs ys 5", "COUNT"), ("array xs zs", "zs")]:
        assert poly.send(message) == []
        assert cause in pd.take_error()
    pd.send("xs", "resize 9")
    assert poly.send("array xs ys") == []
    assert "differ" in pd.take_error()
    xs.delete()
    assert geometry(poly.send("bang")) == ("poly", 3, 0, 0, 4, 0, 4, 3)


def test_a_poly_with_no_points_says_so_once(pd):
    poly = pd.box("shape.poly")
    assert poly.send("bang") + poly.send("bang") == []
    assert sum("shape.poly: warning" in line for line in pd.console) == 1


def test_each_way_of_moving(pd):
    box = pd.box("obb 4 2")
    for message, expected in [
        ("5", (5, 0, 0)), ("1 2", (1, 2, 0)), ("3 4 30", (3, 4, 30)), ("pos 7 8", (7, 8, 30)),
        ("angle 450", (7, 8, 450)), ("move -1 2", (6, 10, 450)), ("forward 5", (6, 15, 450)),
        ("turn 90", (6, 15, 180)), ("turn -200", (6, 15, -20)), ("list 9", (9, 15, -20)),
        ("list", (9, 15, -20)), ("list pos 1 1", (1, 1, -20)),
    ]:
        assert pose(box.send(message)) == expected, message
    box.take()
    box.click()
    assert pose(box.take()) == (1, 1, -20)


def test_turning_for_ever_keeps_its_digits(pd):
    box = pd.box("obb")
    box.send("turn", 360 * 2**21)
    assert pose(box.send("turn 0.125")) == (0, 0, 0.125)


def test_jump_is_announced_first(pd):
    box = pd.box("obb 4 2 -name a -id 3")
    assert box.send("jump 1 2 3") == [("jump", "a", 3), ("shape", "a", 3, 1, 2, 3, "box", 4, 2)]
    assert len(box.send("bang")) == 1


def test_the_right_inlet_is_silent_and_its_news_goes_with_the_next_output(pd):
    box = pd.box("obb 4 2 -name a -id 3")
    box.send("bang")
    for message in ["bang", "size 6 8", "id 4", "name b", "jump 1 2", "angle 9"]:
        assert box.send(message, inlet=1) == []
    assert box.send("bang") == [
        ("remove", "a", 3), ("jump", "b", 4), ("shape", "b", 4, 1, 2, 9, "box", 6, 8)]


def test_a_new_name_or_id_removes_only_a_body_that_was_sent(pd):
    box = pd.box("obb")
    assert [message[:3] for message in box.send("id 5")] == [("shape", "obb", 5)]
    assert [message[:3] for message in box.send("name a")] == [
        ("remove", "obb", 5), ("shape", "a", 5)]
    assert [message[:3] for message in box.send("name a")] == [("shape", "a", 5)]


def test_pivot_then_scale_then_matrix_make_one_map(pd):
    box = pd.box("obb 4 2")
    assert geometry(box.send("pivot 1 2")) == ("map", 1, 0, 0, 1, -1, -2, "box", 4, 2)
    assert geometry(box.send("scale 2 3")) == ("map", 2, 0, 0, 3, -2, -6, "box", 4, 2)
    assert geometry(box.send("matrix 1 0 5 1")) == ("map", 2, 0, 15, 3, -32, -6, "box", 4, 2)
    assert geometry(box.send("size 8 8"))[6:] == (-6, "box", 8, 8)
    box.send("matrix 1 0 0 1")
    box.send("scale 1")
    assert geometry(box.send("pivot center")) == ("box", 8, 8)


def test_pivot_center_follows_the_centroid(pd):
    poly = pd.box("shape.poly -pivot center 0 0 9 0 0 6")
    assert geometry(poly.send("bang"))[:7] == ("map", 1, 0, 0, 1, -3, -2)
    assert geometry(poly.send("points 0 0 3 0 0 3"))[5:7] == (-1, -1)
    assert geometry(poly.send("regular 7 100"))[0] == "poly"


def test_a_star_has_its_first_tip_on_x(pd):
    points = geometry(pd.box("shape.poly -star 5 10 4").send("bang"))[2:]
    expected = [radius * wave(math.pi * index / 5)
                for index, radius in enumerate([10, 4] * 5) for wave in (math.cos, math.sin)]
    assert points == approx(expected, abs=1e-6)


@pytest.mark.parametrize("text", [
    "obb 4 2 -name a -id 7 -pos -1 -2 -angle 30 -scale 2 3",
    "obb -scale 2 3 -angle 30 -pos -1 -2 -id 7 -name a 4 2",
    "obb -pos -1 -2 -name a 4 2 -scale 2 3 -id 7 -angle 30",
])
def test_flags_stand_anywhere_and_pos_outputs_at_load(pd, text):
    assert pd.box(text).take() == [
        ("shape", "a", 7, -1, -2, 30, "map", 2, 0, 0, 3, 0, 0, "box", 4, 2)]


def test_a_flag_leaves_the_arguments_the_numbers_they_need(pd):
    assert geometry(pd.box("obb -scale 2 40 20").send("bang")) == (
        "map", 2, 0, 0, 2, 0, 0, "box", 40, 20)


def test_the_default_id_is_the_lowest_unused_for_the_name(pd):
    def key(box):
        return box.send("bang")[0][1:3]

    boxes = [pd.box(text) for text in ["obb", "obb -id 1", "obb", "obb -name a", "shape.circle"]]
    assert [key(box) for box in boxes] == [
        ("obb", 0), ("obb", 1), ("obb", 2), ("a", 0), ("circle", 0)]
    boxes[0].delete()
    assert key(pd.box("shape.circle -name obb")) == ("obb", 0)
    boxes[4].send("name a")
    assert key(boxes[4]) == ("a", 1)
    assert key(pd.box("shape.circle")) == ("circle", 0)


def test_to_is_also_a_message(pd):
    first, second = pd.box("collide.world one -rate 0"), pd.box("collide.world 2 -rate 0")
    box = pd.box("obb -pos 3 4 -to one")
    taken = pd.box("obb -id 0 -to three")
    box.send("to three")
    assert "obb: to:" in pd.take_error()
    assert first.send("status") == [("status", 1, 0)]
    taken.delete()
    box.send("to 2")
    assert first.send("status") == [("status", 0, 0)]
    assert second.send("get obb 0")[0][:5] == ("body", "obb", 0, 3, 4)
