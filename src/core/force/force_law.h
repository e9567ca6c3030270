// What one source does to one body, for each kind of force.
#pragma once

#include "core/force/force_rules.h"
#include "core/narrow_phase/pair_query.h"

// Adds the force that a source would have if its centre were here, times a weight.
void force_add(const Force *force, const ForceSource *source, const Vector *center, double weight,
               ForceTarget *target, const Torus *torus);

// How far a body reaches from its pivot in a direction.
double force_extent(const RigidBody *body, Vector direction);

// The same as force_add for an attraction or a wind, when the separation of the target's pivot from
// the source is known.
static inline void force_add_measured(const Force *force, const ForceSource *source,
                                      ForceTarget *target, Separation separation, double weight) {
    ForceSum *sum = &target->sum;
    if (force->kind == FORCE_ATTRACT) {
        double extent = target->body ? force_extent(target->body, vector_negate(separation.normal))
                                     : target->radius;
        double share = clamp(1 - (separation.gap - extent) * (1 / (force->range + DBL_MIN)), 0, 1);
        sum->acceleration = vector_add_scaled(sum->acceleration, separation.normal,
                                              -force->strength * share * weight);
    } else if (separation.gap <= 0) {
        Vector velocity = rotation_apply(source->placed.transform.rotation, force->velocity);
        sum->acceleration =
            vector_add_scaled(sum->acceleration, velocity, force->strength * weight);
        sum->drag += force->strength * weight;
    }
}
