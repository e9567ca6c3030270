// Kruskal's algorithm takes a spanning forest of the joints between free bodies, and peeling its
// leaves gives the order of elimination. A joint to a wall is always a leaf. The joints that would
// close a loop are left over.
#include "core/dynamics/joint_graph.h"

#include "core/dynamics/body_store.h"
#include "core/dynamics/solver_input.h"

// A body between two joints weighs at least this share of the heaviest body in its tree. A lighter
// one would be flung about when the joints snap taut.
#define LEAST_LINK_MASS 0.005

// A joint yields by this share of what the heaviest body would, so that joints which repeat or
// contradict each other still have a solution.
#define COMPLIANCE 1e-6

typedef enum { ROW_ANCHOR, ROW_BRANCH, ROW_LOOP, ROW_SPRING } RowRole;

static bool is_solved(Simulation *simulation, const Joint *joint) {
    bool has_crowded = false;
    for (int side = 0; side < 2 && joint->slots[side] != NO_INDEX; side++) {
        uint32_t slot = joint->slots[side];
        if (bodies_have(simulation->bodies, slot, BODY_DYNAMIC) &&
            rigid_at(simulation, slot)->is_free) {
            if (rigid_at(simulation, slot)->is_asleep || !rigid_at(simulation, slot)->is_crowded) {
                return false;
            }
            has_crowded = true;
        }
    }
    return has_crowded;
}

static void use_node(Simulation *simulation, uint32_t index) {
    JointRows *rows = &simulation->joint_rows;
    JointNode *node = &rows->nodes.items[index];
    if (node->joint_count++ == 0) {
        ARRAY_APPEND(&rows->used_nodes, index);
        Floats properties = simulation->solver.bodies.properties[index];
        node->inverse_mass = index > 0 ? properties[0] : 0;
        node->inverse_inertia = node->inverse_mass * properties[1];
        node->heaviest = node->inverse_mass > 0 ? 1 / node->inverse_mass : 0;
        node->set = index;
    }
}

// For now the second body, or the background, is the child.
static JointRow row_of(Simulation *simulation, Joint *joint) {
    JointRow row = {
        .kind = joint->kind, .is_active = true, .joint = joint, .length = joint->length};
    Vector places[2] = {joint->anchors[1], joint->anchors[1]};
    double size = INFINITY;
    for (int side = 0; side < 2 && joint->slots[side] != NO_INDEX; side++) {
        RigidBody *body = store_meet(simulation, joint->slots[side]);
        Rotation rotation =
            body->is_symmetric ? rotation_from_degrees(body->angle) : body->rotation;
        Vector arm = rotation_apply(rotation, vector_subtract(joint->anchors[side], body->pivot));
        row.nodes[1 - side] = solver_index(simulation, body);
        row.start_arms[1 - side] = arm;
        places[1 - side] = vector_add(body->position, arm);
        size = body->is_free ? lesser(size, greater(body->radius, vector_length(arm))) : size;
    }
    row.start_offset = offset_between(simulation, places[0], places[1]);
    row.length = joint->kind == JOINT_PIN ? size : joint->length;
    use_node(simulation, row.nodes[0]);
    use_node(simulation, row.nodes[1]);
    return row;
}

static JointNode *root_of(JointNode *nodes, uint32_t index) {
    while (nodes[index].set != index) {
        nodes[index].set = nodes[nodes[index].set].set;
        index = nodes[index].set;
    }
    return &nodes[index];
}

static RowRole role_of(JointNode *nodes, const JointRow *row) {
    if (row->kind == JOINT_SPRING) {
        return ROW_SPRING;
    }
    if (nodes[row->nodes[0]].inverse_mass == 0 || nodes[row->nodes[1]].inverse_mass == 0) {
        return ROW_ANCHOR;
    }
    JointNode *first = root_of(nodes, row->nodes[0]);
    JointNode *second = root_of(nodes, row->nodes[1]);
    if (first == second) {
        return ROW_LOOP;
    }
    second->set = first->set;
    first->heaviest = greater(first->heaviest, second->heaviest);
    return ROW_BRANCH;
}

static void append_with_child(JointRows *rows, JointRow row, uint32_t child) {
    if (row.nodes[0] != child) {
        row = (JointRow){.nodes = {row.nodes[1], row.nodes[0]},
                         .kind = row.kind,
                         .is_active = true,
                         .is_reversed = true,
                         .joint = row.joint,
                         .start_arms = {row.start_arms[1], row.start_arms[0]},
                         .start_offset = vector_negate(row.start_offset),
                         .length = row.length};
    }
    ARRAY_APPEND(&rows->rows, row);
}

// The queue takes the leaves of all trees in turn, so consecutive rows seldom wait for each other.
static void peel_leaves(JointRows *rows, Slots *queue) {
    JointNode *nodes = rows->nodes.items;
    queue->count = 0;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        if (nodes[rows->used_nodes.items[place]].tree_degree == 1) {
            ARRAY_APPEND(queue, rows->used_nodes.items[place]);
        }
    }
    for (size_t place = 0; place < queue->count; place++) {
        uint32_t child = queue->items[place];
        if (nodes[child].tree_degree == 0) {
            continue;
        }
        append_with_child(rows, rows->unsorted.items[nodes[child].tree_rows], child);
        uint32_t parent = rows->rows.items[rows->rows.count - 1].nodes[1];
        nodes[child].tree_degree = 0;
        nodes[parent].tree_rows ^= nodes[child].tree_rows;
        if (--nodes[parent].tree_degree == 1) {
            ARRAY_APPEND(queue, parent);
        }
    }
}

static void append_role(JointRows *rows, RowRole role) {
    for (size_t place = 0; place < rows->unsorted.count; place++) {
        const JointRow *row = &rows->unsorted.items[place];
        if (row->role == (int)role) {
            bool is_first_wall = rows->nodes.items[row->nodes[0]].inverse_mass == 0;
            append_with_child(rows, *row, row->nodes[role == ROW_ANCHOR && !is_first_wall]);
        }
    }
}

static void sort_rows(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    JointNode *nodes = rows->nodes.items;
    for (uint32_t place = 0; place < rows->unsorted.count; place++) {
        JointRow *row = &rows->unsorted.items[place];
        row->role = role_of(nodes, row);
        for (int side = 0; side < 2 && row->role == ROW_BRANCH; side++) {
            nodes[row->nodes[side]].tree_degree++;
            nodes[row->nodes[side]].tree_rows ^= place;
        }
    }
    append_role(rows, ROW_ANCHOR);
    peel_leaves(rows, &simulation->stack);
    rows->tree_count = rows->rows.count;
    append_role(rows, ROW_LOOP);
    rows->loop_end = rows->rows.count;
    append_role(rows, ROW_SPRING);
}

static void even_out_masses(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    JointNode *nodes = rows->nodes.items;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t index = rows->used_nodes.items[place];
        JointNode *node = &nodes[index];
        double share =
            1 / (LEAST_LINK_MASS * root_of(nodes, index)->heaviest * node->inverse_mass + DBL_MIN);
        if (node->joint_count > 1 && share < 1) {
            node->inverse_mass *= share;
            node->inverse_inertia *= share;
            simulation->solver.bodies.properties[index][0] = (float)node->inverse_mass;
        }
    }
    for (size_t place = 0; place < rows->tree_count; place++) {
        JointRow *row = &rows->rows.items[place];
        row->compliance = COMPLIANCE / root_of(nodes, row->nodes[1])->heaviest;
    }
}

bool joint_graph_build(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    const Joints *joints = &simulation->joints;
    size_t most_nodes = simulation->solver.bodies.count + joints->list.count;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        rows->nodes.items[rows->used_nodes.items[place]] = (JointNode){.joint_count = 0};
    }
    rows->rows.count = rows->unsorted.count = rows->used_nodes.count = rows->tree_count =
        rows->loop_end = 0;
    if (joints->list.count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(&rows->nodes, most_nodes) || !ARRAY_RESERVE(&rows->used_nodes, most_nodes) ||
        !ARRAY_RESERVE(&rows->rows, joints->list.count) ||
        !ARRAY_RESERVE(&rows->unsorted, joints->list.count)) {
        return false;
    }
    while (rows->nodes.count < most_nodes) {
        ARRAY_APPEND(&rows->nodes, (JointNode){.joint_count = 0});
    }
    for (Joint *joint = joints->list.items; joint < joints->list.items + joints->list.count;
         joint++) {
        if (is_solved(simulation, joint)) {
            ARRAY_APPEND(&rows->unsorted, row_of(simulation, joint));
        }
    }
    sort_rows(simulation);
    even_out_masses(simulation);
    return true;
}
