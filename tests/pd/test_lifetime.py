"""Objects come and go, and answer each other, at the worst moments. No note may hang.

`make test-memory` runs these under valgrind, which also sees what a lucky run survives.
"""

import pytest

from orchestra import BOXES, STAR, WIRES, Orchestra, open_notes
from screen import Screen

ANSWERS = ["clear", "remove * *", "bang", "flush", "dump", "pos 105 100", "id 7", "up 0 0 0",
           f"shape extra 1 100 100 0 {STAR}"]


def assert_silence(orchestra, *survivors):
    orchestra.fall_silent()
    listeners = {*orchestra.boxes.values(), *survivors}
    messages = orchestra.pd.take()
    assert any(message[0] == "begin" for message in messages)
    assert {note for note in open_notes(messages) if note[0] in listeners} == set()


def limiter(patch, count):
    """A [spigot] that shuts for good after so many messages."""
    spigot = patch.box("spigot 1")
    counter = spigot.connect(patch.box("bang")).connect(patch.box("float"))
    counter.connect(patch.box("+ 1")).connect(counter, inlet=1)
    counter.connect(patch.box("<", count)).connect(spigot, inlet=1)
    return spigot


def control_outlets(box):
    return [4] if box.class_name == "collide~" else range(box.outlets)


def test_the_orchestra_uses_every_outlet(pd):
    orchestra = Orchestra(pd)
    heard = {(message.box, message.outlet) for message in pd.messages}
    outlets = {(box, outlet) for box in orchestra.boxes.values() for outlet in control_outlets(box)}
    assert outlets - heard == set()
    assert {box.class_name for box, _ in open_notes(pd.messages)} == {
        "collide", "collide.watch", "collide.world"}
    assert_silence(orchestra)


@pytest.mark.parametrize("name", BOXES)
def test_every_outlet_answered_with_changes_to_everything(pd, name):
    orchestra = Orchestra(pd)
    box = orchestra[name]
    answers = pd.message(", ".join(ANSWERS))
    for sink in dict.fromkeys([name, "world", "obb", "pair", "drag"]):
        answers.connect(orchestra[sink])
    for outlet in control_outlets(box):
        orchestra.fall_silent()
        gate = box.connect(limiter(pd, 1), outlet)
        gate.connect(pd.box("bang")).connect(answers)
        orchestra.play()
        assert gate.take()
        box.disconnect(gate, outlet)
    assert_silence(orchestra)
    pd.take_errors()  # not every object knows every answer


@pytest.mark.parametrize("name", BOXES)
def test_every_outlet_wired_straight_back(pd, name):
    orchestra = Orchestra(pd)
    box = orchestra[name]
    for outlet in control_outlets(box):
        box.connect(box, outlet)
        orchestra.play()
        box.disconnect(box, outlet)
    assert_silence(orchestra)
    pd.take_errors()  # loops are cut, and most objects do not know their own output


@pytest.mark.parametrize("name", BOXES)
def test_retyping_and_deleting(pd, name):
    orchestra = Orchestra(pd)
    orchestra.retype(name)
    orchestra.play()
    orchestra.delete(name)
    orchestra.play()
    assert_silence(orchestra)
    assert all("no world" in error or "missing" in error for error in pd.take_errors())


def test_closing_a_patch_ends_its_contacts_elsewhere(pd):
    watch = pd.box("collide.watch w * -voices 4")
    patch = pd.new_patch()
    Orchestra(patch)
    assert watch in {box for box, _ in open_notes(pd.messages)}
    patch.close()
    pd.wait(0)
    assert open_notes(watch.take()) == set()


@pytest.mark.parametrize("outlet", range(6))
def test_a_watch_elsewhere_clears_the_patch_of_the_world_that_is_calling_it(pd, outlet):
    watch = pd.box("collide.watch w * -voices 4")
    later_watch = pd.box("collide.watch w *")
    inner = pd.box("pd inner").inside()
    orchestra = Orchestra(inner)
    orchestra.fall_silent()
    watch.connect(pd.message("; pd-inner clear"), outlet)
    for name in ("obb", "circle"):
        orchestra.send(name, "bang")
    pd.wait(100)
    assert inner.boxes() == []
    assert open_notes(watch.take() + later_watch.take()) == set()


def test_a_world_clears_the_patch_of_its_listeners_and_bodies(pd):
    world = pd.box("collide.world w")
    inner = pd.box("pd inner").inside()
    for name in ("watch", "obb", "circle", "ellipse", "drag", "query", "monitor"):
        inner.box(BOXES[name])
    world.connect(pd.message("; pd-inner clear"))
    pd.wait(100)
    assert [event[0] for event in world.take()] == ["begin"] * 3 + ["end"] * 3


@pytest.mark.parametrize("fate", ["resize 1", "resize 100000", "delete"])
def test_arrays_change_while_they_are_in_use(pd, fate):
    arrays = pd.box("pd arrays").inside()
    arrays.array("xs", [0, 30, 8, 0])
    arrays.array("ys", [0, 0, 8, 30])
    change = pd.message("; pd-arrays clear" if fate == "delete" else f"; xs {fate} ; ys {fate}")
    world, poly = pd.box("collide.world w -rate 0"), pd.box("shape.poly -to w")
    for number in range(4):
        world.send("shape ball", number, 500, 500, 0, "circle", 1)
    poly.connect(change)
    world.send("poses ball xs ys")
    poly.send("array xs ys")
    assert poly.send("bang")[0][6:] == ("poly", 4, 0, 0, 30, 0, 8, 8, 0, 30)
    assert [event[0] for event in world.send("bang")] == ["begin"] * 4
    world.send("poses ball xs ys")
    poly.send("array xs ys 1")
    assert len(pd.take_errors()) == (2 if fate == "delete" else 0)


def test_the_editor_cuts_pastes_and_undoes_every_object(tmp_path):
    names = list(BOXES)
    lines = ["#N canvas 0 0 800 600 12", *(f"#X obj 20 20 {text}" for text in BOXES.values())]
    lines += [f"#X connect {names.index(source)} 0 {names.index(sink)} {inlet}"
              for source, sink, inlet in WIRES]
    (tmp_path / "all.pd").write_text("".join(f"{line};\n" for line in lines))
    # Since Pd 0.56, pasting goes through the GUI's clipboard.
    with Screen() as screen, screen.start_pd(tmp_path) as pd:
        watch = pd.box("collide.watch w obb circle")
        patch = pd.open(tmp_path / "all.pd")
        pd.send("pd", "dsp 1")
        for edit in ["vis 1", "editmode 1", "selectall", "cut", "undo", "redo", "paste"]:
            patch.tell(edit)
            screen.run(0.1)
        screen.wait_for(patch.boxes)
        pd.wait(100)
        patch.close()
        pd.wait(0)
        assert watch.take(1) == [(1,), (0,)] * 3


@pytest.mark.parametrize("action, speaks", [(0, True), (1, False), (2, False), (1234.5, True)])
def test_a_pasted_box_loads_whatever_number_pd_happens_to_pass(pd, action, speaks):
    box = pd.box("obb 4 2 -pos 1 1", loadbang=False)
    assert bool(box.send("loadbang", action)) == speaks


def test_views_come_and_go_while_they_are_showing(tmp_path):
    with Screen() as screen, screen.start_pd(tmp_path) as pd:
        patch = pd.new_patch()
        patch.tell("vis 1")
        orchestra = Orchestra(patch)
        for name in ("view", "monitor", "world", "obb"):
            pd.poll(0.05)
            orchestra.play()
            orchestra.retype(name)
        for message in ("vis 0", "vis 1", "zoom 2"):
            patch.tell(message)
            orchestra.play()
            pd.poll(0.05)
        assert_silence(orchestra)
        orchestra.play()
        patch.close()
        pd.poll(0.05)
