"""Each binary of the package, in a real Pd for its platform. `make test-cross` builds them all."""

import functools
import random
import shutil
import zipfile

import pytest

from harness import ROOT, Pd, Platform

EMULATORS = {
    "linux-amd64": (),
    "linux-arm64": ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
    "windows-amd64": ("wine",),
}
PLATFORMS = [f"{machine}-{bits}" for machine in EMULATORS for bits in (32, 64)]

GEOMETRIES = [
    "box 40 12", "circle 9", "ellipse 36 14", "line 3 2 -20 0 0 12 20 0",
    "poly 6 -15 -15 15 -15 15 15 0 -3 -15 15 -6 0", "cut 2 circle 18 circle 12",
    "or 2 box 30 6 map 1 0.5 0 1 4 0 ellipse 8 30", "and 2 circle 16 map 1 0 0 1 0 10 box 40 20",
]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    [archive] = (ROOT / "build").glob("*.dek")
    folder = tmp_path_factory.mktemp("package") / "mes pièces à côté"
    zipfile.ZipFile(archive).extractall(folder)
    return folder / "collide"


def platform_of(name, package):
    if name == "linux-amd64-32":
        return Platform(library=package)
    machine, bits = name.rsplit("-", 1)
    built = ROOT / "build/cross" / name
    if bits == "64":
        # Before 0.54, Pd has no extension for double precision, so this binary gets a folder.
        [binary] = package.glob(f"collide.{name}.*")
        package = package.parent / name
        package.mkdir(exist_ok=True)
        shutil.copy(binary, package / f"collide{binary.suffix}")
    program = built / ("pd.exe" if machine.startswith("windows") else "pd")
    return Platform((*EMULATORS[machine], program), built / "driver", package)


@functools.cache
def play_seeded_world(platform):
    """Bounces magnify the least difference. Returns the events and the scene that was saved."""
    dice = random.Random(1)

    def pose():
        return [dice.uniform(0, 400) for _ in range(3)]

    with Pd(platform=platform) as pd:
        world = pd.box("collide.world cross -wrap 400 400 -exact")
        world.send("bounce ball *", 1)
        for number in range(24):
            world.send(f"shape wall {number} {' '.join(map(str, pose()))} {GEOMETRIES[number % 8]}")
        for number in range(8):
            world.send("shape ball", number, *pose(), "circle", 4)
            world.send("velocity ball", number, *pose())
        for _ in range(200):
            world.send("jump wall", dice.randrange(24), *pose())
            pd.wait(50)
        world.send("write", "scène.txt")
        world.send("write", "scène.txt")
        world.send("read", "scène.txt")
        world.send("dump")
        events = [(message.time, *message) for message in world.take()]
        return events, (pd.folder / "scène.txt").read_bytes()


@pytest.mark.parametrize("name", PLATFORMS[2:])
def test_a_seeded_world_has_the_same_events_as_on_amd64(name, package):
    events, scene = play_seeded_world(platform_of(name, package))
    reference = platform_of("linux-amd64" + name[-3:], package)
    assert sum(event[1] == "begin" for event in events) > 200
    assert (events, scene) == play_seeded_world(reference)


@pytest.mark.parametrize("name", PLATFORMS)
def test_the_unpacked_demo_runs(name, package):
    with Pd(platform=platform_of(name, package), library=name.endswith("-64")) as pd:
        world = pd.open(package / "examples/looping-rectangles.pd").find("collide.world")
        pd.wait(10000)
        assert "begin" in {event[0] for event in world.take(0)}


def test_the_package_has_dekens_name_and_its_sources(package):
    [archive] = (ROOT / "build").glob("*.dek")
    version = archive.name.split("[v")[1].split("]")[0]
    tags = "".join(f"({name.capitalize()})" for name in PLATFORMS)
    assert archive.name == f"collide[v{version}]{tags}(Sources).dek"
    assert f"VERSION {version};" in (package / "collide-meta.pd").read_text()
    assert (package / "src/pd/objects/setup.c").exists()
