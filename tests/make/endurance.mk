# The long runs that CI has no time for.

.PHONY: test-memory soak

valgrind = valgrind --quiet --error-exitcode=99 --leak-check=full --keep-debuginfo=yes \
    --show-leak-kinds=definite --errors-for-leak-kinds=definite \
    --suppressions="$(CURDIR)/tests/pd/valgrind.supp"

# ONLY=test_ takes every test of the objects through valgrind.
test-memory:
	@$(require) $(test.packages) valgrind
	+@$(MAKE) all driver
	PD_WRAPPER='$(valgrind)' $(pytest) tests/pd -k '$(or $(ONLY),test_lifetime)'

DAYS = 7
soak.sources := $(wildcard tests/soak/*.c) $(host.sources) tests/core/support/random.c

build/soak/soak.pd_linux: $(soak.sources) $(wildcard tests/soak/*.h tests/support/*.h)
	@mkdir -p $(@D)
	@$(CC) $(test.flags) $(pd.flags) -O2 -shared -fPIC -Wl,--gc-sections $(soak.sources) -o $@ -lm

soak:
	@$(require) $(library.packages) puredata-core
	+@$(MAKE) all build/soak/soak.pd_linux
	DAYS=$(DAYS) $(hosting.pd) build/soak/soak -path . -lib collide
