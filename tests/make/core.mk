# The core's tests: cmocka programs, under AddressSanitizer and UndefinedBehaviorSanitizer.

.PHONY: test-core run-core-tests

core.packages = gcc libc6-dev libexpat1-dev libcmocka-dev libgeos-dev librsvg2-bin
sanitizer.flags = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
checked = $(patsubst %.c,build/checked/%.o,$1)

build/checked/%.o: %.c src/make/settings.mk
	$(call compile,$(CC) $(test.flags) -O1 $(sanitizer.flags) -fPIC $(pd.flags))

build/checked/core.a: $(call checked,$(core.sources) $(core.support)) \
    $(call folders,$(core.sources) $(core.support))
	$(archive)

core.programs = $(patsubst %.c,build/checked/%,$(core.tests) $(oracle.tests))
oracle.programs = $(filter build/checked/tests/core/oracle/%,$(core.programs))

$(core.programs): %: %.o build/checked/core.a
	$(CC) $(sanitizer.flags) $(wrap.flags) $(filter %.o,$^) build/checked/core.a -o $@ \
	    -lcmocka $(oracle.libs) $(core.libs)

$(oracle.programs): $(call checked,$(oracle.support))
$(oracle.programs): oracle.libs = -lgeos_c

$(core.programs:=.log): %.log: % always
	$(call logged,$<)

run-core-tests: $(patsubst %.c,build/checked/%.log,$(call chosen,test,$(core.tests) $(oracle.tests)))
	$(call expect.chosen,tests/core/test)

test-core:
	$(require) $(core.packages)
	+$(parallel) --keep-going run-core-tests

-include $(call recorded.headers,build/checked)
