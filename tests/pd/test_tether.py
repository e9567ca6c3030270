"""Shape objects with -to: the object and its body are one."""

import itertools

import pytest
from world_helpers import ask, changes, disc, near, pose, shapes, status

BALL = "shape.circle 5 -name ball -id 1 -to w"


def own_pose(shape):
    return shape.send("bang")[-1][3:6]


def test_the_body_waits_for_pos_or_the_first_message(pd, world):
    waiting = pd.box(BALL)
    pd.box("obb 4 6 -id 0 -pos 1 2 -to w")
    assert shapes(world) == [("obb", 0, 1, 2, 0, "box", 4, 6)]
    waiting.send("radius 7", inlet=1)
    assert shapes(world)[1] == ("ball", 1, 0, 0, 0, "circle", 7)


def test_bodies_appear_in_a_later_world_and_in_a_retyped_one(pd):
    ball = pd.box(f"{BALL} -pos 1 2")
    ball.send("velocity 100 0")
    pd.box("obb 1 1 -to w")
    world = pd.box("collide.world w -rate 100")
    pd.wait(100.001)
    world.delete()
    pd.wait(500)
    assert own_pose(ball) == near(11, 2, 0)
    world = pd.box("collide.world w -rate 100")
    pd.wait(100.001)
    assert ask(world, "get * *") == [near("body", "ball", 1, 21, 2, 0, 100, 0, 0)]


def test_whatever_moves_the_body_moves_the_object_silently(pd, world):
    ball = pd.box(f"{BALL} -pos 0 0")
    ball.take()
    world.send("pos ball 1 10 20 30")
    assert ball.take() == [] and own_pose(ball) == (10, 20, 30)
    drag = pd.box("collide.drag w")
    drag.send("down 0 10 20")
    drag.send("up 0 50 60")
    ball.send("move 1 1")
    assert pose(world, "ball", 1) == (51, 61, 30)
    world.send("wrap 40 40")
    assert own_pose(ball) == (11, 21, 30)


def test_velocity_fix_and_jump_reach_the_world(pd):
    world = pd.box("collide.world w -rate 100")
    ball = pd.box(BALL)
    ball.send("velocity 10 20 90")
    pd.wait(1000.001)
    ball.send("fix")
    pd.wait(100)
    assert own_pose(ball) == near(10, 20, 90)
    pd.wait(10)
    ball.send("jump 300 0 0")
    assert ask(world, "get ball 1") == [("body", "ball", 1, 300, 0, 0, 0, 0, 0)]


@pytest.mark.parametrize("text, x, y", [("turn 1", 100, 0), ("radius 6", 100, 0),
                                        ("move 0 1", 100, 100)])
def test_steering_between_steps_loses_no_travel(pd, text, x, y):
    world = pd.box("collide.world w")
    ball = pd.box(BALL)
    ball.send("velocity 100 0")
    for _ in range(100):
        pd.wait(10.00001)
        ball.send(text)
    assert pose(world, "ball", 1)[:2] == near(x, y)


@pytest.mark.parametrize("text", ["remove ball", "clear", "timeout ball 10"])
def test_a_body_that_is_taken_comes_back_where_it_was(pd, world, text):
    ball = pd.box(f"{BALL} -pos 0 0")
    world.send("pos ball 1 10 20")
    world.send(text)
    pd.wait(20)
    assert status(world) == (0, 0)
    ball.send("move 1 0")
    assert pose(world, "ball", 1) == (11, 20, 0)


def test_a_removed_body_stays_out_of_a_retyped_world(pd, world):
    pd.box(f"{BALL} -pos 0 0")
    world.send("clear")
    world.delete()
    assert status(pd.box("collide.world w")) == (0, 0)


def test_a_message_to_the_object_starts_its_timeout(pd, world):
    world.send("timeout ball 10")
    pd.box(BALL).send("bang")
    pd.wait(11)
    assert status(world) == (0, 0)


@pytest.mark.parametrize("order", ["read make load", "make read load", "make load read"])
def test_read_beats_pos_and_the_geometry_stays_the_objects(pd, world, order):
    (pd.folder / "scene.txt").write_text("shape ball 1 70 80 90 box 1 1;")
    for step in order.split():
        if step == "read":
            world.send("read scene.txt")
        elif step == "make":
            ball = pd.box(f"{BALL} -pos 1 2", loadbang=False)
        else:
            pd.loadbang()
    assert shapes(world) == [("ball", 1, 70, 80, 90, "circle", 5)]
    assert own_pose(ball) == (70, 80, 90)


def test_read_brings_the_body_of_an_object_that_has_had_no_message(pd, world):
    (pd.folder / "scene.txt").write_text("shape ball 1 70 80 90 box 1 1;")
    pd.box(BALL)
    world.send("read scene.txt")
    assert shapes(world) == [("ball", 1, 70, 80, 90, "circle", 5)]


def test_a_composite_keeps_the_pose_that_was_read_before_its_parts_came(pd, world):
    (pd.folder / "scene.txt").write_text("shape both 0 70 80 0 box 1 1;")
    whole = pd.box("shape.or -name both -id 0 -pos 1 2 -to w", loadbang=False)
    pd.box("shape.circle 5 -pos 3 0", loadbang=False).connect(whole, inlet=1)
    world.send("read scene.txt")
    pd.loadbang()
    pd.wait(0)
    (shape,) = shapes(world)
    assert shape[:5] == ("both", 0, 70, 80, 0) and "circle" in shape


def test_a_second_object_for_a_body_is_refused(pd, world):
    first = pd.box(f"{BALL} -pos 1 2")
    assert pd.try_box(BALL) is None
    assert any("ball 1" in error for error in pd.take_errors())
    second = pd.box("obb 1 1 -name ball -id 2 -pos 50 0 -to w")
    assert second.send("id 1") == []
    assert "ball 1" in pd.take_error()
    assert [shape[:3] for shape in shapes(world)] == [("ball", 1, 1), ("ball", 2, 50)]
    first.delete()
    second.send("id 1")
    assert shapes(world) == [("ball", 1, 50, 0, 0, "box", 1, 1)]


@pytest.mark.parametrize("told", ["object", "world"])
def test_a_new_name_keeps_the_pose_and_the_velocity(pd, world, told):
    ball = pd.box(f"{BALL} -pos 1 2")
    if told == "object":
        ball.send("velocity 3 4")
    else:
        world.send("velocity ball 1 3 4")
    ball.send("name puck")
    assert ask(world, "get * *") == [("body", "puck", 1, 1, 2, 0, 3, 4, 0)]
    pd.box(BALL)


def test_a_new_id_ends_contacts_before_the_message_returns(pd, world):
    ball = pd.box(f"{BALL} -pos 0 0")
    disc(world, "wall", 0, 8)
    world.send("bang")
    world.take()
    ball.send("id 2")
    assert changes(world.take()) == [("end", "ball", 1, "wall", 0)]


def test_a_shape_that_the_world_refuses_changes_nothing(pd):
    world = pd.box("collide.world w -wrap 100 100")
    ball = pd.box(f"{BALL} -pos 50 50")
    assert ball.send("radius 1e5") == []
    assert "256" in pd.take_error()
    assert ball.send("bang") == [("shape", *shapes(world)[0])]
    assert shapes(world)[0][-1] == 5


def test_a_velocity_waits_for_the_first_part(pd, world):
    whole = pd.box("shape.or -id 0 -pos 5 5 -to w")
    whole.send("velocity 10 0")
    pd.wait(500)
    whole.send("shape part 0 0 0 0 circle 1", inlet=1)
    pd.wait(1000)
    world.send("bang")
    assert pose(world, "or", 0) == near(15, 5, 0)


@pytest.mark.parametrize("drive", ["velocity", "motor"])
@pytest.mark.parametrize("change", ["id 2", "name other", "to v", "to later", "retype world"])
def test_a_drive_lasts_through_a_new_key_or_world(pd, drive, change):
    worlds = {name: pd.box(f"collide.world {name} -rate 100") for name in "wv"}
    ball = pd.box(f"{BALL} -pos 0 0")
    ball.send(f"{drive} 100 0 90")
    if change == "retype world":
        worlds["w"].delete()
        worlds["w"] = pd.box("collide.world w -rate 100")
    else:
        ball.send(change)
    worlds["later"] = pd.box("collide.world later -rate 100")
    for world in worlds.values():
        world.send("gravity 0 50")
    pd.wait(1000.001)
    x, y, angle = own_pose(ball)
    assert (x, angle) == near(100, 90)
    assert y == pytest.approx(25 if drive == "velocity" else 0, abs=0.3)


def test_fix_stops_a_motor_and_a_motor_needs_a_world(pd):
    pd.box("collide.world w -rate 100")
    ball = pd.box(BALL)
    ball.send("motor 10 20")
    pd.wait(1000.001)
    ball.send("fix")
    pd.wait(500)
    assert own_pose(ball) == near(10, 20, 0)
    pd.box("obb").send("motor 1 0")
    assert "-to WORLD" in pd.take_error()


@pytest.mark.parametrize("is_direct", [False, True])
def test_a_refused_jump_leaves_the_next_move_its_speed(pd, is_direct):
    world = pd.box("collide.world w -rate 0 -wrap 100 100")
    bar = pd.box("obb 3000 1 -name bar -id 0 -pos 50 50 -to w")
    world.send("bang")
    pd.wait(100)
    receiver, key = (world, "bar 0") if is_direct else (bar, "")
    receiver.send(f"jump {key} 50 50 45")
    assert "256 copies" in pd.take_error()
    receiver.send(f"pos {key} 60 50")
    assert ask(world, "get bar 0") == [near("body", "bar", 0, 60, 50, 0, 100, 0, 0)]


def test_the_body_comes_back_when_retyping_is_undone_and_redone(pd, world):
    path = pd.folder / "typed.pd"
    path.write_text("#N canvas 0 0 400 300 12;\n#X obj 20 20 shape.circle 40 -to w -pos 0 0;\n")
    patch = pd.open(path)
    keys = [f"key 1 {ord(letter)} 0" for letter in "obb -to w -pos 1 2"]
    for edit in ["vis 1", "editmode 1", "mouse 30 28 1 0", "mouseup 30 28 1", *keys,
                 "mouse 300 250 1 0", "mouseup 300 250 1"]:
        patch.tell(edit)
    typed, original = ("obb", 0, 1, 2, 0, "box", 1, 1), ("circle", 0, 0, 0, 0, "circle", 40)
    assert shapes(world) == [typed]
    for edit, expected in [("undo", original), ("redo", typed)]:
        patch.tell(edit)
        pd.wait(0)
        assert shapes(world) == [expected]


@pytest.mark.parametrize("order", itertools.permutations(range(3)))
def test_a_loadbang_finds_the_body_whichever_box_was_made_first(pd, order):
    texts = ["loadbang", "collide.world w -rate 0", "obb 4 2 -name bar -id 0 -pos 5 6 -to w"]
    boxes = {index: pd.box(texts[index], loadbang=False) for index in order}
    boxes[0].connect(pd.message("motor bar 0 7 0")).connect(boxes[1])
    pd.loadbang()
    assert ask(boxes[1], "get bar 0") == [near("body", "bar", 0, 5, 6, 0, 7, 0, 0)]
