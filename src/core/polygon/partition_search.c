// Finds candidate crossings by binary space partitioning (BSP). Cells are split along an axis where
// that works, and otherwise along one of their own edges. The second kind of split handles shapes
// such as spiky stars, in which the bounding boxes of all the edges overlap.
#include "core/polygon/partition_search.h"

#include <assert.h>

enum { SMALL_CELL = 24, MEDIUM_CELL = 80, SAMPLES = 16, MOST_POOR_SPLITS = 6, MOST_DEPTH = 64 };
enum { SPLIT_WORK = 9, CHOICE_WORK = 60, BOX_WORK = 2, CANDIDATE_WORK = 10 };

// This margin, in lattice steps, is far above the rounding error of a split and far below any weld
// distance.
#define EDGE_MARGIN 1e-3

// A vertex, or the part of an edge that lies in one cell.
typedef struct {
    Vector from;
    Vector to;
    uint32_t index;
    bool is_vertex;
    bool is_unchecked;
} Fragment;

// The line of points whose dot product with `normal` is `offset`.
typedef struct {
    Vector normal;
    double offset;
} SplitLine;

// A cell owns the fragments from `first` to the top of the stack.
typedef struct {
    size_t first;
    int depth;
    int poor_splits;
} BspCell;

typedef struct {
    ARRAY(Fragment) stack;
    CrossingVisitor visitor;
    BuildBudget *budget;
    double vertex_margin;
} CrossingSearch;

static double margin_of(const CrossingSearch *search, const Fragment *fragment) {
    return fragment->is_vertex ? search->vertex_margin : EDGE_MARGIN;
}

static double height_over(SplitLine line, Vector point) {
    return vector_dot(line.normal, point) - line.offset;
}

// Returns the fraction of the pairs that would still need testing after a split.
static double remaining_fraction(size_t below, size_t above, size_t count) {
    return ((double)below * (double)below + (double)above * (double)above) /
           ((double)count * (double)count);
}

static double score_split(const CrossingSearch *search, const Fragment *const *sample,
                          SplitLine line) {
    size_t below = 0;
    size_t above = 0;
    for (int index = 0; index < SAMPLES; index++) {
        double from = height_over(line, sample[index]->from);
        double to = height_over(line, sample[index]->to);
        double margin = margin_of(search, sample[index]);
        below += lesser(from, to) <= margin;
        above += greater(from, to) >= -margin;
    }
    search->budget->work.left -= CHOICE_WORK;
    return remaining_fraction(below, above, SAMPLES);
}

// Samples the cell's fragments evenly. Returns the mean of their midpoints, and sets `bounds` to
// the bounds of those midpoints.
static Vector take_sample(const CrossingSearch *search, BspCell cell, const Fragment **sample,
                          Bounds *bounds) {
    size_t count = search->stack.count - cell.first;
    assert(count >= SAMPLES);
    size_t shift = (size_t)cell.depth * 7 % (count / SAMPLES);
    Vector sum = {0, 0};
    *bounds = bounds_empty();
    for (size_t index = 0; index < SAMPLES; index++) {
        sample[index] = &search->stack.items[cell.first + index * count / SAMPLES + shift];
        Vector middle = vector_midpoint(sample[index]->from, sample[index]->to);
        *bounds = bounds_include(*bounds, middle);
        sum = vector_add(sum, middle);
    }
    return vector_scale(sum, 1.0 / SAMPLES);
}

// Tries the two axes, then the sampled edges, until a split is good enough. Returns the estimated
// fraction of pairs that the best one leaves.
static double choose_split(const CrossingSearch *search, BspCell cell, SplitLine *best) {
    const Fragment *sample[SAMPLES];
    Bounds bounds;
    Vector mean = take_sample(search, cell, sample, &bounds);
    Vector extent = bounds_extent(bounds);
    Vector axis = extent.x > extent.y ? (Vector){1, 0} : (Vector){0, 1};
    *best = (SplitLine){axis, vector_dot(axis, mean)};
    double least = score_split(search, sample, *best);
    for (int index = -1; index < SAMPLES && least > 0.66; index++) {
        SplitLine line = {vector_left(axis), vector_dot(vector_left(axis), mean)};
        if (index >= 0) {
            const Fragment *fragment = sample[(index * 5 + 4) % SAMPLES];
            if (fragment->is_vertex) {
                continue;
            }
            Vector along = vector_subtract(fragment->to, fragment->from);
            line.normal = vector_unit(vector_left(along), axis);
            line.offset = vector_dot(line.normal, fragment->from);
        }
        double fraction = score_split(search, sample, line);
        *best = fraction < least ? line : *best;
        least = lesser(fraction, least);
    }
    return least;
}

// Returns the part of a fragment that lies at or below height zero, given the heights of its ends.
static Fragment trimmed(Fragment fragment, double from, double to) {
    if (from > 0 || to > 0) {
        Vector along = vector_subtract(fragment.to, fragment.from);
        Vector cut = vector_add_scaled(fragment.from, along, from / (from - to));
        *(from > 0 ? &fragment.from : &fragment.to) = cut;
    }
    return fragment;
}

// Splits a cell. The fragments below the line stay at the start of the cell and end at the returned
// index. Those above the line are pushed onto the stack.
static size_t split_cell(CrossingSearch *search, BspCell cell, SplitLine line) {
    size_t end = search->stack.count;
    size_t kept = cell.first;
    for (size_t index = cell.first; index < end; index++) {
        Fragment fragment = search->stack.items[index];
        double from = height_over(line, fragment.from);
        double to = height_over(line, fragment.to);
        double margin = margin_of(search, &fragment);
        if (lesser(from, to) <= margin) {
            search->stack.items[kept++] = trimmed(fragment, from - margin, to - margin);
        }
        if (greater(from, to) >= -margin) {
            ARRAY_APPEND(&search->stack, trimmed(fragment, -from - margin, -to - margin));
        }
    }
    return kept;
}

static bool report(const CrossingSearch *search, const Fragment *edge, const Fragment *other) {
    const CrossingVisitor *visitor = &search->visitor;
    search->budget->work.left -= CANDIDATE_WORK;
    return (other->is_vertex ? visitor->edge_and_vertex
                             : visitor->two_edges)(visitor->context, edge->index, other->index);
}

// Tests every pair in a cell by bounding box, overwriting each fragment with its box. It relies on
// edges coming before vertices in every cell.
static bool try_all_pairs(CrossingSearch *search, BspCell cell) {
    Fragment *end = search->stack.items + search->stack.count;
    for (Fragment *fragment = search->stack.items + cell.first; fragment < end; fragment++) {
        Bounds box = bounds_include((Bounds){fragment->from, fragment->from}, fragment->to);
        box = bounds_grow(box, margin_of(search, fragment));
        fragment->from = box.low;
        fragment->to = box.high;
    }
    for (Fragment *edge = search->stack.items + cell.first; edge < end && !edge->is_vertex;
         edge++) {
        if (!budget_spend(search->budget, (uint64_t)(end - edge) * BOX_WORK)) {
            return false;
        }
        for (const Fragment *other = edge + 1; other < end; other++) {
            double apart_x = greater(edge->from.x - other->to.x, other->from.x - edge->to.x);
            double apart_y = greater(edge->from.y - other->to.y, other->from.y - edge->to.y);
            if (greater(apart_x, apart_y) <= 0 && (edge->is_unchecked || other->is_unchecked) &&
                !report(search, edge, other)) {
                return false;
            }
        }
    }
    return true;
}

static bool needs_search(const CrossingSearch *search, BspCell cell) {
    for (size_t index = cell.first; index < search->stack.count; index++) {
        if (search->stack.items[index].is_unchecked) {
            return !search->stack.items[cell.first].is_vertex;
        }
    }
    return false;
}

static bool search_cell(CrossingSearch *search, BspCell cell) {
    if (!needs_search(search, cell)) {
        return true;
    }
    size_t end = search->stack.count;
    size_t count = end - cell.first;
    SplitLine line;
    if (count <= SMALL_CELL || cell.poor_splits == MOST_POOR_SPLITS || cell.depth == MOST_DEPTH ||
        (choose_split(search, cell, &line) > 0.8 && count <= MEDIUM_CELL)) {
        return try_all_pairs(search, cell);
    }
    if (!budget_spend(search->budget, count * SPLIT_WORK) ||
        !budget_allocated(search->budget, ARRAY_RESERVE(&search->stack, end + count))) {
        return false;
    }
    size_t below_end = split_cell(search, cell, line);
    double fraction = remaining_fraction(below_end - cell.first, search->stack.count - end, count);
    cell.poor_splits += fraction > 0.97;
    cell.depth++;
    if (!search_cell(search, (BspCell){end, cell.depth, cell.poor_splits})) {
        return false;
    }
    search->stack.count = below_end;
    return search_cell(search, cell);
}

// Pushes the edges with both ends trimmed, so that edges which share a vertex can be separated. A
// crossing in a trimmed part is still found, as a vertex that lies close to the other edge.
static void push_edges(CrossingSearch *search, const PlanarGraph *graph, Fragment *vertices) {
    for (uint32_t index = 0; index < graph->edges.count; index++) {
        GraphEdge edge = graph->edges.items[index];
        if (!graph_edge_is_noded(edge)) {
            continue;
        }
        Fragment *from = &vertices[edge.from];
        Fragment *to = &vertices[edge.to];
        Vector along = vector_subtract(to->from, from->from);
        Vector tip = vector_scale(along, 0.4 * graph->weld / vector_length(along));
        ARRAY_APPEND(&search->stack,
                     (Fragment){vector_add(from->from, tip), vector_subtract(to->from, tip), index,
                                false, edge.is_unchecked});
        from->is_vertex = true;
        to->is_vertex = true;
        from->is_unchecked |= edge.is_unchecked;
        to->is_unchecked |= edge.is_unchecked;
    }
}

// Pushes the edges, then the vertices. `is_vertex` first marks the vertices that are still in use,
// and the others are left out.
static void push_fragments(CrossingSearch *search, const PlanarGraph *graph) {
    Fragment *vertices = search->stack.items + graph->edges.count;
    for (uint32_t index = 0; index < graph->vertices.count; index++) {
        GraphVertex vertex = graph->vertices.items[index];
        Vector point = lattice_vector(vertex.point);
        vertices[index] = (Fragment){point, point, index, vertex.is_on_polyline, false};
    }
    push_edges(search, graph, vertices);
    for (size_t index = 0; index < graph->vertices.count; index++) {
        if (vertices[index].is_vertex) {
            ARRAY_APPEND(&search->stack, vertices[index]);
        }
    }
}

bool partition_search(const PlanarGraph *graph, CrossingVisitor visitor) {
    CrossingSearch search = {
        .visitor = visitor, .budget = graph->budget, .vertex_margin = 1.25 * graph->weld};
    size_t count = graph->edges.count + graph->vertices.count;
    assert(count > 0);
    if (!budget_spend(graph->budget, 2 * count * SPLIT_WORK) ||
        !budget_allocated(graph->budget, ARRAY_RESERVE(&search.stack, count))) {
        return false;
    }
    push_fragments(&search, graph);
    bool searched = search_cell(&search, (BspCell){0});
    ARRAY_FREE(&search.stack);
    return searched;
}
