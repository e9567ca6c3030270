// What a document paints, as a flat list of figures with their styles, transforms and clips.
#pragma once

#include "core/svg/figure.h"

// One appearance of a clip path or a mask, or a rectangle such as the viewport of a `symbol`.
typedef struct {
    const SvgElement *element;
    uint32_t outer;        // The next clip that applies as well, or NO_INDEX.
    uint32_t inner;        // The clip of the clip path or mask itself, or NO_INDEX.
    uint32_t first_figure; // An index into `clip_figures`, or NO_INDEX.
    uint32_t last_figure;
    bool is_ignored; // It holds something that cannot become a shape, so it hides nothing.
    bool is_viewport;
    Affine viewport; // This takes the unit square to it.
} Clip;

// What an editor shows and the shapes do not.
typedef enum {
    OMITTED_TEXT,
    OMITTED_IMAGE,
    OMITTED_LINK,
    OMITTED_MARKERS,
    OMITTED_FILTER,
    OMITTED_DASHES,
    OMITTED_CLIP,
    OMISSION_KINDS,
} SvgOmission;

typedef struct {
    Figures figures; // In the order of painting. Some paint nothing, but count for bounding boxes.
    Figures clip_figures;
    ARRAY(Clip) clips;
    Bounds page;
    double pixel;   // The length of a CSS pixel in the root's units.
    double stretch; // How much higher than wide one of those units is shown.
    size_t omissions[OMISSION_KINDS];
} RenderTree;

// Fills a zeroed tree, which the caller frees in any case. If `only` is not NULL, a figure is
// selected when it or a group round it has that name.
bool render_tree_build(RenderTree *tree, const SvgDocument *document, const char *only,
                       WorkBudget *work, Problem *problem);
void render_tree_free(RenderTree *tree);
