// What [shape.view] and [shape.gem] have in common: the shapes or the world on show, their colours
// and labels, the area, and the messages that change these. Their structs start with a Gallery.
#pragma once

#include "pd/runtime/object.h"
#include "pd/support/palette.h"
#include "pd/support/shelf.h"
#include "pd/support/viewport.h"
#include "pd/world/named_world.h"

typedef struct {
    Object object;
    Shelf shelf;
    Palette palette;
    NamedWorld *world; // shown instead of the shelf, unless NULL
    ShownArea area;
    bool has_area;
    bool has_labels;
    bool is_failing; // the last picture had a problem
    uint64_t revision;
} Gallery;

// Equal editions in equal viewports give equal pictures.
typedef struct {
    uint64_t gallery;
    uint64_t world;
} Edition;

extern const Command gallery_commands[];

// The handler of the creation arguments, [AREA].
bool gallery_on_arguments(void *self, Reader *reader);

// The area given, else the one that the world wraps, else the fallback.
ShownArea gallery_area(const Gallery *gallery, ShownArea fallback);

Edition gallery_edition(const Gallery *gallery);

// What is on show, back to front, with borrowed geometries, and the torus that repeats it.
bool gallery_list(const Gallery *gallery, BodyStates *bodies, Torus *torus, Problem *problem);

// Tells how a picture went: NULL for well. A problem that lasts is said only when it starts.
void gallery_report(Gallery *gallery, const Problem *problem);

void gallery_free(Gallery *gallery);
