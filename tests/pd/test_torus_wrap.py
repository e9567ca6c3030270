"""[torus.wrap]."""

import itertools
import math
import random


def places(messages):
    return sorted(message[3:5] for message in messages if message.outlet == 0)


def test_position_then_shape_then_ghosts(pd):
    sent = pd.box("torus.wrap 400 300").send("shape a 1 -395 905 0 box 20 20")
    assert [message.outlet for message in sent] == [1, 0, 0, 0, 0]
    assert sent[:2] == [(5, 5), ("shape", "a", 1, 5, 5, 0, "box", 20, 20)]
    assert sorted(sent[2:]) == [
        ("ghost", "a", 1, x, y, 0, "box", 20, 20) for x, y in [(5, 305), (405, 5), (405, 305)]]


def test_a_list_is_wrapped_into_a_half_open_area(pd):
    wrap = pd.box("torus.wrap 500 500")
    for given, expected in [((500, -500), (0, 0)), ((-1e-6, 499), (0, 499)), ((1e9, -1), (0, 499))]:
        assert wrap.send(given) == [expected]
    assert wrap.send("shape a 0 -1e-06 9 0 circle 0")[1][3:5] == (0, 9)
    wrap.send("area 10 0 -10 0")
    assert wrap.send("13 777") == [(-7, 777)]
    assert pd.box("torus.wrap").send("1234 -5") == [(1234, -5)]


def box_overlaps_area(x, y, angle, width, height, side):
    """By separating axes."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return all(
        abs((x - side / 2) * u + (y - side / 2) * v)
        < side / 2 * (abs(u) + abs(v))
        + width / 2 * abs(u * cosine + v * sine) + height / 2 * abs(v * cosine - u * sine)
        for u, v in [(1, 0), (0, 1), (cosine, sine), (-sine, cosine)])


def test_copies_against_brute_force(pd):
    exact, loose = pd.box("torus.wrap 100 100"), pd.box("torus.wrap -loose 100 100")
    chance = random.Random(1)
    extra = 0
    for _ in range(150):
        x, y, angle = (chance.randrange(-4000, 4000) / 8 for _ in range(3))
        sizes = chance.uniform(1, 260), chance.uniform(1, 40)
        copies = [(x % 100 + 100 * i, y % 100 + 100 * j)
                  for i, j in itertools.product(range(-3, 4), repeat=2)]
        expected = [copy for copy in copies if box_overlaps_area(*copy, angle, *sizes, 100)]
        assert places(exact.send("shape a 0", x, y, angle, "box", *sizes)) == expected
        generous = places(loose.send("shape a 0", x, y, angle, "box", *sizes))
        assert set(generous) >= set(expected)
        extra += len(generous) - len(expected)
    assert extra > 0


def test_other_messages_pass_through_and_ghosts_do_not(pd):
    wrap = pd.box("torus.wrap 10 10")
    for message in [("remove", "a"), ("remove", "*", 2), ("clear",), ("jump", "a", 1)]:
        assert wrap.send(*message) == [message]
    assert wrap.send("list 3 remove a 1") == [("remove", "a", 1)]
    assert wrap.send("ghost a 0 0 0 0 circle 1") == []


def test_feeding_the_position_back_keeps_the_numbers_small(pd):
    box, wrap = pd.box("obb -pos 5 5"), pd.box("torus.wrap 10 10")
    box.connect(wrap).connect(box, outlet=1, inlet=1)
    assert [box.send("forward 7")[0][3] for _ in range(4)] == [12, 9, 16, 13]
