// The computed style of an element: the properties that decide where it paints, and in what colour.
#pragma once

#include "core/svg/color.h"
#include "core/svg/style_sheet.h"

typedef enum { PAINT_NONE, PAINT_COLOR, PAINT_CURRENT_COLOR } PaintKind;

typedef struct {
    const SvgElement *server; // A gradient or pattern, which takes the place of the rest, or NULL.
    PaintKind kind;
    SvgColor color;
} SvgPaint;

// The properties that a child takes from its parent, unless it sets them.
typedef struct {
    SvgPaint fill;
    SvgPaint stroke;
    SvgColor color;
    double fill_opacity;
    double stroke_opacity;
    double stroke_width;
    double font_size;
    bool fills_even_odd;
    bool clips_even_odd;
    bool is_invisible;
} InheritedStyle;

typedef struct {
    InheritedStyle inherited;
    Affine transform;
    const SvgElement *clip_path;
    double opacity;
    SvgPaint stop_color;
    double stop_opacity;
    bool is_undisplayed;
    bool shows_overflow;
    bool has_mask;
    bool has_unscaled_stroke;
} SvgStyle;

// All that styles are computed from. Once `work` is spent, the results are incomplete.
typedef struct {
    const SvgDocument *document;
    StyleSheet sheet;
    WorkBudget *work;
} Cascade;

// The style that the root inherits from.
SvgStyle svg_style_initial(void);

// `viewport` is the size that percentages refer to.
SvgStyle svg_style_compute(Cascade *cascade, const SvgElement *element, const SvgStyle *parent,
                           Vector viewport);

// Computes the style that an element has where it stands in the file, whatever refers to it.
SvgStyle svg_style_in_place(Cascade *cascade, const SvgElement *element, Vector viewport);

// Returns false if the paint leaves no mark. A gradient gives its first colour, and a pattern grey.
bool svg_paint_color(Cascade *cascade, SvgPaint paint, const SvgStyle *style, SvgColor *color);
