# The core's tests: cmocka programs, under AddressSanitizer and UndefinedBehaviorSanitizer.

.PHONY: test-core run-core-tests

sanitizer.flags = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
test.flags = $(language.flags) -Itests $(warning.flags) $(arithmetic.flags) -g \
    -fno-omit-frame-pointer -ffunction-sections -fdata-sections
wrap.flags = -Wl,--gc-sections,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free

core.support := $(wildcard tests/core/support/*.c)
oracle.support := $(wildcard tests/core/oracle/support/*.c)
core.tests := $(wildcard tests/core/test_*.c)
oracle.tests := $(wildcard tests/core/oracle/test_*.c)

# $(call chosen,PREFIX,FILES) is the files, or with ONLY=NAME just PREFIX_NAME.c.
chosen = $(if $(ONLY),$(filter $(ONLY:%=\%/$1_%.c),$2),$2)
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

# $(call logged,COMMAND) keeps a cmocka program's output in the target, and shows it on failure.
logged = if UBSAN_OPTIONS=print_stacktrace=1 $1 >$@.part 2>&1; then mv $@.part $@; \
    echo "passed $(notdir $(basename $@)): $$(grep -c '^\[ *OK \]' $@) tests"; \
    else cat $@.part; echo 'FAILED $(notdir $(basename $@))'; exit 1; fi

$(core.programs:=.log): %.log: % always
	@$(call logged,$<)

run-core-tests: $(patsubst %.c,build/checked/%.log,$(call chosen,test,$(core.tests) $(oracle.tests)))
	@test -n '$^' || { echo 'There is no tests/core/test_$(ONLY).c.' >&2; exit 1; }

test-core:
	@$(require) gcc libc6-dev libcmocka-dev libgeos-dev
	+@$(parallel) --keep-going run-core-tests

.PHONY: always
-include $(shell find build -path 'build/*/*/*' -name '*.d' 2>/dev/null)
