"""Each binary of the package, in a real Pd for its platform. `make test-cross` builds them all.

The Pd for amd64 is built like the others, because the last bit of logical time depends on how Pd
was compiled.
"""

import functools
import random
import zipfile

import pytest

from harness import ROOT, Pd, Platform
from test_binaries import binary_name

EMULATORS = {
    "linux-amd64": (),
    "linux-arm64": ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
    "linux-armv6": ("qemu-arm", "-L", "/usr/arm-linux-gnueabihf"),
    "windows-amd64": ("wine",),
}
PLATFORMS = [f"{machine}-{bits}" for machine in EMULATORS for bits in (32, 64)]

GEOMETRIES = [
    "box 40 12", "circle 9", "ellipse 36 14", "line 3 2 -20 0 0 12 20 0",
    "poly 6 -15 -15 15 -15 15 15 0 -3 -15 15 -6 0", "cut 2 circle 18 circle 12",
    "or 2 box 30 6 map 1 0.5 0 1 4 0 ellipse 8 30", "and 2 circle 16 map 1 0 0 1 0 10 box 40 20",
]


@pytest.fixture(scope="module")
def platforms(archive, tmp_path_factory):
    return {name: unpack(archive, name, tmp_path_factory.mktemp(name)) for name in PLATFORMS}


def unpack(archive, name, folder):
    machine, bits = name.rsplit("-", 1)
    is_windows = machine.startswith("windows")
    # Pd 0.53 for Windows can load no external at all from a path with accents.
    folder /= "my own pieces" if is_windows else "mes pièces à côté"
    zipfile.ZipFile(archive).extractall(folder)
    package = folder / "collide"
    if bits == "64":
        # Before 0.54, Pd has no extension for double precision and would take the single binary.
        [binary] = package.glob(f"collide.{name}.*")
        binary.replace(package / binary_name(f"{machine}-32"))
    built = ROOT / "build/cross" / name
    program = built / ("pd.exe" if is_windows else "pd")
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
        world.send("friction ball wall", 0.5)
        for number in range(24):
            world.send(f"shape wall {number} {' '.join(map(str, pose()))} {GEOMETRIES[number % 8]}")
        for number in range(8):
            world.send("shape ball", number, *pose(), "circle", 4)
            world.send("velocity ball", number, *pose())
        for _ in range(400):
            world.send("jump wall", dice.randrange(24), *pose())
            pd.wait(50)
        world.send("write", "scène.txt")
        world.send("write", "scène.txt")
        world.send("read", "scène.txt")
        world.send("dump")
        events = [(message.time, *message) for message in world.take()]
        return events, (pd.folder / "scène.txt").read_bytes()


@pytest.mark.parametrize("name", PLATFORMS[2:])
def test_a_seeded_world_has_the_same_events_as_on_amd64(name, platforms):
    events, scene = play_seeded_world(platforms[name])
    reference = platforms["linux-amd64" + name[-3:]]
    assert sum(event[1] == "begin" for event in events) > 200
    assert (events, scene) == play_seeded_world(reference)


BOWL = ("gravity 0 500, bounce toy * 0.3, friction toy * 0.6 0.1,"
        "shape bowl 0 0 0 0 line 4 2 -80 -90 -30 0 30 0 80 -90")
CONCAVE = ["poly 4 -6 -6 0 -2 6 -6 0 7", "cut 2 circle 6 circle 4", "line 3 1 -6 -4 0 4 6 -4"]

# Each has the geometries of its toys, messages to the world, and one to an emitter of more.
SOLID_SCENES = {
    "balls": (["circle 5"], "damping toy 0.1 0.2", "rate 5"),
    "balls and boxes": (["circle 5", "box 10 8"], "conveyor bowl 20", "bang"),
    "concave shapes": (CONCAVE, "motor bowl 0 0 0 4", "bang"),
    "joints": (["box 10 4", "circle 4"],
               "pin toy 0 -30 -32 toy 1, rod toy 2 -7 -38 8 -42 toy 3, rope toy 4 23 -46 0 -90,"
               "spring toy 5 38 -50 38 -74 3 0.1 toy 11, pin toy 23 40 -121",
               "chain 12 -60 -170 60 -170"),
    "forces": (["circle 5", "ellipse 12 7"],
               "gravity toy 0 50, attract toy toy 200 30, orbit toy bowl 100000,"
               "wind toy fan 0 -90 2, shape fan 0 0 -20 20 box 40 60, ignore fan *", "bang"),
    "morph": (["circle 5", "box 10 8"], "morph bowl 1", "bang"),
}


@functools.cache
def play_solids(platform, scene):
    """Toys fall into a bowl, which then changes shape. Returns the events and the last poses."""
    geometries, messages, emitted = SOLID_SCENES[scene]
    with Pd(platform=platform) as pd:
        world = pd.box("collide.world heap -detail")
        for number in range(24):
            pose = f"{number % 6 * 15 - 37} {-30 - number * 4} 0"
            world.send(f"shape toy {number} {pose} {geometries[number % len(geometries)]}")
        for text in f"{BOWL}, velocity toy * 0 0, {messages}".split(","):
            world.send(text)
        emitter = pd.box("collide.emit heap toy circle 3 -from 0 -150 -spread 40 -vary 0.3 -seed 1")
        emitter.send(emitted)
        pd.wait(4000)
        world.send("remove toy 2")
        for depth in range(20):
            world.send(f"shape bowl 0 0 0 0 line 4 2 -80 -90 -30 {-depth} 30 0 80 -90")
            pd.wait(50)
        world.send("dump")
        return [(message.time, *message) for message in world.take()]


@pytest.mark.parametrize("scene", SOLID_SCENES)
@pytest.mark.parametrize("name", PLATFORMS[2:])
def test_solid_bodies_move_exactly_as_on_amd64(name, scene, platforms):
    events = play_solids(platforms[name], scene)
    assert sum(event[1] == "begin" for event in events) > 24
    assert events == play_solids(platforms["linux-amd64" + name[-3:]], scene)


@pytest.mark.parametrize("name", PLATFORMS)
def test_the_unpacked_demo_runs(name, platforms):
    platform = platforms[name]
    with Pd(platform=platform, library=False) as pd:
        world = pd.open(platform.library / "examples/looping-rectangles.pd").find("collide.world")
        pd.wait(10000)
        assert "begin" in {event[0] for event in world.take(0)}


@pytest.mark.parametrize("name", PLATFORMS)
def test_every_patch_of_the_package_runs_without_an_error(name, platforms):
    platform = platforms[name]
    patches = [*platform.library.glob("*-help.pd"), *platform.library.glob("examples/*.pd")]
    assert patches
    with Pd(platform=platform, library=False) as pd:
        for path in sorted(patches):
            if "-lib Gem" not in path.read_text():
                patch = pd.open(path)
                pd.wait(50)
                patch.close()
                assert pd.take_errors() == [], path.name
