// Walks the edge BVH of an outline, and yields the nodes that overlap a box.
#pragma once

#include "core/base/simd.h"
#include "core/narrow_phase/edge_tree.h"

typedef struct {
    Bounds box;
    int depth;
    int visits;
    const EdgeNode *stack[TREE_LEVELS];
} EdgeCursor;

static inline Doubles doubles_of(Vector vector) {
    return (Doubles){vector.x, vector.y};
}

static inline bool bounds_overlap(Bounds a, Bounds b) {
    return lanes_bits((Masks)(doubles_of(a.low) <= doubles_of(b.high)) &
                      (Masks)(doubles_of(b.low) <= doubles_of(a.high))) == ALL_LANES;
}

static inline void cursor_start(EdgeCursor *cursor, const Outline *outline, Bounds box) {
    cursor->box = box;
    cursor->depth = 1;
    cursor->visits = 0;
    cursor->stack[0] = outline->nodes;
}

// Returns NULL at the end. The children of a node follow only if cursor_descend is called for it.
static inline const EdgeNode *cursor_next(EdgeCursor *cursor) {
    while (cursor->depth > 0) {
        const EdgeNode *node = cursor->stack[--cursor->depth];
        cursor->visits++;
        if (bounds_overlap(node->bounds, cursor->box)) {
            return node;
        }
    }
    return NULL;
}

static inline void cursor_descend(EdgeCursor *cursor, const EdgeNode *node) {
    assert(!node_is_leaf(node) && cursor->depth + 2 <= TREE_LEVELS);
    cursor->stack[cursor->depth++] = node + node->second_child;
    cursor->stack[cursor->depth++] = node + 1;
}

// An edge of a morphing surface, which has `moves`, or of any other.
static inline Edge edge_displaced(const Outline *outline, const Edge *moves, uint32_t index,
                                  double phase) {
    Edge edge = outline->edges[index];
    return moves ? (Edge){vector_add_scaled(edge.from, moves[index].from, phase),
                          vector_add_scaled(edge.to, moves[index].to, phase)}
                 : edge;
}
