// Scan conversion of a geometry by the non-zero rule. Each edge adds its direction to the pixel at
// which it crosses a row, and the running sum along the row is the winding number.
#include "core/vision/region.h"

// A circle of this many points is true to a tenth of a pixel in the largest picture.
enum { CIRCLE_SEGMENTS = 256 };

bool region_set(Region *region, const Geometry *geometry, Problem *problem) {
    Tessellation outline = {0};
    bool is_built = tessellation_build(&outline, geometry, CIRCLE_SEGMENTS, false, problem);
    if (!is_built || outline.contours.count == 0 || !outline.contours.items[0].is_loop) {
        tessellation_free(&outline);
        return is_built && FAIL(problem, "the geometry has no area, so nothing would count");
    }
    tessellation_free(&region->outline);
    region->outline = outline;
    region->width = 0;
    return true;
}

// Returns the first pixel whose centre is not before the coordinate, from 0 to `count`.
static int first_pixel(double coordinate, int count) {
    return (int)ceil(clamp(coordinate - 0.5, 0, count));
}

static void add_edge(int32_t *windings, Picture picture, Vector from, Vector to) {
    int end = first_pixel(greater(from.y, to.y), picture.height);
    for (int row = first_pixel(lesser(from.y, to.y), picture.height); row < end; row++) {
        double x = from.x + (to.x - from.x) * ((row + 0.5 - from.y) / (to.y - from.y));
        int column = first_pixel(x, picture.width);
        if (column < picture.width) {
            windings[row * picture.width + column] += to.y > from.y ? 1 : -1;
        }
    }
}

static void add_loops(int32_t *windings, Picture picture, const Tessellation *outline, Affine map) {
    for (size_t loop = 0; loop < outline->contours.count; loop++) {
        Contour contour = outline->contours.items[loop];
        const Vector *points = outline->points.items + contour.first;
        for (uint32_t index = 0; contour.is_loop && index < contour.count; index++) {
            add_edge(windings, picture, affine_apply(map, points[index]),
                     affine_apply(map, points[(index + 1) % contour.count]));
        }
    }
}

static bool list_outside(Runs *outside, const int32_t *windings, Picture picture) {
    outside->count = 0;
    for (int row = 0; row < picture.height; row++) {
        int32_t winding = 0;
        Run run = {.row = (uint16_t)row};
        for (int column = 0; column <= picture.width; column++) {
            if (column < picture.width && (winding += *windings++) == 0) {
                continue;
            }
            run.end = (uint16_t)column;
            if (run.start < run.end && !ARRAY_PUSH(outside, run)) {
                return false;
            }
            run.start = (uint16_t)(column + 1);
        }
    }
    return true;
}

static bool is_same_map(Affine a, Affine b) {
    return a.a == b.a && a.b == b.b && a.c == b.c && a.d == b.d && vector_equal(a.offset, b.offset);
}

bool region_fit(Region *region, Picture picture, Affine to_pixels) {
    if (region->outline.contours.count == 0 ||
        (region->width == picture.width && region->height == picture.height &&
         is_same_map(region->to_pixels, to_pixels))) {
        return true;
    }
    int32_t *windings = calloc(picture_pixel_count(picture), sizeof *windings);
    if (!windings) {
        return false;
    }
    add_loops(windings, picture, &region->outline, to_pixels);
    bool is_listed = list_outside(&region->outside, windings, picture);
    free(windings);
    region->to_pixels = to_pixels;
    region->width = is_listed ? picture.width : 0;
    region->height = picture.height;
    return is_listed;
}

void region_clear(Region *region) {
    tessellation_free(&region->outline);
    ARRAY_FREE(&region->outside);
    *region = (Region){0};
}
