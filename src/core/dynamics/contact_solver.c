// Sequential impulses with warm starting, soft constraints and relaxation: the "soft step" of Erin
// Catto's "Solver2D". Overlap that no hit caused is removed by split impulses, which make drift.
// Contacts with walls are solved last and are much stiffer, so that nothing is pushed into a wall.
#include "core/dynamics/contact_solver.h"

#include "core/dynamics/prediction.h"

#define WALL_STIFFNESS_RATIO 5.0
#define DAMPING_RATIO 10.0

// The fastest that a contact pushes an overlap out, in scales per second.
#define BODY_PUSH_OUT 4.0
#define WALL_PUSH_OUT 16.0

// The most overlap between two movable bodies that drifts away in a substep, as a share of the
// scale.
#define DRIFT_SHARE 0.25

// The time constant, in seconds, of the moving average that gives a contact's load.
#define LOAD_SECONDS 0.02

enum { DRIFT_ROUNDS = 4 };

// A damped spring, integrated implicitly. A rigid contact has a mass scale of 1 and nothing else.
typedef struct {
    double bias_rate;
    double mass_scale;
    double impulse_scale;
    double push_out;
} Softness;

static const Softness rigid = {0, 1, 0, 0};

static Softness softness_of(double hertz, double push_out, double substep) {
    double omega = 2 * PI * hertz;
    double damping = 2 * DAMPING_RATIO + substep * omega;
    double stiffness = substep * omega * damping;
    return (Softness){omega / damping, stiffness / (1 + stiffness), 1 / (1 + stiffness), push_out};
}

void solver_mark_bounces(const Simulation *simulation, Constraint *constraint) {
    for (int index = 0; index < constraint->count; index++) {
        ConstraintPoint *point = &constraint->points[index];
        point->will_bounce =
            constraint->restitution > 0 &&
            prediction_bounces(simulation, constraint, point_closing(constraint, point)) &&
            prediction_allows_hit(simulation, constraint);
    }
}

static void warm_start(const Constraint *constraint) {
    for (int index = 0; index < constraint->count; index++) {
        const ConstraintPoint *point = &constraint->points[index];
        Vector impulse = vector_add_scaled(vector_scale(point->normal, point->normal_impulse),
                                           vector_left(point->normal), point->tangent_impulse);
        point_push(constraint, point, impulse);
    }
    constraint_twist(constraint, constraint->rolling_impulse);
}

// The bodies' velocities are copied while a constraint is solved, so that they stay in registers.
typedef struct {
    Vector velocity;
    double spin;
    double inverse_mass;
    double inverse_inertia;
} SolverBody;

static inline SolverBody solver_body(const Side *side) {
    return (SolverBody){side->mover->velocity, side->mover->spin, side->inverse_mass,
                        side->inverse_inertia};
}

// One direction at one point, with its lever arm on each body.
typedef struct {
    Vector direction;
    double lever_a;
    double lever_b;
} Axis;

static inline Axis axis_at(const ConstraintPoint *point, Vector direction) {
    return (Axis){direction, vector_cross(point->arm_a, direction),
                  vector_cross(point->arm_b, direction)};
}

static inline double axis_closing(const SolverBody *a, const SolverBody *b, Axis axis) {
    return vector_dot(vector_subtract(a->velocity, b->velocity), axis.direction) +
           (a->spin * axis.lever_a - b->spin * axis.lever_b);
}

static inline void axis_push(SolverBody *a, SolverBody *b, Axis axis, double impulse) {
    a->velocity = vector_add_scaled(a->velocity, axis.direction, -a->inverse_mass * impulse);
    a->spin -= a->inverse_inertia * axis.lever_a * impulse;
    b->velocity = vector_add_scaled(b->velocity, axis.direction, b->inverse_mass * impulse);
    b->spin += b->inverse_inertia * axis.lever_b * impulse;
}

// Changes `*total`, within its limit, so as to stop the motion along an axis.
static inline void axis_resist(SolverBody *a, SolverBody *b, Axis axis, double mass, double *total,
                               double limit) {
    double before = *total;
    *total = clamp(before + mass * axis_closing(a, b, axis), -limit, limit);
    axis_push(a, b, axis, *total - before);
}

// A point that is still apart is speculative: it may close, but no faster than its gap allows.
static inline double normal_change(const ConstraintPoint *point, double closing,
                                   const Softness *softness, double scale, double per_substep) {
    if (point->gap > 0) {
        return point->normal_mass * (closing - point->gap * per_substep);
    }
    closing += lesser(-point->gap * softness->bias_rate, softness->push_out * scale);
    return point->normal_mass * softness->mass_scale * closing -
           softness->impulse_scale * point->normal_impulse;
}

// Returns the sum of the normal impulses.
static inline double solve_constraint(Constraint *constraint, const Softness *softness,
                                      double per_substep) {
    SolverBody a = solver_body(&constraint->a);
    SolverBody b = solver_body(&constraint->b);
    if (constraint->count == 0) {
        constraint->rolling_impulse = 0;
        return 0;
    }
    ConstraintPoint *end = constraint->points + constraint->count;
    double total = 0;
    for (ConstraintPoint *point = constraint->points; point < end; point++) {
        if (!point->will_bounce) {
            Axis axis = axis_at(point, point->normal);
            double closing = axis_closing(&a, &b, axis) + point->flow;
            double change =
                greater(normal_change(point, closing, softness, constraint->scale, per_substep),
                        -point->normal_impulse);
            point->normal_impulse += change;
            axis_push(&a, &b, axis, change);
        }
        total += point->normal_impulse;
    }
    if (constraint->rolling_arm > 0) {
        double limit = constraint->rolling_arm * total;
        double before = constraint->rolling_impulse;
        double inertia = 1 / (a.inverse_inertia + b.inverse_inertia);
        constraint->rolling_impulse = clamp(before + (a.spin - b.spin) * inertia, -limit, limit);
        a.spin -= a.inverse_inertia * (constraint->rolling_impulse - before);
        b.spin += b.inverse_inertia * (constraint->rolling_impulse - before);
    }
    for (ConstraintPoint *point = constraint->points; constraint->friction > 0 && point < end;
         point++) {
        axis_resist(&a, &b, axis_at(point, vector_left(point->normal)), point->tangent_mass,
                    &point->tangent_impulse, constraint->friction * point->normal_impulse);
    }
    constraint->a.mover->velocity = a.velocity;
    constraint->a.mover->spin = a.spin;
    constraint->b.mover->velocity = b.velocity;
    constraint->b.mover->spin = b.spin;
    return total;
}

static bool uses_drift(const Constraint *constraint) {
    return constraint->drifts || constraint->a.mover->is_drifting ||
           constraint->b.mover->is_drifting;
}

// The speed at which drift may close a point. A soft contact only keeps drift from deepening it.
static double drift_allowance(const Constraint *constraint, const ConstraintPoint *point,
                              double per_substep) {
    double gap =
        constraint->has_wall ? point->gap : greater(point->gap, -DRIFT_SHARE * constraint->scale);
    double closing = point_closing(constraint, point);
    if (uses_drift(constraint)) {
        return gap * per_substep - (point->will_bounce ? 0 : closing);
    }
    return greater(gap * per_substep - closing, 0);
}

static void solve_drift(const Constraint *constraint, double per_substep) {
    Mover *a = constraint->a.mover;
    Mover *b = constraint->b.mover;
    double mass = 1 / (constraint->a.inverse_mass + constraint->b.inverse_mass);
    for (int index = 0; index < constraint->count; index++) {
        ConstraintPoint *point = &constraint->points[index];
        if (point->will_bounce && point->gap > 0) {
            continue;
        }
        double excess =
            point_drift(constraint, point) - drift_allowance(constraint, point, per_substep);
        double change = greater(mass * excess, -point->drift_impulse);
        point->drift_impulse += change;
        a->drift = vector_add_scaled(a->drift, point->normal, -change * constraint->a.inverse_mass);
        b->drift = vector_add_scaled(b->drift, point->normal, change * constraint->b.inverse_mass);
    }
}

static void solve_velocities(Simulation *simulation) {
    const Softness softnesses[] = {
        softness_of(simulation->stiffness, BODY_PUSH_OUT, simulation->substep),
        softness_of(WALL_STIFFNESS_RATIO * simulation->stiffness, WALL_PUSH_OUT,
                    simulation->substep)};
    double per_substep = 1 / simulation->substep;
    for (int list = 0; list < 2; list++) {
        for (Constraint *each = simulation->lasting[list].first; each; each = each->next_lasting) {
            warm_start(each);
        }
    }
    for (int list = 0; list < 2; list++) {
        Softness unbiased = softnesses[list];
        unbiased.bias_rate = 0;
        for (Constraint *each = simulation->lasting[list].first; each; each = each->next_lasting) {
            solve_constraint(each, uses_drift(each) ? &unbiased : &softnesses[list], per_substep);
            simulation->needs_drift |= uses_drift(each);
            simulation->work += (int64_t)POINT_WORK * each->count;
        }
    }
}

static void solve_drifts(const Simulation *simulation) {
    for (int round = 0; round < 2 * DRIFT_ROUNDS; round++) {
        for (Constraint *each = simulation->lasting[round % 2].first; each;
             each = each->next_lasting) {
            for (int index = 0; round < 2 && index < each->count; index++) {
                each->points[index].drift_impulse = 0;
            }
            solve_drift(each, 1 / simulation->substep);
        }
    }
}

void solver_solve(Simulation *simulation) {
    simulation->needs_drift = step_is_instant(simulation->step);
    if (!step_is_instant(simulation->step)) {
        solve_velocities(simulation);
    }
    if (simulation->needs_drift) {
        solve_drifts(simulation);
    }
}

void solver_relax(Simulation *simulation) {
    double per_substep = 1 / simulation->substep;
    double weight = simulation->substep / (simulation->substep + LOAD_SECONDS);
    for (int list = 0; list < 2 && !step_is_instant(simulation->step); list++) {
        for (Constraint *each = simulation->lasting[list].first; each; each = each->next_lasting) {
            double impulse = solve_constraint(each, &rigid, per_substep);
            double load = impulse * per_substep * (each->a.inverse_mass + each->b.inverse_mass);
            each->load += weight * (load - each->load);
            each->total_impulse += impulse;
        }
    }
}
