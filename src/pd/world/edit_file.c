// Reads and writes the scene file of [collide.edit].
#include "pd/world/edit_file.h"

#include "core/edit/editor.h"
#include "pd/scene/atomic_file.h"
#include "pd/world/body_link.h"
#include "pd/world/collide_world_io.h"

static Shape *find_shape(const Scene *scene, BodyKey key) {
    for (size_t i = 0; i < scene->count; i++) {
        if (key_equal(scene->items[i].key, key)) {
            return &scene->items[i];
        }
    }
    return NULL;
}

// The body of a shape object stays even if the file lacks it.
static bool keep_linked_bodies(const NamedWorld *named, const BodyStates *bodies, Scene *scene) {
    for (size_t i = 0; i < bodies->count; i++) {
        Shape shape = bodies->items[i].shape;
        if (body_links_find(named, shape.key) && !find_shape(scene, shape.key)) {
            if (!ARRAY_PUSH(scene, shape)) {
                return false;
            }
            geometry_retain(shape.geometry);
        }
    }
    return true;
}

static bool has_group(const Scene *scene, const char *name) {
    for (size_t i = 0; i < scene->count; i++) {
        if (scene->items[i].key.name == name) {
            return true;
        }
    }
    return false;
}

// A group that is named but not in the file had its last body deleted, so a drawing must not bring
// that back.
static bool replace_groups(NamedWorld *named, Names groups, Scene *scene, Problem *problem) {
    World *world = named_world_world(named);
    double now = named_world_now(named);
    BodyStates bodies = {0};
    bool done = world_list(world, groups, &bodies, problem) &&
                (keep_linked_bodies(named, &bodies, scene) || FAIL_MEMORY(problem)) &&
                (scene->count == 0 || named_world_take_scene(named, scene, problem));
    for (size_t i = 0; done && i < groups.count; i++) {
        if (groups.names[i] != ANY_NAME && !has_group(scene, groups.names[i])) {
            world_remove(world, (BodyKey){groups.names[i], ANY_ID}, now);
        }
    }
    ARRAY_FREE(&bodies);
    return done;
}

// Appends the shapes of `from` that are in none of the groups.
static bool copy_other_groups(const Scene *from, Names groups, Scene *to, Problem *problem) {
    for (size_t i = 0; i < from->count; i++) {
        Shape shape = from->items[i];
        if (is_edited_group(groups, shape.key.name)) {
            continue;
        }
        if (!ARRAY_PUSH(to, shape)) {
            return FAIL_MEMORY(problem);
        }
        geometry_retain(shape.geometry);
    }
    return true;
}

bool edit_file_load(EditFile *file, NamedWorld *named, Names groups, Problem *problem) {
    file->is_unreadable = false;
    scene_free(&file->other_groups);
    if (!file->name.as_given || file_is_missing(file->name.whole)) {
        return true;
    }
    Scene scene = {0};
    Problem cause;
    file->is_unreadable = !scene_read(file->name.whole, named_world_torus(named), &scene, &cause) ||
                          !copy_other_groups(&scene, groups, &file->other_groups, &cause) ||
                          !replace_groups(named, groups, &scene, &cause);
    scene_free(&scene);
    return !file->is_unreadable || refuse_file(&file->name, &cause, problem);
}

bool edit_file_save(EditFile *file, const NamedWorld *named, Names groups, Problem *problem) {
    if (!file->name.as_given) {
        return true;
    }
    Scene scene = {0};
    Problem cause;
    if (file_is_missing(file->name.whole)) {
        file->is_unreadable = false;
        scene_free(&file->other_groups);
    }
    bool done = (!file->is_unreadable ||
                 FAIL(&cause, "the edit is not saved, since this file could not be read: remove "
                              "it, or correct it and open the patch again")) &&
                scene_capture(named_world_world(named), groups, &scene, &cause) &&
                copy_other_groups(&file->other_groups, groups, &scene, &cause) &&
                scene_write(file->name.whole, named_world_torus(named), &scene, &cause);
    scene_free(&scene);
    return done || refuse_file(&file->name, &cause, problem);
}

void edit_file_free(EditFile *file) {
    scene_free(&file->other_groups);
}
