// Time of impact (continuous collision detection) for two moving shapes, on the plane or a torus.
#pragma once

#include "core/narrow_phase/pair.h"
#include "core/narrow_phase/path.h"

typedef struct {
    double fraction;
    ContactPoint contact;
} TimeOfImpact;

// Finds the first time at which the gap falls to `distance`, or grazes it within the pair's
// tolerance. The result is never later than the true time, so the shapes have not crossed and the
// normal faces the side that they came from. Shapes that start that close give fraction 0 and the
// same contact as pair_measure. If the work budget runs out, it returns false with the contact
// marked approximate, and with the fraction up to which the paths are known to be clear.
bool time_of_impact(const Path *a, const Path *b, const Torus *torus, double distance,
                    TimeOfImpact *impact);
