// Plane sweep. The edges that the sweep line crosses are kept in a sorted array and found by binary
// search. The graph is noded, so their order never changes between events.
#include "core/polygon/sweep_line.h"

#include "core/base/sort.h"

#include <assert.h>
#include <string.h>

enum { EVENT_WORK = 180, EDGES_MOVED_PER_WORK = 8 };

typedef struct {
    uint64_t key;
    uint32_t vertex;
} SortedVertex;

typedef struct {
    uint32_t first_starting; // The head of a list that continues through `next_starting`.
    uint32_t ending_count;
} VertexEdges;

typedef struct {
    const PlanarGraph *graph;
    ARRAY(SortedVertex) order;
    ARRAY(VertexEdges) vertex_edges;
    ARRAY(uint32_t) next_starting;
    ARRAY(uint32_t) starting;
    ARRAY(uint32_t) active; // The edges that the sweep line crosses, from bottom to top.
} SweepLine;

static bool key_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const SortedVertex *)a)->key < ((const SortedVertex *)b)->key;
}

static bool passes_under(const PlanarGraph *graph, uint32_t index, uint32_t vertex) {
    GraphEdge edge = graph->edges.items[index];
    return lattice_side(graph_point(graph, edge.from), graph_point(graph, edge.to),
                        graph_point(graph, vertex)) > 0;
}

static bool starts_lower(const void *a, const void *b, const void *context) {
    const PlanarGraph *graph = context;
    return passes_under(graph, *(const uint32_t *)a, graph->edges.items[*(const uint32_t *)b].to);
}

static bool reserve(SweepLine *sweep) {
    size_t vertices = sweep->graph->vertices.count + 1;
    size_t edges = sweep->graph->edges.count + 1;
    return ARRAY_RESERVE(&sweep->order, vertices) &&
           ARRAY_RESERVE(&sweep->vertex_edges, vertices) &&
           ARRAY_RESERVE(&sweep->next_starting, edges) && ARRAY_RESERVE(&sweep->starting, edges) &&
           ARRAY_RESERVE(&sweep->active, edges);
}

static void prepare(SweepLine *sweep) {
    const PlanarGraph *graph = sweep->graph;
    VertexEdges *vertex_edges = sweep->vertex_edges.items;
    for (uint32_t vertex = 0; vertex < graph->vertices.count; vertex++) {
        vertex_edges[vertex] = (VertexEdges){NO_INDEX, 0};
        ARRAY_APPEND(&sweep->order,
                     (SortedVertex){lattice_sort_key(graph_point(graph, vertex)), vertex});
    }
    for (uint32_t index = 0; index < graph->edges.count; index++) {
        GraphEdge edge = graph->edges.items[index];
        if (graph_edge_is_live(edge)) {
            sweep->next_starting.items[index] = vertex_edges[edge.from].first_starting;
            vertex_edges[edge.from].first_starting = index;
            vertex_edges[edge.to].ending_count++;
        }
    }
    sort_items(sweep->order.items, sweep->order.count, sizeof(SortedVertex), key_precedes, NULL);
}

static size_t count_under(const SweepLine *sweep, uint32_t vertex) {
    size_t low = 0;
    size_t high = sweep->active.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (passes_under(sweep->graph, sweep->active.items[middle], vertex)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void list_starting(SweepLine *sweep, uint32_t vertex) {
    sweep->starting.count = 0;
    for (uint32_t edge = sweep->vertex_edges.items[vertex].first_starting; edge != NO_INDEX;
         edge = sweep->next_starting.items[edge]) {
        ARRAY_APPEND(&sweep->starting, edge);
    }
    sort_items(sweep->starting.items, sweep->starting.count, sizeof(uint32_t), starts_lower,
               sweep->graph);
}

static bool handle_event(SweepLine *sweep, uint32_t vertex, SweepVisitor visit, void *context) {
    list_starting(sweep, vertex);
    size_t under = count_under(sweep, vertex);
    uint32_t *here = sweep->active.items + under;
    SweepEvent event = {.vertex = vertex,
                        .edge_below = under > 0 ? here[-1] : NO_INDEX,
                        .ending = here,
                        .starting = sweep->starting.items,
                        .ending_count = sweep->vertex_edges.items[vertex].ending_count,
                        .starting_count = sweep->starting.count};
    assert(under + event.ending_count <= sweep->active.count);
    if (!visit(context, &event)) {
        return false;
    }
    size_t over = sweep->active.count - under - event.ending_count;
    size_t moved = event.starting_count != event.ending_count ? over : 0;
    memmove(here + event.starting_count, here + event.ending_count, moved * sizeof *here);
    memcpy(here, event.starting, event.starting_count * sizeof *here);
    sweep->active.count = under + event.starting_count + over;
    return budget_spend(sweep->graph->budget, moved / EDGES_MOVED_PER_WORK);
}

bool sweep_line_run(const PlanarGraph *graph, SweepVisitor visit, void *context) {
    SweepLine sweep = {.graph = graph};
    bool swept = budget_spend(graph->budget, graph->vertices.count * EVENT_WORK) &&
                 budget_allocated(graph->budget, reserve(&sweep));
    if (swept) {
        prepare(&sweep);
    }
    for (size_t index = 0; swept && index < sweep.order.count; index++) {
        swept = handle_event(&sweep, sweep.order.items[index].vertex, visit, context);
    }
    assert(!swept || sweep.active.count == 0);
    ARRAY_FREE(&sweep.order);
    ARRAY_FREE(&sweep.vertex_edges);
    ARRAY_FREE(&sweep.next_starting);
    ARRAY_FREE(&sweep.starting);
    ARRAY_FREE(&sweep.active);
    return swept;
}
