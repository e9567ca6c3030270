// The rules by which the bodies of one group act on the free bodies of another, and the sum of one
// force over all pairs of a source and a target, with a bounded amount of work for each body.
#pragma once

#include "core/force/source_discs.h"

// The caller lists the sources, and lists and sorts the targets. A zeroed value is empty.
typedef struct {
    ARRAY(ForceSource) sources;
    ForceTargets targets;
    const ForceKernel *kernel; // It is chosen at first use.
    uint64_t pairs;            // These two count the work, since the world was made.
    uint64_t exact_pairs;      // These were measured one at a time.
    SourceDiscs discs;         // These two are scratch.
    OutlineTable table;
} Summation;

typedef struct {
    uint32_t target; // These are groups, or ANY_GROUP.
    uint32_t source;
    bool is_on; // A rule that is off makes an exception to an earlier and wider one.
    Force force;
} ForceRule;

// A zeroed value has no rules.
typedef struct {
    ARRAY(ForceRule) rules; // oldest first
    uint64_t revision;      // of the sources, when the sleeping bodies were last checked
    uint64_t next_revision;
    bool has_changed; // The rules have.
    Summation summation;
} ForceRules;

// Adds to the sums of the targets, for a step of so many seconds. Returns false when memory runs
// out.
bool force_sum_add(Summation *sum, const Force *force, const Torus *torus, const Space *space,
                   double seconds);

void force_sum_free(Summation *sum);
