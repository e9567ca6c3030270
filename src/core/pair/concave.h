// Any two shapes by their boundaries: the general method, for pairs that have no quicker one.
#pragma once

#include "core/pair/approach.h"

bool concave_within(const Meeting *meeting, double distance);

// A has no radius. The normal is zero where nothing about the shapes suggests one.
Approach concave_measure(const Meeting *meeting);
