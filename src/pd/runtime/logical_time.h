// Pd's logical time, as the core wants it.
#pragma once

#include <m_pd.h>

// Milliseconds since this Pd instance started.
static inline double logical_now(void) {
    return clock_gettimesince(0);
}
