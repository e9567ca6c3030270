// Keeps the drawing of each geometry on show, so that none is built twice. A zeroed one is empty.
#pragma once

#include "core/base/hash_table.h"
#include "core/shape/tessellate.h"

typedef struct {
    Geometry *geometry; // retained, so that its address names it
    Tessellation drawing;
    double thickness; // twice the area over the perimeter: the width of a thin shape
    int segments;     // 0 until the drawing is built
    bool is_wanted;
} Sketch;

typedef struct {
    ARRAY(Sketch) sketches; // those past `live_count` only keep their memory for reuse
    size_t live_count;
    HashTable by_geometry;
    bool with_triangles;
} Sketchbook;

// Valid until the next call. NULL on a problem.
const Sketch *sketchbook_get(Sketchbook *book, Geometry *geometry, int segments, Problem *problem);

// Keeps a geometry's drawing, if it has one, through the next weeding.
void sketchbook_keep(Sketchbook *book, const Geometry *geometry);

// Drops the drawings that have been neither got nor kept since the last weeding.
void sketchbook_weed(Sketchbook *book);

// Leaves it empty, and ready for use.
void sketchbook_free(Sketchbook *book);
