// Interpolates between a pointer's positions, and estimates its velocity by a finite difference
// over the last few.
#include "core/rigid/hand.h"

// A mouse reports unevenly, so the difference spans at least this long.
#define SHORTEST_SPAN 20.0

// A pointer that has been silent for this long has stopped, unless it usually is.
#define PAUSE 100.0

void hand_grasp(Hand *hand, Pose body, Vector point, double now) {
    HandSample sample = {body.position, now};
    *hand = (Hand){.grasp_count = hand->grasp_count + 1,
                   .grip = transform_undo(transform_from_pose(body), point),
                   .reach = vector_subtract(point, body.position),
                   .due = body.position,
                   .target = sample,
                   .previous = sample,
                   .older = sample,
                   .newer = sample};
}

static double longest_silence(const Hand *hand) {
    return greater(PAUSE, 1.5 * (hand->target.time - hand->previous.time));
}

void hand_pull(Hand *hand, HandSample target) {
    double interval = target.time - hand->target.time;
    bool is_steady = interval < 1.5 * hand->interval && hand->interval < 1.5 * interval;
    if (interval > PAUSE && !is_steady) {
        hand->newer = hand->previous =
            (HandSample){hand->target.position, target.time - SHORTEST_SPAN};
        hand->delay = 0;
    } else if (interval > 0) {
        hand->previous = hand->target;
    }
    hand->interval = interval > 0 ? interval : hand->interval;
    hand->target = target;
    if (target.time - hand->newer.time >= SHORTEST_SPAN - 1e-3) {
        hand->older = hand->newer;
        hand->newer = target;
    }
}

// The delay is the longest that a step has had to wait for a target, up to their interval. It is 0
// for a pointer that reports at every step.
void hand_advance(Hand *hand, const Torus *torus, double end) {
    double interval = hand->target.time - hand->previous.time;
    double age = end - hand->target.time;
    hand->delay = lesser(age <= interval ? greater(hand->delay, age) : hand->delay, interval);
    double back = interval > 0 ? greater(hand->delay - age, 0) / interval : 0;
    Vector move =
        torus_shortest(torus, vector_subtract(hand->target.position, hand->previous.position));
    hand->due = vector_add_scaled(hand->target.position, move, -lesser(back, 1));
}

Vector hand_velocity(const Hand *hand, const Torus *torus, double now) {
    if (now - hand->target.time > longest_silence(hand)) {
        return (Vector){0, 0};
    }
    double span = greater(hand->target.time - hand->older.time, SHORTEST_SPAN / 4);
    Vector move = vector_subtract(hand->target.position, hand->older.position);
    return vector_scale(torus_shortest(torus, move), 1000 / span);
}
