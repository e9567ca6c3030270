"""The help patches of the sound abstractions play what they say."""

import pytest

from listening import level, switch_on


@pytest.mark.parametrize("name, message, pitch", [
    ("note~", "60", 60), ("chimes~", "72 1 0", 72), ("tone~", "57 0.8 0.5", 57),
    ("room~", "72 1", 72), ("output~", "69", 69), ("scale", "5", 60),
])
def test_a_message_plays_its_pitch(pd, name, message, pitch):
    patch = pd.open(f"help/collide.{name}-help.pd")
    switch_on(patch)
    pd.wait(100)
    [box, *_] = [box for box in patch.boxes() if box.kind == "msg" and box.text == message]
    box.click()
    pd.wait(300)
    assert level(pd.recording(), pitch, 110) > 10 * level(pd.recording(), pitch + 6, 110)
    assert level(pd.recording(), pitch, 110) > 0.005


@pytest.mark.parametrize("name, pitch", [("note~", 72), ("chimes~", 72), ("tone~", 60)])
def test_the_ball_sounds_on_the_bar(pd, name, pitch):
    patch = pd.open(f"help/collide.{name}-help.pd")
    switch_on(patch)
    pd.wait(100)
    assert not pd.recording().any()
    patch.find("shape.circle").send("pos 250 120")
    pd.wait(400)
    assert level(pd.recording(), pitch, 200) > 0.01
