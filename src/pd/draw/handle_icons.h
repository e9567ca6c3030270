// Gives the handles of [collide.edit] their look, which is the same in every view.
#pragma once

#include "core/edit/handle.h"
#include "pd/draw/palette.h"

enum { ICON_POINTS = 12, ICON_PARTS = 4 };

// A convex polygon, or else an open path, in pixels from the handle's place. Its edge is one pixel
// wide.
typedef struct {
    Vector points[ICON_POINTS];
    int count;
    bool is_open;
    Color fill;
    Color edge;
} IconPart;

typedef struct {
    IconPart parts[ICON_PARTS]; // They run back to front.
    int count;
} Icon;

// A guide is a light line on a wider dark one, so that it shows on any colour.
#define GUIDE_COLOR ((Color){0.55F, 0.85F, 1, 1})
enum { GUIDE_WIDTH = 1, GUIDE_SHADOW_WIDTH = 3 };

Icon handle_icon(HandleKind kind);
