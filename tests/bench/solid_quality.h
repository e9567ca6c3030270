// Measures how well an engine has played a scene, from the motions of all its bodies.
#pragma once

#include "solid_scene.h"

// Counts the bodies whose centres are outside the container, or inside an outline that changes. It
// is NAN if the scene has neither.
double count_escapes(const SolidScene *scene, const BodyMotion *bodies, int step);

// The mean over the pairs of balls that overlap, as a percentage of the smaller diameter. It is NAN
// if the scene has other shapes.
double mean_overlap(const SolidScene *scene, const BodyMotion *bodies);

// The percentage of its first kinetic energy that a gas still has.
double energy_kept(const SolidScene *scene, const BodyMotion *bodies);

// The percentage by which the longest chain has grown.
double chain_stretch(const SolidScene *scene, const BodyMotion *bodies);
