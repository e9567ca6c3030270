#include "core/world/couple.h"

static void add_end(Couple *couple, double moment, CoupleEvents *said) {
    couple->is_open = false;
    said->events[said->count++] = contact_end_event(
        couple->partners[SIDE_A].key, couple->partners[SIDE_B].key, moment - couple->began);
}

static void add_event(const Couple *couple, EventKind kind, const ContactPoint *touch, double now,
                      CoupleEvents *said) {
    const Partner *a = &couple->partners[SIDE_A];
    const Partner *b = &couple->partners[SIDE_B];
    const Torus *torus = &couple->rules.torus;
    double speed =
        contact_closing_speed(touch, motion_velocity(&a->motion, torus, a->is_fresh, now),
                              motion_velocity(&b->motion, torus, b->is_fresh, now));
    said->events[said->count++] = contact_event(kind, a->key, b->key, touch, speed);
}

CoupleEvents couple_flush(Couple *couple, double now) {
    CoupleEvents said = {0};
    if (couple->is_open) {
        add_end(couple, now, &said);
    }
    return said;
}

CoupleEvents couple_set_shape(Couple *couple, Side side, BodyKey key, Geometry *geometry, Pose pose,
                              double now) {
    Partner *partner = &couple->partners[side];
    CoupleEvents said = {0};
    if (partner->geometry && key_equal(partner->key, key)) {
        motion_move(&partner->motion, &partner->history, (Sample){pose, now});
        if (!geometry_equal(partner->geometry, geometry)) {
            motion_forget_tested(&partner->history);
        }
    } else {
        said = couple_flush(couple, now);
        motion_start(&partner->motion, &partner->history, (Sample){pose, now});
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

void couple_set_sample(Couple *couple, Side side, Pose pose, double now) {
    Partner *partner = &couple->partners[side];
    if (pose.angle != partner->motion.latest.pose.angle) {
        partner->rotation = rotation_from_degrees(pose.angle);
    }
    if (motion_will_jump(&partner->motion) || now <= partner->motion.latest.time) {
        motion_move_irregularly(&partner->motion, &partner->history, (Sample){pose, now});
    } else {
        motion_advance(&partner->motion, (Sample){pose, now});
    }
    partner->is_fresh = true;
}

static bool is_selected(const Partner *partner, BodyKey selector) {
    return partner->geometry && key_selects(selector, partner->key);
}

void couple_jump(Couple *couple, Side side, BodyKey selector) {
    if (is_selected(&couple->partners[side], selector)) {
        motion_jump(&couple->partners[side].motion);
    }
}

CoupleEvents couple_remove(Couple *couple, Side side, BodyKey selector, double now) {
    Partner *partner = &couple->partners[side];
    if (!is_selected(partner, selector)) {
        return (CoupleEvents){0};
    }
    geometry_release(partner->geometry);
    partner->geometry = NULL;
    return couple_flush(couple, now);
}

static void test_standing(Couple *couple, const ContactPoint *touch, double now,
                          CoupleEvents *said) {
    Placed a = partner_placed(&couple->partners[SIDE_A]);
    Placed b = partner_placed(&couple->partners[SIDE_B]);
    bool exist = a.geometry->form != FORM_EMPTY && b.geometry->form != FORM_EMPTY;
    bool touches = exist && (touch->gap <= contact_threshold(&couple->rules, couple->is_open) ||
                             touch->gap <= pair_tolerance(a, b));
    if (touches && !couple->is_open) {
        couple->is_open = true;
        couple->began = now;
        add_event(couple, EVENT_BEGIN, touch, now, said);
    } else if (!touches && couple->is_open) {
        add_end(couple, now, said);
    }
}

static void test_swept(Couple *couple, double now, CoupleEvents *said) {
    Path paths[2];
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        const Partner *partner = &couple->partners[side];
        paths[side] = motion_path(&partner->motion, &partner->history, partner->geometry,
                                  &couple->rules.torus);
    }
    ContactChange change =
        contact_follow(&couple->rules, &paths[SIDE_A], &paths[SIDE_B], couple->is_open);
    couple->approximated |= change.approximate;
    if (change.begins) {
        couple->is_open = true;
        couple->began = contact_moment(couple->tested, now, change.first.fraction);
        add_event(couple, EVENT_BEGIN, &change.first.touch, now, said);
    }
    if (change.ends) {
        add_end(couple, contact_moment(couple->tested, now, change.end_fraction), said);
    }
}

CoupleEvents couple_test(Couple *couple, double now, double *gap) {
    ContactPoint touch =
        pair_measure(partner_placed(&couple->partners[SIDE_A]),
                     partner_placed(&couple->partners[SIDE_B]), &couple->rules.torus);
    // Left uncleared, as this runs at every sample.
    CoupleEvents said;
    said.count = 0;
    if (couple->rules.sweep) {
        test_swept(couple, now, &said);
    } else {
        test_standing(couple, &touch, now, &said);
    }
    if (!couple->is_open || said.count == 0) {
        add_event(couple, couple->is_open ? EVENT_STAY : EVENT_APART, &touch, now, &said);
    }
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        motion_mark_tested(&couple->partners[side].motion, &couple->partners[side].history);
        couple->partners[side].is_fresh = false;
    }
    couple->tested = now;
    couple->approximated |= touch.approximate;
    *gap = touch.gap;
    return said;
}

void couple_free(Couple *couple) {
    geometry_release(couple->partners[SIDE_A].geometry);
    geometry_release(couple->partners[SIDE_B].geometry);
    *couple = (Couple){0};
}
