# The core's tests: cmocka programs, under AddressSanitizer and UndefinedBehaviorSanitizer.

.PHONY: test-core run-core-tests

sanitizer.flags = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
checked = $(patsubst %.c,build/checked/%.o,$1)

build/checked/%.o: %.c src/make/settings.mk
	@mkdir -p $(@D)
	@echo 'compile $<'
	@$(CC) $(test.flags) -O1 $(sanitizer.flags) -fPIC $(pd.flags) -MMD -MP -c $< -o $@

core.programs = $(patsubst %.c,build/checked/%,$(core.tests) $(oracle.tests))
oracle.programs = $(filter build/checked/tests/core/oracle/%,$(core.programs))

$(core.programs): %: %.o $(call checked,$(core.sources) $(core.support))
	@$(CC) $(sanitizer.flags) $(wrap.flags) $^ -o $@ -lcmocka $(oracle.libraries) -lm

$(oracle.programs): $(call checked,$(oracle.support))
$(oracle.programs): oracle.libraries = -lgeos_c

$(core.programs:=.log): %.log: % always
	@$(call logged,$<)

run-core-tests: $(patsubst %.c,build/checked/%.log,$(call chosen,test,$(core.tests) $(oracle.tests)))
	@test -n '$^' || { echo 'There is no tests/core/test_$(ONLY).c.' >&2; exit 1; }

test-core:
	@$(require) gcc libc6-dev libcmocka-dev libgeos-dev
	+@$(parallel) --keep-going run-core-tests

-include $(shell find build/checked build/fuzz -name '*.d' 2>/dev/null)
