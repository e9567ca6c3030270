// Finds the shortest decimal form of a number that reads back unchanged, by trying each length.
#include "pd/scene/number_writer.h"

#include <float.h>
#include <m_pd.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_DIGITS = sizeof(t_float) == sizeof(float) ? FLT_DIG : DBL_DIG,
    MOST_DIGITS = sizeof(t_float) == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
};

// Writes a whole number, with a point before its last few digits and no zeros at the end of those.
static char *put_decimal(char *text, bool is_negative, uint64_t digits, int decimals) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char reversed[NUMBER_BYTES];
    int count = 0;
    for (; digits > 0 || count <= decimals; digits /= 10) {
        reversed[count++] = (char)('0' + digits % 10);
    }
    *text++ = ' ';
    if (is_negative) {
        *text++ = '-';
    }
    while (count-- > 0) {
        *text++ = reversed[count];
        if (count == decimals && decimals > 0) {
            *text++ = '.';
        }
    }
    return text;
}

// For a number of single precision, from 0.001 to a million. Both operands of the division are
// exact, so it rounds just as reading the digits will.
static char *put_ordinary(char *text, float value) {
    double size = fabsf(value);
    double scale = 1;
    int decimals = 0;
    for (; size * scale < 1e5 || (float)(floor(size * scale + 0.5) / scale) != size; decimals++) {
        scale *= 10;
    }
    return put_decimal(text, value < 0, (uint64_t)(size * scale + 0.5), decimals);
}

// The C library prints any number, but is several times slower.
static char *put_any(char *text, t_float value) {
    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
        (void)snprintf(text, NUMBER_BYTES, " %.*g", digits, value);
        if ((t_float)strtod(text, NULL) == value) {
            break;
        }
    }
    // A host may have set a locale with a decimal comma.
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    return text + strlen(text);
}

char *text_put_number(char *text, double number) {
    t_float value = (t_float)number;
    double size = fabs((double)value);
    if (value == (t_float)(int)value) {
        return put_decimal(text, value < 0, (uint64_t)size, 0);
    }
    bool is_ordinary = sizeof(t_float) == sizeof(float) && size >= 1e-3 && size < 1e6;
    return is_ordinary ? put_ordinary(text, (float)value) : put_any(text, value);
}

void file_put_number(FILE *file, double number) {
    char text[NUMBER_BYTES];
    (void)fwrite(text, 1, (size_t)(text_put_number(text, number) - text), file);
}
