"""Saved poses go back to the shape objects that they came from, whatever their default ids."""

import pytest
from world_helpers import shapes

PAD = "obb 20 20 -name pad -pos 0 0 -to w"
SMALL, MIDDLE, LARGE = (PAD.replace("20 20", size) for size in ("5 5", "10 10", "30 30"))
SAVED_X = {"a": 100, "b": 200, "c": 300}

# Each is the patch as it is saved and as it is opened again: a label, a text and a place a box.
TWINS = [("a", PAD, 10), ("b", PAD, 20), ("c", PAD, 30)]
UNLIKE = [("a", SMALL, 10), ("b", MIDDLE, 20), ("c", LARGE, 30)]
PATCHES = {
    "a twin is deleted": (TWINS, TWINS[1:]),
    "a twin is made again": (TWINS, TWINS[1:] + TWINS[:1]),
    "a twin is added": (TWINS, [("new", PAD, 40)] + TWINS),
    "a twin is replaced": (TWINS, [("new", SMALL, 40)] + TWINS[1:]),
    "the twins are moved": (TWINS, [(label, text, y + 5) for label, text, y in TWINS]),
    "all are remade elsewhere": (UNLIKE, [(label, text, 90) for label, text, _ in UNLIKE[::-1]]),
    "one is retyped": (TWINS, TWINS[1:] + [("a", SMALL, 10)]),
    "one is moved and given its id": (UNLIKE, [("a", SMALL + " -id 0", 70)] + UNLIKE[:0:-1]),
}


def open_patch(pd, boxes, *others):
    lines = [f"#X obj 10 {y} {text};" for _, text, y in boxes]
    lines += [f"#X obj 300 10 {text};" for text in others]
    (pd.folder / "pads.pd").write_text("\n".join(["#N canvas 0 0 400 400 12;", *lines, ""]))
    patch = pd.open(pd.folder / "pads.pd")
    pd.wait()
    return patch, {label: box.tap() for (label, _, _), box in zip(boxes, patch.boxes())}


def assert_each_has_its_own(pads):
    found = {label: box.send("bang")[-1][3] for label, box in pads.items()}
    assert found == {label: SAVED_X.get(label, 0) for label in pads}


def save_by_write(pd, world, boxes):
    patch, pads = open_patch(pd, boxes)
    for label, box in pads.items():
        box.send("pos", SAVED_X[label], 0)
    world.send("write scene.txt")
    patch.close()


@pytest.mark.parametrize("case", PATCHES)
def test_read_gives_each_object_its_own_pose(pd, world, case):
    save_by_write(pd, world, PATCHES[case][0])
    _, pads = open_patch(pd, PATCHES[case][1])
    world.send("read scene.txt")
    assert sorted(shape[2] for shape in shapes(world)) == [100, 200, 300]
    assert_each_has_its_own(pads)


@pytest.mark.parametrize("case", list(PATCHES)[:6])
def test_so_does_a_read_before_the_objects_are_made(pd, world, case):
    save_by_write(pd, world, PATCHES[case][0])
    world.send("read scene.txt")
    assert_each_has_its_own(open_patch(pd, PATCHES[case][1])[1])
    assert sorted(shape[2] for shape in shapes(world) if shape[2]) == [100, 200, 300]


@pytest.mark.parametrize("case", PATCHES)
def test_so_does_the_editors_file(pd, case):
    others = ("collide.world w", "collide.edit w -radius 1 -file plan.txt")
    patch, pads = open_patch(pd, PATCHES[case][0], *others)
    edit = patch.find("collide.edit")
    for label, box in pads.items():
        box.send("pos 0 50")
        for text in ("down 0 0 50", "up 0 0 50", f"nudge {SAVED_X[label]} 0"):
            edit.send(text)
    patch.close()
    assert_each_has_its_own(open_patch(pd, PATCHES[case][1], *others)[1])


def test_copies_of_an_abstraction_are_told_apart_by_their_own_boxes(pd, world):
    (pd.folder / "pad.pd").write_text(f"#N canvas 0 0 99 99 12;\n#X obj 0 0 {PAD};\n")
    copies = [(label, "pad", y) for label, _, y in TWINS]
    patch, pads = open_patch(pd, copies)
    for label, box in pads.items():
        box.inside().find("obb").send("pos", SAVED_X[label], 0)
    world.send("write scene.txt")
    patch.close()
    _, pads = open_patch(pd, copies[::-1])
    world.send("read scene.txt")
    assert_each_has_its_own({label: box.inside().find("obb") for label, box in pads.items()})


def test_objects_with_ids_are_saved_as_plain_shapes(pd, world):
    pd.box(PAD + " -id 4")
    world.send("write scene.txt")
    assert (pd.folder / "scene.txt").read_text() == "shape pad 4 0 0 0 box 20 20;\n"
