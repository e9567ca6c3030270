#include "pd/pair/pair_object.h"

#include "pd/runtime/shape_reader.h"

static Side side_of(const Reader *reader) {
    return reader->at_right_inlet ? SIDE_B : SIDE_A;
}

// The inlet's own side, unless the selector fits only the other.
static Side selected_side(const PairTracker *tracker, const Reader *reader, BodyKey selector) {
    Side own = side_of(reader);
    const TrackedBody *partner = &tracker->bodies[own];
    bool fits = partner->geometry && key_selects(selector, partner->key);
    return fits || selector.name == ANY_NAME ? own : (Side)(SIDE_B - own);
}

static bool on_shape(void *self, Reader *reader) {
    PairObject *owner = self;
    const Torus *torus = &owner->tracker.rules.torus;
    Side side = side_of(reader);
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool is_admitted = !torus_wraps(torus) ||
                       torus_check(torus, placed_at(shape.geometry, shape.pose), reader->problem);
    if (is_admitted) {
        owner->place(owner, side, shape);
    }
    geometry_release(shape.geometry);
    return is_admitted;
}

static bool on_ghost(void *self, Reader *reader) {
    PairObject *owner = self;
    if (!read_ignored_shape(reader)) {
        return false;
    }
    if (!torus_wraps(&owner->tracker.rules.torus)) {
        console_warn_once(&owner->object.console, &owner->said_ghost,
                          "ghosts are ignored: use -wrap to collide across the edges");
    }
    return true;
}

static bool remove_side(PairObject *owner, Side side, BodyKey selector) {
    PairEvents events = pair_tracker_remove(&owner->tracker, side, selector, logical_now());
    owner->report(owner, &events);
    return true;
}

static bool on_remove(void *self, Reader *reader) {
    PairObject *owner = self;
    BodyKey selector;
    return read_removal(reader, &selector) &&
           remove_side(owner, selected_side(&owner->tracker, reader, selector), selector);
}

static bool on_clear(void *self, Reader *reader) {
    return read_end(reader) && remove_side(self, side_of(reader), ANY_BODY);
}

static bool on_flush(void *self, Reader *reader) {
    PairObject *owner = self;
    if (!read_end(reader)) {
        return false;
    }
    PairEvents events = pair_tracker_flush(&owner->tracker, logical_now());
    owner->report(owner, &events);
    return true;
}

static bool on_jump(void *self, Reader *reader) {
    PairObject *owner = self;
    BodyKey selector;
    if (!read_selector(reader, &selector) || !read_end(reader)) {
        return false;
    }
    pair_tracker_jump(&owner->tracker, selected_side(&owner->tracker, reader, selector), selector);
    return true;
}

static bool on_wrap(void *self, Reader *reader) {
    PairObject *owner = self;
    Torus torus;
    if (!read_torus(reader, &torus)) {
        return false;
    }
    for (int side = SIDE_A; side <= SIDE_B; side++) {
        const TrackedBody *partner = &owner->tracker.bodies[side];
        if (partner->geometry &&
            !torus_check(&torus, placed_at(partner->geometry, partner->motion.latest.pose),
                         reader->problem)) {
            return false;
        }
    }
    owner->tracker.rules.torus = torus;
    return true;
}

static bool on_release(void *self, Reader *reader) {
    PairObject *owner = self;
    double release = 0;
    if (!read_nonnegative(reader, "the distance", &release) || !read_end(reader)) {
        return false;
    }
    owner->tracker.rules.release = release;
    return true;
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

void pair_object_mention_budget(PairObject *owner) {
    if (owner->tracker.approximated) {
        console_warn_once(&owner->object.console, &owner->said_approximate,
                          "these shapes are too intricate to test in full, so some results are "
                          "approximate");
    }
}
