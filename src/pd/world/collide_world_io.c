#include "pd/world/collide_world_io.h"

#include "pd/runtime/atom_reader.h"
#include "pd/scene/scene.h"
#include "pd/world/world_entry.h"

#include <string.h>

enum { SHOWN_BYTES = 60 };

typedef struct {
    const char *as_given;
    char whole[MAXPDSTRING];
} FileName;

static bool read_file_name(Reader *reader, const t_canvas *patch, FileName *name) {
    t_symbol *symbol = NULL;
    if (!read_symbol(reader, "FILE", &symbol)) {
        return false;
    }
    name->as_given = symbol->s_name;
    if (name->as_given[0] == '\0') {
        return FAIL(reader->problem, "FILE is empty");
    }
    if (patch) {
        // Given a name that is too long, Pd writes one byte more than it is told there is room for.
        canvas_makefilename(patch, name->as_given, name->whole, MAXPDSTRING - 1);
    } else {
        (void)snprintf(name->whole, MAXPDSTRING, "%s", name->as_given);
    }
    return strlen(name->whole) < MAXPDSTRING - 2 || FAIL(reader->problem, "the path is too long");
}

// Of a long path only the end is shown, to leave room for the cause.
static bool refuse_file(const FileName *name, const Problem *cause, Problem *problem) {
    const char *shown = name->as_given;
    while (strlen(shown) > SHOWN_BYTES || (*shown & 0xC0) == 0x80) {
        shown++;
    }
    return FAIL(problem, "%s%s: %s", shown == name->as_given ? "" : "...", shown, cause->text);
}

static void warn_of_default_ids(const NamedWorld *entry, const Scene *scene, const Object *object) {
    bool said = false;
    for (size_t index = 0; index < scene->count && !said; index++) {
        BodyKey key = scene->items[index].key;
        const BodyLink *link = body_links_find(entry, key);
        uint32_t serial =
            link ? link->owner->source.serial : shape_owners_find(&object->owners, key);
        if (shape_sources_has_default_id(&object->instance->sources, serial)) {
            console_warn_once(&object->console, &said,
                              "write: %.60s %d has a default id, which depends on the order in "
                              "which objects were made: give it an -id",
                              key.name, key.id);
        }
    }
}

bool world_files_write(NamedWorld *entry, const t_canvas *patch, const Object *object,
                       Reader *reader) {
    FileName name;
    NameList groups = {0};
    Scene scene = {0};
    Problem cause;
    bool done = read_file_name(reader, patch, &name) && read_name_list(reader, &groups) &&
                scene_capture(entry->world, names_of(&groups), &scene, reader->problem) &&
                (scene_write(name.whole, &world_settings(entry->world)->torus, &scene, &cause) ||
                 refuse_file(&name, &cause, reader->problem));
    if (done) {
        warn_of_default_ids(entry, &scene, object);
    }
    scene_free(&scene);
    ARRAY_FREE(&groups);
    return done;
}

static void keep_tethered_geometry(const NamedWorld *entry, Scene *scene) {
    for (size_t index = 0; index < scene->count; index++) {
        Shape *shape = &scene->items[index];
        const BodyLink *link = body_links_find(entry, shape->key);
        if (link && link->shape.geometry) {
            geometry_release(shape->geometry);
            shape->geometry = geometry_retain(link->shape.geometry);
        }
    }
}

bool world_files_read(NamedWorld *entry, const t_canvas *patch, const Object *object,
                      Reader *reader) {
    FileName name;
    if (!read_file_name(reader, patch, &name) || !read_end(reader)) {
        return false;
    }
    Scene scene = {0};
    Problem cause;
    bool done = scene_read(name.whole, &world_settings(entry->world)->torus, &scene, &cause);
    if (done && scene.count == 0) {
        bool said = false;
        console_warn_once(&object->console, &said, "read: %s holds no bodies", name.as_given);
    } else if (done) {
        keep_tethered_geometry(entry, &scene);
        done = world_replace_groups(entry->world, scene.items, scene.count, named_world_now(entry),
                                    &cause);
    }
    scene_free(&scene);
    return done || refuse_file(&name, &cause, reader->problem);
}
