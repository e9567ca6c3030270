# The tests that run in a real Pd.

.PHONY: test test-pd test-library run-library-tests driver

PYTHON ?= /usr/bin/python3
pd.flags = -DPD -DUNIX -isystem $(PDINCLUDEDIR)

test.packages = $(library.packages) puredata-core puredata-extra libcmocka-dev libgeos-dev \
    python3-pytest python3-numpy \
    puredata-gui xvfb xdotool x11-utils gem libgl1-mesa-dri fonts-dejavu-core

# Pd loads a scheduler by the extension that it gives to externals.
build/driver/driver.pd_linux: $(driver.sources) $(wildcard tests/pd/driver/*.h tests/support/*.h)
	@mkdir -p $(@D)
	@$(CC) $(test.flags) $(pd.flags) -O1 -shared -fPIC $(driver.sources) -o $@

driver: build/driver/driver.pd_linux
	@:

# tests/library/test_NAME.c is a cmocka program that runs inside Pd (see tests/support/host.h),
# linked with all the sources, under the sanitizers.
library.tests := $(wildcard tests/library/test_*.c)
library.programs = $(patsubst %.c,build/checked/%,$(library.tests))
library.support := $(wildcard tests/library/support/*.c) $(core.support) $(host.sources)
preload.sanitizer = LD_PRELOAD=$$($(CC) -print-file-name=libasan.so)
hosting.pd = $(PD) -noprefs -nrt -noaudio -nomidi -nogui -schedlib

$(library.programs:=.pd_linux): %.pd_linux: %.o \
    $(call checked,$(core.sources) $(pd.sources) $(library.support))
	@$(CC) $(sanitizer.flags) -shared $(wrap.flags) $^ -o $@ -lcmocka -lm

$(library.programs:=.log): %.log: %.pd_linux always
	@$(call logged,$(preload.sanitizer) $(hosting.pd) $*)

run-library-tests: $(patsubst %.c,build/checked/%.log,$(call chosen,test,$(library.tests)))
	@:

test-library:
	@$(require) $(test.packages)
	+@$(parallel) --keep-going run-library-tests

pytest = $(PYTHON) -m pytest -q -p no:cacheprovider

test-pd:
	@$(require) $(test.packages)
	+@$(MAKE) all driver
	$(pytest) tests/pd $(if $(ONLY),-k '$(ONLY)') --junitxml=build/test-pd.xml

test:
	@$(require) $(test.packages)
	+@$(MAKE) test-core
	+@$(MAKE) test-library
	+@$(MAKE) test-pd

# How the latest runs went.
.PHONY: test-counts
test-counts:
	@$(PYTHON) tests/make/count_tests.py
