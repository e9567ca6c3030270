"""What users get: the binary, the Makefile's variables, `make install`, the package, the demo."""

import os
import re
import shutil
import subprocess
import zipfile

import pytest

from harness import PD, ROOT, Pd

BINARY = ROOT / "collide.pd_linux"

# What the compiler and the C runtime put into every shared object.
RUNTIME_DATA = re.compile(r"completed\.\d+|__dso_handle|__TMC_END__")

# Set once, as the library loads: the classes, the way Pd draws a class's box by default, and the
# table of a circle's points.
CLASS_DATA = re.compile(r"library_folder|\w+_class|classes|class_count|plain_box|fine_circle")


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, cwd=ROOT,
                          **options).stdout


def writable_symbols(binary):
    return set(re.findall(r" O \.t?(?:data|bss)\s+\w+\s+(?:\.hidden )?(\S+)",
                          run("objdump", "--syms", binary)))


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def compile_command(*variables):
    """The words with which `make` would compile a source file."""
    lines = run("make", "--dry-run", "--always-make", *variables).splitlines()
    return next(line for line in lines if " -c src/" in line).split()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "mes œuvres ++ à côté"
    run("make", "install", f"PDLIBDIR={folder}")
    return folder / "collide"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The package is made in a copy, with no platforms, so that nothing has to be compiled."""
    copy = tmp_path_factory.mktemp("checkout")
    for name in ("src", "help", "examples", "build/pd_linux"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("Makefile", "README.md"):
        shutil.copy2(ROOT / name, copy)
    assert "install zig" in run("make", "-C", copy, "dist", "platforms=", "ZIG=absent")
    [path] = copy.glob("build/*.dek")
    return path


@pytest.fixture(scope="module")
def package(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    zipfile.ZipFile(archive).extractall(folder)
    shutil.copy(BINARY, folder / "collide")
    return folder / "collide"


def test_the_binary_exports_only_its_setup_function():
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", BINARY)
    assert symbols.split() == ["collide_setup"]


def test_the_binary_links_only_libc_and_libm():
    needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", BINARY)))
    assert needed == {"libc.so.6", "libm.so.6"}


def test_the_binary_has_no_assertions():
    """The objects are read, because the system's expat, which is linked in, may have its own."""
    imported = run("nm", "--undefined-only", *ROOT.glob("build/pd_linux/**/*.o"))
    assert "gensym" in imported and "__assert_fail" not in imported


def test_the_binary_has_no_writable_state_but_its_classes():
    expat = writable_symbols(run("cc", "-print-file-name=libexpat.a").strip())
    writable = {name for name in writable_symbols(BINARY) - expat
                if not RUNTIME_DATA.fullmatch(name)}
    assert writable
    assert [name for name in writable if not CLASS_DATA.fullmatch(name)] == []


def test_the_binary_can_load_into_a_host_with_several_instances_of_pd():
    """Such hosts have no global symbols such as s_float."""
    imported = run("nm", "--dynamic", "--undefined-only", "--format=just-symbols", BINARY).split()
    assert "gensym" in imported
    assert [name for name in imported if re.fullmatch(r"s_\w*|pd_maininstance", name)] == []


def test_install_has_everything_in_its_place(installed):
    flat = [*ROOT.glob("help/*.*"), *ROOT.glob("src/patches/*.*"), BINARY, *ROOT.glob("*.md")]
    nested = [*ROOT.glob("examples/**/*"), *ROOT.glob("help/manual/**/*")]
    expected = {installed / path.name for path in flat}
    expected |= {installed / path.relative_to(ROOT) for path in nested if path.is_file()}
    expected |= {installed / "parts" / path.name for path in ROOT.glob("examples/parts/*")}
    saved = ["floor-edits.txt", "projector-corners.txt", "scenes/camera-settings.txt"]
    expected -= {installed / "examples" / name for name in saved}
    assert {path for path in installed.rglob("*") if path.is_file()} == expected
    for path in ROOT.glob("help/*.pd"):
        assert (installed / path.name).read_bytes() == path.read_bytes()


def test_destdir_goes_before_the_installation_folder(installed, tmp_path):
    run("make", "install", f"DESTDIR={os.path.relpath(tmp_path, ROOT)}", "PDLIBDIR=/usr/lib/pd")
    assert files_in(tmp_path / "usr/lib/pd/collide") == files_in(installed)


def test_a_tilde_that_the_shell_left_means_the_home_folder(tmp_path):
    run("make", "install", "PDLIBDIR=~/my externals", env={**os.environ, "HOME": str(tmp_path)})
    assert (tmp_path / "my externals/collide" / BINARY.name).exists()


def test_cflags_change_anything_but_the_arithmetic():
    words = compile_command("CFLAGS=-O0 -ffast-math")
    assert [word for word in words if word.startswith("-O")][-1] == "-O0"
    assert [word for word in words if word.endswith("fast-math")][-1] == "-fno-fast-math"


def test_pddir_and_pdincludedir_lead_to_the_headers(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/m_pd.h").touch()
    assert f'"{tmp_path}/src"' in compile_command(f"PDDIR={tmp_path}")
    assert f'"{tmp_path}/src"' in compile_command(f"PDINCLUDEDIR={tmp_path}/src")


def test_each_extension_has_its_own_objects_outside_the_sources():
    assert compile_command("extension=l_amd64")[-1].startswith("build/l_amd64/")
    assert list(ROOT.glob("src/**/*.o")) == []


def test_the_package_has_all_that_is_installed(installed, package):
    assert files_in(installed) <= files_in(package)
    for path in files_in(installed):
        assert (package / path).read_bytes() == (installed / path).read_bytes(), path


def test_the_package_has_expats_notice(package):
    assert "Permission is hereby granted" in (package / "expat-notice.txt").read_text()


def test_deken_has_a_list_of_the_objects(archive):
    lines = archive.with_name(f"{archive.name}.txt").read_text().splitlines()
    described = dict(line.split("\t") for line in lines)
    assert {f"{name}-help.pd" for name in described} == {
        path.name for path in ROOT.glob("help/*-help.pd")}
    assert [text for text in described.values() if not re.fullmatch(r"\w[^\\]+\D", text)] == []


def test_a_lesson_opens_in_the_unpacked_package(package):
    with Pd(library=False) as pd:
        assert pd.open(package / "examples/harp.pd").find("collide.output~").inside()


def test_clean_in_the_package_removes_only_the_binary(package, tmp_path):
    copy = shutil.copytree(package, tmp_path / "collide")
    run("make", "-C", copy, "clean")
    assert {path.name for path in files_in(package) - files_in(copy)} == {BINARY.name}


def test_the_makefiles_keep_to_the_language_of_the_make_of_macos():
    """That is GNU make 3.81. Before 4.3, a # starts a comment even inside a function."""
    later = re.compile(r"^[^\t#].*(\s(!=|::=|&:)\s|\$\(shell [^)]*(?<!\\)#)|\$\((file|let|intcmp) "
                       r"|^(private|undefine|\.ONESHELL|\.SHELLFLAGS|\.RECIPEPREFIX|define .*=)")
    makefiles = [ROOT / "Makefile", *ROOT.glob("src/**/*.mk"), *ROOT.glob("tests/**/*.mk")]
    lines = [line for path in makefiles for line in path.read_text().splitlines()]
    assert list(filter(later.search, lines)) == []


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
