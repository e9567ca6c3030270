// A chained hash table of geometries. The chains are circular, so that a geometry can unlink itself
// when its last reference goes.
#include "core/shape/geometry_cache.h"

#include "core/shape/ellipse.h"

#include <assert.h>
#include <string.h>

// The most tokens and edges that the recent geometries may have together: about 16 MB.
enum { RECENT_WEIGHT = 1 << 18, FEWEST_BUCKETS = 64, ELLIPSES_PER_HELD = 17 };

static uint32_t hash_tokens(const Token *tokens, size_t count) {
    uint64_t hash = count;
    for (size_t index = 0; index < count; index++) {
        // Adding zero gives -0 the bits of 0, which it equals.
        double value = tokens[index].word ? tokens[index].word[0] : tokens[index].number + 0;
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (uint32_t)(hash >> 32);
}

static CacheLink *bucket_of(const GeometryCache *cache, uint32_t hash) {
    assert(cache->buckets);
    return &cache->buckets[hash & (cache->bucket_count - 1)];
}

// The link is a geometry's first member.
static Geometry *geometry_of(CacheLink *link) {
    return (Geometry *)link;
}

static void link_after(CacheLink *bucket, Geometry *geometry) {
    geometry->cache_link.next = bucket->next;
    bucket->next = &geometry->cache_link;
}

// Returns NULL when the bucket is empty.
static Geometry *unlink_first(CacheLink *bucket) {
    CacheLink *first = bucket->next;
    if (first == bucket) {
        return NULL;
    }
    bucket->next = first->next;
    first->next = NULL;
    return geometry_of(first);
}

static size_t count_geometries(const GeometryCache *cache) {
    assert(cache->buckets || cache->bucket_count == 0);
    size_t count = 0;
    for (size_t index = 0; index < cache->bucket_count; index++) {
        const CacheLink *bucket = &cache->buckets[index];
        for (const CacheLink *link = bucket->next; link != bucket; link = link->next) {
            count++;
        }
    }
    return count;
}

static bool rehash(GeometryCache *cache, size_t bucket_count) {
    CacheLink *old_buckets = cache->buckets;
    size_t old_count = cache->bucket_count;
    CacheLink *buckets = calloc(bucket_count, sizeof *buckets);
    if (!buckets) {
        return false;
    }
    for (size_t index = 0; index < bucket_count; index++) {
        buckets[index].next = &buckets[index];
    }
    cache->buckets = buckets;
    cache->bucket_count = bucket_count;
    for (size_t index = 0; index < old_count; index++) {
        for (Geometry *moved; (moved = unlink_first(&old_buckets[index]));) {
            link_after(bucket_of(cache, moved->hash), moved);
        }
    }
    free(old_buckets);
    return true;
}

// Geometries leave without telling the cache, so they are counted again after many additions.
static bool resize_buckets(GeometryCache *cache) {
    size_t count = count_geometries(cache);
    size_t old_count = cache->bucket_count;
    size_t new_count = old_count > 0 ? old_count : FEWEST_BUCKETS;
    while (new_count < count) {
        new_count *= 2;
    }
    if (new_count != old_count && !rehash(cache, new_count)) {
        return false;
    }
    cache->additions_left = new_count;
    return true;
}

static size_t weight_of(const Geometry *geometry) {
    return geometry->token_count + geometry_edge_count(geometry);
}

static void release_oldest(GeometryCache *cache) {
    Geometry *oldest = cache->recent[cache->oldest];
    cache->recent_weight -= weight_of(oldest);
    cache->oldest = (cache->oldest + 1) % RECENT_GEOMETRIES;
    cache->recent_count--;
    geometry_release(oldest);
}

// An ellipse is large and quick to build, and holding every size of one that grows would flush the
// processor's caches. Only some are held (bimodal insertion), so one that recurs soon is too.
static bool is_worth_holding(const GeometryCache *cache, const Geometry *geometry) {
    return geometry->point_count != FINE_SEGMENTS || cache->build_count % ELLIPSES_PER_HELD == 0;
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

static Geometry *find(CacheLink *bucket, const Token *tokens, size_t count) {
    for (CacheLink *link = bucket->next; link != bucket; link = link->next) {
        if (geometry_matches(geometry_of(link), tokens, count)) {
            return geometry_of(link);
        }
    }
    return NULL;
}

Geometry *geometry_cache_get_within(GeometryCache *cache, const Token *tokens, size_t count,
                                    BuildBudget *budget) {
    uint32_t hash = hash_tokens(tokens, count);
    Geometry *found = cache->buckets ? find(bucket_of(cache, hash), tokens, count) : NULL;
    if (found) {
        return geometry_retain(found);
    }
    if (cache->additions_left == 0 && !resize_buckets(cache)) {
        (void)FAIL_MEMORY(budget->problem);
        return NULL;
    }
    Geometry *built = geometry_build_within(tokens, count, budget);
    cache->build_count++;
    if (built) {
        cache->additions_left--;
        built->hash = hash;
        link_after(bucket_of(cache, hash), built);
        if (is_worth_holding(cache, built)) {
            hold_as_recent(cache, built);
        }
    }
    return built;
}

Geometry *geometry_cache_get(GeometryCache *cache, const Token *tokens, size_t count,
                             Problem *problem) {
    BuildBudget budget = budget_full(problem);
    return geometry_cache_get_within(cache, tokens, count, &budget);
}

Geometry *geometry_cache_get_draft(GeometryCache *cache, const Token *tokens, size_t count,
                                   Problem *problem) {
    Geometry *found =
        cache->buckets ? find(bucket_of(cache, hash_tokens(tokens, count)), tokens, count) : NULL;
    return found ? geometry_retain(found) : geometry_draft(tokens, count, problem);
}

void geometry_cache_free(GeometryCache *cache) {
    while (cache->recent_count > 0) {
        release_oldest(cache);
    }
    for (size_t index = 0; index < cache->bucket_count; index++) {
        while (unlink_first(&cache->buckets[index])) {
        }
    }
    free(cache->buckets);
    *cache = (GeometryCache){0};
}
