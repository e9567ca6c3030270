// The separating axis test (SAT). Small hulls try every face against every vertex. Large hulls find
// support points by binary search and the best face by branch and bound, which takes logarithmic
// time unless very many faces separate about equally well.
#include "core/narrow_phase/pair_query.h"

#include "core/narrow_phase/segment.h"

#include <assert.h>

enum {
    FEW_POINTS = 12, // up to this many, a linear scan beats binary search
    FEW_FACES = 16,  // up to this many, a linear scan beats branch and bound
    TRIAL_WORK = 2
};

// A face of one hull, and the vertex of the other hull that lies furthest behind it.
typedef struct {
    double separation;
    uint32_t face;
    uint32_t vertex;
} SeparatingAxis;

static inline Edge hull_edge(const Geometry *hull, uint32_t from) {
    return (Edge){geometry_points(hull)[from],
                  geometry_points(hull)[from + 1 < hull->point_count ? from + 1 : 0]};
}

typedef struct {
    const PairQuery *query;
    double enough;
    SeparatingAxis best;
} AxisSearch;

// A face of A that has been tried.
typedef struct {
    uint32_t face;
    uint32_t vertex; // B's deepest vertex; B's point count means vertex 0 after a full turn
    Vector outward;  // not normalised
} FaceTrial;

static inline uint32_t lowest_of_few(const Geometry *hull, Vector up) {
    uint32_t lowest = 0;
    double least = INFINITY;
    for (uint32_t point = 0; point < hull->point_count; point++) {
        double height = vector_dot(geometry_points(hull)[point], up);
        lowest = height < least ? point : lowest;
        least = lesser(height, least);
    }
    return lowest;
}

// Whether the direction is half a turn or more to the left of +x.
static inline int is_in_second_half(Vector direction) {
    return (direction.y != 0 ? direction.y : direction.x) < 0;
}

// Finds the support point opposite to `up` by binary search from `low` to `high`. A hull's edge
// directions increase from +x through one full turn, and the lowest point starts the first edge
// that has turned as far as `level`.
static inline uint32_t lowest_between(const Geometry *hull, Vector up, uint32_t low,
                                      uint32_t high) {
    Vector level = vector_negate(vector_left(up));
    int level_half = is_in_second_half(level);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        Vector direction = edge_direction(hull_edge(hull, middle));
        // Compare by half plane, and within one by slope. A branch here would be mispredicted.
        bool falls_short =
            2 * (level_half - is_in_second_half(direction)) + (vector_dot(direction, up) < 0) > 0;
        low = falls_short ? middle + 1 : low;
        high = falls_short ? high : middle;
    }
    return low;
}

static inline uint32_t wrapped(const Geometry *hull, uint32_t point) {
    return point < hull->point_count ? point : 0;
}

// Keeps the face if it is the best so far. B's deepest vertex must be from `low` to `high`.
static inline FaceTrial try_face(AxisSearch *search, uint32_t face, uint32_t low, uint32_t high) {
    const PairQuery *query = search->query;
    const Geometry *b = query->b;
    Edge edge = hull_edge(query->a, face);
    Vector outward = vector_negate(vector_left(edge_direction(edge)));
    Vector up = rotation_undo(query->transform.rotation, outward);
    uint32_t vertex =
        b->point_count <= FEW_POINTS ? lowest_of_few(b, up) : lowest_between(b, up, low, high);
    double height = vector_dot(geometry_points(b)[wrapped(b, vertex)], up) +
                    vector_dot(vector_subtract(query->transform.position, edge.from), outward);
    double separation = height / vector_length(outward);
    if (separation > search->best.separation) {
        search->best = (SeparatingAxis){separation, face, wrapped(b, vertex)};
    }
    query->budget->left -= TRIAL_WORK;
    return (FaceTrial){face, vertex, outward};
}

static inline bool lies_between(Vector right, Vector direction, Vector left) {
    return lesser(vector_cross(right, direction), vector_cross(direction, left)) > 0;
}

// Returns an upper bound on the separation of any face between two tried ones that beats both. A
// face separates by no more than any offset from a point of A to a point of B, projected on its
// normal. Of the offsets at the two ends, the smaller projection peaks where the two are equal, or
// where the normal is parallel to one of them.
static double run_bound(const PairQuery *query, const FaceTrial *first, const FaceTrial *last) {
    if (vector_cross(first->outward, last->outward) <= 0) {
        return INFINITY; // the normals span half a turn or more
    }
    const Geometry *b = query->b;
    Edge of_a = {geometry_points(query->a)[first->face + 1], geometry_points(query->a)[last->face]};
    Edge of_b = {geometry_points(b)[wrapped(b, first->vertex)],
                 geometry_points(b)[wrapped(b, last->vertex)]};
    Vector chord = vector_subtract(rotation_apply(query->transform.rotation, edge_direction(of_b)),
                                   edge_direction(of_a));
    Vector start = vector_subtract(transform_apply(query->transform, of_b.from), of_a.from);
    Vector end = vector_add(start, chord);
    Vector across = vector_left(chord);
    if (lies_between(first->outward, start, across)) {
        return vector_length(start);
    }
    if (lies_between(across, end, last->outward)) {
        return vector_length(end);
    }
    return vector_dot(start, across) / vector_length(across);
}

// Tries the faces between two tried ones, the more promising half first.
static void search_run(AxisSearch *search, const FaceTrial *first, const FaceTrial *last,
                       double bound) {
    if (bound <= search->best.separation || search->best.separation > search->enough) {
        return;
    }
    bool is_narrowed = bound < INFINITY && first->vertex <= last->vertex;
    FaceTrial middle =
        try_face(search, (first->face + last->face) / 2, is_narrowed ? first->vertex : 0,
                 is_narrowed ? last->vertex : search->query->b->point_count);
    const FaceTrial *ends[] = {first, &middle, last};
    double bounds[2];
    for (int half = 0; half < 2; half++) {
        bool is_empty = ends[half]->face + 1 == ends[half + 1]->face;
        bounds[half] = is_empty ? -INFINITY : run_bound(search->query, ends[half], ends[half + 1]);
    }
    int better = bounds[1] > bounds[0];
    search_run(search, ends[better], ends[better + 1], bounds[better]);
    search_run(search, ends[!better], ends[!better + 1], bounds[!better]);
}

// Returns the best of A's faces, or the first that separates by more than `enough`. If none beats
// `least`, the result holds only that separation. It charges the budget but always finishes.
static SeparatingAxis find_best_axis(const PairQuery *query, double least, double enough) {
    AxisSearch search = {query, enough, {least, 0, 0}};
    uint32_t faces = query->a->point_count;
    uint32_t vertices = query->b->point_count;
    if (faces > FEW_FACES) {
        FaceTrial first = try_face(&search, 0, 0, vertices);
        FaceTrial last = try_face(&search, faces - 1, 0, vertices);
        search_run(&search, &first, &last, INFINITY);
        return search.best;
    }
    for (uint32_t face = 0; face < faces && search.best.separation <= enough; face++) {
        try_face(&search, face, 0, vertices);
    }
    return search.best;
}

// Measures from the best face to the other hull. The `incident` edge is the flatter of the two
// edges at that hull's deepest vertex, and starts there.
static Separation face_separation(Edge face, Vector normal, Edge incident, double slack) {
    double separation = vector_dot(vector_subtract(incident.from, face.from), normal);
    Vector deepest = incident.from;
    EdgeOverlap overlap = edges_overlap(face, incident, slack);
    double fraction = edge_fraction(face, deepest);
    double rise = vector_dot(vector_subtract(overlap.middle, deepest), normal);
    if (overlap.length > 0 && rise <= slack) {
        deepest = overlap.middle;
    } else if ((fraction == 0 || fraction == 1) && separation >= -slack_noise(slack)) {
        Separation corners = edges_separation(face, incident, slack_noise(slack));
        corners.normal = corners.gap > slack_noise(slack) ? corners.normal : normal;
        return corners;
    }
    return (Separation){vector_add_scaled(deepest, normal, -separation / 2), normal, separation};
}

static Separation axis_separation(const Geometry *hull, const Geometry *other, Transform transform,
                                  SeparatingAxis axis) {
    Edge face = hull_edge(hull, axis.face);
    Vector normal = edge_outward(face);
    uint32_t before = (axis.vertex > 0 ? axis.vertex : other->point_count) - 1;
    Edge forward = hull_edge(other, axis.vertex);
    Edge backward = {forward.from, geometry_points(other)[before]};
    // Slopes are compared in the edges' own frame, since moving a tiny edge may round it to a
    // point.
    Vector own_normal = rotation_undo(transform.rotation, normal);
    double forward_slope = fabs(vector_cross(edge_outward(forward), own_normal));
    double backward_slope = fabs(vector_cross(edge_outward(backward), own_normal));
    Edge incident = edge_placed(transform, forward_slope <= backward_slope ? forward : backward);
    return face_separation(face, normal, incident, pair_slack(hull, other));
}

// Measures the hulls without their radii. If the best separation is not between `least` and
// `enough`, only the gap is set, to a value on the same side of that range.
static Separation core_separation(const PairQuery *query, double least, double enough) {
    assert(query->a->point_count > 1 && query->b->point_count > 1);
    const Geometry *a = query->a;
    const Geometry *b = query->b;
    SeparatingAxis of_a = find_best_axis(query, least, enough);
    if (of_a.separation > enough) {
        return (Separation){.gap = of_a.separation};
    }
    PairQuery swapped = {
        .a = b, .b = a, .transform = transform_inverse(query->transform), .budget = query->budget};
    SeparatingAxis of_b = find_best_axis(&swapped, of_a.separation, enough);
    if (of_b.separation > enough || of_b.separation == least) {
        return (Separation){.gap = of_b.separation};
    }
    if (of_a.separation == of_b.separation) {
        return axis_separation(a, b, query->transform, of_a);
    }
    return separation_placed(query->transform,
                             separation_reversed(axis_separation(b, a, swapped.transform, of_b)));
}

bool sat_within(const PairQuery *query, double distance) {
    double range = distance + query->a->radius + query->b->radius;
    double overlapping = -pair_slack(query->a, query->b);
    return core_separation(query, overlapping, range).gap <= range;
}

Separation sat_measure(const PairQuery *query) {
    return separation_thickened(core_separation(query, -INFINITY, INFINITY), query->a->radius,
                                query->b->radius);
}
