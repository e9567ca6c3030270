// Prints one object's errors and warnings in Pd's window. Each different error is printed. One that
// keeps recurring, as from a tracker, is printed once every few seconds, even if its numbers differ
// or it alternates with others.
#pragma once

#include "core/base/array.h"

#include <stdint.h>

typedef struct {
    uint64_t fingerprint;
    double last_seen;
    double last_printed;
    int count; // occurrences in a row, up to a limit
} RecentError;

typedef struct {
    const void *owner; // for Pd's "Find Last Error"
    const char *class_name;
    ARRAY(RecentError) recent;
} Console;

// Prints "CLASS: MESSAGE: CAUSE".
void console_error(Console *console, const char *message, const char *cause);

// Prints the error unless it occurred recently. This is for feedback loops, which repeat errors.
void console_error_unless_repeated(Console *console, const char *message, const char *cause);

// Prints "CLASS: warning: TEXT" unless `*said`, which it sets. The format is always a literal.
void console_warn_once(const Console *console, bool *said, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void console_free(Console *console);
