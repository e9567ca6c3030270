// Seeded random geometry text from the whole grammar.
#pragma once

#include "core/base/random.h"

#include <stdbool.h>

// A zeroed style, but for its scale, gives single leaves of every kind.
typedef struct {
    double scale;     // leaves lie within about 4 times this of the origin
    int depth;        // the most levels of or, and, cut and map
    bool on_lattice;  // whole multiples of the scale, so that edges coincide and corners touch
    bool is_straight; // no circles, ellipses or thick lines
    bool is_solid;    // no points, strings or maps that flatten, except by coincidence
} GeometryStyle;

// The caller frees the text.
char *random_geometry(Random *random, GeometryStyle style);
