// The limiter sees one whole chunk before it lets any of it out. Its gain goes along a straight
// line to the level that the chunk needs, and gets there no later than it must.
#include "core/sound/output_stage.h"

#define CEILING 0.9F
#define DC_CORNER_HERTZ 10.0
#define NEGLIGIBLE 1e-8F

// The hold is longer than a period of the lowest note, so the gain does not follow the waveform.
#define HOLD_SECONDS 0.03
#define RELEASE_MILLISECONDS 250.0

// Filters four channels, one in each lane.
static void block_dc(Floats *offsets, Chunk channels[LANES], int count, float share) {
    Floats levels = *offsets;
    for (int vector = 0; vector < vectors_for(count); vector++) {
        Columns samples = lanes_transpose(channels[0].vectors[vector], channels[1].vectors[vector],
                                          channels[2].vectors[vector], channels[3].vectors[vector]);
        for (int lane = 0; lane < LANES && vector * LANES + lane < count; lane++) {
            Floats input = samples.column[lane];
            samples.column[lane] = input - levels;
            levels = levels * (1 - share) + input * share;
        }
        Columns rows = lanes_transpose(samples.column[0], samples.column[1], samples.column[2],
                                       samples.column[3]);
        for (int channel = 0; channel < LANES; channel++) {
            channels[channel].vectors[vector] = rows.column[channel];
        }
    }
    *offsets = lanes_keep(lanes_absolute(levels) > NEGLIGIBLE, levels);
}

static void find_peaks(const Chunk *channels, int channel_count, int count, Chunk *peaks) {
    for (int vector = 0; vector < vectors_for(count); vector++) {
        Floats peak = {0};
        for (int channel = 0; channel < channel_count; channel++) {
            peak = lanes_greater(peak, lanes_absolute(channels[channel].vectors[vector]));
        }
        peaks->vectors[vector] = peak;
    }
}

// Writes the gain for each sample, and returns false if they are all 1.
static bool plan_gains(OutputStage *stage, const Chunk *peaks, int count, double sample_rate,
                       Chunk *gains) {
    double start = 1 - stage->reduction;
    double release = stage->hold > 0 ? 0 : glide_share(RELEASE_MILLISECONDS, count, sample_rate);
    double end = stage->reduction < 1e-5 ? 1 : start + stage->reduction * release;
    double slope = (end - start) / count;
    stage->hold = greater(stage->hold - count / sample_rate, 0);
    for (int sample = 0; sample < count; sample++) {
        float peak = peaks->samples[sample];
        if (peak * greater(start, end) > CEILING) {
            end = lesser(end, CEILING / peak);
            slope = lesser(slope, (CEILING / peak - start) / (sample + 1));
            stage->hold = HOLD_SECONDS;
        }
    }
    stage->reduction = 1 - end;
    if (start == 1 && end == 1) {
        return false;
    }
    slope = lesser(slope, (end - start) / count);
    for (int sample = 0; sample < vectors_for(count) * LANES; sample++) {
        gains->samples[sample] = (float)greater(start + slope * (sample + 1), lesser(start, end));
    }
    return true;
}

void output_stage_run(OutputStage *stage, Chunk *channels, int channel_count, int count,
                      double sample_rate) {
    float share = (float)lesser(2 * PI * DC_CORNER_HERTZ / sample_rate, 0.25);
    for (int four = 0; four < vectors_for(channel_count); four++) {
        block_dc(&stage->offsets.vectors[four], &channels[four * LANES], count, share);
    }
    Chunk peaks = {0};
    Chunk gains;
    find_peaks(channels, channel_count, count, &peaks);
    if (!plan_gains(stage, &peaks, count, sample_rate, &gains)) {
        return;
    }
    for (int channel = 0; channel < channel_count; channel++) {
        for (int vector = 0; vector < vectors_for(count); vector++) {
            channels[channel].vectors[vector] *= gains.vectors[vector];
        }
    }
}

bool output_stage_is_at_rest(const OutputStage *stage, int channel_count) {
    for (int channel = 0; channel < channel_count; channel++) {
        if (stage->offsets.values[channel] != 0) {
            return false;
        }
    }
    return stage->reduction == 0;
}
