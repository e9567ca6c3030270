// CSS colours: names, hexadecimal forms, and the functions rgb and hsl.
#pragma once

#include "core/svg/scanner.h"

// Each channel runs from 0 to 1.
typedef struct {
    double red;
    double green;
    double blue;
    double alpha;
} SvgColor;

// Ignores what follows the colour, such as an `icc-color`. On failure, `color` is untouched.
bool svg_color_parse(TextSpan text, SvgColor *color);
