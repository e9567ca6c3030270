// Finds the squares of the light's grid that show the bare room, where the light can be measured.
#pragma once

#include "core/vision/runs.h"

// Each picture here has the size of the grid.
typedef struct {
    Picture roughness; // This is overwritten.
    Picture change;    // how far each square is from what the last picture's light would give
    Picture occupied;  // above 0 near the last picture's blobs
    Picture counted;   // 1 where the picture counts, and 0 where it is left out
    float threshold;   // the least difference that makes a visitor
    bool is_dark;      // Visitors cannot be seen, so they are taken to stay where they were.
    bool doubts_blobs; // They have hidden the whole room for too long to be visitors.
} RoomEvidence;

// Counts of the squares in one connected patch of the grid.
typedef struct {
    int size;
    int rim;       // the sides that its squares have on its outline
    int sharp_rim; // those of them that are on an edge
    int clear;     // They had no blob near them in the last picture.
    int unchanged; // They are clear, and lit as in the last picture.
    float mark;    // what is painted on its squares
} GridPatch;

// The second mark is for a patch that has a blob on it. It takes in the faint parts of that
// visitor.
#define COVERED 1.0F
#define COVERED_BY_VISITOR 2.0F

typedef struct {
    Picture squares; // the result: 1 for the bare room, and 0 elsewhere
    Picture covered; // where something with a sharp outline lies, as one of the marks above, or 0
    bool is_in_sight;

    // The rest is working memory.
    Mask mask;
    Runs runs;
    ARRAY(GridPatch) patches;
} BareRoom;

// Whether the last picture's light still fits nearly everywhere but at the blobs. It does not need
// the roughness.
bool bare_room_is_unchanged(const RoomEvidence *evidence);

// The caller provides the levels of the two pictures. Returns false when memory runs out.
bool bare_room_find(BareRoom *room, const RoomEvidence *evidence);

void bare_room_free(BareRoom *room);
