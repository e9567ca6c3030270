// Builds a hierarchical grid by splitting circles into size classes, and finds the pairs within and
// between the classes.
#include "core/broad_phase/multilevel_grid.h"

#include <float.h>

static double mean_radius_up_to(const Circle *circles, size_t count, double limit) {
    double total = 0;
    size_t included = 0;
    for (size_t place = 0; place < count; place++) {
        bool is_included = circles[place].radius <= limit;
        total += is_included ? circles[place].radius : 0;
        included += is_included;
    }
    return total / (double)included;
}

// Moves the circles of the smallest size class to the front, and returns their number.
static size_t split_off_smallest(Circle *circles, size_t count) {
    // Each round excludes the large circles that raised the previous round's mean.
    double limit = INFINITY;
    size_t small = count;
    for (int round = 0; round < 3; round++) {
        limit = 2 * mean_radius_up_to(circles, small, limit);
        size_t before = small;
        for (size_t place = 0; place < small;) {
            if (circles[place].radius <= limit) {
                place++;
                continue;
            }
            Circle large = circles[place];
            circles[place] = circles[--small];
            circles[small] = large;
        }
        if (small == before) {
            break;
        }
    }
    return small;
}

// Builds a grid for each size class.
static bool add_grids(MultilevelGrid *levels, Circle *circles, size_t count, const Space *space) {
    for (int size = 1; count > 0; size++) {
        size_t taken = size == SIZE_CLASSES ? count : split_off_smallest(circles, count);
        if (!grid_build(&levels->grids[levels->grid_count], circles, taken, space)) {
            return false;
        }
        levels->grid_count++;
        circles += taken;
        count -= taken;
    }
    return true;
}

bool multilevel_grid_build(MultilevelGrid *levels, Circle *circles, size_t ignoring_count,
                           size_t count, const Space *space) {
    levels->grid_count = 0;
    bool is_built = add_grids(levels, circles, ignoring_count, space);
    levels->self_ignoring_grid_count = levels->grid_count;
    return is_built && add_grids(levels, circles + ignoring_count, count - ignoring_count, space);
}

// A search costs about as much as the rows that it reads.
static double cost_of_searching(const Grid *searched, const Grid *by) {
    double rows = 2 + (double)by->mean_radius / greater(searched->largest, FLT_MIN);
    return (double)by->circles.count * lesser(rows, searched->rows.count + 1);
}

// Pairs the circles of one grid, which come first, with those of the grids from `from` up to `to`.
static void pair_with_grids(const Grid *grid, const Grid *from, const Grid *to,
                            PairCollector *collector) {
    SlotPairs *pairs = collector->pairs;
    for (const Grid *other = from; other < to; other++) {
        if (cost_of_searching(other, grid) <= cost_of_searching(grid, other)) {
            grid_pair_with(other, grid->circles.items, grid->circles.count, collector);
            continue;
        }
        size_t place = pairs->count;
        grid_pair_with(grid, other->circles.items, other->circles.count, collector);
        for (; place < pairs->count; place++) {
            pairs->items[place] = (SlotPair){pairs->items[place].b, pairs->items[place].a};
        }
    }
}

void multilevel_grid_pair_within(const MultilevelGrid *levels, PairCollector *collector) {
    for (int index = levels->self_ignoring_grid_count; index < levels->grid_count; index++) {
        const Grid *grid = &levels->grids[index];
        pair_with_grids(grid, levels->grids, grid, collector);
        grid_pair_within(grid, collector);
    }
}

void multilevel_grid_pair_across(const MultilevelGrid *first, const MultilevelGrid *second,
                                 PairCollector *collector) {
    for (int index = 0; index < first->grid_count; index++) {
        int skipped =
            index < first->self_ignoring_grid_count ? second->self_ignoring_grid_count : 0;
        pair_with_grids(&first->grids[index], second->grids + skipped,
                        second->grids + second->grid_count, collector);
    }
}

void multilevel_grid_pair_with(const MultilevelGrid *levels, const Circle *circles, size_t count,
                               PairCollector *collector) {
    for (int index = 0; index < levels->grid_count; index++) {
        grid_pair_with(&levels->grids[index], circles, count, collector);
    }
}

float multilevel_grid_typical_radius(const MultilevelGrid *levels) {
    const Grid *fullest = levels->grids;
    for (int index = 1; index < levels->grid_count; index++) {
        if (levels->grids[index].circles.count > fullest->circles.count) {
            fullest = &levels->grids[index];
        }
    }
    return levels->grid_count > 0 ? fullest->mean_radius : 0;
}

void multilevel_grid_free(MultilevelGrid *levels) {
    for (size_t grid = 0; grid < COUNT_OF(levels->grids); grid++) {
        grid_free(&levels->grids[grid]);
    }
}
