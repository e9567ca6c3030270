// Handles the messages that [shape.view] and [shape.gem] share, and lists the bodies to draw.
#include "pd/draw/viewer.h"

#include "pd/runtime/shape_reader.h"

static bool changed(Viewer *viewer) {
    viewer->revision++;
    return true;
}

static bool take_copy(Viewer *viewer, Reader *reader, bool is_ghost) {
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool is_change = is_ghost || !display_list_holds_only(&viewer->display_list, shape);
    bool taken = display_list_put(&viewer->display_list, shape, is_ghost, reader->problem);
    geometry_release(shape.geometry);
    return taken && (!is_change || changed(viewer));
}

static bool on_shape(void *self, Reader *reader) {
    return take_copy(self, reader, false);
}

static bool on_ghost(void *self, Reader *reader) {
    return take_copy(self, reader, true);
}

static bool remove_bodies(Viewer *viewer, BodyKey selector) {
    size_t before = viewer->display_list.copy_count;
    display_list_remove(&viewer->display_list, selector);
    return viewer->display_list.copy_count == before || changed(viewer);
}

static bool on_remove(void *self, Reader *reader) {
    BodyKey selector;
    return read_removal(reader, &selector) && remove_bodies(self, selector);
}

static bool on_clear(void *self, Reader *reader) {
    return read_end(reader) && remove_bodies(self, ANY_BODY);
}

// Drawing needs no speeds, and a `shape` with the new pose follows.
static bool on_jump(void *self, Reader *reader) {
    (void)self;
    Jump jump;
    return read_jump(reader, &jump);
}

static bool read_color(Reader *reader, bool takes_alpha, Color *color) {
    double red = 0;
    double green = 0;
    double blue = 0;
    double alpha = 1;
    if (!read_between(reader, "R", 0, 1, &red) || !read_between(reader, "G", 0, 1, &green) ||
        !read_between(reader, "B", 0, 1, &blue) ||
        (takes_alpha && reader_has_more(reader) && !read_between(reader, "A", 0, 1, &alpha)) ||
        !read_end(reader)) {
        return false;
    }
    *color = (Color){(float)red, (float)green, (float)blue, (float)alpha};
    return true;
}

// The message without a colour takes the background away.
static bool on_background(void *self, Reader *reader) {
    Viewer *viewer = self;
    Color color = {0};
    if (reader_has_more(reader) && !read_color(reader, false, &color)) {
        return false;
    }
    viewer->background = color;
    return changed(viewer);
}

static bool on_color(void *self, Reader *reader) {
    Viewer *viewer = self;
    BodyKey selector;
    if (!read_selector(reader, &selector)) {
        return false;
    }
    if (!reader_has_more(reader)) {
        palette_forget(&viewer->palette, selector);
        return changed(viewer);
    }
    Color color;
    return read_color(reader, true, &color) &&
           palette_choose(&viewer->palette, selector, color, reader->problem) && changed(viewer);
}

static bool set_style(Viewer *viewer, const char *name, StyleField field, GroupStyle value,
                      Problem *problem) {
    return group_styles_set(&viewer->styles, name, field, value, problem) && changed(viewer);
}

static bool on_layer(void *self, Reader *reader) {
    const char *name = NULL;
    GroupStyle style = {0};
    return read_name_selector(reader, &name) && read_number(reader, "N", &style.layer) &&
           read_end(reader) && set_style(self, name, STYLE_LAYER, style, reader->problem);
}

bool viewer_switch_style(Viewer *viewer, Reader *reader, StyleField flag, bool is_inverted) {
    const char *name = NULL;
    bool is_on = false;
    return read_name_selector(reader, &name) && read_switch(reader, &is_on) &&
           set_style(viewer, name, flag, (GroupStyle){.flags = is_on != is_inverted ? flag : 0},
                     reader->problem);
}

static bool on_fill(void *self, Reader *reader) {
    return viewer_switch_style(self, reader, STYLE_HOLLOW, true);
}

static bool on_highlight(void *self, Reader *reader) {
    return viewer_switch_style(self, reader, STYLE_UNLIT, true);
}

static bool on_hide(void *self, Reader *reader) {
    return viewer_switch_style(self, reader, STYLE_HIDDEN, false);
}

static bool on_joints(void *self, Reader *reader) {
    Viewer *viewer = self;
    bool is_shown = true;
    if (!read_switch(reader, &is_shown)) {
        return false;
    }
    viewer->hides_joints = !is_shown;
    return changed(viewer);
}

static bool on_labels(void *self, Reader *reader) {
    if (reader->count >= 2 && !reader_at_number(reader)) {
        return viewer_switch_style(self, reader, STYLE_LABELED, false);
    }
    bool is_on = false;
    return read_switch(reader, &is_on) &&
           set_style(self, ANY_NAME, STYLE_LABELED,
                     (GroupStyle){.flags = is_on ? STYLE_LABELED : 0}, reader->problem);
}

// The message without a name goes back to the shapes that were sent.
static bool on_world(void *self, Reader *reader) {
    Viewer *viewer = self;
    NamedWorld *named = NULL;
    if (reader_has_more(reader) || reader->is_creating) {
        t_symbol *name = NULL;
        if (!read_world_name(reader, &name) || !read_end(reader)) {
            return false;
        }
        named = named_world_acquire(name);
        if (!named) {
            return FAIL_MEMORY(reader->problem);
        }
    }
    named_world_release(viewer->world);
    viewer->world = named;
    world_hint_start(&viewer->hint, &viewer->object, named);
    return changed(viewer);
}

static bool on_area(void *self, Reader *reader) {
    Viewer *viewer = self;
    Bounds corners;
    if (!read_area_setting(reader, &corners)) {
        return false;
    }
    viewer->area = (ShownArea){corners.low, corners.high};
    viewer->has_area = true;
    return true;
}

// clang-format off
const Command viewer_commands[] = {
    {"shape", on_shape, MESSAGE},
    {"ghost", on_ghost, MESSAGE},
    {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"color", on_color, MESSAGE},
    {"layer", on_layer, MESSAGE},
    {"fill", on_fill, MESSAGE},
    {"highlight", on_highlight, MESSAGE},
    {"hide", on_hide, MESSAGE},
    {"joints", on_joints, MESSAGE},
    {"background", on_background, MESSAGE},
    {"area", on_area, MESSAGE},
    {"labels", on_labels, SWITCH},
    {"world", on_world, FLAG(1)},
    {0},
};
// clang-format on

bool viewer_on_arguments(void *self, Reader *reader) {
    return !reader_has_more(reader) || on_area(self, reader);
}

static const World *shown_world(const Viewer *viewer) {
    return viewer->world ? named_world_world(viewer->world) : NULL;
}

ShownArea viewer_area(const Viewer *viewer, ShownArea fallback) {
    const World *world = shown_world(viewer);
    if (viewer->has_area || !world || !torus_wraps(&world_settings(world)->torus)) {
        return viewer->has_area ? viewer->area : fallback;
    }
    // A cylinder is shown as a square.
    Torus torus = world_settings(world)->torus;
    Vector size = {torus.size.x > 0 ? torus.size.x : torus.size.y,
                   torus.size.y > 0 ? torus.size.y : torus.size.x};
    return (ShownArea){torus.low, vector_add(torus.low, size)};
}

Revision viewer_revision(const Viewer *viewer) {
    return (Revision){viewer->revision, viewer->world ? named_world_revision(viewer->world) : 0};
}

bool viewer_list(const Viewer *viewer, BodyStates *bodies, Torus *torus, Problem *problem) {
    const World *world = shown_world(viewer);
    bodies->count = 0;
    *torus = world ? world_settings(world)->torus : (Torus){0};
    if (!world) {
        return viewer->world || display_list_list(&viewer->display_list, bodies, problem);
    }
    if (world_body_count(world) > LIMIT_SHOWN) {
        return FAIL(problem, "a world of more than %d bodies cannot be shown", LIMIT_SHOWN);
    }
    return world_list(world, (Names){0}, bodies, problem);
}

bool viewer_list_joints(const Viewer *viewer, JointStates *joints, Problem *problem) {
    const World *world = shown_world(viewer);
    size_t count = world && !viewer->hides_joints ? world_joint_count(world) : 0;
    joints->count = 0;
    if (count > LIMIT_SHOWN) {
        return FAIL(problem, "more than %d joints cannot be shown: send 'joints 0'", LIMIT_SHOWN);
    }
    if (!ARRAY_RESERVE(joints, count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t index = 0; index < count; index++) {
        ARRAY_APPEND(joints, world_joint_at(world, index));
    }
    return true;
}

bool viewer_list_handles(const Viewer *viewer, Handles *handles, Problem *problem) {
    handles->count = 0;
    return !shown_world(viewer) || overlays_list(&viewer->world->overlays, handles) ||
           FAIL_MEMORY(problem);
}

void viewer_take_mouse(const Viewer *viewer, Viewport viewport, double zoom) {
    if (viewer->world) {
        Bounds area = viewport_bounds(viewport);
        Vector extent = bounds_extent(area);
        double pixel = greater(extent.x / viewport.size.x, extent.y / viewport.size.y);
        overlays_set_view(&viewer->world->overlays, area, pixel * zoom);
    }
}

void viewer_report(Viewer *viewer, const Problem *problem) {
    if (problem && !viewer->is_failing) {
        console_error(&viewer->object.console, "drawing", problem->text);
    }
    viewer->is_failing = problem != NULL;
}

void viewer_free(Viewer *viewer) {
    world_hint_free(&viewer->hint);
    named_world_release(viewer->world);
    display_list_free(&viewer->display_list);
    palette_free(&viewer->palette);
    group_styles_free(&viewer->styles);
}
