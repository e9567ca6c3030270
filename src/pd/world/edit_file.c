// Turns the scene file of [collide.edit] into the editor's records, and back.
#include "pd/world/edit_file.h"

#include "pd/world/body_intake.h"
#include "pd/world/saved_objects.h"

// Loading

// The body and its checksum count for more than the word of its mark, so that a file can be edited
// by hand. A body with no mark is a change of whatever the patch sends under its id.
static RecordKind kind_of(const World *world, SavedBody body) {
    if (!body.shape.geometry) {
        return body.base != 0 || body.kind == RECORD_DELETED ? RECORD_DELETED : RECORD_NONE;
    }
    bool says_unchanged = body.kind == RECORD_DRAWN || body.kind == RECORD_SENT;
    return body.kind == RECORD_ADDED ||
                   (says_unchanged && body.base == shape_checksum(world, body.shape))
               ? body.kind
               : RECORD_CHANGED;
}

// A shape object's body cannot be deleted, and an unchanged one is left to its object.
static bool add_record(EditedBodies bodies, SavedBody body, RecordTable *table) {
    body.kind = kind_of(bodies.settings->world, body);
    BodyRecord record = {.saved = body, .is_displaced = true};
    bool is_linked = body_links_find(bodies.named, body.shape.key) != NULL;
    bool is_left_out = body.kind == RECORD_NONE || (body.kind == RECORD_DELETED && is_linked) ||
                       (!record_is_change(&record) && body.box.text != 0);
    return is_left_out || record_table_add(table, record);
}

// A group with no marks is whole as it stands in the file, so the bodies that it lacks were
// deleted. In version 1 that holds for a group which the editor names and the file lacks, too.
static bool infer_deletions(EditedBodies bodies, const Scene *scene, Problem *problem) {
    Names named_groups = bodies.settings->groups;
    RecordTable *table = &bodies.records->table;
    BodyKeyMap held = {0};
    BodyKeyMap marked = {0};
    BodyStates states = {0};
    bool done = world_list(bodies.settings->world, named_groups, &states, problem);
    for (size_t i = 0; done && i < scene->bodies.count; i++) {
        SavedBody body = scene->bodies.items[i];
        done = group_set_add(body.kind == RECORD_NONE ? &held : &marked, body.shape.key.name);
    }
    for (size_t i = 0; done && scene->version == 1 && i < named_groups.count; i++) {
        done = group_set_add(&held, named_groups.names[i]);
    }
    for (size_t i = 0; done && i < states.count; i++) {
        BodyKey key = states.items[i].shape.key;
        bool is_deleted = group_set_has(&held, key.name) && !group_set_has(&marked, key.name) &&
                          !record_table_find(table, key) &&
                          named_world_origin(bodies.named, key) != ORIGIN_TRANSIENT;
        done = !is_deleted ||
               add_record(bodies, (SavedBody){.shape.key = key, .kind = RECORD_DELETED}, table);
    }
    key_map_free(&held);
    key_map_free(&marked);
    ARRAY_FREE(&states);
    return done || FAIL_MEMORY(problem);
}

static bool has_drawing(const RecordTable *table) {
    for (size_t i = 0; i < table->list.count; i++) {
        if (table->list.items[i].saved.kind == RECORD_DRAWN && !table->list.items[i].is_displaced) {
            return true;
        }
    }
    return false;
}

// The file stands in for what the patch has not sent, but not for shapes that its drawing has lost.
static bool restore_unchanged(EditedBodies bodies, Problem *problem) {
    bool is_drawn = has_drawing(&bodies.records->table);
    bool done = true;
    for (size_t i = 0; i < bodies.records->table.list.count; i++) {
        BodyRecord *record = &bodies.records->table.list.items[i];
        Shape shape = record->saved.shape;
        if (record_is_change(record) || !record->is_displaced ||
            (is_drawn && record->saved.kind == RECORD_DRAWN)) {
            continue;
        }
        BodyOrigin origin = record->saved.kind == RECORD_DRAWN ? ORIGIN_DRAWING : ORIGIN_MESSAGE;
        record->is_restored =
            (body_origins_set(&bodies.named->origins, shape.key, origin) || FAIL_MEMORY(problem)) &&
            settings_put_body(bodies.settings, shape, problem);
        record->is_displaced = !record->is_restored;
        done &= record->is_restored;
    }
    return done;
}

static bool take_scene(EditFile *file, EditedBodies bodies, Scene *scene, MergeNews *news,
                       Problem *problem) {
    bool done = records_withdraw(bodies.records, bodies.settings, problem) &&
                (saved_objects_match(bodies.named, scene, true) || FAIL_MEMORY(problem));
    for (size_t i = 0; done && i < scene->bodies.count; i++) {
        SavedBody body = scene->bodies.items[i];
        done = !is_edited_group(bodies.settings->groups, body.shape.key.name) ||
               add_record(bodies, body, &bodies.records->table) || FAIL_MEMORY(problem);
    }
    size_t count = bodies.records->table.list.count;
    if (!done || !infer_deletions(bodies, scene, problem)) {
        return false;
    }
    file->lacking_count = bodies.records->table.list.count - count;
    records_take_originals(bodies.records, bodies.settings, bodies.settings->groups);
    return records_merge(bodies.records, bodies.settings, news, problem) &&
           restore_unchanged(bodies, problem);
}

// The file's text is kept for the next save. The scene is a copy, since loading may renumber it.
static bool read_scene(EditFile *file, const Torus *torus, Scene *scene, Problem *problem) {
    if (!scene_text_read(file->name.whole, torus, &file->latest, problem)) {
        return false;
    }
    scene_text_index(&file->latest);
    const Scene *read = &file->latest.scene;
    scene->version = read->version;
    bool done = true;
    for (size_t i = 0; done && i < read->bodies.count; i++) {
        done = scene_add(scene, read->bodies.items[i]) || FAIL_MEMORY(problem);
    }
    return done;
}

bool edit_file_load(EditFile *file, EditedBodies bodies, MergeNews *news, Problem *problem) {
    *news = (MergeNews){0};
    edit_file_free(file);
    *file = (EditFile){.name = file->name};
    if (file_is_missing(file->name.whole)) {
        return true;
    }
    Scene scene = {0};
    Problem cause;
    file->is_unreadable = !read_scene(file, named_world_torus(bodies.named), &scene, &cause) ||
                          !take_scene(file, bodies, &scene, news, &cause);
    file->has_marks = !file->is_unreadable && scene.version > 1;
    scene_free(&scene);
    return !file->is_unreadable || refuse_file(&file->name, &cause, problem);
}

// Saving

// An editor of every group leaves out the visitors that some tracker lists with `alive`.
static bool add_saved(EditedBodies bodies, const BodyRecord *record, Scene *scene) {
    SavedBody body = record->saved;
    BodyKey group = {body.shape.key.name, ANY_ID};
    if (record_is_change(record)) {
        return scene_add(scene, body);
    }
    body.box = saved_objects_identify(bodies.named, body.shape.key);
    return body.kind == RECORD_NONE ||
           (is_edited_group(bodies.settings->groups, ANY_NAME) &&
            body_origins_find(&bodies.named->origins, group) == ORIGIN_TRANSIENT) ||
           scene_add(scene, body);
}

// The bodies that are in the world come first, in its order.
static bool add_records(EditedBodies bodies, Scene *scene, Problem *problem) {
    const RecordTable *table = &bodies.records->table;
    bool *is_added = calloc(table->list.count + 1, sizeof *is_added);
    BodyStates states = {0};
    bool done =
        is_added && world_list(bodies.settings->world, bodies.settings->groups, &states, problem);
    const BodyRecord *record = NULL;
    for (size_t i = 0; done && i < states.count; i++) {
        record = record_table_find_after(table, record, states.items[i].shape.key);
        if (record) {
            is_added[record - table->list.items] = true;
            done = add_saved(bodies, record, scene);
        }
    }
    for (size_t i = 0; done && i < table->list.count; i++) {
        done = is_added[i] || add_saved(bodies, &table->list.items[i], scene);
    }
    free(is_added);
    ARRAY_FREE(&states);
    return done || FAIL_MEMORY(problem);
}

// The file is looked at afresh, since another editor may be keeping its own groups in it.
static bool add_other_groups(EditFile *file, Names groups, Scene *scene, Problem *problem) {
    if (is_edited_group(groups, ANY_NAME) || file_is_missing(file->name.whole)) {
        return true;
    }
    bool done = scene_text_read(file->name.whole, &(Torus){0}, &file->latest, problem);
    const Scene *old = &file->latest.scene;
    for (size_t i = 0; done && i < old->bodies.count; i++) {
        done = is_edited_group(groups, old->bodies.items[i].shape.key.name) ||
               scene_add(scene, old->bodies.items[i]) || FAIL_MEMORY(problem);
    }
    return done;
}

bool edit_file_save(EditFile *file, EditedBodies bodies, Problem *problem) {
    SceneText text = file->spare;
    text.scene.version = SCENE_VERSION;
    text.torus = *named_world_torus(bodies.named);
    Problem cause;
    file->is_unreadable = file->is_unreadable && !file_is_missing(file->name.whole);
    bool done = (!file->is_unreadable ||
                 FAIL(&cause, "the edit is not saved, since this file could not be read: remove "
                              "it, or correct it and open the patch again")) &&
                add_records(bodies, &text.scene, &cause) &&
                add_other_groups(file, bodies.settings->groups, &text.scene, &cause) &&
                scene_text_write(file->name.whole, &text, &file->latest, &cause);
    file->has_marks |= done;
    file->spare = done ? file->latest : text;
    file->latest = done ? text : file->latest;
    scene_text_clear(&file->spare);
    return done || refuse_file(&file->name, &cause, problem);
}

void edit_file_free(EditFile *file) {
    scene_text_free(&file->latest);
    scene_text_free(&file->spare);
}
