// Turns the touches and partings of solid pairs into contact changes, in a strict order of time for
// each pair.
#include "core/dynamics/pair_events.h"

static SlotPair reporting_order(const Simulation *simulation, const Pair *pair) {
    return bodies_order(simulation->step->bodies, pair_slots(pair));
}

static BodySnapshot snapshot_of(const Simulation *simulation, Mover *mover) {
    Placed placed = mover_placed(mover, simulation->now);
    placed.geometry = simulation->step->bodies->records.items[mover->slot].geometry;
    return body_snapshot(placed, mover_position_velocity(mover, simulation->now));
}

// A flowing surface is between two geometries, so the deepest point of the manifold describes it.
static void describe_flowing(const Simulation *simulation, const Constraint *constraint,
                             bool is_swapped, ContactSnapshot *snapshot) {
    const ConstraintPoint *point = constraint->points;
    while (point + 1 < constraint->points + constraint->count &&
           point->gap > constraint->least_gap) {
        point++;
    }
    const Pair *pair = constraint->pair;
    Vector on_a = vector_add(mover_center(pair->a, simulation->now), point->arm_a);
    Vector on_b = vector_add(mover_center(pair->b, simulation->now), point->arm_b);
    Vector normal =
        vector_add((Vector){0, 0}, is_swapped ? vector_negate(point->normal) : point->normal);
    snapshot->touch =
        (ContactPoint){torus_wrap(&simulation->step->rules.torus, on_a),
                       normal,
                       point->gap + constraint->skin,
                       vector_subtract(is_swapped ? on_b : on_a, snapshot->a.transform.position),
                       vector_subtract(is_swapped ? on_a : on_b, snapshot->b.transform.position),
                       false};
    bool is_first = (pair_flowing_wall(pair) == pair->a) != is_swapped;
    BodySnapshot *wall = is_first ? &snapshot->a : &snapshot->b;
    wall->velocity.linear = vector_scale(normal, is_first ? point->flow : -point->flow);
}

ContactSnapshot pair_snapshot(Simulation *simulation, const Pair *pair) {
    bool is_swapped = reporting_order(simulation, pair).a != pair->a->slot;
    Mover *first = is_swapped ? pair->b : pair->a;
    Mover *second = pair_partner(pair, first);
    ContactSnapshot snapshot = {.a = snapshot_of(simulation, first),
                                .b = snapshot_of(simulation, second)};
    if (pair_flowing_wall(pair) && pair->constraint->count > 0) {
        describe_flowing(simulation, pair->constraint, is_swapped, &snapshot);
        return snapshot;
    }
    snapshot.touch =
        pair_measure((Placed){pair->is_coarse ? pair_geometry(pair, first) : snapshot.a.geometry,
                              snapshot.a.transform},
                     (Placed){pair->is_coarse ? pair_geometry(pair, second) : snapshot.b.geometry,
                              snapshot.b.transform},
                     &simulation->step->rules.torus);
    simulation->was_approximate |= snapshot.touch.approximate;
    return snapshot;
}

// Changes at the same fraction are sorted with begins first, so a begin must be later than the end
// before it.
static void record(Simulation *simulation, Pair *pair, double time,
                   const ContactSnapshot *snapshot) {
    const StepContext *step = simulation->step;
    double fraction = time > 0 ? lesser(time / step->seconds, 1) : SUDDEN;
    double last = pair->constraint->last_fraction;
    if (fraction <= last) {
        fraction = !snapshot ? last : last == SUDDEN ? 0 : nextafter(last, INFINITY);
    }
    pair->constraint->last_fraction = fraction;
    if (!simulation->has_failed &&
        !changes_record(step->changes, reporting_order(simulation, pair), &pair->is_open, snapshot,
                        fraction, snapshot, simulation->problem)) {
        simulation->has_failed = true;
    }
}

void pair_begin(Simulation *simulation, Pair *pair, const ContactSnapshot *snapshot) {
    if (!pair->is_open) {
        record(simulation, pair, simulation->now, snapshot);
    }
}

void pair_end(Simulation *simulation, Pair *pair, double time) {
    if (pair->is_open) {
        record(simulation, pair, time, NULL);
    }
}

// A pair that comes straight back has had no time to get further than the release distance.
void pair_end_if_parted(Simulation *simulation, Pair *pair) {
    const Constraint *constraint = pair->constraint;
    double parting = constraint->parting_time - constraint->last_hit_time;
    if (simulation->now - constraint->last_hit_time > 2 * parting) {
        pair_end(simulation, pair, constraint->parting_time);
    }
}

static void end_if_apart(Simulation *simulation, Pair *pair) {
    const StepContext *step = simulation->step;
    const Constraint *constraint = pair->constraint;
    if (pair_within(pair_outline(pair, pair->a, step->seconds),
                    pair_outline(pair, pair->b, step->seconds), &step->rules.torus,
                    step->rules.release)) {
        return;
    }
    if (step->rules.release == 0) {
        pair_end(simulation, pair, constraint->last_hit_time);
        return;
    }
    double from = greater(pair->a->time, pair->b->time);
    Path a = pair_path(pair, pair->a, from, step->seconds);
    Path b = pair_path(pair, pair->b, from, step->seconds);
    double fraction = contact_follow(&step->rules, &a, &b, true).end_fraction;
    double estimate = constraint->parting_time < from ? constraint->parting_time : from;
    pair_end(simulation, pair,
             fraction == SUDDEN ? estimate : from + fraction * (step->seconds - from));
}

void pairs_end_flying(Simulation *simulation) {
    for (Pair *pair = simulation->first_pair; pair; pair = pair->next) {
        if (pair->is_open && !pair_is_lasting(pair)) {
            end_if_apart(simulation, pair);
        }
    }
}
