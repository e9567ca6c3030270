# What every build of the tests shares. None of them defines NDEBUG, so assertions are on.

test.flags = $(language.flags) -Itests $(warning.flags) $(arithmetic.flags) -g \
    -fno-omit-frame-pointer -ffunction-sections -fdata-sections
pd.flags = -DPD -DUNIX -isystem $(PDINCLUDEDIR)
wrap.flags = -Wl,--gc-sections,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
core.libs = $(expat.libs) -lm

core.support := $(wildcard tests/core/support/*.c)
oracle.support := $(wildcard tests/core/oracle/support/*.c)
core.tests := $(wildcard tests/core/test_*.c)
oracle.tests := $(wildcard tests/core/oracle/test_*.c)
host.sources := $(wildcard tests/support/*.c)
driver.sources := $(wildcard tests/pd/driver/*.c) tests/support/host.c src/core/base/array.c

# $(call chosen,PREFIX,FILES) is the files, or with ONLY=NAME just PREFIX_NAME.c.
chosen = $(if $(ONLY),$(filter $(ONLY:%=\%/$1_%.c),$2),$2)

# $(call expect.chosen,FOLDER/PREFIX) fails a rule that ONLY has left with no prerequisites.
expect.chosen = test -n '$^' || { echo 'There is no $1_$(ONLY).c.' >&2; exit 1; }

# $(call compile,COMMAND) is the recipe of an object. It records the headers that were read.
compile = mkdir -p $(@D) && echo 'compile $<' && $1 -MMD -MP -c $< -o $@

# The recipe of a thin archive, from which each program takes only the objects that it needs.
# Its rule also depends on $(call folders,SOURCES), which change when a source is deleted.
archive = mkdir -p $(@D) && rm -f $@ && $(AR) qcsT $@ $(filter %.o,$^)
folders = $(sort $(dir $1))

# $(call logged,COMMAND) keeps a cmocka program's output in the target, and shows it on failure.
logged = rm -f $@; if UBSAN_OPTIONS=print_stacktrace=1 $1 >$@.part 2>&1; then mv $@.part $@; \
    echo "passed $(notdir $(basename $@)): $$(grep -c '^\[ *OK \]' $@) tests"; \
    else cat $@.part; echo 'FAILED $(notdir $(basename $@))'; exit 1; fi

# $(call recorded.headers,FOLDER) is the files in which `compile` has recorded them.
recorded.headers = $(shell find $1 -name '*.d' 2>/dev/null)
