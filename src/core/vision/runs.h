// A mask as runs of inside pixels, labelled by connected component.
#pragma once

#include "core/vision/mask.h"

typedef struct {
    uint32_t label;
    uint16_t row;
    uint16_t start;
    uint16_t end; // one past the last column
} Run;

// The runs are in reading order.
typedef ARRAY(Run) Runs;

// Replaces the runs with those of the mask. Pixels that touch, even at a corner, share a label.
// Labels count from 0 in reading order. Returns false when memory runs out.
bool runs_find(Runs *runs, const Mask *mask, size_t *label_count);

// Clears the pixels of the runs in the mask.
void runs_erase(const Runs *runs, Mask *mask);

// Adds the pixels of a stretch of one row, which may lie outside the picture, to the elements of
// `overlaps` for the labels that they have in the runs. The search starts at the index `hint`,
// which may be 0. Returns a hint for a stretch nearby.
size_t runs_count_overlaps(const Runs *runs, size_t hint, int row, int start, int end,
                           uint32_t *overlaps);
