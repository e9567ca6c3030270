// Finds the shortest decimal form of a number that reads back unchanged, by trying each length.
#include "pd/scene/number_writer.h"

#include <float.h>
#include <m_pd.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_DIGITS = sizeof(t_float) == sizeof(float) ? FLT_DIG : DBL_DIG,
    MOST_DIGITS = sizeof(t_float) == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
};

// Printing is slow, so arithmetic first rules out the lengths that cannot hold the number.
static int fewest_digits_for(t_float value) {
    int digits = FEWEST_DIGITS;
    double scale = pow(10, digits - 1 - floor(log10(fabs((double)value))));
    for (; digits < FLT_DECIMAL_DIG && (t_float)(rint(value * scale) / scale) != value; digits++) {
        scale *= 10;
    }
    return digits;
}

void file_put_number(FILE *file, double number) {
    t_float value = (t_float)number;
    if (value == (t_float)(int)value) {
        (void)fprintf(file, " %d", (int)value);
        return;
    }
    char text[32];
    for (int digits = fewest_digits_for(value); digits <= MOST_DIGITS; digits++) {
        (void)snprintf(text, sizeof text, " %.*g", digits, value);
        if ((t_float)strtod(text, NULL) == value) {
            break;
        }
    }
    // A host may have set a locale with a decimal comma.
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    (void)fputs(text, file);
}
