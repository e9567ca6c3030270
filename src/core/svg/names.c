// Finds an element's name in its label or its id, and undoes the ways in which editors mangle ids.
#include "core/svg/names.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <string.h>

// Inkscape and others make an id of an element's type and a number, such as `path123-4`.
static const char *const numbered_types[] = {
    "path", "rect", "circle", "ellipse", "line",  "polyline", "polygon", "g",     "a",
    "use",  "svg",  "symbol", "switch",  "layer", "text",     "tspan",   "image", "surface",
};

// Figma, Sketch and Illustrator put one of these before any number, as in `Rectangle 12`.
static const char *const default_words[] = {
    "Rectangle", "Ellipse", "Oval",      "Line",  "Arrow",    "Polygon", "Star",     "Triangle",
    "Vector",    "Path",    "Shape",     "Fill",  "Stroke",   "Group",   "Frame",    "Union",
    "Subtract",  "Exclude", "Intersect", "Mask",  "Combined", "Clip",    "Copy",     "group",
    "path",      "svg",     "XMLID",     "SVGID", "Compound", "Page",    "Artboard",
};

// Illustrator makes a repeated id unique with `_1_`, or with some fifty digits between underscores.
static TextSpan without_suffix(TextSpan id) {
    if (text_is_empty(id) || id.end[-1] != '_') {
        return id;
    }
    const char *digits = id.end - 1;
    while (digits > id.at && is_digit(digits[-1])) {
        digits--;
    }
    bool has_suffix = digits < id.end - 1 && digits > id.at && digits[-1] == '_';
    return has_suffix ? (TextSpan){id.at, digits - 1} : id;
}

// Takes an escape such as `_x30_` or `_x0020_`, if it stands for a character.
static bool scan_escape(TextSpan *text, uint32_t *code) {
    if (text_length(*text) < 5 || memcmp(text->at, "_x", 2) != 0) {
        return false;
    }
    TextSpan rest = {text->at + 2, text->end};
    int count = 0;
    for (*code = 0; count < 4 && hex_digit_value(text_peek(rest)) >= 0; count++) {
        *code = *code << 4 | (uint32_t)hex_digit_value(*rest.at++);
    }
    if (count < 2 || text_peek(rest) != '_' || (*code >= 0xD800 && *code <= 0xDFFF)) {
        return false;
    }
    text->at = rest.at + 1;
    return true;
}

static size_t encode_utf8(uint32_t code, char bytes[4]) {
    static const uint32_t leads[] = {0, 0xC0, 0xE0};
    size_t more = (code >= 0x80) + (code >= 0x800);
    bytes[0] = (char)(leads[more] | code >> 6 * more);
    for (size_t index = 1; index <= more; index++) {
        bytes[index] = (char)(0x80 | (code >> 6 * (more - index) & 0x3F));
    }
    return more + 1;
}

// Takes one character, and returns the number of its bytes.
static size_t take_character(TextSpan *text, bool has_escapes, char bytes[4]) {
    uint32_t code = 0;
    if (has_escapes && scan_escape(text, &code)) {
        return encode_utf8(code, bytes);
    }
    size_t count = 0;
    do {
        bytes[count++] = *text->at++;
    } while (count < 4 && utf8_is_continuation(text_peek(*text)));
    return count;
}

static bool is_blank(const char *bytes, size_t count) {
    bool is_no_break_space = count == 2 && memcmp(bytes, NO_BREAK_SPACE, 2) == 0;
    return (unsigned char)bytes[0] <= ' ' || bytes[0] == 0x7F || is_no_break_space;
}

// Spaces at the ends are dropped, and each run of them inside becomes one `-`.
static SvgName clean_name(TextSpan text, bool has_escapes) {
    SvgName name = {{0}};
    size_t length = 0;
    bool follows_space = false;
    while (!text_is_empty(text)) {
        char bytes[4];
        size_t count = take_character(&text, has_escapes, bytes);
        if (is_blank(bytes, count)) {
            follows_space = length > 0;
            continue;
        }
        if (length + follows_space + count > SVG_NAME_BYTES) {
            break;
        }
        if (follows_space) {
            name.text[length++] = '-';
        }
        memcpy(name.text + length, bytes, count);
        length += count;
        follows_space = false;
    }
    return name;
}

static bool is_among(TextSpan word, const char *const *words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (text_equals(word, words[index])) {
            return true;
        }
    }
    return false;
}

// An automatic id has nothing in it but numbers and the words that editors use.
static bool is_automatic(const char *id) {
    static const char numbering[] = "0123456789-_";
    size_t length = strcspn(id, numbering);
    const char *rest = id + length;
    bool is_numbered = rest[strspn(rest, numbering)] == '\0';
    if (is_numbered && is_digit(*rest)) {
        return is_among((TextSpan){id, rest}, numbered_types, COUNT_OF(numbered_types));
    }
    for (rest = id + strspn(id, numbering); *rest; rest += strspn(rest, numbering)) {
        TextSpan word = {rest, rest + strcspn(rest, numbering)};
        if (!is_among(word, default_words, COUNT_OF(default_words))) {
            return false;
        }
        rest = word.end;
    }
    return true;
}

// `*` cannot be a name, because it selects every name.
static bool is_usable(const SvgName *name) {
    return name->text[0] != '\0' && strcmp(name->text, "*") != 0;
}

bool svg_name_of(const SvgElement *element, SvgName *name) {
    static const char *const labels[] = {"inkscape:label", "data-name", "serif:id"};
    for (size_t index = 0; index < COUNT_OF(labels); index++) {
        *name = clean_name(svg_attribute(element, labels[index]), false);
        if (is_usable(name)) {
            return true;
        }
    }
    *name = clean_name(without_suffix(element->id), true);
    return is_usable(name) && !is_automatic(name->text);
}

bool svg_name_split(SvgName *name, int32_t *number) {
    TextSpan digits = text_of(name->text);
    digits.at = digits.end;
    while (digits.at > name->text && is_digit(digits.at[-1])) {
        digits.at--;
    }
    size_t stem = (size_t)(digits.at - name->text);
    double value = 0;
    if (stem < 2 || !strchr("-_", digits.at[-1]) || !scan_number(&digits, &value) ||
        value > LIMIT_ID) {
        return false;
    }
    SvgName shorter = *name;
    shorter.text[stem - 1] = '\0';
    if (!is_usable(&shorter)) {
        return false;
    }
    *name = shorter;
    *number = (int32_t)value;
    return true;
}

bool svg_name_matches(SvgName name, const char *typed) {
    SvgName wanted = clean_name(text_of(typed), false);
    int32_t number = 0;
    return strcmp(name.text, wanted.text) == 0 ||
           (svg_name_split(&name, &number) && strcmp(name.text, wanted.text) == 0);
}
