// The skin circles of the Verlet neighbour list. A body's skin circle is its bounding circle plus a
// margin, fixed where the body was when it was last put in a grid. Each body has its own margin,
// chosen from its own speed, so one fast body does not widen the search for the others.
#pragma once

#include "core/base/array.h"
#include "core/base/simd.h"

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

// The best margin for a body of this radius that moves by `displacement` in each step.
float skin_margin(Crowding crowding, float radius, float displacement);

// Makes room for `slot_count` slots. A new slot's radius is 0.
bool skins_reserve(Skins *skins, size_t slot_count);

void skins_free(Skins *skins);
