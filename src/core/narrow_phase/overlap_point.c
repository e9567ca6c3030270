// Finds a point that two overlapping shapes share. It tries a few candidates in order of
// preference, and tests each by its signed distance to both shapes.
#include "core/narrow_phase/pair.h"

#include "core/narrow_phase/concave_distance.h"
#include "core/narrow_phase/dispatch.h"

// A search among the candidates. Its points are in the frame of A.
typedef struct {
    const Geometry *a;
    const Geometry *b;
    OutlinePair outlines;
    double tolerance;
    Vector best;
    double excess; // how far `best` lies outside the further shape
} SharedPointSearch;

typedef struct {
    Vector sum;
    double count;
} PointMean;

// The point is in the geometry's own frame, and the result is negative inside.
static inline double signed_distance(const Geometry *geometry, Vector point) {
    if (geometry->form == FORM_BOX) {
        return box_point_separation(geometry->bounds.high, point).gap;
    }
    if (geometry_is_disc(geometry)) {
        return vector_length(vector_subtract(point, geometry_points(geometry)[0])) -
               geometry->radius;
    }
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(geometry, &storage);
    return edge_tree_closest(outline, point, &(WorkBudget){0}).distance - geometry->radius;
}

static double distance_to_b(const SharedPointSearch *search, Vector point) {
    return signed_distance(search->b, transform_undo(search->outlines.transform, point));
}

// Keeps the candidate if it is the best so far, and returns whether it lies in both shapes.
static bool try_point(SharedPointSearch *search, Vector point) {
    double excess = greater(signed_distance(search->a, point), distance_to_b(search, point));
    if (excess < search->excess) {
        search->best = point;
        search->excess = excess;
    }
    return excess <= search->tolerance;
}

// Two convex shapes

static void mean_add(PointMean *mean, Vector point) {
    mean->sum = vector_add(mean->sum, point);
    mean->count++;
}

static void add_leaf_crossings(const OutlinePair *pair, const EdgeNode *a, const EdgeNode *b,
                               PointMean *mean) {
    for (uint32_t of_b = b->first; of_b < b->first + b->count; of_b++) {
        Edge edge = edge_placed(pair->transform, pair->b->edges[of_b]);
        for (uint32_t of_a = a->first; of_a < a->first + a->count; of_a++) {
            Vector crossing;
            if (edges_crossing(pair->a->edges[of_a], edge, &crossing)) {
                mean_add(mean, crossing);
            }
        }
    }
}

// A dual-tree traversal, which descends the node with more edges.
static void add_crossings(const OutlinePair *pair, const EdgeNode *a, const EdgeNode *b,
                          PointMean *mean) {
    Vector gaps = bounds_gaps(a->bounds, bounds_placed(pair->transform, b->bounds));
    if (greater(gaps.x, gaps.y) > pair->slack || !work_budget_spend(pair->budget, 4)) {
        return;
    }
    if (node_is_leaf(a) && node_is_leaf(b)) {
        add_leaf_crossings(pair, a, b, mean);
    } else if (a->count >= b->count) {
        add_crossings(pair, a + 1, b, mean);
        add_crossings(pair, a + a->second_child, b, mean);
    } else {
        add_crossings(pair, a, b + 1, mean);
        add_crossings(pair, a, b + b->second_child, mean);
    }
}

// The corners of a larger hull are left out: those of a flattened curve would outweigh the rest.
static void add_covered_corners(const SharedPointSearch *search, PointMean *mean) {
    const OutlinePair *pair = &search->outlines;
    for (uint32_t index = 0; !geometry_outline(search->a) && index < search->a->point_count;
         index++) {
        Vector corner = geometry_points(search->a)[index];
        if (edge_tree_contains(pair->b, transform_undo(pair->transform, corner), pair->budget)) {
            mean_add(mean, corner);
        }
    }
    for (uint32_t index = 0; !geometry_outline(search->b) && index < search->b->point_count;
         index++) {
        Vector corner = transform_apply(pair->transform, geometry_points(search->b)[index]);
        if (edge_tree_contains(pair->a, corner, pair->budget)) {
            mean_add(mean, corner);
        }
    }
}

// The overlap of two convex cores is convex, so it holds the mean of its corners. If no edges
// cross, one core may hold the other, and a convex shape holds the centre of its own bounds.
static bool try_convex_middle(SharedPointSearch *search) {
    const OutlinePair *pair = &search->outlines;
    PointMean mean = {0};
    add_crossings(pair, pair->a->nodes, pair->b->nodes, &mean);
    add_covered_corners(search, &mean);
    if (mean.count > 0) {
        return try_point(search, vector_scale(mean.sum, 1 / mean.count));
    }
    Vector of_a = bounds_center(search->a->bounds);
    Vector of_b = transform_apply(pair->transform, bounds_center(search->b->bounds));
    return search->a->radius + search->b->radius == 0 &&
           (try_point(search, of_b) || try_point(search, of_a));
}

// Any two shapes

// The measured point lies midway between a point of one outline and the nearest surface of the
// other shape, which it is deepest in.
static bool try_deepest_points(SharedPointSearch *search, Separation measured) {
    return try_point(search,
                     vector_add_scaled(measured.point, measured.normal, measured.gap / 2)) ||
           try_point(search, vector_add_scaled(measured.point, measured.normal, -measured.gap / 2));
}

// Tries a crossing of the two cores or, if there is none, the middle of what the two radii share of
// the shortest way between them.
static bool try_between_cores(SharedPointSearch *search) {
    Separation cores = distance_nearest(&search->outlines);
    double low = greater(cores.gap - search->b->radius, 0);
    double high = lesser(search->a->radius, cores.gap);
    double offset = (low + high - cores.gap) / 2;
    return try_point(search, vector_add_scaled(cores.point, cores.normal, offset));
}

// If no edges cross, some chain lies wholly inside the other shape.
static bool try_chains(SharedPointSearch *search, const Outline *outline, Transform transform) {
    WorkBudget *budget = search->outlines.budget;
    for (uint32_t chain = 0; chain < outline->chain_count && work_budget_spend(budget, 200);
         chain++) {
        Vector start = outline->edges[outline->chains[chain].first].from;
        if (try_point(search, transform_apply(transform, start))) {
            return true;
        }
    }
    return false;
}

static void find_shared_point(SharedPointSearch *search, Separation measured) {
    const OutlinePair *pair = &search->outlines;
    bool found = false;
    if (geometry_is_disc(search->b)) {
        found = try_chains(search, pair->b, pair->transform);
    } else if (geometry_is_hull(search->a)) {
        found = try_convex_middle(search);
    } else {
        found = try_deepest_points(search, measured);
    }
    if (!found && !try_between_cores(search) && !try_chains(search, pair->b, pair->transform)) {
        try_chains(search, pair->a, (Transform){{0, 0}, {1, 0}});
    }
}

// Returns how much of the way to go from a point outside a shape to one inside it. Signed distance
// to a convex shape is convex, so half of this share would already reach the shape.
static double share_to_enter(double outside, double inside, double tolerance) {
    return outside > tolerance ? lesser(2 * outside / (outside + greater(-inside, 0)), 1) : 0;
}

// A point that has only just left a shape goes only part of the way, so that it does not jump.
static Vector ease_toward_best(SharedPointSearch *search, Vector start) {
    Vector best = search->best;
    double share = greater(share_to_enter(signed_distance(search->a, start),
                                          signed_distance(search->a, best), search->tolerance),
                           share_to_enter(distance_to_b(search, start), distance_to_b(search, best),
                                          search->tolerance));
    Vector eased = edge_point((Edge){start, best}, share);
    return share < 1 && try_point(search, eased) ? eased : best;
}

// The shapes are in canonical order, and are placed so that the measured point is the origin.
static Vector shared_point(const Placed *a, const Placed *b, Vector normal, double gap,
                           double tolerance) {
    EdgeTreeStorage storage[2];
    WorkBudget budget = work_budget_for(a->geometry, b->geometry);
    Separation measured = separation_placed(transform_inverse(a->transform),
                                            (Separation){.normal = normal, .gap = gap});
    OutlinePair outlines = {edge_tree_of(a->geometry, &storage[0]),
                            edge_tree_of(b->geometry, &storage[1]),
                            transform_relative(a->transform, b->transform),
                            pair_slack(a->geometry, b->geometry), &budget};
    SharedPointSearch search = {a->geometry, b->geometry,    outlines,
                                tolerance,   measured.point, INFINITY};
    find_shared_point(&search, measured);
    return transform_apply(a->transform, ease_toward_best(&search, measured.point));
}

// A binary search in the fan of triangles round the hull's first point, which needs no outline.
static bool large_hull_contains(const Geometry *hull, Vector point) {
    const Vector *points = geometry_points(hull);
    Vector offset = vector_subtract(point, points[0]);
    uint32_t low = 0;
    uint32_t high = hull->point_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        bool is_left = vector_cross(vector_subtract(points[middle], points[0]), offset) >= 0;
        low = is_left ? middle : low;
        high = is_left ? high : middle;
    }
    return low > 0 && high < hull->point_count &&
           vector_cross(vector_subtract(points[high], points[low]),
                        vector_subtract(point, points[low])) >= 0;
}

static inline bool covers_origin(const Placed *shape, double tolerance) {
    const Geometry *geometry = shape->geometry;
    Vector origin = transform_undo(shape->transform, (Vector){0, 0});
    return (geometry->point_count > SMALL_HULL && large_hull_contains(geometry, origin)) ||
           signed_distance(geometry, origin) <= tolerance;
}

void overlap_point_correct(Placed a, Placed b, const Torus *torus, ContactPoint *contact) {
    if (contact->gap > 0) {
        return;
    }
    bool is_in_order = dispatch_goes_first(&a, &b);
    // The arms belong to the periodic copies that touch, so no seam lies between these two.
    a.transform.position = vector_negate(contact->arm_a);
    b.transform.position = vector_negate(contact->arm_b);
    double tolerance = pair_slack(a.geometry, b.geometry) + a.geometry->error + b.geometry->error;
    if (covers_origin(&a, tolerance) && covers_origin(&b, tolerance)) {
        return;
    }
    Vector shift =
        is_in_order ? shared_point(&a, &b, contact->normal, contact->gap, tolerance)
                    : shared_point(&b, &a, vector_negate(contact->normal), contact->gap, tolerance);
    contact->point = torus_wrap(torus, vector_add(contact->point, shift));
    contact->arm_a = vector_add(contact->arm_a, shift);
    contact->arm_b = vector_add(contact->arm_b, shift);
}
