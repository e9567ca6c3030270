// Flattens a geometry's curves at a chosen resolution and triangulates the result. A hull becomes a
// triangle fan, and any other shape goes through monotone triangulation.
#include "core/shape/tessellate.h"

#include "core/polygon/triangulate.h"
#include "core/shape/csg.h"
#include "core/shape/ellipse.h"
#include "core/shape/hull.h"

static bool has_curves(const Geometry *geometry) {
    const Token *tokens = GEOMETRY_TOKENS(geometry);
    const Token *end = tokens + geometry->token_count;
    for (const Token *token = tokens; token < end;) {
        Part part = part_read(token);
        if (part.kind != PART_BOX && !vector_is_zero(part.radii)) {
            return true;
        }
        token = part.rest;
    }
    return false;
}

static bool copy_outline(const Outline *outline, Contours *contours) {
    if (!ARRAY_RESERVE(&contours->points, outline->edge_count + outline->chain_count)) {
        return false;
    }
    for (uint32_t index = 0; index < outline->chain_count; index++) {
        const Edge *edges = outline->edges + outline->chains[index].first;
        uint32_t count = outline->chains[index].count;
        bool is_loop = index < outline->loop_count;
        for (uint32_t edge = 0; edge < count; edge++) {
            ARRAY_APPEND(&contours->points, edges[edge].from);
        }
        if (!is_loop && !vector_equal(edges[count - 1].from, edges[count - 1].to)) {
            ARRAY_APPEND(&contours->points, edges[count - 1].to);
        }
        if (!contours_end(contours, is_loop)) {
            return false;
        }
    }
    return true;
}

// Falls back to the collision outline if this number of segments would pass a limit or leave
// nothing to draw.
static bool flatten_outline(const Geometry *geometry, int segments, Contours *contours,
                            Problem *problem) {
    if (has_curves(geometry)) {
        BuildBudget budget = budget_full(problem);
        double error = 0;
        bool built = csg_build(GEOMETRY_TOKENS(geometry), segments, contours, &error, &budget);
        if (built ? contours->points.count > 0 : !budget.past_limit) {
            return built;
        }
        contours_clear(contours);
    }
    return copy_outline(geometry_outline(geometry), contours) || FAIL_MEMORY(problem);
}

static bool flatten_hull(const Geometry *geometry, int segments, Contours *contours) {
    uint32_t count = geometry->point_count;
    double radius = geometry->radius;
    if (radius > geometry->size * WELD_FRACTION / 2) {
        const Vector *points = geometry_points(geometry);
        Ellipse ellipse = ellipse_from_axes((Affine){radius, 0, 0, radius, {0, 0}}, segments);
        return ellipse_add_capsule(&ellipse, points[0], points[count - 1], contours) &&
               contours_end(contours, true);
    }
    if (count > 2 && has_curves(geometry)) {
        Hull hull;
        if (!hull_build(GEOMETRY_TOKENS(geometry), segments, contours, &hull)) {
            return false;
        }
        if (contours->points.count > 0) {
            return true;
        }
    }
    return contours_add(contours, geometry_points(geometry), count, count > 2);
}

static bool add_fan(const Points *loop, Points *triangles) {
    if (!ARRAY_RESERVE(triangles, 3 * loop->count)) {
        return false;
    }
    for (size_t index = 2; index < loop->count; index++) {
        Vector corners[] = {loop->items[0], loop->items[index - 1], loop->items[index]};
        bool has_area = loop_area(corners, COUNT_OF(corners)) > 0;
        for (size_t corner = 0; has_area && corner < COUNT_OF(corners); corner++) {
            ARRAY_APPEND(triangles, corners[corner]);
        }
    }
    return true;
}

static bool tessellate(const Geometry *geometry, int segments, Contours *contours,
                       Points *triangles, Problem *problem) {
    if (segments < FEWEST_DRAWN_SEGMENTS || segments > MOST_DRAWN_SEGMENTS) {
        return FAIL(problem, "segments must be from %d to %d, not %d", FEWEST_DRAWN_SEGMENTS,
                    MOST_DRAWN_SEGMENTS, segments);
    }
    if (geometry->form != FORM_OUTLINE) {
        return (flatten_hull(geometry, segments, contours) &&
                (!triangles || add_fan(&contours->points, triangles))) ||
               FAIL_MEMORY(problem);
    }
    // Triangulating can take more work than building did, and must succeed for any geometry that
    // could be built.
    BuildBudget budget = budget_full(problem);
    budget.work.left *= 4;
    return flatten_outline(geometry, segments, contours, problem) &&
           (!triangles || triangulate(contours, triangles, &budget));
}

bool tessellation_build(Tessellation *tessellation, const Geometry *geometry, int segments,
                        bool with_triangles, Problem *problem) {
    Contours contours = {tessellation->points, tessellation->contours};
    contours_clear(&contours);
    tessellation->triangles.count = 0;
    bool built = tessellate(geometry, segments, &contours,
                            with_triangles ? &tessellation->triangles : NULL, problem);
    if (!built) {
        contours_clear(&contours);
        tessellation->triangles.count = 0;
    }
    tessellation->points = contours.points;
    tessellation->contours = contours.list;
    return built;
}

void tessellation_free(Tessellation *tessellation) {
    ARRAY_FREE(&tessellation->points);
    ARRAY_FREE(&tessellation->contours);
    ARRAY_FREE(&tessellation->triangles);
}
