"""The floor installation, with real TUIO bundles over loopback. It runs in a copy of examples/."""

import shutil
import socket
import struct

import pytest
from pytest import approx

from harness import ROOT
from listening import click, has_fallen_silent, level, pitch_of, switch_on

WIDTH, HEIGHT = 600, 400
ZONE_0, ZONE_6, BETWEEN_ZONES = (84, 324), (372, 200), (300, 262)


def osc_string(text):
    return text.encode() + bytes(4 - len(text) % 4)


def osc_message(*arguments, address="/tuio/2Dcur"):
    tags = "".join({str: "s", int: "i", float: "f"}[type(each)] for each in arguments)
    data = b"".join(osc_string(each) if tag == "s" else struct.pack(">" + tag, each)
                    for tag, each in zip(tags, arguments))
    return osc_string(address) + osc_string("," + tags) + data


def osc_bundle(*elements):
    sized = b"".join(struct.pack(">i", len(element)) + element for element in elements)
    return osc_string("#bundle") + struct.pack(">q", 1) + sized


def tuio_frame(number, alive, moved):
    sets = [osc_message("set", session, x / WIDTH, y / HEIGHT, 0.0, 0.0, 0.0)
            for session, (x, y) in moved.items()]
    return osc_bundle(osc_message("source", "test@127.0.0.1"), osc_message("alive", *alive),
                      *sets, osc_message("fseq", number))


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Floor:
    def __init__(self, pd):
        self.pd, self.port, self.frame = pd, free_port(), 0
        self.patch = pd.open(pd.folder / "examples/floor-installation.pd")
        self.world, self.watch, self.tuio = map(
            self.patch.find, ["collide.world", "collide.watch", "parts/tuio"])
        self.notes, self.note_count = {}, 0

    def listen(self):
        self.tuio.send("port", self.port)
        self.tuio.send("listen 1")

    def transmit(self, packet):
        receiver = self.tuio.inside().find("netreceive")
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as tracker:
            tracker.sendto(packet, ("127.0.0.1", self.port))
        for _ in range(500):
            self.pd.poll()
            if receiver.take():
                self.pd.wait(20)
                return
            self.pd.poll(0.01)
        pytest.fail("the packet never arrived")

    def track(self, moved, alive=None):
        self.frame += 1
        self.transmit(tuio_frame(self.frame, moved if alive is None else alive, moved))

    def mouse(self, word, point):
        self.pd.send(self.patch.expand("$0-mouse"), word, 0, *point)
        self.pd.wait(20)

    def control(self, label):
        [box] = [box for box in self.patch.boxes() if box.kind == "obj" and label in box.atoms
                 and box.class_name in ("tgl", "bng")]
        return box

    def bodies(self, name):
        self.world.send("dump")
        return {shape[2]: shape[3:5] for shape in self.world.take(1) if shape[1:2] == (name,)}

    def held(self):
        """The zone and the visitor of each note that is on."""
        for voice, gate, zone, visitor, *_ in self.watch.take(5):
            self.note_count += gate
            self.notes[voice] = (zone, visitor) if gate else None
        return sorted(filter(None, self.notes.values()))


@pytest.fixture
def idle_floor(pd):
    shutil.copytree(ROOT / "examples", pd.folder / "examples")
    return Floor(pd)


@pytest.fixture
def floor(idle_floor):
    idle_floor.listen()
    return idle_floor


def test_it_opens_with_twelve_zones_and_does_not_listen(idle_floor):
    assert sorted(idle_floor.bodies("zone")) == list(range(12))
    inside = idle_floor.tuio.inside()
    port, orders = idle_floor.pd.receive(inside.expand("$0-port-is")), inside.find("r $0-socket")
    idle_floor.pd.send(inside.expand("$0-port"), "bang")
    assert port.take() == [(3333,)]
    idle_floor.tuio.send("port", idle_floor.port)
    assert orders.take() == []
    idle_floor.tuio.send("listen 1")
    assert orders.take() == [("listen", idle_floor.port)]


def test_each_visitor_in_a_zone_holds_one_note(floor):
    floor.track({1: ZONE_0, 2: ZONE_6, 3: ZONE_6, 4: BETWEEN_ZONES})
    assert floor.held() == [(0, 1), (6, 2), (6, 3)]
    assert floor.bodies("visitor")[4] == approx(BETWEEN_ZONES)
    floor.track({2: BETWEEN_ZONES}, alive=[2, 3, 4])
    assert floor.held() == [(6, 3)]
    floor.track({}, alive=[])
    assert (floor.held(), floor.bodies("visitor")) == ([], {})


def test_standing_still_keeps_the_note_and_a_dead_tracker_leaves_none(floor):
    switch_on(floor.patch)
    floor.track({7: ZONE_6})
    for _ in range(5):
        floor.pd.wait(1000)
        floor.transmit(tuio_frame(-1, [7], {}))
    assert (floor.held(), floor.note_count) == ([(6, 7)], 1)
    assert level(floor.pd.recording(), pitch_of(6, 50), 4800) > 0.03
    floor.pd.wait(3000)
    assert floor.held() == []
    assert has_fallen_silent(floor.pd)
    assert click(floor.pd.recording()) < 1e-3


def test_switching_off_ends_the_notes_and_frees_the_port(floor):
    floor.track({1: ZONE_0})
    floor.tuio.send("listen 0")
    assert (floor.held(), floor.note_count) == ([], 1)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", floor.port))


@pytest.mark.parametrize("first", [2**24 - 2, 2**30 + 1, 2**31 - 4, -2**31, -2])
def test_session_ids_too_large_for_pd_stay_apart(floor, first):
    sessions = list(range(first, first + 4))
    floor.track(dict.fromkeys(sessions, ZONE_0))
    floor.track({}, alive=sessions[1:])
    assert floor.held() == sorted((0, session % 2**24) for session in sessions[1:])
    assert floor.note_count == 4


def test_a_late_frame_is_dropped_and_a_restarted_tracker_is_heard(floor):
    floor.transmit(tuio_frame(5001, [1], {1: ZONE_0}))
    floor.transmit(tuio_frame(5000, [], {}))
    assert floor.held() == [(0, 1)]
    floor.transmit(tuio_frame(5001, [1, 2], {2: ZONE_6}))  # a frame may take several bundles
    assert floor.held() == [(0, 1), (6, 2)]
    floor.pd.wait(500)
    floor.transmit(tuio_frame(1, [0], {0: ZONE_6}))
    assert floor.held() == [(6, 0)]


def test_nested_bundles_and_bare_messages_are_read(floor):
    floor.transmit(osc_bundle(tuio_frame(1, [1, 2], {1: ZONE_0}),
                              osc_bundle(tuio_frame(1, [1, 2], {2: ZONE_6}))))
    assert floor.held() == [(0, 1), (6, 2)]
    floor.transmit(osc_message("alive", 2))
    assert floor.held() == [(6, 2)]


def test_other_profiles_and_broken_packets_change_nothing(floor):
    floor.track({1: ZONE_0})
    leaving = osc_bundle(osc_message("alive", 5, 6))
    for packet in [osc_bundle(osc_message("alive", address="/tuio/2Dobj")), osc_message(),
                   osc_message("set", 1), osc_bundle(), osc_bundle(b""), b"hello", b"#" * 99,
                   bytes(64), *(leaving[:length] for length in range(1, len(leaving), 5))]:
        floor.transmit(packet)
    assert (floor.held(), floor.note_count) == ([(0, 1)], 1)


def test_a_crowd_larger_than_the_voices_does_not_clip_or_hang(floor):
    switch_on(floor.patch)
    floor.track(dict.fromkeys(range(100), ZONE_6))
    floor.pd.wait(1000)
    assert (len(floor.bodies("visitor")), len(floor.held())) == (100, 32)
    floor.track({})
    floor.pd.wait(1000)
    assert has_fallen_silent(floor.pd)
    assert abs(floor.pd.recording()).max() <= 0.9


def test_the_simulator_and_the_mouse_walk_beside_the_tracker(floor):
    floor.control("simulate").send(1)
    floor.mouse("down", ZONE_0)
    floor.pd.wait(40000)
    floor.track({9: ZONE_6})
    assert len({zone for *_, zone, _ in floor.watch.take(2)}) >= 10
    floor.control("simulate").send(0)
    assert floor.held() == [(0, 0), (6, 9)]
    floor.mouse("up", ZONE_0)
    assert floor.held() == [(6, 9)]


def test_zones_are_dragged_saved_and_back_on_opening(floor):
    expected = {**floor.bodies("zone"), 0: (0, 123.5), 6: (ZONE_6[0], ZONE_6[1] + 60)}
    floor.track({1: BETWEEN_ZONES})
    floor.control("drag zones instead").send(1)
    for start, stop in [(ZONE_0, (-500, 123.5)), (ZONE_6, expected[6])]:
        floor.mouse("down", start)
        floor.mouse("up", stop)
    floor.control("save").send("bang")
    floor.patch.close()
    reopened = Floor(floor.pd)
    assert (reopened.bodies("zone"), reopened.bodies("visitor")) == (expected, {})
