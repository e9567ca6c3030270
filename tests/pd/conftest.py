import pytest

pytest.register_assert_rewrite("harness")

from harness import Pd  # noqa: E402


@pytest.fixture
def pd(tmp_path):
    """A Pd with the library loaded and an empty patch in `tmp_path`."""
    with Pd(tmp_path) as running:
        yield running


@pytest.fixture
def world(pd):
    """An empty world named `w`, which steps only on `bang`."""
    return pd.box("collide.world w -rate 0")
