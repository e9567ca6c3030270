// Run-length encoding, and connected-component labelling of the runs by union-find. Until the last
// pass, a run's label is the index of its parent, which never comes after it.
#include "core/vision/runs.h"

#include <string.h>

static uint32_t find_root(Run *runs, uint32_t index) {
    while (runs[index].label != index) {
        runs[index].label = runs[runs[index].label].label;
        index = runs[index].label;
    }
    return index;
}

static void unite(Run *runs, uint32_t a, uint32_t b) {
    uint32_t root_a = find_root(runs, a);
    uint32_t root_b = find_root(runs, b);
    uint32_t root = root_a < root_b ? root_a : root_b;
    runs[root_a].label = root;
    runs[root_b].label = root;
}

static void add_row(Runs *runs, const Mask *mask, int row) {
    const uint8_t *first = mask->origin + row * mask->stride;
    const uint8_t *last = first + mask->picture.width;
    const uint8_t *start = memchr(first, MASK_INSIDE, (size_t)(last - first));
    while (start) {
        // The margin ends a run that reaches the right side.
        const uint8_t *end = memchr(start, MASK_OUTSIDE, (size_t)(last - start) + 1);
        Run run = {(uint32_t)runs->count, (uint16_t)row, (uint16_t)(start - first),
                   (uint16_t)(end - first)};
        ARRAY_APPEND(runs, run);
        start = memchr(end, MASK_INSIDE, (size_t)(last - end));
    }
}

// The upper row's runs start at `above`, and the lower row's at `boundary`.
static void join_rows(Runs *runs, uint32_t above, uint32_t boundary) {
    uint32_t below = boundary;
    while (above < boundary && below < runs->count) {
        Run upper = runs->items[above];
        Run lower = runs->items[below];
        if (upper.start <= lower.end && lower.start <= upper.end) {
            unite(runs->items, above, below);
        }
        above += upper.end < lower.end;
        below += upper.end >= lower.end;
    }
}

static size_t number_components(Runs *runs) {
    uint32_t count = 0;
    for (size_t index = 0; index < runs->count; index++) {
        Run *run = &runs->items[index];
        run->label = run->label == index ? count++ : runs->items[run->label].label;
    }
    return count;
}

bool runs_find(Runs *runs, const Mask *mask, size_t *label_count) {
    runs->count = 0;
    uint32_t above = 0;
    for (int row = 0; row < mask->picture.height; row++) {
        if (!ARRAY_RESERVE(runs, runs->count + (size_t)mask->picture.width / 2 + 1)) {
            return false;
        }
        uint32_t boundary = (uint32_t)runs->count;
        add_row(runs, mask, row);
        join_rows(runs, above, boundary);
        above = boundary;
    }
    *label_count = number_components(runs);
    return true;
}

void runs_count_overlaps(const Runs *a, const Runs *b, uint32_t *overlaps, size_t columns) {
    size_t index_a = 0;
    size_t index_b = 0;
    while (index_a < a->count && index_b < b->count) {
        Run first = a->items[index_a];
        Run second = b->items[index_b];
        int start = first.start > second.start ? first.start : second.start;
        int end = first.end < second.end ? first.end : second.end;
        if (first.row == second.row && start < end) {
            overlaps[first.label * columns + second.label] += (uint32_t)(end - start);
        }
        bool a_ends_first =
            first.row < second.row || (first.row == second.row && first.end < second.end);
        index_a += a_ends_first;
        index_b += !a_ends_first;
    }
}
