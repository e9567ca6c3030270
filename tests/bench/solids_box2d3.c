// Box2D 3 on a scene of solid bodies: one thread, four substeps, and otherwise its defaults. This
// takes the place of solids_box2d.cpp when BOX2D names an installed copy. Without the headers of
// that version the file is empty, so that the linters can read it.
#include "solid_scene.h"
#include "workload.h"

#if __has_include(<box2d/id.h>)
#include <box2d/box2d.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUBSTEPS = 4 };

static struct {
    const SolidScene *scene;
    b2WorldId world;
    b2BodyId walls[MOST_WALLS];
    b2BodyId *bodies;
    b2ChainId last_loop;
    volatile double checksum; // Events are added to this, so that they are really read.
} player;

static const char *name(void) {
    static char text[32];
    b2Version version = b2GetVersion();
    (void)snprintf(text, sizeof text, "Box2D %d.%d.%d", version.major, version.minor,
                   version.revision);
    return text;
}

static b2Vec2 in_metres(Vector point) {
    return (b2Vec2){point.x / UNITS_PER_METRE, point.y / UNITS_PER_METRE};
}

static Vector in_units(b2Vec2 point) {
    return (Vector){point.x * UNITS_PER_METRE, point.y * UNITS_PER_METRE};
}

static void add_piece(b2BodyId body, const Piece *piece) {
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = player.scene->friction;
    shape.material.restitution = player.scene->restitution;
    shape.material.rollingResistance = player.scene->rolling;
    shape.enableContactEvents = shape.enableHitEvents = true;
    b2Vec2 points[MOST_POINTS];
    for (int index = 0; index < piece->count; index++) {
        points[index] = in_metres(piece->points[index]);
    }
    float radius = piece->radius / UNITS_PER_METRE;
    if (piece->is_loop) {
        b2ChainDef chain = b2DefaultChainDef();
        chain.points = points;
        chain.count = piece->count;
        chain.materials = &shape.material;
        chain.isLoop = true;
        player.last_loop = b2CreateChain(body, &chain);
    } else if (piece->count == 1) {
        b2CreateCircleShape(body, &shape, &(b2Circle){points[0], radius});
    } else if (piece->count == 2) {
        b2CreateCapsuleShape(body, &shape, &(b2Capsule){points[0], points[1], radius});
    } else {
        b2Hull hull = b2ComputeHull(points, piece->count);
        b2Polygon polygon = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(body, &shape, &polygon);
    }
}

static b2BodyId add_body(b2BodyDef definition, const SceneBody *start) {
    definition.position = in_metres(start->position);
    definition.linearVelocity = in_metres(start->velocity);
    b2BodyId body = b2CreateBody(player.world, &definition);
    for (int index = 0; index < start->figure->piece_count; index++) {
        add_piece(body, &start->figure->pieces[index]);
    }
    return body;
}

static void hang(int index, b2BodyId background) {
    const SolidScene *scene = player.scene;
    b2Vec2 anchor = in_metres(chain_anchor(scene, index));
    b2DistanceJointDef rod = b2DefaultDistanceJointDef();
    rod.base.bodyIdA = index % scene->chain_length ? player.bodies[index - 1] : background;
    rod.base.bodyIdB = player.bodies[index];
    rod.base.localFrameA.p = b2Body_GetLocalPoint(rod.base.bodyIdA, anchor);
    rod.length = b2Distance(anchor, in_metres(scene->bodies[index].position));
    b2CreateDistanceJoint(player.world, &rod);
}

// Box2D would remark on each new world that Pd flushes denormal numbers.
static void ignore_log(const char *message) {
    (void)message;
}

static void create(const SolidScene *scene) {
    b2SetLogFcn(ignore_log);
    b2WorldDef world = b2DefaultWorldDef();
    world.gravity = in_metres((Vector){0, scene->gravity});
    if (scene->restitution == 1) {
        world.restitutionThreshold = 0;
    }
    player.scene = scene;
    player.world = b2CreateWorld(&world);
    player.bodies = allocate_zeroed(scene->count, sizeof *player.bodies);
    b2BodyDef body = b2DefaultBodyDef();
    b2BodyId background = b2CreateBody(player.world, &body);
    body.angularVelocity = scene->wall_spin * RADIANS_PER_DEGREE;
    for (int index = 0; index < scene->wall_count; index++) {
        body.type = wall_moves(scene, index) ? b2_kinematicBody : b2_staticBody;
        player.walls[index] = add_body(body, &scene->walls[index]);
    }
    body.type = b2_dynamicBody;
    body.angularVelocity = 0;
    body.motionLocks.angularZ = scene->friction == 0;
    for (int index = 0; index < scene->count; index++) {
        player.bodies[index] = add_body(body, &scene->bodies[index]);
        if (scene->chain_length) {
            hang(index, background);
        }
    }
}

static size_t read_events(void) {
    b2ContactEvents events = b2World_GetContactEvents(player.world);
    double sum = 0;
    for (int index = 0; index < events.beginCount; index++) {
        sum += events.beginEvents[index].shapeIdA.index1;
    }
    for (int index = 0; index < events.endCount; index++) {
        sum += events.endEvents[index].shapeIdA.index1;
    }
    for (int index = 0; index < events.hitCount; index++) {
        sum += events.hitEvents[index].approachSpeed;
    }
    player.checksum = sum;
    return events.beginCount + events.endCount;
}

static size_t step(int number) {
    const SolidScene *scene = player.scene;
    if (scene->reshape) {
        b2DestroyChain(player.last_loop);
        add_piece(player.walls[0], &scene->walls[0].figure->outline);
    }
    for (int index = 0; scene->steer && index < scene->wall_count; index++) {
        Velocity velocity = wall_velocity(scene, index, number);
        b2Body_SetLinearVelocity(player.walls[index], in_metres(velocity.linear));
        b2Body_SetAngularVelocity(player.walls[index], velocity.spin * RADIANS_PER_DEGREE);
    }
    b2World_Step(player.world, 1.0F / STEPS_PER_SECOND, SUBSTEPS);
    return read_events();
}

static BodyMotion motion(int index) {
    return (BodyMotion){in_units(b2Body_GetPosition(player.bodies[index])),
                        in_units(b2Body_GetLinearVelocity(player.bodies[index]))};
}

static void set_velocities(Vector velocity) {
    for (int index = 0; index < player.scene->count; index++) {
        b2Body_SetLinearVelocity(player.bodies[index], in_metres(velocity));
        b2Body_SetAngularVelocity(player.bodies[index], 0);
    }
}

static void restart(int index) {
    SceneBody start = player.scene->bodies[index];
    b2Body_SetTransform(player.bodies[index], in_metres(start.position), b2Rot_identity);
    b2Body_SetLinearVelocity(player.bodies[index], in_metres(start.velocity));
    b2Body_SetAngularVelocity(player.bodies[index], 0);
}

static void destroy(void) {
    b2DestroyWorld(player.world);
    free(player.bodies);
}

const SolidEngine box2d_solids = {name, create, step, motion, set_velocities, restart, destroy};
#endif
