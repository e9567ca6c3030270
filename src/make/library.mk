# The library, by pd-lib-builder. The Makefile runs this in a folder of build/ for each platform.

root = ../../
include $(root)src/make/settings.mk

# Named without the way back to the root, so that their objects land in this folder.
sources = $(patsubst $(root)%,%,$(core.sources) $(pd.sources))
vpath %.c $(root)

lib.name = collide
make-lib-executable = yes
lib.setup.sources = $(sources)

cflags = $(language.flags) $(warning.flags) -fvisibility=hidden -MMD -MP
override CFLAGS += $(release.flags) $(arch.c.flags)

# The help patches in src/patches only lead to the real ones, for the sake of a checkout.
abstractions = $(filter-out %-help.pd,$(wildcard $(root)src/patches/*.pd))

# The deken package, which can be built again, has its help at the top.
datafiles = $(abstractions) $(wildcard $(addprefix $(root),help/*.pd *-help.pd *-meta.pd README.md))

# Headers are tracked by the compiler, which is quicker than pd-lib-builder's own scan.
override disable-dependency-tracking = yes

include $(builder)/Makefile.pdlibbuilder
-include $(all.objects:.o=.d)

$(all.objects): $(root)src/make/settings.mk $(root)src/make/library.mk | $(sort $(dir $(sources)))

$(sort $(dir $(sources))):
	mkdir -p $@

.PHONY: checkout install-folders

checkout: $(root)$(executables)
	@:

# By renaming, so that a Pd that has the old binary loaded goes on running.
$(root)$(executables): $(executables)
	cp $< $<.new && mv -f $<.new $@

# pd-lib-builder's `datadirs` does not descend into folders.
install: install-folders
install-folders:
	$(INSTALL_DIR) "$(installpath)/help"
	cp -R $(root)examples "$(installpath)"
	$(if $(wildcard $(root)help/manual),cp -R $(root)help/manual "$(installpath)/help")
