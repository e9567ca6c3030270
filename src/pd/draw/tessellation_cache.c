#include "pd/draw/tessellation_cache.h"

static uint64_t address_key(const Geometry *geometry) {
    return (uintptr_t)geometry;
}

static double loops_thickness(const Tessellation *drawing) {
    double area = 0;
    double perimeter = 0;
    for (size_t i = 0; i < drawing->contours.count; i++) {
        Contour stroke = drawing->contours.items[i];
        const Vector *points = drawing->points.items + stroke.first;
        area += stroke.is_loop ? loop_area(points, stroke.count) : 0;
        for (uint32_t k = 0; stroke.is_loop && k < stroke.count; k++) {
            perimeter += vector_length(vector_subtract(points[(k + 1) % stroke.count], points[k]));
        }
    }
    return perimeter > 0 ? 2 * area / perimeter : 0;
}

static CachedTessellation *find_or_add(TessellationCache *book, Geometry *geometry) {
    uint32_t index = hash_table_find(&book->by_geometry, address_key(geometry));
    if (index != NO_INDEX) {
        return &book->sketches.items[index];
    }
    bool has_spare = book->live_count < book->sketches.count;
    if (!hash_table_reserve(&book->by_geometry, book->live_count + 1) ||
        !(has_spare || ARRAY_PUSH(&book->sketches, (CachedTessellation){0}))) {
        return NULL;
    }
    hash_table_put(&book->by_geometry, address_key(geometry), (uint32_t)book->live_count);
    CachedTessellation *sketch = &book->sketches.items[book->live_count++];
    sketch->geometry = geometry_retain(geometry);
    sketch->segments = 0;
    return sketch;
}

const CachedTessellation *tessellation_cache_get(TessellationCache *book, Geometry *geometry,
                                                 int segments, Problem *problem) {
    CachedTessellation *sketch = find_or_add(book, geometry);
    if (!sketch) {
        (void)FAIL_MEMORY(problem);
        return NULL;
    }
    sketch->is_wanted = true;
    if (sketch->segments != segments) {
        sketch->segments = 0;
        if (!tessellation_build(&sketch->drawing, geometry, segments, book->with_triangles,
                                problem)) {
            return NULL;
        }
        sketch->segments = segments;
        sketch->thickness = loops_thickness(&sketch->drawing);
    }
    return sketch;
}

void tessellation_cache_keep(TessellationCache *book, const Geometry *geometry) {
    uint32_t index = hash_table_find(&book->by_geometry, address_key(geometry));
    if (index != NO_INDEX) {
        book->sketches.items[index].is_wanted = true;
    }
}

static void drop(TessellationCache *book, size_t index) {
    CachedTessellation *sketches = book->sketches.items;
    CachedTessellation dropped = sketches[index];
    size_t last = --book->live_count;
    sketches[index] = sketches[last];
    sketches[last] = dropped;
    hash_table_remove(&book->by_geometry, address_key(dropped.geometry));
    if (index != last) {
        hash_table_put(&book->by_geometry, address_key(sketches[index].geometry), (uint32_t)index);
    }
    geometry_release(dropped.geometry);
}

void tessellation_cache_evict(TessellationCache *book) {
    for (size_t index = book->live_count; index-- > 0;) {
        if (book->sketches.items[index].is_wanted) {
            book->sketches.items[index].is_wanted = false;
        } else {
            drop(book, index);
        }
    }
}

void tessellation_cache_free(TessellationCache *book) {
    for (size_t index = 0; index < book->sketches.count; index++) {
        if (index < book->live_count) {
            geometry_release(book->sketches.items[index].geometry);
        }
        tessellation_free(&book->sketches.items[index].drawing);
    }
    ARRAY_FREE(&book->sketches);
    hash_table_free(&book->by_geometry);
    book->live_count = 0;
}
