// Draws the bodies' outlines into a raster, and flood-fills it from its border.
#include "core/emit/enclosure.h"

#include "core/narrow_phase/edge_tree.h"

#include <float.h>
#include <string.h>

enum { CELL_INSIDE = 0, CELL_OUTLINE = 1, CELL_OUTSIDE };
enum { MOST_CELLS = 1 << 16, MOST_CELLS_ACROSS = 1 << 12, BORDER_CELLS = 2 };

// An outline marks the cells whose centres are within this many cell sizes of it. Anything over a
// half stops the flood, which moves only between cells that share a side.
#define OUTLINE_REACH 0.6

static Vector position_in_cells(const Enclosure *enclosure, Vector point) {
    return vector_scale(vector_subtract(point, enclosure->bounds.low), 1 / enclosure->cell_size);
}

// The piece and the radius are measured in cells. A thick edge marks only its boundary.
static void draw_piece(Enclosure *enclosure, Edge edge, Edge piece, double radius) {
    Bounds near = bounds_grow(edge_bounds(piece), radius + OUTLINE_REACH);
    uint32_t last_row = (uint32_t)clamp(near.high.y, 0, enclosure->rows - 1);
    uint32_t last_column = (uint32_t)clamp(near.high.x, 0, enclosure->columns - 1);
    Vector direction = edge_direction(edge);
    Vector inverse = vector_scale(direction, 1 / (vector_square(direction) + DBL_MIN));
    double inner = greater(radius - OUTLINE_REACH, 0);
    double outer = radius + OUTLINE_REACH;
    for (uint32_t row = (uint32_t)greater(near.low.y, 0); row <= last_row; row++) {
        uint8_t *cells = enclosure->cells.items + (size_t)row * enclosure->columns;
        for (uint32_t column = (uint32_t)greater(near.low.x, 0); column <= last_column; column++) {
            Vector offset = vector_subtract((Vector){column + 0.5, row + 0.5}, edge.from);
            double along = clamp(vector_dot(offset, inverse), 0, 1);
            double square = vector_square(vector_add_scaled(offset, direction, -along));
            cells[column] |= (square >= inner * inner) & (square <= outer * outer);
        }
    }
}

// A long edge is drawn in pieces, so that a diagonal one does not visit all of its bounding box.
static void draw_edge(Enclosure *enclosure, Edge edge, double radius) {
    edge = (Edge){position_in_cells(enclosure, edge.from), position_in_cells(enclosure, edge.to)};
    radius /= enclosure->cell_size;
    int count = 1 + (int)(vector_length(edge_direction(edge)) / (2 * radius + 2));
    for (int index = 0; index < count; index++) {
        Edge piece = {edge_point(edge, (double)index / count),
                      edge_point(edge, (index + 1.0) / count)};
        draw_piece(enclosure, edge, piece, radius);
    }
}

static void draw_outline(Enclosure *enclosure, Placed body) {
    if (body.geometry->form == FORM_EMPTY) {
        return;
    }
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(body.geometry, &storage);
    for (uint32_t index = 0; index < outline->edge_count; index++) {
        draw_edge(enclosure, edge_placed(body.transform, outline->edges[index]),
                  body.geometry->radius);
    }
}

// Until the flood is over, `inside` serves as its stack.
static void flood_cell(Enclosure *enclosure, uint32_t cell) {
    if (cell < enclosure->cells.count && enclosure->cells.items[cell] == CELL_INSIDE) {
        enclosure->cells.items[cell] = CELL_OUTSIDE;
        ARRAY_APPEND(&enclosure->inside, cell);
    }
}

// The whole border is outside, so stepping from the end of one row to the next does no harm.
static void flood_from_border(Enclosure *enclosure) {
    flood_cell(enclosure, 0);
    while (enclosure->inside.count > 0) {
        uint32_t cell = enclosure->inside.items[--enclosure->inside.count];
        flood_cell(enclosure, cell - 1);
        flood_cell(enclosure, cell + 1);
        flood_cell(enclosure, cell - enclosure->columns);
        flood_cell(enclosure, cell + enclosure->columns);
    }
}

static void list_inside(Enclosure *enclosure) {
    const uint8_t *cells = enclosure->cells.items;
    uint32_t *end = enclosure->inside.items;
    for (uint32_t cell = 0, count = (uint32_t)enclosure->cells.count; cell < count; cell++) {
        if (cells[cell] == CELL_INSIDE) {
            *end++ = cell;
        }
    }
    enclosure->inside.count = (size_t)(end - enclosure->inside.items);
}

static Placed placed_of(const BodyState *body) {
    return placed_at(body->shape.geometry, body->shape.pose);
}

static void lay_out(Enclosure *enclosure, const BodyStates *bodies, double cell_size) {
    Bounds bounds = bounds_empty();
    for (size_t index = 0; index < bodies->count; index++) {
        Placed body = placed_of(&bodies->items[index]);
        bounds = bounds_merge(bounds, placed_bounds(&body));
    }
    Vector extent = bounds_extent(bounds);
    double least = greater(sqrt(extent.x * extent.y / MOST_CELLS),
                           greater(extent.x, extent.y) / MOST_CELLS_ACROSS);
    enclosure->cell_size = greater(cell_size, greater(least, LEAST_SIZE));
    enclosure->bounds = bounds_grow(bounds, BORDER_CELLS * enclosure->cell_size);
    enclosure->columns = (uint32_t)(extent.x / enclosure->cell_size) + 2 * BORDER_CELLS + 1;
    enclosure->rows = (uint32_t)(extent.y / enclosure->cell_size) + 2 * BORDER_CELLS + 1;
}

bool enclosure_build(Enclosure *enclosure, const BodyStates *bodies, double cell_size) {
    assert(bodies->count > 0 && enclosure->inside.count == 0);
    lay_out(enclosure, bodies, cell_size);
    size_t count = (size_t)enclosure->columns * enclosure->rows;
    if (!ARRAY_RESERVE(&enclosure->cells, count) || !ARRAY_RESERVE(&enclosure->inside, count)) {
        return false;
    }
    enclosure->cells.count = count;
    memset(enclosure->cells.items, CELL_INSIDE, count);
    for (size_t index = 0; index < bodies->count; index++) {
        draw_outline(enclosure, placed_of(&bodies->items[index]));
    }
    flood_from_border(enclosure);
    list_inside(enclosure);
    return true;
}

// Encloses the cells of one row or column that lie between its first and its last outline.
static void enclose_span(uint8_t *line, size_t count, size_t stride) {
    while (count > 0 && line[(count - 1) * stride] != CELL_OUTLINE) {
        count--;
    }
    bool has_begun = false;
    for (size_t index = 0; index < count; index++) {
        if (line[index * stride] == CELL_OUTLINE) {
            has_begun = true;
        } else if (has_begun) {
            line[index * stride] = CELL_INSIDE;
        }
    }
}

void enclosure_close_openings(Enclosure *enclosure) {
    for (size_t row = 0; row < enclosure->rows; row++) {
        enclose_span(enclosure->cells.items + row * enclosure->columns, enclosure->columns, 1);
    }
    for (size_t column = 0; column < enclosure->columns; column++) {
        enclose_span(enclosure->cells.items + column, enclosure->rows, enclosure->columns);
    }
    list_inside(enclosure);
}

bool enclosure_contains(const Enclosure *enclosure, Vector point) {
    Vector place = position_in_cells(enclosure, point);
    size_t column = (size_t)clamp(place.x, 0, enclosure->columns - 1);
    size_t row = (size_t)clamp(place.y, 0, enclosure->rows - 1);
    return enclosure->cells.items[row * enclosure->columns + column] == CELL_INSIDE;
}

Vector enclosure_random_point(const Enclosure *enclosure, Random *random) {
    assert(enclosure->inside.count > 0);
    uint32_t cell = enclosure->inside.items[random_below(random, enclosure->inside.count)];
    uint32_t row = cell / enclosure->columns;
    Vector place = {cell % enclosure->columns, row};
    place.x += random_between(random, 0, 1);
    place.y += random_between(random, 0, 1);
    return vector_add_scaled(enclosure->bounds.low, place, enclosure->cell_size);
}

void enclosure_free(Enclosure *enclosure) {
    ARRAY_FREE(&enclosure->cells);
    ARRAY_FREE(&enclosure->inside);
}
