# What cross.mk needs for one platform: the core's tests, a Pd with no audio, and the driver.

.PHONY: core pd

folder = build/cross/$(cross.platform)
cmocka = build/sources/cmocka
puredata = build/sources/puredata
objects = $(patsubst %.c,$(folder)/%.o,$1)
float.flags = $(call precision.flags,$(cross.platform))

ifeq ($(call is.windows,$(cross.platform)),)
position.flags = -fPIC
puredata.flags = -DHAVE_LIBDL -DHAVE_ALLOCA_H -DHAVE_ENDIAN_H
else
exe = .exe
puredata.flags = -DPD_INTERNAL -DWINVER=0x0502 -DWISH='"wish.exe"'
endif

# The core, optimised as it is in the library, but with its assertions.

optimisation.flags = $(release.flags) -UNDEBUG

$(folder)/%.o: %.c
	$(call compile,$(CC) $(test.flags) $(optimisation.flags) $(expat.cross.flags) \
	    -isystem $(cmocka)/include)

# GCC 12's vectoriser skips the rounding when two doubles go to floats and back, as tests make them.
$(folder)/tests/%.o: optimisation.flags += -fno-tree-slp-vectorize

$(folder)/cmocka.o: $(cmocka)/src/cmocka.c
	mkdir -p $(@D)
	$(CC) -w -I$(cmocka)/include -DHAVE_SIGNAL_H -DHAVE_INTTYPES_H -DHAVE_MALLOC_H -c $< -o $@

expat.objects = $(expat.files:%=$(folder)/expat/%.o)

$(expat.objects): $(folder)/expat/%.o: $(EXPAT_DIR)/lib/%.c
	$(call compile.expat,$(CC),$(cross.platform))

core.programs = $(patsubst %.c,$(folder)/%,$(call chosen,test,$(core.tests)))

$(core.programs:=.exe): %.exe: %.o $(call objects,$(core.sources) $(core.support)) $(folder)/cmocka.o \
    $(expat.objects)
	$(CC) -static $(wrap.flags) $^ -o $@ -lm

$(core.programs:=.log): %.log: %.exe always
	$(call logged,$(emulator) $<)

core: $(core.programs:=.log)

# Pd, from all of its sources but the drivers of real devices.

puredata.sources := $(filter-out s_audio_% s_midi_% s_entry.c s_watchdog.c d_fft_fftw.c \
    s_libpd% x_libpd%,$(notdir $(wildcard $(puredata)/src/[dgmsx]_*.c))) s_audio_dummy.c s_midi_dummy.c
puredata.objects = $(addprefix $(folder)/puredata/,$(puredata.sources:.c=.o))

$(folder)/puredata/%.o: $(puredata)/src/%.c
	mkdir -p $(@D)
	$(CC) -w -DPD -DHAVE_UNISTD_H -DUSEAPI_DUMMY $(puredata.flags) $(float.flags) -c $< -o $@

ifdef exe
pd.library = $(folder)/$(call pd.dll,$(cross.platform))
driver = $(folder)/driver.dll

$(pd.library): $(puredata.objects)
	$(CC) -shared -static -Wl,--export-all-symbols $^ -o $@ -lws2_32 -lwinmm -lpthread

$(folder)/pd.exe: $(puredata)/src/s_entry.c $(pd.library)
	$(CC) -w $^ -o $@
else
driver = $(folder)/driver.so

$(folder)/pd: $(puredata.objects) $(folder)/puredata/s_entry.o
	$(CC) -rdynamic $^ -o $@ -lm -ldl -lpthread
endif

$(driver): $(driver.sources) $(pd.library) $(wildcard src/*/*/*.h tests/pd/driver/*.h)
	mkdir -p $(@D)
	$(CC) $(test.flags) -DPD -isystem $(puredata)/src $(float.flags) -O1 -shared \
	    $(position.flags) $(filter-out %.h,$^) -o $@

pd: $(folder)/pd$(exe) $(driver)
	echo 'built Pd for $(cross.platform)'

-include $(call recorded.headers,$(folder))
