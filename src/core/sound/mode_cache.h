// Knows the modes of a world's shapes. It finds the shapes and analyses them a little at a time,
// and lets a shape ring as a rectangle like its bounds until its turn has come.
#pragma once

#include "core/sound/partials.h"
#include "core/world/world.h"

typedef struct ModeCache ModeCache;

// How a body answers a force at one place.
typedef struct {
    // The frequency of the lowest partial, in units that make it 21.35 for a bar of length 1. It is
    // in inverse proportion to the size of the shape.
    double lowest;
    bool is_stand_in;
    Partials ratios; // 0 for a partial that it does not have
    Partials amplitudes;
} Response;

// Returns NULL when memory runs out.
ModeCache *mode_cache_create(void);
void mode_cache_destroy(ModeCache *cache);

// Looks at a few more of the world's bodies, and does about a tenth of a millisecond of analysis.
// Returns true if there is more to do at once. The world may be NULL.
bool mode_cache_prepare(ModeCache *cache, const World *world, double now);

// Returns false for a point or an empty shape, which cannot ring. It never allocates.
bool mode_cache_respond(ModeCache *cache, const Geometry *geometry, Vector place,
                        Response *response);
