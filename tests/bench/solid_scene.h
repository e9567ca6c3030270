// A scene of solid bodies, and what an engine must do to play it. All engines get the same scene.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define SOLID_STEP_SECONDS (1.0 / 60)
#define SOLID_RADIUS 5.0 // of a ball; a box is twice this wide

enum { MOST_WALL_POINTS = 200 };

typedef struct {
    double x;
    double y;
} ScenePoint;

typedef struct {
    ScenePoint position;
    ScenePoint velocity;
} SceneBody;

typedef struct {
    size_t count;
    SceneBody *bodies;
    bool has_boxes;
    double gravity;
    double restitution;
    double friction; // with 0, nothing turns
    double rolling;  // Box2D 2.4.1 has no such resistance
    // The bodies are on the left of the wall's path, with y down. A wall that morphs is a filled
    // outline that is replaced before each step, and any other is a string.
    bool morphs;
    int wall_count;
    ScenePoint wall[MOST_WALL_POINTS];
} SolidScene;

typedef struct {
    void *(*create)(const SolidScene *scene);
    void (*wait)(void *engine);   // what comes between two steps and is not timed; may be NULL
    size_t (*step)(void *engine); // returns how many contacts began or ended
    ScenePoint (*position)(void *engine, size_t body);
    void (*restart)(void *engine, size_t body); // puts it back as the scene has it
    void (*destroy)(void *engine);
} SolidEngine;

extern const SolidEngine collide_solids;
extern const SolidEngine box2d_solids;
