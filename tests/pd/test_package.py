"""What users get: the binary, `make install` and the demo."""

import os
import re
import subprocess

import pytest

from harness import PD, ROOT, Pd

BINARY = ROOT / "collide.pd_linux"

# What the compiler and the C runtime put into every shared object.
RUNTIME_DATA = re.compile(r"completed\.\d+|__dso_handle|__TMC_END__")

# Set once, as the library loads: the classes, and the way Pd draws a class's box by default.
CLASS_POINTER = re.compile(r"\w+_class|plain_box")


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, cwd=ROOT,
                          **options).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "mes œuvres à côté"
    run("make", "install", f"PDLIBDIR={folder}")
    return folder / "collide"


def test_the_binary_exports_only_its_setup_function():
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", BINARY)
    assert symbols.split() == ["collide_setup"]


def test_the_binary_links_only_libc_and_libm():
    needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", BINARY)))
    assert needed == {"libc.so.6", "libm.so.6"}


def test_the_binary_has_no_writable_state_but_class_pointers():
    symbols = re.findall(r" O \.t?(?:data|bss)\s+(\w+)\s+(?:\.hidden )?(\S+)",
                         run("objdump", "--syms", BINARY))
    writable = {name: int(size, 16) for size, name in symbols if not RUNTIME_DATA.fullmatch(name)}
    assert writable
    assert writable == {name: 8 for name in writable if CLASS_POINTER.fullmatch(name)}


def test_the_binary_can_load_into_a_host_with_several_instances_of_pd():
    """Such hosts have no global symbols such as s_float."""
    imported = run("nm", "--dynamic", "--undefined-only", "--format=just-symbols", BINARY).split()
    assert "gensym" in imported
    assert [name for name in imported if re.fullmatch(r"s_\w*|pd_maininstance", name)] == []


def test_install_has_everything_in_its_place(installed):
    flat = [*ROOT.glob("help/*.pd"), *ROOT.glob("src/patches/*.pd"), BINARY, *ROOT.glob("*.md")]
    nested = [*ROOT.glob("examples/**/*"), *ROOT.glob("help/manual/**/*")]
    expected = {installed / path.name for path in flat}
    expected |= {installed / path.relative_to(ROOT) for path in nested if path.is_file()}
    assert {path for path in installed.rglob("*") if path.is_file()} == expected
    for path in ROOT.glob("help/*.pd"):
        assert (installed / path.name).read_bytes() == path.read_bytes()


def test_the_installed_demo_needs_no_flags(installed):
    with Pd(library=False) as pd:
        world = pd.open(installed / "examples/looping-rectangles.pd").find("collide.world")
        pd.wait(10000)
        assert "begin" in {event[0] for event in world.take(0)}


def test_a_patch_of_ones_own_finds_the_installed_library(installed, tmp_path):
    (tmp_path / "own.pd").write_text(
        "#N canvas 0 0 99 99 12;\n#X declare -path collide -lib collide;\n#X obj 0 0 obb 4 2;\n")
    with Pd(library=False, flags=("-path", installed.parent)) as pd:
        box = pd.open(tmp_path / "own.pd").find("obb")
        assert box.send("pos 1 2") == [("shape", "obb", 0, 1, 2, 0, "box", 4, 2)]


def test_make_demo_prints_hits_when_there_is_no_display():
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    printed = run("make", "demo", f"PD={PD}", env=headless)
    assert re.search(r"^begin \S+ \d \S+ \d( [-+.e\d]+){6}$", printed, re.M)
