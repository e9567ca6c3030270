// Halves a box recursively, and measures the tight bounds on the way back up.
#include "core/force/point_tree.h"

#include "core/base/simd.h"

// Below this depth, nodes are halved by count.
enum { DEEPEST_SPLIT = 48 };

enum { GROUP = 8 };

// The least and the greatest of each field of some circles.
typedef struct {
    Floats low;
    Floats high;
} Extremes;

typedef struct {
    PointTree *tree;
    uint32_t leaf_size;
} Builder;

// A run of circles, which moves between the tree's two arrays at each split.
typedef struct {
    Circle *circles;
    Circle *other;
    uint32_t first;
    uint32_t count;
} Run;

static Extremes extremes_of(Run run) {
    const Masks without_slot = {-1, -1, -1, 0};
    Extremes found = {lanes_all(INFINITY), lanes_all(-INFINITY)};
    for (size_t index = run.first; index < run.first + run.count; index++) {
        Floats circle = lanes_keep(without_slot, lanes_load(&run.circles[index]));
        found = (Extremes){lanes_lesser(found.low, circle), lanes_greater(found.high, circle)};
    }
    return found;
}

// Writes each circle to both ends, which is faster than a branch that cannot be predicted. All are
// read first, because a load would wait for the address of every store before it.
static inline size_t distribute(const Circle *from, size_t count, Floats limits, Circle *front,
                                Circle *back) {
    Floats circles[GROUP];
    size_t lower = 0;
    for (size_t index = 0; index < count; index++) {
        circles[index] = lanes_load(&from[index]);
    }
    for (size_t index = 0; index < count; index++) {
        memcpy(&front[lower], &circles[index], sizeof(Circle));
        memcpy(back - index + lower, &circles[index], sizeof(Circle));
        lower += lanes_bits(circles[index] < limits) != 0;
    }
    return lower;
}

// Copies the circles in the lower half of the box to the front of the other array, and the rest to
// its back. Returns the number of the former.
static uint32_t split(Run run, Extremes box, Extremes halves[2]) {
    Floats extent = box.high - box.low;
    Floats middle = (box.low + box.high) / 2;
    bool is_wide = extent[0] >= extent[1];
    Masks axis = {-is_wide, is_wide - 1, 0, 0};
    halves[0] = (Extremes){box.low, lanes_select(axis, middle, box.high)};
    halves[1] = (Extremes){lanes_select(axis, middle, box.low), box.high};
    Floats limits = lanes_select(axis, middle, lanes_all(-INFINITY));
    const Circle *from = run.circles + run.first;
    Circle *front = run.other + run.first;
    Circle *back = front + run.count - 1;
    size_t lower = 0;
    size_t done = 0;
    for (; done + GROUP <= run.count; done += GROUP) {
        lower += distribute(from + done, GROUP, limits, front + lower, back - done + lower);
    }
    for (; done < run.count; done++) {
        lower += distribute(from + done, 1, limits, front + lower, back - done + lower);
    }
    return (uint32_t)lower;
}

// Returns the number of circles in the first child. Those that cannot be told apart are halved.
static uint32_t divide(Run *run, Extremes box, Extremes halves[2], int depth) {
    uint32_t lower = split(*run, box, halves);
    if (lower == 0 || lower == run->count) { // One half is empty, so the box is shrunk to fit.
        lower = split(*run, extremes_of(*run), halves);
    }
    *run = (Run){run->other, run->circles, run->first, run->count};
    return lower == 0 || lower == run->count || depth > DEEPEST_SPLIT ? run->count / 2 : lower;
}

static Extremes add_node(const Builder *builder, Run run, Extremes box, int depth) {
    PointTree *tree = builder->tree;
    size_t place = tree->nodes.count++;
    if (run.count <= builder->leaf_size) {
        box = extremes_of(run);
        if (run.circles != tree->circles.items) {
            memcpy(run.other + run.first, run.circles + run.first, run.count * sizeof(Circle));
        }
    } else {
        Extremes halves[2];
        uint32_t lower = divide(&run, box, halves, depth);
        Run first = {run.circles, run.other, run.first, lower};
        Run second = {run.circles, run.other, run.first + lower, run.count - lower};
        Extremes a = add_node(builder, first, halves[0], depth + 1);
        Extremes b = add_node(builder, second, halves[1], depth + 1);
        box = (Extremes){lanes_lesser(a.low, b.low), lanes_greater(a.high, b.high)};
    }
    Bounds bounds = {{box.low[0], box.low[1]}, {box.high[0], box.high[1]}};
    tree->nodes.items[place] = (PointNode){bounds_center(bounds),
                                           bounds_half(bounds),
                                           box.high[2],
                                           run.first,
                                           run.count,
                                           (uint32_t)(tree->nodes.count - place)};
    return box;
}

bool point_tree_reset(PointTree *tree, size_t most) {
    tree->circles.count = tree->nodes.count = 0;
    return ARRAY_RESERVE(&tree->circles, most) && ARRAY_RESERVE(&tree->spare, most) &&
           ARRAY_RESERVE(&tree->nodes, 2 * most);
}

void point_tree_build(PointTree *tree, uint32_t leaf_size) {
    assert(tree->circles.count > 0 && tree->nodes.count == 0);
    Run all = {tree->circles.items, tree->spare.items, 0, (uint32_t)tree->circles.count};
    add_node(&(Builder){tree, leaf_size}, all, extremes_of(all), 0);
}

void point_tree_free(PointTree *tree) {
    ARRAY_FREE(&tree->circles);
    ARRAY_FREE(&tree->spare);
    ARRAY_FREE(&tree->nodes);
}
