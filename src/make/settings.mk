# The flags that every build of the sources shares: the library's, the tests' and the benchmarks'.
# The files in this folder keep to the language of GNU make 3.81, which is the make of macOS.

# The version is written only in the patch from which Pd's tools read it. One source prints it.
meta.patch := $(wildcard help/collide-meta.pd collide-meta.pd)
library.version := $(shell sed -n 's/.* VERSION \([0-9.]*\).*/\1/p' $(meta.patch) </dev/null)
version.object = src/pd/library/setup.o
version.flag = $(if $(filter $(version.object:.o=.c),$<),-DCOLLIDE_VERSION='"$(library.version)"')

language.flags = -std=gnu11 -Isrc $(version.flag)

# CI sets WERROR=-Werror. Users do not, so that a newer compiler's warning cannot stop their build.
warning.flags = -Wall -Wextra $(WERROR)

# Fast math would defeat isfinite, and fused multiply-adds would give arm64 other results.
arithmetic.flags = -fno-fast-math -ffp-contract=off -fno-math-errno

# A failed assertion would stop a user's Pd, so only the tests, fuzzers and soak runs have them.
release.flags = -O3 -DNDEBUG

# expat goes inside the binary, so that users need not have it. Its names are hidden, so that they
# cannot meet those of another expat in the same Pd. On macOS it is part of the system.
expat.static = -l:libexpat.a -Wl,--exclude-libs,libexpat.a
expat.libs = $(if $(filter Darwin,$(system)),-lexpat,$(expat.static))
