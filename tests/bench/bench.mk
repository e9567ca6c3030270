# `make bench`: the library as it ships, inside a real Pd, beside Box2D, Chipmunk and GEOS.
# ONLY='10,000*' runs the cases whose names fit that pattern.

.PHONY: bench

bench.sources := $(wildcard tests/bench/*.c) $(host.sources) $(core.sources) \
    tests/core/support/random.c tests/core/support/tokenize.c
bench.objects = $(patsubst %.c,build/bench/%.o,$(bench.sources)) build/bench/box2d.o
bench.flags = -Itests $(warning.flags) $(release.flags) -g -fPIC -MMD -MP

build/bench/%.o: %.c
	@mkdir -p $(@D)
	@$(CC) $(language.flags) $(bench.flags) -fvisibility=$(visibility) $(pd.flags) -c $< -o $@

# The core is compiled as the library's is. Only the host has a function for Pd to find.
visibility = $(if $(filter src/%,$<),hidden,default)

build/bench/box2d.o: tests/bench/box2d.cpp
	@mkdir -p $(@D)
	@$(CXX) $(bench.flags) -c $< -o $@

build/bench/bench.pd_linux: $(bench.objects)
	@$(CXX) -shared $^ -o $@ -lbox2d -lchipmunk -lgeos_c -lm

bench:
	@$(require) $(library.packages) puredata-core $(bench.packages)
	+@$(MAKE) all >/dev/null
	+@$(parallel) build/bench/bench.pd_linux
	@ONLY='$(ONLY)' $(PD) -lib $(CURDIR)/collide -noprefs -nrt -noaudio -nomidi -nogui \
	    -schedlib build/bench/bench

-include $(wildcard $(bench.objects:.o=.d))
