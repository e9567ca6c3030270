// Moves a body that is deep inside a wall to the nearest free place, and adds no speed.
//
// First the body is pushed out along the normals. If that leads into another wall, as in a tiled
// floor, places are tried on ever wider circles round it, and the nearest is found by bisection.

#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/wall_guard.h"
#include "core/narrow_phase/edge_tree.h"

// An overlap of less than this share of the scale counts as none.
#define TOLERANCE 1e-4

// Each circle is this much wider than the last.
#define WIDENING 1.5

enum {
    PUSHES = 8,
    DIRECTIONS = 16,
    BISECTIONS = 14,
    NEAR_CIRCLES = 8, // These reach several times the body's size.
    MOST_CIRCLES = 32,
    DEPENETRATION_WORK = 70000,
};

// The surfaces through which a body may be moved.
typedef enum { THROUGH_NOTHING, THROUGH_FREE_BODIES, THROUGH_WALLS } Passage;

typedef struct {
    double depth;     // 0 if the place is free
    Vector direction; // in which to move the body
    uint64_t key;
    Passage passage; // A body that is past a surface must pass it again.
    bool is_pressed; // A wall that it overlaps has moved or changed.
} Overlap;

static void add_overlap(Overlap *overlap, SlotPair pair, double depth, Vector direction) {
    if (depth > overlap->depth || (depth == overlap->depth && pair_key(pair) < overlap->key)) {
        overlap->depth = depth;
        overlap->direction = direction;
        overlap->key = pair_key(pair);
    }
}

static void note_inside(Overlap *overlap, bool is_wall) {
    overlap->passage =
        is_wall || overlap->passage == THROUGH_WALLS ? THROUGH_WALLS : THROUGH_FREE_BODIES;
}

static bool may_pass(Simulation *simulation, RigidBody *body, Passage passage) {
    return passage == THROUGH_WALLS ||
           !guard_is_crossed(simulation, body, passage == THROUGH_FREE_BODIES);
}

// The direction from A's core to the nearest place on B's outline.
static Vector way_out(Simulation *simulation, const PairFrame *frame, Vector local) {
    const RigidBody *a = frame->a;
    const RigidBody *b = frame->b;
    Transform of_b = body_frame(b, frame->offset, body_rotation_at(b, frame->time));
    Transform of_a = body_frame(a, (Vector){0, 0}, body_rotation_at(a, frame->time));
    Vector center = transform_apply(of_b, bounds_center(b->geometry->bounds));
    Vector core =
        vector_add(center, offset_between(simulation, center, transform_apply(of_a, local)));
    Vector place = transform_undo(of_b, core);
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(b->geometry, &storage);
    ClosestEdge closest = edge_tree_closest(outline, place, &simulation->budget);
    Separation separation = edge_tree_separation(outline, place, closest, TOLERANCE * frame->scale);
    return rotation_apply(of_b.rotation, separation.normal);
}

// The guard keeps this piece's centre out of the walls. For a ring that is met as a disc, it is not
// the shape's core.
static const Convex *thickest_piece(Pieces pieces) {
    const Convex *thickest = pieces.items;
    for (const Convex *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        thickest = piece->inner_radius > thickest->inner_radius ? piece : thickest;
    }
    return thickest;
}

// Of the free bodies, only one that is met by its edges can hold another inside.
static void measure_pair(Simulation *simulation, const RigidBody *body, SlotPair pair,
                         Overlap *overlap) {
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    bool has_wall = !a->is_free || !b->is_free;
    if (pair_mover(a, b) != body || !(has_wall || pair_uses_edges(a, b))) {
        return;
    }
    PairFrame frame = pair_frame(simulation, a, b, body->time);
    double sign = a == body ? 1 : -1;
    const Convex *core = thickest_piece(pair_pieces(a, b));
    double distance = pair_core_distance(simulation, a, b, core->center, frame.time);
    if (distance < 0 && b->geometry->radius == 0) {
        note_inside(overlap, has_wall);
        add_overlap(overlap, pair, core->inner_radius + pair_skin(a, b) - distance,
                    vector_scale(way_out(simulation, &frame, core->center), sign));
        return;
    }
    Manifolds found;
    pair_manifolds(simulation, &frame, 0, 0, &found);
    const Manifold *nearest = manifolds_nearest(&found);
    if (nearest && manifold_gap(nearest) < -TOLERANCE * frame.scale &&
        (has_wall || found.is_deep)) {
        const RigidBody *wall = a == body ? b : a;
        if (manifold_gap(nearest) < -(core->inner_radius + frame.scale / 16) &&
            !pair_uses_edges(a, b)) {
            note_inside(overlap, has_wall);
        }
        overlap->is_pressed |= !wall->is_free && (wall->is_changed || wall->spin != 0 ||
                                                  !vector_is_zero(wall->velocity));
        add_overlap(overlap, pair, -manifold_gap(nearest),
                    vector_scale(manifold_direction(nearest), -sign));
    }
}

static Overlap overlap_at(Simulation *simulation, RigidBody *body, Vector position) {
    Overlap overlap = {0, {0, 0}, 0, THROUGH_NOTHING, false};
    body->position = position;
    find_nearby(simulation, slot_of(simulation, body), position, body->radius);
    for (size_t place = 0; place < simulation->nearby.count; place++) {
        SlotPair pair = pair_order(simulation, simulation->nearby.items[place]);
        if (!simulation->has_failed) {
            measure_pair(simulation, body, pair, &overlap);
        }
    }
    return overlap;
}

static bool push_out(Simulation *simulation, RigidBody *body, Overlap overlap, bool *is_pressed) {
    Passage passage = overlap.passage;
    for (int push = 0; push < PUSHES; push++) {
        overlap = overlap_at(simulation, body,
                             vector_add_scaled(body->position, overlap.direction, overlap.depth));
        *is_pressed |= overlap.is_pressed;
        if (overlap.depth == 0 || overlap.passage != THROUGH_NOTHING) {
            break;
        }
    }
    return overlap.depth == 0 && may_pass(simulation, body, passage);
}

typedef struct {
    Simulation *simulation;
    RigidBody *body;
    Vector center;
    Passage passage;
} PlaceSearch;

static bool is_free_place(const PlaceSearch *search, Vector direction, double distance) {
    Vector position = vector_add_scaled(search->center, direction, distance);
    return overlap_at(search->simulation, search->body, position).depth == 0 &&
           may_pass(search->simulation, search->body, search->passage);
}

static double bisect(const PlaceSearch *search, Vector direction, double blocked, double free) {
    for (int round = 0; round < BISECTIONS; round++) {
        double middle = (blocked + free) / 2;
        *(is_free_place(search, direction, middle) ? &free : &blocked) = middle;
    }
    return free;
}

static bool search_place(const PlaceSearch *search, double radius, int circles) {
    for (int circle = 0; circle < circles && !work_budget_is_spent(&search->simulation->budget);
         circle++) {
        double blocked = circle > 0 ? radius / WIDENING : 0;
        double nearest = radius;
        Vector best = {0, 0};
        for (int index = 0; index < DIRECTIONS; index++) {
            Rotation turn = rotation_from_degrees(360.0 * index / DIRECTIONS - 90);
            Vector direction = {turn.cosine, turn.sine};
            if (is_free_place(search, direction, nearest)) {
                nearest = bisect(search, direction, blocked, nearest);
                best = direction;
            }
        }
        if (!vector_is_zero(best)) {
            search->body->position = vector_add_scaled(search->center, best, nearest);
            return true;
        }
        radius *= WIDENING;
    }
    return false;
}

// The walls near a body that has no room.
typedef struct {
    int rigid;
    int morphing;
} NearWalls;

static NearWalls count_walls(Simulation *simulation, const RigidBody *body, Vector position) {
    NearWalls walls = {0, 0};
    find_nearby(simulation, slot_of(simulation, body), position, 2 * body->radius);
    for (size_t place = 0; place < simulation->nearby.count; place++) {
        const RigidBody *other = store_meet(simulation, simulation->nearby.items[place].b);
        bool morphs = other->material->morphs;
        walls.rigid += !other->is_free && !morphs;
        walls.morphing += other->is_free || !morphs ? 0 : other->morph ? 2 : 1;
    }
    return walls;
}

// Only a body that is inside a wall, or is crushed by one that moves, may pass through a surface.
static void depenetrate(Simulation *simulation, RigidBody *body) {
    PlaceSearch search = {simulation, body, body->position, THROUGH_NOTHING};
    Overlap overlap = overlap_at(simulation, body, search.center);
    bool is_pressed = overlap.is_pressed;
    if (overlap.depth == 0 || push_out(simulation, body, overlap, &is_pressed)) {
        return;
    }
    double radius = greater(body->scale / 2, overlap.depth);
    bool is_in_wall = overlap.passage == THROUGH_WALLS;
    search.passage = overlap.passage;
    if (!is_in_wall && search_place(&search, radius, NEAR_CIRCLES)) {
        return;
    }
    search.passage = THROUGH_WALLS;
    // One rigid wall cannot crush a body, however it moves. Outlines that morph may close on it at
    // any time, which no patch can avoid, so that is not reported.
    NearWalls walls = is_pressed ? count_walls(simulation, body, search.center) : (NearWalls){0, 0};
    is_pressed = walls.rigid + walls.morphing > 1;
    if ((is_in_wall || is_pressed || (body->is_changed && body->is_placed)) &&
        search_place(&search, radius, MOST_CIRCLES)) {
        simulation->has_crushed |=
            is_pressed && walls.rigid > 0 && !is_in_wall && !body->is_changed;
        return;
    }
    body->position = search.center;
}

// This phase has a budget of its own, so that a busy step still frees some bodies.
void depenetrate_all(Simulation *simulation) {
    Slots *buried = &simulation->stack;
    buried->count = 0;
    for (size_t place = 0; place < simulation->awake.count; place++) {
        uint32_t slot = simulation->awake.items[place].slot;
        if (rigid_at(simulation, slot)->is_buried) {
            ARRAY_APPEND(buried, slot);
        }
    }
    if (buried->count == 0) {
        return;
    }
    simulation->reuse.is_valid = false;
    sort_slots(buried);
    guard_forget_walls(simulation);
    int64_t left = simulation->budget.left;
    simulation->budget.left = DEPENETRATION_WORK;
    // The first in line changes from step to step, so a hopeless case cannot hold up the others.
    for (size_t place = 0; place < buried->count && !work_budget_is_spent(&simulation->budget);
         place++) {
        RigidBody *body =
            rigid_at(simulation, buried->items[(place + simulation->step_count) % buried->count]);
        Vector position = body->position;
        body->is_buried = false;
        simulation->work.depenetrations++;
        if (body->is_free && body->shape) {
            depenetrate(simulation, body);
        }
        body->is_stuck = vector_equal(position, body->position);
        if (!body->is_stuck) {
            body->has_left_proxy = true;
            guard_list_pairs(simulation, body, true);
        }
    }
    guard_listed(simulation); // A container that has been moved takes its contents along.
    simulation->budget.left += left - DEPENETRATION_WORK;
}
