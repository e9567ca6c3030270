// Stores the skin circles and boxes, and chooses their margins from a model of the cost of a step.
#include "core/broad_phase/skin.h"

#include "core/base/vector.h"

#include <float.h>

enum {
    PAIRING_COST = 16, // of pairing a body, relative to checking a listed pair
    LONGEST_SKIN = 64  // in steps of displacement
};

// A wider skin lasts for more steps, but lists more pairs to check in each. The total cost is least
// where margin^2 (radius + margin) = PAIRING_COST displacement / (4 pi density), which is solved by
// fixed-point iteration.
Floats skin_margins(Crowding crowding, Floats radius, Floats displacement) {
    Floats margin = LONGEST_SKIN * displacement;
    if (crowding.density > 0) {
        Floats target = displacement * ((float)(PAIRING_COST / (4 * PI)) / crowding.density);
        Floats guess = lanes_root(target / (radius + displacement + FLT_MIN));
        margin = lanes_lesser(lanes_root(target / (radius + guess + FLT_MIN)), margin);
    }
    // A skin that the body leaves in one step only adds pairs.
    margin = lanes_keep(margin >= displacement, margin);
    // Bodies on a lattice have no neighbours at one scale and many at the next, so a skin may only
    // double the scale at which the density was measured.
    margin = lanes_at_most(margin, crowding.reach);
    // Even a stationary body needs some skin, because its proxy may grow or be swept through a
    // rotation.
    return lanes_greater(margin, radius / 16);
}

// Half the size of the upright box round `center` that contains every point that the box filter
// could take to be the body's.
static Vector upright_half(const Proxy *proxy, Vector center, const Space *space) {
    Rotation turn = rotation_from_degrees(proxy->angle);
    double slack = proxy->slop + 2 * proxy_padding(proxy, space) +
                   proxy->radius * PROXY_RELATIVE_MARGIN * (4 + fabsf(proxy->angle) / 1000);
    Vector half = {proxy->half_width + slack, proxy->half_height + slack};
    Vector along = vector_absolute((Vector){turn.cosine, turn.sine});
    return vector_add(vector_absolute(vector_subtract((Vector){proxy->x, proxy->y}, center)),
                      (Vector){vector_dot(half, along), half.x * along.y + half.y * along.x});
}

Vector skin_boxes_add(SkinBoxes *boxes, uint32_t slot, Vector center, float radius) {
    for (const SkinBox *box = boxes->items; box < boxes->items + boxes->count; box++) {
        if (box->slot == slot && vector_equal(box->center, center)) {
            return box->half;
        }
    }
    const Proxy *proxy = &boxes->proxies[slot];
    double margin = greater(radius - proxy->radius, 0);
    Vector half = vector_add(upright_half(proxy, center, boxes->space), (Vector){margin, margin});
    bool is_thin = isfinite(half.x + half.y) && lesser(half.x, half.y) < radius / 2;
    if (!is_thin || boxes->count == MOST_SKIN_BOXES || !vector_is_zero(boxes->space->size)) {
        return (Vector){INFINITY, INFINITY};
    }
    boxes->items[boxes->count++] = (SkinBox){slot, center, half};
    return half;
}

bool skin_box_holds(const SkinBox *box, const Proxy *proxy, const Space *space) {
    Vector half = upright_half(proxy, box->center, space);
    return half.x <= box->half.x && half.y <= box->half.y;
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
