"""A message that [collide.world] refuses changes nothing."""

from world_helpers import ask, near


def test_a_refused_jump_leaves_the_next_move_its_speed(pd):
    world = pd.box("collide.world -rate 0 -wrap 100 100")
    world.send("shape bar 0 50 50 0 box 3000 1")
    pd.wait(100)
    world.send("jump bar 0 50 50 45")
    assert "256 copies" in pd.take_error()
    world.send("pos bar 0 60 50")
    assert ask(world, "get bar 0") == [near("body", "bar", 0, 60, 50, 0, 100, 0, 0)]
