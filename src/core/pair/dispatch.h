// Chooses the method for one pair on the plane. Neither geometry is empty.
#pragma once

#include "core/pair/approach.h"
#include "core/pair/torus.h"

// Whether the gap is at most `distance`, with no tolerance added. False when the budget runs out.
bool dispatch_within(const Placed *a, const Placed *b, double distance, Budget *budget);

// Swapping the pair negates the normal exactly, even where several would do.
Approach dispatch_measure(const Placed *a, const Placed *b, Budget *budget);

// The order in which a pair is worked on, whichever way round it was given.
bool dispatch_goes_first(const Placed *a, const Placed *b);
