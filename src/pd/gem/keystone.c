// Maps pixels between the whole window and a quadrilateral in it, by way of the unit square.
#include "pd/gem/keystone.h"

enum { SIDES = 4 };

static Edge side_of(const Quad *quad, int index) {
    return (Edge){quad->corners[index], quad->corners[(index + 1) % SIDES]};
}

bool keystone_set(Keystone *keystone, const Quad *corners, Problem *problem) {
    if (!quad_check(corners, problem)) {
        return false;
    }
    Quad square = quad_from_area((Bounds){{0, 0}, {1, 1}});
    *keystone = (Keystone){true, *corners, homography_between(&square, corners),
                           homography_between(corners, &square), 1};
    for (int i = 0; i < SIDES; i++) {
        double length = vector_length(edge_direction(side_of(corners, i)));
        keystone->least_scale = lesser(keystone->least_scale, length);
    }
    return true;
}

Quad keystone_corners(const Keystone *keystone) {
    return keystone->is_set ? keystone->corners : quad_from_area((Bounds){{0, 0}, {1, 1}});
}

Vector keystone_apply(const Keystone *keystone, Vector pixel, Vector size) {
    if (!keystone->is_set) {
        return pixel;
    }
    Vector share = {clamp(pixel.x / size.x, 0, 1), clamp(pixel.y / size.y, 0, 1)};
    share = homography_apply(&keystone->forward, share);
    return (Vector){share.x * size.x, share.y * size.y};
}

// The homography has no meaning beyond its horizon, which may cross the window.
static Vector nearest_inside(const Quad *quad, Vector point) {
    int sides_on_left = 0;
    Vector least_offset = edge_offset(side_of(quad, 0), point);
    for (int i = 0; i < SIDES; i++) {
        Edge side = side_of(quad, i);
        Vector offset = edge_offset(side, point);
        sides_on_left += vector_cross(edge_direction(side), vector_subtract(point, side.from)) > 0;
        if (vector_square(offset) < vector_square(least_offset)) {
            least_offset = offset;
        }
    }
    bool is_inside = sides_on_left == 0 || sides_on_left == SIDES;
    return is_inside ? point : vector_subtract(point, least_offset);
}

Vector keystone_undo(const Keystone *keystone, Vector pixel, Vector size) {
    if (!keystone->is_set) {
        return pixel;
    }
    Vector share = nearest_inside(&keystone->corners, (Vector){pixel.x / size.x, pixel.y / size.y});
    share = homography_apply(&keystone->backward, share);
    return (Vector){share.x * size.x, share.y * size.y};
}
