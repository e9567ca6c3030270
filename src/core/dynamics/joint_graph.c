// Chooses the joints that the solver gets in an epoch, and the order in which it takes them.
//
// Kruskal's algorithm takes a spanning forest of the joints between free bodies, and peeling its
// leaves gives the order of elimination. A joint to a wall is always a leaf. The joints that would
// close a loop are left over. Level scheduling then groups the joints that can be solved side by
// side, and keeps the order of those that share a body, so the SIMD width changes no result.
#include "core/dynamics/joint_solver.h"

#include "core/dynamics/body_store.h"

static inline bool is_solved(Simulation *simulation, const Joint *joint) {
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

static inline uint32_t meet_end(Simulation *simulation, const Joint *joint, int side) {
    if (joint->slots[side] == NO_INDEX) {
        return 0;
    }
    RigidBody *body = store_meet(simulation, joint->slots[side]);
    uint32_t index = body->is_free ? body->index : solver_index(simulation, body);
    JointNode *node = &simulation->joint_rows.nodes.items[index];
    node->body = body;
    if (body->is_free) {
        node->square_reach = (float)greater(
            node->square_reach, vector_square(vector_subtract(joint->anchors[side], body->pivot)));
    }
    return index;
}

// Makes a link of each joint that is to be solved. Returns whether the graph is the same as before.
static bool list_links(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    size_t old_count = rows->unsorted.count;
    bool is_same = true;
    rows->unsorted.count = 0;
    for (size_t place = 0; place < simulation->joints.list.count; place++) {
        Joint *joint = &simulation->joints.list.items[place];
        if (!is_solved(simulation, joint)) {
            continue;
        }
        JointLink *link = &rows->unsorted.items[rows->unsorted.count++];
        uint32_t first = meet_end(simulation, joint, 0);
        uint32_t second = meet_end(simulation, joint, 1);
        is_same = is_same && rows->unsorted.count <= old_count && link->ends[0] == first &&
                  link->ends[1] == second && link->kind == joint->kind;
        link->joint = joint;
        link->kind = joint->kind;
        link->ends[0] = first;
        link->ends[1] = second;
    }
    return is_same && rows->unsorted.count == old_count;
}

static void use_node(JointRows *rows, uint32_t index, JointKind kind) {
    JointNode *node = &rows->nodes.items[index];
    if (index == 0 || index >= rows->free_count) {
        return;
    }
    if (node->joint_count++ == 0) {
        ARRAY_APPEND(&rows->used_nodes, index);
        node->set = index;
    }
    node->has_pin |= kind == JOINT_PIN;
}

static uint32_t root_of(JointNode *nodes, uint32_t index) {
    while (nodes[index].set != index) {
        nodes[index].set = nodes[nodes[index].set].set;
        index = nodes[index].set;
    }
    return index;
}

static JointRole role_of(JointNode *nodes, const JointLink *link) {
    if (link->kind == JOINT_SPRING) {
        return ROLE_SPRING;
    }
    if (!node_is_free(&nodes[link->nodes[0]]) || !node_is_free(&nodes[link->nodes[1]])) {
        return ROLE_ANCHOR;
    }
    uint32_t first = root_of(nodes, link->nodes[0]);
    uint32_t second = root_of(nodes, link->nodes[1]);
    nodes[second].set = first;
    return first == second ? ROLE_LOOP : ROLE_BRANCH;
}

static void make_child(JointLink *link, uint32_t child) {
    if (link->nodes[0] != child) {
        link->nodes[1] = link->nodes[0];
        link->nodes[0] = child;
        link->is_reversed = !link->is_reversed;
    }
}

// A wall is always the child. Otherwise the second body is, for now.
static void connect_link(JointRows *rows, uint32_t place) {
    JointNode *nodes = rows->nodes.items;
    JointLink *link = &rows->unsorted.items[place];
    for (int side = 0; side < 2; side++) {
        use_node(rows, link->ends[side], link->kind);
        link->nodes[1 - side] = link->ends[side];
    }
    link->is_reversed = false;
    make_child(link, link->nodes[!node_is_free(&nodes[link->nodes[1]])]);
    link->role = role_of(nodes, link);
    for (int side = 0; side < 2 && link->role == ROLE_BRANCH; side++) {
        nodes[link->nodes[side]].tree_degree++;
        nodes[link->nodes[side]].tree_links ^= place;
    }
}

static void schedule(JointRows *rows, Slots *levels, JointLink *link, uint32_t first_level) {
    JointNode *child = &rows->nodes.items[link->nodes[0]];
    JointNode *parent = &rows->nodes.items[link->nodes[1]];
    uint32_t level = child->level > parent->level ? child->level : parent->level;
    link->level = level > first_level ? level : first_level;
    child->level = node_is_free(child) ? link->level + 1 : 0;
    parent->level = link->level + 1;
    if (link->level == levels->count) {
        ARRAY_APPEND(levels, 0);
    }
    levels->items[link->level]++;
}

// Returns the end of the levels.
static uint32_t schedule_role(JointRows *rows, Slots *levels, JointRole role) {
    uint32_t first_level = (uint32_t)levels->count;
    for (size_t place = 0; place < rows->unsorted.count; place++) {
        if (rows->unsorted.items[place].role == role) {
            schedule(rows, levels, &rows->unsorted.items[place], first_level);
        }
    }
    return (uint32_t)levels->count;
}

// A chain is peeled from both ends, which halves the number of levels.
static void peel_leaves(JointRows *rows, Slots *levels) {
    JointNode *nodes = rows->nodes.items;
    uint32_t first = 0;
    uint32_t *last = &first;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        if (nodes[rows->used_nodes.items[place]].tree_degree == 1) {
            *last = rows->used_nodes.items[place];
            last = &nodes[*last].next_leaf;
        }
    }
    for (uint32_t child = first; child != 0; child = nodes[child].next_leaf) {
        if (nodes[child].tree_degree == 0) {
            continue;
        }
        JointLink *link = &rows->unsorted.items[nodes[child].tree_links];
        make_child(link, child);
        schedule(rows, levels, link, 0);
        JointNode *parent = &nodes[link->nodes[1]];
        nodes[child].tree_degree = 0;
        parent->tree_links ^= nodes[child].tree_links;
        if (--parent->tree_degree == 1) {
            *last = link->nodes[1];
            last = &parent->next_leaf;
        }
    }
}

// Gives each level its first row, and returns where they end.
static size_t lay_out(Slots *levels, uint32_t from, uint32_t to, size_t first, size_t width) {
    for (uint32_t level = from; level < to; level++) {
        size_t size = levels->items[level];
        levels->items[level] = (uint32_t)first;
        first += (size + width - 1) & ~(width - 1);
    }
    return first;
}

static void assign_rows(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    size_t width = rows->width;
    Slots *levels = &simulation->stack; // The size of each, and later its next row.
    levels->count = 0;
    schedule_role(rows, levels, ROLE_ANCHOR);
    peel_leaves(rows, levels);
    uint32_t tree_end = (uint32_t)levels->count;
    uint32_t loop_end = schedule_role(rows, levels, ROLE_LOOP);
    uint32_t end = schedule_role(rows, levels, ROLE_SPRING);
    rows->level_count = end;
    rows->row_ends[0] = lay_out(levels, 0, tree_end, 0, width);
    rows->row_ends[1] = lay_out(levels, tree_end, loop_end, rows->row_ends[0], width);
    rows->row_ends[2] = lay_out(levels, loop_end, end, rows->row_ends[1], width);
    for (size_t place = 0; place < rows->unsorted.count; place++) {
        rows->unsorted.items[place].row = levels->items[rows->unsorted.items[place].level]++;
    }
}

static void order_links(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    JointNode *nodes = rows->nodes.items;
    rows->free_count = simulation->solver.bodies.free_count;
    rows->width = simulation->kernel->width;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        JointNode *node = &nodes[rows->used_nodes.items[place]];
        *node = (JointNode){.body = node->body, .square_reach = node->square_reach};
    }
    rows->used_nodes.count = 0;
    for (uint32_t place = 0; place < rows->unsorted.count; place++) {
        connect_link(rows, place);
    }
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        nodes[rows->used_nodes.items[place]].set = root_of(nodes, rows->used_nodes.items[place]);
    }
    assign_rows(simulation);
}

bool joint_graph_order(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    const Joints *joints = &simulation->joints;
    size_t free_count = simulation->solver.bodies.free_count;
    size_t most_nodes = simulation->solver.bodies.count + joints->list.count;
    if (!ARRAY_RESERVE(&rows->nodes, most_nodes) || !ARRAY_RESERVE(&rows->used_nodes, free_count) ||
        !ARRAY_RESERVE(&rows->unsorted, joints->list.count) ||
        !ARRAY_RESERVE(&simulation->stack, joints->list.count)) {
        return false;
    }
    while (rows->nodes.count < most_nodes) {
        ARRAY_APPEND(&rows->nodes, (JointNode){.body = NULL});
    }
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        JointNode *node = &rows->nodes.items[rows->used_nodes.items[place]];
        node->square_reach = node->spring_load = 0;
        node->mechanism = (Mechanism){.mass = 0};
    }
    if (!list_links(simulation) || free_count != rows->free_count ||
        simulation->kernel->width != rows->width) {
        order_links(simulation);
    }
    rows->data.tree_end = rows->row_ends[0];
    rows->data.loop_end = rows->row_ends[1];
    rows->data.count = rows->row_ends[2];
    return true;
}
