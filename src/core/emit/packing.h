// Finds places for new bodies, where they overlap neither each other nor anything solid to them.
#pragma once

#include "core/base/random.h"
#include "core/world/world.h"

typedef ARRAY(Shape) Shapes;

// Where the bodies' positions may lie.
typedef struct {
    Names containers; // in the space that these groups enclose or, if there are none, in the area
    Bounds area;
} PackingRegion;

// The shapes have one name, their geometries, and an angle of 0. This sets their positions, and
// shortens the list to those that fit. The world does not change.
bool pack_shapes(World *world, PackingRegion region, Shapes *shapes, Random *random,
                 Problem *problem);

static inline Vector random_point(Random *random, Bounds area) {
    double x = random_between(random, area.low.x, area.high.x);
    return (Vector){x, random_between(random, area.low.y, area.high.y)};
}
