// Lists the sources that act on one batch of targets, as discs. Where they are too many, distant
// ones are lumped together (Barnes and Hut).
#pragma once

#include "core/force/force_kernel.h"

// A zeroed value is empty.
typedef struct {
    ARRAY(SourceDisc) discs;
    PointTree tree;          // The `slot` of a circle is a place in `discs`.
    ARRAY(SourceDisc) lumps; // One for each node of the tree. They are made on demand.
    ARRAY(const PointNode *) queue;
    ARRAY(const SourceDisc *) listed;
} SourceDiscs;

SourceDisc source_disc_from(const Force *force, const ForceSource *source);

// Empties the list, and makes room for so many. Returns false when memory runs out.
bool source_discs_reset(SourceDiscs *sources, size_t most);

void source_discs_add(SourceDiscs *sources, SourceDisc disc);

// Call this once all have been added. There must be some.
void source_discs_sort(SourceDiscs *sources);

// Fills `listed`. If more than `allowed` sources are in reach, distant ones are lumped, and near
// ones too if the list would still be longer than that.
void source_discs_list(SourceDiscs *sources, const ForceJob *job, size_t allowed);

void source_discs_free(SourceDiscs *sources);
