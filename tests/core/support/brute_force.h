// Slow, simple answers about posed shapes that test every edge, as a reference for the fast code.
#pragma once

#include "core/narrow_phase/pair.h"

// Returns the signed distance to the outline, which is negative inside.
double brute_signed_distance(Placed shape, Vector point);

// Returns the distance between the shapes, or 0 when they touch.
double brute_distance(Placed a, Placed b);

// Returns the length of the shortest translation that separates two overlapping hulls.
double brute_hull_depth(Placed a, Placed b);

// Returns how far either outline lies inside the other shape, sampled at points `spacing` apart.
// The true value is at most half the spacing more.
double brute_outline_depth(Placed a, Placed b, double spacing);
