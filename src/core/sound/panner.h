// Distance-based amplitude panning (Lossius, Baltazar and de la Hogue): each loudspeaker gets a
// gain in inverse proportion to its distance from the source, and the squares of the gains sum
// to 1.
#pragma once

#include "core/base/vector.h"
#include "core/sound/sound_loops.h"

enum { MOST_SPEAKERS = 64, SPEAKER_VECTORS = MOST_SPEAKERS / LANES };

typedef union {
    Floats vectors[SPEAKER_VECTORS];
    float values[MOST_SPEAKERS];
} PerSpeaker;

typedef struct {
    int count;
    Vector center;
    double radius;  // of the circle round the centre that holds them all
    bool is_stereo; // Only x counts, and only between the two.
    PerSpeaker xs;  // from the centre, in radii
    PerSpeaker ys;
} Speakers;

void speakers_place(Speakers *speakers, const Vector *places, int count);
void speakers_place_stereo(Speakers *speakers, double left, double right);

// One source. It glides to its goal, so the caller may change that at any time.
typedef struct {
    Vector place;
    double level;
} Placement;

typedef struct {
    Placement goal;
    Placement present;
    PerSpeaker gains;
} Panner;

// Puts the source at its goal at once.
void panner_start(Panner *panner, const Speakers *speakers, Placement goal);

// While a source moves, its sound is mixed at the gains that it has at the end of the chunk. This
// second input, which fades to nothing, makes up the difference from the gains at the start.
typedef struct {
    Chunk sound;
    PerSpeaker gains;
} PanRamp;

enum { PANNER_INPUTS = 2 };

// Writes the inputs that mix `count` samples of the source onto the loudspeakers, and returns how
// many there are. They point to the panner, the source and the ramp. The source goes the share
// `glide` of the way to its goal meanwhile.
int panner_advance(Panner *panner, const Speakers *speakers, double glide, const Chunk *source,
                   int count, PanRamp *ramp, MixInput inputs[PANNER_INPUTS]);

// Returns the share of the way that a glide with this time constant, in milliseconds, goes in so
// many samples.
double glide_share(double time_constant, int count, double sample_rate);
