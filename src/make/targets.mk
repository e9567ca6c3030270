# The project's own targets, and the way to those of pd-lib-builder.

PD ?= pd
PDINCLUDEDIR ?= $(if $(PDDIR),$(PDDIR)/src,/usr/include/pd)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

library.packages = gcc libc6-dev libexpat1-dev pd-lib-builder puredata-dev
builder.targets = all alldebug install binary vars allvars

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL = all
.DELETE_ON_ERROR:
.PHONY: $(builder.targets) demo clean help always

ifndef V
.SILENT:
endif

# Runs make again on every core, unless the caller has chosen a number of jobs.
parallel = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

# Installs the Debian packages among its arguments that are missing.
require = PDLIBBUILDER_DIR='$(PDLIBBUILDER_DIR)' PD='$(PD)' sh src/make/require

$(builder.targets):
	test -f '$(PDLIBBUILDER_DIR)/Makefile.pdlibbuilder' || { \
	    echo 'pd-lib-builder is not in $(PDLIBBUILDER_DIR).'; \
	    echo 'Install it (Debian: pd-lib-builder), or name its folder in PDLIBBUILDER_DIR.'; \
	    exit 1; } >&2
	+$(parallel) use.builder=yes $@

# `make -j all install` must not build the same files twice at once.
install: $(filter all alldebug,$(MAKECMDGOALS))

demo:
	$(require) $(library.packages) puredata-core $(if $(DISPLAY)$(WAYLAND_DISPLAY),puredata-gui)
	+$(MAKE) all
	PD='$(PD)' sh src/make/demo examples/looping-rectangles.pd

# In the deken package, help patches such as collide.world-help.pd lie beside the binaries.
clean:
	rm -rf build $(filter-out %.pd,$(wildcard $(lib.name).*))

help:
	echo 'make                  build the library; V=1 shows the commands'
	echo 'make demo             open the looping rectangles (with no display: print their hits)'
	echo 'make install          install into Pd, or into PDLIBDIR=FOLDER'
	echo 'make dist             write the package into build/; with zig, for all platforms'
	echo 'make clean            remove all that was built'
	echo 'make test             test-core, test-library and test-pd'
	echo 'make test-core        the core under sanitizers; ONLY=ray runs test_ray.c alone'
	echo 'make test-library     the objects inside Pd under sanitizers, allocations failing'
	echo 'make test-pd          the objects and patches in Pd; ONLY=world picks tests by name'
	echo 'make test-memory      the objects in Pd under valgrind, then under sanitizers'
	echo 'make test-cross       the core and the package on ARM (qemu) and Windows (Wine)'
	echo 'make lint             clang-format, clang-tidy, flake8; FILES=... picks C files'
	echo 'make fuzz             each fuzzer for SECONDS=600; ONLY=scene runs fuzz_scene.c alone'
	echo 'make soak             DAYS=7 of simulated use; ONLY=NAME runs soak_NAME.c alone'
	echo 'make bench            speed; ONLY=steps runs bench_steps.c alone, CASE=100 one case'
	echo '                      with ONLY=solids: BOX2D=FOLDER compares with that Box2D 3,'
	echo '                      and REPEAT=N plays each scene N times, for a profiler'
	echo
	echo "pd-lib-builder's variables work as usual: PDLIBBUILDER_DIR, PDDIR, PDINCLUDEDIR,"
	echo 'PDLIBDIR, DESTDIR, CC, CPPFLAGS, CFLAGS, LDFLAGS, PLATFORM, extension and the rest.'
	echo '`make vars` prints their values. Without a static expat, add expat.libs=-lexpat.'

include src/make/platforms.mk
include src/make/dist.mk

# The deken package has the sources without the tests.
-include tests/make/tests.mk
