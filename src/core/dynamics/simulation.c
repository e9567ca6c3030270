// Starts a step, plays it again with less time if it would cost too much, and commits or abandons
// it.
#include "core/dynamics/simulation.h"

#include "core/base/sort.h"
#include "core/dynamics/force_fields.h"
#include "core/dynamics/island.h"
#include "core/dynamics/pair_events.h"

#include <string.h>

enum { MOST_REPLAYS = 2 };

// The budget is in units of about three nanoseconds on a fast desktop machine.
enum { STEP_WORK = 200000 };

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
    simulation->load = (CrowdLoad){.extent = {INFINITY, -INFINITY}};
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
    simulation->stiffening = stiffening_choose(simulation);
    simulation->agility = simulation->load.agility;
    double share = epochs_play(simulation, may_stop);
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
    if (RARELY(fabs(body->angle) >= 360)) {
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
    const size_t awake_before = simulation->awake_before;
    const AwakePass pass = awake_pass(simulation);
    Bodies *bodies = simulation->bodies;
    size_t moved = 0;
    for (size_t place = 0; place < pass.count; place++) {
        prefetch_awake(pass, place + PREFETCH_DISTANCE,
                       LINE_OF(position) | LINE_OF(radius) | LINE_OF(given));
        uint32_t slot = pass.awake[place].slot;
        RigidBody *body = &pass.rigid[slot];
        if (has_played && !body->is_motor) {
            body->given = (Twist){body->velocity, body->spin};
        }
        if (RARELY(body->is_changed || place >= awake_before)) {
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
        if (bodies_set_simulated_pose(bodies, slot, (TimedPose){{position, body->angle}, time})) {
            bodies->groups.items[body->group].revision++;
            moved++;
        }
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
    stiffening_commit(simulation);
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
    }
    ARRAY_FREE(&simulation->near);
    ARRAY_FREE(&simulation->near_order);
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
    ARRAY_FREE(&simulation->are_loaded);
    ARRAY_FREE(&simulation->manifold_rows);
    ARRAY_FREE(&simulation->row_inputs);
    ARRAY_FREE(&simulation->row_outputs);
    ARRAY_FREE(&simulation->convex_pairs);
    ARRAY_FREE(&simulation->convex_bodies);
    ARRAY_FREE(&simulation->listed_pairs);
    ARRAY_FREE(&simulation->joint_rows.nodes);
    ARRAY_FREE(&simulation->joint_rows.used_nodes);
    ARRAY_FREE(&simulation->joint_rows.rows);
    ARRAY_FREE(&simulation->joint_rows.unsorted);
    ARRAY_FREE(&simulation->hand_rows);
    ARRAY_FREE(&simulation->batches);
    ARRAY_FREE(&simulation->ends_colour);
}
