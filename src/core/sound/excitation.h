// What one hit, or one step of rolling and scraping, does to one of its two bodies.
#pragma once

#include "core/base/vector.h"
#include "core/sound/partials.h"

typedef enum { EXCITE_STRIKE, EXCITE_RUB, EXCITE_SAMPLE } ExcitationKind;

typedef struct {
    double due; // in the caller's milliseconds
    ExcitationKind kind;
    uint64_t body; // its serial
    const char *group;
    Vector point; // in the world
    float level;  // the peak of a strike or a sample, or the RMS level of a rub
    // These two are for a strike or a rub.
    Partials hertz;
    Partials shares; // how the level is shared among the partials
    // These two are for a rub.
    float bandwidth; // of its noise, in hertz
    float duration;  // in milliseconds
    // These two are for a sample.
    const char *sample;
    double speed;
} Excitation;
