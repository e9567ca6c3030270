"""How the projected pieces find a camera, through GEM's own V4L2 plugin and a mock device."""

import os
import shutil
import subprocess

import numpy
import pytest
from pytest import approx

from harness import ROOT
from screen import Screen

STROLLERS = [1000, 1001]
ROOM = numpy.full((240, 320), 128, numpy.uint8)

STAGE = """#N canvas 0 0 600 400 12;
#X declare -lib Gem;
#X obj 20 20 parts/visitors;
#X obj 20 100 collide.world w;
#X obj 20 140 parts/projector;
#X connect 0 0 1 0;
"""


class Stage:
    """The two parts that the pieces share, and a camera that can be plugged in."""

    def __init__(self, pd):
        self.pd, self.camera = pd, pd.folder / "camera"
        self.open()

    def open(self):
        self.patch = self.pd.open(self.pd.folder / "stage.pd")
        self.world = self.patch.find("collide.world")
        self.controls = self.patch.find("parts/visitors").inside()
        gemwin = self.patch.find("parts/projector").inside().find("gemwin")
        for message in [0, "destroy", "dimen 16 16", "frame 10", "create", 1]:
            gemwin.send(message)

    def show(self, picture):
        picture.tofile(self.camera.with_suffix(".new"))
        os.replace(self.camera.with_suffix(".new"), self.camera)

    def visitors(self):
        replies = self.world.send("get visitor *")
        return {reply[2]: reply[3:5] for reply in replies if reply[0] == "body"}

    def run(self, seconds):
        """The plugin captures in a thread, which gets real time for each frame."""
        for _ in range(round(10 * seconds)):
            self.pd.wait(100)
            self.pd.poll(0.01)

    def run_until(self, condition):
        for _ in range(100):
            if condition(self.visitors()):
                return
            self.run(1)
        assert condition(self.visitors()), self.pd.console[-10:]

    def assert_it_takes_the_camera(self):
        self.show(ROOM)
        self.run_until(lambda visitors: not visitors)
        self.run(4)
        visit = ROOM.copy()
        visit[120:, 40:120] = 25
        self.show(visit)
        self.run_until(lambda visitors: visitors)
        [place] = self.visitors().values()
        assert place == approx((960, 480), abs=10)  # It is mirrored, and upright.


@pytest.fixture(scope="module")
def mock_library(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "mock_camera.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/pd/mock_camera.c", "-o", library],
                   check=True)
    return library


@pytest.fixture
def stage(mock_library, tmp_path):
    shutil.copytree(ROOT / "examples/parts", tmp_path / "parts")
    (tmp_path / "stage.pd").write_text(STAGE)
    wrapper = ("env", f"LD_PRELOAD={mock_library}", f"MOCK_CAMERA={tmp_path / 'camera'}")
    with Screen() as screen, screen.start_pd(tmp_path, gui=False, wrapper=wrapper) as pd:
        yield Stage(pd)


def test_a_camera_is_taken_whenever_it_is_there_and_its_absence_is_silent(stage):
    stage.run(0.5)
    stage.pd.console.clear()
    stage.pd.wait(10000)
    assert sorted(stage.visitors()) == STROLLERS and stage.pd.console == []
    for _ in range(2):
        stage.assert_it_takes_the_camera()
        assert stage.pd.errors == []
        stage.camera.unlink()
        stage.run_until(lambda visitors: sorted(visitors) == STROLLERS)


def test_where_cameras_have_no_files_gem_is_asked_and_prints_no_error(stage):
    """This is the way of macOS and Windows."""
    stage.controls.find("symbol /proc/version", kind="msg").send("set symbol /nowhere")
    stage.pd.wait(10000)
    assert stage.controls.find("pix_video") and sorted(stage.visitors()) == STROLLERS
    stage.assert_it_takes_the_camera()


def test_the_camera_can_be_switched_off_and_the_choices_are_saved(stage):
    stage.assert_it_takes_the_camera()
    stage.controls.find("tgl").click()
    stage.run_until(lambda visitors: sorted(visitors) == STROLLERS)
    stage.controls.find("nbx").send(2)
    stage.patch.find("parts/projector").inside().find_all("tgl")[1].click()
    stage.patch.tell("savetofile stage.pd", stage.pd.folder)
    stage.patch.close()
    stage.open()
    stage.pd.wait(8000)
    assert sorted(stage.visitors()) == STROLLERS
    settings = stage.controls.find("pd settings").inside().find_all("list store")[-1]
    projector = stage.patch.find("parts/projector").inside().find("v")
    assert settings.send("bang") == [(0, 2)] and projector.send("bang") == [(1,)]
