// Box2D on a scene of solid bodies, with the iterations that its manual suggests and sleep allowed.
extern "C" {
#include "solid_scene.h"
}

#include <box2d/box2d.h>
#include <vector>

namespace {

// A ball is then half a metre across, in the range of sizes that Box2D is tuned for.
const double METRES_PER_UNIT = 1.0 / 20;
const int VELOCITY_ITERATIONS = 8;
const int POSITION_ITERATIONS = 3;

struct Player : b2ContactListener {
    const SolidScene *scene = nullptr;
    b2World world{b2Vec2_zero};
    b2Body *wall = nullptr;
    std::vector<b2Body *> bodies;
    size_t events = 0;

    void BeginContact(b2Contact *) override {
        events++;
    }

    void EndContact(b2Contact *) override {
        events++;
    }
};

b2Vec2 in_metres(ScenePoint point) {
    return {static_cast<float>(point.x * METRES_PER_UNIT),
            static_cast<float>(point.y * METRES_PER_UNIT)};
}

void add_fixture(const SolidScene *scene, b2Body *body, const b2Shape &shape) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.friction = static_cast<float>(scene->friction);
    fixture.restitution = static_cast<float>(scene->restitution);
    if (scene->restitution == 1) {
        fixture.restitutionThreshold = 0;
    }
    body->CreateFixture(&fixture);
}

void build_wall(Player *player) {
    const SolidScene *scene = player->scene;
    b2Vec2 points[MOST_WALL_POINTS];
    for (int index = 0; index < scene->wall_count; index++) {
        points[index] = in_metres(scene->wall[index]);
    }
    b2ChainShape chain;
    if (scene->morphs) {
        chain.CreateLoop(points, scene->wall_count);
    } else {
        chain.CreateChain(points, scene->wall_count, points[0], points[scene->wall_count - 1]);
    }
    add_fixture(scene, player->wall, chain);
}

void restart(void *engine, size_t index) {
    Player *player = static_cast<Player *>(engine);
    SceneBody start = player->scene->bodies[index];
    player->bodies[index]->SetTransform(in_metres(start.position), 0);
    player->bodies[index]->SetLinearVelocity(in_metres(start.velocity));
    player->bodies[index]->SetAwake(true);
}

void *create(const SolidScene *scene) {
    Player *player = new Player;
    player->scene = scene;
    player->world.SetContactListener(player);
    player->world.SetGravity(in_metres({0, scene->gravity}));
    b2BodyDef definition;
    player->wall = player->world.CreateBody(&definition);
    build_wall(player);
    b2CircleShape ball;
    ball.m_radius = static_cast<float>(SOLID_RADIUS * METRES_PER_UNIT);
    b2PolygonShape box;
    box.SetAsBox(ball.m_radius, ball.m_radius);
    definition.type = b2_dynamicBody;
    definition.fixedRotation = scene->friction == 0;
    for (size_t index = 0; index < scene->count; index++) {
        definition.position = in_metres(scene->bodies[index].position);
        definition.linearVelocity = in_metres(scene->bodies[index].velocity);
        b2Body *body = player->world.CreateBody(&definition);
        add_fixture(scene, body, scene->has_boxes ? static_cast<const b2Shape &>(box) : ball);
        player->bodies.push_back(body);
    }
    return player;
}

size_t step(void *engine) {
    Player *player = static_cast<Player *>(engine);
    player->events = 0;
    if (player->scene->morphs) {
        player->wall->DestroyFixture(player->wall->GetFixtureList());
        build_wall(player);
    }
    player->world.Step(static_cast<float>(SOLID_STEP_SECONDS), VELOCITY_ITERATIONS,
                       POSITION_ITERATIONS);
    return player->events;
}

ScenePoint position(void *engine, size_t index) {
    b2Vec2 metres = static_cast<Player *>(engine)->bodies[index]->GetPosition();
    return {metres.x / METRES_PER_UNIT, metres.y / METRES_PER_UNIT};
}

void destroy(void *engine) {
    delete static_cast<Player *>(engine);
}

} // namespace

const SolidEngine box2d_solids = {create, nullptr, step, position, restart, destroy};
