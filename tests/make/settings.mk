# What every build of the tests shares.

test.flags = $(language.flags) -Itests $(warning.flags) $(arithmetic.flags) -g \
    -fno-omit-frame-pointer -ffunction-sections -fdata-sections
wrap.flags = -Wl,--gc-sections,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free

core.support := $(wildcard tests/core/support/*.c)
oracle.support := $(wildcard tests/core/oracle/support/*.c)
core.tests := $(wildcard tests/core/test_*.c)
oracle.tests := $(wildcard tests/core/oracle/test_*.c)
host.sources := $(wildcard tests/support/*.c)
driver.sources := $(wildcard tests/pd/driver/*.c) tests/support/host.c src/core/base/array.c

# $(call chosen,PREFIX,FILES) is the files, or with ONLY=NAME just PREFIX_NAME.c.
chosen = $(if $(ONLY),$(filter $(ONLY:%=\%/$1_%.c),$2),$2)

# $(call logged,COMMAND) keeps a cmocka program's output in the target, and shows it on failure.
logged = rm -f $@; if UBSAN_OPTIONS=print_stacktrace=1 $1 >$@.part 2>&1; then mv $@.part $@; \
    echo "passed $(notdir $(basename $@)): $$(grep -c '^\[ *OK \]' $@) tests"; \
    else cat $@.part; echo 'FAILED $(notdir $(basename $@))'; exit 1; fi
