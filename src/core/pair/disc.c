#include "core/pair/disc.h"

#include "core/pair/boundary.h"

static Approach from_point(Vector own, Vector center, Vector fallback) {
    Vector offset = vector_subtract(center, own);
    return (Approach){vector_midpoint(own, center), vector_unit(offset, fallback),
                      vector_length(offset)};
}

static Approach from_boundary(const PairQuery *query, Vector center) {
    BoundaryRoom room;
    const Outline *outline = boundary_of(query->a, &room);
    Foot foot = boundary_foot(outline, center, query->quota);
    return boundary_approach(outline, center, foot, slack_noise(pair_slack(query->a, query->b)));
}

Approach disc_measure(const PairQuery *query) {
    const Geometry *a = query->a;
    Vector center = transform_apply(query->frame, query->b->points[0]);
    Approach cores = geometry_is_disc(a) ? from_point(a->points[0], center, query->fallback)
                                         : from_boundary(query, center);
    return approach_thickened(cores, a->radius, query->b->radius);
}

bool disc_within(const PairQuery *query, double distance) {
    const Outline *outline = query->a->outline;
    Vector center = transform_apply(query->frame, query->b->points[0]);
    double reach = distance + query->a->radius + query->b->radius;
    return boundary_contains(outline, center, query->quota) ||
           boundary_edge_near(outline, (Edge){center, center}, reach, query->quota) != NO_EDGE;
}
