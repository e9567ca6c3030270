#include "core/shape/drawing.h"

bool drawing_build(Drawing *drawing, const Geometry *geometry, int segments, bool with_triangles,
                   Problem *problem) {
    (void)drawing;
    (void)geometry;
    (void)segments;
    (void)with_triangles;
    return FAIL(problem, "drawings cannot be built yet");
}

void drawing_free(Drawing *drawing) {
    ARRAY_FREE(&drawing->points);
    ARRAY_FREE(&drawing->strokes);
    ARRAY_FREE(&drawing->triangles);
}
