// What happened in one step of a world, in the detail that sound needs.
#pragma once

#include "core/body/body_key.h"
#include "core/shape/geometry.h"

// One of the two bodies of a recorded hit or contact.
typedef struct {
    BodyKey key;
    uint64_t serial;    // as in BodyState
    Geometry *geometry; // borrowed: retain it to keep it
    Vector place;       // of the contact, in the geometry's own frame
    double mass;        // INFINITY for a body that nothing can push
} RecordedBody;

// Every hit of solid bodies (also those that send no `begin`), and every begin of a pair that is
// not solid.
typedef struct {
    RecordedBody a, b;
    Vector point;   // in the world
    double time;    // its exact moment, in the caller's milliseconds, between `start` and `end`
    double speed;   // the closing speed, in the world's time
    double impulse; // 0 unless the pair is solid
} RecordedHit;

// Every solid contact that carries a force and has an awake body. Sleeping ones are left out.
typedef struct {
    RecordedBody a, b;
    Vector point;
    double force;   // the mean over the step
    double sliding; // the speed at which the surfaces rub
    double rolling; // the speed at which the contact rolls over the surfaces
} RecordedContact;

typedef struct {
    double start, end; // the time that was played, in the caller's milliseconds; a long step gives
                       // several records
    double step_start,
        step_end; // of the whole step. A hit is due at time + (step_end - step_start).
    double timescale;
    const RecordedHit *hits;
    size_t hit_count; // in no particular order
    const RecordedContact *contacts;
    size_t contact_count;
} StepRecord;

// Called inside every world_step (also when the record is empty), before any event is sent. It must
// not change the world. The record is only made while a world has observers.
typedef struct StepObserver {
    void (*on_step)(void *context, const StepRecord *record);
    void *context;
    struct StepObserver *next;
} StepObserver;
