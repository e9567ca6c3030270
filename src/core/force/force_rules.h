// The rules by which the bodies of one group act on the free bodies of another, from a distance.
#pragma once

#include "core/broad_phase/multilevel_grid.h"
#include "core/force/nearest_edges.h"
#include "core/rigid/rigid_body.h"

typedef enum { FORCE_ATTRACT, FORCE_ORBIT, FORCE_WIND } ForceKind;

typedef struct {
    ForceKind kind;
    double strength; // G, GM, or the rate of a wind
    double range;
    Vector velocity; // of a wind
} Force;

typedef struct {
    uint32_t target; // These are groups, or ANY_GROUP.
    uint32_t source;
    bool is_on; // A rule that is off makes an exception to an earlier and wider one.
    Force force;
} ForceRule;

typedef struct {
    Placed placed;
    Vector center; // This is its centroid for an orbit, and otherwise the middle of its bounds.
    Vector local_center; // in the geometry's frame
    uint32_t slot;
} ForceSource;

// A free body, where it will be in the middle of the step.
typedef struct {
    Vector center;
    ForceSum sum;
    const RigidBody *body; // This is NULL if the body counts as a disc.
    float radius;
    uint32_t slot;
} ForceTarget;

// A zeroed value has no rules.
typedef struct {
    ARRAY(ForceRule) rules; // oldest first
    uint64_t revision;      // of the sources, when the sleeping bodies were last checked
    uint64_t next_revision;
    bool has_changed; // The rules have.

    // These are scratch.
    ARRAY(ForceSource) sources;
    ARRAY(ForceTarget) targets;
    ARRAY(Circle) source_circles; // The `slot` of these is a place in `sources`,
    ARRAY(Circle) target_circles; // and of these a place in `targets`.
    double largest_target;
    PointTree source_tree; // These two are built on demand, and are empty until then.
    PointTree target_tree;
    NearestEdges nearest_edges;
    MultilevelGrid grid;
    SlotPairs pairs;
} ForceRules;
