// Builds a hierarchical grid by splitting circles into size classes, and finds the pairs within and
// between the classes.
#include "core/broad_phase/multilevel_grid.h"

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

void multilevel_grid_pair_with(const MultilevelGrid *levels, const Circle *circles, size_t count,
                               bool are_self_ignoring, PairCollector *collector) {
    int first = are_self_ignoring ? levels->self_ignoring_grid_count : 0;
    for (int grid = first; grid < levels->grid_count; grid++) {
        grid_pair_with(&levels->grids[grid], circles, count, collector);
    }
}

// Builds a grid for each size class, and finds its pairs with itself and with the earlier grids.
static void add_grids(MultilevelGrid *levels, Circle *circles, size_t count, bool are_self_ignoring,
                      PairCollector *collector) {
    for (int size = 1; count > 0 && !collector_failed(collector); size++) {
        size_t taken = size == SIZE_CLASSES ? count : split_off_smallest(circles, count);
        Grid *grid = &levels->grids[levels->grid_count];
        if (!grid_build(grid, circles, taken, collector->space)) {
            collector->is_out_of_memory = true;
            return;
        }
        if (!are_self_ignoring) {
            multilevel_grid_pair_with(levels, circles, taken, false, collector);
            grid_pair_within(grid, collector);
        }
        levels->grid_count++;
        circles += taken;
        count -= taken;
    }
}

void multilevel_grid_build(MultilevelGrid *levels, Circle *circles, size_t ignoring_count,
                           size_t count, PairCollector *collector) {
    levels->grid_count = 0;
    add_grids(levels, circles, ignoring_count, true, collector);
    levels->self_ignoring_grid_count = levels->grid_count;
    add_grids(levels, circles + ignoring_count, count - ignoring_count, false, collector);
}

double circles_mean_radius(const Circle *circles, size_t count) {
    return count > 0 ? mean_radius_up_to(circles, count, INFINITY) : 0;
}

void multilevel_grid_free(MultilevelGrid *levels) {
    for (size_t grid = 0; grid < COUNT_OF(levels->grids); grid++) {
        grid_free(&levels->grids[grid]);
    }
    ARRAY_FREE(&levels->pairs);
}
