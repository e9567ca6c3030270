# The binary of one platform, built by zig, which needs no SDK or library of that platform.
# The two precisions of a machine share the objects of the core and of expat.

zig.machine = $(call machine.of,$(zig.platform))
zig.system = $(call part,1,$(zig.platform))
zig.cc = '$(ZIG)' cc -target $(target.$(zig.machine))

# zig would otherwise add debugging information and, without optimisation, a sanitizer.
zig.flags = -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -g0 -fno-sanitize=undefined

zig.core = $(core.sources:%.c=build/$(zig.machine)/%.o)
zig.expat = $(expat.files:%=build/$(zig.machine)/expat/%.o)
zig.pd = $(pd.sources:%.c=build/$(zig.platform)/%.o)
zig.settings = src/make/settings.mk src/make/zig.mk

zig.compile = mkdir -p $(@D) && $(zig.cc) $(zig.flags) $(language.flags) $(warning.flags) \
    $(release.flags) $(CFLAGS) $(arithmetic.flags) $(expat.cross.flags) $1 -MMD -MP -c $< -o $@

$(zig.core): build/$(zig.machine)/%.o: %.c $(zig.settings)
	$(call zig.compile)

$(zig.pd): build/$(zig.platform)/%.o: %.c $(zig.settings)
	$(call zig.compile,-DPD -isystem '$(PDINCLUDEDIR)' $(call precision.flags,$(zig.platform)))

$(zig.expat): build/$(zig.machine)/expat/%.o: $(EXPAT_DIR)/lib/%.c $(zig.settings)
	$(call compile.expat,$(zig.cc) $(zig.flags),$(zig.platform))

build/$(zig.platform)/$(version.object): $(meta.patch)

-include $(wildcard $(zig.core:.o=.d) $(zig.pd:.o=.d))

# Linking for Windows needs no Pd for Windows: its headers name all that it exports.
build/$(zig.platform)/pd.lib:
	mkdir -p $(@D)
	{ echo 'LIBRARY $(call pd.dll,$(zig.platform))'; echo EXPORTS; cat '$(PDINCLUDEDIR)'/*.h \
	    | sed -n 's/^ *EXTERN [^(;]*[ *]\([A-Za-z_0-9]*\) *[(;].*/\1/p' | sort -u; } >$(@D)/pd.def
	'$(ZIG)' dlltool -m i386:x86-64 -d $(@D)/pd.def -l $@

zig.libraries.windows = build/$(zig.platform)/pd.lib
zig.link.darwin = -Wl,-undefined,dynamic_lookup -Wl,-headerpad_max_install_names -Wl,-dead_strip \
    -Wl,-install_name,$(@F)
zig.link.linux = -Wl,--gc-sections -lm

# The linker strips the binary, because any later change would break the signature for macOS.
$(call binary.of,$(zig.platform)): $(zig.pd) $(zig.core) $(zig.expat) $(zig.libraries.$(zig.system))
	$(zig.cc) -shared -s $^ $(zig.link.$(zig.system)) -o $@
	echo 'built $@'
