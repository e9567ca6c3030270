// The sound of rolling and scraping on one body. Noise drives the body's resonators, and some of it
// is heard directly, through a low-pass filter whose corner follows the speed.
#pragma once

#include "core/sound/excitation.h"
#include "core/sound/resonators.h"

typedef struct {
    Partials powers; // for each partial
    float power;
    float bandwidth;
} RubStrength;

// A zeroed one is silent.
typedef struct {
    bool is_active;
    double due;   // of the step that the goal comes from
    double until; // The goal falls to 0 at this time, unless another step has renewed it.
    RubStrength goal;
    // Two stages of smoothing keep the rate of the steps out of the sound.
    RubStrength halfway;
    RubStrength present;
    float filter[3];
    float direct_gain;
} Rubbing;

// Four xorshift generators side by side. No lane may be 0.
typedef uint32_t NoiseSource __attribute__((vector_size(16)));

// The rubs of one step add up, and replace those of the step before.
void rubbing_add(Rubbing *rubbing, const Excitation *rub);

// Moves toward the goal by one chunk, where `glide` is the share for RUBBING_GLIDE.
#define RUBBING_GLIDE 12.0
void rubbing_advance(Rubbing *rubbing, double now, float glide);

// Adds to the drive, and writes the noise that is heard directly.
void rubbing_run(Rubbing *rubbing, const Resonators *bank, NoiseSource *source, double sample_rate,
                 int count, ResonatorDrive *drive, Chunk *direct);
