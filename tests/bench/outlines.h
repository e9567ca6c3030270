// Concave outlines for the benchmark.
#pragma once

#include "core/shape/geometry.h"

enum { BLOB_POINTS = 200 };

// A point of a wavy outline about 200 across, like one from a camera tracker.
Vector blob_point(int index, int lobes);

// Fills 2 + 2 count tokens with a `poly`: the blob or, when `lobes` is 0, a star of sharp spikes.
size_t outline_tokens(Token *tokens, int count, int lobes);
