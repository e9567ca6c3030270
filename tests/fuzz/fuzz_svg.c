// Any bytes as an SVG file. A refusal must name its line, and whatever is accepted must be shapes
// that a world would take.
#include "core/support/failing_allocation.h"
#include "core/support/svg_text.h"

#include <stdio.h>
#include <string.h>

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "fuzz_svg: %s\n", what);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ptrdiff_t blocks = allocation_live_count();
    SvgOptions options = {
        .has_area = size % 2, .area = {{-4, 3}, {4, -3}}, .fills_outlines = size % 3 == 0};
    SvgDrawing drawing = {0};
    Problem problem;
    if (svg_text_read((const char *)data, size, options, &drawing, &problem)) {
        require(svg_text_check(&drawing, &problem), problem.text);
    } else {
        require(strncmp(problem.text, "line ", 5) == 0, problem.text);
    }
    svg_drawing_free(&drawing);
    require(allocation_live_count() == blocks, "memory leaked");
    return 0;
}
