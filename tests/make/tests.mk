# The targets that test, measure and lint. Each finds its files by their names, so a new test is
# one new file, and ONLY=NAME runs it alone. Shared code is any file in the support/ beside it or,
# for soak runs and benchmarks, any other file in their folder.
#
#   tests/core/test_NAME.c          make test-core      a cmocka program with the core
#   tests/core/oracle/test_NAME.c   make test-core      the same, with GEOS too
#   tests/library/test_NAME.c       make test-library   a cmocka program inside Pd, with all sources
#   tests/pd/test_NAME.py           make test-pd        pytest, driving a Pd
#   tests/fuzz/fuzz_NAME.c          make fuzz           a libFuzzer target
#   tests/soak/soak_NAME.c          make soak           a program inside Pd, with the library loaded
#   tests/bench/bench_NAME.c        make bench          the same, with the core linked in too

include tests/make/settings.mk

ifdef cross.platform
  include tests/make/platform.mk
else
  include $(addprefix tests/make/,core.mk objects.mk fuzz.mk endurance.mk cross.mk lint.mk)
  include tests/bench/bench.mk
endif
