// A body that is wedged between nearly opposite faces, or that turns by radians in a substep, can
// gain any speed in one epoch. Each check costs little until some body is very fast.
#include "core/dynamics/divergence.h"

// A body is very fast if it moves this many times its scale in an epoch.
#define VERY_FAST 8.0F

// A hit can triple a speed at most.
#define MOST_GAIN 3.0

static bool is_very_fast(const SolverData *solver, size_t index) {
    Floats squares = solver->bodies.velocities[index] * solver->bodies.velocities[index];
    float reach = VERY_FAST * solver->bodies.properties[index][2];
    return !((squares[0] + squares[1]) * solver->elapsed * solver->elapsed <= reach * reach);
}

static double top_speed(const Simulation *simulation, uint32_t slot) {
    const RigidBody *body = rigid_at(simulation, slot);
    Twist surface = body_surface_twist(body, body->time);
    double flow = body->morph ? body->morph->longest_move / step_length(simulation) : 0;
    return greater(vector_length(body->velocity), vector_length(surface.linear)) + flow +
           greater(fabs(body->spin), fabs(surface.angular)) * body->radius +
           vector_length(body->force) * simulation->solver.elapsed +
           fabs(body->material->belt_speed);
}

// The speed, at the start of the epoch, of the fastest thing that acts on the crowd.
static double fastest_cause(const Simulation *simulation) {
    const SolverData *solver = &simulation->solver;
    double fastest = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        fastest = greater(fastest, top_speed(simulation, simulation->crowd.items[place]));
    }
    for (size_t place = 0; place < simulation->guarded.count; place++) {
        SlotPair pair = simulation->guarded.items[place];
        fastest =
            greater(fastest, greater(top_speed(simulation, pair.a), top_speed(simulation, pair.b)));
    }
    // A joint's wall need not be near.
    for (size_t index = solver->bodies.free_count; index < solver->bodies.count; index++) {
        Floats velocity = solver->bodies.velocities[index];
        fastest = greater(fastest, vector_length((Vector){velocity[0], velocity[1]}));
    }
    for (size_t place = 0; place < simulation->hand_rows.count; place++) {
        fastest = greater(fastest,
                          vector_length(simulation->hand_rows.items[place].way) / solver->elapsed);
    }
    return fastest;
}

static bool slow_down(SolverData *solver, size_t index, double limit) {
    Floats *velocity = &solver->bodies.velocities[index];
    double speed = vector_length((Vector){(*velocity)[0], (*velocity)[1]});
    limit = greater(limit, VERY_FAST * solver->bodies.properties[index][2] / solver->elapsed);
    if (speed <= limit || limit == 0) {
        return false;
    }
    float share = (float)(limit / speed);
    *velocity *= share;
    solver->bodies.moves[index] *= (Floats){share, share, 1, 1};
    return true;
}

static void forget_row(WarmStart *warm, RowResult *result, float limit) {
    *warm = (WarmStart){{0, 0}, 0, 0};
    result->force = result->hit_impulse = result->hit_slide = 0;
    result->hit_speed = result->hit_speed < limit ? result->hit_speed : limit;
}

void divergence_limit(Simulation *simulation) {
    SolverData *solver = &simulation->solver;
    bool is_suspect = false;
    for (size_t index = 1; index <= simulation->crowd.count; index++) {
        is_suspect |= is_very_fast(solver, index);
    }
    if (!is_suspect) {
        return;
    }
    double limit = MOST_GAIN * fastest_cause(simulation);
    bool has_diverged = false;
    for (size_t index = 1; index <= simulation->crowd.count; index++) {
        has_diverged |= slow_down(solver, index, limit);
    }
    for (size_t row = 0; row < solver->disc_count && has_diverged; row++) {
        forget_row(&solver->disc_rows[row].warm, &solver->disc_rows[row].result, (float)limit);
    }
    for (size_t row = 0; row < solver->manifold_count && has_diverged; row++) {
        forget_row(&solver->manifold_rows[row].warm, &solver->manifold_rows[row].result,
                   (float)limit);
    }
    simulation->reuse.is_valid &= !has_diverged;
}
