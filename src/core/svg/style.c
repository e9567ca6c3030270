// The CSS cascade. Declarations are applied from the weakest to the strongest: attributes, rules,
// the style attribute, and then those marked !important. One with an invalid value changes nothing.
#include "core/svg/style.h"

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
    VALUE_CLIP_PATH,
    VALUE_MASK,
    VALUE_KEYWORD,
} ValueKind;

typedef struct {
    const char *name;
    size_t offset;
    size_t size;
    ValueKind kind;
    const char *keywords[2]; // the values that make a VALUE_KEYWORD true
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
    {"transform", FIELD(transform), .kind = VALUE_TRANSFORM},
    {"clip-path", FIELD(clip_path), .kind = VALUE_CLIP_PATH},
    {"opacity", FIELD(opacity), .kind = VALUE_OPACITY},
    {"stop-color", FIELD(stop_color), .kind = VALUE_PAINT},
    {"stop-opacity", FIELD(stop_opacity), .kind = VALUE_OPACITY},
    {"display", FIELD(is_undisplayed), .kind = VALUE_KEYWORD, .keywords = {"none"}},
    {"overflow", FIELD(shows_overflow), .kind = VALUE_KEYWORD, .keywords = {"visible", "auto"}},
    {"mask", FIELD(has_mask), .kind = VALUE_MASK},
    {"vector-effect", FIELD(has_unscaled_stroke), .kind = VALUE_KEYWORD,
     .keywords = {"non-scaling-stroke"}},
};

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
                                    .font_size = 16},
                      .transform = affine_identity(),
                      .opacity = 1,
                      .stop_color = black,
                      .stop_opacity = 1};
}

// What follows a `url` is the paint to use if the address leads to no gradient or pattern.
static void set_paint(const Styler *styler, TextSpan value, SvgPaint *field) {
    SvgPaint paint = {0};
    TextSpan address = {0};
    bool has_address = scan_url(&value, &address);
    const SvgElement *server = svg_document_find(styler->cascade->document, address);
    if (server && (server->tag == TAG_GRADIENT || server->tag == TAG_PATTERN)) {
        paint.server = server;
    } else if (text_is_keyword(value, "none")) {
        paint.kind = PAINT_NONE;
    } else if (text_is_keyword(value, "currentcolor")) {
        paint.kind = PAINT_CURRENT_COLOR;
    } else if (svg_color_parse(value, &paint.color)) {
        paint.kind = PAINT_COLOR;
    } else if (!has_address) {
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

static void set_clip_path(const Styler *styler, TextSpan value, const SvgElement **field) {
    TextSpan address = {0};
    if (scan_url(&value, &address) || text_is_keyword(value, "none")) {
        const SvgElement *found = svg_document_find(styler->cascade->document, address);
        *field = found && found->tag == TAG_CLIP_PATH ? found : NULL;
    }
}

static bool is_listed(const Property *property, TextSpan value) {
    return text_is_keyword(value, property->keywords[0]) ||
           (property->keywords[1] && text_is_keyword(value, property->keywords[1]));
}

static void set_value(const Styler *styler, const Property *property, TextSpan value, void *field) {
    double parent_font = styler->parent->inherited.font_size;
    TextSpan address;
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
        svg_transform_parse(value, field);
        break;
    case VALUE_CLIP_PATH:
        set_clip_path(styler, value, field);
        break;
    case VALUE_MASK:
        *(bool *)field = scan_url(&value, &address);
        break;
    case VALUE_KEYWORD:
        *(bool *)field = is_listed(property, value);
        break;
    }
}

static void apply(Styler *styler, TextSpan name, TextSpan value) {
    for (size_t index = 0; index < COUNT_OF(properties); index++) {
        const Property *property = &properties[index];
        if (!text_is_keyword(name, property->name)) {
            continue;
        }
        char *field = (char *)&styler->style + property->offset;
        if (text_is_keyword(value, "inherit")) {
            memcpy(field, (const char *)styler->parent + property->offset, property->size);
        } else if (!text_is_blank(value)) {
            set_value(styler, property, value, field);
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
    if (!work_budget_spend(cascade->work, ELEMENT_WORK + (int64_t)element->size * SVG_BYTE_WORK)) {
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

static bool plain_color(SvgPaint paint, const SvgStyle *style, SvgColor *color) {
    *color = paint.kind == PAINT_CURRENT_COLOR ? style->inherited.color : paint.color;
    return paint.kind != PAINT_NONE && color->alpha > 0;
}

static const SvgElement *stop_from(Cascade *cascade, const SvgElement *element) {
    while (element && element->tag != TAG_STOP) {
        work_budget_spend(cascade->work, SVG_BYTE_WORK);
        element = element->next;
    }
    return element;
}

// A gradient without stops takes those of the gradient that it links to.
static const SvgElement *first_stop(Cascade *cascade, const SvgElement *gradient) {
    for (int link = 0; gradient && link < MOST_GRADIENT_LINKS; link++) {
        const SvgElement *stop = stop_from(cascade, gradient->first_child);
        if (stop || !work_budget_spend(cascade->work, (int64_t)gradient->size)) {
            return stop;
        }
        gradient = svg_document_follow(cascade->document, gradient);
    }
    return NULL;
}

// `style` stands in for the gradient's ancestors, which matter only to `currentColor`.
static bool gradient_color(Cascade *cascade, const SvgElement *gradient, const SvgStyle *style,
                           SvgColor *color) {
    bool is_first = true;
    for (const SvgElement *stop = first_stop(cascade, gradient); stop;
         stop = stop_from(cascade, stop->next)) {
        SvgStyle own = svg_style_compute(cascade, stop, style, (Vector){0, 0});
        SvgColor found;
        bool is_visible = plain_color(own.stop_color, &own, &found) && own.stop_opacity > 0;
        if (is_first) {
            *color = found;
        }
        if (is_visible) {
            return true;
        }
        is_first = false;
    }
    return false;
}

bool svg_paint_color(Cascade *cascade, SvgPaint paint, const SvgStyle *style, SvgColor *color) {
    if (!paint.server) {
        return plain_color(paint, style, color);
    }
    *color = (SvgColor){0.5, 0.5, 0.5, 1};
    return paint.server->tag == TAG_PATTERN || gradient_color(cascade, paint.server, style, color);
}
