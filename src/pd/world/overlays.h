// Joins a world's editors to its views: the views draw the editors' handles, and the editors fit
// their handles to the view that the mouse is in. A zeroed Overlays is empty.
#pragma once

#include "core/edit/handle.h"

#include <stdint.h>

typedef struct Overlay {
    // Appends the owner's handles. It returns false when memory runs out, and sends nothing.
    bool (*list)(void *owner, Handles *handles);
    void *owner;
    struct Overlay *next;
} Overlay;

typedef struct {
    Overlay *first;
    uint64_t revision; // An editor raises this when its handles change.
    Bounds view_area;
    double pixel_size; // This is in the world's units, and 0 until the mouse has been in a view.
} Overlays;

// An overlay must not move in memory until it is removed.
void overlays_add(Overlays *overlays, Overlay *overlay);
void overlays_remove(Overlays *overlays, const Overlay *overlay);

// Appends the handles of every overlay. Returns false when memory runs out.
bool overlays_list(const Overlays *overlays, Handles *handles);

void overlays_set_view(Overlays *overlays, Bounds area, double pixel_size);
