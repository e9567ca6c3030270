// What the two halves of manifolds_find share. The work is done in B's frame.
#pragma once

#include "core/manifold/manifold.h"
#include "core/narrow_phase/edge_tree.h"

// Work is counted in about the time of one test of a box.
enum { QUERY_WORK = 50, TEST_WORK = 12, CORNER_WORK = 3, PAIR_WORK_LIMIT = 40000 };

// An edge of B's outline, and the centre of the round part of A that meets it.
typedef struct {
    uint32_t edge; // This is NO_EDGE for any other kind of manifold.
    Vector anchor;
} Face;

typedef struct {
    const ManifoldQuery *query;
    Manifolds *found;
    ConvexQuery convex;
    Transform a_in_b;
    Vector shift;
    double half_travel;
    int work;
    // This is the piece of A that is being tested, in B's frame.
    Convex piece;
    Vector points[MOST_CORNERS];
    Vector normals[MOST_CORNERS];
    double other_inner_radius;      // of the piece of B that it has just met, or 0 for an outline
    Face faces[MOST_MANIFOLDS + 1]; // of the manifolds that test_outline has added for this piece
} Search;

static inline Manifold *next_manifold(const Search *search) {
    return &search->found->items[search->found->count];
}

// Takes the manifold that has just been written, and moves it from B's frame to the query's.
void keep_manifold(Search *search, Vector flow);

// outline_manifolds.c

// Tests the piece against the edges of B.
void test_outline(Search *search, const Outline *outline);
