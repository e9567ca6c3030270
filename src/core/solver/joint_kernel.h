// The passes of the joint solver, for WIDTH joints at a time.
//
// The joints of each tree are solved exactly and in linear time, by eliminating them from the
// leaves and substituting back (Baraff, 1996). So a chain does not stretch, whatever hangs on it.
// As in RATTLE, one solve aims the velocities at positions that satisfy the joints, and a second
// makes them tangent there, which keeps a pendulum's energy. The joints that close loops are soft
// constraints with warm starting, and springs are explicit forces, which do not damp.
#pragma once

#include "core/solver/joint_batch.h"

// A joint remembers this share of its tension after each solve.
#define TENSION_MEMORY 0.9F

// Rounding may move a joint by this share of its size in an epoch. The work of that is no gain.
#define ROUNDING 1e-6F

enum { ROPE_ROUNDS = 3 };

typedef enum { AIMING, RELAXING } Stage;

// The passes work on copies, which the compiler knows that no store can change. `has_arms` is a
// constant in each instance of a pass, and without arms the terms of turning are left out.
typedef struct {
    SolverData solver;
    JointData data;
    JointBatch *trees;
    JointBatch *loops;
    JointBatch *springs;
    JointBatch *end;
} Pass;

WIDE_INLINE Pass pass_of(const SolverData *solver, const JointData *data) {
    JointBatch *first = data->batches;
    return (Pass){*solver,
                  *data,
                  first,
                  first + data->tree_end / WIDTH,
                  first + data->loop_end / WIDTH,
                  first + data->count / WIDTH};
}

// Gives each node the mobility that it has without joints.
WIDE_INLINE void reset_mobilities(const Pass *pass, bool has_arms) {
    for (size_t place = 0; place < pass->data.free_node_count; place++) {
        uint32_t node = pass->data.free_nodes[place];
        Floats own = pass->solver.bodies.properties[node];
        pass->data.mobilities[node] = SHUFFLE(own, own, 0, 0, 0, 0) * (Floats){1, 0, 1, 0};
        if (has_arms) {
            float share = pass->data.couplings[node][3];
            pass->data.mobilities[node][3] = own[0] * own[1] * share;
            pass->data.couplings[node] = (Floats){0, 0, 0, share};
        }
    }
}

// Turns each node's geometric stiffness into the share of its spin that it keeps.
WIDE_INLINE void set_spin_shares(const Pass *pass) {
    for (size_t place = 0; place < pass->data.free_node_count; place++) {
        uint32_t node = pass->data.free_nodes[place];
        Floats own = pass->solver.bodies.properties[node];
        float damping = pass->data.couplings[node][2] * own[0] * own[1] - OWN_STEADINESS;
        pass->data.couplings[node][3] = damping > 0 ? 1 / (1 + damping) : 1;
    }
}

WIDE_INLINE void damp_spins(const Pass *pass) {
    for (size_t place = 0; place < pass->data.free_node_count; place++) {
        uint32_t node = pass->data.free_nodes[place];
        pass->solver.bodies.velocities[node] *= (Floats){1, 1, pass->data.couplings[node][3], 1};
    }
}

WIDE_INLINE void add_turning_stiffness(const Pass *pass, const JointBatch *batch, Wide tension) {
    WideRecords ends[2];
    gather_ends(pass->data.couplings, batch, ends);
    EACH_SIDE {
        ends[side].z += STIFFNESS_MARGIN * pass->solver.substep * tension * batch->reaches[side];
    }
    scatter_ends(pass->data.couplings, batch, ends);
}

WIDE_INLINE void measure_all(const Pass *pass, bool has_arms) {
    for (JointBatch *batch = pass->trees; batch < pass->springs; batch++) {
        JointShape shape = measure_batch(&pass->solver, batch, has_arms);
        aim_along_curves(&pass->solver, batch, &shape, has_arms);
        Wide tension = set_firmness(&pass->solver, batch, &shape, batch >= pass->loops, has_arms);
        if (has_arms) {
            add_turning_stiffness(pass, batch, tension);
        }
    }
    for (JointBatch *batch = pass->springs; batch < pass->end; batch++) {
        measure_batch(&pass->solver, batch, has_arms);
        if (has_arms) {
            add_turning_stiffness(pass, batch,
                                  batch->spring_stiffness * wide_absolute(batch->error));
        }
    }
    if (has_arms) {
        set_spin_shares(pass);
    }
}

// The trees

WIDE_INLINE WideTwist response_of(const JointBatch *batch, WideRecords mobility,
                                  WideRecords coupling, int side, int axis, bool has_arms) {
    WideVector way = axis_of(batch, axis);
    WideTwist response = {
        mobility.x * way.x + mobility.y * way.y, mobility.y * way.x + mobility.z * way.y, {0}};
    if (has_arms) {
        Wide lever = batch->levers[side][axis];
        response.x += coupling.x * lever;
        response.y += coupling.y * lever;
        response.turn = coupling.x * way.x + coupling.y * way.y + mobility.w * lever;
    }
    return response;
}

WIDE_INLINE Wide rate_of_twist(const JointBatch *batch, WideTwist twist, int side, int axis,
                               bool has_arms) {
    Wide rate = wide_dot(axis_of(batch, axis), (WideVector){twist.x, twist.y});
    return has_arms ? rate + batch->levers[side][axis] * twist.turn : rate;
}

// Rounding must not make the second pivot negative. A slack rope passes on no impulse.
WIDE_INLINE Factors factors_of(const Wide diagonal[2], Wide other, WideMask is_slack) {
    Wide first = wide_keep(~is_slack, 1 / diagonal[0]);
    Wide pivot = wide_greater(diagonal[1] - other * (other * first), COMPLIANCE * diagonal[1]);
    return (Factors){{first, wide_keep(~is_slack, 1 / pivot)}, other * first};
}

WIDE_INLINE WideTwist twist_scaled(WideTwist twist, Wide factor) {
    return (WideTwist){twist.x * factor, twist.y * factor, twist.turn * factor};
}

// The parent takes on the inertia that the child adds through the joint, by the Woodbury identity.
WIDE_INLINE void eliminate(const Pass *pass, JointBatch *batch, bool has_arms) {
    Wide diagonal[2] = {batch->compliances[0], batch->compliances[1]};
    Wide other = {0};
    WideRecords mobility;
    WideRecords coupling = {{0}, {0}, {0}, {0}};
    WideTwist responses[2];
    Factors factors;
    EACH_SIDE {
        mobility = wide_gather(pass->data.mobilities, batch->nodes[side]);
        coupling = has_arms ? wide_gather(pass->data.couplings, batch->nodes[side]) : coupling;
        EACH_AXIS {
            responses[axis] = response_of(batch, mobility, coupling, side, axis, has_arms);
            diagonal[axis] +=
                wide_positive(rate_of_twist(batch, responses[axis], side, axis, has_arms));
            batch->responses[side][axis].x = responses[axis].x;
            batch->responses[side][axis].y = responses[axis].y;
            if (has_arms) {
                batch->responses[side][axis].turn = responses[axis].turn;
            }
        }
        other += rate_of_twist(batch, responses[1], side, 0, has_arms);
        batch->factors[side] = factors = factors_of(diagonal, other, batch->is_slack);
    }
    WideTwist shared = twist_scaled(responses[0], factors.multiplier);
    responses[1] = (WideTwist){responses[1].x - shared.x, responses[1].y - shared.y,
                               responses[1].turn - shared.turn};
    EACH_AXIS {
        WideTwist gain = twist_scaled(responses[axis], factors.inverse_pivots[axis]);
        mobility.x -= gain.x * responses[axis].x;
        mobility.y -= gain.x * responses[axis].y;
        mobility.z -= gain.y * responses[axis].y;
        if (has_arms) {
            mobility.w -= gain.turn * responses[axis].turn;
            coupling.x -= gain.x * responses[axis].turn;
            coupling.y -= gain.y * responses[axis].turn;
        }
    }
    wide_scatter(pass->data.mobilities, batch->nodes[1], mobility);
    if (has_arms) {
        wide_scatter(pass->data.couplings, batch->nodes[1], coupling);
    }
}

// Corrects the parents on the way up, and the children on the way down, where the impulses become
// known. The two also add up the work of those impulses, in the measure of energy that the leapfrog
// method conserves.
WIDE_INLINE void substitute(const Pass *pass, JointBatch *batch, int side, Stage stage,
                            bool has_arms) {
    WideRecords ends[2];
    Wide residuals[2];
    gather_ends(pass->solver.bodies.velocities, batch, ends);
    EACH_AXIS {
        Wide rate = rate_of(batch, ends, axis, has_arms);
        residuals[axis] = stage == AIMING ? batch->targets[axis] - rate : -rate;
    }
    const Factors *factors = &batch->factors[side];
    Wide second = (residuals[1] - factors->multiplier * residuals[0]) * factors->inverse_pivots[1];
    Wide impulses[2] = {residuals[0] * factors->inverse_pivots[0] - factors->multiplier * second,
                        second};
    Wide work = side == 1 ? (Wide){0} : batch->trial_work;
    EACH_AXIS {
        const WideTwist *response = &batch->responses[side][axis];
        Wide impulse = side == 1 ? impulses[axis] : -impulses[axis];
        ends[side].x += response->x * impulse;
        ends[side].y += response->y * impulse;
        ends[side].z = has_arms ? ends[side].z + response->turn * impulse : ends[side].z;
        if (side == 1) {
            work -= 0.5F * impulses[axis] * residuals[axis];
        } else {
            Wide rate =
                stage == AIMING ? batch->targets[axis] - batch->falls[axis] : batch->falls[axis];
            work += impulses[axis] * (rate - 0.5F * batch->compliances[axis] * impulses[axis]);
            batch->impulses[axis] =
                stage == AIMING ? impulses[axis] : batch->impulses[axis] + impulses[axis];
        }
    }
    batch->trial_work = work;
    wide_scatter(pass->solver.bodies.velocities, batch->nodes[side], ends[side]);
}

// Ends a solve.
WIDE_INLINE void remember_tension(JointBatch *batch) {
    Wide now = wide_absolute(batch->impulses[0]) +
               wide_keep(batch->is_pin, wide_absolute(batch->impulses[1]));
    batch->tension = wide_greater(TENSION_MEMORY * batch->tension, now);
}

WIDE_INLINE void factor_trees(const Pass *pass, bool has_arms) {
    reset_mobilities(pass, has_arms);
    for (JointBatch *batch = pass->trees; batch < pass->loops; batch++) {
        eliminate(pass, batch, has_arms);
    }
}

// Relaxing follows a move, so it factors the trees anew on its way up, while each batch is in
// cache.
WIDE_INLINE void solve_trees(const Pass *pass, Stage stage, bool has_arms) {
    for (JointBatch *batch = pass->trees; batch < pass->loops; batch++) {
        if (stage == RELAXING) {
            eliminate(pass, batch, has_arms);
        }
        substitute(pass, batch, 1, stage, has_arms);
    }
    for (JointBatch *batch = pass->loops; batch-- > pass->trees;) {
        substitute(pass, batch, 0, stage, has_arms);
        batch->work += batch->trial_work;
        remember_tension(batch);
    }
}

// The active set method: a rope that pushed goes slack, and one that would grow too long goes taut.
// Returns whether any has changed.
WIDE_INLINE bool update_ropes(const Pass *pass, bool has_arms) {
    bool has_changed = false;
    for (JointBatch *batch = pass->trees; batch < pass->loops; batch++) {
        WideRecords ends[2];
        gather_ends(pass->solver.bodies.velocities, batch, ends);
        WideMask changes =
            (batch->is_slack & (rate_of(batch, ends, 0, has_arms) > batch->targets[0])) |
            (batch->is_rope & (batch->impulses[0] > 0));
        batch->is_slack ^= changes;
        has_changed |= wide_any(changes);
    }
    return has_changed;
}

WIDE_INLINE void copy_velocities(const Pass *pass, Floats *to, const Floats *from) {
    for (size_t place = 0; place < pass->data.free_node_count; place++) {
        to[pass->data.free_nodes[place]] = from[pass->data.free_nodes[place]];
    }
}

WIDE_INLINE void aim_trees(const Pass *pass, bool has_arms) {
    if (pass->data.has_tree_ropes) {
        copy_velocities(pass, pass->data.saved_velocities, pass->solver.bodies.velocities);
    }
    for (int round = 0;; round++) {
        solve_trees(pass, AIMING, has_arms);
        if (!pass->data.has_tree_ropes || !update_ropes(pass, has_arms) || round == ROPE_ROUNDS) {
            return;
        }
        copy_velocities(pass, pass->solver.bodies.velocities, pass->data.saved_velocities);
        for (JointBatch *batch = pass->trees; batch < pass->loops; batch++) {
            batch->work -= batch->trial_work;
        }
        factor_trees(pass, has_arms);
    }
}

// Loops and springs

WIDE_INLINE void apply_impulse(const JointBatch *batch, WideRecords ends[2], int axis, Wide impulse,
                               bool has_arms) {
    WideVector way = axis_of(batch, axis);
    EACH_SIDE {
        Wide own = side == 1 ? impulse : -impulse;
        ends[side].x += way.x * (own * batch->inverse_masses[side]);
        ends[side].y += way.y * (own * batch->inverse_masses[side]);
        if (has_arms) {
            ends[side].z += batch->levers[side][axis] * (own * batch->inverse_inertias[side]);
        }
    }
}

// Applies an impulse, and counts its work.
WIDE_INLINE void pull_loop(JointBatch *batch, WideRecords ends[2], int axis, Wide impulse,
                           Stage stage, bool has_arms) {
    Wide mean_rate = rate_of(batch, ends, axis, has_arms) +
                     0.5F * impulse * free_response(batch, axis, has_arms);
    batch->work += impulse * (stage == AIMING ? mean_rate - batch->falls[axis]
                                              : mean_rate + batch->falls[axis]);
    apply_impulse(batch, ends, axis, impulse, has_arms);
}

WIDE_INLINE void warm_start_loops(const Pass *pass, bool has_arms) {
    for (JointBatch *batch = pass->loops; batch < pass->springs; batch++) {
        WideRecords ends[2];
        gather_ends(pass->solver.bodies.velocities, batch, ends);
        batch->impulses[1] = wide_keep(batch->is_pin, batch->impulses[1]);
        EACH_AXIS {
            pull_loop(batch, ends, axis, batch->impulses[axis], AIMING, has_arms);
        }
        scatter_ends(pass->solver.bodies.velocities, batch, ends);
    }
}

WIDE_INLINE void solve_loops(const Pass *pass, Stage stage, bool has_arms) {
    for (JointBatch *batch = pass->loops; batch < pass->springs; batch++) {
        WideRecords ends[2];
        gather_ends(pass->solver.bodies.velocities, batch, ends);
        Wide slack = wide_keep(batch->is_rope, wide_positive(-batch->error)) / pass->solver.substep;
        EACH_AXIS {
            Wide before = batch->impulses[axis];
            Wide target = stage == AIMING ? batch->targets[axis] - batch->compliances[axis] * before
                          : axis == 0     ? slack
                                          : (Wide){0};
            Wide after =
                before + (target - rate_of(batch, ends, axis, has_arms)) /
                             (free_response(batch, axis, has_arms) + batch->compliances[axis]);
            after = axis == 0 ? wide_keep(~batch->is_rope | (after < 0), after) : after;
            pull_loop(batch, ends, axis, after - before, stage, has_arms);
            batch->impulses[axis] = after;
        }
        remember_tension(batch);
        scatter_ends(pass->solver.bodies.velocities, batch, ends);
    }
}

// Only the damping is implicit.
WIDE_INLINE void apply_springs(const Pass *pass, bool has_arms) {
    for (JointBatch *batch = pass->springs; batch < pass->end; batch++) {
        WideRecords ends[2];
        gather_ends(pass->solver.bodies.velocities, batch, ends);
        Wide impulse = -(batch->spring_stiffness * batch->error +
                         batch->spring_damping * rate_of(batch, ends, 0, has_arms)) /
                       (1 + batch->spring_damping * free_response(batch, 0, has_arms));
        apply_impulse(batch, ends, 0, impulse, has_arms);
        scatter_ends(pass->solver.bodies.velocities, batch, ends);
    }
}

// The stages

// What the pseudo-velocities will do to the joints, the velocities must undo.
WIDE_INLINE void allow_for_pseudo_velocities(const Pass *pass, bool has_arms) {
    for (JointBatch *batch = pass->trees; batch < pass->springs; batch++) {
        WideRecords ends[2];
        gather_ends(pass->solver.bodies.pseudo_velocities, batch, ends);
        batch->targets[0] -= rate_of(batch, ends, 0, has_arms);
        batch->targets[1] -= wide_keep(batch->is_pin, rate_of(batch, ends, 1, has_arms));
    }
}

WIDE_INLINE void prepare_stage(const Pass *pass, bool has_arms) {
    for (JointBatch *batch = pass->trees; batch < pass->end; batch++) {
        load_batch(&pass->solver, batch, pass->data.rows + (batch - pass->trees) * WIDTH);
    }
    measure_all(pass, has_arms);
    for (JointBatch *batch = pass->trees; batch < pass->end; batch++) {
        WideRecords warm = WIDE_LOAD(pass->data.rows + (batch - pass->trees) * WIDTH, impulse);
        EACH_AXIS {
            batch->impulses[axis] = wide_dot(axis_of(batch, axis), (WideVector){warm.x, warm.y});
        }
        batch->is_slack = batch->is_rope & (batch->impulses[0] >= 0) &
                          (batch->error < -LEAST_SLACK * batch->size);
    }
    factor_trees(pass, has_arms);
}

WIDE_INLINE void solve_stage(const Pass *pass, bool has_arms) {
    if (pass->solver.has_pseudo_velocities) {
        allow_for_pseudo_velocities(pass, has_arms);
    }
    apply_springs(pass, has_arms);
    warm_start_loops(pass, has_arms);
    if (has_arms) {
        damp_spins(pass);
    }
    aim_trees(pass, has_arms);
    solve_loops(pass, AIMING, has_arms);
}

WIDE_INLINE void relax_stage(const Pass *pass, bool has_arms) {
    measure_all(pass, has_arms);
    reset_mobilities(pass, has_arms);
    if (has_arms) {
        damp_spins(pass);
    }
    solve_trees(pass, RELAXING, has_arms);
    solve_loops(pass, RELAXING, has_arms);
}

#define DEFINE_STAGE(name)                                                                         \
    static inline void joint_kernel_##name(const SolverData *solver, const JointData *data) {      \
        Pass pass = pass_of(solver, data);                                                         \
        if (data->has_arms) {                                                                      \
            name##_stage(&pass, true);                                                             \
        } else {                                                                                   \
            name##_stage(&pass, false);                                                            \
        }                                                                                          \
    }

DEFINE_STAGE(prepare)
DEFINE_STAGE(solve)
DEFINE_STAGE(relax)

static inline void joint_kernel_finish(const SolverData *solver, const JointData *data) {
    const JointBatch *batch = data->batches;
    for (JointRow *rows = data->rows; rows < data->rows + data->loop_end; rows += WIDTH, batch++) {
        WideVector way = batch->direction;
        WIDE_STORE(rows, impulse, way.x * batch->impulses[0] - way.y * batch->impulses[1],
                   way.y * batch->impulses[0] + way.x * batch->impulses[1], batch->tension,
                   batch->work - ROUNDING * batch->size * batch->tension / solver->substep);
        Wide strain = batch->stretch / batch->size;
        for (int lane = 0; lane < WIDTH; lane++) {
            rows[lane].strain = strain[lane];
        }
    }
}

static const JointKernel joint_kernel = {sizeof(JointBatch) / WIDTH, joint_kernel_prepare,
                                         joint_kernel_solve, joint_kernel_relax,
                                         joint_kernel_finish};
