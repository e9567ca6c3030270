// Simplifies an outline by the Douglas-Peucker algorithm, and builds a geometry from the result.
#include "core/manifold/coarse_shape.h"

#include "core/polygon/simplify.h"

// The copy lies within this share of the size. A circle then has 32 edges.
#define TOLERANCE_SHARE 0.002

static bool list_loops(const Outline *outline, Contours *loops) {
    for (const Chain *chain = outline->chains; chain < outline->chains + outline->loop_count;
         chain++) {
        for (uint32_t index = chain->first; index < chain->first + chain->count; index++) {
            if (!ARRAY_PUSH(&loops->points, outline->edges[index].from)) {
                return false;
            }
        }
        if (!contours_end(loops, true)) {
            return false;
        }
    }
    return true;
}

// Returns false when memory runs out. If the loops make no geometry, `*geometry` is NULL.
static bool build_loops(const Contours *loops, Geometry **geometry) {
    ARRAY(Token) tokens = {0};
    if (!ARRAY_RESERVE(&tokens, 3 + loops->list.count + 2 * loops->points.count)) {
        return false;
    }
    ARRAY_APPEND(&tokens, (Token){"loops", 0});
    ARRAY_APPEND(&tokens, (Token){NULL, 0});
    ARRAY_APPEND(&tokens, (Token){NULL, (double)loops->list.count});
    for (size_t loop = 0; loop < loops->list.count; loop++) {
        Contour contour = loops->list.items[loop];
        ARRAY_APPEND(&tokens, (Token){NULL, contour.count});
        for (uint32_t index = contour.first; index < contour.first + contour.count; index++) {
            ARRAY_APPEND(&tokens, (Token){NULL, loops->points.items[index].x});
            ARRAY_APPEND(&tokens, (Token){NULL, loops->points.items[index].y});
        }
    }
    Problem ignored;
    *geometry = geometry_build(tokens.items, tokens.count, &ignored);
    ARRAY_FREE(&tokens);
    if (*geometry && (*geometry)->form == FORM_EMPTY) {
        geometry_release(*geometry);
        *geometry = NULL;
    }
    return true;
}

static bool build_coarse(const Geometry *source, Geometry **coarse) {
    Contours loops = {0};
    Contours simple = {0};
    Simplifier simplifier = {0};
    bool succeeded = list_loops(geometry_outline(source), &loops) &&
                     simplify_loops(&simplifier, &loops, TOLERANCE_SHARE * source->size,
                                    loops.points.count, &simple) &&
                     build_loops(&simple, coarse);
    simplifier_free(&simplifier);
    contours_free(&simple);
    contours_free(&loops);
    return succeeded;
}

static void share(CoarseShape *shape, CoarseShape other) {
    geometry_retain(other.source);
    geometry_retain(other.coarse);
    coarse_shape_free(shape);
    *shape = other;
}

bool coarse_shape_update(CoarseShape *shape, Geometry *source, CoarseShape *latest) {
    if (shape->source == source) {
        return true;
    }
    if (!latest->source || !geometry_equal(latest->source, source)) {
        Geometry *coarse = NULL;
        if (!build_coarse(source, &coarse)) {
            return false;
        }
        share(latest, (CoarseShape){source, coarse});
        geometry_release(coarse);
    }
    share(shape, (CoarseShape){source, latest->coarse});
    return true;
}

void coarse_shape_free(CoarseShape *shape) {
    geometry_release(shape->source);
    geometry_release(shape->coarse);
    *shape = (CoarseShape){NULL, NULL};
}
