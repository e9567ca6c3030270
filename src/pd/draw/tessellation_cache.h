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
} CachedTessellation;

typedef struct {
    ARRAY(CachedTessellation) sketches; // those past `live_count` only keep their memory for reuse
    size_t live_count;
    HashTable by_geometry;
    bool with_triangles;
} TessellationCache;

// Valid until the next call. NULL on a problem.
const CachedTessellation *tessellation_cache_get(TessellationCache *book, Geometry *geometry,
                                                 int segments, Problem *problem);

// Keeps a geometry's drawing, if it has one, through the next weeding.
void tessellation_cache_keep(TessellationCache *book, const Geometry *geometry);

// Drops the drawings that have been neither got nor kept since the last weeding.
void tessellation_cache_evict(TessellationCache *book);

// Leaves it empty, and ready for use.
void tessellation_cache_free(TessellationCache *book);
