"""The library's classes, with their messages and flags, as a running Pd reports them.

A test marked with `each_class` covers a new object or message without being edited.
"""

from typing import NamedTuple

import pytest

from harness import Pd


class LibraryClass(NamedTuple):
    name: str  # what users type, and what its errors and its help patch are called
    creator: str  # differs from the name only for a class that works inside an abstraction
    messages: list  # those that the left inlet takes
    flags: list  # each with its dash


def _creators(pd):
    """The names that Pd can create, without other spellings such as `collide/obb`."""
    return {name for name, in pd.command("creators") if "/" not in name}


def _takes_message(pd, creator, message):
    """Sends the message with a bad value, to see whether it is refused for that or by name."""
    box = pd.box(creator)
    box.send(message, float("nan"))
    box.delete()
    causes = " ".join(pd.take_errors())
    return "no such message" not in causes and "only be given at creation" not in causes


def _describe(pd, creator):
    box = pd.box(creator)
    (name,), *commands = pd.command("describe", box.address)
    box.delete()
    messages = [command for command, _ in commands if _takes_message(pd, creator, command)]
    flags = [f"-{command}" for command, is_flag in commands if is_flag]
    return LibraryClass(name, creator, messages, flags)


def _find_classes():
    with Pd(library=False) as pd:
        built_in = _creators(pd)
    with Pd() as pd:
        return [_describe(pd, creator) for creator in sorted(_creators(pd) - built_in)]


CLASSES = _find_classes()

each_class = pytest.mark.parametrize("library_class", CLASSES, ids=lambda found: found.name)
