// Casts a ray as the time of impact of a moving point against each periodic copy of the shape.
#include "core/narrow_phase/ray_cast.h"

#include "core/narrow_phase/time_of_impact.h"

static const Vector ORIGIN = {0, 0};
static const Geometry POINT = {.form = FORM_DISC, .point_count = 1, .stored_points = &ORIGIN};
static const Torus PLANE = {{0, 0}, {0, 0}};

typedef struct {
    Vector from;
    Vector direction; // of length 1
    double length;
} Ray;

// Sweeps a point along the ray in the shape's local frame, and shortens the ray to the hit.
static bool cast_at_copy(const Placed *shape, double tolerance, Ray *ray, ContactPoint *contact) {
    const Geometry *geometry = shape->geometry;
    Vector from = transform_undo(shape->transform, ray->from);
    Vector direction = rotation_undo(shape->transform.rotation, ray->direction);
    // Only the part beside the shape is swept, so that a long ray is as exact as a short one.
    Vector to_center = vector_subtract(bounds_center(geometry->bounds), from);
    double middle = vector_dot(to_center, direction);
    double range = 2 * (geometry->bounding_radius + tolerance);
    double start = greater(middle - range, 0);
    double end = lesser(middle + range, ray->length);
    if (start > end || fabs(vector_cross(to_center, direction)) > range) {
        return false;
    }
    Path still = {.geometry = geometry};
    Path point = {.geometry = &POINT,
                  .start.position = vector_add_scaled(from, direction, start),
                  .displacement = vector_scale(direction, end - start)};
    TimeOfImpact impact;
    // An exact hit is tried first, and then one within the rounding of Pd's floats.
    if (!time_of_impact(&still, &point, &PLANE, 0, &impact) &&
        !time_of_impact(&still, &point, &PLANE, tolerance - geometry->error, &impact)) {
        return false;
    }
    // The sweep stops just short of the shape. Unless the ray only grazes it, add the remainder.
    double closing = -vector_dot(impact.contact.normal, direction);
    double rest = impact.contact.gap > 0 && closing > 0.01 ? impact.contact.gap / closing : 0;
    ray->length = lesser(start + impact.fraction * (end - start) + rest, ray->length);
    Vector hit = vector_add_scaled(ray->from, ray->direction, ray->length);
    *contact =
        (ContactPoint){.point = hit,
                       .normal = rotation_apply(shape->transform.rotation, impact.contact.normal),
                       .gap = ray->length,
                       .arm_a = vector_subtract(hit, shape->transform.position)};
    return true;
}

static bool cast_at_copies(const Placed *shape, const Tiling *tiling, double tolerance, Ray *ray,
                           ContactPoint *contact) {
    // A shape that passes torus_check has far fewer copies than this beside one section of a ray.
    const uint32_t most_copies = 16 * LIMIT_COPIES;
    bool hits = false;
    Vector shift;
    for (uint32_t index = 0; index < most_copies && tiling_shift(tiling, index, &shift); index++) {
        Placed copy = placed_shifted(shape, shift);
        hits |= cast_at_copy(&copy, tolerance, ray, contact);
    }
    return hits;
}

static double seams_crossed(Vector displacement, const Torus *torus) {
    return (torus->size.x > 0 ? fabs(displacement.x) / torus->size.x : 0) +
           (torus->size.y > 0 ? fabs(displacement.y) / torus->size.y : 0);
}

int ray_section_count(Vector displacement, const Torus *torus) {
    return 1 + (int)lesser(seams_crossed(displacement, torus), LIMIT_COPIES);
}

bool ray_cast(Placed shape, Vector from, Vector to, const Torus *torus, ContactPoint *contact) {
    if (shape.geometry->form == FORM_EMPTY) {
        return false;
    }
    Vector displacement = vector_subtract(to, from);
    double length = vector_length(displacement);
    Ray ray = {from, vector_unit(displacement, (Vector){1, 0}), length};
    double tolerance = pair_tolerance(shape, (Placed){&POINT, {from, {1, 0}}});
    Bounds bounds = bounds_grow(placed_bounds(&shape), 2 * tolerance);
    int count = ray_section_count(displacement, torus);
    bool hits = false;
    for (int section = 0; section < count && length * section <= ray.length * count; section++) {
        Edge part = {vector_add_scaled(from, displacement, (double)section / count),
                     vector_add_scaled(from, displacement, (section + 1.0) / count)};
        Tiling tiling = tiling_near(torus, edge_bounds(part), bounds, ORIGIN);
        hits |= cast_at_copies(&shape, &tiling, tolerance, &ray, contact);
    }
    if (hits) {
        contact->point = torus_wrap(torus, contact->point);
        contact->normal = vector_add(contact->normal, ORIGIN); // turns -0 into 0
    }
    return hits;
}

bool ray_check(Vector from, Vector to, const Torus *torus, Problem *problem) {
    return seams_crossed(vector_subtract(to, from), torus) <= LIMIT_COPIES ||
           FAIL(problem, "the ray is too long: it crosses the area more than %d times",
                LIMIT_COPIES);
}
