// Keeps the editor's selection and its news, and makes its changes in the world.
#include "core/edit/editor_state.h"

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
    return settings_origin(&editor->settings, key) == ORIGIN_LINKED_OBJECT;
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
    return (!shape.geometry || pose_check(shape.pose, problem)) &&
           settings_put_body(&editor->settings, shape, problem);
}

void editor_announce(Editor *editor, Edit change) {
    editor->news.has_changed = true;
    editor->news.change = change;
}

void editor_record(Editor *editor, Edit edit) {
    history_add(&editor->history, edit);
    editor_announce(editor, edit);
}
