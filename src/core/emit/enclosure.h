// The space that some bodies enclose, as cells of a raster.
#pragma once

#include "core/base/random.h"
#include "core/world/world.h"

// A zeroed one is empty.
typedef struct {
    Bounds bounds;
    double cell_size;
    uint32_t columns;
    uint32_t rows;
    ARRAY(uint8_t) cells;   // row after row
    ARRAY(uint32_t) inside; // the indices of the enclosed cells
} Enclosure;

// Encloses what cannot be reached from outside without crossing the outline of one of the bodies,
// of which there must be some. Gaps narrower than `cell_size` count as closed. The cells are made
// larger if there would be too many. Returns false when memory runs out.
bool enclosure_build(Enclosure *enclosure, const BodyStates *bodies, double cell_size);

// Also encloses what has an outline on two opposite sides, such as the inside of an open bowl.
void enclosure_close_openings(Enclosure *enclosure);

bool enclosure_contains(const Enclosure *enclosure, Vector point);

// Some cell must be enclosed.
Vector enclosure_random_point(const Enclosure *enclosure, Random *random);

void enclosure_free(Enclosure *enclosure);
