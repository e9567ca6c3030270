"""What can be read from the package's binaries. For the Macs, this is the only test there is."""

import hashlib
import re
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness import ROOT

SINGLE_EXTENSIONS = {
    "darwin-amd64": "d_amd64", "darwin-arm64": "d_arm64", "linux-amd64": "l_amd64",
    "linux-arm64": "l_arm64", "linux-armv6": "l_arm", "windows-amd64": "m_amd64",
}
PLATFORMS = [f"{machine}-{bits}" for machine in SINGLE_EXTENSIONS for bits in (32, 64)]


def each(system):
    return pytest.mark.parametrize("name", [name for name in PLATFORMS if name.startswith(system)])


def binary_name(platform):
    machine, bits = platform.rsplit("-", 1)
    if bits == "32":
        return f"collide.{SINGLE_EXTENSIONS[machine]}"
    return f"collide.{platform}.{'dll' if machine.startswith('windows') else 'so'}"


def run(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(scope="module")
def package(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    zipfile.ZipFile(archive).extractall(folder)
    return folder / "collide"


@pytest.fixture
def binary(package, name):
    return package / binary_name(name)


@pytest.fixture(scope="module")
def exports_of_pd():
    headers = "\n".join(path.read_text() for path in Path("/usr/include/pd").glob("*.h"))
    return set(re.findall(r"^ *EXTERN [^(;]*[ *](\w+) *[(;]", headers, re.M))


def test_the_package_has_dekens_name_and_expats_notice(archive, package):
    [version] = re.findall(r"VERSION ([\d.]+)", (package / "collide-meta.pd").read_text())
    tags = "".join(f"({name.capitalize()})" for name in PLATFORMS)
    assert archive.name == f"collide[v{version}]{tags}(Sources).dek"
    assert "Expat maintainers" in (package / "expat-notice.txt").read_text()
    sources = {path.relative_to(ROOT) for path in ROOT.glob("src/**/*.[ch]")}
    assert {path.relative_to(package) for path in package.glob("src/**/*.[ch]")} == sources


@each("darwin")
def test_a_mac_binary_has_its_processor_and_its_oldest_system(name, binary):
    headers = run("llvm-objdump", "--macho", "--private-headers", binary)
    [processor] = re.findall(r"MH_MAGIC_64 +(\w+) .* DYLIB", headers)
    [oldest] = re.findall(r"minos (\S+)", headers) or re.findall(
        r"LC_VERSION_MIN_MACOSX\n.*\n +version (\S+)", headers)
    assert (processor, oldest) == (("ARM64", "11.0") if "arm64" in name else ("X86_64", "10.9"))


@each("darwin")
def test_a_mac_binary_exports_only_its_setup_function(binary):
    exports = re.findall(r"^0x\w+ +(\S+)", run("llvm-objdump", "--macho", "--exports-trie", binary),
                         re.M)
    assert set(exports) - {"__mh_dylib_header", "___dso_handle"} == {"_collide_setup"}


@each("darwin")
def test_a_mac_binary_imports_only_from_pd_and_the_system(binary, exports_of_pd):
    libraries = run("llvm-objdump", "--macho", "--dylibs-used", binary)
    assert set(re.findall(r"^\t(/\S+)", libraries, re.M)) == {"/usr/lib/libSystem.B.dylib"}
    imports = run("llvm-nm", "-m", "--undefined-only", binary).splitlines()
    from_pd = {re.search(r"external _(\S+)", line)[1]
               for line in imports if "(from libSystem)" not in line}
    assert "gensym" in from_pd
    assert from_pd - exports_of_pd == set()


@each("darwin-arm64")
def test_the_signature_for_apple_silicon_matches_the_file(binary):
    """Its code directory holds the SHA-256 of each page, and macOS refuses a page that differs."""
    headers = run("llvm-objdump", "--macho", "--private-headers", binary)
    start = int(re.search(r"LC_CODE_SIGNATURE\n.*\n +dataoff (\d+)", headers)[1])
    data = binary.read_bytes()
    magic, _, _, slot, offset = struct.unpack_from(">5I", data, start)
    assert (magic, slot) == (0xFADE0CC0, 0)
    directory = data[start + offset:]
    magic, _, _, _, hashes, _, _, pages, limit, size, _, _, page_bits = struct.unpack_from(
        ">9I4B", directory)
    assert (magic, limit, size) == (0xFADE0C02, start, 32)
    page = 1 << page_bits
    expected = [hashlib.sha256(data[at:min(at + page, limit)]).digest()
                for at in range(0, limit, page)]
    assert directory[hashes:hashes + pages * size] == b"".join(expected)


@each("linux")
def test_a_linux_binary_needs_only_pd_and_glibc_2_17(binary, exports_of_pd):
    headers = run("llvm-objdump", "--private-headers", binary)
    assert set(re.findall(r"NEEDED +(\S+)", headers)) <= {
        "libc.so.6", "libm.so.6", "libpthread.so.0", "ld-linux-armhf.so.3", "ld-linux-aarch64.so.1"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 17
    symbols = ("llvm-nm", "--dynamic", "--format=just-symbols", binary)
    assert run(*symbols, "--defined-only").split() == ["collide_setup"]
    from_pd = {name for name in run(*symbols, "--undefined-only").split() if "@GLIBC" not in name}
    assert "gensym" in from_pd
    assert from_pd - exports_of_pd == set()


@each("linux-armv6")
def test_the_raspberry_pi_binary_has_no_later_instructions(binary):
    """Debian's C library is for ARMv7, so qemu has to emulate that and would not notice any."""
    attributes = run("arm-linux-gnueabihf-readelf", "--arch-specific", binary)
    assert re.search(r"Tag_CPU_arch: v6", attributes)
    assert "Tag_FP_arch: VFPv2" in attributes and "VFP registers" in attributes
    assert "Thumb-2" not in attributes and "SIMD" not in attributes


@each("windows")
def test_a_windows_binary_needs_only_pd_and_the_system(name, binary):
    headers = run("llvm-objdump", "--private-headers", binary)
    libraries = {library for library in re.findall(r"DLL Name: (\S+)", headers)
                 if not library.startswith("api-ms-win-crt-")}
    assert libraries == {"KERNEL32.dll", "pd64.dll" if name.endswith("-64") else "pd.dll"}
    assert re.findall(r"^ +\d+ +0x\w+ +(\S+)$", headers, re.M) == ["collide_setup"]
