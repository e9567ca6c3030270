// Event-driven simulation. Predicted events wait in a binary heap, with lazy invalidation by
// version number.
#include "core/dynamics/impact_loop.h"

#include "core/dynamics/hit.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/prediction.h"

// Ties go by slot, so the order in which the pairs were found makes no difference.
static bool is_earlier(Impact a, Impact b) {
    if (a.time != b.time) {
        return a.time < b.time;
    }
    return pair_key(pair_slots(a.pair)) < pair_key(pair_slots(b.pair));
}

static void queue_add(Simulation *simulation, Impact impact) {
    if (!ARRAY_RESERVE(&simulation->queue, simulation->queue.count + 1)) {
        simulation_run_out_of_memory(simulation);
        return;
    }
    Impact *items = simulation->queue.items;
    size_t place = simulation->queue.count++;
    while (place > 0 && is_earlier(impact, items[(place - 1) / 2])) {
        items[place] = items[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    items[place] = impact;
}

static Impact queue_take_earliest(Simulation *simulation) {
    Impact *items = simulation->queue.items;
    size_t count = --simulation->queue.count;
    Impact earliest = items[0];
    Impact last = items[count];
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && is_earlier(items[child + 1], items[child]);
        if (!is_earlier(items[child], last)) {
            break;
        }
        items[place] = items[child];
        place = child;
    }
    items[place] = last;
    return earliest;
}

void impact_loop_predict(Simulation *simulation, Pair *pair) {
    pair->version++;
    pair->predicted = prediction_of(simulation, pair);
    simulation->work += 2 * (int64_t)PREDICTION_WORK;
    if (pair->predicted < INFINITY) {
        queue_add(simulation, (Impact){pair->predicted, pair, pair->version});
    }
}

// Most pairs in a heap are too slow to bounce, or are discs too far apart to meet.
static bool is_quiet(const Simulation *simulation, const Pair *pair, const Mover *mover,
                     const Mover *other) {
    double pace = mover->pace + other->pace;
    double travel = pace * (mover->until - simulation->now);
    if (pair_is_lasting(pair)) {
        return travel <= pair->constraint->depth / 2 &&
               !prediction_bounces(simulation, pair->constraint, pace);
    }
    if (mover->excursion + other->excursion < pair->clearance) {
        return true;
    }
    double range = (mover->radius + other->radius) * (1 + 1e-6) + travel;
    return pair_is_round(pair) && mover->time == other->time && mover->time == simulation->now &&
           !torus_wraps(&simulation->step->rules.torus) &&
           vector_square(vector_subtract(mover->center, other->center)) > range * range;
}

void impact_loop_restart(Simulation *simulation, Mover *first) {
    for (Mover *mover = first; mover; mover = mover->next_in_work) {
        search_follow(simulation, mover);
    }
    uint64_t done = ++simulation->stamp;
    for (Mover *mover = first; mover; mover = mover->next_in_work) {
        for (Pair *pair = mover->first_pair; pair; pair = pair_next_of(pair, mover)) {
            const Mover *other = pair_partner(pair, mover);
            if (other->stamp == done) {
                continue;
            }
            if (is_quiet(simulation, pair, mover, other)) {
                pair->version++;
                pair->predicted = INFINITY;
                simulation->work += PREDICTION_WORK;
            } else {
                impact_loop_predict(simulation, pair);
            }
        }
        mover->stamp = done;
    }
}

void impact_loop_run(Simulation *simulation, double until) {
    while (simulation->queue.count > 0 && simulation->queue.items[0].time <= until &&
           !simulation->has_failed) {
        Impact next = queue_take_earliest(simulation);
        if (next.version == next.pair->version) {
            simulation->now = next.time;
            hit_play(simulation, next.pair);
        }
    }
    simulation->now = until;
}
