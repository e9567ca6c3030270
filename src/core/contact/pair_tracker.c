// Tests one pair of bodies, discretely or by sweeping, and turns the result into events.
#include "core/contact/pair_tracker.h"

#include "core/contact/contact_report.h"

static void add_event(const PairTracker *tracker, EventKind kind, const ContactPoint *touch,
                      double now, PairEvents *output) {
    const TrackedBody *a = &tracker->bodies[SIDE_A];
    const TrackedBody *b = &tracker->bodies[SIDE_B];
    const Torus *torus = &tracker->rules.torus;
    EventFields fields = kind == EVENT_BEGIN ? tracker->begin_fields : tracker->other_fields;
    ContactSnapshot snapshot = {
        body_snapshot(tracked_body_placed(a), motion_velocity(&a->motion, torus, a->is_fresh, now)),
        body_snapshot(tracked_body_placed(b), motion_velocity(&b->motion, torus, b->is_fresh, now)),
        *touch, 0};
    output->events[output->count++] =
        contact_report(kind, (KeyPair){a->key, b->key}, &snapshot, torus, fields);
}

// Opens or closes the contact at `moment`. A NULL `touch` means that the shapes are apart.
static inline void update_contact(PairTracker *tracker, const ContactPoint *touch, double moment,
                                  double now, PairEvents *output) {
    EventKind kind = contact_transition(&tracker->is_open, touch != NULL);
    if (kind == EVENT_BEGIN) {
        tracker->began = moment;
        add_event(tracker, EVENT_BEGIN, touch, now, output);
    } else if (kind == EVENT_END) {
        output->events[output->count++] = contact_end_event(
            tracker->bodies[SIDE_A].key, tracker->bodies[SIDE_B].key, moment - tracker->began);
    }
}

PairEvents pair_tracker_flush(PairTracker *tracker, double now) {
    PairEvents output = {0};
    update_contact(tracker, NULL, now, now, &output);
    return output;
}

PairEvents pair_tracker_set_shape(PairTracker *tracker, PairSide side, BodyKey key,
                                  Geometry *geometry, Pose pose, double now) {
    TrackedBody *body = &tracker->bodies[side];
    PairEvents output = {0};
    if (body->geometry && key_equal(body->key, key)) {
        motion_move(&body->motion, &body->history, (TimedPose){pose, now});
        if (!geometry_equal(body->geometry, geometry)) {
            motion_forget_tested(&body->history);
        }
    } else {
        output = pair_tracker_flush(tracker, now);
        motion_start(&body->motion, &body->history, (TimedPose){pose, now});
        motion_forget_tested(&body->history);
    }
    geometry_retain(geometry);
    geometry_release(body->geometry);
    body->geometry = geometry;
    body->key = key;
    body->rotation = rotation_from_degrees(pose.angle);
    body->is_fresh = true;
    return output;
}

void pair_tracker_set_sample(PairTracker *tracker, PairSide side, Pose pose, double now) {
    TrackedBody *body = &tracker->bodies[side];
    if (pose.angle != body->motion.latest.pose.angle) {
        body->rotation = rotation_from_degrees(pose.angle);
    }
    if (motion_will_jump(&body->motion) || now <= body->motion.latest.time) {
        motion_move_irregularly(&body->motion, &body->history, (TimedPose){pose, now});
    } else {
        motion_advance(&body->motion, (TimedPose){pose, now});
    }
    body->is_fresh = true;
}

static bool is_selected(const TrackedBody *body, BodyKey selector) {
    return body->geometry && key_selects(selector, body->key);
}

void pair_tracker_jump(PairTracker *tracker, PairSide side, BodyKey selector) {
    if (is_selected(&tracker->bodies[side], selector)) {
        motion_jump(&tracker->bodies[side].motion);
    }
}

PairEvents pair_tracker_remove(PairTracker *tracker, PairSide side, BodyKey selector, double now) {
    TrackedBody *body = &tracker->bodies[side];
    if (!is_selected(body, selector)) {
        return (PairEvents){0};
    }
    geometry_release(body->geometry);
    body->geometry = NULL;
    return pair_tracker_flush(tracker, now);
}

static void test_discrete(PairTracker *tracker, const ContactPoint *touch, double now,
                          PairEvents *output) {
    Placed a = tracked_body_placed(&tracker->bodies[SIDE_A]);
    Placed b = tracked_body_placed(&tracker->bodies[SIDE_B]);
    bool exist = a.geometry->form != FORM_EMPTY && b.geometry->form != FORM_EMPTY;
    bool touches = exist && (touch->gap <= contact_threshold(&tracker->rules, tracker->is_open) ||
                             touch->gap <= pair_tolerance(a, b));
    update_contact(tracker, touches ? touch : NULL, now, now, output);
}

static void test_swept(PairTracker *tracker, double now, PairEvents *output) {
    Path paths[2];
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        const TrackedBody *body = &tracker->bodies[side];
        paths[side] =
            motion_path(&body->motion, &body->history, body->geometry, &tracker->rules.torus);
    }
    ContactChange change =
        contact_follow(&tracker->rules, &paths[SIDE_A], &paths[SIDE_B], tracker->is_open);
    tracker->approximated |= change.approximate;
    if (change.begins) {
        double moment = contact_moment(tracker->tested, now, change.first.fraction);
        update_contact(tracker, &change.first.contact, moment, now, output);
    }
    if (change.ends) {
        double moment = contact_moment(tracker->tested, now, change.end_fraction);
        update_contact(tracker, NULL, moment, now, output);
    }
}

static ContactPoint measure(PairTracker *tracker) {
    ContactPoint touch =
        pair_measure(tracked_body_placed(&tracker->bodies[SIDE_A]),
                     tracked_body_placed(&tracker->bodies[SIDE_B]), &tracker->rules.torus);
    tracker->approximated |= touch.approximate;
    return touch;
}

// Tests the pair without measuring it, unless a contact begins.
static void test_overlap(PairTracker *tracker, double now, PairEvents *output) {
    if (!pair_within(tracked_body_placed(&tracker->bodies[SIDE_A]),
                     tracked_body_placed(&tracker->bodies[SIDE_B]), &tracker->rules.torus,
                     contact_threshold(&tracker->rules, tracker->is_open))) {
        update_contact(tracker, NULL, now, now, output);
    } else if (!tracker->is_open) {
        ContactPoint touch = measure(tracker);
        update_contact(tracker, &touch, now, now, output);
    }
}

static void test_and_measure(PairTracker *tracker, double now, double *gap, PairEvents *output) {
    ContactPoint touch = measure(tracker);
    if (tracker->rules.sweep) {
        test_swept(tracker, now, output);
    } else {
        test_discrete(tracker, &touch, now, output);
    }
    if (!tracker->is_open || output->count == 0) {
        add_event(tracker, tracker->is_open ? EVENT_STAY : EVENT_APART, &touch, now, output);
    }
    *gap = touch.gap;
}

PairEvents pair_tracker_test(PairTracker *tracker, double now, double *gap) {
    // The events are left uninitialised because this runs at every audio sample.
    PairEvents output;
    output.count = 0;
    if (gap) {
        test_and_measure(tracker, now, gap, &output);
    } else if (tracker->rules.sweep) {
        test_swept(tracker, now, &output);
    } else {
        test_overlap(tracker, now, &output);
    }
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        motion_mark_tested(&tracker->bodies[side].motion, &tracker->bodies[side].history);
        tracker->bodies[side].is_fresh = false;
    }
    tracker->tested = now;
    return output;
}

void pair_tracker_free(PairTracker *tracker) {
    geometry_release(tracker->bodies[SIDE_A].geometry);
    geometry_release(tracker->bodies[SIDE_B].geometry);
    *tracker = (PairTracker){0};
}
