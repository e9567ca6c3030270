// Coordinate systems: transform lists, and the map from a viewBox into its viewport.
#pragma once

#include "core/svg/document.h"

// Reads a transform list, as an attribute or as CSS writes it. Percentages refer to the basis. On
// failure, `map` is untouched.
bool svg_transform_parse(TextSpan text, LengthBasis basis, Affine *map);

// Reads a `transform-origin`, as an offset from the corner of the basis. On failure, `origin` is
// untouched.
bool svg_origin_parse(TextSpan text, LengthBasis basis, Vector *origin);

// Returns a transform about its origin, both of which refer to the box. Either text may be empty.
Affine svg_transform_in_box(TextSpan transform, TextSpan origin, Bounds box, double font_size);

// Returns the rectangle of a mask. By default it is a tenth larger all round than the basis.
Bounds svg_mask_rectangle(const SvgElement *mask, LengthBasis basis);

// Returns false if the element has no valid viewBox. A valid one may still have no area.
bool svg_view_box(const SvgElement *element, Bounds *view_box);

// Returns the map that places a viewBox in a viewport, as a preserveAspectRatio attribute says.
// A viewport whose `low` exceeds its `high` mirrors that axis.
Affine svg_view_map(Bounds view_box, Bounds viewport, TextSpan aspect);
