#include "core/polygon/planar_graph.h"

enum { VERTEX_WORK = 60, LINK_WORK = 40, WELD_TEST_WORK = 4 };

bool graph_reserve(PlanarGraph *mesh, size_t vertex_count, size_t link_count) {
    size_t vertices = mesh->vertices.count + vertex_count;
    size_t links = mesh->links.count + link_count;
    return budget_spend(mesh->budget, vertex_count * VERTEX_WORK + link_count * LINK_WORK) &&
           budget_allocated(mesh->budget, ARRAY_RESERVE(&mesh->vertices, vertices) &&
                                              ARRAY_RESERVE(&mesh->links, links) &&
                                              hash_table_reserve(&mesh->vertex_by_cell, vertices) &&
                                              hash_table_reserve(&mesh->link_by_ends, links));
}

static uint32_t cell_of(const PlanarGraph *mesh, int32_t coordinate) {
    return coordinate > 0 ? (uint32_t)coordinate >> mesh->cell_shift : 0;
}

static uint32_t nearest_vertex(const PlanarGraph *mesh, LatticePoint spot) {
    int32_t reach = (int32_t)mesh->weld;
    int64_t least = (int64_t)(mesh->weld * mesh->weld);
    uint32_t nearest = NO_INDEX;
    for (uint32_t x = cell_of(mesh, spot.x - reach); x <= cell_of(mesh, spot.x + reach); x++) {
        for (uint32_t y = cell_of(mesh, spot.y - reach); y <= cell_of(mesh, spot.y + reach); y++) {
            uint32_t vertex = hash_table_find(&mesh->vertex_by_cell, hash_key(x, y));
            for (; vertex != NO_INDEX; vertex = mesh->vertices.items[vertex].next_in_cell) {
                int64_t square =
                    lattice_dot(spot, graph_point(mesh, vertex), graph_point(mesh, vertex));
                nearest = square <= least ? vertex : nearest;
                least = square <= least ? square : least;
                mesh->budget->work -= WELD_TEST_WORK;
            }
        }
    }
    return nearest;
}

uint32_t graph_vertex(PlanarGraph *mesh, LatticePoint spot) {
    uint32_t vertex = nearest_vertex(mesh, spot);
    if (vertex == NO_INDEX) {
        vertex = (uint32_t)mesh->vertices.count;
        uint64_t cell = hash_key(cell_of(mesh, spot.x), cell_of(mesh, spot.y));
        ARRAY_APPEND(&mesh->vertices,
                     (GraphVertex){spot, hash_table_find(&mesh->vertex_by_cell, cell), false});
        hash_table_put(&mesh->vertex_by_cell, cell, vertex);
    }
    return vertex;
}

void graph_join(PlanarGraph *mesh, uint32_t from, uint32_t to, GraphEdge kind) {
    if (from == to) {
        return;
    }
    bool is_forward = lattice_rank(graph_point(mesh, from)) < lattice_rank(graph_point(mesh, to));
    GraphEdge ends = {.from = is_forward ? from : to, .to = is_forward ? to : from};
    uint64_t key = hash_key(ends.from, ends.to);
    uint32_t index = hash_table_find(&mesh->link_by_ends, key);
    if (index == NO_INDEX) {
        index = (uint32_t)mesh->links.count;
        ARRAY_APPEND(&mesh->links, ends);
        hash_table_put(&mesh->link_by_ends, key, index);
    }
    GraphEdge *link = &mesh->links.items[index];
    link->is_unchecked |= !graph_edge_is_live(*link);
    link->weight += is_forward ? kind.weight : -kind.weight;
    link->is_string |= kind.is_string;
}

static void add_path(PlanarGraph *mesh, const Points *path, bool is_loop) {
    GraphEdge kind = {.weight = is_loop ? 1 : 0, .is_string = !is_loop};
    uint32_t first = NO_INDEX;
    uint32_t last = NO_INDEX;
    for (size_t index = 0; index < path->count; index++) {
        uint32_t vertex = graph_vertex(mesh, lattice_snap(mesh->lattice, path->items[index]));
        mesh->vertices.items[vertex].is_on_string |= !is_loop;
        if (index == 0) {
            first = vertex;
        } else {
            graph_join(mesh, last, vertex, kind);
        }
        last = vertex;
    }
    if (is_loop) {
        graph_join(mesh, last, first, kind);
    }
}

static bool add_stroke(PlanarGraph *mesh, const Vector *points, Contour stroke, Contours *copy) {
    contours_clear(copy);
    bool copied = contours_add_points(copy, points + stroke.first, stroke.count) &&
                  (!stroke.is_loop || lattice_clip(mesh->lattice, &copy->points));
    if (!budget_allocated(mesh->budget, copied) ||
        !graph_reserve(mesh, copy->points.count, copy->points.count)) {
        return false;
    }
    add_path(mesh, &copy->points, stroke.is_loop);
    return true;
}

bool graph_from_contours(PlanarGraph *mesh, const Contours *figure, Lattice *lattice,
                         BuildBudget *budget) {
    *mesh = (PlanarGraph){.lattice = lattice, .budget = budget, .weld = lattice->weld};
    while ((1 << mesh->cell_shift) < 6 * mesh->weld) {
        mesh->cell_shift++;
    }
    Contours copy = {0};
    bool added = true;
    for (size_t index = 0; added && index < figure->strokes.count; index++) {
        added = add_stroke(mesh, figure->points.items, figure->strokes.items[index], &copy);
    }
    contours_free(&copy);
    return added;
}

void graph_free(PlanarGraph *mesh) {
    ARRAY_FREE(&mesh->vertices);
    ARRAY_FREE(&mesh->links);
    hash_table_free(&mesh->vertex_by_cell);
    hash_table_free(&mesh->link_by_ends);
}
