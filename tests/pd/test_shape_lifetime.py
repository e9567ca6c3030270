"""A deleted shape object's body leaves whatever it was sent to."""

import pytest

WALL = "shape wall 0 0 0 0 box 10 10"


def words(box, outlet):
    return [message[0] for message in box.take(outlet)]


def directly(pd, source):
    return source


def through_torus_wrap(pd, source):
    return source.connect(pd.box("torus.wrap -50 -50 50 50"))


def through_send_as_clone_would(pd, source):
    source.connect(pd.box("list prepend 3")).connect(pd.box("send shapes"))
    return pd.box("receive shapes")


@pytest.mark.parametrize("route", [directly, through_torus_wrap, through_send_as_clone_would])
def test_its_contacts_end_at_the_same_logical_time(pd, route):
    disc, world = pd.box("shape.circle"), pd.box("collide.world w -rate 0")
    left, right = pd.box("collide"), pd.box("collide -hot")
    source = route(pd, disc)
    for sink, inlet in [(world, 0), (left, 0), (right, 1)]:
        sink.send(WALL, inlet=int(sink is left))
        source.connect(sink, inlet=inlet)
    disc.send("bang")
    world.send("bang")
    pd.wait(30)
    pd.take()
    disc.delete()
    pd.wait(0)
    assert left.take() == [("end", "circle", 0, "wall", 0, 30), (0,)]
    assert world.take() == [("end", "circle", 0, "wall", 0, 30)]
    assert right.take() == [("end", "wall", 0, "circle", 0, 30), (0,)]


def test_another_body_of_the_same_name_and_id_stays(pd):
    discs = [pd.box("shape.circle -id 0") for _ in range(2)]
    pairs = [disc.connect(pd.box("collide")) for disc in discs]
    for disc, pair in zip(discs, pairs):
        pair.send(WALL, inlet=1)
        disc.send("bang")
    discs[0].delete()
    pd.wait(0)
    assert [words(pair, 4) for pair in pairs] == [["begin", "end"], ["begin"]]


def test_a_body_that_another_source_took_over_stays(pd):
    pair = pd.box("collide")
    pair.send(WALL, inlet=1)
    old = pd.box("shape.circle")
    old.connect(pair)
    old.send("bang")
    old.delete()
    retyped = pd.box("shape.circle 2")
    retyped.connect(pair)
    retyped.send("bang")
    pd.wait(1)
    pair.send("shape circle 0 0 0 0 circle 3")
    retyped.delete()
    pd.wait(1)
    assert words(pair, 4) == ["begin", "stay", "stay"]


def test_a_deleted_part_leaves_its_composite(pd):
    part, union, pair = pd.box("obb"), pd.box("shape.or"), pd.box("collide")
    part.connect(union).connect(pair)
    pair.send(WALL, inlet=1)
    part.send("bang")
    part.delete()
    pd.wait(0)
    assert words(pair, 4) == ["begin", "end"]


def test_a_signal_gate_closes(pd):
    disc, pair = pd.box("shape.circle"), pd.box("collide~")
    disc.connect(pair)
    pair.send(WALL, inlet=3)
    disc.send("bang")
    assert pd.render(10, (pair, 1))[-1, 0] == 1
    disc.delete()
    pd.wait(3)
    assert pd.recording()[-1, 0] == 0


def test_closing_a_patch_with_everything_pending(pd):
    bystander = pd.box("collide")
    bystander.send(WALL, inlet=1)
    pd.box("receive shapes").connect(bystander)
    pd.record()
    patch = pd.new_patch()
    disc = patch.box("shape.circle")
    for text, inlet in [("collide -debounce 5 5", 1), ("collide~", 3), ("shape.or -pos 0 0", 1)]:
        disc.connect(patch.box(text)).send(WALL, inlet=inlet)
    disc.connect(patch.box("collide"))
    disc.connect(patch.box("send shapes"))
    disc.send("bang")
    patch.close()
    pd.wait(20)
    assert words(bystander, 4) == ["begin", "end"]


def test_an_object_deleted_by_the_events_that_its_own_message_causes(pd):
    world = pd.box("collide.world w -rate 0")
    world.send(WALL)
    inner = pd.box("pd inner").inside()
    disc = inner.box("shape.circle -to w -pos 0 0")
    world.connect(pd.box("route end")).connect(pd.message("; pd-inner clear"))
    world.send("bang")
    disc.send("id 1")
    pd.wait(0)
    assert inner.boxes() == []
    assert words(world, 0) == ["begin", "end"]
    assert world.send("status") == [("status", 1, 0)]
