"""One Pd on a virtual screen, with its GUI and GEM, for the tests of both kinds of picture.

A test file gets the `studio` fixture with `pytest_plugins = ["studio"]`.
"""

import itertools

import pytest

from picture import CORNER, SIZE, Picture
from screen import BLACK, WHITE, Screen

# Pd's GUI loads this from the path. It reports Tcl's errors, which Pd itself never hears of,
# answers `labels WINDOW_TITLE` with the text of each label on show, in hexadecimal, answers
# `idle` once it has handled all that came before, and after `frames` reports each frame it is sent.
PLUGIN = r"""
proc ::pdwindow::fatal {text} {pdsend "gui-error [regsub -all {[^\w ]} $text _]"}
proc bgerror {text} {::pdwindow::fatal $text}
proc report_labels {title} {
    set texts {}
    foreach window [lsearch -all -inline [winfo children .] .x*] {
        if {$::windowname($window) ne [lindex $title 0]} continue
        foreach item [$window.c find all] {
            if {[$window.c type $item] eq "text" && [$window.c itemcget $item -state] eq "normal"} {
                set bytes [encoding convertto utf-8 [$window.c itemcget $item -text]]
                lappend texts x[binary encode hex $bytes]
            }
        }
    }
    pdsend "gui-labels labels $texts"
}
::pd_connect::register_plugin_dispatch_receiver labels report_labels
proc report_idle {ignored} {
    winfo pointerxy .
    after 1 {after idle {pdsend "gui-idle bang"}}
}
::pd_connect::register_plugin_dispatch_receiver idle report_idle
proc report_frames {ignored} {
    trace add execution ::collide::show_view enter {apply {args {pdsend "gui-frames bang"}}}
}
::pd_connect::register_plugin_dispatch_receiver frames report_frames
"""


class Studio:
    def __init__(self, screen, folder):
        (folder / "studio-plugin.tcl").write_text(PLUGIN)
        self.screen, self.folder = screen, folder
        self.pd = screen.start_pd(folder, flags=("-path", folder, "-lib", "Gem"))
        self.gui_errors = self.pd.receive("gui-error")
        self.gui_labels = self.pd.receive("gui-labels")
        self.gui_idle = self.pd.receive("gui-idle")
        self.gemwin = self.pd.box("gemwin 50")
        self.gem_window = None
        self.titles = (f"picture-{number}.pd" for number in itertools.count())
        self.title = None

    def open(self, *lines):
        """Opens a patch of these lines, and returns it with its window."""
        self.title = next(self.titles)
        path = self.folder / self.title
        path.write_text("".join(f"{line};\n" for line in ["#N canvas 0 0 520 340 12", *lines]))
        return self.pd.open(path), self.screen.window(self.title)

    def open_gem_window(self):
        if not self.gem_window:
            for message in ["dimen {} {}".format(*SIZE), "offset 600 400", "create", "1"]:
                self.gemwin.send(message)
            self.gem_window = self.screen.window("^GEM$")
        return self.gem_window

    def close_gem_window(self):
        self.gemwin.send("destroy")
        self.gem_window = None

    def picture(self, name, arguments):
        text = "{} {} -size {} {}".format(name, arguments, *SIZE)
        if name == "shape.view":
            patch, window = self.open("#X obj {} {} {}".format(*CORNER, text))
            # Pd would draw the wires of taps that are added before it first draws the window.
            self.screen.wait_for(lambda: window.color(CORNER[0] + 20, CORNER[1] + 20) == BLACK
                                 and window.color(480, 5) == WHITE)
            picture = Picture(patch, patch.find(name), window, CORNER)
        else:
            patch = self.pd.new_patch()
            picture = Picture(patch, patch.box(text), self.open_gem_window(), (0, 0))
            self.pd.wait(20)
        self.screen.wait_for(lambda: picture.count(BLACK) > 0.99 * SIZE[0] * SIZE[1])
        # A later move must be a change, or X reports none.
        self.screen.output("xdotool", "mousemove", 999, 699)
        return picture

    def labels(self):
        """The labels in the window that was opened last."""
        self.pd.send("pd", "plugin-dispatch labels", self.title)
        [reply] = self.screen.wait_for(self.gui_labels.take)
        return [bytes.fromhex(word[1:]).decode() for word in reply[1:]]

    def settle(self):
        """Waits until the mouse's events have reached Pd, and what Pd then draws is on the screen.

        Pd holds a frame back until the GUI has caught up, so this takes several round trips.
        """
        for _ in range(3):
            self.screen.run(0.02)
            self.pd.send("pd", "plugin-dispatch idle all")
            self.screen.wait_for(self.gui_idle.take)

    def count_frames(self):
        """A box that sends a bang for each frame of a view, until another view is opened."""
        self.pd.send("pd", "plugin-dispatch frames all")
        return self.pd.new_patch().box("receive gui-frames")

    def tidy(self):
        """Closes what a test opened. Pd, its GUI and OpenGL must have no error left."""
        # These are read first, since deleting any [gemvertexbuffer] causes one.
        gl_errors = {line for line in self.pd.console if line.startswith("GL[")}
        while len(self.pd.patches) > 1:
            self.pd.patches[-1].close()
        self.screen.run()
        gui_errors = self.gui_errors.take()
        self.pd.take()
        self.pd.console.clear()
        assert [*gui_errors, *gl_errors, *self.pd.take_errors()] == []


@pytest.fixture(scope="session")
def shared_studio(tmp_path_factory):
    with Screen(1000, 700) as screen:
        shared = Studio(screen, tmp_path_factory.mktemp("studio"))
        with shared.pd:
            yield shared


@pytest.fixture
def studio(shared_studio):
    yield shared_studio
    shared_studio.tidy()
