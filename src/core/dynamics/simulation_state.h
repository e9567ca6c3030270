// The data that the phases of the simulation share. epochs.c says how they fit together.
#pragma once

#include "core/broad_phase/neighbor_list.h"
#include "core/contact/contact_changes.h"
#include "core/contact/contact_set.h"
#include "core/dynamics/work.h"
#include "core/force/force_sum.h"
#include "core/manifold/manifold.h"
#include "core/rigid/rigid_body.h"
#include "core/solver/contact_solver.h"
#include "core/solver/joint_rows.h"

// A step of fewer seconds than this counts as taking no time.
#define SHORTEST_STEP 1e-9

enum { EPOCH_SUBSTEPS = 4 };

// What the world tells the simulation about one step. A long step is played in several pieces.
typedef struct {
    ContactRules rules;
    Vector gravity;
    // These three are in the caller's milliseconds.
    double start;
    double end;
    double now;     // the end of the whole step
    double seconds; // from `start` to `end`, in the world's own time; 0 during a pause
    double timescale;
    // Converts the velocity of a body that messages move to the world's time. It is 0 while the
    // world is paused, and in the later pieces of a long step.
    double pose_speed_factor;
    bool lists_all_hits; // Otherwise `hits` has only those that begin a contact.
} StepContext;

typedef struct {
    uint64_t groups; // This is 1 more than their key, so a zeroed rule is for no groups.
    PairResponse response;
    RowMaterial material;
} PairRule;

typedef enum {
    NEAR_DISCS,
    NEAR_CONVEX,  // Its manifold has been found by SIMD.
    NEAR_CONCAVE, // So has that of its hulls.
    NEAR_OTHER,
    NEAR_KINDS
} NearKind;

// A solid pair that may touch in this epoch.
typedef struct {
    ConvexPair bodies;
    uint64_t key;
    NearKind kind;
    uint32_t manifold;
} NearPair;

// A solid pair with an awake body that is near enough to matter, or whose contact is open.
typedef struct {
    RowInput row; // This is the whole row of two discs. Any other pair has no use for its `warm`.
    uint64_t key;
    uint32_t a; // This is the smaller body. Two discs keep the order of their slots.
    uint32_t b;
    union {
        uint32_t disc_row;
        uint32_t first_memory; // Any other pair has `count` memories,
    };
    uint32_t first_manifold; // and as many manifolds.
    uint32_t begin;          // This is its change in this step, which a harder hit may replace.
    float scale;
    float gap;
    float force;
    uint8_t count;
    bool is_discs;
    bool is_crowded;
    bool is_open;
    bool touches;
    bool trembles;      // B morphs, so its outline may be as noisy as a camera.
    bool is_separating; // It overlaps, and is being moved apart with no speed added.
} SolidPair;

// The pairs are sorted by key, so no result depends on the order that the broad phase gives.
typedef struct {
    ARRAY(SolidPair) pairs;
    ARRAY(ManifoldMemory) memories;
} PairTable;

typedef struct {
    SlotPair pair;
    double time;
    Vector point;
    Vector normal; // from A toward B
    double gap;
    double speed;
    double slide;
    double impulse;
    Vector arms[2]; // from each body's position to the point
    double angles[2];
} SolidHit;

// A predicted hit in free flight.
typedef struct {
    double time;
    SlotPair pair;
    uint32_t hit_counts[2];
    uint32_t place; // The pair may be here in the table.
} Impact;

// A segment's path starts at fraction `from` of the step, and its unit of time is the whole step.
typedef struct {
    double from;
    double until;
    Path path;
    Velocity velocity; // at `from`
    Vector acceleration;
    uint32_t previous;
} TrajectorySegment;

// An awake body as it was at the start of the step.
typedef struct {
    uint32_t slot;
    bool was_crowded;
    bool was_buried;
    float agitation;
    int32_t crowding;
    Vector position;
    double angle;
} AwakeBody;

typedef enum { DISC_ROWS, FREE_ROWS, WALL_ROWS, ROW_KINDS } RowKind;

// The colours of a body's rows.
typedef struct {
    uint64_t masks[ROW_KINDS];
    uint32_t further; // It may also use this many of the colours that follow those in the masks.
} BodyColours;

typedef struct {
    uint32_t size;
    uint32_t next[2]; // the place of its next row: from the front, and from the back
} Colour;

// One of the solver's bodies, and the push of a heavy body that reaches it.
typedef struct {
    float mass; // A wall's is infinite.
    float push; // the heavy body's mass
    float direction[2];
    uint32_t source; // the heavy body
    uint32_t first_link;
    uint32_t next; // in the worklist
    bool is_listed;
    bool is_supported;
    float added_mass;
    float velocity[2]; // at the start of the epoch
} Squeeze;

typedef struct {
    uint32_t from;
    uint32_t to;
    uint32_t next; // of the same `from`
    float direction[2];
} SqueezeLink;

// A deep overlap of two of the solver's bodies. The gap is as if neither had moved.
typedef struct {
    uint32_t indexes[2];
    float direction[2];
    float gap;
} DeepOverlap;

enum { MOST_OBSTACLES = 16 };

typedef struct {
    uint32_t index; // among the solver's bodies
    Vector arm;
    Vector way;   // to the target
    double limit; // an acceleration
    bool is_jointed;
    int obstacle_count;
    Vector obstacles[MOST_OBSTACLES]; // the directions in which something is near
    double gaps[MOST_OBSTACLES];
} HandRow;

typedef struct {
    bool is_valid; // Whatever changes a pair's rule, or moves a body outside the solver, clears
                   // this.
    bool is_undisturbed; // Only the moves of their bodies could void the latest rows.
    double horizon;      // A body's margin is widened for so many seconds of its motion.
    size_t body_count;
    size_t guarded_count;
    SlotPairs others;
} RowReuse;

// Bodies whose acceleration is up to USUAL_WEIGHT times their scale need no shorter substeps.
enum { USUAL_WEIGHT = 220, MOST_STIFFENING = 4 };

// The bodies that start a step in a crowd.
typedef struct {
    int64_t count;
    int64_t weights; // the sum of their accelerations, each over its scale
    float agility;
    float scales;     // their sum
    double extent[2]; // the least and the greatest of their places across gravity
} CrowdLoad;

enum { CACHED_BODIES = 800, PREFETCH_DISTANCE = 10 };

enum { ROW_WORK = 4, CACHED_RULES = 64, PAIR_TABLES = 3 };

typedef ARRAY(NearPair) NearPairs;

typedef struct {
    // These belong to the world.
    Bodies *bodies;
    ContactSet *contacts;
    ContactChanges *changes;
    const Rules *filter;
    const Materials *materials;
    Morphs *morphs;
    BroadPhase *broad;
    const Space *space;

    // These last from step to step.
    ARRAY(RigidBody) rigid;   // An entry is valid if its body `has_rigid_body`.
    ARRAY(char) rigid_memory; // They lie in this, aligned.
    ARRAY(AwakeBody) awake;
    size_t dynamic_count;
    PairTable tables[PAIR_TABLES];
    PairTable *committed; // A search writes one of the other two, so that its step can fail.
    PairRule rules[CACHED_RULES];
    const SolverKernel *kernel;
    uint32_t epoch;
    uint32_t version;
    size_t step_count;
    bool has_new_roles; // A pair may have ceased to be solid.
    double since_sleep_check;
    int64_t epoch_cost; // of the latest
    int64_t step_cost;
    size_t hand_count;
    Joints joints;
    ForceRules forces;
    bool can_bounce; // Some pair has had a restitution.
    DynamicsWork work;
    bool has_crushed;
    RowReuse reuse;
    int held_stiffening; // A load called for this lately,
    double held_seconds; // and it is kept for so much longer.

    // These last for one step.
    StepContext step;
    double time_share; // Time dilation has multiplied the step's seconds and timescale by this.
    Problem *problem;
    bool is_running;
    bool has_failed;
    WorkBudget budget;
    int64_t allowance;     // What the budget has been given.
    int64_t reserved_work; // for the rest of this epoch's pairs, and for solving its rows
    uint32_t first_epoch;
    double epoch_start;
    double epoch_end;
    bool is_last_epoch;
    CrowdLoad load;
    bool has_fast_bodies; // at the start
    int stiffening;       // Each substep is divided into so many.
    int substeps;         // in this epoch
    size_t dirty_by_messages;
    size_t awake_before; // The others were woken in this step.
    int64_t saved_epoch_cost;
    bool was_undisturbed;
    size_t unique_others;           // So many of `others` come from one listing, and cannot repeat.
    size_t near_counts[NEAR_KINDS]; // That of NEAR_DISCS is not kept.
    bool lacks_faces; // Some body may slide onto an edge for which it has no manifold.
    size_t row_count;
    size_t crowded_pair_count;
    double excursion; // How far a body in flight has gone beyond its proxy.
    double agility;   // The most times its own size that a crowded body moves in a second.
    PairTable *table;
    ARRAY(PackedManifold) manifolds; // The first is for the rows that pad a batch.
    ARRAY(SolidHit) hits;
    Slots adopted;     // These contacts were open, and have joined the table.
    SlotPairs others;  // These candidates are not solid.
    SlotPairs guarded; // The A of these may reach the outline of the B.
    ARRAY(TrajectorySegment) segments;
    Slots crowd;

    // These are scratch.
    SlotPairs candidates[2];
    SlotPairs gathered;
    SlotPairs nearby;
    NearPairs near;
    Slots near_order; // The first of these are the places of the near pairs, sorted by key.
    ARRAY(ConvexPair) convex_pairs;
    ARRAY(ConvexBody) convex_bodies; // by slot
    Slots listed_pairs;              // These are places in the table.
    ARRAY(Impact) impacts;
    Slots stack;
    ARRAY(BodyColours) body_colours;
    ARRAY(Colour) colours;
    ARRAY(Squeeze) squeezes;
    ARRAY(SqueezeLink) squeeze_links;
    ARRAY(DeepOverlap) overlaps;
    ARRAY(HandRow) hand_rows;
    JointRows joint_rows;
    ARRAY(Floats) solver_bodies;
    ARRAY(bool) are_loaded;        // Whether a contact presses on each of the solver's bodies.
    ARRAY(RowInput) manifold_rows; // There is one for each of the table's memories.
    ARRAY(const RowInput *) row_inputs;
    ARRAY(RowOutput) row_outputs;
    ARRAY(char) batches;
    ARRAY(bool) ends_colour;
    SolverData solver;
} Simulation;

// Passes on the result of an allocation. Once one has failed, the step is abandoned at its end.
static inline bool allocated(Simulation *simulation, bool succeeded) {
    if (!succeeded && !simulation->has_failed) {
        simulation->has_failed = !FAIL_MEMORY(simulation->problem);
    }
    return succeeded;
}

static inline RigidBody *rigid_at(const Simulation *simulation, uint32_t slot) {
    assert(simulation->bodies->records.items[slot].has_rigid_body);
    return &simulation->rigid.items[slot];
}

static inline uint32_t slot_of(const Simulation *simulation, const RigidBody *body) {
    return (uint32_t)(body - simulation->rigid.items);
}

// What a pass over the awake bodies reads of the simulation. No store can change a local copy, so
// the compiler keeps it in registers.
typedef struct {
    AwakeBody *awake;
    RigidBody *rigid;
    size_t count;
    size_t prefetched; // This is 0 if the bodies fit in the cache, and otherwise their count.
} AwakePass;

static inline AwakePass awake_pass(const Simulation *simulation) {
    size_t count = simulation->awake.count;
    return (AwakePass){simulation->awake.items, simulation->rigid.items, count,
                       count > CACHED_BODIES ? count : 0};
}

// The bodies of a large world do not fit in the cache, and lie too far apart for the hardware
// prefetcher. So a pass asks for the lines that it will need of a later one. Each bit of `lines`
// stands for one line of a RigidBody.
WIDE_INLINE void prefetch_awake(AwakePass pass, size_t place, unsigned lines) {
    if (place < pass.prefetched) {
        const char *body = (const char *)&pass.rigid[pass.awake[place].slot];
#pragma GCC unroll 16
        for (size_t line = 0; line < sizeof(RigidBody) / CACHE_LINE; line++) {
            if (lines >> line & 1) {
                __builtin_prefetch(body + line * CACHE_LINE, 1);
            }
        }
    }
}

#define LINE_OF(field) (1U << offsetof(RigidBody, field) / CACHE_LINE)

static inline const Torus *torus_of(const Simulation *simulation) {
    return &simulation->step.rules.torus;
}

// The offset from one point to the nearest copy of another.
static inline Vector offset_between(const Simulation *simulation, Vector from, Vector to) {
    return torus_shortest(torus_of(simulation), vector_subtract(to, from));
}

// A pause is played as a step of one second in which only the bodies that messages moved travel.
static inline bool is_paused(const Simulation *simulation) {
    return simulation->step.seconds == 0;
}

static inline double step_length(const Simulation *simulation) {
    return is_paused(simulation) ? 1 : simulation->step.seconds;
}

// The solver and the events need the rest of the budget, so from here on fewer places are listed.
static inline bool is_short_of_work(const Simulation *simulation) {
    return simulation->budget.left < simulation->reserved_work;
}

static inline float substep_length(const Simulation *simulation) {
    return (float)((simulation->epoch_end - simulation->epoch_start) / simulation->substeps);
}

static inline bool is_jointed(const Simulation *simulation, uint32_t slot) {
    return joints_first_link(&simulation->joints, slot) != NO_INDEX;
}

static inline SolidPair *table_end(const PairTable *table) {
    return table->pairs.count > 0 ? table->pairs.items + table->pairs.count : table->pairs.items;
}

static inline ManifoldMemory *pair_memories(const Simulation *simulation, const SolidPair *pair) {
    assert(!pair->is_discs && pair->count > 0);
    return &simulation->table->memories.items[pair->first_memory];
}

// The normal from A toward B, of one of a pair's manifolds.
static inline Vector pair_direction(const Simulation *simulation, const SolidPair *pair,
                                    int index) {
    if (pair->is_discs) {
        return vector_unit((Vector){-pair->row.offset[0], -pair->row.offset[1]}, (Vector){1, 0});
    }
    const float *direction = pair_memories(simulation, pair)[index].direction;
    return (Vector){direction[0], direction[1]};
}

// Finds the root of a body's disjoint set, by path halving.
static inline RigidBody *set_root(const Simulation *simulation, RigidBody *body) {
    RigidBody *all = simulation->rigid.items;
    do {
        body->parent = all[body->parent].parent;
        body = &all[body->parent];
    } while (&all[body->parent] != body);
    return body;
}
