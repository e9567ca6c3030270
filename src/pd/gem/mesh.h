// A mesh of quadrilaterals with smooth edges, in pixels. Each is a window onto a rounded box, whose
// signed distance the shader src/patches/shape.gem.frag turns into coverage. So a disc, a box, an
// ellipse or a line takes one quadrilateral at any size. A zeroed Mesh is empty.
//
// The functions that add to it return false when memory runs out.
#pragma once

#include "core/polygon/contours.h"
#include "pd/draw/palette.h"

enum { QUAD_CORNERS = 4 };

typedef struct {
    float pixels[QUAD_CORNERS][2];
    float local[QUAD_CORNERS][2]; // These are the corners in the rounded box's own frame.
    float half[2];
    float radius;
    float border; // This is the width of its outline in the window's pixels, or 0 to fill it.
    Color color;
} MeshQuad;

typedef struct {
    ARRAY(MeshQuad) quads; // They run back to front.
    Points clipped;        // This and `scratch` hold a triangle while it is being clipped.
    Points scratch;
} Mesh;

// How something is painted.
typedef struct {
    Color color;
    double width; // This is the width of a line or an outline in the window's pixels.
    double pixel; // One pixel of the window covers at most this many of the mesh's.
} Pen;

// A box about the origin of `to_pixels`. The corners are rounded within its half sizes.
typedef struct {
    Affine to_pixels;
    Vector half;
    double radius;
} MeshBox;

// A filled box is widened to the pen's width, if it is thinner.
bool mesh_fill_box(Mesh *mesh, const MeshBox *box, const Pen *pen);
bool mesh_outline_box(Mesh *mesh, const MeshBox *box, const Pen *pen);

// Adds a line with square ends, which reach half its width beyond the edge.
bool mesh_add_line(Mesh *mesh, Edge edge, const Pen *pen);

// Adds a convex polygon with hard edges.
bool mesh_fill_convex(Mesh *mesh, const Vector *corners, size_t count, Color color);

// A polygon in a body's own frame. Only what lies in `frame` is added, since single floats could
// not place an edge that ends far outside.
typedef struct {
    const Vector *points;
    size_t count;
    Affine to_pixels;
    const Bounds *frame; // It may be NULL, for no clipping.
} MeshPath;

// Fills each three points as a triangle with hard edges.
bool mesh_fill_triangles(Mesh *mesh, const MeshPath *path, Color color);

// Smooths a loop of filled triangles with a band of one pixel that fades outward. The inside lies
// on the left of the loop, in the body's frame.
bool mesh_add_fringe(Mesh *mesh, const MeshPath *loop, const Pen *pen);

bool mesh_add_stroke(Mesh *mesh, const MeshPath *path, bool is_loop, const Pen *pen);

void mesh_free(Mesh *mesh);
