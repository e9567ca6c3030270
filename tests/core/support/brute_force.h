// Slow and plain answers about posed shapes, from every edge in turn, to check the quick ones by.
#pragma once

#include "core/narrow_phase/pair.h"

// To the true outline, and negative inside.
double brute_signed_distance(Placed shape, Vector point);

// The distance between the shapes, or 0 when they meet.
double brute_distance(Placed a, Placed b);

// The shortest move that parts two hulls that overlap.
double brute_hull_depth(Placed a, Placed b);

// The furthest that either outline reaches inside the other shape, from points `spacing` apart. The
// truth is at most half the spacing more.
double brute_outline_depth(Placed a, Placed b, double spacing);
