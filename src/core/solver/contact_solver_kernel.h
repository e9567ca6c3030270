// The passes of the contact solver. A source file defines WIDTH and KERNEL, and includes this.
#pragma once

#include "core/manifold/convex_batch_kernel.h"
#include "core/solver/joint_kernel.h"
#include "core/solver/solver_disc_rows.h"
#include "core/solver/solver_manifold_rows.h"

// With two passes in a substep, a tall heap oscillates by itself unless the contacts' frequency is
// below about 0.24 over the substep. Stacks of boxes need more damping than balls do.
#define DISC_HERTZ 57.0F
#define MANIFOLD_HERTZ 40.0F
#define WALL_HERTZ 300.0F

enum { DISPLACING_PASSES = 2 };

// Sixteen lanes keep the processor busy without unroll-and-jam.
enum { JOINS_BATCHES = WIDTH < 16 };

// Whether a batch is solved together with the next. They must share no body, and an idle batch is
// cheaper alone.
#define JOINS_NEXT(batch)                                                                          \
    (JOINS_BATCHES && !(batch)->row.ends_colour &&                                                 \
     ((batch)[0].row.has_impulse & (batch)[1].row.has_impulse))

typedef struct {
    DiscBatch *discs;
    DiscBatch *discs_end;
    ManifoldBatch *free;
    ManifoldBatch *walls;
    ManifoldBatch *end;
} Batches;

// The passes work on a copy of the data, which the compiler knows that no store can change.
WIDE_INLINE Batches batches_of(const SolverData *data) {
    DiscBatch *discs = data->batches;
    DiscBatch *discs_end = discs + data->disc_end / WIDTH;
    ManifoldBatch *free = (ManifoldBatch *)discs_end;
    return (Batches){discs, discs_end, free, free + (data->free_end - data->disc_end) / WIDTH,
                     free + (data->wall_end - data->disc_end) / WIDTH};
}

// A vector holds a run of the bodies' records.
WIDE_INLINE Wide load_run(const Floats *records) {
    Wide run;
    __builtin_memcpy(&run, records, sizeof run);
    return run;
}

WIDE_INLINE void store_run(Floats *records, Wide run) {
    __builtin_memcpy(records, &run, sizeof run);
}

// These two are for WIDTH consecutive bodies, whose order among the lanes does not matter.
WIDE_INLINE WideRecords load_fields(const Floats *records) {
    enum { RUN = WIDTH / LANES };
    return wide_transpose(load_run(records), load_run(records + RUN),
                          load_run(records + (size_t)2 * RUN), load_run(records + (size_t)3 * RUN));
}

WIDE_INLINE void store_fields(Floats *records, WideRecords fields) {
    enum { RUN = WIDTH / LANES };
    WideRecords runs = wide_transpose(fields.x, fields.y, fields.z, fields.w);
    store_run(records, runs.x);
    store_run(records + RUN, runs.y);
    store_run(records + (size_t)2 * RUN, runs.z);
    store_run(records + (size_t)3 * RUN, runs.w);
}

static inline void kernel_prepare(SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    const RowInput *const *rows = data.inputs;
    shared->has_round_rows = data.disc_end > 0;
    const bool *ends_colour = data.ends_colour;
    for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++, rows += WIDTH) {
        discs_prepare(&data, batch, rows);
        batch->row.ends_colour = *ends_colour++;
    }
    for (ManifoldBatch *batch = all.free; batch < all.end; batch++, rows += WIDTH) {
        manifolds_prepare(&data, batch, rows);
        if (batch < all.walls) {
            manifolds_raise_friction(batch);
        }
        shared->has_round_rows |= batch->has_ends;
        batch->row.ends_colour = *ends_colour++;
    }
}

static inline bool bounce_manifolds(const SolverData *shared, ManifoldBatch *from,
                                    const ManifoldBatch *to) {
    SolverData data = *shared;
    const bool at_wall = from >= batches_of(&data).walls;
    bool has_bounced = false;
    for (ManifoldBatch *batch = from; batch < to; batch++) {
        has_bounced |= manifolds_bounce(&data, batch, at_wall);
    }
    return has_bounced;
}

static inline void kernel_bounce(SolverData *shared, int most_passes) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    bool has_bounced = data.may_bounce;
    for (int pass = 0; pass < most_passes && has_bounced; pass++) {
        has_bounced = bounce_manifolds(shared, all.walls, all.end);
        for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++) {
            has_bounced |= discs_bounce(&data, batch);
        }
        has_bounced |= bounce_manifolds(shared, all.free, all.walls);
        shared->has_pseudo_velocities |= has_bounced;
    }
    if (has_bounced) {
        shared->has_pseudo_velocities |= bounce_manifolds(shared, all.walls, all.end);
    }
}

// A wall that moves further than its surface's velocity would take it displaces what is in its way,
// but gives it no speed for that. This is the method of split impulses.
static inline void displace(SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    for (int pass = 0; pass <= DISPLACING_PASSES; pass++) {
        for (const ManifoldBatch *batch = all.walls; batch < all.end; batch++) {
            manifolds_displace(&data, batch);
        }
        for (const DiscBatch *batch = all.discs; batch < all.discs_end && pass < DISPLACING_PASSES;
             batch++) {
            discs_displace(&data, batch);
        }
        for (const ManifoldBatch *batch = all.free; batch < all.walls && pass < DISPLACING_PASSES;
             batch++) {
            manifolds_displace(&data, batch);
        }
    }
    shared->has_pseudo_velocities = true;
}

static inline void warm_start_rows(const SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++) {
        if (batch->row.has_impulse) {
            discs_warm_start(&data, batch);
        }
    }
    for (ManifoldBatch *batch = all.free; batch < all.end; batch++) {
        if (batch->row.has_impulse) {
            manifolds_warm_start(&data, batch);
        }
    }
}

// With the same Jacobians, a warm start would add to each body what the last substep's contacts
// did. So that is added instead, and `pushes` has the velocity before it until the substep ends.
static inline void kernel_apply_forces(SolverData *shared) {
    if (shared->has_displacing_walls) {
        displace(shared);
    }
    SolverData data = *shared;
    for (size_t first = 0; first < data.bodies.free_count; first += WIDTH / LANES) {
        Wide force = load_run(data.bodies.forces + first);
        Wide velocity = load_run(data.bodies.velocities + first) *
                            SHUFFLE_FOURS(force, wide_all(1), 2, 2, 3, 7) +
                        SHUFFLE_FOURS(force, wide_all(0), 0, 1, 6, 7);
        store_run(data.bodies.velocities + first,
                  data.has_pushes ? velocity + load_run(data.bodies.pushes + first) : velocity);
        if (data.keeps_jacobians) {
            store_run(data.bodies.pushes + first, velocity);
        }
    }
    if (!data.has_pushes) {
        warm_start_rows(shared);
    }
}

static inline void note_pushes(SolverBodies bodies) {
    for (size_t first = 0; first < bodies.free_count; first += WIDTH / LANES) {
        Wide change = load_run(bodies.velocities + first) - load_run(bodies.pushes + first);
        store_run(bodies.pushes + first, SHUFFLE_FOURS(change, wide_all(0), 0, 1, 2, 7));
    }
}

static inline void kernel_solve(SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    float factor = (float)lesser(data.stiffening, 1 / (SUBSTEP_RATE * data.substep));
    WideMask are_coming = {0};
    Softness softness = softness_of(DISC_HERTZ * factor, 4, data.substep);
    for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++) {
        if (JOINS_NEXT(batch)) {
            discs_solve(&data, batch++, 2, softness, &are_coming);
        } else {
            discs_solve(&data, batch, 1, softness, &are_coming);
        }
    }
    softness = softness_of(MANIFOLD_HERTZ * factor, 4, data.substep);
    for (ManifoldBatch *batch = all.free; batch < all.walls; batch++) {
        if (JOINS_NEXT(batch)) {
            manifolds_solve(&data, batch++, 2, softness, false, &are_coming);
        } else {
            manifolds_solve(&data, batch, 1, softness, false, &are_coming);
        }
    }
    softness = softness_of(WALL_HERTZ * factor, 16, data.substep);
    for (ManifoldBatch *batch = all.walls; batch < all.end; batch++) {
        manifolds_solve(&data, batch, 1, softness, true, &are_coming);
    }
    shared->may_bounce = wide_any(are_coming);
}

// The rotation is found from a series for the tangent of half the angle, so it is a true rotation
// even where the series is poor.
static inline void kernel_integrate(SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    for (ManifoldBatch *batch = all.free; batch < all.end && data.keeps_jacobians; batch++) {
        manifolds_advance_gaps(&data, batch);
    }
    for (size_t first = 0; first < data.bodies.count; first += WIDTH) {
        WideRecords velocity = load_fields(data.bodies.velocities + first);
        WideRecords pseudo = load_fields(data.bodies.pseudo_velocities + first);
        WideRecords move = load_fields(data.bodies.moves + first);
        velocity.w += (velocity.z + pseudo.z) * data.substep;
        Wide half = wide_within(velocity.w * 0.5F, wide_all(4));
        Wide square = half * half;
        Wide tangent =
            half * (1 + square * (1 / 3.0F + square * (2 / 15.0F + square * (17 / 315.0F))));
        Wide sine = 2 * tangent / (1 + tangent * tangent);
        store_fields(data.bodies.moves + first,
                     (WideRecords){move.x + (velocity.x + pseudo.x) * data.substep,
                                   move.y + (velocity.y + pseudo.y) * data.substep, -sine * tangent,
                                   sine});
        store_fields(data.bodies.velocities + first, velocity);
    }
    if (data.has_pseudo_velocities) {
        __builtin_memset(data.bodies.pseudo_velocities, 0, data.bodies.free_count * sizeof(Floats));
    }
    shared->has_pseudo_velocities = false;
    shared->elapsed += data.substep;
}

// This is a pass of its own because its batches do not depend on each other, and so overlap.
__attribute__((noinline)) static void measure_rows(const SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++) {
        Velocities moves = gather_both(data.bodies.moves, &batch->row);
        discs_measure(batch, batch->offset_x + (moves.a.x - moves.b.x),
                      batch->offset_y + (moves.a.y - moves.b.y));
    }
    for (ManifoldBatch *batch = all.free; batch < all.end; batch++) {
        if (JOINS_BATCHES && batch + 1 < all.end) {
            const Velocities moves[] = {gather_both(data.bodies.moves, &batch[0].row),
                                        gather_both(data.bodies.moves, &batch[1].row)};
            manifolds_measure(&data, batch++, 2, moves);
        } else {
            Velocities moves = gather_both(data.bodies.moves, &batch->row);
            manifolds_measure(&data, batch, 1, &moves);
        }
    }
}

static inline void kernel_relax(SolverData *shared) {
    if (!shared->keeps_jacobians) {
        measure_rows(shared);
    }
    SolverData data = *shared;
    Batches all = batches_of(&data);
    for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++) {
        if (JOINS_NEXT(batch)) {
            discs_relax(&data, batch++, 2);
        } else if (batch->row.has_impulse) {
            discs_relax(&data, batch, 1);
        }
    }
    for (ManifoldBatch *batch = all.free; batch < all.end; batch++) {
        if (JOINS_NEXT(batch)) {
            manifolds_relax(&data, batch++, 2);
        } else if (batch->row.has_impulse) {
            manifolds_relax(&data, batch, 1);
        }
    }
    shared->has_pushes = data.keeps_jacobians;
    if (data.keeps_jacobians) {
        note_pushes(data.bodies);
    }
}

static inline void kernel_finish(SolverData *shared) {
    SolverData data = *shared;
    Batches all = batches_of(&data);
    RowOutput *rows = data.outputs;
    for (DiscBatch *batch = all.discs; batch < all.discs_end; batch++, rows += WIDTH) {
        discs_finish(&data, batch, rows);
    }
    for (ManifoldBatch *batch = all.free; batch < all.end; batch++, rows += WIDTH) {
        manifolds_finish(&data, batch, rows);
    }
}

#ifdef KERNEL
const SolverKernel KERNEL = {WIDTH,
                             sizeof(DiscBatch) / WIDTH,
                             sizeof(ManifoldBatch) / WIDTH,
                             kernel_find_manifolds,
                             kernel_prepare,
                             kernel_bounce,
                             kernel_apply_forces,
                             kernel_solve,
                             kernel_integrate,
                             kernel_relax,
                             kernel_finish,
                             &joint_kernel};
#endif
