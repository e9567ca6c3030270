#include "core/contact/pair_tracker.h"

static void add_end(PairTracker *tracker, double moment, PairEvents *said) {
    tracker->is_open = false;
    said->events[said->count++] = contact_end_event(
        tracker->bodies[SIDE_A].key, tracker->bodies[SIDE_B].key, moment - tracker->began);
}

static void add_event(const PairTracker *tracker, EventKind kind, const ContactPoint *touch,
                      double now, PairEvents *said) {
    const TrackedBody *a = &tracker->bodies[SIDE_A];
    const TrackedBody *b = &tracker->bodies[SIDE_B];
    const Torus *torus = &tracker->rules.torus;
    double speed =
        contact_closing_speed(touch, motion_velocity(&a->motion, torus, a->is_fresh, now),
                              motion_velocity(&b->motion, torus, b->is_fresh, now));
    said->events[said->count++] = contact_event(kind, a->key, b->key, touch, speed);
}

PairEvents pair_tracker_flush(PairTracker *tracker, double now) {
    PairEvents said = {0};
    if (tracker->is_open) {
        add_end(tracker, now, &said);
    }
    return said;
}

PairEvents pair_tracker_set_shape(PairTracker *tracker, Side side, BodyKey key, Geometry *geometry,
                                  Pose pose, double now) {
    TrackedBody *partner = &tracker->bodies[side];
    PairEvents said = {0};
    if (partner->geometry && key_equal(partner->key, key)) {
        motion_move(&partner->motion, &partner->history, (TimedPose){pose, now});
        if (!geometry_equal(partner->geometry, geometry)) {
            motion_forget_tested(&partner->history);
        }
    } else {
        said = pair_tracker_flush(tracker, now);
        motion_start(&partner->motion, &partner->history, (TimedPose){pose, now});
        motion_forget_tested(&partner->history);
    }
    geometry_retain(geometry);
    geometry_release(partner->geometry);
    partner->geometry = geometry;
    partner->key = key;
    partner->rotation = rotation_from_degrees(pose.angle);
    partner->is_fresh = true;
    return said;
}

void pair_tracker_set_sample(PairTracker *tracker, Side side, Pose pose, double now) {
    TrackedBody *partner = &tracker->bodies[side];
    if (pose.angle != partner->motion.latest.pose.angle) {
        partner->rotation = rotation_from_degrees(pose.angle);
    }
    if (motion_will_jump(&partner->motion) || now <= partner->motion.latest.time) {
        motion_move_irregularly(&partner->motion, &partner->history, (TimedPose){pose, now});
    } else {
        motion_advance(&partner->motion, (TimedPose){pose, now});
    }
    partner->is_fresh = true;
}

static bool is_selected(const TrackedBody *partner, BodyKey selector) {
    return partner->geometry && key_selects(selector, partner->key);
}

void pair_tracker_jump(PairTracker *tracker, Side side, BodyKey selector) {
    if (is_selected(&tracker->bodies[side], selector)) {
        motion_jump(&tracker->bodies[side].motion);
    }
}

PairEvents pair_tracker_remove(PairTracker *tracker, Side side, BodyKey selector, double now) {
    TrackedBody *partner = &tracker->bodies[side];
    if (!is_selected(partner, selector)) {
        return (PairEvents){0};
    }
    geometry_release(partner->geometry);
    partner->geometry = NULL;
    return pair_tracker_flush(tracker, now);
}

static void test_standing(PairTracker *tracker, const ContactPoint *touch, double now,
                          PairEvents *said) {
    Placed a = tracked_body_placed(&tracker->bodies[SIDE_A]);
    Placed b = tracked_body_placed(&tracker->bodies[SIDE_B]);
    bool exist = a.geometry->form != FORM_EMPTY && b.geometry->form != FORM_EMPTY;
    bool touches = exist && (touch->gap <= contact_threshold(&tracker->rules, tracker->is_open) ||
                             touch->gap <= pair_tolerance(a, b));
    if (touches && !tracker->is_open) {
        tracker->is_open = true;
        tracker->began = now;
        add_event(tracker, EVENT_BEGIN, touch, now, said);
    } else if (!touches && tracker->is_open) {
        add_end(tracker, now, said);
    }
}

static void test_swept(PairTracker *tracker, double now, PairEvents *said) {
    Path paths[2];
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        const TrackedBody *partner = &tracker->bodies[side];
        paths[side] = motion_path(&partner->motion, &partner->history, partner->geometry,
                                  &tracker->rules.torus);
    }
    ContactChange change =
        contact_follow(&tracker->rules, &paths[SIDE_A], &paths[SIDE_B], tracker->is_open);
    tracker->approximated |= change.approximate;
    if (change.begins) {
        tracker->is_open = true;
        tracker->began = contact_moment(tracker->tested, now, change.first.fraction);
        add_event(tracker, EVENT_BEGIN, &change.first.contact, now, said);
    }
    if (change.ends) {
        add_end(tracker, contact_moment(tracker->tested, now, change.end_fraction), said);
    }
}

PairEvents pair_tracker_test(PairTracker *tracker, double now, double *gap) {
    ContactPoint touch =
        pair_measure(tracked_body_placed(&tracker->bodies[SIDE_A]),
                     tracked_body_placed(&tracker->bodies[SIDE_B]), &tracker->rules.torus);
    // Left uncleared, as this runs at every sample.
    PairEvents said;
    said.count = 0;
    if (tracker->rules.sweep) {
        test_swept(tracker, now, &said);
    } else {
        test_standing(tracker, &touch, now, &said);
    }
    if (!tracker->is_open || said.count == 0) {
        add_event(tracker, tracker->is_open ? EVENT_STAY : EVENT_APART, &touch, now, &said);
    }
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        motion_mark_tested(&tracker->bodies[side].motion, &tracker->bodies[side].history);
        tracker->bodies[side].is_fresh = false;
    }
    tracker->tested = now;
    tracker->approximated |= touch.approximate;
    *gap = touch.gap;
    return said;
}

void pair_tracker_free(PairTracker *tracker) {
    geometry_release(tracker->bodies[SIDE_A].geometry);
    geometry_release(tracker->bodies[SIDE_B].geometry);
    *tracker = (PairTracker){0};
}
