// Keeps the editor's selection, and carries out its commands, undo and redo.
#include "core/edit/editor_internal.h"

// With no radius given, a handle's is this share of the diagonal of all the edited bodies.
#define SCENE_FRACTION 0.02

// A duplicate lies this many radii of a handle from its original, along each axis.
enum { DUPLICATE_OFFSET = 2 };

double editor_radius(const Editor *editor) {
    return editor->settings.radius > 0 ? editor->settings.radius : editor->scene_radius;
}

bool editor_survey(Editor *editor, Problem *problem) {
    if (!world_list(editor->settings.world, editor->settings.groups, &editor->bodies, problem)) {
        return false;
    }
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < editor->bodies.count; i++) {
        Shape shape = editor->bodies.items[i].shape;
        Placed placed = placed_at(shape.geometry, shape.pose);
        bounds = bounds_merge(bounds, placed_bounds(&placed));
    }
    editor->scene_radius =
        editor->bodies.count > 0 ? SCENE_FRACTION * vector_length(bounds_extent(bounds)) : 0;
    return true;
}

bool editor_is_rigid(const Editor *editor, BodyKey key) {
    return editor->settings.is_rigid && editor->settings.is_rigid(editor->settings.context, key);
}

bool editor_find_selected(const Editor *editor, BodyState *body) {
    return editor->selection.has_body &&
           world_find(editor->settings.world, editor->selection.key, body);
}

void editor_select(Editor *editor, BodyKey key) {
    editor->news.has_selected |=
        !editor->selection.has_body || !key_equal(editor->selection.key, key);
    editor->selection = (Selection){.has_body = true, .key = key};
}

bool editor_lay_out(Editor *editor, Shape shape, Problem *problem) {
    LayoutRequest request = {shape, world_settings(editor->settings.world)->torus,
                             editor_radius(editor), editor->settings.view_area,
                             editor_is_rigid(editor, shape.key)};
    return layout_build(&editor->layout, request, problem);
}

bool editor_list_handles(Editor *editor, Handles *handles) {
    const Selection *selection = &editor->selection;
    BodyState body;
    Problem problem;
    return !editor_find_selected(editor, &body) ||
           (editor_lay_out(editor, body.shape, &problem) &&
            layout_list(&editor->layout, selection->has_point ? &selection->point : NULL, handles));
}

static bool pose_check(Pose pose, Problem *problem) {
    Vector size = vector_absolute(pose.position);
    return (size.x <= LIMIT_NUMBER && size.y <= LIMIT_NUMBER && fabs(pose.angle) <= LIMIT_NUMBER) ||
           FAIL(problem, "the body would be past the limit of %g", LIMIT_NUMBER);
}

bool editor_move_body(const Editor *editor, BodyKey key, Pose pose, Problem *problem) {
    return pose_check(pose, problem) && world_move(editor->settings.world, key, pose.position,
                                                   &pose.angle, editor->settings.now, problem);
}

bool editor_put_body(const Editor *editor, Shape shape, Problem *problem) {
    if (!pose_check(shape.pose, problem)) {
        return false;
    }
    world_jump(editor->settings.world, shape.key);
    return world_set_shape(editor->settings.world, shape, editor->settings.now, problem);
}

static void announce(Editor *editor, BodyKey key) {
    editor->news.has_changed = true;
    editor->news.changed = key;
}

void editor_record(Editor *editor, Edit edit) {
    history_add(&editor->history, edit);
    announce(editor, edit.after.key);
}

// Commands

// A move keeps whatever geometry the body has by now.
static bool apply(Editor *editor, Shape from, Shape to, Problem *problem) {
    World *world = editor->settings.world;
    BodyState body;
    if (!to.geometry) {
        world_remove(world, to.key, editor->settings.now);
        editor->selection.has_body &= !key_equal(editor->selection.key, to.key);
        return true;
    }
    if (from.geometry == to.geometry && world_find(world, to.key, &body)) {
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

bool is_edited_group(Names groups, const char *name) {
    bool found = groups.count == 0;
    for (size_t i = 0; i < groups.count; i++) {
        found = found || groups.names[i] == ANY_NAME || groups.names[i] == name;
    }
    return found;
}

// A world holds fewer bodies than there are ids, so the search ends.
static BodyKey lowest_free_key(const Editor *editor, const char *name) {
    BodyKey key = {name, 0};
    BodyState body;
    while (world_find(editor->settings.world, key, &body) || editor_is_rigid(editor, key)) {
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

// Undo and redo

// An edit no longer applies once the patch has removed its body, taken its key for another, or
// given it to a shape object.
static bool still_applies(const Editor *editor, Shape from, Shape to) {
    BodyState body;
    return world_find(editor->settings.world, from.key, &body) == (from.geometry != NULL) &&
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
        announce(editor, to.key);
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
    layout_free(&editor->layout);
    ARRAY_FREE(&editor->bodies);
    ARRAY_FREE(&editor->hits);
}
