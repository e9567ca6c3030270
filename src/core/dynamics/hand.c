// Estimates a pointer's velocity by a finite difference over its last few positions.
#include "core/dynamics/hand.h"

// A mouse reports unevenly, so the difference spans at least this long.
#define SHORTEST_SPAN 20.0

// A pointer that has been silent for this long has stopped.
#define PAUSE 100.0

void hand_grasp(Hand *hand, HandSample body) {
    *hand = (Hand){hand->grasp_count + 1, body, 0, body, body};
}

void hand_pull(Hand *hand, HandSample target) {
    double interval = target.time - hand->target.time;
    if (interval > PAUSE) {
        hand->newer = (HandSample){hand->target.position, target.time - SHORTEST_SPAN};
        hand->interval = 0;
    } else if (interval > 0) {
        hand->interval = interval;
    }
    hand->target = target;
    if (target.time - hand->newer.time >= SHORTEST_SPAN - 1e-3) {
        hand->older = hand->newer;
        hand->newer = target;
    }
}

Vector hand_velocity(const Hand *hand, const Torus *torus, double now) {
    if (now - hand->target.time > PAUSE) {
        return (Vector){0, 0};
    }
    double span = greater(hand->target.time - hand->older.time, SHORTEST_SPAN / 4);
    Vector move = vector_subtract(hand->target.position, hand->older.position);
    return vector_scale(torus_shortest(torus, move), 1000 / span);
}
