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

// Adds the pixels that each label of `a` shares with each label of `b` to the element
// `overlaps[label of a * columns + label of b]`.
void runs_count_overlaps(const Runs *a, const Runs *b, uint32_t *overlaps, size_t columns);
