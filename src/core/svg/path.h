// The grammar of path data, which is the `d` attribute.
#pragma once

#include "core/svg/flatten.h"
#include "core/svg/scanner.h"

// Draws the path up to its first mistake, as every SVG renderer does.
void svg_path_draw(TextSpan data, Flattener *flattener);
