// Finds the blobs of a mask, with their areas, centroids and simplified outlines, all in pixels.
#pragma once

#include "core/polygon/simplify.h"
#include "core/vision/runs.h"

enum { LIMIT_BLOBS = 1024 };

typedef struct {
    double least_area; // Smaller blobs are dropped, and smaller holes are filled.
    double tolerance;
    int most_blobs;
    int most_points;
} BlobSettings;

// The area and centroid are those of the outline before it is simplified.
typedef struct {
    double area;
    Vector centroid;
    Vector feet;         // the middle of its lowest part, at its lowest edge
    double feet_area;    // the pixels of that part
    uint32_t label;      // its connected component
    uint32_t first_loop; // The outer loop comes first, and then the holes.
    uint32_t loop_count;
} Blob;

typedef enum {
    FATE_SPECK,    // It is smaller than the least area.
    FATE_VISITOR,  // It is large enough to be a blob, although there may be too many.
    FATE_ABSORBED, // It is a ghost or furniture, which the background is about to take in.
} Fate;

// Counts of a component's pixels, by how they differ from the background.
typedef struct {
    int differing;
    int interior;  // Their four neighbours differ too.
    int settled;   // They have differed for long enough for a ghost,
    int permanent; // or for furniture.
    int stirred;   // They differ clearly, and are not permanent.
    float energy;  // the sum of their squared differences
} PixelCounts;

// A connected component of the mask.
typedef struct {
    double area;
    Vector moment;
    Bounds bounds;      // of its pixels
    Contour outer_loop; // in `traced`, unless it is a speck
    uint32_t blob;      // its index, or UINT32_MAX if it is dropped
    Fate fate;
    PixelCounts pixels; // Only stationary_count counts these.
} Component;

typedef struct {
    Contour contour;
    uint32_t label;
} TracedLoop;

// A zeroed value is empty. Finding blobs again reuses its memory.
typedef struct {
    ARRAY(Blob) list;  // The largest comes first.
    Contours outlines; // A hole has no points if there were too few to go round.
    Runs runs;         // Each is labelled with the index of its blob.

    ARRAY(Component) components;
    Runs all_runs;   // Each is labelled with the index of its component.
    Contours traced; // the outlines before they are simplified

    // The rest is working memory.
    ARRAY(TracedLoop) loops;
    Simplifier simplifier;
} Blobs;

// Uses up a mask that has just been built. Returns false when memory runs out.
bool blobs_find(Blobs *blobs, Mask *mask, BlobSettings settings);

// Leaves no blobs and no components.
void blobs_clear(Blobs *blobs);

void blobs_free(Blobs *blobs);
