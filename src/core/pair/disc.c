#include "core/pair/disc.h"

#include "core/pair/boundary.h"

static Approach from_point(Vector own, Vector center) {
    Vector offset = vector_subtract(center, own);
    return (Approach){vector_midpoint(own, center), vector_unit(offset, (Vector){1, 0}),
                      vector_length(offset)};
}

static Approach from_box(Vector half, Vector center) {
    Vector gaps = vector_subtract(vector_absolute(center), half);
    Vector normal = {gaps.x >= gaps.y, gaps.x < gaps.y};
    double gap = greater(gaps.x, gaps.y);
    if (lesser(gaps.x, gaps.y) > 0) {
        gap = vector_length(gaps);
        normal = vector_unit(gaps, normal);
    }
    normal = (Vector){copysign(normal.x, center.x), copysign(normal.y, center.y)};
    return (Approach){vector_add_scaled(center, normal, -gap / 2), normal, gap};
}

static Approach from_boundary(const Meeting *meeting, Vector center) {
    BoundaryRoom room;
    const Outline *outline = boundary_of(meeting->a, &room);
    Foot foot = boundary_foot(outline, center, meeting->budget);
    return boundary_approach(outline, center, foot,
                             slack_noise(pair_slack(meeting->a, meeting->b)));
}

Approach disc_measure(const Meeting *meeting) {
    const Geometry *a = meeting->a;
    Vector center = frame_apply(meeting->frame, meeting->b->points[0]);
    Approach cores;
    if (a->form == FORM_BOX) {
        cores = from_box(a->bounds.high, center);
    } else if (geometry_is_disc(a)) {
        cores = from_point(a->points[0], center);
    } else {
        cores = from_boundary(meeting, center);
    }
    return approach_thickened(cores, a->radius, meeting->b->radius);
}

bool disc_within(const Meeting *meeting, double distance) {
    const Outline *outline = meeting->a->outline;
    if (!outline) {
        return disc_measure(meeting).gap <= distance;
    }
    Vector center = frame_apply(meeting->frame, meeting->b->points[0]);
    double reach = distance + meeting->a->radius + meeting->b->radius;
    return boundary_contains(outline, center, meeting->budget) ||
           boundary_is_near(outline, (Edge){center, center}, reach, meeting->budget);
}
