#include "workload.h"

#include "core/base/random.h"
#include "core/base/vector.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS_OF_ONE_TURN = 24 };

double workload_side(const Workload *workload) {
    return round(sqrt(workload->area_per_body * (double)workload->count));
}

BodyKind workload_kind(const Workload *workload, size_t body) {
    // The large ones rest or move in the same proportion as the others.
    float scale = workload->is_mixed && body % 100 == body / 100 % 100 ? 20 : 1;
    return (BodyKind){40 * scale, 20 * scale, workload->is_mixed && body % 10 != 0};
}

void workload_scatter(const Workload *workload, BodyPose *poses) {
    Random random = {1};
    double side = workload_side(workload);
    for (size_t body = 0; body < workload->count; body++) {
        poses[body].x = (float)random_between(&random, 0, side);
        poses[body].y = (float)random_between(&random, 0, side);
        poses[body].angle = (float)random_between(&random, 0, 360);
    }
}

static float wrapped(const Workload *workload, double coordinate) {
    double side = workload_side(workload);
    return (float)(workload->wraps ? coordinate - side * floor(coordinate / side) : coordinate);
}

void workload_advance(const Workload *workload, size_t step, const BodyPose *before,
                      BodyPose *after) {
    for (size_t body = 0; body < workload->count; body++) {
        BodyPose pose = before[body];
        if (!workload_kind(workload, body).rests) {
            Random noise = {body << 20 | (step + body) / STEPS_OF_ONE_TURN};
            Rotation heading = rotation_from_degrees(pose.angle);
            pose.x = wrapped(workload, pose.x + workload->pace * heading.cosine);
            pose.y = wrapped(workload, pose.y + workload->pace * heading.sine);
            pose.angle += random_below(&noise, 2) ? 1.72F : -1.72F;
        }
        after[body] = pose;
    }
}

void *allocate_zeroed(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        (void)fputs("out of memory\n", stderr);
        exit(1);
    }
    return block;
}
