// Polyline offsetting with round joins and caps. One loop runs out along the right of the path and
// back along its left. It is the sum of a band for each segment and a wedge outside each join, so
// its winding number at a point counts the bands and wedges that cover the point.
#include "core/shape/stroke.h"

#include "core/polygon/boolean.h"
#include "core/shape/crowded_stroke.h"

#include <assert.h>

// Angles and lengths are measured as they were before the map, where the pen is a circle.
typedef struct {
    const Points *path;
    const Ellipse *ellipse;
    Lattice *lattice;
    BuildBudget *budget;
} Stroker;

typedef struct {
    Vector corner;
    Vector right_before;
    Vector right_after;
    Vector mitre; // The offset from the corner to where the right-hand sides meet.
    double sine;
    double cosine;
    double overlap; // How far the two bands overlap, in lengths of the shorter segment.
} Join;

// The points from `first` to `last`, both included.
typedef struct {
    size_t first;
    size_t last;
} PathRange;

enum {
    SHORT_RANGE = 12,
    BRANCHES = 6,
    JOIN_WORK = 150,
    FEW_CROSSINGS = 128,
    SCRIBBLE_LAYERS = 2,
    MOST_RADII_ACROSS = 18
};

static Vector right_of(Vector from, Vector to) {
    return vector_left(vector_subtract(from, to));
}

static Join join_at(const Stroker *stroker, size_t before, size_t at, size_t after) {
    const Ellipse *ellipse = stroker->ellipse;
    const Vector *points = stroker->path->items;
    Join join = {.corner = points[at],
                 .right_before = right_of(points[before], points[at]),
                 .right_after = right_of(points[at], points[after])};
    Vector from = ellipse_support_direction(ellipse, join.right_before);
    Vector to = ellipse_support_direction(ellipse, join.right_after);
    join.sine = vector_cross(from, to);
    join.cosine = vector_dot(from, to);
    double closeness = greater(1 + join.cosine, 1e-9);
    join.mitre = affine_apply(ellipse->axes, vector_scale(vector_add(from, to), 1 / closeness));
    double shorter = lesser(vector_length(affine_apply(ellipse->axes, join.right_before)),
                            vector_length(affine_apply(ellipse->axes, join.right_after)));
    double overlap_length =
        fabs(join.sine) / lesser(closeness, 1) * ellipse->major_radius * ellipse->minor_radius;
    join.overlap = shorter > 0 && closeness > 1e-6 ? overlap_length / shorter : INFINITY;
    return join;
}

static Vector side_point(const Stroker *stroker, Vector corner, Vector right) {
    return vector_add(corner, affine_apply(stroker->ellipse->axes,
                                           ellipse_support_direction(stroker->ellipse, right)));
}

static bool add_join(const Stroker *stroker, Join join, Contours *contours) {
    Points *points = &contours->points;
    bool is_inner = join.sine < 0;
    bool is_slight = join.cosine > 0 && join.sine < PI / stroker->ellipse->segments;
    if (is_inner ? join.overlap <= 1 : is_slight) {
        return ARRAY_PUSH(points, vector_add(join.corner, join.mitre));
    }
    if (!is_inner) {
        return ellipse_add_arc(stroker->ellipse, join.corner, join.right_before, join.right_after,
                               contours);
    }
    return ARRAY_PUSH(points, side_point(stroker, join.corner, join.right_before)) &&
           ARRAY_PUSH(points, join.corner) &&
           ARRAY_PUSH(points, side_point(stroker, join.corner, join.right_after));
}

// Adds a round cap at an end of the whole path, or a butt cap where another range continues it.
static bool add_cap(const Stroker *stroker, size_t before, size_t at, Contours *contours) {
    Vector corner = stroker->path->items[at];
    Vector right = right_of(stroker->path->items[before], corner);
    if (at == 0 || at + 1 == stroker->path->count) {
        return ellipse_add_arc(stroker->ellipse, corner, right, vector_negate(right), contours);
    }
    return ARRAY_PUSH(&contours->points, side_point(stroker, corner, right)) &&
           ARRAY_PUSH(&contours->points, side_point(stroker, corner, vector_negate(right)));
}

static bool add_side(const Stroker *stroker, size_t start, size_t end, Contours *contours) {
    size_t before = start;
    for (size_t at = start < end ? start + 1 : start - 1;;) {
        size_t count = contours->points.count;
        size_t after = 2 * at - before;
        bool added = at == end ? add_cap(stroker, before, at, contours)
                               : add_join(stroker, join_at(stroker, before, at, after), contours);
        if (!budget_allocated(stroker->budget, added) ||
            !budget_spend(stroker->budget, JOIN_WORK) ||
            !budget_add_input_edges(stroker->budget, contours->points.count - count)) {
            return false;
        }
        if (at == end) {
            return true;
        }
        before = at;
        at = after;
    }
}

// Estimates how often the offset curve crosses itself on the inner side of the joins, which happens
// when a wide pen follows a jittery path.
static double count_crossings(const Stroker *stroker, PathRange range) {
    double crossings = 0;
    for (size_t at = range.first + 1; at < range.last; at++) {
        double overlap = join_at(stroker, at - 1, at, at + 1).overlap;
        crossings += overlap > 1 ? lesser(overlap, 64) : 0;
    }
    return crossings;
}

// Tests whether the bands of a range would cover its bounds several times, as a scribble's do.
static bool is_scribble(const Stroker *stroker, PathRange range) {
    const Vector *points = stroker->path->items;
    double radius = stroker->ellipse->minor_radius;
    double length = 0;
    for (size_t at = range.first; at < range.last; at++) {
        length += vector_length(vector_subtract(points[at + 1], points[at]));
    }
    Bounds bounds = points_bounds(points + range.first, range.last - range.first + 1);
    Vector extent = bounds_extent(bounds_grow(bounds, radius));
    return 2 * radius * length > SCRIBBLE_LAYERS * extent.x * extent.y;
}

// Discs hide most of the pieces only where the pen is wide beside the range's bounds.
static bool has_wide_pen(const Stroker *stroker, PathRange range) {
    double radius = stroker->ellipse->minor_radius;
    Bounds bounds = points_bounds(stroker->path->items + range.first, range.last - range.first + 1);
    return vector_length(bounds_extent(bounds)) < MOST_RADII_ACROSS * radius &&
           radius > 1000 * stroker->lattice->weld * stroker->lattice->step;
}

static bool add_range(const Stroker *stroker, PathRange range, Contours *contours);

static bool add_resolved(const Stroker *stroker, PathRange range, Contours *contours) {
    Contours own = {0};
    bool added = add_range(stroker, range, &own) &&
                 boolean_resolve(&own, 1, stroker->lattice, stroker->budget) &&
                 budget_allocated(stroker->budget, contours_append(contours, &own, APPEND_LOOPS));
    contours_free(&own);
    return added;
}

// A crowded range is stroked without its hidden pieces. One that is too long for that, or crowded
// only in places, is divided into shorter ones, which are resolved separately. Neighbouring ranges
// share a segment, so that no join is lost.
static bool add_range(const Stroker *stroker, PathRange range, Contours *contours) {
    size_t length = range.last - range.first;
    double crossings = length > SHORT_RANGE ? count_crossings(stroker, range) : 0;
    bool is_crowded = length > SHORT_RANGE && has_wide_pen(stroker, range) &&
                      (crossings > (double)length || is_scribble(stroker, range));
    if (is_crowded && length < MOST_CROWDED_POINTS) {
        return crowded_stroke_add(stroker->path->items + range.first, length + 1, stroker->ellipse,
                                  contours, stroker->lattice, stroker->budget);
    }
    if (!is_crowded && crossings <= lesser((double)length, FEW_CROSSINGS)) {
        return add_side(stroker, range.first, range.last, contours) &&
               add_side(stroker, range.last, range.first, contours) &&
               budget_allocated(stroker->budget, contours_end(contours, true));
    }
    size_t joins = range.last - range.first - 1;
    size_t piece = is_crowded ? MOST_CROWDED_POINTS - 2 : SHORT_RANGE;
    size_t branches = joins > BRANCHES * piece ? BRANCHES : joins / piece + 1;
    for (size_t branch = 0; branch < branches; branch++) {
        PathRange shorter = {range.first + joins * branch / branches,
                             range.first + joins * (branch + 1) / branches + 1};
        if (!add_resolved(stroker, shorter, contours)) {
            return false;
        }
    }
    return true;
}

bool stroke_path(const Points *path, const Ellipse *ellipse, Contours *contours, Lattice *lattice,
                 BuildBudget *budget) {
    assert(path->count > 0);
    if (path->count > 1) {
        Stroker stroker = {path, ellipse, lattice, budget};
        return add_range(&stroker, (PathRange){0, path->count - 1}, contours);
    }
    return budget_add_input_edges(budget, (size_t)ellipse->segments) &&
           budget_allocated(budget, ellipse_add_whole(ellipse, path->items[0], contours) &&
                                        contours_end(contours, true));
}
