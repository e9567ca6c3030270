// Polyline offsetting. One loop runs out along the right of the path and
// back along its left. It is the sum of a band for each segment and a wedge outside each join, so
// its winding number at a point counts the bands and wedges that cover the point.
#include "core/shape/stroke.h"

#include "core/polygon/boolean.h"
#include "core/shape/crowded_stroke.h"

#include <assert.h>

// Directions and lengths are measured as they were before the map, where the pen is a circle.
typedef struct {
    Vector right;  // a unit vector
    double length; // in radii of the pen
} Segment;

typedef struct {
    const Points *path;
    Segment *segments;
    const Ellipse *ellipse;
    StrokeStyle style;
    Lattice *lattice;
    BuildBudget *budget;
} Stroker;

typedef struct {
    Vector corner;
    Vector right_before;
    Vector right_after;
    double sine;
    double cosine;
    double shorter_length;
} Join;

// The points from `first` to `last`, both included.
typedef struct {
    size_t first;
    size_t last;
} PathRange;

enum {
    SHORT_RANGE = 12,
    BRANCHES = 6,
    JOIN_WORK = 25,
    POINT_WORK = 10,
    FEW_CROSSINGS = 128,
    SCRIBBLE_LAYERS = 2,
    MOST_RADII_ACROSS = 18
};

// A turn of less than this, divided by the segments of the pen, is mitred. Its tip is then no
// further from the true arc than the flattened pen is.
#define SLIGHT_TURN (1.5 * PI)

static void measure_segments(const Stroker *stroker) {
    const Ellipse *ellipse = stroker->ellipse;
    const Vector *points = stroker->path->items;
    double area = ellipse->major_radius * ellipse->minor_radius;
    for (size_t index = 0; index + 1 < stroker->path->count; index++) {
        Vector right = vector_left(vector_subtract(points[index], points[index + 1]));
        double length = vector_length(affine_apply(ellipse->axes, right));
        stroker->segments[index] =
            (Segment){ellipse_support_direction(ellipse, right), length / greater(area, DBL_MIN)};
    }
}

// The two points are neighbours, in either order.
static Segment segment_between(const Stroker *stroker, size_t from, size_t to) {
    Segment segment = stroker->segments[from < to ? from : to];
    return (Segment){from < to ? segment.right : vector_negate(segment.right), segment.length};
}

static Join join_at(const Stroker *stroker, size_t before, size_t at, size_t after) {
    Segment first = segment_between(stroker, before, at);
    Segment second = segment_between(stroker, at, after);
    return (Join){.corner = stroker->path->items[at],
                  .right_before = first.right,
                  .right_after = second.right,
                  .sine = vector_cross(first.right, second.right),
                  .cosine = vector_dot(first.right, second.right),
                  .shorter_length = lesser(first.length, second.length)};
}

// Returns how far the two bands overlap, in lengths of the shorter segment.
static double overlap_of(Join join) {
    double closeness = 1 + join.cosine;
    return join.shorter_length > 0 && closeness > 1e-6
               ? fabs(join.sine) / (lesser(closeness, 1) * join.shorter_length)
               : INFINITY;
}

static bool add_point(const Stroker *stroker, Vector corner, Vector offset, Contours *contours) {
    return ARRAY_PUSH(&contours->points,
                      vector_add(corner, affine_apply(stroker->ellipse->axes, offset)));
}

// Adds the point where the two right-hand sides meet.
static bool add_mitre(const Stroker *stroker, Join join, Contours *contours) {
    Vector sum = vector_add(join.right_before, join.right_after);
    return add_point(stroker, join.corner, vector_scale(sum, 1 / (1 + join.cosine)), contours);
}

// A mitre reaches sqrt(2 / (1 + cosine)) radii from its corner.
static bool add_join(const Stroker *stroker, Join join, Contours *contours) {
    double limit = stroker->style.mitre_limit;
    bool is_inner = join.sine < 0;
    bool is_slight = join.cosine > 0 && join.sine * stroker->ellipse->segments < SLIGHT_TURN;
    if (is_inner ? overlap_of(join) <= 1 : is_slight || limit * limit * (1 + join.cosine) >= 2) {
        return add_mitre(stroker, join, contours);
    }
    if (!is_inner && limit == 0) {
        return ellipse_add_unit_arc(stroker->ellipse, join.corner, join.right_before,
                                    join.right_after, contours);
    }
    return add_point(stroker, join.corner, join.right_before, contours) &&
           (!is_inner || ARRAY_PUSH(&contours->points, join.corner)) &&
           add_point(stroker, join.corner, join.right_after, contours);
}

// A range has a butt cap where another one continues it.
static bool add_cap(const Stroker *stroker, size_t before, size_t at, Contours *contours) {
    Vector corner = stroker->path->items[at];
    Vector right = segment_between(stroker, before, at).right;
    StrokeCap cap = at == 0 || at + 1 == stroker->path->count ? stroker->style.cap : CAP_BUTT;
    if (cap == CAP_ROUND) {
        return ellipse_add_unit_arc(stroker->ellipse, corner, right, vector_negate(right),
                                    contours);
    }
    Vector ahead = cap == CAP_SQUARE ? vector_left(right) : (Vector){0, 0};
    return add_point(stroker, corner, vector_add(ahead, right), contours) &&
           add_point(stroker, corner, vector_subtract(ahead, right), contours);
}

static bool add_side(const Stroker *stroker, size_t start, size_t end, Contours *contours) {
    size_t before = start;
    for (size_t at = start < end ? start + 1 : start - 1;;) {
        size_t count = contours->points.count;
        size_t after = 2 * at - before;
        bool added = at == end ? add_cap(stroker, before, at, contours)
                               : add_join(stroker, join_at(stroker, before, at, after), contours);
        count = contours->points.count - count;
        if (!budget_allocated(stroker->budget, added) ||
            !budget_spend(stroker->budget, JOIN_WORK + count * POINT_WORK) ||
            !budget_add_input_edges(stroker->budget, count)) {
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
// when a wide pen follows a jittery path. A join that overlaps others crosses only those among them
// that do the same, so a lone sharp corner counts once.
static double count_crossings(const Stroker *stroker, PathRange range) {
    double crossings = 0;
    uint64_t recent = 0; // a bit for each of the last 64 joins, set if it overlaps
    for (size_t at = range.first + 1; at < range.last; at++) {
        double overlap = overlap_of(join_at(stroker, at - 1, at, at + 1));
        recent = recent << 1 | (overlap > 1);
        crossings += overlap > 1 ? lesser(overlap, __builtin_popcountll(recent)) : 0;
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

// Discs hide most of the pieces only where the pen is round and wide beside the range's bounds.
static bool has_wide_pen(const Stroker *stroker, PathRange range) {
    double radius = stroker->ellipse->minor_radius;
    Bounds bounds = points_bounds(stroker->path->items + range.first, range.last - range.first + 1);
    return stroke_style_is_round(stroker->style) &&
           vector_length(bounds_extent(bounds)) < MOST_RADII_ACROSS * radius &&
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
// only in places, or that covers itself in many layers, is divided into shorter ones, which are
// resolved separately. Neighbouring ranges share a segment, so that no join is lost.
static bool add_range(const Stroker *stroker, PathRange range, Contours *contours) {
    size_t length = range.last - range.first;
    double crossings = length > SHORT_RANGE ? count_crossings(stroker, range) : 0;
    bool is_layered = length > SHORT_RANGE && is_scribble(stroker, range);
    bool is_crowded = (is_layered || crossings > (double)length) && has_wide_pen(stroker, range);
    if (is_crowded && length < MOST_CROWDED_POINTS) {
        return crowded_stroke_add(stroker->path->items + range.first, length + 1, stroker->ellipse,
                                  contours, stroker->lattice, stroker->budget);
    }
    double most_crossings = clamp(FEW_CROSSINGS, (double)length / 2, (double)length);
    if (!is_layered && crossings <= most_crossings) {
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

bool stroke_path(const Points *path, const Ellipse *ellipse, StrokeStyle style, Contours *contours,
                 Lattice *lattice, BuildBudget *budget) {
    assert(path->count > 0);
    if (path->count == 1) {
        return budget_add_input_edges(budget, (size_t)ellipse->segments) &&
               budget_allocated(budget, ellipse_add_whole(ellipse, path->items[0], contours) &&
                                            contours_end(contours, true));
    }
    Stroker stroker = {path,  malloc(path->count * sizeof(Segment)), ellipse, style, lattice,
                       budget};
    if (!stroker.segments) {
        return budget_allocated(budget, false);
    }
    measure_segments(&stroker);
    bool added = add_range(&stroker, (PathRange){0, path->count - 1}, contours);
    free(stroker.segments);
    return added;
}
