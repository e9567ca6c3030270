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

// A search may visit each link this many times, on average.
enum { MOST_VISITS = 8, VISIT_WORK = 2 };

// Returns whether it has changed the body that the link leads to.
typedef bool (*LinkVisitor)(const Squeeze *from, const SqueezeLink *link, Squeeze *to);

static inline float cosine_with(const Squeeze *squeeze, const SqueezeLink *link) {
    return squeeze->direction[0] * link->direction[0] + squeeze->direction[1] * link->direction[1];
}

static inline bool pass_push_on(const Squeeze *from, const SqueezeLink *link, Squeeze *to) {
    bool is_passed_on = cosine_with(from, link) > LEAST_COSINE;
    float push = (float[]){from->mass, from->push}[is_passed_on];
    if (!(push > greater_float(MASS_RATIO * to->mass, to->push)) || from->mass == INFINITY) {
        return false;
    }
    to->push = push;
    to->source = is_passed_on ? from->source : link->from;
    memcpy(to->direction, link->direction, sizeof to->direction);
    return true;
}

static inline bool give_support(const Squeeze *from, const SqueezeLink *link, Squeeze *to) {
    bool gives = !to->is_supported & (cosine_with(to, link) < -LEAST_COSINE) &
                 (from->is_supported | (MASS_RATIO * from->mass >= to->push));
    to->is_supported |= gives;
    return gives;
}

// Visits the links of every body, and again those of each body that has changed since. A worklist
// algorithm.
WIDE_INLINE void spread(Simulation *simulation, LinkVisitor visit) {
    Squeeze *squeezes = simulation->squeezes.items;
    const SqueezeLink *links = simulation->squeeze_links.items;
    const uint32_t count = (uint32_t)simulation->squeezes.count;
    const int64_t most = MOST_VISITS * (int64_t)simulation->squeeze_links.count;
    for (uint32_t index = 0; index < count; index++) {
        squeezes[index].next = index + 1 < count ? index + 1 : NO_INDEX;
        squeezes[index].is_listed = true;
    }
    int64_t visits = 0;
    for (uint32_t index = 0, last = count - 1; index != NO_INDEX && visits < most;
         index = squeezes[index].next) {
        squeezes[index].is_listed = false;
        for (uint32_t place = squeezes[index].first_link; place != NO_INDEX;
             place = links[place].next, visits++) {
            uint32_t to = links[place].to;
            if (visit(&squeezes[index], &links[place], &squeezes[to]) && !squeezes[to].is_listed) {
                squeezes[to].is_listed = true;
                squeezes[to].next = NO_INDEX;
                last = squeezes[last].next = to;
            }
        }
    }
    simulation->budget.left -= VISIT_WORK * visits;
}

static inline void add_link(Simulation *simulation, uint32_t from, uint32_t to, Vector direction) {
    uint32_t *first = &simulation->squeezes.items[from].first_link;
    ARRAY_APPEND(&simulation->squeeze_links,
                 (SqueezeLink){from, to, *first, {(float)direction.x, (float)direction.y}});
    *first = (uint32_t)simulation->squeeze_links.count - 1;
}

// Makes adjacency lists, with a link each way for every row.
static void link_bodies(Simulation *simulation) {
    const SolverBodies *bodies = &simulation->solver.bodies;
    for (size_t index = 0; index < bodies->count; index++) {
        ARRAY_APPEND(&simulation->squeezes,
                     (Squeeze){.mass = 1 / bodies->properties[index][0], .first_link = NO_INDEX});
    }
    simulation->squeeze_links.count = 0;
    const PairTable *table = simulation->table;
    for (const SolidPair *pair = table->pairs.items; pair != table_end(table); pair++) {
        for (int index = 0; index < pair->count && pair->is_crowded; index++) {
            Vector direction = pair_direction(simulation, pair, index);
            add_link(simulation, pair->row.indexes[0], pair->row.indexes[1], direction);
            add_link(simulation, pair->row.indexes[1], pair->row.indexes[0],
                     vector_negate(direction));
        }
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
    simulation->squeezes.count = 0;
    if (!has_large_ratio(simulation)) {
        return true;
    }
    if (!ARRAY_RESERVE(&simulation->squeezes, simulation->solver.bodies.count) ||
        !ARRAY_RESERVE(&simulation->squeeze_links, 2 * simulation->solver.wall_end)) {
        return false;
    }
    link_bodies(simulation);
    spread(simulation, pass_push_on);
    spread(simulation, give_support);
    raise_masses(simulation);
    return true;
}
