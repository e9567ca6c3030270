// Keystone correction: maps the picture onto a quadrilateral of the window by a homography, for a
// projector that hangs askew. A zeroed Keystone changes nothing.
#pragma once

#include "core/base/homography.h"

typedef struct {
    bool is_set;
    Quad corners; // They are shares of the window, from its top left.
    Homography forward;
    Homography backward;
    double least_scale; // This estimates how much the picture shrinks where it shrinks most.
} Keystone;

bool keystone_set(Keystone *keystone, const Quad *corners, Problem *problem);

// Returns the corners, which are those of the window unless others were set.
Quad keystone_corners(const Keystone *keystone);

// Returns how many pixels of the picture it may take to cover one pixel of the window.
static inline double keystone_shrinkage(const Keystone *keystone) {
    return keystone->is_set ? 1 / keystone->least_scale : 1;
}

// Returns where a pixel of the uncorrected picture is drawn, in a window of this size. A pixel
// outside the picture counts as the nearest one inside.
Vector keystone_apply(const Keystone *keystone, Vector pixel, Vector size);

// The inverse. A pixel outside the quadrilateral counts as the nearest one inside.
Vector keystone_undo(const Keystone *keystone, Vector pixel, Vector size);
