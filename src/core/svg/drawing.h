// The shapes of an SVG drawing, with their names, ids and colours. This is the way into core/svg.
#pragma once

#include "core/shape/geometry_cache.h"
#include "core/svg/render_tree.h"

// A zeroed value has the defaults.
typedef struct {
    bool has_area;
    Bounds area;         // The page is centred in it. Corners in reverse order mirror the drawing.
    const char *only;    // The one layer or group to take, or NULL.
    bool fills_outlines; // Closed outlines are filled, and lose their strokes.
    bool is_one_group;   // The shapes will all get one name, so no two may have the same id.
    double tolerance;    // How far a curve may be off, in the output's units. 0 is the default.
} SvgOptions;

typedef struct {
    size_t name; // an offset into `names`
    int32_t id;  // Two shapes have the same only if their different names both end in it.
    Pose pose;
    SvgColor color;
    size_t first_token;
    size_t token_count;
    Geometry *geometry; // This keeps it in the cache if it has been built, and is otherwise NULL.
} SvgShape;

typedef struct {
    ARRAY(SvgShape) shapes; // in the order of painting
    ARRAY(Token) tokens;
    ARRAY(char) names;
    size_t omissions[OMISSION_KINDS];
    size_t coarsened_count;
} SvgDrawing;

// Fills a zeroed drawing, which the caller frees in any case.
bool svg_drawing_build(SvgDrawing *drawing, const SvgDocument *document, const SvgOptions *options,
                       GeometryCache *cache, Problem *problem);
void svg_drawing_free(SvgDrawing *drawing);

static inline const char *svg_shape_name(const SvgDrawing *drawing, const SvgShape *shape) {
    return drawing->names.items + shape->name;
}
