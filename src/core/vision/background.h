// The model of an empty room, and how far a picture differs from it. Times are in milliseconds.
#pragma once

#include "core/vision/blobs.h"
#include "core/vision/depth.h"
#include "core/vision/illumination.h"

// A room that has just been learnt has this flicker, which is safe for an ordinary camera.
#define FIRST_FLICKER 0.75F

typedef struct {
    double threshold;  // If negative, there is a default.
    double adapt_time; // the time constant, or 0 for never
    DepthRange depth;
} BackgroundSettings;

typedef struct Background Background;

// These give the same bits. The second needs AVX2.
void subtract_in_4_lanes(Background *background, Picture picture);
void subtract_in_8_lanes(Background *background, Picture picture);

// A zeroed value has no background.
struct Background {
    Picture levels;     // The room, always in the light in which it was learnt.
    Picture flicker;    // Each pixel's own threshold is at least this many times the common one.
    Picture difference; // of the latest picture, in units of each pixel's own threshold
    Picture occupied;   // on the light's grid, above 0 near the latest blobs
    Picture counted;    // on the light's grid, 0 where a square is not wholly in the region
    Illumination light;
    float threshold;      // the common one, in the latest picture
    double mean_distance; // of a depth camera's room, once it is needed
    double last_seen;
    double learns_until;

    // Only background_update uses these.
    Picture anchor;   // the levels as they were learnt, from which adapting must not drift away
    Picture ages;     // for how long each pixel has differed from the background
    Picture votes;    // while learning, by how many pictures each pixel's level leads
    Picture reviewed; // the picture at the last review
    double last_reviewed;
    double last_adapted;
    bool review_is_late;
    bool was_reviewed; // at the latest picture

    void (*subtract)(Background *background, Picture picture); // the widest that runs here
    PictureBlock block;
};

static inline bool background_exists(const Background *background) {
    return background->block.levels != NULL;
}

// Whether the latest picture is one of those from which the room is learnt.
static inline bool background_is_learning(const Background *background) {
    return background->last_seen <= background->learns_until;
}

// Starts to learn the room from this picture, and from those that follow it within `duration`.
// Returns false when memory runs out, with the background as it was.
bool background_learn(Background *background, Picture picture, double duration, double now);

// Sets `difference`, which is above 1 where there is a visitor. The picture must have the
// background's size. If only one of the two is in colour, it turns grey. `outside` is what does not
// count. Returns false when memory runs out.
bool background_subtract(Background *background, Picture *picture, BackgroundSettings settings,
                         const Runs *outside, double now);

void background_forget(Background *background);

// Learns from the picture that was subtracted last, whose blobs have been found, and uses up the
// background's `difference`. A picture that is noise teaches only how the room flickers.
void background_update(Background *background, Picture picture, BackgroundSettings settings,
                       Blobs *blobs, bool is_noise);
