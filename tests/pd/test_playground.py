"""The playground: eight shapes that turn, can be dragged, and ring."""

import pytest
from pytest import approx

from harness import Pd
from listening import SILENCE, switch_on


@pytest.fixture
def playground():
    with Pd(library=False) as pd:
        patch = pd.open("examples/playground.pd")
        pd.wait(1)
        yield patch


def poses(patch):
    return {body[2]: body[3:6] for body in patch.find("collide.world").send("get toy *")}


def drag(patch, start, stop):
    for word, point in [("down", start), ("drag", stop), ("up", stop)]:
        patch.find("collide.drag").send(word, 0, *point)
        patch.pd.wait(20)


def test_eight_shapes_turn_where_they_stand(playground):
    before = poses(playground)
    playground.pd.wait(2000)
    assert sorted(before) == list(range(8))
    for number, (x, y, angle) in poses(playground).items():
        assert (x, y, angle - 30) == approx(before[number], abs=0.3)


@pytest.mark.parametrize("number, offset", [(0, 0), (1, 0), (2, 0), (3, 0), (4, -9), (5, 9),
                                            (6, 0), (7, 57)])
def test_each_can_be_dragged_and_then_stays_and_turns(playground, number, offset):
    x, y, _ = poses(playground)[number]
    drag(playground, (x + offset, y), (300 + offset, 200))
    angle = poses(playground)[number][2]
    playground.pd.wait(1000)
    assert poses(playground)[number] == approx((300, 200, angle + 15), abs=0.3)


def test_a_contact_rings_and_the_hole_of_the_ring_is_empty(playground):
    pd, start = playground.pd, poses(playground)
    playground.find("collide.world").send("remove toy 5")
    pd.wait(500)
    switch_on(playground)
    ring_x, ring_y, _ = start[7]
    drag(playground, start[1][:2], (ring_x, ring_y))
    pd.wait(500)
    assert abs(pd.recording()).max() < SILENCE
    drag(playground, (ring_x, ring_y), (ring_x, ring_y - 57))
    pd.wait(500)
    assert 0.03 < abs(pd.recording()).max() < 0.7
