# The rules that this library adds to pd-lib-builder's.

.PHONY: binary install-datatrees
.DELETE_ON_ERROR:

ifndef V
.SILENT:
endif

$(all.objects): $(build.folder)/%.o: %.c Makefile src/make/settings.mk
	mkdir -p $(@D)
	echo 'compile $<'
	$(compile-c) $(c.flags) $(version.flag) -MMD -MP -c $< -o $@

$(build.folder)/$(version.object): $(meta.patch)

# GCC would copy each position through the stack in a way that stalls every `pos` message.
$(build.folder)/src/core/world/body_poses.o: c.flags += -fno-tree-slp-vectorize

-include $(wildcard $(all.objects:.o=.d))

# `binary` links in the build folder, for a variant that must not replace the checkout's binary.
binary.path := $(build.folder)/$(executables)
binary: $(binary.path)

$(binary.path): lib.name := $(build.folder)/$(lib.name)
$(binary.path): $(all.objects)
	$(call link-lib,c)

install: install-datatrees
install-datatrees: all
	$(INSTALL_DIR) "$(installpath)"
	tar -cf - $(saved.files:%=--exclude=%) $(datatrees) | tar -xof - -C "$(installpath)"
	cp -R $(shared.parts) "$(installpath)"
