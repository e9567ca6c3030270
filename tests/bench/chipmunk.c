// Chipmunk at its fastest: kinematic sensors, driven by velocity, under either of its two indexes.
#include "workload.h"

#include "core/base/vector.h"

#include <chipmunk/chipmunk.h>

typedef struct {
    const Workload *workload;
    cpSpace *space;
    cpBody **bodies;
    cpShape **shapes;
    size_t begins;
} Scene;

static cpBool count_begin(cpArbiter *arbiter, cpSpace *space, cpDataPointer scene) {
    (void)arbiter;
    (void)space;
    ((Scene *)scene)->begins++;
    return cpTrue;
}

static void *create_with_tree(const Workload *workload, const BodyPose *poses) {
    Scene *scene = allocate_zeroed(1, sizeof *scene);
    *scene = (Scene){workload, cpSpaceNew(), allocate_zeroed(workload->count, sizeof(cpBody *)),
                     allocate_zeroed(workload->count, sizeof(cpShape *)), 0};
    cpSpaceSetIterations(scene->space, 1);
    cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(scene->space);
    handler->beginFunc = count_begin;
    handler->userData = scene;
    for (size_t index = 0; index < workload->count; index++) {
        BodyKind kind = workload_kind(workload, index);
        cpBody *body = kind.rests ? cpBodyNewStatic() : cpBodyNewKinematic();
        cpBodySetPosition(body, cpv(poses[index].x, poses[index].y));
        cpBodySetAngle(body, poses[index].angle * RADIANS_PER_DEGREE);
        scene->bodies[index] = cpSpaceAddBody(scene->space, body);
        scene->shapes[index] = cpBoxShapeNew(body, kind.width, kind.height, 0);
        cpShapeSetSensor(cpSpaceAddShape(scene->space, scene->shapes[index]), cpTrue);
    }
    return scene;
}

static void *create_with_hash(const Workload *workload, const BodyPose *poses) {
    Scene *scene = create_with_tree(workload, poses);
    cpSpaceUseSpatialHash(scene->space, 90, 10 * (int)workload->count);
    return scene;
}

static size_t step(void *engine, const BodyPose *poses) {
    Scene *scene = engine;
    scene->begins = 0;
    for (size_t index = 0; index < scene->workload->count; index++) {
        if (scene->workload->is_mixed && workload_kind(scene->workload, index).rests) {
            continue;
        }
        cpBody *body = scene->bodies[index];
        cpVect target = cpv(poses[index].x, poses[index].y);
        cpBodySetVelocity(body, cpvsub(target, cpBodyGetPosition(body)));
        cpBodySetAngularVelocity(body,
                                 poses[index].angle * RADIANS_PER_DEGREE - cpBodyGetAngle(body));
    }
    cpSpaceStep(scene->space, 1);
    return scene->begins;
}

static void destroy(void *engine) {
    Scene *scene = engine;
    cpSpaceFree(scene->space);
    for (size_t index = 0; index < scene->workload->count; index++) {
        cpShapeFree(scene->shapes[index]);
        cpBodyFree(scene->bodies[index]);
    }
    free(scene->bodies);
    free(scene->shapes);
    free(scene);
}

const Engine chipmunk_tree_engine = {"Chipmunk, tree", create_with_tree, NULL, step, destroy};
const Engine chipmunk_hash_engine = {"Chipmunk, hash", create_with_hash, NULL, step, destroy};
