#include "core/shape/stroke.h"

#include "core/polygon/boolean.h"

// One loop runs out along the right of the path and back along its left. It is the sum of a band
// for each segment and a wedge outside each bend, so its winding number counts those that cover a
// point. Angles and lengths are reckoned as they were before the map, where the pen is round.
typedef struct {
    const Points *path;
    const Ellipse *oval;
    Lattice *lattice;
    BuildBudget *budget;
} Pen;

typedef struct {
    Vector corner;
    Vector right_before;
    Vector right_after;
    Vector mitre; // from the corner to where the two right-hand sides meet
    double sine;
    double cosine;
    double overrun; // how far the bands reach over each other, in lengths of the shorter segment
} Bend;

// The points from `first` to `last`, both included.
typedef struct {
    size_t first;
    size_t last;
} Stretch;

enum { SHORT_STRETCH = 12, BRANCHES = 6, BEND_WORK = 150 };

static Vector right_of(Vector from, Vector to) {
    return vector_left(vector_subtract(from, to));
}

static Bend bend_at(const Pen *pen, size_t before, size_t at, size_t after) {
    const Ellipse *oval = pen->oval;
    const Vector *points = pen->path->items;
    Bend bend = {.corner = points[at],
                 .right_before = right_of(points[before], points[at]),
                 .right_after = right_of(points[at], points[after])};
    Vector from = ellipse_facing(oval, bend.right_before);
    Vector to = ellipse_facing(oval, bend.right_after);
    bend.sine = vector_cross(from, to);
    bend.cosine = vector_dot(from, to);
    double closeness = greater(1 + bend.cosine, 1e-9);
    bend.mitre = affine_apply(oval->axes, vector_scale(vector_add(from, to), 1 / closeness));
    double shorter = lesser(vector_length(affine_apply(oval->axes, bend.right_before)),
                            vector_length(affine_apply(oval->axes, bend.right_after)));
    double reach = fabs(bend.sine) / lesser(closeness, 1) * oval->longest * oval->shortest;
    bend.overrun = shorter > 0 && closeness > 1e-6 ? reach / shorter : INFINITY;
    return bend;
}

static Vector side_point(const Pen *pen, Vector corner, Vector right) {
    return vector_add(corner, affine_apply(pen->oval->axes, ellipse_facing(pen->oval, right)));
}

static bool add_bend(const Pen *pen, Bend bend, Contours *figure) {
    Points *points = &figure->points;
    bool is_inner = bend.sine < 0;
    bool is_slight = bend.cosine > 0 && bend.sine < PI / pen->oval->segments;
    if (is_inner ? bend.overrun <= 1 : is_slight) {
        return ARRAY_PUSH(points, vector_add(bend.corner, bend.mitre));
    }
    if (!is_inner) {
        return ellipse_add_arc(pen->oval, bend.corner, bend.right_before, bend.right_after, figure);
    }
    return ARRAY_PUSH(points, side_point(pen, bend.corner, bend.right_before)) &&
           ARRAY_PUSH(points, bend.corner) &&
           ARRAY_PUSH(points, side_point(pen, bend.corner, bend.right_after));
}

// Round at an end of the whole path, and square where another stretch carries on.
static bool add_end(const Pen *pen, size_t before, size_t at, Contours *figure) {
    Vector corner = pen->path->items[at];
    Vector right = right_of(pen->path->items[before], corner);
    if (at == 0 || at + 1 == pen->path->count) {
        return ellipse_add_arc(pen->oval, corner, right, vector_negate(right), figure);
    }
    return ARRAY_PUSH(&figure->points, side_point(pen, corner, right)) &&
           ARRAY_PUSH(&figure->points, side_point(pen, corner, vector_negate(right)));
}

static bool add_side(const Pen *pen, size_t start, size_t end, Contours *figure) {
    size_t before = start;
    for (size_t at = start < end ? start + 1 : start - 1;;) {
        size_t count = figure->points.count;
        size_t after = 2 * at - before;
        bool added = at == end ? add_end(pen, before, at, figure)
                               : add_bend(pen, bend_at(pen, before, at, after), figure);
        if (!budget_allocated(pen->budget, added) || !budget_spend(pen->budget, BEND_WORK) ||
            !budget_trace(pen->budget, figure->points.count - count)) {
            return false;
        }
        if (at == end) {
            return true;
        }
        before = at;
        at = after;
    }
}

// Where a wide pen follows a jittery path, the inner sides of bends cross each other far more often
// than the result has edges.
static bool is_knotted(const Pen *pen, Stretch stretch) {
    double length = (double)(stretch.last - stretch.first);
    double crossings = 0;
    for (size_t at = stretch.first + 1; at < stretch.last && crossings <= length; at++) {
        double overrun = bend_at(pen, at - 1, at, at + 1).overrun;
        crossings += overrun > 1 ? lesser(overrun, 64) : 0;
    }
    return length > SHORT_STRETCH && crossings > length;
}

static bool add_stretch(const Pen *pen, Stretch stretch, Contours *figure);

static bool add_resolved(const Pen *pen, Stretch stretch, Contours *figure) {
    Contours own = {0};
    bool added = add_stretch(pen, stretch, &own) &&
                 boolean_resolve(&own, 1, pen->lattice, pen->budget) &&
                 budget_allocated(pen->budget, contours_append(figure, &own, APPEND_LOOPS));
    contours_free(&own);
    return added;
}

// A knotted stretch is resolved in shorter ones, which share a segment so that no bend is lost.
static bool add_stretch(const Pen *pen, Stretch stretch, Contours *figure) {
    if (!is_knotted(pen, stretch)) {
        return add_side(pen, stretch.first, stretch.last, figure) &&
               add_side(pen, stretch.last, stretch.first, figure) &&
               budget_allocated(pen->budget, contours_end(figure, true));
    }
    size_t bends = stretch.last - stretch.first - 1;
    size_t branches =
        bends > (size_t)BRANCHES * SHORT_STRETCH ? BRANCHES : bends / SHORT_STRETCH + 1;
    for (size_t branch = 0; branch < branches; branch++) {
        Stretch shorter = {stretch.first + bends * branch / branches,
                           stretch.first + bends * (branch + 1) / branches + 1};
        if (!add_resolved(pen, shorter, figure)) {
            return false;
        }
    }
    return true;
}

bool stroke_path(const Points *path, const Ellipse *oval, Contours *figure, Lattice *lattice,
                 BuildBudget *budget) {
    if (path->count > 1) {
        Pen pen = {path, oval, lattice, budget};
        return add_stretch(&pen, (Stretch){0, path->count - 1}, figure);
    }
    return budget_trace(budget, (size_t)oval->segments) &&
           budget_allocated(budget, ellipse_add_whole(oval, path->items[0], figure) &&
                                        contours_end(figure, true));
}
