// Finds where a segment meets a shape: every crossing by segment intersection, and the first hit as
// the time of impact of a moving point against each periodic copy of the shape.
#include "core/narrow_phase/ray_cast.h"

#include "core/narrow_phase/arc_length.h"
#include "core/narrow_phase/time_of_impact.h"

// Crossings come from orientation tests. Each edge of a shape's track is visited in order, so the
// arc length at a crossing is known without a search. An ellipse is solved as a quadratic.

// The work charged for one periodic copy, and for one crossing.
enum { COPY_WORK = 16, CROSSING_WORK = 64 };

// The segment as one copy of the shape sees it, in the geometry's own frame.
typedef struct {
    const CrossingQuery *query;
    const Geometry *geometry;
    Rotation rotation;
    Vector from;
    Vector direction; // of length 1
    double length;
    double tolerance;
} LocalSegment;

static double seams_crossed(Vector displacement, const Torus *torus) {
    return (torus->size.x > 0 ? fabs(displacement.x) / torus->size.x : 0) +
           (torus->size.y > 0 ? fabs(displacement.y) / torus->size.y : 0);
}

// A ray is cut into this many equal sections. None is longer than the area, so that each has few
// copies of a shape beside it.
static int section_count(Vector displacement, const Torus *torus) {
    return 1 + (int)lesser(seams_crossed(displacement, torus), LIMIT_COPIES);
}

double crossings_tolerance(Placed shape, Edge segment) {
    Vector far = vector_absolute(shape.transform.position);
    return 1e-6 * shape.geometry->size + 2e-7 * greater(far.x, far.y) +
           1e-12 * vector_length(edge_direction(segment));
}

static bool is_in_range(const LocalSegment *segment, double distance) {
    return distance >= -segment->tolerance && distance <= segment->length + segment->tolerance;
}

static bool report(const LocalSegment *segment, double distance, Vector normal, double along) {
    const CrossingQuery *query = segment->query;
    OutlineCrossing crossing = {clamp(distance, 0, segment->length),
                                rotation_apply(segment->rotation, normal), along};
    return work_budget_spend(query->budget, CROSSING_WORK) &&
           query->on_crossing(query->context, crossing);
}

// Returns the linear map that takes the ellipse to the unit circle.
static Affine onto_unit_circle(const ArcTrack *track) {
    Vector radii = track->part.radii;
    Affine map = affine_compose((Affine){1 / radii.x, 0, 0, 1 / radii.y, {0, 0}}, track->inverse);
    map.offset = (Vector){0, 0};
    return map;
}

static bool cross_ellipse(const LocalSegment *segment, const ArcTrack *track) {
    Affine map = onto_unit_circle(track);
    Vector from = affine_apply(map, vector_subtract(segment->from, track->map.offset));
    Vector direction = affine_apply(map, segment->direction);
    double middle = -vector_dot(from, direction) / vector_square(direction);
    double clearance = 1 - vector_square(vector_add_scaled(from, direction, middle));
    if (clearance < -1e-6) {
        return true;
    }
    // A tangent must give one place, whichever way it is rounded.
    double half_chord = clearance > 1e-12 ? sqrt(clearance / vector_square(direction)) : 0;
    for (int side = -1; side <= 1; side += 2) {
        double distance = middle + side * half_chord;
        Vector point = vector_add_scaled(from, direction, distance);
        Vector gradient = {map.a * point.x + map.b * point.y, map.c * point.x + map.d * point.y};
        if (is_in_range(segment, distance) &&
            !report(segment, distance, vector_unit(gradient, (Vector){1, 0}),
                    track_along_ellipse(track, point))) {
            return false;
        }
    }
    return true;
}

// Finds the normal at a point of a track's edge. It returns false if the point is not on the
// outline, as on the inner edges of a poly that crosses itself.
static bool find_normal(const LocalSegment *segment, const ArcTrack *track, Edge edge, Vector point,
                        Vector *normal) {
    bool is_path = track->kind == TRACK_WRITTEN && !track->is_loop;
    if (!is_path) {
        ClosestEdge closest = edge_tree_closest(track->outline, point, segment->query->budget);
        if (fabs(closest.distance) > 4 * segment->tolerance + segment->geometry->error) {
            return false;
        }
        edge = track->outline->edges[closest.edge];
        is_path = !edge_tree_is_loop_edge(track->outline, closest.edge);
    }
    *normal = vector_equal(edge.from, edge.to) ? segment->direction : edge_outward(edge);
    if (is_path && vector_dot(*normal, segment->direction) > 0) {
        *normal = vector_negate(*normal);
    }
    return true;
}

// Finds the fractions of an edge at which it meets the segment's line, and returns their number.
static int meeting_fractions(const LocalSegment *segment, Edge edge, double fractions[2]) {
    double from = vector_cross(segment->direction, vector_subtract(edge.from, segment->from));
    double to = vector_cross(segment->direction, vector_subtract(edge.to, segment->from));
    int count = 0;
    if (fabs(from) <= segment->tolerance) {
        fractions[count++] = 0;
    }
    if (fabs(to) <= segment->tolerance) {
        fractions[count++] = 1;
    }
    if (count == 0 && (from < 0) != (to < 0)) {
        fractions[count++] = from / (from - to);
    }
    return count;
}

static bool cross_edges(const LocalSegment *segment, const ArcTrack *track) {
    double before = 0;
    for (uint32_t index = 0; index < track->edge_count; index++) {
        Edge unmapped = track_edge(track, index);
        Edge edge = {affine_apply(track->map, unmapped.from),
                     affine_apply(track->map, unmapped.to)};
        double length = vector_length(edge_direction(unmapped));
        double fractions[2];
        int count =
            length > 0 || track->length == 0 ? meeting_fractions(segment, edge, fractions) : 0;
        for (int place = 0; place < count; place++) {
            Vector point = edge_point(edge, fractions[place]);
            double distance = vector_dot(vector_subtract(point, segment->from), segment->direction);
            Vector normal;
            if (is_in_range(segment, distance) &&
                find_normal(segment, track, edge, point, &normal) &&
                !report(segment, distance, normal,
                        track_along(track, before + length * fractions[place]))) {
                return false;
            }
        }
        before += length;
    }
    return work_budget_spend(segment->query->budget, track->edge_count);
}

static bool cross_track(const LocalSegment *segment, ArcTrack *track) {
    if (track->kind == TRACK_ELLIPSE) {
        return cross_ellipse(segment, track);
    }
    if (track->kind == TRACK_WRITTEN) {
        return cross_edges(segment, track);
    }
    for (uint32_t chain = 0; chain < track->outline->chain_count; chain++) {
        track_select_chain(track, track->outline->chains[chain]);
        if (!work_budget_spend(segment->query->budget, 3 * (int64_t)track->edge_count) ||
            !cross_edges(segment, track)) {
            return false;
        }
    }
    return true;
}

static bool cross_copy(const CrossingQuery *query, const Placed *copy, double tolerance) {
    const Geometry *geometry = copy->geometry;
    Vector center = transform_apply(copy->transform, bounds_center(geometry->bounds));
    if (edge_distance(query->segment, center) >
        geometry->bounding_radius + geometry->error + 2 * tolerance) {
        return true;
    }
    Vector displacement = edge_direction(query->segment);
    LocalSegment segment = {.query = query,
                            .geometry = geometry,
                            .rotation = copy->transform.rotation,
                            .from = transform_undo(copy->transform, query->segment.from),
                            .direction = rotation_undo(copy->transform.rotation,
                                                       vector_unit(displacement, (Vector){1, 0})),
                            .length = vector_length(displacement),
                            .tolerance = tolerance};
    EdgeTreeStorage storage;
    ArcTrack track = track_of(GEOMETRY_TOKENS(geometry), edge_tree_of(geometry, &storage));
    return cross_track(&segment, &track);
}

bool crossings_find(const CrossingQuery *query, Placed shape) {
    if (shape.geometry->form == FORM_EMPTY) {
        return true;
    }
    double tolerance = crossings_tolerance(shape, query->segment);
    Bounds bounds = bounds_grow(placed_bounds(&shape), shape.geometry->error + 2 * tolerance);
    int count = section_count(edge_direction(query->segment), query->torus);
    for (int section = 0; section < count; section++) {
        Edge part = {edge_point(query->segment, (double)section / count),
                     edge_point(query->segment, (section + 1.0) / count)};
        Tiling tiling = tiling_near(query->torus, edge_bounds(part), bounds, (Vector){0, 0});
        Vector shift;
        for (uint32_t index = 0; tiling_shift(&tiling, index, &shift); index++) {
            Placed copy = placed_shifted(&shape, shift);
            if (!work_budget_spend(query->budget, COPY_WORK) ||
                !cross_copy(query, &copy, tolerance)) {
                return false;
            }
        }
    }
    return true;
}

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

bool ray_cast(Placed shape, Vector from, Vector to, const Torus *torus, ContactPoint *contact) {
    if (shape.geometry->form == FORM_EMPTY) {
        return false;
    }
    Vector displacement = vector_subtract(to, from);
    double length = vector_length(displacement);
    Ray ray = {from, vector_unit(displacement, (Vector){1, 0}), length};
    double tolerance = pair_tolerance(shape, (Placed){&POINT, {from, {1, 0}}});
    Bounds bounds = bounds_grow(placed_bounds(&shape), 2 * tolerance);
    int count = section_count(displacement, torus);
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
