// Rearranges manifolds for the solver. It is compiled with convex_lanes.h, for the same types.
#pragma once

#include "core/manifold/convex_lanes.h"
#include "core/manifold/packed_manifold.h"

enum { PACKED_RECORDS = sizeof(PackedManifold) / sizeof(Floats) };

// The manifold's origin is A's pivot, and `to_b` leads to B's. The surface does not morph.
WIDE_INLINE void pack_lanes(const WideManifold *manifold, WideMask is_found, WideVector to_b,
                            Wide scale, WideRecords records[PACKED_RECORDS]) {
    Wide zero = wide_all(0);
    Wide sign = wide_select(manifold->a_is_reference, wide_all(-1), wide_all(1));
    WideVector incident = wide_choose(manifold->a_is_reference, to_b, (WideVector){zero, zero});
    WideVector first = wide_between(incident, manifold->anchors[0]);
    WideVector second = wide_between(incident, manifold->anchors[1]);
    WideMask has_two = manifold->count == 2;
    WideMask is_concave = (manifold->distance < 0) & (manifold->low == manifold->high);
    Wide side = wide_select(is_concave, wide_all(-1), wide_all(1));
    WideVector arms[2];
    for (int point = 0; point < 2; point++) {
        arms[point] = wide_moved(manifold->anchors[point], manifold->normal,
                                 -(manifold->radius + manifold->gaps[point] / 2));
    }
    arms[1] = wide_choose(has_two, arms[1], arms[0]);
    records[0] = (WideRecords){first.x, first.y, second.x, second.y};
    records[1] = (WideRecords){manifold->face_normal.x, manifold->face_normal.y, manifold->low,
                               manifold->high};
    records[2] =
        (WideRecords){manifold->height, manifold->distance - manifold->gaps[0], manifold->gaps[0],
                      wide_select(has_two, manifold->gaps[1], wide_all(NO_SECOND_POINT))};
    records[3] = (WideRecords){-sign * to_b.x, -sign * to_b.y, manifold->radius,
                               wide_select(is_found, side, zero)};
    records[4] = (WideRecords){arms[0].x, arms[0].y, arms[1].x, arms[1].y};
    records[5] = (WideRecords){-sign * manifold->normal.x, -sign * manifold->normal.y, sign, zero};
    records[6] = (WideRecords){zero, zero, scale, zero};
}
