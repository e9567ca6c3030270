// Where a ray first meets a shape.
#pragma once

#include "core/narrow_phase/pair.h"

// On a hit, the touch has the wrapped point, the normal out of the shape, and as its gap the
// distance along the ray, which is 0 when the ray starts inside.
bool ray_cast(Placed shape, Vector from, Vector to, const Torus *torus, ContactPoint *touch);

// Fails when the ray would cross more than LIMIT_COPIES copies of the area.
bool ray_check(Vector from, Vector to, const Torus *torus, Problem *problem);
