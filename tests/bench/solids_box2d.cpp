// Box2D 2.4 on a scene of solid bodies, with the iterations that its manual suggests and sleep
// allowed. It has no rolling resistance.
#include <box2d/box2d.h>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

extern "C" {
#include "solid_scene.h"
}

namespace {

const int VELOCITY_ITERATIONS = 8;
const int POSITION_ITERATIONS = 3;

struct Player : b2ContactListener {
    const SolidScene *scene = nullptr;
    b2World world{b2Vec2_zero};
    std::vector<b2Body *> walls;
    std::vector<b2Body *> bodies;
    size_t events = 0;

    void BeginContact(b2Contact *) override {
        events++;
    }

    void EndContact(b2Contact *) override {
        events++;
    }
};

std::unique_ptr<Player> player;

// Version 2.4.1 reports itself as 2.4.0, with which this file would not compile.
const char *name() {
    static const std::string text = "Box2D " + std::to_string(b2_version.major) + "." +
                                    std::to_string(b2_version.minor) + "." +
                                    std::to_string(b2Max(b2_version.revision, 1));
    return text.c_str();
}

b2Vec2 in_metres(Vector point) {
    return b2Vec2(point.x / UNITS_PER_METRE, point.y / UNITS_PER_METRE);
}

Vector in_units(b2Vec2 point) {
    return {point.x * UNITS_PER_METRE, point.y * UNITS_PER_METRE};
}

void add_fixture(b2Body *body, const b2Shape &shape) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.friction = player->scene->friction;
    fixture.restitution = player->scene->restitution;
    if (player->scene->restitution == 1) {
        fixture.restitutionThreshold = 0;
    }
    body->CreateFixture(&fixture);
}

// This version has no capsules, so one that lies along x is two circles and a box.
void add_piece(b2Body *body, const Piece &piece) {
    b2Vec2 points[MOST_POINTS];
    for (int index = 0; index < piece.count; index++) {
        points[index] = in_metres(piece.points[index]);
    }
    b2CircleShape circle;
    circle.m_radius = piece.radius / UNITS_PER_METRE;
    for (int index = 0; piece.radius > 0 && index < piece.count; index++) {
        circle.m_p = points[index];
        add_fixture(body, circle);
    }
    b2PolygonShape polygon;
    if (piece.is_loop) {
        b2ChainShape chain;
        chain.CreateLoop(points, piece.count);
        add_fixture(body, chain);
    } else if (piece.count == 2) {
        polygon.SetAsBox(points[1].x, circle.m_radius);
        add_fixture(body, polygon);
    } else if (piece.count > 2) {
        polygon.Set(points, piece.count);
        add_fixture(body, polygon);
    }
}

b2Body *add_body(b2BodyDef definition, const SceneBody &start) {
    definition.position = in_metres(start.position);
    definition.linearVelocity = in_metres(start.velocity);
    b2Body *body = player->world.CreateBody(&definition);
    for (int index = 0; index < start.figure->piece_count; index++) {
        add_piece(body, start.figure->pieces[index]);
    }
    return body;
}

void hang(int index, b2Body *background) {
    b2Body *bead = player->bodies[index];
    b2DistanceJointDef rod;
    rod.Initialize(index % player->scene->chain_length ? player->bodies[index - 1] : background,
                   bead, in_metres(chain_anchor(player->scene, index)), bead->GetPosition());
    player->world.CreateJoint(&rod);
}

void create(const SolidScene *scene) {
    player = std::make_unique<Player>();
    player->scene = scene;
    player->world.SetContactListener(player.get());
    player->world.SetGravity(in_metres({0, scene->gravity}));
    b2BodyDef body;
    b2Body *background = player->world.CreateBody(&body);
    body.angularVelocity = scene->wall_spin * RADIANS_PER_DEGREE;
    for (int index = 0; index < scene->wall_count; index++) {
        body.type = wall_moves(scene, index) ? b2_kinematicBody : b2_staticBody;
        player->walls.push_back(add_body(body, scene->walls[index]));
    }
    body.type = b2_dynamicBody;
    body.angularVelocity = 0;
    body.fixedRotation = scene->friction == 0;
    for (int index = 0; index < scene->count; index++) {
        player->bodies.push_back(add_body(body, scene->bodies[index]));
        if (scene->chain_length) {
            hang(index, background);
        }
    }
}

size_t step(int number) {
    const SolidScene *scene = player->scene;
    player->events = 0;
    if (scene->reshape) {
        player->walls[0]->DestroyFixture(player->walls[0]->GetFixtureList());
        add_piece(player->walls[0], scene->walls[0].figure->outline);
    }
    for (int index = 0; scene->steer && index < scene->wall_count; index++) {
        Velocity velocity = wall_velocity(scene, index, number);
        player->walls[index]->SetLinearVelocity(in_metres(velocity.linear));
        player->walls[index]->SetAngularVelocity(velocity.spin * RADIANS_PER_DEGREE);
    }
    player->world.Step(1.0F / STEPS_PER_SECOND, VELOCITY_ITERATIONS, POSITION_ITERATIONS);
    return player->events;
}

BodyMotion motion(int index) {
    const b2Body *body = player->bodies[index];
    return {in_units(body->GetPosition()), in_units(body->GetLinearVelocity())};
}

void set_velocities(Vector velocity) {
    for (b2Body *body : player->bodies) {
        body->SetLinearVelocity(in_metres(velocity));
        body->SetAngularVelocity(0);
    }
}

void restart(int index) {
    SceneBody start = player->scene->bodies[index];
    player->bodies[index]->SetTransform(in_metres(start.position), 0);
    player->bodies[index]->SetLinearVelocity(in_metres(start.velocity));
    player->bodies[index]->SetAngularVelocity(0);
}

void destroy() {
    player.reset();
}

} // namespace

const SolidEngine box2d_solids = {name, create, step, motion, set_velocities, restart, destroy};
