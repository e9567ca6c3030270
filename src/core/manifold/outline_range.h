// A quick test of whether any edge of an outline is within a distance of a point.
#pragma once

#include "core/narrow_phase/edge_tree.h"

static inline bool outline_is_near(const Outline *outline, Vector point, double distance) {
    enum { MOST_LEVELS = 32 };
    const EdgeNode *stack[MOST_LEVELS];
    double square = distance * distance;
    stack[0] = outline->nodes;
    for (int count = 1; count > 0;) {
        const EdgeNode *node = stack[--count];
        if (vector_square(bounds_offset(node->bounds, point)) > square) {
            continue;
        }
        if (!node_is_leaf(node)) {
            stack[count++] = node + node->second_child;
            stack[count++] = node + 1;
            continue;
        }
        for (uint32_t index = node->first; index < node->first + node->count; index++) {
            Edge edge = outline->edges[index];
            double aside = vector_cross(edge_direction(edge), vector_subtract(point, edge.from));
            if (aside * aside <= square * vector_square(edge_direction(edge)) &&
                vector_square(edge_offset(edge, point)) <= square) {
                return true;
            }
        }
    }
    return false;
}
