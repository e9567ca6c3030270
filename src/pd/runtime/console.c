// Prints errors and warnings, and rate-limits errors by a hash of their text.
#include "pd/runtime/console.h"

#include "core/base/text.h"

#include <m_pd.h>
#include <stdarg.h>
#include <stdio.h>

#define QUIET_MILLISECONDS 5000.0

enum { MOST_RECENT = 200, MOST_IN_A_ROW = 5 };

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_numeric(char character, char previous) {
    return is_digit(character) || character == '.' || character == '-' || character == '+' ||
           (character == 'e' && is_digit(previous));
}

// FNV-1a over the text without its numbers. Digits that end a word, as in X0, are part of the word.
static uint64_t fingerprint_add(uint64_t hash, const char *text) {
    bool in_word = false;
    char previous = ' ';
    for (; *text; previous = *text++) {
        if (in_word || !is_numeric(*text, previous)) {
            hash = hash_add_byte(hash, *text);
            in_word = *text >= 'A' && *text <= 'Z';
        }
    }
    return hash;
}

static uint64_t fingerprint_of(const char *message, const char *cause) {
    return fingerprint_add(fingerprint_add(HASH_START, message), cause);
}

// Returns the record of a recent error, or NULL. It also evicts the records that have expired.
static RecentError *find_recent(Console *console, uint64_t fingerprint, double now) {
    RecentError *found = NULL;
    size_t kept = 0;
    for (size_t index = 0; index < console->recent.count; index++) {
        RecentError earlier = console->recent.items[index];
        if (now - earlier.last_seen < QUIET_MILLISECONDS) {
            found = earlier.fingerprint == fingerprint ? &console->recent.items[kept] : found;
            console->recent.items[kept++] = earlier;
        }
    }
    console->recent.count = kept;
    return found;
}

// The next two functions return a remark to append to the error, or NULL to suppress the error.

static const char *note_first(Console *console, uint64_t fingerprint, double now) {
    if (console->recent.count == MOST_RECENT) {
        return NULL;
    }
    // If memory runs out here, the error is only printed again next time.
    (void)ARRAY_PUSH(&console->recent, (RecentError){fingerprint, now, now, 1});
    bool is_last = console->recent.count == MOST_RECENT;
    return is_last ? " (too many errors: holding back more for a few seconds)" : "";
}

static const char *note_repeat(RecentError *error, double now) {
    error->last_seen = now;
    if (error->count < MOST_IN_A_ROW) {
        error->count++;
    } else if (now - error->last_printed < QUIET_MILLISECONDS) {
        return NULL;
    }
    error->last_printed = now;
    return error->count == MOST_IN_A_ROW ? " (this keeps coming: holding back repeats)" : "";
}

void console_error(Console *console, const char *message, const char *cause) {
    uint64_t fingerprint = fingerprint_of(message, cause);
    double now = clock_gettimesince(0);
    RecentError *earlier = find_recent(console, fingerprint, now);
    const char *remark =
        earlier ? note_repeat(earlier, now) : note_first(console, fingerprint, now);
    if (remark) {
        pd_error(console->owner, "%s: %.80s: %s%s", console->class_name, message, cause, remark);
    }
}

void console_error_unless_repeated(Console *console, const char *message, const char *cause) {
    if (!find_recent(console, fingerprint_of(message, cause), clock_gettimesince(0))) {
        console_error(console, message, cause);
    }
}

void console_warn_once(const Console *console, bool *said, const char *format, ...) {
    if (*said) {
        return;
    }
    *said = true;
    char text[MAXPDSTRING / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    logpost(console->owner, PD_NORMAL, "%s: warning: %s", console->class_name, text);
}

void console_free(Console *console) {
    ARRAY_FREE(&console->recent);
}
