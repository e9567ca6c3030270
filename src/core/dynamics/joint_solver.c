// The joints of each tree are solved exactly and in linear time, by eliminating them from the
// leaves and substituting back (Baraff, 1996). So a chain does not stretch, whatever hangs on it.
// As in RATTLE, one solve aims the velocities at positions that satisfy the joints, and a second
// makes them tangent there, which keeps a pendulum's energy. The joints that close loops are soft
// constraints, and springs are explicit forces, which do not damp.
#include "core/dynamics/joint_solver.h"

// This share of an error is undone in each substep, but no more than this share of the length.
#define CORRECTION 0.25
#define LONGEST_CORRECTION 0.1

// A joint that closes a loop yields by this share of its impulse.
#define LOOP_SOFTNESS 0.05

// A body under a tension T gets a mass of at least this many times T h^2 / L, for a substep h and a
// length L. Below that it would swing from side to side faster than the substeps can follow.
#define STEADYING 2.0

// Above this load, explicit springs would be unstable.
#define MOST_SPRING_LOAD 1.5

enum { ROPE_ROUNDS = 2, JOINT_WORK = 12 };

#define INLINE static inline __attribute__((always_inline))

INLINE double triple_dot(Triple a, Triple b) {
    return a.x * b.x + a.y * b.y + a.turn * b.turn;
}

INLINE Triple triple_add_scaled(Triple start, Triple direction, double factor) {
    return (Triple){start.x + direction.x * factor, start.y + direction.y * factor,
                    start.turn + direction.turn * factor};
}

INLINE Triple triple_scale(Triple triple, double factor) {
    return (Triple){triple.x * factor, triple.y * factor, triple.turn * factor};
}

INLINE int dimension_of(const JointRow *row) {
    return row->kind == JOINT_PIN ? 2 : 1;
}

INLINE JointNode *node_of(const JointRows *rows, const JointRow *row, int side) {
    return &rows->nodes.items[row->nodes[side]];
}

INLINE void set_jacobian(JointRow *row, int index, Vector direction) {
    row->jacobians[0][index] =
        (Triple){-direction.x, -direction.y, -vector_cross(row->arms[0], direction)};
    row->jacobians[1][index] =
        (Triple){direction.x, direction.y, vector_cross(row->arms[1], direction)};
}

INLINE void measure(const SolverBodies *bodies, JointRow *row) {
    Vector moved[2];
    for (int side = 0; side < 2; side++) {
        Floats move = bodies->moves[row->nodes[side]];
        Vector turned = rotation_apply((Rotation){move[2], move[3]}, row->start_arms[side]);
        row->arms[side] = vector_add(row->start_arms[side], turned);
        moved[side] = vector_add(turned, (Vector){move[0], move[1]});
    }
    Vector offset = vector_add(row->start_offset, vector_subtract(moved[1], moved[0]));
    if (row->kind == JOINT_PIN) {
        row->errors[0] = offset.x;
        row->errors[1] = offset.y;
        set_jacobian(row, 0, (Vector){1, 0});
        set_jacobian(row, 1, (Vector){0, 1});
        return;
    }
    double distance = vector_length(offset);
    row->errors[0] = distance - row->length;
    row->inverse_distance = 1 / (distance + DBL_MIN);
    set_jacobian(row, 0,
                 distance > 0 ? vector_scale(offset, row->inverse_distance) : (Vector){0, 1});
}

INLINE double rate_of(const JointRows *rows, const JointRow *row, int index) {
    return triple_dot(row->jacobians[0][index], node_of(rows, row, 0)->velocity) +
           triple_dot(row->jacobians[1][index], node_of(rows, row, 1)->velocity);
}

INLINE Triple mobility_times(const JointNode *node, Triple jacobian) {
    return (Triple){triple_dot(node->mobility[0], jacobian),
                    triple_dot(node->mobility[1], jacobian),
                    triple_dot(node->mobility[2], jacobian)};
}

// A symmetric matrix of 1 by 1 or 2 by 2 is stored as its two diagonal terms and the third.
INLINE void invert(const double matrix[3], int dimension, double inverse[3]) {
    if (dimension == 1) {
        inverse[0] = 1 / matrix[0];
        return;
    }
    double scale = 1 / greater(matrix[0] * matrix[1] - matrix[2] * matrix[2],
                               DBL_EPSILON * matrix[0] * matrix[1]);
    inverse[0] = matrix[1] * scale;
    inverse[1] = matrix[0] * scale;
    inverse[2] = -matrix[2] * scale;
}

INLINE void add_response(const Triple jacobians[2], const Triple responses[2], int dimension,
                         double matrix[3]) {
    matrix[0] += greater(triple_dot(jacobians[0], responses[0]), 0);
    if (dimension == 2) {
        matrix[1] += greater(triple_dot(jacobians[1], responses[1]), 0);
        matrix[2] += triple_dot(jacobians[0], responses[1]);
    }
}

INLINE void set_gains(const Triple responses[2], const double inverse[3], int dimension,
                      Triple gains[2]) {
    gains[0] = triple_scale(responses[0], inverse[0]);
    if (dimension == 2) {
        gains[0] = triple_add_scaled(gains[0], responses[1], inverse[2]);
        gains[1] =
            triple_add_scaled(triple_scale(responses[0], inverse[2]), responses[1], inverse[1]);
    }
}

// The parent takes on the inertia that the child adds through the joint, by the Woodbury identity.
INLINE void eliminate(const JointRows *rows, JointRow *row, int dimension) {
    JointNode *parent = node_of(rows, row, 1);
    double matrix[3] = {row->compliance, row->compliance, 0};
    double inverse[3];
    Triple responses[2];
    for (int side = 0; side < 2; side++) {
        for (int index = 0; index < dimension; index++) {
            responses[index] =
                mobility_times(node_of(rows, row, side), row->jacobians[side][index]);
        }
        add_response(row->jacobians[side], responses, dimension, matrix);
        invert(matrix, dimension, side == 0 ? row->inverse : inverse);
        set_gains(responses, side == 0 ? row->inverse : inverse, dimension, row->gains[side]);
    }
    for (int index = 0; index < dimension; index++) {
        Triple gain = row->gains[1][index];
        parent->mobility[0] = triple_add_scaled(parent->mobility[0], responses[index], -gain.x);
        parent->mobility[1] = triple_add_scaled(parent->mobility[1], responses[index], -gain.y);
        parent->mobility[2] = triple_add_scaled(parent->mobility[2], responses[index], -gain.turn);
    }
}

static void factor(JointRows *rows) {
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        JointNode *node = &rows->nodes.items[rows->used_nodes.items[place]];
        node->mobility[0] = (Triple){node->inverse_mass * node->mass_share, 0, 0};
        node->mobility[1] = (Triple){0, node->inverse_mass * node->mass_share, 0};
        node->mobility[2] = (Triple){0, 0, node->inverse_inertia * node->inertia_share};
    }
    for (JointRow *row = rows->rows.items; row < rows->rows.items + rows->tree_count; row++) {
        if (row->kind == JOINT_PIN) {
            eliminate(rows, row, 2);
        } else if (row->is_active) {
            eliminate(rows, row, 1);
        }
    }
}

// Corrects the parent on the way up, and the child on the way down.
INLINE void substitute(const JointRows *rows, JointRow *row, int side, int dimension) {
    double residuals[2] = {0, 0};
    for (int index = 0; index < dimension; index++) {
        residuals[index] = row->targets[index] - rate_of(rows, row, index);
    }
    JointNode *node = node_of(rows, row, side);
    for (int index = 0; index < dimension; index++) {
        node->velocity =
            triple_add_scaled(node->velocity, row->gains[side][index], residuals[index]);
    }
    if (side == 0) {
        row->impulses[0] +=
            row->inverse[0] * residuals[0] + (dimension == 2 ? row->inverse[2] * residuals[1] : 0);
        row->impulses[1] +=
            dimension == 2 ? row->inverse[2] * residuals[0] + row->inverse[1] * residuals[1] : 0;
    }
}

INLINE void substitute_row(const JointRows *rows, JointRow *row, int side) {
    if (row->kind == JOINT_PIN) {
        substitute(rows, row, side, 2);
    } else if (row->is_active) {
        substitute(rows, row, side, 1);
    }
}

static void solve_trees(const JointRows *rows) {
    for (size_t place = 0; place < rows->tree_count; place++) {
        substitute_row(rows, &rows->rows.items[place], 1);
    }
    for (size_t place = rows->tree_count; place-- > 0;) {
        substitute_row(rows, &rows->rows.items[place], 0);
    }
}

static void read_velocities(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t index = rows->used_nodes.items[place];
        Floats velocity = simulation->solver.bodies.velocities[index];
        rows->nodes.items[index].velocity = (Triple){velocity[0], velocity[1], velocity[2]};
    }
}

static void write_velocities(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t index = rows->used_nodes.items[place];
        Triple velocity = rows->nodes.items[index].velocity;
        Floats *written = &simulation->solver.bodies.velocities[index];
        *written =
            (Floats){(float)velocity.x, (float)velocity.y, (float)velocity.turn, (*written)[3]};
    }
}

INLINE void apply_impulse(const JointRows *rows, const JointRow *row, int index, double impulse) {
    for (int side = 0; side < 2; side++) {
        JointNode *node = node_of(rows, row, side);
        Triple jacobian = row->jacobians[side][index];
        node->velocity.x += jacobian.x * node->inverse_mass * impulse;
        node->velocity.y += jacobian.y * node->inverse_mass * impulse;
        node->velocity.turn += jacobian.turn * node->inverse_inertia * impulse;
    }
}

INLINE double inverse_mass_of(const JointRows *rows, const JointRow *row, int index) {
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        double lever = row->jacobians[side][index].turn;
        sum += node_of(rows, row, side)->inverse_mass +
               node_of(rows, row, side)->inverse_inertia * lever * lever;
    }
    return sum;
}

static void solve_loops(const JointRows *rows, double softness) {
    for (JointRow *row = rows->rows.items + rows->tree_count;
         row < rows->rows.items + rows->loop_end; row++) {
        for (int index = 0; index < dimension_of(row); index++) {
            double impulse =
                (row->impulses[index] + (row->targets[index] - rate_of(rows, row, index)) /
                                            inverse_mass_of(rows, row, index)) *
                (1 - softness);
            impulse = row->kind == JOINT_ROPE ? lesser(impulse, 0) : impulse;
            apply_impulse(rows, row, index, impulse - row->impulses[index]);
            row->impulses[index] = impulse;
        }
    }
}

// Stepping would raise the frequency a little, so the stiffness is lowered to make up for that.
// Only the damping is implicit, unless so many stiff springs meet that they must be too.
static void apply_springs(const JointRows *rows, double substep) {
    for (JointRow *row = rows->rows.items + rows->loop_end;
         row < rows->rows.items + rows->rows.count; row++) {
        const JointNode *a = node_of(rows, row, 0);
        const JointNode *b = node_of(rows, row, 1);
        double mass = 1 / (a->inverse_mass + b->inverse_mass);
        double turn = row->targets[0];
        double damping = 2 * row->joint->damping_ratio * turn;
        damping += greater(a->spring_load, b->spring_load) > MOST_SPRING_LOAD ? turn * turn : 0;
        double impulse =
            -mass * (turn * turn * row->errors[0] / substep + damping * rate_of(rows, row, 0)) /
            (1 + damping * mass * inverse_mass_of(rows, row, 0));
        apply_impulse(rows, row, 0, impulse);
    }
}

static void prepare_spring(const JointRows *rows, JointRow *row, double substep) {
    double turn = 2 * rotation_from_degrees(180 * row->joint->hertz * substep).sine;
    double mass = 1 / (node_of(rows, row, 0)->inverse_mass + node_of(rows, row, 1)->inverse_mass);
    row->targets[0] = turn;
    for (int side = 0; side < 2; side++) {
        JointNode *node = node_of(rows, row, side);
        node->spring_load +=
            turn * turn * mass *
            (node->inverse_mass + node->inverse_inertia * vector_square(row->start_arms[side]));
    }
}

// The rates at which the joint should change, so that it holds at the end of the substep. They
// allow for the curved paths of the anchors, and for the pseudo-velocities.
INLINE void aim(const Simulation *simulation, JointRow *row, int dimension) {
    const SolverData *solver = &simulation->solver;
    double substep = solver->substep;
    Vector velocities[2];
    Vector inward[2];
    for (int side = 0; side < 2; side++) {
        Triple velocity = node_of(&simulation->joint_rows, row, side)->velocity;
        velocities[side] =
            twist_at((Twist){{velocity.x, velocity.y}, velocity.turn}, row->arms[side]);
        inward[side] = vector_scale(
            row->arms[side], lesser(velocity.turn * velocity.turn * substep, 1 / substep) / 2);
    }
    for (int index = 0; index < dimension; index++) {
        Vector direction = {row->jacobians[1][index].x, row->jacobians[1][index].y};
        double error = row->errors[index];
        double limit =
            LONGEST_CORRECTION * row->length + CORRECTION * CORRECTION * CORRECTION * fabs(error);
        double target = row->kind == JOINT_ROPE && error < 0
                            ? -error
                            : -clamp(CORRECTION * error, -limit, limit);
        target = target / substep + vector_dot(vector_subtract(inward[1], inward[0]), direction);
        if (dimension == 1) {
            double passing =
                fabs(vector_cross(direction, vector_subtract(velocities[1], velocities[0])));
            target -= passing * lesser(passing * substep * row->inverse_distance, 1) / 2;
        }
        for (int side = 0; side < 2 && solver->has_pseudo_velocities; side++) {
            Floats pseudo = solver->bodies.pseudo_velocities[row->nodes[side]];
            target -=
                triple_dot(row->jacobians[side][index], (Triple){pseudo[0], pseudo[1], pseudo[2]});
        }
        row->targets[index] = target;
    }
}

// Finds how much inertia each body needs under the present tensions.
static void steady_bodies(const JointRows *rows, double substep) {
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        JointNode *node = &rows->nodes.items[rows->used_nodes.items[place]];
        node->mass_share = node->inertia_share = 0;
    }
    for (const JointRow *row = rows->rows.items; row < rows->rows.items + rows->loop_end; row++) {
        double pull = STEADYING * (fabs(row->impulses[0]) + fabs(row->impulses[1])) * substep;
        for (int side = 0; side < 2; side++) {
            JointNode *node = node_of(rows, row, side);
            node->mass_share += row->kind == JOINT_PIN ? 0
                                                       : pull * lesser(row->inverse_distance,
                                                                       1 / (row->length + DBL_MIN));
            node->inertia_share += pull * (fabs(row->arms[side].x) + fabs(row->arms[side].y));
        }
    }
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        JointNode *node = &rows->nodes.items[rows->used_nodes.items[place]];
        double mass = node->mass_share * node->inverse_mass;
        double inertia = node->inertia_share * node->inverse_inertia;
        node->mass_share = mass > 1 ? 1 / mass : 1;
        node->inertia_share = inertia > 1 ? 1 / inertia : 1;
    }
}

void joints_prepare(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    double substep = simulation->solver.substep;
    for (size_t place = 0; place < rows->rows.count; place++) {
        JointRow *row = &rows->rows.items[place];
        const Joint *joint = row->joint;
        Vector force =
            joint->step == simulation->first_epoch ? joint->working.force : joint->committed.force;
        double sign = row->kind == JOINT_PIN && row->is_reversed ? -substep : substep;
        row->impulses[0] = sign * force.x;
        row->impulses[1] = sign * force.y;
        row->is_active = row->kind != JOINT_ROPE || force.x < 0;
        measure(&simulation->solver.bodies, row);
        if (place >= rows->loop_end) {
            prepare_spring(rows, row, substep);
        }
    }
    steady_bodies(rows, substep);
    factor(rows);
    simulation->budget.left -= JOINT_WORK * (int64_t)rows->rows.count * simulation->substeps;
}

// A rope is taut if it was, or if it would otherwise grow too long. Returns whether any has
// changed.
static bool aim_joints(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    bool has_changed = false;
    for (JointRow *row = rows->rows.items; row < rows->rows.items + rows->loop_end; row++) {
        if (row->kind == JOINT_PIN) {
            aim(simulation, row, 2);
            continue;
        }
        aim(simulation, row, 1);
        if (!row->is_active && rate_of(rows, row, 0) > row->targets[0]) {
            row->is_active = has_changed = true;
        }
    }
    return has_changed;
}

static bool slacken_ropes(const JointRows *rows) {
    bool has_changed = false;
    for (JointRow *row = rows->rows.items; row < rows->rows.items + rows->tree_count; row++) {
        if (row->kind == JOINT_ROPE && row->is_active && row->impulses[0] > 0) {
            row->is_active = false;
            row->impulses[0] = 0;
            has_changed = true;
        }
    }
    return has_changed;
}

// Inertia that only steadies a body has no weight.
static void remove_added_weight(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    for (size_t place = 0; place < rows->used_nodes.count; place++) {
        uint32_t index = rows->used_nodes.items[place];
        JointNode *node = &rows->nodes.items[index];
        if (node->mass_share < 1) {
            node->velocity.x -= (1 - node->mass_share) * simulation->solver.bodies.forces[index][0];
            node->velocity.y -= (1 - node->mass_share) * simulation->solver.bodies.forces[index][1];
        }
    }
}

void joints_solve(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    if (rows->rows.count == 0) {
        return;
    }
    read_velocities(simulation);
    remove_added_weight(simulation);
    apply_springs(rows, simulation->solver.substep);
    for (JointRow *row = rows->rows.items + rows->tree_count;
         row < rows->rows.items + rows->loop_end; row++) {
        for (int index = 0; index < dimension_of(row); index++) {
            apply_impulse(rows, row, index, row->impulses[index]);
        }
    }
    bool has_changed = aim_joints(simulation);
    solve_loops(rows, LOOP_SOFTNESS);
    write_velocities(simulation);
    for (int round = 0;; round++) {
        if (has_changed) {
            factor(rows);
        }
        for (JointRow *row = rows->rows.items; row < rows->rows.items + rows->tree_count; row++) {
            row->impulses[0] = row->impulses[1] = 0;
        }
        solve_trees(rows);
        has_changed = slacken_ropes(rows);
        if (!has_changed || round == ROPE_ROUNDS) {
            break;
        }
        read_velocities(simulation);
    }
    write_velocities(simulation);
}

void joints_relax(Simulation *simulation) {
    JointRows *rows = &simulation->joint_rows;
    if (rows->rows.count == 0) {
        return;
    }
    double substep = simulation->solver.substep;
    read_velocities(simulation);
    for (size_t place = 0; place < rows->rows.count; place++) {
        JointRow *row = &rows->rows.items[place];
        measure(&simulation->solver.bodies, row);
        if (place < rows->loop_end) {
            row->targets[0] = row->kind == JOINT_ROPE && place >= rows->tree_count
                                  ? greater(-row->errors[0], 0) / substep
                                  : 0;
            row->targets[1] = 0;
        }
    }
    steady_bodies(rows, substep);
    factor(rows);
    solve_loops(rows, 0);
    solve_trees(rows);
    write_velocities(simulation);
}

void joints_finish(Simulation *simulation) {
    const JointRows *rows = &simulation->joint_rows;
    double substep = simulation->solver.substep;
    for (size_t place = 0; place < rows->loop_end; place++) {
        const JointRow *row = &rows->rows.items[place];
        double sign = row->kind == JOINT_PIN && row->is_reversed ? -1 / substep : 1 / substep;
        bool is_finite = isfinite(row->impulses[0] + row->impulses[1]);
        row->joint->working.force =
            is_finite ? (Vector){sign * row->impulses[0], sign * row->impulses[1]} : (Vector){0, 0};
        row->joint->step = simulation->first_epoch;
    }
}
