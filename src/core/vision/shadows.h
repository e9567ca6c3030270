// Takes the shadows off the visitors in a colour picture.
#pragma once

#include "core/vision/background.h"

// Counts of the pixels of one connected component.
typedef struct {
    uint32_t all;
    uint32_t shaded;
    uint32_t on_colour; // They are shaded, and the background there is not grey.
} ShadowCount;

// Working memory, which is kept between pictures. A zeroed value is ready for use.
typedef struct {
    Runs runs;
    ARRAY(ShadowCount) counts;
    ARRAY(float) unshaded; // 1 or 0, for each pixel of the runs
} Shadows;

// Sets the background's `difference` to 0 in the shadows. The mask must have been made from it, and
// is out of date afterwards. Returns false when memory runs out.
bool shadows_remove(Shadows *shadows, Background *background, Picture picture, const Mask *mask);

void shadows_free(Shadows *shadows);
