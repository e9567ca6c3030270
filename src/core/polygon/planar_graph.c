// Building a planar graph from contours. Nearby vertices are welded through a spatial hash.
#include "core/polygon/planar_graph.h"

#include <assert.h>

enum { VERTEX_WORK = 60, EDGE_WORK = 40, WELD_TEST_WORK = 4 };

bool graph_reserve(PlanarGraph *graph, size_t vertex_count, size_t edge_count) {
    size_t vertices = graph->vertices.count + vertex_count;
    size_t edges = graph->edges.count + edge_count;
    return budget_spend(graph->budget, vertex_count * VERTEX_WORK + edge_count * EDGE_WORK) &&
           budget_allocated(graph->budget,
                            ARRAY_RESERVE(&graph->vertices, vertices) &&
                                ARRAY_RESERVE(&graph->edges, edges) &&
                                hash_table_reserve(&graph->vertex_by_cell, vertices) &&
                                hash_table_reserve(&graph->edge_by_ends, edges));
}

static uint32_t cell_of(const PlanarGraph *graph, int32_t coordinate) {
    return coordinate > 0 ? (uint32_t)coordinate >> graph->cell_shift : 0;
}

static uint32_t nearest_vertex(const PlanarGraph *graph, LatticePoint point) {
    int32_t radius = (int32_t)graph->weld;
    int64_t least = (int64_t)(graph->weld * graph->weld);
    uint32_t nearest = NO_INDEX;
    for (uint32_t x = cell_of(graph, point.x - radius); x <= cell_of(graph, point.x + radius);
         x++) {
        for (uint32_t y = cell_of(graph, point.y - radius); y <= cell_of(graph, point.y + radius);
             y++) {
            uint32_t vertex = hash_table_find(&graph->vertex_by_cell, hash_key(x, y));
            for (; vertex != NO_INDEX; vertex = graph->vertices.items[vertex].next_in_cell) {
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
        uint64_t cell = hash_key(cell_of(graph, point.x), cell_of(graph, point.y));
        ARRAY_APPEND(&graph->vertices,
                     (GraphVertex){point, hash_table_find(&graph->vertex_by_cell, cell), false});
        hash_table_put(&graph->vertex_by_cell, cell, vertex);
    }
    return vertex;
}

void graph_join(PlanarGraph *graph, uint32_t from, uint32_t to, GraphEdge kind) {
    if (from == to) {
        return;
    }
    assert(from < graph->vertices.count && to < graph->vertices.count);
    bool is_forward =
        lattice_sort_key(graph_point(graph, from)) < lattice_sort_key(graph_point(graph, to));
    GraphEdge ends = {.from = is_forward ? from : to, .to = is_forward ? to : from};
    uint64_t key = hash_key(ends.from, ends.to);
    uint32_t index = hash_table_find(&graph->edge_by_ends, key);
    if (index == NO_INDEX) {
        index = (uint32_t)graph->edges.count;
        ARRAY_APPEND(&graph->edges, ends);
        hash_table_put(&graph->edge_by_ends, key, index);
    }
    GraphEdge *edge = &graph->edges.items[index];
    edge->is_unchecked |= !graph_edge_is_live(*edge);
    edge->weight += is_forward ? kind.weight : -kind.weight;
    edge->is_polyline |= kind.is_polyline;
}

static void add_path(PlanarGraph *graph, const Points *path, bool is_loop) {
    GraphEdge kind = {.weight = is_loop ? 1 : 0, .is_polyline = !is_loop};
    uint32_t first = NO_INDEX;
    uint32_t last = NO_INDEX;
    for (size_t index = 0; index < path->count; index++) {
        uint32_t vertex = graph_vertex(graph, lattice_snap(graph->lattice, path->items[index]));
        graph->vertices.items[vertex].is_on_polyline |= !is_loop;
        if (index == 0) {
            first = vertex;
        } else {
            graph_join(graph, last, vertex, kind);
        }
        last = vertex;
    }
    if (is_loop) {
        graph_join(graph, last, first, kind);
    }
}

static bool add_contour(PlanarGraph *graph, const Vector *points, Contour contour, Contours *copy) {
    contours_clear(copy);
    bool copied = contours_add_points(copy, points + contour.first, contour.count) &&
                  (!contour.is_loop || lattice_clip(graph->lattice, &copy->points));
    if (!budget_allocated(graph->budget, copied) ||
        !graph_reserve(graph, copy->points.count, copy->points.count)) {
        return false;
    }
    add_path(graph, &copy->points, contour.is_loop);
    return true;
}

bool graph_from_contours(PlanarGraph *graph, const Contours *contours, Lattice *lattice,
                         BuildBudget *budget) {
    *graph = (PlanarGraph){.lattice = lattice, .budget = budget, .weld = lattice->weld};
    while ((1 << graph->cell_shift) < 6 * graph->weld) {
        graph->cell_shift++;
    }
    Contours copy = {0};
    bool added = true;
    for (size_t index = 0; added && index < contours->list.count; index++) {
        added = add_contour(graph, contours->points.items, contours->list.items[index], &copy);
    }
    contours_free(&copy);
    return added;
}

void graph_free(PlanarGraph *graph) {
    ARRAY_FREE(&graph->vertices);
    ARRAY_FREE(&graph->edges);
    hash_table_free(&graph->vertex_by_cell);
    hash_table_free(&graph->edge_by_ends);
}
