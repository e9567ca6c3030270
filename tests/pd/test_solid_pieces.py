"""The marble run and the shaker, and the shadow wall under a real mouse."""

import numpy
from pytest import approx

from listening import SILENCE, excerpt, has_fallen_silent, level, pitch_of, switch_on
from screen import Screen
from test_instruments import STEP, Piece, assert_clean, pd  # noqa: F401


# The marble run

def empty_run(pd):  # noqa: F811
    run = Piece(pd, "marble-run")
    next(box for box in run.patch.find_all("tgl") if "keep dropping" in box.atoms).send(0)
    run.world.send("remove marble")
    return run


def test_a_marble_rings_pegs_plays_each_step_and_leaves(pd):  # noqa: F811
    run = empty_run(pd)
    switch_on(run.patch)
    run.send("mouse", "down 0 240 110")
    pd.wait(10000)
    events, sound = run.world.take(), pd.recording()
    hits = [event for event in events if event[0] == "begin"]
    landings = {hit[4]: hit.time for hit in reversed(hits) if hit[3] == "step"}
    assert sorted(landings, key=landings.get) == list(range(8))
    for step, moment in landings.items():
        assert level(sound, pitch_of(7 - step, 55), moment + 10, 100) > 0.003
    assert any(hit[3] == "peg" for hit in hits)
    assert [event[1] for event in events if event[0] == "left"] == ["marble"]
    assert_clean(sound)
    assert has_fallen_silent(pd)


def test_a_marble_rolls_louder_as_it_gathers_speed(pd):  # noqa: F811
    run = empty_run(pd)
    switch_on(run.patch)
    run.send("mouse", "down 0 40 18")
    pd.wait(3500)
    sound = pd.recording()
    assert excerpt(sound, 2900, 500).std() > 1.5 * excerpt(sound, 800, 500).std() > 10 * SILENCE


# The shaker

def shake(shaker, width, hertz, seconds):
    """Takes the maraca by its head, lifts it, shakes it from side to side and lets go."""
    hand, start = shaker.patch.find("collide.drag"), shaker.bodies("maraca")[0, :2]
    lift = numpy.linspace(start, (250, 200), 20)
    swings = [(250 + width * numpy.sin(2 * numpy.pi * hertz * step / 60), 200)
              for step in range(60 * seconds)]
    hand.send("down 0", *start)
    for point in [*lift, *swings]:
        hand.send("drag 0", *point)
        shaker.pd.wait(STEP)
    hand.send("up 0", *swings[-1])


def test_the_maraca_rattles_keeps_its_beads_and_is_silent_when_put_down(pd):  # noqa: F811
    shaker = Piece(pd, "shaker")
    switch_on(shaker.patch)
    levels = []
    for width, hertz in [(10, 2), (120, 5)]:
        shake(shaker, width, hertz, 1)
        levels.append(excerpt(pd.recording(), pd.now - 700, 690).std())
        pd.wait(3000)
    assert levels[1] > 1.5 * levels[0] > 0.005
    assert abs(pd.recording()).max() < 0.6
    pd.wait(3000)
    pd.take()
    assert has_fallen_silent(pd)
    assert shaker.take_begins() == []
    beads = shaker.bodies("bead")[:, :2] - shaker.bodies("maraca")[0, :2]
    assert len(beads) == 80 and numpy.hypot(*beads.T).max() < 47


def test_a_maraca_that_slides_along_the_floor_scrapes(pd):  # noqa: F811
    shaker = Piece(pd, "shaker")
    pd.wait(3000)
    shaker.world.send("remove bead")
    pd.wait(1000)
    pd.record(shaker.patch.find("collide.sound~"))
    pd.wait(200)
    assert not pd.recording().any()
    shaker.world.send("velocity maraca 0 -400 0")
    pd.wait(200)
    assert abs(pd.recording()).max() > 0.01


# With a real mouse

def test_each_is_played_with_the_mouse():
    with Screen() as screen, screen.start_pd(library=False) as running:
        run = empty_run(running)
        screen.window("marble-run.pd").click(700, 125)
        screen.wait_for(lambda: len(run.bodies("marble")) == 1)
        run.patch.close()

        shaker = Piece(running, "shaker")
        window = screen.window("shaker.pd")
        window.press(584 + 265, 112 + 352)
        window.move(584 + 265, 112 + 152)
        screen.wait_for(lambda: shaker.bodies("maraca")[0, 1] == approx(152, abs=5))
        window.release()
        shaker.patch.close()

        wall = Piece(running, "shadow-wall")
        screen.window("shadow-wall.pd").click(624 + 150, 112 + 300)
        screen.wait_for(lambda: wall.bodies("visitor")[0, 0] == approx(150, abs=5))
