// The part of a world's public interface that sets how solid bodies move. A name may be ANY_NAME.
// A setting for a group also holds for the bodies that join it later.
#pragma once

#include "core/world/world.h"

// Groups

// Sets the friction between two groups or, when `friction` is NULL, takes it away.
bool world_set_friction(World *world, const char *a, const char *b, const Friction *friction,
                        Problem *problem);

// Speed and spin decay exponentially at these rates, per second.
bool world_set_damping(World *world, const char *name, double linear, double spin,
                       Problem *problem);

// A limit of 0 is none.
bool world_set_speed_limit(World *world, const char *name, double limit, Problem *problem);

// Whether the successive outlines of each body are one surface in motion.
bool world_set_morph(World *world, const char *name, bool morphs, Problem *problem);

// Bodies

// The world moves these bodies at a steady velocity that nothing else changes. world_set_velocity
// frees or stops them.
bool world_set_motor(World *world, BodyKey selector, Velocity velocity, double now,
                     Problem *problem);

bool world_is_motor(const World *world, BodyKey key);

// Takes a body in hand. From then on each step moves it toward its target, as far as the walls that
// are solid to it allow. Grasps are counted.
bool world_grasp(World *world, BodyKey key, double now, Problem *problem);

// Sets the position to which a grasped body is pulled. Any other key is ignored.
void world_pull(World *world, BodyKey key, Vector target, double now);

// Ends one grasp. After the last, the body moves on with the velocity that its target had.
void world_throw(World *world, BodyKey key, double now);

// The whole world

// The world's own time runs this many times as fast as the caller's. It is 1 at first.
void world_set_timescale(World *world, double timescale);

// A step removes each body that the world moves, once its position is outside. NULL turns this off.
void world_set_bounds(World *world, const Bounds *bounds);

// The work that the dynamics counted in the latest step, or in its last piece.
uint64_t world_dynamics_work(const World *world);

// Takes the key of the next body that left the bounds, if there is one. Its ends are queued ahead
// of that step's EVENT_STEP.
bool world_take_departure(World *world, BodyKey *key);
