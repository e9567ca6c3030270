"""A world that is played step by step, and measurements of how its bodies move."""

import numpy

from world_helpers import ask

X, Y, ANGLE, VX, VY, SPIN = range(6)  # the columns of a body's state


def states_of(world, name, body_id="*"):
    """A row for each body, in order of name and id."""
    replies = sorted(ask(world, "get", name, body_id))
    return numpy.array([reply[3:] for reply in replies], dtype=float)


class Stage:
    """A world named `w`. The script is messages with commas between them."""

    def __init__(self, pd, script="", rate=60):
        self.pd, self.rate = pd, rate
        self.world = pd.box("collide.world w -rate 0")
        self.send(script)

    def send(self, script):
        for message in filter(str.strip, script.split(",")):
            self.world.send(message)

    def add(self, name, body_id, x, y, geometry="circle 5", velocity=(0, 0)):
        """Adds a free body."""
        self.send(f"shape {name} {body_id} {x} {y} 0 {geometry}")
        self.world.send("velocity", name, body_id, *velocity)

    def hang_chain(self, count, start, end, geometry="circle 2"):
        """Makes the bodies `link 0` and up, and returns their emitter."""
        emitter = self.pd.box(f"collide.emit w link {geometry}")
        ask(emitter, "chain", count, *start, *end)
        return emitter

    def scatter(self, count, radius, *area):
        """Fills an area with the free discs `a 0` and up."""
        emitter = self.pd.box(f"collide.emit w a circle {radius} -max {count} -seed 1")
        emitter.send("from", *area)
        emitter.send("fill", count)

    def states(self, name, body_id="*"):
        return states_of(self.world, name, body_id)

    def state(self, name, body_id=0):
        return self.states(name, body_id)[0]

    def steps(self, seconds):
        """Yields the seconds so far before each step, for the caller to move things."""
        for step in range(1, round(seconds * self.rate) + 1):
            self.pd.wait(1000 / self.rate)
            yield step / self.rate
            self.world.send("bang")

    def play(self, seconds):
        """Returns the events."""
        for _ in self.steps(seconds):
            pass
        return self.world.take()

    def film(self, seconds, name, body_id="*"):
        """The states after each step, as steps x bodies x columns."""
        frames = []
        for _ in range(round(seconds * self.rate)):
            self.play(1 / self.rate)
            frames.append(self.states(name, body_id))
        return numpy.array(frames)

    def follow(self, seconds, name, body_id=0):
        """One body's state after each step."""
        return self.film(seconds, name, body_id)[:, 0]

    def period(self, values):
        """The mean seconds between the rising zero crossings of one value for each step."""
        before = numpy.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
        crossings = before + values[before] / (values[before] - values[before + 1])
        return (crossings[-1] - crossings[0]) / (len(crossings) - 1) / self.rate


def distances(states, point=(0, 0)):
    return numpy.hypot(states[..., X] - point[0], states[..., Y] - point[1])


def speeds(states):
    return numpy.hypot(states[..., VX], states[..., VY])


def link_lengths(states, start=(0, 0)):
    """The distance of each body of a chain from the one before it."""
    points = numpy.vstack([start, states[:, :2]])
    return numpy.hypot(*numpy.diff(points, axis=0).T)


def assert_refused(stage, cases):
    """Each message gives one error, which holds the words that come with it."""
    for message, cause in cases:
        assert stage.world.send(message) == [], message
        error = stage.pd.take_error()
        assert error.startswith(f"collide.world: {message.split()[0]}: ") and cause in error, error
