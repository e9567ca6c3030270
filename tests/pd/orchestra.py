"""Every object of the library at work at once, for the tests that span the whole of it."""

from collections import Counter

STAR = "poly 6 -15 -15 15 -15 15 15 0 -3 -15 15 -6 0"

BOXES = {
    "world": "collide.world w -wrap 400 400 -exact",
    "watch": "collide.watch w * -voices 2 -near 50 -debounce 5 40",
    "query": "collide.query w",
    "drag": "collide.drag w",
    "obb": "obb 40 20 -pos 100 100 -to w",
    "circle": "shape.circle 15 -pos 110 100 -to w",
    "ellipse": "shape.ellipse 30 20 -pos 100 110 -to w",
    "poly": "shape.poly -star 5 20 8 -pos 90 100",
    "line": "shape.line 2 -20 0 20 0 -pos 100 90 -to w",
    "or": "shape.or -pos 0 5 -to w",
    "and": "shape.and -pos 5 0",
    "cut": "shape.cut -pos 5 5 -to w",
    "wrap": "torus.wrap 400 400",
    "pair": "collide -hot -wrap 400 400 -debounce 5 40",
    "signal": "collide~ -wrap 400 400",
    "outline": "shape.outline -triangles",
    "view": "shape.view 400 400",
    "monitor": "shape.view -world w",
}

# Source, sink and inlet, all from the left outlet.
WIRES = [
    ("obb", "or", 0), ("circle", "or", 0), ("obb", "and", 0), ("circle", "and", 1),
    ("obb", "cut", 0), ("circle", "cut", 1), ("poly", "wrap", 0), ("wrap", "world", 0),
    ("wrap", "view", 0), ("wrap", "outline", 0), ("poly", "pair", 0), ("obb", "pair", 1),
    ("poly", "signal", 0), ("obb", "signal", 3), ("and", "query", 0), ("monitor", "drag", 0),
]


class Orchestra:
    """The boxes by name, in `patch`, with contacts open, events pending and DSP running."""

    def __init__(self, patch):
        self.patch, self.pd = patch, patch.pd
        self.boxes = {name: patch.box(text, loadbang=False) for name, text in BOXES.items()}
        for source, sink, inlet in WIRES:
            self[source].connect(self[sink], inlet=inlet)
        patch.loadbang()
        self.pd.send("pd", "dsp 1")
        self.play()

    def __getitem__(self, name):
        return self.boxes[name]

    def send(self, name, text):
        if name in self.boxes:
            self[name].send(text)

    def play(self):
        """Makes every outlet send. It ends just after a step whose events are not yet due."""
        self.send("poly", "pos 300 300")
        self.pd.wait(60)
        for name in ("obb", "circle", "ellipse", "line", "or", "and", "cut"):
            self.send(name, "bang")
        self.send("poly", "pos 90 100")
        self.pd.wait(60)
        for name, text in [("world", "dump"), ("drag", "up 0 100 100"), ("drag", "down 0 100 100"),
                           ("query", "ray 0 100 200 100"), ("ellipse", "pos 250 100")]:
            self.send(name, text)
        for name in {"view", "monitor"} & self.boxes.keys():
            self[name].click(50, 50, pressed=False)
            self[name].click(50, 50)
        self.pd.wait(17)

    def delete(self, name):
        self.boxes.pop(name).delete()

    def retype(self, name):
        """As Pd's editor does: delete, create and rewire, all in one logical instant."""
        self.delete(name)
        self.boxes[name] = self.patch.box(BOXES[name], loadbang=False)
        for source, sink, inlet in WIRES:
            if name in (source, sink):
                self[source].connect(self[sink], inlet=inlet)
        self.pd.command("loadbang", self[name].address)

    def fall_silent(self):
        """Removes every body, and waits for the last end."""
        for name in ("world", "pair"):
            self.send(name, "clear")
        self.pd.wait(100)


def open_notes(messages):
    """What is still sounding, by box: contacts, gates and voices. Each must have alternated."""
    notes = Counter()
    for message in messages:
        is_listener = message.box.class_name in ("collide", "collide.watch")
        if message[0] in ("begin", "end"):
            note, opens = message[1:5], message[0] == "begin"
        elif is_listener and message.outlet == 1:
            note, opens = "gate", message[0]
        elif is_listener and message.outlet == 5:
            note, opens = ("voice", message[0]), message[1]
        else:
            continue
        assert notes[message.box, note] != opens, f"{message.box} sent {message} out of turn"
        notes[message.box, note] = int(opens)
    return set(+notes)
