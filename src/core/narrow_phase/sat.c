#include "core/narrow_phase/sat.h"

#include "core/narrow_phase/axis.h"

// The approach from the best face to the other hull, whose `incident` edge starts at the deepest
// vertex and is the flatter of the two there.
static Separation face_approach(Edge face, Vector normal, Edge incident, double slack) {
    double separation = vector_dot(vector_subtract(incident.from, face.from), normal);
    Vector deepest = incident.from;
    Facing facing = edges_facing(face, incident, slack);
    double place = edge_fraction(face, deepest);
    double rise = vector_dot(vector_subtract(facing.middle, deepest), normal);
    if (facing.length > 0 && rise <= slack) {
        deepest = facing.middle;
    } else if ((place == 0 || place == 1) && separation >= -slack_noise(slack)) {
        Separation corners = edges_separation(face, incident, slack_noise(slack));
        corners.normal = corners.gap > slack_noise(slack) ? corners.normal : normal;
        return corners;
    }
    return (Separation){vector_add_scaled(deepest, normal, -separation / 2), normal, separation};
}

static Separation axis_approach(const Geometry *hull, const Geometry *other, Transform transform,
                                SeparatingAxis axis) {
    Edge face = hull_edge(hull, axis.face);
    Vector normal = edge_outward(face);
    uint32_t before = (axis.vertex > 0 ? axis.vertex : other->point_count) - 1;
    Edge forward = edge_placed(transform, hull_edge(other, axis.vertex));
    Edge backward = {forward.from, transform_apply(transform, other->points[before])};
    double forward_slope = fabs(vector_cross(edge_outward(forward), normal));
    double backward_slope = fabs(vector_cross(edge_outward(backward), normal));
    Edge incident = forward_slope <= backward_slope ? forward : backward;
    return face_approach(face, normal, incident, pair_slack(hull, other));
}

// When the best axis is not between `least` and `enough`, only the gap is set, to a separation on
// the same side of them.
static Separation cores_approach(const PairQuery *query, double least, double enough) {
    const Geometry *a = query->a;
    const Geometry *b = query->b;
    SeparatingAxis of_a = axis_find(query, least, enough);
    if (of_a.separation > enough) {
        return (Separation){.gap = of_a.separation};
    }
    PairQuery swapped = {
        .a = b, .b = a, .transform = transform_inverse(query->transform), .budget = query->budget};
    SeparatingAxis of_b = axis_find(&swapped, of_a.separation, enough);
    if (of_b.separation > enough || of_b.separation == least) {
        return (Separation){.gap = of_b.separation};
    }
    if (of_a.separation == of_b.separation) {
        return axis_approach(a, b, query->transform, of_a);
    }
    return separation_placed(query->transform,
                             separation_reversed(axis_approach(b, a, swapped.transform, of_b)));
}

bool hulls_within(const PairQuery *query, double distance) {
    double reach = distance + query->a->radius + query->b->radius;
    double overlapping = -pair_slack(query->a, query->b);
    return cores_approach(query, overlapping, reach).gap <= reach;
}

Separation hulls_measure(const PairQuery *query) {
    return separation_thickened(cores_approach(query, -INFINITY, INFINITY), query->a->radius,
                                query->b->radius);
}
