// Builds a geometry from its tokens, as a convex hull where possible and otherwise as an outline.
#include "core/shape/geometry.h"

#include "core/shape/csg.h"
#include "core/shape/ellipse.h"
#include "core/shape/hull.h"

#include <assert.h>
#include <string.h>

static void measure(Geometry *geometry, const Points *points) {
    if (points->count == 0) {
        return;
    }
    geometry->bounds = bounds_grow(points_bounds(points->items, points->count), geometry->radius);
    geometry->size = vector_length(bounds_extent(geometry->bounds));
    Vector center = bounds_center(geometry->bounds);
    double square = 0;
    for (size_t index = 0; index < points->count; index++) {
        Vector offset = vector_subtract(points->items[index], center);
        square = greater(square, vector_dot(offset, offset));
    }
    geometry->bounding_radius = sqrt(square) + geometry->radius;
}

static void copy_tokens(Token *copies, const Token *tokens, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const char *word = tokens[index].word;
        copies[index] = word ? (Token){grammar_keyword(word), 0} : tokens[index];
    }
}

// Allocates the geometry, its tokens, its points and its outline as one block.
static Geometry *assemble(const Token *tokens, size_t count, Hull hull, const Contours *contours) {
    Form form = contours->points.count == 0 ? FORM_EMPTY : hull.form;
    size_t point_count = form == FORM_OUTLINE ? 0 : contours->points.count;
    assert(hull.radius == 0 || point_count == 1 || point_count == 2);
    bool has_outline = form == FORM_OUTLINE || point_count > SMALL_HULL;
    Geometry *geometry =
        malloc(sizeof *geometry + point_count * sizeof(Vector) + count * sizeof(Token) +
               (has_outline ? outline_bytes(contours) : 0));
    if (!geometry) {
        return NULL;
    }
    Vector *points = (Vector *)(geometry + 1);
    Token *copies = (Token *)(points + point_count);
    if (point_count > 0) {
        memcpy(points, contours->points.items, point_count * sizeof *points);
    }
    copy_tokens(copies, tokens, count);
    *geometry = (Geometry){.references = 1,
                           .form = form,
                           .point_count = (uint32_t)point_count,
                           .token_count = (uint32_t)count,
                           .points = point_count > 0 ? points : NULL,
                           .radius = hull.radius,
                           .outline = has_outline ? outline_write(copies + count, contours) : NULL,
                           .tokens = copies,
                           .error = form == FORM_EMPTY ? 0 : hull.error};
    measure(geometry, &contours->points);
    return geometry;
}

// Boxes and circles may change size at every step, so they are built without temporary allocations.
// Returns false for any other geometry.
static bool build_box_or_circle(const Token *tokens, Points *points, Hull *hull) {
    Part part = part_read(tokens);
    if (part.kind == PART_BOX && lesser(part.radii.x, part.radii.y) > LEAST_SIZE) {
        hull_box_corners(part.radii, points->items);
        points->count = 4;
        *hull = (Hull){.form = FORM_BOX};
    } else if (part.kind == PART_CIRCLE) {
        ARRAY_APPEND(points, (Vector){0, 0});
        *hull = (Hull){.form = FORM_DISC, .radius = part.radii.x};
    }
    return points->count > 0;
}

static bool build_contours(const Token *tokens, Contours *contours, Hull *hull, Problem *problem) {
    if (!hull_build(tokens, FINE_SEGMENTS, contours, hull)) {
        return FAIL_MEMORY(problem);
    }
    BuildBudget budget = budget_full(problem);
    return hull->form != FORM_OUTLINE ||
           csg_build(tokens, SEGMENTS_TO_COLLIDE, contours, &hull->error, &budget);
}

Geometry *geometry_build(const Token *tokens, size_t count, Problem *problem) {
    if (!grammar_check(tokens, count, problem)) {
        return NULL;
    }
    Vector corners[4];
    Contours primitive = {.points = {corners, 0, COUNT_OF(corners)}};
    Contours general = {0};
    Hull hull;
    Geometry *geometry = NULL;
    bool is_primitive = build_box_or_circle(tokens, &primitive.points, &hull);
    if (is_primitive || build_contours(tokens, &general, &hull, problem)) {
        geometry = assemble(tokens, count, hull, is_primitive ? &primitive : &general);
        if (!geometry) {
            (void)FAIL_MEMORY(problem);
        }
    }
    contours_free(&general);
    return geometry;
}

bool geometry_matches(const Geometry *geometry, const Token *tokens, size_t count) {
    if (!geometry || geometry->token_count != count) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        Token own = geometry->tokens[index];
        Token given = tokens[index];
        bool same = own.word ? given.word && strcmp(own.word, given.word) == 0
                             : !given.word && own.number == given.number;
        if (!same) {
            return false;
        }
    }
    return true;
}

Geometry *geometry_retain(Geometry *geometry) {
    if (geometry) {
        geometry->references++;
    }
    return geometry;
}

static void unlink_from_cache(const Geometry *geometry) {
    if (!geometry->cache_link) {
        return;
    }
    *geometry->cache_link = geometry->next_cached;
    if (geometry->next_cached) {
        geometry->next_cached->cache_link = geometry->cache_link;
    }
}

void geometry_release(Geometry *geometry) {
    assert(!geometry || geometry->references > 0);
    if (geometry && --geometry->references == 0) {
        unlink_from_cache(geometry);
        free(geometry);
    }
}
