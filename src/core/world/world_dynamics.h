// The part of a world's public interface that sets how solid bodies move. A name may be ANY_NAME.
// A setting for a group also holds for the bodies that join it later.
#pragma once

#include "core/dynamics/work.h"
#include "core/force/force_sum.h"
#include "core/rigid/joint.h"
#include "core/world/step_record.h"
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

// Contacts, joints and forces do not turn upright bodies.
bool world_set_upright(World *world, const char *name, bool is_upright, Problem *problem);

// Whether the group's bodies are free from the moment that they are added.
bool world_set_free(World *world, const char *name, bool is_free, double now, Problem *problem);

// The density must be positive.
bool world_set_density(World *world, const char *name, double density, Problem *problem);

// With NULL, the group falls with the world's gravity.
bool world_set_group_gravity(World *world, const char *name, const Vector *gravity,
                             Problem *problem);

// The surface of these bodies runs round them, from +x toward +y.
bool world_set_conveyor(World *world, const char *name, double speed, Problem *problem);

// Sets or takes away the force of one kind with which the source's bodies act on the target's.
bool world_set_force(World *world, const char *target, const char *source, Force force, bool is_on,
                     Problem *problem);

// Whether the rule for two groups is to bounce.
bool world_are_solid(const World *world, const char *a, const char *b);

// Bodies

// Adds to the velocity of free bodies. It fails if the selector names one body that is not free.
bool world_push(World *world, BodyKey selector, Velocity change, double now, Problem *problem);

// The world moves these bodies at a steady velocity that nothing else changes. world_set_velocity
// frees or stops them.
bool world_set_motor(World *world, BodyKey selector, Velocity velocity, double now,
                     Problem *problem);

bool world_is_motor(const World *world, BodyKey key);

// Takes a body in hand at a point. From then on each step moves it toward its target, as far as the
// walls that are solid to it allow. Grasps are counted.
bool world_grasp(World *world, BodyKey key, Vector point, double now, Problem *problem);

// Sets the position to which a grasped body is pulled. Any other key is ignored.
void world_pull(World *world, BodyKey key, Vector target, double now);

// Ends one grasp. After the last, the body moves on with the velocity that its target had.
void world_throw(World *world, BodyKey key, double now);

// Joints

typedef struct {
    JointKind kind;
    BodyKey a;
    BodyKey b;       // Its name is NULL for the background.
    Vector anchor_a; // These are in the world's frame, and are the same for a pin.
    Vector anchor_b;
    double hertz; // These two belong to a spring.
    double damping;
} JointSpec;

// Does nothing if an equal spec has made a joint that still exists.
bool world_add_joint(World *world, const JointSpec *spec, double now, Problem *problem);

// Removes the selected bodies' joints with those that `other` selects or, if it is NULL, all.
bool world_unjoin(World *world, BodyKey selector, const BodyKey *other, Problem *problem);

typedef struct {
    JointKind kind;
    BodyKey a;
    BodyKey b;
    Vector anchor_a; // This is wrapped onto the torus,
    Vector anchor_b; // and this is the copy that is nearest to it.
    double rest_length;
} JointState;

size_t world_joint_count(const World *world);
JointState world_joint_at(const World *world, size_t index);

// The whole world

// The observer must stay where it is until it is removed.
void world_add_observer(World *world, StepObserver *observer);
void world_remove_observer(World *world, StepObserver *observer);

double world_timescale(const World *world);

// The world's own time runs this many times as fast as the caller's. It is 1 at first.
void world_set_timescale(World *world, double timescale);

// A step removes each body that the world moves, once its position is outside. NULL turns this off.
void world_set_bounds(World *world, const Bounds *bounds);

DynamicsWork world_dynamics_work(const World *world);

// Takes the key of the next body that left the bounds, if there is one. Its ends are queued ahead
// of that step's EVENT_STEP.
bool world_take_departure(World *world, BodyKey *key);
