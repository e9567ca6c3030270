// Bucket sort, which takes linear time when the buckets divide the items about equally.
#pragma once

#include "core/polygon/scratch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t bucket;
    uint32_t index; // What the item stands for.
} KeyedIndex;

// Equal divisions of a range of whole numbers.
typedef struct {
    int32_t low;
    uint32_t count;
    uint64_t scale;
} Divisions;

// Sorts by bucket, then by key, then by index. Returns false when memory runs out.
bool bucket_sort(KeyedIndex *items, size_t count, size_t bucket_count, Scratch *scratch);

// The range includes both of its ends.
static inline Divisions divisions_over(int32_t low, int32_t high, uint32_t count) {
    return (Divisions){low, count, ((uint64_t)count << 32) / ((uint64_t)(high - low) + 1)};
}

static inline uint32_t division_of(Divisions divisions, int32_t value) {
    return (uint32_t)((uint64_t)(value - divisions.low) * divisions.scale >> 32);
}
