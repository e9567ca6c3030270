// Chooses the method for a pair's manifold, runs it on each periodic copy, and reduces the points
// to a few that are far apart.
#include "core/manifold/manifold.h"

#include "core/narrow_phase/dispatch.h"

// Points that are closer than this share of the scale, and face the same way, count as one.
#define MERGE_SHARE 0.02

enum { MOST_COPIES = 64 };

// A squared distance that also grows as the normals differ.
static double difference(const ManifoldPoint *a, const ManifoldPoint *b, double scale) {
    return vector_square(vector_subtract(a->point, b->point)) +
           vector_square(vector_subtract(a->normal, b->normal)) * scale * scale / 16;
}

// Of the two points that are most alike, keeps the deeper.
static void drop_one_point(Manifold *manifold) {
    ManifoldPoint *points = manifold->points;
    double least = INFINITY;
    int dropped = 0;
    for (int first = 0; first < manifold->count; first++) {
        for (int second = 0; second < first; second++) {
            double apart = difference(&points[first], &points[second], manifold->limits.scale);
            if (apart < least) {
                least = apart;
                dropped = points[first].gap < points[second].gap ? second : first;
            }
        }
    }
    points[dropped] = points[--manifold->count];
}

void manifold_add(const ManifoldWriter *writer, Vector point, Vector normal, double gap) {
    Manifold *manifold = writer->manifold;
    double scale = manifold->limits.scale;
    normal = rotation_apply(writer->frame.rotation, normal);
    ManifoldPoint added = {transform_apply(writer->frame, point),
                           writer->is_b ? vector_negate(normal) : normal,
                           gap,
                           writer->shift,
                           0,
                           0};
    for (int index = 0; index < manifold->count; index++) {
        ManifoldPoint *other = &manifold->points[index];
        if (difference(other, &added, scale) < MERGE_SHARE * MERGE_SHARE * scale * scale) {
            *other = gap < other->gap ? added : *other;
            return;
        }
    }
    manifold->points[manifold->count++] = added;
    if (manifold->count > MOST_MANIFOLD_POINTS) {
        drop_one_point(manifold);
    }
}

static void add_copy(Manifold *manifold, const Placed *a, const Placed *original, Vector shift) {
    Placed b = placed_shifted(original, shift);
    if (manifold_clips(a->geometry, b.geometry)) {
        manifold_add_clipped(manifold, a, &b, shift);
        return;
    }
    // A disc's centre is tested against whole edges, ends included, so it needs no second pass.
    if (geometry_is_disc(b.geometry) || !geometry_is_disc(a->geometry)) {
        ManifoldWriter writer = {manifold, a->transform, false, shift};
        manifold_add_vertices(&writer, a->geometry, &b);
    }
    if (!geometry_is_disc(b.geometry)) {
        ManifoldWriter writer = {manifold, b.transform, true, shift};
        manifold_add_vertices(&writer, b.geometry, a);
    }
}

void manifold_find(Manifold *manifold, const Placed *a, const Placed *b, const Torus *torus,
                   ManifoldLimits limits) {
    manifold->limits = limits;
    manifold->count = 0;
    manifold->is_curved = false;
    manifold->work = 0;
    Vector shift = {0, 0};
    if (!torus_wraps(torus)) {
        add_copy(manifold, a, b, shift);
        return;
    }
    // A copy that is clear by more than half a side is further away than the next one inward.
    Vector margin = {torus->size.x > 0 ? lesser(limits.reach, torus->size.x / 2) : limits.reach,
                     torus->size.y > 0 ? lesser(limits.reach, torus->size.y / 2) : limits.reach};
    Tiling tiling = tiling_near(torus, placed_bounds(a), placed_bounds(b), margin);
    for (uint32_t index = 0; index < MOST_COPIES && tiling_shift(&tiling, index, &shift); index++) {
        add_copy(manifold, a, b, shift);
    }
}
