// Band-limited interpolation. The kernel is like a windowed sinc, and is widened in proportion to
// the speed. It is a polynomial, so it needs no table and suits SIMD.
#include "core/sound/sampler.h"

// The kernel has its zeros at 1, 2, 3 and 4 of its units, and is negligible beyond REACH of them.
// With units of WIDENING samples it passes half of the band, and is 52 dB down at the top.
#define WINDOW_REACH 6.85F
#define REACH 6.0
#define WIDENING 1.4

#define REMAINDER_SECONDS 0.002
#define NEGLIGIBLE 1e-7F
#define LOUDEST_SAMPLE 1e4

enum { MOST_SPAN = (CHUNK + 20) * (int)FASTEST_PLAYBACK };

// Gives 0 before the start, and for a number that is no sound, such as NaN. The last sample is
// held, so that the kernel meets no step at the end.
static float sample_at(Recording recording, int64_t index) {
    if (index < 0 || recording.count == 0) {
        return 0;
    }
    size_t last = recording.count - 1;
    double value = column_at(recording.samples, (uint64_t)index < last ? (size_t)index : last);
    return fabs(value) > NEGLIGIBLE && fabs(value) < LOUDEST_SAMPLE ? (float)value : 0;
}

static Floats kernel(Floats x) {
    Floats square = x * x;
    Floats window = 1 - square * (1 / (WINDOW_REACH * WINDOW_REACH));
    window = lanes_keep(window > 0.2F, window);
    for (int squaring = 0; squaring < 4; squaring++) {
        window *= window;
    }
    return window * ((1 - square) * (4 - square)) * ((9 - square) * (16 - square));
}

static void interpolate(Recording recording, double position, double speed, int count,
                        float *output) {
    double unit = WIDENING * greater(speed, 1);
    int taps = vectors_for((int)(2 * REACH * unit) + 1) * LANES;
    int64_t start = (int64_t)floor(position) - taps / 2 + 1;
    double offset = position - floor(position);
    int span_count = (int)(offset + (count - 1) * speed) + taps;
    assert(span_count <= MOST_SPAN);
    float span[MOST_SPAN];
    for (int index = 0; index < span_count; index++) {
        span[index] = sample_at(recording, start + index);
    }
    float step = (float)(1 / unit);
    for (int sample = 0; sample < count; sample++) {
        double place = offset + sample * speed;
        int whole = (int)place;
        Floats x = ((Floats){1, 2, 3, 4} - (float)(place - whole + taps / 2.0)) * step;
        Floats sum = {0};
        Floats weights = {0};
        for (int tap = 0; tap < taps; tap += LANES) {
            Floats weight = kernel(x);
            sum += weight * lanes_load(&span[whole + tap]);
            weights += weight;
            x += LANES * step;
        }
        output[sample] = lanes_total(sum) / lanes_total(weights);
    }
}

void recording_read(Recording recording, double position, double speed, int count, float *output) {
    if (speed != 1) {
        interpolate(recording, position, speed, count, output);
        return;
    }
    for (int sample = 0; sample < count; sample++) {
        output[sample] = sample_at(recording, (int64_t)position + sample);
    }
}

static void add_remainder(Sampler *sampler, double sample_rate, float *output, int count) {
    float retention = (float)greater(1 - 1 / (REMAINDER_SECONDS * sample_rate), 0.75);
    for (int sample = 0; sample < count && sampler->remainder != 0; sample++) {
        sampler->remainder *= retention;
        output[sample] += sampler->remainder;
    }
    sampler->remainder = fabsf(sampler->remainder) > NEGLIGIBLE ? sampler->remainder : 0;
}

bool sampler_run(Sampler *sampler, Recording recording, double sample_rate, int first, int end,
                 Chunk *output) {
    assert(sampler->speed > 0 && sampler->speed <= FASTEST_PLAYBACK && first < end);
    float *samples = &output->samples[first];
    int count = end - first;
    double left = ceil(((double)recording.count - sampler->position) / sampler->speed);
    int playing = (int)clamp(left, 0, count);
    if (playing > 0) {
        // Reading the last sample again shows whether the recording has changed.
        if (sampler->has_played) {
            float again = 0;
            recording_read(recording, sampler->position - sampler->speed, sampler->speed, 1,
                           &again);
            sampler->remainder += sampler->latest - again;
        }
        recording_read(recording, sampler->position, sampler->speed, playing, samples);
        sampler->position += playing * sampler->speed;
        sampler->latest = samples[playing - 1];
        sampler->has_played = true;
        add_remainder(sampler, sample_rate, samples, playing);
    }
    if (playing == count) {
        return true;
    }
    sampler->remainder += sampler->latest;
    sampler->latest = 0;
    sampler->position = INFINITY;
    memset(&samples[playing], 0, (size_t)(count - playing) * sizeof *samples);
    add_remainder(sampler, sample_rate, &samples[playing], count - playing);
    return sampler->remainder != 0;
}
