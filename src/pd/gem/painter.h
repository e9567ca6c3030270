// Paints sprites as coloured triangles, and a list of labels, for the GEM window.
#pragma once

#include "pd/draw/frame_snapshot.h"
#include "pd/gem/keystone.h"

enum { LIMIT_VERTICES = 1 << 20 };

typedef struct {
    Vector pixel;
    Color color;
} ColoredVertex;

typedef struct {
    BodyKey key;
    Vector pixel; // This is the label's centre.
} MeshLabel;

// A zeroed one is empty.
typedef struct {
    Vector size; // This is the window's size in pixels.
    double zoom; // This many pixels make a point of the window: 2 on a Retina screen.
    Keystone keystone;
    ARRAY(ColoredVertex) vertices; // Three make a triangle, and they run back to front.
    ARRAY(MeshLabel) labels;
    Points clipped; // This and `scratch` hold a triangle while it is being clipped.
    Points scratch;
} GemMesh;

// Its context is a GemMesh.
extern const Painter GEM_PAINTER;

void gem_mesh_clear(GemMesh *mesh);
void gem_mesh_free(GemMesh *mesh);
