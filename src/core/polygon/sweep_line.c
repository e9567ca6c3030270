#include "core/polygon/sweep_line.h"

#include "core/base/sort.h"

#include <string.h>

enum { STOP_WORK = 180, LINKS_MOVED_PER_WORK = 8 };

typedef struct {
    uint64_t rank;
    uint32_t vertex;
} Ranked;

typedef struct {
    uint32_t first_starting; // its links are threaded through `next_starting`
    uint32_t ending_count;
} Junction;

typedef struct {
    const PlanarGraph *mesh;
    ARRAY(Ranked) order;
    ARRAY(Junction) junctions;
    ARRAY(uint32_t) next_starting;
    ARRAY(uint32_t) starting;
    ARRAY(uint32_t) crossed; // the links that the line now crosses, from the bottom up
} Scan;

static bool rank_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const Ranked *)a)->rank < ((const Ranked *)b)->rank;
}

static bool passes_under(const PlanarGraph *mesh, uint32_t index, uint32_t vertex) {
    GraphEdge link = mesh->links.items[index];
    return lattice_side(graph_point(mesh, link.from), graph_point(mesh, link.to),
                        graph_point(mesh, vertex)) > 0;
}

static bool starts_lower(const void *a, const void *b, const void *context) {
    const PlanarGraph *mesh = context;
    return passes_under(mesh, *(const uint32_t *)a, mesh->links.items[*(const uint32_t *)b].to);
}

static bool reserve(Scan *scan) {
    size_t vertices = scan->mesh->vertices.count + 1;
    size_t links = scan->mesh->links.count + 1;
    return ARRAY_RESERVE(&scan->order, vertices) && ARRAY_RESERVE(&scan->junctions, vertices) &&
           ARRAY_RESERVE(&scan->next_starting, links) && ARRAY_RESERVE(&scan->starting, links) &&
           ARRAY_RESERVE(&scan->crossed, links);
}

static void prepare(Scan *scan) {
    const PlanarGraph *mesh = scan->mesh;
    Junction *junctions = scan->junctions.items;
    for (uint32_t vertex = 0; vertex < mesh->vertices.count; vertex++) {
        junctions[vertex] = (Junction){NO_INDEX, 0};
        ARRAY_APPEND(&scan->order, (Ranked){lattice_rank(graph_point(mesh, vertex)), vertex});
    }
    for (uint32_t index = 0; index < mesh->links.count; index++) {
        GraphEdge link = mesh->links.items[index];
        if (graph_edge_is_live(link)) {
            scan->next_starting.items[index] = junctions[link.from].first_starting;
            junctions[link.from].first_starting = index;
            junctions[link.to].ending_count++;
        }
    }
    sort_items(scan->order.items, scan->order.count, sizeof(Ranked), rank_precedes, NULL);
}

static size_t count_under(const Scan *scan, uint32_t vertex) {
    size_t low = 0;
    size_t high = scan->crossed.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (passes_under(scan->mesh, scan->crossed.items[middle], vertex)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void list_starting(Scan *scan, uint32_t vertex) {
    scan->starting.count = 0;
    for (uint32_t link = scan->junctions.items[vertex].first_starting; link != NO_INDEX;
         link = scan->next_starting.items[link]) {
        ARRAY_APPEND(&scan->starting, link);
    }
    sort_items(scan->starting.items, scan->starting.count, sizeof(uint32_t), starts_lower,
               scan->mesh);
}

static bool stop_at(Scan *scan, uint32_t vertex, SweepVisitor visit, void *context) {
    list_starting(scan, vertex);
    size_t under = count_under(scan, vertex);
    uint32_t *here = scan->crossed.items + under;
    SweepEvent stop = {.vertex = vertex,
                       .link_below = under > 0 ? here[-1] : NO_INDEX,
                       .ending = here,
                       .starting = scan->starting.items,
                       .ending_count = scan->junctions.items[vertex].ending_count,
                       .starting_count = scan->starting.count};
    if (!visit(context, &stop)) {
        return false;
    }
    size_t over = scan->crossed.count - under - stop.ending_count;
    size_t moved = stop.starting_count != stop.ending_count ? over : 0;
    memmove(here + stop.starting_count, here + stop.ending_count, moved * sizeof *here);
    memcpy(here, stop.starting, stop.starting_count * sizeof *here);
    scan->crossed.count = under + stop.starting_count + over;
    return budget_spend(scan->mesh->budget, moved / LINKS_MOVED_PER_WORK);
}

bool sweep_line_run(const PlanarGraph *mesh, SweepVisitor visit, void *context) {
    Scan scan = {.mesh = mesh};
    bool scanned = budget_spend(mesh->budget, mesh->vertices.count * STOP_WORK) &&
                   budget_allocated(mesh->budget, reserve(&scan));
    if (scanned) {
        prepare(&scan);
    }
    for (size_t index = 0; scanned && index < scan.order.count; index++) {
        scanned = stop_at(&scan, scan.order.items[index].vertex, visit, context);
    }
    ARRAY_FREE(&scan.order);
    ARRAY_FREE(&scan.junctions);
    ARRAY_FREE(&scan.next_starting);
    ARRAY_FREE(&scan.starting);
    ARRAY_FREE(&scan.crossed);
    return scanned;
}
