# The platforms of the package. A platform is named SYSTEM-CPU-BITS, where BITS is the size of Pd's
# floats, and a machine is SYSTEM-CPU. `make binary-PLATFORM` builds one binary in build/PLATFORM.

ZIG ?= zig
has.zig := $(shell command -v '$(ZIG)' 2>/dev/null)

# Each target names the oldest system that the binary runs on. ARMv6 serves every Raspberry Pi.
machines = darwin-amd64 darwin-arm64 linux-amd64 linux-arm64 linux-armv6 windows-amd64
target.darwin-amd64 = x86_64-macos.10.9
target.darwin-arm64 = aarch64-macos.11.0
target.linux-amd64 = x86_64-linux-gnu.2.17
target.linux-arm64 = aarch64-linux-gnu.2.17
target.linux-armv6 = arm-linux-gnueabihf.2.17 -mcpu=arm1176jzf_s
target.windows-amd64 = x86_64-windows-gnu

host.triplet = $(shell $(CC) -dumpmachine)
host.system = $(or $(findstring darwin,$(host.triplet)), \
    $(if $(findstring mingw,$(host.triplet)),windows,linux))
host.cpu = $(patsubst arm,armv6,$(subst x86_64,amd64,$(subst aarch64,arm64,$(call part,1,$(host.triplet)))))
host.machine = $(host.system)-$(host.cpu)

platforms = $(foreach machine,$(if $(has.zig),$(machines),$(host.machine)),$(machine)-32 $(machine)-64)

letter.linux = l
letter.darwin = d
letter.windows = m

part = $(word $1,$(subst -, ,$2))

# Each of these takes a platform.
machine.of = $(call part,1,$1)-$(call part,2,$1)
is.double = $(filter %-64,$1)
is.windows = $(filter windows-%,$1)
pd.dll = pd$(if $(call is.double,$1),64).dll
precision.flags = $(if $(call is.double,$1),-DPD_FLOATSIZE=64)
single.extension = $(letter.$(call part,1,$1))_$(subst armv6,arm,$(call part,2,$1))
double.extension = $1.$(if $(call is.windows,$1),dll,so)
extension.of = $(call $(if $(call is.double,$1),double,single).extension,$1)
binary.of = build/$1/$(lib.name).$(call extension.of,$1)

.PRECIOUS: build/sources/%
build/sources/%:
	$(require) dpkg-dev
	sh src/make/fetch-source $* $@

# A cross compiler has no expat, so it compiles the source, with Debian's choice of features.
# Away from Debian, EXPAT_DIR names the folder of an unpacked expat, which holds lib and COPYING.
EXPAT_DIR ?= build/sources/expat/expat
expat.files = xmlparse xmlrole xmltok
expat.cross.flags = -DXML_STATIC -isystem $(EXPAT_DIR)/lib
expat.features = -DBYTEORDER=1234 -DXML_CONTEXT_BYTES=1024 -DXML_DTD -DXML_GE=1 -DXML_NS

build/sources/expat/expat: | build/sources/expat ;

# $(call compile.expat,COMPILER,PLATFORM) is the recipe of one of expat's objects.
compile.expat = mkdir -p $(@D) && touch $(@D)/expat_config.h && \
    $1 -w -O2 -DNDEBUG $(expat.cross.flags) $(expat.features) -I$(@D) \
    $(if $(call is.windows,$2),,-DXML_DEV_URANDOM) -c $< -o $@

ifdef has.zig
binary-%: always | $(EXPAT_DIR)
	+$(parallel) zig.platform=$* $(call binary.of,$*)
else
binary-%: always
	test $(call machine.of,$*) = $(host.machine) || { echo 'Building for $* needs zig.' >&2; exit 1; }
	+$(MAKE) binary build.folder=build/$* extension=$(call extension.of,$*) \
	    CPPFLAGS=$(call precision.flags,$*)
endif

ifdef zig.platform
  include src/make/zig.mk
endif
