// What [shape.view] and [shape.gem] have in common: the shapes or the world on show, their colours
// and labels, the area, and the messages that change these. Their structs start with a Gallery.
#pragma once

#include "pd/draw/display_list.h"
#include "pd/draw/palette.h"
#include "pd/draw/viewport.h"
#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

typedef struct {
    Object object;
    DisplayList display_list;
    Palette palette;
    NamedWorld *world; // shown instead of the shelf, unless NULL
    ShownArea area;
    bool has_area;
    bool has_labels;
    bool is_failing; // the last picture had a problem
    uint64_t revision;
} Viewer;

// Equal editions in equal viewports give equal pictures.
typedef struct {
    uint64_t viewer;
    uint64_t world;
} Revision;

extern const Command viewer_commands[];

// The handler of the creation arguments, [AREA].
bool viewer_on_arguments(void *self, Reader *reader);

// The area given, else the one that the world wraps, else the fallback.
ShownArea viewer_area(const Viewer *viewer, ShownArea fallback);

Revision viewer_revision(const Viewer *viewer);

// What is on show, back to front, with borrowed geometries, and the torus that repeats it.
bool viewer_list(const Viewer *viewer, BodyStates *bodies, Torus *torus, Problem *problem);

// Tells how a picture went: NULL for well. A problem that lasts is said only when it starts.
void viewer_report(Viewer *viewer, const Problem *problem);

void viewer_free(Viewer *viewer);
