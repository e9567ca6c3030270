// Polyline offsetting with hidden-piece removal. The boundary of a stroke lies on the arcs round
// its joins and on the sides of its segments. Arcs are trimmed by the pen's discs at all the other
// points, and sides that those discs cover are left out. The pieces that remain are united. They
// hold the whole boundary but not the whole inside, so the loops that the pen covers are then
// dropped.
#include "core/shape/crowded_stroke.h"

#include "core/base/affine.h"
#include "core/polygon/boolean.h"

#include <assert.h>

// Trimming assumes a round pen, so drawings with fewer segments get this many.
enum { FEWEST_SEGMENTS = 64, TRIM_WORK = 3, MOST_TRIM_PASSES = 4, LOOP_SAMPLES = 8 };

// Each arc is extended by this angle, in radians, so that it overlaps its neighbours.
#define OVERLAP 0.01

// "Unmapped" points are in the frame where the pen is the unit circle.
typedef struct {
    const Vector *path;
    Vector *unmapped;
    size_t count;
    Ellipse pen;
    Affine unmap;
    Contours pieces;
    BuildBudget *budget;
} CrowdedStroke;

// The unit vectors that turn left from `from` to `to`, by at most half a turn.
typedef struct {
    Vector from;
    Vector to;
} Arc;

// Subtracting the first point first preserves precision far from the origin.
static Vector unmapped_point(const CrowdedStroke *stroke, Vector point) {
    return affine_apply(stroke->unmap, vector_subtract(point, stroke->path[0]));
}

static Vector right_of(const CrowdedStroke *stroke, size_t from, size_t to) {
    Vector backward = vector_subtract(stroke->path[from], stroke->path[to]);
    return vector_unit(vector_left(affine_apply(stroke->unmap, backward)), (Vector){1, 0});
}

// The arc lies outside the turn, and is half a circle at an end of the path.
static Arc arc_at(const CrowdedStroke *stroke, size_t at) {
    if (at == 0 || at + 1 == stroke->count) {
        Vector right = right_of(stroke, at == 0 ? 1 : at - 1, at);
        return (Arc){right, vector_negate(right)};
    }
    Vector before = right_of(stroke, at - 1, at);
    Vector after = right_of(stroke, at, at + 1);
    return vector_cross(before, after) >= 0 ? (Arc){before, after}
                                            : (Arc){vector_negate(after), vector_negate(before)};
}

// Trims the ends of an arc that a unit disc at `offset` covers. Returns how many it covered. The
// end that an earlier pass put on the disc's rim is left alone.
static int trim_arc(Arc *arc, Vector offset) {
    double square = vector_square(offset);
    double from = vector_dot(arc->from, offset) - square / 2;
    double to = vector_dot(arc->to, offset) - square / 2;
    double deepest = greater(from, to);
    if (deepest <= 0 || deepest * deepest <= 1e-18 * square) {
        return 0;
    }
    if (from > 0 && to > 0) {
        return 2;
    }
    double across = sqrt(greater(1 / square - 0.25, 0));
    Vector rim = vector_add_scaled(vector_scale(offset, 0.5), vector_left(offset),
                                   from > 0 ? across : -across);
    *(from > 0 ? &arc->from : &arc->to) = rim;
    return 1;
}

// Of the points that coincide, the first stands for all.
static bool find_visible_arc(const CrowdedStroke *stroke, size_t at, Arc *arc) {
    *arc = arc_at(stroke, at);
    bool has_changed = true;
    for (int pass = 0; has_changed && pass < MOST_TRIM_PASSES; pass++) {
        has_changed = false;
        for (size_t other = 0; other < stroke->count; other++) {
            Vector offset = vector_subtract(stroke->unmapped[other], stroke->unmapped[at]);
            int covered = trim_arc(arc, offset);
            stroke->budget->work.left -= TRIM_WORK;
            if (covered == 2 || (other < at && vector_is_zero(offset))) {
                return false;
            }
            has_changed |= covered == 1;
        }
    }
    return true;
}

// Tests the right side of a segment. What is left of it runs from `low` to `high` along it.
static bool is_side_visible(const CrowdedStroke *stroke, size_t from, size_t to) {
    Vector right = right_of(stroke, from, to);
    Vector forward = vector_left(right);
    double low = 0;
    double high =
        vector_dot(vector_subtract(stroke->unmapped[to], stroke->unmapped[from]), forward);
    bool has_changed = true;
    for (int pass = 0; has_changed && pass < MOST_TRIM_PASSES; pass++) {
        double length = high - low;
        for (size_t other = 0; other < stroke->count; other++) {
            Vector offset = vector_subtract(stroke->unmapped[other], stroke->unmapped[from]);
            double height = vector_dot(offset, right);
            double along = vector_dot(offset, forward);
            double square = height * (2 - height); // of half the chord that the disc covers
            stroke->budget->work.left -= TRIM_WORK;
            if (square <= 1e-12) {
                continue;
            }
            bool covers_low = (low - along) * (low - along) < square;
            bool covers_high = (high - along) * (high - along) < square;
            if (covers_low && covers_high) {
                return false;
            }
            low = covers_low ? along + sqrt(square) : low;
            high = covers_high ? along - sqrt(square) : high;
        }
        has_changed = high - low < length;
    }
    return true;
}

static Vector pen_point(const CrowdedStroke *stroke, size_t at, Vector unit) {
    return vector_add(stroke->path[at], affine_apply(stroke->pen.axes, unit));
}

static bool add_sector(CrowdedStroke *stroke, size_t at, Arc arc) {
    Rotation overlap = rotation_from_degrees(OVERLAP / RADIANS_PER_DEGREE);
    Contours *pieces = &stroke->pieces;
    return ARRAY_PUSH(&pieces->points, stroke->path[at]) &&
           ARRAY_PUSH(&pieces->points, pen_point(stroke, at, rotation_undo(overlap, arc.from))) &&
           ellipse_add_unit_arc(&stroke->pen, stroke->path[at], arc.from, arc.to, pieces) &&
           ARRAY_PUSH(&pieces->points, pen_point(stroke, at, rotation_apply(overlap, arc.to))) &&
           contours_end(pieces, true);
}

static bool add_side_if_visible(CrowdedStroke *stroke, size_t from, size_t to) {
    if (!is_side_visible(stroke, from, to)) {
        return true;
    }
    Vector right = right_of(stroke, from, to);
    Vector corners[] = {stroke->path[from], pen_point(stroke, from, right),
                        pen_point(stroke, to, right), stroke->path[to]};
    return contours_add(&stroke->pieces, corners, COUNT_OF(corners), true);
}

static bool add_pieces(CrowdedStroke *stroke) {
    for (size_t at = 0; at < stroke->count; at++) {
        Arc arc;
        bool added = (!find_visible_arc(stroke, at, &arc) || add_sector(stroke, at, arc)) &&
                     (at == 0 || (add_side_if_visible(stroke, at - 1, at) &&
                                  add_side_if_visible(stroke, at, at - 1)));
        if (!budget_allocated(stroke->budget, added) || !budget_spend(stroke->budget, 0)) {
            return false;
        }
    }
    return budget_add_input_edges(stroke->budget, stroke->pieces.points.count);
}

// Every vertex of a true loop is on the stroke's boundary, give or take `tolerance`.
static bool is_covered_loop(const CrowdedStroke *stroke, const Vector *points, size_t count,
                            double tolerance) {
    for (size_t sample = 0; sample < count; sample += count / LOOP_SAMPLES + 1) {
        Vector point = unmapped_point(stroke, points[sample]);
        for (size_t at = 1; at < stroke->count; at++) {
            Edge segment = {stroke->unmapped[at - 1], stroke->unmapped[at]};
            stroke->budget->work.left -= TRIM_WORK;
            if (vector_square(edge_offset(segment, point)) < 1 - 2 * tolerance) {
                return true;
            }
        }
    }
    return false;
}

static bool add_boundary(const CrowdedStroke *stroke, const Lattice *lattice, Contours *contours) {
    double tolerance = 2 * ellipse_error(&stroke->pen) / stroke->pen.major_radius +
                       4 * lattice->weld * lattice->step / stroke->pen.minor_radius;
    for (size_t index = 0; index < stroke->pieces.list.count; index++) {
        Contour loop = stroke->pieces.list.items[index];
        const Vector *points = stroke->pieces.points.items + loop.first;
        bool added = is_covered_loop(stroke, points, loop.count, tolerance) ||
                     contours_add(contours, points, loop.count, true);
        if (!budget_allocated(stroke->budget, added) || !budget_spend(stroke->budget, 0)) {
            return false;
        }
    }
    return true;
}

bool crowded_stroke_add(const Vector *path, size_t count, const Ellipse *pen, Contours *contours,
                        Lattice *lattice, BuildBudget *budget) {
    assert(count >= 2 && count <= MOST_CROWDED_POINTS);
    Vector unmapped[MOST_CROWDED_POINTS];
    CrowdedStroke stroke = {.path = path,
                            .unmapped = unmapped,
                            .count = count,
                            .pen = *pen,
                            .unmap = affine_inverse(pen->axes),
                            .budget = budget};
    stroke.pen.segments = pen->segments > FEWEST_SEGMENTS ? pen->segments : FEWEST_SEGMENTS;
    for (size_t index = 0; index < count; index++) {
        unmapped[index] = unmapped_point(&stroke, path[index]);
    }
    // A loop that the window had cut would have vertices inside the stroke, and would be dropped.
    Bounds bounds = bounds_grow(points_bounds(path, count), pen->major_radius);
    Lattice whole = lattice_over(bounds, WELD_FRACTION);
    lattice = lattice_holds(lattice, bounds) ? lattice : &whole;
    bool added = add_pieces(&stroke) && boolean_resolve(&stroke.pieces, 1, lattice, budget) &&
                 add_boundary(&stroke, lattice, contours);
    contours_free(&stroke.pieces);
    return added;
}
