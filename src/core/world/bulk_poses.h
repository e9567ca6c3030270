// A body is parked while arrays keep giving it the same pose. Storing that pose again would change
// only its times, which the whole group shares. A parked body is therefore skipped, and its times
// are updated when they are next needed.
#pragma once

#include "core/body/bodies.h"

// Parks a body that a regular move has left at the same pose. The angle may be NAN.
static inline void parking_add(Parking *parking, size_t id, float x, float y, float angle) {
    parking->xs.items[id] = x;
    parking->ys.items[id] = y;
    parking->angles.items[id] = angle;
    parking->count++;
}

static inline bool parking_holds(const Parking *parking, int32_t id) {
    return parking->count > 0 && (size_t)id < parking->xs.count && !isnan(parking->xs.items[id]);
}

// Brings a body's motion up to date, if it is parked. Call it before changing that motion.
static inline void parking_release(Bodies *bodies, uint32_t slot) {
    const Body *body = &bodies->records.items[slot];
    Parking *parking = &bodies->groups.items[body->group].parking;
    if (parking_holds(parking, body->id)) {
        Motion *motion = &bodies->motions.items[slot];
        if (motion->latest.time != parking->latest_time) {
            motion->latest.time = parking->latest_time;
            motion->earlier.time = parking->earlier_time;
        }
        parking->xs.items[body->id] = NAN;
        parking->count--;
    }
}

// When a body was last given a pose, parked or not.
static inline double parking_latest_time(const Bodies *bodies, uint32_t slot) {
    const Body *body = &bodies->records.items[slot];
    const Parking *parking = &bodies->groups.items[body->group].parking;
    return parking_holds(parking, body->id) ? parking->latest_time
                                            : bodies->motions.items[slot].latest.time;
}
