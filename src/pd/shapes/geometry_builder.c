#include "pd/shapes/geometry_builder.h"

#include "core/shape/mass.h"

#include <string.h>

// A centroid this near an axis, for the shape's size, is off it only by rounding.
#define CENTER_SLACK 1e-6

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
    memcpy(shape->tokens.items + shape->tokens.count, tokens, count * sizeof *tokens);
    shape->tokens.count += count;
}

// False, writing nothing, when the map changes nothing.
static bool spell_map(Token *tokens, Affine map) {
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
    if (spell_map(shape->tokens.items + shape->tokens.count, map)) {
        shape->tokens.count += MAP_TOKENS;
    }
}

static Affine style_map(const LocalTransform *style) {
    Affine to_pivot = {1, 0, 0, 1, vector_negate(style->pivot)};
    Affine scaling = {style->scale.x, 0, 0, style->scale.y, {0, 0}};
    return affine_compose(style->matrix, affine_compose(scaling, to_pivot));
}

static Geometry *build(const ShapeObject *shape, const Token *tokens, size_t count,
                       Problem *problem) {
    return geometry_cache_get(&shape->object.instance->geometries, tokens, count, problem);
}

static Vector center_of(const Geometry *geometry) {
    Vector center = geometry_centroid(geometry);
    double slack = CENTER_SLACK * geometry->size;
    return (Vector){fabs(center.x) > slack ? center.x : 0, fabs(center.y) > slack ? center.y : 0};
}

typedef struct {
    LocalTransform style;
    Geometry *geometry;
    Geometry *unmapped;
    bool is_mapped;
} Draft;

static bool build_draft(ShapeObject *shape, Draft *draft, Problem *problem) {
    Token *map = shape->tokens.items;
    const Token *tokens = map + MAP_TOKENS;
    size_t count = shape->tokens.count - MAP_TOKENS;
    if (count == 0) {
        return true;
    }
    if (draft->style.pivots_on_center) {
        draft->unmapped = build(shape, tokens, count, problem);
        if (!draft->unmapped) {
            return false;
        }
        draft->style.pivot = center_of(draft->unmapped);
    }
    draft->is_mapped = spell_map(map, style_map(&draft->style));
    if (draft->is_mapped) {
        draft->geometry = build(shape, map, MAP_TOKENS + count, problem);
    } else {
        draft->geometry = build(shape, tokens, count, problem);
    }
    return draft->geometry != NULL;
}

static bool commit_in_style(ShapeObject *shape, const Reader *reader, LocalTransform style) {
    Draft draft = {.style = style};
    bool succeeded = build_draft(shape, &draft, reader->problem) &&
                     shape_commit(shape, reader, draft.geometry, shape_pose(shape));
    if (succeeded) {
        geometry_release(shape->unmapped);
        shape->unmapped = geometry_retain(draft.unmapped);
        shape->style = draft.style;
        shape->is_mapped = draft.is_mapped;
    }
    geometry_release(draft.geometry);
    geometry_release(draft.unmapped);
    return succeeded;
}

bool builder_commit(ShapeObject *shape, const Reader *reader) {
    return commit_in_style(shape, reader, shape->style);
}

bool builder_set_local_transform(ShapeObject *shape, const Reader *reader, LocalTransform style) {
    const Geometry *geometry = shape->geometry;
    size_t skipped = shape->is_mapped ? MAP_TOKENS : 0;
    size_t count = geometry ? geometry->token_count - skipped : 0;
    if (!builder_begin(shape, count, reader->problem)) {
        return false;
    }
    if (geometry) {
        builder_add_tokens(shape, geometry->tokens + skipped, count);
    }
    return commit_in_style(shape, reader, style);
}

static bool takes_defaults(const Reader *reader) {
    return reader->is_creating && !reader_has_more(reader);
}

bool builder_read_sizes(ShapeObject *shape, Reader *reader, const char *word) {
    Vector size = {1, 1};
    if ((!takes_defaults(reader) && !read_vector(reader, "W", "H", &size)) || !read_end(reader) ||
        !builder_begin(shape, 3, reader->problem)) {
        return false;
    }
    builder_add_word(shape, word);
    builder_add_number(shape, size.x);
    builder_add_number(shape, size.y);
    return builder_commit(shape, reader);
}

bool builder_read_radius(ShapeObject *shape, Reader *reader) {
    double radius = 1;
    if ((!takes_defaults(reader) && !read_number(reader, "R", &radius)) || !read_end(reader) ||
        !builder_begin(shape, 2, reader->problem)) {
        return false;
    }
    builder_add_word(shape, "circle");
    builder_add_number(shape, radius);
    return builder_commit(shape, reader);
}
