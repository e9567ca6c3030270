// [collide.scale] turns the steps of a scale into MIDI pitches.
#include "pd/runtime/object.h"
#include "pd/sound/sound_reader.h"

#define MIDDLE_C 60

typedef struct {
    Object object;
    t_outlet *outlet;
    Scale scale;
    double step;
} ScaleObject;

static bool send_pitch(ScaleObject *self) {
    outbox_float(&self->object.outbox, self->outlet, scale_pitch_of_step(&self->scale, self->step));
    return true;
}

static bool on_bang(void *object, Reader *reader) {
    return read_end(reader) && send_pitch(object);
}

// Of a list, only the first number counts.
static bool on_step(void *object, Reader *reader) {
    ScaleObject *self = object;
    double step = 0;
    if (!read_number(reader, "STEP", &step)) {
        return false;
    }
    for (double ignored = 0; reader_at_number(reader);) {
        if (!read_number(reader, "each element", &ignored)) {
            return false;
        }
    }
    self->step = step;
    return send_pitch(self);
}

static bool on_root(void *object, Reader *reader) {
    ScaleObject *self = object;
    double root = 0;
    if (!read_number(reader, "ROOT", &root) || !read_end(reader)) {
        return false;
    }
    self->scale.root = root;
    return true;
}

static bool on_scale(void *object, Reader *reader) {
    ScaleObject *self = object;
    return read_scale_degrees(reader, &self->scale);
}

// An argument of 0 is an unset $1, and so leaves the default.
static bool on_arguments(void *object, Reader *reader) {
    ScaleObject *self = object;
    double root = 0;
    if (reader_at_number(reader) && !read_number(reader, "ROOT", &root)) {
        return false;
    }
    self->scale.root = root != 0 ? root : MIDDLE_C;
    return on_scale(self, reader);
}

static void init(void *object) {
    ScaleObject *self = object;
    self->outlet = object_add_outlet(&self->object);
}

static const Command commands[] = {
    {"bang", on_bang, MESSAGE}, {"float", on_step, MESSAGE},  {"list", on_step, MESSAGE},
    {"root", on_root, MESSAGE}, {"scale", on_scale, MESSAGE}, {0},
};

const ClassSpec collide_scale_spec = {
    .name = "collide.scale",
    .size = sizeof(ScaleObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
};
