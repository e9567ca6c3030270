"""The harness itself, on vanilla objects: the other tests are only as good as it is."""

import numpy
import pytest

from harness import SAMPLE_RATE, Pd
from library_classes import CLASSES


@pytest.fixture
def pd(tmp_path):
    with Pd(tmp_path, library=False) as running:
        yield running


def test_messages_keep_order_digits_and_text(pd):
    split = pd.box("list split 1")
    sent = split.send("list 1234567", "a; $1 é", "12")
    assert sent == [("list", "a; $1 é", "12"), (1234567,)]
    assert [message.outlet for message in sent] == [1, 0]


def test_time_is_exact_and_a_wait_includes_its_last_moment(pd):
    metro = pd.box("metro 0.25")
    metro.send(1)
    pd.wait(1)
    assert [message.time for message in metro.take(0)] == [0, 0.25, 0.5, 0.75, 1]
    assert pd.now == 1


def test_feedback_and_deletion(pd):
    gate = pd.box("moses 3")
    gate.connect(pd.message("$1")).connect(step := pd.box("+ 1")).connect(gate)
    assert gate.send(0) == [(0,), (1,), (2,), (3,)]
    step.delete()
    assert gate.send(0) == [(0,)]


def test_errors_are_kept_and_fail_a_test_that_ignores_them(pd):
    assert pd.try_box("no-such-object") is None
    assert pd.errors == []
    with pytest.raises(AssertionError, match="nonsense"):
        with Pd(library=False) as other:
            other.box("moses").send("nonsense")


def test_a_broken_patch_file_gives_errors(pd, tmp_path):
    (tmp_path / "broken.pd").write_text(
        "#N canvas 0 0 99 99 12;\n#X obj 0 0 no-such-object;\n#X obj 0 40 f;\n#X obj 0 80 f;\n"
        "#X connect 1 5 2 0;\n")
    pd.open(tmp_path / "broken.pd")
    box, complaint, wire = pd.take_errors()
    assert (box, complaint) == ("no-such-object", "... couldn't create")
    assert wire.endswith("connection failed")


def test_audio_lines_up_with_logical_time(pd):
    line = pd.box("vline~")
    pd.record(line)
    pd.wait(10)
    line.send(1)
    pd.wait(10)
    sound = pd.recording()[:, 0]
    assert abs(numpy.flatnonzero(sound)[0] - SAMPLE_RATE / 100) <= 1
    assert sound[-1] == 1


def test_a_patch_may_switch_dsp_on_by_itself(pd):
    pd.send("pd", "dsp 1")
    pd.wait(10)
    assert pd.render(20, pd.box("sig~ 0.5")).tolist() == [[0.5]] * (SAMPLE_RATE // 50)


def test_arrays(pd):
    pd.array("values", [1, 2.5, numpy.inf])
    assert list(pd.read_array("values")) == [1, 2.5, numpy.inf]


def test_a_patch_file_can_be_driven(pd, tmp_path):
    (tmp_path / "sum.pd").write_text(
        "#N canvas 0 0 99 99 12;\n#X obj 0 0 r \\$0-in;\n#X obj 0 40 + 2;\n#X msg 50 0 5;\n"
        "#X connect 0 0 1 0;\n#X connect 2 0 1 0;\n")
    patch = pd.open(tmp_path / "sum.pd")
    total = patch.find("+")
    pd.send(patch.expand("$0-in"), 1)
    patch.find("5", kind="msg").click()
    assert total.take() == [(3,), (7,)]
    for _ in range(5):  # Pd soon gives a new box the address of an old one
        patch.close()
        patch = pd.open(tmp_path / "sum.pd")
        assert patch.find("+").send(1) == [(3,)]


def test_the_classes_are_found_with_their_messages_and_flags():
    found = {library_class.name: library_class for library_class in CLASSES}
    assert {"pos", "size", "name"} <= set(found["obb"].messages)
    assert "-pos" in found["obb"].flags and "-move" not in found["obb"].flags
    assert found["shape.gem"].creator == "shape.gem.feed"
    assert "color" in found["shape.gem"].messages and "frame" not in found["shape.gem"].messages
