// The rows of every other pair. The two points of a manifold are solved together, as a linear
// complementarity problem of 2 by 2, so that a body that lands flat stays flat.
#pragma once

#include "core/solver/solver_rows.h"

#include "core/base/wide_vector.h"

// A second point takes part in a bounce if it is within this share of the scale by then.
#define SIMULTANEOUS 1e-3F

// A warm start may move a body this many times the scale in a substep.
#define LONGEST_WARM_PUSH 4.0F

// The friction that manifolds_raise_friction gives is the least of three numbers: these multiples
// of the difference between the two gaps and of the overlap, as shares of the scale, and a
// constant.
#define FRICTION_PER_TILT 16.0F
#define FRICTION_PER_DEPTH 4.0F
#define MOST_RAISED_FRICTION 0.05F

typedef struct {
    Wide values[2];
} Two;

typedef struct {
    RowBatch row;
    Two normals;
    Two gaps;
    Two levers_a; // of each point's normal impulse
    Two levers_b;
    Wide coupling[3]; // the effective inverse masses of the two points, and the term between them
    Wide tangent_lever_a;
    Wide tangent_lever_b;
    Wide tangent_mass;
    Wide curvature;
    Wide hit_point;
    // The rest is the PackedManifold.
    Wide offset_x;
    Wide offset_y;
    WideRecords anchors;
    WideRecords face;    // its normal, and its two ends
    WideRecords lengths; // the height, the standoff, the second gap and the radius
    Wide flow_speed;
    Wide sweep_speed;
    Wide side;
    bool has_ends;      // Some lane has a face that ends, or a circle.
    bool has_curvature; // in some lane
} ManifoldBatch;

// How the bodies have moved since the rows were made.
typedef struct {
    WideVector shift;     // of the incident body, relative to the reference body
    WideVector turned[2]; // This much the incident body's rotation has added to each anchor.
    WideVector tilt;      // This much the reference body's rotation has added to the face's normal.
} Displacement;

WIDE_INLINE WideVector turn_of(WideRecords move, Wide x, Wide y) {
    return (WideVector){move.z * x - move.w * y, move.w * x + move.z * y};
}

WIDE_INLINE Displacement displacement_of(const ManifoldBatch *batch, const Velocities *moves) {
    const WideRecords *anchors = &batch->anchors;
    return (Displacement){
        {moves->a.x - moves->b.x, moves->a.y - moves->b.y},
        {turn_of(moves->a, anchors->x, anchors->y), turn_of(moves->a, anchors->z, anchors->w)},
        turn_of(moves->b, batch->face.x, batch->face.y)};
}

WIDE_INLINE void set_levers(ManifoldBatch *batch, const Displacement *moved) {
    const RowBatch *row = &batch->row;
    const WideVector normal = {row->normal_x, row->normal_y};
    const WideVector offset = {batch->offset_x + moved->shift.x, batch->offset_y + moved->shift.y};
    const WideVector arms[] = {
        {batch->anchors.x + moved->turned[0].x, batch->anchors.y + moved->turned[0].y},
        {batch->anchors.z + moved->turned[1].x, batch->anchors.w + moved->turned[1].y}};
    Wide between = wide_cross(offset, normal);
    Wide *of_a = batch->levers_a.values;
    Wide *of_b = batch->levers_b.values;
    for (int point = 0; point < 2; point++) {
        of_a[point] = wide_cross(arms[point], normal);
        of_b[point] = of_a[point] + between;
        batch->coupling[point] =
            1 + row->turn_a * of_a[point] * of_a[point] + row->turn_b * of_b[point] * of_b[point];
    }
    batch->coupling[2] = 1 + row->turn_a * of_a[0] * of_a[1] + row->turn_b * of_b[0] * of_b[1];
    // Friction acts at the nearer point.
    Wide lower =
        wide_lesser(batch->gaps.values[1] - batch->gaps.values[0], (Wide){0}) - batch->lengths.w;
    Wide lever_a = wide_dot(arms[0], normal) + lower;
    Wide lever_b = lever_a + wide_dot(offset, normal);
    batch->tangent_lever_a = lever_a;
    batch->tangent_lever_b = lever_b;
    batch->tangent_mass =
        1 / (1 + row->turn_a * lever_a * lever_a + row->turn_b * lever_b * lever_b);
}

// Measures the first anchor from the end of the face, where it is beyond that, or from a circle.
WIDE_INLINE Wide round_distance(ManifoldBatch *batch, const Displacement *moved, Wide height) {
    const WideRecords *face = &batch->face;
    RowBatch *row = &batch->row;
    WideVector normal = {row->normal_x, row->normal_y};
    Wide along = wide_cross(normal, wide_sum(moved->shift, moved->turned[0])) +
                 wide_cross(moved->tilt, (WideVector){batch->offset_x + batch->anchors.x,
                                                      batch->offset_y + batch->anchors.y});
    Wide beyond = along - wide_lesser(wide_greater(along, face->z), face->w);
    WideMask is_round = (beyond != 0) | (face->z == face->w);
    Wide round = wide_signed(wide_sqrt(height * height + beyond * beyond + TINY), batch->side);
    batch->has_curvature = wide_any(is_round);
    batch->curvature = wide_keep(is_round, 1 / round);
    row->normal_x =
        wide_select(is_round, (height * normal.x - beyond * normal.y) * batch->curvature, normal.x);
    row->normal_y =
        wide_select(is_round, (height * normal.y + beyond * normal.x) * batch->curvature, normal.y);
    return wide_select(is_round, round, height);
}

// The heights over the face are found from their changes, which keeps them precise on a large wall.
WIDE_INLINE void set_gaps(const SolverData *data, ManifoldBatch *batch, const Displacement *moved) {
    const WideRecords *anchors = &batch->anchors;
    WideVector normal = {batch->face.x + moved->tilt.x, batch->face.y + moved->tilt.y};
    Wide rise = wide_dot(normal, moved->shift) +
                (wide_dot(moved->tilt, (WideVector){batch->offset_x, batch->offset_y}) -
                 batch->sweep_speed * data->elapsed);
    Wide height =
        batch->lengths.x + (rise + (wide_dot(normal, moved->turned[0]) +
                                    wide_dot(moved->tilt, (WideVector){anchors->x, anchors->y})));
    batch->gaps.values[1] =
        batch->lengths.z + (rise + (wide_dot(normal, moved->turned[1]) +
                                    wide_dot(moved->tilt, (WideVector){anchors->z, anchors->w})));
    batch->row.normal_x = normal.x;
    batch->row.normal_y = normal.y;
    batch->gaps.values[0] =
        (batch->has_ends ? round_distance(batch, moved, height) : height) - batch->lengths.y;
}

WIDE_INLINE void manifolds_measure(const SolverData *data, ManifoldBatch *batches, int count,
                                   const Velocities *moves) {
    Displacement moved[2];
    FOR_BATCHES(index, batches, count) {
        moved[index] = displacement_of(&batches[index], &moves[index]);
        set_gaps(data, &batches[index], &moved[index]);
    }
    FOR_BATCHES(index, batches, count) {
        set_levers(&batches[index], &moved[index]);
    }
}

WIDE_INLINE void manifolds_prepare(const SolverData *data, ManifoldBatch *batch,
                                   const RowInput *const *rows) {
    RowBatch *row = &batch->row;
    WideRecords head = WIDE_FETCH(rows, RowInput, offset);
    int32_t places[WIDTH];
    __builtin_memcpy(places, &head.x, sizeof places);
    WideRecords lengths = WIDE_GATHER(data->manifolds, height, places);
    WideRecords offset = WIDE_GATHER(data->manifolds, offset, places);
    WideRecords flow = WIDE_GATHER(data->manifolds, flow_speed, places);
    Velocities properties = prepare_row(data, row, head, WIDE_FETCH(rows, RowInput, material));
    scale_row(row, &properties, flow.z);
    WideRecords warm = WIDE_FETCH(rows, RowInput, warm);
    Wide per_force = data->substep * (properties.a.x + properties.b.x);
    batch->normals = (Two){{warm.x * per_force, warm.y * per_force}};
    row->tangent = warm.z * per_force;
    row->rolling = wide_keep(row->rolling_friction > 0, warm.w * per_force);
    batch->offset_x = offset.x;
    batch->offset_y = offset.y;
    batch->anchors = WIDE_GATHER(data->manifolds, anchors, places);
    batch->face = WIDE_GATHER(data->manifolds, face_normal, places);
    batch->lengths = (WideRecords){lengths.x, lengths.y - head.y, lengths.w + head.y, offset.z};
    batch->flow_speed = flow.x;
    batch->sweep_speed = flow.y;
    batch->side = offset.w;
    batch->hit_point = batch->curvature = (Wide){0};
    batch->has_ends = wide_any(batch->face.w - batch->face.z < INFINITY);
    batch->has_curvature = false;
    manifolds_measure(data, batch, 1, &(Velocities){0});
}

// Two faces that are pressed together lie at a slight angle, and both points have the normal of
// only one of them. That error is a sideways force which no energy accounts for, and a heap with no
// friction would rattle for ever. So the pair gets enough friction to outweigh it. Faces that lie
// level get none, and an elastic pair is left to the balance of energy.
WIDE_INLINE void manifolds_raise_friction(ManifoldBatch *batch) {
    RowBatch *row = &batch->row;
    const Wide *gaps = batch->gaps.values;
    Wide tilt = wide_absolute(gaps[0] - gaps[1]);
    Wide depth = -wide_lesser(gaps[0], gaps[1]);
    Wide least = wide_lesser(FRICTION_PER_TILT * tilt, FRICTION_PER_DEPTH * depth) / row->scale;
    WideMask is_raised = (tilt < row->scale) & (row->restitution < 1);
    row->friction = wide_greater(
        row->friction, wide_keep(is_raised, wide_lesser(least, wide_all(MOST_RAISED_FRICTION))));
}

// The sums here and below are grouped so that few operations have to wait for the velocities.
WIDE_INLINE Two closings_of(const ManifoldBatch *batch, const Velocities *both, Wide added) {
    Wide linear = closing_of(&batch->row, both);
    const Wide *of_a = batch->levers_a.values;
    const Wide *of_b = batch->levers_b.values;
    linear += added;
    return (Two){{linear + (both->b.z * of_b[0] - both->a.z * of_a[0]),
                  linear + (both->b.z * of_b[1] - both->a.z * of_a[1])}};
}

WIDE_INLINE Wide manifolds_slip(const ManifoldBatch *batch, const Velocities *both) {
    return (passing_of(&batch->row, both) - batch->row.belt_speed) +
           (both->a.z * batch->tangent_lever_a - both->b.z * batch->tangent_lever_b);
}

// How much less the gap closes in a substep because the first anchor passes round a curve, as a
// speed. Without it a ball would trip over a corner that it clears, and slow down in a ring.
WIDE_INLINE Wide curve_clearance(const SolverData *data, const ManifoldBatch *batch,
                                 const Velocities *both) {
    Wide passing = passing_of(&batch->row, both) +
                   both->a.z * (batch->tangent_lever_a + batch->lengths.w) -
                   both->b.z * (batch->tangent_lever_b + batch->lengths.w -
                                (batch->gaps.values[0] + batch->lengths.y));
    Wide radius = wide_absolute(batch->lengths.y);
    Wide passed = wide_lesser(wide_absolute(passing) * data->substep, radius);
    Wide clearance =
        passed * passed / (radius + wide_sqrt(radius * radius - passed * passed) + TINY);
    return wide_keep(batch->curvature != 0, clearance * batch->side * data->rate);
}

// Finds the impulses, neither negative, that remove the closing speeds `wanted` or leave less. Only
// the points that are `active` get one. No division waits for the speeds.
WIDE_INLINE Two solve_two(const ManifoldBatch *batch, Two wanted, Two compliances,
                          const WideMask active[2]) {
    Wide first = batch->coupling[0] * (1 + compliances.values[0]);
    Wide second = batch->coupling[1] * (1 + compliances.values[1]);
    Wide between = batch->coupling[2];
    // The small term keeps the determinant positive for bodies that cannot turn.
    Wide per_both = 1 / wide_greater(first * second - between * between, 1e-5F * first * second);
    Wide per_first = wide_keep(active[0], 1 / first);
    Wide per_second = wide_keep(active[1], 1 / second);
    Wide guess = wide_positive(first * wanted.values[1] - between * wanted.values[0]);
    guess *= wide_keep(active[1], between * per_both);
    Wide at_first = wide_positive((wanted.values[0] - guess) * per_first);
    return (Two){{at_first, wide_positive((wanted.values[1] - between * at_first) * per_second)}};
}

#define BOTH_POINTS ((WideMask[]){~(WideMask){0}, ~(WideMask){0}})

WIDE_INLINE void turn_apart(const ManifoldBatch *batch, Velocities *both, Two normals) {
    const Wide *of_a = batch->levers_a.values;
    const Wide *of_b = batch->levers_b.values;
    apply_torques(&batch->row, both, normals.values[0] * of_a[0] + normals.values[1] * of_a[1],
                  normals.values[0] * of_b[0] + normals.values[1] * of_b[1]);
}

// With turn_apart, this applies the normal impulses. Their linear part cannot change the slip, so
// it waits for the friction.
WIDE_INLINE void push_and_rub(const ManifoldBatch *batch, Velocities *both, Two normals,
                              Wide tangent) {
    apply_along(&batch->row, both, normals.values[0] + normals.values[1], tangent);
    apply_torques(&batch->row, both, tangent * batch->tangent_lever_a,
                  tangent * batch->tangent_lever_b);
}

WIDE_INLINE void record_manifold_hit(const SolverData *data, ManifoldBatch *batch, WideMask is_hit,
                                     WideMask is_second, Two closings, Wide time, Wide impulse,
                                     Wide slip) {
    Wide speed = wide_select(is_second, closings.values[1], closings.values[0]);
    WideMask is_hardest = record_hit(data, &batch->row, is_hit, speed, time, impulse, slip);
    batch->hit_point = wide_select(is_hardest, wide_keep(is_second, wide_all(1)), batch->hit_point);
}

// On a curve the normal turns before the hit, so a copy of the batch is measured at that time.
WIDE_INLINE void measure_later(const SolverData *data, const ManifoldBatch *batch,
                               const Velocities *both, const Velocities *pseudo, Wide time,
                               ManifoldBatch *later) {
    Velocities moves = gather_both(data->bodies.moves, &batch->row);
    moves.a.x += (both->a.x + pseudo->a.x) * time;
    moves.a.y += (both->a.y + pseudo->a.y) * time;
    moves.b.x += (both->b.x + pseudo->b.x) * time;
    moves.b.y += (both->b.y + pseudo->b.y) * time;
    *later = *batch;
    manifolds_measure(data, later, 1, &moves);
}

// Applies the impulses of a bounce at the points that touch, and returns their sum.
WIDE_INLINE Wide rebound(const ManifoldBatch *batch, Velocities *both, Two closings,
                         const WideMask touch[2]) {
    Two normals = solve_two(batch, closings, (Two){0}, touch);
    normals.values[0] *= 1 + batch->row.restitution;
    normals.values[1] *= 1 + batch->row.restitution;
    Wide impulse = normals.values[0] + normals.values[1];
    turn_apart(batch, both, normals);
    push_and_rub(batch, both, normals,
                 wide_within(-manifolds_slip(batch, both) * batch->tangent_mass,
                             batch->row.friction * impulse));
    return impulse;
}

// Returns whether any row bounced. Only a wall's pseudo-velocity can close a wide gap.
WIDE_INLINE bool manifolds_bounce(const SolverData *data, ManifoldBatch *batch, bool at_wall) {
    RowBatch *row = &batch->row;
    Velocities before = gather_both(data->bodies.velocities, row);
    Two closings = closings_of(batch, &before, batch->flow_speed);
    Wide load = batch->normals.values[0] + batch->normals.values[1];
    WideMask are_fast[] = {would_bounce(data, row, closings.values[0], load),
                           would_bounce(data, row, closings.values[1], load)};
    for (int point = 0; point < 2 && !at_wall; point++) {
        are_fast[point] &=
            batch->gaps.values[point] < closings.values[point] * (1.5F * data->substep);
    }
    if (!wide_any(are_fast[0] | are_fast[1])) {
        return false;
    }
    Velocities pseudo = gather_both(data->bodies.pseudo_velocities, row);
    Two shifts = closings_of(batch, &pseudo, batch->sweep_speed - batch->flow_speed);
    if (batch->has_curvature) {
        shifts.values[0] -= curve_clearance(data, batch, &before);
    }
    Wide rates[2];
    Wide times[2];
    for (int point = 0; point < 2; point++) {
        rates[point] = closings.values[point] + shifts.values[point];
        are_fast[point] &= batch->gaps.values[point] < wide_positive(rates[point]) * data->substep;
        times[point] =
            wide_select(are_fast[point], arrival_time(batch->gaps.values[point], rates[point]),
                        wide_all(FLT_MAX));
    }
    WideMask is_hit = are_fast[0] | are_fast[1];
    if (!wide_any(is_hit)) {
        return false;
    }
    Wide arrival = wide_keep(is_hit, wide_lesser(times[0], times[1]));
    Wide time = wide_positive(arrival);
    WideMask touch[2];
    for (int point = 0; point < 2; point++) {
        touch[point] =
            is_hit & (batch->gaps.values[point] - rates[point] * time < SIMULTANEOUS * row->scale);
    }
    const ManifoldBatch *at_hit = batch;
    ManifoldBatch turned;
    if (wide_any(is_hit & (batch->curvature != 0))) {
        measure_later(data, batch, &before, &pseudo, wide_keep(batch->curvature != 0, time),
                      &turned);
        at_hit = &turned;
        closings = closings_of(at_hit, &before, batch->flow_speed);
        touch[0] &= would_bounce(data, row, closings.values[0], load) | (batch->curvature == 0);
    }
    is_hit &= touch[0] | touch[1];
    Velocities after = before;
    Wide impulse = rebound(at_hit, &after, closings, touch);
    take_back(data, &pseudo, &before, &after, time);
    scatter_both(data->bodies.velocities, row, &after);
    scatter_both(data->bodies.pseudo_velocities, row, &pseudo);
    record_manifold_hit(data, batch, is_hit, times[1] < times[0], closings, arrival, impulse,
                        manifolds_slip(at_hit, &before));
    return wide_any(is_hit);
}

// Passes on the pseudo-velocity that would close the gap.
WIDE_INLINE void manifolds_displace(const SolverData *data, const ManifoldBatch *batch) {
    Velocities both = gather_both(data->bodies.velocities, &batch->row);
    Velocities pseudo = gather_both(data->bodies.pseudo_velocities, &batch->row);
    Two closings = closings_of(batch, &both, batch->flow_speed);
    Two wanted = closings_of(batch, &pseudo, batch->sweep_speed - batch->flow_speed);
    for (int point = 0; point < 2; point++) {
        wanted.values[point] -=
            room_for_displacement(data, batch->gaps.values[point], closings.values[point]);
    }
    Two normals = solve_two(batch, wanted, (Two){0}, BOTH_POINTS);
    turn_apart(batch, &pseudo, normals);
    push_and_rub(batch, &pseudo, normals, (Wide){0});
    scatter_both(data->bodies.pseudo_velocities, &batch->row, &pseudo);
}

// A very large impulse was that of a hit, or was found for a far greater mass. It is dropped: with
// other levers it would not cancel out, and the next would be larger still.
WIDE_INLINE void manifolds_warm_start(const SolverData *data, ManifoldBatch *batch) {
    RowBatch *row = &batch->row;
    Wide *normals = batch->normals.values;
    WideMask is_load = normals[0] + normals[1] < LONGEST_WARM_PUSH * data->rate * row->scale;
    batch->normals = (Two){{wide_keep(is_load, normals[0]), wide_keep(is_load, normals[1])}};
    row->tangent = wide_keep(is_load, row->tangent);
    row->rolling = wide_keep(is_load, row->rolling);
    Velocities both = gather_both(data->bodies.velocities, row);
    turn_apart(batch, &both, batch->normals);
    push_and_rub(batch, &both, batch->normals, row->tangent);
    if (row->has_rolling) {
        apply_torques(row, &both, row->rolling, row->rolling);
    }
    scatter_both(data->bodies.velocities, row, &both);
}

// How much the impulses that the points already have take from their closing speeds.
WIDE_INLINE Two held_back(const ManifoldBatch *batch) {
    const Wide *normals = batch->normals.values;
    return (Two){{batch->coupling[0] * normals[0] + batch->coupling[2] * normals[1],
                  batch->coupling[2] * normals[0] + batch->coupling[1] * normals[1]}};
}

// Takes new normal impulses, and solves the friction that they allow.
WIDE_INLINE void manifolds_apply(const SolverData *data, ManifoldBatch *batches, int count,
                                 Velocities both[2], const Two normals[2]) {
    Two changes[2];
    Wide loads[2];
    Wide tangents[2];
    FOR_BATCHES(index, batches, count) {
        ManifoldBatch *batch = &batches[index];
        changes[index] = (Two){{normals[index].values[0] - batch->normals.values[0],
                                normals[index].values[1] - batch->normals.values[1]}};
        turn_apart(batch, &both[index], changes[index]);
        batch->normals = normals[index];
        loads[index] = normals[index].values[0] + normals[index].values[1];
        batch->row.has_impulse = wide_any(loads[index] > 0);
    }
    FOR_BATCHES(index, batches, count) {
        resist_rolling(&batches[index].row, &both[index], loads[index]);
    }
    FOR_BATCHES(index, batches, count) {
        const ManifoldBatch *batch = &batches[index];
        Wide slip = manifolds_slip(batch, &both[index]);
        tangents[index] = wide_within(batch->row.tangent - slip * batch->tangent_mass,
                                      batch->row.friction * loads[index]);
    }
    FOR_BATCHES(index, batches, count) {
        ManifoldBatch *batch = &batches[index];
        push_and_rub(batch, &both[index], changes[index], tangents[index] - batch->row.tangent);
        batch->row.tangent = tangents[index];
    }
    FOR_BATCHES(index, batches, count) {
        scatter_both(data->bodies.velocities, &batches[index].row, &both[index]);
    }
}

// How much faster the gaps close than the surfaces do.
WIDE_INLINE Two pseudo_closings_of(const SolverData *data, const ManifoldBatch *batch) {
    Wide flow = batch->sweep_speed - batch->flow_speed;
    if (!data->has_pseudo_velocities) {
        return (Two){{flow, flow}};
    }
    Velocities pseudo = gather_both(data->bodies.pseudo_velocities, &batch->row);
    return closings_of(batch, &pseudo, flow);
}

// This stands in for manifolds_measure in a substep that keeps the Jacobians.
WIDE_INLINE void manifolds_advance_gaps(const SolverData *data, ManifoldBatch *batch) {
    Velocities both = gather_both(data->bodies.velocities, &batch->row);
    Two closings = closings_of(batch, &both, (Wide){0});
    if (data->has_pseudo_velocities) {
        Two shifts = pseudo_closings_of(data, batch);
        closings.values[0] += shifts.values[0];
        closings.values[1] += shifts.values[1];
    }
    batch->gaps.values[0] -= closings.values[0] * data->substep;
    batch->gaps.values[1] -= closings.values[1] * data->substep;
}

// What the solver asks of a batch's points in one substep.
typedef struct {
    Two closings;
    Two wanted; // The impulses should remove these speeds.
    Two compliances;
} Demand;

// Also adds to the rows that may bounce in the next substep.
WIDE_INLINE Demand demand_of(const SolverData *data, const ManifoldBatch *batch,
                             const Velocities *both, Softness softness, bool at_wall,
                             WideMask *are_coming) {
    const RowBatch *row = &batch->row;
    Demand demand = {closings_of(batch, both, batch->flow_speed), held_back(batch), {{{0}}}};
    Wide *wanted = demand.wanted.values;
    Wide load = batch->normals.values[0] + batch->normals.values[1];
    for (int point = 0; point < 2; point++) {
        Wide closing = demand.closings.values[point];
        Wide gap = batch->gaps.values[point];
        WideMask is_late =
            (batch->normals.values[point] == 0) & would_bounce(data, row, closing, load);
        *are_coming |= is_coming(data, is_late, gap, closing);
        demand.compliances.values[point] = wide_keep(gap <= 0, wide_all(softness.compliance));
        wanted[point] += closing;
        wanted[point] -= allowed_closing(data, row, softness,
                                         at_wall ? gap : gap_unless_late(row, gap, is_late));
    }
    if (at_wall || data->has_pseudo_velocities) {
        Two shifts = pseudo_closings_of(data, batch);
        wanted[0] += shifts.values[0] * (1 + demand.compliances.values[0]);
        wanted[1] += shifts.values[1] * (1 + demand.compliances.values[1]);
    }
    if (batch->has_curvature) {
        wanted[0] -= curve_clearance(data, batch, both);
    }
    return demand;
}

// A point that is closing and gets its first impulse has been hit.
WIDE_INLINE void record_arrivals(const SolverData *data, ManifoldBatch *batch,
                                 const Velocities *both, Two closings, Two normals) {
    WideMask are_new[2];
    for (int point = 0; point < 2; point++) {
        are_new[point] = (batch->normals.values[point] == 0) &
                         (closings.values[point] > batch->row.least_speed) &
                         (normals.values[point] > 0);
    }
    if (!RARELY(wide_any(are_new[0] | are_new[1]))) {
        return;
    }
    WideMask is_second = are_new[1] & ~(are_new[0] & (closings.values[0] > closings.values[1]));
    Wide time = arrival_time(wide_select(is_second, batch->gaps.values[1], batch->gaps.values[0]),
                             wide_select(is_second, closings.values[1], closings.values[0]));
    Two stopping = solve_two(batch, closings, (Two){0}, are_new);
    record_manifold_hit(data, batch, are_new[0] | are_new[1], is_second, closings, time,
                        stopping.values[0] + stopping.values[1], manifolds_slip(batch, both));
}

WIDE_INLINE void manifolds_solve(const SolverData *data, ManifoldBatch *batches, int count,
                                 Softness softness, bool at_wall, WideMask *are_coming) {
    Velocities both[2];
    Demand demands[2];
    Two normals[2];
    FOR_BATCHES(index, batches, count) {
        both[index] = gather_both(data->bodies.velocities, &batches[index].row);
        demands[index] =
            demand_of(data, &batches[index], &both[index], softness, at_wall, are_coming);
    }
    if (count == 1 && !batches->row.has_impulse &&
        !wide_any((demands->wanted.values[0] > 0) | (demands->wanted.values[1] > 0))) {
        return;
    }
    FOR_BATCHES(index, batches, count) {
        normals[index] = solve_two(&batches[index], demands[index].wanted,
                                   demands[index].compliances, BOTH_POINTS);
    }
    FOR_BATCHES(index, batches, count) {
        record_arrivals(data, &batches[index], &both[index], demands[index].closings,
                        normals[index]);
    }
    manifolds_apply(data, batches, count, both, normals);
}

// The speeds that the impulses should remove when no overlap is pushed apart.
WIDE_INLINE Two relaxed_demand(const SolverData *data, const ManifoldBatch *batch,
                               const Velocities *both) {
    Two closings = closings_of(batch, both, batch->flow_speed);
    Two wanted = held_back(batch);
    for (int point = 0; point < 2; point++) {
        wanted.values[point] -= wide_positive(batch->gaps.values[point]) * data->rate;
        wanted.values[point] += closings.values[point];
    }
    // A ball that has just left a corner keeps its impulse. Taking it back along the new normal
    // would slow the ball down.
    if (batch->has_curvature) {
        Wide kept = batch->coupling[0] * batch->normals.values[0];
        WideMask has_left = (batch->curvature > 0) & (batch->gaps.values[0] > 0) & (kept > 0);
        wanted.values[0] =
            wide_select(has_left, wide_greater(wanted.values[0], kept), wanted.values[0]);
    }
    return wanted;
}

WIDE_INLINE void manifolds_relax(const SolverData *data, ManifoldBatch *batches, int count) {
    Velocities both[2];
    Two wanted[2];
    Two normals[2];
    FOR_BATCHES(index, batches, count) {
        both[index] = gather_both(data->bodies.velocities, &batches[index].row);
        wanted[index] = relaxed_demand(data, &batches[index], &both[index]);
    }
    FOR_BATCHES(index, batches, count) {
        ManifoldBatch *batch = &batches[index];
        WideMask are_loaded[] = {batch->normals.values[0] > 0, batch->normals.values[1] > 0};
        normals[index] = solve_two(batch, wanted[index], (Two){0}, are_loaded);
        batch->row.total += normals[index].values[0] + normals[index].values[1];
    }
    manifolds_apply(data, batches, count, both, normals);
}

WIDE_INLINE void manifolds_finish(const SolverData *data, ManifoldBatch *batch, RowOutput *rows) {
    RowBatch *row = &batch->row;
    const Wide *normals = batch->normals.values;
    finish_rows(data, row, rows, (WideRecords){normals[0], normals[1], row->tangent, row->rolling},
                batch->gaps.values, batch->hit_point);
}
