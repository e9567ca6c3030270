// Musical scales, and the conversion between MIDI pitches and frequencies.
#pragma once

#include "core/base/problem.h"

enum { MOST_DEGREES = 48 };

// A scale repeats at each octave.
typedef struct {
    double root;                 // a MIDI pitch
    int count;                   // 0 means no scale
    float degrees[MOST_DEGREES]; // semitones above the root, in the order of the steps
} Scale;

// Sets the degrees, and leaves the root as it is.
bool scale_choose(Scale *scale, const char *name, Problem *problem);

// Step 0 is the first degree. The step is rounded down.
double scale_pitch_of_step(const Scale *scale, double step);

// Returns the nearest pitch of the scale, in any octave.
double scale_round(const Scale *scale, double pitch);

double pitch_to_hertz(double pitch);
double hertz_to_pitch(double hertz);
