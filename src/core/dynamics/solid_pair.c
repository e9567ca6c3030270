// Turns a pair's manifold into constraint points, and carries their impulses over for warm
// starting.
#include "core/dynamics/solid_pair.h"

#include "core/dynamics/simulation_state.h"
#include "core/dynamics/wall_guard.h"
#include "core/narrow_phase/dispatch.h"

#include <string.h>

// These are shares of the scale.
#define SKIN_SHARE 0.01
#define STALE_SHARE 0.015
#define LEAST_DEPTH_SHARE 0.02
#define MOST_DEPTH_SHARE 0.12

// The solver copes with masses up to this ratio without scaling them.
#define UNEQUAL_MASSES 8.0

// An impulse passes only to a point whose normal has at least this cosine with its own.
#define SIMILAR_NORMALS 0.8

_Static_assert((int)MOST_MANIFOLD_POINTS <= (int)REMEMBERED_POINTS, "every point must be saved");

const SolidShape *mover_shape(Simulation *simulation, Mover *mover) {
    if (!mover->shape) {
        SolidShape *shape = simulation_take(simulation, sizeof *shape);
        if (shape) {
            *shape = solid_shape_of(mover->geometry);
        }
        mover->shape = shape;
    }
    return mover->shape;
}

static Side side_of(const Pair *pair, Mover *mover, bool has_friction) {
    Side side = {mover, 0, 0};
    if (pair_can_move(pair, mover)) {
        side.inverse_mass = 1 / mover->mass;
        bool turns = has_friction && mover->can_turn && mover->shape->inertia > 0;
        side.inverse_inertia =
            turns ? side.inverse_mass * mover->shape->mass / mover->shape->inertia : 0;
    }
    return side;
}

// Follows a change in the mass of a squeezed body, and returns whether there was one.
static bool rescale(Side *side) {
    double ratio = side->inverse_mass * side->mover->mass;
    if (side->inverse_mass == 0 || fabs(ratio - 1) < 1e-9) {
        return false;
    }
    side->inverse_mass /= ratio;
    side->inverse_inertia /= ratio;
    return true;
}

// Returns the radius of a body that can roll, and otherwise INFINITY.
static double rolling_radius(Side side) {
    const Geometry *geometry = side.mover->geometry;
    if (side.inverse_inertia == 0) {
        return INFINITY;
    }
    if (geometry->radius > 0) {
        return geometry->radius;
    }
    Vector half = bounds_half(geometry->bounds);
    return geometry_edge_count(geometry) > SMALL_HULL ? lesser(half.x, half.y) : INFINITY;
}

// The hand is not slowed by friction, and does not bounce off walls.
static void set_materials(Simulation *simulation, Constraint *constraint) {
    const Pair *pair = constraint->pair;
    const GroupPair *groups = simulation_groups(simulation, pair_slots(pair));
    bool is_free = !pair_is_hand_on_wall(pair);
    const Friction *friction = is_free ? groups->friction : NULL;
    constraint->a = side_of(pair, pair->a, friction);
    constraint->b = side_of(pair, pair->b, friction);
    constraint->restitution = is_free ? groups->rule.restitution : 0;
    if (friction) {
        double radius = lesser(rolling_radius(constraint->a), rolling_radius(constraint->b));
        constraint->friction = friction->sliding;
        constraint->rolling_arm = radius < INFINITY ? friction->rolling * radius : 0;
    }
}

static bool has_no_thickness(const Geometry *geometry) {
    bool has_loop = geometry_outline(geometry) ? geometry_outline(geometry)->loop_count > 0
                                               : geometry->point_count > 2;
    return !has_loop && geometry->radius == 0;
}

// A point, or a string on a string, is on no side of what it touches unless it rests a little off.
static double skin_of(const Pair *pair) {
    const Mover *smaller = pair_smaller(pair);
    bool is_thin = smaller->geometry->size == 0 ||
                   (has_no_thickness(pair->a->geometry) && has_no_thickness(pair->b->geometry));
    return is_thin ? SKIN_SHARE * pair_scale(pair) : 0;
}

static double depth_of(const Pair *pair, const SolidShape *smaller) {
    double scale = pair_scale(pair);
    return clamp(0.45 * smaller->thickness, LEAST_DEPTH_SHARE * scale, MOST_DEPTH_SHARE * scale);
}

// The surface of a silhouette trembles, and what lies on it must not sound at every frame.
static double hold_gap_of(const StepContext *step, const Constraint *constraint) {
    const Pair *pair = constraint->pair;
    double gap = greater(HOLD_SHARE * constraint->scale, step->rules.release);
    const Mover *wall = pair->a->rank == RANK_IMMOVABLE ? pair->a : pair->b;
    if (wall->rank == RANK_IMMOVABLE && wall->material->morphs) {
        gap = greater(gap, morph_rider_radius(pair_partner(pair, wall)->geometry) / 2);
    }
    return greater(gap, 2 * constraint->tolerance);
}

Constraint *pair_constraint(Simulation *simulation, Pair *pair) {
    if (pair->constraint) {
        return pair->constraint;
    }
    const SolidShape *smaller = mover_shape(simulation, pair_smaller(pair));
    Constraint *constraint = smaller ? simulation_take(simulation, sizeof *constraint) : NULL;
    if (!constraint) {
        return NULL;
    }
    *constraint = (Constraint){
        .scale = pair_scale(pair),
        .hop_seconds = HALF_HOP + greater(pair->a->pose_interval, pair->b->pose_interval),
        .time = -INFINITY,
        .has_wall = pair->a->rank != pair->b->rank,
        .pair = pair,
        .depth = depth_of(pair, smaller),
        .skin = skin_of(pair),
        .tolerance = pair_tolerance((Placed){pair->a->geometry, {pair->a->center, {1, 0}}},
                                    (Placed){pair->b->geometry, {pair->b->center, {1, 0}}}),
        .parting_time = INFINITY,
        .last_fraction = -INFINITY};
    constraint->hold_gap = hold_gap_of(simulation->step, constraint);
    set_materials(simulation, constraint);
    pair->constraint = constraint;
    return constraint;
}

// A wall whose poses come less often than steps moves in jumps, so a gap keeps opening under what
// rides on it.
static double jump_allowance(const Mover *mover, const Mover *rider, double seconds) {
    if (!mover->is_drifting) {
        return 0;
    }
    double speed = vector_length(mover->velocity) + fabs(mover->spin) * mover->lever;
    speed = mover->morph ? vector_length(rider->velocity) : speed;
    double allowance = 2 * speed * greater(mover->pose_interval, seconds);
    return mover->morph ? lesser(allowance, 2 * mover->morph->longest_move) : allowance;
}

double constraint_widest_gap(const Simulation *simulation, const Constraint *constraint) {
    double seconds = simulation->step->seconds;
    return constraint->hold_gap +
           jump_allowance(constraint->a.mover, constraint->b.mover, seconds) +
           jump_allowance(constraint->b.mover, constraint->a.mover, seconds);
}

// The surface is placed only once in a substep, so its gaps are brought to the time that is wanted.
static void add_flow(const StepContext *step, const Pair *pair, Mover *wall, double time,
                     ManifoldPoint *point) {
    bool is_b = wall == pair->b;
    Vector out = is_b ? vector_negate(point->normal) : point->normal;
    Vector place = is_b ? vector_subtract(point->point, point->shift) : point->point;
    Transform frame = mover_outline(wall, time).transform;
    place = transform_undo(frame, vector_add_scaled(place, out, -point->gap / 2));
    Vector move = morph_move_at(wall->morph, wall->geometry, place);
    double advance = vector_dot(rotation_apply(frame.rotation, move), out);
    double sweep = wall->morph->base ? advance / step->seconds : 0;
    point->flow = morph_speed(wall->morph, advance, pair_partner(pair, wall)->geometry) *
                  step->pose_speed_factor;
    point->flow_drift = sweep - point->flow;
    point->gap -= sweep * (time - wall->surface_time);
}

void pair_find_manifold(Simulation *simulation, const Pair *pair, double time, double reach,
                        Manifold *manifold) {
    Placed a = pair_outline(pair, pair->a, time);
    Placed b = pair_outline(pair, pair->b, time);
    const SolidShape *smaller = mover_shape(simulation, pair_smaller(pair));
    ManifoldLimits limits = {reach, smaller ? depth_of(pair, smaller) : 0, pair_scale(pair)};
    Mover *wall = pair_flowing_wall(pair);
    limits.reach += wall ? wall->surface_speed * (time - wall->surface_time) : 0;
    manifold_find(manifold, &a, &b, &simulation->step->rules.torus, limits);
    for (int index = 0; wall && index < manifold->count; index++) {
        add_flow(simulation->step, pair, wall, time, &manifold->points[index]);
    }
    simulation->work += MANIFOLD_WORK * (1 + (wall ? 4 * manifold->count : 0)) + 2 * manifold->work;
}

static double travel_of(const Pair *pair, double time, double until) {
    return pair_speed_bound(pair, time, until) * (until - time);
}

static double inverse_mass_along(const Constraint *constraint, const ConstraintPoint *point,
                                 Vector direction) {
    double lever_a = vector_cross(point->arm_a, direction);
    double lever_b = vector_cross(point->arm_b, direction);
    return constraint->a.inverse_mass + constraint->a.inverse_inertia * lever_a * lever_a +
           constraint->b.inverse_mass + constraint->b.inverse_inertia * lever_b * lever_b;
}

static void set_masses(const Constraint *constraint, ConstraintPoint *point) {
    point->normal_mass = 1 / inverse_mass_along(constraint, point, point->normal);
    if (constraint->friction > 0) {
        point->tangent_mass = 1 / inverse_mass_along(constraint, point, vector_left(point->normal));
    }
}

static bool reserve_points(Simulation *simulation, Constraint *constraint, int count) {
    if (count <= constraint->capacity) {
        return true;
    }
    ConstraintPoint *points = simulation_take(simulation, (size_t)count * sizeof *points);
    if (!points) {
        return false;
    }
    memset(points, 0, (size_t)count * sizeof *points);
    constraint->points = points;
    constraint->capacity = count;
    return true;
}

// Two discs have one point, at any distance.
static void update_round(Simulation *simulation, Constraint *constraint, double time) {
    if (!reserve_points(simulation, constraint, 1)) {
        return;
    }
    const Mover *a = constraint->a.mover;
    const Mover *b = constraint->b.mover;
    Vector offset = vector_subtract(mover_center(b, time), mover_center(a, time));
    offset = torus_shortest(&simulation->step->rules.torus, offset);
    double distance = vector_length(offset);
    double gap = distance - a->radius - b->radius;
    ConstraintPoint *point = constraint->points;
    point->normal = distance > 0 ? vector_scale(offset, 1 / distance) : (Vector){1, 0};
    point->arm_a = vector_scale(point->normal, a->radius);
    point->arm_b = vector_scale(point->normal, -b->radius);
    point->gap = gap - constraint->skin;
    if (constraint->count == 0) {
        set_masses(constraint, point);
    }
    constraint->count = 1;
    constraint->least_gap = point->gap;
    constraint->reach = INFINITY;
}

// Points are told apart by their place on the smaller body.
static Vector place_of(const Constraint *constraint, const ConstraintPoint *point) {
    return constraint->a.mover->scale <= constraint->b.mover->scale ? point->arm_a : point->arm_b;
}

static RememberedPoint remembered(const Constraint *constraint, const ConstraintPoint *point,
                                  double factor) {
    return (RememberedPoint){place_of(constraint, point), point->normal,
                             point->normal_impulse * factor, point->tangent_impulse * factor};
}

static void inherit(Constraint *constraint, const RememberedPoint *old, double factor) {
    ConstraintPoint *nearest = NULL;
    double least = INFINITY;
    for (int index = 0; index < constraint->count; index++) {
        ConstraintPoint *point = &constraint->points[index];
        double square = vector_square(vector_subtract(place_of(constraint, point), old->place));
        if (square < least && vector_dot(point->normal, old->normal) > SIMILAR_NORMALS) {
            least = square;
            nearest = point;
        }
    }
    if (nearest) {
        nearest->normal_impulse += old->normal_impulse * factor;
        nearest->tangent_impulse += old->tangent_impulse * factor;
    }
}

static void set_points(Constraint *constraint, const Manifold *manifold, double time) {
    Vector center_a = mover_center(constraint->a.mover, time);
    Vector center_b = mover_center(constraint->b.mover, time);
    constraint->count = manifold->count;
    constraint->least_gap = INFINITY;
    constraint->is_curved = manifold->is_curved;
    for (int index = 0; index < manifold->count; index++) {
        const ManifoldPoint *found = &manifold->points[index];
        ConstraintPoint *point = &constraint->points[index];
        *point = (ConstraintPoint){
            .normal = found->normal,
            .arm_a = vector_subtract(found->point, center_a),
            .arm_b = vector_subtract(vector_subtract(found->point, found->shift), center_b),
            .gap = found->gap - constraint->skin,
            .flow = found->flow,
            .flow_drift = found->flow_drift};
        set_masses(constraint, point);
        constraint->least_gap = lesser(constraint->least_gap, point->gap);
    }
}

static Pose pose_at(const Mover *mover, double time) {
    return (Pose){mover_center(mover, time), mover_angle(mover, time)};
}

// Between bodies that have hardly moved, the points stay and only their gaps change. It returns
// false if the manifold must be found anew.
static bool extrapolate(Constraint *constraint, double time, double reach) {
    const Mover *a = constraint->a.mover;
    const Mover *b = constraint->b.mover;
    Pose poses[] = {pose_at(a, time), pose_at(b, time)};
    Vector move =
        vector_subtract(vector_subtract(poses[1].position, constraint->found[1].position),
                        vector_subtract(poses[0].position, constraint->found[0].position));
    double turn_a = (poses[0].angle - constraint->found[0].angle) * RADIANS_PER_DEGREE;
    double turn_b = (poses[1].angle - constraint->found[1].angle) * RADIANS_PER_DEGREE;
    constraint->found[0] = poses[0];
    constraint->found[1] = poses[1];
    constraint->staleness +=
        fabs(move.x) + fabs(move.y) + fabs(turn_a) * a->lever + fabs(turn_b) * b->lever;
    double limit = STALE_SHARE * constraint->scale;
    if (constraint->count == 0 || !constraint->is_lasting || a->morph || b->morph ||
        constraint->staleness > limit || reach > constraint->reach + limit) {
        return false;
    }
    constraint->least_gap = INFINITY;
    for (int index = 0; index < constraint->count; index++) {
        ConstraintPoint *point = &constraint->points[index];
        point->gap += vector_dot(move, point->normal) +
                      turn_b * vector_cross(point->arm_b, point->normal) -
                      turn_a * vector_cross(point->arm_a, point->normal);
        constraint->least_gap = lesser(constraint->least_gap, point->gap);
    }
    return true;
}

void constraint_update(Simulation *simulation, Constraint *constraint, double time, double until) {
    constraint->time = time;
    if (simulation->has_unequal_masses) {
        bool has_changed = rescale(&constraint->a);
        has_changed |= rescale(&constraint->b);
        for (int index = 0; has_changed && index < constraint->count; index++) {
            set_masses(constraint, &constraint->points[index]);
        }
    }
    if (pair_is_round(constraint->pair)) {
        update_round(simulation, constraint, time);
        return;
    }
    double reach = travel_of(constraint->pair, time, until) + constraint->skin +
                   constraint_widest_gap(simulation, constraint);
    if (extrapolate(constraint, time, reach)) {
        return;
    }
    RememberedPoint old[MOST_MANIFOLD_POINTS];
    int old_count = constraint->count;
    for (int index = 0; index < old_count; index++) {
        old[index] = remembered(constraint, &constraint->points[index], 1);
    }
    Manifold manifold;
    constraint->reach = reach;
    constraint->staleness = 0;
    pair_find_manifold(simulation, constraint->pair, time, constraint->reach, &manifold);
    if (!reserve_points(simulation, constraint, manifold.count)) {
        return;
    }
    set_points(constraint, &manifold, time);
    for (int index = 0; index < old_count; index++) {
        inherit(constraint, &old[index], 1);
    }
}

void constraint_make_lasting(Simulation *simulation, Constraint *constraint) {
    if (constraint->is_lasting) {
        return;
    }
    constraint->is_lasting = true;
    constraint->parting_time = INFINITY;
    ConstraintList *list = &simulation->lasting[constraint->has_wall];
    constraint->next_lasting = NULL;
    *list->end = constraint;
    list->end = &constraint->next_lasting;
    const Side sides[] = {constraint->a, constraint->b};
    for (int side = 0; side < 2; side++) {
        if (sides[side].inverse_mass > 0) {
            simulation->has_unequal_masses |=
                sides[side].mover->mass != sides[side].mover->shape->mass ||
                (!constraint->has_wall &&
                 sides[side].inverse_mass > UNEQUAL_MASSES * sides[!side].inverse_mass);
            sides[side].mover->lasting_count++;
            simulation_step_mover(simulation, sides[side].mover);
        }
    }
    wall_guard_start(simulation, constraint);
}

// Impulses are kept as the accelerations that they give, since a message may change a mass.
void constraint_recall(Simulation *simulation, Constraint *constraint,
                       const ContactMemory *memory) {
    double factor = simulation->substep / (constraint->a.inverse_mass + constraint->b.inverse_mass);
    constraint_update(simulation, constraint, simulation->now, simulation->substep_end);
    for (int index = 0; index < memory->count; index++) {
        inherit(constraint, &memory->points[index], factor);
    }
    constraint->rolling_impulse = constraint->rolling_arm > 0 ? memory->torque * factor : 0;
    constraint->load = memory->load;
    // An overlap that has grown between two steps comes from a message, and not from a hit.
    double expected = lesser(memory->gap, 0) - TOUCH_SHARE * constraint->scale;
    constraint->drifts = memory->drifts || constraint->least_gap < expected;
    constraint_make_lasting(simulation, constraint);
}

void constraint_remember(const Simulation *simulation, const Constraint *constraint,
                         ContactMemory *memory) {
    double factor = (constraint->a.inverse_mass + constraint->b.inverse_mass) / simulation->substep;
    memory->is_lasting = constraint->is_lasting;
    memory->drifts = constraint->drifts;
    memory->count = constraint->is_lasting ? constraint->count : 0;
    memory->load = constraint->load;
    memory->gap = constraint->least_gap;
    memory->torque = constraint->rolling_impulse * factor;
    if (!step_is_instant(simulation->step)) {
        memory->force = constraint->total_impulse / simulation->step->seconds;
    }
    for (int index = 0; index < memory->count; index++) {
        memory->points[index] = remembered(constraint, &constraint->points[index], factor);
    }
}
