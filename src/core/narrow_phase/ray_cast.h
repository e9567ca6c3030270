// Ray casting: where a ray first hits a shape, on the plane or on a torus.
#pragma once

#include "core/narrow_phase/pair.h"

// On a hit, `contact` holds the wrapped point and the shape's outward normal. Its gap is the
// distance along the ray, which is 0 if the ray starts inside.
bool ray_cast(Placed shape, Vector from, Vector to, const Torus *torus, ContactPoint *contact);

// A ray is cut into this many equal sections. None is longer than the area, so that each has few
// copies of a shape beside it.
int ray_section_count(Vector displacement, const Torus *torus);

// Fails when the ray would cross more than LIMIT_COPIES copies of the area.
bool ray_check(Vector from, Vector to, const Torus *torus, Problem *problem);
