#include "core/pair/disc.h"

#include "core/pair/boundary.h"

static Approach from_point(Vector own, Vector center, Vector fallback) {
    Vector offset = vector_subtract(center, own);
    return (Approach){vector_midpoint(own, center), vector_unit(offset, fallback),
                      vector_length(offset)};
}

static Approach from_boundary(const Meeting *meeting, Vector center) {
    BoundaryRoom room;
    const Outline *outline = boundary_of(meeting->a, &room);
    Foot foot = boundary_foot(outline, center, meeting->quota);
    return boundary_approach(outline, center, foot,
                             slack_noise(pair_slack(meeting->a, meeting->b)));
}

Approach disc_measure(const Meeting *meeting) {
    const Geometry *a = meeting->a;
    Vector center = frame_apply(meeting->frame, meeting->b->points[0]);
    Approach cores = geometry_is_disc(a) ? from_point(a->points[0], center, meeting->fallback)
                                         : from_boundary(meeting, center);
    return approach_thickened(cores, a->radius, meeting->b->radius);
}

bool disc_within(const Meeting *meeting, double distance) {
    const Outline *outline = meeting->a->outline;
    Vector center = frame_apply(meeting->frame, meeting->b->points[0]);
    double reach = distance + meeting->a->radius + meeting->b->radius;
    return boundary_contains(outline, center, meeting->quota) ||
           boundary_edge_near(outline, (Edge){center, center}, reach, meeting->quota) != NO_EDGE;
}
