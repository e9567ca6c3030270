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

enum { MASK_BLOCK = 16 };

// Bit n of the result is set when byte n is inside. The multiplication gathers the lowest bit of
// each of eight bytes in the highest byte. A mask can be read for a block past its last pixel.
static unsigned mask_block_bits(const uint8_t *bytes) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte must be the lowest");
    uint64_t words[2];
    memcpy(words, bytes, sizeof words);
    const uint64_t gather = 0x0102040810204080;
    return (unsigned)(words[0] * gather >> 56 | words[1] * gather >> 56 << 8);
}

static void add_row(Runs *runs, const Mask *mask, int row) {
    const uint8_t *bytes = mask->origin + row * mask->stride;
    int width = mask->picture.width;
    uint16_t changes[LIMIT_PICTURE_WIDTH + 1]; // the columns at which runs start and end, in turn
    size_t count = 0;
    unsigned carry = 0;
    for (int column = 0; column <= width; column += MASK_BLOCK) {
        unsigned bits = mask_block_bits(bytes + column);
        bits &= width - column < MASK_BLOCK ? (1U << (width - column)) - 1 : ~0U;
        unsigned edges = (bits ^ (bits << 1 | carry)) & ((1U << MASK_BLOCK) - 1);
        carry = bits >> (MASK_BLOCK - 1);
        for (; edges != 0; edges &= edges - 1) {
            changes[count++] = (uint16_t)(column + __builtin_ctz(edges));
        }
    }
    for (size_t index = 0; index + 1 < count; index += 2) {
        Run run = {(uint32_t)runs->count, (uint16_t)row, changes[index], changes[index + 1]};
        ARRAY_APPEND(runs, run);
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

void runs_erase(const Runs *runs, Mask *mask) {
    for (size_t index = 0; index < runs->count; index++) {
        Run run = runs->items[index];
        memset(mask->origin + run.row * mask->stride + run.start, MASK_OUTSIDE,
               (size_t)(run.end - run.start));
    }
}

static bool ends_before(Run run, int row, int column) {
    return run.row < row || (run.row == row && run.end <= column);
}

size_t runs_count_overlaps(const Runs *runs, size_t hint, int row, int start, int end,
                           uint32_t *overlaps) {
    while (hint > 0 && !ends_before(runs->items[hint - 1], row, start)) {
        hint--;
    }
    while (hint < runs->count && ends_before(runs->items[hint], row, start)) {
        hint++;
    }
    for (size_t index = hint; index < runs->count; index++) {
        Run run = runs->items[index];
        if (run.row != row || run.start >= end) {
            break;
        }
        int first = run.start > start ? run.start : start;
        overlaps[run.label] += (uint32_t)((run.end < end ? run.end : end) - first);
    }
    return hint;
}
