// Sweep and prune along the longer side of the boxes' bounds, after a counting sort.
#include "core/polygon/box_sweep.h"

#include <string.h>

// The most tests and pairs for each box, on average.
enum { MOST_TESTS = 96, MOST_PAIRS = 5 };

// There are as many buckets as boxes, which share the sweep's range equally.
typedef struct {
    int32_t low;
    uint64_t scale;
    bool along_y;
} Buckets;

// The arrays are in the sweep's order, and follow the pairs in one allocation.
typedef struct {
    Buckets buckets;
    EdgeBox *sorted;
    uint32_t *indices;
    uint32_t *bucket_ends;
} Sweep;

static uint32_t bucket_of(Buckets buckets, LatticePoint point) {
    int32_t coordinate = buckets.along_y ? point.y : point.x;
    return (uint32_t)((uint64_t)(coordinate - buckets.low) * buckets.scale >> 32);
}

static Buckets choose_buckets(const EdgeBox *boxes, uint32_t count) {
    EdgeBox all = boxes[0];
    for (uint32_t index = 1; index < count; index++) {
        all.low = edge_box(all.low, boxes[index].low, 0).low;
        all.high = edge_box(all.high, boxes[index].high, 0).high;
    }
    LatticePoint extent = {all.high.x - all.low.x, all.high.y - all.low.y};
    bool along_y = extent.y > extent.x;
    uint64_t range = (uint64_t)(along_y ? extent.y : extent.x) + 1;
    return (Buckets){along_y ? all.low.y : all.low.x, ((uint64_t)count << 32) / range, along_y};
}

static void sort_boxes(Sweep sweep, const EdgeBox *boxes, uint32_t count) {
    uint32_t *places = sweep.bucket_ends;
    memset(places, 0, count * sizeof *places);
    for (uint32_t index = 0; index < count; index++) {
        places[bucket_of(sweep.buckets, boxes[index].low)]++;
    }
    for (uint32_t bucket = 0, total = 0; bucket < count; bucket++) {
        uint32_t size = places[bucket];
        places[bucket] = total;
        total += size;
    }
    for (uint32_t index = 0; index < count; index++) {
        uint32_t place = places[bucket_of(sweep.buckets, boxes[index].low)]++;
        sweep.sorted[place] = boxes[index];
        sweep.indices[place] = index;
    }
}

// Both coordinates of a point go into one word, so one subtraction compares them.
static uint64_t packed(LatticePoint point) {
    return (uint64_t)(uint32_t)point.y << 32 | (uint32_t)point.x;
}

// It has no branches, whose outcomes would be hard to predict. A negative difference sets its
// half's top bit, and can borrow from the other half only when the answer is already no.
static bool overlap(EdgeBox a, EdgeBox b) {
    uint64_t gaps = (packed(a.high) - packed(b.low)) | (packed(b.high) - packed(a.low));
    return (gaps & UINT64_C(0x8000000080000000)) == 0;
}

// Returns false at either limit. A box adds fewer than `count` pairs, which is the room to spare.
static bool list_pairs(Sweep sweep, uint32_t count, BoxPairs *pairs) {
    int64_t tests_left = MOST_TESTS * (int64_t)count;
    BoxPair *next = pairs->items;
    const BoxPair *limit = next + MOST_PAIRS * (size_t)count;
    for (uint32_t place = 0; place < count; place++) {
        EdgeBox box = sweep.sorted[place];
        uint32_t index = sweep.indices[place];
        uint32_t end = sweep.bucket_ends[bucket_of(sweep.buckets, box.high)];
        for (uint32_t other = place + 1; other < end; other++) {
            *next = (BoxPair){index, sweep.indices[other]};
            next += overlap(box, sweep.sorted[other]);
        }
        tests_left -= end - place;
        if (tests_left < 0 || next > limit) {
            return false;
        }
    }
    pairs->count = (size_t)(next - pairs->items);
    return true;
}

bool box_sweep(const EdgeBox *boxes, uint32_t count, BoxPairs *pairs) {
    *pairs = (BoxPairs){0};
    if (count == 0) {
        return true;
    }
    size_t room = (MOST_PAIRS + 1) * (size_t)count;
    pairs->items =
        malloc(room * sizeof(BoxPair) + count * (sizeof(EdgeBox) + 2 * sizeof(uint32_t)));
    if (!pairs->items) {
        return false;
    }
    Sweep sweep = {.buckets = choose_buckets(boxes, count),
                   .sorted = (EdgeBox *)(pairs->items + room)};
    sweep.indices = (uint32_t *)(sweep.sorted + count);
    sweep.bucket_ends = sweep.indices + count;
    sort_boxes(sweep, boxes, count);
    if (!list_pairs(sweep, count, pairs)) {
        free(pairs->items);
        pairs->items = NULL;
    }
    return true;
}
