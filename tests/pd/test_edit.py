"""[collide.edit], by messages and with a real mouse. Its geometry is in tests/core/test_edit.c."""

import math
import os
import subprocess

import pytest
from pytest import approx

from harness import Pd, atoms_of
from screen import BLACK, RED, WHITE

pytest_plugins = ["studio"]

BOX = "shape zone 0 100 100 0 box 80 60"
TRIANGLE = "shape zone 1 300 100 0 poly 3 0 0 80 0 0 60"


def bodies(world):
    """The pose and geometry of each body, by name and id."""
    return {message[1:3]: message[3:] for message in world.send("dump") if message[0] == "shape"}


def body(text):
    return approx(tuple(atoms_of(text)), abs=1e-3)


def drag(edit, start, stop=None):
    stop = stop or start
    return [*edit.send("down 0", *start), *edit.send("drag 0", *stop), *edit.send("up 0", *stop)]


def saved(pd):
    lines = (pd.folder / "plan.txt").read_text().splitlines()
    return [line.rstrip(";") for line in lines if line.startswith("shape")]


@pytest.fixture
def edit(pd, world):
    world.send(BOX)
    world.send(TRIANGLE)
    box = pd.box("collide.edit w zone door -radius 5 -file plan.txt")
    pd.wait()
    return box


def test_a_click_selects_and_a_drag_moves_only_the_named_groups(pd, world, edit):
    world.send("shape visitor 0 100 100 0 circle 5")
    assert drag(edit, (100, 100), (101, 100)) == [("select", "zone", 0)]
    assert not (pd.folder / "plan.txt").exists()
    assert drag(edit, (100, 100), (110, 130)) == [("changed", "zone", 0)]
    assert saved(pd) == ["shape zone 0 110 130 0 box 80 60", TRIANGLE]


def test_the_top_body_is_picked_unless_it_covers_another_whole(world, edit):
    for text in ["zone 2 130 100 0 box 80 60", "zone 3 0 0 0 line 2 0 0 90 200 90",
                 "zone 4 300 100 0 box 190 190"]:
        world.send(f"shape {text}")
    for point, expected in [((120, 110), 2), ((87, 110), 0), ((120, 93), 3), ((320, 115), 1)]:
        drag(edit, (900, 900))
        assert drag(edit, point) == [("select", "zone", expected)]


def test_each_command_is_saved_and_can_be_undone_and_redone(pd, edit):
    drag(edit, (100, 100))
    scenes = [[BOX, TRIANGLE]]
    for command, key in [("nudge 1 -2", ("zone", 0)), ("duplicate", ("zone", 2)),
                         ("add door 5 6 circle 7", ("door", 0)), ("delete", ("door", 0))]:
        assert edit.send(command)[-1] == ("changed", *key)
        scenes.append(saved(pd))
    assert scenes[3] == ["shape zone 0 101 98 0 box 80 60", TRIANGLE,
                         "shape zone 2 111 108 0 box 80 60", "shape door 0 5 6 0 circle 7"]
    for command, order in [("undo", scenes[-2::-1]), ("redo", scenes[1:])]:
        for scene in order:
            edit.send(command)
            assert saved(pd) == scene
        assert edit.send(command) == []


@pytest.mark.parametrize("message, cause", [
    ("add visitor 0 0 circle 5", "visitor"), ("add zone 0 0", "GEOMETRY"), ("nudge 1", "DY"),
    ("add zone 0 0 blob 5", "blob"), ("radius -1", "R"), ("delete", "too few points"),
])
def test_a_bad_message_changes_nothing(pd, world, edit, message, cause):
    drag(edit, (320, 115))
    drag(edit, (380, 100))
    before = bodies(world)
    assert edit.send(message) == []
    assert cause in pd.take_error() and bodies(world) == before


def test_locking_ends_the_drag_and_ignores_the_mouse_and_the_selection(world, edit):
    edit.send("down 0 100 100")
    edit.send("drag 0 110 100")
    assert edit.send("lock 1") == [("changed", "zone", 0)]
    assert [*edit.send("drag 0 0 0"), *drag(edit, (110, 100), (0, 0)), *edit.send("delete")] == []
    assert bodies(world)["zone", 0] == body("110 100 0 box 80 60")
    edit.send("lock 0")
    assert edit.send("nudge 1 0") == [("changed", "zone", 0)]


def test_a_second_finger_does_not_disturb_the_first(world, edit):
    for message in ["down 1 100 100", "down 2 320 115", "drag 2 0 0", "up 2 0 0", "up 1 100 120"]:
        edit.send(message)
    assert edit.take() == [("select", "zone", 0), ("changed", "zone", 0)]
    assert bodies(world)["zone", 0] == body("100 120 0 box 80 60")


def test_a_contact_lasts_through_an_edit_and_its_undoing(world, edit):
    world.send("shape visitor 0 100 100 0 circle 5")
    assert [event[0] for event in world.send("bang")] == ["begin"]
    drag(edit, (100, 100))
    drag(edit, (140, 130), (160, 150))
    assert bodies(world)["zone", 0] == body("110 110 0 box 100 80")
    assert world.send("bang") == [] and edit.send("undo") and world.send("bang") == []
    edit.send("delete")
    assert world.take(0)[-1][0] == "end"


def test_the_handles_of_a_body_across_a_seam_are_picked_where_they_show(world, edit):
    world.send("wrap 400 400")
    world.send("pos zone 0 390 10")
    drag(edit, (10, 390))
    drag(edit, (30, 380), (50, 370))
    assert bodies(world)["zone", 0] == body("0 5 0 box 100 70")


def test_the_body_of_a_shape_object_is_only_moved_and_turned(pd, world, edit):
    box = pd.box("obb 80 60 -name door -id 0 -pos 100 300 -to w")
    drag(edit, (100, 300))
    drag(edit, (139, 329), (149, 329))
    drag(edit, (110, 252.5), (200, 300))
    assert box.send("bang") == [body("shape door 0 110 300 90 box 80 60")]
    for command in ["delete", "duplicate"]:
        edit.send(command)
        assert "shape object" in pd.take_error()
    edit.send("undo")
    assert box.send("bang") == [body("shape door 0 110 300 0 box 80 60")]


def test_a_falling_body_is_held_while_it_is_dragged(pd, world, edit):
    world.send("velocity zone 0 0 100")
    edit.send("down 0 100 100")
    pd.wait(100)
    world.send("bang")
    assert bodies(world)["zone", 0] == body("100 100 0 box 80 60")


@pytest.mark.parametrize("loss", ["remove zone 0", "clear", "world", "edit"])
def test_anything_may_be_removed_during_a_drag(pd, world, edit, loss):
    drag(edit, (100, 100))
    edit.send("down 0 140 130")
    edit.send("drag 0 150 150")
    boxes = {"world": world, "edit": edit}
    boxes[loss].delete() if loss in boxes else world.send(loss)
    if loss != "edit":
        assert [*edit.send("drag 0 9 9"), *edit.send("up 0 9 9"), *edit.send("undo")] == []
    assert not (pd.folder / "plan.txt").exists()


def test_an_edit_may_cause_another(pd, world, edit):
    edit.connect(pd.box("route select")).connect(pd.message("nudge 5 0")).connect(edit)
    edit.send("add door 0 0 circle 9")
    assert saved(pd)[-1] == "shape door 0 5 0 0 circle 9"


DRAWING = """<svg viewBox="0 0 400 400">
<rect id="door" x="10" y="10" width="40" height="40"/><g id="zone">{}</g></svg>"""


def open_drawing(pd, element):
    """The editor is made first, so that its place in the patch cannot help its file to win."""
    (pd.folder / "plan.svg").write_text(DRAWING.format(element))
    (pd.folder / "plan.pd").write_text("""#N canvas 0 0 400 400 12;
#X obj 0 0 collide.edit w zone door -radius 5 -file plan.txt;
#X obj 0 30 shape.svg plan.svg;
#X obj 0 60 collide.world w;
#X connect 1 0 2 0;
""")
    patch = pd.open(pd.folder / "plan.pd")
    pd.wait()
    return patch, patch.find("collide.edit"), patch.find("collide.world")


def test_the_file_beats_the_drawing_even_where_a_group_was_emptied(pd):
    element = '<circle cx="200" cy="200" r="50"/>'
    patch, edit, world = open_drawing(pd, element)
    drag(edit, (200, 200), (210, 200))
    drag(edit, (30, 30))
    edit.send("delete")
    patch.close()
    patch, edit, world = open_drawing(pd, element)
    assert bodies(world) == {("zone", 1): body("210 200 0 circle 50")}
    world.delete()
    world = patch.box("collide.world w")
    pd.wait(50)
    assert list(bodies(world)) == [("zone", 1)]


CURVE = " ".join(f"{200 + 100 * math.cos(i * math.tau / 300):.3f},"
                 f"{200 + 100 * math.sin(i * math.tau / 300):.3f}" for i in range(300))


@pytest.mark.parametrize("element, corner", [
    (f'<polygon points="{CURVE}"/>', (300, 200)),
    (f'<polygon points="{CURVE}" stroke="red" stroke-width="2"/>', (301, 200)),
    ('<path d="M100 100L300 200L100 300Z" stroke="red" stroke-width="4"/>', (301, 200)),
    ('<path d="M100 100L300 200L100 300Z" transform="matrix(1 0 0 -1 0 400)"/>', (300, 200)),
    ('<clipPath id="c"><rect x="150" width="250" height="400"/></clipPath>'
     '<path d="M100 100L300 200L100 300Z" clip-path="url(#c)"/>', (300, 200)),
], ids=["curve", "stroked curve", "stroked", "mirrored", "clipped"])
def test_a_point_of_a_drawing_is_pulled_out_with_no_spike(pd, element, corner):
    patch, edit, _ = open_drawing(pd, element)
    query = patch.box("collide.query w zone")

    def covers(*point):
        return query.send("point", *point)[0] == (1,)

    assert not covers(310, 200)
    drag(edit, (200, 200))
    drag(edit, corner, (corner[0] + 30, 200))
    assert covers(327, 200) and covers(310, 205) and covers(310, 195) and not covers(335, 200)
    assert covers(155, 200) and not covers(95, 200)


def test_a_file_that_cannot_be_read_is_never_overwritten(pd, world):
    path = pd.folder / "plan.txt"
    path.write_text("shape zone 0 oops;\n")
    edit = pd.box("collide.edit w -file plan.txt")
    pd.wait()
    assert "plan.txt: line 1" in pd.take_error()
    assert edit.send("add zone 0 0 circle 5")[-1] == ("changed", "zone", 0)
    assert "not saved" in pd.take_error() and "oops" in path.read_text()
    path.unlink()
    edit.send("nudge 1 0")
    assert saved(pd) == ["shape zone 0 1 0 0 circle 5"]


def test_a_file_that_is_a_pipe_is_refused_and_does_not_stall_pd(pd, world):
    os.mkfifo(pd.folder / "plan.txt")
    pd.box("collide.edit w -file plan.txt")
    pd.wait()
    assert "not an ordinary file" in pd.take_error()


def test_other_groups_in_the_file_are_written_back_as_they_were(pd, world):
    wall = "shape wall 0 50 0 0 box 10 10"
    path = pd.folder / "plan.txt"
    path.write_text(f"{wall};\n{BOX};\n")
    edit = pd.box("collide.edit w zone -file plan.txt")
    pd.wait()
    world.send("shape wall 0 70 0 0 circle 1")
    edit.send("add zone 0 0 circle 5")
    assert saved(pd) == [BOX, "shape zone 1 0 0 0 circle 5", wall]
    edit.send("undo")
    assert saved(pd) == [BOX, wall]
    path.unlink()
    edit.send("redo")
    assert saved(pd) == [BOX, "shape zone 1 0 0 0 circle 5"]


def test_an_edit_in_the_instant_of_loading_adds_to_the_file(pd, world):
    (pd.folder / "plan.txt").write_text(BOX + ";\n")
    pd.box("collide.edit w -file plan.txt").send("add zone 0 0 circle 5")
    assert saved(pd) == [BOX, "shape zone 1 0 0 0 circle 5"]


def test_a_crash_while_the_file_is_written_leaves_the_old_one(tmp_path):
    """The system kills a process that writes past its limit on the size of files."""
    (tmp_path / "plan.txt").write_text(BOX + ";\n")
    with pytest.raises(AssertionError, match="ended with status -25"), Pd(tmp_path) as pd:
        pd.box("collide.world w")
        edit = pd.box("collide.edit w -file plan.txt")
        subprocess.run(["prlimit", f"--pid={pd.process.pid}", "--fsize=2000", "--core=0"],
                       check=True)
        edit.send("add zone 0 0 poly 300 " + CURVE.replace(",", " "))
    assert (tmp_path / "plan.txt").read_text() == BOX + ";\n"


def test_the_keys_in_the_help_work_only_once_switched_on(pd):
    keys = pd.open("help/collide.edit-help.pd").find("pd keys").inside()
    edit = keys.find("collide.edit")
    drag(edit, (200, 140))
    for is_on in (0, 1):
        keys.find("tgl").send(is_on)
        for state, name in [(1, "Right"), (0, "Right"), (1, "a"), (1, "Up")]:
            pd.send("#keyname", "list", state, name)
    assert list(bodies(keys.find("collide.world")).values()) == [body("202 138 0 box 120 80")]


# With a real mouse


@pytest.fixture(params=["shape.view", "shape.gem",
                        "shape.gem -corners 0.9 0.1 0.1 0.1 0.1 1 0.9 1"])
def stage(request, studio):
    """A picture that is wired to an editor, the world, the editor, and a map to pixels."""
    name, _, flags = request.param.partition(" ")
    picture = studio.picture(name, f"2 1 -world e {flags}")
    world = picture.patch.box("collide.world e")
    edit = picture.box.connect(picture.patch.box("collide.edit e"))
    picture.send("color * * 1 0 0")

    def pixel(x, y):
        return (round(180 - 80 * x), round(10 + 90 * y)) if flags else (
            round(100 * x), round(100 * y))

    return picture, world, edit, pixel


def test_the_mouse_sizes_and_turns_a_box_by_handles_that_show(stage):
    picture, world, edit, pixel = stage
    world.send("shape a 0 1 0.6 0 box 0.6 0.4")
    picture.wait_for(RED, pixel(1, 0.6))
    picture.drag(pixel(1, 0.6))
    picture.wait_for(WHITE, *(pixel(x, y) for x in (0.7, 1.3) for y in (0.4, 0.6, 0.8)))
    picture.drag(pixel(1.3, 0.8), pixel(1.4, 0.8), pixel(1.5, 0.9))
    picture.wait_for(WHITE, pixel(1.5, 0.9))
    assert bodies(world)["a", 0] == body("1.1 0.65 0 box 0.8 0.5")
    column = picture.where(WHITE)[:pixel(1.1, 0.3)[1], pixel(1.1, 0)[0] - 2].nonzero()[0]
    picture.drag((pixel(1.1, 0)[0], int(column.mean())), pixel(1.9, 0.65))
    picture.screen.wait_for(lambda: bodies(world)["a", 0][2] == approx(90, abs=2))
    edit.send("lock 1")
    picture.screen.wait_for(lambda: picture.count(WHITE) < 5)


def test_the_mouse_adds_and_moves_points(stage):
    picture, world, _, pixel = stage
    world.send("shape a 0 0 0 0 poly 3 0.5 0.3 1.5 0.3 0.5 0.7")
    picture.drag(pixel(0.7, 0.45))
    picture.wait_for(WHITE, pixel(1.5, 0.3), pixel(0.5, 0.7))
    assert picture.color(*pixel(1.2, 0.6)) == BLACK
    picture.drag(pixel(1, 0.5), pixel(1.4, 0.8))
    picture.drag(pixel(0.5, 0.3), pixel(0.3, 0.2))
    picture.wait_for(RED, pixel(1.2, 0.6))
    assert bodies(world)["a", 0] == body("0 0 0 poly 4 0.3 0.2 1.5 0.3 1.4 0.8 0.5 0.7")
