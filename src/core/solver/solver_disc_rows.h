// The rows of two free discs. Their normal and tangent do not affect each other.
#pragma once

#include "core/solver/solver_rows.h"

typedef struct {
    RowBatch row;
    Wide normal;
    Wide gap;
    Wide radius_a;
    Wide radius_b;
    Wide tangent_mass;
    Wide offset_x;
    Wide offset_y;
    Wide standoff; // the distance at which the gap counts as 0
} DiscBatch;

WIDE_INLINE void discs_measure(DiscBatch *batch, Wide x, Wide y) {
    Wide distance = wide_sqrt(x * x + y * y + TINY);
    Wide inverse = 1 / distance;
    batch->row.normal_x = x * inverse;
    batch->row.normal_y = y * inverse;
    batch->gap = distance - batch->standoff;
}

WIDE_INLINE void discs_prepare(const SolverData *data, DiscBatch *batch,
                               const RowInput *const *rows) {
    RowBatch *row = &batch->row;
    WideRecords head = WIDE_FETCH(rows, RowInput, offset);
    WideRecords warm = WIDE_FETCH(rows, RowInput, warm);
    Velocities properties = prepare_row(data, row, head, WIDE_FETCH(rows, RowInput, material));
    batch->radius_a = properties.a.z;
    batch->radius_b = properties.b.z;
    scale_row(row, &properties, wide_lesser(batch->radius_a, batch->radius_b));
    Wide per_force = data->substep * (properties.a.x + properties.b.x);
    batch->normal = warm.x * per_force;
    row->tangent = warm.z * per_force;
    row->rolling = wide_keep(row->rolling_friction > 0, warm.w * per_force);
    batch->tangent_mass = 1 / (1 + row->turn_a * batch->radius_a * batch->radius_a +
                               row->turn_b * batch->radius_b * batch->radius_b);
    batch->offset_x = head.x;
    batch->offset_y = head.y;
    batch->standoff = batch->radius_a + batch->radius_b - warm.y;
    discs_measure(batch, head.x, head.y);
}

WIDE_INLINE Wide discs_slip(const DiscBatch *batch, const Velocities *both, Wide passing) {
    return passing - both->a.z * batch->radius_a - both->b.z * batch->radius_b -
           batch->row.belt_speed;
}

WIDE_INLINE void discs_rub(const DiscBatch *batch, Velocities *both, Wide tangent, Wide rolling) {
    apply_torques(&batch->row, both, rolling - tangent * batch->radius_a,
                  rolling + tangent * batch->radius_b);
}

// Finds the moment of each hit in closed form. Returns whether any row bounced.
WIDE_INLINE bool discs_bounce(const SolverData *data, DiscBatch *batch) {
    RowBatch *row = &batch->row;
    Velocities before = gather_both(data->bodies.velocities, row);
    Wide closing = closing_of(row, &before);
    WideMask is_hit =
        would_bounce(data, row, closing, batch->normal) & (batch->gap < closing * data->substep);
    if (!wide_any(is_hit)) {
        return false;
    }
    Velocities pseudo = gather_both(data->bodies.pseudo_velocities, row);
    Wide distance = batch->gap + batch->standoff;
    Wide x = row->normal_x * distance + (pseudo.a.x - pseudo.b.x) * data->substep;
    Wide y = row->normal_y * distance + (pseudo.a.y - pseudo.b.y) * data->substep;
    Wide speed_x = before.a.x - before.b.x;
    Wide speed_y = before.a.y - before.b.y;
    Wide approach = -(x * speed_x + y * speed_y);
    Wide square = x * x + y * y;
    Wide excess = square - batch->standoff * batch->standoff;
    Wide inverse = 1 / wide_sqrt(wide_lesser(square, batch->standoff * batch->standoff) + TINY);
    Wide discriminant = approach * approach - (speed_x * speed_x + speed_y * speed_y) * excess;
    is_hit &= (discriminant > 0) & (approach > 0);
    // Neither speed at the hit has to wait for its time.
    Wide root = wide_sqrt(wide_positive(discriminant));
    closing = wide_lesser(root, approach) * inverse;
    Wide slip = discs_slip(batch, &before, (speed_y * x - speed_x * y) * inverse);
    Wide arrival = wide_keep(is_hit, excess / (approach + root));
    Wide time = wide_positive(arrival);
    is_hit &= (excess < (approach + root) * data->substep) &
              would_bounce(data, row, closing, batch->normal);
    Wide normal = wide_keep(is_hit, (1 + row->restitution) * closing);
    Wide tangent = wide_within(-slip * batch->tangent_mass, row->friction * normal);
    x = x * inverse + speed_x * inverse * time;
    y = y * inverse + speed_y * inverse * time;
    Velocities after = before;
    apply_linear(row, &after, normal * x - tangent * y, normal * y + tangent * x);
    discs_rub(batch, &after, tangent, (Wide){0});
    take_back(data, &pseudo, &before, &after, wide_keep(is_hit, time));
    scatter_both(data->bodies.velocities, row, &after);
    scatter_both(data->bodies.pseudo_velocities, row, &pseudo);
    record_hit(data, row, is_hit, closing, arrival, normal, slip);
    return wide_any(is_hit);
}

// Passes on the pseudo-velocity that would close the gap.
WIDE_INLINE void discs_displace(const SolverData *data, const DiscBatch *batch) {
    const RowBatch *row = &batch->row;
    Velocities both = gather_both(data->bodies.velocities, row);
    Velocities pseudo = gather_both(data->bodies.pseudo_velocities, row);
    Wide room = room_for_displacement(data, batch->gap, closing_of(row, &both));
    apply_along(row, &pseudo, wide_positive(closing_of(row, &pseudo) - room), (Wide){0});
    scatter_both(data->bodies.pseudo_velocities, row, &pseudo);
}

WIDE_INLINE void discs_warm_start(const SolverData *data, DiscBatch *batch) {
    RowBatch *row = &batch->row;
    Velocities both = gather_both(data->bodies.velocities, row);
    apply_along(row, &both, batch->normal, row->tangent);
    discs_rub(batch, &both, row->tangent, row->rolling);
    scatter_both(data->bodies.velocities, row, &both);
}

// Takes new normal impulses, and solves the friction that they allow.
WIDE_INLINE void discs_apply(const SolverData *data, DiscBatch *batches, int count,
                             Velocities both[2], const Wide normals[2]) {
    Wide tangents[2];
    FOR_BATCHES(index, batches, count) {
        resist_rolling(&batches[index].row, &both[index], normals[index]);
    }
    FOR_BATCHES(index, batches, count) {
        const DiscBatch *batch = &batches[index];
        Wide slip = discs_slip(batch, &both[index], passing_of(&batch->row, &both[index]));
        tangents[index] = wide_within(batch->row.tangent - slip * batch->tangent_mass,
                                      batch->row.friction * normals[index]);
    }
    FOR_BATCHES(index, batches, count) {
        DiscBatch *batch = &batches[index];
        Wide change = tangents[index] - batch->row.tangent;
        apply_along(&batch->row, &both[index], normals[index] - batch->normal, change);
        apply_torques(&batch->row, &both[index], -change * batch->radius_a,
                      change * batch->radius_b);
        batch->normal = normals[index];
        batch->row.has_impulse = wide_any(normals[index] > 0);
        batch->row.tangent = tangents[index];
    }
    FOR_BATCHES(index, batches, count) {
        scatter_both(data->bodies.velocities, &batches[index].row, &both[index]);
    }
}

// Returns the new normal impulses, and adds to the rows that may bounce in the next substep.
WIDE_INLINE Wide discs_normal(const SolverData *data, const DiscBatch *batch, Softness softness,
                              Wide closing, WideMask *are_coming) {
    const RowBatch *row = &batch->row;
    Wide pseudo_closing = {0};
    if (data->has_pseudo_velocities) {
        Velocities pseudo = gather_both(data->bodies.pseudo_velocities, row);
        pseudo_closing = closing_of(row, &pseudo);
    }
    WideMask is_late = (batch->normal == 0) & (closing > row->bounce_speed);
    *are_coming |= is_coming(data, is_late, batch->gap, closing);
    Wide gap = gap_unless_late(row, batch->gap, is_late);
    Wide normal = wide_positive(closing + (batch->normal + pseudo_closing) -
                                allowed_closing(data, row, softness, gap));
    return normal * wide_select(gap <= 0, wide_all(1 / (1 + softness.compliance)), wide_all(1));
}

WIDE_INLINE void discs_solve(const SolverData *data, DiscBatch *batches, int count,
                             Softness softness, WideMask *are_coming) {
    Velocities both[2];
    Wide closings[2];
    Wide normals[2];
    FOR_BATCHES(index, batches, count) {
        both[index] = gather_both(data->bodies.velocities, &batches[index].row);
        closings[index] = closing_of(&batches[index].row, &both[index]);
        normals[index] = discs_normal(data, &batches[index], softness, closings[index], are_coming);
    }
    if (count == 1 && !batches->row.has_impulse && !wide_any(normals[0] > 0)) {
        return;
    }
    FOR_BATCHES(index, batches, count) {
        DiscBatch *batch = &batches[index];
        Wide closing = closings[index];
        WideMask arrives = (batch->normal == 0) & (normals[index] > 0) &
                           (closing > wide_greater(batch->row.least_speed, batch->row.hit_speed));
        if (wide_any(arrives)) {
            record_hit(data, &batch->row, arrives, closing, arrival_time(batch->gap, closing),
                       closing,
                       discs_slip(batch, &both[index], passing_of(&batch->row, &both[index])));
        }
    }
    discs_apply(data, batches, count, both, normals);
}

WIDE_INLINE void discs_relax(const SolverData *data, DiscBatch *batches, int count) {
    Velocities both[2];
    Wide normals[2];
    FOR_BATCHES(index, batches, count) {
        DiscBatch *batch = &batches[index];
        both[index] = gather_both(data->bodies.velocities, &batch->row);
        Wide excess =
            closing_of(&batch->row, &both[index]) - wide_positive(batch->gap) * data->rate;
        normals[index] = wide_keep(batch->normal > 0, wide_positive(batch->normal + excess));
        batch->row.total += normals[index];
    }
    discs_apply(data, batches, count, both, normals);
}

WIDE_INLINE void discs_finish(const SolverData *data, DiscBatch *batch, RowOutput *rows) {
    RowBatch *row = &batch->row;
    Wide gap = batch->gap + (batch->standoff - (batch->radius_a + batch->radius_b));
    finish_rows(data, row, rows, (WideRecords){batch->normal, {0}, row->tangent, row->rolling},
                (Wide[]){gap, gap}, (Wide){0});
}
