// A bank of two-pole resonators, one for each partial of a body.
#pragma once

#include "core/sound/partials.h"

// A zeroed bank is at rest, and must be tuned.
typedef struct {
    Partials positions;
    Partials velocities; // per sample
    Partials stiffness;
    Partials retention; // the share of its velocity that a resonator keeps
    Partials kick;      // the change of velocity that starts a swing of 1; 0 for a dropped partial
    Partials loss;      // the share of its swing that a resonator loses at each sample
} Resonators;

// A change of velocity for each resonator, at each sample of a chunk.
typedef struct {
    Partials at[CHUNK];
} ResonatorDrive;

// Takes the rates of decay per second. What is ringing goes on, at the same level. Partials that
// are too high for the sample rate are dropped.
void resonators_tune(Resonators *bank, const Partials *hertz, const Partials *damping,
                     double sample_rate);

// Runs the whole vectors among `count` samples. For banks with no drive, sound_loops.h does that.
void resonators_drive(Resonators *bank, const ResonatorDrive *drive, int count, Chunk *output);

// Runs the last few of `count` samples, which fill no vector. The drive may be NULL. Returns about
// the square of the remaining swing.
float resonators_finish(Resonators *bank, const ResonatorDrive *drive, int count, Chunk *output);
