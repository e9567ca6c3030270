// Scales a geometry by rewriting its tokens, so that a box stays a box, and turns poses.
#include "core/edit/transform.h"

#include "core/base/vector.h"
#include "core/shape/grammar.h"

#include <string.h>

#define SNAP_DEGREES 1.5

enum { MAP_TOKENS = 7 };

Bounds stretched_bounds(const Geometry *geometry) {
    const Token *tokens = GEOMETRY_TOKENS(geometry);
    Part part = part_read(tokens);
    if (part.kind != PART_LINE) {
        return geometry->bounds;
    }
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < part.point_count; i++) {
        bounds = bounds_include(bounds, part_point(&part, i));
    }
    return bounds;
}

static void scale_pairs(Token *numbers, size_t pair_count, Vector scale) {
    for (size_t i = 0; i < pair_count; i++) {
        numbers[2 * i].number *= scale.x;
        numbers[2 * i + 1].number *= scale.y;
    }
}

// Returns false for a part that has no numbers of its own to scale.
static bool scale_in_place(Token *tokens, Vector scale) {
    Part part = part_read(tokens);
    const Token *loop = part.loops;
    switch (part.kind) {
    case PART_CIRCLE:
        tokens[1].number *= scale.x;
        return true;
    case PART_BOX:
    case PART_ELLIPSE:
        scale_pairs(tokens + 1, 1, scale);
        return true;
    case PART_MAP:
        scale_pairs(tokens + 1, 3, scale);
        return true;
    case PART_POLY:
    case PART_LINE:
        scale_pairs(tokens + (part.points - tokens), part.point_count, scale);
        return true;
    case PART_LOOPS:
        for (uint32_t i = 0; i < part.loop_count; i++) {
            Part one = part_read_loop(loop);
            scale_pairs(tokens + (one.points - tokens), one.point_count, scale);
            loop = one.rest;
        }
        return true;
    default:
        return false;
    }
}

static Geometry *scaled_geometry(const Geometry *geometry, Vector scale, Problem *problem) {
    size_t count = geometry->token_count;
    Token *tokens = malloc((MAP_TOKENS + count) * sizeof *tokens);
    if (!tokens) {
        (void)FAIL_MEMORY(problem);
        return NULL;
    }
    const Token map[MAP_TOKENS] = {{"map", 0}, {NULL, scale.x}, [4] = {NULL, scale.y}};
    memcpy(tokens, map, sizeof map);
    memcpy(tokens + MAP_TOKENS, GEOMETRY_TOKENS(geometry), count * sizeof *tokens);
    size_t first = scale_in_place(tokens + MAP_TOKENS, scale) ? MAP_TOKENS : 0;
    Geometry *scaled = geometry_build(tokens + first, MAP_TOKENS + count - first, problem);
    free(tokens);
    return scaled;
}

static double scale_for(double extent, double growth, double least) {
    return extent > 0 ? greater(extent + growth, lesser(extent, least)) / extent : 1;
}

bool shape_resize(Shape *shape, Vector side, Vector shift, double least, Problem *problem) {
    Bounds bounds = stretched_bounds(shape->geometry);
    Vector extent = bounds_extent(bounds);
    Vector growth = {side.x * shift.x, side.y * shift.y};
    if (shape->geometry->form == FORM_DISC) {
        double mean = (growth.x + growth.y) / vector_square(side);
        growth = (Vector){mean, mean};
        extent.y = extent.x;
    }
    Vector scale = {scale_for(extent.x, growth.x, least), scale_for(extent.y, growth.y, least)};
    Vector anchor = vector_subtract(bounds_center(bounds),
                                    (Vector){side.x * extent.x / 2, side.y * extent.y / 2});
    Vector origin = {anchor.x * (1 - scale.x), anchor.y * (1 - scale.y)};
    shape->pose.position = transform_apply(transform_from_pose(shape->pose), origin);
    shape->geometry = scaled_geometry(shape->geometry, scale, problem);
    return shape->geometry != NULL;
}

Pose pose_turn(Pose pose, Vector pivot, Vector from, Vector to) {
    Vector center = transform_apply(transform_from_pose(pose), pivot);
    double angle =
        pose.angle + vector_degrees((Vector){vector_dot(from, to), vector_cross(from, to)});
    double upright = 90 * nearest_whole(angle / 90);
    angle = fabs(angle - upright) < SNAP_DEGREES ? upright : angle;
    if (angle == pose.angle) {
        return pose;
    }
    return (Pose){vector_subtract(center, rotation_apply(rotation_from_degrees(angle), pivot)),
                  angle};
}
