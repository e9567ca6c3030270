// Turns the touches and partings of solid pairs into contact changes, in a strict order of time for
// each pair.
#include "core/dynamics/pair_events.h"

static SlotPair reporting_order(const Simulation *simulation, const Pair *pair) {
    return bodies_order(simulation->step->bodies, pair_slots(pair));
}

static BodySnapshot snapshot_of(Mover *mover, double time) {
    return body_snapshot(mover_placed(mover, time), mover_position_velocity(mover, time));
}

ContactSnapshot pair_snapshot(Simulation *simulation, const Pair *pair) {
    SlotPair slots = reporting_order(simulation, pair);
    ContactSnapshot snapshot = {
        .a = snapshot_of(simulation->by_slot.items[slots.a], simulation->now),
        .b = snapshot_of(simulation->by_slot.items[slots.b], simulation->now)};
    snapshot.touch = pair_measure((Placed){snapshot.a.geometry, snapshot.a.transform},
                                  (Placed){snapshot.b.geometry, snapshot.b.transform},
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
    if (pair_within(mover_outline(pair->a, step->seconds), mover_outline(pair->b, step->seconds),
                    &step->rules.torus, step->rules.release)) {
        return;
    }
    if (step->rules.release == 0) {
        pair_end(simulation, pair, constraint->last_hit_time);
        return;
    }
    double from = greater(pair->a->time, pair->b->time);
    Path a = mover_path(pair->a, from, step->seconds - from);
    Path b = mover_path(pair->b, from, step->seconds - from);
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
