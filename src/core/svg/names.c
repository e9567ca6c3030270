// Finds an element's name in its label or its id, and undoes the ways in which editors mangle ids.
#include "core/svg/names.h"

#include "core/base/problem.h"
#include "core/base/text.h"

#include <string.h>

enum { MOST_ID_BYTES = 5 * SVG_NAME_BYTES };

// Inkscape and others make an id of an element's type and a number, such as `path123-4`.
static const char *const numbered_types[] = {
    "path", "rect",  "circle", "ellipse", "line",   "polyline", "polygon",
    "g",    "a",     "use",    "svg",     "symbol", "switch",   "layer",
    "text", "tspan", "image",  "surface", "id",     "Artboard",
};

// Figma, Sketch and Adobe's programs put one of these before any number, as in `Rectangle 12`.
static const char *const default_words[] = {
    "Rectangle", "Ellipse",    "Oval",      "Line",       "Arrow",     "Polygon", "Star",
    "Triangle",  "Vector",     "Path",      "Shape",      "Fill",      "Stroke",  "Group",
    "Frame",     "Union",      "Subtract",  "Exclude",    "Intersect", "Mask",    "Combined",
    "Clip",      "Copy",       "group",     "path",       "svg",       "XMLID",   "SVGID",
    "Compound",  "Page",       "Artboard",  "Rechteck",   "Pfad",      "Linie",   "Gruppe",
    "Tracé",     "Ligne",      "Groupe",    "Rectángulo", "Trazado",   "Línea",   "Elipse",
    "Grupo",     "Rettangolo", "Tracciato", "Linea",      "Ellisse",   "Gruppo",  "長方形",
    "パス",      "楕円形",     "グループ",
};

// Illustrator and CorelDRAW mark a layer by nothing but its name, which they put in the user's
// language.
static const char *const layer_words[] = {"Layer",   "Ebene",    "Calque", "Capa",
                                          "Livello", "Laag",     "Camada", "Warstwa",
                                          "Слой",    "レイヤー", "图层"};

// LibreOffice numbers its groups as `id3`, and puts one of these before some of them.
static const char *const office_prefixes[] = {"container-", "bg-", "bo-"};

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

// Figma makes a repeated name unique with `_2`, `_3` and so on. After a plain name that reads as
// the user's own number, and is kept, unless it would split a group from its namesake.
static TextSpan without_repeat_number(const SvgDocument *document, const SvgElement *element,
                                      TextSpan id) {
    const char *digits = id.end;
    while (digits > id.at && is_digit(digits[-1])) {
        digits--;
    }
    if (digits == id.end || digits < id.at + 2 || digits[-1] != '_') {
        return id;
    }
    TextSpan stem = {id.at, digits - 1};
    bool is_from_figma = memchr(id.at, ' ', text_length(id)) ||
                         text_equals(svg_attribute(document->elements.items[0], "fill"), "none");
    bool is_repeat = is_from_figma && (is_digit(stem.end[-1]) || element->tag == TAG_GROUP) &&
                     svg_document_find_id(document, stem);
    return is_repeat ? stem : id;
}

static size_t utf8_length(unsigned char lead) {
    return lead < 0xC2 || lead > 0xF4 ? lead < 0x80 : 2 + (lead >= 0xE0) + (lead >= 0xF0);
}

// Rules out overlong forms, surrogates and codes past the last.
static bool may_follow(unsigned char lead, unsigned char second) {
    return !(lead == 0xE0 && second < 0xA0) && !(lead == 0xED && second >= 0xA0) &&
           !(lead == 0xF0 && second < 0x90) && !(lead == 0xF4 && second >= 0x90);
}

static bool is_utf8(const char *bytes, size_t count) {
    for (size_t index = 0; index < count;) {
        size_t end = index + utf8_length((unsigned char)bytes[index]);
        if (end == index || end > count ||
            (end > index + 1 &&
             !may_follow((unsigned char)bytes[index], (unsigned char)bytes[index + 1]))) {
            return false;
        }
        while (++index < end) {
            if (!utf8_is_continuation(bytes[index])) {
                return false;
            }
        }
    }
    return true;
}

// Figma writes each byte of a name as a character of its own, so `ü` arrives as `Ã¼`. If every
// character of the id fits in a byte and those bytes are UTF-8, this returns them, in `bytes`.
static TextSpan as_bytes(TextSpan id, char bytes[MOST_ID_BYTES]) {
    size_t count = 0;
    for (const char *at = id.at; at != id.end; at++) {
        unsigned byte = (unsigned char)*at;
        if (byte > 0xC3 || count == MOST_ID_BYTES) {
            return id;
        }
        if (byte >= 0x80) {
            byte = byte << 6 | (*++at & 0x3FU);
        }
        bytes[count++] = (char)byte;
    }
    return is_utf8(bytes, count) ? (TextSpan){bytes, bytes + count} : id;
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

static const char numbering[] = "0123456789-_";

// Whether the name has nothing in it but numbers and the words that editors use. Illustrator shows
// an unnamed object as `<Path>`, in the user's language.
static bool is_default_name(const char *name) {
    if (name[0] == '<' && name[strlen(name) - 1] == '>') {
        return true;
    }
    for (name += strspn(name, numbering); *name; name += strspn(name, numbering)) {
        TextSpan word = {name, name + strcspn(name, numbering)};
        if (!is_among(word, default_words, COUNT_OF(default_words))) {
            return false;
        }
        name = word.end;
    }
    return true;
}

static bool is_automatic_id(const char *id) {
    const char *type = id;
    for (size_t index = 0; index < COUNT_OF(office_prefixes); index++) {
        size_t length = strlen(office_prefixes[index]);
        if (strncmp(id, office_prefixes[index], length) == 0 &&
            strncmp(id + length, "id", 2) == 0) {
            type = id + length;
        }
    }
    const char *rest = type + strcspn(type, numbering);
    if (is_digit(*rest) && rest[strspn(rest, numbering)] == '\0') {
        return is_among((TextSpan){type, rest}, numbered_types, COUNT_OF(numbered_types));
    }
    return is_default_name(id);
}

// `*` cannot be a name, because it selects every name.
static bool is_usable(const SvgName *name) {
    return name->text[0] != '\0' && strcmp(name->text, "*") != 0;
}

// Inkscape has a label only where the user typed one. The others also keep their own names there,
// but never a bare number.
bool svg_name_of(const SvgDocument *document, const SvgElement *element, SvgName *name) {
    static const char *const labels[] = {"inkscape:label", "data-name", "serif:id"};
    for (size_t index = 0; index < COUNT_OF(labels); index++) {
        *name = clean_name(svg_attribute(element, labels[index]), false);
        if (is_usable(name)) {
            bool is_number = name->text[strspn(name->text, numbering)] == '\0';
            return index == 0 || is_number || !is_default_name(name->text);
        }
    }
    if (text_is_empty(element->id)) {
        return false;
    }
    char bytes[MOST_ID_BYTES];
    TextSpan id = without_repeat_number(document, element, without_suffix(element->id));
    *name = clean_name(as_bytes(id, bytes), true);
    return is_usable(name) && !is_automatic_id(name->text);
}

bool svg_name_may_be_object(const SvgElement *group, SvgName name) {
    int32_t number = 0;
    return svg_name_split(&name, &number) &&
           !text_equals(svg_attribute(group, "inkscape:groupmode"), "layer") &&
           !is_among(text_of(name.text), layer_words, COUNT_OF(layer_words));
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
