// What a document paints, as a flat list of figures with their styles, transforms and clips.
#pragma once

#include "core/base/hash_table.h"
#include "core/svg/shapes.h"
#include "core/svg/style.h"

// One appearance of a shape element. Through `use`, an element may appear many times.
typedef struct {
    const SvgElement *element;
    LengthBasis basis;
    Affine map; // From its user space to the root's.
    bool has_fill;
    bool is_even_odd;
    double stroke_width; // This is 0 if it has no stroke.
    bool has_unscaled_stroke;
    SvgColor fill_color; // This is that of the stroke, if it has no fill.
    SvgColor stroke_color;
    uint32_t clip;                // The innermost clip that applies, or NO_INDEX.
    uint32_t next;                // The next figure of the same clip path, or NO_INDEX.
    const SvgElement *own_name;   // The element that has its own name, or NULL.
    const SvgElement *group_name; // The nearest named group, or NULL.
    bool is_selected;
} Figure;

typedef ARRAY(Figure) Figures;

// One appearance of a clip path, or the viewport of a nested `svg` or a `symbol`.
typedef struct {
    const SvgElement *element;
    uint32_t outer;        // The next clip that applies as well, or NO_INDEX.
    uint32_t inner;        // The clip of the clip path itself, or NO_INDEX.
    uint32_t first_figure; // An index into `clip_figures`, or NO_INDEX.
    bool is_viewport;
    Affine viewport; // This takes the unit square to it.
} Clip;

// The counts of what cannot become a shape.
typedef struct {
    size_t texts;
    size_t images;
    size_t masks;
} SvgOmissions;

typedef struct {
    Figures figures; // In the order of painting. Some paint nothing, but count for bounding boxes.
    Figures clip_figures;
    ARRAY(Clip) clips;
    Bounds page;
    double pixel; // The length of a CSS pixel in the root's units.
    SvgOmissions omissions;
} RenderTree;

// Fills a zeroed tree, which the caller frees in any case. If `only` is not NULL, a figure is
// selected when it or a group round it has that name.
bool render_tree_build(RenderTree *tree, const SvgDocument *document, const char *only,
                       WorkBudget *work, Problem *problem);
void render_tree_free(RenderTree *tree);
