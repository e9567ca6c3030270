// Plays a recording at any speed, without aliasing. The recording belongs to the patch, which may
// change, shorten or delete it between any two chunks.
#pragma once

#include "core/sound/partials.h"
#include "core/world/world.h"

// Speeds are limited, since the work for each sample grows with them.
enum { FASTEST_PLAYBACK = 16 };

enum { PHASES = 32, FEWEST_TAPS = 16, WIDEST_FILTER = FEWEST_TAPS * FASTEST_PLAYBACK / LANES };

// The interpolation filters of every width, which are made as they are needed. It starts zeroed.
typedef struct {
    bool is_made[WIDEST_FILTER + 1];
    Floats rows[(PHASES + 1) * WIDEST_FILTER * (WIDEST_FILTER + 1) / 2];
} SamplerFilters;

// One that is missing has no samples.
typedef struct {
    Column samples;
    size_t count;
    SamplerFilters *filters; // The player supplies these.
} Recording;

// Writes up to a chunk of samples, from `position` on, where `speed` is the distance between them.
void recording_read(Recording recording, double position, double speed, int count, float *output);

// A zeroed one, given a speed, is at the start.
typedef struct {
    double position; // in samples of the recording
    double speed;
    bool has_played;
    float latest; // the last sample that was read
    // When the recording ends or changes under the player, the step is added here, and dies away.
    float remainder;
} Sampler;

// Writes samples from `first` up to `end`. Returns false once nothing is left to hear.
bool sampler_run(Sampler *sampler, Recording recording, double sample_rate, int first, int end,
                 Chunk *output);

// Loops a recording with a crossfade. Writes `count` samples from `position`, and returns the
// position after them. `rate` is the recording's own sample rate.
double looper_run(Recording recording, double rate, double position, double speed, int count,
                  Chunk *output);
