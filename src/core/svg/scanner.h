// The lexical level of SVG and CSS: runs of text, and the words, numbers and lengths in them.
// Nothing here depends on the C locale. Each `scan_` function takes what it reads from the front of
// the text. When that is not there, it returns false and takes nothing but white space.
#pragma once

#include "core/base/vector.h"

#include <stddef.h>

// The bytes from `at` up to `end`. Both are NULL for an attribute that is absent.
typedef struct {
    const char *at;
    const char *end;
} Text;

// A percentage is a share of the viewport's width, its height, or their root mean square.
typedef enum { AXIS_X, AXIS_Y, AXIS_DIAGONAL } LengthAxis;

// What relative lengths are measured against, in user units.
typedef struct {
    Vector viewport;
    double font_size;
} LengthBasis;

static inline bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline size_t text_length(Text text) {
    return (size_t)(text.end - text.at);
}

static inline bool text_is_empty(Text text) {
    return text.at == text.end;
}

// Returns the first byte, or 0 at the end.
static inline char text_peek(Text text) {
    return text_is_empty(text) ? '\0' : *text.at;
}

// Returns the value of a hexadecimal digit, or -1.
int hex_digit_value(char byte);

Text text_of(const char *string);
Text text_trimmed(Text text);
bool text_is_blank(Text text);

// The result has the sign that strcmp would give.
int text_compare(Text a, Text b);
bool text_equals(Text text, const char *string);

// Ignores surrounding space and the case of the text. The keyword must be in lower case.
bool text_is_keyword(Text text, const char *keyword);

// Takes and returns the text before the first of the `stops` that is outside quotes and brackets.
Text scan_until(Text *text, const char *stops);

void scan_spaces(Text *text);

// Takes white space with at most one comma in it.
void scan_separator(Text *text);

bool scan_byte(Text *text, char byte);

// Takes a CSS identifier that starts right at the front. The result is empty if there is none.
Text scan_word(Text *text);

bool scan_number(Text *text, double *number);

// Takes numbers and the separators after them, and returns how many there were.
size_t scan_numbers(Text *text, double *numbers, size_t most);

// Takes a number and its unit, and gives the length in user units.
bool scan_length(Text *text, LengthBasis basis, LengthAxis axis, double *length);

// Takes a number or a percentage. `whole` is what 100% stands for.
bool scan_share(Text *text, double whole, double *share);

// Takes a number and its unit, which is degrees if there is none.
bool scan_angle(Text *text, double *degrees);

// Takes `url(ADDRESS)`, and gives the address without its quotes.
bool scan_url(Text *text, Text *address);

// Reads a text that holds one length and nothing else. On failure, `length` is untouched.
bool text_to_length(Text text, LengthBasis basis, LengthAxis axis, double *length);
