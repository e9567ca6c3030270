// The state of each body that the world moves, and of each wall that such a body has come near. It
// is kept in double precision from step to step, in an array that is indexed by slot. Times are in
// seconds of the world's own time, from the start of the step.
#pragma once

#include "core/body/bodies.h"
#include "core/manifold/solid_shape.h"
#include "core/rigid/hand.h"
#include "core/rigid/materials.h"
#include "core/rigid/morph.h"

#include <float.h>

enum { CACHE_LINE = 64 };

typedef struct {
    Vector linear;
    double angular; // in radians per second
} Twist;

// What the force fields add to a body's acceleration and to its drag.
typedef struct {
    float acceleration[2];
    float drag;
} ForceSum;

// The signed distance from a body's core to a wall, when that core was at `place` in the wall's
// frame. It spares most bodies in a container any test against its edges.
typedef struct {
    Vector place;
    float distance;
    uint32_t version; // the wall's, or 0
} WallDistance;

// Whether a place in the wall's frame is known to be at least this far from its outline.
static inline bool wall_is_further(const WallDistance *known, Vector place, double distance) {
    double room = known->distance * (1 - FLT_EPSILON) - distance;
    return room > 0 && vector_square(vector_subtract(place, known->place)) < room * room;
}

// How a body has moved since the last check for sleep.
typedef struct {
    Vector position;
    double angle;
    Vector velocity; // the mean before that check
} Rest;

// A large world is bound by memory, so the fields are in cache lines by the passes that read them.
typedef struct {
    // These describe the body's pivot at `time`. The pivot is the centroid of a body that contacts
    // can turn, and otherwise its position.
    _Alignas(CACHE_LINE) Vector position;
    Vector velocity;
    Vector acceleration; // in flight
    double time;
    double spin; // in radians per second

    float radius;       // A disc of this radius round the pivot contains the body.
    float margin;       // Its pairs are listed if they may come this near in the epoch.
    float scale;        // Tolerances are shares of this length.
    float agitation;    // The largest recent change of its velocity in one epoch.
    uint32_t hit_count; // In this epoch. A change of it voids the predicted impacts.
    uint32_t group;
    uint32_t plain_group; // This is its group if it is plain and awake, and otherwise NO_INDEX.
    uint32_t index;       // Its place among the solver's bodies, or 0.
    int32_t crowding;     // Its pairs add to this. It is far below 0 for a wall or a crowded body.
    uint16_t degree;      // The number of those pairs, in this epoch.
    bool is_free;         // Contacts can push it. Any other body is a wall to those that are free.
    bool is_motor;
    bool is_placed;     // The latest messages gave it a new geometry or pose.
    bool is_disc;       // It is free, and but for any holes it is a disc round its pivot.
    bool is_symmetric;  // It is a whole disc round its pivot, so `rotation` is not kept up to date.
    bool is_plain;      // It is free and of ordinary proportions, and is no disc with a hole.
    bool is_concave;    // It has several convex pieces.
    bool is_off_center; // Its pivot is not the origin of its geometry.
    bool is_faceted;    // Its corners stand for a curve.
    bool can_roll;      // It is free, and some of it is round.
    bool is_solid;      // Its group is solid to some group.
    bool is_asleep;
    bool is_crowded;      // In this epoch, the solver moves it.
    bool was_crowded;     // The solver will move it in the next epoch too.
    bool is_waiting;      // Its flight was cut short, and it stands still until the epoch ends.
    bool is_near_wall;    // Its path must be tested against a wall in this epoch.
    bool has_first_start; // Its flight has moved `start` on, in this epoch.
    bool has_left_proxy;  // It has left the region for which its pairs were listed.
    bool is_buried;       // It may be deep inside a wall.
    bool is_stuck;        // The latest depenetration did not move it.
    bool is_changed;      // A message has touched it since the last step.
    bool is_displacing;   // It is a wall with a pseudo-velocity, or one that morphs.
    bool has_strayed;     // It has left the place where it was at the last check for sleep.
    bool is_marked;       // Any phase may use this, but leaves it false.
    bool is_restless;     // During a check for sleep, the root of an island has this for all of it.
    uint8_t quiet_checks; // So many of those in a row have found it at rest.

    Vector expected; // The broad phase has its pairs, if it ends the epoch within `leeway` of here.
    Vector force;    // The acceleration from gravity and fields, before drag.
    double drag;
    const Material *material;
    float leeway;        // See `expected`.
    float lever;         // This is its radius, but 0 for a disc.
    uint32_t settled_on; // The slot of a body on which its flight has come to rest.
    uint32_t epoch;      // A wall is brought up to date once in each.

    Twist given;  // The velocity between steps, or a motor's own. Messages set it.
    double angle; // in degrees
    Rotation rotation;
    Vector pivot; // in the geometry's frame

    Transform start; // The pose from which the walls have yet to be guarded, at `start_time`.
    double start_angle;
    double start_time;
    double latest_event;   // As a fraction of the step.
    uint32_t last_segment; // of its trajectory
    uint32_t awake_place;

    double disc_radius; // This is exact, unlike `radius`.
    double inverse_mass;
    double inverse_gyration; // This is the mass over the inertia, or 0 if contacts cannot turn it.
    float size;              // of its geometry
    float hole_size;
    ForceSum field;
    float smallest_part;
    uint32_t parent;  // in a disjoint set
    uint32_t version; // This changes with the geometry.
    Hand *hand;

    WallDistance walls[2];
    const SolidShape *shape; // A wall has none until it needs one.
    Geometry *geometry;      // This holds a reference.

    Rest rest;
    double since; // Its motion counts from this time, in the caller's milliseconds.
    // These two describe its latest hit, for drawing.
    double hit_time;
    float hit_speed;
    float lag; // A wall's poses may trail its surface by this many seconds.

    Twist pseudo_velocity; // A wall moves this much faster than its surface.
    Transform first_start; // This was its `start` when the epoch began.
    Morph *morph;
} RigidBody;

static inline Vector force_sum_acceleration(ForceSum sum) {
    return (Vector){sum.acceleration[0], sum.acceleration[1]};
}

static inline Vector body_velocity_at(const RigidBody *body, double time) {
    return vector_add_scaled(body->velocity, body->acceleration, time - body->time);
}

static inline Vector body_position_at(const RigidBody *body, double time) {
    double span = time - body->time;
    return vector_add_scaled(body->position,
                             vector_add_scaled(body->velocity, body->acceleration, span / 2), span);
}

static inline double body_angle_at(const RigidBody *body, double time) {
    return body->angle + body->spin * (time - body->time) * (1 / RADIANS_PER_DEGREE);
}

static inline Rotation body_rotation_at(const RigidBody *body, double time) {
    return body->is_symmetric || body->spin == 0 || time == body->time
               ? body->rotation
               : rotation_from_degrees(body_angle_at(body, time));
}

// The geometry's frame, for a body whose pivot is at `position`.
static inline Transform body_frame(const RigidBody *body, Vector position, Rotation rotation) {
    return (Transform){body->is_off_center
                           ? vector_subtract(position, rotation_apply(rotation, body->pivot))
                           : position,
                       rotation};
}

static inline Transform body_transform_at(const RigidBody *body, double time) {
    return time == body->time
               ? body_frame(body, body->position, body->rotation)
               : body_frame(body, body_position_at(body, time), body_rotation_at(body, time));
}

// Moves the body along its present path.
static inline void body_advance(RigidBody *body, double time) {
    body->rotation = body_rotation_at(body, time);
    body->angle = body_angle_at(body, time);
    body->position = body_position_at(body, time);
    body->velocity = body_velocity_at(body, time);
    body->time = time;
}

// The spin that moves the body's outline.
static inline double body_visible_spin(const RigidBody *body) {
    return body->is_symmetric ? 0 : body->spin;
}

static inline Twist twist_from(Velocity velocity) {
    return (Twist){velocity.linear, velocity.spin * RADIANS_PER_DEGREE};
}

static inline Velocity twist_velocity(Twist twist) {
    return (Velocity){twist.linear, twist.angular / RADIANS_PER_DEGREE};
}

// The velocity of the point that lies at `arm` from the pivot.
static inline Vector twist_at(Twist twist, Vector arm) {
    return vector_add_scaled(twist.linear, vector_left(arm), twist.angular);
}

// About how fast the fastest point of its outline moves.
static inline float speed_of_outline(const RigidBody *body) {
    return (float)(greater(fabs(body->velocity.x), fabs(body->velocity.y)) +
                   fabs(body->spin) * body->lever);
}

static inline Twist body_surface_twist(const RigidBody *body, double time) {
    return (Twist){vector_subtract(body_velocity_at(body, time), body->pseudo_velocity.linear),
                   body->spin - body->pseudo_velocity.angular};
}
