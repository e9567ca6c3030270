// Loads rigid bodies from the world's store. A dynamic body is loaded only when a message has
// touched it, and a wall only when a free body comes near.
#include "core/dynamics/body_store.h"

#include "core/base/exponential.h"
#include "core/base/sort.h"

#include <string.h>

// Poses that come further apart than this many milliseconds say nothing about a body's speed.
#define LONGEST_POSE_INTERVAL 250.0

// The solver's floats can hold these inverse masses, and the forces that go with them.
#define LEAST_INVERSE_MASS 1e-27
#define MOST_INVERSE_MASS 1e30

// Below this share of its size, an offset is taken to be the rounding of a flattened curve.
#define NEGLIGIBLE 1e-6

// Each awake body adds this much to the budget of a step.
enum { DISC_ALLOWANCE = 400, BODY_ALLOWANCE = 1300 };

static bool reserve_rigid_bodies(Simulation *simulation, size_t count) {
    if (count <= simulation->rigid.capacity) {
        return true;
    }
    size_t old_offset = -(uintptr_t)simulation->rigid_memory.items % CACHE_LINE;
    if (!ARRAY_RESERVE(&simulation->rigid_memory, count * sizeof(RigidBody) + CACHE_LINE)) {
        return false;
    }
    char *memory = simulation->rigid_memory.items;
    size_t offset = -(uintptr_t)memory % CACHE_LINE;
    if (offset != old_offset) {
        memmove(memory + offset, memory + old_offset,
                simulation->rigid.capacity * sizeof(RigidBody));
    }
    simulation->rigid.items = (RigidBody *)(memory + offset);
    simulation->rigid.capacity =
        (simulation->rigid_memory.capacity - CACHE_LINE) / sizeof(RigidBody);
    return true;
}

bool store_reserve(Simulation *simulation, size_t body_count) {
    size_t count = simulation->bodies->records.count;
    count = body_count > count ? body_count : count;
    return reserve_rigid_bodies(simulation, count) && ARRAY_RESERVE(&simulation->awake, count) &&
           ARRAY_RESERVE(&simulation->stack, count) && ARRAY_RESERVE(&simulation->crowd, count);
}

RigidBody *store_entry(Simulation *simulation, uint32_t slot) {
    Body *record = &simulation->bodies->records.items[slot];
    assert(slot < simulation->rigid.capacity);
    if (!record->has_rigid_body) {
        record->has_rigid_body = true;
        simulation->rigid.items[slot] = (RigidBody){.awake_place = NO_INDEX,
                                                    .plain_group = NO_INDEX,
                                                    .epoch = simulation->first_epoch - 1,
                                                    .hit_time = -INFINITY};
    }
    return rigid_at(simulation, slot);
}

RigidBody *store_make_dynamic(Simulation *simulation, uint32_t slot, double now) {
    Bodies *bodies = simulation->bodies;
    Body *record = &bodies->records.items[slot];
    RigidBody *body = store_entry(simulation, slot);
    record->has_velocity = true;
    record->refreshed = now;
    if (record->grab_count == 0 && !bodies_have(bodies, slot, BODY_DYNAMIC)) {
        bodies->flags.items[slot] |= BODY_DYNAMIC;
        simulation->dynamic_count++;
        body->since = now;
        body->is_asleep = true;
    }
    bodies_mark_dirty(bodies, slot);
    return body;
}

void store_drop_hand(Simulation *simulation, RigidBody *body) {
    simulation->hand_count -= body->hand != NULL;
    free(body->hand);
    body->hand = NULL;
}

void store_disturb(Simulation *simulation, uint32_t slot) {
    if (bodies_have(simulation->bodies, slot, BODY_DYNAMIC) &&
        rigid_at(simulation, slot)->is_asleep) {
        bodies_mark_dirty(simulation->bodies, slot);
    }
}

void store_stop(Simulation *simulation, uint32_t slot, bool forgets) {
    Bodies *bodies = simulation->bodies;
    Body *record = &bodies->records.items[slot];
    if (bodies_have(bodies, slot, BODY_DYNAMIC)) {
        store_remove_awake(simulation, rigid_at(simulation, slot));
        bodies->flags.items[slot] &= (uint8_t)~BODY_DYNAMIC;
        simulation->dynamic_count--;
        bodies_mark_dirty(bodies, slot);
    }
    if (forgets && record->has_velocity) {
        RigidBody *body = rigid_at(simulation, slot);
        record->has_velocity = false;
        body->given = (Twist){{0, 0}, 0};
        body->is_motor = false;
        store_drop_hand(simulation, body);
    }
}

void store_remove(Simulation *simulation, uint32_t slot) {
    Body *record = &simulation->bodies->records.items[slot];
    if (record->has_rigid_body) {
        store_stop(simulation, slot, true);
        geometry_release(rigid_at(simulation, slot)->geometry);
        record->has_rigid_body = false;
    }
}

void store_add_awake(Simulation *simulation, uint32_t slot, double time) {
    RigidBody *body = rigid_at(simulation, slot);
    assert(body->is_asleep && body->awake_place == NO_INDEX);
    body->is_asleep = false;
    body->awake_place = (uint32_t)simulation->awake.count;
    ARRAY_APPEND(&simulation->awake, (AwakeBody){.slot = slot});
    store_start_step(simulation, body->awake_place, time);
}

void store_remove_awake(Simulation *simulation, RigidBody *body) {
    if (body->awake_place != NO_INDEX) {
        AwakeBody last = simulation->awake.items[--simulation->awake.count];
        simulation->awake.items[body->awake_place] = last;
        rigid_at(simulation, last.slot)->awake_place = body->awake_place;
        body->awake_place = NO_INDEX;
    }
    body->is_asleep = true;
    body->quiet_checks = 0;
    body->plain_group = NO_INDEX;
}

static void take_geometry(Simulation *simulation, RigidBody *body, Geometry *geometry) {
    if (body->geometry != geometry) {
        geometry_release(body->geometry);
        body->geometry = geometry_retain(geometry);
        body->version = ++simulation->version;
        body->smallest_part = NAN;
    }
    body->shape = geometry->solid_shape;
}

static bool can_turn(const Simulation *simulation, uint32_t slot) {
    const RigidBody *body = rigid_at(simulation, slot);
    uint32_t group = simulation->bodies->records.items[slot].group;
    return !body->is_motor && !materials_of(simulation->materials, group)->is_upright &&
           (is_jointed(simulation, slot) || rules_have_bounce(simulation->filter, group) ||
            materials_have_friction(simulation->materials, group));
}

Vector store_pivot(const Simulation *simulation, uint32_t slot) {
    const Geometry *geometry = simulation->bodies->records.items[slot].geometry;
    if (geometry->form == FORM_EMPTY || !can_turn(simulation, slot)) {
        return (Vector){0, 0};
    }
    Vector centroid =
        geometry->solid_shape ? geometry->solid_shape->mass.centroid : geometry_centroid(geometry);
    return vector_length(centroid) > NEGLIGIBLE * geometry->size ? centroid : (Vector){0, 0};
}

static void load_shape(RigidBody *body) {
    const SolidShape *shape = body->shape;
    const Convex *first = shape->filled.items;
    double off_center = vector_length(vector_subtract(shape->mass.centroid, body->pivot));
    bool is_round = shape->filled.count == 1 && first->count == 1 &&
                    vector_length(first->center) + vector_length(body->pivot) <=
                        NEGLIGIBLE * body->geometry->size;
    body->is_disc = is_round && body->is_free && first->radius > 0;
    body->is_symmetric = is_round && shape->hole_size == 0;
    body->radius = (float)(is_round ? first->radius : shape->outer_radius + off_center);
    body->can_roll = body->is_free && (body->is_faceted || body->geometry->radius > 0);
    body->disc_radius = first->radius;
    body->hole_size = (float)shape->hole_size;
    body->scale = (float)shape->scale;
    body->lever = body->is_disc ? 0 : body->radius;
    body->is_concave = shape->pieces.count > 1;
    body->is_plain =
        body->is_free && (body->is_disc ? shape->hole_size == 0 : shape->hull.count > 1) &&
        body->radius <= 2 * body->size && shape->core_radius > LEAST_THICKNESS * shape->scale;
}

static void load_mass(RigidBody *body, bool turns) {
    double mass = body->shape ? body->shape->mass.mass * body->material->density : 0;
    double gyration = body->shape ? body->shape->mass.gyration : 0;
    body->inverse_mass =
        body->is_free ? clamp(1 / greater(mass, DBL_MIN), LEAST_INVERSE_MASS, MOST_INVERSE_MASS)
                      : 0;
    body->inverse_gyration = turns && gyration > 1 / MOST_INVERSE_MASS ? 1 / gyration : 0;
}

static void load_pose(RigidBody *body, Pose pose) {
    body->angle = pose.angle;
    body->rotation = body->is_symmetric ? (Rotation){1, 0} : rotation_from_degrees(pose.angle);
    body->position = vector_add(pose.position, rotation_apply(body->rotation, body->pivot));
}

static void load_common(Simulation *simulation, RigidBody *body, uint32_t slot) {
    const Body *record = &simulation->bodies->records.items[slot];
    take_geometry(simulation, body, record->geometry);
    body->material = materials_of(simulation->materials, record->group);
    body->is_disc = body->is_symmetric = body->is_displacing = body->is_crowded = false;
    body->radius = (float)(record->geometry->bounding_radius +
                           vector_length(bounds_center(record->geometry->bounds)));
    body->hole_size = body->scale = body->lever = 0;
    body->size = (float)record->geometry->size;
    body->is_faceted = geometry_is_faceted(record->geometry);
    body->can_roll = body->is_plain = body->is_concave = false;
    body->group = record->group;
    body->pseudo_velocity = (Twist){{0, 0}, 0};
    body->acceleration = (Vector){0, 0};
    body->morph = NULL;
    body->lag = 0;
}

static bool has_other_pose(const Simulation *simulation, const RigidBody *body, Pose pose) {
    Vector position = body_frame(body, body->position, body->rotation).position;
    return vector_length(offset_between(simulation, position, pose.position)) >
               NEGLIGIBLE * body->radius ||
           fabs(pose.angle - body->angle) > NEGLIGIBLE;
}

void store_load(Simulation *simulation, uint32_t slot) {
    RigidBody *body = rigid_at(simulation, slot);
    const Geometry *geometry = simulation->bodies->records.items[slot].geometry;
    if (geometry->form != FORM_EMPTY) {
        allocated(simulation, solid_shape_of(geometry));
    }
    Pose pose = bodies_pose(simulation->bodies, slot);
    // A step that is played again loads the body a second time.
    body->is_placed = (body->is_changed && body->is_placed) || body->geometry != geometry ||
                      has_other_pose(simulation, body, pose);
    load_common(simulation, body, slot);
    body->is_free = !body->is_motor || body->hand;
    body->is_solid =
        rules_have_bounce(simulation->filter, simulation->bodies->records.items[slot].group);
    body->pivot = store_pivot(simulation, slot);
    body->is_off_center = !vector_is_zero(body->pivot);
    if (body->shape) {
        load_shape(body);
    }
    // A body in a hand keeps its angle, unless it is jointed.
    load_mass(body, can_turn(simulation, slot) && (!body->hand || is_jointed(simulation, slot)));
    load_pose(body, pose);
    body->is_changed = true;
    body->is_stuck = false;
}

// A motor that was started, or has jumped, during the step has less far to go.
static void start_motor(RigidBody *body, double share) {
    body->velocity = vector_scale(body->given.linear, share);
    body->spin = body->given.angular * share;
    body->pseudo_velocity = (Twist){vector_subtract(body->velocity, body->given.linear),
                                    body->spin - body->given.angular};
    body->is_displacing = share < 1;
}

// A motor that a message has moved makes that move within the step, on top of its own.
static void sweep_motor(const Simulation *simulation, RigidBody *body, uint32_t slot) {
    Path path = bodies_path(simulation->bodies, slot, torus_of(simulation));
    if (vector_is_zero(path.displacement) && path.rotation == 0) {
        return;
    }
    Twist extra = {vector_scale(path.displacement, 1 / step_length(simulation)),
                   path.rotation * RADIANS_PER_DEGREE / step_length(simulation)};
    load_pose(body, (Pose){vector_subtract(body->position, path.displacement),
                           body->angle - path.rotation});
    body->velocity = vector_add(body->velocity, extra.linear);
    body->spin += extra.angular;
    body->pseudo_velocity = (Twist){vector_add(body->pseudo_velocity.linear, extra.linear),
                                    body->pseudo_velocity.angular + extra.angular};
    body->is_displacing = true;
}

// A free body that a message has moved is guarded from where it was at the last step.
static void start_guard(const Simulation *simulation, RigidBody *body, uint32_t slot) {
    if (body->is_changed && body->is_free) {
        Path path = bodies_path(simulation->bodies, slot, torus_of(simulation));
        body->start.position = vector_subtract(body->start.position, path.displacement);
        body->start_angle -= path.rotation;
        body->has_left_proxy = !vector_is_zero(path.displacement) || path.rotation != 0;
        if (!body->is_symmetric && path.rotation != 0) {
            body->start.rotation = rotation_from_degrees(path.start.angle);
        }
    }
}

// A motor in a hand is free, and starts from rest. During a pause the body goes straight to its
// target, and only the guard stops it.
static void start_hand(const Simulation *simulation, RigidBody *body) {
    hand_advance(body->hand, torus_of(simulation), simulation->step.end);
    body->velocity = body->is_motor ? (Vector){0, 0} : body->velocity;
    body->spin = body->inverse_gyration > 0 ? body->spin : 0;
    if (is_paused(simulation)) {
        body->velocity =
            offset_between(simulation, body->start.position, body->hand->target.position);
    }
}

// The rest of the start of a step, for a body that does not simply fly on. It is not inlined,
// which leaves the registers to the loop over the other bodies.
__attribute__((noinline)) static void start_otherwise(Simulation *simulation, RigidBody *body,
                                                      uint32_t slot) {
    if (is_paused(simulation)) {
        body->velocity = body->force = (Vector){0, 0};
        body->spin = body->drag = 0;
    } else if (!body->is_free) {
        start_motor(body, 1 - store_delay(simulation, body) / simulation->step.seconds);
    }
    if (!body->is_free && body->is_changed) {
        sweep_motor(simulation, body, slot);
    }
    body->start = body_frame(body, body->position, body->rotation);
    body->start_angle = body->angle;
    start_guard(simulation, body, slot);
    if (body->hand) {
        start_hand(simulation, body);
    }
}

// What the bodies of one group share. Neighbours in the list mostly have the same.
typedef struct {
    uint32_t group;
    const Material *material;
    Vector gravity;
    double speed_limit_squared;
} GroupStart;

static GroupStart start_group(const Simulation *simulation, uint32_t group) {
    const Material *material = materials_of(simulation->materials, group);
    return (GroupStart){group, material,
                        isnan(material->gravity.x) ? simulation->step.gravity : material->gravity,
                        speed_limit_of(material) * speed_limit_of(material)};
}

static inline void start_body(AwakeBody *awake, RigidBody *body, const GroupStart *group,
                              double time) {
    awake->was_crowded = body->was_crowded;
    awake->was_buried = body->is_buried;
    awake->agitation = body->agitation;
    awake->crowding = body->crowding;
    awake->position = body->position;
    awake->angle = body->start_angle = body->angle;
    body->start = body_frame(body, body->position, body->rotation);
    body->time = body->start_time = time;
    body->latest_event = -INFINITY;
    body->last_segment = NO_INDEX;
    body->has_left_proxy = false;
    body->material = group->material;
    body->force = group->gravity;
    body->drag = group->material->damping.linear;
    body->velocity = body->given.linear;
    body->spin = body->given.angular;
    Doubles square = doubles_load(&body->velocity.x) * doubles_load(&body->velocity.x);
    if (RARELY(square[0] + square[1] > group->speed_limit_squared)) {
        body->velocity = limited(body->velocity, speed_limit_of(group->material));
    }
}

// A body that a message has put somewhere else has left its crowd.
static inline bool starts_in_crowd(const RigidBody *body) {
    return body->was_crowded && body->is_free && body->scale >= FLT_MIN &&
           !(body->is_changed && body->is_placed);
}

static inline void add_load(CrowdLoad *load, const RigidBody *body, Vector down) {
    double across = vector_cross(body->position, down);
    load->extent[0] = lesser(load->extent[0], across);
    load->extent[1] = greater(load->extent[1], across);
    load->scales += body->scale;
    float per_scale = 1 / body->scale;
    float force = (float)greater(fabs(body->force.x), fabs(body->force.y));
    load->agility = greater_float(load->agility, speed_of_outline(body) * per_scale);
    load->weights +=
        (int32_t)lesser_float(force * per_scale, USUAL_WEIGHT * MOST_STIFFENING * MOST_STIFFENING);
    load->count++;
}

void store_start_step(Simulation *simulation, size_t first, double time) {
    const bool has_fields = simulation->forces.rules.count > 0;
    const bool is_unusual = is_paused(simulation) || simulation->hand_count > 0;
    const Vector down = vector_unit(simulation->step.gravity, (Vector){0, 1});
    GroupStart group = start_group(simulation, NO_INDEX);
    CrowdLoad load = simulation->load;
    const AwakePass pass = awake_pass(simulation);
    int64_t discs = 0;
    int64_t fast = 0;
    for (size_t place = first; place < pass.count; place++) {
        prefetch_awake(pass, place + PREFETCH_DISTANCE,
                       LINE_OF(position) | LINE_OF(radius) | LINE_OF(force) | LINE_OF(given) |
                           LINE_OF(start));
        AwakeBody *awake = &pass.awake[place];
        RigidBody *body = &pass.rigid[awake->slot];
        if (RARELY(body->group != group.group)) {
            group = start_group(simulation, body->group);
        }
        start_body(awake, body, &group, time);
        if (has_fields) {
            body->force = vector_add(body->force, force_sum_acceleration(body->field));
            body->drag += body->field.drag;
        }
        if (RARELY(is_unusual || body->is_changed || !body->is_free)) {
            start_otherwise(simulation, body, awake->slot);
        }
        if (starts_in_crowd(body)) {
            add_load(&load, body, down);
        }
        fast += is_fast(body);
        discs += body->is_disc;
        bodies_mark_for_test(simulation->bodies, awake->slot);
    }
    int64_t allowance =
        DISC_ALLOWANCE * discs + BODY_ALLOWANCE * ((int64_t)(pass.count - first) - discs);
    simulation->load = load;
    simulation->has_fast_bodies |= fast > 0;
    simulation->allowance += allowance;
    simulation->budget.left += allowance;
}

// A wall moves from its last tested pose to its latest one within this step. Its surface has the
// velocity that its poses suggest, which differs if they come more seldom than the steps.
static void start_wall(Simulation *simulation, RigidBody *body, uint32_t slot) {
    const StepContext *step = &simulation->step;
    const Bodies *bodies = simulation->bodies;
    load_common(simulation, body, slot);
    Path path = bodies_path(bodies, slot, torus_of(simulation));
    body->is_free = body->is_asleep = false;
    body->is_changed = bodies_have(bodies, slot, BODY_DIRTY);
    body->is_symmetric =
        body->geometry->form == FORM_DISC && vector_is_zero(geometry_points(body->geometry)[0]);
    body->pivot = (Vector){0, 0};
    body->is_off_center = false;
    body->inverse_mass = body->inverse_gyration = 0;
    load_pose(body, path.start);
    body->velocity = vector_scale(path.displacement, 1 / step_length(simulation));
    body->spin = path.rotation * RADIANS_PER_DEGREE / step_length(simulation);
    double interval = bodies_pose_interval(bodies, slot);
    Twist surface =
        twist_from(bodies_estimated_velocity(bodies, slot, torus_of(simulation), step->now));
    surface = (Twist){vector_scale(surface.linear, step->pose_speed_factor),
                      surface.angular * step->pose_speed_factor};
    Morph *morph = morphs_find(simulation->morphs, slot);
    if (morph && morph_is_moving(morph, step->now)) {
        body->morph = morph;
        surface = (Twist){{0, 0}, 0};
        interval = morph->interval;
    } else if (interval > LONGEST_POSE_INTERVAL && !is_paused(simulation)) {
        surface = (Twist){vector_scale(body->velocity, simulation->time_share),
                          body->spin * simulation->time_share};
        interval = 0;
    }
    body->pseudo_velocity =
        (Twist){vector_subtract(body->velocity, surface.linear), body->spin - surface.angular};
    double speed = vector_length(body->velocity) + fabs(body->spin) * body->radius;
    double pseudo_speed = vector_length(body->pseudo_velocity.linear) +
                          fabs(body->pseudo_velocity.angular) * body->radius;
    body->is_displacing = pseudo_speed > NEGLIGIBLE * speed || body->morph;
    body->lag = body->is_displacing ? (float)(interval * step->timescale / 1000) : 0;
}

void store_refresh(Simulation *simulation, uint32_t slot) {
    RigidBody *body = store_entry(simulation, slot);
    // The subtraction keeps the comparison right when the count of epochs wraps round.
    if (body->epoch - simulation->first_epoch > simulation->epoch - simulation->first_epoch) {
        body->material =
            materials_of(simulation->materials, simulation->bodies->records.items[slot].group);
        body->time = 0;
        body->latest_event = -INFINITY;
        if (!bodies_have(simulation->bodies, slot, BODY_DYNAMIC)) {
            start_wall(simulation, body, slot);
        }
    }
    body_advance(body, simulation->epoch_start);
    body->epoch = simulation->epoch;
    body->index = body->hit_count = 0;
    body->crowding = INT32_MIN;
    body->settled_on = NO_INDEX;
    body->leeway = 0;
    body->is_waiting = body->is_crowded = body->has_first_start = false;
    body->margin = body->is_free ? (float)MARGIN * body->scale : 0;
}

void store_aim_with_drag(const Simulation *simulation, RigidBody *body) {
    double span = simulation->epoch_end - body->time;
    double mean_decay = exponential_mean_decay(body->drag * span);
    Vector change = vector_add_scaled(body->force, body->velocity, -body->drag);
    Vector last = vector_add_scaled(body->velocity, change, mean_decay * span);
    if (span > 0) {
        last = limited(last, speed_limit_of(body->material));
        body->acceleration = vector_scale(vector_subtract(last, body->velocity), 1 / span);
    }
}

void store_add_wall(Simulation *simulation, RigidBody *wall) {
    SolverData *solver = &simulation->solver;
    SolverBodies *bodies = &solver->bodies;
    size_t index = bodies->count++;
    Vector velocity = vector_subtract(wall->velocity, wall->pseudo_velocity.linear);
    wall->index = (uint32_t)index;
    bodies->velocities[index] = (Floats){(float)velocity.x, (float)velocity.y,
                                         (float)(wall->spin - wall->pseudo_velocity.angular)};
    bodies->pseudo_velocities[index] =
        (Floats){(float)wall->pseudo_velocity.linear.x, (float)wall->pseudo_velocity.linear.y,
                 (float)wall->pseudo_velocity.angular};
    bodies->properties[index] = (Floats){0};
    solver->has_displacing_walls |= wall->is_displacing;
}

static bool is_lower(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const uint32_t *)a < *(const uint32_t *)b;
}

void sort_slots(Slots *slots) {
    sort_items(slots->items, slots->count, sizeof *slots->items, is_lower, NULL);
}

void store_free(Simulation *simulation) {
    for (uint32_t slot = 0; slot < simulation->bodies->records.count; slot++) {
        store_remove(simulation, slot);
    }
    ARRAY_FREE(&simulation->rigid_memory);
    ARRAY_FREE(&simulation->awake);
    ARRAY_FREE(&simulation->stack);
    ARRAY_FREE(&simulation->crowd);
}
