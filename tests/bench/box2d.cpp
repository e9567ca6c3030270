// Box2D at its fastest: solid fixtures with no skin, moved by SetTransform, and a step of no time,
// which finds contacts and solves nothing. Bodies at rest sleep.
extern "C" {
#include "box2d_pair.h"
#include "workload.h"
}

#include <box2d/box2d.h>
#include <vector>

namespace {

// Box2D's margins are of fixed length, and this scale suits them best to the workload.
const float METRES_PER_UNIT = 1.0F / 170;
const float RADIANS_PER_DEGREE = b2_pi / 180;

struct Scene : b2ContactListener {
    b2World world{b2Vec2_zero};
    std::vector<std::pair<size_t, b2Body *>> movers;
    size_t begins = 0;

    void BeginContact(b2Contact *) override {
        begins++;
    }
};

b2Vec2 position_of(BodyPose pose) {
    return {pose.x * METRES_PER_UNIT, pose.y * METRES_PER_UNIT};
}

b2PolygonShape box_of(float width, float height) {
    b2PolygonShape box;
    box.SetAsBox(width / 2 * METRES_PER_UNIT, height / 2 * METRES_PER_UNIT);
    box.m_radius = 0;
    return box;
}

void *create(const Workload *workload, const BodyPose *poses) {
    Scene *scene = new Scene;
    scene->world.SetContactListener(scene);
    scene->world.SetAutoClearForces(false);
    for (size_t index = 0; index < workload->count; index++) {
        BodyKind kind = workload_kind(workload, index);
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.position = position_of(poses[index]);
        definition.angle = poses[index].angle * RADIANS_PER_DEGREE;
        b2Body *body = scene->world.CreateBody(&definition);
        b2PolygonShape box = box_of(kind.width, kind.height);
        body->CreateFixture(&box, 1);
        if (!kind.rests) {
            scene->movers.emplace_back(index, body);
        }
    }
    scene->world.Step(0, 0, 0); // while all are awake, so that the resting find their contacts
    return scene;
}

size_t step(void *engine, const BodyPose *poses) {
    Scene *scene = static_cast<Scene *>(engine);
    scene->begins = 0;
    for (auto [index, body] : scene->movers) {
        body->SetTransform(position_of(poses[index]), poses[index].angle * RADIANS_PER_DEGREE);
    }
    scene->world.Step(0, 0, 0);
    return scene->begins;
}

// A contact wakes both its bodies, and with no time passing they would never sleep again.
void prepare(void *engine, const BodyPose *) {
    Scene *scene = static_cast<Scene *>(engine);
    if (scene->movers.size() == static_cast<size_t>(scene->world.GetBodyCount())) {
        return;
    }
    for (b2Body *body = scene->world.GetBodyList(); body; body = body->GetNext()) {
        body->SetAwake(false);
    }
    for (auto mover : scene->movers) {
        mover.second->SetAwake(true);
    }
}

void destroy(void *engine) {
    delete static_cast<Scene *>(engine);
}

} // namespace

const Engine box2d_engine = {"Box2D", create, prepare, step, destroy};

void box2d_frames(const BodyPose *poses, size_t count, Box2dFrame *frames) {
    for (size_t index = 0; index < count; index++) {
        b2Vec2 position = position_of(poses[index]);
        b2Rot rotation(poses[index].angle * RADIANS_PER_DEGREE);
        frames[index] = {position.x, position.y, rotation.c, rotation.s};
    }
}

size_t box2d_count_hits(const Box2dFrame *frames, size_t count) {
    b2PolygonShape box = box_of(40, 20);
    size_t hits = 0;
    for (size_t index = 0; index + 1 < count; index += 2) {
        b2Transform transforms[2];
        for (size_t side = 0; side < 2; side++) {
            transforms[side].p = {frames[index + side].x, frames[index + side].y};
            transforms[side].q.c = frames[index + side].cosine;
            transforms[side].q.s = frames[index + side].sine;
        }
        b2Manifold manifold;
        b2CollidePolygons(&manifold, &box, transforms[0], &box, transforms[1]);
        hits += manifold.pointCount > 0;
    }
    return hits;
}
