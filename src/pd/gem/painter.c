// Builds the triangle mesh of a frame: fills, strokes as thin rectangles, and label backgrounds.
#include "pd/gem/painter.h"

#include "core/polygon/clip.h"
#include "pd/draw/label.h"

// Widths are in pixels. A shape thinner than THIN_WIDTH may miss every pixel, so it is outlined.
#define PLAIN_WIDTH 2.0
#define CONTACT_WIDTH 4.0
#define THIN_WIDTH 2.0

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

static bool add_stroke(GemMesh *mesh, const Sprite *sprite, Contour stroke) {
    const Vector *points = sprite->cached->drawing.points.items + stroke.first;
    Color color = sprite->in_contact ? COLOR_WHITE : sprite->color;
    double half_width = (sprite->in_contact ? CONTACT_WIDTH : PLAIN_WIDTH) / 2;
    Bounds frame = bounds_grow((Bounds){{0, 0}, mesh->size}, half_width);
    for (uint32_t i = 0; i < contour_edge_count(stroke); i++) {
        Edge edge = {affine_apply(sprite->to_pixels, points[i]),
                     affine_apply(sprite->to_pixels, points[(i + 1) % stroke.count])};
        // GEM's single floats could not hold the width of an edge that ends far outside.
        if (!clip_edge(&edge, frame)) {
            continue;
        }
        Vector direction = vector_unit(vector_subtract(edge.to, edge.from), (Vector){1, 0});
        Vector along = vector_scale(direction, half_width);
        if (!add_rectangle(mesh, edge, along, vector_left(along), color)) {
            return false;
        }
    }
    return true;
}

static bool paint_sprite(void *context, const Sprite *sprite) {
    GemMesh *mesh = context;
    const Tessellation *drawing = &sprite->cached->drawing;
    Color fill = sprite->in_contact ? color_highlighted(sprite->color) : sprite->color;
    if (!ARRAY_RESERVE(&mesh->vertices, mesh->vertices.count + drawing->triangles.count)) {
        return false;
    }
    for (size_t i = 0; i < drawing->triangles.count; i++) {
        Vector pixel = affine_apply(sprite->to_pixels, drawing->triangles.items[i]);
        ARRAY_APPEND(&mesh->vertices, (ColoredVertex){pixel, fill});
    }
    bool is_outlined = sprite->in_contact || sprite->cached->thickness * sprite->scale < THIN_WIDTH;
    for (size_t i = 0; i < drawing->contours.count; i++) {
        Contour stroke = drawing->contours.items[i];
        if ((is_outlined || !stroke.is_loop) && !add_stroke(mesh, sprite, stroke)) {
            return false;
        }
    }
    return true;
}

static bool paint_label(void *context, const Sprite *sprite) {
    GemMesh *mesh = context;
    Label label;
    label_format(&label, sprite->key, LABEL_LETTERS);
    Vector size = {(label.letter_count + 1) * LETTER_WIDTH, LETTER_HEIGHT};
    Vector middle = bounds_center(label_place(sprite, size, mesh->size));
    return add_rectangle(mesh, (Edge){middle, middle}, (Vector){size.x / 2, 0},
                         (Vector){0, size.y / 2}, COLOR_BLACK) &&
           ARRAY_PUSH(&mesh->labels, (MeshLabel){sprite->key, middle});
}

const Painter GEM_PAINTER = {paint_sprite, paint_label};

void gem_mesh_clear(GemMesh *mesh) {
    mesh->vertices.count = 0;
    mesh->labels.count = 0;
}

void gem_mesh_free(GemMesh *mesh) {
    ARRAY_FREE(&mesh->vertices);
    ARRAY_FREE(&mesh->labels);
}
