// Writes a scene file, in which every name and number reads back unchanged.
#include "core/edit/matching.h"
#include "pd/runtime/atom_reader.h"
#include "pd/runtime/atom_writer.h"
#include "pd/scene/number_writer.h"
#include "pd/scene/scene.h"

#include <string.h>

// This covers the words, the numbers and the checksums on a body's three lines, but for its name
// and geometry.
enum { BODY_BYTES = 8 * NUMBER_BYTES + 64, BODY_LINES = 3 };

// Each of the `put` functions writes into room that was reserved, and returns where it stopped.

static char *put_word(char *text, const char *word) {
    while (*word) {
        *text++ = *word++;
    }
    return text;
}

static bool looks_like_number(const char *name) {
    return name[strspn(name, "0123456789+-.eE")] == '\0' && strpbrk(name, "0123456789");
}

static char *put_name(char *text, const char *name) {
    *text++ = ' ';
    if (name[0] == '#' || looks_like_number(name)) {
        *text++ = '\\';
    }
    for (; *name; name++) {
        if (strchr(" \t\r\n;,$\\", *name)) {
            *text++ = '\\';
        }
        *text++ = *name;
    }
    return text;
}

static char *put_shape(char *text, Shape shape, const Torus *torus) {
    text = put_name(put_word(text, "shape"), shape.key.name);
    Vector position = wrap_for_output(torus, shape.pose.position);
    double placement[] = {shape.key.id, position.x, position.y, shape.pose.angle};
    for (size_t index = 0; index < COUNT_OF(placement); index++) {
        text = text_put_number(text, placement[index]);
    }
    const Token *tokens = GEOMETRY_TOKENS(shape.geometry);
    for (uint32_t index = 0; index < shape.geometry->token_count; index++) {
        Token token = tokens[index];
        text = token.word ? put_word(put_word(text, " "), token.word)
                          : text_put_number(text, token.number);
    }
    return put_word(text, ";\n");
}

static char *put_mark(char *text, const char *word, BodyKey key, uint64_t first, uint64_t second) {
    text = put_name(put_word(text, word), key.name);
    text = key.id == ANY_ID ? put_word(text, " *") : text_put_number(text, key.id);
    const uint64_t checksums[] = {first, second};
    for (size_t index = 0; index < COUNT_OF(checksums) && checksums[index] != 0; index++) {
        *text++ = ' ';
        *text++ = CHECKSUM_LETTER;
        for (int digit = CHECKSUM_DIGITS - 1; digit >= 0; digit--) {
            *text++ = "0123456789abcdef"[checksums[index] >> 4 * digit & 0xF];
        }
    }
    return put_word(text, ";\n");
}

static bool check_readable(Shape shape, Problem *problem) {
    if (!scene_name_is_valid(shape.key.name)) {
        return FAIL(problem, "the name of a body with id %d is not UTF-8 text", shape.key.id);
    }
    if (strlen(shape.key.name) >= MAXPDSTRING) {
        return FAIL(problem, "the name '%.40s...' is over Pd's limit of %d bytes", shape.key.name,
                    MAXPDSTRING - 1);
    }
    Problem cause;
    return (number_check(shape.pose.position.x, "X", &cause) &&
            number_check(shape.pose.position.y, "Y", &cause) &&
            number_check(shape.pose.angle, "ANGLE", &cause)) ||
           FAIL(problem, "%.60s %d: %s", shape.key.name, shape.key.id, cause.text);
}

// Returns the end of the bytes, with this much room after it, or NULL.
static char *room_after(Bytes *bytes, size_t room, Problem *problem) {
    bool has_room = ARRAY_RESERVE(bytes, bytes->count + room) || FAIL_MEMORY(problem);
    return has_room ? bytes->items + bytes->count : NULL;
}

static bool add_lines(Bytes *bytes, const SavedBody *body, const Torus *torus, Problem *problem) {
    Shape shape = body->shape;
    size_t room = BODY_BYTES + BODY_LINES * 2 * strlen(shape.key.name) +
                  (shape.geometry ? shape.geometry->token_count * (size_t)NUMBER_BYTES : 0);
    char *text = check_readable(shape, problem) ? room_after(bytes, room, problem) : NULL;
    if (!text) {
        return false;
    }
    if (shape.geometry) {
        text = put_shape(text, shape, torus);
    }
    if (body->kind != RECORD_NONE) {
        text = put_mark(text, SCENE_MARKS[body->kind], shape.key, body->base, 0);
    }
    if (body->box.text != 0) {
        text = put_mark(text, "object", shape.key, body->box.text, body->box.place);
    }
    assert(text <= bytes->items + bytes->count + room);
    bytes->count = (size_t)(text - bytes->items);
    return true;
}

static bool copy_lines(Bytes *bytes, const SceneText *earlier, size_t index, Problem *problem) {
    const size_t *start = &earlier->starts.items[index];
    char *text = room_after(bytes, start[1] - start[0], problem);
    if (text) {
        memcpy(text, earlier->bytes.items + start[0], start[1] - start[0]);
        bytes->count += start[1] - start[0];
    }
    return text != NULL;
}

static bool are_saved_alike(const SavedBody *a, const SavedBody *b) {
    return key_equal(a->shape.key, b->shape.key) && a->shape.geometry == b->shape.geometry &&
           pose_equal(a->shape.pose, b->shape.pose) && a->kind == b->kind && a->base == b->base &&
           a->box.text == b->box.text && a->box.place == b->box.place;
}

// Returns whether an earlier text has the same lines for the body, just before `*cursor`. Bodies
// keep their order from one text to the next, and an edit adds or removes only one.
static bool find_lines(const SceneText *earlier, const SavedBody *body, size_t *cursor) {
    for (size_t index = *cursor; index < *cursor + 2 && index + 1 < earlier->starts.count;
         index++) {
        const SavedBody *old = &earlier->scene.bodies.items[index];
        if (key_equal(old->shape.key, body->shape.key)) {
            *cursor = index + 1;
            return are_saved_alike(old, body);
        }
    }
    return false;
}

// Stops early past the limit of a file's size, which file_replace_atomically reports.
static bool make_text(SceneText *text, const SceneText *earlier, Problem *problem) {
    const Scene *scene = &text->scene;
    Bytes *bytes = &text->bytes;
    char *start = room_after(bytes, BODY_BYTES, problem);
    if (!start || !ARRAY_RESERVE(&text->starts, scene->bodies.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    if (scene->version > 1) {
        bytes->count = (size_t)snprintf(start, BODY_BYTES, "version %d;\n", scene->version);
    }
    bool may_copy = torus_equal(&text->torus, &earlier->torus);
    bool done = true;
    for (size_t index = 0, cursor = 0;
         done && index < scene->bodies.count && bytes->count <= LIMIT_FILE_BYTES; index++) {
        const SavedBody *body = &scene->bodies.items[index];
        ARRAY_APPEND(&text->starts, bytes->count);
        done = may_copy && find_lines(earlier, body, &cursor)
                   ? copy_lines(bytes, earlier, cursor - 1, problem)
                   : add_lines(bytes, body, &text->torus, problem);
    }
    ARRAY_APPEND(&text->starts, bytes->count);
    return done;
}

void scene_text_index(SceneText *text) {
    SceneText made = {.scene = text->scene, .torus = text->torus};
    if (make_text(&made, &(SceneText){0}, &(Problem){0}) && made.bytes.count == text->bytes.count &&
        memcmp(made.bytes.items, text->bytes.items, made.bytes.count) == 0) {
        SceneText read = *text;
        *text = made;
        made = read;
    }
    ARRAY_FREE(&made.bytes);
    ARRAY_FREE(&made.starts);
}

bool scene_text_write(const char *path, SceneText *text, const SceneText *earlier,
                      Problem *problem) {
    assert(text->bytes.count == 0 && text->starts.count == 0);
    return make_text(text, earlier, problem) &&
           file_replace_with_bytes(path, &text->bytes, problem);
}

bool scene_write(const char *path, const Torus *torus, const Scene *scene, Problem *problem) {
    SceneText text = {.scene = *scene, .torus = *torus};
    bool done = scene_text_write(path, &text, &(SceneText){0}, problem);
    ARRAY_FREE(&text.bytes);
    ARRAY_FREE(&text.starts);
    return done;
}
