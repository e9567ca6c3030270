// A step is one or more epochs. In each, the near pairs are found once, the sparse bodies fly from
// hit to hit, the crowded ones go through the solver's substeps, and the walls are guarded.
#include "core/dynamics/simulation.h"

#include "core/base/exponential.h"
#include "core/base/sort.h"
#include "core/dynamics/crowd.h"
#include "core/dynamics/flight.h"
#include "core/dynamics/force_fields.h"
#include "core/dynamics/island.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/wall_guard.h"

#include <string.h>

// An epoch is halved while a crowded body would move further than this many times its scale in it.
#define LONGEST_CROWD_MOVE 3.0

// A crowd of more bodies than this counts as deep.
#define USUAL_CROWD 220.0

// A step that has begun is played again only if it must be dilated to less than this share.
#define LATE_DILATION 0.5

enum { MOST_REPLAYS = 2, SMALL_WORLD = 64, STIFFENED_BODIES = 8000 };

// The budget is in units of about three nanoseconds on a fast desktop machine.
enum {
    MOST_SUBSTEPS = 128,
    STEP_WORK = 200000,

    EPOCH_WORK = 100,
    FLYING_WORK = 15
};

void simulation_init(Simulation *simulation) {
    simulation->committed = simulation->tables;
    simulation->kernel = solver_kernel(WIDEST_BATCH);
}

bool simulation_is_busy(const Simulation *simulation) {
    return simulation->awake.count > 0 ||
           (simulation->dynamic_count > 0 &&
            (simulation->bodies->dirty.count > 0 || fields_have_changed(simulation)));
}

bool simulation_will_search(Simulation *simulation, const StepContext *step) {
    return simulation->awake.count > 0 && step->seconds > 0 && !simulation->reuse.is_valid &&
           store_reserve(simulation, 0);
}

bool simulation_has_interactions(const Simulation *simulation) {
    return simulation->filter->bounce_count > 0 || simulation->joints.list.count > 0 ||
           simulation->hand_count > 0 || simulation->forces.rules.count > 0;
}

void simulation_forget_materials(Simulation *simulation) {
    memset(simulation->rules, 0, sizeof simulation->rules);
    simulation->reuse.is_valid = false;
}

void simulation_forget_rules(Simulation *simulation) {
    simulation_forget_materials(simulation);
    simulation->has_new_roles = true;
    simulation->can_bounce = false;
}

static void update_roles(Simulation *simulation) {
    ContactSet *contacts = simulation->contacts;
    table_park(simulation, true);
    for (size_t place = 0; place < contacts->list.count; place++) {
        Contact *contact = &contacts->list.items[place];
        contact->is_solid = contact->is_solid && pair_is_solid(simulation, contact->pair);
    }
    simulation->has_new_roles = false;
}

static void start_bodies(Simulation *simulation) {
    Bodies *bodies = simulation->bodies;
    simulation->budget.left = simulation->allowance = STEP_WORK;
    simulation->has_fast_bodies = false;
    for (size_t place = 0; place < simulation->dirty_by_messages; place++) {
        if (bodies_have(bodies, bodies->dirty.items[place], BODY_DYNAMIC)) {
            store_load(simulation, bodies->dirty.items[place]);
        }
    }
    fields_apply(simulation);
    simulation->load = (CrowdLoad){0, 0, 0};
    store_start_step(simulation, 0, 0);
    for (size_t place = 0; place < simulation->awake_before && simulation->joints.list.count > 0;
         place++) {
        uint32_t slot = simulation->awake.items[place].slot;
        if (!rigid_at(simulation, slot)->is_free && is_jointed(simulation, slot)) {
            wake_island(simulation, slot, 0);
        }
    }
    for (size_t place = 0; place < simulation->stack.count; place++) {
        wake_island(simulation, simulation->stack.items[place], 0);
    }
    for (size_t place = 0; place < simulation->dirty_by_messages; place++) {
        uint32_t slot = bodies->dirty.items[place];
        if (bodies_have(bodies, slot, BODY_PRESENT) && bodies->records.items[slot].has_rigid_body) {
            wake_island(simulation, slot, 0);
        }
    }
}

// Contacts yield in proportion to the weight on them and to the square of the substep. So a strong
// gravity or a deep heap gets shorter substeps, and so does a small world, which can afford them.
static int stiffening_of(const Simulation *simulation) {
    CrowdLoad load = simulation->load;
    double depth = sqrt(greater((double)load.count / USUAL_CROWD, 1));
    int stiffening = simulation->dynamic_count <= SMALL_WORLD ? 2 : 1;
    while (stiffening < MOST_STIFFENING &&
           (double)load.weights * depth >
               (double)(load.count * USUAL_WEIGHT * stiffening * stiffening) &&
           load.count * (stiffening + 1) <= STIFFENED_BODIES) {
        stiffening++;
    }
    return stiffening;
}

// A body that a message has started during the step waits for that moment, unless it is crowded.
static void start_flight(Simulation *simulation) {
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        body->acceleration = (Vector){0, 0};
        body->was_crowded = false;
    }
    for (size_t place = 0; place < simulation->dirty_by_messages; place++) {
        uint32_t slot = simulation->bodies->dirty.items[place];
        RigidBody *body = simulation_moves(simulation, slot) ? rigid_at(simulation, slot) : NULL;
        if (body && body->is_free && !body->is_crowded &&
            store_delay(simulation, body) > body->time) {
            body->start_time = body->time =
                lesser(store_delay(simulation, body), simulation->epoch_end);
            body->is_waiting = body->time == simulation->epoch_end;
            store_aim(simulation, body);
        }
    }
}

static void finish_turn(RigidBody *body, double span) {
    double decay = body->is_free ? body->material->damping.spin * span : 0;
    double mean_spin = decay > 0 ? body->spin * exponential_mean_decay(decay) : body->spin;
    body->angle += mean_spin * span * (1 / RADIANS_PER_DEGREE);
    body->rotation = body->is_symmetric ? body->rotation : rotation_from_degrees(body->angle);
    body->spin *= decay > 0 ? exponential(-decay) : 1;
}

static inline void finish_flight(RigidBody *body, double time) {
    if (body->spin != 0) {
        finish_turn(body, time - body->time);
    }
    body->position = body_position_at(body, time);
    body->velocity = body_velocity_at(body, time);
    body->time = time;
    body->agitation = 0;
}

// Brings every body to the end of the epoch, and guards the walls. Returns whether any may be
// buried or is a motor.
static bool finish_bodies(Simulation *simulation) {
    bool needs_more = false;
    // Going backward leaves the first bodies in the cache for the next pass.
    for (size_t place = simulation->awake.count; place-- > 0;) {
        prefetch_awake(simulation, place - PREFETCH_DISTANCE, LINE_OF(position) | LINE_OF(angle));
        RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
        if (!body->is_crowded) {
            finish_flight(body, simulation->epoch_end);
        }
        if (body->has_left_proxy) {
            guard_list_pairs(simulation, body, false);
        }
        needs_more |= body->is_buried || !body->is_free;
    }
    simulation->budget.left -= FLYING_WORK * (int64_t)simulation->awake.count;
    return guard_listed(simulation) || needs_more;
}

// The pairs that the solver did not have are measured, if they may touch.
static void measure_sparse_pairs(Simulation *simulation) {
    const PairTable *table = simulation->table;
    size_t left = table->pairs.count - simulation->crowded_pair_count;
    for (SolidPair *pair = table->pairs.items; left > 0; pair++) {
        if (pair->is_crowded) {
            continue;
        }
        left--;
        const RigidBody *a = rigid_at(simulation, pair->a);
        bool may_touch = pair->count > 0 && (pair->gap < a->margin / 64 || is_paused(simulation));
        pair->touches = (pair->is_open || may_touch) &&
                        pair_measure_touch(simulation, pair, simulation->epoch_end);
        pair_end_if_parted(simulation, pair);
        pair->begin = simulation->is_last_epoch ? NO_INDEX : pair->begin;
        if (is_paused(simulation)) {
            continue;
        }
        pair->force = 0;
        pair->row.warm = (WarmStart){{0, 0}, 0, 0};
        for (int index = 0; index < pair->count && !pair->is_discs; index++) {
            pair_memories(simulation, pair)[index].warm = pair->row.warm;
        }
    }
}

// While the world is paused, walls move what is in their way but give it no speed.
static void bury_near_walls(Simulation *simulation) {
    for (size_t place = 0; place < simulation->guarded.count; place++) {
        RigidBody *a = rigid_at(simulation, simulation->guarded.items[place].a);
        RigidBody *b = rigid_at(simulation, simulation->guarded.items[place].b);
        pair_mover(a, b)->is_buried |= a->is_changed || b->is_changed;
    }
}

static void move_bodies(Simulation *simulation) {
    simulation->reuse.is_valid = false;
    simulation->crowded_pair_count = 0;
    search_pairs(simulation);
    simulation->reuse.is_undisturbed = false;
    if (simulation->has_failed) {
        return;
    }
    start_flight(simulation);
    if (is_paused(simulation)) {
        bury_near_walls(simulation);
    } else {
        flight_play_hits(simulation);
    }
    if (simulation->crowd.count > 0 && !simulation->has_failed) {
        crowd_solve(simulation, false);
    }
}

static void play_epoch(Simulation *simulation) {
    bool is_last = simulation->is_last_epoch;
    simulation->work.epochs++;
    simulation->budget.left -= EPOCH_WORK;
    reuse_plan(simulation);
    simulation->agility = 0;
    if (!reuse_is_possible(simulation)) {
        move_bodies(simulation);
    } else if (reuse_pairs(simulation)) {
        crowd_solve(simulation, true);
    }
    if (simulation->has_failed) {
        return;
    }
    if (finish_bodies(simulation) || !is_last || simulation->step.rules.sweep) {
        for (size_t place = 0; place < simulation->awake.count; place++) {
            RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
            trajectory_continue(simulation, body);
            body->has_left_proxy &= is_last;
        }
        if (is_last && !simulation->has_failed) {
            depenetrate_all(simulation);
        }
    }
    if (!simulation->has_failed) {
        measure_sparse_pairs(simulation);
    }
}

// Shorter epochs are given up when the budget would not last for them, if they cost half as much
// again as the last.
static int substeps_of_epoch(const Simulation *simulation, int left, double substep,
                             int64_t last_cost) {
    int count = EPOCH_SUBSTEPS;
    while (count > 1 && simulation->agility * count * substep > LONGEST_CROWD_MOVE &&
           3 * last_cost * ((2 * left + count - 1) / count) < 2 * simulation->budget.left) {
        count /= 2;
    }
    return left <= count + count / 4 ? left : count;
}

// The share of the step's time that its fast bodies can afford, judged before an epoch. After the
// first, the step is played again only for a large saving.
static double affordable_share(Simulation *simulation) {
    if (simulation->epoch_end == 0) {
        return simulation->has_fast_bodies && simulation->time_share == 1
                   ? dilation_share(simulation)
                   : 1;
    }
    double share = dilation_share(simulation);
    return share < LATE_DILATION ? share : 1;
}

// Returns 1 if it has played them all, and otherwise the share that can be afforded.
static double play_epochs(Simulation *simulation, bool may_stop) {
    double length = step_length(simulation);
    int total =
        (int)clamp(ceil(simulation->step.seconds / simulation->time_share * SUBSTEP_RATE - 0.25), 1,
                   simulation_has_interactions(simulation) ? MOST_SUBSTEPS : EPOCH_SUBSTEPS);
    simulation->epoch_end = 0;
    for (int done = 0; done < total && !simulation->has_failed;
         done += simulation->substeps / simulation->stiffening) {
        int64_t before = simulation->budget.left;
        double share = may_stop ? affordable_share(simulation) : 1;
        if (share < 1) {
            return share;
        }
        simulation->substeps =
            substeps_of_epoch(simulation, total - done, length / total, simulation->epoch_cost);
        bool is_last = simulation->is_last_epoch = done + simulation->substeps == total;
        simulation->epoch += done > 0;
        simulation->epoch_start = simulation->epoch_end;
        simulation->epoch_end = is_last ? length : length * (done + simulation->substeps) / total;
        simulation->substeps *= simulation->stiffening;
        play_epoch(simulation);
        simulation->epoch_cost = before - simulation->budget.left;
    }
    return 1;
}

static bool pair_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return pair_key(*(const SlotPair *)a) < pair_key(*(const SlotPair *)b);
}

// A pair may have been listed in several epochs, or by several searches.
static void drop_repeated(SlotPairs *pairs) {
    sort_items(pairs->items, pairs->count, sizeof(SlotPair), pair_precedes, NULL);
    size_t kept = 0;
    for (size_t place = 0; place < pairs->count; place++) {
        if (kept == 0 || pair_key(pairs->items[kept - 1]) != pair_key(pairs->items[place])) {
            pairs->items[kept++] = pairs->items[place];
        }
    }
    pairs->count = kept;
}

static double play_step(Simulation *simulation, bool may_stop) {
    simulation->first_epoch = ++simulation->epoch;
    simulation->epoch_start = 0;
    simulation->table = simulation->committed;
    simulation->hits.count = simulation->adopted.count = 0;
    simulation->others.count = simulation->segments.count = 0;
    start_bodies(simulation);
    simulation->stiffening = stiffening_of(simulation);
    simulation->agility = simulation->load.agility;
    double share = play_epochs(simulation, may_stop);
    simulation->step_cost += simulation->allowance - simulation->budget.left;
    return share;
}

// Puts back what the step has done so far, but leaves awake the bodies that it has woken.
static void rewind_step(Simulation *simulation) {
    for (size_t place = 0; place < simulation->awake.count; place++) {
        const AwakeBody *awake = &simulation->awake.items[place];
        RigidBody *body = rigid_at(simulation, awake->slot);
        body->position = awake->position;
        body->angle = awake->angle;
        body->rotation = body->is_symmetric ? body->rotation : rotation_from_degrees(body->angle);
        body->was_crowded = awake->was_crowded;
        body->is_buried = awake->was_buried;
        body->agitation = awake->agitation;
        body->crowding = awake->crowding;
    }
    table_restore(simulation);
    simulation->epoch_cost = simulation->saved_epoch_cost;
    simulation->reuse.is_valid = false;
    simulation->reuse.is_undisturbed = simulation->was_undisturbed;
}

// A step that cannot be afforded is played again, with less of the world's time.
static void play_with_dilation(Simulation *simulation) {
    simulation->step_cost = 0;
    simulation->time_share = 1;
    for (int replays = 0;; replays++) {
        double share = play_step(simulation, replays < MOST_REPLAYS);
        if (share == 1) {
            return;
        }
        rewind_step(simulation);
        changes_clear(simulation->changes);
        contacts_start_search(simulation->contacts);
        simulation->time_share *= share;
        simulation->step.seconds *= share;
        simulation->step.timescale *= share;
    }
}

bool simulation_run(Simulation *simulation, const StepContext *step, Problem *problem) {
    simulation->hits.count = 0;
    simulation->step = *step;
    if (simulation->has_new_roles) {
        update_roles(simulation);
    }
    if (!simulation_is_busy(simulation)) {
        // The world now finds all contacts by itself, and what the table knows would go stale.
        table_park(simulation, true);
        return true;
    }
    if (is_paused(simulation) && simulation->bodies->dirty.count == 0) {
        return true;
    }
    if (!store_reserve(simulation, 0)) {
        return FAIL_MEMORY(problem);
    }
    simulation->problem = problem;
    simulation->is_running = true;
    simulation->has_failed = false;
    simulation->saved_epoch_cost = simulation->epoch_cost;
    simulation->was_undisturbed = simulation->reuse.is_undisturbed;
    simulation->dirty_by_messages = simulation->bodies->dirty.count;
    simulation->awake_before = simulation->awake.count;
    play_with_dilation(simulation);
    if (simulation->others.count > simulation->unique_others) {
        drop_repeated(&simulation->others);
    }
    simulation->work.units += (uint64_t)simulation->step_cost;
    return !simulation->has_failed;
}

// An angle that grew for days would be too coarse as one of Pd's floats.
static void drop_whole_turns(RigidBody *body) {
    if (fabs(body->angle) >= 360) {
        double angle = fmod(body->angle, 360);
        body->rest.angle += angle - body->angle;
        body->angle = angle;
    }
}

static Vector wrap_body(const Torus *torus, RigidBody *body, Vector position) {
    Vector wrapped = torus_wrap(torus, position);
    Vector shift = vector_subtract(wrapped, position);
    body->position = vector_add(body->position, shift);
    body->rest.position = vector_add(body->rest.position, shift);
    return wrapped;
}

// Returns how many of them moved.
static size_t commit_bodies(Simulation *simulation) {
    const bool has_played = !is_paused(simulation);
    const bool wraps = torus_wraps(torus_of(simulation));
    const double time = simulation->step.end;
    RigidBody *rigid = simulation->rigid.items;
    Bodies *bodies = simulation->bodies;
    AwakeBody *all = simulation->awake.items;
    size_t moved = 0;
    for (size_t place = 0, count = simulation->awake.count; place < count; place++) {
        prefetch_awake(simulation, place + PREFETCH_DISTANCE,
                       LINE_OF(position) | LINE_OF(angle) | LINE_OF(given));
        uint32_t slot = all[place].slot;
        RigidBody *body = &rigid[slot];
        if (has_played && !body->is_motor) {
            body->given = (Twist){body->velocity, body->spin};
        }
        if (RARELY(body->is_changed | (place >= simulation->awake_before))) {
            rest_restart(body);
            body->has_strayed = true;
            body->is_changed = false;
        }
        rest_follow(body);
        drop_whole_turns(body);
        Vector position = body_frame(body, body->position, body->rotation).position;
        position = RARELY(wraps) ? wrap_body(torus_of(simulation), body, position) : position;
        if (body->has_left_proxy || body->hit_count > 0) {
            bodies_mark_proxy_stale(bodies, slot);
        }
        moved +=
            bodies_set_simulated_pose(bodies, slot, (TimedPose){{position, body->angle}, time});
    }
    return moved;
}

size_t simulation_commit(Simulation *simulation) {
    if (!simulation->is_running) {
        return 0;
    }
    size_t moved = commit_bodies(simulation);
    for (size_t place = 0; place < simulation->adopted.count; place++) {
        Contact *contact = &simulation->contacts->list.items[simulation->adopted.items[place]];
        contact->is_awake = contact->is_solid = true;
    }
    simulation->committed = simulation->table;
    for (size_t place = 0; place < simulation->joints.list.count && simulation->awake.count > 0;
         place++) {
        Joint *joint = &simulation->joints.list.items[place];
        joint->committed =
            joint->step == simulation->first_epoch ? joint->working : joint->committed;
    }
    simulation->forces.revision = simulation->forces.next_revision;
    simulation->forces.has_changed = false;
    return moved;
}

void simulation_stop(Simulation *simulation) {
    if (simulation->is_running) {
        islands_sleep(simulation);
        simulation->step_count++;
        simulation->is_running = false;
    }
}

void simulation_abandon(Simulation *simulation) {
    if (!simulation->is_running) {
        return;
    }
    rewind_step(simulation);
    for (size_t place = simulation->awake.count; place-- > 0;) {
        uint32_t slot = simulation->awake.items[place].slot;
        RigidBody *body = rigid_at(simulation, slot);
        bodies_mark_proxy_stale(simulation->bodies, slot);
        if (place >= simulation->awake_before) {
            body->velocity = body->acceleration = (Vector){0, 0};
            body->spin = 0;
            store_remove_awake(simulation, body);
        }
    }
    bodies_unmark_from(simulation->bodies, simulation->dirty_by_messages);
    simulation->is_running = false;
}

double simulation_force(const Simulation *simulation, const Contact *contact) {
    if (contact->is_awake) {
        return table_find(simulation->committed, contact->pair)->force;
    }
    const ContactMemory *memory = contacts_memory(simulation->contacts, contact);
    return memory && contact->is_solid ? memory->force : 0;
}

// Either body may have been lying on the other.
void simulation_forget_contact(Simulation *simulation, const Contact *contact) {
    simulation->reuse.is_valid = false;
    if (contact->is_awake) {
        SolidPair *pair = table_find(simulation->committed, contact->pair);
        *pair = (SolidPair){.key = pair->key, .a = NO_INDEX};
    } else if (contact->is_solid) {
        store_disturb(simulation, contact->pair.a);
        store_disturb(simulation, contact->pair.b);
    }
}

void simulation_free(Simulation *simulation) {
    store_free(simulation);
    joints_free(&simulation->joints);
    fields_free(&simulation->forces);
    for (int index = 0; index < PAIR_TABLES; index++) {
        ARRAY_FREE(&simulation->tables[index].pairs);
        ARRAY_FREE(&simulation->tables[index].memories);
    }
    for (int index = 0; index < 2; index++) {
        ARRAY_FREE(&simulation->candidates[index]);
        ARRAY_FREE(&simulation->near[index]);
    }
    ARRAY_FREE(&simulation->manifolds);
    ARRAY_FREE(&simulation->hits);
    ARRAY_FREE(&simulation->adopted);
    ARRAY_FREE(&simulation->others);
    ARRAY_FREE(&simulation->reuse.others);
    ARRAY_FREE(&simulation->guarded);
    ARRAY_FREE(&simulation->segments);
    ARRAY_FREE(&simulation->gathered);
    ARRAY_FREE(&simulation->nearby);
    ARRAY_FREE(&simulation->impacts);
    ARRAY_FREE(&simulation->body_colours);
    ARRAY_FREE(&simulation->colours);
    ARRAY_FREE(&simulation->squeezes);
    ARRAY_FREE(&simulation->squeeze_links);
    ARRAY_FREE(&simulation->overlaps);
    ARRAY_FREE(&simulation->solver_bodies);
    ARRAY_FREE(&simulation->rows);
    ARRAY_FREE(&simulation->convex_pairs);
    ARRAY_FREE(&simulation->convex_bodies);
    ARRAY_FREE(&simulation->listed_pairs);
    ARRAY_FREE(&simulation->joint_rows.nodes);
    ARRAY_FREE(&simulation->joint_rows.used_nodes);
    ARRAY_FREE(&simulation->joint_rows.rows);
    ARRAY_FREE(&simulation->joint_rows.unsorted);
    ARRAY_FREE(&simulation->hand_rows);
    ARRAY_FREE(&simulation->batches);
}
