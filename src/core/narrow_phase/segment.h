// Closest points and distances between line segments, and between a segment and a point.
#pragma once

#include "core/narrow_phase/pair_query.h"

// The overlap of two nearly parallel edges.
typedef struct {
    double length; // 0 if there is none
    Vector middle; // the middle of the overlap, on the second edge
} EdgeOverlap;

// Measures from the edge to the point. Within `noise` of an end, the outward normal is used.
Separation edge_separation(Edge edge, Vector point, double noise);

// Returns the squared distance, which is 0 if the edges cross.
double edges_square_distance(Edge a, Edge b);

// Finds where two edges cross. Edges that only touch do not.
bool edges_crossing(Edge a, Edge b, Vector *point);

Separation edges_separation(Edge a, Edge b, double noise);

// Returns the overlap of `other` with `face`, if the distance between them varies by at most
// `slack` along it.
EdgeOverlap edges_overlap(Edge face, Edge other, double slack);
