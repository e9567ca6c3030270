# The long runs that CI has no time for.

.PHONY: test-memory soak soak-programs

valgrind = valgrind --quiet --error-exitcode=99 --leak-check=full --keep-debuginfo=yes \
    --show-leak-kinds=definite --errors-for-leak-kinds=definite \
    --suppressions="$(CURDIR)/tests/pd/valgrind.supp"

# Bound symbolically, since these objects hide no names, and GEM has a circle_setup too.
build/checked/collide.pd_linux: $(call checked,$(core.sources) $(pd.sources))
	$(CC) $(sanitizer.flags) -shared -Wl,-Bsymbolic $^ -o $@ $(core.libs)

# Each sees what the other cannot: valgrind looks inside Pd, and the sanitizers at the stack.
# The tests left out of the second run load the checkout's own binary, or GEM and Mesa.
test-memory:
	$(require) $(test.packages) valgrind
	+$(MAKE) all driver
	+$(parallel) build/checked/collide.pd_linux
	PD_WRAPPER='$(valgrind)' $(pytest) tests/pd -k '$(or $(ONLY),lifetime or test_feedback)'
	COLLIDE_DIR=build/checked PD_WRAPPER="env ASAN_OPTIONS=detect_leaks=0 $(preload.sanitizer)" \
	    $(pytest) tests/pd \
	    -k '$(or $(ONLY),not test_package and not gem and not test_visitors)'

# Each tests/soak/soak_NAME.c is a program that runs inside Pd (see tests/support/host.h), and may
# use the folder's other files. Pd loads the library optimised as users get it, but with assertions.
DAYS = 7
soak.sources := $(wildcard tests/soak/soak*.c)
soak.support := $(filter-out $(soak.sources),$(wildcard tests/soak/*.c)) \
    src/core/base/random.c
soak.objects = $(patsubst %.c,build/soak/%.o,$1)
soak.programs = $(patsubst %.c,build/soak/%.pd_linux,$(call chosen,soak,$(soak.sources)))

build/soak/%.o: %.c src/make/settings.mk
	$(call compile,$(CC) $(test.flags) $(pd.flags) -O2 -fPIC)

build/soak/support.a: $(call soak.objects,$(soak.support)) $(call folders,$(soak.support))
	$(archive)

$(soak.programs): %.pd_linux: %.o $(call soak.objects,$(host.sources)) build/soak/support.a
	$(CC) -shared -Wl,--gc-sections $^ -o $@ -lm

soak-programs: $(soak.programs)
	$(call expect.chosen,tests/soak/soak)

soak:
	$(require) $(library.packages) puredata-core
	+$(parallel) soak-programs
	+$(MAKE) binary build.folder=build/asserting CFLAGS='$(CFLAGS) -UNDEBUG'
	status=0; for program in $(basename $(soak.programs)); do \
	    DAYS=$(DAYS) $(hosting.pd) $$program -path src/patches \
	        -lib '$(CURDIR)/build/asserting/collide' || status=1; \
	done; exit $$status

-include $(call recorded.headers,build/soak)
