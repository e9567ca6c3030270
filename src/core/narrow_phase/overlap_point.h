// Moves the contact point of two overlapping shapes to a place that lies in both. The point that
// pair_measure finds is midway between the deepest points, which suits a solver but may lie outside
// a shape that is thin or deeply covered. Only contacts that are reported need this further work.
#pragma once

#include "core/narrow_phase/pair.h"

// `contact` is a measurement of these two shapes. Its point and arms change only if the shapes
// overlap and the point is not already in both.
void overlap_point_correct(Placed a, Placed b, const Torus *torus, ContactPoint *contact);
