// Gives each awake body a proxy that covers its way through the epoch, and searches until no more
// bodies wake.
#include "core/dynamics/pair_search.h"

#include "core/dynamics/island.h"

// Waking an island may bring further ones near. After this many rounds they wait for an epoch.
enum { WAKING_ROUNDS = 4 };

// A free body's margin covers how far its forces, a late start or the reuse of rows may take it
// from a straight line.
static inline void plan_margin(const Simulation *simulation, RigidBody *body, double span) {
    Doubles bending = doubles_absolute(doubles_load(&body->acceleration.x));
    double room = (bending[0] + bending[1]) * (span * span / 2);
    if (RARELY(body->is_changed)) {
        room += (fabs(body->velocity.x) + fabs(body->velocity.y)) *
                clamp(store_delay(simulation, body) - body->time, 0, span);
    }
    if (simulation->reuse.horizon > 0) {
        room +=
            lesser(simulation->reuse.horizon * speed_of_outline(body), MOVER_MARGIN * body->scale);
    }
    body->margin = (float)MARGIN * body->scale + (float)room;
    body->leeway = body->margin + body->agitation * (float)span;
}

// Returns how far the body would move in the epoch if nothing touched it.
WIDE_INLINE Doubles plan_epoch(Simulation *simulation, RigidBody *body) {
    double span = simulation->epoch_end - body->time;
    body->epoch = simulation->epoch;
    body->degree = body->hit_count = body->index = 0;
    body->plain_group = body->is_plain ? body->group : NO_INDEX;
    body->settled_on = NO_INDEX;
    body->is_crowded = body->is_waiting = body->is_near_wall = body->has_first_start = false;
    if (RARELY(!body->is_free)) {
        body->crowding = INT32_MIN;
        body->margin = body->leeway = 0;
    } else {
        body->crowding = 0;
        store_aim(simulation, body);
        plan_margin(simulation, body, span);
    }
    Doubles travel =
        (doubles_load(&body->velocity.x) + doubles_load(&body->acceleration.x) * (span / 2)) * span;
    doubles_store(&body->expected.x, doubles_load(&body->position.x) + travel);
    return travel;
}

void wake_after_search(Simulation *simulation, const RigidBody *sleeper, double time) {
    size_t place = simulation->awake.count;
    wake_island(simulation, slot_of(simulation, sleeper), time);
    for (; place < simulation->awake.count; place++) {
        plan_epoch(simulation, rigid_at(simulation, simulation->awake.items[place].slot));
    }
}

// A body that turns little gets a box, which is tighter than its circle. A compact solid body does
// not, since few of its pairs would be tested by their boxes.
static inline Proxy proxy_of(const Simulation *simulation, const RigidBody *body, Doubles travel) {
    if (RARELY(!body->is_solid) && !simulation->step.rules.sweep && !body->is_crowded) {
        travel = (Doubles){0, 0};
    }
    Doubles middle = doubles_load(&body->expected.x) - travel / 2;
    travel *= travel;
    float slop = sqrtf((float)(travel[0] + travel[1])) / 2;
    float reach = (body->radius + body->leeway) * (1 + PROXY_RELATIVE_MARGIN);
    Proxy proxy = {(float)middle[0], (float)middle[1], 0, reach + slop, reach, reach, slop,
                   INFINITY};
    if (body->is_disc || (body->is_solid && body->is_free && body->radius <= 2 * body->scale)) {
        return proxy;
    }
    double turning = fabs(body->spin) * (simulation->epoch_end - body->time) / 2 * body->radius;
    if (turning < body->radius / 4) {
        Vector arm = vector_subtract(bounds_center(body->geometry->bounds), body->pivot);
        Pose center = {
            vector_add((Vector){middle[0], middle[1]}, rotation_apply(body->rotation, arm)),
            body->angle};
        double slack = slop + 2 * turning + body->leeway + 2 * PROXY_ROUNDING * body->radius;
        proxy = proxy_from(body->geometry, center, slack);
        proxy.radius = vector_is_zero(arm) ? reach + slop : proxy.radius;
        proxy.sure_depth = INFINITY;
    }
    return proxy;
}

static void place_proxies(Simulation *simulation, size_t first) {
    const AwakePass pass = awake_pass(simulation);
    const bool has_holders = simulation->hand_count + simulation->joints.list.count > 0;
    uint32_t *slots = simulation->stack.items;
    uint32_t *crowd_end = simulation->crowd.items + simulation->crowd.count;
    for (size_t place = first; place < pass.count; place++) {
        prefetch_awake(pass, place + PREFETCH_DISTANCE,
                       LINE_OF(position) | LINE_OF(radius) | LINE_OF(force));
        uint32_t slot = slots[place] = pass.awake[place].slot;
        RigidBody *body = &pass.rigid[slot];
        // One that had enough neighbours will most likely have them again.
        bool was_dense = body->crowding < 0 && body->crowding >= INT32_MIN + CROWDED;
        Doubles travel = plan_epoch(simulation, body);
        bool is_crowded = was_dense | body->was_crowded;
        if (RARELY(has_holders)) {
            is_crowded |= needs_solver(simulation, body);
        }
        // This is store_make_crowded without a branch.
        body->is_crowded = is_crowded & body->is_free;
        body->crowding |= (int32_t)((uint32_t)is_crowded << 31);
        *crowd_end = slot;
        crowd_end += body->is_crowded;
        broad_phase_store(simulation->broad, simulation->bodies, slot,
                          proxy_of(simulation, body, travel));
    }
    simulation->crowd.count = (size_t)(crowd_end - simulation->crowd.items);
    broad_phase_refit(simulation->broad, simulation->bodies, simulation->space, slots + first,
                      pass.count - first);
}

void search_pairs(Simulation *simulation) {
    size_t placed = 0;
    size_t earlier_others = simulation->others.count;
    simulation->crowd.count = 0;
    for (int round = 1;; round++) {
        place_proxies(simulation, placed);
        placed = simulation->awake.count;
        simulation->others.count = earlier_others;
        simulation->guarded.count = 0;
        simulation->stack.count = 0;
        bool is_found = near_pairs_find(simulation);
        for (size_t place = 0; place < simulation->stack.count; place++) {
            rigid_at(simulation, simulation->stack.items[place])->is_marked = false;
            if (is_found && round < WAKING_ROUNDS) {
                wake_island(simulation, simulation->stack.items[place], simulation->epoch_start);
            }
        }
        if (simulation->awake.count == placed) {
            break;
        }
    }
    if (simulation->epoch == simulation->first_epoch) {
        simulation->unique_others = simulation->others.count;
    }
    if (!simulation->has_failed && near_pairs_finish(simulation)) {
        table_merge(simulation);
        table_classify(simulation);
    }
}
