// The skin circles of the Verlet neighbour list. A body's skin circle is its bounding circle plus a
// margin, fixed where the body was when it was last put in a grid. Each body has its own margin,
// chosen from its own speed, so one fast body does not widen the search for the others.
#pragma once

#include "core/base/simd.h"
#include "core/body/proxy.h"

// The radius of a body that has left its skin circle and has no new one yet.
#define NO_SKIN (-1.0F)

// Columns, by slot.
typedef struct {
    ARRAY(float) x;
    ARRAY(float) y;
    ARRAY(float) radius;
    ARRAY(float) margin_squared; // of the distance that the proxy may move from the centre
} Skins;

// What the last pairing of a list measured. Margins are chosen from it.
typedef struct {
    float density; // bodies per unit area near a member
    float reach;   // the typical skin radius, which is the scale at which the density is known
} Crowding;

// The circle round a long, thin wall covers half of a room. So the skin of such a body is also cut
// to an upright box round the same centre, and the body escapes when it leaves either.
enum { MOST_SKIN_BOXES = 32 };

typedef struct {
    uint32_t slot;
    Vector center;
    Vector half;
} SkinBox;

typedef struct {
    const Proxy *proxies;
    const Space *space;
    size_t count;
    SkinBox items[MOST_SKIN_BOXES];
} SkinBoxes;

// Returns half the size of the box for a body with this skin circle. It is infinite if the body
// gets none.
Vector skin_boxes_add(SkinBoxes *boxes, uint32_t slot, Vector center, float radius);

bool skin_box_holds(const SkinBox *box, const Proxy *proxy, const Space *space);

// Whether a proxy at this offset from the centre is still inside its skin circle.
static inline bool skin_holds(const Skins *skins, size_t slot, float across, float down) {
    return across * across + down * down <= skins->margin_squared.items[slot];
}

// The same test for four consecutive slots, given their positions. It ignores seams.
static inline Masks skins_hold(const Skins *skins, size_t slot, Floats x, Floats y) {
    Floats across = x - lanes_load(&skins->x.items[slot]);
    Floats down = y - lanes_load(&skins->y.items[slot]);
    return across * across + down * down <= lanes_load(&skins->margin_squared.items[slot]);
}

// The best margins for four bodies of these radii that move by `displacement` in each step.
Floats skin_margins(Crowding crowding, Floats radius, Floats displacement);

// Makes room for `slot_count` slots. A new slot's radius is 0.
bool skins_reserve(Skins *skins, size_t slot_count);

void skins_free(Skins *skins);
