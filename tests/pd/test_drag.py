"""[collide.drag]."""

import pytest
from world_helpers import answer, disc, near, pose, status


@pytest.fixture
def world(world):
    world.send("rate 100")
    disc(world, "a", 1, 0)
    disc(world, "b", 2, 100)
    return world


@pytest.fixture
def drag(pd):
    return pd.box("collide.drag w")


def test_it_keeps_the_offset_and_the_angle(world, drag):
    world.send("pos a 1 0 0 30")
    assert drag.send("down 0 3 1") == [("grab", "a", 1)]
    assert drag.send("drag 0 13 21") == []
    assert pose(world, "a", 1) == (10, 20, 30)
    assert drag.send("up 0 43 1") == [("drop", "a", 1)]
    assert drag.send("drag 0 0 0") + drag.send("up 0 0 0") == []
    assert pose(world, "a", 1) == (40, 0, 30)


def test_a_miss_takes_nothing_on_its_way(world, drag):
    assert drag.send("down 0 50 0") + drag.send("drag 0 0 1") + drag.send("up 0 0 1") == []
    assert pose(world, "a", 1) == (0, 0, 0)


def test_it_takes_the_last_added_of_its_groups(pd, world, drag):
    disc(world, "z", 0, 0, radius=50)
    disc(world, "c", 0, 4)
    disc(world, "a", 1, 0)
    assert drag.send("down 0 0 0") == [("grab", "c", 0)]
    assert pd.box("collide.drag w a z").send("down 0 0 0") == [("grab", "z", 0)]


def test_a_radius_catches_a_string(pd, world, drag):
    world.send("shape string 0 50 0 0 line 2 0 0 -9 0 9")
    assert drag.send("down 0 52 0") == []
    assert pd.box("collide.drag w -radius 3").send("down 0 52 0") == [("grab", "string", 0)]
    drag.send("radius 2.5")
    assert drag.send("down 0 52 0") == [("grab", "string", 0)]


def test_several_pointers_at_once(world, drag):
    for text in ["down 7 0 0", "down 8 100 0", "drag 7 1 2", "drag 8 103 4", "up 7 5 6",
                 "drag 8 107 8", "flush", "drag 8 0 0"]:
        drag.send(text)
    assert drag.take() == [("grab", "a", 1), ("grab", "b", 2), ("drop", "a", 1), ("drop", "b", 2)]
    assert (pose(world, "a", 1), pose(world, "b", 2)) == ((5, 6, 0), (107, 8, 0))


def test_a_pointer_whose_up_was_lost_drops_at_its_next_down(world, drag):
    drag.send("down 0 0 0")
    assert drag.send("down 0 100 0") == [("drop", "a", 1), ("grab", "b", 2)]


def test_across_a_seam(world, drag):
    world.send("wrap 400 400")
    assert drag.send("down 0 398 399") == [("grab", "a", 1)]
    drag.send("drag 0 390 399")
    assert pose(world, "a", 1) == (392, 0, 0)


@pytest.mark.parametrize("last_hand", ["up", "deleted"])
def test_the_world_moves_a_body_only_when_no_hand_holds_it(pd, world, drag, last_hand):
    world.send("gravity 0 1000")
    world.send("velocity a 1 0 0")
    drag.send("down 0 0 0")
    drag.send("down 1 0 0")
    pd.wait(100)
    drag.send("up 0 0 0")
    pd.wait(100)
    assert pose(world, "a", 1) == (0, 0, 0)
    if last_hand == "up":
        drag.send("up 1 0 0")
    else:
        drag.delete()
    pd.wait(100.001)
    assert pose(world, "a", 1) == near(0, 5, 0)


@pytest.mark.parametrize("loss", ["remove", "world"])
def test_a_body_that_goes_is_dropped_and_its_successor_left_alone(pd, world, drag, loss):
    drag.send("down 0 0 0")
    if loss == "remove":
        world.send("remove a")
    else:
        world.delete()
        world = pd.box("collide.world w")
    disc(world, "a", 1, 0)
    pd.wait(20)
    assert drag.take() == [("grab", "a", 1), ("drop", "a", 1)]
    assert drag.send("drag 0 9 9") + drag.send("up 0 9 9") == []
    assert pose(world, "a", 1) == (0, 0, 0)


def test_a_grab_may_be_answered_with_clear(world, drag):
    answer(drag, "grab", "clear", world)
    drag.send("down 0 0 0")
    assert drag.send("drag 0 1 1") == [("drop", "a", 1)]
    assert status(world) == (0, 0)


def test_bad_messages(pd, world, drag):
    drag.send("down 0 0 0")
    for text, cause in [("down 0 1", "Y"), ("drag x 1 1", "P"), ("up 0 1 1 1", "too many"),
                        ("drag 0 1e40 0", "X"), ("radius -1", "R"), ("bang", "no such")]:
        assert drag.send(text) == []
        error = pd.take_error()
        assert error.startswith(f"collide.drag: {text.split()[0]}: ") and cause in error
    assert pose(world, "a", 1) == (0, 0, 0)
    assert drag.send("up 0 0 0") == [("drop", "a", 1)]
