// Any shape A against a disc or a point B: the signed distance of its centre, less its radius.
#pragma once

#include "core/narrow_phase/pair_query.h"

static inline bool geometry_is_disc(const Geometry *geometry) {
    return geometry->point_count == 1;
}

// A has an outline of its own.
bool disc_within(const PairQuery *query, double distance);

Separation disc_measure(const PairQuery *query);
