// Keeps the tessellation of each geometry in use, so that none is built twice. A zeroed cache is
// empty.
#pragma once

#include "core/base/hash_table.h"
#include "core/shape/tessellate.h"

typedef struct {
    Geometry *geometry; // It is retained, so that its address stays unique.
    Tessellation drawing;
    int segments;  // It is 0 until the drawing is built.
    size_t weight; // An owner that limits the cache's memory keeps its estimate here.
    bool is_used;
} CachedTessellation;

typedef struct {
    // Those past `live_count` keep their memory for reuse.
    ARRAY(CachedTessellation) entries;
    size_t live_count;
    HashTable by_geometry;
    bool with_triangles;
} TessellationCache;

// Returns a tessellation that is valid until the next call, or NULL on a problem.
const CachedTessellation *tessellation_cache_get(TessellationCache *cache, Geometry *geometry,
                                                 int segments, Problem *problem);

// Protects a geometry's tessellation, if it has one, from the next eviction.
void tessellation_cache_keep(TessellationCache *cache, const Geometry *geometry);

// Evicts one of the live entries, and frees its memory.
void tessellation_cache_discard(TessellationCache *cache, size_t index);

// Evicts the tessellations that have been neither fetched nor kept since the last eviction.
void tessellation_cache_evict(TessellationCache *cache);

// Leaves it empty, and ready for use.
void tessellation_cache_free(TessellationCache *cache);
