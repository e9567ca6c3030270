// Parses the colour forms of CSS Color Level 4 that are in the sRGB space.
#include "core/svg/color.h"

#include "core/base/array.h"
#include "core/base/text.h"

#include <stdint.h>

typedef struct {
    const char *name;
    uint32_t packed;
} NamedColor;

// These are in alphabetical order.
static const NamedColor named_colors[] = {
#include "core/svg/color_names.def"
};

static SvgColor unpack(uint32_t packed, uint32_t alpha) {
    return (SvgColor){(packed >> 16 & 0xFF) / 255.0, (packed >> 8 & 0xFF) / 255.0,
                      (packed & 0xFF) / 255.0, alpha / 255.0};
}

static int compare_to_color(const void *text, const void *color) {
    TextSpan rest = *(const TextSpan *)text;
    const char *name = ((const NamedColor *)color)->name;
    for (; *name && ascii_lower(text_peek(rest)) == *name; name++) {
        rest.at++;
    }
    return (unsigned char)ascii_lower(text_peek(rest)) - (unsigned char)*name;
}

static bool parse_name(TextSpan name, SvgColor *color) {
    if (text_is_keyword(name, "transparent")) {
        *color = (SvgColor){0};
        return true;
    }
    const NamedColor *found = bsearch(&name, named_colors, COUNT_OF(named_colors),
                                      sizeof *named_colors, compare_to_color);
    if (found) {
        *color = unpack(found->packed, 0xFF);
    }
    return found != NULL;
}

static bool parse_hexadecimal(TextSpan digits, SvgColor *color) {
    size_t count = text_length(digits);
    if (count != 3 && count != 4 && count != 6 && count != 8) {
        return false;
    }
    uint32_t packed = 0;
    for (size_t index = 0; index < count; index++) {
        int digit = hex_digit_value(digits.at[index]);
        if (digit < 0) {
            return false;
        }
        packed = count <= 4 ? packed << 8 | (uint32_t)digit * 0x11 : packed << 4 | (uint32_t)digit;
    }
    *color = count % 3 == 0 ? unpack(packed, 0xFF) : unpack(packed >> 8, packed & 0xFF);
    return true;
}

// Takes a number out of `whole`, or a percentage, and gives it as a share from 0 to 1.
static bool scan_channel(TextSpan *text, double whole, double *channel) {
    scan_separator(text);
    if (!scan_share(text, whole, channel)) {
        return false;
    }
    *channel = clamp(*channel / whole, 0, 1);
    return true;
}

static bool scan_rgb(TextSpan *text, SvgColor *color) {
    return scan_channel(text, 255, &color->red) && scan_channel(text, 255, &color->green) &&
           scan_channel(text, 255, &color->blue);
}

// `hue` is measured from the channel's own hue, in degrees.
static double hsl_channel(double hue, double saturation, double lightness) {
    double distance = fabs(shorter_turn(hue));
    return lightness +
           saturation * lesser(lightness, 1 - lightness) * clamp((90 - distance) / 30, -1, 1);
}

static bool scan_hsl(TextSpan *text, SvgColor *color) {
    double hue = 0;
    double saturation = 0;
    double lightness = 0;
    if (!scan_angle(text, &hue) || !isfinite(hue) || !scan_channel(text, 100, &saturation) ||
        !scan_channel(text, 100, &lightness)) {
        return false;
    }
    hue = fmod(hue, 360);
    color->red = hsl_channel(hue, saturation, lightness);
    color->green = hsl_channel(hue - 120, saturation, lightness);
    color->blue = hsl_channel(hue - 240, saturation, lightness);
    return true;
}

static bool parse_function(TextSpan name, TextSpan arguments, SvgColor *color) {
    SvgColor found = {.alpha = 1};
    bool is_rgb = text_is_keyword(name, "rgb") || text_is_keyword(name, "rgba");
    bool is_hsl = text_is_keyword(name, "hsl") || text_is_keyword(name, "hsla");
    if (!(is_rgb && scan_rgb(&arguments, &found)) && !(is_hsl && scan_hsl(&arguments, &found))) {
        return false;
    }
    scan_byte(&arguments, '/');
    scan_channel(&arguments, 1, &found.alpha);
    if (!scan_byte(&arguments, ')')) {
        return false;
    }
    *color = found;
    return true;
}

bool svg_color_parse(TextSpan text, SvgColor *color) {
    if (scan_byte(&text, '#')) {
        return parse_hexadecimal(scan_word(&text), color);
    }
    TextSpan name = scan_word(&text);
    return scan_byte(&text, '(') ? parse_function(name, text, color) : parse_name(name, color);
}
