// Interns geometries (hash consing), so that the same tokens are built once and then shared.
//
// The cache finds every geometry that it has built and that something still holds. It also holds
// the latest few itself, for the objects that pass shapes on without keeping them.
#pragma once

#include "core/shape/geometry.h"

enum { RECENT_GEOMETRIES = 1024 };

// A zeroed one is empty. It must not move in memory.
typedef struct {
    CacheLink *buckets;
    size_t bucket_count;                 // 0, or a power of two
    size_t additions_left;               // before the buckets are sized again
    Geometry *recent[RECENT_GEOMETRIES]; // a ring of references, oldest first
    size_t oldest;
    size_t recent_count;
    size_t recent_weight;
    uint64_t build_count;
} GeometryCache;

// Gives a reference to the geometry of these tokens, which is built if need be. NULL on a problem.
Geometry *geometry_cache_get(GeometryCache *cache, const Token *tokens, size_t count,
                             Problem *problem);

// The same, with any work charged to a budget.
Geometry *geometry_cache_get_within(GeometryCache *cache, const Token *tokens, size_t count,
                                    BuildBudget *budget);

// Gives a draft (see geometry_draft) where geometry_cache_get would build. Drafts are not cached.
Geometry *geometry_cache_get_draft(GeometryCache *cache, const Token *tokens, size_t count,
                                   Problem *problem);

// Leaves the cache empty. Geometries that are held elsewhere stay valid.
void geometry_cache_free(GeometryCache *cache);
