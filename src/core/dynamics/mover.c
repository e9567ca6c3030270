// Starts each kind of mover from its body, and integrates the forces that need no contact.
#include "core/dynamics/mover.h"

#include "core/narrow_phase/dispatch.h"

// A wall that gets no pose for this many milliseconds has paused.
#define POSE_PAUSE 250.0

// Drift that moves a wall by less than this share of its size in a step is rounding error.
#define DRIFT_ROUNDING 1e-7

// The hand makes a body this many times as heavy.
#define HAND_MASS 4.0

// The first move after a pause counts as made in one step, and not over the whole pause.
static void start_kinematic(Mover *mover, const StepContext *step) {
    const Torus *torus = &step->rules.torus;
    Path path = bodies_path(step->bodies, mover->slot, torus);
    Velocity travel = {vector_scale(path.displacement, 1 / step->seconds),
                       path.rotation / step->seconds};
    Velocity velocity = bodies_estimated_velocity(step->bodies, mover->slot, torus, step->now);
    double factor = step->pose_speed_factor;
    double interval = bodies_pose_interval(step->bodies, mover->slot);
    if (interval > greater(POSE_PAUSE, 2 * (step->now - step->start))) {
        velocity = travel;
        factor = step_is_instant(step) ? 0 : 1;
        interval = 0;
    }
    mover->center = path.start.position;
    mover->angle = path.start.angle;
    mover->velocity = vector_scale(velocity.linear, factor);
    mover->spin = velocity.spin * factor * RADIANS_PER_DEGREE;
    mover->drift = vector_subtract(travel.linear, mover->velocity);
    mover->drift_spin = travel.spin * RADIANS_PER_DEGREE - mover->spin;
    if (!vector_is_zero(mover->velocity) || mover->spin != 0) {
        mover->pose_interval = interval * step->timescale / 1000;
    }
}

void mover_place_surface(Mover *mover, const StepContext *step, double time) {
    mover->surface_time = time;
    morph_place(mover->morph, step->bodies->records.items[mover->slot].geometry,
                time / step->seconds);
}

// Returns NULL unless the body's surface flows in this step. A rigid move ends the flow.
static Morph *flowing_morph(const StepContext *step, uint32_t slot) {
    Morph *morph = morphs_find(step->morphs, slot);
    bool flows = morph && morph_is_moving(morph, step->now) &&
                 (morph->base || !bodies_have(step->bodies, slot, BODY_FRESH));
    return flows ? morph : NULL;
}

static void start_flowing(Mover *mover, const StepContext *step) {
    const Morph *morph = mover->morph;
    Pose pose = bodies_pose(step->bodies, mover->slot);
    mover->center = pose.position;
    mover->angle = pose.angle;
    mover->geometry = &morph->swept;
    mover->pose_interval = morph->interval * step->timescale / 1000;
    mover->surface_speed =
        greater(morph->base ? morph->longest_move / step->seconds : 0,
                morph_speed(morph, morph->longest_move, NULL) * step->pose_speed_factor);
    mover_place_surface(mover, step, 0);
}

// A held body heads for its target, so as to arrive when the next one is expected.
static void start_held(Mover *mover, const StepContext *step, Pose pose) {
    const Hand *hand = &mover->dynamic->hand;
    Vector offset = vector_subtract(hand->target.position, pose.position);
    offset = torus_shortest(&step->rules.torus, offset);
    double wait = (hand_arrival(hand) - step->end) * step->timescale / 1000;
    mover->rank = mover->geometry->form == FORM_OUTLINE ? RANK_HELD : RANK_FREE;
    mover->is_held = true;
    mover->mass = HAND_MASS * mover->shape->mass;
    mover->pose_interval = hand->interval * step->timescale / 1000;
    if (step_is_instant(step)) {
        mover->drift = vector_scale(offset, step->timescale == 0 ? 1 / INSTANT : 0);
    } else {
        mover->velocity = vector_scale(offset, 1 / greater(wait, step->seconds));
    }
}

static void start_dynamic(Mover *mover, const StepContext *step, uint32_t group) {
    const DynamicBody *dynamic = mover->dynamic;
    Pose pose = bodies_pose(step->bodies, mover->slot);
    mover->center = pose.position;
    mover->angle = pose.angle;
    mover->shape = &dynamic->shape;
    mover->last_hit = dynamic->last_hit;
    mover->mass = dynamic->mass;
    if (dynamic->hand.grasp_count > 0) {
        start_held(mover, step, pose);
        return;
    }
    mover->velocity = dynamic->velocity.linear;
    mover->spin = dynamic->velocity.spin * RADIANS_PER_DEGREE;
    if (dynamic->since > step->start && !step_is_instant(step)) {
        double share = (dynamic->since - step->start) / (step->end - step->start);
        mover->time = lesser(share, 1) * step->seconds;
    }
    if (dynamic->is_motor) {
        return;
    }
    mover->rank = RANK_FREE;
    mover->settled_velocity = mover->velocity;
    mover->can_turn = materials_can_turn(step->materials, group);
    if (mover->can_turn && !vector_is_zero(dynamic->shape.centroid)) {
        mover->pivot = dynamic->shape.centroid;
        mover->center = transform_apply(transform_from_pose(pose), mover->pivot);
    }
}

void mover_start(Mover *mover, const StepContext *step, uint32_t slot) {
    const Body *body = &step->bodies->records.items[slot];
    const Geometry *geometry = body->geometry;
    *mover = (Mover){.pace = INFINITY,
                     .excursion = INFINITY,
                     .until = step->seconds,
                     .radius = geometry->radius,
                     .slot = slot,
                     .is_disturbed = bodies_have(step->bodies, slot, BODY_DIRTY),
                     .scale = solid_shape_scale(geometry),
                     .geometry = geometry,
                     .material = materials_of(step->materials, body->group),
                     .dynamic = dynamic_bodies_find(step->dynamic_bodies, step->bodies, slot),
                     .rotation = {1, 0}};
    mover->morph = mover->dynamic ? NULL : flowing_morph(step, slot);
    if (mover->dynamic) {
        start_dynamic(mover, step, body->group);
    } else if (mover->morph) {
        start_flowing(mover, step);
    } else {
        start_kinematic(mover, step);
    }
    Vector middle = vector_subtract(bounds_center(geometry->bounds), mover->pivot);
    mover->is_round = geometry_is_disc(geometry) && vector_is_zero(middle) && !mover->morph;
    mover->lever = mover->is_round ? 0 : vector_length(middle) + geometry->bounding_radius;
    mover->home = (Pose){mover->center, mover->angle};
    mover->home_rotation = mover->is_round ? mover->rotation : mover_rotation(mover, 0);
    double drift = fabs(mover->drift.x) + fabs(mover->drift.y);
    drift += fabs(mover->drift_spin) * mover->lever;
    mover->is_drifting = mover->morph || drift * step->seconds > DRIFT_ROUNDING * geometry->size;
}

// Returns (1 - exp(-x)) / x, by a series and repeated doubling. The platforms' own exp functions
// differ in their last bits.
static double mean_decay(double x) {
    int halvings = 0;
    for (; x > 1.0 / 64 && halvings < 128; halvings++) {
        x /= 2;
    }
    double mean = 1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5 * (1 - x / 6))));
    for (; halvings > 0; halvings--) {
        mean *= 1 - x * mean / 2;
        x *= 2;
    }
    return mean;
}

static Vector limited(Vector velocity, double limit) {
    double square = vector_square(velocity);
    return limit > 0 && square > limit * limit ? vector_scale(velocity, limit / sqrt(square))
                                               : velocity;
}

void mover_limit_speed(Mover *mover) {
    if (mover->rank == RANK_FREE && !mover->is_held) {

        mover->velocity = limited(mover->velocity, mover->material->speed_limit);
        mover_limit_spin(mover);
    }
}

void mover_apply_forces(Mover *mover, const StepContext *step, double until) {
    const Material *material = mover->material;
    double seconds = until - mover->time;
    if (mover->rank != RANK_FREE || mover->is_held || step_is_instant(step) || seconds <= 0) {
        return;
    }
    mover_limit_speed(mover);
    mover->acceleration = step->gravity;
    if (material->linear_damping > 0) {
        Vector force = vector_add_scaled(step->gravity, mover->velocity, -material->linear_damping);
        mover->acceleration = vector_scale(force, mean_decay(material->linear_damping * seconds));
    }
    if (material->spin_damping > 0) {
        double exponent = material->spin_damping * seconds;
        mover->spin *= greater(1 - exponent * mean_decay(exponent), 0);
    }
    if (material->speed_limit > 0) {
        Vector final = limited(mover_velocity(mover, until), material->speed_limit);
        mover->acceleration = vector_scale(vector_subtract(final, mover->velocity), 1 / seconds);
    }
}

// The position of a body that turns about another point follows a parabola only briefly.
bool mover_needs_substeps(const Mover *mover) {
    const Material *material = mover->material;
    return mover->rank == RANK_FREE &&
           (material->linear_damping > 0 || material->spin_damping > 0 ||
            material->speed_limit > 0 || !vector_is_zero(mover->pivot));
}

static Vector pivot_arm(Mover *mover, double time) {
    return vector_is_zero(mover->pivot) ? mover->pivot
                                        : rotation_apply(mover_rotation(mover, time), mover->pivot);
}

Path mover_path(Mover *mover, double time, double seconds) {
    Vector arm = pivot_arm(mover, time);
    double spin = mover->spin + mover->drift_spin;
    Vector heading = vector_add_scaled(mover_heading(mover, time), vector_left(arm), -spin);
    Vector acceleration = vector_add_scaled(mover->acceleration, arm, spin * spin);
    return (Path){mover->geometry,
                  {vector_subtract(mover_center(mover, time), arm), mover_angle(mover, time)},
                  vector_scale(heading, seconds),
                  vector_scale(acceleration, seconds * seconds / 2),
                  spin * seconds / RADIANS_PER_DEGREE};
}

Velocity mover_position_velocity(Mover *mover, double time) {
    Vector turning = vector_scale(vector_left(pivot_arm(mover, time)), mover->spin);
    return (Velocity){vector_subtract(mover_velocity(mover, time), turning),
                      mover->spin / RADIANS_PER_DEGREE};
}
