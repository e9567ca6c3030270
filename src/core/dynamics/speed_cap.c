// Caps the speed of free bodies when their paths pass more walls than a step can afford to test.
// Every such pair must be guarded, so the only way to bound the work is to shorten the paths.
#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/trajectory.h"

// These are multiples of the sum of a pair's radii.
#define LONG_PATH 2.0    // A pair counts if its body travels further than this in the epoch.
#define CAPPED_PATH 16.0 // No capped body travels further.

// This is about what one pair with a wall costs in all the phases of an epoch together.
enum { WALL_PAIR_WORK = 100 };

// A summary of the solid pairs in which one body has a long path and the other is a wall or asleep.
typedef struct {
    size_t count;
    double least_wall_radius;
    double longest_path;
} LongPathPairs;

static bool is_free_and_awake(const Simulation *simulation, uint32_t slot) {
    return simulation_moves(simulation, slot) && rigid_at(simulation, slot)->is_free;
}

static void count_long_paths(Simulation *simulation, const SlotPairs *pairs, LongPathPairs *found) {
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
            found->count++;
            found->least_wall_radius = lesser(found->least_wall_radius, radius);
            found->longest_path = greater(found->longest_path, path);
        }
    }
}

// The agitation is capped too, since it widens the region in which pairs are sought.
static void shorten_paths(Simulation *simulation, const LongPathPairs *found) {
    double span = simulation->epoch_end - simulation->epoch_start;
    for (size_t place = 0; place < simulation->awake.count; place++) {
        RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
        double radii = body->radius + found->least_wall_radius;
        double path = clamp(found->longest_path / 2, LONG_PATH * radii, CAPPED_PATH * radii);
        if (body->is_free && radii > 0) {
            body->velocity = limited(body->velocity, path / span);
            body->agitation = (float)lesser(body->agitation, path / span / 4);
        }
    }
}

bool speed_cap_apply(Simulation *simulation) {
    const SlotPairs *lists = simulation->candidates;
    size_t affordable = (size_t)((simulation->allowance + MOST_EXCESS_WORK) / WALL_PAIR_WORK);
    if (lists[0].count + lists[1].count <= affordable || is_paused(simulation)) {
        return false;
    }
    LongPathPairs found = {0, INFINITY, 0};
    count_long_paths(simulation, &lists[0], &found);
    count_long_paths(simulation, &lists[1], &found);
    if (found.count > affordable) {
        shorten_paths(simulation, &found);
    }
    return found.count > affordable;
}
