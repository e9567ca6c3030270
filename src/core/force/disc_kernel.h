// Adds the forces of a list of sources to a batch of targets. Every pair is measured as two discs,
// and a near pair of other shapes is then measured again on its own.
#pragma once

#include "core/force/force_law.h"

typedef struct {
    const ForceJob *job;
    const SourceDisc *const *discs;
    size_t count;
    float near_gap;
    Seams seams;
    TargetBatch batch;
} DiscList;

WIDE_INLINE Offsets shortest_offsets(const DiscList *list, const TargetLanes *targets,
                                     const SourceDisc *disc) {
    Offsets offsets = offsets_from_disc(targets, disc);
    return lanes_shortest(list->seams, offsets.x, offsets.y);
}

// Returns one bit for each lane.
WIDE_INLINE unsigned near_lanes(const DiscList *list, const TargetLanes *targets,
                                const SourceDisc *disc, Offsets offsets) {
    Wide reach = targets->radius + (disc->bound + list->near_gap);
    return wide_bits((offsets_square(offsets) <= reach * reach) & targets->is_in_batch &
                     (targets->slot != disc->slot));
}

static inline size_t kernel_count_near(const ForceJob *job, const SourceDisc *const *discs,
                                       size_t count, float near_gap) {
    DiscList list = {job, discs, count, near_gap, seams_from(job->space), batch_of(job)};
    size_t near = 0;
    for (size_t first = list.batch.first; first < list.batch.end; first += WIDTH) {
        TargetLanes targets = targets_load(&list.batch, first);
        for (size_t index = 0; index < count; index++) {
            const SourceDisc *disc = discs[index];
            unsigned lanes =
                near_lanes(&list, &targets, disc, shortest_offsets(&list, &targets, disc));
            near += disc->is_inexact ? (size_t)__builtin_popcount(lanes) : 0;
        }
    }
    return near;
}

static inline void measure_again(const ForceJob *job, const SourceDisc *disc, size_t first,
                                 unsigned lanes, SeparationLanes *separation) {
    for (; lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        size_t place = first + (size_t)lane;
        Separation exact = force_source_measure(
            disc->source, job->torus, force_target_at(job->targets, place)->center,
            job->force->range + job->targets->columns.radius[place]);
        if (job->force->kind == FORCE_ATTRACT) {
            separation->away.x[lane] = (float)exact.normal.x;
            separation->away.y[lane] = (float)exact.normal.y;
            separation->length[lane] = 1;
        }
        if (job->force->kind != FORCE_WIND) {
            exact.gap -= force_target_extent(job->targets, place, inward_at(separation, lane));
        }
        separation->gap[lane] = (float)exact.gap;
    }
}

WIDE_INLINE void add_discs_to_lanes(const DiscList *list, Law law, bool has_near, size_t first) {
    TargetLanes targets = targets_load(&list->batch, first);
    Wide extent = law.kind == FORCE_WIND ? (Wide){0} : targets.radius;
    SumLanes sums = {0};
    for (size_t index = 0; index < list->count; index++) {
        const SourceDisc *disc = list->discs[index];
        Offsets offsets = shortest_offsets(list, &targets, disc);
        Wide distance = wide_sqrt(offsets_square(offsets));
        SeparationLanes separation = {offsets, distance, distance - disc->radius - extent};
        unsigned near =
            has_near && disc->is_inexact ? near_lanes(list, &targets, disc, offsets) : 0;
        if (near != 0) {
            SeparationLanes exact = separation; // Only this copy has to be in memory.
            measure_again(list->job, disc, first, near, &exact);
            separation = exact;
        }
        law_add(law, disc, &targets, &separation, &sums);
    }
    sums_store(&list->batch, law, &targets, &sums);
}

// The two usual cases are compiled apart, which takes the branches out of their loops.
static inline void kernel_add_discs(const ForceJob *job, const SourceDisc *const *discs,
                                    size_t count, float near_gap) {
    DiscList list = {job, discs, count, near_gap, seams_from(job->space), batch_of(job)};
    Law law = law_of(job);
    for (size_t first = list.batch.first; first < list.batch.end; first += WIDTH) {
        if (near_gap >= 0 || law.kind == FORCE_WIND) {
            add_discs_to_lanes(&list, law, near_gap >= 0, first);
        } else if (law.kind == FORCE_ORBIT) {
            add_discs_to_lanes(&list, law, false, first);
        } else {
            add_discs_to_lanes(&list, (Law){FORCE_ATTRACT, law.repels, law.inverse_range, 0}, false,
                               first);
        }
    }
}
