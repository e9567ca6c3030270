// What one object says in Pd's window. Someone who tries a few wrong messages hears of each. A
// mistake that keeps coming, as from a tracker, is then said once every few seconds, even if its
// numbers differ or it alternates with others.
#pragma once

#include "core/base/array.h"

#include <stdint.h>

typedef struct {
    uint64_t fingerprint;
    double came; // when it last did
    double said;
    int count; // in a row, as far as that matters
} RecentError;

typedef struct {
    const void *owner; // for Pd's "Find Last Error"
    const char *class_name;
    ARRAY(RecentError) recent;
} Console;

// Says "CLASS: MESSAGE: CAUSE".
void console_error(Console *console, const char *message, const char *cause);

// The same for feedback, where one mistake comes back many times.
void console_error_unless_repeated(Console *console, const char *message, const char *cause);

// Says "CLASS: warning: TEXT" unless `*said`, which it sets. The format is always a literal.
void console_warn_once(const Console *console, bool *said, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void console_free(Console *console);
