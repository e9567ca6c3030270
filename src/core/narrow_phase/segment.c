// Segment distance by orientation tests and projection. Two segments that do not cross are closest
// at an end of one of them.
#include "core/narrow_phase/segment.h"

Separation edge_separation(Edge edge, Vector point, double noise) {
    double fraction = edge_fraction(edge, point);
    Vector closest = edge_point(edge, fraction);
    Vector offset = vector_subtract(point, closest);
    Separation separation = {vector_midpoint(closest, point), {0, 0}, vector_length(offset)};
    bool at_end = fraction == 0 || fraction == 1;
    if (at_end && separation.gap > noise) {
        separation.normal = (Vector){offset.x / separation.gap, offset.y / separation.gap};
        return separation;
    }
    // The edge's own normal stays exact however small the offset is.
    separation.normal = edge_outward(edge);
    bool is_behind = !at_end && vector_dot(offset, separation.normal) < 0;
    return is_behind ? separation_reversed(separation) : separation;
}

static double side_of(Edge edge, Vector point) {
    return vector_cross(edge_direction(edge), vector_subtract(point, edge.from));
}

static bool edges_cross(Edge a, Edge b) {
    // The bounds decide for collinear edges, whose orientation tests are only rounding error.
    return side_of(a, b.from) * side_of(a, b.to) < 0 && side_of(b, a.from) * side_of(b, a.to) < 0 &&
           gaps_square(bounds_gaps(edge_bounds(a), edge_bounds(b))) == 0;
}

static double square_to_ends(Edge edge, Edge other) {
    return lesser(vector_square(edge_offset(edge, other.from)),
                  vector_square(edge_offset(edge, other.to)));
}

double edges_square_distance(Edge a, Edge b) {
    return edges_cross(a, b) ? 0 : lesser(square_to_ends(a, b), square_to_ends(b, a));
}

static Vector nearer_end(Edge edge, Edge other) {
    double from = vector_square(edge_offset(edge, other.from));
    return from <= vector_square(edge_offset(edge, other.to)) ? other.from : other.to;
}

bool edges_crossing(Edge a, Edge b, Vector *point) {
    if (!edges_cross(a, b)) {
        return false;
    }
    double before = side_of(a, b.from);
    *point = edge_point(b, before / (before - side_of(a, b.to)));
    return true;
}

Separation edges_separation(Edge a, Edge b, double noise) {
    Vector crossing;
    if (edges_crossing(a, b, &crossing)) {
        return (Separation){crossing, edge_outward(a), 0};
    }
    if (square_to_ends(a, b) <= square_to_ends(b, a)) {
        return edge_separation(a, nearer_end(a, b), noise);
    }
    return separation_reversed(edge_separation(b, nearer_end(b, a), noise));
}

EdgeOverlap edges_overlap(Edge face, Edge other, double slack) {
    // Distances are kept multiplied by the face's length, to postpone the square root.
    Vector along = edge_direction(face);
    double square = vector_square(along);
    double start = vector_dot(vector_subtract(other.from, face.from), along);
    double run = vector_dot(edge_direction(other), along);
    double rise = vector_cross(along, edge_direction(other));
    double low = greater(lesser(start, start + run), 0);
    double high = lesser(greater(start, start + run), square);
    double drift = rise * (high - low);
    bool is_steep = fabs(rise) > fabs(run);
    if (high <= low || is_steep || drift * drift > slack * slack * run * run * square) {
        return (EdgeOverlap){0, {0, 0}};
    }
    return (EdgeOverlap){(high - low) / sqrt(square),
                         edge_point(other, ((low + high) / 2 - start) / run)};
}
