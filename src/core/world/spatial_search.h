// Finds the bodies near a shape or a segment between steps, through the broad phase.
#pragma once

#include "core/world/world_internal.h"

// A capsule: every point within `radius` of the axis. For a circle, the axis has no length.
typedef struct {
    Edge axis;
    double radius;
} Capsule;

// A circle that holds everything within `distance` of the shape, or within tolerance of it.
Capsule capsule_around(Placed shape, double distance);

// Finds the bodies of these groups and this id, which may be ANY_ID, whose bounding circles may
// reach the capsule. Each is listed once, in no fixed order, as the B of a pair in `world->unsure`.
bool world_search(World *world, Names names, int32_t id, Capsule capsule, Problem *problem);

// Whether the names select every group.
static inline bool names_are_all(Names names) {
    for (size_t place = 0; place < names.count; place++) {
        if (names.names[place] == ANY_NAME) {
            return true;
        }
    }
    return names.count == 0;
}

// Whether the name is among the first `count` of the names.
static inline bool names_include(Names names, size_t count, const char *name) {
    for (size_t place = 0; place < count; place++) {
        if (names.names[place] == name) {
            return true;
        }
    }
    return false;
}
