"""The TUIO table, with its pretended tracker."""

from listening import click, has_fallen_silent, level, switch_on
from pytest import approx
from world_helpers import ask, changes, pose

MAJOR = (0, 2, 4, 5, 7, 9, 11)


def test_a_thrown_puck_rings_on_a_marker_stays_on_the_table_and_falls_silent(pd):
    patch = pd.open("examples/tuio-table.pd")
    world = patch.find("collide.world")
    for puck in (0, 1, 3, 4, 5):
        world.send("remove puck", puck)
    world.send("jump puck 2 180 360")
    switch_on(patch)
    for word, y in [("down", 360), *[("drag", y) for y in range(350, 290, -10)], ("up", 300)]:
        pd.wait(20)
        pd.send(patch.expand("$0-mouse"), word, 0, 180, y)
    pd.wait(20)
    assert ask(world, "get puck 2")[0][6:8] == (approx(0, abs=1), approx(-500, rel=0.1))
    pd.wait(600)
    assert ("begin", "marker", 1, "puck", 2) in changes(world.take(0))
    loudest = max(range(72, 85), key=lambda pitch: level(pd.recording(), pitch, 500))
    assert loudest % 12 in MAJOR and level(pd.recording(), loudest, 500) > 0.005
    world.send("damping puck 5")
    pd.wait(3000)
    x, y, _ = pose(world, "puck", 2)
    assert 0 < x < 600 and 0 < y < 400
    world.send("remove puck")
    assert has_fallen_silent(pd)
    assert click(pd.recording()) < 1e-2
