"""[collide.query]."""

import pytest
from world_helpers import answer, disc, near, warnings

HITS, COUNT = range(2)


@pytest.fixture
def world(world):
    disc(world, "far", 0, 60, 50, radius=10)
    disc(world, "close", 3, 30, 50, radius=10)
    return world


def names(messages):
    return [message[1] for message in messages if message.outlet == HITS]


def test_a_ray_gives_the_count_then_hits_nearest_first(pd, world):
    replies = pd.box("collide.query w").send("ray 0 50 100 50")
    assert replies == [(2,), near("hit", "close", 3, 20, 50, -1, 0, 20),
                       near("hit", "far", 0, 50, 50, -1, 0, 50)]
    assert [reply.outlet for reply in replies] == [COUNT, HITS, HITS]


def test_a_ray_that_starts_inside_or_stops_short(pd, world):
    count, hit = pd.box("collide.query w").send("ray 31 50 49 50")
    assert (count, hit[1], hit[-1]) == ((1,), "close", 0)


def test_a_point_with_and_without_a_radius(pd, world):
    query = pd.box("collide.query w")
    assert query.send("point 30 62") == [(0,)]
    assert query.send("point 30 56") == [(1,), near("hit", "close", 3, 30, 58, 0, 1, -4)]
    assert query.send("point 30 62 3") == [(1,), near("hit", "close", 3, 30, 59.5, 0, 1, -1)]


def test_a_shape_from_a_wire(pd, world):
    query = pd.box("collide.query w")
    bar = pd.box("obb 16 2")
    bar.connect(query)
    bar.send("jump 46 50")
    bar.send("name other")
    assert query.take()[:3] == [(2,), near("hit", "far", 0, 52, 50, -1, 0, -4),
                                near("hit", "close", 3, 39, 50, 1, 0, -2)]


def test_it_sees_bodies_as_they_stand_without_a_step(pd, world):
    query = pd.box("collide.query w")
    world.send("bang")
    world.send("pos far 0 900 900")
    assert names(query.send("point 900 900")) == ["far"]
    assert names(query.send("point 60 50")) == []


@pytest.mark.parametrize("groups, expected", [
    ("far", ["far"]), ("far close", ["close", "far"]), ("far *", ["close", "far"]),
    ("far far", ["far"]), ("nobody", [])])
def test_names_choose_the_groups(pd, world, groups, expected):
    assert names(pd.box(f"collide.query w {groups}").send("ray 0 50 100 50")) == expected


def test_across_seams(pd):
    world = pd.box("collide.world w -wrap 100 100")
    disc(world, "corner", 0, 1, 1)
    query = pd.box("collide.query w")
    for x, y in [(99, 99), (99, 1), (1, 99), (-301, 501)]:
        assert names(query.send("point", x, y)) == ["corner"]
    assert query.send("ray 50 1 250 1") == [(1,), near("hit", "corner", 0, 96, 1, -1, 0, 46)]
    assert query.send("shape s 0 90 1 0 circle 7") == [
        (1,), near("hit", "corner", 0, 96.5, 1, -1, 0, -1)]
    assert query.send("ray 0 0 1e8 0") == []
    assert "256" in pd.take_error()


def test_answers_may_ask_again_and_clear_the_world(pd, world):
    query = pd.box("collide.query w")
    answer(query, "hit", "clear", world)
    answer(query, "hit", "point 30 50", query)
    replies = query.send("ray 0 50 100 50")
    assert names(replies) == ["close", "far"]
    assert [reply for reply in replies if reply.outlet == COUNT] == [(2,), (0,), (0,)]


def test_without_a_world_it_finds_nothing_and_says_so_once(pd):
    query = pd.box("collide.query later")
    assert query.send("point 0 0") + query.send("ray 0 0 1 1") == [(0,), (0,)]
    assert len(warnings(pd)) == 1 and "later" in warnings(pd)[0]
    disc(pd.box("collide.world later"), "a", 0, 0)
    assert names(query.send("point 0 0")) == ["a"]


def test_bad_messages(pd, world):
    query = pd.box("collide.query w")
    for text, cause in [("point 1", "Y"), ("point 1 2 3 4", "too many"), ("ray 1 2 3", "Y1"),
                        ("ray 0 0 1e40 0", "X1"), ("shape a 0 0 0 0 blob", "blob"),
                        ("bang", "no such")]:
        assert query.send(text) == []
        error = pd.take_error()
        assert error.startswith(f"collide.query: {text.split()[0]}: ") and cause in error
