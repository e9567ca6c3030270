// A k-d tree over the centres of some circles, split at midpoints.
#pragma once

#include "core/broad_phase/grid.h"

// A node covers a run of the circles. Its first child is the next node, and its second child
// follows the descendants of the first.
typedef struct {
    Vector center; // of the box round the centres
    Vector half;
    float largest; // radius
    uint32_t first;
    uint32_t count;
    uint32_t size; // It and its descendants are so many nodes, so a leaf has 1.
} PointNode;

// A zeroed tree is empty.
typedef struct {
    ARRAY(Circle) circles;
    ARRAY(Circle) spare;
    ARRAY(PointNode) nodes; // The first is the root.
} PointTree;

// Empties the tree, and makes room for so many circles. Returns false when memory runs out.
bool point_tree_reset(PointTree *tree, size_t most);

// Reorders the circles, of which there must be some, into leaves of at most `leaf_size`.
void point_tree_build(PointTree *tree, uint32_t leaf_size);

void point_tree_free(PointTree *tree);

static inline const PointNode *point_node_second(const PointNode *node) {
    return node + 1 + node[1].size;
}
