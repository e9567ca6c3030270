// The whole way from a picture to blobs with ids: background, mask, blobs and tracker.
#pragma once

#include "core/vision/region.h"
#include "core/vision/shadows.h"
#include "core/vision/tracker.h"

typedef struct {
    double threshold;  // If negative, it depends on whether there is a background.
    bool is_inverted;  // This has no effect on depth, or while there is a background.
    double adapt_time; // in milliseconds, or 0 for never
    DepthRange depth;  // Forget the background when this is switched on or off.
    int gap;
    BlobSettings blobs;
    double reach; // If negative, it is a tenth of the picture's width.
    double hold;
} TraceSettings;

// A zeroed value with settings is ready for use.
typedef struct {
    TraceSettings settings;
    bool learns_next;  // The room is learnt from the next picture,
    double learn_time; // and from those of so many milliseconds after it.
    bool is_noise;     // The latest picture was too noisy to trace, and so has no blobs.
    Region region;     // Fit it to each picture before that is traced.
    Background background;
    Shadows shadows;
    Mask mask;
    Blobs blobs;
    Tracker tracker;
} PictureTracer;

TraceSettings trace_settings_default(void);

// Finds the picture's blobs and updates the tracks. The levels must be finite, and are overwritten.
// Before a picture of another size, forget the background and clear the tracker. Returns false when
// memory runs out, with the tracks as they were.
bool picture_tracer_run(PictureTracer *tracer, Picture picture, double now);

void picture_tracer_free(PictureTracer *tracer);
