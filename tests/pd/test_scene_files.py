"""A world's `write` and `read`."""

import os
import resource
from pathlib import Path

import numpy
import pytest
from harness import Pd
from tuio_packets import tuio_bundle
from world_helpers import answer, changes, disc, shapes, status, touching_pair, warnings

FIRST_RELEASE = Path(__file__).parent / "scenes/first-release.txt"
PLAIN = "shape a 1 10 20.5 0 circle 5;\nshape Zoné 2 -30 40 90 poly 3 0 0 4 0 0 3;\n"
PLAIN_SHAPES = [("a", 1, 10, 20.5, 0, "circle", 5),
                ("Zoné", 2, -30, 40, 90, "poly", 3, 0, 0, 4, 0, 0, 3)]
ODD_NAMES = ["front door", "a;b", ";", "$1", "$0-x", "a$", "a,b", ",", "a\\b", "\\", "a\\", "café",
             "日本", "12", "-1.5", "1e5", ".5", "3d", "#", "#1", "a # b", "shape", "Circle", "%s%n",
             "deleted", "[exit]", "{", '"', "a\tb", "a\nshape b 0 0 0 0 circle 1", "a\r", " ",
             "x" * 999]


def read(world, contents):
    data = contents if isinstance(contents, bytes) else contents.encode()
    (world.pd.folder / "scene.txt").write_bytes(data)
    return world.send("read scene.txt")


def test_a_file_of_the_first_release_opens_and_is_written_the_same(pd, world):
    world.send("read", FIRST_RELEASE)
    assert shapes(world) == [
        ("zone", 0, 120, 80.5, 0, "circle", 40),
        ("zone", 1, 300.125, -200, 45, "box", 100, 60),
        ("zone", 16777216, 1234567, pytest.approx(0.1), pytest.approx(-1e-7), "ellipse", 30, 10),
        ("wall", -3, 0, 0, 0, "line", 3, 2, 0, 0, 400, 0, 400, 300),
        ("front door", 0, 10, 20, 90, "poly", 4, 0, 0, 10, 0, 2, 2, 0, 10),
        ("a;b,c$1\\", 0, 0, 0, 0, "or", 2, "circle", 5, "map", 1, 0, 0, 1, 8, 0, "box", 4, 4),
        ("12", 0, 0, 0, 0, "and", 2, "circle", 5, "map", 1, 0, 0, 1, 5, 0, "box", 10, 10),
        ("café", 0, 0, 0, 0, "cut", 2, "circle", 10, "circle", 8)]
    world.send("write again.txt")
    assert (pd.folder / "again.txt").read_bytes() == FIRST_RELEASE.read_bytes()


def test_a_file_of_the_second_release_opens_and_is_written_the_same(pd, world):
    path = FIRST_RELEASE.with_name("second-release.txt")
    world.send("read", path)
    assert [shape[0] for shape in shapes(world)] == [
        "zone", "zone", "zone", "frame", "version", "changed", "Tür 4"]
    world.send("write again.txt")
    assert (pd.folder / "again.txt").read_bytes() == path.read_bytes()


def test_numbers_come_back_to_the_last_bit(world):
    generator = numpy.random.default_rng(1)
    for body_id in range(200):
        x, y, radius = generator.uniform(-1, 1, 3) * 10.0 ** generator.integers(-12, 10, 3)
        world.send("shape a", 16777216 - body_id, x, y, generator.uniform(-180, 180), "circle",
                   radius)
    before = shapes(world)
    for text in ["write scene.txt", "clear", "read scene.txt"]:
        world.send(text)
    assert shapes(world) == before and len(before) == 200


def test_names_come_back_as_they_went_and_text_reads_them(pd, world):
    for name in ODD_NAMES:
        disc(world, name, 0, 0)
    for text in ["write scene.txt", "clear", "read scene.txt"]:
        world.send(text)
    assert [shape[0] for shape in shapes(world)] == ODD_NAMES
    world.send("remove", ODD_NAMES[-1])
    world.send("write scene.txt")
    pd.box("text define saved").send("read scene.txt")
    assert pd.box("text size saved").send("bang") == [(len(ODD_NAMES) - 1,)]


def test_write_saves_the_named_groups_and_read_replaces_only_those(world):
    touching_pair(world)
    disc(world, "c", 0, 100)
    world.send("write scene.txt a c")
    disc(world, "a", 5, 200)
    world.send("pos b 2 7 0")
    world.send("pos a 1 1 0")
    assert changes(world.send("read scene.txt")) == [("end", "a", 1, "b", 2)]
    assert [shape[:3] for shape in shapes(world)] == [("b", 2, 7), ("a", 1, 0), ("c", 0, 100)]
    assert changes(world.send("bang")) == [("begin", "a", 1, "b", 2)]


def test_paths_are_relative_to_the_patch(pd):
    folder = pd.folder / "mes scènes"
    folder.mkdir()
    world = pd.new_patch(folder).box("collide.world")
    disc(world, "a", 1, 2)
    world.send("write", "é 1.txt")
    assert os.listdir(folder) == ["é 1.txt"]
    assert (folder / "é 1.txt").read_text() == "shape a 1 2 0 0 circle 5;\n"


def test_files_as_people_save_them(world):
    variants = {
        "byte order mark": "\ufeff" + PLAIN,
        "mark and comment": "\ufeff# title\n" + PLAIN,
        "joined": "\ufeff" + PLAIN.replace("\nshape", "\n\ufeff# two\n\ufeffshape"),
        "joined with no line break": "\ufeff" + PLAIN.replace("\nshape", "\ufeffshape"),
        "windows": PLAIN.replace("\n", "\r\n"),
        "old mac": "# title\r" + PLAIN.replace("\n", "\r"),
        "blank lines": "\n \n" + PLAIN.replace("\n", "\n\t\n;\n"),
        "comments": "#a; b, $1 C:\\\n  # shape c 0 0 0 0 circle 1;\n" + PLAIN + "#",
        "trailing comments": PLAIN.replace("5;", "5;#one").replace("3;", "3 # two, too"),
        "case": PLAIN.replace("shape", "SHAPE").replace("circle", "Circle"),
        "no semicolons": PLAIN.replace(";", ""),
        "no last line break": PLAIN.rstrip(";\n"),
        "one line": PLAIN.replace("\n", ""),
        "a word a line": PLAIN.replace(" ", "\n").replace("poly", "# corners\npoly"),
        "tabs": PLAIN.replace(" ", " \t"),
        "very long line": PLAIN.replace(" ", " " * 9000),
        "other spellings": PLAIN.replace("10", "1e1").replace("20.5", "020.50"),
    }
    for name, text in variants.items():
        world.send("clear")
        read(world, text)
        assert shapes(world) == PLAIN_SHAPES, name


def test_an_empty_file_changes_nothing_and_says_so(pd, world):
    touching_pair(world)
    assert read(world, "") + read(world, "# nothing yet\n") == []
    assert ["holds no bodies" in line for line in warnings(pd)] == [True, True]
    assert status(world) == (2, 1)


def test_a_bad_file_names_its_line_and_changes_nothing(pd):
    world = pd.box("collide.world -rate 0 -wrap 1000 1000")
    touching_pair(world)
    before = shapes(world)
    start = b"# title\r\n\r\nshape a 1 50 0 0\n circle 5;\n"
    for last_line, cause in [
            (b"shape b 2 0 0 circle 5;", "ANGLE"), (b"shape b 2 0 0 0 blob 5;", "blob"),
            (b"shape b 2 0 0 0 poly 3 0 0\n1 1", "poly"), (b"shape", "NAME"),
            (b"shape b 2 0 0 0 circle 5 5", ""), (b"pos a 1 0 0;", "'pos'"), (b"5 5", "'5'"),
            (b"shape b 2 0,5 0 0 circle 5;", "comma"), (b"shape $1 2 0 0 0 circle 5;", "$"),
            (b"shape a 1 0 0 0 circle 5;", "already on line 3"), (b"shape b\\", "backslash"),
            (b"changed a 1 x12;", "checksum"), (b"added a *;", "ID"), (b"object a 1;", "CHECKSUM"),
            (b"shape b 2 1e40 0 0 circle 5;", "X"), (b"shape b 2 0 0 0 circle 1e6;", "256"),
            (b"shape caf\xe9 2 0 0 0 circle 5;", "UTF-8"), ("shape".encode("utf-16"), "UTF-8"),
            ("shape b 2 0\xa00 0 circle 5;".encode(), "no-break space"),
            ("shape b 2 0 0 0 circle 5\ufeffshape".encode(), "byte order mark"),
            (b"shape " + b"x" * 1000 + b" 2 0 0 0 circle 5;", "too long")]:
        pd.wait(10_000)
        assert read(world, start + last_line) == []
        error = pd.take_error()
        assert error.startswith("collide.world: read: scene.txt: line 5: ") and cause in error
        assert (shapes(world), status(world)) == (before, (2, 1))


def test_what_is_not_a_file_to_read_or_replace(pd, world):
    os.mkfifo(pd.folder / "pipe")
    with open(pd.folder / "huge", "wb") as huge:
        huge.truncate(256 * 2**20 + 1)
    for text, cause in [("read missing", "No such file"), ("write no/folder", "No such file"),
                        ("read pipe", "ordinary"), ("write pipe", "ordinary"),
                        ("write .", "ordinary"), ("read huge", "256 MB"),
                        ("write " + "long/" * 300, "too long")]:
        world.send(text)
        assert cause in pd.take_error(), text
    assert sorted(os.listdir(pd.folder)) == ["huge", "pipe"]


def test_write_refuses_what_could_not_be_read_back(pd, world):
    (pd.folder / "scene.txt").write_text(PLAIN)
    for name, cause in [(os.fsdecode(b"caf\xe9"), "UTF-8"), ("x" * 1000, "limit")]:
        world.send("clear")
        disc(world, name, 0, 0)
        world.send("write scene.txt")
        assert cause in pd.take_error()
    assert os.listdir(pd.folder) == ["scene.txt"]
    assert (pd.folder / "scene.txt").read_text() == PLAIN


def test_write_keeps_a_link_and_the_permissions(pd, world):
    real, link = pd.folder / "real.txt", pd.folder / "link.txt"
    real.write_text(PLAIN)
    real.chmod(0o640)
    link.symlink_to(real)
    disc(world, "a", 1, 2)
    world.send("write link.txt")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert real.read_text() == "shape a 1 2 0 0 circle 5;\n"


def test_write_follows_links_to_a_file_that_does_not_exist_yet(pd, world):
    (pd.folder / "deep").mkdir()
    links = {"first.txt": "deep/second.txt", "deep/second.txt": "real.txt", "ring.txt": "ring.txt"}
    for name, target in links.items():
        (pd.folder / name).symlink_to(target)
    disc(world, "a", 1, 2)
    world.send("write first.txt")
    assert (pd.folder / "deep/real.txt").read_text() == "shape a 1 2 0 0 circle 5;\n"
    world.send("write ring.txt")
    assert "symbolic links" in pd.take_error()
    assert all((pd.folder / name).is_symlink() for name in links)


def test_loops_are_written_and_read_with_their_holes(pd, world):
    frame = "shape frame 0 0 0 0 loops 1 2 4 -9 -9 9 -9 9 9 -9 9 4 -5 -5 5 -5 5 5 -5 5"
    read(world, frame.replace("loops", "Loops").replace(" 4 ", "\n  4 "))
    world.send("write again.txt")
    assert (pd.folder / "again.txt").read_text() == frame + ";\n"
    world.send("shape ball 0 0 0 0 circle 4")
    world.send("bang")
    assert status(world) == (2, 0)


def test_a_long_body_that_turned_by_itself_is_read_back(pd):
    world = pd.box("collide.world -wrap 100 100")
    world.send("shape bar 0 50 50 0 box 3000 1")
    world.send("velocity bar 0 0 0 45")
    pd.wait(1000)
    world.send("write bar.txt")
    before = world.send("get bar 0")[0][3:6]
    world.send("clear")
    world.send("read bar.txt")
    assert world.send("get bar 0")[0][3:6] == before == pytest.approx((50, 50, 45), abs=1)


@pytest.mark.parametrize("bodies", [50, 400])
def test_a_full_disk_leaves_the_old_file(tmp_path, bodies):
    # A limit on file size fails a write as a full disk does, once its signal is ignored.
    ignoring_the_signal = ["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh"]
    (tmp_path / "scene.txt").write_text(PLAIN)
    with Pd(tmp_path, wrapper=ignoring_the_signal) as pd:
        world = pd.box("collide.world -rate 0")
        for body_id in range(bodies):
            disc(world, "a", body_id, 0)
        limits = resource.prlimit(pd.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pd.process.pid, resource.RLIMIT_FSIZE, (1000, limits[1]))
        world.send("write scene.txt")
        resource.prlimit(pd.process.pid, resource.RLIMIT_FSIZE, limits)
        assert "write: scene.txt: File too large" in pd.take_error()
    assert os.listdir(tmp_path) == ["scene.txt"]
    assert (tmp_path / "scene.txt").read_text() == PLAIN


def test_write_refuses_a_group_that_the_world_has_never_had(pd, world):
    (pd.folder / "scene.txt").write_text(PLAIN)
    world.send("write scene.txt")
    assert "never had a body" in pd.take_error()
    world.send("read scene.txt")
    world.send("bounce zoen a 1")
    for names in ("zoen", "a zoen"):
        world.send(f"write scene.txt {names}")
        assert "'zoen'" in pd.take_error() and (pd.folder / "scene.txt").read_text() == PLAIN
    world.send("remove a")
    world.send("write scene.txt a")
    assert (pd.folder / "scene.txt").read_text() == "" and len(warnings(pd)) == 1


def test_writing_no_bodies_keeps_what_the_file_held(pd, world):
    (pd.folder / "scene.txt").write_text(PLAIN)
    world.send("read scene.txt")
    before = shapes(world)
    for text in ["clear", "write scene.txt", "write scene.txt"]:
        world.send(text)
    assert ["scene.txt.collide-old" in line for line in warnings(pd)] == [True]
    assert (pd.folder / "scene.txt").read_text() == ""
    world.send("read scene.txt.collide-old")
    assert shapes(world) == before


def test_write_leaves_out_a_trackers_bodies_but_not_what_the_patch_makes_of_them(pd, world):
    tuio = pd.box("shape.tuio")
    tuio.connect(pd.box("shape.warp")).connect(world)
    answer(tuio, "down", "shape mark 0 1 2 0 circle 3", world, 1)
    tuio.send("list", *tuio_bundle(1, {1: (0.5, 0.5)}))
    world.send("write scene.txt")
    world.send("write scene.txt cursor")
    assert "never saved" in pd.take_error() and status(world)[0] == 2
    assert (pd.folder / "scene.txt").read_text() == "shape mark 0 1 2 0 circle 3;\n"
    tuio.send("clear")
    disc(world, "cursor", 0, 0)
    world.send("write scene.txt cursor")
    assert (pd.folder / "scene.txt").read_text() == "shape cursor 0 0 0 0 circle 5;\n"


def test_a_later_version_is_refused(pd, world):
    read(world, "version 3;\n" + PLAIN)
    assert "later release" in pd.take_error() and status(world) == (0, 0)
