// A body that is wedged between nearly opposite faces, or that turns by radians in a substep, can
// gain any speed in one epoch, and a fast one can gain some from its linearised contacts. So the
// crowd's energy is balanced against the work done on it, and any excess is taken back from the
// bodies that gained. A fast elastic crowd also loses energy, at contacts that stop bodies which
// should have bounced or missed. That is given back to the bodies that lost, by velocity rescaling.
//
// A body that slides along a finely drawn outline sinks into the faces for which it has no
// manifold, and is lifted out at no cost. That gain is small but steady, so such a crowd is
// balanced at any speed, and with no allowance for what its contacts hold.
#include "core/dynamics/crowd.h"

#include "core/dynamics/body_store.h"

// A body is fast, or very fast, if it moves this many times its scale in an epoch.
#define FAST 0.3F
#define VERY_FAST 8.0F

// A hit can triple a speed at most.
#define MOST_GAIN 3.0

// A crowd may gain this share of its speed, which spares most hits a correction.
#define TOLERANCE 1e-3

// A crowd that lacks faces may gain only what rounding can explain.
#define STRICT_TOLERANCE 1e-6

// The most times its scale that a body would move in an epoch, squared.
static float fastest_square(const Simulation *simulation) {
    const SolverBodies *bodies = &simulation->solver.bodies;
    Floats fastest = {0}; // Only the first lane counts.
    Masks are_numbers = ~(Masks){0};
    for (size_t index = 1; index <= simulation->crowd.count; index++) {
        Floats scale = SHUFFLE(bodies->properties[index], fastest, 2, 2, 2, 2);
        Floats rates = lanes_keep(scale > 0, bodies->velocities[index] / scale);
        rates *= rates;
        rates += SHUFFLE(rates, rates, 1, 1, 1, 1);
        fastest = lanes_greater(rates, fastest);
        are_numbers &= rates >= 0;
    }
    float seconds = simulation->solver.elapsed;
    return are_numbers[0] ? fastest[0] * seconds * seconds : INFINITY;
}

static bool has_moving_wall(const SolverData *solver) {
    bool has_one = solver->has_displacing_walls;
    for (size_t index = solver->bodies.free_count; index < solver->bodies.count; index++) {
        has_one |= (lanes_bits(solver->bodies.velocities[index] != 0) & 7) != 0;
    }
    return has_one;
}

// The speed of whatever does work on a body, apart from its forces and the other free bodies.
static inline double driving_speed(const Simulation *simulation, const RigidBody *body) {
    double speed = fabs(body->material->belt_speed);
    if (body->is_free) {
        return speed + (body->inverse_gyration == 0 ? fabs(body->spin) * body->radius : 0);
    }
    Twist surface = body_surface_twist(body, body->time);
    double flow = body->morph ? body->morph->longest_move / step_length(simulation) : 0;
    return speed + flow + greater(fabs(body->spin), fabs(surface.angular)) * body->radius +
           greater(vector_length(body->velocity), vector_length(surface.linear));
}

static double fastest_drive(const Simulation *simulation) {
    const SolverData *solver = &simulation->solver;
    double fastest = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        uint32_t slot = simulation->crowd.items[place];
        fastest = greater(fastest, driving_speed(simulation, rigid_at(simulation, slot)));
        // A joint may hold energy of its own, or lead to a wall that is not near.
        if (is_jointed(simulation, slot)) {
            fastest =
                greater(fastest, VERY_FAST * rigid_at(simulation, slot)->scale / solver->elapsed);
        }
    }
    for (size_t place = 0; place < simulation->guarded.count; place++) {
        SlotPair pair = simulation->guarded.items[place];
        fastest = greater(fastest, driving_speed(simulation, rigid_at(simulation, pair.a)) +
                                       driving_speed(simulation, rigid_at(simulation, pair.b)));
    }
    for (size_t place = 0; place < simulation->hand_rows.count; place++) {
        Vector way = simulation->hand_rows.items[place].way;
        fastest = greater(fastest, vector_length(way) / solver->elapsed);
    }
    return fastest;
}

// Twice a body's kinetic energy over its mass: after the epoch, and as its forces alone would have
// made it along the same way.
typedef struct {
    double after;
    double due;
    double spinning; // This much of the first is in its spin.
} Energies;

// They are measured in a frame that moves at this velocity.
static inline Energies energies_of(const SolverData *solver, const RigidBody *body, Vector frame) {
    Floats velocity = solver->bodies.velocities[body->index];
    Floats move = solver->bodies.moves[body->index] - solver->bodies.earlier[body->index];
    double gyration = body->inverse_gyration > 0 ? 1 / body->inverse_gyration : 0;
    double spin = velocity[2];
    // Along a way that has itself diverged, the forces' work would excuse any speed.
    double longest = VERY_FAST * body->scale + MOST_GAIN * speed_of_outline(body) * solver->elapsed;
    Vector way =
        vector_add_scaled(limited((Vector){move[0], move[1]}, longest), frame, -solver->elapsed);
    Vector after = vector_subtract((Vector){velocity[0], velocity[1]}, frame);
    return (Energies){vector_square(after) + spin * spin * gyration,
                      vector_square(vector_subtract(body->velocity, frame)) +
                          body->spin * body->spin * gyration + 2 * vector_dot(body->force, way),
                      spin * spin * gyration};
}

typedef struct {
    Vector frame; // the velocity from which all others are measured
    double speed; // of any one body
    double taken; // This share of each body's gain is taken back,
    double given; // and this share of each body's loss is given back.
} Limits;

// Whether no contact, drag or drive should change the crowd's energy.
static bool is_conservative(const Simulation *simulation) {
    const PairTable *table = simulation->table;
    for (const SolidPair *pair = table->pairs.items; pair != table_end(table); pair++) {
        RowMaterial material = pair->row.material;
        if (pair->is_crowded &&
            (material.restitution < 1 || material.friction + material.rolling > 0)) {
            return false;
        }
    }
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        if (body->drag != 0 || body->material->damping.spin != 0) {
            return false;
        }
    }
    return fastest_drive(simulation) == 0;
}

// Away from all walls, rescaling would move energy into the motion of the crowd as a whole (the
// "flying ice cube" of molecular dynamics). So it is done in the frame of the centre of mass.
static Vector frame_of_crowd(const Simulation *simulation) {
    if (simulation->solver.wall_end > simulation->solver.free_end) {
        return (Vector){0, 0};
    }
    Vector momentum = {0, 0};
    double mass = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        momentum = vector_add_scaled(momentum, body->velocity, 1 / body->inverse_mass);
        mass += 1 / body->inverse_mass;
    }
    return vector_scale(momentum, 1 / mass);
}

// A generous bound on twice the energy that the soft contacts held, and may give back. A force
// above the whole crowd's weight was that of a hit, and is not held.
static double stored_energy(const Simulation *simulation) {
    double weight = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        weight += vector_length(body->force) / body->inverse_mass;
    }
    double energy = 0;
    for (size_t place = 0; place < simulation->table->pairs.count; place++) {
        const SolidPair *pair = &simulation->table->pairs.items[place];
        energy += pair->is_crowded
                      ? 4 * lesser(pair->force, weight) * clamp(-pair->gap, 0, MARGIN * pair->scale)
                      : 0;
    }
    return energy;
}

// Sums over the crowd. The energies are doubled, as those of a body are.
typedef struct {
    double mass;
    double after;
    double due;
    double gained;  // by the bodies that have more than is due
    double fastest; // the highest speed that is due
} Balance;

static inline Balance balance_of(const Simulation *simulation, Vector frame) {
    Balance sum = {0, 0, 0, 0, 0};
    double most = 0;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        Energies own = energies_of(&simulation->solver, body, frame);
        double mass = 1 / body->inverse_mass;
        sum.mass += mass;
        sum.after += mass * own.after;
        sum.due += mass * own.due;
        sum.gained += mass * positive_part(own.after - own.due);
        most = greater(most, own.due);
    }
    sum.fastest = sqrt(most);
    return sum;
}

// Leaves the crowd with exactly the energy that is due.
static Limits conserving_limits(const Simulation *simulation) {
    Vector frame = frame_of_crowd(simulation);
    Balance sum = balance_of(simulation, frame);
    double surplus = sum.after - sum.due;
    return (Limits){frame, MOST_GAIN * sum.fastest, surplus > 0 ? surplus / sum.gained : 0,
                    surplus < 0 ? surplus / (surplus - sum.gained) : 0};
}

// The drive can add to the crowd's root-mean-square speed, but nothing can multiply it.
static Limits upper_limits(const Simulation *simulation, bool has_very_fast) {
    Balance sum = balance_of(simulation, (Vector){0, 0});
    bool is_strict = simulation->lacks_faces;
    double allowed =
        sqrt(greater(sum.due, 0) / sum.mass) * (1 + (is_strict ? STRICT_TOLERANCE : TOLERANCE));
    if (sum.after <= sum.mass * allowed * allowed && !has_very_fast) {
        return (Limits){.speed = INFINITY};
    }
    double drive = fastest_drive(simulation);
    allowed += MOST_GAIN * drive;
    double excess = sum.after - sum.mass * allowed * allowed;
    excess -= excess > 0 && !is_strict ? stored_energy(simulation) : 0;
    return (Limits){.speed = MOST_GAIN * (sum.fastest + drive),
                    .taken = excess > 0 ? lesser(excess / sum.gained, 1) : 0};
}

// Returns whether the body has diverged, and then its move is shortened too.
static bool rescale(SolverData *solver, const RigidBody *body, Limits limits) {
    Energies energies = energies_of(solver, body, limits.frame);
    double limit = greater(limits.speed, VERY_FAST * body->scale / solver->elapsed);
    double kept = energies.after -
                  limits.taken * greater(energies.after - greater(energies.due, 0), 0) +
                  limits.given * greater(energies.due - energies.after, 0);
    kept = limit > 0 ? lesser(kept, limit * limit) : kept;
    // No frictionless hit takes spin from a disc, so none is given back to it.
    bool keeps_spin = body->inverse_gyration == 0 || (body->is_disc && kept > energies.after);
    double fixed = keeps_spin ? energies.spinning : 0;
    float share =
        energies.after == fixed ? 1 : (float)sqrt((kept - fixed) / (energies.after - fixed));
    float turning = keeps_spin ? 1 : share;
    Floats frame = {(float)limits.frame.x, (float)limits.frame.y};
    Floats *velocity = &solver->bodies.velocities[body->index];
    *velocity = frame + (*velocity - frame) * (Floats){share, share, turning, 1};
    double reach = VERY_FAST * body->scale / solver->elapsed;
    if (share >= 1 || energies.after < reach * reach) {
        return false;
    }
    (*velocity)[3] *= turning;
    solver->bodies.moves[body->index] *= (Floats){share, share, 1, 1};
    return true;
}

void balance_energy(Simulation *simulation) {
    SolverData *solver = &simulation->solver;
    float square = fastest_square(simulation);
    bool has_very_fast = square > VERY_FAST * VERY_FAST;
    bool may_gain = square > FAST * FAST || simulation->lacks_faces;
    // Beside a moving wall the balance is too loose to find a small gain.
    if (!has_very_fast && (!may_gain || has_moving_wall(solver))) {
        return;
    }
    Limits limits = is_conservative(simulation) ? conserving_limits(simulation)
                                                : upper_limits(simulation, has_very_fast);
    if (limits.taken + limits.given == 0 && !has_very_fast) {
        return;
    }
    bool has_diverged = false;
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        has_diverged |=
            rescale(solver, rigid_at(simulation, simulation->crowd.items[place]), limits);
    }
    simulation->reuse.is_valid &= !has_diverged;
}
