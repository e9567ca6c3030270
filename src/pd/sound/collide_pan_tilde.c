// [collide.pan~] pans a signal over loudspeakers, by the same law as [collide.sound~].
#include "pd/sound/signal_outlets.h"
#include "pd/sound/sound_reader.h"

// The time constant of a move, in milliseconds. It smooths places that come at every step.
#define GLIDE 25.0

typedef struct {
    Object object;
    t_float scalar; // Pd's stand-in for an unconnected inlet
    const t_sample *input;
    SignalOutlets outlets;
    Speakers speakers;
    Panner panner;
    const SoundLoops *loops;
    bool has_sounded;
} Pan;

// Outputs may share their buffer with the input, so each chunk is read before it is written.
static t_int *perform(t_int *arguments) {
    Pan *self = (Pan *)arguments[1];
    for (int first = 0; first < self->outlets.block_size; first += CHUNK) {
        int count = signal_outlets_chunk(&self->outlets, first);
        Chunk source = {0};
        for (int sample = 0; sample < count; sample++) {
            source.samples[sample] = (float)self->input[first + sample];
        }
        PanRamp ramp;
        MixInput inputs[PANNER_INPUTS];
        double glide = glide_share(GLIDE, count, self->outlets.sample_rate);
        int input_count =
            panner_advance(&self->panner, &self->speakers, glide, &source, count, &ramp, inputs);
        Chunk channels[MOST_SPEAKERS];
        memset(channels, 0, self->speakers.count * sizeof *channels);
        self->loops->mix(inputs, input_count, channels, self->speakers.count, count);
        signal_outlets_write(&self->outlets, first, channels);
    }
    self->has_sounded = true;
    return arguments + 2;
}

static void on_dsp(Pan *self, t_signal **signals) {
    self->input = signals[0]->s_vec;
    signal_outlets_attach(&self->outlets, signals + 1);
    dsp_add(perform, 1, self);
}

static bool on_list(void *object, Reader *reader) {
    Pan *self = object;
    Placement goal = {.level = 1};
    if (!read_vector(reader, "X", "Y", &goal.place) || !read_end(reader)) {
        return false;
    }
    if (self->has_sounded) {
        self->panner.goal = goal;
    } else {
        panner_start(&self->panner, &self->speakers, goal);
    }
    return true;
}

static bool on_arguments(void *object, Reader *reader) {
    Pan *self = object;
    speakers_place_stereo(&self->speakers, 0, 1);
    return !reader_has_more(reader) || read_speakers(reader, &self->speakers);
}

static bool start(void *object, Problem *problem) {
    (void)problem;
    Pan *self = object;
    self->loops = sound_loops();
    signal_outlets_add(&self->outlets, &self->object, self->speakers.count);
    panner_start(&self->panner, &self->speakers, (Placement){self->speakers.center, 1});
    return true;
}

// Pd would otherwise take a list of one number for a constant signal.
static void receive_list(Pan *self, t_symbol *selector, int count, t_atom *atoms) {
    (void)selector;
    object_receive(&self->object, false, gensym("list"), count, atoms);
}

static void add_methods(t_class *class) {
    class_domainsignalin(class, offsetof(Pan, scalar));
    class_addlist(class, (t_method)receive_list);
    class_addmethod(class, (t_method)on_dsp, gensym("dsp"), A_CANT, A_NULL);
}

static const Command commands[] = {{"list", on_list, MESSAGE}, {0}};

const ClassSpec collide_pan_tilde_spec = {
    .name = "collide.pan~",
    .size = sizeof(Pan),
    .commands = commands,
    .on_arguments = on_arguments,
    .start = start,
    .add_methods = add_methods,
};
