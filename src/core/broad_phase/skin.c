// Stores the skin circles, and chooses their margins from a model of the cost of a step.
#include "core/broad_phase/skin.h"

#include "core/base/vector.h"

enum {
    PAIRING_COST = 12, // of pairing a body, relative to checking a listed pair
    LONGEST_SKIN = 64  // in steps of displacement
};

// A wider skin lasts for more steps, but lists more pairs to check in each. The total cost is least
// where margin^2 (radius + margin) = PAIRING_COST displacement / (4 pi density), which is solved by
// fixed-point iteration.
float skin_margin(Crowding crowding, float radius, float displacement) {
    // Even a stationary body needs some skin, because its proxy may grow or be swept through a
    // rotation.
    float least = radius / 16;
    float margin = LONGEST_SKIN * displacement;
    if (margin <= least) {
        return least;
    }
    if (crowding.density > 0) {
        float target = displacement * (float)(PAIRING_COST / (4 * PI)) / crowding.density;
        float guess = sqrtf(target / (radius + displacement));
        margin = lesser_float(sqrtf(target / (radius + guess)), margin);
    }
    // A skin that the body leaves in one step only adds pairs.
    if (margin < displacement) {
        return least;
    }
    // Bodies on a lattice have no neighbours at one scale and many at the next, so a skin may only
    // double the scale at which the density was measured.
    margin = lesser_float(margin, crowding.reach);
    return margin > least ? margin : least;
}

bool skins_reserve(Skins *skins, size_t slot_count) {
    if (!ARRAY_RESERVE(&skins->x, slot_count) || !ARRAY_RESERVE(&skins->y, slot_count) ||
        !ARRAY_RESERVE(&skins->radius, slot_count) ||
        !ARRAY_RESERVE(&skins->margin_squared, slot_count)) {
        return false;
    }
    while (skins->radius.count < slot_count) {
        ARRAY_APPEND(&skins->radius, 0);
    }
    return true;
}

void skins_free(Skins *skins) {
    ARRAY_FREE(&skins->x);
    ARRAY_FREE(&skins->y);
    ARRAY_FREE(&skins->radius);
    ARRAY_FREE(&skins->margin_squared);
}
