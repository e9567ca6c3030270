#include "core/world/parking.h"

bool parking_prepare(Bodies *bodies, Group *group, size_t count, bool may_park, double now) {
    Parking *parking = &group->parking;
    if (!ARRAY_RESERVE(&parking->xs, count) || !ARRAY_RESERVE(&parking->ys, count) ||
        !ARRAY_RESERVE(&parking->angles, count)) {
        return false;
    }
    if (!may_park || count != parking->xs.count ||
        parking->latest_time > motion_regular_until(now)) {
        for (size_t place = 0; parking->count > 0; place++) {
            parking_release(bodies, group->members.items[place]);
        }
    }
    for (size_t id = parking->xs.count; id < count; id++) {
        parking->xs.items[id] = NAN;
        parking->ys.items[id] = NAN;
        parking->angles.items[id] = NAN;
    }
    parking->xs.count = count;
    return true;
}
