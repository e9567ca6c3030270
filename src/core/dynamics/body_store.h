// Keeps the rigid bodies in agreement with the world's bodies, and keeps the list of those awake.
#pragma once

#include "core/dynamics/simulation_state.h"

// A free body's pairs are listed if they may come within this share of its scale.
#define MARGIN 0.16

// A body whose path in an epoch is shorter than this many times its radius has few pairs.
#define FAST_PATH 3.0

// Two bodies are at least this share of the scale thick, together.
#define LEAST_THICKNESS 0.02

// A body is crowded once its pairs have added this much to its `crowding`.
enum { CROWDED = 12 };

// Makes room for a rigid body in every slot, or for so many bodies if they are more.
bool store_reserve(Simulation *simulation, size_t body_count);

// Returns the body's entry, which is added in reserved room if it has none.
RigidBody *store_entry(Simulation *simulation, uint32_t slot);

// The world moves the body from now on, unless it is grabbed.
RigidBody *store_make_dynamic(Simulation *simulation, uint32_t slot, double now);

// The world stops moving the body. With `forgets`, it also loses its velocity.
void store_stop(Simulation *simulation, uint32_t slot, bool forgets);

void store_drop_hand(Simulation *simulation, RigidBody *body);

// Has the next step wake the body, if it sleeps.
void store_disturb(Simulation *simulation, uint32_t slot);

// The time in the step at which a message started the body, or 0.
static inline double store_delay(const Simulation *simulation, const RigidBody *body) {
    const StepContext *step = &simulation->step;
    return body->since > step->start && step->seconds > 0
               ? lesser((body->since - step->start) / (step->end - step->start), 1) * step->seconds
               : 0;
}

void store_remove(Simulation *simulation, uint32_t slot);

// Lists a dynamic body as awake, and gets it ready for the step from a time.
void store_add_awake(Simulation *simulation, uint32_t slot, double time);
void store_remove_awake(Simulation *simulation, RigidBody *body);

// Reads a dynamic body's pose, geometry and material, after a message has touched it.
void store_load(Simulation *simulation, uint32_t slot);

// Gets the awake bodies from a place in their list ready for a step, from the time given.
void store_start_step(Simulation *simulation, size_t first, double time);

// Brings a sleeping body, or one that messages move, to the start of the epoch.
void store_refresh(Simulation *simulation, uint32_t slot);

// Returns any body's entry, brought up to date for this epoch.
static inline RigidBody *store_meet(Simulation *simulation, uint32_t slot) {
    if (!simulation->bodies->records.items[slot].has_rigid_body ||
        simulation->rigid.items[slot].epoch != simulation->epoch) {
        store_refresh(simulation, slot);
    }
    return rigid_at(simulation, slot);
}

static inline bool is_awake_and_free(const Simulation *simulation, uint32_t slot) {
    return bodies_have(simulation->bodies, slot, BODY_DYNAMIC) &&
           rigid_at(simulation, slot)->is_free && !rigid_at(simulation, slot)->is_asleep;
}

// The solver will move this free body in this epoch.
static inline void store_make_crowded(Simulation *simulation, RigidBody *body) {
    if (body->is_free && !body->is_crowded) {
        body->is_crowded = true;
        body->crowding += INT32_MIN;
        ARRAY_APPEND(&simulation->crowd, slot_of(simulation, body));
    }
}

void store_add_wall(Simulation *simulation, RigidBody *wall);

// Returns a body's place among the solver's. A wall gets one when it is first asked for.
static inline uint32_t solver_index(Simulation *simulation, RigidBody *body) {
    if (body->index == 0) {
        assert(!body->is_free);
        store_add_wall(simulation, body);
    }
    return body->index;
}

// The point about which a dynamic body turns, in its geometry's frame.
Vector store_pivot(const Simulation *simulation, uint32_t slot);

void store_aim_with_drag(const Simulation *simulation, RigidBody *body);

// Sets a free body's acceleration so that it has the right velocity at the end of the epoch, with
// drag and its speed limit.
static inline void store_aim(const Simulation *simulation, RigidBody *body) {
    body->acceleration = body->force;
    // No speed limit is negative, so one comparison tells whether the body has either.
    if (RARELY(fabs(body->drag) + body->material->speed_limit > 0)) {
        store_aim_with_drag(simulation, body);
    }
}

static inline Vector limited(Vector vector, double limit) {
    double square = vector_square(vector);
    return RARELY(square > limit * limit) ? vector_scale(vector, limit / sqrt(square)) : vector;
}

// Whether it may go further than FAST_PATH times its radius in an epoch.
static inline bool is_fast(const RigidBody *body) {
    const double span = EPOCH_SUBSTEPS / SUBSTEP_RATE;
    Doubles speed = doubles_absolute(doubles_load(&body->velocity.x)) +
                    doubles_absolute(doubles_load(&body->force.x)) * span;
    return greater(speed[0], speed[1]) > (float)(FAST_PATH / span) * body->radius - body->agitation;
}

static inline double speed_limit_of(const Material *material) {
    return material->speed_limit > 0 ? material->speed_limit : LIMIT_NUMBER;
}

void sort_slots(Slots *slots);

void store_free(Simulation *simulation);
