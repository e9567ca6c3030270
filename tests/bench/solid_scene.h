// Scenes of solid bodies, and what an engine must do to play one. All engines get the same scene.
// Lengths are in collide's units, angles are in degrees, and y points down.
#pragma once

#include "core/base/vector.h"
#include "core/dynamics/work.h"

#include <stddef.h>

enum {
    STEPS_PER_SECOND = 60,
    MOST_STEPS = 8 * STEPS_PER_SECOND,
    MOST_POINTS = 200,
    MOST_PIECES = 32,
    MOST_FIGURES = 12,
    MOST_WALLS = 8,
};

// A ball is then half a metre across, in the range of sizes that Box2D is tuned for.
#define UNITS_PER_METRE 20.0

// A circle has one point, a capsule has two, and a convex polygon has up to eight. A loop is a
// closed chain of any form, which is solid on the side of positive cross products.
typedef struct {
    int count;
    double radius;
    bool is_loop;
    Vector points[MOST_POINTS];
} Piece;

// One shape, as the text of a geometry for collide and as pieces for Box2D. Without a text, it is
// the `poly` of the outline.
typedef struct {
    char text[256];
    Piece outline;
    int piece_count;
    Piece pieces[MOST_PIECES];
} Figure;

typedef struct {
    const Figure *figure;
    Vector position;
    Vector velocity;
} SceneBody;

typedef struct {
    int steps;
    double gravity;
    double restitution;
    double friction; // With 0, nothing turns.
    double rolling;
    double torus; // The side of the world if it wraps, or 0.

    int count;
    SceneBody *bodies;
    int chain_length; // Rods join each run of so many bodies, and hang it from `chain_top` above.
    Vector chain_top;
    int throw_step; // Before this step, unless it is 0, all bodies get `throw_velocity`.
    Vector throw_velocity;
    double restart_depth; // Unless this is 0, a body that falls below it starts again.

    int wall_count;
    SceneBody walls[MOST_WALLS];
    double wall_spin;                                  // A motor turns the walls,
    Pose (*steer)(const SceneBody *wall, double time); // or they get a pose at each step,
    void (*reshape)(Piece *outline, double time);      // or the first one gets a new outline.
    Piece container; // Bodies must stay in this polygon, which moves with the first wall.

    int figure_count;
    Figure figures[MOST_FIGURES];
} SolidScene;

typedef struct {
    const char *name;
    void (*build)(SolidScene *scene, int count);
    int count;
} SolidCase;

typedef struct {
    Vector position;
    Vector velocity;
} BodyMotion;

// An engine plays one scene at a time. Only `step` is timed.
typedef struct {
    const char *(*name)(void);
    void (*create)(const SolidScene *scene);
    size_t (*step)(int step); // Moves the walls, steps, and returns the number of events.
    BodyMotion (*motion)(int body);
    void (*set_velocities)(Vector velocity);
    void (*restart)(int body);
    void (*destroy)(void);
} SolidEngine;

extern const SolidEngine collide_solids;
extern const SolidEngine box2d_solids;

// The list ends with a case that has no name.
extern const SolidCase solid_cases[];

// The limit for a worst step is a multiple of Box2D's mean step in this case.
#define REFERENCE_CASE "1,000 balls fall into a bowl"

SolidScene *solid_scene_build(const SolidCase *chosen);
void solid_scene_free(SolidScene *scene);

// The work of the world that collide_solids is playing.
DynamicsWork collide_solids_work(void);

// The time at the end of a step, in seconds.
static inline double step_end(int step) {
    return (step + 1.0) / STEPS_PER_SECOND;
}

// The point from which a body of a chain hangs, as the scene starts.
static inline Vector chain_anchor(const SolidScene *scene, int body) {
    return body % scene->chain_length ? scene->bodies[body - 1].position
                                      : vector_add(scene->bodies[body].position, scene->chain_top);
}

static inline Pose wall_pose(const SolidScene *scene, int wall, double time) {
    Pose turned = {scene->walls[wall].position, scene->wall_spin * time};
    return scene->steer ? scene->steer(&scene->walls[wall], time) : turned;
}

// The steady velocity that takes a wall through a step.
static inline Velocity wall_velocity(const SolidScene *scene, int wall, int step) {
    Pose from = wall_pose(scene, wall, step_end(step - 1));
    Pose to = wall_pose(scene, wall, step_end(step));
    Velocity velocity = {
        vector_scale(vector_subtract(to.position, from.position), STEPS_PER_SECOND),
        (to.angle - from.angle) * STEPS_PER_SECOND};
    return velocity;
}

static inline bool wall_moves(const SolidScene *scene, int wall) {
    bool moves = false;
    for (int step = 0; step < scene->steps; step++) {
        moves |= !pose_equal(wall_pose(scene, wall, step_end(step)), wall_pose(scene, wall, 0));
    }
    return moves;
}
