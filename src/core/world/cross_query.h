// Lists every place where a segment crosses the outlines of a world's bodies.
#pragma once

#include "core/narrow_phase/ray_cast.h"
#include "core/world/world.h"

typedef struct {
    BodyKey key;
    OutlineCrossing crossing;
    Vector point; // wrapped into the area
} BodyCrossing;

typedef ARRAY(BodyCrossing) BodyCrossings;

// Fills `crossings`, nearest first and then by name and id. A segment of no length crosses nothing.
// `candidates` is working memory that the caller keeps, so that a repeated query does not allocate.
bool world_query_cross(World *world, Names names, Edge segment, BodyStates *candidates,
                       BodyCrossings *crossings, Problem *problem);
