"""[collide]."""

import itertools
import math
import random

from pytest import approx

BANG, GATE, HIT, GAP, EVENTS = range(5)


def with_wall(pd, flags=""):
    """B is a wall whose left face is at x = 10."""
    pair = pd.box("collide " + flags)
    pair.send("shape wall 2 20 0 0 box 20 100", inlet=1)
    return pair


def ball(pair, x, y=0):
    return pair.send("shape ball 1", x, y, 0, "circle", 2)


def words(messages):
    return [message[0] for message in messages if message.outlet == EVENTS]


def by_outlet(messages):
    return [(message.outlet, message) for message in messages]


def test_a_contact_at_each_outlet_from_right_to_left(pd):
    pair = with_wall(pd)
    names = ("ball", 1, "wall", 2)
    assert by_outlet(ball(pair, 4, 3)) == [
        (EVENTS, ("apart", *names, 8, 3, 1, 0, 4, 0)), (GAP, (4,))]
    pd.wait(100)
    assert by_outlet(ball(pair, 9, 3)) == [
        (EVENTS, ("begin", *names, 10.5, 3, 1, 0, -1, 50)), (GAP, (-1,)),
        (HIT, (50, 10.5, 3, 1, 2)), (GATE, (1,)), (BANG, ("bang",))]
    assert [message[0] for message in pair.send("bang")] == ["stay", -1]
    pd.wait(250)
    assert by_outlet(ball(pair, 7, 3)) == [
        (EVENTS, ("end", *names, 250)), (EVENTS, ("apart", *names, 9.5, 3, 1, 0, 1, 0)),
        (GAP, (1,)), (GATE, (0,))]


def test_crossed_bars_hit_and_touching_is_a_hit(pd):
    pair = pd.box("collide")
    pair.send("shape b 0 0 0 0 box 100 400", inlet=1)
    assert words(pair.send("shape a 0 0 0 0 box 400 100")) == ["begin"]
    assert words(ball(with_wall(pd), 8)) == ["begin"]


def test_the_right_inlet_tests_only_when_hot(pd):
    pair = with_wall(pd)
    ball(pair, 0)
    assert pair.send("shape wall 2 0 0 0 circle 1", inlet=1) == []
    pair.send("hot 1")
    assert words(pair.send("list shape wall 2 0 0 0 circle 1", inlet=1)) == ["begin"]


def test_release_holds_the_contact(pd):
    pair = with_wall(pd, "-release 3")
    assert [words(ball(pair, x)) for x in (6, 8, 5.5, 4.5, 6)] == [
        ["apart"], ["begin"], ["stay"], ["end", "apart"], ["apart"]]


def test_whatever_ends_a_contact_sends_one_end(pd):
    for message, inlet in [
        ("remove ball", 0), ("remove wall 2", 1), ("remove wall", 0), ("remove * *", 0),
        ("clear", 0), ("clear", 1), ("flush", 0), ("shape wall 3 20 0 0 box 20 100", 1),
    ]:
        pair = with_wall(pd)
        ball(pair, 9)
        pd.wait(7)
        assert pair.send("remove ball 2") + pair.send("remove other") == []
        assert pair.send(message, inlet=inlet) == [("end", "ball", 1, "wall", 2, 7), (0,)]
        assert pair.send("flush") == []


def test_a_contact_lasts_through_a_new_geometry_but_not_a_new_id(pd):
    pair = with_wall(pd)
    ball(pair, 9)
    assert words(pair.send("shape ball 1 9 0 0 box 4 4")) == ["stay"]
    assert words(pair.send("shape ball 2 9 0 0 box 4 4")) == ["end", "begin"]
    assert pair.take(GATE) == [(1,), (0,), (1,)]


def test_a_missing_shape_and_ghosts_are_mentioned_once(pd):
    def warnings():
        return [line for line in pd.console if "collide: warning" in line]

    late = pd.box("collide -wrap 100 100")
    ball(late, 0)
    late.send("shape wall 0 0 0 0 circle 1", inlet=1)
    assert late.send("ghost ball 1 0 0 0 circle 2") == []
    pd.wait(1)
    assert warnings() == []
    lonely = pd.box("collide")
    for _ in range(3):
        assert ball(lonely, 0) + lonely.send("ghost ball 1 0 0 0 circle 2") == []
        pd.wait(1)
    assert len(warnings()) == 2
    assert "-wrap" in warnings()[0] and "right inlet" in warnings()[1]


def test_seams_against_brute_force(pd):
    pair = pd.box("collide -wrap -50 0 50 80")
    chance = random.Random(2)
    hits = 0
    for index in range(200):
        ax, ay, bx, by, angle = (chance.randrange(-3000, 3000) / 8 for _ in range(5))
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        gaps = []
        for i, j in itertools.product(range(-2, 2), repeat=2):
            x, y = (ax - bx) % 100 + 100 * i, (ay - by) % 80 + 80 * j
            u, v = abs(x * cosine + y * sine) - 30, abs(y * cosine - x * sine) - 8
            gaps.append(math.hypot(max(u, 0), max(v, 0)) + min(max(u, v), 0) - 9)
        pair.send("shape b", index, bx, by, angle, "box", 60, 16, inlet=1)
        event, gap = pair.send("shape a 0", ax, ay, 0, "circle", 9)[:2]
        assert gap == (approx(min(gaps), abs=1e-4),)
        assert event[0] == ("begin" if min(gaps) <= 0 else "apart")
        assert -50 <= event[5] < 50 and 0 <= event[6] < 80
        hits += event[0] == "begin"
    assert 20 < hits < 180


def test_a_sweep_catches_a_pass_but_not_a_jump_or_a_wrap(pd):
    pair = with_wall(pd, "-sweep")
    ball(pair, 0)
    pair.take()
    pd.wait(100)
    sent = ball(pair, 50)
    assert words(sent) == ["begin", "end", "apart"]
    assert pair.take(HIT) == [approx((500, 10, 0, 1, 2), abs=1e-3)]
    assert pair.take(GATE) == [(1,), (0,)] and pair.take(GAP) == [(18,)]
    pair.send("jump ball 1")
    assert words(ball(pair, 0)) == ["apart"]
    pair.send("wrap 0 -100 60 100")
    assert words(ball(pair, 55)) == ["apart"]
    pair.send("wrap 0 0")
    pair.send("sweep 0")
    assert words(ball(pair, 0)) == ["apart"]


def test_a_jump_has_no_speed(pd):
    pair, disc = with_wall(pd), pd.box("shape.circle 2")
    disc.connect(pair)
    disc.send("0 0")
    pd.wait(10)
    disc.send("jump 9 0")
    assert pair.take(HIT)[0][0] == 0


def play(pd, pair, script):
    start = pd.now
    for moment, x in script:
        pd.wait_until(start + moment)
        ball(pair, x)
    pd.wait(1000)
    return [(round(message.time - start, 3), message.outlet, message[0])
            for message in pair.take() if message.outlet <= HIT]


def test_debounce_waits_out_chatter(pd):
    script = [(0, 9), (10, 0), (20, 9), (30, 9), (100, 0), (120, 9), (200, 0)]
    assert play(pd, with_wall(pd, "-debounce 15 40"), script) == [
        (35, HIT, approx(900)), (35, GATE, 1), (35, BANG, "bang"), (240, GATE, 0)]
    assert play(pd, with_wall(pd, "-debounce 0 40"), script) == [
        (0, HIT, 0), (0, GATE, 1), (0, BANG, "bang"), (240, GATE, 0)]


def test_turning_debounce_off_frees_a_waiting_gate(pd):
    pair = with_wall(pd, "-debounce 0 1000")
    ball(pair, 9)
    ball(pair, 0)
    assert pair.send("debounce 0 0") == [(0,)]
