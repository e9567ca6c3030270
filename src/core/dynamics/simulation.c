// Starts, runs and commits the simulation of one step.
#include "core/dynamics/simulation.h"

#include "core/dynamics/island.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/substep.h"

// A substep is a share of the time in which gravity moves a typical body by its own scale, within
// these limits in seconds. Contacts are as stiff as substeps of that length allow.
#define SUBSTEP_SHARE 0.025
#define SHORTEST_SUBSTEP (1.0 / 960)
#define LONGEST_SUBSTEP (1.0 / 240)
#define PERIODS_PER_SUBSTEP 0.25

// Only a world with no solid pairs has steps so long that they need more.
enum { MOST_SUBSTEPS = 128, SCALE_SAMPLES = 16 };

// Stacks of flat bodies buckle, so they need shorter substeps than heaps of balls do.
static double substep_for(const Geometry *geometry, double gravity) {
    double scale = solid_shape_scale(geometry);
    double fall_time = gravity > 0 && scale > 0 ? sqrt(scale / gravity) : INFINITY;
    double share = geometry->point_count == 1 ? 2 * SUBSTEP_SHARE : SUBSTEP_SHARE;
    return clamp(share * fall_time, SHORTEST_SUBSTEP, LONGEST_SUBSTEP);
}

// The mean over a sample of the bodies.
static double typical_substep(const StepContext *step, double gravity) {
    const DynamicBodies *list = step->dynamic_bodies;
    double total = 0;
    double count = 0;
    for (size_t index = 0; index < list->count; index += list->count / SCALE_SAMPLES + 1) {
        total +=
            substep_for(step->bodies->records.items[list->items[index].slot].geometry, gravity);
        count++;
    }
    return total / count;
}

static void choose_substep(Simulation *simulation) {
    const StepContext *step = simulation->step;
    double wanted = typical_substep(step, simulation->gravity);
    simulation->substep_count = (int)clamp(ceil(step->seconds / wanted - 0.1), 1, MOST_SUBSTEPS);
    simulation->substep = step->seconds / simulation->substep_count;
    simulation->substep_end = simulation->substep;
    simulation->stiffness = PERIODS_PER_SUBSTEP / wanted;
}

static bool reserve_slots(Simulation *simulation, size_t count) {

    if (!ARRAY_RESERVE(&simulation->by_slot, count) || !ARRAY_RESERVE(&simulation->movers, count) ||
        !ARRAY_RESERVE(&simulation->awake, count) || !ARRAY_RESERVE(&simulation->margins, count)) {
        return false;
    }
    for (; simulation->by_slot.count < count; simulation->by_slot.count++) {
        simulation->by_slot.items[simulation->by_slot.count] = NULL;
        simulation->margins.items[simulation->by_slot.count] = NAN;
    }
    return true;
}

static void reset(Simulation *simulation, const StepContext *step, Problem *problem) {
    simulation->step = step;
    simulation->problem = problem;
    simulation->has_failed = false;
    simulation->disturbed_count = step->bodies->dirty.count;
    scratch_reset(&simulation->scratch);
    simulation->awake.count = 0;
    simulation->first_stepped = NULL;
    simulation->first_pair = NULL;
    simulation->pair_count = 0;
    simulation->abandoned_sweeps = 0;
    simulation->is_crowded = false;
    simulation->pairs_end = &simulation->first_pair;
    for (int list = 0; list < 2; list++) {
        simulation->lasting[list] = (ConstraintList){NULL, &simulation->lasting[list].first};
    }
    simulation->queue.count = 0;
    simulation->widened.count = 0;
    simulation->groups = (GroupPair){.a = NO_INDEX, .b = NO_INDEX};
    simulation->stamp = 0;
    simulation->now = 0;
    simulation->gravity = vector_length(step->gravity);
    choose_substep(simulation);
    simulation->has_unequal_masses = false;
    simulation->has_left_margins = false;
}

// A message that changes a body's geometry marks it dirty.
static void start_body(Simulation *simulation, DynamicBody *dynamic) {
    const StepContext *step = simulation->step;
    if (bodies_have(step->bodies, dynamic->slot, BODY_DIRTY) &&
        (!dynamic->is_motor || dynamic->hand.grasp_count > 0)) {
        dynamic->shape = solid_shape_of(step->bodies->records.items[dynamic->slot].geometry);
        dynamic->mass = dynamic->shape.mass;
    }
    Mover *mover = search_mover(simulation, dynamic->slot);
    if (!mover) {
        return;
    }
    search_activate(simulation, mover);
    double fall = mover->is_stepped ? simulation->gravity * step->seconds * step->seconds / 2 : 0;
    double until = mover->until;
    mover->until = step->seconds;
    mover->margin = search_margin(mover, mover_excursion(mover) + fall);
    mover->until = until;
    simulation->margins.items[dynamic->slot] = mover->margin;
    if (step->rules.sweep) {
        trajectory_record(simulation, mover);
    }
    bodies_mark_dirty(step->bodies, dynamic->slot);
}

// Starts the bodies of one kind that are awake, and returns how many are asleep.
static size_t start_bodies(Simulation *simulation, bool sleepers) {
    const StepContext *step = simulation->step;
    size_t asleep_count = 0;
    for (size_t index = 0; index < step->dynamic_bodies->count; index++) {
        DynamicBody *dynamic = &step->dynamic_bodies->items[index];
        asleep_count += dynamic->is_asleep;
        if (!dynamic->is_asleep && index + PREFETCH_DISTANCE < step->dynamic_bodies->count) {
            prefetch(dynamic + PREFETCH_DISTANCE, sizeof *dynamic);
        }
        if (dynamic->is_asleep == sleepers &&
            bodies_have(step->bodies, dynamic->slot, BODY_DYNAMIC) &&
            (!sleepers || bodies_have(step->bodies, dynamic->slot, BODY_DIRTY))) {
            start_body(simulation, dynamic);
        }
    }
    return asleep_count;
}

bool simulation_start(const StepContext *step, Problem *problem) {
    Simulation *simulation = step->simulation;
    simulation->work = 0;
    if (step->dynamic_bodies->count == 0) {
        return true;
    }
    if (!reserve_slots(simulation, step->bodies->records.count)) {
        return FAIL_MEMORY(problem);
    }
    reset(simulation, step, problem);
    if (start_bodies(simulation, false) > 0 && step->bodies->dirty.count > 0) {
        islands_spread_waking(simulation);
        start_bodies(simulation, true);
    }
    return !simulation->has_failed;
}

static void sort_out(Simulation *simulation, SlotPairs *candidates, bool adds) {
    size_t kept = 0;
    for (size_t place = 0; place < candidates->count; place++) {
        SlotPair pair = candidates->items[place];
        if (place + PREFETCH_DISTANCE < candidates->count) {
            SlotPair coming = candidates->items[place + PREFETCH_DISTANCE];
            prefetch(simulation->by_slot.items[coming.a], PAIRED_BYTES);
            prefetch(simulation->by_slot.items[coming.b], PAIRED_BYTES);
            __builtin_prefetch(&simulation->step->bodies->records.items[coming.a]);
            __builtin_prefetch(&simulation->step->bodies->records.items[coming.b]);
        }
        if (!search_owns(simulation, pair)) {
            candidates->items[kept++] = pair;
        } else if (adds) {
            search_add_candidate(simulation, pair);
        }
    }
    candidates->count = kept;
}

void simulation_drop_solid_pairs(Simulation *simulation, SlotPairs *candidates) {
    sort_out(simulation, candidates, false);
}

bool simulation_run(Simulation *simulation, SlotPairs *const candidates[2]) {
    if (!simulation_is_running(simulation)) {
        return true;
    }
    if (simulation->step->filter->bounce_count > 0) {
        simulation_expect_pairs(simulation, candidates[0]->count + candidates[1]->count);
        search_add_open_pairs(simulation);
        sort_out(simulation, candidates[0], true);
        sort_out(simulation, candidates[1], true);
    }
    substeps_run(simulation);
    pairs_end_flying(simulation);
    return !simulation->has_failed;
}

// A body that falls for months must still have a pose that can be sent and saved.
static double within_limit(double number) {
    return isnan(number) ? 0 : clamp(number, -LIMIT_NUMBER, LIMIT_NUMBER);
}

static Vector within_limits(Vector vector) {
    return (Vector){within_limit(vector.x), within_limit(vector.y)};
}

// In an instant, a body moves only if it was pushed aside.
static Pose final_pose(const StepContext *step, Mover *mover) {
    Pose pose = bodies_pose(step->bodies, mover->slot);
    Vector move = vector_subtract(mover->center, mover->home.position);
    if (step_is_instant(step)) {
        bool is_pushed = vector_length(move) > 1e3 * INSTANT * LIMIT_NUMBER;
        pose.position = is_pushed ? vector_add(pose.position, move) : pose.position;
    } else {
        pose = mover_path(mover, mover->time, 0).start;
        pose.angle = fabs(pose.angle) < 360 ? pose.angle : within_limit(fmod(pose.angle, 360));
    }
    pose.position = within_limits(torus_wrap(&step->rules.torus, pose.position));
    return pose;
}

// Returns whether the body moved.
static bool commit_body(const StepContext *step, Mover *mover) {
    DynamicBody *dynamic = mover->dynamic;
    mover_limit_speed(mover);
    if (mover->is_asleep) {
        dynamic->velocity = (Velocity){{0, 0}, 0};
        dynamic->rest.seconds = 0;
    } else if (!dynamic->is_motor) {
        dynamic->velocity = (Velocity){within_limits(mover->velocity),
                                       within_limit(mover->spin / RADIANS_PER_DEGREE)};
    }
    dynamic->is_asleep = mover->is_asleep;
    dynamic->mass = mover->lasting_count > 0 && !mover->is_held ? mover->mass : dynamic->shape.mass;
    dynamic->last_hit = mover->last_hit;
    dynamic->last_hit.time -= step->seconds;
    TimedPose sample = {final_pose(step, mover), step->now};
    return bodies_set_simulated_pose(step->bodies, mover->slot, sample);
}

size_t simulation_commit(Simulation *simulation) {
    if (!simulation_is_running(simulation)) {
        return 0;
    }
    // A body that has not rested cannot fall asleep, so it is finished while it is in the cache.
    Mover **awake = simulation->awake.items;
    size_t moved = 0;
    size_t rested = 0;
    for (size_t index = 0; index < simulation->awake.count; index++) {
        Mover *mover = awake[index];
        if (index + PREFETCH_DISTANCE < simulation->awake.count) {
            prefetch(awake[index + PREFETCH_DISTANCE], sizeof *mover);
            prefetch(awake[index + PREFETCH_DISTANCE / 2]->dynamic, offsetof(DynamicBody, coarse));
        }
        mover_advance(mover, simulation->step->seconds);
        if (island_start(simulation, mover)) {
            awake[rested++] = mover;
        } else {
            moved += commit_body(simulation->step, mover);
        }
    }
    islands_find_sleepers(simulation, awake, rested);
    for (size_t index = 0; index < rested; index++) {
        moved += commit_body(simulation->step, awake[index]);
    }
    return moved;
}

void simulation_commit_contacts(Simulation *simulation) {
    if (!simulation_is_running(simulation)) {
        return;
    }
    ContactSet *contacts = simulation->step->contacts;
    for (const Pair *pair = simulation->first_pair; pair; pair = pair->next) {
        if (pair->is_open) {
            const Contact *contact = contacts_find(contacts, pair_slots(pair));
            constraint_remember(simulation, pair->constraint,
                                contacts_make_memory(contacts, contact));
        }
    }
}

void simulation_stop(Simulation *simulation) {
    for (size_t index = 0; index < simulation->movers.count; index++) {
        simulation->by_slot.items[simulation->movers.items[index]] = NULL;
        simulation->margins.items[simulation->movers.items[index]] = NAN;
    }
    simulation->movers.count = 0;
    simulation->step = NULL;
}

// The next attempt must not take the bodies that this one marked dirty for ones that were
// disturbed.
void simulation_abandon(Simulation *simulation) {
    Bodies *bodies = simulation->step ? simulation->step->bodies : NULL;
    while (bodies && bodies->dirty.count > simulation->disturbed_count) {
        uint32_t slot = bodies->dirty.items[--bodies->dirty.count];
        bodies->flags.items[slot] &= (uint8_t)~BODY_DIRTY;
        bodies_mark_proxy_stale(bodies, slot);
    }
    simulation_stop(simulation);
}

void simulation_free(Simulation *simulation) {
    scratch_free(&simulation->scratch);
    coarse_shape_free(&simulation->latest_coarse);
    ARRAY_FREE(&simulation->by_slot);
    ARRAY_FREE(&simulation->movers);
    ARRAY_FREE(&simulation->awake);
    ARRAY_FREE(&simulation->margins);
    ARRAY_FREE(&simulation->queue);
    ARRAY_FREE(&simulation->widened);
    ARRAY_FREE(&simulation->near);
}
