# The tests that run in a real Pd.

.PHONY: test test-pd driver

PYTHON ?= /usr/bin/python3
PDINCLUDEDIR ?= /usr/include/pd
pd.flags = -DPD -DUNIX -isystem $(PDINCLUDEDIR)

test.packages = $(library.packages) puredata-core puredata-extra libcmocka-dev libgeos-dev \
    python3-pytest python3-numpy

host.sources := $(wildcard tests/support/*.c)
driver.sources := $(wildcard tests/pd/driver/*.c) tests/support/host.c

# Pd loads a scheduler by the extension that it gives to externals.
build/driver/driver.pd_linux: $(driver.sources) $(wildcard tests/pd/driver/*.h tests/support/*.h)
	@mkdir -p $(@D)
	@$(CC) $(test.flags) $(pd.flags) -O1 -shared -fPIC $(driver.sources) -o $@

driver: build/driver/driver.pd_linux
	@:

pytest = $(PYTHON) -m pytest -q -p no:cacheprovider

test-pd:
	@$(require) $(test.packages)
	+@$(MAKE) all driver
	$(pytest) tests/pd $(if $(ONLY),-k '$(ONLY)') --junitxml=build/test-pd.xml

test:
	@$(require) $(test.packages)
	+@$(MAKE) test-core
	+@$(MAKE) test-pd
