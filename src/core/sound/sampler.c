// Band-limited interpolation, by a polyphase filter whose kernel widens with the speed.
#include "core/sound/sampler.h"

// The kernel is like a windowed sinc, with zeros at 1, 2, 3 and 4, and is cut off at REACH. Over
// FEWEST_TAPS it loses 1 dB at 0.29 of the sample rate, and about 50 dB at half of it.
#define WINDOW_REACH 6.85F
#define REACH 5.6

#define REMAINDER_SECONDS 0.002
#define OVERLAP_SECONDS 0.02
#define NEGLIGIBLE 1e-7F
#define LOUDEST_SAMPLE 1e4

enum { MOST_SPAN = (CHUNK + FEWEST_TAPS) * FASTEST_PLAYBACK };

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

// Returns the rows of the filter that has this many vectors of taps, and makes them on first use.
static const Floats *filter_rows(SamplerFilters *filters, int width) {
    Floats *rows = &filters->rows[(PHASES + 1) * width * (width - 1) / 2];
    float step = (float)(2 * REACH / (width * LANES));
    for (int phase = 0; phase <= PHASES && !filters->is_made[width]; phase++) {
        Floats *row = &rows[phase * width];
        Floats sum = {0};
        for (int vector = 0; vector < width; vector++) {
            float first = (float)(LANES * (vector - width / 2.0) - (double)phase / PHASES);
            row[vector] = kernel(((Floats){1, 2, 3, 4} + first) * step);
            sum += row[vector];
        }
        for (int vector = 0; vector < width; vector++) {
            row[vector] /= lanes_total(sum);
        }
    }
    filters->is_made[width] = true;
    return rows;
}

static void interpolate(Recording recording, double position, double speed, int count,
                        float *output) {
    int width = (int)ceil(FEWEST_TAPS * greater(speed, 1) / LANES);
    const Floats *rows = filter_rows(recording.filters, width);
    int64_t start = (int64_t)floor(position) - width * LANES / 2 + 1;
    double offset = position - floor(position);
    int span_count = (int)(offset + (count - 1) * speed) + width * LANES;
    assert(span_count <= MOST_SPAN);
    float span[MOST_SPAN];
    for (int index = 0; index < span_count; index++) {
        span[index] = sample_at(recording, start + index);
    }
    for (int sample = 0; sample < count; sample++) {
        double place = (offset + sample * speed) * PHASES;
        unsigned phases = (unsigned)place;
        const Floats *row = &rows[phases % PHASES * width];
        Floats before = {0};
        Floats after = {0};
        for (int vector = 0; vector < width; vector++) {
            Floats samples = lanes_load(&span[phases / PHASES + vector * LANES]);
            before += samples * row[vector];
            after += samples * row[width + vector];
        }
        output[sample] = lanes_total(before + (after - before) * (float)(place - phases));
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

// Looping. The end of the recording is played together with its start, at constant power, so one
// lap is shorter than the recording by that overlap.

static void cross_fade(Recording recording, double overlap, double position, double speed,
                       int count, float *output) {
    float end[CHUNK];
    recording_read(recording, position + (double)recording.count - overlap, speed, count, end);
    for (int sample = 0; sample < count; sample++) {
        double done = lesser((position + sample * speed) / overlap, 1);
        Rotation mix = rotation_from_degrees(90 * done * done * (3 - 2 * done));
        output[sample] = (float)(output[sample] * mix.sine + end[sample] * mix.cosine);
    }
}

double looper_run(Recording recording, double rate, double position, double speed, int count,
                  Chunk *output) {
    double overlap = floor(lesser(OVERLAP_SECONDS * rate, (double)recording.count / 4));
    double lap = greater((double)recording.count - overlap, 1);
    for (int done = 0; done < count;) {
        position = fmod(position, lap);
        int run = (int)lesser(ceil((lap - position) / speed), count - done);
        recording_read(recording, position, speed, run, &output->samples[done]);
        if (position < overlap) {
            cross_fade(recording, overlap, position, speed, run, &output->samples[done]);
        }
        position += run * speed;
        done += run;
    }
    return position;
}
