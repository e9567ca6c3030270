// The CSS cascade. Declarations are applied from the weakest to the strongest: attributes, rules,
// the style attribute, and then those marked !important. One with an invalid value changes nothing.
#include "core/svg/style.h"

#include "core/base/text.h"
#include "core/svg/limits.h"
#include "core/svg/transform.h"

#include <string.h>

enum { ELEMENT_WORK = 500, MOST_GRADIENT_LINKS = 16 };

typedef enum {
    VALUE_PAINT,
    VALUE_COLOR,
    VALUE_OPACITY,
    VALUE_STROKE_WIDTH,
    VALUE_FONT_SIZE,
    VALUE_TRANSFORM,
    VALUE_ORIGIN,
    VALUE_MITRE_LIMIT,
    VALUE_DASHES,
    VALUE_TEXT,     // the value itself, unless it is `none`
    VALUE_PRESENCE, // flags that are true unless it is `none`
    VALUE_KEYWORD,  // a flag that is true for the keywords
    VALUE_CHOICE,   // the index of a keyword
    VALUE_UNREAD_PAINT,
} ValueKind;

typedef struct {
    const char *name;
    size_t offset;
    size_t size;
    ValueKind kind;
    const char *keywords[3];
} Property;

#define FIELD(member)                                                                              \
    .offset = offsetof(SvgStyle, member), .size = sizeof(((SvgStyle *)NULL)->member)

static const Property properties[] = {
    {"fill", FIELD(inherited.fill), .kind = VALUE_PAINT},
    {"stroke", FIELD(inherited.stroke), .kind = VALUE_PAINT},
    {"color", FIELD(inherited.color), .kind = VALUE_COLOR},
    {"fill-opacity", FIELD(inherited.fill_opacity), .kind = VALUE_OPACITY},
    {"stroke-opacity", FIELD(inherited.stroke_opacity), .kind = VALUE_OPACITY},
    {"stroke-width", FIELD(inherited.stroke_width), .kind = VALUE_STROKE_WIDTH},
    {"font-size", FIELD(inherited.font_size), .kind = VALUE_FONT_SIZE},
    {"fill-rule", FIELD(inherited.fills_even_odd), .kind = VALUE_KEYWORD, .keywords = {"evenodd"}},
    {"clip-rule", FIELD(inherited.clips_even_odd), .kind = VALUE_KEYWORD, .keywords = {"evenodd"}},
    {"visibility", FIELD(inherited.is_invisible), .kind = VALUE_KEYWORD,
     .keywords = {"hidden", "collapse"}},
    {"stroke-linecap", FIELD(inherited.cap), .kind = VALUE_CHOICE,
     .keywords = {[CAP_ROUND] = "round", [CAP_BUTT] = "butt", [CAP_SQUARE] = "square"}},
    {"stroke-linejoin", FIELD(inherited.join), .kind = VALUE_CHOICE,
     .keywords = {[JOIN_MITRE] = "miter", [JOIN_ROUND] = "round", [JOIN_BEVEL] = "bevel"}},
    {"stroke-miterlimit", FIELD(inherited.mitre_limit), .kind = VALUE_MITRE_LIMIT},
    {"stroke-dasharray", FIELD(inherited.has_dashes), .kind = VALUE_DASHES},
    {"marker", FIELD(inherited.has_markers), .kind = VALUE_PRESENCE},
    {"marker-start", FIELD(inherited.has_markers[0]), .kind = VALUE_PRESENCE},
    {"marker-mid", FIELD(inherited.has_markers[1]), .kind = VALUE_PRESENCE},
    {"marker-end", FIELD(inherited.has_markers[2]), .kind = VALUE_PRESENCE},
    {"transform", FIELD(transform), .kind = VALUE_TRANSFORM},
    {"transform-origin", FIELD(transform_origin), .kind = VALUE_ORIGIN},
    {"transform-box", FIELD(turns_in_own_box), .kind = VALUE_KEYWORD,
     .keywords = {"fill-box", "stroke-box", "content-box"}},
    {"clip-path", FIELD(clip_path), .kind = VALUE_TEXT},
    {"opacity", FIELD(opacity), .kind = VALUE_OPACITY},
    {"stop-color", FIELD(stop_color), .kind = VALUE_PAINT},
    {"stop-opacity", FIELD(stop_opacity), .kind = VALUE_OPACITY},
    {"display", FIELD(is_undisplayed), .kind = VALUE_KEYWORD, .keywords = {"none"}},
    {"overflow", FIELD(shows_overflow), .kind = VALUE_KEYWORD, .keywords = {"visible", "auto"}},
    {"mask", FIELD(mask), .kind = VALUE_TEXT},
    {"mask-type", FIELD(is_alpha_mask), .kind = VALUE_KEYWORD, .keywords = {"alpha"}},
    {"filter", FIELD(has_filter), .kind = VALUE_PRESENCE},
    // Figma has no `fill` for the gradients that SVG lacks, and draws them with HTML instead.
    {"data-figma-gradient-fill", FIELD(inherited.fill), .kind = VALUE_UNREAD_PAINT},
    {"vector-effect", FIELD(has_unscaled_stroke), .kind = VALUE_KEYWORD,
     .keywords = {"non-scaling-stroke"}},
};

// This stands for a paint whose colour is not read.
static const SvgColor grey = {0.5, 0.5, 0.5, 1};

// A channel up to this is too dark to show through a mask.
#define BLACK_LEVEL 0.02

// One element's style while it is computed.
typedef struct {
    Cascade *cascade;
    const SvgStyle *parent;
    Vector viewport;
    SvgStyle style;
} Styler;

SvgStyle svg_style_initial(void) {
    SvgPaint black = {.kind = PAINT_COLOR, .color.alpha = 1};
    return (SvgStyle){.inherited = {.fill = black,
                                    .color = black.color,
                                    .fill_opacity = 1,
                                    .stroke_opacity = 1,
                                    .stroke_width = 1,
                                    .font_size = 16,
                                    .mitre_limit = 4,
                                    .cap = CAP_BUTT},
                      .shows_overflow = true,
                      .opacity = 1,
                      .stop_color = black,
                      .stop_opacity = 1};
}

// A colour in a form that is not read, such as `oklch()`, still paints. An editor that writes one
// puts a plain colour before it, and that is kept.
static void set_unread_paint(SvgPaint *field) {
    if (!field->server && field->kind == PAINT_NONE) {
        *field = (SvgPaint){.kind = PAINT_COLOR, .color = grey};
    }
}

// Variables are not looked up, so `var(--name, FALLBACK)` stands for its fallback.
static TextSpan without_variable(TextSpan value) {
    TextSpan rest = text_trimmed(value);
    if (!text_is_keyword(scan_word(&rest), "var") || !scan_byte(&rest, '(')) {
        return value;
    }
    scan_until(&rest, ",)");
    return scan_byte(&rest, ',') ? scan_until(&rest, ")") : value;
}

static bool is_function(TextSpan value) {
    scan_spaces(&value);
    return !text_is_empty(scan_word(&value)) && scan_byte(&value, '(');
}

// What follows a `url` is the paint to use if the address leads to no gradient or pattern.
static void set_paint(const Styler *styler, TextSpan value, SvgPaint *field) {
    SvgPaint paint = {0};
    TextSpan address = {0};
    bool has_address = scan_url(&value, &address);
    const SvgElement *server = svg_document_find(styler->cascade->document, address);
    if (server &&
        (server->tag == TAG_GRADIENT || server->tag == TAG_MESH || server->tag == TAG_PATTERN)) {
        paint.server = server;
    } else if (text_is_keyword(value, "none")) {
        paint.kind = PAINT_NONE;
    } else if (text_is_keyword(value, "currentcolor")) {
        paint.kind = PAINT_CURRENT_COLOR;
    } else if (svg_color_parse(value, &paint.color)) {
        paint.kind = PAINT_COLOR;
    } else if (!has_address) {
        if (is_function(value)) {
            set_unread_paint(field);
        }
        return;
    }
    *field = paint;
}

static void set_size(TextSpan value, LengthBasis basis, LengthAxis axis, double *field) {
    double size = 0;
    if (text_to_length(value, basis, axis, &size) && size >= 0) {
        *field = size;
    }
}

// Returns the index of the value among the keywords, or -1.
static int keyword_index(const Property *property, TextSpan value) {
    for (int index = 0; index < (int)COUNT_OF(property->keywords); index++) {
        if (property->keywords[index] && text_is_keyword(value, property->keywords[index])) {
            return index;
        }
    }
    return -1;
}

// Every second length is a gap. A list of odd length is repeated, so all its lengths are gaps too.
static bool has_gaps(TextSpan value) {
    bool is_positive[2] = {false, false};
    size_t count = 0;
    for (double length = 0; scan_length(&value, (LengthBasis){{1, 1}, 1}, AXIS_X, &length);
         count++) {
        is_positive[count % 2] |= length > 0;
        scan_separator(&value);
    }
    return is_positive[1] || (is_positive[0] && count % 2 == 1);
}

static void set_mitre_limit(TextSpan value, double *field) {
    double limit = 0;
    if (scan_number(&value, &limit) && text_is_blank(value) && limit >= 1) {
        *field = limit;
    }
}

static void keep_text_if(bool is_valid, TextSpan value, TextSpan *field) {
    *field = is_valid ? value : *field;
}

static void set_choice(int index, uint8_t *field) {
    *field = index >= 0 ? (uint8_t)index : *field;
}

static void set_value(const Styler *styler, const Property *property, TextSpan value, void *field) {
    double parent_font = styler->parent->inherited.font_size;
    switch (property->kind) {
    case VALUE_PAINT:
        set_paint(styler, value, field);
        break;
    case VALUE_COLOR:
        svg_color_parse(value, field);
        break;
    case VALUE_OPACITY:
        scan_share(&value, 1, field);
        break;
    case VALUE_STROKE_WIDTH:
        set_size(value, (LengthBasis){styler->viewport, styler->style.inherited.font_size},
                 AXIS_DIAGONAL, field);
        break;
    case VALUE_FONT_SIZE:
        set_size(value, (LengthBasis){{parent_font, parent_font}, parent_font}, AXIS_X, field);
        break;
    case VALUE_TRANSFORM:
        keep_text_if(svg_transform_parse(value, (LengthBasis){0}, &(Affine){0}), value, field);
        break;
    case VALUE_ORIGIN:
        keep_text_if(svg_origin_parse(value, (LengthBasis){0}, &(Vector){0}), value, field);
        break;
    case VALUE_MITRE_LIMIT:
        set_mitre_limit(value, field);
        break;
    case VALUE_DASHES:
        *(bool *)field = has_gaps(value);
        break;
    case VALUE_TEXT:
        *(TextSpan *)field = text_is_keyword(value, "none") ? (TextSpan){0} : value;
        break;
    case VALUE_PRESENCE:
        memset(field, !text_is_keyword(value, "none"), property->size);
        break;
    case VALUE_KEYWORD:
        *(bool *)field = keyword_index(property, value) >= 0;
        break;
    case VALUE_CHOICE:
        set_choice(keyword_index(property, value), field);
        break;
    case VALUE_UNREAD_PAINT:
        set_unread_paint(field);
        break;
    }
}

static void apply(Styler *styler, TextSpan name, TextSpan value) {
    char initial = ascii_lower(text_peek(name));
    for (size_t index = 0; index < COUNT_OF(properties); index++) {
        const Property *property = &properties[index];
        if (initial != property->name[0] || !text_is_keyword(name, property->name)) {
            continue;
        }
        char *field = (char *)&styler->style + property->offset;
        if (text_is_keyword(value, "inherit")) {
            memcpy(field, (const char *)styler->parent + property->offset, property->size);
        } else if (text_is_keyword(value, "initial")) {
            SvgStyle initial = svg_style_initial();
            memcpy(field, (const char *)&initial + property->offset, property->size);
        } else if (!text_is_blank(value) && !text_is_keyword(value, "unset")) {
            set_value(styler, property, without_variable(value), field);
        }
        return;
    }
}

// Applies the important declarations or the others. Returns whether the block has important ones.
static bool apply_block(Styler *styler, TextSpan block, bool is_important) {
    if (!work_budget_spend(styler->cascade->work, (int64_t)text_length(block) * SVG_BYTE_WORK)) {
        return false;
    }
    bool has_important = false;
    for (Declaration declaration; scan_declaration(&block, &declaration);) {
        has_important |= declaration.is_important;
        if (declaration.is_important == is_important) {
            apply(styler, declaration.property, declaration.value);
        }
    }
    return has_important;
}

static bool apply_css(Styler *styler, const SvgElement *element, bool is_important) {
    const StyleSheet *sheet = &styler->cascade->sheet;
    bool has_important = false;
    for (size_t index = 0; index < sheet->matches.count; index++) {
        TextSpan block = sheet->matches.items[index]->declarations;
        has_important |= apply_block(styler, block, is_important);
    }
    return apply_block(styler, svg_attribute(element, "style"), is_important) || has_important;
}

SvgStyle svg_style_compute(Cascade *cascade, const SvgElement *element, const SvgStyle *parent,
                           Vector viewport) {
    Styler styler = {cascade, parent, viewport, svg_style_initial()};
    styler.style.inherited = parent->inherited;
    styler.style.shows_overflow = element->tag != TAG_SVG && element->tag != TAG_SYMBOL;
    size_t size = element->size - text_length(svg_attribute(element, "d"));
    if (!work_budget_spend(cascade->work, ELEMENT_WORK + (int64_t)size * SVG_BYTE_WORK)) {
        return styler.style;
    }
    for (size_t index = 0; index < element->attribute_count; index++) {
        apply(&styler, element->attributes[index].name, element->attributes[index].value);
    }
    style_sheet_match(&cascade->sheet, element, cascade->work);
    if (apply_css(&styler, element, false)) {
        apply_css(&styler, element, true);
    }
    return styler.style;
}

SvgStyle svg_style_in_place(Cascade *cascade, const SvgElement *element, Vector viewport) {
    SvgStyle parent = element->parent ? svg_style_in_place(cascade, element->parent, viewport)
                                      : svg_style_initial();
    return svg_style_compute(cascade, element, &parent, viewport);
}

static SvgInk plain_ink(SvgPaint paint, const SvgStyle *style, double opacity) {
    SvgColor color = paint.kind == PAINT_CURRENT_COLOR ? style->inherited.color : paint.color;
    bool is_visible = paint.kind != PAINT_NONE && color.alpha * opacity > 0;
    bool is_black = greater(color.red, greater(color.green, color.blue)) <= BLACK_LEVEL;
    return (SvgInk){color, is_visible, is_black, color.alpha * opacity >= 1};
}

static const SvgElement *stop_from(Cascade *cascade, const SvgElement *element) {
    while (element && element->tag != TAG_STOP) {
        work_budget_spend(cascade->work, SVG_BYTE_WORK);
        element = element->next;
    }
    return element;
}

// The stops of a mesh are in its patches, which are in its rows.
static const SvgElement *stop_holder(const SvgElement *gradient) {
    const SvgElement *row = gradient->tag == TAG_MESH ? gradient->first_child : NULL;
    return row && row->first_child ? row->first_child : gradient;
}

// A gradient without stops takes those of the gradient that it links to.
static const SvgElement *first_stop(Cascade *cascade, const SvgElement *gradient) {
    for (int link = 0; gradient && link < MOST_GRADIENT_LINKS; link++) {
        const SvgElement *stop = stop_from(cascade, stop_holder(gradient)->first_child);
        if (stop || !work_budget_spend(cascade->work, (int64_t)gradient->size)) {
            return stop;
        }
        gradient = svg_document_follow(cascade->document, gradient);
    }
    return NULL;
}

// `style` stands in for the gradient's ancestors, which matter only to `currentColor`.
static SvgInk gradient_ink(Cascade *cascade, const SvgElement *gradient, const SvgStyle *style) {
    SvgInk ink = {grey, false, true, true};
    const SvgElement *first = first_stop(cascade, gradient);
    // Colour and opacity blend separately, so even a transparent stop lightens its neighbours.
    for (const SvgElement *stop = first; stop && (ink.is_black || !ink.is_visible);
         stop = stop_from(cascade, stop->next)) {
        SvgStyle own = svg_style_compute(cascade, stop, style, (Vector){0, 0});
        SvgInk found = plain_ink(own.stop_color, &own, own.stop_opacity);
        ink = (SvgInk){stop == first ? found.color : ink.color, ink.is_visible || found.is_visible,
                       ink.is_black && found.is_black, ink.is_opaque && found.is_opaque};
    }
    return ink;
}

// Only the first patch of a mesh is read, so the rest is taken to paint, as a pattern is.
SvgInk svg_paint_ink(Cascade *cascade, SvgPaint paint, const SvgStyle *style) {
    if (!paint.server) {
        return plain_ink(paint, style, 1);
    }
    SvgInk ink = gradient_ink(cascade, paint.server, style);
    return paint.server->tag == TAG_GRADIENT ? ink : (SvgInk){ink.color, .is_visible = true};
}
