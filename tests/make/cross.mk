# Other platforms, under emulation: the core's tests, then the package's binaries in a real Pd.
# zig builds the package. The tests and Pd are built by Debian's cross compilers, as users' Pd is
# built by another compiler than ours. platform.mk does that, in build/cross/PLATFORM.

.PHONY: test-cross test-cross-core test-cross-package cross-tools

cross.packages = gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf \
    libc6-dev-armhf-cross qemu-user gcc-mingw-w64-x86-64-win32 wine wine64 llvm

emulated.machines = linux-arm64 linux-armv6 windows-amd64
runnable.platforms = $(foreach machine,linux-amd64 $(emulated.machines),$(machine)-32 $(machine)-64)

compiler.linux-amd64 = x86_64-linux-gnu-gcc
compiler.linux-arm64 = aarch64-linux-gnu-gcc
compiler.linux-armv6 = arm-linux-gnueabihf-gcc -marm -march=armv6+fp
compiler.windows-amd64 = x86_64-w64-mingw32-gcc

emulator.linux-arm64 = qemu-aarch64
emulator.linux-armv6 = qemu-arm
emulator.windows-amd64 = wine

test-cross-core test-cross-package: export WINEPREFIX = $(CURDIR)/build/cross/wine
test-cross-core test-cross-package: export WINEDEBUG = -all

on.platform = $(parallel) cross.platform=$1 CC='$(compiler.$(call machine.of,$1))' \
    emulator='$(emulator.$(call machine.of,$1))'

cross-core-%: build/sources/cmocka always | $(EXPAT_DIR)
	echo 'The core on $*:'
	+$(call on.platform,$*-32) --keep-going core

cross-pd-%: build/sources/puredata always
	+$(call on.platform,$*) pd

cross-tools:
	$(require) $(test.packages) $(cross.packages)
	mkdir -p "$$WINEPREFIX" && wineboot --init >/dev/null 2>&1

test-cross-core: cross-tools
	+$(MAKE) --keep-going $(emulated.machines:%=cross-core-%)

test-cross-package: cross-tools
	test -n '$(has.zig)' || { echo 'This needs zig, in PATH or named in ZIG.' >&2; exit 1; }
	+$(MAKE) dist
	+$(MAKE) $(runnable.platforms:%=cross-pd-%)
	$(pytest) tests/cross

test-cross:
	+$(MAKE) test-cross-package
	+$(MAKE) test-cross-core
