// Writes a scene file, in which every name and number reads back unchanged.
#include "core/edit/matching.h"
#include "pd/runtime/atom_reader.h"
#include "pd/runtime/atom_writer.h"
#include "pd/scene/atomic_file.h"
#include "pd/scene/number_writer.h"
#include "pd/scene/scene.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Torus *torus;
    const Scene *scene;
} WriteContext;

static bool looks_like_number(const char *name) {
    return name[strspn(name, "0123456789+-.eE")] == '\0' && strpbrk(name, "0123456789");
}

static void put_name(FILE *file, const char *name) {
    if (name[0] == '#' || looks_like_number(name)) {
        (void)fputc('\\', file);
    }
    for (; *name; name++) {
        if (strchr(" \t\r\n;,$\\", *name)) {
            (void)fputc('\\', file);
        }
        (void)fputc(*name, file);
    }
}

static void put_shape(FILE *file, Shape shape, const Torus *torus) {
    (void)fputs("shape ", file);
    put_name(file, shape.key.name);
    Vector position = wrap_for_output(torus, shape.pose.position);
    double placement[] = {shape.key.id, position.x, position.y, shape.pose.angle};
    for (size_t index = 0; index < COUNT_OF(placement); index++) {
        file_put_number(file, placement[index]);
    }
    const Token *tokens = GEOMETRY_TOKENS(shape.geometry);
    for (uint32_t index = 0; index < shape.geometry->token_count; index++) {
        Token token = tokens[index];
        if (token.word) {
            (void)fprintf(file, " %s", token.word);
        } else {
            file_put_number(file, token.number);
        }
    }
    (void)fputs(";\n", file);
}

static void put_mark(FILE *file, const char *word, BodyKey key, uint64_t first, uint64_t second) {
    (void)fprintf(file, "%s ", word);
    put_name(file, key.name);
    if (key.id == ANY_ID) {
        (void)fputs(" *", file);
    } else {
        file_put_number(file, key.id);
    }
    const uint64_t checksums[] = {first, second};
    for (size_t index = 0; index < COUNT_OF(checksums) && checksums[index] != 0; index++) {
        (void)fprintf(file, " %c%0*" PRIx64, CHECKSUM_LETTER, CHECKSUM_DIGITS, checksums[index]);
    }
    (void)fputs(";\n", file);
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

// Stops early after a write error or past the size limit. file_replace_atomically reports both.
static bool put_scene(FILE *file, const void *context, Problem *problem) {
    const WriteContext *writing = context;
    const Scene *scene = writing->scene;
    if (scene->version > 1) {
        (void)fprintf(file, "version %d;\n", scene->version);
    }
    for (size_t index = 0; index < scene->bodies.count; index++) {
        const SavedBody *body = &scene->bodies.items[index];
        if (!check_readable(body->shape, problem)) {
            return false;
        }
        if (body->shape.geometry) {
            put_shape(file, body->shape, writing->torus);
        }
        if (body->kind != RECORD_NONE) {
            put_mark(file, SCENE_MARKS[body->kind], body->shape.key, body->base, 0);
        }
        if (body->box.text != 0) {
            put_mark(file, "object", body->shape.key, body->box.text, body->box.place);
        }
        if (ferror(file) || (index % 256 == 0 && ftell(file) > LIMIT_FILE_BYTES)) {
            break;
        }
    }
    return true;
}

bool scene_write(const char *path, const Torus *torus, const Scene *scene, Problem *problem) {
    WriteContext writing = {torus, scene};
    return file_replace_atomically(path, put_scene, &writing, problem);
}
