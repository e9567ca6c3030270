// A hand-written scanner. It converts numbers itself, because strtod follows the locale's decimal
// mark, accepts forms that SVG does not, and rounds differently in some C libraries.
#include "core/svg/scanner.h"

#include "core/base/array.h"
#include "core/base/text.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    const char *name;
    double size;
} Unit;

// A number as `digits` times ten to the power of `exponent`.
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

// Every double is zero or infinite beyond this power of ten.
enum { MOST_EXPONENT = 400 };

static bool is_letter(char byte) {
    return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z';
}

int hex_digit_value(char byte) {
    char letter = ascii_lower(byte);
    if (letter >= 'a' && letter <= 'f') {
        return letter - 'a' + 10;
    }
    return is_digit(byte) ? byte - '0' : -1;
}

TextSpan text_of(const char *string) {
    return (TextSpan){string, string + strlen(string)};
}

TextSpan text_trimmed(TextSpan text) {
    scan_spaces(&text);
    while (!text_is_empty(text) && is_space(text.end[-1])) {
        text.end--;
    }
    return text;
}

bool text_is_blank(TextSpan text) {
    scan_spaces(&text);
    return text_is_empty(text);
}

int text_compare(TextSpan a, TextSpan b) {
    size_t shorter = text_length(a) < text_length(b) ? text_length(a) : text_length(b);
    int order = shorter > 0 ? memcmp(a.at, b.at, shorter) : 0;
    return order != 0 ? order : (text_length(a) > shorter) - (text_length(b) > shorter);
}

bool text_is_keyword(TextSpan text, const char *keyword) {
    scan_spaces(&text);
    for (; *keyword; keyword++, text.at++) {
        if (ascii_lower(text_peek(text)) != *keyword) {
            return false;
        }
    }
    return text_is_blank(text);
}

TextSpan scan_until(TextSpan *text, const char *stops) {
    const char *start = text->at;
    char quote = 0;
    size_t depth = 0;
    for (; !text_is_empty(*text); text->at++) {
        char byte = *text->at;
        if (quote) {
            quote = byte == quote ? '\0' : quote;
        } else if (depth == 0 && !is_letter(byte) && strchr(stops, byte)) {
            break;
        } else if (byte == '"' || byte == '\'') {
            quote = byte;
        } else if (byte == '(' || byte == '[' || byte == '{') {
            depth++;
        } else if (depth > 0 && (byte == ')' || byte == ']' || byte == '}')) {
            depth--;
        }
    }
    return (TextSpan){start, text->at};
}

void scan_spaces(TextSpan *text) {
    while (is_space(text_peek(*text))) {
        text->at++;
    }
}

bool scan_byte(TextSpan *text, char byte) {
    scan_spaces(text);
    if (text_is_empty(*text) || *text->at != byte) {
        return false;
    }
    text->at++;
    return true;
}

void scan_separator(TextSpan *text) {
    scan_byte(text, ',');
    scan_spaces(text);
}

static bool is_word_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '-' || byte == '_' || (byte & 0x80);
}

TextSpan scan_word(TextSpan *text) {
    const char *start = text->at;
    while (is_word_byte(text_peek(*text))) {
        text->at++;
    }
    return (TextSpan){start, text->at};
}

static int take_sign(TextSpan *text) {
    char sign = text_peek(*text);
    if (sign == '-' || sign == '+') {
        text->at++;
    }
    return sign == '-' ? -1 : 1;
}

// Digits past the eighteenth are too small to matter. Returns whether there was any digit.
static bool take_digits(TextSpan *text, bool is_fraction, Decimal *decimal) {
    const char *start = text->at;
    for (; is_digit(text_peek(*text)); text->at++) {
        if (decimal->digits < UINT64_C(100000000000000000)) {
            decimal->digits = decimal->digits * 10 + (uint64_t)(*text->at - '0');
            decimal->exponent -= is_fraction;
        } else {
            decimal->exponent += !is_fraction;
        }
    }
    return text->at != start;
}

// An `e` without digits is left alone, because it starts the unit `em` or `ex`.
static int take_exponent(TextSpan *text) {
    if (ascii_lower(text_peek(*text)) != 'e') {
        return 0;
    }
    TextSpan rest = {text->at + 1, text->end};
    int sign = take_sign(&rest);
    Decimal size = {0};
    if (!take_digits(&rest, false, &size)) {
        return 0;
    }
    *text = rest;
    return sign * (int)lesser((double)size.digits, MOST_EXPONENT);
}

// The result is correctly rounded for up to 15 digits and powers up to 22, as editors write them.
static double decimal_value(Decimal decimal) {
    double power = 1;
    double square = 10;
    for (int rest = abs(decimal.exponent); rest > 0 && decimal.digits > 0; rest /= 2) {
        power *= rest % 2 ? square : 1;
        square *= square;
    }
    double digits = (double)(int64_t)decimal.digits;
    return decimal.exponent < 0 ? digits / power : digits * power;
}

bool scan_number(TextSpan *text, double *number) {
    scan_spaces(text);
    TextSpan rest = *text;
    int sign = take_sign(&rest);
    Decimal decimal = {0};
    bool has_digits = take_digits(&rest, false, &decimal);
    if (text_peek(rest) == '.') {
        rest.at++;
        has_digits |= take_digits(&rest, true, &decimal);
    }
    decimal.exponent += take_exponent(&rest);
    double size = decimal_value(decimal);
    if (!has_digits || !isfinite(size)) {
        return false;
    }
    *number = sign * size;
    *text = rest;
    return true;
}

size_t scan_numbers(TextSpan *text, double *numbers, size_t most) {
    size_t count = 0;
    while (count < most && scan_number(text, &numbers[count])) {
        scan_separator(text);
        count++;
    }
    return count;
}

static TextSpan take_unit(TextSpan *text) {
    const char *start = text->at;
    while (is_letter(text_peek(*text)) || text_peek(*text) == '%') {
        text->at++;
    }
    return (TextSpan){start, text->at};
}

static bool scan_measure(TextSpan *text, const Unit *units, size_t unit_count, double *measure) {
    TextSpan rest = *text;
    double number = 0;
    if (!scan_number(&rest, &number)) {
        return false;
    }
    TextSpan unit = take_unit(&rest);
    for (size_t index = 0; index < unit_count; index++) {
        if (text_is_keyword(unit, units[index].name)) {
            *measure = number * units[index].size;
            *text = rest;
            return true;
        }
    }
    return false;
}

bool scan_length(TextSpan *text, LengthBasis basis, LengthAxis axis, double *length) {
    const double wholes[] = {[AXIS_X] = basis.viewport.x,
                             [AXIS_Y] = basis.viewport.y,
                             [AXIS_DIAGONAL] = sqrt(vector_square(basis.viewport) / 2)};
    const Unit units[] = {{"", 1},
                          {"px", 1},
                          {"%", wholes[axis] / 100},
                          {"mm", 96 / 25.4},
                          {"cm", 96 / 2.54},
                          {"q", 96 / 101.6},
                          {"in", 96},
                          {"pt", 96.0 / 72},
                          {"pc", 16},
                          {"em", basis.font_size},
                          {"ex", basis.font_size / 2}};
    return scan_measure(text, units, COUNT_OF(units), length);
}

bool scan_share(TextSpan *text, double whole, double *share) {
    const Unit units[] = {{"", 1}, {"%", whole / 100}};
    return scan_measure(text, units, COUNT_OF(units), share);
}

bool scan_angle(TextSpan *text, double *degrees) {
    static const Unit units[] = {
        {"", 1}, {"deg", 1}, {"rad", 180 / PI}, {"grad", 0.9}, {"turn", 360}};
    return scan_measure(text, units, COUNT_OF(units), degrees);
}

bool scan_url(TextSpan *text, TextSpan *address) {
    scan_spaces(text);
    TextSpan rest = *text;
    if (!text_is_keyword(scan_word(&rest), "url") || !scan_byte(&rest, '(')) {
        return false;
    }
    *address = text_trimmed(scan_until(&rest, ")"));
    char first = text_peek(*address);
    if ((first == '"' || first == '\'') && text_length(*address) >= 2) {
        *address = (TextSpan){address->at + 1, address->end - 1};
    }
    scan_byte(&rest, ')');
    *text = rest;
    return true;
}

bool text_to_length(TextSpan text, LengthBasis basis, LengthAxis axis, double *length) {
    double found = 0;
    if (!scan_length(&text, basis, axis, &found) || !text_is_blank(text)) {
        return false;
    }
    *length = found;
    return true;
}
