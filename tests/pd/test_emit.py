"""[collide.emit]: ids, streams, lives, sizes, and filling a space."""

import itertools
import math

import numpy
import pytest
from pytest import approx

from physics import states_of
from world_helpers import answer, ask, changes, disc, shapes, status, warnings

RING = "cut 2 circle 60 circle 50"
MARACA = f"or 2 {RING} line 2 9 66 0 200 0"
BOWL = "line 4 2 -60 -50 -40 50 40 50 60 -50"


def made(emitter, text):
    """Sends a message, and returns the ids of the bodies that it made."""
    return [body_id for body_id, in ask(emitter, text)]


def ids(world, name="b"):
    return sorted(shape[1] for shape in shapes(world) if shape[0] == name)


def places(world, name="b"):
    return states_of(world, name)[:, :2]


def is_free_of_contacts(world):
    return changes(ask(world, "bang")) == []


# Single bodies and their ids

def test_a_bang_and_a_list_each_make_one_free_body(pd, world):
    emitter = pd.box("collide.emit w b box 4 2 -from 10 20 -velocity 3 -4")
    assert made(emitter, "bang") == [0] and made(emitter, "-5 6") == [1]
    assert shapes(world) == [("b", 0, 10, 20, 0, "box", 4, 2), ("b", 1, -5, 6, 0, "box", 4, 2)]
    world.send("gravity 0 100")
    for _ in range(60):
        pd.wait(1000 / 60)
        world.send("bang")
    assert states_of(world, "b")[0] == approx([13, 20 - 4 + 50, 0, 3, 96, 0], abs=0.3)


def test_with_no_arguments_it_makes_balls_in_the_world_with_no_name(pd):
    world = pd.box("collide.world")
    pd.box("collide.emit").send("bang")
    assert shapes(world) == [("ball", 0, 0, 0, 0, "circle", 10)]


def test_each_body_takes_the_lowest_id_whoever_adds_and_removes(pd, world):
    emitters = [pd.box("collide.emit w b circle 1") for _ in range(2)]
    random = numpy.random.default_rng(1)
    used = set()
    for action, body_id in zip(random.random(700), random.integers(-3, 150, 700).tolist()):
        if action < 0.45:
            lowest = next(each for each in itertools.count() if each not in used)
            assert made(emitters[body_id % 2], "bang") == [lowest]
            used.add(lowest)
        elif action < 0.6:
            disc(world, "b", body_id, 0)
            used.add(body_id)
        else:
            world.send("remove b", body_id)
            used.discard(body_id)
    assert ids(world) == sorted(used)


@pytest.mark.parametrize("way", ["clear", "delete"])
def test_only_its_own_bodies_go_and_their_contacts_end(pd, world, way):
    emitter = pd.box("collide.emit w b circle 5")
    for x in (0, 100, 200):
        emitter.send(x, 0)
    world.send("remove b 1")
    disc(world, "b", 1, 8)
    assert changes(ask(world, "bang")) == [("begin", "b", 0, "b", 1)]
    emitter.send("clear") if way == "clear" else emitter.delete()
    pd.wait(0)
    assert changes(world.take()) == [("end", "b", 0, "b", 1)]
    assert ids(world) == [1]


def test_past_max_the_oldest_goes_and_the_ids_stay_below_max(pd, world):
    emitter = pd.box("collide.emit w b circle 1 -max 3")
    assert [made(emitter, f"{x} 0")[0] for x in range(7)] == [0, 1, 2, 0, 1, 2, 0]
    world.send("remove b 2")
    assert made(emitter, "7 0") == [2]
    assert sorted(places(world)[:, 0]) == [4, 6, 7]
    emitter.send("max 1")
    assert places(world).tolist() == [[7, 0]]


def test_its_bodies_are_never_saved(pd, world):
    emitter = pd.box("collide.emit w b circle 1 -from 0 0 99 99 -rate 100")
    emitter.send("fill 3")
    pd.wait(50)
    world.send("remove b 1")
    disc(world, "b", 1, 0)
    for message in ("write scene.txt", "clear", "read scene.txt"):
        world.send(message)
    assert ids(world) == [1]


def test_the_default_max_is_a_thousand(pd, world):
    pd.box("collide.emit w b circle 1 -rate 20000")
    pd.wait(100)
    assert status(world) == (1000, 0)


# Time

@pytest.mark.parametrize("world_rate", [0, 60])
def test_a_stream_keeps_exact_time_whatever_the_steps(pd, world_rate):
    emitter = pd.box("collide.emit w b circle 1 -rate 7")
    pd.box("collide.world w -rate", world_rate)
    pd.wait(3001)
    assert [message.time for message in emitter.take()] == approx(numpy.arange(1, 22) * 1000 / 7)


def test_a_stream_that_is_faster_than_the_steps_is_evenly_spaced(pd):
    world = pd.box("collide.world w")
    world.send("ignore * *")
    pd.box("collide.emit w b circle 0.1 -rate 500 -velocity 1000 0")
    pd.wait(201)
    assert numpy.diff(sorted(places(world)[:, 0])) == approx(99 * [2], abs=1e-3)


def test_a_slider_on_the_rate_does_not_hold_the_stream_back(pd, world):
    emitter = pd.box("collide.emit w b circle 1")
    for step in range(101):
        emitter.send("rate", 10 if step % 2 else 30)
        pd.wait(10)
    emitter.send("rate 0")
    pd.wait(1000)
    assert len(emitter.take()) == 20


def test_a_life_ends_on_time_and_is_not_inherited_with_the_id(pd, world):
    emitter = pd.box("collide.emit w b circle 5 -life 100")
    disc(world, "wall", 0, 0)
    emitter.send("bang")
    pd.wait(70)
    world.send("remove b 0")
    emitter.send("bang")
    ask(world, "bang")
    pd.wait(1000)
    [end] = world.take()
    assert (end[0], end.time) == ("end", approx(170)) and ids(world) == []


def test_a_new_life_holds_for_the_bodies_that_are_there(pd, world):
    emitter = pd.box("collide.emit w b circle 5 -rate 10")
    pd.wait(1050)
    emitter.send("life 300")
    assert ids(world) == [7, 8, 9]


def test_the_rate_and_the_life_follow_the_timescale(pd):
    world = pd.box("collide.world w -timescale 0.5")
    emitter = pd.box("collide.emit w b circle 1 -rate 10 -life 450")
    pd.wait(2050)
    assert len(emitter.take()) == 10 and len(ids(world)) == 5
    world.send("timescale 0")
    pd.wait(5000)
    assert emitter.take() == [] and len(ids(world)) == 5
    world.send("timescale 2")
    pd.wait(1000)
    assert len(emitter.take()) == 20


def test_a_stream_waits_for_its_world_and_starts_afresh_in_the_next(pd):
    emitter = pd.box("collide.emit w b circle 1 -rate 10 -max 4")
    assert made(emitter, "bang") == []
    assert "there is no [collide.world w]" in warnings(pd)[0]
    for _ in range(2):
        pd.wait(5000)
        world = pd.box("collide.world w")
        disc(world, "b", 1, 50)
        pd.wait(550)
        assert [body_id for body_id, in emitter.take()] == [0, 2, 3, 4, 0]
        world.delete()


# Chance

def test_places_velocities_and_sizes_are_spread_evenly(pd, world):
    pd.box("collide.emit w b box 10 20 -from 30 0 10 50 -velocity 100 0 -spread 8 -vary 0.5"
           " -rate 100000 -max 2000 -seed 3")
    pd.wait(21)
    x, y, _, vx, vy, _ = states_of(world, "b").T
    width, height = numpy.array([shape[6:] for shape in shapes(world)]).T
    assert height == approx(2 * width)
    for share in [(x - 10) / 20, y / 50, ((vx - 100) ** 2 + vy ** 2) / 64, (width - 5) / 10,
                  numpy.arctan2(vy, vx - 100) / (2 * math.pi) + 0.5]:
        assert 0 <= share.min() and share.max() <= 1.0001
        assert numpy.sort(share) == approx(numpy.linspace(0, 1, 2000), abs=0.05)


def test_any_geometry_varies_about_its_position(pd, world):
    pd.box("collide.emit w b poly 3 10 0 20 0 10 10 -vary 1").send("bang")
    [(*_, word, a, b, c, d, x, y, kind, count)] = [shape[:14] for shape in shapes(world)]
    assert (word, b, c, d, x, y, kind, count) == ("map", 0, 0, a, 0, 0, "poly", 3) and 0 < a < 2


def test_a_seed_gives_the_numbers_of_splitmix64(pd, world):
    def splitmix64(state):
        while True:
            bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
            bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
            yield (bits ^ bits >> 31) / 2**64

    _, x, y = itertools.islice(splitmix64(42), 3)
    emitter = pd.box("collide.emit w b circle 1 -from 0 0 1 1 -seed 42")
    for message in ("bang", "seed 42", "bang"):
        emitter.send(message)
    assert places(world) == approx(numpy.array(2 * [[x, y]]))


def test_two_emitters_with_no_seed_differ(pd, world):
    for _ in range(2):
        pd.box("collide.emit w b circle 1 -from 0 0 100 100").send("bang")
    first, second = places(world)
    assert all(first != second)


# fill

@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
@pytest.mark.parametrize("geometry, count", [
    ("circle 5", 30), ("circle 5", 110), ("box 10 5", 190), ("poly 3 10 0 20 0 10 10", 80),
    ("line 2 0 0 0 10 0", 200), ("circle 0", 200),
])
def test_fill_keeps_the_bodies_apart_and_in_the_area(pd, world, scale, geometry, count):
    emitter = pd.box("collide.emit w b map", scale, 0, 0, scale, 0, 0,
                     *[word if word.isalpha() else float(word) for word in geometry.split()])
    emitter.send("from 0 0", 100 * scale, 100 * scale)
    assert made(emitter, f"fill {count}") == list(range(count))
    assert is_free_of_contacts(world) and warnings(pd) == []
    assert 0 <= places(world).min() and places(world).max() <= 100 * scale
    assert places(world).mean(axis=0) == approx([50 * scale] * 2, rel=0.25)


def test_fill_avoids_what_is_solid_and_nothing_else(pd, world):
    world.send("shape rock 0 25 50 0 box 50 120")
    world.send("shape mist 0 75 50 0 box 50 120")
    world.send("bounce b rock 1")
    world.send("bounce b b 1")
    emitter = pd.box("collide.emit w b circle 3 -from 0 0 100 100 -vary 0.5")
    assert len(made(emitter, "fill 25") + made(emitter, "fill 25")) == 50
    assert {event[3] for event in changes(ask(world, "bang")) if event[1] == "b"} == {"mist"}


def test_fill_keeps_bodies_apart_across_the_seams(pd, world):
    world.send("wrap 100 100")
    count = len(made(pd.box("collide.emit w b circle 5 -from 0 0 100 100"), "fill 200"))
    assert 80 <= count <= 115 and is_free_of_contacts(world)


@pytest.mark.parametrize("walls, is_inside", [
    ([RING], lambda x, y: math.hypot(x, y) < 47),
    ([MARACA], lambda x, y: math.hypot(x, y) < 47),
    (["line 5 0 -50 -50 50 -50 50 50 -50 50 -50 -50"], lambda x, y: max(abs(x), abs(y)) < 47),
    ([f"line 2 1 {side}" for side in ("-49 -50 49 -50", "50 -49 50 49", "49 50 -49 50",
                                      "-50 49 -50 -49")], lambda x, y: max(abs(x), abs(y)) < 46),
    ([BOWL], lambda x, y: -54 < y < 45 and abs(x) < 50 - y / 5),
    ([f"map 1 0 0 1 {x} 0 {RING}" for x in (-300, 300)],
     lambda x, y: math.hypot(abs(x) - 300, y) < 47),
], ids=["ring", "maraca", "closed line", "four walls", "open bowl", "two jars"])
@pytest.mark.parametrize("count", [20, 170])
def test_fill_finds_the_inside_of_a_container(pd, world, walls, is_inside, count):
    for index, geometry in enumerate(walls):
        world.send(f"shape jar {index} 500 300 0 {geometry}")
    world.send("bounce b * 1")
    world.send("ignore jar jar")
    assert len(made(pd.box("collide.emit w b circle 3"), f"fill {count} jar")) == count
    assert all(is_inside(x - 500, y - 300) for x, y in places(world))
    assert is_free_of_contacts(world)


def test_fill_takes_the_area_of_a_zone_that_is_not_solid(pd, world):
    disc(world, "zone", 0, 200, radius=40)
    assert len(made(pd.box("collide.emit w b circle 2"), "fill 60 zone")) == 60
    distances = numpy.hypot(*(places(world) - [200, 0]).T)
    assert distances.min() < 15 and 30 < distances.max() < 40


def test_fill_says_how_many_fit_but_does_not_repeat_itself(pd, world):
    emitter = pd.box("collide.emit w b box 10 10 -from 0 0 95 95")
    assert len(made(emitter, "fill 500")) == 100
    assert made(emitter, "clear") == [] and len(made(emitter, "fill 500")) == 100
    emitter.send("max 50")
    assert len(made(emitter, "fill 1000000")) == 50
    fit, allowed = warnings(pd)
    assert "only 100 of 500 bodies fit" in fit and "only 50 of" in allowed and "max" in allowed


# Mistakes and feedback

def test_bad_messages_change_nothing(pd, world):
    emitter = pd.box("collide.emit w b circle 1 -from 5 5 -max 2")
    for message, cause in [
        ("1", "no such message"), ("1 2 3", "too many"), ("1 x", "Y"), ("fill", "N"),
        ("fill -1", "N"), ("fill 1.5", "whole"), ("fill 2e6", "N"), ("fill 1 2", "NAME"),
        ("fill 2 nowhere", "no bodies"), ("fill 1 a b", "too many"), ("chain 2 0 0 1", "Y1"),
        ("chain 2 1 1 1 1", "no length"), ("chain 3 0 0 9 9", "max"), ("from 1", "2 or 4"),
        ("from 1 2 3", "2 or 4"), ("from 1 2 3 x", "Y1"), ("rate -1", "N"), ("rate 1e6", "100000"),
        ("velocity 1", "VY"), ("velocity 1 2 3", "too many"), ("spread -1", "S"),
        ("vary 1.5", "F"), ("life -1", "MS"), ("max 0", "N"), ("seed 0.5", "whole"),
        ("clear 1", "too many"),
    ]:
        assert emitter.send(message) == [], message
        assert cause in pd.take_error(), message
        pd.wait(5000)
    emitter.send("bang")
    assert shapes(world) == [("b", 0, 5, 5, 0, "circle", 1)]
    assert states_of(world, "b").tolist() == [[5, 5, 0, 0, 0, 0]]


def test_bad_arguments_give_one_error_and_no_object(pd):
    for text in ["w *", "w 1", "w b blob", "w b circle", "w b circle 1 2", "w b circle 1 -max 0",
                 "w b circle 1 -from 1", "w b circle 1 -fill 3", "w b circle 9e8 -vary 1"]:
        assert pd.try_box(f"collide.emit {text}") is None, text
        assert pd.take_error().startswith("collide.emit: "), text


def test_a_body_that_is_too_large_for_the_torus_does_not_cost_the_oldest(pd, world):
    emitter = pd.box("collide.emit w b box 140 140 -max 1 -seed 1")
    world.send("wrap 10 10")
    emitter.send("bang")
    emitter.send("vary 1")
    while emitter.send("bang"):
        pass
    assert "copies" in pd.take_error() and ids(world) == [0]


def test_the_patch_can_answer_an_id_and_an_event(pd, world):
    emitter = pd.box("collide.emit w b circle 1")
    emitter.connect(pd.message("velocity b $1 0 0 90")).connect(world)
    answer(world, "left", "5 5", emitter)
    world.send("bounds 10 10")
    emitter.send("50 50")
    pd.wait(10)
    world.send("bang")
    assert states_of(world, "b").tolist() == [[5, 5, 0, 0, 0, 90]]


def test_an_id_that_makes_another_body_is_stopped_as_a_loop(pd, world):
    emitter = pd.box("collide.emit w b circle 1 -max 10")
    emitter.connect(pd.box("t b")).connect(emitter)
    emitter.send("bang")
    assert "feedback loop" in pd.take_error() and len(ids(world)) == 10


def test_an_id_may_delete_the_world(pd):
    patch = pd.new_patch()
    patch.box("namecanvas doomed")
    patch.box("collide.world w")
    emitter = pd.box("collide.emit w b circle 1 -rate 100000")
    emitter.connect(pd.message("; doomed clear"))
    pd.wait(50)
    assert patch.boxes() == [] and len(emitter.take()) == 25
    assert all("doomed" in error for error in pd.take_errors())


def test_the_end_of_a_life_may_delete_the_emitter(pd, world):
    patch = pd.new_patch()
    patch.box("namecanvas doomed")
    emitter = patch.box("collide.emit w b circle 1 -life 10")
    disc(world, "wall", 0, 0)
    emitter.send("bang")
    world.send("bang")
    pd.wait(5)
    emitter.send("50 0")
    world.connect(pd.message("; doomed clear"))
    pd.wait(6)
    assert patch.boxes() == [] and ids(world) == []
