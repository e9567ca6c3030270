// The player inside the abstraction [collide.loop~]. It has the abstraction's [soundfiler] read the
// file into the abstraction's two arrays, and loops them.
#include "core/sound/sampler.h"
#include "pd/scene/file_name.h"
#include "pd/sound/signal_outlets.h"

#include <g_canvas.h>

enum { SIDES = 2 };

// The time constant of a fade, in milliseconds. It smooths levels that come at every step.
#define GLIDE 25.0
#define ARRIVED 1e-5

typedef struct {
    Object object;
    SignalOutlets outlets;
    t_outlet *soundfiler;
    t_clock *clock;
    t_symbol *arrays[SIDES];
    t_symbol *path;
    double file_rate; // It is 0 until the file has been read.
    bool is_stereo;
    double position;
    double goal;
    double level;
    SamplerFilters filters;
} Loop;

static void play_chunk(Loop *self, int count, Chunk sides[SIDES]) {
    double rate = self->outlets.sample_rate;
    double speed = lesser(self->file_rate / rate, FASTEST_PLAYBACK);
    double from = self->level;
    double rise = self->goal - from;
    self->level = fabs(rise) < ARRIVED ? self->goal : from + rise * glide_share(GLIDE, count, rate);
    double start = self->position;
    for (int side = 0; side <= self->is_stereo; side++) {
        Recording recording;
        recording_find(self->arrays[side], &recording);
        recording.filters = &self->filters;
        self->position = looper_run(recording, self->file_rate, start, speed, count, &sides[side]);
        for (int sample = 0; sample < count; sample++) {
            sides[side].samples[sample] *=
                (float)(from + (self->level - from) * (sample + 1) / count);
        }
    }
    if (!self->is_stereo) {
        sides[1] = sides[0];
    }
}

static t_int *perform(t_int *arguments) {
    Loop *self = (Loop *)arguments[1];
    for (int first = 0; first < self->outlets.block_size; first += CHUNK) {
        Chunk sides[SIDES];
        bool is_heard = self->file_rate > 0 && (self->level > 0 || self->goal > 0);
        if (is_heard) {
            play_chunk(self, signal_outlets_chunk(&self->outlets, first), sides);
        }
        signal_outlets_write(&self->outlets, first, is_heard ? sides : NULL);
    }
    return arguments + 2;
}

static void on_dsp(Loop *self, t_signal **signals) {
    signal_outlets_attach(&self->outlets, signals);
    dsp_add(perform, 1, self);
}

// A clock asks for the file, since a box that is made by undoing or by a message gets no loadbang.
static void ask_for_file(Loop *self) {
    t_symbol *const words[] = {gensym("-resize"), self->path, self->arrays[0], self->arrays[1]};
    t_atom atoms[COUNT_OF(words)];
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        SETSYMBOL(&atoms[index], words[index]);
    }
    outbox_atoms(&self->object.outbox, self->soundfiler, "read", atoms, COUNT_OF(atoms));
    object_flush(&self->object);
}

static bool on_float(void *object, Reader *reader) {
    Loop *self = object;
    double level = 0;
    if (!read_number(reader, "LEVEL", &level) || !read_end(reader)) {
        return false;
    }
    self->goal = level > ARRIVED ? lesser(level, 1) : 0;
    return true;
}

// At the right inlet, [soundfiler] gives the file's sample rate, header size and channels.
static bool on_format(void *object, Reader *reader) {
    Loop *self = object;
    if (!reader->at_right_inlet) {
        return refuse_unknown_message(self->object.spec, "format", reader->problem);
    }
    self->file_rate = greater(atom_getfloatarg(0, reader->count, reader->atoms), 0);
    self->is_stereo = atom_getfloatarg(2, reader->count, reader->atoms) > 1;
    return true;
}

// The file is relative to the patch that holds the abstraction.
static bool on_arguments(void *object, Reader *reader) {
    Loop *self = object;
    FileName name;
    if (!reader_has_more(reader)) {
        return true;
    }
    if (!read_file_name(reader, canvas_getcurrent()->gl_owner, &name)) {
        return false;
    }
    self->path = gensym(name.whole);
    clock_delay(self->clock, 0);
    return true;
}

static void init(void *object) {
    Loop *self = object;
    object_add_right_inlet(&self->object);
    signal_outlets_add(&self->outlets, &self->object, SIDES);
    self->soundfiler = object_add_outlet(&self->object);
    self->clock = clock_new(self, (t_method)ask_for_file);
    self->arrays[0] = canvas_realizedollar(canvas_getcurrent(), gensym("$0-left"));
    self->arrays[1] = canvas_realizedollar(canvas_getcurrent(), gensym("$0-right"));
}

static void destroy(void *object) {
    Loop *self = object;
    clock_free(self->clock);
}

static void add_methods(t_class *class) {
    class_addmethod(class, (t_method)on_dsp, gensym("dsp"), A_CANT, A_NULL);
}

// The arguments are the abstraction's. After bad ones the player stays, and is silent.
static void *create(t_symbol *name, int count, t_atom *atoms) {
    canvas_getargs(&count, &atoms);
    void *player = object_create(name, count, atoms);
    return player ? player : object_create(name, 0, atoms);
}

static const Command commands[] = {
    {"float", on_float, MESSAGE}, {"format", on_format, MESSAGE}, {0}};

const ClassSpec collide_loop_tilde_spec = {
    .name = "collide.loop~",
    .size = sizeof(Loop),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
    .add_methods = add_methods,
    .box_name = "collide.loop.player~",
    .constructor = create,
};
