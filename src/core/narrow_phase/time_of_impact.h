// The first touch of two moving shapes.
#pragma once

#include "core/narrow_phase/pair.h"
#include "core/narrow_phase/path.h"

typedef struct {
    double fraction;
    ContactPoint contact;
} TimeOfImpact;

// Finds the first moment at which the gap falls to `distance`, or grazes it within the pair's
// tolerance. The impact never lies past the true moment, so the shapes have not yet crossed and the
// normal faces the side they came from. Shapes that start that close give fraction 0 and the same
// touch as pair_measure. When the work budget runs out, the result is false and the impact's touch
// is marked approximate, with the fraction up to which the way is known to be clear.
bool time_of_impact(const Path *a, const Path *b, const Torus *torus, double distance,
                    TimeOfImpact *impact);
