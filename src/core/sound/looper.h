// Loops a recording, with a crossfade from its end to its start.
#pragma once

#include "core/sound/sampler.h"

// Writes `count` samples from `position`, and returns the position after them. `rate` is the
// recording's own sample rate.
double looper_run(Recording recording, double rate, double position, double speed, int count,
                  Chunk *output);
