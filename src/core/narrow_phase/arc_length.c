// Arc-length parametrisation. Edges are summed in order, and the arc of an ellipse is integrated by
// Gauss-Legendre quadrature.
#include "core/narrow_phase/arc_length.h"

#include "core/base/affine.h"
#include "core/base/array.h"
#include "core/base/vector.h"

// A map that flattens more than this cannot be undone reliably.
#define FLATTEST_MAP 1e-6

// This share of a loop's length is rounding error.
#define LOOP_ROUNDING 1e-6

enum { BOX_EDGES = 5, ARC_PANELS = 6 };

// Tracks

static bool invert(Affine map, Affine *inverse) {
    double determinant = affine_determinant(map);
    double square = map.a * map.a + map.b * map.b + map.c * map.c + map.d * map.d;
    if (!(fabs(determinant) > FLATTEST_MAP * square)) {
        return false;
    }
    *inverse = affine_inverse(map);
    return true;
}

// A box starts in the middle of its +x side, so that side makes two edges.
static Vector written_point(const Part *part, uint32_t index) {
    static const Vector box[BOX_EDGES + 1] = {{1, 0}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 0}};
    if (part->kind == PART_BOX) {
        return (Vector){box[index].x * part->radii.x, box[index].y * part->radii.y};
    }
    return part_point(part, index < part->point_count ? index : 0);
}

Edge track_edge(const ArcTrack *track, uint32_t index) {
    if (track->kind == TRACK_WRITTEN) {
        return (Edge){written_point(&track->part, index), written_point(&track->part, index + 1)};
    }
    Edge edge = track->chain_edges[index];
    return (Edge){affine_apply(track->inverse, edge.from), affine_apply(track->inverse, edge.to)};
}

static double length_of_edges(const ArcTrack *track, uint32_t count) {
    double length = 0;
    for (uint32_t index = 0; index < count; index++) {
        length += vector_length(edge_direction(track_edge(track, index)));
    }
    return length;
}

static void follow_written_points(ArcTrack *track, uint32_t edge_count) {
    track->kind = TRACK_WRITTEN;
    track->edge_count = edge_count;
    track->is_loop = track->part.kind != PART_LINE;
    track->length = length_of_edges(track, edge_count);
}

ArcTrack track_of(const Token *tokens, const Outline *outline) {
    ArcTrack track = {.kind = TRACK_CHAIN,
                      .part = part_read(tokens),
                      .map = affine_identity(),
                      .inverse = affine_identity(),
                      .outline = outline};
    while (track.part.kind == PART_MAP) {
        track.map = affine_compose(track.map, track.part.map);
        track.part = part_read(track.part.rest);
    }
    PartKind kind = track.part.kind;
    Vector radii = track.part.radii;
    if (!invert(track.map, &track.inverse)) {
        track.map = affine_identity();
    } else if (kind == PART_BOX) {
        follow_written_points(&track, BOX_EDGES);
    } else if (kind == PART_POLY) {
        follow_written_points(&track, track.part.point_count);
    } else if (kind == PART_LINE) {
        follow_written_points(&track, track.part.point_count > 1 ? track.part.point_count - 1 : 1);
    } else if ((kind == PART_CIRCLE || kind == PART_ELLIPSE) && lesser(radii.x, radii.y) > 0) {
        track.kind = TRACK_ELLIPSE;
    }
    return track;
}

// Finds the point of greatest x, or the one of least y among several, and the loop's direction.
static void find_loop_start(ArcTrack *track) {
    Vector origin = track_edge(track, 0).from;
    double greatest_x = origin.x;
    double area = 0;
    for (uint32_t index = 0; index < track->edge_count; index++) {
        Edge edge = track_edge(track, index);
        greatest_x = greater(greatest_x, edge.from.x);
        area += vector_cross(vector_subtract(edge.from, origin), edge_direction(edge));
    }
    uint32_t first = 0;
    double least_y = INFINITY;
    for (uint32_t index = 0; index < track->edge_count; index++) {
        Vector point = track_edge(track, index).from;
        if (point.x >= greatest_x - LOOP_ROUNDING / 4 * track->length && point.y < least_y) {
            first = index;
            least_y = point.y;
        }
    }
    track->start = length_of_edges(track, first);
    track->is_reversed = area < 0;
}

void track_select_chain(ArcTrack *track, Chain chain) {
    track->chain_edges = track->outline->edges + chain.first;
    track->edge_count = chain.count;
    track->is_loop = edge_tree_is_loop_edge(track->outline, chain.first);
    track->length = length_of_edges(track, chain.count);
    track->start = 0;
    track->is_reversed = false;
    if (track->is_loop) {
        find_loop_start(track);
    }
}

// The end of a loop is its start, and is reported as 0.
static double wrap_share(double share) {
    share += share < 0;
    return share < 1 - LOOP_ROUNDING ? share : 0;
}

double track_along(const ArcTrack *track, double length) {
    if (track->length == 0) {
        return 0;
    }
    double share = (length - track->start) / track->length;
    return track->is_loop ? wrap_share(track->is_reversed ? -share : share) : clamp(share, 0, 1);
}

// Ellipses

// Returns a multiple of the arc length from the +x axis to an eccentric angle of up to 90 degrees.
static double ellipse_arc(Vector radii, double degrees) {
    static const double nodes[] = {0.1127016653792583, 0.5, 0.8872983346207417};
    static const double weights[] = {5, 8, 5};
    if (radii.x == radii.y) {
        return degrees;
    }
    double sum = 0;
    for (int panel = 0; panel < ARC_PANELS; panel++) {
        for (size_t node = 0; node < COUNT_OF(nodes); node++) {
            Rotation at = rotation_from_degrees(degrees * (panel + nodes[node]) / ARC_PANELS);
            sum += weights[node] * vector_length((Vector){radii.x * at.sine, radii.y * at.cosine});
        }
    }
    return sum * degrees;
}

double track_along_ellipse(const ArcTrack *track, Vector direction) {
    Vector radii = track->part.radii;
    double angle = vector_degrees(vector_absolute(direction));
    double share = ellipse_arc(radii, angle) / ellipse_arc(radii, 90) / 4;
    share = direction.x < 0 ? 0.5 - share : share;
    return wrap_share(direction.y < 0 ? -share : share);
}

// The nearest point

static double along_edges(const ArcTrack *track, Vector point) {
    double least = INFINITY;
    double at_nearest = 0;
    double before = 0;
    for (uint32_t index = 0; index < track->edge_count; index++) {
        Edge edge = track_edge(track, index);
        double length = vector_length(edge_direction(edge));
        double square = vector_square(edge_offset(edge, point));
        if (square < least) {
            least = square;
            at_nearest = before + length * edge_fraction(edge, point);
        }
        before += length;
    }
    return track_along(track, at_nearest);
}

double along_nearest(const Geometry *geometry, Vector point) {
    if (geometry->form == FORM_EMPTY) {
        return 0;
    }
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(geometry, &storage);
    ArcTrack track = track_of(GEOMETRY_TOKENS(geometry), outline);
    ClosestEdge closest = edge_tree_closest(outline, point, &(WorkBudget){0});
    // A map changes which point is nearest, so the point goes to the surface before the map is
    // undone. One inside a thick line stays where it is, since the path lies under it.
    Vector offset = edge_offset(outline->edges[closest.edge], point);
    Vector surface = vector_add_scaled(vector_subtract(point, offset),
                                       vector_unit(offset, (Vector){1, 0}), geometry->radius);
    bool is_over_path = track.part.kind == PART_LINE && closest.distance < geometry->radius;
    Vector unmapped = affine_apply(track.inverse, is_over_path ? point : surface);
    if (track.kind == TRACK_ELLIPSE) {
        Vector radii = track.part.radii;
        return track_along_ellipse(&track, (Vector){unmapped.x / radii.x, unmapped.y / radii.y});
    }
    if (track.kind == TRACK_CHAIN) {
        track_select_chain(&track, edge_tree_chain_of(outline, closest.edge));
    }
    return along_edges(&track, unmapped);
}
