"""[collide~], in rendered audio."""

import numpy
import pytest
from harness import SAMPLE_RATE
from pytest import approx

WALL = "shape wall 0 20 0 0 box 20 100"  # its left face is at x = 10
BALL = "shape ball 0 0 0 0 circle 2"


def rig(pd, folder, flags="", block="64"):
    """A [collide~] in a subpatch, fed from the arrays x, y and angle, and a click for each bang."""
    (folder / "inner.pd").write_text("\n".join([
        "#N canvas 0 0 500 300 12;",
        f"#X obj 0 90 collide~ {flags};",
        *(f"#X obj {50 * index} 0 inlet~;" for index in range(3)),
        *(f"#X obj {50 * index} 200 outlet~;" for index in range(4)),
        "#X obj 400 200 outlet;",
        f"#X obj 300 0 block~ {block};",
        *(f"#X connect {1 + index} 0 0 {index};" for index in range(3)),
        *(f"#X connect 0 {index} {4 + index} 0;" for index in range(5)), ""]))
    inner = pd.box("inner")
    click = inner.connect(pd.message("1, 0 0 0.05"), outlet=4).connect(pd.box("vline~"))
    return inner, inner.inside().find("collide~"), click


def render(pd, inner, click, *signals):
    """Trigger, gate, speed, gap and clicks, while X, Y and the angle play the signals."""
    players = []
    for inlet, (name, values) in enumerate(zip(["x", "y", "angle"], signals)):
        pd.array(name, values)
        players.append(pd.box("tabplay~", name))
        players[-1].connect(inner, inlet=inlet)
    pd.record(*[(inner, outlet) for outlet in range(4)], click)
    for player in players:
        player.send("bang")
    pd.wait(1000 * (len(signals[0]) + 1024) / SAMPLE_RATE)
    return pd.recording().T


def rises(signal):
    return numpy.flatnonzero(numpy.diff(signal, prepend=0) > 0.5)


def swing(count=2048):
    return numpy.float32(11 * numpy.sin(numpy.arange(count) * 2 * numpy.pi / 187.3))


@pytest.mark.parametrize("block", [1, 16, 64, 256])
def test_every_sample_and_the_bang_one_block_later(pd, tmp_path, block):
    inner, pair, click = rig(pd, tmp_path, block=block)
    pair.send(WALL, inlet=3)
    pair.send(BALL)
    x = swing()
    trigger, gate, speed, gap, clicks = render(pd, inner, click, x)
    latency = max(block - 64, 0)
    heard = slice(latency, latency + len(x))
    assert gap[heard] == approx(8 - x, abs=1e-5)
    assert list(gate[heard]) == list(x >= 8)
    onsets = rises(x >= 8)
    assert list(numpy.flatnonzero(trigger)) == list(onsets + latency)
    for onset, following in zip(onsets, onsets[1:]):
        held = speed[heard][onset:following]
        assert held == approx((x[onset] - x[onset - 1]) * SAMPLE_RATE, rel=1e-4)
    assert list(rises(clicks)) == list(onsets + latency + 64)


def test_oversampling_keeps_speed_and_time(pd, tmp_path):
    inner, pair, click = rig(pd, tmp_path, block="128 1 4")
    pair.send(WALL, inlet=3)
    pair.send(BALL)
    x = swing()
    _, gate, speed, _, clicks = render(pd, inner, click, x)
    onsets = rises(x >= 8)
    assert list(rises(gate)) == list(onsets)
    assert speed[onsets] == approx((x[onsets] - x[onsets - 1]) * SAMPLE_RATE, rel=1e-4)
    assert list(rises(clicks)) == list(onsets + 64)


def test_a_begin_at_every_other_sample_loses_no_bang(pd, tmp_path):
    inner, pair, click = rig(pd, tmp_path, block=512)
    pair.send(WALL, inlet=3)
    pair.send(BALL)
    render(pd, inner, click, [0, 9] * 512)
    assert numpy.diff([bang.time for bang in pair.take(4)]) == approx(
        [2000 / SAMPLE_RATE] * 511, rel=1e-3)


def test_it_agrees_with_collide_on_the_same_poses(pd, tmp_path):
    flags = "-wrap 60 50 -release 1.5"
    inner, pair, click = rig(pd, tmp_path, flags)
    plain = pd.box("collide " + flags)
    star = "shape star 0 2 3 10 poly 6 15 0 3 3 -8 12 -4 0 -8 -12 3 -3"
    pair.send(star, inlet=3)
    plain.send(star, inlet=1)
    pair.send("shape bar 0 8 16 32 box 9 2")
    steps = numpy.random.default_rng(3).integers(-16, 25, (3, 400)) / 8
    poses = numpy.cumsum(steps * [[1], [1], [8]], axis=1)
    trigger, gate, _, gap, _ = render(pd, inner, click, *poses)
    for index, pose in enumerate(poses.T):
        sent = plain.send("shape bar 0", *(pose + [8, 16, 32]), "box", 9, 2)
        words = [message[0] for message in sent if message.outlet == 4]
        assert trigger[index] == (words == ["begin"])
        assert gate[index] == (words[-1] != "apart")
        assert plain.take(3) == [(gap[index],)]
    assert trigger[:400].sum() >= 3


def test_a_sample_that_is_not_finite_holds_the_pose(pd, tmp_path):
    inner, pair, click = rig(pd, tmp_path)
    pair.send(WALL, inlet=3)
    pair.send(BALL)
    gap = render(pd, inner, click, [1, 2, 3, 4, 5], [0, numpy.inf, 0, 0, 0],
                 [0, 0, 0, numpy.nan, 0])[3]
    assert list(gap[:5]) == [7, 7, 5, 5, 3]


def test_silent_while_a_shape_is_missing_and_moved_by_messages(pd):
    pair = pd.box("collide~")
    pair.send(BALL)
    pair.send(1)
    pd.record(*[(pair, outlet) for outlet in range(4)])

    def after_a_while():
        pd.wait(20)
        return list(pd.recording()[-1])

    assert after_a_while() == [0, 0, 0, 0] and not pd.recording().any()
    pair.send(WALL, inlet=3)
    assert after_a_while() == [0, 0, 0, 7]
    pair.send("shape wall 0 15 0 0 box 20 100", inlet=3)
    assert after_a_while() == [0, 0, 0, 2]
    pair.send("shape ball 0 1 0 0 circle 2")
    assert after_a_while() == [0, 0, 0, 1]
    pair.send("shape ball 0 4 0 0 circle 2")
    assert after_a_while() == approx([0, 1, 150, -2], rel=1e-3)
    pair.send("remove wall", inlet=3)
    assert after_a_while() == [0, 0, 0, 0]
    assert pair.take(4) == [("bang",)]


def test_a_move_by_message_adds_its_speed_to_that_of_the_signals(pd):
    pair, ramp = pd.box("collide~"), pd.box("vline~")
    ramp.connect(pair)
    pair.send(WALL, inlet=3)
    pd.record((pair, 2))
    ramp.send("10 1000")
    for step in range(12):
        pair.send("shape ball 0", step, 0, 0, "circle", 2)
        pd.wait(10)
    assert pd.recording()[-1, 0] == approx(100 + 10, rel=0.01)


def test_a_stepped_signal_keeps_its_speed_while_the_shape_is_sent_again(pd):
    pair = pd.box("collide~")
    pair.send(WALL, inlet=3)
    pd.record((pair, 2))
    for step in range(12):
        pair.send(BALL)
        pair.send(step)
        pd.wait(20)
    assert pd.recording()[-1, 0] == approx(50, rel=0.07)
