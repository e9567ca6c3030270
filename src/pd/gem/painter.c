// Builds the triangle mesh of a frame: fills, strokes as thin rectangles, label backgrounds and
// handles.
#include "pd/gem/painter.h"

#include "core/polygon/clip.h"
#include "pd/draw/label.h"

// Widths are in pixels. A shape thinner than THIN_WIDTH may miss every pixel, so it is outlined.
enum { PLAIN_WIDTH = 2, CONTACT_WIDTH = 4, THIN_WIDTH = 2 };

// These approximate the font that [shape.gem] sets.
#define LETTER_WIDTH 7.0
#define LETTER_HEIGHT 16.0

// Adds the rectangle that extends `along` beyond each end of an edge, and `across` to each side.
static bool add_rectangle(GemMesh *mesh, Edge edge, Vector along, Vector across, Color color) {
    Vector from = vector_subtract(edge.from, along);
    Vector to = vector_add(edge.to, along);
    const Vector corners[] = {vector_add(from, across), vector_subtract(from, across),
                              vector_subtract(to, across), vector_add(to, across)};
    const int order[] = {0, 1, 2, 0, 2, 3};
    if (!ARRAY_RESERVE(&mesh->vertices, mesh->vertices.count + COUNT_OF(order))) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        ARRAY_APPEND(&mesh->vertices, (ColoredVertex){corners[order[i]], color});
    }
    return true;
}

static Vector corrected(const GemMesh *mesh, Vector pixel) {
    return keystone_apply(&mesh->keystone, pixel, mesh->size);
}

// Adds an edge that is already in the window's own pixels.
static bool add_thick_edge(GemMesh *mesh, Edge edge, Color color, double width) {
    Vector along = vector_scale(vector_unit(edge_direction(edge), (Vector){1, 0}), width / 2);
    return add_rectangle(mesh, edge, along, vector_left(along), color);
}

// A line is widened after the keystone correction, so that it never becomes too thin to see.
static bool paint_line(void *context, Edge edge, Color color, int width) {
    GemMesh *mesh = context;
    // GEM's single floats could not hold the width of an edge that ends far outside.
    return !clip_edge(&edge, bounds_grow((Bounds){{0, 0}, mesh->size}, width / 2.0)) ||
           add_thick_edge(mesh, (Edge){corrected(mesh, edge.from), corrected(mesh, edge.to)}, color,
                          width * mesh->zoom);
}

static bool add_stroke(GemMesh *mesh, const Sprite *sprite, Contour stroke) {
    const Vector *points = sprite->cached->drawing.points.items + stroke.first;
    Color color = sprite->in_contact ? COLOR_WHITE : sprite->color;
    for (uint32_t i = 0; i < contour_edge_count(stroke); i++) {
        Edge edge = {affine_apply(sprite->to_pixels, points[i]),
                     affine_apply(sprite->to_pixels, points[(i + 1) % stroke.count])};
        if (!paint_line(mesh, edge, color, sprite->in_contact ? CONTACT_WIDTH : PLAIN_WIDTH)) {
            return false;
        }
    }
    return true;
}

// Adds a convex polygon as a fan of triangles.
static bool add_fan(GemMesh *mesh, const Vector *corners, size_t count, Color color) {
    if (!ARRAY_RESERVE(&mesh->vertices, mesh->vertices.count + 3 * count)) {
        return false;
    }
    for (size_t i = 2; i < count; i++) {
        ARRAY_APPEND(&mesh->vertices, (ColoredVertex){corners[0], color});
        ARRAY_APPEND(&mesh->vertices, (ColoredVertex){corners[i - 1], color});
        ARRAY_APPEND(&mesh->vertices, (ColoredVertex){corners[i], color});
    }
    return true;
}

// With keystone correction the picture no longer ends at the window's edge, so it is clipped here.
static bool add_triangle(GemMesh *mesh, const Vector corners[3], Color color) {
    if (!mesh->keystone.is_set) {
        return add_fan(mesh, corners, 3, color);
    }
    Points *clipped = &mesh->clipped;
    clipped->count = 0;
    if (!ARRAY_PUSH(clipped, corners[0]) || !ARRAY_PUSH(clipped, corners[1]) ||
        !ARRAY_PUSH(clipped, corners[2]) ||
        !clip_loop(clipped, &mesh->scratch, (Bounds){{0, 0}, mesh->size})) {
        return false;
    }
    for (size_t i = 0; i < clipped->count; i++) {
        clipped->items[i] = corrected(mesh, clipped->items[i]);
    }
    return add_fan(mesh, clipped->items, clipped->count, color);
}

static bool add_area(GemMesh *mesh, const Sprite *sprite) {
    const Points *triangles = &sprite->cached->drawing.triangles;
    Color fill = sprite->in_contact ? color_highlighted(sprite->color) : sprite->color;
    for (size_t i = 0; i < triangles->count; i += 3) {
        const Vector corners[] = {affine_apply(sprite->to_pixels, triangles->items[i]),
                                  affine_apply(sprite->to_pixels, triangles->items[i + 1]),
                                  affine_apply(sprite->to_pixels, triangles->items[i + 2])};
        if (!add_triangle(mesh, corners, fill)) {
            return false;
        }
    }
    return true;
}

static bool paint_sprite(void *context, const Sprite *sprite) {
    GemMesh *mesh = context;
    const Tessellation *drawing = &sprite->cached->drawing;
    if (!sprite->is_hollow && !add_area(mesh, sprite)) {
        return false;
    }
    double scale = sprite->scale * (mesh->keystone.is_set ? mesh->keystone.least_scale : 1);
    bool is_outlined =
        sprite->is_hollow || sprite->in_contact || sprite->cached->thickness * scale < THIN_WIDTH;
    for (size_t i = 0; i < drawing->contours.count; i++) {
        Contour stroke = drawing->contours.items[i];
        if ((is_outlined || !stroke.is_loop) && !add_stroke(mesh, sprite, stroke)) {
            return false;
        }
    }
    return true;
}

// An icon is moved by the keystone correction, but keeps its shape. It is centred on a pixel, so
// that its thin lines are sharp.
static bool paint_icon_part(void *context, Vector place, const IconPart *part) {
    GemMesh *mesh = context;
    Vector pixel = corrected(mesh, place);
    pixel = (Vector){floor(pixel.x) + 0.5, floor(pixel.y) + 0.5};
    Vector corners[ICON_POINTS] = {0};
    for (int i = 0; i < part->count; i++) {
        corners[i] = vector_add_scaled(pixel, part->points[i], mesh->zoom);
    }
    bool painted = part->is_open || add_fan(mesh, corners, (size_t)part->count, part->fill);
    for (int i = part->is_open ? 1 : 0; painted && i < part->count; i++) {
        Edge edge = {corners[i > 0 ? i - 1 : part->count - 1], corners[i]};
        painted = add_thick_edge(mesh, edge, part->edge, mesh->zoom);
    }
    return painted;
}

static bool paint_label(void *context, const Sprite *sprite) {
    GemMesh *mesh = context;
    Label label;
    label_format(&label, sprite->key, LABEL_LETTERS);
    Vector size = {(label.letter_count + 1) * LETTER_WIDTH, LETTER_HEIGHT};
    Vector middle = corrected(mesh, bounds_center(label_place(sprite, size, mesh->size)));
    return add_rectangle(mesh, (Edge){middle, middle}, (Vector){size.x / 2, 0},
                         (Vector){0, size.y / 2}, COLOR_BLACK) &&
           ARRAY_PUSH(&mesh->labels, (MeshLabel){sprite->key, middle});
}

const Painter GEM_PAINTER = {paint_sprite, paint_label, paint_line, paint_icon_part};

void gem_mesh_clear(GemMesh *mesh) {
    mesh->vertices.count = 0;
    mesh->labels.count = 0;
}

void gem_mesh_free(GemMesh *mesh) {
    ARRAY_FREE(&mesh->vertices);
    ARRAY_FREE(&mesh->labels);
    ARRAY_FREE(&mesh->clipped);
    ARRAY_FREE(&mesh->scratch);
}
