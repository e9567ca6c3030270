"""Every patch in help/ and examples/, opened as a user opens it: by itself, with no flags."""

import re
import shutil
from contextlib import contextmanager

import pytest

from harness import ROOT, Pd
from screen import Screen
from test_package import installed  # noqa: F401

# What is left of a 1280 x 720 screen beside a title bar, a menu and a task bar.
WIDEST, TALLEST = 1200, 640

PATCHES = sorted([*ROOT.glob("help/*.pd"), *ROOT.glob("examples/*.pd")])
PARTS = sorted(ROOT.glob("examples/*/**/*.pd"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def records(path):
    """The statements of a patch file, each on one line."""
    return [" ".join(record.split()) for record in re.split(r"(?<!\\);\n", path.read_text())]


def links(path):
    """The names of the files that a patch's [collide.link] buttons open."""
    return set(re.findall(r"^#X obj \S+ \S+ collide\.link (\S+)", "\n".join(records(path)), re.M))


def link_to(patch, target):
    return patch.find_all(f"collide.link {target}")[0]


def needs_gem(path):
    return any(re.match(r"#X declare .*-lib Gem", record) for record in records(path))


@contextmanager
def plain_pd(with_screen=False, flags=()):
    """A Pd that knows nothing of the library. GEM's window needs a screen."""
    if with_screen:
        with Screen() as screen, screen.start_pd(gui=False, library=False, flags=flags) as pd:
            yield pd
    else:
        with Pd(library=False, flags=flags) as pd:
            yield pd


def is_open(pd, name):
    pd.send(f"pd-{name}", "dirty 0")
    return not pd.take_errors()


@pytest.fixture(params=["checkout", "installed"])
def locate(request):
    """Gives the place of a file of the repository, in a checkout or once installed."""
    if request.param == "checkout":
        return lambda path: path
    folder = request.getfixturevalue("installed")
    return lambda path: folder / re.sub("^(help|src/patches)/", "", str(path.relative_to(ROOT)))


@each(PATCHES + PARTS)
def test_it_runs_in_silence_with_a_clean_console(path, locate):
    with plain_pd(needs_gem(path)) as pd:
        pd.open(locate(path))
        sound = pd.render(700)
        assert len(sound) > 0 and not sound.any()
        said = [line for line in pd.console if not re.match(r"verbose\([2-9]\)", line)]
        # GEM prints its credits and its plugins, so there only errors count.
        assert (pd.errors if needs_gem(path) else said) == []


@each(sorted(ROOT.glob("examples/*.pd")))
def test_a_copy_in_another_folder_runs_with_the_installed_library(
        path, installed, tmp_path):  # noqa: F811
    with plain_pd(needs_gem(path), flags=("-path", installed.parent)) as pd:
        pd.open(shutil.copy(path, tmp_path))
        pd.wait(100)
        assert pd.errors == []


@pytest.mark.parametrize("place", ["standard folder", "preferences"])
def test_a_copy_finds_the_library_wherever_pd_looks(
        place, installed, tmp_path, monkeypatch):  # noqa: F811
    if place == "standard folder":
        (tmp_path / "pd-externals").symlink_to(installed.parent)
        monkeypatch.setenv("HOME", str(tmp_path))
    with plain_pd() as pd:
        if place == "preferences":
            pd.send("pd", "add-to-path", "+" + str(installed.parent).replace("+", "++"))
        pd.open(shutil.copy(ROOT / "examples/harp.pd", tmp_path))
        assert pd.errors == []


def test_a_copy_says_which_file_it_lacks_until_that_is_copied(installed, tmp_path):  # noqa: F811
    folder = tmp_path / "my pieces"
    folder.mkdir()
    copy = shutil.copy(ROOT / "examples/floor-installation.pd", folder)
    with plain_pd(flags=("-path", installed.parent)) as pd:
        pd.open(copy)
        assert sum("copy scenes/floor.svg from" in line for line in pd.console) == 1
        shutil.copytree(ROOT / "examples/scenes", folder / "scenes")
        pd.open(copy)
        assert sum("copy scenes/floor.svg from" in line for line in pd.console) == 1


@each(PATCHES)
def test_it_shows_the_declare_to_type_and_can_be_saved_in_place(path):
    """Pd saves declarations in the order of their boxes, and the paths must come first."""
    boxes = re.findall(r"^#X obj \S+ \S+ declare ([^,\n]*)", "\n".join(records(path)), re.M)
    paths, shown = [box for box in boxes if "collide" in box or ".." in box]
    assert paths == "-path .. -path ../src/patches"
    assert shown.startswith("-path collide -lib collide")


@each(PATCHES + PARTS)
def test_its_windows_fit_a_small_screen(path):
    windows = [record.split() for record in records(path) if record.startswith("#N canvas")]
    assert windows
    for _, _, left, top, width, height, *name in windows:
        assert int(width) <= WIDEST and int(height) <= TALLEST, name
        assert int(left) + int(width) <= 1280 and int(top) + int(height) <= 720, name


@each(PATCHES)
def test_the_patches_that_it_links_to_exist(path):
    assert links(path) - {patch.name for patch in PATCHES} == set()


@each(PARTS)
def test_a_part_is_used_and_so_gets_opened(path):
    name = rf"(\S+/)?{re.escape(path.stem)}"
    use = re.compile(rf"#X obj \S+ \S+ (clone (\S+ )*|(\S+/)?on-demand )?{name}(,| |$)")
    assert any(use.match(record) for user in PATCHES + PARTS for record in records(user))


@pytest.mark.parametrize("source, target", [
    ("help/obb-help.pd", "collide-help.pd"),
    ("help/shape.poly-help.pd", "quad-test.pd"),
    ("examples/quad-test.pd", "collide-help.pd"),
])
def test_a_link_opens_its_patch(source, target, locate):
    with plain_pd() as pd:
        patch = pd.open(locate(ROOT / source))
        assert not is_open(pd, target)
        link_to(patch, target).inside().find("bng").click()
        assert is_open(pd, target)


def test_a_link_finds_every_patch_by_its_shortest_path(locate):
    """Under any other spelling of the folder, Pd would open a second window for the patch."""
    with plain_pd() as pd:
        overview = pd.open(locate(ROOT / "examples/00-overview.pd"))
        for path in PATCHES:
            link = overview.box("collide.link", path.name, "label")
            inside = link.inside()
            inside.find("; pd open", kind="msg").delete()
            found = inside.find("route bang")
            link.send("bang")
            assert found.take() == [("list", str(locate(path)))]


def test_the_links_of_a_copy_in_another_folder_lead_to_the_library(locate, tmp_path):
    abstractions = locate(ROOT / "src/patches/collide.link.pd").parent
    library = locate(ROOT / "README.md").parent
    copy = shutil.copy(ROOT / "examples/01-first-collision.pd", tmp_path)
    with Pd(library=False, flags=("-path", abstractions, "-path", library)) as pd:
        patch = pd.open(copy)
        for target in ("00-overview.pd", "collide-help.pd"):
            assert not is_open(pd, target)
            link_to(patch, target).send("bang")
            assert is_open(pd, target)


def test_a_link_to_a_missing_patch_says_so(pd):
    pd.box("collide.link nowhere.pd label").send("bang")
    assert pd.console[-1] == "collide.link: cannot find nowhere.pd"
