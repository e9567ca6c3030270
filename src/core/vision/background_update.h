// Keeps a background true to its room, without ever learning a visitor.
#pragma once

#include "core/vision/background.h"
#include "core/vision/blobs.h"

// Learns from the picture that was subtracted last, whose blobs have been found, and uses up the
// background's `difference`. A picture that is noise teaches only how the room flickers.
void background_update(Background *background, Picture picture, BackgroundSettings settings,
                       Blobs *blobs, bool is_noise);
