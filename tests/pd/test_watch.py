"""[collide.watch], and the promise that no listener is left with a hung note."""

from itertools import permutations

import pytest
from world_helpers import (BANG, EVENTS, GAP, GATE, HIT, VOICES, answer, changes, disc, follow,
                           near, touching_pair)

BEGIN = ("begin", "a", 1, "b", 2)
END = ("end", "a", 1, "b", 2)


def with_outlets(messages):
    return [(message.outlet, message) for message in messages]


def test_outlets_fire_right_to_left_in_the_order_of_the_arguments(pd, world):
    watch = pd.box("collide.watch w b a -voices 2")
    disc(world, "a", 1, 0)
    disc(world, "b", 2, 18)
    pd.wait(100)
    world.send("pos b 2 8 0")
    world.send("bang")
    assert with_outlets(watch.take()) == [
        (VOICES, near(0, 1, 2, 1, 100, 4, 0)),
        (EVENTS, near("begin", "b", 2, "a", 1, 4, 0, -1, 0, -2, 100)), (EVENTS, ("count", 1)),
        (GAP, near(-2)), (HIT, near(100, 4, 0, 2, 1)), (GATE, (1,)), (BANG, ("bang",))]
    pd.wait(30)
    world.send("remove a")
    assert with_outlets(watch.take()) == [
        (VOICES, near(0, 0, 2, 1, 100, 4, 0)), (EVENTS, near("end", "b", 2, "a", 1, 30)),
        (EVENTS, ("count", 0)), (GATE, (0,))]


def test_which_pairs_the_arguments_select(pd, world):
    cases = {
        "": "a1a2 a1b1 a2b1", "*": "a1a2 a1b1 a2b1", "a": "a1a2 a1b1 a2b1", "b": "b1a1 b1a2",
        "a a": "a1a2", "a 2": "a2a1 a2b1", "a 2 b": "a2b1", "b a 2": "b1a2", "b 1 a 1": "b1a1",
        "a * b": "a1b1 a2b1", "b * 2": "b1a2", "b * * 2": "b1a2", "* 2 * 1": "a2a1 a2b1",
        "* * b *": "a1b1 a2b1", "c": ""}
    watches = {text: pd.box(f"collide.watch w {text}") for text in cases}
    for name, body_id in [("a", 1), ("a", 2), ("b", 1)]:
        disc(world, name, body_id, 0)
    world.send("bang")
    late_watches = {text: pd.box(f"collide.watch w {text}") for text in cases}
    pd.wait(0)
    for group in (watches, late_watches):
        heard = {text: " ".join("".join(map(str, event[1:])) for event in changes(watch.take()))
                 for text, watch in group.items()}
        assert heard == cases


def test_the_gate_is_high_while_any_pair_is_open(pd, world):
    watch = pd.box("collide.watch w a b")
    disc(world, "b", 3, -8)
    touching_pair(world)
    world.send("remove b 2")
    assert (watch.take(GATE), len(watch.take(BANG))) == ([(1,)], 2)
    world.send("remove b 3")
    assert watch.take(GATE) == [(0,)]
    assert [event[1] for event in watch.take(EVENTS) if event[0] == "count"] == [1, 2, 1, 0]


def test_stay_is_the_watchs_own_choice(pd, world):
    quiet, watch = pd.box("collide.watch w"), pd.box("collide.watch w b a")
    world.send("stay 1")
    watch.send("stay 1")
    touching_pair(world)
    assert [event[0] for event in watch.take(EVENTS)] == ["begin", "count", "stay"]
    world.send("bang")
    assert watch.take(EVENTS) == [near("stay", "b", 2, "a", 1, 4, 0, -1, 0, -2, 0)]
    assert [event[0] for event in quiet.take(EVENTS)] == ["begin", "count"]


def test_the_least_gap_comes_while_open_or_near(pd, world):
    plain, keen = pd.box("collide.watch w a b"), pd.box("collide.watch w a b -near 20")
    disc(world, "a", 1, 0)
    disc(world, "b", 3, -35)
    disc(world, "c", 0, 0)
    for x in (40, 25, 7, 40):
        disc(world, "b", 2, x)
        world.send("bang")
    assert (plain.take(GAP), keen.take(GAP)) == ([near(-3)], [near(15), near(-3), (20,)])
    plain.send("near 26")
    world.send("bang")
    assert plain.take(GAP) == [near(25)]


def test_a_step_has_one_gap_however_many_pairs_begin(pd, world):
    watch = pd.box("collide.watch w a b")
    disc(world, "b", 3, -7)
    touching_pair(world)
    world.send("bang")
    assert watch.take(GAP) == [near(-3), near(-3)]


def test_debounce_holds_the_gate_and_not_the_events(pd, world):
    watch = pd.box("collide.watch w -debounce 50 80")
    touching_pair(world)
    for delay, text in [(20, "flush"), (10, "bang"), (100, "flush"), (10, "bang"), (60, "flush")]:
        pd.wait(delay)
        world.send(text)
    pd.wait(500)
    assert [(gate[0], gate.time) for gate in watch.take(GATE)] == [near(1, 80), near(0, 280)]
    assert len(watch.take(BANG)) == 1 and len(changes(watch.take(EVENTS))) == 6
    watch.send("debounce 0 0")
    world.send("bang")
    assert watch.take(GATE) == [(1,)]


def test_a_loop_through_a_debounced_gate_is_cut(pd, world):
    watch = pd.box("collide.watch w -debounce 5 0")
    touching_pair(world)
    watch.connect(pd.message("flush, bang"), BANG).connect(world)
    answer(watch, "begin", "flush, bang", world, EVENTS)
    pd.wait(6)
    assert any("feedback loop" in error for error in pd.take_errors())
    assert follow(set(), watch.take(EVENTS)) == follow(set(), world.take())


def test_voices_are_shared_out_and_the_oldest_is_stolen(pd, world):
    watch = pd.box("collide.watch w visitor zone -voices 2")
    disc(world, "zone", 9, 0, radius=100)

    def enter(visitor):
        disc(world, "visitor", visitor, 20 * visitor)
        world.send("bang")
        return [note[:3] for note in watch.take(VOICES)]

    def leave(visitor):
        world.send("remove visitor", visitor)
        return [note[:3] for note in watch.take(VOICES)]

    assert enter(1) + enter(2) == [(0, 1, 1), (1, 1, 2)]
    assert enter(3) == [(0, 0, 1), (0, 1, 3)]
    assert leave(1) == []
    assert leave(3) + enter(4) == [(0, 0, 3), (0, 1, 4)]
    assert [note[:3] for note in watch.send("voices 1")] == [(1, 0, 2)]
    watch.take()
    assert leave(2) + leave(4) == [(0, 0, 4)]


def test_a_free_voice_rests_as_long_as_it_can(pd, world):
    watch = pd.box("collide.watch w -voices 3")
    for _ in range(4):
        touching_pair(world)
        world.send("flush")
    assert [note[0] for note in watch.take(VOICES) if note[1]] == [0, 1, 2, 0]


def test_a_watch_made_just_before_a_step_hears_one_begin(pd, world):
    watch = pd.box("collide.watch w")
    touching_pair(world)
    pd.wait(0)
    assert changes(watch.take()) == [BEGIN]


def test_a_watch_ignores_the_end_of_what_it_never_began(pd, world):
    touching_pair(world)
    watch = pd.box("collide.watch w")
    world.send("clear")
    pd.wait(0)
    assert watch.take() == []


def test_bad_messages(pd, world):
    watch = pd.box("collide.watch w")
    for text, cause in [("bang", "no such"), ("stay", "missing"), ("near -1", "D"),
                        ("debounce 1", "OFF"), ("voices 2", "-voices"), ("near 1 2", "too many")]:
        assert watch.send(text) == []
        error = pd.take_error()
        assert error.startswith(f"collide.watch: {text.split()[0]}: ") and cause in error


# No hung notes

def retype_world(scene):
    scene["world"].delete()
    world = scene["world"].pd.box("collide.world w -rate 0")
    world.send("ignore a b")
    world.send("bang")


ENDINGS = {
    "remove": lambda scene: scene["world"].send("remove a 1"),
    "clear": lambda scene: scene["world"].send("clear"),
    "flush": lambda scene: scene["world"].send("flush"),
    "ignore": lambda scene: scene["world"].send("ignore b a"),
    "alive": lambda scene: scene["world"].send("alive a"),
    "read": lambda scene: scene["world"].send("read far.txt"),
    "new name": lambda scene: scene["tied"].send("name c"),
    "new id": lambda scene: scene["tied"].send("id 5"),
    "new id on a wire": lambda scene: scene["wired"].send("id 5"),
    "deleted shape": lambda scene: scene["tied"].delete(),
    "deleted shape on a wire": lambda scene: scene["wired"].delete(),
    "deleted world": lambda scene: scene["world"].delete(),
    "retyped world": retype_world,
}
PARTS = {"world": "collide.world w -rate 0 {flags}", "watch": "collide.watch w -voices 1",
         "tied": "shape.circle 5 -name a -id 1 -pos 0 0 -to w",
         "wired": "shape.circle 5 -name b -id 2"}


def build(pd, order, flags=""):
    """A patch with one open contact, made in the given order."""
    scene = {part: pd.box(PARTS[part].format(flags=flags)) for part in order}
    scene["wired"].connect(scene["world"])
    scene["wired"].send("pos 8 0")
    pd.wait(5)
    scene["world"].send("bang")
    pd.wait(20)
    return scene


@pytest.mark.parametrize("flags", ["", "-exact"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_whatever_ends_a_contact_every_listener_hears_it_at_once(pd, ending, flags):
    (pd.folder / "far.txt").write_text("shape a 1 500 0 0 circle 5;")
    scene = build(pd, PARTS, flags)
    ENDINGS[ending](scene)
    moment = pd.now
    pd.wait(100)
    watch = scene["watch"]
    for listener in [watch] if "world" in ending else [watch, scene["world"]]:
        events = [event for event in listener.take(EVENTS if listener is watch else 0)
                  if event[0] != "count"]
        assert changes(events) == [BEGIN, END]
        assert events[1].time == pytest.approx(moment, abs=1e-9)
    assert watch.take(GATE) == [(1,), (0,)]
    assert [note[1] for note in watch.take(VOICES)] == [1, 0]


def test_every_order_of_creation_and_deletion(pd):
    for creation in permutations(PARTS):
        for deletion in permutations(["world", "tied", "wired"]):
            scene = build(pd, creation)
            for part in deletion:
                scene[part].delete()
            pd.wait(0)
            assert changes(scene["watch"].take()) == [BEGIN, END], (creation, deletion)
            scene["watch"].delete()
            pd.take()


def test_a_retyped_world_ends_its_contacts_before_the_new_one_begins_them(pd, world):
    watch = pd.box("collide.watch w")
    touching_pair(world)
    world.delete()
    touching_pair(pd.box("collide.world w -rate 0"))
    pd.wait(0)
    assert changes(watch.take()) == [BEGIN, END, BEGIN]


@pytest.mark.parametrize("victim", ["collide.watch w", "collide.world w -rate 0"])
def test_a_listener_or_the_world_may_be_deleted_during_a_send(pd, victim):
    first = pd.box("collide.watch w")
    room = pd.box("pd room").inside()
    doomed = room.box(victim)
    last = pd.box("collide.watch w")
    is_world = "world" in victim
    world = doomed if is_world else pd.box("collide.world w -rate 0")
    answer(first, "begin", "clear", pd.box("send pd-room"), EVENTS)
    disc(world, "a", 0, 16)
    touching_pair(world)
    heard = changes(last.take())
    assert heard == changes(first.take()) and heard[0][0] == "begin"
    assert len(follow(set(), heard)) == (0 if is_world else 2)


def test_a_listener_may_be_made_during_a_send(pd, world):
    room = pd.box("pd room").inside()
    answer(world, "begin", "obj 0 0 collide.watch w", pd.box("send pd-room"))
    touching_pair(world)
    newcomer = room.find("collide.watch")
    pd.wait(0)
    world.send("clear")
    assert changes(newcomer.take()) == [BEGIN, END]


def test_closing_a_patch_with_events_pending(pd):
    watch = pd.box("collide.watch w")
    other = pd.new_patch()
    world = other.box("collide.world w -exact -rate 10")
    other.box("collide.watch w -debounce 500 500")
    touching_pair(world)
    disc(world, "c", 0, 100)
    world.send("velocity c 0 -1000 0")
    pd.wait(101)
    other.close()
    pd.wait(1000)
    assert changes(watch.take()) == [BEGIN, END]


def test_stay_is_a_flag_too(pd, world):
    watch = pd.box("collide.watch w -stay")
    touching_pair(world)
    assert [event[0] for event in watch.take(EVENTS)] == ["begin", "count", "stay"]
