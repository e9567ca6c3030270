// The moments of a shape's area, which are the integrals of x^p y^q over it.
#pragma once

#include "core/shape/geometry.h"

enum { HIGHEST_MOMENT = 20 };

// The monomials are ordered by degree, and then by q: 1, x, y, x^2, xy, y^2 and so on.
#define MONOMIAL_COUNT(degree) (((degree) + 1) * ((degree) + 2) / 2)

static inline int monomial_index(int p, int q) {
    return MONOMIAL_COUNT(p + q - 1) + q;
}

// A sum over the edges of an outline, which can be made a few edges at a time.
typedef struct {
    Affine frame; // The moments are those of the shape's image under this map, which must not flip.
    int degree;
    uint32_t edges_done;
    double values[MONOMIAL_COUNT(HIGHEST_MOMENT)]; // Only a finished sum has the moments here.
} Moments;

bool geometry_has_area(const Geometry *geometry);

void moments_start(Moments *moments, Affine frame, int degree);

// Adds a few microseconds' worth of edges, and returns true when the sum is finished.
bool moments_advance(Moments *moments, const Geometry *geometry);
