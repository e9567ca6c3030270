// An iterative solver cannot make a light body hold up a far heavier one. So a body that is
// squeezed between a heavy one and a wall is given more inertia, but no more weight, for one epoch.
//
// The push of each heavy body is followed from contact to contact, as in shock propagation. The
// light bodies on a way that ends at a wall, or at another heavy body, are the squeezed ones.
#include "core/dynamics/crowd.h"

#include <string.h>

// The solver copes with this ratio of masses.
#define MASS_RATIO 6.0F

// A push is passed on through a contact whose normal has at least this cosine with it.
#define LEAST_COSINE 0.4F

// A body is slow up to the speed that it gains in so many seconds, plus its scale at this rate.
#define SLOW_SECONDS 0.1F
#define SLOW_RATE 4.0F

enum { MOST_LAYERS = 8 };

typedef bool (*LinkVisitor)(Simulation *simulation, uint32_t from, uint32_t to,
                            const float direction[2]);

static float mass_of(const Simulation *simulation, uint32_t index) {
    return 1 / simulation->solver.bodies.properties[index][0];
}

static bool is_aligned(const Squeeze *squeeze, const float direction[2]) {
    return squeeze->direction[0] * direction[0] + squeeze->direction[1] * direction[1] >
           LEAST_COSINE;
}

static bool pass_push_on(Simulation *simulation, uint32_t from, uint32_t to,
                         const float direction[2]) {
    size_t free_count = simulation->solver.bodies.free_count;
    if (from >= free_count || to >= free_count) {
        return false;
    }
    Squeeze *squeezes = simulation->squeezes.items;
    bool is_passed_on = is_aligned(&squeezes[from], direction);
    float push = is_passed_on ? squeezes[from].push : mass_of(simulation, from);
    if (push <= MASS_RATIO * mass_of(simulation, to) || push <= squeezes[to].push) {
        return false;
    }
    squeezes[to] = (Squeeze){.push = push,
                             .direction = {direction[0], direction[1]},
                             .source = is_passed_on ? squeezes[from].source : from};
    return true;
}

static bool find_support(Simulation *simulation, uint32_t from, uint32_t to,
                         const float direction[2]) {
    size_t free_count = simulation->solver.bodies.free_count;
    Squeeze *squeezes = simulation->squeezes.items;
    if (from >= free_count || squeezes[from].is_supported ||
        !is_aligned(&squeezes[from], direction)) {
        return false;
    }
    squeezes[from].is_supported = to >= free_count || squeezes[to].is_supported ||
                                  MASS_RATIO * mass_of(simulation, to) >= squeezes[from].push;
    return squeezes[from].is_supported;
}

static bool visit_pair(Simulation *simulation, const SolidPair *pair, LinkVisitor visit) {
    bool has_changed = false;
    for (int index = 0; index < pair->count; index++) {
        Vector direction = pair_direction(simulation, pair, index);
        const float forward[] = {(float)direction.x, (float)direction.y};
        has_changed |= visit(simulation, pair->row.indexes[0], pair->row.indexes[1], forward);
        has_changed |= visit(simulation, pair->row.indexes[1], pair->row.indexes[0],
                             (float[]){-forward[0], -forward[1]});
    }
    return has_changed;
}

static void visit_until_settled(Simulation *simulation, LinkVisitor visit) {
    const PairTable *table = simulation->table;
    bool has_changed = true;
    for (int layer = 0; layer < MOST_LAYERS && has_changed; layer++) {
        has_changed = false;
        for (size_t place = 0; place < table->pairs.count; place++) {
            if (table->pairs.items[place].is_crowded) {
                has_changed |= visit_pair(simulation, &table->pairs.items[place], visit);
            }
        }
        simulation->budget.left -= 4 * (int64_t)table->pairs.count;
    }
}

// Added mass would multiply the energy of a body that moves faster than the one that pushes it.
static bool is_slow(const SolverBodies *bodies, uint32_t index, uint32_t source) {
    Floats own = bodies->velocities[index] * bodies->velocities[index];
    Floats pushing = bodies->velocities[source] * bodies->velocities[source];
    Floats properties = bodies->properties[index];
    float least = SLOW_SECONDS * properties[3] + SLOW_RATE * properties[2];
    float turning = properties[1] > 0 ? own[2] / properties[1] : 0;
    return own[0] + own[1] + turning <= 2 * (pushing[0] + pushing[1]) + least * least;
}

static void raise_mass(SolverBodies *bodies, uint32_t index, Squeeze *squeeze) {
    float mass = squeeze->push / MASS_RATIO;
    float share = 1 / (mass * bodies->properties[index][0]);
    bodies->properties[index][0] *= share;
    bodies->forces[index] *= (Floats){share, share, 1, 1};
    squeeze->added_mass = mass * (1 - share);
    squeeze->velocity[0] = bodies->velocities[index][0];
    squeeze->velocity[1] = bodies->velocities[index][1];
}

void raise_masses(Simulation *simulation) {
    for (uint32_t index = 1; index < simulation->squeezes.count; index++) {
        Squeeze *squeeze = &simulation->squeezes.items[index];
        squeeze->is_supported =
            squeeze->is_supported && is_slow(&simulation->solver.bodies, index, squeeze->source);
        if (squeeze->is_supported) {
            raise_mass(&simulation->solver.bodies, index, squeeze);
        }
    }
}

void return_momentum(Simulation *simulation) {
    const SolverBodies *bodies = &simulation->solver.bodies;
    for (size_t index = 1; index < simulation->squeezes.count; index++) {
        const Squeeze *squeeze = &simulation->squeezes.items[index];
        if (squeeze->is_supported) {
            Floats change =
                bodies->velocities[index] - (Floats){squeeze->velocity[0], squeeze->velocity[1]};
            float share = squeeze->added_mass * bodies->properties[squeeze->source][0];
            bodies->velocities[squeeze->source] += change * (Floats){share, share, 0, 0};
        }
    }
}

static bool has_large_ratio(const Simulation *simulation) {
    Floats least = simulation->solver.bodies.properties[1];
    Floats most = least;
    for (size_t index = 2; index <= simulation->crowd.count; index++) {
        least = lanes_lesser(least, simulation->solver.bodies.properties[index]);
        most = lanes_greater(most, simulation->solver.bodies.properties[index]);
    }
    return most[0] > MASS_RATIO * least[0];
}

bool scale_masses(Simulation *simulation) {
    size_t count = simulation->crowd.count + 1;
    simulation->squeezes.count = 0;
    if (!has_large_ratio(simulation)) {
        return true;
    }
    if (!ARRAY_RESERVE(&simulation->squeezes, count)) {
        return false;
    }
    simulation->squeezes.count = count;
    memset(simulation->squeezes.items, 0, count * sizeof(Squeeze));
    visit_until_settled(simulation, pass_push_on);
    visit_until_settled(simulation, find_support);
    raise_masses(simulation);
    return true;
}
