// The steps that the tests and the fuzzer of core/svg share.
#include "svg_text.h"

#include "core/base/problem.h"
#include "core/base/text.h"

#include <string.h>

static size_t take_bytes(void *cursor, void *bytes, size_t count) {
    const char **next = cursor;
    memcpy(bytes, *next, count);
    *next += count;
    return count;
}

bool svg_text_read(const char *bytes, size_t length, SvgOptions options, SvgDrawing *drawing,
                   Problem *problem) {
    SvgDocument document = {0};
    GeometryCache *cache = calloc(1, sizeof *cache);
    if (!cache) {
        return FAIL_MEMORY(problem);
    }
    bool done = svg_document_parse(&document, (SvgSource){length, take_bytes, &bytes}, problem) &&
                svg_drawing_build(drawing, &document, &options, cache, problem);
    geometry_cache_free(cache);
    free(cache);
    svg_document_free(&document);
    return done;
}

static bool check_geometry(const SvgDrawing *drawing, const SvgShape *shape, Problem *problem) {
    Token *rounded = malloc(shape->token_count * sizeof *rounded);
    if (!rounded) {
        return FAIL_MEMORY(problem);
    }
    for (size_t index = 0; index < shape->token_count; index++) {
        Token token = drawing->tokens.items[shape->first_token + index];
        rounded[index] = (Token){token.word, (float)token.number};
    }
    Geometry *geometry = geometry_build(rounded, shape->token_count, problem);
    bool was_built = geometry != NULL;
    geometry_release(geometry);
    free(rounded);
    return was_built;
}

static bool check_shape(const SvgDrawing *drawing, const SvgShape *shape, Problem *problem) {
    const char *name = svg_shape_name(drawing, shape);
    if (!*name || strcmp(name, "*") == 0 || strpbrk(name, " \t\r\n")) {
        return FAIL(problem, "the name '%s' is not a word", name);
    }
    Vector position = vector_absolute(shape->pose.position);
    if (!(position.x <= LIMIT_NUMBER && position.y <= LIMIT_NUMBER &&
          fabs(shape->pose.angle) <= 180 && shape->id >= 0 && shape->id <= LIMIT_ID)) {
        return FAIL(problem, "the pose or the id is out of range");
    }
    return check_geometry(drawing, shape, problem);
}

bool svg_text_check(const SvgDrawing *drawing, Problem *problem) {
    HashTable ids = {0};
    bool is_sound = hash_table_reserve(&ids, drawing->shapes.count) || FAIL_MEMORY(problem);
    for (size_t index = 0; is_sound && index < drawing->shapes.count; index++) {
        const SvgShape *shape = &drawing->shapes.items[index];
        hash_table_put(
            &ids,
            hash_key((uint32_t)hash_text(svg_shape_name(drawing, shape)), (uint32_t)shape->id), 0);
        is_sound = check_shape(drawing, shape, problem) &&
                   (ids.count == index + 1 || FAIL(problem, "an id is repeated"));
    }
    hash_table_free(&ids);
    return is_sound;
}
