// What the solver's two kinds of row share, for WIDTH rows at a time. A is the incident body and B
// the reference, and the normal leads from B to A. An impulse is measured by the change that it
// makes to their relative velocity, so no mass can overflow a float.
#pragma once

#include "core/base/wide_lanes.h"
#include "core/solver/contact_solver.h"

// A hit that should bounce, but came too late for the bounce passes, may sink in by this share of
// the scale, so that it keeps its speed for those of the next substep.
#define LATE_DEPTH 0.2F

#define TINY 1e-30F

// The compiler would keep what it has read through a pointer for later, in far more registers than
// there are. Reading it again is faster, and this hides that the pointer is still the same.
#define READ_ANEW(pointer)                                                                         \
    __asm__ volatile("" : "+r"(pointer));                                                          \
    if (!(pointer)) {                                                                              \
        __builtin_unreachable();                                                                   \
    }

// Solving a batch is one long chain of dependent operations, which leaves most of the processor
// idle. So a function that takes a `count` of 1 or 2 `batches` does each of its stages for all of
// them in turn. This is known as unroll-and-jam.
#define FOR_BATCHES(index, batches, count)                                                         \
    READ_ANEW(batches)                                                                             \
    PRAGMA(GCC unroll 2) for (int(index) = 0; (index) < (count); (index)++)

// A contact is a spring and damper that are integrated implicitly.
typedef struct {
    float bias_rate;  // An overlap is pushed apart at this rate, per second.
    float compliance; // This is added to the inverse mass, as a share of it.
    float push_limit; // The push is at most this many times the scale in a second.
} Softness;

typedef struct {
    int32_t a[WIDTH]; // These are offsets in bytes, in any array of the bodies.
    int32_t b[WIDTH];
    // A wall's velocity is stored to a spare place instead. It is in many rows, so an overflow in
    // one would spread.
    int32_t stored_a[WIDTH];
    int32_t stored_b[WIDTH];
    Wide normal_x;
    Wide normal_y;
    Wide share_a; // its inverse mass over the sum of both
    Wide share_b;
    Wide turn_a; // its inverse inertia over that sum
    Wide turn_b;
    Wide tangent;
    Wide rolling;
    Wide friction;
    Wide rolling_friction; // This is a length.
    Wide rolling_mass;
    Wide belt_speed;
    Wide restitution;
    Wide least_speed;  // of a hit, and of the rebound of a bounce with no load
    Wide bounce_speed; // This gives that rebound. It is infinite with no restitution.
    Wide scale;
    Wide total;
    Wide mass;
    Wide hit_speed;
    Wide hit_time;
    Wide hit_impulse;
    Wide hit_slide;
    bool has_rolling; // in some lane
    bool has_impulse; // If this is false, none has.
    bool ends_colour;
} RowBatch;

// The velocities of both bodies.
typedef struct {
    WideRecords a;
    WideRecords b;
} Velocities;

WIDE_INLINE Softness softness_of(float hertz, float push_limit, float substep) {
    const float damping_ratio = 10;
    float frequency = 2 * 3.14159265F * hertz;
    float damping = 2 * damping_ratio + substep * frequency;
    return (Softness){frequency / damping, 1 / (substep * frequency * damping), push_limit};
}

WIDE_INLINE RecordPlaces at_offsets(Floats *records, const int32_t offsets[WIDTH]) {
    return (RecordPlaces){.first = (char *)records, .stride = 1, .places = offsets};
}

WIDE_INLINE Velocities gather_both(Floats *records, const RowBatch *row) {
    READ_ANEW(row)
    return (Velocities){load_records(at_offsets(records, row->a)),
                        load_records(at_offsets(records, row->b))};
}

WIDE_INLINE void scatter_both(Floats *records, const RowBatch *row, const Velocities *both) {
    READ_ANEW(row)
    store_records(at_offsets(records, row->stored_a), both->a);
    store_records(at_offsets(records, row->stored_b), both->b);
}

WIDE_INLINE void clear_results(RowBatch *row) {
    row->total = row->hit_speed = row->hit_time = row->hit_impulse = row->hit_slide = (Wide){0};
}

WIDE_INLINE void place_bodies(const SolverBodies *bodies, WideMask indexes, int32_t loaded[WIDTH],
                              int32_t stored[WIDTH]) {
    WideMask is_free = indexes < (int32_t)bodies->free_count;
    WideMask offsets = indexes * (int32_t)sizeof(Floats);
    __builtin_memcpy(loaded, &offsets, sizeof offsets);
    offsets = (is_free & offsets) | (~is_free & (int32_t)(bodies->count * sizeof(Floats)));
    __builtin_memcpy(stored, &offsets, sizeof offsets);
}

// `head` has the first four fields of the rows. Returns the bodies' properties.
WIDE_INLINE Velocities prepare_row(const SolverData *data, RowBatch *row, WideRecords head,
                                   WideRecords material) {
    place_bodies(&data->bodies, (WideMask)head.z, row->a, row->stored_a);
    place_bodies(&data->bodies, (WideMask)head.w, row->b, row->stored_b);
    Velocities both = gather_both(data->bodies.properties, row);
    row->mass = 1 / (both.a.x + both.b.x);
    row->share_a = both.a.x * row->mass;
    row->share_b = both.b.x * row->mass;
    row->turn_a = row->share_a * both.a.y;
    row->turn_b = row->share_b * both.b.y;
    row->rolling_mass = wide_keep(row->turn_a + row->turn_b > 0, 1 / (row->turn_a + row->turn_b));
    row->restitution = material.x;
    row->friction = material.y;
    row->rolling_friction = material.z;
    row->belt_speed = material.w;
    row->has_rolling = wide_any(row->rolling_friction > 0);
    row->has_impulse = true;
    clear_results(row);
    return both;
}

WIDE_INLINE void scale_row(RowBatch *row, const Velocities *properties, Wide scale) {
    Wide acceleration = wide_greater(properties->a.w, properties->b.w);
    row->scale = scale;
    row->rolling_friction *= scale;
    row->least_speed = (float)HOP_SECONDS * acceleration + (float)LEAST_HIT_RATE * scale;
    row->bounce_speed = (row->least_speed + TINY) / row->restitution;
}

WIDE_INLINE Wide closing_of(const RowBatch *row, const Velocities *both) {
    return (both->b.x - both->a.x) * row->normal_x + (both->b.y - both->a.y) * row->normal_y;
}

WIDE_INLINE Wide passing_of(const RowBatch *row, const Velocities *both) {
    return (both->a.y - both->b.y) * row->normal_x - (both->a.x - both->b.x) * row->normal_y;
}

WIDE_INLINE void apply_linear(const RowBatch *row, Velocities *both, Wide x, Wide y) {
    both->a.x += row->share_a * x;
    both->a.y += row->share_a * y;
    both->b.x -= row->share_b * x;
    both->b.y -= row->share_b * y;
}

WIDE_INLINE void apply_along(const RowBatch *row, Velocities *both, Wide normal, Wide tangent) {
    apply_linear(row, both, normal * row->normal_x - tangent * row->normal_y,
                 normal * row->normal_y + tangent * row->normal_x);
}

WIDE_INLINE void apply_torques(const RowBatch *row, Velocities *both, Wide on_a, Wide on_b) {
    both->a.z += row->turn_a * on_a;
    both->b.z -= row->turn_b * on_b;
}

// A contact that carries a load needs a harder hit to make it bounce.
WIDE_INLINE WideMask would_bounce(const SolverData *data, const RowBatch *row, Wide closing,
                                  Wide load) {
    return row->restitution * closing > row->least_speed + load * ((float)HOP_SECONDS * data->rate);
}

// Whether a row that is fast enough to bounce may do so in the next substep.
WIDE_INLINE WideMask is_coming(const SolverData *data, WideMask is_fast, Wide gap, Wide closing) {
    return is_fast & (gap < closing * (3 * data->substep));
}

// The speed at which the gap should close in this substep. It is negative for an overlap.
WIDE_INLINE Wide allowed_closing(const SolverData *data, const RowBatch *row, Softness softness,
                                 Wide gap) {
    assert(softness.bias_rate * data->substep <= 1);
    return wide_greater(wide_greater(gap * data->rate, gap * softness.bias_rate),
                        -softness.push_limit * row->scale);
}

// The gap as the solver takes it, which lets a late hit sink in.
WIDE_INLINE Wide gap_unless_late(const RowBatch *row, Wide gap, WideMask is_late) {
    return gap + wide_keep(is_late, LATE_DEPTH * row->scale);
}

// The pseudo-velocity with which a pair may close without overlapping.
WIDE_INLINE Wide room_for_displacement(const SolverData *data, Wide gap, Wide closing) {
    return wide_positive(gap) * data->rate + wide_positive(-closing);
}

WIDE_INLINE void resist_rolling(RowBatch *row, Velocities *both, Wide load) {
    if (!row->has_rolling) {
        return;
    }
    Wide rolling = wide_within(row->rolling - (both->a.z - both->b.z) * row->rolling_mass,
                               row->rolling_friction * load);
    apply_torques(row, both, rolling - row->rolling, rolling - row->rolling);
    row->rolling = rolling;
}

// The time in the epoch of a hit that comes `time` into this substep. A pair that overlaps met
// before the substep, but is struck in it, so its time is moved on by whole substeps. Clamping it
// would put many hits on one moment, and they would buzz.
WIDE_INLINE Wide moment_of(const SolverData *data, Wide time) {
    Wide substeps = wide_within(time * data->rate, wide_all(0x1p20F));
    Wide phase = substeps - wide_nearest_whole(substeps);
    return data->elapsed + (phase + wide_keep(phase < 0, wide_all(1))) * data->substep;
}

// Keeps the hardest hit of each row, and returns the rows for which that is this one.
WIDE_INLINE WideMask record_hit(const SolverData *data, RowBatch *row, WideMask is_hit, Wide speed,
                                Wide time, Wide impulse, Wide slide) {
    WideMask is_hardest = is_hit & (speed > row->hit_speed);
    row->hit_speed = wide_select(is_hardest, speed, row->hit_speed);
    row->hit_time = wide_select(is_hardest, moment_of(data, time), row->hit_time);
    row->hit_impulse = wide_select(is_hardest, impulse, row->hit_impulse);
    row->hit_slide = wide_select(is_hardest, slide, row->hit_slide);
    return is_hardest;
}

// When a gap closes, from the start of the substep.
WIDE_INLINE Wide arrival_time(Wide gap, Wide closing) {
    return gap / wide_greater(closing, wide_all(TINY));
}

// A bounce happens `time` into the substep, but its new velocity will act for all of it. A
// pseudo-velocity takes back the part from before the bounce.
WIDE_INLINE void take_back(const SolverData *data, Velocities *pseudo, const Velocities *before,
                           const Velocities *after, Wide time) {
    Wide share = time * data->rate;
    pseudo->a.x -= (after->a.x - before->a.x) * share;
    pseudo->a.y -= (after->a.y - before->a.y) * share;
    pseudo->a.z -= (after->a.z - before->a.z) * share;
    pseudo->b.x -= (after->b.x - before->b.x) * share;
    pseudo->b.y -= (after->b.y - before->b.y) * share;
    pseudo->b.z -= (after->b.z - before->b.z) * share;
}

// A row that has overflowed reports no force and no hit, and starts the next epoch from nothing.
// The details of the hits are left out if there is none.
WIDE_INLINE void finish_rows(const SolverData *data, RowBatch *row, RowOutput *rows,
                             WideRecords impulses, const Wide gaps[2], Wide hit_point) {
    Wide to_force = row->mass * data->rate;
    WideRecords warm = {impulses.x * to_force, impulses.y * to_force, impulses.z * to_force,
                        impulses.w * to_force};
    Wide force = row->total * row->mass * (1 / data->elapsed);
    Wide impulse = row->hit_impulse * row->mass;
    Wide sum = (warm.x + warm.y) + (warm.z + warm.w) + (force + impulse) +
               (row->hit_speed + row->hit_slide);
    WideMask is_finite = sum * 0 == 0;
    WIDE_STORE(rows, warm, wide_keep(is_finite, warm.x), wide_keep(is_finite, warm.y),
               wide_keep(is_finite, warm.z), wide_keep(is_finite, warm.w));
    WIDE_STORE(rows, result.gap, gaps[0], gaps[1], wide_keep(is_finite, force),
               wide_keep(is_finite, row->hit_speed));
    if (wide_any(row->hit_speed != 0)) {
        WIDE_STORE(rows, result.hit_time, row->hit_time, impulse, row->hit_slide, hit_point);
    }
    clear_results(row);
}
