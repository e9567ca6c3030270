// The lexical level of SVG and CSS: runs of text, and the words, numbers and lengths in them.
// Nothing here depends on the C locale. Each `scan_` function takes what it reads from the front of
// the text. When that is not there, it returns false and takes nothing but white space.
#pragma once

#include "core/base/vector.h"

#include <stddef.h>
#include <string.h>

// The bytes from `at` up to `end`. Both are NULL for an attribute that is absent.
typedef struct {
    const char *at;
    const char *end;
} TextSpan;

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

static inline size_t text_length(TextSpan text) {
    return (size_t)(text.end - text.at);
}

static inline bool text_is_empty(TextSpan text) {
    return text.at == text.end;
}

// Returns the first byte, or 0 at the end.
static inline char text_peek(TextSpan text) {
    return text_is_empty(text) ? '\0' : *text.at;
}

// Returns the value of a hexadecimal digit, or -1.
int hex_digit_value(char byte);

TextSpan text_of(const char *string);
TextSpan text_trimmed(TextSpan text);
bool text_is_blank(TextSpan text);

// The result has the sign that strcmp would give.
int text_compare(TextSpan a, TextSpan b);
// Inlining lets the compiler measure a literal.
static inline bool text_equals(TextSpan text, const char *string) {
    return text_peek(text) == *string && text_length(text) == strlen(string) &&
           (!*string || memcmp(text.at, string, strlen(string)) == 0);
}

// Ignores surrounding space and the case of the text. The keyword must be in lower case.
bool text_is_keyword(TextSpan text, const char *keyword);

// Takes and returns the text before the first of the `stops` that is outside quotes and brackets.
TextSpan scan_until(TextSpan *text, const char *stops);

void scan_spaces(TextSpan *text);

// Takes white space with at most one comma in it.
void scan_separator(TextSpan *text);

bool scan_byte(TextSpan *text, char byte);

// Takes a CSS identifier that starts right at the front. The result is empty if there is none.
TextSpan scan_word(TextSpan *text);

bool scan_number(TextSpan *text, double *number);

// Takes numbers and the separators after them, and returns how many there were.
size_t scan_numbers(TextSpan *text, double *numbers, size_t most);

// Takes a number and its unit, and gives the length in user units.
bool scan_length(TextSpan *text, LengthBasis basis, LengthAxis axis, double *length);

// Takes a number or a percentage. `whole` is what 100% stands for.
bool scan_share(TextSpan *text, double whole, double *share);

// Takes a number and its unit, which is degrees if there is none.
bool scan_angle(TextSpan *text, double *degrees);

// Takes `url(ADDRESS)`, and gives the address without its quotes.
bool scan_url(TextSpan *text, TextSpan *address);

// Reads a text that holds one length and nothing else. On failure, `length` is untouched.
bool text_to_length(TextSpan text, LengthBasis basis, LengthAxis axis, double *length);
