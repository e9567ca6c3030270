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
    uint32_t label;      // its connected component
    uint32_t first_loop; // The outer loop comes first, and then the holes.
    uint32_t loop_count;
} Blob;

typedef struct {
    double area;
    Vector moment;
    uint32_t blob; // its index, or UINT32_MAX if it is dropped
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

    // The rest is working memory.
    ARRAY(Component) components;
    ARRAY(TracedLoop) loops;
    Contours traced;
    Simplifier simplifier;
} Blobs;

// Uses up a mask that has just been built. Returns false when memory runs out.
bool blobs_find(Blobs *blobs, Mask *mask, BlobSettings settings);

void blobs_free(Blobs *blobs);
