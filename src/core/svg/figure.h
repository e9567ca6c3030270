// A figure is one appearance of a shape element. Through `use`, an element may appear many times.
#pragma once

#include "core/base/hash_table.h"
#include "core/svg/shapes.h"
#include "core/svg/style.h"

// What a fill or a stroke does where it lies. Only opaque black in a mask erases.
typedef enum { EFFECT_NONE, EFFECT_COVER, EFFECT_ERASE } PaintEffect;

// Where a figure is drawn, which decides what its paints mean.
typedef enum { IN_PICTURE, IN_CLIP_PATH, IN_ALPHA_MASK, IN_LUMINANCE_MASK } FigureSetting;

typedef struct {
    const SvgElement *element;
    LengthBasis basis;
    Affine map; // From its user space to the root's.
    PaintEffect fill;
    PaintEffect stroke;
    bool is_even_odd;
    bool has_unscaled_stroke;
    bool is_selected;
    double stroke_width;
    StrokeStyle stroke_style;
    SvgColor fill_color; // This is that of the stroke, if it has no fill.
    SvgColor stroke_color;
    uint32_t clip;                // The innermost clip that applies, or NO_INDEX.
    uint32_t next;                // The next figure of the same clip, or NO_INDEX.
    uint32_t piece_count;         // This many of the figures after it belong to the same object.
    bool is_piece;                // It belongs to the object of an earlier figure.
    const SvgElement *own_name;   // The element that has its own name, or NULL.
    const SvgElement *group_name; // The nearest named group, or NULL.
} Figure;

typedef ARRAY(Figure) Figures;

// Sets the fill and the stroke from the style. `opacity` is that of the element and its groups.
void figure_set_paints(Figure *figure, Cascade *cascade, const SvgStyle *style,
                       FigureSetting setting, double opacity);

// Finds the bounding box of the figures' outlines, in the space that `map` starts from.
bool figures_measure(const Figure *figures, size_t count, Affine map, WorkBudget *work,
                     Bounds *bounds, Problem *problem);

// Takes all the figures of a group with a name such as `pad 3`. If they are a single object, which
// an editor has wrapped or split, it joins them and gives them that name as their own.
bool figures_join_object(Figure *figures, size_t count, const SvgElement *group, WorkBudget *work,
                         Problem *problem);

static inline bool figure_is_painted(const Figure *figure) {
    return figure->fill != EFFECT_NONE || figure->stroke != EFFECT_NONE;
}
