# The fuzzers, tests/fuzz/fuzz_NAME.c, under libFuzzer and the sanitizers. One that includes
# "support/host.h" runs inside Pd, with the whole library; the others have the core alone.
# Each starts from tests/fuzz/corpus/NAME and uses tests/fuzz/NAME.dict, where those exist.
# What it finds lands in build/fuzz; `make fuzz ONLY=NAME INPUT=FILE` runs such a file again.

.PHONY: fuzz fuzzers

SECONDS = 600
CLANG ?= clang

fuzz.sources := $(wildcard tests/fuzz/fuzz_*.c)
fuzz.names = $(patsubst tests/fuzz/fuzz_%.c,%,$(call chosen,fuzz,$(fuzz.sources)))
hosted.names := $(patsubst tests/fuzz/fuzz_%.c,%,$(shell grep -l support/host.h /dev/null $(fuzz.sources)))
fuzz.objects = $(patsubst %.c,build/fuzz/%.o,$1)
clang.runtime = $$($(CLANG) -print-file-name=libclang_rt.$1-$$(uname -m).$2)

fuzz.support := $(filter-out %/hosted.c,$(wildcard tests/fuzz/support/*.c))
fuzz.archived = $(core.sources) $(core.support) $(fuzz.support)
plain.names = $(filter-out $(hosted.names),$(fuzz.sources:tests/fuzz/fuzz_%.c=%))

build/fuzz/%.o: %.c src/make/settings.mk
	$(call compile,$(CLANG) $(test.flags) -O2 $(sanitizer.flags) -fsanitize=fuzzer-no-link -fPIC \
	    $(pd.flags))

build/fuzz/core.a: $(call fuzz.objects,$(fuzz.archived)) $(call folders,$(fuzz.archived))
	$(archive)

$(plain.names:%=build/fuzz/%.run): build/fuzz/%.run: build/fuzz/tests/fuzz/fuzz_%.o build/fuzz/core.a
	$(CLANG) $(sanitizer.flags) -fsanitize=fuzzer $(wrap.flags) $^ -o $@ $(core.libs)

# Bound symbolically, or the preloaded sanitizer's stubs would swallow libFuzzer's coverage.
$(hosted.names:%=build/fuzz/%.pd_linux): build/fuzz/%.pd_linux: build/fuzz/tests/fuzz/fuzz_%.o \
    $(call fuzz.objects,$(pd.sources) $(host.sources) tests/fuzz/support/hosted.c) build/fuzz/core.a
	$(CLANG) $(sanitizer.flags) -shared -shared-libsan -Wl,-Bsymbolic $(wrap.flags) $^ -o $@ \
	    $(call clang.runtime,fuzzer_no_main,a) -lstdc++ $(core.libs)

fuzz.binary = build/fuzz/$1.$(if $(filter $1,$(hosted.names)),pd_linux,run)
fuzz.arguments = -timeout=20 -artifact_prefix=build/fuzz/$1- $(FUZZ_FLAGS) $(or $(INPUT), \
    -max_total_time=$(SECONDS) $(addprefix -dict=,$(wildcard tests/fuzz/$1.dict)) \
    build/fuzz/corpus/$1 $(wildcard tests/fuzz/corpus/$1))
fuzz.command = $(if $(filter $1,$(hosted.names)), \
    FUZZ_ARGUMENTS='$(call fuzz.arguments,$1)' LD_PRELOAD=$(call clang.runtime,asan,so) \
    $(hosting.pd) build/fuzz/$1, \
    build/fuzz/$1.run $(call fuzz.arguments,$1))

fuzzers: $(foreach name,$(fuzz.names),$(call fuzz.binary,$(name)))
	$(call expect.chosen,tests/fuzz/fuzz)

fuzz-%: always
	mkdir -p build/fuzz/corpus/$*
	UBSAN_OPTIONS=print_stacktrace=1 $(call fuzz.command,$*)

fuzz:
	$(require) clang libclang-rt-dev llvm g++ libexpat1-dev puredata-core puredata-dev
	+$(parallel) fuzzers
	+$(MAKE) $(fuzz.names:%=fuzz-%)

-include $(call recorded.headers,build/fuzz/src build/fuzz/tests)
