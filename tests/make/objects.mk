# The tests that run in a real Pd.

.PHONY: test test-pd test-library run-library-tests driver libpd

PYTHON ?= /usr/bin/python3

test.packages = $(library.packages) $(core.packages) puredata-core puredata-extra \
    python3-pytest python3-numpy zip \
    puredata-gui xvfb xdotool x11-utils gem gem-plugin-v4l2 libgl1-mesa-dri fonts-dejavu-core

build/driver/%.o: %.c src/make/settings.mk
	$(call compile,$(CC) $(test.flags) $(pd.flags) -O1 -fPIC)

# Pd loads a scheduler by the extension that it gives to externals.
build/driver/driver.pd_linux: $(driver.sources:%.c=build/driver/%.o)
	$(CC) -shared $^ -o $@

-include $(call recorded.headers,build/driver)

driver: build/driver/driver.pd_linux

# Debian 12 has no libpd, so it is built from Debian's source of Pd, unoptimised to save time.
# Its makefile needs the built-in rules, which our MAKEFLAGS turn off.
libpd:
	+$(MAKE) build/sources/puredata || echo "Without Pd's source, the test of libpd is skipped."
	test ! -d build/sources/puredata || \
	    MAKEFLAGS= $(MAKE) -s -j$(JOBS) -C build/sources/puredata/libpd CODECFLAGS='-fPIC -w' libpd.so

# tests/library/test_NAME.c is a cmocka program that runs inside Pd (see tests/support/host.h),
# linked with all the sources, under the sanitizers.
library.tests := $(wildcard tests/library/test_*.c)
library.programs = $(patsubst %.c,build/checked/%,$(library.tests))
library.support := $(wildcard tests/library/support/*.c) $(host.sources)
preload.sanitizer = LD_PRELOAD=$$($(CC) -print-file-name=libasan.so)
hosting.pd = $(PD) -noprefs -nrt -noaudio -nomidi -nogui -schedlib

$(library.programs:=.pd_linux): %.pd_linux: %.o \
    $(call checked,$(pd.sources) $(library.support)) build/checked/core.a
	$(CC) $(sanitizer.flags) -shared $(wrap.flags) $^ -o $@ -lcmocka $(core.libs)

$(library.programs:=.log): %.log: %.pd_linux always
	$(call logged,$(preload.sanitizer) $(hosting.pd) $*)

run-library-tests: $(patsubst %.c,build/checked/%.log,$(call chosen,test,$(library.tests)))
	$(call expect.chosen,tests/library/test)

test-library:
	$(require) $(test.packages)
	+$(parallel) --keep-going run-library-tests

pytest = $(PYTHON) -m pytest -q -p no:cacheprovider

# These load the binary that users get, which has no assertions. `make test-memory` has them.
test-pd:
	$(require) $(test.packages)
	+$(MAKE) all driver libpd
	$(pytest) tests/pd $(if $(ONLY),-k '$(ONLY)') --junitxml=build/test-pd.xml

test:
	$(require) $(test.packages)
	+$(MAKE) test-core
	+$(MAKE) test-library
	+$(MAKE) test-pd

# How the latest runs went.
.PHONY: test-counts
test-counts:
	$(PYTHON) tests/make/count_tests.py
