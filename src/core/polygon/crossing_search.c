#include "core/polygon/crossing_search.h"

enum { SMALL_CELL = 24, MEDIUM_CELL = 80, SAMPLES = 16, PATIENCE = 6, DEEPEST_CUT = 64 };
enum { DIVIDE_WORK = 9, CHOICE_WORK = 60, BOX_WORK = 2, SUSPECT_WORK = 10 };

// In steps of the lattice: far above the rounding of a cut, and far below any welding distance.
#define LINK_MARGIN 1e-3

// A vertex, or as much of a link as lies in one cell.
typedef struct {
    Vector from;
    Vector to;
    uint32_t index;
    bool is_vertex;
    bool is_unchecked;
} Piece;

// The points whose dot product with `normal` is `offset`.
typedef struct {
    Vector normal;
    double offset;
} Divider;

// The last pieces of the stack, from `first` on.
typedef struct {
    size_t first;
    int depth;
    int poor_cuts;
} Cell;

typedef struct {
    ARRAY(Piece) stack;
    CrossingVisitor suspects;
    BuildBudget *budget;
    double vertex_margin;
} Search;

static double margin_of(const Search *search, const Piece *piece) {
    return piece->is_vertex ? search->vertex_margin : LINK_MARGIN;
}

static double height_over(Divider divider, Vector point) {
    return vector_dot(divider.normal, point) - divider.offset;
}

// The share of the pairs that would remain after the cut.
static double remaining_share(size_t below, size_t above, size_t count) {
    return ((double)below * (double)below + (double)above * (double)above) /
           ((double)count * (double)count);
}

static double judge(const Search *search, const Piece *const *sample, Divider divider) {
    size_t below = 0;
    size_t above = 0;
    for (int index = 0; index < SAMPLES; index++) {
        double from = height_over(divider, sample[index]->from);
        double to = height_over(divider, sample[index]->to);
        double margin = margin_of(search, sample[index]);
        below += lesser(from, to) <= margin;
        above += greater(from, to) >= -margin;
    }
    search->budget->work -= CHOICE_WORK;
    return remaining_share(below, above, SAMPLES);
}

// Takes pieces evenly, and says where they lie.
static Vector take_sample(const Search *search, Cell cell, const Piece **sample, Bounds *bounds) {
    size_t count = search->stack.count - cell.first;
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

// Tries the two axes, then the sampled links, until a cut is good enough. Returns its share.
static double choose_divider(const Search *search, Cell cell, Divider *best) {
    const Piece *sample[SAMPLES];
    Bounds bounds;
    Vector mean = take_sample(search, cell, sample, &bounds);
    Vector extent = bounds_extent(bounds);
    Vector axis = extent.x > extent.y ? (Vector){1, 0} : (Vector){0, 1};
    *best = (Divider){axis, vector_dot(axis, mean)};
    double least = judge(search, sample, *best);
    for (int index = -1; index < SAMPLES && least > 0.66; index++) {
        Divider divider = {vector_left(axis), vector_dot(vector_left(axis), mean)};
        if (index >= 0) {
            const Piece *piece = sample[(index * 5 + 4) % SAMPLES];
            if (piece->is_vertex) {
                continue;
            }
            Vector along = vector_subtract(piece->to, piece->from);
            divider.normal = vector_unit(vector_left(along), axis);
            divider.offset = vector_dot(divider.normal, piece->from);
        }
        double share = judge(search, sample, divider);
        *best = share < least ? divider : *best;
        least = lesser(share, least);
    }
    return least;
}

// What remains of a piece whose ends have these heights, when heights above zero are cut off.
static Piece trimmed(Piece piece, double from, double to) {
    if (from > 0 || to > 0) {
        Vector along = vector_subtract(piece.to, piece.from);
        Vector cut = vector_add_scaled(piece.from, along, from / (from - to));
        *(from > 0 ? &piece.from : &piece.to) = cut;
    }
    return piece;
}

// Leaves the pieces below the divider where the cell was, up to the returned place, and stacks
// those above it after the cell's old end.
static size_t divide(Search *search, Cell cell, Divider divider) {
    size_t end = search->stack.count;
    size_t kept = cell.first;
    for (size_t index = cell.first; index < end; index++) {
        Piece piece = search->stack.items[index];
        double from = height_over(divider, piece.from);
        double to = height_over(divider, piece.to);
        double margin = margin_of(search, &piece);
        if (lesser(from, to) <= margin) {
            search->stack.items[kept++] = trimmed(piece, from - margin, to - margin);
        }
        if (greater(from, to) >= -margin) {
            ARRAY_APPEND(&search->stack, trimmed(piece, -from - margin, -to - margin));
        }
    }
    return kept;
}

static bool report(const Search *search, const Piece *link, const Piece *other) {
    const CrossingVisitor *suspects = &search->suspects;
    search->budget->work -= SUSPECT_WORK;
    return (other->is_vertex ? suspects->link_and_vertex
                             : suspects->two_links)(suspects->context, link->index, other->index);
}

// Links stay ahead of vertices in every cell. The pieces are used up, as their own boxes.
static bool try_all_pairs(Search *search, Cell cell) {
    Piece *end = search->stack.items + search->stack.count;
    for (Piece *piece = search->stack.items + cell.first; piece < end; piece++) {
        Bounds box = bounds_include((Bounds){piece->from, piece->from}, piece->to);
        box = bounds_grow(box, margin_of(search, piece));
        piece->from = box.low;
        piece->to = box.high;
    }
    for (Piece *link = search->stack.items + cell.first; link < end && !link->is_vertex; link++) {
        if (!budget_spend(search->budget, (uint64_t)(end - link) * BOX_WORK)) {
            return false;
        }
        for (const Piece *other = link + 1; other < end; other++) {
            double apart_x = greater(link->from.x - other->to.x, other->from.x - link->to.x);
            double apart_y = greater(link->from.y - other->to.y, other->from.y - link->to.y);
            if (greater(apart_x, apart_y) <= 0 && (link->is_unchecked || other->is_unchecked) &&
                !report(search, link, other)) {
                return false;
            }
        }
    }
    return true;
}

static bool needs_search(const Search *search, Cell cell) {
    for (size_t index = cell.first; index < search->stack.count; index++) {
        if (search->stack.items[index].is_unchecked) {
            return !search->stack.items[cell.first].is_vertex;
        }
    }
    return false;
}

static bool search_cell(Search *search, Cell cell) {
    if (!needs_search(search, cell)) {
        return true;
    }
    size_t end = search->stack.count;
    size_t count = end - cell.first;
    Divider divider;
    if (count <= SMALL_CELL || cell.poor_cuts == PATIENCE || cell.depth == DEEPEST_CUT ||
        (choose_divider(search, cell, &divider) > 0.8 && count <= MEDIUM_CELL)) {
        return try_all_pairs(search, cell);
    }
    if (!budget_spend(search->budget, count * DIVIDE_WORK) ||
        !budget_allocated(search->budget, ARRAY_RESERVE(&search->stack, end + count))) {
        return false;
    }
    size_t below_end = divide(search, cell, divider);
    double share = remaining_share(below_end - cell.first, search->stack.count - end, count);
    cell.poor_cuts += share > 0.97;
    cell.depth++;
    if (!search_cell(search, (Cell){end, cell.depth, cell.poor_cuts})) {
        return false;
    }
    search->stack.count = below_end;
    return search_cell(search, cell);
}

// Links lose their tips, so that those of a fan come apart. A crossing that close to a vertex is
// found as that vertex passing by the other link.
static void stack_links(Search *search, const PlanarGraph *mesh, Piece *vertices) {
    for (uint32_t index = 0; index < mesh->links.count; index++) {
        GraphEdge link = mesh->links.items[index];
        if (!graph_edge_is_live(link)) {
            continue;
        }
        Piece *from = &vertices[link.from];
        Piece *to = &vertices[link.to];
        Vector along = vector_subtract(to->from, from->from);
        Vector tip = vector_scale(along, 0.4 * mesh->weld / vector_length(along));
        ARRAY_APPEND(&search->stack,
                     (Piece){vector_add(from->from, tip), vector_subtract(to->from, tip), index,
                             false, link.is_unchecked});
        from->is_vertex = true;
        to->is_vertex = true;
        from->is_unchecked |= link.is_unchecked;
        to->is_unchecked |= link.is_unchecked;
    }
}

// A vertex that nothing uses any more is left out.
static void stack_pieces(Search *search, const PlanarGraph *mesh) {
    Piece *vertices = search->stack.items + mesh->links.count;
    for (uint32_t index = 0; index < mesh->vertices.count; index++) {
        GraphVertex vertex = mesh->vertices.items[index];
        Vector point = lattice_vector(vertex.spot);
        vertices[index] = (Piece){point, point, index, vertex.is_on_string, false};
    }
    stack_links(search, mesh, vertices);
    for (size_t index = 0; index < mesh->vertices.count; index++) {
        if (vertices[index].is_vertex) {
            ARRAY_APPEND(&search->stack, vertices[index]);
        }
    }
}

bool crossing_search(const PlanarGraph *mesh, CrossingVisitor suspects) {
    Search search = {
        .suspects = suspects, .budget = mesh->budget, .vertex_margin = 1.25 * mesh->weld};
    size_t count = mesh->links.count + mesh->vertices.count;
    if (count == 0) {
        return true;
    }
    if (!budget_spend(mesh->budget, 2 * count * DIVIDE_WORK) ||
        !budget_allocated(mesh->budget, ARRAY_RESERVE(&search.stack, count))) {
        return false;
    }
    stack_pieces(&search, mesh);
    bool searched = search_cell(&search, (Cell){0});
    ARRAY_FREE(&search.stack);
    return searched;
}
