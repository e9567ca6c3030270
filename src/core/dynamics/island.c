// Finds islands by union-find over the open solid pairs, and wakes them by flood fill.
#include "core/dynamics/island.h"

// A body rests if it stays within a share of its scale for this many seconds.
#define REST_SECONDS 0.5
#define REST_SHARE 0.025

// A body that nothing slows must keep even a small speed, so it gets a much smaller share.
#define COASTING_SHARE 5e-4

// Under weak gravity, a body that rests must also move far less than it would fall.
#define FALL_SHARE 0.02

// The stamp of an island's root holds these bits.
enum { IS_RESTLESS = 1, TOUCHES_WALL = 2 };

void islands_spread_waking(Simulation *simulation) {
    const StepContext *step = simulation->step;
    Bodies *bodies = step->bodies;
    for (size_t place = 0; place < bodies->dirty.count; place++) {
        uint32_t slot = bodies->dirty.items[place];
        uint32_t link = bodies_have(bodies, slot, BODY_PRESENT)
                            ? bodies->records.items[slot].first_link
                            : NO_INDEX;
        for (; link != NO_INDEX; link = contacts_next_link(step->contacts, link)) {
            SlotPair pair = contacts_at_link(step->contacts, link)->pair;
            uint32_t other = link % 2 ? pair.a : pair.b;
            const DynamicBody *dynamic = dynamic_bodies_find(step->dynamic_bodies, bodies, other);
            if (dynamic && dynamic->is_asleep && !dynamic->is_motor &&
                simulation_groups(simulation, pair)->rule.response == RESPONSE_BOUNCE) {
                bodies_mark_dirty(bodies, other);
            }
        }
    }
}

static Mover *root_of(Mover *mover) {
    while (mover->island != mover) {
        mover->island = mover->island->island;
        mover = mover->island;
    }
    return mover;
}

static bool is_still(const Mover *mover) {
    return vector_is_zero(mover->velocity) && mover->spin == 0;
}

static bool is_slowed(const Mover *mover) {
    const Pair *pair = mover->first_pair;
    while (pair && !pair_is_lasting(pair)) {
        pair = pair_next_of(pair, mover);
    }
    return mover->lasting_count > 1 || (pair && pair->constraint->friction > 0);
}

static double rest_distance(const Simulation *simulation, const Mover *mover) {
    if (simulation->gravity == 0) {
        return mover->material->linear_damping > 0 ? COASTING_SHARE * mover->scale : 0;
    }
    double fall = simulation->gravity * REST_SECONDS * REST_SECONDS / 2;
    double share = is_slowed(mover) ? REST_SHARE : COASTING_SHARE;
    return lesser(mover->scale > 0 ? share * mover->scale : 1e-6 * fall, FALL_SHARE * fall);
}

// Spin that no contact and no damping can stop must go on, however slow it is.
static bool has_rested(const Simulation *simulation, Mover *mover) {
    const StepContext *step = simulation->step;
    if (mover->rank != RANK_FREE || mover->is_held) {
        return mover->rank == RANK_IMMOVABLE && is_still(mover);
    }
    Rest *rest = &mover->dynamic->rest;
    Vector offset = vector_subtract(mover->center, rest->pose.position);
    double turn = fabs(shorter_turn(mover->angle - rest->pose.angle)) * RADIANS_PER_DEGREE;
    double distance = rest_distance(simulation, mover);
    offset = torus_shortest(&step->rules.torus, offset);
    distance -= turn * mover->geometry->bounding_radius;
    bool spins_on = mover->spin != 0 && !mover->can_turn && mover->material->spin_damping == 0;
    if (mover->is_disturbed || spins_on || distance < 0 ||
        vector_square(offset) > distance * distance) {
        *rest = (Rest){{mover->center, mover->angle}, 0};
    } else {
        rest->seconds += step->seconds;
    }
    if (rest->seconds < REST_SECONDS) {
        return false;
    }
    double speed =
        vector_length(mover->velocity) + fabs(mover->spin) * mover->radius + mover_rim_speed(mover);
    return speed * REST_SECONDS <= 8 * rest_distance(simulation, mover);
}

static void join(const Pair *pair) {
    Mover *body = pair_can_move(pair, pair->a) ? pair->a : pair->b;
    Mover *other = pair_partner(pair, body);
    Mover *root = root_of(body);
    if (other->rank == body->rank) {
        Mover *other_root = root_of(other);
        root->stamp |= other_root->stamp;
        other_root->island = root;
    } else {
        bool moves = other->rank == RANK_HELD || other->is_drifting || !is_still(other);
        root->stamp |= moves ? IS_RESTLESS : TOUCHES_WALL;
    }
    root->stamp |= pair->is_stuck ? IS_RESTLESS : 0;
}

bool island_start(const Simulation *simulation, Mover *mover) {
    mover->island = mover;
    mover->stamp = has_rested(simulation, mover) ? 0 : IS_RESTLESS;
    return mover->stamp == 0;
}

void islands_find_sleepers(const Simulation *simulation, Mover *const *rested, size_t count) {
    if (count == 0) {
        return;
    }
    for (const Pair *pair = simulation->first_pair; pair; pair = pair->next) {
        if (pair->is_open) {
            join(pair);
        }
    }
    for (size_t index = 0; index < count; index++) {
        Mover *mover = rested[index];
        uint64_t state = root_of(mover)->stamp;
        bool is_held_up = (state & TOUCHES_WALL) || simulation->gravity == 0;
        mover->is_asleep = !(state & IS_RESTLESS) && (is_held_up || mover->rank == RANK_IMMOVABLE);
    }
}
