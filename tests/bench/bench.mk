# `make bench`: the library as it ships, inside a real Pd, beside Box2D, Chipmunk and GEOS.
# Each tests/bench/bench_NAME.c is a program of its own (see bench.h), and may use the core and the
# folder's other files. ONLY=NAME runs one, and CASE='10,000*' those of its cases that fit a pattern.
# bench_messages.py is the exception: it drives Pd as the tests do.
# LANES=8 or LANES=4 keeps the solver of ONLY=solids to that SIMD width.
# SEED=N gives the bodies of ONLY=solids other random starts.
# BOX2D=FOLDER names an installed static Box2D 3, built with -fPIC, as the peer of ONLY=solids.

.PHONY: bench bench-in-c bench-messages bench-programs

bench.packages = libbox2d-dev libchipmunk-dev libgeos-dev g++ pkg-config
bench.sources := $(sort $(wildcard tests/bench/bench_*.c))
bench.support := $(filter-out $(bench.sources) %/main.c %/solids_box2d3.c, \
    $(wildcard tests/bench/*.c tests/bench/*.cpp)) $(core.support:%/failing_allocation.c=)
bench.objects = $(patsubst %,build/bench/%.o,$(basename $1))
bench.programs = $(patsubst %.c,build/bench/%.pd_linux,$(call chosen,bench,$(bench.sources)))
bench.flags = -Itests $(warning.flags) $(release.flags) $(arithmetic.flags) -g -fPIC

build/bench/%.o: %.c src/make/settings.mk
	$(call compile,$(CC) $(language.flags) $(bench.flags) $(pd.flags))

build/bench/%.o: %.cpp src/make/settings.mk
	$(call compile,$(CXX) -Isrc $(bench.flags))

# The core's objects are the very ones that `make all` puts in the library.
build/bench/support.a: $(call bench.objects,$(bench.support)) $(core.sources:%.c=build/pd_linux/%.o) \
    $(call folders,$(bench.support) $(core.sources))
	$(archive)

$(bench.programs): %.pd_linux: %.o $(call bench.objects,tests/bench/main.c $(host.sources)) \
    build/bench/support.a
	$(CXX) -shared $(filter %.o,$^) $(filter %.a,$^) -o $@ $(box2d.libs) -lchipmunk -lgeos_c \
	    $(core.libs)

# The two versions of Box2D share names, so a program links only one. An object that is named here
# keeps solids_box2d.o out of the link. Both steps always run, because BOX2D may have changed.
box2d.libs = -lbox2d
build/bench/tests/bench/bench_solids.pd_linux: always
ifdef BOX2D
build/bench/tests/bench/bench_solids.pd_linux: build/bench/tests/bench/solids_box2d3.o
build/bench/tests/bench/bench_solids.pd_linux: box2d.libs = $(wildcard $(BOX2D)/lib*/libbox2d.a) \
    -Wl,--exclude-libs,libbox2d.a
build/bench/tests/bench/solids_box2d3.o: bench.flags += -isystem $(BOX2D)/include
build/bench/tests/bench/solids_box2d3.o: always
endif

bench-programs: $(bench.programs)
	$(call expect.chosen,tests/bench/bench)

bench: $(if $(filter messages,$(ONLY)),,bench-in-c) $(if $(filter-out messages,$(ONLY)),,bench-messages)

bench-messages:
	$(require) $(library.packages) puredata-core python3-pytest python3-numpy
	+$(MAKE) all driver >/dev/null
	CASE='$(CASE)' PYTHONPATH=tests/pd $(PYTHON) tests/bench/bench_messages.py

bench-in-c:
	$(require) $(library.packages) puredata-core libcmocka-dev $(bench.packages)
	+$(MAKE) all >/dev/null
	+$(parallel) bench-programs
	status=0; for program in $(basename $(bench.programs)); do \
	    CASE='$(CASE)' $(hosting.pd) $$program -path src/patches -lib '$(CURDIR)/collide' \
	        || status=1; \
	done; exit $$status

-include $(call recorded.headers,build/bench)
