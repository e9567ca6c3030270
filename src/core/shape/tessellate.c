#include "core/shape/tessellate.h"

#include "core/polygon/triangulate.h"
#include "core/shape/csg.h"
#include "core/shape/ellipse.h"
#include "core/shape/hull.h"

static bool has_curves(const Geometry *geometry) {
    const Token *end = geometry->tokens + geometry->token_count;
    for (const Token *token = geometry->tokens; token < end;) {
        Part part = part_read(token);
        if (part.kind != PART_BOX && !vector_is_zero(part.radii)) {
            return true;
        }
        token = part.rest;
    }
    return false;
}

static bool copy_outline(const Outline *outline, Contours *figure) {
    if (!ARRAY_RESERVE(&figure->points, outline->edge_count + outline->chain_count)) {
        return false;
    }
    for (uint32_t index = 0; index < outline->chain_count; index++) {
        const Edge *edges = outline->edges + outline->chains[index].first;
        uint32_t count = outline->chains[index].count;
        bool is_loop = index < outline->loop_count;
        for (uint32_t edge = 0; edge < count; edge++) {
            ARRAY_APPEND(&figure->points, edges[edge].from);
        }
        if (!is_loop && !vector_equal(edges[count - 1].from, edges[count - 1].to)) {
            ARRAY_APPEND(&figure->points, edges[count - 1].to);
        }
        if (!contours_end(figure, is_loop)) {
            return false;
        }
    }
    return true;
}

// Where the given segments would pass a limit or leave nothing, the outline that collides is drawn.
static bool draw_outline(const Geometry *geometry, int segments, Contours *figure,
                         Problem *problem) {
    if (has_curves(geometry)) {
        BuildBudget budget = budget_full(problem);
        double error = 0;
        bool built = csg_build(geometry->tokens, segments, figure, &error, &budget);
        if (built ? figure->points.count > 0 : !budget.past_limit) {
            return built;
        }
        contours_clear(figure);
    }
    return copy_outline(geometry->outline, figure) || FAIL_MEMORY(problem);
}

static bool draw_hull(const Geometry *geometry, int segments, Contours *figure) {
    const Vector *points = geometry->points;
    uint32_t count = geometry->point_count;
    double radius = geometry->radius;
    if (radius > geometry->size * WELD_SHARE / 2) {
        Ellipse oval = ellipse_from_axes((Affine){radius, 0, 0, radius, {0, 0}}, segments);
        return ellipse_add_capsule(&oval, points[0], points[count - 1], figure) &&
               contours_end(figure, true);
    }
    if (count > 2 && has_curves(geometry)) {
        Hull hull;
        if (!hull_build(geometry->tokens, segments, figure, &hull)) {
            return false;
        }
        if (figure->points.count > 0) {
            return true;
        }
    }
    return contours_add(figure, points, count, count > 2);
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

static bool draw(const Geometry *geometry, int segments, Contours *figure, Points *triangles,
                 Problem *problem) {
    if (segments < FEWEST_DRAWN_SEGMENTS || segments > MOST_DRAWN_SEGMENTS) {
        return FAIL(problem, "segments must be from %d to %d, not %d", FEWEST_DRAWN_SEGMENTS,
                    MOST_DRAWN_SEGMENTS, segments);
    }
    if (geometry->form != FORM_OUTLINE) {
        return (draw_hull(geometry, segments, figure) &&
                (!triangles || add_fan(&figure->points, triangles))) ||
               FAIL_MEMORY(problem);
    }
    // Whatever could be built can be cut up, though that may take longer than building did.
    BuildBudget budget = budget_full(problem);
    budget.work *= 4;
    return draw_outline(geometry, segments, figure, problem) &&
           (!triangles || triangulate(figure, triangles, &budget));
}

bool tessellation_build(Tessellation *drawing, const Geometry *geometry, int segments,
                        bool with_triangles, Problem *problem) {
    Contours figure = {drawing->points, drawing->strokes};
    contours_clear(&figure);
    drawing->triangles.count = 0;
    bool drawn =
        draw(geometry, segments, &figure, with_triangles ? &drawing->triangles : NULL, problem);
    if (!drawn) {
        contours_clear(&figure);
        drawing->triangles.count = 0;
    }
    drawing->points = figure.points;
    drawing->strokes = figure.strokes;
    return drawn;
}

void tessellation_free(Tessellation *drawing) {
    ARRAY_FREE(&drawing->points);
    ARRAY_FREE(&drawing->strokes);
    ARRAY_FREE(&drawing->triangles);
}
