// Turns the presses and drags of a pointer into selections and edits.
#include "core/edit/editor_state.h"

#include "core/edit/transform.h"
#include "core/shape/grammar.h"

// A hand moves a little in a click. Within this share of a handle's radius, that is no drag.
#define DEAD_ZONE 0.25

// Picking

// A string, a point or a thin line can hardly be hit, so the pointer need only be near it.
static bool is_thin(const Geometry *geometry, double radius) {
    const Token *tokens = GEOMETRY_TOKENS(geometry);
    Part part = part_read(tokens);
    Vector half = bounds_half(geometry->bounds);
    bool has_area = geometry_outline(geometry) ? geometry_outline(geometry)->loop_count > 0
                                               : geometry->radius > 0 || geometry->point_count > 2;
    return !has_area || lesser(half.x, half.y) < radius / 2 ||
           (part.kind == PART_LINE && part.radii.x < radius / 2);
}

typedef struct {
    BodyState body;
    Bounds bounds; // They are relative to the pointer.
    double gap;
} Candidate;

static bool encloses(Bounds outer, Bounds inner) {
    return outer.low.x < inner.low.x && outer.low.y < inner.low.y && outer.high.x > inner.high.x &&
           outer.high.y > inner.high.y;
}

// The body that was added last is on top, but one that it covers whole must be reachable too.
static bool is_better(const Candidate *a, const Candidate *b) {
    if (a->gap != b->gap) {
        return a->gap < b->gap;
    }
    if (encloses(a->bounds, b->bounds) || encloses(b->bounds, a->bounds)) {
        return encloses(b->bounds, a->bounds);
    }
    return a->body.serial > b->body.serial;
}

static Candidate candidate_for(const Editor *editor, const Hit *hit, Vector point) {
    const World *world = editor->settings.world;
    Candidate candidate = {0};
    (void)world_find(world, hit->key, &candidate.body);
    Shape shape = candidate.body.shape;
    Placed placed = placed_at(shape.geometry, shape.pose);
    Bounds bounds = placed_bounds(&placed);
    Vector offset = vector_subtract(bounds_center(bounds), point);
    candidate.bounds =
        bounds_around(torus_shortest(&world_settings(world)->torus, offset), bounds_half(bounds));
    double gap = hit->distance + editor_radius(editor);
    candidate.gap = is_thin(shape.geometry, editor_radius(editor)) ? 0 : greater(gap, 0);
    return candidate;
}

static bool find_hits(Editor *editor, Vector point, Problem *problem) {
    const Token tokens[] = {{"circle", 0}, {NULL, editor_radius(editor)}};
    Geometry *disc = geometry_build(tokens, COUNT_OF(tokens), problem);
    bool found =
        disc && world_query_shape(editor->settings.world, editor->settings.groups,
                                  placed_at(disc, (Pose){point, 0}), &editor->hits, problem);
    geometry_release(disc);
    size_t kept = 0;
    for (size_t i = 0; found && i < editor->hits.count; i++) {
        Hit hit = editor->hits.items[i];
        if (settings_origin(&editor->settings, hit.key) != ORIGIN_TRANSIENT) {
            editor->hits.items[kept++] = hit;
        }
    }
    editor->hits.count = kept;
    return found;
}

static BodyState best_hit(const Editor *editor, Vector point) {
    Candidate best = candidate_for(editor, &editor->hits.items[0], point);
    for (size_t i = 1; i < editor->hits.count; i++) {
        Candidate other = candidate_for(editor, &editor->hits.items[i], point);
        best = is_better(&other, &best) ? other : best;
    }
    return best.body;
}

// Pressing

static void begin_gesture(Editor *editor, BodyState body, const Grip *grip, Vector point) {
    editor_select(editor, body.shape.key);
    editor->gesture = (Gesture){.is_active = true,
                                .has_grip = grip != NULL,
                                .grip = grip ? *grip : (Grip){0},
                                .before = body.shape,
                                .base = geometry_retain(body.shape.geometry),
                                .serial = body.serial,
                                .start = point,
                                .last = point,
                                .radius = editor_radius(editor)};
    geometry_retain(body.shape.geometry);
    if (grip && grip->kind == HANDLE_POINT) {
        editor->selection.has_point = true;
        editor->selection.point = grip_position(grip);
    }
    world_hold(editor->settings.world, body.shape.key, true, editor->settings.now);
}

bool editor_press(Editor *editor, Vector point, Problem *problem) {
    assert(!editor->gesture.is_active);
    if (!record_table_reserve(&editor->records.table)) {
        return FAIL_MEMORY(problem);
    }
    BodyState body;
    if (editor_find_selected(editor, &body)) {
        if (!editor_lay_out(editor, body.shape, problem)) {
            return false;
        }
        const Grip *grip = layout_pick(&editor->layout, point);
        if (grip) {
            begin_gesture(editor, body, grip, point);
            return true;
        }
    }
    if (!editor_survey(editor, problem) || !find_hits(editor, point, problem)) {
        return false;
    }
    if (editor->hits.count > 0) {
        begin_gesture(editor, best_hit(editor, point), NULL, point);
    } else {
        editor->selection = (Selection){0};
    }
    return true;
}

// Dragging

static bool find_dragged(const Editor *editor, BodyState *body) {
    const Gesture *gesture = &editor->gesture;
    return gesture->is_active && editor->settings.world &&
           world_find(editor->settings.world, gesture->before.key, body) &&
           body->serial == gesture->serial;
}

static bool drag_body(const Editor *editor, BodyState body, Vector shift, Problem *problem) {
    Pose pose = {vector_add(editor->gesture.before.pose.position, shift), body.shape.pose.angle};
    return editor_move_body(editor, body.shape.key, pose, problem);
}

// The body of a shape object turns about that object's pivot, and any other about its middle.
static bool drag_turn(const Editor *editor, Vector shift, Problem *problem) {
    const Gesture *gesture = &editor->gesture;
    Shape before = gesture->before;
    Vector pivot = editor_is_rigid(editor, before.key) ? (Vector){0, 0}
                                                       : bounds_center(before.geometry->bounds);
    Vector arm = vector_subtract(grip_position(&gesture->grip), pivot);
    Pose pose = pose_turn(before.pose, pivot, arm, vector_add(arm, shift));
    return editor_move_body(editor, before.key, pose, problem);
}

static bool drag_size(const Editor *editor, Vector shift, Problem *problem) {
    const Gesture *gesture = &editor->gesture;
    Shape shape = gesture->before;
    bool done = shape_resize(&shape, gesture->grip.side, shift, gesture->radius, problem) &&
                (shape.geometry->form == FORM_EMPTY || editor_put_body(editor, shape, problem));
    geometry_release(shape.geometry);
    return done;
}

// Makes the middle of the edge a point, which the rest of the drag then moves.
static bool split_edge(Editor *editor, Problem *problem) {
    Gesture *gesture = &editor->gesture;
    EditPaths *paths = &editor->layout.paths;
    Geometry *split = paths_read(paths, gesture->base, problem)
                          ? paths_split_edge(paths, gesture->grip.place, problem)
                          : NULL;
    if (!split) {
        return false;
    }
    geometry_release(gesture->base);
    gesture->base = split;
    gesture->grip.kind = HANDLE_POINT;
    return true;
}

// A body with nothing left could never be clicked again, so it stays as it last was.
static bool drag_point(Editor *editor, Vector shift, Problem *problem) {
    const Gesture *gesture = &editor->gesture;
    EditPaths *paths = &editor->layout.paths;
    Vector point = grip_position(&gesture->grip);
    Shape shape = gesture->before;
    shape.geometry = paths_read(paths, gesture->base, problem)
                         ? paths_move_point(paths, point, shift, gesture->radius, problem)
                         : NULL;
    bool is_empty = shape.geometry && shape.geometry->form == FORM_EMPTY;
    bool done = shape.geometry && !is_empty && editor_put_body(editor, shape, problem);
    if (done) {
        editor->selection.has_point = true;
        editor->selection.point = vector_add(point, shift);
    }
    geometry_release(shape.geometry);
    return done || is_empty;
}

static bool follow(Editor *editor, BodyState body, Vector shift, Problem *problem) {
    const Gesture *gesture = &editor->gesture;
    if (!gesture->has_grip) {
        return drag_body(editor, body, shift, problem);
    }
    Vector local = rotation_undo(rotation_from_degrees(gesture->before.pose.angle), shift);
    switch (gesture->grip.kind) {
    case HANDLE_TURN:
        return drag_turn(editor, local, problem);
    case HANDLE_SIZE:
        return drag_size(editor, local, problem);
    case HANDLE_MIDPOINT:
        return split_edge(editor, problem) && drag_point(editor, local, problem);
    default:
        return drag_point(editor, local, problem);
    }
}

bool editor_drag(Editor *editor, Vector point, Problem *problem) {
    Gesture *gesture = &editor->gesture;
    BodyState body;
    if (!find_dragged(editor, &body)) {
        editor_end_gesture(editor);
        return true;
    }
    Vector shift = vector_subtract(point, gesture->start);
    bool is_click = !gesture->has_moved && vector_length(shift) < DEAD_ZONE * gesture->radius;
    if (is_click || vector_equal(point, gesture->last)) {
        return true;
    }
    if (!follow(editor, body, shift, problem)) {
        return false;
    }
    gesture->has_moved = true;
    gesture->last = point;
    return true;
}

// Releasing

void editor_release(Editor *editor) {
    const Gesture *gesture = &editor->gesture;
    BodyState body;
    if (find_dragged(editor, &body) && gesture->has_moved) {
        Edit edit = {gesture->before, body.shape};
        // A geometry that the patch sent during a move is no part of the edit.
        bool is_move = !gesture->has_grip || gesture->grip.kind == HANDLE_TURN;
        if (is_move || geometry_equal(edit.before.geometry, edit.after.geometry)) {
            edit.after.geometry = edit.before.geometry;
        }
        if (edit.after.geometry != edit.before.geometry ||
            !pose_equal(edit.before.pose, edit.after.pose)) {
            editor_record(editor, edit);
        }
    }
    editor_end_gesture(editor);
}

void editor_end_gesture(Editor *editor) {
    Gesture *gesture = &editor->gesture;
    BodyState body;
    if (find_dragged(editor, &body)) {
        world_hold(editor->settings.world, body.shape.key, false, editor->settings.now);
    }
    geometry_release(gesture->before.geometry);
    geometry_release(gesture->base);
    *gesture = (Gesture){0};
}
