// Finds the geometry that a figure paints, in the plainest form that is within the tolerance.
#pragma once

#include "core/shape/geometry_cache.h"
#include "core/svg/description.h"
#include "core/svg/render_tree.h"

typedef struct {
    Contours region;
    bool is_known;
} ClipRegion;

// Set the fields up to `problem`, and zero the rest.
typedef struct {
    const RenderTree *tree;
    Affine page_map;  // From the root's units to those of the output.
    double page_side; // the longer one, in the units of the output
    double tolerance;
    bool fills_outlines;
    GeometryCache *cache;
    WorkBudget *work;
    Problem *problem;

    // The result for the last figure. It has no tokens if the figure paints nothing.
    Description description;
    Geometry *geometry; // A reference for the caller to take, if it had to be built, or else NULL.
    SvgColor color;
    bool was_coarsened;

    size_t point_total;
    ClipRegion *clip_regions; // one for each clip, made when first needed
    Contours outline;
    Contours filled;
    Contours stroked;
    Contours region;
    Contours united;
    Scratch scratch;
} SvgPainter;

// Paints a figure together with the other pieces of its object.
bool painter_paint(SvgPainter *painter, const Figure *figure);
void painter_free(SvgPainter *painter);
