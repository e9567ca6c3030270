// Turns sprites, labels and handles into the quadrilaterals of a mesh.
#include "pd/gem/painter.h"

#include "core/base/affine.h"
#include "core/polygon/clip.h"
#include "core/shape/hull.h"
#include "pd/draw/label.h"

// Widths are in points. No disc or box is drawn thinner than a plain line.
enum { PLAIN_WIDTH = 2, CONTACT_WIDTH = 4 };

// Single floats place a point to a hundredth of a pixel within this many pixels of the frame.
#define PRECISE_PIXELS 16384.0

// The shader's distance to an ellipse is an estimate, which gets too rough for a narrower one.
#define MOST_ELLIPSE_RATIO 6.0

// These approximate the font that [shape.gem] sets.
#define LETTER_WIDTH 7.0
#define LETTER_HEIGHT 16.0

// The scene

static Pen scene_pen(const GemFrame *frame, Color color, double width) {
    return (Pen){color, width * frame->zoom, keystone_shrinkage(&frame->keystone)};
}

static Pen outline_pen(const GemFrame *frame, const Sprite *sprite) {
    return scene_pen(frame, sprite->outline, sprite->in_contact ? CONTACT_WIDTH : PLAIN_WIDTH);
}

static bool is_outlined(const Sprite *sprite) {
    return sprite->in_contact || sprite->style & STYLE_HOLLOW;
}

static bool is_precise(const GemFrame *frame, const Sprite *sprite) {
    return bounds_inside_frame(sprite->bounds, frame->size, PRECISE_PIXELS);
}

static bool add_patch_body(GemFrame *frame, const Sprite *sprite) {
    Bounds bounds = sprite->geometry->bounds;
    Vector half = bounds_half(bounds);
    Affine square = {half.x * frame->upright.x, 0, 0, half.y * frame->upright.y,
                     bounds_center(bounds)};
    return ARRAY_PUSH(&frame->patch_bodies, (PatchBody){sprite->key, bounds_extent(bounds),
                                                        affine_compose(sprite->to_pixels, square),
                                                        sprite->fill, frame->mesh.quads.count});
}

static MeshBox capsule_box(const Geometry *geometry) {
    const Vector *ends = geometry_points(geometry);
    Vector span = vector_subtract(ends[1], ends[0]);
    Vector along = vector_unit(span, (Vector){1, 0});
    Transform frame = {vector_midpoint(ends[0], ends[1]), {along.x, along.y}};
    double radius = geometry->radius;
    return (MeshBox){
        affine_from_transform(frame), {vector_length(span) / 2 + radius, radius}, radius};
}

// Describes a geometry as a rounded box in its own frame, if it is one.
static bool find_rounded_box(const Geometry *geometry, MeshBox *box) {
    if (geometry->form == FORM_DISC || geometry->form == FORM_BOX) {
        *box = (MeshBox){affine_translation(bounds_center(geometry->bounds)),
                         bounds_half(geometry->bounds), geometry->radius};
        return true;
    }
    if (geometry->form != FORM_HULL) {
        return false;
    }
    if (geometry->point_count == 2) {
        *box = capsule_box(geometry);
        return true;
    }
    Ellipse ellipse;
    Vector center;
    if (!hull_read_ellipse(GEOMETRY_TOKENS(geometry), &ellipse, &center) ||
        ellipse.major_radius > MOST_ELLIPSE_RATIO * ellipse.minor_radius) {
        return false;
    }
    *box = (MeshBox){affine_compose(affine_translation(center), ellipse.axes), {1, 1}, 1};
    return true;
}

static bool add_rounded_box(GemFrame *frame, const Sprite *sprite, MeshBox *box) {
    box->to_pixels = affine_compose(sprite->to_pixels, box->to_pixels);
    Pen fill = scene_pen(frame, sprite->fill, PLAIN_WIDTH);
    Pen outline = outline_pen(frame, sprite);
    return (sprite->style & STYLE_HOLLOW || mesh_fill_box(&frame->mesh, box, &fill)) &&
           (!is_outlined(sprite) || mesh_outline_box(&frame->mesh, box, &outline));
}

static PaintResult paint_primitive(void *context, const Sprite *sprite) {
    GemFrame *frame = context;
    MeshBox box;
    bool painted = false;
    if (sprite->style & STYLE_DRAWN_BY_PATCH) {
        painted = add_patch_body(frame, sprite);
    } else if (is_precise(frame, sprite) && find_rounded_box(sprite->geometry, &box)) {
        painted = add_rounded_box(frame, sprite, &box);
    } else {
        return PAINT_NEEDS_DRAWING;
    }
    frame->scene_quads = frame->mesh.quads.count;
    return painted ? PAINT_DONE : PAINT_FAILED;
}

// What is clipped to these bounds is cut well outside the frame.
static Bounds clipping_frame(const GemFrame *frame) {
    return bounds_grow((Bounds){{0, 0}, frame->size}, frame->size.x + frame->size.y);
}

static bool paint_sprite(void *context, const Sprite *sprite) {
    GemFrame *frame = context;
    const Tessellation *drawing = sprite->drawing;
    Bounds clip = clipping_frame(frame);
    MeshPath path = {drawing->triangles.items, drawing->triangles.count, sprite->to_pixels,
                     is_precise(frame, sprite) ? NULL : &clip};
    bool painted =
        sprite->style & STYLE_HOLLOW || mesh_fill_triangles(&frame->mesh, &path, sprite->fill);
    Pen pen = outline_pen(frame, sprite);
    for (size_t i = 0; painted && i < drawing->contours.count; i++) {
        Contour contour = drawing->contours.items[i];
        path.points = drawing->points.items + contour.first;
        path.count = contour.count;
        painted = is_outlined(sprite) || !contour.is_loop
                      ? mesh_add_stroke(&frame->mesh, &path, contour.is_loop, &pen)
                      : mesh_add_fringe(&frame->mesh, &path, &pen);
    }
    frame->scene_quads = frame->mesh.quads.count;
    return painted;
}

static bool paint_joint(void *context, const JointFigure *figure) {
    GemFrame *frame = context;
    Bounds clip = clipping_frame(frame);
    MeshPath path = {figure->points, figure->count, affine_identity(), &clip};
    Pen pen = scene_pen(frame, figure->color, figure->width);
    double radius = pen.width * pen.pixel / 2;
    MeshBox dot = {affine_translation(figure->points[0]), {radius, radius}, radius};
    bool painted = figure->count == 1 ? mesh_fill_box(&frame->mesh, &dot, &pen)
                                      : mesh_add_stroke(&frame->mesh, &path, false, &pen);
    frame->scene_quads = frame->mesh.quads.count;
    return painted;
}

// The overlay

static Vector corrected(const GemFrame *frame, Vector pixel) {
    return keystone_apply(&frame->keystone, pixel, frame->size);
}

static bool paint_guide(void *context, Edge edge, Color color, int width) {
    GemFrame *frame = context;
    return !clip_edge(&edge, bounds_grow((Bounds){{0, 0}, frame->size}, width / 2.0)) ||
           mesh_add_line(&frame->mesh,
                         (Edge){corrected(frame, edge.from), corrected(frame, edge.to)},
                         &(Pen){color, width * frame->zoom, 1});
}

// An icon is centred on a pixel, so that its thin lines are sharp.
static bool paint_icon_part(void *context, Vector place, const IconPart *part) {
    GemFrame *frame = context;
    Vector pixel = corrected(frame, place);
    pixel = (Vector){floor(pixel.x) + 0.5, floor(pixel.y) + 0.5};
    Vector corners[ICON_POINTS] = {0};
    for (int i = 0; i < part->count; i++) {
        corners[i] = vector_add_scaled(pixel, part->points[i], frame->zoom);
    }
    MeshPath path = {corners, (size_t)part->count, affine_identity(), NULL};
    return (part->is_open || mesh_fill_convex(&frame->mesh, corners, path.count, part->fill)) &&
           mesh_add_stroke(&frame->mesh, &path, !part->is_open, &(Pen){part->edge, frame->zoom, 1});
}

static Vector label_size(BodyKey key) {
    Label label;
    label_format(&label, key, LABEL_LETTERS);
    return (Vector){(label.letter_count + 1) * LETTER_WIDTH, LETTER_HEIGHT};
}

static bool add_label(GemFrame *frame, BodyKey key, Vector pixel, Vector size) {
    MeshBox ground = {affine_translation(pixel), vector_scale(size, 0.5), 0};
    return mesh_fill_box(&frame->mesh, &ground, &(Pen){COLOR_BLACK, 0, 1}) &&
           ARRAY_PUSH(&frame->labels, (GemLabel){key, pixel});
}

bool gem_frame_add_label(GemFrame *frame, BodyKey key, Vector pixel) {
    return add_label(frame, key, pixel, label_size(key));
}

static bool paint_label(void *context, const Sprite *sprite) {
    GemFrame *frame = context;
    Vector size = label_size(sprite->key);
    Vector middle = bounds_center(label_place(sprite, size, frame->size));
    return add_label(frame, sprite->key, corrected(frame, middle), size);
}

const Painter GEM_PAINTER = {.primitive = paint_primitive,
                             .sprite = paint_sprite,
                             .joint = paint_joint,
                             .label = paint_label,
                             .guide = paint_guide,
                             .icon_part = paint_icon_part};

void gem_frame_clear(GemFrame *frame) {
    frame->mesh.quads.count = 0;
    frame->scene_quads = 0;
    frame->patch_bodies.count = 0;
    frame->labels.count = 0;
}

void gem_frame_free(GemFrame *frame) {
    mesh_free(&frame->mesh);
    ARRAY_FREE(&frame->patch_bodies);
    ARRAY_FREE(&frame->labels);
}
