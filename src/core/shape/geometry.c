// Builds a geometry from its tokens, as a convex hull where possible and otherwise as an outline.
#include "core/shape/geometry.h"

#include "core/shape/csg.h"
#include "core/shape/ellipse.h"
#include "core/shape/hull.h"

#include <assert.h>
#include <string.h>

static void measure(Geometry *geometry, const Vector *points, size_t count) {
    if (count == 0) {
        return;
    }
    Bounds bounds = geometry->stored_outline ? geometry->stored_outline->nodes->bounds
                                             : points_bounds(points, count);
    geometry->bounds = bounds_grow(bounds, geometry->radius);
    geometry->size = vector_length(bounds_extent(geometry->bounds));
    Vector center = bounds_center(geometry->bounds);
    double square = 0;
    for (size_t index = 0; index < count; index++) {
        square = greater(vector_square(vector_subtract(points[index], center)), square);
    }
    geometry->bounding_radius = sqrt(square) + geometry->radius;
}

static void copy_tokens(Token *copies, const Token *tokens, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const char *word = tokens[index].word;
        copies[index] = word ? (Token){grammar_keyword(word), 0} : tokens[index];
    }
}

// The tokens come first, so that an ellipse that awaits flattening touches one page of memory.
static Vector *point_storage(Geometry *geometry) {
    size_t stored = geometry->stores_tokens ? geometry->token_count : 0;
    return (Vector *)((Token *)(geometry + 1) + stored);
}

// Allocates a block with room for the points, and for `outline_bytes` after them.
static Geometry *allocate(size_t point_count, const Token *tokens, size_t count, bool stores_tokens,
                          size_t outline_bytes, Problem *problem) {
    static_assert(LIMIT_POINTS <= UINT16_MAX, "point_count must hold any hull");
    size_t stored = stores_tokens ? count : 0;
    Geometry *geometry = malloc(sizeof *geometry + point_count * sizeof(Vector) +
                                stored * sizeof(Token) + outline_bytes);
    if (!geometry) {
        (void)FAIL_MEMORY(problem);
        return NULL;
    }
    *geometry = (Geometry){.references = 1,
                           .form = FORM_EMPTY,
                           .token_count = (uint32_t)count,
                           .point_count = (uint16_t)point_count,
                           .stores_tokens = stores_tokens};
    geometry->stored_points = point_count > 0 ? point_storage(geometry) : NULL;
    copy_tokens((Token *)(geometry + 1), tokens, stored);
    return geometry;
}

static void write_outline(Geometry *geometry, const Contours *contours) {
    geometry->stored_outline =
        outline_write(point_storage(geometry) + geometry->point_count, contours);
}

static Geometry *assemble(const Token *tokens, size_t count, Hull hull, const Contours *contours,
                          Problem *problem) {
    Form form = contours->points.count == 0 ? FORM_EMPTY : hull.form;
    size_t point_count = form == FORM_OUTLINE ? 0 : contours->points.count;
    assert(hull.radius == 0 || point_count == 1 || point_count == 2);
    bool has_outline = form == FORM_OUTLINE || point_count > SMALL_HULL;
    Geometry *geometry = allocate(point_count, tokens, count, true,
                                  has_outline ? outline_bytes(contours) : 0, problem);
    if (!geometry) {
        return NULL;
    }
    if (point_count > 0) {
        memcpy(point_storage(geometry), contours->points.items, point_count * sizeof(Vector));
    }
    if (has_outline) {
        write_outline(geometry, contours);
    }
    geometry->form = form;
    geometry->radius = hull.radius;
    geometry->error = form == FORM_EMPTY ? 0 : hull.error;
    measure(geometry, contours->points.items, contours->points.count);
    return geometry;
}

// Boxes and circles may change size at every step, so they are built without temporary allocations.
// Their tokens follow from their sizes, unless one was written with a minus sign.
static Geometry *build_box_or_circle(const Part *part, const Token *tokens, size_t count,
                                     Problem *problem) {
    bool is_box = part->kind == PART_BOX;
    bool has_minus = signbit(tokens[1].number) || signbit(tokens[count - 1].number);
    Geometry *geometry = allocate(is_box ? 4 : 1, tokens, count, has_minus, 0, problem);
    if (!geometry) {
        return NULL;
    }
    if (is_box) {
        geometry->form = FORM_BOX;
        hull_box_corners(part->radii, point_storage(geometry));
    } else {
        geometry->form = FORM_DISC;
        geometry->radius = part->radii.x;
        point_storage(geometry)[0] = (Vector){0, 0};
    }
    measure(geometry, geometry->stored_points, geometry->point_count);
    return geometry;
}

void geometry_flatten(const Geometry *geometry) {
    Ellipse ellipse;
    Vector center;
    Geometry *unfinished = (Geometry *)geometry;
    unfinished->awaits_flattening = false;
    if (hull_read_ellipse(GEOMETRY_TOKENS(geometry), &ellipse, &center)) {
        ellipse_write_hull(&ellipse, center, point_storage(unfinished));
    }
}

void geometry_write_outline(const Geometry *geometry) {
    Geometry *unfinished = (Geometry *)geometry;
    unfinished->awaits_outline = false;
    Contour loop = {0, FINE_SEGMENTS, true};
    Points points = {(Vector *)geometry_points(geometry), FINE_SEGMENTS, FINE_SEGMENTS};
    write_outline(unfinished, &(Contours){.points = points, .list = {&loop, 1, 1}});
}

// The four ends of an upright ellipse's axes give its bounds, so flattening it can wait.
static Geometry *build_ellipse(const Ellipse *ellipse, Vector center, const Token *tokens,
                               size_t count, Problem *problem) {
    Contour loop = {0, FINE_SEGMENTS, true};
    Geometry *geometry = allocate(FINE_SEGMENTS, tokens, count, true,
                                  outline_bytes(&(Contours){.list = {&loop, 1, 1}}), problem);
    if (!geometry) {
        return NULL;
    }
    geometry->form = FORM_HULL;
    geometry->error = ellipse_error(ellipse);
    geometry->awaits_outline = true;
    geometry->awaits_flattening = ellipse->axes.b == 0;
    if (geometry->awaits_flattening) {
        Vector along = {ellipse->axes.a, 0};
        Vector across = {0, ellipse->axes.d};
        const Vector ends[] = {vector_add(center, along), vector_subtract(center, along),
                               vector_add(center, across), vector_subtract(center, across)};
        measure(geometry, ends, COUNT_OF(ends));
    } else {
        ellipse_write_hull(ellipse, center, point_storage(geometry));
        measure(geometry, geometry->stored_points, FINE_SEGMENTS);
    }
    return geometry;
}

static bool build_contours(const Token *tokens, Contours *contours, Hull *hull,
                           BuildBudget *budget) {
    if (!hull_build(tokens, FINE_SEGMENTS, contours, hull)) {
        return FAIL_MEMORY(budget->problem);
    }
    return hull->form != FORM_OUTLINE ||
           csg_build(tokens, SEGMENTS_TO_COLLIDE, contours, &hull->error, budget);
}

Geometry *geometry_build_within(const Token *tokens, size_t count, BuildBudget *budget) {
    Problem *problem = budget->problem;
    if (!grammar_check(tokens, count, problem)) {
        return NULL;
    }
    Part part = part_read(tokens);
    if (part.kind == PART_CIRCLE ||
        (part.kind == PART_BOX && lesser(part.radii.x, part.radii.y) > LEAST_SIZE)) {
        return build_box_or_circle(&part, tokens, count, problem);
    }
    Ellipse ellipse;
    Vector center;
    if (hull_read_ellipse(tokens, &ellipse, &center)) {
        return build_ellipse(&ellipse, center, tokens, count, problem);
    }
    Contours contours = {0};
    Hull hull;
    Geometry *geometry = build_contours(tokens, &contours, &hull, budget)
                             ? assemble(tokens, count, hull, &contours, problem)
                             : NULL;
    contours_free(&contours);
    return geometry;
}

Geometry *geometry_build(const Token *tokens, size_t count, Problem *problem) {
    BuildBudget budget = budget_full(problem);
    return geometry_build_within(tokens, count, &budget);
}

Geometry *geometry_draft(const Token *tokens, size_t count, Problem *problem) {
    Geometry *draft =
        grammar_check(tokens, count, problem) ? allocate(0, tokens, count, true, 0, problem) : NULL;
    if (draft) {
        draft->is_draft = true;
    }
    return draft;
}

const Token *geometry_recall_tokens(const Geometry *geometry, Token spare[MOST_UNSTORED_TOKENS]) {
    if (geometry->stores_tokens) {
        return (const Token *)(geometry + 1);
    }
    bool is_box = geometry->form == FORM_BOX;
    spare[0] = (Token){grammar_word(is_box ? PART_BOX : PART_CIRCLE), 0};
    spare[1] = (Token){NULL, is_box ? 2 * geometry->bounds.high.x : geometry->radius};
    spare[2] = (Token){NULL, 2 * geometry->bounds.high.y};
    return spare;
}

bool geometry_matches(const Geometry *geometry, const Token *tokens, size_t count) {
    if (!geometry || geometry->token_count != count) {
        return false;
    }
    const Token *own_tokens = GEOMETRY_TOKENS(geometry);
    for (size_t index = 0; index < count; index++) {
        Token own = own_tokens[index];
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
    CacheLink *before = geometry->cache_link.next;
    if (!before) {
        return;
    }
    while (before->next != &geometry->cache_link) {
        before = before->next;
    }
    before->next = geometry->cache_link.next;
}

void geometry_release(Geometry *geometry) {
    assert(!geometry || geometry->references > 0);
    if (geometry && --geometry->references == 0) {
        unlink_from_cache(geometry);
        free(geometry->solid_shape);
        free(geometry);
    }
}
