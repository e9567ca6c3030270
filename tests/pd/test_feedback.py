"""Messages sent from downstream of the shape objects, [torus.wrap] and [collide]."""

import pytest

WALL = "shape wall 0 0 0 0 box 10 10"
INSIDE = "shape ball 0 0 0 0 circle 1"
OUTSIDE = "shape ball 0 50 0 0 circle 1"


def answer(pd, box, outlet, text, once=False):
    """Whatever leaves the outlet sends the text to the box's left inlet."""
    source = box.connect(pd.box("trigger bang"), outlet)
    if once:
        source = source.connect(pd.box("float 0"))
        source.connect(pd.box("+ 1")).connect(source, inlet=1)
        source = source.connect(pd.box("select 0"))
    source.connect(pd.message(text)).connect(box)


def assert_contacts_pair_up(pair):
    pair.send("flush")
    words = [message[0] for message in pair.take(4) if message[0] in ("begin", "end")]
    assert words and words == ["begin", "end"] * (len(words) // 2)
    assert pair.take(1) == [(1,), (0,)] * (len(words) // 2)


@pytest.mark.parametrize("outlet", range(5))
def test_an_answer_from_any_outlet_queues_behind_the_begin(pd, outlet):
    for text in ["clear", "remove wall", "flush", OUTSIDE]:
        pair = pd.box("collide")
        pair.send(WALL, inlet=1)
        answer(pd, pair, outlet, text, once=True)
        sent = pair.send(INSIDE)
        assert [message.outlet for message in sent[:5]] == [4, 3, 2, 1, 0]
        assert (sent[0][0], sent[5][0], sent[-1]) == ("begin", "end", (0,))


@pytest.mark.parametrize("outlet", range(5))
def test_an_endless_loop_through_collide_is_cut_and_leaves_no_note_on(pd, outlet):
    pair = pd.box("collide")
    pair.send(WALL, inlet=1)
    bang = pair.connect(pd.box("trigger bang"), outlet)
    reply = bang.connect(pd.message(f"{OUTSIDE}, {INSIDE}"))
    reply.connect(pair)
    pair.send(INSIDE)
    assert "feedback loop" in pd.take_error()
    reply.disconnect(pair)
    assert_contacts_pair_up(pair)


@pytest.mark.parametrize("text, outlet, message", [
    ("obb", 0, "move 1 0"), ("shape.or", 0, INSIDE), ("torus.wrap 9 9", 0, INSIDE),
    ("torus.wrap 9 9", 1, "1 2"),
])
def test_a_loop_that_doubles_at_each_turn_is_cut(pd, text, outlet, message):
    box = pd.box(text)
    answer(pd, box, outlet, f"{message}, {message}")
    assert len(box.send(message)) < 1000
    assert "feedback loop" in pd.take_error()
    assert box.send(message)


def test_shapes_go_depth_first_and_keep_their_atoms(pd):
    poly = pd.box("shape.poly 0 0 1 0 0 1")
    answer(pd, poly, 0, "regular 500 9", once=True)
    listener = poly.connect(pd.box("trigger anything"))
    poly.send("bang")
    larger, first = listener.take()
    assert larger[6:8] == ("poly", 500)
    assert first[6:] == ("poly", 3, 0, 0, 1, 0, 0, 1)


def test_moving_until_clear_is_no_loop(pd):
    disc, pair = pd.box("shape.circle 1"), pd.box("collide")
    pair.send("shape wall 0 0 0 0 box 1000 1000", inlet=1)
    touching = disc.connect(pair).connect(pd.box("route begin stay"), outlet=4)
    step = pd.message("move 1 0")
    touching.connect(step, outlet=0)
    touching.connect(step, outlet=1).connect(disc)
    disc.send("bang")
    assert disc.take()[-1][3] == 502
