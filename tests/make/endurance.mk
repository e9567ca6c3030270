# The long runs that CI has no time for.

.PHONY: test-memory soak

valgrind = valgrind --quiet --error-exitcode=99 --leak-check=full --keep-debuginfo=yes \
    --show-leak-kinds=definite --errors-for-leak-kinds=definite \
    --suppressions="$(CURDIR)/tests/pd/valgrind.supp"

# Bound symbolically, since these objects hide no names, and GEM has a circle_setup too.
build/checked/collide.pd_linux: $(call checked,$(core.sources) $(pd.sources))
	@$(CC) $(sanitizer.flags) -shared -Wl,-Bsymbolic $^ -o $@ -lm

# Each sees what the other cannot: valgrind looks inside Pd, and the sanitizers at the stack.
# The tests left out of the second run load the checkout's own binary, or GEM and Mesa.
test-memory:
	@$(require) $(test.packages) valgrind
	+@$(MAKE) all driver
	+@$(parallel) build/checked/collide.pd_linux
	PD_WRAPPER='$(valgrind)' $(pytest) tests/pd -k '$(or $(ONLY),lifetime or test_feedback)'
	COLLIDE_DIR=build/checked PD_WRAPPER="env ASAN_OPTIONS=detect_leaks=0 $(preload.sanitizer)" \
	    $(pytest) tests/pd -k '$(or $(ONLY),not test_package and not gem)'

DAYS = 7
soak.sources := $(wildcard tests/soak/*.c) $(host.sources) tests/core/support/random.c

build/soak/soak.pd_linux: $(soak.sources) $(wildcard tests/soak/*.h tests/support/*.h)
	@mkdir -p $(@D)
	@$(CC) $(test.flags) $(pd.flags) -O2 -shared -fPIC -Wl,--gc-sections $(soak.sources) -o $@ -lm

soak:
	@$(require) $(library.packages) puredata-core
	+@$(MAKE) all build/soak/soak.pd_linux
	DAYS=$(DAYS) $(hosting.pd) build/soak/soak -path . -lib collide
