// A body that is wedged between nearly opposite faces, or that turns by radians in a substep, can
// gain any speed in one epoch. Each check costs little until some body is very fast.
#include "core/dynamics/divergence.h"

// A body is very fast if it moves this many times its scale in an epoch.
#define VERY_FAST 8.0F

// A hit can triple a speed at most.
#define MOST_GAIN 3.0

#define ROUNDING 1e-4

static bool is_very_fast(const SolverData *solver, size_t index) {
    Floats squares = solver->bodies.velocities[index] * solver->bodies.velocities[index];
    float reach = VERY_FAST * solver->bodies.properties[index][2];
    return solver->bodies.properties[index][2] > 0 &&
           !((squares[0] + squares[1]) * solver->elapsed * solver->elapsed <= reach * reach);
}

// The speed of whatever does work on a body, apart from the other free bodies.
static double driving_speed(const Simulation *simulation, uint32_t slot) {
    const RigidBody *body = rigid_at(simulation, slot);
    double speed = fabs(body->material->belt_speed);
    Twist surface = body_surface_twist(body, body->time);
    if (body->inverse_gyration == 0) {
        speed += greater(fabs(body->spin), fabs(surface.angular)) * body->radius;
    }
    if (body->is_free) {
        return speed + vector_length(body->force) * simulation->solver.elapsed;
    }
    double flow = body->morph ? body->morph->longest_move / step_length(simulation) : 0;
    return speed + flow + greater(vector_length(body->velocity), vector_length(surface.linear));
}

static double fastest_drive(const Simulation *simulation) {
    const SolverData *solver = &simulation->solver;
    double fastest = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        uint32_t slot = simulation->crowd.items[place];
        fastest = greater(fastest, driving_speed(simulation, slot));
        // A joint may hold energy of its own, or lead to a wall that is not near.
        if (is_jointed(simulation, slot)) {
            fastest =
                greater(fastest, VERY_FAST * rigid_at(simulation, slot)->scale / solver->elapsed);
        }
    }
    for (size_t place = 0; place < simulation->guarded.count; place++) {
        SlotPair pair = simulation->guarded.items[place];
        fastest =
            greater(fastest, driving_speed(simulation, pair.a) + driving_speed(simulation, pair.b));
    }
    for (size_t place = 0; place < simulation->hand_rows.count; place++) {
        Vector way = simulation->hand_rows.items[place].way;
        fastest = greater(fastest, vector_length(way) / solver->elapsed);
    }
    return fastest;
}

// The square of the speed at which the body would have the same energy if it did not turn.
static double energetic_square(const RigidBody *body, Vector velocity, double spin) {
    return vector_square(velocity) +
           (body->inverse_gyration > 0 ? spin * spin / body->inverse_gyration : 0);
}

static double square_after(const SolverData *solver, const RigidBody *body) {
    Floats velocity = solver->bodies.velocities[body->index];
    return energetic_square(body, (Vector){velocity[0], velocity[1]}, velocity[2]);
}

// The limits of one body's speed, and of the share of its speed that the whole crowd may keep.
typedef struct {
    double speed;
    double share;
} Limits;

// The drive can add to the crowd's root-mean-square speed, but nothing can multiply it.
static Limits find_limits(const Simulation *simulation) {
    double mass = 0;
    double before = 0;
    double after = 0;
    double most = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        double square = energetic_square(body, body->velocity, body->spin);
        mass += 1 / body->inverse_mass;
        before += square / body->inverse_mass;
        after += square_after(&simulation->solver, body) / body->inverse_mass;
        most = greater(most, square);
    }
    double drive = fastest_drive(simulation);
    double allowed = sqrt(before / mass) * (1 + ROUNDING) + MOST_GAIN * drive;
    return (Limits){MOST_GAIN * (sqrt(most) + drive),
                    allowed > 0 ? lesser(allowed / sqrt(after / mass), 1) : 1};
}

static bool slow_down(SolverData *solver, const RigidBody *body, Limits limits) {
    double speed = sqrt(square_after(solver, body));
    double limit = greater(limits.speed, VERY_FAST * body->scale / solver->elapsed);
    float share = (float)lesser(limits.share, speed > limit && limit > 0 ? limit / speed : 1);
    float turning = body->inverse_gyration > 0 ? share : 1;
    solver->bodies.velocities[body->index] *= (Floats){share, share, turning, turning};
    solver->bodies.moves[body->index] *= (Floats){share, share, 1, 1};
    return !(share == 1);
}

static void forget_row(RowOutput *row, float limit) {
    row->warm = (WarmStart){{0, 0}, 0, 0};
    row->result.force = row->result.hit_impulse = row->result.hit_slide = 0;
    row->result.hit_speed = lesser_float(row->result.hit_speed, limit);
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
    Limits limits = find_limits(simulation);
    float limit = (float)limits.speed;
    bool has_diverged = false;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        has_diverged |=
            slow_down(solver, rigid_at(simulation, simulation->crowd.items[place]), limits);
    }
    for (size_t row = 0; row < solver->wall_end && has_diverged; row++) {
        forget_row(&solver->rows[row].out, limit);
    }
    simulation->reuse.is_valid &= !has_diverged;
}
