#include "core/world/grid.h"

#include "core/world/lanes.h"

enum { CELLS_PER_CIRCLE = 2, BATCH = 256 };

static inline uint32_t axis_cell(Axis axis, double coordinate) {
    double periods = coordinate * axis.inverse_period;
    uint32_t cell = (uint32_t)((periods - nearest_whole(periods) + 0.5) * axis.count);
    return cell < axis.count ? cell : 0;
}

// `wanted` cells, none narrower than `cell`. On a torus they repeat a whole number of times.
static Axis make_axis(double wanted, double cell, double torus_size) {
    if (!(wanted >= 3)) {
        return (Axis){0, 1};
    }
    uint32_t count = (uint32_t)wanted;
    double period = count * cell;
    if (torus_size > 0) {
        period = torus_size / greater(floor(torus_size / period), 1);
    }
    return (Axis){1 / period, count};
}

static double cells_across(double extent, double cell, double torus_size) {
    return torus_size > 0 ? lesser(extent / cell + 3, torus_size / cell) : extent / cell + 3;
}

static void choose_axes(Grid *grid, const Circle *circles, size_t count, const Space *space) {
    Floats low = lanes_load(&circles[0]);
    Floats high = low;
    for (size_t place = 1; place < count; place++) {
        for (int field = 0; field < 3; field++) {
            float value = lanes_load(&circles[place])[field];
            low[field] = value < low[field] ? value : low[field];
            high[field] = value > high[field] ? value : high[field];
        }
    }
    grid->largest = high[2];
    double cell = grid->largest > 0 ? 2.0 * grid->largest * (1 + SPOT_ROUGHNESS) : INFINITY;
    double most = (double)count * CELLS_PER_CIRCLE;
    double columns = greater(cells_across((double)high[0] - low[0], cell, space->size.x), 1);
    double rows = greater(cells_across((double)high[1] - low[1], cell, space->size.y), 1);
    // Fold the longer side first, since an outlier may be all that makes it long.
    double shorter = lesser(lesser(columns, rows), sqrt(most));
    double longer = lesser(greater(columns, rows), most / shorter);
    grid->columns = make_axis(columns < rows ? shorter : longer, cell, space->size.x);
    grid->rows = make_axis(columns < rows ? longer : shorter, cell, space->size.y);
}

bool grid_build(Grid *grid, const Circle *circles, size_t count, const Space *space) {
    grid->circles.count = 0;
    if (count == 0) {
        return true;
    }
    choose_axes(grid, circles, count, space);
    if (!ARRAY_RESERVE(&grid->circles, count) || !ARRAY_RESERVE(&grid->cells, count) ||
        !ARRAY_RESERVE(&grid->starts, count * CELLS_PER_CIRCLE + 2)) {
        return false;
    }
    Axis columns = grid->columns;
    Axis rows = grid->rows;
    size_t cell_count = (size_t)columns.count * rows.count;
    uint32_t *starts = grid->starts.items;
    uint32_t *cells = grid->cells.items;
    memset(starts, 0, (cell_count + 1) * sizeof *starts);
    for (size_t place = 0; place < count; place++) {
        cells[place] = axis_cell(rows, circles[place].y) * columns.count +
                       axis_cell(columns, circles[place].x);
        starts[cells[place]]++;
    }
    uint32_t total = 0;
    for (size_t cell = 0; cell <= cell_count; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    // Each start now marks its cell's end, and filling backward brings it to the beginning.
    for (size_t place = 0; place < count; place++) {
        grid->circles.items[--starts[cells[place]]] = circles[place];
    }
    grid->circles.count = count;
    return true;
}

// Neighbours are first only listed, then compared four at a time. Most runs of neighbours hold
// none, one or two, and a loop over each would spend its time on mispredicted branches.
typedef struct {
    const Circle *first_circles;
    const Circle *second_circles;
    Harvest *harvest;
    size_t count;
    SlotPair places[BATCH + 2 * LANES];
} Batch;

static bool make_room(Harvest *harvest, size_t comparisons) {
    if (comparisons > harvest->comparisons_left || harvest->pairs->count > harvest->pair_limit) {
        harvest->is_crowded = true;
    } else if (!ARRAY_RESERVE(harvest->pairs, harvest->pairs->count + comparisons + LANES)) {
        harvest->is_out_of_memory = true;
    } else {
        harvest->comparisons_left -= comparisons;
    }
    return !harvest_failed(harvest);
}

static void compare_batch(Batch *batch) {
    size_t count = batch->count;
    batch->count = 0;
    if (!make_room(batch->harvest, count)) {
        return;
    }
    SlotPairs *pairs = batch->harvest->pairs;
    Seams seams = seams_from(batch->harvest->space);
    SlotPair *end = pairs->items + pairs->count;
    lanes_pad(batch->places, count);
    for (size_t first = 0; first < count; first += LANES) {
        Floats rows_a[LANES];
        Floats rows_b[LANES];
        SlotPair slots[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            const Circle *a = &batch->first_circles[batch->places[first + lane].a];
            const Circle *b = &batch->second_circles[batch->places[first + lane].b];
            rows_a[lane] = lanes_load(a);
            rows_b[lane] = lanes_load(b);
            slots[lane] = (SlotPair){a->slot, b->slot};
        }
        Columns a = lanes_transpose(rows_a[0], rows_a[1], rows_a[2], rows_a[3]);
        Columns b = lanes_transpose(rows_b[0], rows_b[1], rows_b[2], rows_b[3]);
        Offsets offsets =
            lanes_shortest(seams, b.column[0] - a.column[0], b.column[1] - a.column[1]);
        Masks overlap = lanes_within(offsets, a.column[2] + b.column[2]);
        end = lanes_keep(end, slots, overlap & lanes_before(first, count));
    }
    pairs->count = (size_t)(end - pairs->items);
}

static inline void list_run(Batch *batch, uint32_t place, uint32_t from, uint32_t to) {
    do {
        SlotPair *end = &batch->places[batch->count];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            end[lane] = (SlotPair){place, from + lane};
        }
        batch->count += to - from < LANES ? to - from : LANES;
        from += LANES;
        if (batch->count >= BATCH) {
            compare_batch(batch);
        }
    } while (from < to);
}

// Lists `width` cells of one row, going round its end.
static inline void list_cells(Batch *batch, const Grid *grid, uint32_t place, uint32_t row,
                              uint32_t column, uint32_t width) {
    uint32_t columns = grid->columns.count;
    const uint32_t *starts = &grid->starts.items[(size_t)row * columns];
    if (column + width > columns) {
        list_run(batch, place, starts[0], starts[column + width - columns]);
        width = columns - column;
    }
    list_run(batch, place, starts[column], starts[column + width]);
}

// Half the neighbourhood, so that each pair is met once: the rest of this cell, the next cell, and
// the three in the next row.
static inline void list_neighbours(Batch *batch, const Grid *grid, uint32_t place) {
    uint32_t columns = grid->columns.count;
    uint32_t column = axis_cell(grid->columns, grid->circles.items[place].x);
    uint32_t row = axis_cell(grid->rows, grid->circles.items[place].y);
    const uint32_t *starts = &grid->starts.items[(size_t)row * columns];
    bool is_last = column + 1 == columns;
    list_run(batch, place, place + 1, starts[is_last ? columns : column + 2]);
    if (is_last && columns > 1) {
        list_run(batch, place, starts[0], starts[1]);
    }
    if (grid->rows.count > 1) {
        list_cells(batch, grid, place, row + 1 < grid->rows.count ? row + 1 : 0,
                   (column > 0 ? column : columns) - 1, columns > 1 ? 3 : 1);
    }
}

void grid_pair_within(const Grid *grid, Harvest *harvest) {
    Batch batch = {grid->circles.items, grid->circles.items, harvest, 0, {{0, 0}}};
    for (uint32_t place = 0; place < grid->circles.count && !harvest_failed(harvest); place++) {
        list_neighbours(&batch, grid, place);
    }
    compare_batch(&batch);
}

typedef struct {
    uint32_t first;
    uint32_t count;
} Span;

static inline Span axis_span(Axis axis, double center, double radius) {
    if (axis.count == 1 || 2 * radius * axis.inverse_period * axis.count + 2 >= axis.count) {
        return (Span){0, axis.count};
    }
    uint32_t first = axis_cell(axis, center - radius);
    uint32_t last = axis_cell(axis, center + radius);
    return (Span){first, last - first + 1 + (last < first ? axis.count : 0)};
}

void grid_pair_with(const Grid *grid, const Circle *circles, size_t count, Harvest *harvest) {
    if (grid->circles.count == 0) {
        return;
    }
    Batch batch = {circles, grid->circles.items, harvest, 0, {{0, 0}}};
    for (uint32_t place = 0; place < count && !harvest_failed(harvest); place++) {
        double radius = (double)circles[place].radius + grid->largest;
        Span columns = axis_span(grid->columns, circles[place].x, radius);
        Span rows = axis_span(grid->rows, circles[place].y, radius);
        for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
            list_cells(&batch, grid, place, row < grid->rows.count ? row : row - grid->rows.count,
                       columns.first, columns.count);
        }
    }
    compare_batch(&batch);
}

void grid_free(Grid *grid) {
    ARRAY_FREE(&grid->circles);
    ARRAY_FREE(&grid->cells);
    ARRAY_FREE(&grid->starts);
}
