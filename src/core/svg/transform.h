// Coordinate systems: transform lists, and the map from a viewBox into its viewport.
#pragma once

#include "core/svg/document.h"

// Reads a transform list, as an attribute or as CSS writes it. On failure, `map` is untouched.
bool svg_transform_parse(TextSpan text, Affine *map);

// Returns false if the element has no valid viewBox. A valid one may still have no area.
bool svg_view_box(const SvgElement *element, Bounds *view_box);

// Returns the map that places a viewBox in a viewport, as a preserveAspectRatio attribute says.
// A viewport whose `low` exceeds its `high` mirrors that axis.
Affine svg_view_map(Bounds view_box, Bounds viewport, TextSpan aspect);
