# The changes to pd-lib-builder's defaults that it has to know before it is read.

# Each extension has its own objects, so that platforms and precisions never mix.
build.folder = build/$(extension)
override lib.setup.objects = $(lib.setup.sources:%.c=$(build.folder)/%.o)

# This replaces pd-lib-builder's default, which has -ffast-math. It also follows the caller's own
# CFLAGS, which can thus change anything but the arithmetic.
override CFLAGS += $(arithmetic.flags) $(arch.c.flags)

# The compiler tracks the headers, which is quicker than pd-lib-builder's own scan.
override disable-dependency-tracking = yes

# sh and zsh do not expand the tilde in PDLIBDIR=~/Documents.
ifneq ($(filter ~/%,$(firstword $(PDLIBDIR))),)
  override PDLIBDIR := $(subst ^~,$(HOME),^$(PDLIBDIR))
endif
