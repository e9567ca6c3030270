// Caps the speed of free bodies when their paths pass more walls than a step can afford to test.
// Every such pair must be guarded, so the only way to bound the work is to shorten the paths.
#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/pair_search.h"

// These are multiples of the sum of a pair's radii.
#define LONG_PATH 2.0     // A pair counts if its body travels further than this in the epoch.
#define LONGEST_PATH 16.0 // No capped body travels further.

enum { WALL_PAIR_WORK = 100 }; // from the search to the guard

// The solid pairs of a body with a long path and a wall. A sleeping body counts as a wall.
typedef struct {
    size_t count;
    double smallest_wall; // its radius
    double longest_path;
} Passings;

static bool is_free_and_awake(const Simulation *simulation, uint32_t slot) {
    return bodies_have(simulation->bodies, slot, BODY_DYNAMIC) &&
           rigid_at(simulation, slot)->is_free && !rigid_at(simulation, slot)->is_asleep;
}

static void count_passings(Simulation *simulation, const SlotPairs *pairs, Passings *passings) {
    for (size_t place = 0; place < pairs->count; place++) {
        SlotPair pair = pairs->items[place];
        bool is_first = is_free_and_awake(simulation, pair.a);
        if (is_first == is_free_and_awake(simulation, pair.b)) {
            continue;
        }
        const RigidBody *body = rigid_at(simulation, is_first ? pair.a : pair.b);
        const Body *wall = &simulation->bodies->records.items[is_first ? pair.b : pair.a];
        double radius = wall->geometry->bounding_radius;
        double path = vector_length(vector_subtract(body->expected, body->position)) + body->leeway;
        if (path > LONG_PATH * (body->radius + radius) && pair_is_solid(simulation, pair)) {
            passings->count++;
            passings->smallest_wall = lesser(passings->smallest_wall, radius);
            passings->longest_path = greater(passings->longest_path, path);
        }
    }
}

static void shorten_paths(Simulation *simulation, const Passings *passings) {
    double span = simulation->epoch_end - simulation->epoch_start;
    for (size_t place = 0; place < simulation->awake.count; place++) {
        RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
        double radii = body->radius + passings->smallest_wall;
        double path = clamp(passings->longest_path / 2, LONG_PATH * radii, LONGEST_PATH * radii);
        if (body->is_free && radii > 0) {
            body->velocity = limited(body->velocity, path / span);
            body->agitation = (float)lesser(body->agitation, path / span / 4);
        }
    }
}

bool speed_cap_apply(Simulation *simulation) {
    const SlotPairs *lists = simulation->candidates;
    size_t affordable = (size_t)((simulation->allowance + OVERDRAFT) / WALL_PAIR_WORK);
    if (lists[0].count + lists[1].count <= affordable || is_paused(simulation)) {
        return false;
    }
    Passings passings = {0, INFINITY, 0};
    count_passings(simulation, &lists[0], &passings);
    count_passings(simulation, &lists[1], &passings);
    if (passings.count > affordable) {
        shorten_paths(simulation, &passings);
    }
    return passings.count > affordable;
}
