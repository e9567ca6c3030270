// What one circle gives up to another lies beyond their radical axis, where the other has the lower
// power. So each point of the union is kept by some circle, as in a power diagram.
#include "core/shape/circle_cover.h"

static bool is_inside(CoverCircle circle, Vector point) {
    return vector_square(vector_subtract(point, circle.center)) < circle.radius * circle.radius;
}

static void drop_inside(Points *loop, CoverCircle cover) {
    bool first = is_inside(cover, loop->items[0]);
    bool before = is_inside(cover, loop->items[loop->count - 1]);
    bool here = first;
    size_t kept = 0;
    for (size_t index = 0; index < loop->count; index++) {
        bool after = index + 1 < loop->count ? is_inside(cover, loop->items[index + 1]) : first;
        if (!(before && here && after)) {
            loop->items[kept++] = loop->items[index];
        }
        before = here;
        here = after;
    }
    loop->count = kept;
}

void circle_drop_covered_points(Points *loop, CoverCircle own, const CoverCircles *covers) {
    for (size_t index = 0; index < covers->count && loop->count > 0; index++) {
        CoverCircle cover = covers->items[index];
        CoverCircle reach = {cover.center, cover.radius + own.radius};
        if (cover.radius > 0 && is_inside(reach, own.center)) {
            drop_inside(loop, cover);
        }
    }
}
