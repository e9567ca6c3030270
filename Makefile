# collide: collision detection for Pure Data, built with pd-lib-builder.
# `make help` lists the targets and the variables.

include src/make/settings.mk

lib.name = collide

# All the classes are in one binary.
make-lib-executable = yes
core.sources := $(sort $(wildcard src/core/*/*.c))
pd.sources := $(sort $(wildcard src/pd/*/*.c))
lib.setup.sources = $(core.sources) $(pd.sources)

cflags = $(language.flags) $(warning.flags) $(release.flags) -fvisibility=hidden
ldlibs = $(expat.libs)

# The help patches in src/patches only lead to the real ones, for the sake of a checkout.
# The deken package, which can be built again, has its help patches at the top.
abstractions = $(filter-out %-help.pd,$(wildcard src/patches/*.*))
datafiles = $(abstractions) $(wildcard help/*.* *.pd) README.md

# These are installed with their subfolders, which pd-lib-builder's `datadirs` would leave out.
datatrees = examples help/manual

# This is also installed beside the binary, where a copy of an example finds [parts/NAME].
shared.parts = examples/parts

# The examples write these as they are used, so a checkout may have them. They are not installed.
saved.files = examples/floor-edits.txt examples/projector-corners.txt \
    examples/scenes/camera-settings.txt

PDLIBBUILDER_DIR ?= /usr/share/pd-lib-builder

# `make demo` and `make test` install pd-lib-builder, so they have to start without it. Therefore
# targets.mk is read first, and runs this file again for each target that is pd-lib-builder's.
ifdef use.builder
  include src/make/before-builder.mk
  include $(PDLIBBUILDER_DIR)/Makefile.pdlibbuilder
  include src/make/after-builder.mk
else
  include src/make/targets.mk
endif
