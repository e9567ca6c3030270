// Carries out the editor's commands, undo and redo.
#include "core/edit/editor.h"

// A duplicate lies this many radii of a handle from its original, along each axis.
enum { DUPLICATE_OFFSET = 2 };

bool editor_list_handles(Editor *editor, Handles *handles) {
    const Selection *selection = &editor->selection;
    BodyState body;
    Problem problem;
    return !editor_find_selected(editor, &body) ||
           (editor_lay_out(editor, body.shape, &problem) &&
            layout_list(&editor->layout, selection->has_point ? &selection->point : NULL, handles));
}

// Commands

// A move keeps whatever geometry the body has by now.
static bool apply(Editor *editor, Shape from, Shape to, Problem *problem) {
    BodyState body;
    if (!record_table_reserve(&editor->records.table)) {
        return FAIL_MEMORY(problem);
    }
    editor->selection.has_body &= to.geometry || !key_equal(editor->selection.key, to.key);
    if (to.geometry && from.geometry == to.geometry &&
        world_find(editor->settings.world, to.key, &body)) {
        to.geometry = body.shape.geometry;
    }
    return editor_put_body(editor, to, problem);
}

static bool perform(Editor *editor, Shape before, Shape after, Problem *problem) {
    assert(!editor->gesture.is_active);
    // The world lets go of the old geometry before the history takes it.
    geometry_retain(before.geometry);
    bool done = apply(editor, before, after, problem);
    if (done) {
        editor_record(editor, (Edit){before, after});
    }
    geometry_release(before.geometry);
    return done;
}

// A world holds fewer bodies than there are ids, so the search ends.
static BodyKey lowest_free_key(const Editor *editor, const char *name) {
    BodyKey key = {name, 0};
    BodyState body;
    while (world_find(editor->settings.world, key, &body) || editor_is_rigid(editor, key) ||
           records_reserve_key(&editor->records, key)) {
        key.id++;
    }
    return key;
}

static bool add_body(Editor *editor, Shape shape, Problem *problem) {
    shape.key = lowest_free_key(editor, shape.key.name);
    if (!editor_survey(editor, problem) ||
        !perform(editor, (Shape){.key = shape.key}, shape, problem)) {
        return false;
    }
    editor->scene_radius = greater(editor->scene_radius, SCENE_FRACTION * shape.geometry->size);
    editor->selection.has_body = false;
    editor_select(editor, shape.key);
    return true;
}

bool editor_add(Editor *editor, const char *name, Vector position, Geometry *geometry,
                Problem *problem) {
    if (!is_edited_group(editor->settings.groups, name)) {
        return FAIL(problem, "'%.80s' is not one of the groups that it edits", name);
    }
    return add_body(editor, (Shape){{name, 0}, geometry, {position, 0}}, problem);
}

static bool check_not_rigid(const Editor *editor, BodyKey key, Problem *problem) {
    return !editor_is_rigid(editor, key) ||
           FAIL(problem, "%.80s %d belongs to a shape object, and can only be moved and turned",
                key.name, key.id);
}

bool editor_duplicate(Editor *editor, Problem *problem) {
    BodyState body;
    if (!editor_find_selected(editor, &body)) {
        return true;
    }
    Shape copy = body.shape;
    double offset = DUPLICATE_OFFSET * editor_radius(editor);
    copy.pose.position = vector_add(copy.pose.position, (Vector){offset, offset});
    return check_not_rigid(editor, copy.key, problem) && add_body(editor, copy, problem);
}

static bool delete_point(Editor *editor, Shape before, Problem *problem) {
    EditPaths *paths = &editor->layout.paths;
    Shape after = before;
    if (!paths_read(paths, before.geometry, problem)) {
        return false;
    }
    // The patch may have given the body another geometry since the point was selected.
    if (!paths_have_point(paths, editor->selection.point)) {
        return true;
    }
    after.geometry = paths_remove_point(paths, editor->selection.point, problem);
    bool done = after.geometry &&
                (after.geometry->form != FORM_EMPTY ||
                 FAIL(problem, "nothing would be left of the body")) &&
                perform(editor, before, after, problem);
    geometry_release(after.geometry);
    return done;
}

bool editor_delete(Editor *editor, Problem *problem) {
    Selection *selection = &editor->selection;
    BodyState body;
    if (!editor_find_selected(editor, &body)) {
        return true;
    }
    if (!check_not_rigid(editor, selection->key, problem) ||
        !(selection->has_point
              ? delete_point(editor, body.shape, problem)
              : perform(editor, body.shape, (Shape){.key = selection->key}, problem))) {
        return false;
    }
    selection->has_point = false;
    return true;
}

bool editor_nudge(Editor *editor, Vector shift, Problem *problem) {
    BodyState body;
    if (!editor_find_selected(editor, &body) || vector_is_zero(shift)) {
        return true;
    }
    Shape after = body.shape;
    after.pose.position = vector_add(after.pose.position, shift);
    return perform(editor, body.shape, after, problem);
}

bool editor_revert(Editor *editor, BodyKey key, Problem *problem) {
    const BodyRecord *record = record_table_find(&editor->records.table, key);
    if (!record_is_change(record)) {
        return true;
    }
    Shape original = record->original;
    if (!original.geometry && record->saved.kind != RECORD_ADDED) {
        return FAIL(problem, "the patch has not sent a body %.80s %d to go back to", key.name,
                    key.id);
    }
    BodyState body = {.shape.key = key};
    if (world_find(editor->settings.world, key, &body) && editor_is_rigid(editor, key)) {
        original.geometry = body.shape.geometry;
    }
    editor->selection.has_point = false;
    return perform(editor, body.shape, original, problem);
}

// Undo and redo

// An edit no longer applies once the patch has removed its body, taken its key for another, or
// given it to a shape object.
static bool still_applies(const Editor *editor, Shape from, Shape to) {
    BodyState body;
    bool exists = world_find(editor->settings.world, from.key, &body);
    return (from.geometry ? exists : !exists && !records_reserve_key(&editor->records, from.key)) &&
           (!exists || settings_origin(&editor->settings, from.key) != ORIGIN_TRANSIENT) &&
           (from.geometry == to.geometry || !editor_is_rigid(editor, from.key));
}

// Undoes or redoes the nearest edit that still applies.
static bool step_history(Editor *editor, bool is_forward, Problem *problem) {
    assert(!editor->gesture.is_active);
    History *history = &editor->history;
    for (size_t done = history->done; done != (is_forward ? history->count : 0);) {
        const Edit *edit = &history->edits[is_forward ? done++ : --done];
        Shape from = is_forward ? edit->before : edit->after;
        Shape to = is_forward ? edit->after : edit->before;
        if (!still_applies(editor, from, to)) {
            continue;
        }
        if (!apply(editor, from, to, problem)) {
            return false;
        }
        history->done = done;
        editor->selection.has_point = false;
        editor_announce(editor, (Edit){from, to});
        break;
    }
    return true;
}

bool editor_undo(Editor *editor, Problem *problem) {
    return step_history(editor, false, problem);
}

bool editor_redo(Editor *editor, Problem *problem) {
    return step_history(editor, true, problem);
}

void editor_forget(Editor *editor) {
    editor_end_gesture(editor);
    editor->selection = (Selection){0};
    history_clear(&editor->history);
}

void editor_free(Editor *editor) {
    editor_forget(editor);
    record_table_free(&editor->records.table);
    layout_free(&editor->layout);
    ARRAY_FREE(&editor->bodies);
    ARRAY_FREE(&editor->hits);
}
