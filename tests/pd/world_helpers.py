"""What the tests of worlds, watches, queries, drags and scene files share."""

from pytest import approx

BANG, GATE, HIT, GAP, EVENTS, VOICES = range(6)  # the outlets of a watch


def near(*atoms, within=1e-3):
    """A message whose numbers may be a little off."""
    return tuple(atom if isinstance(atom, str) else approx(atom, abs=within) for atom in atoms)


def disc(world, name, body_id, x, y=0, radius=5):
    return world.send("shape", name, body_id, x, y, 0, "circle", radius)


def touching_pair(world):
    """Makes a 1 and b 2 overlap by 2, and steps."""
    disc(world, "a", 1, 0)
    disc(world, "b", 2, 8)
    return world.send("bang")


def changes(messages):
    """The begins and ends among the messages, without their measurements."""
    return [message[:5] for message in messages if message[0] in ("begin", "end")]


def ask(world, text, *atoms):
    """Sends a message, and takes only its replies."""
    replies = world.send(text, *atoms)
    del world.pd.messages[len(world.pd.messages) - len(replies):]
    return replies


def status(world):
    return ask(world, "status")[0][1:]


def pose(world, name, body_id):
    return ask(world, "get", name, body_id)[0][3:6]


def shapes(world):
    return [message[1:] for message in ask(world, "dump") if message[0] == "shape"]


def answer(source, word, text, sink, outlet=0):
    """Wires `source` so that each of its `word` messages sends `text` to `sink`."""
    patch = source.patch
    route = source.connect(patch.box("route", word), outlet)
    route.connect(patch.box("t b")).connect(patch.message(text)).connect(sink)


def warnings(pd):
    return [line for line in pd.console if "warning" in line]


def follow(open_pairs, messages):
    """Updates a set of open pairs, whose begins and ends must alternate."""
    for kind, *pair in changes(messages):
        pair = tuple(pair)
        assert (pair in open_pairs) == (kind == "end"), f"{kind} {pair} is out of turn"
        open_pairs ^= {pair}
    return open_pairs
