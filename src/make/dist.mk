# The deken package: help, examples, sources, and binaries in single and double precision for this
# machine and for each cross compiler that is installed. A platform is named SYSTEM-CPU-BITS.

.PHONY: dist

triplet.linux-amd64 = x86_64-linux-gnu
triplet.linux-arm64 = aarch64-linux-gnu
triplet.windows-amd64 = x86_64-w64-mingw32

host.triplet = $(shell $(CC) -dumpmachine)
host.system = $(or $(findstring darwin,$(host.triplet)), \
    $(if $(findstring mingw,$(host.triplet)),windows,linux))
host.cpu = $(subst x86_64,amd64,$(subst aarch64,arm64,$(call part,1,$(host.triplet))))
host.machine = $(host.system)-$(host.cpu)

cross.machines = $(foreach machine,linux-amd64 linux-arm64 windows-amd64, \
    $(if $(shell command -v $(triplet.$(machine))-gcc),$(machine)))
platforms = $(foreach machine,$(sort $(host.machine) $(cross.machines)),$(machine)-32 $(machine)-64)

# Each of these takes a platform.
part = $(word $1,$(subst -, ,$2))
system = $(call part,1,$1)
machine = $(call system,$1)-$(call part,2,$1)
is.double = $(filter %-64,$1)
is.windows = $(filter windows-%,$1)
cross.triplet = $(if $(filter $(host.machine)-%,$1),,$(triplet.$(call machine,$1)))
tool = $(addsuffix -,$(call cross.triplet,$1))$2
pd.dll = pd$(if $(call is.double,$1),64).dll
precision.flags = $(if $(call is.double,$1),-DPD_FLOATSIZE=64)
extension = $(if $(call is.double,$1),$1.$(if $(call is.windows,$1),dll,so),$(call old.extension,$1))
old.extension = $(letter.$(call system,$1))_$(call part,2,$1)
deken.name = $(subst linux,Linux,$(subst darwin,Darwin,$(subst windows,Windows,$1)))

letter.linux = l
letter.darwin = d
letter.windows = m

# Cross-building for Windows needs no Pd for Windows: its headers name all that it exports. The
# import library takes the name of the DLL that pd-lib-builder looks for.
build/%/pd.dll:
	@mkdir -p $(@D)
	{ echo 'LIBRARY $(call pd.dll,$*)'; echo EXPORTS; cat '$(PDINCLUDEDIR)'/*.h \
	    | sed -n 's/^ *EXTERN [^(;]*[ *]\([A-Za-z_0-9]*\) *[(;].*/\1/p' | sort -u; } >$(@D)/pd.def
	$(call tool,$*,dlltool) -d $(@D)/pd.def -l $@

windows.settings = PDINCLUDEDIR='$(PDINCLUDEDIR)' PDBINDIR=. ldlibs=./pd.dll
needs.imports = $(and $(call is.windows,$1),$(call cross.triplet,$1))

binary-%: always
	+@$(if $(call needs.imports,$*),$(MAKE) build/$*/pd.dll)
	+@$(call library,$*) all extension=$(call extension,$*) PLATFORM=$(call cross.triplet,$*) \
	    CPPFLAGS=$(call precision.flags,$*) $(if $(call needs.imports,$*),$(windows.settings))

package.folder = build/package/collide
empty =
package.name = collide[v$(version)]$(subst $(empty) ,,$(foreach platform,$(platforms), \
    ($(call deken.name,$(platform)))))(Sources).dek

define add.binary
cp build/$1/collide.$(call extension,$1) $(package.folder)
$(call tool,$1,strip) -x $(package.folder)/collide.$(call extension,$1)

endef

dist:
	@$(require) $(library.packages) zip
	+@$(MAKE) $(platforms:%=binary-%)
	rm -rf build/package build/*.dek
	+@$(MAKE) install PDLIBDIR=build/package
	rm $(package.folder)/collide.*
	$(foreach platform,$(platforms),$(call add.binary,$(platform)))
	cp -R Makefile src $(package.folder)
	cd build/package && zip -qrX package.zip collide
	mv build/package/package.zip 'build/$(package.name)'
