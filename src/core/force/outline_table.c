// Turns a source's outline into a table.
#include "core/force/outline_table.h"

#include "core/narrow_phase/edge_tree.h"

#include <float.h>

static size_t vertex_count(const Geometry *geometry) {
    return geometry_edge_count(geometry) +
           (geometry->form == FORM_OUTLINE ? geometry_outline(geometry)->chain_count : 1);
}

static size_t whole_words(size_t vertices) {
    return (vertices + VERTICES_IN_WORD - 1) / VERTICES_IN_WORD * VERTICES_IN_WORD;
}

bool outline_table_accepts(const Placed *shape, const Torus *torus) {
    Vector extent = bounds_extent(placed_bounds(shape));
    return vertex_count(shape->geometry) <= MOST_TABLE_VERTICES &&
           (torus->size.x == 0 || extent.x < torus->size.x) &&
           (torus->size.y == 0 || extent.y < torus->size.y);
}

bool outline_table_reserve(OutlineTable *table, const Geometry *geometry) {
    size_t room = whole_words(vertex_count(geometry));
    return ARRAY_RESERVE(&table->edges, room) && ARRAY_RESERVE(&table->storage, 3 * room) &&
           ARRAY_RESERVE(&table->candidates, 9 * room);
}

static void add_vertex(OutlineTable *table, Vector point, float slack) {
    table->x[table->count] = (float)point.x;
    table->y[table->count] = (float)point.y;
    table->slack[table->count++] = slack;
}

static Vector posed(const ForceSource *source, Vector point) {
    return rotation_apply(source->placed.transform.rotation,
                          vector_subtract(point, source->local_center));
}

static void add_chain(OutlineTable *table, const ForceSource *source, const Edge *edges,
                      uint32_t count, bool is_loop) {
    Vector start = posed(source, edges[0].from);
    float slack_before = 0;
    for (uint32_t index = 0; index < count; index++) {
        Vector end = posed(source, edges[index].to);
        Vector direction = vector_subtract(end, start);
        double square = vector_square(direction);
        double inverse = 1 / (square + FLT_MIN);
        Vector outward = square > 0
                             ? vector_scale((Vector){direction.y, -direction.x}, sqrt(inverse))
                             : (Vector){1, 0};
        size_t place = table->count;
        table->edges.items[place] = (TableEdge){
            .segment = lanes_narrow((double[]){start.x, start.y, direction.x, direction.y}),
            .side = lanes_narrow((double[]){outward.x, outward.y, inverse, is_loop}),
            .place = (float)place};
        table->starts_edge[place / VERTICES_IN_WORD] |= 1ULL << place % VERTICES_IN_WORD;
        add_vertex(table, start, (float)greater(slack_before, square / 4));
        slack_before = (float)(square / 4);
        start = end;
    }
    add_vertex(table, start, slack_before);
}

// At a corner, the sum of the two edges' normals tells inside from outside (the pseudo-normal).
static void add_corners(TableEdge *loop, uint32_t count) {
    for (uint32_t edge = 0; edge < count; edge++) {
        Floats before = loop[(edge > 0 ? edge : count) - 1].side;
        Floats own = loop[edge].side;
        Floats after = loop[edge + 1 < count ? edge + 1 : 0].side;
        loop[edge].corners = SHUFFLE(before, after, 0, 1, 4, 5) + SHUFFLE(own, own, 0, 1, 0, 1);
    }
}

void outline_table_fill(OutlineTable *table, const ForceSource *source) {
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(source->placed.geometry, &storage);
    size_t room = whole_words(outline->edge_count + outline->chain_count);
    assert(room <= table->edges.capacity && room <= MOST_TABLE_VERTICES);
    table->count = 0;
    table->x = table->storage.items;
    table->y = table->x + room;
    table->slack = table->y + room;
    memset(table->starts_edge, 0, room / VERTICES_IN_WORD * sizeof *table->starts_edge);
    for (uint32_t index = 0; index < outline->chain_count; index++) {
        Chain chain = outline->chains[index];
        TableEdge *first = table->edges.items + table->count;
        add_chain(table, source, outline->edges + chain.first, chain.count,
                  index < outline->loop_count);
        if (index < outline->loop_count) {
            add_corners(first, chain.count);
        }
    }
    for (size_t place = table->count; place < room; place++) {
        table->x[place] = table->x[0];
        table->y[place] = table->y[0];
        table->slack[place] = 0;
    }
}

void outline_table_free(OutlineTable *table) {
    ARRAY_FREE(&table->edges);
    ARRAY_FREE(&table->storage);
    ARRAY_FREE(&table->candidates);
}
