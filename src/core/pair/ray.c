#include "core/pair/ray.h"

#include "core/pair/sweep.h"
#include "core/pair/tiling.h"

static const Vector ORIGIN = {0, 0};
static const Geometry POINT = {.form = FORM_DISC, .point_count = 1, .points = &ORIGIN};
static const Torus PLANE = {{0, 0}, {0, 0}};

typedef struct {
    Vector from;
    Vector direction; // of length 1
    double length;
} Ray;

// Sweeps a point along the ray, in the shape's own frame, and shortens the ray to what it hits.
static bool cast_at_copy(const Placed *shape, double tolerance, Ray *ray, Touch *touch) {
    const Geometry *geometry = shape->geometry;
    Vector from = frame_undo(shape->frame, ray->from);
    Vector direction = rotation_undo(shape->frame.rotation, ray->direction);
    // Only the stretch beside the shape is swept, so that a long ray is as exact as a short one.
    Vector to_center = vector_subtract(bounds_center(geometry->bounds), from);
    double middle = vector_dot(to_center, direction);
    double reach = 2 * (geometry->reach + tolerance);
    double start = greater(middle - reach, 0);
    double end = lesser(middle + reach, ray->length);
    if (start > end || fabs(vector_cross(to_center, direction)) > reach) {
        return false;
    }
    Path still = {.geometry = geometry};
    Path point = {.geometry = &POINT,
                  .start.position = vector_add_scaled(from, direction, start),
                  .travel = vector_scale(direction, end - start)};
    Impact impact;
    // A touch that is exact is looked for first; failing that, one within Pd's rounding.
    if (!sweep_first_touch(&still, &point, &PLANE, 0, &impact) &&
        !sweep_first_touch(&still, &point, &PLANE, tolerance - geometry->error, &impact)) {
        return false;
    }
    // The sweep stops just short, and a ray that meets the shape squarely enough can go the rest.
    double closing = -vector_dot(impact.touch.normal, direction);
    double rest = impact.touch.gap > 0 && closing > 0.01 ? impact.touch.gap / closing : 0;
    ray->length = lesser(start + impact.fraction * (end - start) + rest, ray->length);
    Vector hit = vector_add_scaled(ray->from, ray->direction, ray->length);
    *touch = (Touch){.point = hit,
                     .normal = rotation_apply(shape->frame.rotation, impact.touch.normal),
                     .gap = ray->length,
                     .arm_a = vector_subtract(hit, shape->frame.position)};
    return true;
}

bool ray_cast(Placed shape, Vector from, Vector to, const Torus *torus, Touch *touch) {
    if (shape.geometry->form == FORM_EMPTY) {
        return false;
    }
    Vector travel = vector_subtract(to, from);
    Ray ray = {from, vector_unit(travel, (Vector){1, 0}), vector_length(travel)};
    double tolerance = pair_tolerance(shape, (Placed){&POINT, {from, {1, 0}}});
    Tiling tiling = tiling_near(torus, edge_bounds((Edge){from, to}), placed_bounds(&shape),
                                (Vector){2 * tolerance, 2 * tolerance});
    // An admitted ray and an admitted shape together span fewer copies than this.
    const uint32_t most_copies = 4 * LIMIT_COPIES * LIMIT_COPIES;
    bool hits = false;
    Vector shift;
    for (uint32_t index = 0; index < most_copies && tiling_shift(&tiling, index, &shift); index++) {
        Placed copy = shape;
        copy.frame.position = vector_add(shape.frame.position, shift);
        hits |= cast_at_copy(&copy, tolerance, &ray, touch);
    }
    if (hits) {
        touch->point = torus_wrap(torus, touch->point);
        touch->normal = vector_add(touch->normal, ORIGIN); // turns -0 into 0
    }
    return hits;
}

static double seams_crossed(double travel, double side) {
    return side > 0 ? fabs(travel) / side : 0;
}

bool ray_admitted(Vector from, Vector to, const Torus *torus, Problem *problem) {
    double copies =
        seams_crossed(to.x - from.x, torus->size.x) + seams_crossed(to.y - from.y, torus->size.y);
    return copies <= LIMIT_COPIES ||
           FAIL(problem, "the ray is too long: it crosses the area more than %d times",
                LIMIT_COPIES);
}
