"""Gives these tests the harness of tests/pd, and the package that `make dist` wrote."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "pd"))


@pytest.fixture(scope="session")
def archive():
    [path] = (Path(__file__).parents[2] / "build").glob("*.dek")
    return path
