// Questions about two rigid bodies, which the phases of the simulation share: which rule they
// follow, where they touch, and how they move there.
#pragma once

#include "core/dynamics/body_store.h"

// A point has no size of its own, so it takes this share of the other body's.
#define POINT_SCALE 1e-4

// The manifolds of a pair at one time. Their frame has the world's axes, and its origin at A's
// pivot.
typedef struct {
    RigidBody *a;
    RigidBody *b;
    double time;
    Vector offset; // from A's pivot to B's
    double scale;
} PairFrame;

// How a pair moves at one point of a manifold.
typedef struct {
    Vector normal; // from A toward B
    Vector arm_a;  // from each pivot
    Vector arm_b;
    double gap;
    double closing;   // the rate at which the gap closes
    double pressing;  // the rate at which that grows
    double bending;   // the part of that which is due to the curvature
    double least_hop; // A slower rebound would end too soon to count as a bounce.
    double speed; // at which the surfaces close, which differs for a wall with a pseudo-velocity
    double slip;  // of A's surface along the left of the normal
} PointMotion;

const PairRule *pair_rule_find(Simulation *simulation, uint32_t group_a, uint32_t group_b);

static inline const PairRule *rule_of_groups(Simulation *simulation, uint32_t a, uint32_t b) {
    const PairRule *rule = &simulation->rules[(a * 9 + b) % CACHED_RULES];
    return rule->groups == hash_key(a, b) + 1 ? rule : pair_rule_find(simulation, a, b);
}

static inline const PairRule *pair_rule(Simulation *simulation, SlotPair pair) {
    static const PairRule pinned = {.response = RESPONSE_IGNORE};
    const Body *records = simulation->bodies->records.items;
    return joints_are_pinned(&simulation->joints, pair)
               ? &pinned
               : rule_of_groups(simulation, records[pair.a].group, records[pair.b].group);
}

// Whether the rule is to bounce, a body is free, and neither is empty.
bool pair_is_solid(Simulation *simulation, SlotPair pair);

// Meets both bodies of a solid pair, and puts the smaller first.
SlotPair pair_order(Simulation *simulation, SlotPair pair);

// Whether A may reach round the torus to another copy of B, from a time until the epoch ends.
static inline bool may_meet_two_copies(const Simulation *simulation, const RigidBody *a,
                                       const RigidBody *b, double time) {
    if (!torus_wraps(torus_of(simulation))) {
        return false;
    }
    Vector velocity = vector_absolute(vector_subtract(a->velocity, b->velocity));
    double reach = a->radius + b->radius + a->margin + b->margin +
                   (velocity.x + velocity.y) * (simulation->epoch_end - time);
    return reach * greater(simulation->space->inverse.x, simulation->space->inverse.y) >= 0.5;
}

// Whether both are discs that cannot meet in any other way, which is the commonest kind of pair.
static inline bool pair_is_discs(const Simulation *simulation, const RigidBody *a,
                                 const RigidBody *b, double time) {
    return a->is_disc & b->is_disc && a->hole_size <= 2 * b->radius &&
           b->hole_size <= 2 * a->radius && !may_meet_two_copies(simulation, a, b, time);
}

// Whether A must never cross B's outline. That holds for walls and for much larger free bodies.
static inline bool pair_is_guarded(const RigidBody *a, const RigidBody *b) {
    return !a->is_free || !b->is_free || b->size >= 2 * a->size;
}

// The body that gives way if a guarded pair has crossed.
static inline RigidBody *pair_mover(RigidBody *a, RigidBody *b) {
    return a->is_free ? a : b;
}

// Whether a wall of this geometry is met by the edges of its outline.
static inline bool has_many_edges(const Geometry *geometry) {
    return geometry->form == FORM_OUTLINE || geometry->point_count > SMALL_HULL;
}

// Whether B is met by the edges of its outline, and not as convex pieces.
static inline bool pair_uses_edges(const RigidBody *a, const RigidBody *b) {
    const Geometry *geometry = b->geometry;
    return b->morph || (b->is_free ? geometry->form == FORM_OUTLINE && pair_is_guarded(a, b)
                                   : has_many_edges(geometry));
}

// The pieces of A that meet B.
Pieces pair_pieces(RigidBody *a, RigidBody *b);

// Where the smaller body is a thin wall, it is the free one whose motion matters.
static inline double pair_scale(const RigidBody *a, const RigidBody *b) {
    double scale = a->is_free ? a->scale : a->shape->scale;
    if (b->is_free) {
        scale = a->is_free ? lesser(scale, b->scale) : greater(scale, b->scale / 4);
    }
    return greater(scale, POINT_SCALE * b->size);
}

double pair_skin(const RigidBody *a, const RigidBody *b);

// The share of its moves by which a morphing surface trails its latest outline, negated.
static inline double morph_phase(const Simulation *simulation, const RigidBody *body, double time) {
    return body->morph && body->morph->base ? time / step_length(simulation) - 1 : 0;
}

// An upper bound on how far A moves relative to B, within `span` seconds of a time.
double pair_travel(const Simulation *simulation, const RigidBody *a, const RigidBody *b,
                   double time, double span);

// How far apart the bounding circles stay along their straight paths, from a time until the epoch
// ends. `offset` leads from B to A. It is 0 if they may meet.
static inline double pair_clearance(const Simulation *simulation, const RigidBody *a,
                                    const RigidBody *b, Vector offset, double time) {
    double radii = a->radius + b->radius;
    if (vector_square(offset) <= radii * radii || b->morph ||
        may_meet_two_copies(simulation, a, b, time)) {
        return 0;
    }
    Vector velocity = vector_subtract(body_velocity_at(a, time), body_velocity_at(b, time));
    Edge path = {offset, vector_add_scaled(offset, velocity, simulation->epoch_end - time)};
    return greater(edge_distance(path, (Vector){0, 0}) - radii, 0);
}

// A lower bound on the distance from a point of A to B's outline. It is negative only if that is
// inside B, and then it is exact.
double pair_core_distance(Simulation *simulation, RigidBody *a, RigidBody *b, Vector local,
                          double time);

// A lower bound on the gap.
static inline double pair_least_gap(Simulation *simulation, RigidBody *a, RigidBody *b,
                                    double time) {
    double flow = b->morph && b->morph->base ? b->morph->longest_move : 0;
    return pair_core_distance(simulation, a, b, a->shape->core, time) - a->shape->core_reach -
           flow - pair_skin(a, b);
}

static inline PairFrame pair_frame(const Simulation *simulation, RigidBody *a, RigidBody *b,
                                   double time) {
    Vector offset =
        offset_between(simulation, body_position_at(a, time), body_position_at(b, time));
    return (PairFrame){a, b, time, offset, pair_scale(a, b)};
}

Manifold disc_manifold(const PairFrame *frame);

// Finds the places that may come within `margin` in the next `span` seconds.
void pair_manifolds(Simulation *simulation, const PairFrame *frame, double span, double margin,
                    Manifolds *found);

// The speeds at which a morphing B closes the gap of a manifold, and at which it pushes.
double manifold_sweep_speed(const Simulation *simulation, const RigidBody *b,
                            const Manifold *manifold);
double manifold_flow_speed(const Simulation *simulation, const PairFrame *frame,
                           const Manifold *manifold);

PointMotion point_motion(const Simulation *simulation, const PairFrame *frame,
                         const Manifold *manifold, int point);

// The place in which a body's neighbours are sought: a circle, and within that a capsule round the
// body's path.
typedef struct {
    Vector center;
    double reach;
    Vector half; // of the path
    double radius;
    double spread; // Dynamic bodies count so much further from the path.
} SearchRegion;

static inline SearchRegion region_of_path(Edge path, double radius) {
    Vector half = vector_scale(edge_direction(path), 0.5);
    return (SearchRegion){vector_add(path.from, half), vector_length(half) + radius, half, radius,
                          0};
}

// Lists in `gathered` at least the bodies whose proxies are within `reach` of a point.
void gather_nearby(Simulation *simulation, Vector center, double reach);

// Lists in `nearby`, as B, the gathered bodies that are solid to this one and whose proxies reach
// the region. One gathering may so serve several bodies. The pairs that are not solid go to
// `others`.
void keep_nearby(Simulation *simulation, uint32_t slot, const SearchRegion *region);

static inline void find_nearby(Simulation *simulation, uint32_t slot, Vector center, double reach) {
    gather_nearby(simulation, center, reach);
    keep_nearby(simulation, slot, &(SearchRegion){center, reach, {0, 0}, reach, 0});
}
