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
    present->place = vector_length(way) * (1 - glide) < ARRIVED * speakers->radius
                         ? panner->goal.place
                         : vector_add_scaled(present->place, way, glide);
    present->level = fabs(rise) < ARRIVED ? panner->goal.level : present->level + rise * glide;
}

int panner_advance(Panner *panner, const Speakers *speakers, double glide, const Chunk *source,
                   int count, PanRamp *ramp, MixInput inputs[PANNER_INPUTS]) {
    inputs[0] = (MixInput){source, panner->gains.values};
    if (panner->present.level == panner->goal.level &&
        vector_equal(panner->present.place, panner->goal.place)) {
        return 1;
    }
    ramp->gains = panner->gains;
    approach_goal(panner, speakers, glide);
    find_gains(speakers, panner->present, &panner->gains);
    for (int vector = 0; vector < vectors_for(speakers->count); vector++) {
        ramp->gains.vectors[vector] -= panner->gains.vectors[vector];
    }
    for (int vector = 0; vector < CHUNK_VECTORS; vector++) {
        Floats done = ((Floats){1, 2, 3, 4} + (float)(vector * LANES)) * (1.0F / (float)count);
        ramp->sound.vectors[vector] = source->vectors[vector] * (1 - done);
    }
    inputs[1] = (MixInput){&ramp->sound, ramp->gains.values};
    return 2;
}

double glide_share(double time_constant, int count, double sample_rate) {
    return 1 - exponential(-1000 * count / (time_constant * sample_rate));
}
