// Finds the blobs that belong in the background although they differ from it. A ghost is the place
// of something that was learnt with the room and has left. Furniture has come to stay.
#pragma once

#include "core/vision/background.h"
#include "core/vision/blobs.h"

// A blob must have been where it is for so many milliseconds.
#define GHOST_AGE 1000.0F
#define FURNITURE_AGE (30 * 60000.0F)

// Counts the pixels of each component that is not a speck.
void stationary_count(Blobs *blobs, const Background *background);

// Needs those counts. Gives those components the fate FATE_ABSORBED, and returns whether there are
// any.
bool stationary_find(Blobs *blobs, const Background *background, Picture picture,
                     bool takes_furniture);
