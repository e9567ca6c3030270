// A few outlines are measured against a crowd all at once. Other sources that are within range are
// found in a grid. Where those are too many, distant ones are lumped together (Barnes and Hut).
#include "core/force/force_sum.h"

#include "core/force/force_law.h"

// One rule measures at most so many pairs one by one, and so many more for each target.
enum { MOST_PAIRS = 100000, PAIRS_OF_A_TARGET = 16, TARGET_BATCH = 64 };

// Measuring all at once pays for at least so many targets, and for at most so many sources.
enum { FEWEST_IN_CROWD = 128, MOST_OUTLINES = 64 };

// Sources are lumped if the diagonal of their box is at most this share of their distance.
#define OPENING 0.7

typedef struct {
    ForceRules *forces;
    const Force *force;
    const Torus *torus;
    const Space *space;
    const ForceSource *source; // This one is being measured against the crowd.
    double largest;            // of the sources' circles
} Summation;

static void add_pair(const Summation *sum, uint32_t source_place, uint32_t target_place) {
    const ForceSource *source = &sum->forces->sources.items[source_place];
    ForceTarget *target = &sum->forces->targets.items[target_place];
    if (source->slot != target->slot) {
        force_add(sum->force, source, &source->center, 1, target, sum->torus);
    }
}

static void add_batch(void *context, const Circle *circles, const Separations *separations,
                      size_t count) {
    const Summation *sum = context;
    Force force = *sum->force;
    for (size_t index = 0; index < count; index++) {
        ForceTarget *target = &sum->forces->targets.items[circles[index].slot];
        if (target->slot != sum->source->slot) {
            Separation separation = {.normal = {separations->x[index], separations->y[index]},
                                     .gap = separations->gap[index]};
            force_add_measured(&force, sum->source, target, separation, 1);
        }
    }
}

static bool is_measured_at_once(const Summation *sum, const ForceSource *source) {
    return sum->force->kind != FORCE_ORBIT && source->placed.geometry->form != FORM_DISC &&
           sum->forces->targets.count >= FEWEST_IN_CROWD &&
           sum->forces->sources.count <= MOST_OUTLINES &&
           nearest_edges_accepts(source->placed, sum->torus);
}

static bool build_target_tree(ForceRules *forces) {
    return forces->target_tree.count > 0 ||
           point_tree_build(&forces->target_tree, forces->target_circles.items,
                            forces->targets.count, POINT_BATCH);
}

static bool add_outline(Summation *sum, const ForceSource *source) {
    ForceRules *forces = sum->forces;
    const Circle *circles = forces->target_circles.items;
    if (!build_target_tree(forces)) {
        return false;
    }
    sum->source = source;
    double reach = sum->force->range + forces->largest_target;
    return nearest_edges_measure(
        &forces->nearest_edges, &(NearestEdgeQuery){source->placed, sum->torus, reach,
                                                    &forces->target_tree, circles, add_batch, sum});
}

// A lump acts as that many copies of one of its sources, at their mean position.
static void add_lump(const Summation *sum, const PointNode *node, ForceTarget *target) {
    const Circle *circles = sum->forces->source_circles.items + node->first;
    const ForceSource *source = &sum->forces->sources.items[circles[0].slot];
    Vector center = vector_scale(node->sum, 1.0 / node->count);
    force_add(sum->force, source, &center, node->count, target, sum->torus);
}

static void add_tree(const Summation *sum, uint32_t target_place) {
    ForceTarget *target = &sum->forces->targets.items[target_place];
    const PointNode *node = sum->forces->source_tree.items;
    double reach = sum->force->kind == FORCE_ORBIT ? INFINITY : sum->largest + target->radius;
    for (const PointNode *end = node + node->size; node < end;) {
        Vector half = bounds_half(node->bounds);
        Vector offset = torus_shortest(
            sum->torus, vector_subtract(target->center, bounds_center(node->bounds)));
        bool is_in_reach =
            gaps_square(vector_subtract(vector_absolute(offset), half)) <= reach * reach;
        bool is_near = 4 * vector_square(half) > OPENING * OPENING * vector_square(offset);
        if (is_in_reach && is_near && node->size > 1) {
            node++;
            continue;
        }
        if (is_in_reach && node->count == 1) {
            add_pair(sum, sum->forces->source_circles.items[node->first].slot, target_place);
        } else if (is_in_reach) {
            add_lump(sum, node, target);
        }
        node += node->size;
    }
}

static bool add_with_lumps(const Summation *sum, const Circle *targets, size_t count) {
    ForceRules *forces = sum->forces;
    if (forces->source_tree.count == 0 &&
        !point_tree_build(&forces->source_tree, forces->source_circles.items,
                          forces->source_circles.count, 1)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        add_tree(sum, targets[index].slot);
    }
    return true;
}

static bool add_within_range(const Summation *sum, size_t allowed) {
    ForceRules *forces = sum->forces;
    if (!multilevel_grid_build(&forces->grid, forces->source_circles.items, 0,
                               forces->source_circles.count, sum->space)) {
        return false;
    }
    for (size_t first = 0; first < forces->targets.count; first += TARGET_BATCH) {
        const Circle *targets = forces->target_circles.items + first;
        size_t count = (size_t)lesser(TARGET_BATCH, (double)(forces->targets.count - first));
        PairCollector collector = {.space = sum->space,
                                   .pairs = &forces->pairs,
                                   .pair_limit = 2 * allowed * TARGET_BATCH,
                                   .comparisons_left = 16 * allowed * TARGET_BATCH};
        forces->pairs.count = 0;
        multilevel_grid_pair_with(&forces->grid, targets, count, &collector);
        if (collector.is_out_of_memory ||
            (collector.is_crowded && !add_with_lumps(sum, targets, count))) {
            return false;
        }
        for (size_t place = 0; place < forces->pairs.count && !collector.is_crowded; place++) {
            add_pair(sum, forces->pairs.items[place].b, forces->pairs.items[place].a);
        }
    }
    return true;
}

static bool add_orbits(const Summation *sum, size_t allowed) {
    const ForceRules *forces = sum->forces;
    if (forces->sources.count > allowed) {
        // In the tree's order, one target opens much the same nodes as the last, which is faster.
        return build_target_tree(sum->forces) &&
               add_with_lumps(sum, forces->target_circles.items, forces->targets.count);
    }
    for (uint32_t target = 0; target < forces->targets.count; target++) {
        for (uint32_t source = 0; source < forces->sources.count; source++) {
            add_pair(sum, source, target);
        }
    }
    return true;
}

static void list_circle(Summation *sum, uint32_t place) {
    const ForceSource *source = &sum->forces->sources.items[place];
    Circle circle = {(float)source->center.x, (float)source->center.y,
                     (float)(source->placed.geometry->bounding_radius + sum->force->range), place};
    circle.radius += rounding_at(circle.x, circle.y) + sum->space->padding;
    ARRAY_APPEND(&sum->forces->source_circles, circle);
    sum->largest = greater(sum->largest, circle.radius);
}

bool force_sum_add(ForceRules *forces, const Force *force, const Torus *torus, const Space *space) {
    Summation sum = {.forces = forces, .force = force, .torus = torus, .space = space};
    forces->source_circles.count = forces->source_tree.count = 0;
    for (uint32_t place = 0; place < forces->sources.count; place++) {
        if (!is_measured_at_once(&sum, &forces->sources.items[place])) {
            list_circle(&sum, place);
        } else if (!add_outline(&sum, &forces->sources.items[place])) {
            return false;
        }
    }
    size_t allowed = MOST_PAIRS / forces->targets.count + PAIRS_OF_A_TARGET;
    return forces->source_circles.count == 0 ||
           (force->kind == FORCE_ORBIT ? add_orbits(&sum, allowed)
                                       : add_within_range(&sum, allowed));
}
