// What one source does to WIDTH targets, for each kind of force.
#pragma once

#include "core/broad_phase/pair_batch.h"
#include "core/force/force_kernel.h"

// A copy of what the loops need of a job, which can stay in registers.
typedef struct {
    TargetColumns columns;
    size_t first;
    size_t end;
} TargetBatch;

// WIDTH consecutive targets. Those past the end of the batch are read, but their sums do not
// change.
typedef struct {
    size_t first;
    WideMask is_in_batch;
    Offsets center;
    Offsets rest;
    Wide radius;
    Wide slot;
} TargetLanes;

typedef struct {
    Offsets acceleration;
    Wide drag;
    Wide parting;
    Wide stiffness; // of an orbit: the sum of each pull over its distance
} SumLanes;

typedef struct {
    Offsets away; // from the source's surface or, for an orbit, from its centre
    Wide length;  // of `away`
    Wide gap;     // between the surfaces or, for a wind, to the target's centre
} SeparationLanes;

// The constants of a force, in floats.
typedef struct {
    ForceKind kind;
    bool repels;
    float inverse_range;
    float most_stiffness; // A stiffer pull would carry a body past its source within the step.
} Law;

WIDE_INLINE Law law_of(const ForceJob *job) {
    const Force *force = job->force;
    return (Law){force->kind, force->strength < 0, (float)(1 / (force->range + FLT_MIN)),
                 (float)(1 / greater(job->seconds * job->seconds, 1e-30))};
}

WIDE_INLINE Wide column_load(const float *column, size_t first) {
    Wide loaded;
    __builtin_memcpy(&loaded, column + first, sizeof loaded);
    return loaded;
}

WIDE_INLINE WideMask lane_numbers(void) {
    static const int32_t numbers[MOST_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    WideMask loaded;
    __builtin_memcpy(&loaded, numbers, sizeof loaded);
    return loaded;
}

WIDE_INLINE TargetBatch batch_of(const ForceJob *job) {
    return (TargetBatch){job->targets->columns, job->batch->first,
                         job->batch->first + job->batch->count};
}

WIDE_INLINE TargetLanes targets_load(const TargetBatch *batch, size_t first) {
    const TargetColumns *columns = &batch->columns;
    return (TargetLanes){first,
                         lane_numbers() < (int32_t)(batch->end - first),
                         {column_load(columns->x, first), column_load(columns->y, first)},
                         {column_load(columns->x_rest, first), column_load(columns->y_rest, first)},
                         column_load(columns->radius, first),
                         column_load(columns->slot, first)};
}

// The offsets are as precise as floats allow, however far both are from the origin.
WIDE_INLINE Offsets offsets_from_disc(const TargetLanes *targets, const SourceDisc *disc) {
    return (Offsets){(targets->center.x - disc->x) + (targets->rest.x - disc->x_rest),
                     (targets->center.y - disc->y) + (targets->rest.y - disc->y_rest)};
}

WIDE_INLINE Wide offsets_square(Offsets offsets) {
    return offsets.x * offsets.x + offsets.y * offsets.y;
}

WIDE_INLINE Vector inward_at(const SeparationLanes *separation, int lane) {
    Vector away = {separation->away.x[lane], separation->away.y[lane]};
    return vector_scale(away, -1 / (separation->length[lane] + DBL_MIN));
}

WIDE_INLINE void column_add(float *column, const TargetLanes *targets, Wide values) {
    Wide sum = column_load(column, targets->first) + wide_keep(targets->is_in_batch, values);
    __builtin_memcpy(column + targets->first, &sum, sizeof sum);
}

// Several near sources together are held to the stiffness that one may have.
WIDE_INLINE void sums_store(const TargetBatch *batch, Law law, const TargetLanes *targets,
                            const SumLanes *sums) {
    const TargetColumns *columns = &batch->columns;
    Offsets acceleration = sums->acceleration;
    if (law.kind == FORCE_ORBIT) {
        Wide share = law.most_stiffness /
                     wide_greater(wide_absolute(sums->stiffness), wide_all(law.most_stiffness));
        acceleration = (Offsets){acceleration.x * share, acceleration.y * share};
    }
    column_add(columns->acceleration_x, targets, acceleration.x);
    column_add(columns->acceleration_y, targets, acceleration.y);
    if (law.kind == FORCE_WIND) {
        column_add(columns->drag, targets, sums->drag);
    } else if (law.kind == FORCE_ATTRACT && law.repels) {
        column_add(columns->parting, targets, sums->parting);
    }
}

WIDE_INLINE void law_add(Law law, const SourceDisc *disc, const TargetLanes *targets,
                         const SeparationLanes *separation, SumLanes *sums) {
    WideMask is_other = targets->slot != disc->slot;
    if (law.kind == FORCE_WIND) {
        Wide rate = wide_keep(is_other & (separation->gap <= 0), wide_all(disc->strength));
        sums->acceleration.x += rate * disc->wind_x;
        sums->acceleration.y += rate * disc->wind_y;
        sums->drag += rate;
        return;
    }
    Wide pull = wide_keep(is_other, wide_all(disc->strength));
    Wide divisor = separation->length;
    if (law.kind == FORCE_ORBIT) { // The pull stops growing where the bodies touch.
        Wide distance = wide_greater(separation->length - wide_lesser(separation->gap, (Wide){0}),
                                     wide_all(disc->closest));
        divisor *= distance * distance;
    } else {
        pull *= wide_lesser(wide_positive(1 - separation->gap * law.inverse_range), wide_all(1));
    }
    if (law.kind == FORCE_ATTRACT && law.repels) {
        WideMask coincides =
            (targets->center.x == disc->pivot_x) & (targets->center.y == disc->pivot_y);
        sums->parting -= wide_keep(coincides, pull);
        pull = wide_keep(~coincides, pull);
    }
    pull = wide_keep(divisor > FLT_MIN, pull / divisor);
    if (law.kind == FORCE_ORBIT) {
        pull = wide_within(pull, wide_all(law.most_stiffness));
        sums->stiffness += pull;
    }
    sums->acceleration.x -= pull * separation->away.x;
    sums->acceleration.y -= pull * separation->away.y;
}
