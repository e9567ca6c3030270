// The joints of one epoch, as the joint solver has them. A row joins a child to a parent, and nodes
// are indexed like the solver's bodies.
#pragma once

#include "core/rigid/joint.h"
#include "core/rigid/rigid_body.h"
#include "core/solver/contact_solver.h"

// Rows are solved in this order. Anchors and branches make up the trees.
typedef enum { ROLE_ANCHOR, ROLE_BRANCH, ROLE_LOOP, ROLE_SPRING } JointRole;

// The kernel reads and writes four floats at a time. Pairs of values are the child's, then the
// parent's. A row of zeros pads a batch.
typedef struct {
    int32_t nodes[2];
    float offset[2]; // from the child's anchor to the parent's
    float arms[2][2];
    float inverse_masses[2];
    float inverse_inertias[2];
    float reaches[2]; // A tension gives a body this many times itself as a stiffness in turning.
    float length;
    float size; // The length or, if that is less, the size of its smaller free body.
    int32_t kind;
    float load;             // The mass of all the bodies in its mechanism.
    float spring_stiffness; // These two are impulses, for each unit of length and of speed.
    float spring_damping;
    float impulse[2]; // on the parent, in one substep
    float tension;    // as an impulse
    float work;       // The energy that it has given to the bodies in this epoch.
    float strain;     // Its error at the end of the epoch, as a share of its size.
} JointRow;

typedef struct {
    Joint *joint;
    uint32_t ends[2]; // the nodes of its first and second bodies
    JointKind kind;
    JointRole role;
    bool is_reversed; // The child is the joint's first body.
    uint32_t nodes[2];
    uint32_t level; // No free body is in two rows of one level.
    uint32_t row;
} JointLink;

// A mechanism is a set of free bodies that pins, rods and ropes connect.
typedef struct {
    double mass;
    double heaviest;
    double work;
    bool is_jammed;
    double anchor_count;
    Vector velocity;
    double energy;
} Mechanism;

typedef struct {
    RigidBody *body; // NULL for the background
    uint32_t set;    // Its parent in a disjoint set, whose root has the mechanism.
    uint32_t joint_count;
    uint32_t tree_degree;
    uint32_t tree_links; // The exclusive or of the links that are left, which gives the last one.
    uint32_t next_leaf;  // in a queue, or 0
    uint32_t level;      // The first that is free for another row.
    float spring_load;   // The sum of its springs' squared frequencies, times the substep's square.
    float square_reach;  // from its pivot to its furthest anchor
    bool has_pin;
    Mechanism mechanism;
} JointNode;

// What the kernel works on. Each count of rows is a multiple of the width.
typedef struct {
    JointRow *rows;
    size_t tree_end;
    size_t loop_end;
    size_t count;
    void *batches; // This is aligned to BATCH_ALIGNMENT.
    const uint32_t *free_nodes;
    size_t free_node_count;
    // The inverse of each node's inertia, with the joints that have been eliminated.
    Floats *mobilities; // xx, xy, yy, and that of turning
    Floats *couplings; // x and y with turning; the stiffness in turning; the share of spin it keeps
    Floats *saved_velocities;
    bool has_arms; // Some joint can turn a body.
    bool has_tree_ropes;
} JointData;

typedef struct JointKernel {
    size_t lane_bytes;
    void (*prepare)(const SolverData *solver, const JointData *data);
    void (*solve)(const SolverData *solver, const JointData *data);
    void (*relax)(const SolverData *solver, const JointData *data);
    void (*finish)(const SolverData *solver, const JointData *data);
} JointKernel;

typedef struct {
    ARRAY(JointNode) nodes;
    ARRAY(uint32_t) used_nodes; // the free ones
    ARRAY(JointLink) unsorted;
    ARRAY(char) rows; // This holds the batches, the nodes' records and the rows of `data`.
    size_t level_count;
    size_t free_count;  // The links were ordered for so many free bodies,
    size_t width;       // and for this SIMD width.
    size_t row_ends[3]; // of the trees, the loops and the springs
    JointData data;
} JointRows;

// The mechanism of a free node.
static inline Mechanism *mechanism_of(const JointRows *rows, uint32_t node) {
    return &rows->nodes.items[rows->nodes.items[node].set].mechanism;
}
