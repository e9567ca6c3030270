// The face of one hull that best separates it from another. Large hulls take logarithmic time,
// unless very many faces do about equally well.
#pragma once

#include "core/narrow_phase/segment.h"

// A face of one hull, and the other hull's vertex that lies furthest behind it.
typedef struct {
    double separation;
    uint32_t face;
    uint32_t vertex;
} SeparatingAxis;

static inline Edge hull_edge(const Geometry *hull, uint32_t from) {
    return (Edge){hull->points[from], hull->points[from + 1 < hull->point_count ? from + 1 : 0]};
}

// The best of A's faces, or the first found beyond `enough`. If none is beyond `least`, the result
// holds nothing but that separation. Charges the quota but always finishes.
SeparatingAxis axis_find(const PairQuery *query, double least, double enough);
