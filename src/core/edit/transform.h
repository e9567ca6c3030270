// Works out what a drag of a size handle or of the turn handle does to a shape.
#pragma once

#include "core/world/world.h"

// Returns the bounds that sizing stretches. They leave out the thickness of a plain `line`, which
// stays as it is.
Bounds stretched_bounds(const Geometry *geometry);

// Moves one side or corner of the shape's bounds by `shift`, in the body's frame, while the
// opposite one stays. Each half of `side` is -1, 0 or 1. No side shrinks below `least`, and a
// circle stays one. The caller releases the new geometry.
bool shape_resize(Shape *shape, Vector side, Vector shift, double least, Problem *problem);

// Turns a pose about a point of the body's frame, by the angle between two directions. An angle
// that ends near a quarter turn snaps to it.
Pose pose_turn(Pose pose, Vector pivot, Vector from, Vector to);
