// The two loops that take most of the time in a busy world. They are compiled for four lanes and
// for eight, and both give the same bits.
#pragma once

#include "core/sound/resonators.h"

// A bank that nothing drives during this chunk, and the place for its sound.
typedef struct {
    Resonators *bank;
    Chunk *sound;
} FreeBank;

// A sound with one gain for each output.
typedef struct {
    const Chunk *sound;
    const float *gains;
} MixInput;

typedef struct {
    // Runs each bank for the whole vectors among `count` samples. resonators_finish does the rest.
    void (*ring)(const FreeBank *banks, int bank_count, int count);
    // Adds `count` samples of every input to every output. It may go on to the end of the chunks,
    // and it reads the gains in pairs, so what lies beyond must be finite.
    void (*mix)(const MixInput *inputs, int input_count, Chunk *outputs, int output_count,
                int count);
} SoundLoops;

// Returns the widest loops that this processor runs. Asking is slow, so keep the answer.
const SoundLoops *sound_loops(void);
