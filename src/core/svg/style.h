// The computed style of an element: the properties that decide where it paints, and in what colour.
#pragma once

#include "core/shape/stroke.h"
#include "core/svg/color.h"
#include "core/svg/style_sheet.h"

typedef enum { PAINT_NONE, PAINT_COLOR, PAINT_CURRENT_COLOR } PaintKind;

typedef struct {
    const SvgElement *server; // A gradient or pattern, which takes the place of the rest, or NULL.
    PaintKind kind;
    SvgColor color;
} SvgPaint;

// What a paint puts on the page.
typedef struct {
    SvgColor color; // A gradient gives its first colour, and a pattern grey.
    bool is_visible;
    bool is_black; // everywhere
    bool is_opaque;
} SvgInk;

typedef enum { JOIN_MITRE, JOIN_ROUND, JOIN_BEVEL } StrokeJoin;

// The properties that a child takes from its parent, unless it sets them.
typedef struct {
    SvgPaint fill;
    SvgPaint stroke;
    SvgColor color;
    double fill_opacity;
    double stroke_opacity;
    double stroke_width;
    double font_size;
    double mitre_limit;
    uint8_t cap;         // a StrokeCap
    uint8_t join;        // a StrokeJoin
    bool has_markers[3]; // at the start, in the middle and at the end
    bool has_dashes;
    bool fills_even_odd;
    bool clips_even_odd;
    bool is_invisible;
} InheritedStyle;

typedef struct {
    InheritedStyle inherited;
    TextSpan transform; // This and the origin are valid or empty.
    TextSpan transform_origin;
    TextSpan clip_path; // This and the mask are empty if there is none.
    TextSpan mask;
    double opacity;
    SvgPaint stop_color;
    double stop_opacity;
    bool is_undisplayed;
    bool shows_overflow;
    bool turns_in_own_box; // Its transform refers to its bounding box, and not to the viewport.
    bool is_alpha_mask;
    bool has_filter;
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

SvgInk svg_paint_ink(Cascade *cascade, SvgPaint paint, const SvgStyle *style);
