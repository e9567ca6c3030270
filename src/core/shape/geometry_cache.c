// A chained hash table of geometries. Each one unlinks itself when its last reference goes.
#include "core/shape/geometry_cache.h"

#include <string.h>

// The most tokens and edges that the recent geometries may have together: about 16 MB.
enum { RECENT_WEIGHT = 1 << 18, FEWEST_BUCKETS = 64 };

static uint64_t hash_tokens(const Token *tokens, size_t count) {
    uint64_t hash = count;
    for (size_t index = 0; index < count; index++) {
        // Adding zero gives -0 the bits of 0, which it equals.
        double value = tokens[index].word ? tokens[index].word[0] : tokens[index].number + 0;
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash >> 32;
}

static Geometry **bucket_of(const GeometryCache *cache, const Token *tokens, size_t count) {
    return &cache->buckets[hash_tokens(tokens, count) & (cache->bucket_count - 1)];
}

static void link_geometry(GeometryCache *cache, Geometry *geometry) {
    Geometry **bucket = bucket_of(cache, geometry->tokens, geometry->token_count);
    geometry->next_cached = *bucket;
    geometry->cache_link = bucket;
    if (*bucket) {
        (*bucket)->cache_link = &geometry->next_cached;
    }
    *bucket = geometry;
}

static size_t count_geometries(const GeometryCache *cache) {
    size_t count = 0;
    for (size_t bucket = 0; bucket < cache->bucket_count; bucket++) {
        for (const Geometry *each = cache->buckets[bucket]; each; each = each->next_cached) {
            count++;
        }
    }
    return count;
}

// Geometries leave without telling the cache, so they are counted again after many additions.
static bool resize_buckets(GeometryCache *cache) {
    size_t count = count_geometries(cache);
    size_t old_count = cache->bucket_count;
    size_t new_count = old_count > 0 ? old_count : FEWEST_BUCKETS;
    while (new_count < count) {
        new_count *= 2;
    }
    if (new_count != old_count) {
        Geometry **old_buckets = cache->buckets;
        Geometry **new_buckets = calloc(new_count, sizeof *new_buckets);
        if (!new_buckets) {
            return false;
        }
        cache->buckets = new_buckets;
        cache->bucket_count = new_count;
        for (size_t bucket = 0; bucket < old_count; bucket++) {
            while (old_buckets[bucket]) {
                Geometry *moved = old_buckets[bucket];
                old_buckets[bucket] = moved->next_cached;
                link_geometry(cache, moved);
            }
        }
        free(old_buckets);
    }
    cache->additions_left = new_count;
    return true;
}

static size_t weight_of(const Geometry *geometry) {
    return geometry->token_count + (geometry->outline ? geometry->outline->edge_count : 0);
}

static void release_oldest(GeometryCache *cache) {
    Geometry *oldest = cache->recent[cache->oldest];
    cache->recent_weight -= weight_of(oldest);
    cache->oldest = (cache->oldest + 1) % RECENT_GEOMETRIES;
    cache->recent_count--;
    geometry_release(oldest);
}

static void hold_as_recent(GeometryCache *cache, Geometry *geometry) {
    while (cache->recent_count == RECENT_GEOMETRIES || cache->recent_weight > RECENT_WEIGHT) {
        release_oldest(cache);
    }
    size_t place = (cache->oldest + cache->recent_count) % RECENT_GEOMETRIES;
    cache->recent[place] = geometry_retain(geometry);
    cache->recent_count++;
    cache->recent_weight += weight_of(geometry);
}

Geometry *geometry_cache_get(GeometryCache *cache, const Token *tokens, size_t count,
                             Problem *problem) {
    Geometry *found = cache->bucket_count > 0 ? *bucket_of(cache, tokens, count) : NULL;
    while (found && !geometry_matches(found, tokens, count)) {
        found = found->next_cached;
    }
    if (found) {
        return geometry_retain(found);
    }
    if (cache->additions_left == 0 && !resize_buckets(cache)) {
        (void)FAIL_MEMORY(problem);
        return NULL;
    }
    Geometry *built = geometry_build(tokens, count, problem);
    if (built) {
        cache->additions_left--;
        link_geometry(cache, built);
        hold_as_recent(cache, built);
    }
    return built;
}

void geometry_cache_free(GeometryCache *cache) {
    while (cache->recent_count > 0) {
        release_oldest(cache);
    }
    for (size_t bucket = 0; bucket < cache->bucket_count; bucket++) {
        for (Geometry *each = cache->buckets[bucket]; each; each = each->next_cached) {
            each->cache_link = NULL;
        }
    }
    free(cache->buckets);
    *cache = (GeometryCache){0};
}
