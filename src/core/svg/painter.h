// Finds the geometry that a figure paints, in the plainest form that is within the tolerance.
#pragma once

#include "core/polygon/budget.h"
#include "core/svg/description.h"
#include "core/svg/render_tree.h"

typedef struct {
    Contours region;
    bool is_known;
} ClipRegion;

// Set the fields up to `problem`, and zero the rest.
typedef struct {
    const RenderTree *tree;
    Affine page_map; // From the root's units to those of the output.
    double tolerance;
    bool fills_outlines;
    WorkBudget *work;
    Problem *problem;

    // The result for the last figure. It has no tokens if the figure paints nothing.
    Description description;
    SvgColor color;
    bool was_coarsened;

    size_t point_total;
    ClipRegion *clip_regions; // one for each clip, made when first needed
    Contours outline;
    Contours filled;
    Contours stroked;
    Contours region;
} SvgPainter;

bool painter_paint(SvgPainter *painter, const Figure *figure);
void painter_free(SvgPainter *painter);
