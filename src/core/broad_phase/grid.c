// Builds cell lists by counting sort, and finds overlapping circles in neighbouring cells with SIMD
// tests.
#include "core/broad_phase/grid.h"

#include "core/broad_phase/pair_batch.h"

#include <float.h>

#define GOLDEN_RATIO 1.618

enum { CELLS_PER_CIRCLE = 4, BATCH = MASK_BATCH - LANES };

// Maps positions to cells, with x and y in the first two lanes. The circles' padding covers its
// rounding error.
typedef struct {
    Floats inverse_periods;
    Floats counts;
} Locator;

static Locator locator_of(const Grid *grid) {
    // Scaling by slightly less than the count keeps the very end of a period in the last cell.
    const float just_under_one = 1 - FLT_EPSILON;
    return (Locator){
        {grid->columns.inverse_period, grid->rows.inverse_period},
        {(float)grid->columns.count * just_under_one, (float)grid->rows.count * just_under_one}};
}

static inline GridCell locate(Locator locator, Floats position) {
    Floats periods = SHUFFLE(position, position, 0, 1, 0, 1) * locator.inverse_periods;
    Floats cells = (periods - wide_nearest_whole(periods) + 0.5F) * locator.counts;
    Masks whole = __builtin_convertvector(cells, Masks);
    return (GridCell){(uint32_t)whole[0], (uint32_t)whole[1]};
}

// Locates a position that may be too many periods away for floats to resolve its cell. Such a
// circle's padding is wider than the period, so any cell is correct.
static inline GridCell locate_anywhere(Locator locator, Floats position) {
    Masks is_near = lanes_absolute(position * locator.inverse_periods) < 0x1p21F;
    return locate(locator, (Floats)((Masks)position & is_near));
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
    double cell =
        grid->largest > FLT_MIN ? 2.0 * grid->largest * (1 + PROXY_RELATIVE_MARGIN) : INFINITY;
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
}

static inline size_t cell_index(Locator locator, uint32_t columns, const Circle *circle) {
    GridCell cell = locate(locator, lanes_load(circle));
    return cell.row * columns + cell.column;
}

bool grid_build(Grid *grid, const Circle *circles, size_t count, const Space *space) {
    assert(count > 0);
    grid->circles.count = 0;
    if (!ARRAY_RESERVE(&grid->circles, count) ||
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
    return true;
}

// Neighbours are first only listed, then compared four at a time. Most runs of neighbours hold
// none, one or two, and a loop over each would spend its time on mispredicted branches.
typedef struct {
    const Circle *first_circles;
    const Circle *second_circles;
    PairCollector *collector;
    SlotPair places[BATCH + 2 * LANES];
} CandidateBatch;

// Starts an empty batch and returns the end of its list.
static SlotPair *start_batch(CandidateBatch *batch, const Circle *circles, const Grid *grid,
                             PairCollector *collector) {
    batch->first_circles = circles;
    batch->second_circles = grid->circles.items;
    batch->collector = collector;
    return batch->places;
}

static bool make_room(PairCollector *collector, size_t comparisons) {
    if (comparisons > collector->comparisons_left ||
        collector->pairs->count > collector->pair_limit) {
        collector->is_crowded = true;
    } else if (!ARRAY_RESERVE(collector->pairs, collector->pairs->count + comparisons + LANES)) {
        collector->is_out_of_memory = true;
    } else {
        collector->comparisons_left -= comparisons;
    }
    return !collector_failed(collector);
}

// `listed` is the end of the batch's places.
static void compare_batch(CandidateBatch *batch, const SlotPair *listed) {
    size_t count = (size_t)(listed - batch->places);
    if (!make_room(batch->collector, count)) {
        return;
    }
    SlotPairs *pairs = batch->collector->pairs;
    Seams seams = seams_from(batch->collector->space);
    PairMasks overlaps;
    lanes_pad(batch->places, count);
    for (size_t first = 0; first < count; first += LANES) {
        Floats rows_a[LANES];
        Floats rows_b[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            const Circle *a = &batch->first_circles[batch->places[first + lane].a];
            const Circle *b = &batch->second_circles[batch->places[first + lane].b];
            rows_a[lane] = lanes_load(a);
            rows_b[lane] = lanes_load(b);
        }
        Columns a = lanes_transpose(rows_a[0], rows_a[1], rows_a[2], rows_a[3]);
        Columns b = lanes_transpose(rows_b[0], rows_b[1], rows_b[2], rows_b[3]);
        Offsets offsets =
            lanes_shortest(seams, b.column[0] - a.column[0], b.column[1] - a.column[1]);
        masks_store(&overlaps, first, lanes_within(offsets, a.column[2] + b.column[2]));
    }
    const SlotPair *end = pairs_keep(batch->places, batch->places, &overlaps, count);
    for (const SlotPair *places = batch->places; places < end; places++) {
        ARRAY_APPEND(pairs, (SlotPair){batch->first_circles[places->a].slot,
                                       batch->second_circles[places->b].slot});
    }
}

// Lists one circle against a run of the grid's, and returns the new end of the batch's places.
static inline SlotPair *list_run(CandidateBatch *batch, SlotPair *end, uint32_t place,
                                 uint32_t from, uint32_t to) {
    Masks two = {(int32_t)place, (int32_t)from, (int32_t)place, (int32_t)from};
    for (uint32_t left = to - from;; left -= LANES) {
        Masks four[] = {two + (Masks){0, 0, 0, 1}, two + (Masks){0, 2, 0, 3}};
        memcpy(end, four, sizeof four);
        end += left < LANES ? left : LANES;
        if (RARELY(end >= batch->places + BATCH)) {
            compare_batch(batch, end);
            end = batch->places;
        }
        if (!RARELY(left > LANES)) {
            return end;
        }
        two += (Masks){0, LANES, 0, LANES};
    }
}

// Lists a circle against `width` cells of one row, wrapping at the end of the row.
static inline SlotPair *list_cells(CandidateBatch *batch, SlotPair *end, const Grid *grid,
                                   uint32_t place, GridCell first, uint32_t width) {
    uint32_t columns = grid->columns.count;
    const uint32_t *starts = &grid->starts.items[(size_t)first.row * columns];
    if (RARELY(first.column + width > columns)) {
        end = list_run(batch, end, place, starts[0], starts[first.column + width - columns]);
        width = columns - first.column;
    }
    return list_run(batch, end, place, starts[first.column], starts[first.column + width]);
}

// Lists the neighbours of a circle in a border cell, where they wrap to the opposite side.
static SlotPair *list_at_border(CandidateBatch *batch, SlotPair *end, const Grid *grid,
                                uint32_t place, GridCell cell) {
    uint32_t columns = grid->columns.count;
    const uint32_t *starts = &grid->starts.items[(size_t)cell.row * columns];
    bool is_last = cell.column + 1 == columns;
    end = list_run(batch, end, place, place + 1, starts[is_last ? columns : cell.column + 2]);
    if (is_last && columns > 1) {
        end = list_run(batch, end, place, starts[0], starts[1]);
    }
    if (grid->rows.count == 1) {
        return end;
    }
    GridCell below = {(cell.column > 0 ? cell.column : columns) - 1,
                      cell.row + 1 < grid->rows.count ? cell.row + 1 : 0};
    return list_cells(batch, end, grid, place, below, columns > 1 ? 3 : 1);
}

// A half stencil finds each pair once: a circle is compared with the rest of its own cell, the next
// cell, and the three cells in the next row.
void grid_pair_within(const Grid *grid, PairCollector *collector) {
    const Circle *circles = grid->circles.items;
    CandidateBatch batch;
    SlotPair *end = start_batch(&batch, circles, grid, collector);
    Locator locator = locator_of(grid);
    uint32_t columns = grid->columns.count;
    uint32_t rows = grid->rows.count;
    for (uint32_t place = 0; place < grid->circles.count && !collector_failed(collector); place++) {
        GridCell cell = locate(locator, lanes_load(&circles[place]));
        if (RARELY(cell.column == 0 || cell.column + 1 == columns || cell.row + 1 == rows)) {
            end = list_at_border(&batch, end, grid, place, cell);
            continue;
        }
        const uint32_t *here = &grid->starts.items[cell.row * columns + cell.column];
        end = list_run(&batch, end, place, place + 1, here[2]);
        end = list_run(&batch, end, place, here[columns - 1], here[columns + 2]);
    }
    compare_batch(&batch, end);
}

// Counts the cells from `first` up to `last`, with wrapping. A circle that nearly spans the period
// needs all of them.
static uint32_t span(GridAxis axis, uint32_t first, uint32_t last, float radius) {
    if (2 * radius * axis.inverse_period * (float)axis.count + 2 >= (float)axis.count) {
        return axis.count;
    }
    return last - first + 1 + (last < first ? axis.count : 0);
}

static inline bool is_beyond(const Grid *grid, Floats center, float radius) {
    return center[0] + radius < grid->low[0] || center[0] - radius > grid->high[0] ||
           center[1] + radius < grid->low[1] || center[1] - radius > grid->high[1];
}

void grid_pair_with(const Grid *grid, const Circle *circles, size_t count,
                    PairCollector *collector) {
    CandidateBatch batch;
    SlotPair *end = start_batch(&batch, circles, grid, collector);
    Locator locator = locator_of(grid);
    for (uint32_t place = 0; place < count && !collector_failed(collector); place++) {
        float radius = circles[place].radius + grid->largest;
        Floats center = {circles[place].x, circles[place].y};
        if (is_beyond(grid, center, radius)) {
            continue;
        }
        GridCell first = locate_anywhere(locator, center - radius);
        GridCell last = locate_anywhere(locator, center + radius);
        uint32_t width = span(grid->columns, first.column, last.column, radius);
        uint32_t height = span(grid->rows, first.row, last.row, radius);
        for (; height > 0; height--) {
            end = list_cells(&batch, end, grid, place, first, width);
            first.row = first.row + 1 < grid->rows.count ? first.row + 1 : 0;
        }
    }
    compare_batch(&batch, end);
}

void grid_free(Grid *grid) {
    ARRAY_FREE(&grid->circles);
    ARRAY_FREE(&grid->starts);
}
