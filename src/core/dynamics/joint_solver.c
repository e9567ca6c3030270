// Packs the joints into rows, runs the kernel on them, and keeps their forces for the next epoch.
#include "core/dynamics/joint_solver.h"

#include <string.h>

// A body between two joints weighs at least this share of the heaviest body in its mechanism. A
// lighter one would be flung about when the joints snap taut.
#define LEAST_LINK_MASS 0.005

// Likewise, its inertia is at least this share of what its mass would have at its furthest anchor.
#define LEAST_INERTIA 0.01F

// Above this load, explicit springs would be unstable.
#define MOST_SPRING_LOAD 1.5F

enum { JOINT_WORK = 4, LEVEL_WORK = 40 };

static bool reserve_rows(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    JointData *data = &rows->data;
    size_t node_count = simulation->solver.bodies.count;
    size_t batch_bytes = data->count * simulation->kernel->joints->lane_bytes;
    size_t other_bytes = 3 * node_count * sizeof(Floats) + data->count * sizeof(JointRow);
    if (!ARRAY_RESERVE(&rows->rows, BATCH_ALIGNMENT + batch_bytes + other_bytes)) {
        return false;
    }
    char *first = rows->rows.items + -(uintptr_t)rows->rows.items % BATCH_ALIGNMENT;
    data->batches = first;
    data->mobilities = memset(first + batch_bytes, 0, other_bytes);
    data->couplings = data->mobilities + node_count;
    data->saved_velocities = data->couplings + node_count;
    data->rows = (JointRow *)(data->saved_velocities + node_count);
    data->free_nodes = rows->used_nodes.items;
    data->free_node_count = rows->used_nodes.count;
    return true;
}

static void weigh_mechanisms(const JointRows *rows, Floats *properties) {
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t node = rows->used_nodes.items[place];
        Mechanism *mechanism = mechanism_of(rows, node);
        mechanism->heaviest = greater(mechanism->heaviest, 1.0 / properties[node][0]);
    }
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t node = rows->used_nodes.items[place];
        Mechanism *mechanism = mechanism_of(rows, node);
        double least = LEAST_LINK_MASS * mechanism->heaviest;
        const JointNode *own = &rows->nodes.items[node];
        if (node_can_flutter(own) && LEAST_INERTIA * own->square_reach * properties[node][1] > 1) {
            properties[node][1] = 1 / (LEAST_INERTIA * own->square_reach);
        }
        if (own->joint_count > 1 && least * properties[node][0] > 1) {
            properties[node][0] = (float)(1 / least);
        }
        mechanism->mass += 1.0 / properties[node][0];
    }
}

static const JointMemory *memory_of(const Simulation *simulation, const Joint *joint) {
    return joint->step == simulation->first_epoch ? &joint->working : &joint->committed;
}

// Fills in one side of a row, and returns where its anchor is.
WIDE_INLINE Vector pack_end(Simulation *simulation, const JointLink *link, int side,
                            JointRow *row) {
    Vector anchor = link->joint->anchors[side == link->is_reversed];
    uint32_t index = link->nodes[side];
    row->nodes[side] = (int32_t)index;
    if (index == 0) {
        return anchor;
    }
    const JointNode *node = &simulation->joint_rows.nodes.items[index];
    const RigidBody *body = node->body;
    Floats properties = simulation->solver.bodies.properties[index];
    Vector arm = vector_subtract(anchor, body->pivot);
    double reach = 0;
    row->inverse_masses[side] = properties[0];
    row->inverse_inertias[side] = properties[0] * properties[1];
    if (!vector_is_zero(arm)) {
        reach = vector_length(arm);
        arm = rotation_apply(
            body->is_symmetric ? rotation_from_degrees(body->angle) : body->rotation, arm);
        row->arms[side][0] = (float)arm.x;
        row->arms[side][1] = (float)arm.y;
        row->reaches[side] = node_can_flutter(node) ? (float)reach : 0;
        simulation->joint_rows.data.has_arms = true;
    }
    row->size = body->is_free ? (float)lesser(row->size, greater(body->radius, reach)) : row->size;
    return vector_add(body->position, arm);
}

// Stepping would raise the frequency a little, so the stiffness is lowered to make up for that. The
// damping is that at which a ratio of 1 gives the stepped motion a double real root.
static void pack_spring(const Simulation *simulation, const JointLink *link, JointRow *row) {
    float substep = simulation->solver.substep;
    float turn = 2 * (float)rotation_from_degrees(180 * link->joint->hertz * substep).sine;
    float ratio = (float)link->joint->damping_ratio;
    float mass = 1 / (row->inverse_masses[0] + row->inverse_masses[1]);
    row->spring_stiffness = mass * turn * turn / substep;
    row->spring_damping = mass * turn * (2 * ratio + (float)lesser(ratio * ratio, 1) * turn);
    for (int side = 0; side < 2; side++) {
        float square =
            row->arms[side][0] * row->arms[side][0] + row->arms[side][1] * row->arms[side][1];
        simulation->joint_rows.nodes.items[link->nodes[side]].spring_load +=
            mass * turn * turn * (row->inverse_masses[side] + row->inverse_inertias[side] * square);
    }
}

static void pack_row(Simulation *simulation, const JointLink *link) {
    JointRows *rows = &simulation->joint_rows;
    JointRow *row = &rows->data.rows[link->row];
    const Joint *joint = link->joint;
    const JointMemory *memory = memory_of(simulation, joint);
    double substep = simulation->solver.substep;
    double sign = link->is_reversed ? -1 : 1;
    row->kind = (int32_t)joint->kind;
    row->size = FLT_MAX;
    Vector from = pack_end(simulation, link, 0, row);
    Vector offset = joint_span(joint, vector_scale(memory->span, -sign), torus_of(simulation),
                               vector_subtract(pack_end(simulation, link, 1, row), from));
    Vector impulse = vector_scale(memory->force, sign * substep);
    row->offset[0] = (float)offset.x;
    row->offset[1] = (float)offset.y;
    row->length = (float)joint->length;
    row->size = (float)greater(row->size, joint->length);
    row->load = (float)mechanism_of(rows, link->nodes[1])->mass;
    row->impulse[0] = (float)impulse.x;
    row->impulse[1] = (float)impulse.y;
    row->tension = (float)(memory->tension * substep);
    rows->data.has_tree_ropes |= joint->kind == JOINT_ROPE && link->role != ROLE_LOOP;
    if (link->role == ROLE_SPRING) {
        pack_spring(simulation, link, row);
    }
}

// Where too many stiff springs meet, they get the damping of the implicit Euler method.
static void steady_springs(const JointRows *rows, float substep) {
    for (size_t place = rows->data.loop_end; place < rows->data.count; place++) {
        JointRow *row = &rows->data.rows[place];
        if (rows->nodes.items[row->nodes[0]].spring_load > MOST_SPRING_LOAD ||
            rows->nodes.items[row->nodes[1]].spring_load > MOST_SPRING_LOAD) {
            row->spring_damping += row->spring_stiffness * substep;
        }
    }
}

bool joint_graph_build(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    rows->data = (JointData){.count = 0};
    if (simulation->joints.list.count > 0 && !joint_graph_order(simulation)) {
        return false;
    }
    if (rows->data.count == 0) {
        return true;
    }
    if (!reserve_rows(simulation)) {
        return false;
    }
    weigh_mechanisms(rows, simulation->solver.bodies.properties);
    for (size_t place = 0; place < rows->unsorted.count; place++) {
        pack_row(simulation, &rows->unsorted.items[place]);
    }
    steady_springs(rows, simulation->solver.substep);
    simulation->budget.left -=
        (int64_t)(JOINT_WORK * rows->unsorted.count + LEVEL_WORK * rows->level_count) *
        simulation->substeps;
    return true;
}

void joints_prepare(Simulation *simulation) {
    if (simulation->joint_rows.data.count > 0) {
        simulation->kernel->joints->prepare(&simulation->solver, &simulation->joint_rows.data);
    }
}

void joints_solve(Simulation *simulation) {
    if (simulation->joint_rows.data.count > 0) {
        simulation->kernel->joints->solve(&simulation->solver, &simulation->joint_rows.data);
    }
}

void joints_relax(Simulation *simulation) {
    if (simulation->joint_rows.data.count > 0) {
        simulation->kernel->joints->relax(&simulation->solver, &simulation->joint_rows.data);
    }
}

void joints_finish(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    if (rows->data.count == 0) {
        return;
    }
    simulation->kernel->joints->finish(&simulation->solver, &rows->data);
    double rate = 1.0 / simulation->solver.substep;
    for (size_t place = 0; place < rows->unsorted.count; place++) {
        const JointLink *link = &rows->unsorted.items[place];
        const JointRow *row = &rows->data.rows[link->row];
        double sign = link->is_reversed ? -1 : 1;
        JointMemory *memory = &link->joint->working;
        *memory = (JointMemory){.span = {-sign * row->offset[0], -sign * row->offset[1]}};
        if (isfinite(row->impulse[0] + row->impulse[1] + row->tension)) {
            memory->force = vector_scale((Vector){row->impulse[0], row->impulse[1]}, sign * rate);
            memory->tension = row->tension * rate;
        }
        link->joint->step = simulation->first_epoch;
    }
    joint_energy_take_back(simulation);
}
