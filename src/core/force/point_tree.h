// A k-d tree over the centres of some circles, split at midpoints.
#pragma once

#include "core/broad_phase/grid.h"

enum { POINT_TREE_DEPTH = 32 };

// A node covers a run of the circles. Its first child is the next node, and its second child
// follows the descendants of the first.
typedef struct {
    Bounds bounds;
    Vector sum; // of the centres
    uint32_t first;
    uint32_t count;
    uint32_t size; // It and its descendants are so many nodes, so a leaf has 1.
} PointNode;

// The first node is the root.
typedef ARRAY(PointNode) PointTree;

// Reorders the circles, of which there must be some. A leaf has more than `leaf_size` only if they
// are too close together to split. Returns false when memory runs out.
bool point_tree_build(PointTree *tree, Circle *circles, size_t count, uint32_t leaf_size);
