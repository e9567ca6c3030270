// The message handlers that [collide] and [collide~] share.
#include "pd/pair/pair_object.h"

#include "pd/runtime/shape_reader.h"

static PairSide side_of(const Reader *reader) {
    return reader->at_right_inlet ? SIDE_B : SIDE_A;
}

// Returns the inlet's own side if the selector matches its body or any name, and else the other.
static PairSide selected_side(const PairTracker *tracker, const Reader *reader, BodyKey selector) {
    PairSide own = side_of(reader);
    const TrackedBody *body = &tracker->bodies[own];
    bool fits = body->geometry && key_selects(selector, body->key);
    return fits || selector.name == ANY_NAME ? own : (PairSide)(SIDE_B - own);
}

static bool on_shape(void *self, Reader *reader) {
    PairObject *pair = self;
    const Torus *torus = &pair->tracker.rules.torus;
    PairSide side = side_of(reader);
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool is_valid = !torus_wraps(torus) ||
                    torus_check(torus, placed_at(shape.geometry, shape.pose), reader->problem);
    if (is_valid) {
        pair->place(pair, side, shape);
    }
    geometry_release(shape.geometry);
    return is_valid;
}

static bool on_ghost(void *self, Reader *reader) {
    PairObject *pair = self;
    if (!read_ignored_shape(reader)) {
        return false;
    }
    if (!torus_wraps(&pair->tracker.rules.torus)) {
        console_warn_once(&pair->object.console, &pair->warned_of_ghost,
                          "ghosts are ignored: use -wrap to collide across the edges");
    }
    return true;
}

static bool remove_side(PairObject *pair, PairSide side, BodyKey selector) {
    PairEvents events = pair_tracker_remove(&pair->tracker, side, selector, logical_now());
    pair->report(pair, &events);
    return true;
}

static bool on_remove(void *self, Reader *reader) {
    PairObject *pair = self;
    BodyKey selector;
    return read_removal(reader, &selector) &&
           remove_side(pair, selected_side(&pair->tracker, reader, selector), selector);
}

static bool on_clear(void *self, Reader *reader) {
    return read_end(reader) && remove_side(self, side_of(reader), ANY_BODY);
}

static bool on_flush(void *self, Reader *reader) {
    PairObject *pair = self;
    if (!read_end(reader)) {
        return false;
    }
    PairEvents events = pair_tracker_flush(&pair->tracker, logical_now());
    pair->report(pair, &events);
    return true;
}

static bool on_jump(void *self, Reader *reader) {
    PairObject *pair = self;
    BodyKey selector;
    if (!read_selector(reader, &selector) || !read_end(reader)) {
        return false;
    }
    pair_tracker_jump(&pair->tracker, selected_side(&pair->tracker, reader, selector), selector);
    return true;
}

static bool on_wrap(void *self, Reader *reader) {
    PairObject *pair = self;
    Torus torus;
    if (!read_torus(reader, &torus)) {
        return false;
    }
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        const TrackedBody *body = &pair->tracker.bodies[side];
        if (body->geometry &&
            !torus_check(&torus, placed_at(body->geometry, body->motion.latest.pose),
                         reader->problem)) {
            return false;
        }
    }
    pair->tracker.rules.torus = torus;
    return true;
}

static bool on_release(void *self, Reader *reader) {
    PairObject *pair = self;
    return read_nonnegative_setting(reader, "the distance", &pair->tracker.rules.release);
}

const Command pair_commands[] = {
    {"shape", on_shape, MESSAGE},
    {"ghost", on_ghost, MESSAGE},
    {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"flush", on_flush, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"wrap", on_wrap, FLAG_EITHER(2, 4)},
    {"release", on_release, FLAG(1)},
    {0},
};

void pair_object_warn_if_approximate(PairObject *pair) {
    if (pair->tracker.approximated) {
        console_warn_once(&pair->object.console, &pair->warned_of_approximation,
                          "these shapes are too intricate to test in full, so some results are "
                          "approximate");
    }
}
