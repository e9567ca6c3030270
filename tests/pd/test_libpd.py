"""The installed library in several instances of libpd, as a plugin or an app would run it.

Run as a program, this file is the host: it prints what a patch sends in each of two instances.
"""

import ctypes
import sys

import pytest

from harness import ROOT
from test_package import installed, run  # noqa: F401

LIBPD = ROOT / "build/sources/puredata/libpd/libpd.so"

# [declare -lib] does not put the abstractions, such as [collide.note~], on the search path.
PATCH = """#N canvas 0 0 400 300 12;
#X declare -lib collide;
#X obj 0 0 loadbang;
#X msg 0 0 shape a 0 0 0 0 circle 2 \\, shape b 0 3 0 0 circle 2 \\, bang;
#X obj 0 0 collide.world room;
#X obj 0 0 collide.watch room;
#X obj 0 0 print gap;
#X obj 0 0 collide.note~;
#X connect 0 0 1 0;
#X connect 1 0 2 0;
#X connect 3 3 4 0;
"""


def host(externals, folder):
    libpd = ctypes.CDLL(LIBPD, ctypes.RTLD_GLOBAL)
    libpd.libpd_new_instance.restype = ctypes.c_void_p
    show = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(sys.stdout.buffer.write)
    libpd.libpd_init()
    libpd.libpd_set_printhook(show)  # in Pd 0.53, an instance takes the hook when it is made
    for _ in range(2):
        libpd.libpd_set_instance(ctypes.c_void_p(libpd.libpd_new_instance()))
        libpd.libpd_set_printhook(show)
        libpd.libpd_add_to_search_path(externals.encode())
        libpd.libpd_openfile(b"piece.pd", folder.encode())


@pytest.mark.skipif(not LIBPD.exists(), reason="`make libpd` has not built libpd from Pd's source")
def test_each_instance_has_the_abstractions_and_its_own_worlds(installed, tmp_path):  # noqa: F811
    (tmp_path / "piece.pd").write_text(PATCH)
    printed = run(sys.executable, __file__, installed.parent, tmp_path).splitlines()
    assert [line for line in printed if not line.startswith("verbose(3)")] == ["gap: -1"] * 2


if __name__ == "__main__":
    host(*sys.argv[1:])
