"""[shape.or], [shape.and] and [shape.cut]."""

import math

import pytest
from pytest import approx


def test_parts_are_kept_by_name_and_id_and_posed_within_the_whole(pd):
    union = pd.box("shape.or")
    assert union.send("shape a 0 0 0 0 circle 1", inlet=1) == []
    assert union.send("shape a 1 5 6 90 box 2 4") == [
        ("shape", "or", 0, 0, 0, 0, "or", 2, "circle", 1, "map", 0, 1, -1, 0, 5, 6, "box", 2, 4)]
    assert union.send("shape a 1 0 0 0 circle 3")[0][6:] == ("or", 2, "circle", 1, "circle", 3)
    assert union.send("7 8 9")[0][3:] == (7, 8, 9, "or", 2, "circle", 1, "circle", 3)
    assert union.send("remove a 0")[0][6:] == ("or", 1, "circle", 3)
    assert union.send("clear") == [("remove", "or", 0)]
    assert union.send("move 1 1") == []


def test_cut_is_the_left_parts_minus_the_right(pd):
    cut = pd.box("shape.cut")
    cut.send("shape hole 0 0 0 0 circle 1", inlet=1)
    assert cut.send("pos 0 0") == []
    assert cut.send("shape a 0 0 0 0 circle 3")[0][6:] == ("cut", 2, "circle", 3, "circle", 1)
    assert cut.send("list 4 shape a 1 0 0 0 box 8 2")[0][6:] == (
        "cut", 2, "or", 2, "circle", 3, "box", 8, 2, "circle", 1)
    assert cut.send("remove hole")[0][6:8] == ("cut", 1)


def test_a_half_circle_turns_about_its_centroid_and_is_a_true_intersection(pd):
    half, pair = pd.box("shape.and"), pd.box("collide")
    half.connect(pair)
    half.send("shape disc 0 0 0 0 circle 30", inlet=1)
    half.send("shape side 0 50 0 0 box 100 100", inlet=1)
    pair.send("shape probe 0 -5 36 0 circle 7", inlet=1)
    half.send("bang")
    assert pair.take(3) == [(approx(math.hypot(5, 6) - 7, abs=2e-3),)]
    assert half.send("pivot center")[0][11:13] == approx((-40 / math.pi, 0), abs=1e-3)


def test_a_part_may_jump_and_be_renamed(pd):
    part, union = pd.box("obb"), pd.box("shape.or")
    part.connect(union)
    part.send("jump 1 0")
    part.send("id 4")
    assert union.take()[-1][3:] == (0, 0, 0, "or", 1, "map", 1, 0, 0, 1, 1, 0, "box", 1, 1)
    assert [message[0] for message in union.send("jump 5 5")] == ["jump", "shape"]


def test_a_refused_part_leaves_the_old_shape(pd):
    union = pd.box("shape.or")
    before = union.send("shape a 0 0 0 0 circle 1")
    for name in "ab":
        assert union.send(f"shape {name} 0 1 0 0 " + "or 1 " * 15 + "circle 2") == []
        assert "16" in pd.take_error()
        assert union.send("bang") == before
        pd.wait(10000)


def test_with_pos_it_outputs_once_after_its_parts_in_any_order_of_creation(pd):
    texts = ["shape.cut -pos 1 2", "shape.circle 5 -pos 0 0", "obb 2 2 -pos 0 0"]
    for order in [(0, 1, 2), (1, 0, 2), (2, 1, 0)]:
        patch = pd.new_patch()
        boxes = {index: patch.box(texts[index], loadbang=False) for index in order}
        boxes[1].connect(boxes[0])
        boxes[2].connect(boxes[0], inlet=1)
        patch.loadbang()
        pd.wait(0)
        assert [message[3:] for message in boxes[0].take()] == [
            (1, 2, 0, "cut", 2, "circle", 5, "box", 2, 2)]
        patch.close()


def test_nested_composites_load_whole(pd):
    texts = ["shape.cut -pos 0 0", "shape.or -pos 0 0", "shape.circle 5 -pos 0 0", "obb -pos 0 0"]
    for order in [(0, 1, 2, 3), (3, 2, 1, 0), (1, 3, 0, 2), (0, 2, 1, 3)]:
        patch = pd.new_patch()
        boxes = {index: patch.box(texts[index], loadbang=False) for index in order}
        boxes[2].connect(boxes[0])
        boxes[1].connect(boxes[0], inlet=1)
        boxes[3].connect(boxes[1], inlet=1)
        patch.loadbang()
        pd.wait(0)
        assert [message[6:] for message in boxes[0].take()] == [
            ("cut", 2, "circle", 5, "or", 1, "box", 1, 1)]
        patch.close()


def test_each_of_the_parts_that_arrive_together_has_its_output(pd):
    union, world = pd.box("shape.or"), pd.box("collide.world -rate 0")
    parts = [pd.box(f"shape.circle {radius} -pos 0 0", loadbang=False) for radius in (1, 2, 3)]
    for part in parts:
        part.connect(union)
    union.connect(world)
    pd.loadbang()
    whole = ("or", 3, "circle", 1, "circle", 2, "circle", 3)
    assert [message[6:] for message in union.take()] == [
        ("or", 1, "circle", 1), ("or", 2, "circle", 1, "circle", 2), whole]
    assert world.send("dump")[-1][6:] == whole


@pytest.mark.parametrize("is_wired", [False, True])
def test_a_limit_that_only_building_finds_is_reported_once_and_undoes_the_parts(pd, is_wired):
    world = pd.box("collide.world w -rate 0")
    union = pd.box("shape.or" if is_wired else "shape.or -to w")
    if is_wired:
        union.connect(world)
    before = union.send("shape a 0 0 0 0 circle 1")
    # Each circle has 768 edges, and a geometry may have 65,536.
    burst = pd.message(", ".join(f"shape b {index} 0 0 0 or 1 circle {50 + index / 100}"
                                 for index in range(100)))
    burst.connect(union)
    burst.send("bang")
    pd.wait(0)
    assert "limit" in pd.take_error()
    union.take()
    assert union.send("bang") == before
    assert world.send("dump")[-1] == before[0]


def test_a_composite_may_move_or_be_deleted_while_its_parts_wait(pd):
    world = pd.box("collide.world w -rate 0")
    linked, wired = pd.box("shape.or -to w -id 0"), pd.box("shape.or -id 1")
    wired.connect(world)
    for union in linked, wired:
        union.send("shape a 0 0 0 0 circle 1")
        union.send("shape a 1 0 0 0 circle 2")
        union.send("pos 5 6")
    linked.send("id 2")
    assert sorted(message[2:] for message in world.send("dump")[1:]) == [
        (number, 5, 6, 0, "or", 2, "circle", 1, "circle", 2) for number in (1, 2)]
    for union in linked, wired:
        union.send("shape a 1 0 0 0 circle 3")
        union.delete()
    pd.wait(0)
    assert world.send("dump") == [("clear",)]


@pytest.mark.parametrize("is_wired", [False, True])
def test_a_part_that_feedback_changes_is_measured_in_the_same_step(pd, is_wired):
    world = pd.box("collide.world w -rate 0")
    first, second = pd.box("collide.watch w or wall"), pd.box("collide.watch w or wall")
    union = pd.box("shape.or" if is_wired else "shape.or -to w")
    if is_wired:
        union.connect(world)
    union.send("shape part 0 0 0 0 box 10 10")
    world.send("shape wall 0 0 9 0 circle 5")
    first.connect(pd.message("shape part 0 0 2 0 box 10 10")).connect(union)
    world.send("bang")
    assert first.take(3) == [(approx(-1, abs=1e-3),)]
    assert second.take(3) == [(approx(-3, abs=1e-3),)]


def test_a_part_that_comes_just_before_a_timeout_keeps_the_body(pd):
    world, union, delay = pd.box("collide.world -rate 0"), pd.box("shape.or"), pd.box("delay 100")
    union.connect(world)
    delay.connect(pd.message("shape part 0 0 0 0 circle 6")).connect(union)
    delay.send("bang")
    union.send("shape part 0 0 0 0 circle 5")
    world.send("shape wall 0 0 0 0 circle 5")
    world.send("timeout or 100")
    assert [message[0] for message in world.send("bang")] == ["begin"]
    world.take()
    pd.wait(150)
    assert world.take() == []


def test_a_composite_has_the_speed_of_a_plain_shape_that_is_given_the_same_poses(pd):
    world, union = pd.box("collide.world -rate 0"), pd.box("shape.or")
    plain = pd.box("obb 9 9")
    union.connect(world)
    plain.connect(world)
    union.send("shape part 0 0 0 0 circle 1")
    plain.send("bang")
    for step in 1, 2:
        pd.wait(6)
        union.send(f"shape part 0 0 0 0 circle {1 + step}")
        union.send("pos", 10 * step, 0)
        for position in 10 * step - 10, 10 * step:
            plain.send("pos", position, 0)
    pd.wait(3)
    for shape in union, plain:
        shape.send("pos 30 0")
    pd.wait(3)
    for shape in union, plain:
        shape.send("pos 40 0")
    of_union, of_plain = world.send("get * *")
    assert of_union[3:] == of_plain[3:]


def test_a_part_that_waits_does_not_bring_another_object_s_end_forward(pd):
    world, union = pd.box("collide.world w -rate 0"), pd.box("shape.or")
    ball = pd.box("shape.circle 5 -to w -pos 50 0")
    union.connect(world)
    ball.connect(pd.box("collide"), inlet=1)
    world.send("shape wall 0 50 0 0 circle 5")
    world.send("bang")
    for radius in 1, 2:
        union.send("shape part 0 0 0 0 circle", radius)
    pd.take()
    ball.send("id 1")
    assert [message[0] for message in pd.take()] == ["remove", "shape", "end"]


def test_hundreds_of_composites_that_change_together_reach_their_world_in_order(pd):
    world, part = pd.box("collide.world -rate 0"), pd.box("shape.circle 1")
    for number in range(250):
        union = pd.box("shape.or -id", number)
        part.connect(union).connect(world)
    part.send("bang")
    order = [message[2] for message in world.send("dump")[1:]]
    world.send("clear")
    part.send("radius 2")
    assert [message[2:] for message in world.send("dump")[1:]] == [
        (number, 0, 0, 0, "or", 1, "circle", 2) for number in order]
    assert len(order) == 250
