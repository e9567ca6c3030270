#include "core/polygon/noding.h"

#include "core/base/sort.h"
#include "core/polygon/crossing_search.h"

// Bent links can cross anew, so passes repeat. In a knot of crossings closer than the welding
// distance they might for ever, so later passes weld ever more finely, until the knot is loose.
enum { FULL_WELD_PASSES = 4, MOST_PASSES = 40, FINEST_WELD = 2 };
enum { CROSSING_WORK = 60, SPLIT_WORK = 150 };

// A vertex that a link must pass through.
typedef struct {
    int64_t along;
    uint32_t link;
    uint32_t vertex;
    GraphEdge before;
} Split;

typedef struct {
    PlanarGraph *mesh;
    ARRAY(Split) splits;
    HashTable seen;    // this pass's pairs, which the search may report twice
    size_t edge_count; // with one more for each crossing, and each bend
} Tangle;

static bool passes_by(const PlanarGraph *mesh, GraphEdge link, uint32_t vertex) {
    LatticePoint from = graph_point(mesh, link.from);
    LatticePoint to = graph_point(mesh, link.to);
    LatticePoint spot = graph_point(mesh, vertex);
    // At an obtuse angle both new links are shorter, so bending cannot go round in circles.
    if (lattice_dot(spot, from, to) >= 0) {
        return false;
    }
    double side = (double)lattice_side(from, to, spot);
    return side * side <= mesh->weld * mesh->weld * (double)lattice_dot(from, to, to);
}

static bool add_split(Tangle *tangle, uint32_t index, uint32_t vertex) {
    const PlanarGraph *mesh = tangle->mesh;
    GraphEdge link = mesh->links.items[index];
    if (vertex == link.from || vertex == link.to) {
        return true;
    }
    int64_t along = lattice_dot(graph_point(mesh, link.from), graph_point(mesh, link.to),
                                graph_point(mesh, vertex));
    return budget_allocated(mesh->budget,
                            ARRAY_PUSH(&tangle->splits, (Split){along, index, vertex, link}));
}

static bool remember(Tangle *tangle, uint64_t pair) {
    BuildBudget *budget = tangle->mesh->budget;
    if (!budget_allocated(budget, hash_table_reserve(&tangle->seen, tangle->seen.count + 1))) {
        return false;
    }
    hash_table_put(&tangle->seen, pair, 0);
    return budget_spend(budget, CROSSING_WORK) && budget_check_edges(budget, ++tangle->edge_count);
}

static bool check_link_and_vertex(void *context, uint32_t link, uint32_t vertex) {
    Tangle *tangle = context;
    uint64_t pair = hash_key(link, ~vertex);
    if (!passes_by(tangle->mesh, tangle->mesh->links.items[link], vertex) ||
        hash_table_find(&tangle->seen, pair) != NO_INDEX) {
        return true;
    }
    return remember(tangle, pair) && add_split(tangle, link, vertex);
}

static bool straddles(const PlanarGraph *mesh, GraphEdge link, GraphEdge line) {
    LatticePoint from = graph_point(mesh, line.from);
    LatticePoint to = graph_point(mesh, line.to);
    int64_t start = lattice_side(from, to, graph_point(mesh, link.from));
    int64_t end = lattice_side(from, to, graph_point(mesh, link.to));
    return (start < 0 && end > 0) || (start > 0 && end < 0);
}

// Links that are about to bend through each other's ends may not cross after that.
static bool cross_cleanly(const PlanarGraph *mesh, GraphEdge a, GraphEdge b) {
    return straddles(mesh, a, b) && straddles(mesh, b, a) && !passes_by(mesh, a, b.from) &&
           !passes_by(mesh, a, b.to) && !passes_by(mesh, b, a.from) && !passes_by(mesh, b, a.to);
}

static LatticePoint crossing_of(const PlanarGraph *mesh, GraphEdge a, GraphEdge b) {
    LatticePoint from = graph_point(mesh, a.from);
    LatticePoint to = graph_point(mesh, a.to);
    double start = (double)lattice_side(graph_point(mesh, b.from), graph_point(mesh, b.to), from);
    double end = (double)lattice_side(graph_point(mesh, b.from), graph_point(mesh, b.to), to);
    Vector along = vector_subtract(lattice_vector(to), lattice_vector(from));
    return lattice_round(mesh->lattice,
                         vector_add_scaled(lattice_vector(from), along, start / (start - end)));
}

static bool check_two_links(void *context, uint32_t first, uint32_t second) {
    Tangle *tangle = context;
    PlanarGraph *mesh = tangle->mesh;
    GraphEdge a = mesh->links.items[first];
    GraphEdge b = mesh->links.items[second];
    uint64_t pair = hash_key(first, second);
    if (!cross_cleanly(mesh, a, b) || hash_table_find(&tangle->seen, pair) != NO_INDEX) {
        return true;
    }
    if (!remember(tangle, pair) || !graph_reserve(mesh, 1, 0)) {
        return false;
    }
    uint32_t vertex = graph_vertex(mesh, crossing_of(mesh, a, b));
    return add_split(tangle, first, vertex) && add_split(tangle, second, vertex);
}

static bool split_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const Split *a = first;
    const Split *b = second;
    if (a->link != b->link) {
        return a->link < b->link;
    }
    return a->along != b->along ? a->along < b->along : a->vertex < b->vertex;
}

static bool apply_splits(Tangle *tangle) {
    PlanarGraph *mesh = tangle->mesh;
    Split *splits = tangle->splits.items;
    size_t count = tangle->splits.count;
    if (!budget_spend(mesh->budget, count * SPLIT_WORK) || !graph_reserve(mesh, 0, 2 * count)) {
        return false;
    }
    sort_items(splits, count, sizeof *splits, split_precedes, NULL);
    for (size_t index = 0; index < mesh->links.count; index++) {
        mesh->links.items[index].is_unchecked = false;
    }
    for (size_t index = 0; index < count; index++) {
        mesh->links.items[splits[index].link].weight = 0;
        mesh->links.items[splits[index].link].is_string = false;
    }
    for (size_t index = 0; index < count; index++) {
        Split split = splits[index];
        bool is_first = index == 0 || splits[index - 1].link != split.link;
        graph_join(mesh, is_first ? split.before.from : splits[index - 1].vertex, split.vertex,
                   split.before);
        if (index + 1 == count || splits[index + 1].link != split.link) {
            graph_join(mesh, split.vertex, split.before.to, split.before);
        }
    }
    return true;
}

static bool run_passes(Tangle *tangle) {
    PlanarGraph *mesh = tangle->mesh;
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
        tangle->splits.count = 0;
        hash_table_clear(&tangle->seen);
        if (!crossing_search(mesh,
                             (CrossingVisitor){check_two_links, check_link_and_vertex, tangle})) {
            return false;
        }
        if (tangle->splits.count == 0) {
            return true;
        }
        if (!apply_splits(tangle)) {
            return false;
        }
        if (pass >= FULL_WELD_PASSES) {
            mesh->weld = greater(mesh->weld / 2, FINEST_WELD);
        }
    }
    return budget_spend(mesh->budget, BUILD_WORK);
}

bool noding_split_edges(PlanarGraph *mesh) {
    Tangle tangle = {.mesh = mesh, .edge_count = mesh->links.count};
    bool untangled = run_passes(&tangle);
    ARRAY_FREE(&tangle.splits);
    hash_table_free(&tangle.seen);
    return untangled;
}
