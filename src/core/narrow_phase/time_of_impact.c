// Splits the paths into time intervals, culls periodic copies by their swept bounds, and runs
// conservative advancement on those that remain.
#include "core/narrow_phase/time_of_impact.h"

#include "core/narrow_phase/conservative_advancement.h"
#include "core/narrow_phase/dispatch.h"

enum { INTERVAL_WORK = 32, COPY_WORK = 32, INTERVAL_DEGREES = 45 };

static Placed placed_along(const Path *path, double fraction) {
    return placed_at(path->geometry, path_pose(path, fraction));
}

static double tolerance_at(const Path *a, const Path *b, double fraction) {
    return pair_tolerance((Placed){a->geometry, {path_pose(a, fraction).position, {1, 0}}},
                          (Placed){b->geometry, {path_pose(b, fraction).position, {1, 0}}});
}

// Returns the same motion with its angle reduced, for precision. A centred disc loses its rotation,
// which has no effect on it.
static Path simplified(const Path *path) {
    Path simple = *path;
    simple.start.angle = shorter_turn(path->start.angle);
    if (geometry_is_disc(path->geometry) && vector_is_zero(geometry_points(path->geometry)[0])) {
        simple.start.angle = 0;
        simple.rotation = 0;
    }
    return simple;
}

// Returns bounds that hold the shape at its starting position at every angle of its path.
static Bounds rotation_bounds(const Path *path) {
    const Geometry *geometry = path->geometry;
    double lever = vector_length(bounds_center(geometry->bounds));
    double radians = fabs(path->rotation) * RADIANS_PER_DEGREE;
    if (radians >= 1 || (radians > 0 && lever == 0)) {
        Vector position = path->start.position;
        return bounds_grow((Bounds){position, position}, lever + geometry->bounding_radius);
    }
    Placed start = placed_along(path, 0);
    return bounds_grow(placed_bounds(&start), (lever + geometry->bounding_radius) * radians);
}

// Returns the copies of B that may come within `margin` of A.
static Tiling copies_in_range(const Path *a, const Path *b, const Torus *torus, double margin) {
    // A parabola lies within the triangle of its ends and the intersection of their tangents.
    Vector displacement = vector_subtract(b->displacement, a->displacement);
    Bounds route = edge_bounds((Edge){{0, 0}, vector_scale(displacement, 0.5)});
    route = bounds_include(route,
                           vector_add(displacement, vector_subtract(b->quadratic, a->quadratic)));
    Bounds moving = rotation_bounds(b);
    moving = (Bounds){vector_add(moving.low, route.low), vector_add(moving.high, route.high)};
    return tiling_near(torus, rotation_bounds(a), moving, (Vector){margin, margin});
}

// Long paths are split into intervals, so that each has few copies in range and an early impact
// saves searching the rest.
static double interval_count(const Path *a, const Path *b, const Torus *torus) {
    Vector displacement = vector_absolute(vector_subtract(b->displacement, a->displacement));
    Vector route = vector_add_scaled(
        displacement, vector_absolute(vector_subtract(b->quadratic, a->quadratic)), 2);
    double sizes = a->geometry->size + b->geometry->size;
    double count = greater(fabs(a->rotation), fabs(b->rotation)) / INTERVAL_DEGREES;
    if (torus->size.x > 0) {
        count = greater(count, route.x / (torus->size.x + sizes));
    }
    if (torus->size.y > 0) {
        count = greater(count, route.y / (torus->size.y + sizes));
    }
    return count > 1 ? ceil(count) : 1;
}

// Returns an upper bound on how far the rotation moves any point of the shape.
static double rotation_travel(const Path *path) {
    double lever =
        vector_length(bounds_center(path->geometry->bounds)) + path->geometry->bounding_radius;
    return lever * fabs(path->rotation) * RADIANS_PER_DEGREE;
}

// Whether the axis that separates two hulls at the start of the interval does so throughout.
static bool stay_separated(ImpactSearch *search, const Path *a, const Path *b) {
    if (!geometry_is_hull(a->geometry) || !geometry_is_hull(b->geometry)) {
        return false;
    }
    Path part_a = path_between(a, search->from, search->until);
    Path part_b = path_between(b, search->from, search->until);
    Placed start_a = placed_along(&part_a, 0);
    Placed start_b = placed_along(&part_b, 0);
    Separation start = dispatch_measure(&start_a, &start_b, &search->budget);
    double displacement =
        vector_dot(vector_subtract(part_b.displacement, part_a.displacement), start.normal);
    double quadratic =
        vector_dot(vector_subtract(part_b.quadratic, part_a.quadratic), start.normal);
    double least = start.gap + lesser(lesser(displacement / 2, displacement + quadratic), 0);
    return least - rotation_travel(&part_a) - rotation_travel(&part_b) >
           search->distance + 1.5 * search->tolerance;
}

static void advance_copies(ImpactSearch *search, const Path *a, const Path *b,
                           const Tiling *tiling) {
    Vector shift;
    for (uint32_t index = 0; tiling_shift(tiling, index, &shift); index++) {
        if (!work_budget_spend(&search->budget, COPY_WORK)) {
            search->abandoned = search->from;
            return;
        }
        Path copy = *b;
        copy.start.position = vector_add(b->start.position, shift);
        if (!stay_separated(search, a, &copy)) {
            advance_pair(search, a, &copy);
        }
    }
}

static void advance_intervals(ImpactSearch *search, const Path *a, const Path *b,
                              const Torus *torus, Tiling tiling) {
    double count = interval_count(a, b, torus);
    for (uint32_t interval = 0; interval < count && search->impact == INFINITY; interval++) {
        search->from = interval / count;
        search->until = (interval + 1) / count;
        if (!work_budget_spend(&search->budget, INTERVAL_WORK)) {
            search->abandoned = lesser(search->abandoned, search->from);
            return;
        }
        if (count > 1) {
            Path part_a = path_between(a, search->from, search->until);
            Path part_b = path_between(b, search->from, search->until);
            tiling =
                copies_in_range(&part_a, &part_b, torus, search->distance + 2 * search->tolerance);
        }
        advance_copies(search, a, b, &tiling);
    }
}

static bool is_within_at(const Path *a, const Path *b, const Torus *torus, double distance,
                         double fraction) {
    return pair_within(placed_along(a, fraction), placed_along(b, fraction), torus, distance);
}

static bool report(const Path *a, const Path *b, const Torus *torus, double fraction,
                   TimeOfImpact *impact) {
    impact->fraction = fraction;
    impact->contact = pair_measure(placed_along(a, fraction), placed_along(b, fraction), torus);
    return true;
}

// The rounding error of a position along a path is proportional to the path's length.
static double path_rounding(const Path *path) {
    Vector route =
        vector_add(vector_absolute(path->displacement), vector_absolute(path->quadratic));
    return 1e-12 * (route.x + route.y);
}

bool time_of_impact(const Path *a, const Path *b, const Torus *torus, double distance,
                    TimeOfImpact *impact) {
    *impact = (TimeOfImpact){.fraction = 1};
    if (a->geometry->form == FORM_EMPTY || b->geometry->form == FORM_EMPTY) {
        return false;
    }
    Path simple_a = simplified(a);
    Path simple_b = simplified(b);
    double tolerance = greater(tolerance_at(a, b, 0), path_rounding(a) + path_rounding(b));
    double final_tolerance = tolerance_at(a, b, 1);
    Tiling tiling = copies_in_range(&simple_a, &simple_b, torus,
                                    distance + 2 * greater(tolerance, final_tolerance));
    if (tiling_count(&tiling) == 0) {
        return false;
    }
    if (is_within_at(&simple_a, &simple_b, torus, distance + tolerance, 0)) {
        return report(a, b, torus, 0, impact);
    }
    ImpactSearch search = {.distance = distance,
                           .tolerance = tolerance,
                           .impact = INFINITY,
                           .abandoned = INFINITY,
                           .budget = work_budget_for(a->geometry, b->geometry)};
    advance_intervals(&search, &simple_a, &simple_b, torus, tiling);
    if (search.abandoned < search.impact) {
        *impact = (TimeOfImpact){search.abandoned, {.normal = {1, 0}, .approximate = true}};
        return false;
    }
    if (search.impact <= 1) {
        return report(&simple_a, &simple_b, torus, search.impact, impact);
    }
    // The tolerance grows with the positions, so the shapes may touch at the end but not before.
    return final_tolerance > tolerance &&
           is_within_at(&simple_a, &simple_b, torus, distance + final_tolerance, 1) &&
           report(a, b, torus, 1, impact);
}
