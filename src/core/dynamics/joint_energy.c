// Velocity rescaling. The motion that is scaled is that relative to the mechanism's anchors or, if
// it has none, to its centre of mass. So it keeps its momentum, and walls can still do work on it.
#include "core/dynamics/joint_energy.h"

static Vector linear_part(Floats velocity) {
    return (Vector){velocity[0], velocity[1]};
}

static void add_up_work(const JointRows *rows, const Floats *velocities) {
    for (const JointLink *link = rows->unsorted.items;
         link < rows->unsorted.items + rows->unsorted.count; link++) {
        Mechanism *mechanism = mechanism_of(rows, link->nodes[1]);
        mechanism->work += rows->data.rows[link->row].work;
        if (link->role == ROLE_ANCHOR) {
            mechanism->anchor_count++;
            mechanism->velocity =
                vector_add(mechanism->velocity, linear_part(velocities[link->nodes[0]]));
        }
    }
}

static Vector velocity_of(const Mechanism *mechanism) {
    return vector_scale(
        mechanism->velocity,
        1 / (mechanism->anchor_count > 0 ? mechanism->anchor_count : mechanism->mass));
}

void joint_energy_take_back(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    Floats *velocities = simulation->solver.bodies.velocities;
    const Floats *properties = simulation->solver.bodies.properties;
    add_up_work(rows, velocities);
    Slots *gainers = &simulation->stack;
    gainers->count = 0;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t node = rows->used_nodes.items[place];
        Mechanism *mechanism = mechanism_of(rows, node);
        if (mechanism->work > 0) {
            ARRAY_APPEND(gainers, node);
            if (mechanism->anchor_count == 0) {
                mechanism->velocity = vector_add_scaled(
                    mechanism->velocity, linear_part(velocities[node]), 1.0 / properties[node][0]);
            }
        }
    }
    for (size_t place = 0; place < gainers->count; place++) {
        uint32_t node = gainers->items[place];
        Mechanism *mechanism = mechanism_of(rows, node);
        Vector relative = vector_subtract(linear_part(velocities[node]), velocity_of(mechanism));
        double spin = velocities[node][2];
        double turning = properties[node][1] > 0 ? spin * spin / properties[node][1] : 0;
        mechanism->energy += (vector_square(relative) + turning) / (2 * properties[node][0]);
    }
    for (size_t place = 0; place < gainers->count; place++) {
        uint32_t node = gainers->items[place];
        const Mechanism *mechanism = mechanism_of(rows, node);
        Vector common = velocity_of(mechanism);
        float lost =
            (float)(1 - sqrt(1 - mechanism->work / greater(mechanism->energy, mechanism->work)));
        velocities[node] -= (velocities[node] - (Floats){(float)common.x, (float)common.y}) *
                            (Floats){lost, lost, properties[node][1] > 0 ? lost : 0, 0};
    }
}
