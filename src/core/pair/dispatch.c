#include "core/pair/dispatch.h"

#include "core/base/array.h"
#include "core/pair/concave.h"
#include "core/pair/convex.h"
#include "core/pair/disc.h"

// Discs go last and outlines first, which is how the methods expect them.
static int rank_of(const Geometry *geometry) {
    return geometry_is_disc(geometry) ? 0 : (int)geometry->form;
}

static bool numbers_go_first(const Geometry *a, const Geometry *b) {
    if (a->token_count != b->token_count) {
        return a->token_count > b->token_count;
    }
    for (uint32_t token = 0; token < a->token_count; token++) {
        if (a->tokens[token].number != b->tokens[token].number) {
            return a->tokens[token].number > b->tokens[token].number;
        }
    }
    return true;
}

bool dispatch_goes_first(const Placed *a, const Placed *b) {
    if (rank_of(a->geometry) != rank_of(b->geometry)) {
        return rank_of(a->geometry) > rank_of(b->geometry);
    }
    const double keys[][2] = {{a->geometry->size, b->geometry->size},
                              {a->frame.position.x, b->frame.position.x},
                              {a->frame.position.y, b->frame.position.y},
                              {a->frame.rotation.cosine, b->frame.rotation.cosine},
                              {a->frame.rotation.sine, b->frame.rotation.sine}};
    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        if (keys[key][0] != keys[key][1]) {
            return keys[key][0] > keys[key][1];
        }
    }
    return numbers_go_first(a->geometry, b->geometry);
}

static Meeting meeting_of(const Placed *a, const Placed *b, Budget *budget) {
    return (Meeting){a->geometry, b->geometry, frame_relative(a->frame, b->frame), budget};
}

static bool circles_are_apart(const Meeting *meeting, double distance) {
    Vector center = frame_apply(meeting->frame, bounds_center(meeting->b->bounds));
    double reach = meeting->a->reach + meeting->b->reach + distance;
    return vector_square(vector_subtract(center, bounds_center(meeting->a->bounds))) >
           reach * reach;
}

bool dispatch_within(const Placed *a, const Placed *b, double distance, Budget *budget) {
    bool swaps = geometry_is_disc(a->geometry);
    Meeting meeting = meeting_of(swaps ? b : a, swaps ? a : b, budget);
    if (circles_are_apart(&meeting, distance)) {
        return false;
    }
    if (geometry_is_disc(meeting.b)) {
        return disc_within(&meeting, distance);
    }
    if (meeting.a->outline || meeting.b->outline) {
        return concave_within(&meeting, distance);
    }
    return hulls_within(&meeting, distance);
}

static Approach measure_in_order(const Placed *a, const Placed *b, Budget *budget) {
    Meeting meeting = meeting_of(a, b, budget);
    Approach approach;
    if (geometry_is_disc(meeting.b)) {
        approach = disc_measure(&meeting);
    } else if (meeting.a->form == FORM_BOX) {
        approach = boxes_measure(&meeting);
    } else if (meeting.a->form == FORM_HULL) {
        approach = hulls_measure(&meeting);
    } else {
        approach = concave_measure(&meeting);
    }
    return approach_placed(a->frame, approach);
}

Approach dispatch_measure(const Placed *a, const Placed *b, Budget *budget) {
    bool in_order = dispatch_goes_first(a, b);
    Approach approach = measure_in_order(in_order ? a : b, in_order ? b : a, budget);
    if (vector_is_zero(approach.normal)) {
        approach.normal = (Vector){1, 0};
    }
    return in_order ? approach : approach_reversed(approach);
}
