// Two bodies and the one contact between them: what [collide] and [collide~] keep. Times are in
// milliseconds and never run backward. Nothing here allocates.
#pragma once

#include "core/world/contact.h"
#include "core/world/motion.h"

typedef enum { SIDE_A, SIDE_B } Side;

typedef struct {
    BodyKey key;
    Geometry *geometry; // NULL while this side is missing
    Motion motion;
    MotionHistory history;
    Rotation rotation; // of the latest pose
    bool is_fresh;     // moved since the last test
} Partner;

// A zeroed one is empty. The owner sets `rules` directly.
typedef struct {
    ContactRules rules;
    Partner partners[2];
    bool is_open;
    double began;
    double tested;     // the time of the last test
    bool approximated; // some test ran out of its work budget
} Couple;

// What one call has to say, in order.
typedef struct {
    int count;
    Event events[3];
} CoupleEvents;

static inline Placed partner_placed(const Partner *partner) {
    return (Placed){partner->geometry, {partner->motion.latest.pose.position, partner->rotation}};
}

static inline bool couple_is_complete(const Couple *couple) {
    return couple->partners[SIDE_A].geometry && couple->partners[SIDE_B].geometry;
}

// Retains the geometry. A new name or id makes a new body, and ends an open contact.
CoupleEvents couple_set_shape(Couple *couple, Side side, BodyKey key, Geometry *geometry, Pose pose,
                              double now);

// Moves a side that is present, as a signal does: its velocity is that since its last change,
// however recent.
void couple_set_sample(Couple *couple, Side side, Pose pose, double now);

// If this side is selected, its next move has no speed and no sweep.
void couple_jump(Couple *couple, Side side, BodyKey selector);

// If this side is selected it goes missing, which ends an open contact.
CoupleEvents couple_remove(Couple *couple, Side side, BodyKey selector, double now);

// Ends an open contact. If the shapes still touch, it begins again at the next test.
CoupleEvents couple_flush(Couple *couple, double now);

// Tests a complete couple. Gives `begin`; `stay`; `apart`; `end apart`; or, when sweeping,
// `begin end apart`. `gap` is the gap as the shapes stand now.
CoupleEvents couple_test(Couple *couple, double now, double *gap);

void couple_free(Couple *couple);
