// Keeps the latest edits for undo and redo, in bounded memory. A zeroed History is empty.
#pragma once

#include "core/world/world.h"

// The oldest edits are forgotten past either limit, but the latest is always kept.
enum { HISTORY_EDITS = 256, HISTORY_BYTES = 32 * 1024 * 1024 };

// One body before and after. A geometry is NULL where there was no such body.
typedef struct {
    Shape before;
    Shape after;
} Edit;

typedef struct {
    Edit edits[HISTORY_EDITS]; // The oldest comes first. Their geometries are retained.
    size_t count;
    size_t done; // The edits from here on have been undone.
    size_t bytes;
} History;

// Forgets what was undone, and adds an edit. It allocates nothing.
void history_add(History *history, Edit edit);

void history_clear(History *history);
