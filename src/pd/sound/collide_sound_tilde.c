// [collide.sound~] plays the hits, the rolling and the scraping of a world.
#include "core/sound/world_sound.h"
#include "pd/sound/signal_outlets.h"
#include "pd/sound/sound_reader.h"
#include "pd/world/world_hint.h"

// The milliseconds between turns of the analysis. No block at 44.1 kHz gets two turns.
#define BUSY_INTERVAL 1.5
#define IDLE_INTERVAL 10.0

#define DEFAULT_SIDE 400
#define LONGEST_DECAY 60000
#define GREATEST_GAIN 100

// An array that a `sample` message has named.
typedef struct {
    t_symbol *name;
    bool is_stale; // It has not been looked for in this block.
    bool is_missing;
    bool has_been_reported;
    Recording recording;
} SampleArray;

typedef struct {
    Object object;
    NamedWorld *named;
    WorldHint hint;
    StepObserver observer;
    Bounds area;
    Speakers speakers;
    WorldSound sound;
    t_clock *analysis_clock;
    t_clock *report_clock;
    ARRAY(SampleArray) arrays;
    SignalOutlets outlets;
    // A subpatch may run several blocks at one logical time, so samples are counted from that time.
    double tick_time;
    int samples_since_tick;
} SoundObject;

static void on_step(void *object, const StepRecord *record) {
    SoundObject *self = object;
    world_sound_hear(&self->sound, record);
}

static void analyse_shapes(SoundObject *self) {
    bool is_busy =
        mode_cache_prepare(self->sound.modes, named_world_world(self->named), logical_now());
    clock_delay(self->analysis_clock, is_busy ? BUSY_INTERVAL : IDLE_INTERVAL);
}

// Samples

static SampleArray *array_named(SoundObject *self, const char *name) {
    for (size_t index = 0; index < self->arrays.count; index++) {
        if (self->arrays.items[index].name->s_name == name) {
            return &self->arrays.items[index];
        }
    }
    return NULL;
}

static Recording find_recording(void *object, const char *name) {
    SoundObject *self = object;
    SampleArray *array = array_named(self, name);
    assert(array);
    if (array->is_stale) {
        array->is_stale = false;
        array->is_missing = !recording_find(array->name, &array->recording);
        array->has_been_reported &= array->is_missing;
        if (array->is_missing && !array->has_been_reported) {
            clock_delay(self->report_clock, 0);
        }
    }
    return array->recording;
}

static void report_missing_arrays(SoundObject *self) {
    for (size_t index = 0; index < self->arrays.count; index++) {
        SampleArray *array = &self->arrays.items[index];
        if (array->is_missing && !array->has_been_reported) {
            Problem problem;
            problem_describe(&problem, "the array '%.80s' has gone", array->name->s_name);
            console_error(&self->object.console, "sample", problem.text);
            array->has_been_reported = true;
        }
    }
}

// Signals

// As in [vline~], the samples that are made at a logical time are those of the tick before it.
static double start_of_block(SoundObject *self) {
    double now = logical_now();
    if (now != self->tick_time) {
        self->tick_time = now;
        self->samples_since_tick = 0;
    }
    const SignalOutlets *outlets = &self->outlets;
    double tick = greater(sys_getblksize() / greater(sys_getsr(), 1),
                          outlets->block_size / outlets->sample_rate);
    double start = now + 1000 * (self->samples_since_tick / outlets->sample_rate - tick);
    self->samples_since_tick += outlets->block_size;
    return start;
}

static t_int *perform(t_int *arguments) {
    SoundObject *self = (SoundObject *)arguments[1];
    const SignalOutlets *outlets = &self->outlets;
    for (size_t index = 0; index < self->arrays.count; index++) {
        self->arrays.items[index].is_stale = true;
    }
    double start = start_of_block(self);
    for (int first = 0; first < outlets->block_size; first += CHUNK) {
        const Chunk *chunks =
            mixer_render(self->sound.mixer, start + 1000 * first / outlets->sample_rate,
                         outlets->sample_rate, signal_outlets_chunk(outlets, first));
        signal_outlets_write(outlets, first, chunks);
    }
    return arguments + 2;
}

static void on_dsp(SoundObject *self, t_signal **signals) {
    signal_outlets_attach(&self->outlets, signals);
    dsp_add(perform, 1, self);
}

// Messages. Each of those for a group reads one field of a GroupSound.

static bool read_material(Reader *reader, GroupSound *group) {
    t_symbol *kind = NULL;
    if (!read_symbol(reader, "KIND", &kind) || !read_end(reader)) {
        return false;
    }
    group->material = acoustic_material_find(kind->s_name, reader->problem);
    return group->material != NULL;
}

static bool read_pitch(Reader *reader, const char *what, double *pitch) {
    return read_between(reader, what, 0, 135, pitch);
}

static bool read_group_scale(Reader *reader, GroupSound *group) {
    return !reader_has_more(reader) || (read_pitch(reader, "ROOT", &group->scale.root) &&
                                        read_scale_degrees(reader, &group->scale));
}

static bool read_decay(Reader *reader, GroupSound *group) {
    return !reader_has_more(reader) ||
           (read_between(reader, "MS", 1, LONGEST_DECAY, &group->decay) && read_end(reader));
}

static bool read_sample(SoundObject *self, Reader *reader, GroupSound *group) {
    if (!reader_has_more(reader)) {
        return true;
    }
    t_symbol *name = atom_getsymbol(reader->atoms);
    PdArray array;
    if (!read_array(reader, "ARRAY", &array) || !read_end(reader)) {
        return false;
    }
    group->sample = name->s_name;
    return array_named(self, group->sample) ||
           ARRAY_PUSH(&self->arrays, (SampleArray){.name = name}) || FAIL_MEMORY(reader->problem);
}

#define GROUP_HANDLER(handler, field, reading)                                                     \
    static bool handler(void *object, Reader *reader) {                                            \
        SoundObject *self = object;                                                                \
        const char *name = NULL;                                                                   \
        GroupSound group = {0};                                                                    \
        return read_name_selector(reader, &name) && (reading) &&                                   \
               sound_settings_copy(&self->sound.settings, name, &group,                            \
                                   offsetof(GroupSound, field), sizeof group.field,                \
                                   reader->problem);                                               \
    }

GROUP_HANDLER(on_material, material, read_material(reader, &group))
GROUP_HANDLER(on_scale, scale, read_group_scale(reader, &group))
GROUP_HANDLER(on_decay, decay, read_decay(reader, &group))
GROUP_HANDLER(on_gain, gain, read_bounded_setting(reader, "G", GREATEST_GAIN, &group.gain))
GROUP_HANDLER(on_rough, roughness, read_bounded_setting(reader, "R", 1, &group.roughness))
GROUP_HANDLER(on_sample, sample, read_sample(self, reader, &group))

static bool on_pitch(void *object, Reader *reader) {
    SoundObject *self = object;
    BodyKey selector;
    double pitch = NAN;
    return read_selector(reader, &selector) &&
           (!reader_has_more(reader) || read_pitch(reader, "MIDI", &pitch)) && read_end(reader) &&
           sound_settings_tune(&self->sound.settings, selector, pitch, reader->problem);
}

static bool on_speakers(void *object, Reader *reader) {
    SoundObject *self = object;
    return reader->is_creating ? read_speakers(reader, &self->speakers)
                               : FAIL(reader->problem, "-speakers can only be given at creation");
}

// Creation

static bool on_arguments(void *object, Reader *reader) {
    SoundObject *self = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        (reader_has_more(reader) && !read_area_setting(reader, &self->area))) {
        return false;
    }
    speakers_place_stereo(&self->speakers, self->area.low.x, self->area.high.x);
    self->named = named_world_acquire(name);
    if (!self->named) {
        return FAIL_MEMORY(reader->problem);
    }
    named_world_add_step_observer(self->named, &self->observer);
    world_hint_start(&self->hint, &self->object, self->named);
    return true;
}

static bool start(void *object, Problem *problem) {
    SoundObject *self = object;
    Vector sides = vector_absolute(bounds_extent(self->area));
    signal_outlets_add(&self->outlets, &self->object, self->speakers.count);
    clock_delay(self->analysis_clock, 0);
    return world_sound_init(&self->sound, greater(sides.x, sides.y), &self->speakers,
                            (RecordingSource){find_recording, self}) ||
           FAIL_MEMORY(problem);
}

static void init(void *object) {
    SoundObject *self = object;
    self->area.high = (Vector){DEFAULT_SIDE, DEFAULT_SIDE};
    self->observer = (StepObserver){.on_step = on_step, .context = self};
    self->analysis_clock = clock_new(self, (t_method)analyse_shapes);
    self->report_clock = clock_new(self, (t_method)report_missing_arrays);
}

static void destroy(void *object) {
    SoundObject *self = object;
    if (self->named) {
        named_world_remove_step_observer(self->named, &self->observer);
    }
    world_hint_free(&self->hint);
    named_world_release(self->named);
    clock_free(self->analysis_clock);
    clock_free(self->report_clock);
    world_sound_free(&self->sound);
    ARRAY_FREE(&self->arrays);
}

static void add_methods(t_class *class) {
    class_addmethod(class, (t_method)on_dsp, gensym("dsp"), A_CANT, A_NULL);
}

static const Command commands[] = {
    {"material", on_material, MESSAGE},
    {"pitch", on_pitch, MESSAGE},
    {"scale", on_scale, MESSAGE},
    {"decay", on_decay, MESSAGE},
    {"gain", on_gain, MESSAGE},
    {"rough", on_rough, MESSAGE},
    {"sample", on_sample, MESSAGE},
    {"speakers", on_speakers, FLAG_LIST},
    {0},
};

const ClassSpec collide_sound_tilde_spec = {
    .name = "collide.sound~",
    .size = sizeof(SoundObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .start = start,
    .destroy = destroy,
    .add_methods = add_methods,
};
