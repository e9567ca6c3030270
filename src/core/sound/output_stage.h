// The last stage of the sound: a DC blocker for each channel, and one limiter for all of them.
// It adds no delay, and its output becomes exactly zero soon after its input does.
#pragma once

#include "core/sound/panner.h"

// A zeroed one is at rest.
typedef struct {
    PerSpeaker offsets; // the DC that is being taken from each channel
    double reduction;   // 1 less the limiter's gain
    double hold;        // the seconds for which that will not fall
} OutputStage;

// Silent channels must follow the last one, up to a multiple of four.
void output_stage_run(OutputStage *stage, Chunk *channels, int channel_count, int count,
                      double sample_rate);

// Whether silence would come out as silence, and leave the stage as it is.
bool output_stage_is_at_rest(const OutputStage *stage, int channel_count);
