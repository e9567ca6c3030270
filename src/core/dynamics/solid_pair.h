// Two bodies that are solid to each other and may meet during the step. A pair is either in flight,
// and its hits are played at their exact times, or lasting, and the contact solver holds it.
#pragma once

#include "core/dynamics/mover.h"
#include "core/manifold/manifold.h"

// A lasting contact stays open up to a gap of this share of the scale.
#define HOLD_SHARE 0.03

// A gap under this share of the scale is a touch, where the time of the touch is only estimated.
#define TOUCH_SHARE 0.003

// A hop that would last under twice this many seconds settles.
#define HALF_HOP 0.015

typedef struct {
    Vector normal; // from A toward B
    Vector arm_a;  // from each centre
    Vector arm_b;
    double gap;
    double flow; // as in a ManifoldPoint
    double flow_drift;
    double normal_mass;
    double tangent_mass;
    double normal_impulse; // the solver's, over one substep
    double tangent_impulse;
    double drift_impulse;
    bool will_bounce; // it closes so fast that the solver leaves it to the impact loop
} ConstraintPoint;

// A body as one pair sees it. Each inverse is 0 if the pair cannot move or turn it.
typedef struct {
    Mover *mover;
    double inverse_mass;
    double inverse_inertia;
} Side;

// What a pair needs once it touches.
typedef struct Constraint {
    struct Constraint *next_lasting;
    ConstraintPoint *points;
    int count;
    int capacity;
    Side a;
    Side b;
    double friction;
    double rolling_arm; // the greatest rolling torque for each unit of load
    double rolling_impulse;
    double restitution;
    double scale;
    double load;          // the acceleration that has lately pressed it together
    double hop_seconds;   // with the load, this gives the least speed at which it bounces
    double total_impulse; // over the whole step
    double time;          // at which the points were found
    double least_gap;     // or INFINITY if there are no points
    double reach;
    double hold_gap; // up to which it stays open
    bool is_lasting;
    bool has_wall;
    bool drifts;    // its overlap is removed by drift, since no hit caused it
    bool is_curved; // a point lies on a flattened curve
    bool is_guarded;
    int hit_count;  // since `counted_from`
    int miss_count; // events at which nothing was hit
    int escape_count;
    double counted_from;

    Pair *pair;
    double depth;     // the deepest overlap that its manifold is sure to describe
    double skin;      // the gap at which shapes with no thickness rest
    double tolerance; // the gap that counts as a touch
    Pose found[2];    // the centres and angles of A and B at which the gaps hold
    double staleness; // how far the outlines have moved since the manifold was found
    double last_hit_time;
    double parting_time;  // when it came apart after that hit, if it did
    double last_fraction; // of its latest begin or end
    Transform guarded[2]; // poses of A and B at which they were on the right sides of each other
    double guarded_time;
    double guarded_margin; // their gap at those poses
} Constraint;

struct Pair {
    Mover *a; // has the lower slot
    Mover *b;
    Pair *next_of_a;
    Pair *next_of_b;
    Constraint *constraint; // or NULL
    double predicted;       // the time of its next event, or INFINITY
    double clearance;       // it stays apart while its bodies' excursions add up to less
    uint32_t version;       // of that prediction
    bool is_open;
    bool is_coarse;    // both bodies use their coarse shapes, if they have them
    bool is_estimated; // that time came from a manifold, and may be too early
    bool is_stuck;     // it overlaps with no way out, and is passed over in this step
    Pair *next;
};

static inline Pair *pair_next_of(const Pair *pair, const Mover *mover) {
    return pair->a == mover ? pair->next_of_a : pair->next_of_b;
}

static inline Mover *pair_partner(const Pair *pair, const Mover *mover) {
    return pair->a == mover ? pair->b : pair->a;
}

static inline SlotPair pair_slots(const Pair *pair) {
    return (SlotPair){pair->a->slot, pair->b->slot};
}

static inline bool pair_is_lasting(const Pair *pair) {
    return pair->constraint && pair->constraint->is_lasting;
}

static inline bool pair_is_round(const Pair *pair) {
    return pair->a->is_round && pair->b->is_round;
}

static inline const Geometry *pair_geometry(const Pair *pair, const Mover *mover) {
    bool is_coarse =
        pair->is_coarse && coarse_shape_is_needed(mover->geometry) && mover->dynamic->coarse.coarse;
    return is_coarse ? mover->dynamic->coarse.coarse : mover->geometry;
}

// One body of a pair, as the other one meets it.
static inline Placed pair_outline(const Pair *pair, Mover *mover, double time) {
    return (Placed){pair_geometry(pair, mover), mover_outline(mover, time).transform};
}

static inline Path pair_path(const Pair *pair, Mover *mover, double from, double until) {
    Path path = mover_path(mover, from, until - from);
    path.geometry = pair_geometry(pair, mover);
    return path;
}

// Returns the wall whose surface flows, or NULL.
static inline Mover *pair_flowing_wall(const Pair *pair) {
    return pair->a->morph ? pair->a : pair->b->morph ? pair->b : NULL;
}

static inline bool pair_can_move(const Pair *pair, const Mover *mover) {
    return mover->rank >= pair_partner(pair, mover)->rank;
}

static inline bool pair_is_hand_on_wall(const Pair *pair) {
    return (pair->a->is_held || pair->a->rank == RANK_IMMOVABLE) &&
           (pair->b->is_held || pair->b->rank == RANK_IMMOVABLE);
}

static inline Mover *pair_smaller(const Pair *pair) {
    return pair->a->geometry->size <= pair->b->geometry->size ? pair->a : pair->b;
}

// A point has no size, so it borrows a scale from what it touches.
static inline double pair_scale(const Pair *pair) {
    double scale = lesser(pair->a->scale, pair->b->scale);
    return scale > 0 ? scale : 1e-3 * greater(pair->a->scale, pair->b->scale);
}

// An upper bound on the speed at which the two outlines approach.
static inline double pair_speed_bound(const Pair *pair, double time, double until) {
    Vector heading = vector_subtract(mover_heading(pair->a, time), mover_heading(pair->b, time));
    Vector pull = vector_absolute(vector_subtract(pair->a->acceleration, pair->b->acceleration));
    return vector_length(heading) + (pull.x + pull.y) * (until - time) + mover_rim_speed(pair->a) +
           mover_rim_speed(pair->b);
}

// The velocity of A's surface relative to B's. Both movers must have been advanced to the present,
// unless their velocities are constant.
static inline Vector point_approach(const Constraint *constraint, const ConstraintPoint *point) {
    const Mover *a = constraint->a.mover;
    const Mover *b = constraint->b.mover;
    return vector_subtract(vector_add_scaled(a->velocity, vector_left(point->arm_a), a->spin),
                           vector_add_scaled(b->velocity, vector_left(point->arm_b), b->spin));
}

static inline double point_closing(const Constraint *constraint, const ConstraintPoint *point) {
    return vector_dot(point_approach(constraint, point), point->normal) + point->flow;
}

// How fast drift closes the gap.
static inline double point_drift(const Constraint *constraint, const ConstraintPoint *point) {
    const Mover *a = constraint->a.mover;
    const Mover *b = constraint->b.mover;
    Vector of_a = vector_add_scaled(a->drift, vector_left(point->arm_a), a->drift_spin);
    Vector of_b = vector_add_scaled(b->drift, vector_left(point->arm_b), b->drift_spin);
    return vector_dot(vector_subtract(of_a, of_b), point->normal) + point->flow_drift;
}

// Gives an impulse to B, and its opposite to A.
static inline void point_push(const Constraint *constraint, const ConstraintPoint *point,
                              Vector impulse) {
    Mover *a = constraint->a.mover;
    Mover *b = constraint->b.mover;
    a->velocity = vector_add_scaled(a->velocity, impulse, -constraint->a.inverse_mass);
    a->spin -= constraint->a.inverse_inertia * vector_cross(point->arm_a, impulse);
    b->velocity = vector_add_scaled(b->velocity, impulse, constraint->b.inverse_mass);
    b->spin += constraint->b.inverse_inertia * vector_cross(point->arm_b, impulse);
}

static inline void constraint_twist(const Constraint *constraint, double impulse) {
    constraint->a.mover->spin -= constraint->a.inverse_inertia * impulse;
    constraint->b.mover->spin += constraint->b.inverse_inertia * impulse;
}

// The speed of a rebound that is too small to part a pair under this acceleration.
static inline double constraint_settling_speed(const Constraint *constraint, double pressing) {
    return constraint->hop_seconds * pressing + 1e-6 * constraint->scale;
}

// These return NULL when memory runs out.
const SolidShape *mover_shape(Simulation *simulation, Mover *mover);
Constraint *pair_constraint(Simulation *simulation, Pair *pair);

// Finds the manifold of a pair at a time, with the points whose gaps are within reach.
void pair_find_manifold(Simulation *simulation, const Pair *pair, double time, double reach,
                        Manifold *manifold);

// Replaces the points with those at this time. The solver's impulses pass to the nearest new ones.
void constraint_update(Simulation *simulation, Constraint *constraint, double time, double until);

// The gap up to which a lasting contact stays open, if its bodies are not flying apart.
double constraint_widest_gap(const Simulation *simulation, const Constraint *constraint);

// Hands a pair to the contact solver.
void constraint_make_lasting(Simulation *simulation, Constraint *constraint);

// Restores and saves what a lasting contact carries from step to step.
void constraint_recall(Simulation *simulation, Constraint *constraint, const ContactMemory *memory);
void constraint_remember(const Simulation *simulation, const Constraint *constraint,
                         ContactMemory *memory);
