// Reads `version`, `shape` and the marks, and gathers all that they say of one body.
#include "pd/scene/scene_statement.h"

#include "core/base/text.h"
#include "core/edit/matching.h"
#include "pd/runtime/shape_reader.h"

#include <string.h>

static RecordKind mark_named(const char *word) {
    RecordKind kind = RECORD_DELETED;
    while (kind != RECORD_NONE && !words_equal(word, SCENE_MARKS[kind])) {
        kind--;
    }
    return kind;
}

bool statement_starts_with(const char *word) {
    return words_equal(word, "shape") || words_equal(word, "version") ||
           words_equal(word, "object") || mark_named(word) != RECORD_NONE;
}

// Finds or adds the body, and returns its index, or NO_INDEX on a problem.
static uint32_t body_index(SceneBuilder *builder, BodyKey key, Problem *problem) {
    Scene *scene = builder->scene;
    KeyPair keys = key_of_saved(key, scene->bodies.count);
    uint32_t index = key_map_find(&builder->keys, keys);
    if (index != NO_INDEX) {
        return index;
    }
    bool is_added =
        (scene_name_is_valid(key.name) ||
         FAIL(problem, "NAME is not UTF-8 text: save the file as UTF-8")) &&
        (scene->bodies.count < LIMIT_BODIES ||
         FAIL(problem, "past the limit of %d bodies", LIMIT_BODIES)) &&
        ((key_map_add(&builder->keys, keys) != NO_INDEX && ARRAY_PUSH(&builder->lines, 0) &&
          scene_add(scene, (SavedBody){.shape.key = key})) ||
         FAIL_MEMORY(problem));
    return is_added ? (uint32_t)scene->bodies.count - 1 : NO_INDEX;
}

static bool place_shape(SceneBuilder *builder, Shape shape, int line, Problem *problem) {
    uint32_t index = body_index(builder, shape.key, problem);
    if (index == NO_INDEX || !world_check_size(builder->torus, shape.geometry, problem)) {
        return false;
    }
    if (builder->lines.items[index] != 0) {
        return FAIL(problem, "the body %.60s %d is already on line %d", shape.key.name,
                    shape.key.id, builder->lines.items[index]);
    }
    builder->lines.items[index] = line;
    builder->scene->bodies.items[index].shape = shape;
    return true;
}

static bool take_shape(SceneBuilder *builder, Reader *reader, int line) {
    Shape shape = {0};
    bool done = read_shape(reader, &shape) && place_shape(builder, shape, line, reader->problem);
    if (!done) {
        geometry_release(shape.geometry);
    }
    return done;
}

static bool read_checksum(Reader *reader, uint64_t *checksum) {
    t_symbol *symbol = NULL;
    if (!read_symbol(reader, "CHECKSUM", &symbol)) {
        return false;
    }
    const char *text = symbol->s_name;
    if (text[0] != CHECKSUM_LETTER || strlen(text) != 1 + CHECKSUM_DIGITS ||
        strspn(text + 1, "0123456789abcdef") != CHECKSUM_DIGITS ||
        strspn(text + 1, "0") == CHECKSUM_DIGITS) {
        return FAIL(reader->problem, "'%.40s' is not a checksum: delete this line", text);
    }
    *checksum = strtoull(text + 1, NULL, 16);
    return true;
}

// Only a deletion may have `*` for its id.
static bool take_mark(SceneBuilder *builder, RecordKind kind, Reader *reader) {
    BodyKey key;
    uint32_t index = NO_INDEX;
    if (!read_name(reader, &key.name) ||
        !(kind == RECORD_DELETED ? read_id_selector : read_id)(reader, &key.id) ||
        (index = body_index(builder, key, reader->problem)) == NO_INDEX) {
        return false;
    }
    SavedBody *body = &builder->scene->bodies.items[index];
    builder->scene->version = SCENE_VERSION;
    if (kind == RECORD_NONE) {
        return read_checksum(reader, &body->box.text) && read_checksum(reader, &body->box.place) &&
               read_end(reader);
    }
    body->kind = kind;
    return (!reader_has_more(reader) || read_checksum(reader, &body->base)) && read_end(reader);
}

static bool take_version(Scene *scene, Reader *reader) {
    int version = 0;
    if (!read_whole(reader, "the version", 1, LIMIT_ID, &version) || !read_end(reader)) {
        return false;
    }
    if (version > SCENE_VERSION) {
        return FAIL(reader->problem, "a file of version %d needs a later release of collide",
                    version);
    }
    scene->version = version > scene->version ? version : scene->version;
    return true;
}

bool statement_take(SceneBuilder *builder, const char *word, Reader *reader, int line) {
    if (words_equal(word, "shape")) {
        return take_shape(builder, reader, line);
    }
    return words_equal(word, "version") ? take_version(builder->scene, reader)
                                        : take_mark(builder, mark_named(word), reader);
}

void scene_builder_free(SceneBuilder *builder) {
    key_map_free(&builder->keys);
    ARRAY_FREE(&builder->lines);
}
