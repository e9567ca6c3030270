# The binaries for other platforms. A platform is named SYSTEM-CPU-BITS, where BITS is the size of
# Pd's floats, and a machine is SYSTEM-CPU. `make binary-PLATFORM` builds in build/PLATFORM.

triplet.linux-amd64 = x86_64-linux-gnu
triplet.linux-arm64 = aarch64-linux-gnu
triplet.windows-amd64 = x86_64-w64-mingw32

host.triplet = $(shell $(CC) -dumpmachine)
host.system = $(or $(findstring darwin,$(host.triplet)), \
    $(if $(findstring mingw,$(host.triplet)),windows,linux))
host.cpu = $(subst x86_64,amd64,$(subst aarch64,arm64,$(call part,1,$(host.triplet))))
host.machine = $(host.system)-$(host.cpu)

# This machine, and those whose cross compiler is installed, in both precisions.
cross.machines = $(foreach machine,linux-amd64 linux-arm64 windows-amd64, \
    $(if $(shell command -v $(triplet.$(machine))-gcc),$(machine)))
platforms = $(foreach machine,$(sort $(host.machine) $(cross.machines)),$(machine)-32 $(machine)-64)

letter.linux = l
letter.darwin = d
letter.windows = m

part = $(word $1,$(subst -, ,$2))

# Each of these takes a platform.
machine.of = $(call part,1,$1)-$(call part,2,$1)
is.double = $(filter %-64,$1)
is.windows = $(filter windows-%,$1)
cross.triplet = $(if $(filter $(host.machine)-%,$1),,$(triplet.$(call machine.of,$1)))
tool = $(addsuffix -,$(call cross.triplet,$1))$2
pd.dll = pd$(if $(call is.double,$1),64).dll
precision.flags = $(if $(call is.double,$1),-DPD_FLOATSIZE=64)
single.extension = $(letter.$(call part,1,$1))_$(call part,2,$1)
double.extension = $1.$(if $(call is.windows,$1),dll,so)
extension.of = $(call $(if $(call is.double,$1),double,single).extension,$1)

build/sources/%:
	$(require) dpkg-dev
	sh src/make/fetch-source $* $@

# A cross compiler has no expat, so it compiles Debian's source, with Debian's choice of features.
expat.folder = build/sources/expat/expat/lib
expat.cross.flags = -DXML_STATIC -isystem $(expat.folder)
expat.features = -DBYTEORDER=1234 -DXML_CONTEXT_BYTES=1024 -DXML_DTD -DXML_GE=1 -DXML_NS
expat.files = xmlparse xmlrole xmltok

.PRECIOUS: build/sources/%

build/%/libexpat.a: | build/sources/expat
	echo 'compile expat for $*'
	mkdir -p $(@D)/expat
	touch $(@D)/expat/expat_config.h
	$(foreach name,$(expat.files),$(call tool,$*,gcc) -O2 -fPIC -fvisibility=hidden \
	    $(expat.cross.flags) $(expat.features) $(if $(call is.windows,$*),,-DXML_DEV_URANDOM) \
	    -I$(@D)/expat -c $(expat.folder)/$(name).c -o $(@D)/expat/$(name).o &&) true
	$(call tool,$*,ar) rcs $@ $(expat.files:%=$(@D)/expat/%.o)

# Cross-building for Windows needs no Pd for Windows: its headers name all that it exports. The
# import library takes the name of the DLL that pd-lib-builder looks for.
build/%/pd.dll:
	mkdir -p $(@D)
	{ echo 'LIBRARY $(call pd.dll,$*)'; echo EXPORTS; cat '$(PDINCLUDEDIR)'/*.h \
	    | sed -n 's/^ *EXTERN [^(;]*[ *]\([A-Za-z_0-9]*\) *[(;].*/\1/p' | sort -u; } >$(@D)/pd.def
	cd $(@D) && $(call tool,$*,dlltool) -d pd.def -l $(@F)

# What a cross compiler needs beforehand, and the variables that lead pd-lib-builder to it.
cross.libraries = build/$1/libexpat.a $(if $(call is.windows,$1),build/$1/pd.dll)
cross.settings = PLATFORM=$(call cross.triplet,$1) PDINCLUDEDIR='$(PDINCLUDEDIR)' \
    CFLAGS='$(CFLAGS) $(expat.cross.flags)' ldflags=-Lbuild/$1 \
    $(if $(call is.windows,$1),PDBINDIR=build/$1 lib.ldlibs=build/$1/pd.dll)

binary-%: always
	+$(if $(call cross.triplet,$*),$(MAKE) $(call cross.libraries,$*))
	+$(MAKE) binary build.folder=build/$* extension=$(call extension.of,$*) \
	    CPPFLAGS=$(call precision.flags,$*) $(if $(call cross.triplet,$*),$(call cross.settings,$*))
