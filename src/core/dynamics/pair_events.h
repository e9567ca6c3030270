// Turns the hits of solid pairs into begins and ends, and moves their contacts between the world's
// set and the table of awake pairs.
#pragma once

#include "core/dynamics/pair_geometry.h"

// These are shares of the pair's scale.
#define BEGIN_GAP 1e-4
#define END_GAP 0.03
#define TREMOR_GAP 0.3

typedef enum {
    HIT_AGAIN,     // It is at a place where the pair already touches.
    HIT_ELSEWHERE, // It renews a contact that is open.
} HitPlace;

// Two places whose normals have at least this cosine may be the same.
#define SAME_DIRECTION 0.94

// Whether a point of A, with a normal toward B, is near one that is remembered as touching.
bool is_touching_place(const ManifoldMemory *memories, int count, Vector arm, Vector direction,
                       double scale);

// This is point_motion, but for parallel faces its place is the middle of their span.
PointMotion contact_motion(const Simulation *simulation, const PairFrame *frame,
                           const Manifold *manifold, int point);

// Describes a hit at a point, which is given from A's pivot.
SolidHit hit_at(const Simulation *simulation, const PairFrame *frame, Vector arm_a, Vector arm_b,
                Vector normal, double gap);

// Reports a hit. If it `may_be_replaced`, a harder one in the same step takes its place.
void pair_hit(Simulation *simulation, SolidPair *pair, const SolidHit *hit, HitPlace place,
              bool may_be_replaced);

// Reports that the pair touches, although no motion led to that.
void pair_begin_at_rest(Simulation *simulation, SolidPair *pair, const PairFrame *frame,
                        const Manifold *manifold);

// Ends the pair's contact, at the moment of its begin if that may still be replaced.
void pair_end(Simulation *simulation, SolidPair *pair, double time);

// Starts an entry for a pair that was not in the table. Its contact may be open already, and then
// this returns what it remembers, if anything.
const ContactMemory *pair_start(Simulation *simulation, SlotPair slots, SolidPair *pair);

// Returns the place of the first pair whose key is not less than this.
size_t table_place(const PairTable *table, uint64_t key);

// Returns NULL if the pair is not in the table.
SolidPair *table_find(const PairTable *table, SlotPair slots);

// Undoes the begins and ends that a failed step has marked in the committed table.
void table_restore(Simulation *simulation);

// Takes pairs out of the committed table, and leaves their open contacts to the world's set: all of
// them, or those whose bodies have fallen asleep.
void table_park(Simulation *simulation, bool parks_all);

// A contact counts as touching up to this gap. An open one gets more room, so that a body that
// rolls, rides or trembles is silent. The arrays take the place of unpredictable branches.
static inline float touching_gap(const SolidPair *pair, float scale, float release) {
    static const float shares[] = {BEGIN_GAP, END_GAP, BEGIN_GAP, TREMOR_GAP};
    float gap = shares[(size_t)pair->is_open + 2 * (size_t)pair->trembles] * scale;
    return greater_float(gap, (const float[]){0, release}[pair->is_open]);
}

static inline float release_of(const Simulation *simulation) {
    return (float)simulation->step.rules.release;
}

// A contact ends only with the step, so that one that parts for a single epoch stays silent.
static inline void pair_end_if_parted(Simulation *simulation, SolidPair *pair) {
    if (simulation->is_last_epoch && pair->is_open && !pair->touches) {
        pair_end(simulation, pair, simulation->epoch_end);
    }
}

// Whether the pair has a point, in a manifold that has just been found, that is touching by that
// measure.
bool pair_measure_touch(Simulation *simulation, SolidPair *pair, double time);

// Describes where a pair that carries a force touches at the end of the step, and how fast it
// slides and rolls there.
SolidHit pair_persistent_contact(const Simulation *simulation, const SolidPair *pair,
                                 double *rolling);
