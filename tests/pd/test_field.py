"""[collide.field], against closed forms."""

import math
import random

import pytest
from world_helpers import answer, disc, near

ZONES, PAIRS = range(2)


@pytest.fixture
def world(world):
    world.send("shape zone 3 0 0 0 box 100 50")
    return world


@pytest.fixture
def field(pd):
    return pd.box("collide.field w zone visitor -range 40")


def step(world, field, milliseconds=10):
    world.pd.wait(milliseconds)
    world.send("bang")
    return field.take()


def test_level_rises_with_nearness_and_age_with_time(world, field):
    disc(world, "visitor", 7, 200)
    assert step(world, field) == []
    disc(world, "visitor", 7, 85, 10)
    assert step(world, field) == [near(3, 7, 0.25, 30, 1, 0.7, 0), (3, 0, 0.25, 0)]
    assert step(world, field) == []
    disc(world, "visitor", 7, -25, 0, radius=10)
    pair, zone = step(world, field)
    assert (pair.outlet, pair) == (PAIRS, near(3, 7, 1, -35, 0.25, 0.5, 0))
    assert (zone.outlet, zone) == (ZONES, near(3, 1, 1, math.pi * 100 / 5000))
    assert step(world, field, 250) == [near(3, 7, 1, -35, 0.25, 0.5, 250)]
    disc(world, "visitor", 7, 500)
    assert step(world, field) == [near(3, 7, 0, -35, 0.25, 0.5, 0), (3, 0, 0, 0)]


def test_overlapping_visitors_cover_once_whatever_the_rules(world, field):
    world.send("ignore zone visitor")
    world.send("shape visitor 1 -30 0 0 box 60 80")
    world.send("shape visitor 2 -10 0 0 box 40 80")
    assert step(world, field)[-1] == near(3, 2, 1, 0.6)
    world.send("pos visitor 2 200 0")
    assert step(world, field)[-1] == near(3, 1, 1, 0.5)
    world.send("shape zone 3 0 0 0 box 200 50")
    assert step(world, field)[-1] == near(3, 1, 1, 0.3)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_u_and_v_turn_with_the_zone_across_a_seam(pd, scale):
    def scaled(*numbers):
        return [number * scale for number in numbers]

    world = pd.box("collide.world t -rate 0 -wrap", *scaled(400, 300))
    field = pd.box("collide.field t zone visitor")
    world.send("shape zone 0", *scaled(5, 0), 90, "box", *scaled(100, 40))
    world.send("shape visitor 0", *scaled(395, 275), 0, "box", *scaled(10, 10))
    pair, zone = step(world, field)
    assert pair[4:6] == near(0.25, 0.75)
    assert zone == near(0, 1, 1, 100 / 4000)


def test_bang_repeats_everything(world, field):
    world.send("shape zone 4 900 0 0 circle 1")
    disc(world, "visitor", 7, 75)
    first = step(world, field)
    assert field.send("bang") == [*first, (4, 0, 0, 0)]


@pytest.mark.parametrize("x", [0, 70])
@pytest.mark.parametrize("ending",
                         ["remove visitor", "remove zone 3", "clear", "timeout * 50", None])
def test_everything_comes_back_to_zero_without_a_step(pd, world, field, x, ending):
    disc(world, "visitor", 7, x)
    pair, _ = step(world, field)
    world.send(ending) if ending else world.delete()
    pd.wait(100)
    assert field.take() == [(3, 7, 0, *pair[3:6], 0), (3, 0, 0, 0)]


def test_a_new_world_of_the_same_name_starts_afresh(pd, world, field):
    disc(world, "visitor", 7, 0)
    step(world, field)
    world.delete()
    world = pd.box("collide.world w -rate 0")
    world.send("shape zone 3 0 0 0 box 100 50")
    disc(world, "visitor", 7, 0)
    assert [message[1] for message in step(world, field) if message.outlet == ZONES] == [0, 1]


def test_the_patch_may_remove_the_visitor_in_answer(pd, world, field):
    answer(field, 3, "remove visitor", world)
    disc(world, "visitor", 7, 0)
    world.send("bang")
    pd.wait(0)
    assert [zone[1] for zone in field.take(ZONES)] == [1, 0]


def test_under_churn_the_last_word_on_each_zone_is_true(pd, world, field):
    chance, zones, visitors, heard = random.Random(1), {3: 0}, {}, {}
    for _ in range(400):
        name, bodies = chance.choice([("zone", zones), ("visitor", visitors)])
        body = chance.randrange(5)
        if chance.random() < 0.3:
            world.send("remove", name, body)
            bodies.pop(body, None)
        else:
            bodies[body] = chance.randrange(300) + 0.5 * (name == "visitor")
            geometry = ("box", 100, 50) if name == "zone" else ("circle", 5)
            world.send("shape", name, body, bodies[body], 0, 0, *geometry)
        if chance.random() < 0.5:
            world.send("bang")
            heard.update({zone[0]: zone[1:3] for zone in field.take(ZONES)})
            for zone in range(5):
                gaps = [abs(x - zones[zone]) - 55 for x in visitors.values() if zone in zones]
                level = max([min(1 - gap / 40, 1) for gap in gaps] + [0])
                assert heard.get(zone, (0, 0)) == near(sum(gap < 0 for gap in gaps), level)
