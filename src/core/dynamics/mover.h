// A body's working copy during one step. Between changes it flies along a parabola and turns at a
// constant rate. Times are in seconds from the start of the step.
#pragma once

#include "core/dynamics/step_context.h"

typedef struct Pair Pair;
typedef struct Mover Mover;
typedef struct TrajectorySegment TrajectorySegment;

// In a pair, a body of lower rank is a wall to the other one, which cannot push it. A held body
// that may be a container is a wall to the free ones.
typedef enum { RANK_IMMOVABLE, RANK_HELD, RANK_FREE } Rank;

// The fields that every pair reads come first, so that they share few cache lines.
struct Mover {
    Vector velocity; // of the centre
    double spin;     // in radians per second
    double time;     // at which the velocity, centre and angle hold
    Vector center;   // the point that it turns about, never wrapped within a step
    double pace;     // no point of its outline is faster before `until`; INFINITY if not known
    double radius;   // if it is round
    Vector acceleration;
    // Drift moves a body but is no part of its velocity, so it gives no speed to what it pushes. It
    // removes overlaps, and makes up the difference when a wall's poses come less often than steps.
    Vector drift;
    double until;     // its motion is known up to this time, unless it is hit
    double excursion; // as mover_excursion last gave it; INFINITY if not known
    Pair *first_pair;
    uint64_t stamp;
    const Geometry *geometry;
    uint32_t slot;
    uint32_t lasting_count; // of its pairs
    Rank rank;
    bool is_round;     // a disc that turns about its own centre
    bool is_stepped;   // its velocity is set anew at each substep
    bool is_asleep;    // it stands still until something hits it
    bool is_disturbed; // a message has moved or changed it since the last step
    bool is_drifting;  // a wall that does not move as its velocity says
    bool is_widened;   // the broad phase does not know its present margin yet
    bool can_turn;
    bool is_held;

    // No point of it goes further than the margin from where it was at home.
    Pose home; // of the centre
    double margin;
    Vector pivot;           // the centre, in the local frame
    Rotation home_rotation; // not set for a round body

    double angle; // in degrees
    double drift_spin;
    double lever; // how far a turn of one radian may move its outline
    double scale;
    double mass;
    Vector settled_velocity; // when the momentum of its added mass was last passed on
    const SolidShape *shape; // for a wall, NULL until it is needed
    const Material *material;
    DynamicBody *dynamic; // or NULL
    double pose_interval; // for a wall that messages move
    LastHit last_hit;

    // A wall whose surface flows stands still, and its geometry is the surface at `surface_time`.
    Morph *morph;
    double surface_time;
    double surface_speed; // the greatest, drift included

    Rotation rotation; // a cache, for this angle
    double rotation_angle;
    Mover *next_stepped;
    Mover *next_in_work; // a list that one function at a time may use
    Mover *island;
    TrajectorySegment *first_segment; // recorded only if the world sweeps
    TrajectorySegment *last_segment;
};

enum { CACHE_LINE = 64, PAIRED_BYTES = 3 * CACHE_LINE, PREFETCH_DISTANCE = 6 };

// With thousands of bodies, a step mostly waits for memory unless it asks ahead.
static inline void prefetch(const void *start, size_t bytes) {
    for (size_t offset = 0; start && offset < bytes + CACHE_LINE / 2; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)start + offset);
    }
}

// Fills in a mover from its body, as that is at the start of the step.
void mover_start(Mover *mover, const StepContext *step, uint32_t slot);

// Sets the acceleration that gravity, damping and the speed limit give until then.
void mover_apply_forces(Mover *mover, const StepContext *step, double until);

// Brings a flowing surface to this time.
void mover_place_surface(Mover *mover, const StepContext *step, double time);

// Extreme masses and speeds could otherwise give angles too large to reduce to one turn.
static inline void mover_limit_spin(Mover *mover) {
    double fastest = LIMIT_NUMBER * RADIANS_PER_DEGREE;
    mover->spin = clamp(mover->spin, -fastest, fastest);
}

// Limits the spin too.
void mover_limit_speed(Mover *mover);

// Whether mover_apply_forces must be called at each substep.
bool mover_needs_substeps(const Mover *mover);

// The path of its position from this time on, for `seconds`.
Path mover_path(Mover *mover, double time, double seconds);

// The velocity of its position, without drift.
Velocity mover_position_velocity(Mover *mover, double time);

// A body that starts later in the step waits until then.
static inline double mover_elapsed(const Mover *mover, double time) {
    return greater(time - mover->time, 0);
}

static inline Vector mover_center(const Mover *mover, double time) {
    double elapsed = mover_elapsed(mover, time);
    Vector heading = vector_add(mover->velocity, mover->drift);
    return vector_add_scaled(mover->center,
                             vector_add_scaled(heading, mover->acceleration, elapsed / 2), elapsed);
}

static inline Vector mover_velocity(const Mover *mover, double time) {
    return vector_add_scaled(mover->velocity, mover->acceleration, mover_elapsed(mover, time));
}

// How fast its centre really moves, drift included.
static inline Vector mover_heading(const Mover *mover, double time) {
    return vector_add(mover_velocity(mover, time), mover->drift);
}

static inline double mover_angle(const Mover *mover, double time) {
    double radians = (mover->spin + mover->drift_spin) * mover_elapsed(mover, time);
    return mover->angle + radians * (1 / RADIANS_PER_DEGREE);
}

// The greatest speed that turning or flowing gives to its outline.
static inline double mover_rim_speed(const Mover *mover) {
    return fabs(mover->spin + mover->drift_spin) * mover->lever + mover->surface_speed;
}

static inline double mover_pace(const Mover *mover) {
    Vector heading = vector_absolute(vector_add(mover->velocity, mover->drift));
    Vector speed =
        vector_add_scaled(vector_absolute(mover->drift), vector_absolute(mover->acceleration),
                          mover_elapsed(mover, mover->until));
    return heading.x + heading.y + speed.x + speed.y + mover_rim_speed(mover);
}

static inline Rotation mover_rotation(Mover *mover, double time) {
    double angle = mover_angle(mover, time);
    if (angle != mover->rotation_angle) {
        mover->rotation_angle = angle;
        mover->rotation = rotation_from_degrees(shorter_turn(angle));
    }
    return mover->rotation;
}

static inline Placed mover_placed(Mover *mover, double time) {
    Rotation rotation = mover_rotation(mover, time);
    Vector arm = rotation_apply(rotation, mover->pivot);
    return (Placed){mover->geometry, {vector_subtract(mover_center(mover, time), arm), rotation}};
}

// Like mover_placed, but a round body is not turned, which changes nothing but the cost.
static inline Placed mover_outline(Mover *mover, double time) {
    if (!mover->is_round) {
        return mover_placed(mover, time);
    }
    Vector position = vector_subtract(mover_center(mover, time), mover->pivot);
    return (Placed){mover->geometry, {position, {1, 0}}};
}

static inline void mover_advance(Mover *mover, double time) {
    if (time > mover->time) {
        mover->center = mover_center(mover, time);
        mover->velocity = mover_velocity(mover, time);
        mover->angle = mover_angle(mover, time);
        mover->time = time;
    }
}

// An upper bound on how far any point of it gets from home before `until`.
static inline double mover_excursion(const Mover *mover) {
    double left = mover_elapsed(mover, mover->until);
    Vector start = vector_subtract(mover->center, mover->home.position);
    Vector end = vector_subtract(mover_center(mover, mover->until), mover->home.position);
    double sag = (fabs(mover->acceleration.x) + fabs(mover->acceleration.y)) * left * left / 8;
    double turn = fabs(mover->angle - mover->home.angle) * RADIANS_PER_DEGREE +
                  fabs(mover->spin + mover->drift_spin) * left;
    return sqrt(greater(vector_square(start), vector_square(end))) + sag +
           mover->lever * lesser(turn, 2);
}
