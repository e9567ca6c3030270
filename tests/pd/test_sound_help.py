"""The help patches of the sound objects play what they say."""

import pytest

from listening import SILENCE, level, switch_on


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


def play(pd, name, topic=None):
    patch = pd.open(f"help/collide.{name}-help.pd")
    window = patch.find(f"pd {topic}").inside() if topic else patch
    [output] = [box for box in window.boxes() if box.text == "collide.output~"]
    pd.record()
    output.send("sound 1", inlet=2)
    return window


@pytest.mark.parametrize("name, topic", [
    ("grid", None), ("pan~", None), ("sound~", "samples"), ("sound~", "speakers"),
])
def test_it_plays_by_itself_at_a_safe_level(pd, name, topic):
    play(pd, name, topic)
    pd.wait(2500)
    assert 0.03 < abs(pd.recording()).max() < 0.5


@pytest.mark.parametrize("name, topic, start, stop", [
    ("loop~", None, (50, 120), (290, 120)), ("sound~", None, (50, 215), (50, 50)),
    ("sound~", "pitches", (40, 120), (350, 100)),
])
def test_it_is_silent_until_the_mouse_plays_it(pd, name, topic, start, stop):
    window = play(pd, name, topic)
    pd.wait(1500)
    assert abs(pd.recording()[-4800:]).max() < SILENCE
    hand = next(box for box in window.boxes() if box.text.startswith("collide.drag"))
    for word, point in [("down", start), ("drag", stop), ("up", stop)]:
        hand.send(word, 0, *point)
        pd.wait(300)
    pd.wait(1000)
    assert 0.03 < abs(pd.recording()).max() < 0.5
