// Wraps points into a torus, and enumerates the periodic copies of a shape by their bounding boxes.
#include "core/narrow_phase/torus.h"

#include "core/narrow_phase/dispatch.h"

#include <assert.h>

static double wrap_axis(double value, double low, double side) {
    if (side == 0 || (value >= low && value < low + side)) {
        return value;
    }
    double rest = fmod(value - low, side);
    double wrapped = low + (rest < 0 ? rest + side : rest);
    return wrapped < low + side ? wrapped : low;
}

Vector torus_wrap(const Torus *torus, Vector point) {
    return (Vector){wrap_axis(point.x, torus->low.x, torus->size.x),
                    wrap_axis(point.y, torus->low.y, torus->size.y)};
}

// Returns the number of whole multiples of `side` from `low` to `high`, and sets the first.
static double multiples_between(double low, double high, double side, double *first) {
    *first = 0;
    if (side == 0 || (low > -side && high < side)) {
        return low <= 0 && high >= 0;
    }
    *first = ceil(low / side);
    return greater(floor(high / side) - *first + 1, 0);
}

Tiling tiling_near(const Torus *torus, Bounds fixed, Bounds moving, Vector margin) {
    assert(torus->size.x >= 0 && torus->size.y >= 0);
    Vector low = vector_subtract(vector_subtract(fixed.low, moving.high), margin);
    Vector high = vector_add(vector_subtract(fixed.high, moving.low), margin);
    Tiling tiling = {.side = torus->size};
    tiling.count.x = multiples_between(low.x, high.x, torus->size.x, &tiling.first.x);
    tiling.count.y = multiples_between(low.y, high.y, torus->size.y, &tiling.first.y);
    return tiling;
}

bool tiling_shift(const Tiling *tiling, uint32_t index, Vector *shift) {
    // The test is negated so that a count that has overflowed to NaN gives no shifts.
    if (!(index < tiling_count(tiling))) {
        return false;
    }
    uint32_t columns = (uint32_t)lesser(tiling->count.x, UINT32_MAX);
    uint32_t row = index / columns;
    *shift = (Vector){(tiling->first.x + index % columns) * tiling->side.x,
                      (tiling->first.y + row) * tiling->side.y};
    return true;
}

static bool has_area(const Geometry *geometry) {
    return geometry_outline(geometry) ? geometry_outline(geometry)->loop_count > 0
                                      : geometry->radius > 0 || geometry->point_count > 2;
}

// Returns the window that a copy must overlap. It excludes an area that only touches a side, and a
// point or line on the high side, which belongs to the low one. On an open axis it covers the whole
// shape.
static Bounds window_for(const Torus *torus, const Placed *shape) {
    Bounds window = bounds_grow(placed_bounds(shape), shape->geometry->size);
    Vector epsilon = vector_scale(torus->size, 1e-9);
    Vector low = vector_add_scaled(torus->low, epsilon, has_area(shape->geometry) ? 1 : -1);
    Vector high = vector_subtract(vector_add(torus->low, torus->size), epsilon);
    if (torus->size.x > 0) {
        window.low.x = low.x;
        window.high.x = high.x;
    }
    if (torus->size.y > 0) {
        window.low.y = low.y;
        window.high.y = high.y;
    }
    return window;
}

static bool refuse_copies(Problem *problem) {
    return FAIL(problem, "the shape is too large for the area: it needs more than %d copies",
                LIMIT_COPIES);
}

bool torus_check(const Torus *torus, Placed shape, Problem *problem) {
    // A shape up to 14 sides across lies on at most 15 copies of the area along each axis.
    double across = shape.geometry->bounding_radius / 7;
    if ((torus->size.x == 0 || across <= torus->size.x) &&
        (torus->size.y == 0 || across <= torus->size.y)) {
        return true;
    }
    Tiling tiling =
        tiling_near(torus, window_for(torus, &shape), placed_bounds(&shape), (Vector){0, 0});
    return tiling_count(&tiling) <= LIMIT_COPIES || refuse_copies(problem);
}

static bool overlaps_window(Bounds window, const Placed *shape, Vector shift) {
    Vector half = bounds_half(window);
    const Vector corners[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    Geometry box = {.form = FORM_BOX,
                    .point_count = 4,
                    .stored_points = corners,
                    .bounds = {corners[0], half},
                    .size = 2 * vector_length(half),
                    .bounding_radius = vector_length(half)};
    Placed area = {&box, {vector_subtract(bounds_center(window), shift), {1, 0}}};
    WorkBudget budget = work_budget_for(&box, shape->geometry);
    return dispatch_within(&area, shape, 0, &budget);
}

static Bounds loose_bounds(const Placed *shape) {
    Vector center = transform_apply(shape->transform, bounds_center(shape->geometry->bounds));
    return bounds_grow((Bounds){center, center}, shape->geometry->bounding_radius);
}

bool torus_copies(const Torus *torus, Placed shape, bool loose, Copies *copies, Problem *problem) {
    copies->count = 1;
    copies->shifts[0] = (Vector){0, 0};
    if (!torus_wraps(torus) || shape.geometry->form == FORM_EMPTY) {
        return true;
    }
    Bounds window = window_for(torus, &shape);
    Bounds bounds = loose ? loose_bounds(&shape) : placed_bounds(&shape);
    Tiling tiling = tiling_near(torus, window, bounds, (Vector){0, 0});
    if (tiling_count(&tiling) > LIMIT_COPIES) {
        return refuse_copies(problem);
    }
    // The bounds of a point are the point itself, so they need no exact test.
    bool box_decides = loose || shape.geometry->size == 0;
    Vector shift;
    for (uint32_t index = 0; tiling_shift(&tiling, index, &shift); index++) {
        if (vector_is_zero(shift) || !(box_decides || overlaps_window(window, &shape, shift))) {
            continue;
        }
        if (copies->count == LIMIT_COPIES) {
            return refuse_copies(problem);
        }
        copies->shifts[copies->count++] = shift;
    }
    return true;
}
