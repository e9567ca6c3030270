// Caches tessellations by the geometry's address, with mark-and-sweep eviction.
#include "pd/draw/tessellation_cache.h"

#include <assert.h>

static uint64_t address_key(const Geometry *geometry) {
    return (uintptr_t)geometry;
}

static CachedTessellation *find_or_add(TessellationCache *cache, Geometry *geometry) {
    uint32_t index = hash_table_find(&cache->by_geometry, address_key(geometry));
    if (index != NO_INDEX) {
        return &cache->entries.items[index];
    }
    bool has_spare = cache->live_count < cache->entries.count;
    if (!hash_table_reserve(&cache->by_geometry, cache->live_count + 1) ||
        !(has_spare || ARRAY_PUSH(&cache->entries, (CachedTessellation){0}))) {
        return NULL;
    }
    hash_table_put(&cache->by_geometry, address_key(geometry), (uint32_t)cache->live_count);
    CachedTessellation *cached = &cache->entries.items[cache->live_count++];
    cached->geometry = geometry_retain(geometry);
    cached->segments = 0;
    return cached;
}

const CachedTessellation *tessellation_cache_get(TessellationCache *cache, Geometry *geometry,
                                                 int segments, Problem *problem) {
    assert(segments >= FEWEST_DRAWN_SEGMENTS && segments <= MOST_DRAWN_SEGMENTS);
    CachedTessellation *cached = find_or_add(cache, geometry);
    if (!cached) {
        (void)FAIL_MEMORY(problem);
        return NULL;
    }
    cached->is_used = true;
    if (cached->segments != segments) {
        cached->segments = 0;
        if (!tessellation_build(&cached->drawing, geometry, segments, cache->with_triangles,
                                problem)) {
            return NULL;
        }
        cached->segments = segments;
    }
    return cached;
}

void tessellation_cache_keep(TessellationCache *cache, const Geometry *geometry) {
    uint32_t index = hash_table_find(&cache->by_geometry, address_key(geometry));
    if (index != NO_INDEX) {
        cache->entries.items[index].is_used = true;
    }
}

static void drop(TessellationCache *cache, size_t index) {
    CachedTessellation *entries = cache->entries.items;
    CachedTessellation dropped = entries[index];
    size_t last = --cache->live_count;
    entries[index] = entries[last];
    entries[last] = dropped;
    hash_table_remove(&cache->by_geometry, address_key(dropped.geometry));
    if (index != last) {
        hash_table_put(&cache->by_geometry, address_key(entries[index].geometry), (uint32_t)index);
    }
    geometry_release(dropped.geometry);
}

void tessellation_cache_discard(TessellationCache *cache, size_t index) {
    assert(index < cache->live_count);
    tessellation_free(&cache->entries.items[index].drawing);
    drop(cache, index);
}

void tessellation_cache_evict(TessellationCache *cache) {
    for (size_t index = cache->live_count; index-- > 0;) {
        if (cache->entries.items[index].is_used) {
            cache->entries.items[index].is_used = false;
        } else {
            drop(cache, index);
        }
    }
}

void tessellation_cache_free(TessellationCache *cache) {
    for (size_t index = 0; index < cache->entries.count; index++) {
        if (index < cache->live_count) {
            geometry_release(cache->entries.items[index].geometry);
        }
        tessellation_free(&cache->entries.items[index].drawing);
    }
    ARRAY_FREE(&cache->entries);
    hash_table_free(&cache->by_geometry);
    cache->live_count = 0;
}
