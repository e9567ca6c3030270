// Builds a shape object's geometry from tokens, under the object's local transform.
#include "pd/shapes/geometry_builder.h"

#include "core/shape/mass.h"

#include <assert.h>
#include <string.h>

// A centroid coordinate below this fraction of the shape's size is rounding error, and becomes 0.
#define CENTER_TOLERANCE 1e-6

bool builder_begin(ShapeObject *shape, size_t count, Problem *problem) {
    if (!ARRAY_RESERVE(&shape->tokens, MAP_TOKENS + count)) {
        return FAIL_MEMORY(problem);
    }
    shape->tokens.count = MAP_TOKENS;
    return true;
}

void builder_add_word(ShapeObject *shape, const char *word) {
    ARRAY_APPEND(&shape->tokens, (Token){word, 0});
}

void builder_add_number(ShapeObject *shape, double number) {
    ARRAY_APPEND(&shape->tokens, (Token){NULL, (t_float)number});
}

void builder_add_tokens(ShapeObject *shape, const Token *tokens, size_t count) {
    assert(shape->tokens.count + count <= shape->tokens.capacity);
    memcpy(shape->tokens.items + shape->tokens.count, tokens, count * sizeof *tokens);
    shape->tokens.count += count;
}

// Returns false and writes nothing when the map is the identity.
static bool serialize_map(Token *tokens, Affine map) {
    if (map.a == 1 && map.b == 0 && map.c == 0 && map.d == 1 && vector_is_zero(map.offset)) {
        return false;
    }
    double numbers[] = {map.a, map.b, map.c, map.d, map.offset.x, map.offset.y};
    tokens[0] = (Token){"map", 0};
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        tokens[1 + index] = (Token){NULL, (t_float)numbers[index] + 0};
    }
    return true;
}

void builder_add_map(ShapeObject *shape, Affine map) {
    assert(shape->tokens.count + MAP_TOKENS <= shape->tokens.capacity);
    if (serialize_map(shape->tokens.items + shape->tokens.count, map)) {
        shape->tokens.count += MAP_TOKENS;
    }
}

static Affine local_map(const LocalTransform *local) {
    Affine to_pivot = {1, 0, 0, 1, vector_negate(local->pivot)};
    Affine scaling = {local->scale.x, 0, 0, local->scale.y, {0, 0}};
    return affine_compose(local->matrix, affine_compose(scaling, to_pivot));
}

static Geometry *build(const ShapeObject *shape, const Token *tokens, size_t count,
                       Problem *problem) {
    return geometry_cache_get(&shape->object.instance->geometries, tokens, count, problem);
}

static Vector center_of(const Geometry *geometry) {
    Vector center = geometry_centroid(geometry);
    double tolerance = CENTER_TOLERANCE * geometry->size;
    return (Vector){fabs(center.x) > tolerance ? center.x : 0,
                    fabs(center.y) > tolerance ? center.y : 0};
}

static bool commit_transformed(ShapeObject *shape, const Reader *reader, LocalTransform local,
                               bool may_draft) {
    assert(shape->tokens.count >= MAP_TOKENS);
    Token *map = shape->tokens.items;
    size_t count = shape->tokens.count - MAP_TOKENS;
    if (count > 0 && local.pivots_on_center) {
        Geometry *unmapped = build(shape, map + MAP_TOKENS, count, reader->problem);
        if (!unmapped) {
            return false;
        }
        local.pivot = center_of(unmapped);
        geometry_release(unmapped);
    }
    bool is_mapped = count > 0 && serialize_map(map, local_map(&local));
    size_t skipped = is_mapped ? 0 : MAP_TOKENS;
    Geometry *geometry = NULL;
    if (count > 0) {
        geometry = (may_draft ? geometry_cache_get_draft : geometry_cache_get)(
            &shape->object.instance->geometries, map + skipped, shape->tokens.count - skipped,
            reader->problem);
    }
    bool succeeded =
        (geometry || count == 0) && shape_commit(shape, reader, geometry, shape_pose(shape));
    if (succeeded) {
        shape->local = local;
        shape->is_mapped = is_mapped;
    }
    geometry_release(geometry);
    return succeeded;
}

bool builder_commit(ShapeObject *shape, const Reader *reader) {
    return commit_transformed(shape, reader, shape->local, false);
}

bool builder_commit_draft(ShapeObject *shape, const Reader *reader) {
    return commit_transformed(shape, reader, shape->local, true);
}

bool builder_build_draft(ShapeObject *shape, Problem *problem) {
    Reader silent = {.problem = problem, .at_right_inlet = true};
    Geometry *built =
        build(shape, GEOMETRY_TOKENS(shape->draft), shape->draft->token_count, problem);
    bool succeeded = built && shape_commit(shape, &silent, built, shape_pose(shape));
    geometry_release(built);
    return succeeded;
}

bool builder_set_local_transform(ShapeObject *shape, const Reader *reader, LocalTransform local) {
    const Geometry *geometry = shape_newest_geometry(shape);
    size_t skipped = shape->is_mapped ? MAP_TOKENS : 0;
    size_t count = geometry ? geometry->token_count - skipped : 0;
    if (!builder_begin(shape, count, reader->problem)) {
        return false;
    }
    if (geometry) {
        builder_add_tokens(shape, GEOMETRY_TOKENS(geometry) + skipped, count);
    }
    return commit_transformed(shape, reader, local, false);
}
