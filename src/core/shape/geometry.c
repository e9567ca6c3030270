#include "core/shape/geometry.h"

#include "core/shape/csg.h"
#include "core/shape/ellipse.h"
#include "core/shape/hull.h"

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
    geometry->reach = sqrt(square) + geometry->radius;
}

static void copy_tokens(Token *copies, const Token *tokens, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const char *word = tokens[index].word;
        copies[index] = word ? (Token){grammar_keyword(word), 0} : tokens[index];
    }
}

// Lays the geometry, its tokens, its points and its outline out in one block.
static Geometry *assemble(const Token *tokens, size_t count, Hull hull, const Contours *figure) {
    Form form = figure->points.count == 0 ? FORM_EMPTY : hull.form;
    size_t point_count = form == FORM_OUTLINE ? 0 : figure->points.count;
    bool has_outline = form == FORM_OUTLINE || point_count > SMALL_HULL;
    Geometry *geometry = malloc(sizeof *geometry + point_count * sizeof(Vector) +
                                count * sizeof(Token) + (has_outline ? outline_bytes(figure) : 0));
    if (!geometry) {
        return NULL;
    }
    Vector *points = (Vector *)(geometry + 1);
    Token *copies = (Token *)(points + point_count);
    if (point_count > 0) {
        memcpy(points, figure->points.items, point_count * sizeof *points);
    }
    copy_tokens(copies, tokens, count);
    *geometry = (Geometry){.references = 1,
                           .form = form,
                           .point_count = (uint32_t)point_count,
                           .token_count = (uint32_t)count,
                           .points = point_count > 0 ? points : NULL,
                           .radius = hull.radius,
                           .outline = has_outline ? outline_write(copies + count, figure) : NULL,
                           .tokens = copies,
                           .error = form == FORM_EMPTY ? 0 : hull.error};
    measure(geometry, &figure->points);
    return geometry;
}

// Boxes and circles may change size at every step, so they need no working memory.
static bool trace_plain(const Token *tokens, Points *points, Hull *hull) {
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

static bool trace(const Token *tokens, Contours *figure, Hull *hull, Problem *problem) {
    if (!hull_build(tokens, FINE_SEGMENTS, figure, hull)) {
        return FAIL_MEMORY(problem);
    }
    BuildBudget budget = budget_full(problem);
    return hull->form != FORM_OUTLINE ||
           csg_build(tokens, SEGMENTS_TO_COLLIDE, figure, &hull->error, &budget);
}

Geometry *geometry_build(const Token *tokens, size_t count, Problem *problem) {
    if (!grammar_check(tokens, count, problem)) {
        return NULL;
    }
    Vector corners[4];
    Contours plain = {.points = {corners, 0, COUNT_OF(corners)}};
    Contours traced = {0};
    Hull hull;
    Geometry *geometry = NULL;
    bool is_plain = trace_plain(tokens, &plain.points, &hull);
    if (is_plain || trace(tokens, &traced, &hull, problem)) {
        geometry = assemble(tokens, count, hull, is_plain ? &plain : &traced);
        if (!geometry) {
            (void)FAIL_MEMORY(problem);
        }
    }
    contours_free(&traced);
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
    if (geometry && --geometry->references == 0) {
        unlink_from_cache(geometry);
        free(geometry);
    }
}

// Sums of weights, and of positions times weights.
typedef struct {
    double weight;
    Vector moment;
} Mass;

static void add_mass(Mass *mass, double weight, Vector position) {
    mass->weight += weight;
    mass->moment = vector_add_scaled(mass->moment, position, weight);
}

// Positions are from the centre of the bounds, which keeps the digits of a far-off shape.
static Edge centered_edge(const Geometry *geometry, uint32_t index) {
    Vector center = bounds_center(geometry->bounds);
    Edge edge = geometry->outline ? geometry->outline->edges[index]
                                  : (Edge){geometry->points[index],
                                           geometry->points[(index + 1) % geometry->point_count]};
    return (Edge){vector_subtract(edge.from, center), vector_subtract(edge.to, center)};
}

static Mass area_mass(const Geometry *geometry) {
    Mass mass = {0};
    uint32_t count = geometry->outline ? geometry->outline->loop_edge_count : geometry->point_count;
    for (uint32_t index = 0; index < count; index++) {
        Edge edge = centered_edge(geometry, index);
        add_mass(&mass, vector_cross(edge.from, edge.to) / 2,
                 vector_scale(vector_add(edge.from, edge.to), 1.0 / 3));
    }
    return mass;
}

static Mass string_mass(const Geometry *geometry, bool by_length) {
    Mass mass = {0};
    for (uint32_t index = 0; index < geometry->outline->edge_count; index++) {
        Edge edge = centered_edge(geometry, index);
        add_mass(&mass, by_length ? vector_length(vector_subtract(edge.to, edge.from)) : 1,
                 vector_midpoint(edge.from, edge.to));
    }
    return mass;
}

// Only hulls of one point or two have a radius.
static bool is_point_or_segment(const Geometry *geometry) {
    return geometry->point_count == 1 || geometry->point_count == 2;
}

double geometry_area(const Geometry *geometry) {
    if (!is_point_or_segment(geometry)) {
        return greater(area_mass(geometry).weight, 0);
    }
    Vector along =
        vector_subtract(geometry->points[geometry->point_count - 1], geometry->points[0]);
    return geometry->radius * (PI * geometry->radius + 2 * vector_length(along));
}

Vector geometry_centroid(const Geometry *geometry) {
    Vector center = bounds_center(geometry->bounds);
    if (is_point_or_segment(geometry)) {
        return center;
    }
    Mass mass = area_mass(geometry);
    if (mass.weight <= 0 && geometry->outline) {
        mass = string_mass(geometry, true);
        mass = mass.weight > 0 ? mass : string_mass(geometry, false);
    }
    return mass.weight > 0 ? vector_add_scaled(center, mass.moment, 1 / mass.weight) : center;
}
