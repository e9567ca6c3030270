#include "core/narrow_phase/time_of_impact.h"

#include "core/narrow_phase/conservative_advancement.h"
#include "core/narrow_phase/disc.h"
#include "core/narrow_phase/dispatch.h"
#include "core/narrow_phase/tiling.h"

enum { STRETCH_WORK = 32, COPY_WORK = 32, STRETCH_DEGREES = 45 };

static Placed placed_along(const Path *path, double fraction) {
    return placed_at(path->geometry, path_pose(path, fraction));
}

static double tolerance_at(const Path *a, const Path *b, double fraction) {
    return pair_tolerance((Placed){a->geometry, {path_pose(a, fraction).position, {1, 0}}},
                          (Placed){b->geometry, {path_pose(b, fraction).position, {1, 0}}});
}

// The same motion, with a small angle that rounds finely, and no spin where it cannot show.
static Path simplified(const Path *path) {
    Path simple = *path;
    simple.start.angle = shorter_turn(path->start.angle);
    if (geometry_is_disc(path->geometry) && vector_is_zero(path->geometry->points[0])) {
        simple.start.angle = 0;
        simple.rotation = 0;
    }
    return simple;
}

// A box that holds the shape at every angle of its path, were it to stay where it starts.
static Bounds turning_bounds(const Path *path) {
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

// The copies of B that may come within `margin` of A.
static Tiling copies_in_reach(const Path *a, const Path *b, const Torus *torus, double margin) {
    // A parabola lies within the triangle of its ends and the meeting of their tangents.
    Vector displacement = vector_subtract(b->displacement, a->displacement);
    Bounds route = edge_bounds((Edge){{0, 0}, vector_scale(displacement, 0.5)});
    route = bounds_include(route,
                           vector_add(displacement, vector_subtract(b->quadratic, a->quadratic)));
    Bounds moving = turning_bounds(b);
    moving = (Bounds){vector_add(moving.low, route.low), vector_add(moving.high, route.high)};
    return tiling_near(torus, turning_bounds(a), moving, (Vector){margin, margin});
}

// Long paths are taken in stretches, so that each has few copies in reach and a touch early on
// spares the rest.
static double stretch_count(const Path *a, const Path *b, const Torus *torus) {
    Vector displacement = vector_absolute(vector_subtract(b->displacement, a->displacement));
    Vector route = vector_add_scaled(
        displacement, vector_absolute(vector_subtract(b->quadratic, a->quadratic)), 2);
    double sizes = a->geometry->size + b->geometry->size;
    double count = greater(fabs(a->rotation), fabs(b->rotation)) / STRETCH_DEGREES;
    if (torus->size.x > 0) {
        count = greater(count, route.x / (torus->size.x + sizes));
    }
    if (torus->size.y > 0) {
        count = greater(count, route.y / (torus->size.y + sizes));
    }
    return count > 1 ? ceil(count) : 1;
}

static double swing_of(const Path *path) {
    double lever =
        vector_length(bounds_center(path->geometry->bounds)) + path->geometry->bounding_radius;
    return lever * fabs(path->rotation) * RADIANS_PER_DEGREE;
}

// Whether two hulls stay on their own sides of the line that parts them at the start.
static bool stay_parted(ImpactSearch *advance, const Path *a, const Path *b) {
    if (!geometry_is_hull(a->geometry) || !geometry_is_hull(b->geometry)) {
        return false;
    }
    Path part_a = path_between(a, advance->from, advance->until);
    Path part_b = path_between(b, advance->from, advance->until);
    Placed start_a = placed_along(&part_a, 0);
    Placed start_b = placed_along(&part_b, 0);
    Separation start = dispatch_measure(&start_a, &start_b, &advance->budget);
    double displacement =
        vector_dot(vector_subtract(part_b.displacement, part_a.displacement), start.normal);
    double quadratic =
        vector_dot(vector_subtract(part_b.quadratic, part_a.quadratic), start.normal);
    double least = start.gap + lesser(lesser(displacement / 2, displacement + quadratic), 0);
    return least - swing_of(&part_a) - swing_of(&part_b) >
           advance->distance + 1.5 * advance->tolerance;
}

static void advance_copies(ImpactSearch *advance, const Path *a, const Path *b,
                           const Tiling *tiling) {
    Vector shift;
    for (uint32_t index = 0; tiling_shift(tiling, index, &shift); index++) {
        if (!work_budget_spend(&advance->budget, COPY_WORK)) {
            advance->abandoned = advance->from;
            return;
        }
        Path copy = *b;
        copy.start.position = vector_add(b->start.position, shift);
        if (!stay_parted(advance, a, &copy)) {
            advance_pair(advance, a, &copy);
        }
    }
}

static void advance_stretches(ImpactSearch *advance, const Path *a, const Path *b,
                              const Torus *torus, Tiling tiling) {
    double count = stretch_count(a, b, torus);
    for (uint32_t stretch = 0; stretch < count && advance->impact == INFINITY; stretch++) {
        advance->from = stretch / count;
        advance->until = (stretch + 1) / count;
        if (!work_budget_spend(&advance->budget, STRETCH_WORK)) {
            advance->abandoned = lesser(advance->abandoned, advance->from);
            return;
        }
        if (count > 1) {
            Path part_a = path_between(a, advance->from, advance->until);
            Path part_b = path_between(b, advance->from, advance->until);
            tiling = copies_in_reach(&part_a, &part_b, torus,
                                     advance->distance + 2 * advance->tolerance);
        }
        advance_copies(advance, a, b, &tiling);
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

// Positions along the paths are rounded in proportion to their length.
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
    Tiling tiling = copies_in_reach(&simple_a, &simple_b, torus,
                                    distance + 2 * greater(tolerance, final_tolerance));
    if (tiling_count(&tiling) == 0) {
        return false;
    }
    if (is_within_at(&simple_a, &simple_b, torus, distance + tolerance, 0)) {
        return report(a, b, torus, 0, impact);
    }
    ImpactSearch advance = {.distance = distance,
                            .tolerance = tolerance,
                            .impact = INFINITY,
                            .abandoned = INFINITY,
                            .budget = work_budget_for(a->geometry, b->geometry)};
    advance_stretches(&advance, &simple_a, &simple_b, torus, tiling);
    if (advance.abandoned < advance.impact) {
        *impact = (TimeOfImpact){advance.abandoned, {.normal = {1, 0}, .approximate = true}};
        return false;
    }
    if (advance.impact <= 1) {
        return report(&simple_a, &simple_b, torus, advance.impact, impact);
    }
    // The tolerance grows with the positions, so the ends may touch though nothing before did.
    return final_tolerance > tolerance &&
           is_within_at(&simple_a, &simple_b, torus, distance + final_tolerance, 1) &&
           report(a, b, torus, 1, impact);
}
