// Halves a box recursively, and measures the tight bounds on the way back up.
#include "core/force/point_tree.h"

#include "core/base/simd.h"

typedef struct {
    PointTree *tree;
    Circle *circles;
    uint32_t leaf_size;
} Builder;

static PointNode make_leaf(const Circle *circles, uint32_t first, uint32_t count) {
    PointNode leaf = {bounds_empty(), {0, 0}, first, count, 1};
    for (const Circle *circle = circles + first; circle < circles + first + count; circle++) {
        Vector center = {circle->x, circle->y};
        leaf.bounds = bounds_include(leaf.bounds, center);
        leaf.sum = vector_add(leaf.sum, center);
    }
    return leaf;
}

// Moves the circles in the lower half of the box to the front, and returns their number. It swaps
// every circle, which is faster than a branch that cannot be predicted.
static uint32_t split(Circle *circles, uint32_t count, Bounds box, Bounds halves[2]) {
    bool is_wide = bounds_extent(box).x >= bounds_extent(box).y;
    float middle = (float)(is_wide ? bounds_center(box).x : bounds_center(box).y);
    halves[0] = halves[1] = box;
    *(is_wide ? &halves[0].high.x : &halves[0].high.y) = middle;
    *(is_wide ? &halves[1].low.x : &halves[1].low.y) = middle;
    Floats limits = {is_wide ? middle : -INFINITY, is_wide ? -INFINITY : middle, 0, 0};
    size_t lower = 0;
    for (size_t index = 0; index < count; index++) {
        Floats circle = lanes_load(&circles[index]);
        circles[index] = circles[lower];
        memcpy(&circles[lower], &circle, sizeof circle);
        lower += (lanes_bits(circle < limits) & 3) != 0;
    }
    return (uint32_t)lower;
}

static void add_node(const Builder *builder, uint32_t first, uint32_t count, Bounds box,
                     int depth) {
    PointTree *tree = builder->tree;
    Bounds halves[2];
    uint32_t lower = 0;
    if (count > builder->leaf_size && depth < POINT_TREE_DEPTH) {
        lower = split(builder->circles + first, count, box, halves) % count;
        if (lower == 0) { // One half is empty, so the box is shrunk to fit.
            box = make_leaf(builder->circles, first, count).bounds;
            lower = split(builder->circles + first, count, box, halves) % count;
        }
    }
    if (lower == 0) {
        ARRAY_APPEND(tree, make_leaf(builder->circles, first, count));
        return;
    }
    PointNode *node = &tree->items[tree->count++];
    add_node(builder, first, lower, halves[0], depth + 1);
    add_node(builder, first + lower, count - lower, halves[1], depth + 1);
    const PointNode *a = node + 1;
    const PointNode *b = a + a->size;
    *node = (PointNode){bounds_merge(a->bounds, b->bounds), vector_add(a->sum, b->sum), first,
                        count, 1 + a->size + b->size};
}

bool point_tree_build(PointTree *tree, Circle *circles, size_t count, uint32_t leaf_size) {
    assert(count > 0);
    tree->count = 0;
    if (!ARRAY_RESERVE(tree, 2 * count)) {
        return false;
    }
    Bounds box = make_leaf(circles, 0, (uint32_t)count).bounds;
    add_node(&(Builder){tree, circles, leaf_size}, 0, (uint32_t)count, box, 0);
    return true;
}
