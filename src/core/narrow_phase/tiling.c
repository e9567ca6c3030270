#include "core/narrow_phase/tiling.h"

// The whole multiples of `side` from `low` to `high`: returns their number and sets the first.
static double multiples_between(double low, double high, double side, double *first) {
    *first = 0;
    if (side == 0 || (low > -side && high < side)) {
        return low <= 0 && high >= 0;
    }
    *first = ceil(low / side);
    return greater(floor(high / side) - *first + 1, 0);
}

Tiling tiling_near(const Torus *torus, Bounds fixed, Bounds moving, Vector margin) {
    Vector low = vector_subtract(vector_subtract(fixed.low, moving.high), margin);
    Vector high = vector_add(vector_subtract(fixed.high, moving.low), margin);
    Tiling tiling = {.side = torus->size};
    tiling.count.x = multiples_between(low.x, high.x, torus->size.x, &tiling.first.x);
    tiling.count.y = multiples_between(low.y, high.y, torus->size.y, &tiling.first.y);
    return tiling;
}

bool tiling_shift(const Tiling *tiling, uint32_t index, Vector *shift) {
    // Written so that a count that has overflowed into NaN gives no shifts.
    if (!(index < tiling_count(tiling))) {
        return false;
    }
    uint32_t columns = (uint32_t)lesser(tiling->count.x, UINT32_MAX);
    uint32_t row = index / columns;
    *shift = (Vector){(tiling->first.x + index % columns) * tiling->side.x,
                      (tiling->first.y + row) * tiling->side.y};
    return true;
}
