// The signal outlets of an object whose sound is made in chunks, whatever the size of Pd's blocks.
#pragma once

#include "core/sound/panner.h"
#include "core/sound/sampler.h"
#include "pd/runtime/object.h"

typedef struct {
    int count;
    t_sample *vectors[MOST_SPEAKERS];
    int block_size;
    double sample_rate;
} SignalOutlets;

void signal_outlets_add(SignalOutlets *outlets, Object *object, int count);

// A `dsp` method calls this with the signals of its outlets.
void signal_outlets_attach(SignalOutlets *outlets, t_signal **signals);

// Returns the length of the chunk that starts at this sample of the block.
static inline int signal_outlets_chunk(const SignalOutlets *outlets, int first) {
    return outlets->block_size - first < CHUNK ? outlets->block_size - first : CHUNK;
}

// Writes one chunk to each outlet, or silence if `chunks` is NULL.
void signal_outlets_write(const SignalOutlets *outlets, int first, const Chunk *chunks);

// Returns false, and an empty recording, if there is no such array. Any message may move an array,
// so it must be found again for each block.
bool recording_find(t_symbol *name, Recording *recording);
