"""Random days on site, against a model of what the world and the editor's file must hold.

The model knows each body by a serial number of its own, and nothing of ids, which the drawing
gives out anew whenever a shape is added or removed. Every place is used only once.
"""

import random

import pytest
from tuio_packets import tuio_bundle
from world_helpers import shapes

GROUPS = ("door", "zone")
PATCH = """#N canvas 0 0 400 400 12;
#X obj 0 0 collide.edit w {groups} -radius 1 -file plan.txt;
#X obj 0 30 shape.svg {drawing};
#X obj 0 60 collide.world w -rate 0;
#X obj 0 90 shape.tuio;
#X connect 1 0 2 0;
#X connect 3 0 2 0;
"""


class Site:
    """A body is (group, x, y). `changes` has None for a deleted one."""

    def __init__(self, pd, seed):
        self.pd, self.random = pd, random.Random(seed)
        self.groups = " ".join(GROUPS) if seed % 2 else ""
        self.numbers = iter(range(1, 10**6))
        self.drawing = {next(self.numbers): self.new_body(group) for group in GROUPS * 3}
        self.order = list(self.drawing)
        self.changes, self.shown, self.history = {}, set(), []
        self.is_saved = False
        self.reader = pd.box("collide.world reader -rate 0")
        self.patch = None
        self.restart()

    def new_body(self, group):
        number = next(self.numbers)
        return (group, 20 * (number % 50), 20 * (number // 50))

    def layout(self):
        return {serial: body for serial, body in {**self.drawing, **self.changes}.items() if body}

    def check(self):
        self.pd.wait()
        layout = self.layout()
        found = [shape for shape in shapes(self.world) if shape[0] != "cursor"]
        assert places(found) == sorted(layout[serial] for serial in self.shown)
        if self.is_saved:
            self.reader.send("clear")
            self.reader.send("read plan.txt")
            assert places(shapes(self.reader)) == sorted(layout.values())

    # The drawing

    def write_drawing(self):
        layers = "".join(
            f'<g id="{group}">' + "".join(
                '<circle cx="{1}" cy="{2}" r="4"/>'.format(*self.drawing[serial])
                for serial in self.order if self.drawing[serial][0] == group) + "</g>"
            for group in GROUPS)
        (self.pd.folder / "plan.svg").write_text(f'<svg viewBox="0 0 1000 1000">{layers}</svg>')

    def show_all(self):
        self.shown = set(self.layout())

    def restart(self):
        """The drawing comes as the patch loads, or only after the editor has read its file."""
        is_late = self.random.random() < 0.3
        if self.patch:
            self.patch.close()
        self.write_drawing()
        path = self.pd.folder / "plan.pd"
        path.write_text(PATCH.format(groups=self.groups, drawing="" if is_late else "plan.svg"))
        self.patch = self.pd.open(path)
        self.edit, self.svg, self.world, self.tuio = (box.tap() for box in self.patch.boxes())
        self.pd.wait()
        if is_late:
            self.svg.send("read plan.svg")
        self.history = []
        self.show_all()

    def send_again(self):
        self.svg.send(self.random.choice(["bang", "tolerance 0.5", "read plan.svg"]))
        self.show_all()

    def redraw(self):
        serial = self.random.choice(self.order)
        group = self.drawing[serial][0]
        action = self.random.choice(["add", "move", "remove"])
        if action == "move":
            self.drawing[serial] = self.new_body(group)
        elif action == "remove" and [body[0] for body in self.drawing.values()].count(group) > 1:
            self.order.remove(serial)
            del self.drawing[serial]
        else:
            serial = next(self.numbers)
            self.drawing[serial] = self.new_body(group)
            self.order.insert(self.random.randint(0, len(self.order)), serial)
        self.write_drawing()
        if self.random.random() < 0.5:
            self.restart()
        else:
            self.svg.send("read plan.svg")
            self.show_all()
        self.history = []

    # The patch

    def clear(self):
        self.world.send("clear")
        self.shown, self.history = set(), []

    def read(self):
        if self.is_saved and {body[0] for body in self.layout().values()} == set(GROUPS):
            self.world.send("read plan.txt")
            self.show_all()

    def touch(self):
        fingers = self.random.choice([{}, {1: (0.5, 0.5)}])
        self.tuio.send("list", *tuio_bundle(-1, fingers))

    # The editor

    def change(self, serial, body):
        if body == self.drawing.get(serial):
            self.changes.pop(serial, None)
        else:
            self.changes[serial] = body
        (self.shown.add if body else self.shown.discard)(serial)
        self.is_saved = True

    def perform(self, serial, body):
        self.history.append((serial, self.layout().get(serial)))
        self.change(serial, body)

    def select(self):
        serial = self.random.choice(sorted(self.shown))
        _, x, y = self.layout()[serial]
        for text in ("down 0 -99 -99", "up 0 -99 -99", f"down 0 {x} {y}", f"up 0 {x} {y}"):
            self.edit.send(text)
        return serial

    def add(self):
        """The id of a deleted body would make the new one a change of that, so none is deleted."""
        group = self.random.choice(GROUPS)
        if all(self.changes[serial] for serial in self.changes if serial in self.drawing):
            body = self.new_body(group)
            self.edit.send("add", *body, "circle", 4)
            self.perform(next(self.numbers), body)

    def nudge(self):
        if self.shown:
            serial = self.select()
            group, x, y = self.layout()[serial]
            body = self.new_body(group)
            self.edit.send("nudge", body[1] - x, body[2] - y)
            self.perform(serial, body)

    def delete(self):
        if self.shown:
            serial = self.select()
            self.edit.send("delete")
            self.perform(serial, None)

    def revert(self):
        if self.shown and (serial := self.select()) in self.changes:
            self.edit.send("revert")
            self.perform(serial, self.drawing.get(serial))

    def undo(self):
        if self.history:
            self.edit.send("undo")
            self.change(*self.history.pop())


def places(found):
    return sorted((shape[0], *shape[2:4]) for shape in found)


ACTIONS = [Site.restart, Site.send_again, Site.redraw, Site.redraw, Site.clear, Site.read,
           Site.touch, Site.add, Site.add, Site.nudge, Site.nudge, Site.delete, Site.revert,
           Site.undo, Site.undo]


@pytest.mark.parametrize("seed", range(16))
def test_no_edit_is_ever_lost(pd, seed):
    site = Site(pd, seed)
    for _ in range(80):
        action = site.random.choice(ACTIONS)
        print(action.__name__)
        action(site)
        site.check()
        pd.take()
