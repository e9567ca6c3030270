// A failure detector with an adaptive timeout, from a moving average of the time between reports.
#include "core/base/silence.h"

#include "core/base/vector.h"

#define SILENT_INTERVALS 10.0

// The weight of the latest interval in the moving average.
#define INTERVAL_WEIGHT 0.25

// Two intervals are alike if the silences that they allow differ by less than this factor. All
// short intervals are therefore alike, however much a fast source jitters.
#define ALIKE_FACTOR 1.5

enum { STEADY_INTERVALS = 3 };

static double allowed_by(double interval) {
    return greater(LEAST_SILENCE, SILENT_INTERVALS * interval);
}

static bool are_alike(double a, double b) {
    return allowed_by(greater(a, b)) < ALIKE_FACTOR * allowed_by(lesser(a, b));
}

static bool is_steady(const Silence *silence) {
    return silence->steady_intervals == STEADY_INTERVALS;
}

static void add_interval(Silence *silence, double interval) {
    if (interval >= silence_allowed(silence, TIMEOUT_AUTOMATIC)) {
        silence->steady_intervals = 0;
    } else if (is_steady(silence) ||
               (silence->steady_intervals > 0 && are_alike(interval, silence->usual_interval))) {
        silence->usual_interval += INTERVAL_WEIGHT * (interval - silence->usual_interval);
        silence->steady_intervals += !is_steady(silence);
    } else {
        silence->usual_interval = interval;
        silence->steady_intervals = 1;
    }
}

void silence_hear(Silence *silence, double now) {
    if (silence->has_been_heard && now > silence->last_heard) {
        add_interval(silence, now - silence->last_heard);
    }
    silence->has_been_heard = true;
    silence->last_heard = now;
}

double silence_allowed(const Silence *silence, double timeout) {
    if (timeout > 0) {
        return timeout;
    }
    return timeout < 0 && is_steady(silence) ? allowed_by(silence->usual_interval) : INFINITY;
}

double silence_deadline(const Silence *silence, double timeout) {
    return silence->has_been_heard ? silence->last_heard + silence_allowed(silence, timeout)
                                   : INFINITY;
}
