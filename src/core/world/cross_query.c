// Takes the bodies near a segment from the broad phase, and merges their crossings in order.
#include "core/world/cross_query.h"

#include "core/base/sort.h"
#include "core/narrow_phase/ray_cast.h"

// About a tenth of a second's work, in edges visited.
enum { QUERY_WORK = 10000000 };

typedef struct {
    BodyKey key;
    BodyCrossings *crossings;
} CrossingCollector;

static bool collect(void *context, OutlineCrossing crossing) {
    CrossingCollector *collector = context;
    crossing.normal = vector_add(crossing.normal, (Vector){0, 0}); // turns -0 into 0
    return ARRAY_PUSH(collector->crossings, (BodyCrossing){collector->key, crossing, {0, 0}});
}

static bool is_nearer(const void *a, const void *b, const void *context) {
    (void)context;
    const BodyCrossing *first = a;
    const BodyCrossing *second = b;
    if (first->crossing.distance != second->crossing.distance) {
        return first->crossing.distance < second->crossing.distance;
    }
    return key_compare(first->key, second->key) < 0;
}

// Two edges report the corner between them, and two sections of a long segment the same copy. Of
// one body's crossings at one place, this keeps that with the least ALONG.
static void merge_repeats(BodyCrossings *crossings, size_t first, double tolerance) {
    if (crossings->count <= first + 1) {
        return;
    }
    BodyCrossing *items = crossings->items;
    sort_items(items + first, crossings->count - first, sizeof *items, is_nearer, NULL);
    size_t last = first;
    for (size_t index = first + 1; index < crossings->count; index++) {
        if (items[index].crossing.distance - items[last].crossing.distance > tolerance) {
            items[++last] = items[index];
        } else if (items[index].crossing.along < items[last].crossing.along) {
            items[last] = items[index];
        }
    }
    crossings->count = last + 1;
}

static bool cross_bodies(const Torus *torus, Edge segment, const BodyStates *bodies,
                         BodyCrossings *crossings, Problem *problem) {
    WorkBudget budget = {QUERY_WORK};
    CrossingCollector collector = {.crossings = crossings};
    CrossingQuery query = {segment, torus, &budget, collect, &collector};
    for (size_t index = 0; index < bodies->count; index++) {
        const Shape *shape = &bodies->items[index].shape;
        Placed placed = placed_at(shape->geometry, shape->pose);
        size_t first = crossings->count;
        collector.key = shape->key;
        if (!crossings_find(&query, placed)) {
            return work_budget_is_spent(&budget)
                       ? FAIL(problem, "the segment crosses too many outlines: use a shorter one")
                       : FAIL_MEMORY(problem);
        }
        merge_repeats(crossings, first, crossings_tolerance(placed, segment));
    }
    return true;
}

bool world_query_cross(World *world, Names names, Edge segment, BodyStates *candidates,
                       BodyCrossings *crossings, Problem *problem) {
    const Torus *torus = &world_settings(world)->torus;
    crossings->count = 0;
    if (vector_equal(segment.from, segment.to)) {
        return true;
    }
    if (!ray_check(segment.from, segment.to, torus, problem) ||
        !world_list_near_segment(world, names, segment, 0, candidates, problem) ||
        !cross_bodies(torus, segment, candidates, crossings, problem)) {
        return false;
    }
    Vector direction = vector_unit(edge_direction(segment), (Vector){1, 0});
    for (size_t index = 0; index < crossings->count; index++) {
        BodyCrossing *item = &crossings->items[index];
        item->point =
            torus_wrap(torus, vector_add_scaled(segment.from, direction, item->crossing.distance));
    }
    sort_items(crossings->items, crossings->count, sizeof(BodyCrossing), is_nearer, NULL);
    return true;
}
