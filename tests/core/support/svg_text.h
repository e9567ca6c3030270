// Reads an SVG drawing from memory, and checks what every drawing promises.
#pragma once

#include "core/svg/drawing.h"

// Fills a zeroed drawing, which the caller frees in any case.
bool svg_text_read(const char *bytes, size_t length, SvgOptions options, SvgDrawing *drawing,
                   Problem *problem);

// Fails unless the ids in each group differ, the names are single words, and every geometry can be
// built from its numbers once they are rounded as Pd rounds them.
bool svg_text_check(const SvgDrawing *drawing, Problem *problem);
