#include "pd/support/console.h"

#include "pd/support/logical_time.h"

#include <stdarg.h>
#include <stdio.h>

#define QUIET_MILLISECONDS 5000.0

enum { MOST_RECENT = 200 };

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_numeric(char letter, char previous) {
    return is_digit(letter) || letter == '.' || letter == '-' || letter == '+' ||
           (letter == 'e' && is_digit(previous));
}

// FNV-1a over the text without its numbers. Digits that end a word, as in X0, are part of the word.
static uint64_t fingerprint_add(uint64_t hash, const char *text) {
    bool in_word = false;
    char previous = ' ';
    for (; *text; previous = *text++) {
        if (in_word || !is_numeric(*text, previous)) {
            hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
            in_word = *text >= 'A' && *text <= 'Z';
        }
    }
    return hash;
}

// Also forgets the complaints that are old enough to be made again.
static bool was_said_lately(Console *console, Complaint complaint) {
    bool found = false;
    size_t kept = 0;
    for (size_t index = 0; index < console->recent.count; index++) {
        Complaint earlier = console->recent.items[index];
        if (complaint.time - earlier.time < QUIET_MILLISECONDS) {
            console->recent.items[kept++] = earlier;
            found = found || earlier.fingerprint == complaint.fingerprint;
        }
    }
    console->recent.count = kept;
    return found;
}

void console_error(Console *console, const char *message, const char *cause) {
    uint64_t fingerprint = fingerprint_add(UINT64_C(0xCBF29CE484222325), message);
    Complaint complaint = {fingerprint_add(fingerprint, cause), logical_now()};
    if (was_said_lately(console, complaint) || console->recent.count == MOST_RECENT) {
        return;
    }
    // Without the memory to note it, the error is merely said again next time.
    (void)ARRAY_PUSH(&console->recent, complaint);
    bool is_last = console->recent.count == MOST_RECENT;
    pd_error(console->owner, "%s: %.80s: %s%s", console->class_name, message, cause,
             is_last ? " (too many errors: holding back more for a few seconds)" : "");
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
