// Builds cell lists by counting sort, and finds overlapping circles in neighbouring cells with SIMD
// tests.
#include "core/broad_phase/grid.h"

#include "core/broad_phase/pair_batch.h"

#include <float.h>

#define GOLDEN_RATIO 1.618

enum {
    CELLS_PER_CIRCLE = 4,
    FEW_CIRCLES = 8, // So many share one cell.
    MOST_DIVISION = 4,
    BOXED_RATIO = 4,
    GRANTED_COMPARISONS = 256
};

// Maps two positions to their columns and rows. The circles' padding covers its rounding error.
typedef struct {
    Floats inverse_periods;
    Floats counts;
} Locator;

static Locator locator_of(const Grid *grid) {
    // Scaling by slightly less than the count keeps the very end of a period in the last cell.
    float columns = (float)grid->columns.count * (1 - FLT_EPSILON);
    float rows = (float)grid->rows.count * (1 - FLT_EPSILON);
    float across = grid->columns.inverse_period;
    float down = grid->rows.inverse_period;
    return (Locator){{across, down, across, down}, {columns, rows, columns, rows}};
}

static inline Masks locate(Locator locator, Floats positions) {
    Floats periods = positions * locator.inverse_periods;
    return __builtin_convertvector((periods - wide_nearest_whole(periods) + 0.5F) * locator.counts,
                                   Masks);
}

// Locates positions that may be too many periods away for floats to resolve their cells. Such a
// circle's padding is wider than the period, so any cell is correct.
static inline Masks locate_anywhere(Locator locator, Floats positions) {
    return locate(locator, lanes_keep(lanes_absolute(positions * locator.inverse_periods) < 0x1p21F,
                                      positions));
}

static inline Floats center_twice(const Circle *circle) {
    return SHUFFLE(lanes_load(circle), (Floats){0}, 0, 1, 0, 1);
}

// Makes an axis of `wanted` cells, none narrower than `cell`. On a torus they repeat a whole number
// of times.
static GridAxis make_axis(double wanted, double cell, double torus_size) {
    if (!(wanted >= 3)) {
        return (GridAxis){0, 1};
    }
    uint32_t count = (uint32_t)wanted;
    double period = count * cell;
    if (torus_size > 0) {
        period = torus_size / greater(floor(torus_size / period), 1);
    }
    return (GridAxis){(float)(1 / period), count};
}

static double cells_across(double extent, double cell, double torus_size) {
    return torus_size > 0 ? lesser(extent / cell + 3, torus_size / cell) : extent / cell + 3;
}

// Measures the circles, and returns the extent of their centres.
static Vector measure_circles(Grid *grid, const Circle *circles, size_t count, const Space *space) {
    // The slot is masked out because, read as a float, it would be subnormal and slow.
    const Masks no_slot = {-1, -1, -1, 0};
    Floats low = (Floats)((Masks)lanes_load(&circles[0]) & no_slot);
    Floats high = low;
    Floats total = low;
    for (size_t place = 1; place < count; place++) {
        Floats circle = (Floats)((Masks)lanes_load(&circles[place]) & no_slot);
        low = -lanes_greater(-circle, -low);
        high = lanes_greater(circle, high);
        total += circle;
    }
    grid->largest = high[2];
    grid->mean_radius = total[2] / (float)count;
    const bool wraps[] = {space->size.x > 0, space->size.y > 0};
    for (int axis = 0; axis < 2; axis++) {
        grid->low[axis] = wraps[axis] ? -INFINITY : low[axis];
        grid->high[axis] = wraps[axis] ? INFINITY : high[axis];
    }
    return (Vector){(double)high[0] - low[0], (double)high[1] - low[1]};
}

static uint32_t prime_up_to(double limit) {
    uint32_t number = (uint32_t)limit;
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            number--;
            divisor = 1;
        }
    }
    return number;
}

static void choose_axes(Grid *grid, const Circle *circles, size_t count, const Space *space) {
    Vector extent = measure_circles(grid, circles, count, space);
    double cell = grid->largest > FLT_MIN && count > FEW_CIRCLES
                      ? 2.0 * grid->largest * (1 + PROXY_RELATIVE_MARGIN)
                      : INFINITY;
    double most = (double)count * CELLS_PER_CIRCLE;
    double columns = greater(cells_across(extent.x, cell, space->size.x), 1);
    double rows = greater(cells_across(extent.y, cell, space->size.y), 1);
    // When there are too many cells, the longer axis loses them first, since one outlier may be all
    // that makes it long. The cells then repeat, and prime counts in about the golden ratio keep a
    // diagonal row or a lattice from falling into the same few cells.
    double shorter = lesser(columns, rows);
    double longer = greater(columns, rows);
    if (shorter * longer > most) {
        shorter = shorter * shorter * GOLDEN_RATIO > most ? prime_up_to(sqrt(most / GOLDEN_RATIO))
                                                          : shorter;
        longer = shorter * longer > most ? prime_up_to(most / shorter) : longer;
    }
    grid->columns = make_axis(columns < rows ? shorter : longer, cell, space->size.x);
    grid->rows = make_axis(columns < rows ? longer : shorter, cell, space->size.y);
    // In a dense crowd, narrower columns spare many comparisons.
    double spare = (double)count / ((double)grid->columns.count * grid->rows.count);
    grid->division = grid->columns.count > 1 ? (uint32_t)clamp(2 * spare, 1, MOST_DIVISION) : 1;
    grid->columns.count *= grid->division;
}

static inline size_t cell_index(Locator locator, uint32_t columns, const Circle *circle) {
    Masks cell = locate(locator, center_twice(circle));
    return (uint32_t)cell[1] * columns + (uint32_t)cell[0];
}

static void transpose_circles(Grid *grid) {
    size_t count = grid->circles.count;
    Circle *circles = grid->circles.items;
    memset(circles + count, 0, 2 * LANES * sizeof *circles);
    for (size_t first = 0; first < count + LANES; first += LANES) {
        Columns four =
            lanes_transpose(lanes_load(circles + first), lanes_load(circles + first + 1),
                            lanes_load(circles + first + 2), lanes_load(circles + first + 3));
        for (size_t field = 0; field < 3; field++) {
            memcpy(grid->fields.items + field * (count + 2 * LANES) + first, &four.column[field],
                   sizeof(Floats));
        }
    }
}

bool grid_build(Grid *grid, const Circle *circles, size_t count, const Space *space) {
    assert(count > 0);
    grid->circles.count = 0;
    if (!ARRAY_RESERVE(&grid->circles, count + 2 * LANES) ||
        !ARRAY_RESERVE(&grid->fields, 3 * (count + 2 * LANES)) ||
        !ARRAY_RESERVE(&grid->starts, count * CELLS_PER_CIRCLE + 2)) {
        return false;
    }
    choose_axes(grid, circles, count, space);
    Locator locator = locator_of(grid);
    uint32_t columns = grid->columns.count;
    size_t cell_count = (size_t)columns * grid->rows.count;
    assert(cell_count < grid->starts.capacity);
    uint32_t *starts = grid->starts.items;
    memset(starts, 0, (cell_count + 1) * sizeof *starts);
    for (size_t place = 0; place < count; place++) {
        starts[cell_index(locator, columns, &circles[place])]++;
    }
    uint32_t total = 0;
    for (size_t cell = 0; cell <= cell_count; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    // Each start now marks its cell's end, and filling backward brings it to the beginning.
    Circle *sorted = grid->circles.items;
    for (size_t place = 0; place < count; place++) {
        sorted[--starts[cell_index(locator, columns, &circles[place])]] = circles[place];
    }
    grid->circles.count = count;
    transpose_circles(grid);
    return true;
}

// The state of a search. Until it ends, the B of each pair that it has found is a place in the
// grid.
typedef struct {
    const float *x;
    const float *y;
    const float *radii;
    Seams seams;
    PairCollector *collector;
    size_t first_pair;
    SlotPair *end;
    size_t granted; // So many more comparisons are paid for, and have room for their pairs.
} Scan;

WIDE_INLINE Scan start_scan(const Grid *grid, PairCollector *collector) {
    const float *x = grid->fields.items;
    size_t length = grid->circles.count + 2 * LANES;
    return (Scan){x,
                  x + length,
                  x + 2 * length,
                  seams_from(collector->space),
                  collector,
                  collector->pairs->count,
                  NULL,
                  0};
}

WIDE_INLINE void settle_scan(const Scan *scan) {
    PairCollector *collector = scan->collector;
    collector->comparisons_left += scan->granted;
    collector->pairs->count =
        scan->end ? (size_t)(scan->end - collector->pairs->items) : collector->pairs->count;
}

// Returns the number of comparisons that are granted, which is 0 on failure.
static size_t grant(PairCollector *collector, size_t needed) {
    size_t granted = needed + GRANTED_COMPARISONS;
    granted = granted < collector->comparisons_left ? granted : collector->comparisons_left;
    if (granted <= needed || collector->pairs->count > collector->pair_limit) {
        collector->is_crowded = true;
    } else if (!ARRAY_RESERVE(collector->pairs, collector->pairs->count + granted + LANES)) {
        collector->is_out_of_memory = true;
    }
    granted = collector_failed(collector) ? 0 : granted;
    collector->comparisons_left -= granted;
    return granted;
}

WIDE_INLINE void end_scan(const Scan *scan, const Grid *grid) {
    settle_scan(scan);
    SlotPairs *pairs = scan->collector->pairs;
    for (size_t place = scan->first_pair; place < pairs->count; place++) {
        pairs->items[place].b = grid->circles.items[pairs->items[place].b].slot;
    }
}

// Compares a circle with a run of the grid's, four at a time. Tables pack the lanes that overlap,
// so that no branch depends on them.
WIDE_INLINE void scan_run(Scan *scan, const Circle *circle, uint32_t from, uint32_t to) {
    static const Masks packed[] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                   {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                   {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    if (RARELY(to - from >= scan->granted)) {
        settle_scan(scan);
        scan->granted = grant(scan->collector, to - from);
        scan->end =
            scan->granted ? scan->collector->pairs->items + scan->collector->pairs->count : NULL;
        if (!scan->end) {
            return;
        }
    }
    scan->granted -= to - from;
    const Circle own = *circle;
    const Masks slots = (Masks){0} + (int32_t)own.slot;
    const Masks limit = (Masks){0, -1, -2, -3} + (int32_t)to;
    Masks firsts = (Masks){0} + (int32_t)from;
    size_t first = from;
    do {
        Offsets offsets = lanes_shortest(scan->seams, lanes_load(scan->x + first) - own.x,
                                         lanes_load(scan->y + first) - own.y);
        unsigned overlaps = lanes_bits(
            lanes_within(offsets, lanes_load(scan->radii + first) + own.radius) & (limit > firsts));
        Masks places = packed[overlaps] + firsts;
        Masks front = SHUFFLE(slots, places, 0, 4, 1, 5);
        Masks back = SHUFFLE(slots, places, 2, 6, 3, 7);
        memcpy(scan->end, &front, sizeof front);
        memcpy(scan->end + 2, &back, sizeof back);
        scan->end += counts[overlaps];
        firsts += LANES;
        first += LANES;
    } while (first < to);
}

// Compares a circle with those of one row from the place `from` up to a column, which may lie past
// the end of the row and then wraps.
WIDE_INLINE void scan_cells(Scan *scan, const Circle *circle, const uint32_t *row, uint32_t columns,
                            uint32_t from, uint32_t end_column) {
    if (RARELY(end_column > columns)) {
        scan_run(scan, circle, row[0], row[end_column - columns]);
        end_column = columns;
    }
    scan_run(scan, circle, from, row[end_column]);
}

// The number of columns from one forward to another, which is at most a division.
static inline uint32_t columns_between(const Grid *grid, int32_t from, int32_t to) {
    uint32_t between = (uint32_t)(to - from) + (to < from ? grid->columns.count : 0);
    return between < grid->division ? between : grid->division;
}

// A half stencil finds each pair once: a circle is compared with those that follow it in its own
// row, and with those on both sides in the next row.
void grid_pair_within(const Grid *shared, PairCollector *collector) {
    const Grid grid = *shared;
    Scan scan = start_scan(&grid, collector);
    Locator locator = locator_of(&grid);
    uint32_t columns = grid.columns.count;
    for (uint32_t place = 0; place < grid.circles.count && !collector_failed(collector); place++) {
        const Circle *circle = &grid.circles.items[place];
        Masks own = locate(locator, center_twice(circle));
        uint32_t back = grid.columns.count > 1;
        uint32_t width = back + 1;
        if (grid.division > 1) { // In a sparse grid, this would cost more than it spares.
            float reach = circle->radius + grid.largest;
            Masks ends = locate(locator, center_twice(circle) + (Floats){-reach, 0, reach, 0});
            back = columns_between(&grid, ends[0], own[0]);
            width = columns_between(&grid, own[0], ends[2]) + 1;
        }
        uint32_t column = (uint32_t)own[0];
        const uint32_t *row = grid.starts.items + (size_t)own[1] * columns;
        scan_cells(&scan, circle, row, columns, place + 1, column + width);
        if (grid.rows.count > 1) {
            row = (uint32_t)own[1] + 1 < grid.rows.count ? row + columns : grid.starts.items;
            column += column < back ? columns - back : -back;
            scan_cells(&scan, circle, row, columns, row[column], column + back + width);
        }
    }
    end_scan(&scan, &grid);
}

// Counts the cells from `first` up to `last`, with wrapping. A circle that nearly spans the period
// needs all of them.
static uint32_t span(GridAxis axis, uint32_t first, uint32_t last, float radius) {
    if (2 * radius * axis.inverse_period * (float)axis.count + 2 >= (float)axis.count) {
        return axis.count;
    }
    return last - first + 1 + (last < first ? axis.count : 0);
}

static inline bool is_beyond(const Grid *grid, Floats corners) {
    return corners[2] < grid->low[0] || corners[0] > grid->high[0] || corners[3] < grid->low[1] ||
           corners[1] > grid->high[1];
}

// How far from a circle's centre the grid's centres may lie, to the left, up, to the right and
// down. The corner of a proxy may be twice its radius from the side of a box.
static inline Floats reach_of(const Grid *grid, const Circle *circle, SkinBoxes *boxes) {
    Floats reach = lanes_all(circle->radius + grid->largest);
    if (RARELY(circle->radius > BOXED_RATIO * grid->largest) && boxes) {
        Vector half =
            skin_boxes_add(boxes, circle->slot, (Vector){circle->x, circle->y}, circle->radius);
        reach = lanes_lesser(reach, lanes_narrow((double[]){half.x, half.y, half.x, half.y}) +
                                        2 * grid->largest);
    }
    return reach;
}

void grid_pair_with(const Grid *grid, const Circle *circles, size_t count,
                    PairCollector *collector) {
    Scan scan = start_scan(grid, collector);
    Locator locator = locator_of(grid);
    uint32_t columns = grid->columns.count;
    for (const Circle *circle = circles; circle < circles + count && !collector_failed(collector);
         circle++) {
        Floats reach = reach_of(grid, circle, collector->boxes);
        Floats corners = center_twice(circle) + (Floats){-1, -1, 1, 1} * reach;
        if (is_beyond(grid, corners)) {
            continue;
        }
        Masks ends = locate_anywhere(locator, corners);
        uint32_t column = (uint32_t)ends[0];
        uint32_t row = (uint32_t)ends[1];
        uint32_t end_column = column + span(grid->columns, column, (uint32_t)ends[2], reach[0]);
        for (uint32_t left = span(grid->rows, row, (uint32_t)ends[3], reach[1]); left > 0; left--) {
            const uint32_t *starts = grid->starts.items + (size_t)row * columns;
            scan_cells(&scan, circle, starts, columns, starts[column], end_column);
            row = row + 1 < grid->rows.count ? row + 1 : 0;
        }
    }
    end_scan(&scan, grid);
}

void grid_free(Grid *grid) {
    ARRAY_FREE(&grid->circles);
    ARRAY_FREE(&grid->fields);
    ARRAY_FREE(&grid->starts);
}
