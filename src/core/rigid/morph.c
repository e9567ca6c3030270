// Keeps the flow of each morphing body.
#include "core/rigid/morph.h"

#include "core/rigid/outline_flow.h"

// A move is never averaged over more than this many milliseconds.
#define LONGEST_INTERVAL 100.0

static Morph *find_or_add(Morphs *morphs, uint32_t slot) {
    Morph *morph = morphs_find(morphs, slot);
    if (morph) {
        return morph;
    }
    size_t index = morphs->list.count;
    if (!hash_table_reserve(&morphs->by_slot, index + 1) ||
        !ARRAY_PUSH(&morphs->list, (Morph){.slot = slot, .time = -INFINITY})) {
        return NULL;
    }
    hash_table_put(&morphs->by_slot, slot, (uint32_t)index);
    return &morphs->list.items[index];
}

Morph *morphs_prepare(Morphs *morphs, const Bodies *bodies, uint32_t slot, Pose tested,
                      const Geometry *geometry) {
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(geometry, &storage);
    Morph *morph = find_or_add(morphs, slot);
    if (!morph || !ARRAY_RESERVE(&morph->moves, outline->edge_count)) {
        return NULL;
    }
    if (!morph->base) {
        morph->base = geometry_retain(bodies->records.items[slot].geometry);
        morph->base_pose = tested;
        morph->base_time = NAN;
    }
    return morph;
}

// After a jump the poses have no interval, and the surface then has no speed.
void morph_follow(Morph *morph, const Bodies *bodies, const Torus *torus, double now) {
    double interval = bodies_pose_interval(bodies, morph->slot);
    if (isnan(morph->base_time) || interval == 0) {
        morph->base_time = interval > 0 ? now - interval : INFINITY;
    }
    morph->time = now;
    morph->interval = clamp(now - morph->base_time, 0, LONGEST_INTERVAL);
    Placed placed = bodies_placed(bodies, morph->slot);
    EdgeTreeStorage storage;
    morph->moves.count = edge_tree_of(placed.geometry, &storage)->edge_count;
    outline_flow(placed_at(morph->base, morph->base_pose), placed, torus, morph->moves.items);
    double square = 0;
    for (size_t index = 0; index < morph->moves.count; index++) {
        Edge move = morph->moves.items[index];
        square = greater(square, greater(vector_square(move.from), vector_square(move.to)));
    }
    morph->longest_move = sqrt(square);
}

void morphs_mark_swept(Morphs *morphs, const Bodies *bodies) {
    for (size_t index = 0; index < morphs->list.count; index++) {
        Morph *morph = &morphs->list.items[index];
        if (!morph->base && bodies_have(bodies, morph->slot, BODY_FRESH)) {
            morph->interval = 0;
        }
        geometry_release(morph->base);
        morph->base = NULL;
    }
}

static void free_morph(Morph *morph) {
    geometry_release(morph->base);
    ARRAY_FREE(&morph->moves);
}

void morphs_remove(Morphs *morphs, uint32_t slot) {
    Morph *morph = morphs_find(morphs, slot);
    if (!morph) {
        return;
    }
    free_morph(morph);
    *morph = morphs->list.items[--morphs->list.count];
    hash_table_put(&morphs->by_slot, morph->slot, (uint32_t)(morph - morphs->list.items));
    hash_table_remove(&morphs->by_slot, slot);
}

void morphs_free(Morphs *morphs) {
    for (size_t index = 0; index < morphs->list.count; index++) {
        free_morph(&morphs->list.items[index]);
    }
    ARRAY_FREE(&morphs->list);
    hash_table_free(&morphs->by_slot);
}

Vector morph_move_at(const Morph *morph, const Geometry *shape, Vector point) {
    EdgeTreeStorage storage;
    WorkBudget budget = {0};
    const Outline *outline = edge_tree_of(shape, &storage);
    uint32_t edge = edge_tree_closest(outline, point, &budget).edge;
    return edge_point(morph->moves.items[edge], edge_fraction(outline->edges[edge], point));
}

double morph_speed(const Morph *morph, double advance, const Geometry *rider) {
    bool is_tremor = rider && fabs(advance) < morph_tremor(rider);
    return is_tremor || morph->interval == 0 ? 0 : advance * 1000 / morph->interval;
}
