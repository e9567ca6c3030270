// Decides which blob continues which track. Only the tracker uses this.
#pragma once

#include "core/vision/tracker.h"

#define UNPAIRED UINT32_MAX

// Fills the tracker's `of_tracks` and `of_blobs`, and changes no track. Returns false when memory
// runs out.
bool match_blobs(Tracker *tracker, const Blobs *blobs, double reach);
