// Lays the sorted targets out in columns.
#include "core/force/force_targets.h"

#define GOLDEN_ANGLE 137.50776405003785

enum { COLUMN_COUNT = sizeof(TargetColumns) / sizeof(float *), SUM_COLUMNS = 4 };

static_assert(LIMIT_BODIES < 1 << FLT_MANT_DIG, "a float must hold any slot");

bool force_targets_reset(ForceTargets *targets, size_t most) {
    targets->list.count = 0;
    targets->are_discs = true;
    return point_tree_reset(&targets->tree, most) && ARRAY_RESERVE(&targets->list, most) &&
           ARRAY_RESERVE(&targets->storage, COLUMN_COUNT * (most + MOST_LANES));
}

static TargetColumns columns_in(float *storage, size_t stride) {
    float *each[COLUMN_COUNT];
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        each[column] = storage + column * stride;
        memset(each[column] + stride - MOST_LANES, 0, MOST_LANES * sizeof(float));
    }
    memset(each[COLUMN_COUNT - SUM_COLUMNS], 0, SUM_COLUMNS * stride * sizeof(float));
    return (TargetColumns){each[0], each[1], each[2], each[3], each[4],
                           each[5], each[6], each[7], each[8], each[9]};
}

void force_targets_sort(ForceTargets *targets) {
    size_t count = targets->list.count;
    point_tree_build(&targets->tree, TARGETS_IN_LEAF);
    TargetColumns columns = columns_in(targets->storage.items, count + MOST_LANES);
    for (size_t place = 0; place < count; place++) {
        Circle circle = targets->tree.circles.items[place];
        ForceTarget target = targets->list.items[circle.slot];
        columns.x[place] = circle.x;
        columns.y[place] = circle.y;
        columns.x_rest[place] = (float)(target.center.x - circle.x);
        columns.y_rest[place] = (float)(target.center.y - circle.y);
        columns.radius[place] = circle.radius;
        columns.slot[place] = (float)target.slot;
    }
    targets->columns = columns;
}

double force_target_extent(const ForceTargets *targets, size_t place, Vector direction) {
    const RigidBody *body = force_target_at(targets, place)->body;
    if (!body) {
        return targets->columns.radius[place];
    }
    const Convex *hull = &body->shape->hull;
    Vector local = rotation_undo(body->rotation, direction);
    double extent = -INFINITY;
    for (int index = 0; index < hull->count; index++) {
        extent =
            greater(extent, vector_dot(vector_subtract(hull->points[index], body->pivot), local));
    }
    return extent + hull->radius;
}

// Multiples of the golden angle spread evenly, however many bodies there are.
Vector parting_direction(uint32_t slot) {
    Rotation turn = rotation_from_degrees(GOLDEN_ANGLE * slot);
    return (Vector){turn.cosine, turn.sine};
}

void force_targets_free(ForceTargets *targets) {
    ARRAY_FREE(&targets->list);
    point_tree_free(&targets->tree);
    ARRAY_FREE(&targets->storage);
}
