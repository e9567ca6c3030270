// Everything that the dynamics may use during one step. The world fills it in, so that this folder
// never sees a World. Poses are read and written only through the accessors in bodies.h.
#pragma once

#include "core/body/contact_changes.h"
#include "core/body/contact_set.h"
#include "core/broad_phase/neighbor_list.h"
#include "core/dynamics/dynamic_body.h"
#include "core/dynamics/materials.h"
#include "core/dynamics/morph.h"

typedef struct Simulation Simulation;

// A step that takes no time is simulated as one of this many seconds. Nothing falls or travels in
// it, but walls that were moved still push bodies aside.
#define INSTANT 1e-30

typedef struct {
    Bodies *bodies;
    DynamicBodies *dynamic_bodies;
    ContactSet *contacts;
    ContactChanges *changes;
    const Rules *filter;
    const Materials *materials;
    Morphs *morphs;
    Simulation *simulation;

    const BroadPhase *broad;
    const Space *space;
    // Brings the broad phase up to date with the bodies' motion margins.
    bool (*update_proxies)(void *world, Problem *problem);
    void *world;

    ContactRules rules;
    Vector gravity;
    // A long step is played in pieces, each with a context of its own. These three are in the
    // caller's milliseconds.
    double start;
    double end;
    double now;     // the end of the whole step
    double seconds; // from `start` to `end`, in the world's own time
    double timescale;
    // Converts the velocity of a body that messages move to the world's time. It is 0 while the
    // world is paused, and in the later pieces of a long step.
    double pose_speed_factor;
} StepContext;

static inline bool step_is_instant(const StepContext *step) {
    return step->seconds == INSTANT;
}
