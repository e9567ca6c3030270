// Keeps joints from adding energy, which the errors of stepping and the undoing of stretch would.
//
// Velocity rescaling. The motion that is scaled is that relative to the mechanism's anchors or, if
// it has none, to its centre of mass. So it keeps its momentum, and walls can still do work on it.
#include "core/dynamics/joint_solver.h"

// A mechanism is jammed if a joint has given way by this share of its size. Its contacts and joints
// then work against each other, which hides any gain. So it is damped, at this rate per second.
#define JAMMING_STRAIN 0.05
#define JAMMED_DAMPING 30

static Vector linear_part(Floats velocity) {
    return (Vector){velocity[0], velocity[1]};
}

static void add_up_rows(const JointRows *rows, const Floats *velocities) {
    for (size_t place = 0; place < rows->unsorted.count; place++) {
        const JointLink *link = &rows->unsorted.items[place];
        const JointRow *row = &rows->data.rows[link->row];
        Mechanism *mechanism = mechanism_of(rows, link->nodes[1]);
        mechanism->work += row->work;
        mechanism->is_jammed |= row->strain > JAMMING_STRAIN;
        if (link->role == ROLE_ANCHOR) {
            mechanism->anchor_count++;
            mechanism->velocity =
                vector_add(mechanism->velocity, linear_part(velocities[link->nodes[0]]));
        }
    }
}

// Lists the nodes that are to be slowed, and adds up the momentum of those with no anchor.
static void choose_nodes(const JointRows *rows, const SolverBodies *bodies, Slots *chosen) {
    chosen->count = 0;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t node = rows->used_nodes.items[place];
        Mechanism *mechanism = mechanism_of(rows, node);
        if (mechanism->work > 0 || mechanism->is_jammed) {
            ARRAY_APPEND(chosen, node);
            double mass = mechanism->anchor_count == 0 ? 1.0 / bodies->properties[node][0] : 0;
            mechanism->velocity =
                vector_add_scaled(mechanism->velocity, linear_part(bodies->velocities[node]), mass);
        }
    }
}

// A body that cannot be turned keeps its spin, so that is left out.
static Floats relative_velocity(const Mechanism *mechanism, const SolverBodies *bodies,
                                uint32_t node) {
    double weight = mechanism->anchor_count > 0 ? mechanism->anchor_count : mechanism->mass;
    Vector common = vector_scale(mechanism->velocity, 1 / weight);
    Floats own = bodies->velocities[node];
    return (Floats){own[0] - (float)common.x, own[1] - (float)common.y,
                    bodies->properties[node][1] > 0 ? own[2] : 0};
}

static double kinetic_energy(Floats velocity, Floats properties) {
    double spin = velocity[2];
    double turning = spin != 0 ? spin * spin / properties[1] : 0;
    return (vector_square(linear_part(velocity)) + turning) / (2 * properties[0]);
}

static double share_kept(const Mechanism *mechanism, double seconds) {
    double share = mechanism->work > 0
                       ? sqrt(1 - mechanism->work / greater(mechanism->energy, mechanism->work))
                       : 1;
    return mechanism->is_jammed ? share / (1 + JAMMED_DAMPING * seconds) : share;
}

void joint_energy_take_back(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    const SolverBodies *bodies = &simulation->solver.bodies;
    Slots *chosen = &simulation->stack;
    add_up_rows(rows, bodies->velocities);
    choose_nodes(rows, bodies, chosen);
    for (size_t place = 0; place < chosen->count; place++) {
        uint32_t node = chosen->items[place];
        Mechanism *mechanism = mechanism_of(rows, node);
        mechanism->energy +=
            kinetic_energy(relative_velocity(mechanism, bodies, node), bodies->properties[node]);
    }
    for (size_t place = 0; place < chosen->count; place++) {
        uint32_t node = chosen->items[place];
        const Mechanism *mechanism = mechanism_of(rows, node);
        float lost = (float)(1 - share_kept(mechanism, simulation->solver.elapsed));
        bodies->velocities[node] -= relative_velocity(mechanism, bodies, node) * lost;
    }
}
