# What every build of the sources shares: the library's, the tests' and the benchmark's.

root ?=
core.sources := $(sort $(wildcard $(root)src/core/*/*.c))
pd.sources := $(sort $(wildcard $(root)src/pd/*/*.c))

library.packages = gcc libc6-dev pd-lib-builder puredata-dev

# CI sets WERROR=-Werror. Users do not, so that a newer compiler's warning cannot stop their build.
warning.flags = -Wall -Wextra $(WERROR)
language.flags = -std=gnu11 -I$(root)src

# Fast math would defeat isfinite, and fused multiply-adds would give arm64 other results.
arithmetic.flags = -fno-fast-math -ffp-contract=off -fno-math-errno
release.flags = -O3 $(arithmetic.flags)
