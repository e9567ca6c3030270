// The gains are found once for each chunk in which a source moves, and ramped across it.
#include "core/sound/panner.h"

#include "core/base/exponential.h"

#include <assert.h>

// Sources are this many radii above the plane, so one that passes a loudspeaker does so smoothly.
#define BLUR 0.05F

// A glide ends when it is this near to its goal, in radii or in level.
#define ARRIVED 1e-3

void speakers_place(Speakers *speakers, const Vector *places, int count) {
    assert(count > 0 && count <= MOST_SPEAKERS);
    Bounds bounds = bounds_empty();
    for (int index = 0; index < count; index++) {
        bounds = bounds_include(bounds, places[index]);
    }
    double radius = vector_length(bounds_half(bounds));
    *speakers = (Speakers){count, bounds_center(bounds), .radius = radius > 0 ? radius : 1};
    for (int index = 0; index < count; index++) {
        speakers->xs.values[index] =
            (float)((places[index].x - speakers->center.x) / speakers->radius);
        speakers->ys.values[index] =
            (float)((places[index].y - speakers->center.y) / speakers->radius);
    }
}

void speakers_place_stereo(Speakers *speakers, double left, double right) {
    speakers_place(speakers, (Vector[]){{left, 0}, {right, 0}}, 2);
    speakers->is_stereo = true;
}

static void find_gains(const Speakers *speakers, Placement placement, PerSpeaker *gains) {
    Vector offset = vector_subtract(placement.place, speakers->center);
    double reach = speakers->is_stereo ? 1 : 1e6;
    float x = (float)clamp(offset.x / speakers->radius, -reach, reach);
    float y = speakers->is_stereo ? 0 : (float)clamp(offset.y / speakers->radius, -reach, reach);
    Floats total = {0};
    for (int vector = 0; vector < vectors_for(speakers->count); vector++) {
        Floats across = speakers->xs.vectors[vector] - x;
        Floats down = speakers->ys.vectors[vector] - y;
        Masks exists = (Masks){0, 1, 2, 3} + vector * LANES < speakers->count;
        gains->vectors[vector] =
            lanes_keep(exists, 1 / (across * across + down * down + BLUR * BLUR));
        total += gains->vectors[vector];
    }
    float scale = (float)placement.level / sqrtf(lanes_total(total));
    for (int vector = 0; vector < vectors_for(speakers->count); vector++) {
        gains->vectors[vector] = lanes_root(gains->vectors[vector]) * scale;
    }
}

void panner_start(Panner *panner, const Speakers *speakers, Placement goal) {
    panner->goal = panner->present = goal;
    find_gains(speakers, goal, &panner->gains);
}

static void approach_goal(Panner *panner, const Speakers *speakers, double glide) {
    Placement *present = &panner->present;
    Vector way = vector_subtract(panner->goal.place, present->place);
    double rise = panner->goal.level - present->level;
    present->place = vector_length(way) < ARRIVED * speakers->radius
                         ? panner->goal.place
                         : vector_add_scaled(present->place, way, glide);
    present->level = fabs(rise) < ARRIVED ? panner->goal.level : present->level + rise * glide;
}

static void mix_steady(const Panner *panner, int speaker_count, const Chunk *restrict source,
                       int vector_count, Chunk *restrict outputs) {
    for (int speaker = 0; speaker < speaker_count; speaker++) {
        float gain = panner->gains.values[speaker];
#pragma GCC unroll 16
        for (int vector = 0; vector < vector_count; vector++) {
            outputs[speaker].vectors[vector] += source->vectors[vector] * gain;
        }
    }
}

static void mix_gliding(Panner *panner, const Speakers *speakers, const Chunk *source, int count,
                        Chunk *outputs) {
    PerSpeaker before = panner->gains;
    find_gains(speakers, panner->present, &panner->gains);
    Chunk ramped;
    for (int vector = 0; vector < vectors_for(count); vector++) {
        Floats done = ((Floats){1, 2, 3, 4} + (float)(vector * LANES)) * (1.0F / (float)count);
        ramped.vectors[vector] = source->vectors[vector] * done;
    }
    for (int speaker = 0; speaker < speakers->count; speaker++) {
        float gain = before.values[speaker];
        float rise = panner->gains.values[speaker] - gain;
        for (int vector = 0; vector < vectors_for(count); vector++) {
            outputs[speaker].vectors[vector] +=
                source->vectors[vector] * gain + ramped.vectors[vector] * rise;
        }
    }
}

void panner_mix(Panner *panner, const Speakers *speakers, double glide, const Chunk *source,
                int count, Chunk *outputs) {
    if (panner->present.level != panner->goal.level ||
        !vector_equal(panner->present.place, panner->goal.place)) {
        approach_goal(panner, speakers, glide);
        mix_gliding(panner, speakers, source, count, outputs);
    } else if (count == CHUNK) {
        // With a constant count the loop is unrolled, and the source stays in registers.
        mix_steady(panner, speakers->count, source, CHUNK_VECTORS, outputs);
    } else {
        mix_steady(panner, speakers->count, source, vectors_for(count), outputs);
    }
}

double glide_share(double time_constant, int count, double sample_rate) {
    return 1 - exponential(-1000 * count / (time_constant * sample_rate));
}
