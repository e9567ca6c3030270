// Intersection search over monotone chains. Along a run of edges that keeps to one quadrant of
// directions, no two edges meet, and any stretch has the bounding box of its two ends. Sweep and
// prune pairs the runs, and each pair is then bisected down to its edges.
#include "core/polygon/clearance.h"

#include "core/polygon/box_sweep.h"

#include <string.h>

// All the passes of noding together move an edge by less than this many weld distances and steps.
enum { DRIFT_WELDS = 8, DRIFT_STEPS = 80 };

// Long runs overlap many others, so a run ends at about this many times the size of one cell in a
// grid with a cell for each edge.
enum { RUN_CELLS = 2 };

// Where the runs are more crowded than this, most edges meet others, and the search does not pay.
enum { MOST_TESTS_PER_EDGE = 3, FREE_TESTS = 4096 };

enum { EDGE_WORK = 3, BISECTION_WORK = 6 };

// The edges that start at the points from `first` up to, but not including, `end`.
typedef struct {
    uint32_t first;
    uint32_t end;
} EdgeRange;

typedef struct {
    EdgeRange edges;
    uint32_t contour;
} Run;

// `runs` follows `boxes` in one allocation.
typedef struct {
    const LatticePoint *points;
    bool *is_clear;
    const Contour *contours;
    int32_t margin;
    int64_t longest_run;
    EdgeBox *boxes;
    Run *runs;
    uint32_t run_count;
    BuildBudget *budget;
    EdgeRange shared_contour; // That of the two runs at hand, or empty if they have different ones.
} ClearanceSearch;

static EdgeBox box_of(const ClearanceSearch *search, EdgeRange range) {
    return edge_box(search->points[range.first], search->points[range.end], search->margin);
}

static int quadrant_of(const LatticePoint *edge) {
    return (edge[1].x < edge[0].x) + 2 * (edge[1].y < edge[0].y);
}

// The edges on the two sides of a short one are close to each other.
static bool is_short(const ClearanceSearch *search, const LatticePoint *edge) {
    return lattice_taxicab(edge[0], edge[1]) <= 2 * (int64_t)search->margin;
}

// A short edge is a run of its own.
static uint32_t end_of_run(const ClearanceSearch *search, EdgeRange rest) {
    const LatticePoint *start = search->points + rest.first;
    if (is_short(search, start)) {
        search->is_clear[rest.first] = false;
        return rest.first + 1;
    }
    int quadrant = quadrant_of(start);
    const LatticePoint *edge = start + 1;
    while (edge < search->points + rest.end && quadrant_of(edge) == quadrant &&
           !is_short(search, edge) && lattice_taxicab(*start, edge[1]) <= search->longest_run) {
        edge++;
    }
    return (uint32_t)(edge - search->points);
}

static void add_runs(ClearanceSearch *search, uint32_t index) {
    Contour contour = search->contours[index];
    memset(search->is_clear + contour.first, contour.is_loop, contour.count);
    for (EdgeRange rest = {contour.first, contour.first + contour.count}; rest.first < rest.end;) {
        EdgeRange run = {rest.first, end_of_run(search, rest)};
        search->boxes[search->run_count] = box_of(search, run);
        search->runs[search->run_count++] = (Run){run, index};
        rest.first = run.end;
    }
}

// Tests whether an edge turns back along the one before it, until its end is within the margin.
static bool folds_back(const ClearanceSearch *search, uint32_t before, uint32_t after) {
    const LatticePoint *a = search->points + before;
    const LatticePoint *b = search->points + after;
    int64_t lengths = lattice_taxicab(a[0], a[1]) + lattice_taxicab(b[0], b[1]);
    return lattice_dot(b[0], a[0], b[1]) > 0 &&
           llabs(lattice_side(a[0], a[1], b[1])) <= search->margin * lengths;
}

static uint32_t edge_after(EdgeRange contour, uint32_t edge) {
    return edge + 1 == contour.end ? contour.first : edge + 1;
}

// An edge between two that meet is the side of a loop that may be too thin to survive.
static void test_edges(const ClearanceSearch *search, uint32_t a, uint32_t b) {
    uint32_t after_a = edge_after(search->shared_contour, a);
    uint32_t after_b = edge_after(search->shared_contour, b);
    const LatticePoint *points = search->points;
    bool meet = after_a == b   ? folds_back(search, a, b)
                : after_b == a ? folds_back(search, b, a)
                               : lattice_edges_may_meet(points[a], points[a + 1], points[b],
                                                        points[b + 1], search->margin);
    if (!meet) {
        return;
    }
    search->is_clear[a] = false;
    search->is_clear[b] = false;
    if (edge_after(search->shared_contour, after_a) == b) {
        search->is_clear[after_a] = false;
    }
    if (edge_after(search->shared_contour, after_b) == a) {
        search->is_clear[after_b] = false;
    }
}

// The boxes of the two ranges overlap.
static void bisect(const ClearanceSearch *search, EdgeRange a, EdgeRange b) {
    search->budget->work.left -= BISECTION_WORK;
    bool is_a_longer = a.end - a.first >= b.end - b.first;
    EdgeRange longer = is_a_longer ? a : b;
    EdgeRange shorter = is_a_longer ? b : a;
    if (longer.end - longer.first == 1) {
        test_edges(search, a.first, b.first);
        return;
    }
    uint32_t middle = (longer.first + longer.end) / 2;
    const EdgeRange halves[] = {{longer.first, middle}, {middle, longer.end}};
    EdgeBox box = box_of(search, shorter);
    for (size_t half = 0; half < COUNT_OF(halves); half++) {
        if (edge_boxes_overlap(box_of(search, halves[half]), box)) {
            bisect(search, halves[half], shorter);
        }
    }
}

static bool test_runs(void *context, uint32_t first, uint32_t second) {
    ClearanceSearch *search = context;
    Run a = search->runs[first];
    Run b = search->runs[second];
    Contour contour = search->contours[a.contour];
    search->shared_contour = a.contour == b.contour
                                 ? (EdgeRange){contour.first, contour.first + contour.count}
                                 : (EdgeRange){0, 0};
    bisect(search, a.edges, b.edges);
    return true;
}

bool clearance_mark(LatticePaths *paths, const Lattice *lattice, BuildBudget *budget) {
    size_t count = paths->points.count;
    if (count == 0) {
        return true;
    }
    double size = vector_length(bounds_extent(lattice->window)) / lattice->step;
    ClearanceSearch search = {.points = paths->points.items,
                              .is_clear = paths->is_clear,
                              .contours = paths->list.items,
                              .margin = DRIFT_WELDS * (int32_t)lattice->weld + DRIFT_STEPS,
                              .longest_run = (int64_t)(RUN_CELLS * size / sqrt((double)count)),
                              .boxes = malloc(count * (sizeof(EdgeBox) + sizeof(Run))),
                              .budget = budget};
    if (!search.boxes) {
        return budget_allocated(budget, false);
    }
    search.runs = (Run *)(search.boxes + count);
    for (uint32_t index = 0; index < paths->list.count; index++) {
        add_runs(&search, index);
    }
    BoxSweep sweep = {search.boxes, search.run_count,
                      FREE_TESTS + MOST_TESTS_PER_EDGE * (uint64_t)count, test_runs,
                      .context = &search};
    bool marked = budget_spend(budget, count * EDGE_WORK) && box_sweep_run(&sweep, budget);
    if (sweep.is_too_crowded) {
        memset(paths->is_clear, false, count);
    }
    free(search.boxes);
    return marked;
}
