# Other platforms, under emulation: the core's tests, then the package's binaries in a real Pd.
# Everything for one platform is built by platform.mk, in build/cross/PLATFORM.

.PHONY: test-cross

cross.packages = gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user \
    gcc-mingw-w64-x86-64-win32 wine wine64

emulator.linux-arm64 = qemu-aarch64 -L /usr/aarch64-linux-gnu
emulator.windows-amd64 = wine

test-cross: export WINEPREFIX = $(CURDIR)/build/cross/wine
test-cross: export WINEDEBUG = -all

on.platform = $(parallel) cross.platform=$1 CC=$(call tool,$1,gcc) AR=$(call tool,$1,ar) \
    emulator='$(emulator.$(call machine.of,$1))'

cross-core-%: build/sources/cmocka build/sources/expat always
	echo 'The core on $*:'
	+$(call on.platform,$*-32) --keep-going core

cross-pd-%: build/sources/puredata always
	+$(call on.platform,$*) pd

test-cross:
	$(require) $(test.packages) $(cross.packages)
	mkdir -p "$$WINEPREFIX" && wineboot --init >/dev/null 2>&1
	+$(MAKE) cross-core-linux-arm64 cross-core-windows-amd64
	+$(MAKE) dist
	+$(MAKE) $(platforms:%=cross-pd-%)
	$(pytest) tests/cross
