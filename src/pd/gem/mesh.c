// Builds the quadrilaterals of rounded boxes, triangles, and bands along polygons.
#include "pd/gem/mesh.h"

#include "core/base/affine.h"
#include "core/polygon/clip.h"

// A band or a triangle shows a part of a box so large that its other edges are never seen.
#define OUT_OF_SIGHT 1e6F

// This is the cosine of a turn of 105 degrees.
#define SHARPEST_MITRE (-0.26)

static MeshQuad *add_quad(Mesh *mesh) {
    return ARRAY_RESERVE(&mesh->quads, mesh->quads.count + 1)
               ? &mesh->quads.items[mesh->quads.count++]
               : NULL;
}

static void set_pair(float pair[2], Vector vector) {
    pair[0] = (float)vector.x;
    pair[1] = (float)vector.y;
}

// Returns how far one must go along each of the box's axes to get one pixel away from its sides.
static Vector local_pixel(Affine map) {
    double inverse_area = 1 / fabs(affine_determinant(map));
    return (Vector){vector_length((Vector){map.c, map.d}) * inverse_area,
                    vector_length((Vector){map.a, map.b}) * inverse_area};
}

static bool add_box(Mesh *mesh, const MeshBox *box, const Pen *pen, bool is_filled) {
    MeshQuad *quad = add_quad(mesh);
    if (!quad) {
        return false;
    }
    Vector pixel = vector_scale(local_pixel(box->to_pixels), pen->pixel);
    Vector half_pen = vector_scale(pixel, pen->width / 2);
    Vector half = box->half;
    if (is_filled) {
        half = (Vector){greater(half.x, half_pen.x), greater(half.y, half_pen.y)};
    }
    Vector reach = vector_add(is_filled ? half : vector_add(half, half_pen), pixel);
    // The shader gets lengths of about a pixel, which fit single floats in any units.
    double scale = 1 / greater(pixel.x, pixel.y);
    static const Vector SIGNS[QUAD_CORNERS] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < QUAD_CORNERS; i++) {
        Vector corner = {SIGNS[i].x * reach.x, SIGNS[i].y * reach.y};
        set_pair(quad->pixels[i], affine_apply(box->to_pixels, corner));
        set_pair(quad->local[i], vector_scale(corner, scale));
    }
    set_pair(quad->half, vector_scale(half, scale));
    quad->radius = (float)(box->radius * scale);
    quad->border = is_filled ? 0 : (float)pen->width;
    quad->color = pen->color;
    return true;
}

bool mesh_fill_box(Mesh *mesh, const MeshBox *box, const Pen *pen) {
    return add_box(mesh, box, pen, true);
}

bool mesh_outline_box(Mesh *mesh, const MeshBox *box, const Pen *pen) {
    return add_box(mesh, box, pen, false);
}

bool mesh_add_line(Mesh *mesh, Edge edge, const Pen *pen) {
    Vector along = vector_unit(edge_direction(edge), (Vector){1, 0});
    Transform frame = {vector_midpoint(edge.from, edge.to), {along.x, along.y}};
    double length = vector_length(edge_direction(edge)) + pen->width * pen->pixel;
    return mesh_fill_box(mesh, &(MeshBox){affine_from_transform(frame), {length / 2, 0}, 0}, pen);
}

// Each quadrilateral takes two triangles of a fan. The last one may have a corner twice.
bool mesh_fill_convex(Mesh *mesh, const Vector *corners, size_t count, Color color) {
    for (size_t i = 2; i < count; i += 2) {
        MeshQuad *quad = add_quad(mesh);
        if (!quad) {
            return false;
        }
        *quad = (MeshQuad){.half = {OUT_OF_SIGHT, OUT_OF_SIGHT}, .color = color};
        set_pair(quad->pixels[0], corners[0]);
        set_pair(quad->pixels[1], corners[i - 1]);
        set_pair(quad->pixels[2], corners[i]);
        set_pair(quad->pixels[3], corners[i + 1 < count ? i + 1 : i]);
    }
    return true;
}

static Vector path_pixel(const MeshPath *path, size_t index) {
    return affine_apply(path->to_pixels, path->points[index]);
}

bool mesh_fill_triangles(Mesh *mesh, const MeshPath *path, Color color) {
    Points *corners = &mesh->clipped;
    for (size_t first = 0; first < path->count; first += 3) {
        corners->count = 0;
        for (size_t i = first; i < first + 3; i++) {
            if (!ARRAY_PUSH(corners, path_pixel(path, i))) {
                return false;
            }
        }
        if ((path->frame && !clip_loop(corners, &mesh->scratch, *path->frame)) ||
            !mesh_fill_convex(mesh, corners->items, corners->count, color)) {
            return false;
        }
    }
    return true;
}

// A strip along a path. Its distances are measured to the left of the path.
typedef struct {
    double from;
    double to;
    double half_width; // Its coverage is one half at this distance on either side.
    double cap;        // It reaches this far beyond an end or a sharp corner.
    Color color;
} Band;

// The place and the direction in which a band crosses one end of an edge.
typedef struct {
    Vector point;
    Vector across;
} BandEnd;

// Two edges share a mitre, so that a translucent band is even, unless they turn sharply.
// `outward` points along the edge and out of this end, and `onward` is zero at an open end.
static BandEnd band_end(const Band *band, Vector point, Vector outward, Vector onward) {
    double cosine = vector_dot(outward, onward);
    if (cosine < SHARPEST_MITRE || vector_is_zero(onward)) {
        return (BandEnd){vector_add_scaled(point, outward, band->cap), vector_left(outward)};
    }
    return (BandEnd){point,
                     vector_scale(vector_left(vector_add(outward, onward)), 1 / (1 + cosine))};
}

static bool add_band_quad(Mesh *mesh, const Band *band, BandEnd start, BandEnd end) {
    MeshQuad *quad = add_quad(mesh);
    if (!quad) {
        return false;
    }
    float from = (float)band->from;
    float to = (float)band->to;
    *quad = (MeshQuad){.local = {{0, from}, {0, from}, {0, to}, {0, to}},
                       .half = {OUT_OF_SIGHT, (float)band->half_width},
                       .color = band->color};
    set_pair(quad->pixels[0], vector_add_scaled(start.point, start.across, band->from));
    set_pair(quad->pixels[1], vector_add_scaled(end.point, end.across, band->from));
    set_pair(quad->pixels[2], vector_add_scaled(end.point, end.across, band->to));
    set_pair(quad->pixels[3], vector_add_scaled(start.point, start.across, band->to));
    return true;
}

static Edge path_edge(const MeshPath *path, size_t index) {
    return (Edge){path_pixel(path, index),
                  path_pixel(path, index + 1 < path->count ? index + 1 : 0)};
}

static Vector edge_unit(Edge edge) {
    return vector_unit(edge_direction(edge), (Vector){1, 0});
}

static bool add_band(Mesh *mesh, const MeshPath *path, bool is_loop, const Band *band) {
    const Vector none = {0, 0};
    size_t edge_count = is_loop || path->count == 1 ? path->count : path->count - 1;
    Vector before = is_loop ? edge_unit(path_edge(path, path->count - 1)) : none;
    Edge next = path_edge(path, 0);
    Vector along = edge_unit(next);
    for (size_t i = 1; i <= edge_count; i++) {
        Edge edge = next;
        next = path_edge(path, i < path->count ? i : 0);
        Vector after = is_loop || i < edge_count ? edge_unit(next) : none;
        if (!path->frame || clip_edge(&edge, *path->frame)) {
            BandEnd start = band_end(band, edge.from, vector_negate(along), vector_negate(before));
            start.across = vector_negate(start.across);
            if (!add_band_quad(mesh, band, start, band_end(band, edge.to, along, after))) {
                return false;
            }
        }
        before = along;
        along = after;
    }
    return true;
}

bool mesh_add_fringe(Mesh *mesh, const MeshPath *loop, const Pen *pen) {
    double outward = affine_determinant(loop->to_pixels) > 0 ? -pen->pixel : pen->pixel;
    return add_band(mesh, loop, true, &(Band){0, outward, pen->pixel / 2, 0, pen->color});
}

bool mesh_add_stroke(Mesh *mesh, const MeshPath *path, bool is_loop, const Pen *pen) {
    double half = pen->width * pen->pixel / 2;
    double reach = half + pen->pixel;
    return add_band(mesh, path, is_loop, &(Band){-reach, reach, half, half, pen->color});
}

void mesh_free(Mesh *mesh) {
    ARRAY_FREE(&mesh->quads);
    ARRAY_FREE(&mesh->clipped);
    ARRAY_FREE(&mesh->scratch);
}
