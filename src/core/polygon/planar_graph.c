// Building a planar graph from paths, and sweeping it. Nearby vertices are welded through a spatial
// hash. The edges that the sweep line crosses are kept in a sorted array and found by binary
// search. The graph is noded by then, so their order never changes between events.
#include "core/polygon/planar_graph.h"

#include "core/base/sort.h"
#include "core/polygon/bucket_sort.h"

#include <assert.h>
#include <string.h>

enum { VERTEX_WORK = 35, EDGE_WORK = 10, WELD_TEST_WORK = 4, MERGE_TEST_WORK = 3 };
enum { EVENT_WORK = 100, EDGES_MOVED_PER_WORK = 8 };

// Edges enter and leave the sweep line in pairs, so the others shift by even numbers of places.
enum { MOST_SHIFT = 8 };

enum { LOOKAHEAD = 3 };

// Most points are then further than the weld distance from the sides of their cell.
enum { WELDS_PER_CELL = 12, BUCKETS_PER_VERTEX = 4 };

// A straight part of an edge.
typedef struct {
    LatticePoint from;
    LatticePoint to;
} Segment;

// The edges that end at a vertex.
typedef struct {
    uint32_t count;
    uint32_t place; // Where the last of them was put in the sweep line. It has seldom moved far.
} Ending;

typedef struct {
    const PlanarGraph *graph;
    ARRAY(KeyedIndex) order;
    ARRAY(Ending) endings;  // one for each vertex
    ARRAY(uint32_t) passed; // For each edge, how many of its straight parts are behind the line.
    ARRAY(uint32_t) starting;
    ARRAY(uint32_t) active; // The edges that the sweep line crosses, from bottom to top.
} SweepLine;

static uint32_t cell_of(const PlanarGraph *graph, int32_t coordinate) {
    return coordinate > 0 ? (uint32_t)coordinate >> graph->cell_shift : 0;
}

static uint32_t *bucket_of(const PlanarGraph *graph, uint32_t x, uint32_t y) {
    HashTable sized = {.capacity = graph->buckets.count};
    return &graph->buckets.items[hash_table_home(&sized, hash_key(x, y))];
}

static void link_vertex(const PlanarGraph *graph, uint32_t vertex) {
    LatticePoint point = graph_point(graph, vertex);
    uint32_t *first = bucket_of(graph, cell_of(graph, point.x), cell_of(graph, point.y));
    graph->vertices.items[vertex].next_in_bucket = *first;
    *first = vertex;
}

static bool grow_buckets(PlanarGraph *graph, size_t vertex_count) {
    size_t count = 16;
    while (count < BUCKETS_PER_VERTEX * vertex_count) {
        count *= 2;
    }
    if (!ARRAY_RESERVE(&graph->buckets, count)) {
        return false;
    }
    graph->buckets.count = count;
    memset(graph->buckets.items, 0xFF, count * sizeof(uint32_t));
    for (uint32_t vertex = 0; vertex < graph->vertices.count; vertex++) {
        link_vertex(graph, vertex);
    }
    return true;
}

bool graph_reserve(PlanarGraph *graph, size_t vertex_count, size_t edge_count) {
    size_t vertices = graph->vertices.count + vertex_count;
    bool has_buckets = vertices < graph->buckets.count / 2;
    return budget_spend(graph->budget, vertex_count * VERTEX_WORK + edge_count * EDGE_WORK) &&
           budget_allocated(graph->budget,
                            ARRAY_RESERVE(&graph->vertices, vertices) &&
                                ARRAY_RESERVE(&graph->edges, graph->edges.count + edge_count) &&
                                (has_buckets || grow_buckets(graph, vertices)));
}

static uint32_t nearest_vertex(const PlanarGraph *graph, LatticePoint point) {
    int32_t radius = (int32_t)graph->weld;
    int64_t least = (int64_t)(graph->weld * graph->weld);
    uint32_t nearest = NO_INDEX;
    for (uint32_t x = cell_of(graph, point.x - radius); x <= cell_of(graph, point.x + radius);
         x++) {
        for (uint32_t y = cell_of(graph, point.y - radius); y <= cell_of(graph, point.y + radius);
             y++) {
            uint32_t vertex = *bucket_of(graph, x, y);
            for (; vertex != NO_INDEX; vertex = graph->vertices.items[vertex].next_in_bucket) {
                int64_t square =
                    lattice_dot(point, graph_point(graph, vertex), graph_point(graph, vertex));
                nearest = square <= least ? vertex : nearest;
                least = square <= least ? square : least;
                graph->budget->work.left -= WELD_TEST_WORK;
            }
        }
    }
    return nearest;
}

uint32_t graph_vertex(PlanarGraph *graph, LatticePoint point) {
    uint32_t vertex = nearest_vertex(graph, point);
    if (vertex == NO_INDEX) {
        vertex = (uint32_t)graph->vertices.count;
        ARRAY_APPEND(&graph->vertices, (GraphVertex){point, NO_INDEX, NO_INDEX, NO_INDEX, false});
        link_vertex(graph, vertex);
    }
    return vertex;
}

static GraphEdge *add_edge(PlanarGraph *graph, uint32_t from, uint32_t to) {
    GraphVertex *start = &graph->vertices.items[from];
    GraphVertex *end = &graph->vertices.items[to];
    ARRAY_APPEND(&graph->edges,
                 (GraphEdge){from, to, start->first_starting, .next_ending = end->first_ending});
    start->first_starting = (uint32_t)graph->edges.count - 1;
    end->first_ending = start->first_starting;
    return &graph->edges.items[start->first_starting];
}

// An edge is in the lists of both its ends, so the search stops with the shorter list.
static GraphEdge *straight_edge(PlanarGraph *graph, uint32_t from, uint32_t to) {
    GraphEdge *edges = graph->edges.items;
    uint32_t starting = graph->vertices.items[from].first_starting;
    uint32_t ending = graph->vertices.items[to].first_ending;
    while (starting != NO_INDEX && ending != NO_INDEX) {
        if (edges[starting].to == to && !graph_edge_is_chain(edges[starting])) {
            return &edges[starting];
        }
        if (edges[ending].from == from && !graph_edge_is_chain(edges[ending])) {
            return &edges[ending];
        }
        starting = edges[starting].next_starting;
        ending = edges[ending].next_ending;
        graph->budget->work.left -= MERGE_TEST_WORK;
    }
    return add_edge(graph, from, to);
}

static bool precedes(LatticePoint a, LatticePoint b) {
    return lattice_sort_key(a) < lattice_sort_key(b);
}

void graph_join(PlanarGraph *graph, uint32_t from, uint32_t to, GraphEdge kind) {
    if (from == to) {
        return;
    }
    assert(from < graph->vertices.count && to < graph->vertices.count);
    bool is_forward = precedes(graph_point(graph, from), graph_point(graph, to));
    GraphEdge *edge = straight_edge(graph, is_forward ? from : to, is_forward ? to : from);
    edge->is_unchecked |= kind.is_unchecked;
    edge->weight += is_forward ? kind.weight : -kind.weight;
    edge->is_polyline |= kind.is_polyline;
}

// Returns the index of the point at which the graph's edge from `first` ends.
static uint32_t end_of_edge(const LatticePaths *paths, uint32_t first) {
    const LatticePoint *points = paths->points.items;
    bool is_forward = precedes(points[first], points[first + 1]);
    uint32_t end = first + 1;
    // The point that follows a contour starts no edge, so it is never marked as clear.
    while (paths->is_clear[first] && paths->is_clear[end] &&
           precedes(points[end], points[end + 1]) == is_forward) {
        end++;
    }
    return end;
}

static void add_chain(PlanarGraph *graph, uint32_t from, uint32_t to, uint32_t first,
                      uint32_t last) {
    const LatticePoint *points = graph->path_points;
    assert(lattice_taxicab(graph_point(graph, from), points[first]) == 0 &&
           lattice_taxicab(graph_point(graph, to), points[last]) == 0);
    bool is_forward = precedes(points[first], points[last]);
    GraphEdge *edge = add_edge(graph, is_forward ? from : to, is_forward ? to : from);
    edge->path_from = is_forward ? first : last;
    edge->path_to = is_forward ? last : first;
    edge->weight = is_forward ? 1 : -1;
}

static void add_path(PlanarGraph *graph, const LatticePaths *paths, Contour contour) {
    GraphEdge kind = {
        .weight = contour.is_loop, .is_polyline = !contour.is_loop, .is_unchecked = true};
    uint32_t stop = contour.first + contour.count;
    uint32_t start = graph_vertex(graph, paths->points.items[contour.first]);
    uint32_t from = start;
    for (uint32_t place = contour.first; place < stop;) {
        uint32_t end = end_of_edge(paths, place);
        uint32_t to = end < stop ? graph_vertex(graph, paths->points.items[end])
                                 : (contour.is_loop ? start : from);
        graph->vertices.items[from].is_on_polyline |= kind.is_polyline;
        if (paths->is_clear[place]) {
            add_chain(graph, from, to, place, end);
        } else {
            graph_join(graph, from, to, kind);
        }
        from = to;
        place = end;
    }
}

static size_t count_edges(const LatticePaths *paths) {
    size_t count = 0;
    for (size_t index = 0; index < paths->list.count; index++) {
        Contour contour = paths->list.items[index];
        for (uint32_t place = contour.first; place < contour.first + contour.count; count++) {
            place = end_of_edge(paths, place);
        }
    }
    return count;
}

bool graph_from_paths(PlanarGraph *graph, const LatticePaths *paths, Lattice *lattice,
                      BuildBudget *budget) {
    *graph = (PlanarGraph){paths->points.items, lattice, budget, .weld = lattice->weld};
    SCRATCH_BORROW(budget->scratch, &graph->vertices);
    SCRATCH_BORROW(budget->scratch, &graph->edges);
    SCRATCH_BORROW(budget->scratch, &graph->buckets);
    while ((1 << graph->cell_shift) < WELDS_PER_CELL * graph->weld) {
        graph->cell_shift++;
    }
    size_t count = count_edges(paths);
    bool added = graph_reserve(graph, count, count);
    for (size_t index = 0; added && index < paths->list.count; index++) {
        add_path(graph, paths, paths->list.items[index]);
        added = budget_spend(budget, 0);
    }
    return added;
}

void graph_free(PlanarGraph *graph) {
    SCRATCH_RETURN(graph->budget->scratch, &graph->buckets);
    SCRATCH_RETURN(graph->budget->scratch, &graph->edges);
    SCRATCH_RETURN(graph->budget->scratch, &graph->vertices);
}

// Returns the straight part of an edge that the sweep line has reached.
static Segment segment_of(const SweepLine *sweep, uint32_t index) {
    const PlanarGraph *graph = sweep->graph;
    const GraphEdge *edge = &graph->edges.items[index];
    if (!graph_edge_is_chain(*edge)) {
        return (Segment){graph_point(graph, edge->from), graph_point(graph, edge->to)};
    }
    ptrdiff_t step = edge->path_from < edge->path_to ? 1 : -1;
    const LatticePoint *from =
        graph->path_points + edge->path_from + step * (ptrdiff_t)sweep->passed.items[index];
    return (Segment){from[0], from[step]};
}

// The sweep only moves on, so a chain is followed once from end to end.
static bool passes_under(const SweepLine *sweep, uint32_t edge, LatticePoint point) {
    assert(!precedes(graph_point(sweep->graph, sweep->graph->edges.items[edge].to), point));
    Segment segment = segment_of(sweep, edge);
    while (precedes(segment.to, point)) {
        sweep->passed.items[edge]++;
        segment = segment_of(sweep, edge);
    }
    return lattice_side(segment.from, segment.to, point) > 0;
}

static bool starts_lower(const void *first, const void *second, const void *context) {
    Segment a = segment_of(context, *(const uint32_t *)first);
    return lattice_side(a.from, a.to, segment_of(context, *(const uint32_t *)second).to) > 0;
}

// The vertices are dealt into as many buckets by their x.
static bool sort_vertices(SweepLine *sweep) {
    const PlanarGraph *graph = sweep->graph;
    size_t count = graph->vertices.count;
    int32_t low = INT32_MAX;
    int32_t high = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        int32_t x = graph_point(graph, vertex).x;
        low = x < low ? x : low;
        high = x > high ? x : high;
    }
    Divisions columns = divisions_over(low, high, (uint32_t)count);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        LatticePoint point = graph_point(graph, vertex);
        ARRAY_APPEND(&sweep->order,
                     (KeyedIndex){lattice_sort_key(point), division_of(columns, point.x), vertex});
    }
    return bucket_sort(sweep->order.items, count, count, graph->budget->scratch);
}

static bool prepare(SweepLine *sweep) {
    size_t vertices = sweep->graph->vertices.count;
    size_t edges = sweep->graph->edges.count + 1;
    if (!ARRAY_RESERVE(&sweep->order, vertices) || !ARRAY_RESERVE(&sweep->endings, vertices) ||
        !ARRAY_RESERVE(&sweep->passed, edges) || !ARRAY_RESERVE(&sweep->starting, edges) ||
        !ARRAY_RESERVE(&sweep->active, edges)) {
        return false;
    }
    memset(sweep->endings.items, 0, vertices * sizeof(Ending));
    return sort_vertices(sweep);
}

static size_t count_under(const SweepLine *sweep, LatticePoint point) {
    size_t low = 0;
    for (size_t span = sweep->active.count; span > 0; span /= 2) {
        bool is_under = passes_under(sweep, sweep->active.items[low + span / 2], point);
        low += (span - span / 2) & -(size_t)is_under;
    }
    return low;
}

static bool ends_at(const SweepLine *sweep, size_t place, uint32_t vertex) {
    return place < sweep->active.count &&
           sweep->graph->edges.items[sweep->active.items[place]].to == vertex;
}

// Returns how many of the active edges pass under a vertex.
static size_t find_place(const SweepLine *sweep, uint32_t vertex) {
    Ending ending = sweep->endings.items[vertex];
    for (size_t shift = 0; ending.count > 0 && shift <= MOST_SHIFT; shift += 2) {
        size_t place =
            ending.place + (ends_at(sweep, ending.place + shift, vertex) ? shift : -shift);
        if (ends_at(sweep, place, vertex)) {
            while (ends_at(sweep, place - 1, vertex)) {
                place--;
            }
            return place;
        }
    }
    return count_under(sweep, graph_point(sweep->graph, vertex));
}

static void list_starting(SweepLine *sweep, uint32_t vertex) {
    const PlanarGraph *graph = sweep->graph;
    sweep->starting.count = 0;
    for (uint32_t index = graph->vertices.items[vertex].first_starting; index != NO_INDEX;
         index = graph->edges.items[index].next_starting) {
        GraphEdge edge = graph->edges.items[index];
        if (graph_edge_is_live(edge)) {
            sweep->passed.items[index] = 0;
            ARRAY_APPEND(&sweep->starting, index);
        }
    }
    sort_items(sweep->starting.items, sweep->starting.count, sizeof(uint32_t), starts_lower, sweep);
}

static bool handle_event(SweepLine *sweep, uint32_t vertex, SweepVisitor visit, void *context) {
    list_starting(sweep, vertex);
    size_t under = find_place(sweep, vertex);
    uint32_t *here = sweep->active.items + under;
    SweepEvent event = {.vertex = vertex,
                        .edge_below = under > 0 ? here[-1] : NO_INDEX,
                        .ending = here,
                        .starting = sweep->starting.items,
                        .ending_count = sweep->endings.items[vertex].count,
                        .starting_count = sweep->starting.count};
    assert(under + event.ending_count <= sweep->active.count);
    if (!visit(context, &event)) {
        return false;
    }
    size_t over = sweep->active.count - under - event.ending_count;
    size_t moved = event.starting_count != event.ending_count ? over : 0;
    if (moved > 0) {
        memmove(here + event.starting_count, here + event.ending_count, moved * sizeof *here);
    }
    for (size_t place = 0; place < event.starting_count; place++) {
        here[place] = event.starting[place];
        Ending *ending = &sweep->endings.items[sweep->graph->edges.items[here[place]].to];
        *ending = (Ending){ending->count + 1, (uint32_t)(under + place)};
    }
    sweep->active.count = under + event.starting_count + over;
    return budget_spend(sweep->graph->budget, moved / EDGES_MOVED_PER_WORK);
}

// Events come in no relation to the order of the arrays, so each would wait for memory three times:
// for its vertex, and then for two edges of its list.
__attribute__((always_inline)) static inline void prefetch_events(const SweepLine *sweep,
                                                                  size_t index) {
    if (index + 3 * LOOKAHEAD >= sweep->order.count) {
        return;
    }
    const KeyedIndex *events = &sweep->order.items[index];
    const GraphVertex *vertices = sweep->graph->vertices.items;
    const GraphEdge *edges = sweep->graph->edges.items;
    __builtin_prefetch(&vertices[events[3 * LOOKAHEAD].index]);
    uint32_t first = vertices[events[2 * LOOKAHEAD].index].first_starting;
    __builtin_prefetch(&edges[first == NO_INDEX ? 0 : first]);
    first = vertices[events[LOOKAHEAD].index].first_starting;
    uint32_t second = edges[first == NO_INDEX ? 0 : first].next_starting;
    __builtin_prefetch(&edges[second == NO_INDEX ? 0 : second]);
}

bool graph_sweep(const PlanarGraph *graph, SweepVisitor visit, void *context) {
    if (graph->vertices.count == 0) {
        return true;
    }
    SweepLine sweep = {.graph = graph};
    Scratch *scratch = graph->budget->scratch;
    SCRATCH_BORROW(scratch, &sweep.order);
    SCRATCH_BORROW(scratch, &sweep.endings);
    SCRATCH_BORROW(scratch, &sweep.passed);
    SCRATCH_BORROW(scratch, &sweep.starting);
    SCRATCH_BORROW(scratch, &sweep.active);
    bool swept = budget_spend(graph->budget, graph->vertices.count * EVENT_WORK) &&
                 budget_allocated(graph->budget, prepare(&sweep));
    for (size_t index = 0; swept && index < sweep.order.count; index++) {
        prefetch_events(&sweep, index);
        swept = handle_event(&sweep, sweep.order.items[index].index, visit, context);
    }
    assert(!swept || sweep.active.count == 0);
    SCRATCH_RETURN(scratch, &sweep.active);
    SCRATCH_RETURN(scratch, &sweep.starting);
    SCRATCH_RETURN(scratch, &sweep.passed);
    SCRATCH_RETURN(scratch, &sweep.endings);
    SCRATCH_RETURN(scratch, &sweep.order);
    return swept;
}
