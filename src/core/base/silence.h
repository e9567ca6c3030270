// Decides when a source of bodies, such as a camera or a tracker, has been silent for so long that
// it counts as dead. Times are in milliseconds.
#pragma once

#include <stdbool.h>

// The timeout of a source that has been given none. It then follows from how the source reports.
#define TIMEOUT_AUTOMATIC (-1.0)

// No source counts as dead sooner than this, unless it has been given a timeout.
#define LEAST_SILENCE 3000.0

// What is known of one source's reports. A zeroed value has never been heard.
typedef struct {
    bool has_been_heard;
    double last_heard;
    double usual_interval; // a moving average of the time between reports
    int steady_intervals;  // how many in a row were alike, until there are enough
} Silence;

// Notes a report. Reports at one time count as one. After a silence that would have ended the
// source, it has to prove steady again.
void silence_hear(Silence *silence, double now);

// Returns how long the source may be silent, which may be infinity. A positive timeout is that
// time, and 0 means for ever. TIMEOUT_AUTOMATIC allows three seconds or ten usual intervals,
// whichever is longer, once the source has made four evenly spaced reports, and for ever until
// then.
double silence_allowed(const Silence *silence, double timeout);

// Returns the time at which the source counts as dead, or infinity.
double silence_deadline(const Silence *silence, double timeout);
