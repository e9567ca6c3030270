// Reads back the settings of world_dynamics.h that other parts of the core must follow.
#pragma once

#include "core/world/world.h"

double world_timescale(const World *world);

// Whether the bodies of two groups bounce off each other. Neither group needs to exist yet.
bool world_are_solid(const World *world, const char *a, const char *b);
