// WIDTH joints at a time: their geometry, and how firmly they hold. Each has two axes. Those of a
// rod, a rope or a spring lie along it and across it, and those of a pin along and across its
// longer lever. An impulse acts on the parent, and its opposite on the child.
#pragma once

#include "core/base/wide_lanes.h"
#include "core/base/wide_vector.h"
#include "core/solver/joint_rows.h"

// This share of an error is undone in each substep, but little more than this share of the size.
#define CORRECTION 0.25F
#define LOOP_CORRECTION 0.1F
#define LONGEST_CORRECTION 0.1F
#define FAR_CORRECTION (1 / 64.0F)

// A joint yields by this share of what its bodies would without it. That hides rounding errors, and
// gives a solution to joints that repeat each other.
#define COMPLIANCE 1e-5F
#define LOOP_COMPLIANCE 0.05F

// A stretched joint pulls no harder than would move its whole mechanism by this share of its size
// in a substep, or hold this many times its weight. So it gives way to walls and to other joints.
#define STRENGTH 0.1F
#define LEAST_WEIGHTS 100

// A tension makes bodies flutter from side to side. Where that is too fast for the substeps, this
// geometric stiffness is integrated implicitly (Tournier and others, 2015), which only damps. It is
// overestimated by this factor, and this share of the bodies' own inertia counts against it.
#define STIFFNESS_MARGIN 2
#define OWN_STEADINESS 0.25F

// A rope that is short by less than this share of its size starts out taut.
#define LEAST_SLACK 1e-3F

// An axis that holds nothing has this share of the bodies' mass.
#define LOOSE 1e-12F

// A vector that is shorter than this share of the size has no direction.
#define SHORTEST 1e-6F

#define NEARLY_ZERO 1e-30F

typedef struct {
    Wide x;
    Wide y;
    Wide turn;
} WideTwist;

// The LDL factors of a symmetric matrix of 2 by 2.
typedef struct {
    Wide inverse_pivots[2];
    Wide multiplier;
} Factors;

// Arrays are indexed by side and then by axis.
typedef struct {
    int32_t nodes[2][WIDTH];
    WideVector direction;
    Wide levers[2][2];
    WideTwist responses[2][2]; // of a body and its subtree, to a unit impulse
    Factors factors[2];        // with the parent held still, and with it free
    Wide compliances[2];
    Wide targets[2];
    Wide falls[2]; // The rate that gravity adds in half a substep.
    Wide impulses[2];
    Wide tension;
    Wide work;
    Wide trial_work;
    Wide stretch; // The size of the error that is to be undone.
    Wide error;   // along the first axis
    WideMask is_slack;

    WideMask is_pin;
    WideMask is_rope;
    WideMask follows_parent; // A pin's axes turn with the parent.
    WideVector start_offset;
    WideVector start_arms[2];
    WideVector fall;
    Wide inverse_masses[2];
    Wide inverse_inertias[2];
    Wide reaches[2];
    Wide length;
    Wide size;
    Wide load;
    Wide weakness; // The compliance for each unit of correction.
    Wide spring_stiffness;
    Wide spring_damping;
} JointBatch;

#define EACH_SIDE _Pragma("GCC unroll 2") for (int side = 0; side < 2; side++)
#define EACH_AXIS _Pragma("GCC unroll 2") for (int axis = 0; axis < 2; axis++)

WIDE_INLINE WideVector axis_of(const JointBatch *batch, int axis) {
    return axis == 0 ? batch->direction : (WideVector){-batch->direction.y, batch->direction.x};
}

WIDE_INLINE void gather_ends(Floats *records, const JointBatch *batch, WideRecords ends[2]) {
    EACH_SIDE {
        ends[side] = wide_gather(records, batch->nodes[side]);
    }
}

WIDE_INLINE void scatter_ends(Floats *records, const JointBatch *batch, const WideRecords ends[2]) {
    EACH_SIDE {
        wide_scatter(records, batch->nodes[side], ends[side]);
    }
}

// How fast the parent's anchor moves away from the child's, along an axis.
WIDE_INLINE Wide rate_of(const JointBatch *batch, const WideRecords ends[2], int axis,
                         bool has_arms) {
    Wide rate =
        wide_dot(axis_of(batch, axis), (WideVector){ends[1].x - ends[0].x, ends[1].y - ends[0].y});
    return has_arms
               ? rate + (batch->levers[1][axis] * ends[1].z - batch->levers[0][axis] * ends[0].z)
               : rate;
}

// The rate that a unit impulse would give the two bodies if they had no other joints.
WIDE_INLINE Wide free_response(const JointBatch *batch, int axis, bool has_arms) {
    Wide sum = batch->inverse_masses[0] + batch->inverse_masses[1];
    EACH_SIDE {
        if (has_arms) {
            sum += batch->inverse_inertias[side] * batch->levers[side][axis] *
                   batch->levers[side][axis];
        }
    }
    return sum;
}

WIDE_INLINE void load_batch(const SolverData *solver, JointBatch *batch, const JointRow *rows) {
    WideRecords head = WIDE_LOAD(rows, nodes);
    WideRecords arms = WIDE_LOAD(rows, arms);
    WideRecords inverses = WIDE_LOAD(rows, inverse_masses);
    WideRecords sizes = WIDE_LOAD(rows, reaches);
    WideRecords rest = WIDE_LOAD(rows, kind);
    WideMask is_padding = (WideMask)head.y == 0;
    __builtin_memcpy(batch->nodes[0], &head.x, sizeof head.x);
    __builtin_memcpy(batch->nodes[1], &head.y, sizeof head.y);
    batch->start_offset = (WideVector){head.z, head.w};
    batch->start_arms[0] = (WideVector){arms.x, arms.y};
    batch->start_arms[1] = (WideVector){arms.z, arms.w};
    batch->inverse_masses[0] = inverses.x;
    batch->inverse_masses[1] = wide_select(is_padding, wide_all(1), inverses.y);
    batch->inverse_inertias[0] = inverses.z;
    batch->inverse_inertias[1] = inverses.w;
    batch->reaches[0] = sizes.x;
    batch->reaches[1] = sizes.y;
    batch->length = sizes.z;
    batch->size = wide_select(sizes.w > 0, sizes.w, wide_all(1));
    batch->is_pin = (WideMask)rest.x == JOINT_PIN;
    batch->is_rope = (WideMask)rest.x == JOINT_ROPE;
    batch->load = wide_select(is_padding, wide_all(1), rest.y);
    batch->spring_stiffness = rest.z;
    batch->spring_damping = rest.w;
    batch->follows_parent = inverses.w * wide_dot(batch->start_arms[1], batch->start_arms[1]) >
                            inverses.z * wide_dot(batch->start_arms[0], batch->start_arms[0]);
    WideMask is_child_free = inverses.x > 0;
    WideRecords parent = wide_gather(solver->bodies.forces, batch->nodes[1]);
    WideRecords child = wide_gather(solver->bodies.forces, batch->nodes[0]);
    batch->fall = (WideVector){(parent.x - wide_keep(is_child_free, child.x)) / 2,
                               (parent.y - wide_keep(is_child_free, child.y)) / 2};
    Wide weight = (wide_absolute(parent.x) + wide_absolute(parent.y)) * solver->substep;
    batch->weakness =
        1 / (batch->load * wide_greater(STRENGTH * batch->size, LEAST_WEIGHTS * weight));
    batch->work = batch->trial_work = (Wide){0};
    batch->tension = WIDE_LOAD(rows, impulse).z;
}

// Where the joints are now.
typedef struct {
    WideVector arms[2];
    Wide errors[2];
    Wide inverse_distance; // This is 0 for a pin.
} JointShape;

WIDE_INLINE JointShape measure_batch(const SolverData *solver, JointBatch *batch, bool has_arms) {
    WideRecords moves[2];
    gather_ends(solver->bodies.moves, batch, moves);
    JointShape shape;
    EACH_SIDE {
        if (has_arms) {
            WideVector arm = batch->start_arms[side];
            WideVector turned = {moves[side].z * arm.x - moves[side].w * arm.y,
                                 moves[side].w * arm.x + moves[side].z * arm.y};
            shape.arms[side] = (WideVector){arm.x + turned.x, arm.y + turned.y};
            moves[side].x += turned.x;
            moves[side].y += turned.y;
        } else {
            shape.arms[side] = (WideVector){{0}, {0}};
        }
    }
    WideVector offset = {batch->start_offset.x + (moves[1].x - moves[0].x),
                         batch->start_offset.y + (moves[1].y - moves[0].y)};
    WideVector along = wide_choose(
        batch->is_pin, wide_choose(batch->follows_parent, shape.arms[1], shape.arms[0]), offset);
    Wide distance = wide_sqrt(wide_dot(along, along));
    WideMask has_direction = distance > SHORTEST * batch->size;
    Wide inverse = 1 / wide_select(has_direction, distance, SHORTEST * batch->size);
    batch->direction = (WideVector){wide_select(has_direction, along.x * inverse, wide_all(1)),
                                    wide_keep(has_direction, along.y * inverse)};
    EACH_SIDE {
        if (has_arms) {
            batch->levers[side][0] = wide_cross(shape.arms[side], batch->direction);
            batch->levers[side][1] = wide_dot(shape.arms[side], batch->direction);
        }
    }
    shape.errors[0] = batch->error =
        wide_select(batch->is_pin, wide_dot(offset, batch->direction), distance - batch->length);
    shape.errors[1] = wide_keep(batch->is_pin, wide_cross(batch->direction, offset));
    shape.inverse_distance = wide_keep(~batch->is_pin, inverse);
    return shape;
}

// Sets the rates at which the joints will hold at the end of the next substep, although their
// anchors move along curves.
WIDE_INLINE void aim_along_curves(const SolverData *solver, JointBatch *batch,
                                  const JointShape *shape, bool has_arms) {
    WideRecords ends[2];
    gather_ends(solver->bodies.velocities, batch, ends);
    Wide passing = wide_absolute(rate_of(batch, ends, 1, has_arms));
    batch->targets[0] =
        -0.5F * passing *
        wide_lesser(passing * solver->substep * shape->inverse_distance, wide_all(1));
    batch->targets[1] = (Wide){0};
    EACH_SIDE {
        if (has_arms) {
            Wide inward = wide_lesser(ends[side].z * ends[side].z * solver->substep,
                                      wide_all(1 / solver->substep)) *
                          (side == 0 ? -0.5F : 0.5F);
            batch->targets[0] += inward * batch->levers[side][1];
            batch->targets[1] -= wide_keep(batch->is_pin, inward * batch->levers[side][0]);
        }
    }
}

// Adds the correction of the errors to the targets, and sets the compliances. Returns the tension
// that is to be expected.
WIDE_INLINE Wide set_firmness(const SolverData *solver, JointBatch *batch, const JointShape *shape,
                              bool is_loop, bool has_arms) {
    float rate = 1 / solver->substep;
    Wide slack = wide_keep(batch->is_rope, wide_positive(-shape->errors[0]));
    Wide stretch[2] = {shape->errors[0] + slack, shape->errors[1]};
    Wide stretched = wide_absolute(stretch[0]) + wide_absolute(stretch[1]);
    batch->stretch = stretched;
    Wide share =
        wide_lesser(wide_all(is_loop ? LOOP_CORRECTION : CORRECTION),
                    LONGEST_CORRECTION * batch->size / (stretched + NEARLY_ZERO) + FAR_CORRECTION);
    Wide responses[2];
    EACH_AXIS {
        responses[axis] = free_response(batch, axis, has_arms);
        batch->targets[axis] -= stretch[axis] * share * rate;
        batch->compliances[axis] = (is_loop ? LOOP_COMPLIANCE : COMPLIANCE) * responses[axis] +
                                   stretched * share * batch->weakness;
        batch->falls[axis] = wide_dot(axis_of(batch, axis), batch->fall);
    }
    batch->targets[0] += slack * rate;
    Wide tension = wide_greater(batch->tension, batch->load * stretched * share * rate);
    Wide damping =
        STIFFNESS_MARGIN * solver->substep * tension * shape->inverse_distance * responses[1] -
        OWN_STEADINESS;
    batch->compliances[1] = wide_select(batch->is_pin, batch->compliances[1],
                                        responses[1] * COMPLIANCE +
                                            responses[1] / wide_greater(damping, wide_all(LOOSE)));
    return tension;
}
