"""How the file of [collide.edit] keeps the changes made on site. See test_edit_model.py too."""

import re
import shutil
from pathlib import Path

import pytest
from test_edit import drag, saved
from tuio_packets import tuio_bundle
from world_helpers import changes, disc, shapes, warnings

SCENES = Path(__file__).with_name("scenes")
EDITOR = "collide.edit w zone door -radius 5 -file plan.txt"
NEW_ZONE = '<circle cx="100" cy="300" r="10"/>\n</g>'
DRAWN = {("door", 0): (30, 30), ("zone", 1): (100, 200), ("zone", 2): (200, 200),
         ("zone", 3): (310, 210)}
EDITED = {("zone", 0): (50, 350), ("zone", 1): (110.25, 210), ("zone", 3): (310, 210)}


class Room:
    """A drawing, a world and an editor, in a patch that can be opened again."""

    def __init__(self, pd):
        self.pd, self.patch, self.file = pd, None, pd.folder / "plan.txt"
        self.drawing = Path(shutil.copy(SCENES / "plan.svg", pd.folder))
        self.open()

    def open(self, editor=EDITOR, drawing="plan.svg"):
        if self.patch:
            self.patch.close()
        (self.pd.folder / "plan.pd").write_text(f"""#N canvas 0 0 400 400 12;
#X obj 0 0 {editor};
#X obj 0 30 shape.svg {drawing};
#X obj 0 60 collide.world w -rate 0;
#X connect 1 0 2 0;
""")
        self.patch = self.pd.open(self.pd.folder / "plan.pd")
        self.edit, self.svg, self.world = (box.tap() for box in self.patch.boxes())
        return self.places()

    def places(self):
        self.pd.wait()
        return {shape[:2]: shape[2:4] for shape in shapes(self.world)}

    def make_edits(self):
        drag(self.edit, (100, 200), (110.25, 210))
        self.edit.send("add zone 50 350 ellipse 30 12.5")
        for point in [(200, 200), (30, 30)]:
            drag(self.edit, point)
            self.edit.send("delete")

    def draw_new_zone(self):
        self.drawing.write_text(self.drawing.read_text().replace("</g>", NEW_ZONE))


@pytest.fixture
def room(pd):
    room = Room(pd)
    room.make_edits()
    return room


def test_the_file_is_a_scene_with_a_mark_on_each_body(room):
    assert re.sub(r"x[0-9a-f]{12}", "SUM", room.file.read_text()).splitlines() == [
        "version 2;", "shape zone 1 110.25 210 0 circle 30;", "changed zone 1 SUM;",
        "shape zone 3 310 210 0 poly 6 -30 -30 30 -30 30 -10 -10 -10 -10 30 -30 30;",
        "drawn zone 3 SUM;", "shape zone 0 50 350 0 ellipse 30 12.5;", "added zone 0;",
        "deleted door 0 SUM;", "deleted zone 2 SUM;"]


def test_opening_the_patch_again_does_not_write_the_file(room):
    before = room.file.stat().st_ino, room.file.read_text()
    assert room.open() == EDITED
    assert (room.file.stat().st_ino, room.file.read_text()) == before


def test_a_drawing_that_is_sent_again_starts_and_ends_no_note(room):
    for body_id, x in enumerate([135, 200]):
        disc(room.world, "visitor", body_id, x, 210)
    assert changes(room.world.send("bang")) == [("begin", "visitor", 0, "zone", 1)]
    room.world.take()
    room.svg.send("bang")
    room.world.send("bang")
    room.places()
    assert changes(room.world.take()) == []


@pytest.mark.parametrize("there, back", [("fit 200 200", "fit"), ("only door", "only"),
                                         ("name other", "name")])
def test_the_changes_outlast_each_setting_of_the_drawing(room, there, back):
    room.svg.send(there)
    assert {key: room.places()[key] for key in [("zone", 0), ("zone", 1)]} == {
        ("zone", 0): (50, 350), ("zone", 1): (110.25, 210)}
    room.svg.send(back)
    assert room.places() == EDITED == room.open()


def test_unchanged_bodies_outlast_a_clear_too(pd, world):
    edit = pd.box(EDITOR)
    for body_id in range(4):
        disc(world, "zone", body_id, 20 * body_id)
    edit.send("add zone 0 50 circle 5")
    five = saved(pd)
    world.send("clear")
    assert edit.send("add zone 0 90 circle 5")[-1] == ("changed", "zone", 5)
    edit.send("undo")
    assert saved(pd) == five and len(five) == 5 and shapes(world) == []


def test_an_added_body_gives_its_id_to_a_new_shape_of_the_drawing(pd, room):
    room.edit.send("add zone 300 300 circle 5")
    room.edit.send("add zone 350 300 circle 5")
    room.draw_new_zone()
    places = room.open()
    assert (places["zone", 4], places["zone", 5]) == ((100, 300), (350, 300))
    assert "now zone 5" in warnings(pd)[0] and room.open() == places


def test_revert_gives_bodies_back_to_the_drawing_and_can_be_undone(room):
    room.open()
    drag(room.edit, (110, 210))
    assert room.edit.send("revert") == [("changed", "zone", 1)] and room.edit.send("revert") == []
    for key in ("zone 0", "zone 2", "door 0"):
        room.edit.send(f"revert {key}")
    assert room.places() == DRAWN and "changed" not in room.file.read_text()
    for _ in range(4):
        room.edit.send("undo")
    assert room.open() == EDITED


def test_the_file_stands_in_for_a_drawing_that_is_missing(pd, room):
    assert room.open(drawing="") == EDITED
    room.edit.send("revert zone 1")
    assert "has not sent" in pd.take_error()


def test_a_new_editor_does_not_take_the_changes_for_the_drawing(room):
    room.edit.delete()
    room.patch.box(EDITOR)
    assert room.places() == EDITED
    room.svg.send("bang")
    assert room.places() == EDITED == room.open()


def test_another_file_replaces_the_changes_and_a_new_one_takes_them_over(pd, room):
    room.edit.send("file copy.txt")
    room.edit.send("revert door 0")
    room.edit.send("add zone 5 5 circle 1")
    room.edit.send("file plan.txt")
    assert room.places() == EDITED
    room.edit.send("file copy.txt")
    assert room.places() == {**EDITED, ("door", 0): (30, 30), ("zone", 2): (5, 5)}


def test_a_scene_that_is_read_counts_as_a_drawing(pd, room):
    (pd.folder / "other.txt").write_text("".join(
        f"shape zone {body_id} 1 {body_id} 0 circle 1;" for body_id in (1, 2, 7)))
    room.world.send("read other.txt")
    assert room.places() == {("zone", 0): (50, 350), ("zone", 1): (110.25, 210),
                             ("zone", 7): (1, 7)}


def test_without_a_file_the_drawing_wins(pd):
    room = Room(pd)
    room.open("collide.edit w -radius 5")
    room.make_edits()
    room.edit.send("revert door 0")
    assert room.places() == {**EDITED, ("door", 0): (30, 30)}
    room.svg.send("bang")
    assert room.places() == {**DRAWN, ("zone", 0): (50, 350)}


def test_a_wired_object_takes_its_body_back_only_by_moving(pd, world):
    box, edit = pd.box("obb 9 9 -name zone"), pd.box(EDITOR)
    box.connect(world)
    box.send("pos 0 0")
    drag(edit, (0, 0), (50, 0))
    for text, x in [("bang", 50), ("pos 7 0", 7), ("bang", 7)]:
        box.send(text)
        assert shapes(world)[0][2] == x


def test_editors_share_their_edits_and_can_share_a_file(pd, world):
    zones, doors = (pd.box(f"collide.edit w {group} -file plan.txt") for group in ("zone", "door"))
    for edit, group in [(zones, "zone"), (doors, "door"), (pd.box("collide.edit w"), "zone")]:
        edit.send(f"add {group} 0 0 circle 5")
    assert [line.split()[1:3] for line in saved(pd)] == [
        ["zone", "0"], ["zone", "1"], ["door", "0"]]


def test_each_save_holds_what_happened_to_the_world_and_the_file_since_the_last(pd, world):
    for id in range(4):
        disc(world, "zone", id, 100 * id)
    edit = pd.box("collide.edit w zone -file plan.txt")
    edit.send("add zone 0 500 circle 5")
    reader, file = pd.box("collide.world reader -rate 0"), pd.folder / "plan.txt"
    for number, text in enumerate(["pos zone 1 100 0.125", "shape zone 2 200 0 0 box 3 4",
                                   "remove zone 0", "shape zone 9 50 50 0 circle 1",
                                   "wrap 150 150", "pos zone 9 60 60"]):
        world.send(text)
        if number % 2:
            file.write_text(file.read_text() + f"shape door {number} 0 0 0 circle 1;\n")
        edit.send("nudge 1 0")
        reader.send("read plan.txt")
        found = shapes(reader)
        assert [shape for shape in found if shape[0] == "zone"] == shapes(world)
        assert len(found) == len(shapes(world)) + (number + 1) // 2
    # A body whose checksum was stale would now count as changed.
    edit.send("file plan.txt")
    edit.send("add zone 0 70 circle 5")
    assert "changed" not in file.read_text()


@pytest.mark.parametrize("source", ["shape.tuio", "shape.trace", "collide.emit", "alive"])
def test_what_comes_and_goes_is_not_saved(pd, world, source):
    edit = pd.box("collide.edit w -radius 0.1 -file plan.txt")
    text, message = {
        "shape.tuio": (source, ("list", *tuio_bundle(1, {1: (0.5, 0.5)}))),
        "shape.trace": ("shape.trace 2 2 -min 1", ("list", 1, 1, 1, 1)),
        "collide.emit": ("collide.emit w ball circle 1", ("list", 0.5, 0.5)),
        "alive": ("t a", ("shape visitor 3 0.5 0.5 0 circle 1",))}[source]
    box = pd.box(text)
    if source != "collide.emit":
        box.connect(world)
    world.send("alive visitor 3")
    box.send(*message)
    assert source == "alive" or drag(edit, (0.5, 0.5)) == []
    edit.send("add zone 50 0 circle 5")
    assert len(shapes(world)) == 2 and saved(pd) == ["shape zone 0 50 0 0 circle 5"]


def test_a_file_of_the_second_release_means_what_it_meant_and_then_follows_the_drawing(pd):
    room = Room(pd)
    shutil.copy(SCENES / "second-release-edits.txt", room.file)
    assert room.open() == EDITED
    assert "lacks 2 of the patch's bodies" in warnings(pd)[0]
    assert room.file.read_bytes() == (SCENES / "second-release-edits.txt").read_bytes()
    room.svg.send("bang")
    drag(room.edit, (50, 350))
    for text in ("nudge 1 0", "undo"):
        room.edit.send(text)
    room.draw_new_zone()
    assert room.open() == {**EDITED, ("zone", 4): (100, 300)}


def test_a_scene_of_the_first_release_is_kept_whole(pd, world):
    shutil.copy(SCENES / "first-release.txt", pd.folder / "plan.txt")
    edit = pd.box("collide.edit w -file plan.txt")
    for text in ("add zone 0 0 circle 1", "undo"):
        edit.send(text)
    assert [line + ";" for line in saved(pd)] == (
        (SCENES / "first-release.txt").read_text().splitlines())
    assert len(shapes(world)) == 8


def test_a_visitor_in_an_old_file_goes_when_its_tracker_is_heard(pd, world):
    (pd.folder / "plan.txt").write_text("shape cursor 0 0 0 0 circle 1;\n")
    edit, tuio = pd.box("collide.edit w -file plan.txt"), pd.box("shape.tuio")
    tuio.connect(world)
    pd.wait()
    for fingers in ({1: (0.5, 0.5)}, {}):
        tuio.send("list", *tuio_bundle(-1, fingers))
    edit.send("add zone 0 0 circle 5")
    assert saved(pd) == ["shape zone 0 0 0 0 circle 5"]


def test_a_file_that_is_changed_by_hand_counts_as_changed_on_site(room):
    text = room.file.read_text()
    room.file.write_text(text.replace("zone 3 310", "zone 3 320") + "shape zone 9 1 2 0 circle 3;")
    assert room.open() == {**EDITED, ("zone", 3): (320, 210), ("zone", 9): (1, 2)}
    room.file.write_text(re.sub("shape zone 3.*|deleted door.*", "", text))
    assert set(room.open()) == {("door", 0), ("zone", 0), ("zone", 1)}


def test_the_file_as_people_save_it(room):
    text = room.file.read_text()
    for name, variant in {
            "windows": "\ufeff" + text.replace("\n", "\r\n"), "old mac": text.replace("\n", "\r"),
            "case": text.upper().replace("ZONE", "zone").replace("DOOR", "door"),
            "no semicolons": text.replace(";", ""), "one line": text.replace("\n", ""),
            "spaces": text.replace(" ", " \t "), "comments": text.replace(";", "; # note"),
            "sorted": "\n".join(sorted(text.splitlines()))}.items():
        room.file.write_bytes(variant.encode())
        room.drawing.write_text((SCENES / "plan.svg").read_text())
        room.draw_new_zone()
        assert room.open() == {**EDITED, ("zone", 4): (100, 300)}, name
