// Everything that the dynamics may use during one step. The world fills it in, so that this folder
// never sees a World. Poses are read and written only through the accessors in bodies.h.
#pragma once

#include "core/body/contact_changes.h"
#include "core/body/contact_set.h"
#include "core/dynamics/dynamic_body.h"

typedef struct Trajectories Trajectories;
typedef struct ImpactLoop ImpactLoop;

typedef struct {
    Bodies *bodies;
    DynamicBodies *dynamic_bodies;
    ContactSet *contacts;
    ContactChanges *changes;
    Trajectories *trajectories;
    ImpactLoop *impacts;
    ContactRules rules;
    Vector gravity;
    double start; // the time of the previous step
    double now;
    double seconds; // the length of the step
} StepContext;
