// Tracks two bodies and the contact between them, for [collide] and [collide~]. Times are in
// milliseconds and never run backward. Nothing here allocates.
#pragma once

#include "core/body/pose_history.h"
#include "core/contact/contact.h"

typedef enum { SIDE_A, SIDE_B } PairSide;

typedef struct {
    BodyKey key;
    Geometry *geometry; // NULL while this side is missing
    Motion motion;
    MotionHistory history;
    Rotation rotation; // of the latest pose
    bool is_fresh;     // moved since the last test
} TrackedBody;

// A zeroed tracker is empty. Its owner sets the first three members directly.
typedef struct {
    ContactRules rules;
    EventFields begin_fields;
    EventFields other_fields; // of `stay` and `apart`
    TrackedBody bodies[2];
    bool is_open;
    double began;
    double tested;     // the time of the last test
    bool approximated; // some test ran out of its work budget
} PairTracker;

// The events that one call produces, in order.
typedef struct {
    int count;
    Event events[3];
} PairEvents;

static inline Placed tracked_body_placed(const TrackedBody *body) {
    return (Placed){body->geometry, {body->motion.latest.pose.position, body->rotation}};
}

static inline bool pair_tracker_is_complete(const PairTracker *tracker) {
    return tracker->bodies[SIDE_A].geometry && tracker->bodies[SIDE_B].geometry;
}

// Retains the geometry. A new name or id makes a new body, and ends an open contact.
PairEvents pair_tracker_set_shape(PairTracker *tracker, PairSide side, BodyKey key,
                                  Geometry *geometry, Pose pose, double now);

// Moves a side that is present to one sample of a signal. The velocity comes from the previous
// pose, however recent that is.
void pair_tracker_set_sample(PairTracker *tracker, PairSide side, Pose pose, double now);

// If this side is selected, its next move has no speed and no sweep.
void pair_tracker_jump(PairTracker *tracker, PairSide side, BodyKey selector);

// Removes this side's body if it is selected, which ends an open contact.
PairEvents pair_tracker_remove(PairTracker *tracker, PairSide side, BodyKey selector, double now);

// Ends an open contact. If the shapes still touch, it begins again at the next test.
PairEvents pair_tracker_flush(PairTracker *tracker, double now);

// Tests a tracker that has both bodies. The events are `begin`, `stay`, `apart`, `end apart` or,
// when sweeping, `begin end apart`. `gap` receives the gap at the latest poses. If it is NULL, the
// test is faster and makes no `stay` or `apart`.
PairEvents pair_tracker_test(PairTracker *tracker, double now, double *gap);

void pair_tracker_free(PairTracker *tracker);
