// Mass scaling. A body's squeeze is the part of its contact impulses that cancels, so one that is
// only being pushed along keeps its own mass, and so does one among its equals.
#include "core/dynamics/mass_scaling.h"

// A squeezed body weighs at least this share of what it carries, but no more than the second share
// of its heaviest neighbour.
#define CARRIED_SHARE 0.2
#define NEIGHBOR_SHARE 0.125

// With less gravity than this many scales per second squared, weights are taken at that.
#define LEAST_GRAVITY 10.0

static double scaled_mass(const Simulation *simulation, const Mover *mover) {
    Vector sum = {0, 0};
    double total = 0;
    double heaviest = 0;
    for (const Pair *pair = mover->first_pair; pair; pair = pair_next_of(pair, mover)) {
        if (!pair_is_lasting(pair)) {
            continue;
        }
        const Constraint *constraint = pair->constraint;
        heaviest = greater(heaviest, constraint->has_wall ? 0 : pair_partner(pair, mover)->mass);
        for (int index = 0; index < constraint->count; index++) {
            const ConstraintPoint *point = &constraint->points[index];
            double impulse = mover == pair->a ? -point->normal_impulse : point->normal_impulse;
            sum = vector_add_scaled(sum, point->normal, impulse);
            total += point->normal_impulse;
        }
    }
    double gravity = greater(simulation->gravity, LEAST_GRAVITY * mover->scale) + DBL_MIN;
    double carried = greater(total - vector_length(sum), 0) / 2 / simulation->substep / gravity;
    return greater(mover->shape->mass, lesser(CARRIED_SHARE * carried, NEIGHBOR_SHARE * heaviest));
}

static bool is_scalable(const Mover *mover) {
    return mover->rank == RANK_FREE && !mover->is_held;
}

// The added mass belongs to the heaviest neighbour, and so does the momentum that it has taken up.
static void return_momentum(Mover *mover) {
    double added = mover->mass - mover->shape->mass;
    Vector change = vector_subtract(mover->velocity, mover->settled_velocity);
    mover->settled_velocity = mover->velocity;
    Mover *heaviest = mover;
    for (const Pair *pair = mover->first_pair; pair && added > 0;
         pair = pair_next_of(pair, mover)) {
        Mover *other = pair_partner(pair, mover);
        if (pair->constraint && other->is_stepped && other->rank == RANK_FREE &&
            other->mass > heaviest->mass) {
            heaviest = other;
        }
    }
    if (heaviest != mover) {
        heaviest->velocity = vector_add_scaled(heaviest->velocity, change, added / heaviest->mass);
    }
}

void mass_scaling_settle(Simulation *simulation) {
    for (Mover *mover = simulation->first_stepped; mover && simulation->has_unequal_masses;
         mover = mover->next_stepped) {
        if (is_scalable(mover)) {
            return_momentum(mover);
        }
    }
}

void mass_scaling_update(Simulation *simulation) {
    if (!simulation->has_unequal_masses || step_is_instant(simulation->step)) {
        return;
    }
    mass_scaling_settle(simulation);
    for (Mover *mover = simulation->first_stepped; mover; mover = mover->next_stepped) {
        if (is_scalable(mover)) {
            mover->mass = scaled_mass(simulation, mover);
        }
    }
}
