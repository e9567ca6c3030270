#include "core/pair/convex.h"

#include "core/pair/proximity.h"

// A face of one hull, and the other hull's vertex that lies furthest behind it.
typedef struct {
    double separation;
    uint32_t face;
    uint32_t vertex;
} Axis;

// The approach from the best face to the other hull, whose `incident` edge starts at the deepest
// vertex and is the flatter of the two there.
static Approach face_approach(Edge face, Vector normal, Edge incident, double slack) {
    double separation = vector_dot(vector_subtract(incident.from, face.from), normal);
    Vector deepest = incident.from;
    Facing facing = edges_facing(face, incident, slack);
    double place = edge_fraction(face, deepest);
    double rise = vector_dot(vector_subtract(facing.middle, deepest), normal);
    if (facing.length > 0 && rise <= slack) {
        deepest = facing.middle;
    } else if ((place == 0 || place == 1) && separation >= -slack_noise(slack)) {
        Approach corners = edges_approach(face, incident, slack_noise(slack));
        corners.normal = corners.gap > slack_noise(slack) ? corners.normal : normal;
        return corners;
    }
    return (Approach){vector_add_scaled(deepest, normal, -separation / 2), normal, separation};
}

static uint32_t point_after(const Geometry *hull, uint32_t point) {
    return point + 1 < hull->point_count ? point + 1 : 0;
}

static Edge hull_edge(const Geometry *hull, uint32_t from) {
    return (Edge){hull->points[from], hull->points[point_after(hull, from)]};
}

static uint32_t lowest_point(const Geometry *hull, Vector up) {
    uint32_t lowest = 0;
    double least = INFINITY;
    for (uint32_t point = 0; point < hull->point_count; point++) {
        double height = vector_dot(hull->points[point], up);
        lowest = height < least ? point : lowest;
        least = lesser(height, least);
    }
    return lowest;
}

// The lowest point, after `up` has turned left by less than half a turn since `point` was lowest.
static uint32_t next_lowest_point(const Geometry *hull, Vector up, uint32_t point) {
    for (uint32_t step = 0; step < hull->point_count; step++) {
        if (vector_dot(edge_direction(hull_edge(hull, point)), up) >= 0) {
            break;
        }
        point = point_after(hull, point);
    }
    return point;
}

// The best of the hull's faces against another hull in its frame, or the first beyond `enough`.
static Axis best_axis(const Geometry *hull, const Geometry *other, Frame frame, double enough) {
    Axis best = {-INFINITY, 0, 0};
    uint32_t vertex = 0;
    for (uint32_t face = 0; face < hull->point_count && best.separation <= enough; face++) {
        Edge edge = hull_edge(hull, face);
        Vector outward = vector_negate(vector_left(edge_direction(edge)));
        Vector up = rotation_undo(frame.rotation, outward);
        bool afresh = face == 0 || hull->point_count == 2 || other->point_count <= 4;
        vertex = afresh ? lowest_point(other, up) : next_lowest_point(other, up, vertex);
        double height = vector_dot(other->points[vertex], up) +
                        vector_dot(vector_subtract(frame.position, edge.from), outward);
        double separation = height / vector_length(outward);
        if (separation > best.separation) {
            best = (Axis){separation, face, vertex};
        }
    }
    return best;
}

static Approach axis_approach(const Geometry *hull, const Geometry *other, Frame frame, Axis axis) {
    Edge face = hull_edge(hull, axis.face);
    Vector normal = edge_outward(face);
    uint32_t before = (axis.vertex > 0 ? axis.vertex : other->point_count) - 1;
    Edge forward = edge_placed(frame, hull_edge(other, axis.vertex));
    Edge backward = {forward.from, frame_apply(frame, other->points[before])};
    double forward_slope = fabs(vector_cross(edge_outward(forward), normal));
    double backward_slope = fabs(vector_cross(edge_outward(backward), normal));
    Edge incident = forward_slope <= backward_slope ? forward : backward;
    return face_approach(face, normal, incident, pair_slack(hull, other));
}

// When some axis shows the cores further apart than `enough`, only the gap is set, to a lower
// bound.
static Approach cores_approach(const Meeting *meeting, double enough) {
    const Geometry *a = meeting->a;
    const Geometry *b = meeting->b;
    meeting->quota->left -= 2 * ((int64_t)a->point_count + b->point_count);
    Axis of_a = best_axis(a, b, meeting->frame, enough);
    if (of_a.separation > enough) {
        return (Approach){.gap = of_a.separation};
    }
    Frame inverse = frame_inverse(meeting->frame);
    Axis of_b = best_axis(b, a, inverse, enough);
    if (of_b.separation > enough) {
        return (Approach){.gap = of_b.separation};
    }
    if (of_a.separation >= of_b.separation) {
        return axis_approach(a, b, meeting->frame, of_a);
    }
    return approach_placed(meeting->frame, approach_reversed(axis_approach(b, a, inverse, of_b)));
}

bool hulls_within(const Meeting *meeting, double distance) {
    double reach = distance + meeting->a->radius + meeting->b->radius;
    return cores_approach(meeting, reach).gap <= reach;
}

Approach hulls_measure(const Meeting *meeting) {
    return approach_thickened(cores_approach(meeting, INFINITY), meeting->a->radius,
                              meeting->b->radius);
}
