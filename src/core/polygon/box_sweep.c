// Sweep and prune in strips. The bounds are cut into strips about twice as high as the mean box,
// and a counting sort puts the boxes of each strip in order from left to right.
#include "core/polygon/box_sweep.h"

#include "core/polygon/bucket_sort.h"

#include <string.h>

enum { ENTRY_WORK = 10, TEST_WORK = 1, PAIR_WORK = 8, PAIRS_IN_BATCH = 128 };

// A box in one of the strips that it reaches.
typedef struct {
    EdgeBox box;
    uint32_t index;
    uint32_t end; // The entries of its strip from here on lie further to the right.
    bool starts_here;
} Entry;

// A bucket is one column of one strip. The arrays share one allocation.
typedef struct {
    Divisions strips;
    Divisions columns;
    uint32_t entry_count;
    Entry *entries;
    uint32_t *bucket_ends;
} Grid;

typedef struct {
    uint32_t first;
    uint32_t second;
} BoxPair;

static Grid choose_grid(const EdgeBox *boxes, uint32_t count) {
    EdgeBox all = boxes[0];
    uint64_t heights = 1;
    for (uint32_t index = 0; index < count; index++) {
        all.low = edge_box(all.low, boxes[index].low, 0).low;
        all.high = edge_box(all.high, boxes[index].high, 0).high;
        heights += (uint64_t)(boxes[index].high.y - boxes[index].low.y);
    }
    uint64_t fitting = (uint64_t)(all.high.y - all.low.y) * count / (2 * heights);
    uint32_t strip_count = 1 + (uint32_t)(fitting < count / 8 ? fitting : count / 8);
    Grid grid = {.strips = divisions_over(all.low.y, all.high.y, strip_count)};
    for (uint32_t index = 0; index < count; index++) {
        grid.entry_count += 1 + division_of(grid.strips, boxes[index].high.y) -
                            division_of(grid.strips, boxes[index].low.y);
    }
    grid.columns = divisions_over(all.low.x, all.high.x, grid.entry_count / strip_count);
    return grid;
}

// Leaves the start of each bucket in `bucket_ends`.
static void find_bucket_starts(Grid grid, const EdgeBox *boxes, uint32_t count) {
    uint32_t *places = grid.bucket_ends;
    memset(places, 0, grid.entry_count * sizeof *places);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t column = division_of(grid.columns, boxes[index].low.x);
        uint32_t last = division_of(grid.strips, boxes[index].high.y);
        for (uint32_t strip = division_of(grid.strips, boxes[index].low.y); strip <= last;
             strip++) {
            places[strip * grid.columns.count + column]++;
        }
    }
    for (uint32_t bucket = 0, total = 0; bucket < grid.entry_count; bucket++) {
        uint32_t size = places[bucket];
        places[bucket] = total;
        total += size;
    }
}

// Sorts the boxes into entries, and returns how many tests the sweep will take.
static uint64_t fill_grid(Grid grid, const EdgeBox *boxes, uint32_t count) {
    find_bucket_starts(grid, boxes, count);
    for (uint32_t index = 0; index < count; index++) {
        EdgeBox box = boxes[index];
        uint32_t left = division_of(grid.columns, box.low.x);
        uint32_t right = division_of(grid.columns, box.high.x);
        uint32_t first = division_of(grid.strips, box.low.y);
        for (uint32_t strip = first; strip <= division_of(grid.strips, box.high.y); strip++) {
            uint32_t row = strip * grid.columns.count;
            grid.entries[grid.bucket_ends[row + left]++] =
                (Entry){box, index, row + right, strip == first};
        }
    }
    uint64_t tests = 0;
    for (uint32_t place = 0; place < grid.entry_count; place++) {
        grid.entries[place].end = grid.bucket_ends[grid.entries[place].end];
        tests += grid.entries[place].end - place - 1;
    }
    return tests;
}

static bool visit_batch(const BoxSweep *sweep, const BoxPair *pairs, size_t count,
                        BuildBudget *budget) {
    bool visited = budget_spend(budget, count * PAIR_WORK);
    for (size_t index = 0; visited && index < count; index++) {
        uint32_t a = pairs[index].first;
        uint32_t b = pairs[index].second;
        visited = sweep->visit(sweep->context, a < b ? a : b, a < b ? b : a);
    }
    return visited;
}

// Two boxes may share several strips, and count only in the first. Pairs are gathered in batches,
// so that the tests need no branch.
static bool visit_pairs(const BoxSweep *sweep, Grid grid, BuildBudget *budget) {
    BoxPair batch[PAIRS_IN_BATCH];
    size_t count = 0;
    for (uint32_t place = 0; place < grid.entry_count; place++) {
        Entry entry = grid.entries[place];
        for (const Entry *other = grid.entries + place + 1; other < grid.entries + entry.end;
             other++) {
            batch[count] = (BoxPair){entry.index, other->index};
            count += edge_boxes_overlap(entry.box, other->box) &
                     (entry.starts_here | other->starts_here);
            if (count == PAIRS_IN_BATCH && !visit_batch(sweep, batch, count, budget)) {
                return false;
            }
            count %= PAIRS_IN_BATCH;
        }
    }
    return visit_batch(sweep, batch, count, budget);
}

static bool sweep_grid(BoxSweep *sweep, Grid grid, char *room, BuildBudget *budget) {
    assert(room);
    grid.entries = (Entry *)room;
    grid.bucket_ends = (uint32_t *)(grid.entries + grid.entry_count);
    uint64_t tests = fill_grid(grid, sweep->boxes, sweep->count);
    sweep->is_too_crowded = tests > sweep->most_tests;
    return budget_spend(budget, (uint64_t)grid.entry_count * ENTRY_WORK) &&
           (sweep->is_too_crowded ||
            (budget_spend(budget, tests * TEST_WORK) && visit_pairs(sweep, grid, budget)));
}

bool box_sweep_run(BoxSweep *sweep, BuildBudget *budget) {
    sweep->is_too_crowded = false;
    if (sweep->count < 2) {
        return true;
    }
    Grid grid = choose_grid(sweep->boxes, sweep->count);
    ARRAY(char) room = {0};
    SCRATCH_BORROW(budget->scratch, &room);
    size_t size = grid.entry_count * (sizeof(Entry) + sizeof(uint32_t));
    bool swept = budget_allocated(budget, ARRAY_RESERVE(&room, size)) &&
                 sweep_grid(sweep, grid, room.items, budget);
    SCRATCH_RETURN(budget->scratch, &room);
    return swept;
}
