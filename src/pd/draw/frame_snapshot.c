// Copies a viewer's bodies, culls those outside the frame, and passes the others to a painter.
#include "pd/draw/frame_snapshot.h"

#include "core/base/affine.h"
#include "core/base/sort.h"

#include <assert.h>

// Lines and points are drawn wider than they are, so they show from a little outside the frame.
#define OVERHANG_PIXELS 1.0

static void release_bodies(FrameSnapshot *snapshot) {
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        geometry_release(snapshot->bodies.items[i].shape.geometry);
    }
    snapshot->bodies.count = 0;
}

static bool lies_under(const void *first, const void *second, const void *context) {
    (void)context;
    const StyledBody *a = first;
    const StyledBody *b = second;
    return a->style.layer != b->style.layer ? a->style.layer < b->style.layer : a->body < b->body;
}

static bool order_by_layer(FrameSnapshot *snapshot, const GroupStyles *styles) {
    size_t count = snapshot->bodies.count;
    snapshot->order.count = 0;
    if (!ARRAY_RESERVE(&snapshot->order, count)) {
        return FAIL_MEMORY(&snapshot->problem);
    }
    bool is_sorted = true;
    bool has_labels = false;
    for (size_t i = 0; i < count; i++) {
        GroupStyle style = group_style(styles, snapshot->bodies.items[i].shape.key.name);
        is_sorted =
            is_sorted && (i == 0 || snapshot->order.items[i - 1].style.layer <= style.layer);
        has_labels = has_labels || style.has_labels;
        ARRAY_APPEND(&snapshot->order, (StyledBody){style, i});
    }
    snapshot->body_task_count = has_labels ? 2 * count : count;
    if (!is_sorted) {
        sort_items(snapshot->order.items, count, sizeof(StyledBody), lies_under, NULL);
    }
    return true;
}

void snapshot_take(FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport) {
    release_bodies(snapshot);
    tessellation_cache_evict(&snapshot->tessellations);
    snapshot->has_problem =
        !viewer_list(viewer, &snapshot->bodies, &snapshot->torus, &snapshot->problem) ||
        !order_by_layer(snapshot, &viewer->styles) ||
        !viewer_list_handles(viewer, &snapshot->handles, &snapshot->problem);
    if (snapshot->has_problem) {
        snapshot->handles.count = 0;
        snapshot->body_task_count = 0;
        snapshot->bodies.count = 0;
    }
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        geometry_retain(snapshot->bodies.items[i].shape.geometry);
    }
    snapshot->viewport = viewport;
    snapshot->revision = viewer_revision(viewer);
    snapshot->copies_done = 0;
    snapshot->task = 0;
    snapshot->task_count = snapshot->body_task_count + 2 * snapshot->handles.count;
}

bool snapshot_is_current(const FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport) {
    Revision revision = viewer_revision(viewer);
    return revision.viewer == snapshot->revision.viewer &&
           revision.world == snapshot->revision.world &&
           viewport_equal(viewport, snapshot->viewport);
}

void snapshot_outdate(FrameSnapshot *snapshot) {
    snapshot->viewport = (Viewport){0};
}

bool snapshot_is_painted(const FrameSnapshot *snapshot) {
    return snapshot->task >= snapshot->task_count;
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

// When a body crosses a wrapped edge, only the copy whose centre is in the frame gets a label.
static bool call_painter(const FrameSnapshot *snapshot, const Sprite *sprite,
                         const Painter *painter, void *context) {
    if (snapshot->task < snapshot->bodies.count) {
        return painter->sprite(context, sprite);
    }
    Vector middle = bounds_center(sprite->bounds);
    return !overlaps_frame((Bounds){middle, middle}, snapshot->viewport.size) ||
           painter->label(context, sprite);
}

static bool paint_copy(FrameSnapshot *snapshot, const StyledBody *styled, Transform frame,
                       const Palette *palette, const Painter *painter, void *context) {
    Problem *problem = &snapshot->problem;
    const BodyState *body = &snapshot->bodies.items[styled->body];
    Geometry *geometry = body->shape.geometry;
    Affine view = viewport_to_pixels(snapshot->viewport);
    double greatest_scale = greater(fabs(view.a), fabs(view.d));
    Sprite sprite = {.key = body->shape.key,
                     .to_pixels = affine_compose(view, affine_from_transform(frame)),
                     .scale = lesser(fabs(view.a), fabs(view.d)),
                     .in_contact = body->in_contact,
                     .is_hollow = styled->style.is_hollow};
    sprite.bounds = pixel_bounds(geometry, sprite.to_pixels, greatest_scale);
    if (geometry->form == FORM_EMPTY || !overlaps_frame(sprite.bounds, snapshot->viewport.size)) {
        tessellation_cache_keep(&snapshot->tessellations, geometry);
        return true;
    }
    sprite.color = palette_color(palette, sprite.key);
    sprite.cached =
        tessellation_cache_get(&snapshot->tessellations, geometry,
                               segments_for(geometry->bounding_radius * greatest_scale), problem);
    return sprite.cached &&
           (call_painter(snapshot, &sprite, painter, context) || FAIL_MEMORY(problem));
}

static void paint_next_copy(FrameSnapshot *snapshot, const Palette *palette, const Painter *painter,
                            void *context) {
    const StyledBody *styled = &snapshot->order.items[snapshot->task % snapshot->bodies.count];
    const BodyState *body = &snapshot->bodies.items[styled->body];
    if (snapshot->task >= snapshot->bodies.count && !styled->style.has_labels) {
        snapshot->task++;
        return;
    }
    Placed placed = placed_at(body->shape.geometry, body->shape.pose);
    if (snapshot->copies_done == 0 &&
        !torus_copies(&snapshot->torus, placed, false, &snapshot->copies, &snapshot->problem)) {
        snapshot->has_problem = true;
        snapshot->task++;
        return;
    }
    Transform frame = placed.transform;
    frame.position = vector_add(frame.position, snapshot->copies.shifts[snapshot->copies_done++]);
    snapshot->has_problem |= !paint_copy(snapshot, styled, frame, palette, painter, context);
    if (snapshot->copies_done >= snapshot->copies.count) {
        snapshot->copies_done = 0;
        snapshot->task++;
    }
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
    Affine view = viewport_to_pixels(snapshot->viewport);
    Tiling tiling = tiling_near(&snapshot->torus, viewport_bounds(snapshot->viewport),
                                edge_bounds(handle.place), (Vector){0, 0});
    bool painted = true;
    Vector shift;
    for (uint32_t i = 0; painted && i < LIMIT_COPIES && tiling_shift(&tiling, i, &shift); i++) {
        Edge edge = {affine_apply(view, vector_add(handle.place.from, shift)),
                     affine_apply(view, vector_add(handle.place.to, shift))};
        if (handle.kind == HANDLE_GUIDE) {
            painted = is_shadow ? painter->line(context, edge, COLOR_BLACK, GUIDE_SHADOW_WIDTH)
                                : painter->line(context, edge, GUIDE_COLOR, GUIDE_WIDTH);
        } else if (!is_shadow && overlaps_frame(edge_bounds(edge), snapshot->viewport.size)) {
            painted = paint_icon(handle.kind, edge.from, painter, context);
        }
    }
    return painted;
}

void snapshot_paint_next(FrameSnapshot *snapshot, const Palette *palette, const Painter *painter,
                         void *context) {
    assert(!snapshot_is_painted(snapshot));
    if (snapshot->task < snapshot->body_task_count) {
        paint_next_copy(snapshot, palette, painter, context);
        return;
    }
    size_t index = snapshot->task++ - snapshot->body_task_count;
    size_t count = snapshot->handles.count;
    if (!paint_handle(snapshot, snapshot->handles.items[index % count], index < count, painter,
                      context)) {
        (void)FAIL_MEMORY(&snapshot->problem);
        snapshot->has_problem = true;
    }
}

const Problem *snapshot_problem(const FrameSnapshot *snapshot) {
    return snapshot->has_problem ? &snapshot->problem : NULL;
}

void snapshot_free(FrameSnapshot *snapshot) {
    release_bodies(snapshot);
    ARRAY_FREE(&snapshot->bodies);
    ARRAY_FREE(&snapshot->order);
    ARRAY_FREE(&snapshot->handles);
    tessellation_cache_free(&snapshot->tessellations);
    snapshot->task_count = 0;
}
