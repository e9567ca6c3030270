// Curve flattening. A Bezier curve is cut into equal steps, as many as Wang's formula asks for. An
// arc is bisected until its sagitta is small enough, which needs no inverse trigonometry.
#include "core/svg/flatten.h"

#include "core/shape/ellipse.h"
#include "core/svg/limits.h"

enum { FIXED_STEPS = 64, MOST_STEPS = 4096, MOST_BISECTIONS = 12 };

// The sagitta of one of FIXED_STEPS equal arcs of the unit circle.
#define FIXED_SAGITTA 1.21e-3

// An arc of the unit circle, and the map that takes it to its place.
typedef struct {
    Affine map;
    double turn; // 1 or -1
    double sagitta;
} UnitArc;

double affine_stretch(Affine map) {
    return ellipse_from_axes(map, FINE_SEGMENTS).major_radius;
}

static bool is_stopped(const Flattener *flattener) {
    return flattener->is_out_of_memory || flattener->has_too_many_points;
}

static bool is_near(const Flattener *flattener, Vector a, Vector b) {
    return vector_square(vector_subtract(a, b)) <= flattener->spacing * flattener->spacing;
}

static void add_point(Flattener *flattener, Vector mapped) {
    Points *points = &flattener->contours->points;
    flattener->has_too_many_points = ++flattener->step_count > SVG_LIMIT_POINTS;
    if (is_stopped(flattener) || (points->count > flattener->first &&
                                  is_near(flattener, points->items[points->count - 1], mapped))) {
        return;
    }
    flattener->is_out_of_memory = !ARRAY_PUSH(points, mapped);
}

// A subpath gets its first point only when something is drawn, since a lone move paints nothing.
static void begin_drawing(Flattener *flattener) {
    if (!flattener->is_drawing) {
        flattener->is_drawing = true;
        flattener->first = flattener->contours->points.count;
        add_point(flattener, affine_apply(flattener->map, flattener->start));
    }
}

// A subpath that comes back to its start is closed too, since round ends then look like a join.
static void end_subpath(Flattener *flattener, bool is_closed) {
    if (!flattener->is_drawing || is_stopped(flattener)) {
        return;
    }
    Points *points = &flattener->contours->points;
    if (points->count > flattener->first + 1 &&
        is_near(flattener, points->items[flattener->first], points->items[points->count - 1])) {
        points->count--;
        is_closed = true;
    }
    flattener->is_drawing = false;
    flattener->is_out_of_memory = !contours_end(flattener->contours, is_closed);
}

void flatten_end(Flattener *flattener) {
    end_subpath(flattener, false);
}

void flatten_close(Flattener *flattener) {
    begin_drawing(flattener);
    end_subpath(flattener, true);
    flattener->current = flattener->start;
}

void flatten_move(Flattener *flattener, Vector to) {
    flatten_end(flattener);
    flattener->start = to;
    flattener->current = to;
}

void flatten_line(Flattener *flattener, Vector to) {
    begin_drawing(flattener);
    add_point(flattener, affine_apply(flattener->map, to));
    flattener->current = to;
}

static double second_difference(const Vector *points) {
    return vector_length(vector_add_scaled(vector_add(points[0], points[2]), points[1], -2));
}

static int cubic_steps(const Vector controls[4], double tolerance) {
    if (tolerance == 0) {
        return FIXED_STEPS;
    }
    // Editors write straight edges as curves too. A curve lies within the hull of its controls.
    Edge chord = {controls[0], controls[3]};
    if (greater(edge_distance(chord, controls[1]), edge_distance(chord, controls[2])) <=
        tolerance) {
        return 1;
    }
    double bend = greater(second_difference(controls), second_difference(controls + 1));
    return (int)ceil(clamp(sqrt(0.75 * bend / tolerance), 1, MOST_STEPS));
}

static Vector cubic_point(const Vector controls[4], double along) {
    double rest = 1 - along;
    Vector point = vector_scale(controls[0], rest * rest * rest);
    point = vector_add_scaled(point, controls[1], 3 * rest * rest * along);
    point = vector_add_scaled(point, controls[2], 3 * rest * along * along);
    return vector_add_scaled(point, controls[3], along * along * along);
}

void flatten_cubic(Flattener *flattener, Vector first_control, Vector second_control, Vector to) {
    Affine map = flattener->map;
    Vector controls[] = {affine_apply(map, flattener->current), affine_apply(map, first_control),
                         affine_apply(map, second_control), affine_apply(map, to)};
    int steps = cubic_steps(controls, flattener->tolerance);
    begin_drawing(flattener);
    for (int step = 1; step < steps && !is_stopped(flattener); step++) {
        add_point(flattener, cubic_point(controls, (double)step / steps));
    }
    flatten_line(flattener, to);
}

// Adds the points between two points of the unit circle.
static void bisect_arc(Flattener *flattener, const UnitArc *arc, Vector from, Vector to,
                       int depth) {
    Vector outward = vector_scale(vector_left(vector_subtract(from, to)), arc->turn);
    Vector middle = vector_unit(outward, from);
    if (depth == MOST_BISECTIONS || is_stopped(flattener) ||
        !(1 - vector_dot(middle, from) > arc->sagitta)) {
        return;
    }
    bisect_arc(flattener, arc, from, middle, depth + 1);
    add_point(flattener, affine_apply(arc->map, middle));
    bisect_arc(flattener, arc, middle, to, depth + 1);
}

// The centre is found in the frame in which the ellipse is the unit circle.
void flatten_arc(Flattener *flattener, SvgArc arc) {
    Vector from = flattener->current;
    Vector radii = vector_absolute(arc.radii);
    Rotation tilt = rotation_from_degrees(fmod(arc.tilt, 360));
    Vector half = rotation_undo(tilt, vector_scale(vector_subtract(arc.to, from), 0.5));
    half = (Vector){half.x / radii.x, half.y / radii.y};
    double reach = vector_length(half);
    if (!(reach > 0 && isfinite(reach))) {
        flatten_line(flattener, arc.to);
        return;
    }
    if (reach > 1) {
        radii = vector_scale(radii, reach);
        half = vector_scale(half, 1 / reach);
    }
    double side = arc.is_large == arc.is_positive ? -1 : 1;
    Vector center =
        vector_scale(vector_left(half), side * sqrt(greater(0, 1 - reach * reach)) / reach);
    Affine frame = {tilt.cosine * radii.x, tilt.sine * radii.x, -tilt.sine * radii.y,
                    tilt.cosine * radii.y, vector_midpoint(from, arc.to)};
    frame.offset = affine_apply(frame, center);
    UnitArc unit = {affine_compose(flattener->map, frame), arc.is_positive ? 1 : -1, FIXED_SAGITTA};
    if (flattener->tolerance > 0) {
        // However small the arc is, a half circle keeps its middle point, and so its area.
        unit.sagitta = lesser(flattener->tolerance / affine_stretch(unit.map), 0.5);
    }
    begin_drawing(flattener);
    bisect_arc(flattener, &unit, vector_subtract(vector_negate(half), center),
               vector_subtract(half, center), 0);
    flatten_line(flattener, arc.to);
}
