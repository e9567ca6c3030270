"""The sound walk, rendered and measured."""

from listening import click, has_fallen_silent, level, pitch_of, switch_on


def test_a_drone_swells_and_brightens_as_a_visitor_comes_and_stops_when_they_go(pd):
    patch = pd.open("examples/sound-walk.pd")
    world = patch.find("collide.world")
    world.send("remove visitor")
    switch_on(patch)
    pitch, heard = pitch_of(5, 45), []
    for x in (125, 180, 225):  # zone 5 is a square of 50 at 225 200
        world.send("shape visitor 9", x, 200, 0, "circle", 20)
        pd.wait(1000)
        sound, start = pd.recording(), len(heard) * 1000 + 700
        heard.append((level(sound, pitch, start), level(sound, pitch + 36, start)))
    far, touching, covering = heard
    assert 0.001 < far[0] < touching[0] / 2
    assert covering[1] > 2 * touching[1]
    world.send("remove visitor")
    assert has_fallen_silent(pd)
    assert click(pd.recording()) < 1e-3
