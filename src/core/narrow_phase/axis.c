#include "core/narrow_phase/axis.h"

enum {
    FEW_POINTS = 12, // up to which trying every vertex beats bisecting
    FEW_FACES = 16,  // and trying every face beats bounding runs of them
    TRIAL_WORK = 2
};

typedef struct {
    const PairQuery *query;
    double enough;
    SeparatingAxis best;
} Search;

// A face of A that has been tried.
typedef struct {
    uint32_t face;
    uint32_t vertex; // B's deepest, where B's point count stands for 0 after a full turn
    Vector outward;  // of any length
} Trial;

static inline uint32_t lowest_of_few(const Geometry *hull, Vector up) {
    uint32_t lowest = 0;
    double least = INFINITY;
    for (uint32_t point = 0; point < hull->point_count; point++) {
        double height = vector_dot(hull->points[point], up);
        lowest = height < least ? point : lowest;
        least = lesser(height, least);
    }
    return lowest;
}

// Whether the direction is half a turn or more to the left of +x.
static inline int is_in_second_half(Vector direction) {
    return (direction.y != 0 ? direction.y : direction.x) < 0;
}

// A hull's edges head ever further left, from +x through one full turn. Its lowest point starts the
// first that has turned as far as the level, and is known to be from `low` to `high`.
static inline uint32_t lowest_between(const Geometry *hull, Vector up, uint32_t low,
                                      uint32_t high) {
    Vector level = vector_negate(vector_left(up));
    int level_half = is_in_second_half(level);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        Vector direction = edge_direction(hull_edge(hull, middle));
        // The half decides, and within one half the slope does. A branch would be mispredicted.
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

// Keeps the face if it is the best so far. B's deepest vertex is from `low` to `high`.
static inline Trial try_face(Search *search, uint32_t face, uint32_t low, uint32_t high) {
    const PairQuery *query = search->query;
    const Geometry *b = query->b;
    Edge edge = hull_edge(query->a, face);
    Vector outward = vector_negate(vector_left(edge_direction(edge)));
    Vector up = rotation_undo(query->transform.rotation, outward);
    uint32_t vertex =
        b->point_count <= FEW_POINTS ? lowest_of_few(b, up) : lowest_between(b, up, low, high);
    double height = vector_dot(b->points[wrapped(b, vertex)], up) +
                    vector_dot(vector_subtract(query->transform.position, edge.from), outward);
    double separation = height / vector_length(outward);
    if (separation > search->best.separation) {
        search->best = (SeparatingAxis){separation, face, wrapped(b, vertex)};
    }
    query->budget->left -= TRIAL_WORK;
    return (Trial){face, vertex, outward};
}

static inline bool lies_between(Vector right, Vector direction, Vector left) {
    return lesser(vector_cross(right, direction), vector_cross(direction, left)) > 0;
}

// The most by which a face between two tried ones can separate, if it beats them both. None does
// better than an offset from a point of A to a point of B reaches along its normal. Of the offsets
// at the two ends, the lesser reach peaks where they are equal, or straight along one of them.
static double run_bound(const PairQuery *query, const Trial *first, const Trial *last) {
    if (vector_cross(first->outward, last->outward) <= 0) {
        return INFINITY; // half a turn or more
    }
    const Geometry *b = query->b;
    Edge of_a = {query->a->points[first->face + 1], query->a->points[last->face]};
    Edge of_b = {b->points[wrapped(b, first->vertex)], b->points[wrapped(b, last->vertex)]};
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
static void search_run(Search *search, const Trial *first, const Trial *last, double bound) {
    if (bound <= search->best.separation || search->best.separation > search->enough) {
        return;
    }
    bool is_narrowed = bound < INFINITY && first->vertex <= last->vertex;
    Trial middle = try_face(search, (first->face + last->face) / 2, is_narrowed ? first->vertex : 0,
                            is_narrowed ? last->vertex : search->query->b->point_count);
    const Trial *ends[] = {first, &middle, last};
    double bounds[2];
    for (int half = 0; half < 2; half++) {
        bool is_empty = ends[half]->face + 1 == ends[half + 1]->face;
        bounds[half] = is_empty ? -INFINITY : run_bound(search->query, ends[half], ends[half + 1]);
    }
    int better = bounds[1] > bounds[0];
    search_run(search, ends[better], ends[better + 1], bounds[better]);
    search_run(search, ends[!better], ends[!better + 1], bounds[!better]);
}

SeparatingAxis axis_find(const PairQuery *query, double least, double enough) {
    Search search = {query, enough, {least, 0, 0}};
    uint32_t faces = query->a->point_count;
    uint32_t vertices = query->b->point_count;
    if (faces > FEW_FACES) {
        Trial first = try_face(&search, 0, 0, vertices);
        Trial last = try_face(&search, faces - 1, 0, vertices);
        search_run(&search, &first, &last, INFINITY);
        return search.best;
    }
    for (uint32_t face = 0; face < faces && search.best.separation <= enough; face++) {
        try_face(&search, face, 0, vertices);
    }
    return search.best;
}
