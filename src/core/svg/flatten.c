// Curve flattening. A Bezier curve is subdivided until each piece is close to its chord. An arc is
// bisected until its sagitta is small enough, which needs no inverse trigonometry.
#include "core/svg/flatten.h"

#include "core/base/problem.h"
#include "core/shape/ellipse.h"
#include "core/svg/limits.h"

enum { FIXED_STEPS = 64, MOST_STEPS = 4096, MOST_BISECTIONS = 12, MOST_EQUAL_STEPS = 8 };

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
    flattener->has_too_many_points = ++flattener->step_count > SVG_LIMIT_POINTS ||
                                     (flattener->tolerance > 0 && points->count > LIMIT_EDGES);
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

typedef struct {
    Vector controls[4];
} Cubic;

static Vector between(Vector from, Vector to, double share) {
    return edge_point((Edge){from, to}, share);
}

// De Casteljau's algorithm. Returns the first part, and leaves the rest in `curve`.
static Cubic take_front(Cubic *curve, double share) {
    Cubic front = {{curve->controls[0]}};
    for (int level = 1; level < 4; level++) {
        for (int index = 0; index < 4 - level; index++) {
            curve->controls[index] =
                between(curve->controls[index], curve->controls[index + 1], share);
        }
        front.controls[level] = curve->controls[0];
    }
    return front;
}

// The two inner controls together never weigh more than three quarters, which bounds how far the
// curve is from its chord. That distance falls with the square of the number of steps.
static int steps_for(const Cubic *curve, double tolerance) {
    Edge chord = {curve->controls[0], curve->controls[3]};
    double square = greater(vector_square(edge_offset(chord, curve->controls[1])),
                            vector_square(edge_offset(chord, curve->controls[2])));
    double excess = 0.75 * sqrt(square) / tolerance;
    if (!(excess > 1)) {
        return 1;
    }
    // A long curve bends unevenly, so its halves are judged separately. Steps that are nearly too
    // long would have to be halved, so a few more are taken.
    double steps = ceil(1.1 * sqrt(excess));
    return steps > MOST_EQUAL_STEPS ? 2 : (int)steps;
}

// Adds the points between the ends of a curve, which may be cut into `most` pieces.
static void subdivide(Flattener *flattener, Cubic curve, int most) {
    int steps = flattener->tolerance > 0 ? steps_for(&curve, flattener->tolerance) : most;
    for (int left = steps; steps > 1 && steps <= most && left > 0 && !is_stopped(flattener);
         left--) {
        subdivide(flattener, take_front(&curve, 1.0 / left), most / steps);
        if (left > 1) {
            add_point(flattener, curve.controls[0]);
        }
    }
}

void flatten_cubic(Flattener *flattener, Vector first_control, Vector second_control, Vector to) {
    Affine map = flattener->map;
    Cubic curve = {{affine_apply(map, flattener->current), affine_apply(map, first_control),
                    affine_apply(map, second_control), affine_apply(map, to)}};
    begin_drawing(flattener);
    subdivide(flattener, curve, flattener->tolerance > 0 ? MOST_STEPS : FIXED_STEPS);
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
