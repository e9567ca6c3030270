# collide: collision detection for Pure Data. `make help` lists the targets.

version = 0.1.0

PDLIBBUILDER_DIR ?= /usr/share/pd-lib-builder
PDINCLUDEDIR ?= /usr/include/pd
PD ?= pd
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

include src/make/settings.mk

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all install demo clean help always

# Runs make again on every core, unless the caller has chosen a number of jobs.
parallel = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

# Installs the Debian packages among its arguments that are missing.
require = PDLIBBUILDER_DIR='$(PDLIBBUILDER_DIR)' PD='$(PD)' sh src/make/require

# $(call library,NAME) runs pd-lib-builder in build/NAME.
library = mkdir -p build/$1 && $(parallel) -C build/$1 -f ../../src/make/library.mk \
    builder="$$(cd '$(PDLIBBUILDER_DIR)' && pwd)"

all:
	@test -f '$(PDLIBBUILDER_DIR)/Makefile.pdlibbuilder' || { \
	    echo 'pd-lib-builder is not in $(PDLIBBUILDER_DIR).'; \
	    echo 'Install it (Debian: pd-lib-builder), or name its folder in PDLIBBUILDER_DIR.'; \
	    exit 1; } >&2
	+@$(call library,host) checkout

install: all
	+@$(call library,host) install $(if $(PDLIBDIR),PDLIBDIR='$(call absolute,$(PDLIBDIR))') \
	    $(if $(DESTDIR),DESTDIR='$(call absolute,$(DESTDIR))')

# Unlike make's abspath, this keeps spaces.
absolute = $(shell path='$1'; case $$path in (/*|?:*) ;; ("~"/*) path=$$HOME$${path#?} ;; \
    (*) path=$$PWD/$$path ;; esac; printf %s "$$path")

demo:
	@$(require) $(library.packages) puredata-core $(if $(DISPLAY)$(WAYLAND_DISPLAY),puredata-gui)
	+@$(MAKE) all
	@PD='$(PD)' sh src/make/demo examples/looping-rectangles.pd

clean:
	rm -rf build collide.*

help:
	@echo 'make                  build the library'
	@echo 'make demo             open the looping rectangles (with no display: print their hits)'
	@echo 'make install          install into Pd, or into PDLIBDIR=FOLDER'
	@echo 'make dist             write a deken package into build/'
	@echo 'make test             test-core, test-library and test-pd'
	@echo 'make test-core        the core under sanitizers; ONLY=sort runs test_sort.c alone'
	@echo 'make test-library     the objects inside Pd under sanitizers, allocations failing'
	@echo 'make test-pd          the objects and patches in Pd; ONLY=world picks tests by name'
	@echo 'make test-memory      the objects in Pd under valgrind, then under sanitizers'
	@echo 'make test-cross       the core on arm64 (qemu) and Windows (Wine)'
	@echo 'make lint             clang-format, clang-tidy, flake8; FILES=... picks C files'
	@echo 'make fuzz             each fuzzer for SECONDS=600; ONLY=scene runs fuzz_scene.c alone'
	@echo 'make soak             a simulated week of visitors'
	@echo 'make bench            speed, beside Box2D, Chipmunk and GEOS'

include src/make/dist.mk

# The package has the sources without the tests.
-include $(addprefix tests/make/,settings.mk core.mk objects.mk fuzz.mk endurance.mk cross.mk lint.mk)
-include tests/bench/bench.mk
