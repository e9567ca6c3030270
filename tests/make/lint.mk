# The linters, over all code, tests too.

.PHONY: lint run-linters lint-format lint-python lint-shell lint-includes

lint.packages = clang-format clang-tidy flake8 shellcheck

FILES ?= $(shell find src tests -name '*.[ch]' -o -name '*.cpp')
headers = $(shell find src tests -name '*.h')

lint:
	$(require) $(lint.packages) $(library.packages) libcmocka-dev $(bench.packages)
	+$(parallel) --keep-going run-linters

run-linters: lint-format lint-python lint-shell lint-includes \
    $(patsubst %,build/tidy/%.ok,$(filter-out %.h,$(FILES)))

lint-format:
	clang-format --dry-run -Werror $(FILES)

lint-python:
	$(PYTHON) -m flake8 src tests

lint-shell:
	shellcheck $$(grep -rlE '^#!/bin/(ba)?sh' .ci src tests)

# The folders are in layers, and no two headers clash.
lint-includes:
	$(PYTHON) tests/make/check_layers.py
	printf '#include "%s"\n' $(sort $(patsubst src/%,%,$(filter src/%,$(headers)))) \
	    | $(CC) -fsyntax-only $(language.flags) -Wall -Wextra -Werror $(pd.flags) -x c -

tidy.flags = $(if $(filter %.cpp,$<),-std=gnu++17 -Isrc,$(language.flags)) -Itests -Wall -Wextra $(pd.flags)

build/tidy/%.ok: % .clang-tidy $(headers)
	mkdir -p $(@D)
	clang-tidy --quiet $< -- $(tidy.flags) >$@.part 2>&1 \
	    || { grep -v 'warnings* generated' $@.part; exit 1; }
	mv $@.part $@

# In one run of apt, which is quicker than one for each target.
.PHONY: ci-packages
ci-packages:
	$(require) $(test.packages) $(lint.packages) $(bench.packages)
