// Convexity test and convex hull of a single leaf. A Graham scan over the points, in their given
// order, finds the corners. The leaf is convex if all its other points lie on the resulting sides.
#include "core/shape/hull.h"

#include <assert.h>

// Radii that differ by less than this fraction count as equal, so that Pd's rounding of a matrix
// does not turn a circle into an ellipse.
#define UNIFORM_SCALE_TOLERANCE 1e-6

void hull_box_corners(Vector half, Vector corners[4]) {
    corners[0] = (Vector){-half.x, -half.y};
    corners[1] = (Vector){half.x, -half.y};
    corners[2] = (Vector){half.x, half.y};
    corners[3] = (Vector){-half.x, half.y};
}

static bool is_lower(Vector a, Vector b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

static double turn_at(Vector before, Vector corner, Vector after) {
    return vector_cross(vector_subtract(corner, before), vector_subtract(after, corner));
}

// Gives the loop a positive area, and rotates it to start at its lowest point.
static void orient(Vector *points, size_t count) {
    if (loop_area(points, count) < 0) {
        points_reverse(points, count);
    }
    size_t lowest = 0;
    for (size_t index = 1; index < count; index++) {
        lowest = is_lower(points[index], points[lowest]) ? index : lowest;
    }
    points_reverse(points, lowest);
    points_reverse(points + lowest, count - lowest);
    points_reverse(points, count);
}

static Vector furthest_from(const Points *loop, Vector origin) {
    Vector furthest = origin;
    double most = 0;
    for (size_t index = 0; index < loop->count; index++) {
        Vector offset = vector_subtract(loop->items[index], origin);
        if (vector_dot(offset, offset) > most) {
            most = vector_dot(offset, offset);
            furthest = loop->items[index];
        }
    }
    return furthest;
}

static bool near_segment(Vector point, Vector from, Vector to, double distance) {
    Vector along = vector_subtract(to, from);
    Vector offset = vector_subtract(point, from);
    double square = vector_dot(along, along);
    double fraction = square > 0 ? clamp(vector_dot(offset, along) / square, 0, 1) : 0;
    Vector away = vector_add_scaled(offset, along, -fraction);
    return vector_dot(away, away) <= distance * distance;
}

// If the points are collinear, reduces them to their two ends or to one point, and returns true.
static bool reduce_to_segment(Points *loop, double width) {
    Vector from = furthest_from(loop, loop->items[0]);
    Vector to = furthest_from(loop, from);
    for (size_t index = 0; index < loop->count; index++) {
        if (!near_segment(loop->items[index], from, to, width)) {
            return false;
        }
    }
    loop->count = 0;
    ARRAY_APPEND(loop, is_lower(from, to) ? from : to);
    if (vector_length(vector_subtract(to, from)) > LEAST_SIZE) {
        ARRAY_APPEND(loop, is_lower(from, to) ? to : from);
    }
    return true;
}

// Lists the indices at which the loop turns strictly left, and returns how many there are. The list
// ends with an extra entry, `count`, that stands for the first point.
static size_t find_corners(const Vector *points, size_t count, uint32_t *corners) {
    size_t found = 0;
    for (size_t index = 0; index <= count; index++) {
        Vector next = points[index < count ? index : 0];
        while (found >= 2 &&
               turn_at(points[corners[found - 2]], points[corners[found - 1]], next) <= 0) {
            found--;
        }
        corners[found++] = (uint32_t)index;
    }
    return found - 1;
}

// Tests that the corners wind round once, and that every other point lies within `width` of the
// side that replaces it.
static bool corners_suffice(const Points *loop, const uint32_t *corners, size_t corner_count,
                            double width) {
    bool falling = false;
    for (size_t side = 0; side < corner_count; side++) {
        Vector from = loop->items[corners[side]];
        Vector to = loop->items[corners[side + 1] % loop->count];
        if (falling && is_lower(from, to)) {
            return false;
        }
        falling = is_lower(to, from);
        for (size_t index = corners[side] + 1; index < corners[side + 1]; index++) {
            if (!near_segment(loop->items[index], from, to, width)) {
                return false;
            }
        }
    }
    return corner_count >= 3;
}

// Reduces the loop to its corners if it is convex. Returns false when memory runs out.
static bool reduce_to_corners(Points *loop, bool *is_convex) {
    double size = vector_length(bounds_extent(points_bounds(loop->items, loop->count)));
    double width = greater(size * WELD_FRACTION / 2, LEAST_SIZE);
    *is_convex = reduce_to_segment(loop, width);
    if (*is_convex) {
        return true;
    }
    // The corners' indexes go in spare room after the points, so a loop that is reused allocates
    // nothing.
    if (!ARRAY_RESERVE(loop, loop->count + loop->count * sizeof(uint32_t) / sizeof(Vector) + 1)) {
        return false;
    }
    uint32_t *corners = (uint32_t *)(loop->items + loop->count);
    orient(loop->items, loop->count);
    size_t count = find_corners(loop->items, loop->count, corners);
    *is_convex = corners_suffice(loop, corners, count, width);
    if (*is_convex) {
        for (size_t index = 0; index < count; index++) {
            loop->items[index] = loop->items[corners[index]];
        }
        loop->count = count;
    }

    return true;
}

bool hull_leaf_points(const Part *part, Affine map, Points *points) {
    assert(part->child_count == 0 && part->kind != PART_LOOPS);
    Vector corners[4];
    hull_box_corners(part->radii, corners);
    size_t count = part->kind == PART_BOX ? 4 : part->point_count;
    if (!ARRAY_RESERVE(points, points->count + count)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        Vector point = part->kind == PART_BOX ? corners[index] : part_point(part, index);
        ARRAY_APPEND(points, affine_apply(map, point));
    }
    return true;
}

static bool add_stretched(const Part *part, Affine map, const Ellipse *ellipse, Contours *contours,
                          Hull *hull) {
    Vector from = affine_apply(map, part_point(part, 0));
    Vector to = affine_apply(map, part_point(part, part->point_count - 1));
    if (ellipse->minor_radius >= ellipse->major_radius * WELD_FRACTION) {
        hull->error = ellipse_error(ellipse);
        return ellipse_add_capsule(ellipse, from, to, contours);
    }
    Vector tip = vector_scale(ellipse_flat_direction(ellipse), ellipse->major_radius);
    Vector corners[] = {vector_subtract(from, tip), vector_add(from, tip), vector_add(to, tip),
                        vector_subtract(to, tip)};
    hull->error = ellipse->minor_radius;
    return contours_add_points(contours, corners, COUNT_OF(corners));
}

static bool is_stretched(const Ellipse *ellipse) {
    return ellipse->major_radius - ellipse->minor_radius >
           ellipse->major_radius * UNIFORM_SCALE_TOLERANCE;
}

static bool add_round(const Part *part, Affine map, int segments, Contours *contours, Hull *hull) {
    Ellipse ellipse = ellipse_from_axes(part_axes(part, map), segments);
    if (is_stretched(&ellipse)) {
        return add_stretched(part, map, &ellipse, contours, hull);
    }
    hull->form = part->kind == PART_CIRCLE ? FORM_DISC : FORM_HULL;
    hull->radius = (ellipse.major_radius + ellipse.minor_radius) / 2;
    hull->error = ellipse.major_radius - hull->radius;
    return hull_leaf_points(part, map, &contours->points);
}

// A concave `poly` does not count as a hull, even if a map flattens it into a segment.
static bool check_unmapped_poly(const Part *part, Contours *contours, bool *is_convex) {
    bool checked = hull_leaf_points(part, affine_identity(), &contours->points) &&
                   reduce_to_corners(&contours->points, is_convex);
    contours_clear(contours);
    return checked;
}

// An ellipse that is neither a circle nor nearly flat has strictly convex points, unless it is so
// far from its origin that rounding spoils them.
bool hull_read_ellipse(const Token *tokens, Ellipse *ellipse, Vector *center) {
    Affine map = affine_identity();
    Part part = part_read_through_maps(tokens, &map);
    if (part.kind != PART_CIRCLE && part.kind != PART_ELLIPSE) {
        return false;
    }
    *ellipse = ellipse_from_axes(part_axes(&part, map), FINE_SEGMENTS);
    *center = map.offset;
    double reach = ellipse->major_radius + vector_length(map.offset);
    return is_stretched(ellipse) &&
           ellipse->minor_radius > greater(1e-5 * reach, 1e10 * LEAST_SIZE);
}

bool hull_build(const Token *tokens, int segments, Contours *contours, Hull *hull) {
    assert(contours->points.count == 0);
    Affine map = affine_identity();
    Part part = part_read_through_maps(tokens, &map);
    bool is_mapped = part_read(tokens).kind == PART_MAP;
    *hull = (Hull){.form = FORM_HULL};
    bool is_convex = part.child_count == 0 && part.kind != PART_LOOPS &&
                     (part.kind != PART_LINE || part.point_count <= 2);
    if (is_mapped && part.kind == PART_POLY && !check_unmapped_poly(&part, contours, &is_convex)) {
        return false;
    }
    if (is_convex) {
        bool is_round = part.kind != PART_BOX && part.kind != PART_POLY;
        bool added = is_round ? add_round(&part, map, segments, contours, hull)
                              : hull_leaf_points(&part, map, &contours->points);
        if (!added || !reduce_to_corners(&contours->points, &is_convex)) {
            return false;
        }
    }
    if (!is_convex) {
        *hull = (Hull){.form = FORM_OUTLINE};
        contours_clear(contours);
    }
    return contours_end(contours, contours->points.count > 2);
}
