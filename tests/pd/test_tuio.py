"""[shape.tuio]."""

import math

import pytest
from tuio_packets import (BLOB, MARKER, free_port, osc_bundle, osc_message, transmit,
                          tuio_bundle)
from world_helpers import changes, near

SHAPES, POINTERS, PRESENCE = range(3)
MIDDLE, CORNER = (0.5, 0.5), (0.25, 0.75)


@pytest.fixture
def tuio(pd):
    return pd.box("shape.tuio 600 400")


def hear(tuio, packet):
    """Sends the bytes, and returns the messages of the left outlet."""
    return [message for message in tuio.send("list", *packet) if message.outlet == SHAPES]


def words(messages):
    return [message[:3] for message in messages]


def test_a_cursor_is_a_circle_and_a_pointer_from_right_to_left(tuio):
    assert tuio.send("list", *tuio_bundle(1, {70: MIDDLE})) == [
        (1,), ("down", 0, 300, 200), ("shape", "cursor", 0, 300, 200, 0, "circle", 12)]
    assert tuio.send("list", *tuio_bundle(2, {70: CORNER})) == [
        ("drag", 0, 150, 300), ("shape", "cursor", 0, 150, 300, 0, "circle", 12)]
    assert tuio.send("list", *tuio_bundle(3, {}, alive=[70])) == []
    assert tuio.send("list", *tuio_bundle(4, {})) == [("up", 0, 150, 300), ("remove", "cursor", 0)]


def test_markers_are_boxes_and_blobs_are_ellipses(pd):
    tuio = pd.box("shape.tuio 600 400 -radius 20 -names finger puck hand")
    packet = osc_bundle(tuio_bundle(1, {5: (42, *MIDDLE, math.pi / 2)}, address=MARKER),
                        tuio_bundle(1, {6: (*CORNER, math.pi, 0.1, 0.2, 0.02)}, address=BLOB))
    assert hear(tuio, packet) == [near("shape", "puck", 42, 300, 200, 90, "box", 40, 40),
                                  near("shape", "hand", 0, 150, 300, 180, "ellipse", 60, 80)]
    assert tuio.take(POINTERS) == []
    assert hear(tuio, tuio_bundle(2, {}, address=MARKER)) == [("remove", "puck", 42)]


@pytest.mark.parametrize("area, pose", [("600 0 0 400", (450, 300, 150)),
                                        ("0 400 600 0", (150, 100, -30))])
def test_a_mirrored_area_mirrors_angles_too(pd, area, pose):
    packet = tuio_bundle(1, {5: (1, *CORNER, math.pi / 6)}, address=MARKER)
    assert hear(pd.box(f"shape.tuio {area}"), packet)[0][3:6] == near(*pose)


def test_ids_stay_small_and_each_tracker_has_its_own_list(tuio):
    for frame, session in enumerate(range(2**31 - 4, 2**31), 1):
        assert words(hear(tuio, tuio_bundle(frame, {session: MIDDLE})))[-1][2] == 0
    other = tuio_bundle(1, {2**31 - 1: CORNER}, source="wall@127.0.0.1")
    assert words(hear(tuio, other)) == [("shape", "cursor", 1)]
    assert hear(tuio, tuio_bundle(9, {})) == [("remove", "cursor", 0)]


def test_markers_of_one_number_get_ids_a_thousand_apart_and_keep_them(tuio):
    def ids(number, moved, **others):
        return words(hear(tuio, tuio_bundle(number, moved, address=MARKER, **others)))

    seven = (7, *MIDDLE, 0.0)
    assert ids(1, dict.fromkeys([1, 2, 3], seven)) == [
        ("shape", "marker", 7), ("shape", "marker", 1007), ("shape", "marker", 2007)]
    assert ids(2, {2: seven}, alive=[2, 3]) == [("remove", "marker", 7), ("shape", "marker", 1007)]
    assert ids(3, {4: seven}, alive=[2, 3, 4]) == [("shape", "marker", 7)]
    assert ids(1, {1: seven}, source="other") == [("shape", "marker", 3007)]


def test_a_marker_keeps_its_number_when_its_tracker_restarts_under_a_new_name(pd, tuio):
    tuio.send("timeout 100")
    for source in ("first", "second"):
        packet = tuio_bundle(1, {1: (7, *MIDDLE, 0.0)}, address=MARKER, source=source)
        assert words(hear(tuio, packet)) == [("shape", "marker", 7)]
        pd.wait(100)


@pytest.mark.parametrize("numbers", [(1, 5, 4), (20000001, 20000005, 20000004),
                                     (2**31 - 2, -2**31 + 1, 2**31 - 1)])
def test_a_late_frame_is_dropped_at_any_number(tuio, numbers):
    heard = [bool(hear(tuio, tuio_bundle(number, {1: MIDDLE}))) for number in numbers]
    assert heard == [True, True, False]
    assert hear(tuio, tuio_bundle(numbers[1], {2: MIDDLE}, alive=[1, 2]))  # more of that frame
    assert hear(tuio, tuio_bundle(-1, {1: CORNER}, alive=[1, 2]))  # a repeat


@pytest.mark.parametrize("last, pause", [(5000, 0), (20, 500)])
def test_a_restarted_tracker_is_heard(pd, tuio, last, pause):
    hear(tuio, tuio_bundle(last, {9: MIDDLE}))
    pd.wait(pause)
    assert words(hear(tuio, tuio_bundle(1, {0: CORNER}))) == [("remove", "cursor", 0),
                                                              ("shape", "cursor", 0)]


def test_a_silent_tracker_loses_its_bodies_until_its_next_alive(pd, tuio):
    hear(tuio, tuio_bundle(1, {1: MIDDLE}))
    pd.wait(60000)
    assert len(tuio.take()) == 3
    hear(tuio, tuio_bundle(1, {1: CORNER}, source="other"))
    tuio.take()
    tuio.send("timeout 1000")
    pd.wait(999)
    assert tuio.take() == [("up", 0, 300, 200), ("remove", "cursor", 0)]
    pd.wait(1)
    assert tuio.take() == [(0,), ("up", 1, 150, 300), ("remove", "cursor", 1)]
    assert tuio.send("list", *tuio_bundle(-1, {}, alive=[1])) == [
        (1,), ("down", 0, 300, 200), ("shape", "cursor", 0, 300, 200, 0, "circle", 12)]


def report(pd, tuio, interval, places):
    """Sends a frame of one cursor for each place, where None is an `alive` with no `set`."""
    for place in places:
        pd.wait(interval)
        hear(tuio, tuio_bundle(-1, {1: place} if place else {}, alive=[1]))
    tuio.take()


def silence_until_removal(pd, tuio):
    start = pd.now
    pd.wait(3_600_000)
    return next((message.time - start for message in tuio.take(SHAPES)), None)


WALK = [(step / 100, 0.5) for step in range(30)]


@pytest.mark.parametrize("interval, allowed", [(20, 3000), (1000, 10000), (5000, 50000)])
@pytest.mark.parametrize("still", [None, MIDDLE])
def test_a_tracker_that_reports_while_nothing_moves_is_missed_when_it_dies(
        pd, tuio, interval, allowed, still):
    report(pd, tuio, interval, [MIDDLE, still, still, still])
    report(pd, tuio, 20, WALK)
    assert silence_until_removal(pd, tuio) == pytest.approx(allowed)


def test_a_tracker_that_reports_only_changes_keeps_those_who_rest(pd, tuio):
    for place in [*WALK, WALK[-1]]:
        report(pd, tuio, 20, [place])
        for address in (MARKER, BLOB):
            pd.wait(1)
            hear(tuio, tuio_bundle(-1, {}, address=address))
    assert silence_until_removal(pd, tuio) is None


def walk(pd, tuio, stop=None):
    """The cursor moves, and its tracker may then report that it has stopped at a place."""
    for place, speed in [(place, 0.5) for place in WALK] + ([(stop, 0.0)] if stop else []):
        pd.wait(20)
        hear(tuio, tuio_bundle(-1, {1: place}, speed=speed))
    tuio.take()


def test_a_tracker_that_reports_stops_is_missed_when_it_falls_silent_in_motion(pd, tuio):
    for stop in (None, MIDDLE, None, WALK[-1], WALK[-1]):
        walk(pd, tuio, stop)
        assert silence_until_removal(pd, tuio) is None
    walk(pd, tuio)
    assert silence_until_removal(pd, tuio) == pytest.approx(3000)
    walk(pd, tuio)
    assert silence_until_removal(pd, tuio) is None


def test_a_tracker_that_was_wrongly_taken_for_dead_is_not_again(pd, tuio):
    report(pd, tuio, 20, [MIDDLE] * 4)
    assert silence_until_removal(pd, tuio) == pytest.approx(3000)
    report(pd, tuio, 20, WALK)
    assert silence_until_removal(pd, tuio) is None


def test_a_timeout_of_zero_is_never(pd):
    tuio = pd.box("shape.tuio -timeout 0")
    report(pd, tuio, 20, [MIDDLE] * 10)
    assert silence_until_removal(pd, tuio) is None


def test_trackers_that_restart_under_new_names_never_fill_the_list(pd, tuio):
    tuio.send("timeout 100")
    for restart in range(200):
        assert hear(tuio, tuio_bundle(1, {1: MIDDLE}, source=f"app-{restart}"))[0][2] <= 64
        pd.wait(100)


LEAVING = tuio_bundle(2, {5: CORNER})


@pytest.mark.parametrize("packet, cause", [
    (LEAVING[:-1], "cut off"), (LEAVING[:30], "cut off"), (b"hello", "not an OSC packet"),
    (osc_message("set", 5, 0.5, 0.5, 0.0)[:-4], "cut off"), ([47, 300, 0, 0], "byte"),
    (tuio_bundle(2, {5: (math.nan, 0.5)}), "not finite"),
    (osc_bundle(osc_message("alive"), osc_message("set", 5)), "/tuio/2Dcur set: a number"),
    (tuio_bundle(2, {}, alive=range(2000)), "limit")])
def test_a_bad_packet_gets_one_error_and_changes_nothing(pd, tuio, packet, cause):
    hear(tuio, tuio_bundle(1, {1: MIDDLE}))
    assert tuio.send("list", *packet) == []
    assert cause in pd.take_error()
    assert hear(tuio, tuio_bundle(2, {})) == [("remove", "cursor", 0)]


def test_osc_that_is_not_tuio_is_ignored(tuio):
    foreign = osc_message("alive", address="/tuio/3Dcur"), osc_message(1.0, address="/fader")
    assert tuio.send("list", *osc_bundle(*foreign)) == []


@pytest.mark.parametrize("ending", ["clear", "names a b c", None])
def test_no_note_is_left_on(pd, tuio, world, ending):
    tuio.connect(world)
    world.send("shape zone 0 300 200 0 box 50 50")
    hear(tuio, tuio_bundle(1, {1: MIDDLE}))
    world.send("bang")
    tuio.send(ending) if ending else tuio.delete()
    pd.wait(0)
    assert [word for word, *_ in changes(world.take(0))] == ["begin", "end"]


def test_it_hears_a_real_socket(pd, tuio):
    port = free_port()
    receiver = pd.box("netreceive -u -b", port)
    receiver.connect(tuio)
    transmit(receiver, port, tuio_bundle(1, {1: MIDDLE}))
    assert tuio.take(SHAPES) == [("shape", "cursor", 0, 300, 200, 0, "circle", 12)]
