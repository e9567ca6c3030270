"""The floor installation, with real TUIO bundles over loopback. It runs in a copy of examples/."""

import shutil

import pytest
from pytest import approx

from harness import ROOT
from listening import click, has_fallen_silent, level, pitch_of, switch_on
from tuio_packets import free_port, transmit, tuio_bundle

WIDTH, HEIGHT = 600, 400
ZONES = ["entrance", "pond", "stage", "lounge", "cafe", "gallery"]
POND, LOUNGE, ON_A_COLUMN = (300, 205), (112, 205), (195, 275)
MOUSE = 999


class Floor:
    def __init__(self, pd):
        self.pd, self.port, self.frame, self.notes = pd, free_port(), 0, {}
        self.patch = pd.open(pd.folder / "examples/floor-installation.pd")
        self.world, self.watch, self.receiver = map(
            self.patch.find, ["collide.world", "collide.watch", "netreceive"])
        pd.wait(20)

    def track(self, moved, alive=None):
        self.frame += 1
        shares = {session: (x / WIDTH, y / HEIGHT) for session, (x, y) in moved.items()}
        transmit(self.receiver, self.port, tuio_bundle(self.frame, shares, alive))
        self.pd.wait(20)

    def mouse(self, word, point):
        self.pd.send(self.patch.expand("$0-mouse"), word, 0, *point)
        self.pd.wait(20)

    def control(self, label):
        [box] = [box for box in self.patch.boxes() if label in box.atoms
                 and box.class_name in ("tgl", "nbx")]
        return box.tap()

    def counts(self):
        """The numbers on show that are not 0."""
        shown = {zone: self.control(zone).send("bang")[0][0] for zone in ZONES}
        return {zone: count for zone, count in shown.items() if count}

    def bodies(self):
        return {shape[1:3]: shape[3:] for shape in self.world.send("dump") if shape[0] == "shape"}

    def held(self):
        """The name of the zone of each note that is on."""
        for voice, gate, zone, *_ in self.watch.take(5):
            self.notes[voice] = ZONES[zone] if gate else None
        return sorted(filter(None, self.notes.values()))


@pytest.fixture
def idle_floor(pd):
    shutil.copytree(ROOT / "examples", pd.folder / "examples",
                    ignore=shutil.ignore_patterns("floor-edits.txt"))
    return Floor(pd)


@pytest.fixture
def floor(idle_floor):
    idle_floor.receiver.send("listen", idle_floor.port)
    return idle_floor


def test_it_opens_with_the_named_layers_and_says_nothing_while_nobody_comes(pd, idle_floor):
    keys = idle_floor.bodies()
    assert {name for name, _ in keys} == {*ZONES, "walls", "furniture"}
    assert all((name, number) in keys for number, name in enumerate(ZONES))
    pd.console.clear()
    pd.wait(10000)
    assert pd.console == [] and not (pd.folder / "examples/floor-edits.txt").exists()


def test_each_visitor_in_a_zone_is_counted_and_holds_one_note(floor):
    floor.track({1: LOUNGE, 2: POND, 3: POND, 4: ON_A_COLUMN})
    assert (floor.held(), floor.counts()) == (["lounge", "pond", "pond"], {"lounge": 1, "pond": 2})
    floor.track({2: ON_A_COLUMN}, alive=[2, 3, 4])
    assert (floor.held(), floor.counts()) == (["pond"], {"pond": 1})
    floor.control("TUIO").send(0)
    floor.pd.wait(20)
    assert (floor.held(), floor.counts()) == ([], {})


def test_standing_still_keeps_the_note_and_a_dead_tracker_leaves_none(floor):
    switch_on(floor.patch)
    floor.track({7: LOUNGE})
    for _ in range(5):
        floor.pd.wait(1000)
        floor.track({}, alive=[7])
    assert len(floor.watch.take(0)) == 1 and floor.held() == ["lounge"]
    assert level(floor.pd.recording(), pitch_of(3, 50), 4800) > 0.03
    floor.pd.wait(10500)
    assert floor.held() == []
    assert has_fallen_silent(floor.pd)
    assert click(floor.pd.recording()) < 1e-3


def test_a_visitor_stays_while_a_tracker_that_reports_only_changes_is_silent(floor):
    for step in range(10):
        floor.track({7: (LOUNGE[0] + step, LOUNGE[1])})
    floor.pd.wait(60000)
    assert floor.held() == ["lounge"]


def test_a_crowd_larger_than_the_voices_does_not_clip_or_hang(floor):
    switch_on(floor.patch)
    floor.track(dict.fromkeys(range(100), POND))
    floor.pd.wait(1000)
    assert (floor.counts(), len(floor.held())) == ({"pond": 100}, 32)
    floor.track({})
    floor.pd.wait(1000)
    assert has_fallen_silent(floor.pd)
    assert abs(floor.pd.recording()).max() <= 0.9


def test_the_simulator_and_the_mouse_walk_beside_the_tracker(floor):
    floor.control("simulate").send(1)
    floor.pd.wait(40000)
    assert {zone for *_, zone, _ in floor.watch.take(2)} == set(range(len(ZONES)))
    floor.mouse("down", LOUNGE)
    floor.track({9: POND})
    floor.control("simulate").send(0)
    assert floor.held() == ["lounge", "pond"]
    floor.mouse("up", LOUNGE)
    assert floor.held() == ["pond"]


def test_zones_are_edited_only_when_unlocked_and_come_back_as_they_were_left(idle_floor):
    floor, drawn = idle_floor, idle_floor.bodies()
    for is_editing in (0, 1):
        assert floor.bodies() == drawn
        floor.control("edit").send(is_editing)
        floor.mouse("down", LOUNGE)
        assert (("visitor", MOUSE) in floor.bodies()) != is_editing
        floor.mouse("up", (LOUNGE[0] + 20, LOUNGE[1]))
    edited = floor.bodies()
    assert edited["lounge", 3][:2] == approx((LOUNGE[0] + 20, LOUNGE[1]))
    floor.patch.close()
    floor = Floor(floor.pd)
    assert floor.bodies() == edited
    floor.control("edit").send(1)
    for word in ("down", "up"):
        floor.mouse(word, LOUNGE)
    floor.patch.find("revert", "msg").click()
    assert floor.bodies() == drawn
