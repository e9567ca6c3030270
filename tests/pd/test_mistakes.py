"""The hints that help with the likeliest mistakes."""

import pytest
from world_helpers import disc, warnings

USERS_OF_A_WORLD = ["collide.watch wrld", "collide.query wrld", "collide.drag wrld",
                    "collide.field wrld", "collide.edit wrld a", "shape.view -world wrld",
                    "shape.circle 5 -to wrld"]


@pytest.mark.parametrize("text", USERS_OF_A_WORLD)
def test_a_missing_world_is_named_once_with_those_that_exist(pd, text):
    pd.box("collide.world room")
    pd.box("collide.world stage")
    pd.box(text)
    pd.wait(999)
    assert warnings(pd) == []
    pd.wait(20000)
    [hint] = warnings(pd)
    assert all(word in hint for word in (text.split()[0], "wrld", "room", "stage"))


@pytest.mark.parametrize("text", USERS_OF_A_WORLD)
def test_a_world_that_comes_in_time_or_an_object_that_goes_gives_no_hint(pd, text):
    pd.box(text)
    pd.box(text.replace("wrld", "other")).delete()
    pd.wait(900)
    pd.box("collide.world wrld")
    pd.wait(20000)
    assert warnings(pd) == []


@pytest.mark.parametrize("name", ["collide.watch", "collide.field"])
def test_a_group_that_never_had_a_body_is_named_once_with_those_that_did(pd, world, name):
    pd.box(name, "w", "ball", "wal")
    world.send("bounce ball wal 1")
    disc(world, "wall", 0, 0)
    disc(world, "ball", 0, 99)
    world.send("remove ball")
    pd.wait(4999)
    assert warnings(pd) == []
    pd.wait(20000)
    [hint] = warnings(pd)
    assert "'wal'" in hint and "wall" in hint and "ball" in hint


@pytest.mark.parametrize("text, message, hint", [
    ("collide.world", "gravty 0 1", "'gravity'"), ("collide.world", "Bounce a b 1", "'bounce'"),
    ("obb", "szie 1 2", "'size'"), ("obb", "gravity 0 1", "[collide.world]"),
    ("obb", "gravty 0 1", "[collide.world]"), ("collide.world", "ray 0 0 1 1", "[collide.query]"),
    ("collide.world", "%s%n" * 200, "help"), ("collide.world", "restitution 1", "'bounce'"),
    ("collide.world", "mass a 1", "'density'"),
    ("collide.world", "force", "'push'"), ("collide.world", "joint", "'rod'"),
    ("shape.trace", "force", "help"), ("shape.trace", "mass 1", "help")])
def test_an_unknown_message_names_the_nearest_or_its_object(pd, text, message, hint):
    pd.box(text).send(message)
    assert hint in pd.take_error()


@pytest.mark.parametrize("text, hint", [("obb -anlge 3", "-angle"),
                                        ("collide.world -bounce a b 1", "as a message")])
def test_an_unknown_flag_names_the_nearest(pd, text, hint):
    assert not pd.try_box(text)
    assert hint in pd.take_error()
