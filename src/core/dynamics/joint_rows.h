// The joints of one epoch, as the joint solver has them. Nodes are indexed like the solver's
// bodies.
#pragma once

#include "core/dynamics/joint.h"

// A velocity or an impulse: x, y and rotation.
typedef struct {
    double x;
    double y;
    double turn;
} Triple;

typedef struct {
    Triple velocity;
    Triple mobility[3]; // The inverse of its inertia, with the joints that have been eliminated.
    double inverse_mass;
    double inverse_inertia;
    // Under a high tension a light body gets more inertia, and keeps these shares of its mobility.
    double mass_share;
    double inertia_share;
    double heaviest;    // This is the greatest mass in its tree.
    double spring_load; // The sum of its springs' squared frequencies, times the substep's square.
    uint32_t set;       // Its parent in a disjoint set.
    uint32_t joint_count;
    uint32_t tree_degree;
    uint32_t tree_rows; // The exclusive or of the rows that are left, which gives the last one.
} JointNode;

// One or two constraints between a child, which is eliminated first, and its parent.
typedef struct {
    uint32_t nodes[2]; // the child's and the parent's
    JointKind kind;
    int role;
    bool is_reversed; // The child is the joint's first body.
    bool is_active;   // A rope is not while it is slack.
    Joint *joint;
    Vector start_arms[2];
    Vector start_offset; // from the child's anchor to the parent's
    double length;       // A pin takes the size of its bodies.
    double compliance;

    Vector arms[2];
    double inverse_distance;
    double errors[2];
    Triple jacobians[2][2]; // by body, then by constraint
    Triple gains[2][2];
    double inverse[3]; // of the child's side of the effective mass matrix
    double targets[2];
    double impulses[2];
} JointRow;

typedef struct {
    ARRAY(JointNode) nodes;
    ARRAY(uint32_t) used_nodes;
    ARRAY(JointRow) rows; // The tree's come in the order of elimination, then loops', then springs.
    ARRAY(JointRow) unsorted;
    size_t tree_count;
    size_t loop_end;
} JointRows;

static inline void joint_rows_free(JointRows *rows) {
    ARRAY_FREE(&rows->nodes);
    ARRAY_FREE(&rows->used_nodes);
    ARRAY_FREE(&rows->rows);
    ARRAY_FREE(&rows->unsorted);
}
