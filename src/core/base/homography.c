// Finds a homography from four point pairs, by Heckbert's closed form for the map from the unit
// square to a quadrilateral ("Fundamentals of Texture Mapping and Image Warping", 1989).
#include "core/base/homography.h"

// A corner whose triangle has less than this share of the bounds' area counts as straight.
#define LEAST_CORNER_AREA 1e-6

Quad quad_from_area(Bounds area) {
    return (Quad){{area.low, {area.high.x, area.low.y}, area.high, {area.low.x, area.high.y}}};
}

// Twice the signed area of the triangle of a corner and its two neighbours.
static double corner_turn(const Quad *quad, int index) {
    Vector corner = quad->corners[index];
    return vector_cross(vector_subtract(corner, quad->corners[(index + 3) % 4]),
                        vector_subtract(quad->corners[(index + 1) % 4], corner));
}

bool quad_check(const Quad *quad, Problem *problem) {
    Bounds bounds = bounds_empty();
    for (int index = 0; index < 4; index++) {
        bounds = bounds_include(bounds, quad->corners[index]);
    }
    Vector extent = bounds_extent(bounds);
    int left_turns = 0;
    for (int index = 0; index < 4; index++) {
        double turn = corner_turn(quad, index);
        if (!(fabs(turn) > LEAST_CORNER_AREA * extent.x * extent.y)) {
            return FAIL(problem, "three of the corners lie in a line");
        }
        left_turns += turn > 0;
    }
    if (left_turns == 2) {
        return FAIL(problem, "the corners cross: give them in order round the outline");
    }
    return left_turns % 4 == 0 || FAIL(problem, "one corner lies inside the other three");
}

static Homography from_unit_square(const Quad *quad) {
    const Vector *corner = quad->corners;
    Vector side_x = vector_subtract(corner[1], corner[0]);
    Vector side_y = vector_subtract(corner[3], corner[0]);
    Vector far_y = vector_subtract(corner[1], corner[2]);
    Vector far_x = vector_subtract(corner[3], corner[2]);
    Vector skew = vector_negate(vector_add(side_x, far_x));
    double determinant = vector_cross(far_y, far_x);
    double slope_x = vector_cross(skew, far_x) / determinant;
    double slope_y = vector_cross(far_y, skew) / determinant;
    Vector column_x = vector_add_scaled(side_x, corner[1], slope_x);
    Vector column_y = vector_add_scaled(side_y, corner[3], slope_y);
    return (Homography){{{column_x.x, column_y.x, corner[0].x},
                         {column_x.y, column_y.y, corner[0].y},
                         {slope_x, slope_y, 1}}};
}

// The adjugate is the inverse up to a factor, which a homography ignores.
static Homography adjugate(const Homography *map) {
    Homography result;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const double *first = map->rows[(column + 1) % 3];
            const double *second = map->rows[(column + 2) % 3];
            result.rows[row][column] = first[(row + 1) % 3] * second[(row + 2) % 3] -
                                       first[(row + 2) % 3] * second[(row + 1) % 3];
        }
    }
    return result;
}

static Homography product(const Homography *outer, const Homography *inner) {
    Homography result = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            for (int term = 0; term < 3; term++) {
                result.rows[row][column] += outer->rows[row][term] * inner->rows[term][column];
            }
        }
    }
    return result;
}

Homography homography_between(const Quad *from, const Quad *onto) {
    Homography square_to_from = from_unit_square(from);
    Homography from_to_square = adjugate(&square_to_from);
    Homography square_to_onto = from_unit_square(onto);
    Homography map = product(&square_to_onto, &from_to_square);
    Vector middle = vector_midpoint(vector_midpoint(from->corners[0], from->corners[1]),
                                    vector_midpoint(from->corners[2], from->corners[3]));
    double weight = homography_weight(&map, middle);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            map.rows[row][column] /= weight;
        }
    }
    return map;
}
