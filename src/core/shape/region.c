#include "core/shape/region.h"

bool region_build(const Token *tokens, int segments, Figure *figure, double *error,
                  Problem *problem) {
    (void)segments;
    (void)figure;
    *error = 0;
    return FAIL(problem, "this %s is not convex, and outlines cannot be built yet", tokens->word);
}
