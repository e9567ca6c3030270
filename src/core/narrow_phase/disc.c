#include "core/narrow_phase/disc.h"

#include "core/narrow_phase/edge_tree.h"

static Separation from_point(Vector own, Vector center, Vector fallback) {
    Vector offset = vector_subtract(center, own);
    return (Separation){vector_midpoint(own, center), vector_unit(offset, fallback),
                        vector_length(offset)};
}

static Separation from_boundary(const PairQuery *query, Vector center) {
    EdgeTreeStorage room;
    const Outline *outline = edge_tree_of(query->a, &room);
    ClosestEdge foot = edge_tree_closest(outline, center, query->budget);
    return edge_tree_separation(outline, center, foot, slack_noise(pair_slack(query->a, query->b)));
}

Separation disc_measure(const PairQuery *query) {
    const Geometry *a = query->a;
    Vector center = transform_apply(query->transform, query->b->points[0]);
    Separation cores = geometry_is_disc(a) ? from_point(a->points[0], center, query->fallback)
                                           : from_boundary(query, center);
    return separation_thickened(cores, a->radius, query->b->radius);
}

bool disc_within(const PairQuery *query, double distance) {
    const Outline *outline = query->a->outline;
    Vector center = transform_apply(query->transform, query->b->points[0]);
    double reach = distance + query->a->radius + query->b->radius;
    return edge_tree_contains(outline, center, query->budget) ||
           edge_tree_edge_near(outline, (Edge){center, center}, reach, query->budget) != NO_EDGE;
}
