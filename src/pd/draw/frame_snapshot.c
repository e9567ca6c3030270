// Copies a viewer's bodies, culls those outside the frame, and passes the others to a painter.
#include "pd/draw/frame_snapshot.h"

#include "core/base/affine.h"
#include "core/base/sort.h"

#include <assert.h>

// Lines and points are drawn wider than they are, so they show from a little outside the frame.
#define OVERHANG_PIXELS 1.0

// The fill of a body in contact is this share of the way to white.
#define CONTACT_LIGHTNESS 0.5F

// A solid hit flashes for this long, and at most this share of the way to white.
#define FLASH_MILLISECONDS 300.0
#define FLASH_LIGHTNESS 0.8

static void release_bodies(FrameSnapshot *snapshot) {
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        geometry_release(snapshot->bodies.items[i].shape.geometry);
    }
    snapshot->bodies.count = 0;
}

// In each layer, the joints lie over the bodies.
static bool lies_under(const void *first, const void *second, const void *context) {
    (void)context;
    const PaintTask *a = first;
    const PaintTask *b = second;
    if (a->style.layer != b->style.layer) {
        return a->style.layer < b->style.layer;
    }
    return a->kind != b->kind ? a->kind < b->kind : a->index < b->index;
}

static void plan_bodies(FrameSnapshot *snapshot, const GroupStyles *styles) {
    const char *name = NULL;
    GroupStyle style = {0};
    for (uint32_t i = 0; i < snapshot->bodies.count; i++) {
        if (snapshot->bodies.items[i].shape.key.name != name) {
            name = snapshot->bodies.items[i].shape.key.name;
            style = group_style(styles, name);
        }
        if (!(style.flags & STYLE_HIDDEN)) {
            ARRAY_APPEND(&snapshot->tasks, (PaintTask){style, TASK_BODY, i});
        }
    }
}

// A joint belongs to its first body, whose layer and colour it has, and is hidden with it.
static void plan_joints(FrameSnapshot *snapshot, const GroupStyles *styles) {
    for (uint32_t i = 0; i < snapshot->joints.count; i++) {
        GroupStyle style = group_style(styles, snapshot->joints.items[i].a.name);
        if (!(style.flags & STYLE_HIDDEN)) {
            ARRAY_APPEND(&snapshot->tasks, (PaintTask){style, TASK_JOINT, i});
        }
    }
}

static void sort_by_layer(PaintTask *tasks, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (lies_under(&tasks[i], &tasks[i - 1], NULL)) {
            sort_items(tasks, count, sizeof *tasks, lies_under, NULL);
            return;
        }
    }
}

static void plan_labels(FrameSnapshot *snapshot) {
    size_t count = snapshot->tasks.count;
    for (size_t i = 0; i < count; i++) {
        PaintTask task = snapshot->tasks.items[i];
        if (task.kind == TASK_BODY && task.style.flags & STYLE_LABELED) {
            ARRAY_APPEND(&snapshot->tasks, (PaintTask){task.style, TASK_LABEL, task.index});
        }
    }
}

static void plan_each(FrameSnapshot *snapshot, TaskKind kind, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_APPEND(&snapshot->tasks, (PaintTask){.kind = kind, .index = i});
    }
}

static bool plan_tasks(FrameSnapshot *snapshot, const GroupStyles *styles) {
    size_t handle_count = snapshot->handles.count;
    size_t most = 2 * (snapshot->bodies.count + handle_count) + snapshot->joints.count;
    if (!ARRAY_RESERVE(&snapshot->tasks, most)) {
        return FAIL_MEMORY(&snapshot->problem);
    }
    plan_bodies(snapshot, styles);
    plan_joints(snapshot, styles);
    sort_by_layer(snapshot->tasks.items, snapshot->tasks.count);
    plan_labels(snapshot);
    plan_each(snapshot, TASK_GUIDE_SHADOW, handle_count);
    plan_each(snapshot, TASK_HANDLE, handle_count);
    return true;
}

void snapshot_take(FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport) {
    release_bodies(snapshot);
    tessellation_cache_evict(&snapshot->tessellations);
    snapshot->tasks.count = 0;
    snapshot->has_problem =
        !viewer_list(viewer, &snapshot->bodies, &snapshot->torus, &snapshot->problem) ||
        !viewer_list_joints(viewer, &snapshot->joints, &snapshot->problem) ||
        !viewer_list_handles(viewer, &snapshot->handles, &snapshot->problem) ||
        !plan_tasks(snapshot, &viewer->styles);
    if (snapshot->has_problem) {
        snapshot->bodies.count = 0;
    }
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        geometry_retain(snapshot->bodies.items[i].shape.geometry);
    }
    snapshot->viewport = viewport;
    snapshot->to_pixels = viewport_to_pixels(viewport);
    snapshot->background = viewer->background;
    snapshot->time = logical_now();
    snapshot->is_flashing = false;
    snapshot->revision = viewer_revision(viewer);
    snapshot->copies_done = 0;
    snapshot->tasks_done = 0;
}

bool snapshot_is_current(const FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport) {
    Revision revision = viewer_revision(viewer);
    return revision.viewer == snapshot->revision.viewer &&
           revision.world == snapshot->revision.world &&
           viewport_equal(viewport, snapshot->viewport) && !snapshot->is_flashing;
}

void snapshot_outdate(FrameSnapshot *snapshot) {
    snapshot->viewport = (Viewport){0};
}

bool snapshot_is_painted(const FrameSnapshot *snapshot) {
    return snapshot->tasks_done >= snapshot->tasks.count;
}

static Bounds pixel_bounds(const Geometry *geometry, Affine map, double greatest_scale) {
    Vector center = affine_apply(map, bounds_center(geometry->bounds));
    Vector half = bounds_half(geometry->bounds);
    double radius = geometry->bounding_radius * greatest_scale;
    Vector corner = {lesser(fabs(map.a) * half.x + fabs(map.c) * half.y, radius),
                     lesser(fabs(map.b) * half.x + fabs(map.d) * half.y, radius)};
    return bounds_around(center, corner);
}

static bool overlaps_frame(Bounds bounds, Vector frame_size) {
    Bounds grown = bounds_grow(bounds, OVERHANG_PIXELS);
    return grown.high.x >= 0 && grown.high.y >= 0 && grown.low.x <= frame_size.x &&
           grown.low.y <= frame_size.y;
}

// Returns enough segments to keep a circle of this radius accurate to a quarter of a pixel.
static int segments_for(double radius_in_pixels) {
    return 4 * (int)clamp(1.2 * sqrt(radius_in_pixels) + 1, 2, 64);
}

static double greatest_scale(const FrameSnapshot *snapshot) {
    return greater(fabs(snapshot->to_pixels.a), fabs(snapshot->to_pixels.d));
}

// Returns how bright a body's last hit still is, from 0 to 1. It is brightest at a speed that would
// cross the shorter side of the area in a second.
static double flash_of(const FrameSnapshot *snapshot, const BodyState *body) {
    double left = 1 - (snapshot->time - body->hit_time) / FLASH_MILLISECONDS;
    if (left <= 0 || body->hit_speed <= 0) {
        return 0;
    }
    Vector span = vector_absolute(shown_area_span(snapshot->viewport.area));
    return lesser(body->hit_speed / lesser(span.x, span.y), 1) * lesser(left, 1);
}

// A patch that draws a body itself starts with white, so that a texture keeps its own colours.
static Color body_color(const Palette *palette, BodyKey key, unsigned style) {
    return palette_color(palette, key,
                         style & STYLE_DRAWN_BY_PATCH ? COLOR_WHITE : automatic_color(key));
}

static void color_sprite(FrameSnapshot *snapshot, Sprite *sprite, const BodyState *body,
                         const Palette *palette) {
    Color color = body_color(palette, sprite->key, sprite->style);
    if (!(sprite->style & STYLE_UNLIT)) {
        double flash = flash_of(snapshot, body);
        snapshot->is_flashing |= flash > 0;
        color = color_lightened(color, (float)(FLASH_LIGHTNESS * flash));
        sprite->in_contact = body->in_contact;
    }
    sprite->fill = sprite->in_contact ? color_lightened(color, CONTACT_LIGHTNESS) : color;
    sprite->outline = sprite->in_contact ? color_lightened(color, 1) : color;
}

static bool paint_sprite(FrameSnapshot *snapshot, Sprite *sprite, Geometry *geometry,
                         const Painter *painter, void *context) {
    PaintResult result =
        painter->primitive ? painter->primitive(context, sprite) : PAINT_NEEDS_DRAWING;
    if (result != PAINT_NEEDS_DRAWING) {
        return result == PAINT_DONE || FAIL_MEMORY(&snapshot->problem);
    }
    int segments = segments_for(geometry->bounding_radius * greatest_scale(snapshot));
    const CachedTessellation *cached =
        tessellation_cache_get(&snapshot->tessellations, geometry, segments, &snapshot->problem);
    if (!cached) {
        return false;
    }
    sprite->drawing = &cached->drawing;
    return painter->sprite(context, sprite) || FAIL_MEMORY(&snapshot->problem);
}

// When a body crosses a wrapped edge, only the copy whose centre is in the frame gets a label.
static bool paint_label(FrameSnapshot *snapshot, const Sprite *sprite, const Painter *painter,
                        void *context) {
    Vector middle = bounds_center(sprite->bounds);
    return !overlaps_frame((Bounds){middle, middle}, snapshot->viewport.size) ||
           painter->label(context, sprite) || FAIL_MEMORY(&snapshot->problem);
}

static bool paint_copy(FrameSnapshot *snapshot, const PaintTask *task, Transform frame,
                       const Palette *palette, const Painter *painter, void *context) {
    const BodyState *body = &snapshot->bodies.items[task->index];
    Geometry *geometry = body->shape.geometry;
    Sprite sprite = {.key = body->shape.key,
                     .geometry = geometry,
                     .to_pixels = affine_compose(snapshot->to_pixels, affine_from_transform(frame)),
                     .style = task->style.flags};
    sprite.bounds = pixel_bounds(geometry, sprite.to_pixels, greatest_scale(snapshot));
    color_sprite(snapshot, &sprite, body, palette);
    if (geometry->form == FORM_EMPTY || sprite.fill.alpha == 0 ||
        !overlaps_frame(sprite.bounds, snapshot->viewport.size)) {
        tessellation_cache_keep(&snapshot->tessellations, geometry);
        return true;
    }
    return task->kind == TASK_LABEL ? paint_label(snapshot, &sprite, painter, context)
                                    : paint_sprite(snapshot, &sprite, geometry, painter, context);
}

// Paints the next of a body's copies on the torus. The count of copies done returns to 0 after the
// last.
static bool paint_next_copy(FrameSnapshot *snapshot, const PaintTask *task, const Palette *palette,
                            const Painter *painter, void *context) {
    const Shape *shape = &snapshot->bodies.items[task->index].shape;
    Placed placed = placed_at(shape->geometry, shape->pose);
    if (snapshot->copies_done == 0 &&
        !torus_copies(&snapshot->torus, placed, false, &snapshot->copies, &snapshot->problem)) {
        return false;
    }
    Transform frame = placed.transform;
    frame.position = vector_add(frame.position, snapshot->copies.shifts[snapshot->copies_done++]);
    if (snapshot->copies_done >= snapshot->copies.count) {
        snapshot->copies_done = 0;
    }
    return paint_copy(snapshot, task, frame, palette, painter, context);
}

// Returns the shifts that bring an edge into sight on the torus.
static Tiling copies_in_sight(const FrameSnapshot *snapshot, Edge edge) {
    return tiling_near(&snapshot->torus, viewport_bounds(snapshot->viewport), edge_bounds(edge),
                       (Vector){0, 0});
}

static bool paint_joint(const FrameSnapshot *snapshot, const PaintTask *task,
                        const Palette *palette, const Painter *painter, void *context) {
    const JointState *joint = &snapshot->joints.items[task->index];
    Color color = body_color(palette, joint->a, task->style.flags);
    Tiling tiling = copies_in_sight(snapshot, (Edge){joint->anchor_a, joint->anchor_b});
    bool painted = true;
    Vector shift;
    for (uint32_t i = 0;
         painted && color.alpha > 0 && i < LIMIT_COPIES && tiling_shift(&tiling, i, &shift); i++) {
        Affine to_pixels = affine_compose(snapshot->to_pixels, affine_translation(shift));
        JointFigure figure = joint_figure(joint, to_pixels, color);
        painted = painter->joint(context, &figure);
    }
    return painted;
}

static bool paint_icon(HandleKind kind, Vector place, const Painter *painter, void *context) {
    Icon icon = handle_icon(kind);
    bool painted = true;
    for (int i = 0; painted && i < icon.count; i++) {
        painted = painter->icon_part(context, place, &icon.parts[i]);
    }
    return painted;
}

// Paints each of the handle's copies on the torus that is in sight.
static bool paint_handle(const FrameSnapshot *snapshot, Handle handle, bool is_shadow,
                         const Painter *painter, void *context) {
    Affine view = snapshot->to_pixels;
    Tiling tiling = copies_in_sight(snapshot, handle.place);
    bool painted = true;
    Vector shift;
    for (uint32_t i = 0; painted && i < LIMIT_COPIES && tiling_shift(&tiling, i, &shift); i++) {
        Edge edge = {affine_apply(view, vector_add(handle.place.from, shift)),
                     affine_apply(view, vector_add(handle.place.to, shift))};
        if (handle.kind == HANDLE_GUIDE) {
            painted = is_shadow ? painter->guide(context, edge, COLOR_BLACK, GUIDE_SHADOW_WIDTH)
                                : painter->guide(context, edge, GUIDE_COLOR, GUIDE_WIDTH);
        } else if (!is_shadow && overlaps_frame(edge_bounds(edge), snapshot->viewport.size)) {
            painted = paint_icon(handle.kind, edge.from, painter, context);
        }
    }
    return painted;
}

void snapshot_paint_next(FrameSnapshot *snapshot, const Palette *palette, const Painter *painter,
                         void *context) {
    assert(!snapshot_is_painted(snapshot));
    const PaintTask *task = &snapshot->tasks.items[snapshot->tasks_done];
    bool painted = false;
    switch (task->kind) {
    case TASK_BODY:
    case TASK_LABEL:
        painted = paint_next_copy(snapshot, task, palette, painter, context);
        break;
    case TASK_JOINT:
        painted = paint_joint(snapshot, task, palette, painter, context) ||
                  FAIL_MEMORY(&snapshot->problem);
        break;
    case TASK_GUIDE_SHADOW:
    case TASK_HANDLE:
        painted = paint_handle(snapshot, snapshot->handles.items[task->index],
                               task->kind == TASK_GUIDE_SHADOW, painter, context) ||
                  FAIL_MEMORY(&snapshot->problem);
        break;
    }
    snapshot->has_problem |= !painted;
    snapshot->tasks_done += snapshot->copies_done == 0;
}

const Problem *snapshot_problem(const FrameSnapshot *snapshot) {
    return snapshot->has_problem ? &snapshot->problem : NULL;
}

void snapshot_free(FrameSnapshot *snapshot) {
    release_bodies(snapshot);
    ARRAY_FREE(&snapshot->bodies);
    ARRAY_FREE(&snapshot->tasks);
    ARRAY_FREE(&snapshot->joints);
    ARRAY_FREE(&snapshot->handles);
    tessellation_cache_free(&snapshot->tessellations);
}
