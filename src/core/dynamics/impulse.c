// Resolves one impact with a normal impulse and restitution, corrects the positions, and detects
// resting contact.
#include "core/dynamics/impulse.h"

// A body settles when its rebound would rise for less than this many seconds.
#define SHORTEST_RISE 0.015

// A rebound at less than this slope is sliding, as along the edges of a flattened curve.
#define SLIDING_SLOPE 0.02

// The gap left after an impact, as a multiple of the pair's tolerance.
#define CLEARANCE 2.5

// The largest ratio of a body's speed along its support to the speed of the impact that pushes it.
#define GREATEST_LEVERAGE 8.0

// How each body moves when the pair is to part by one unit along the normal.
typedef struct {
    Vector a;
    Vector b;
} Shares;

static double clearance(Placed a, Placed b) {
    return CLEARANCE * pair_tolerance(a, b);
}

double impulse_resting_gap(Placed a, Placed b) {
    return greater(RESTING_GAP_RATIO * lesser(a.geometry->size, b.geometry->size),
                   16 * clearance(a, b));
}

static Vector along_surface(Vector vector, Vector normal) {
    return vector_add_scaled(vector, normal, -vector_dot(vector, normal));
}

static bool presses_on_support(const SolverBody *body, Vector push) {
    return vector_dot(push, body->support) < 0;
}

// A body that is pushed against its support can only slide along it.
static Vector allowed_motion(const SolverBody *body, Vector push) {
    Vector direction = presses_on_support(body, push) ? along_surface(push, body->support) : push;
    return vector_scale(direction, body->inverse_mass);
}

static bool find_shares(const Collision *collision, Shares *shares) {
    Vector normal = collision->touch.normal;
    Vector a = allowed_motion(&collision->a, vector_negate(normal));
    Vector b = allowed_motion(&collision->b, normal);
    double parting = vector_dot(vector_subtract(b, a), normal);
    if (!(parting * GREATEST_LEVERAGE > greater(vector_length(a), vector_length(b)))) {
        return false;
    }
    *shares = (Shares){vector_scale(a, 1 / parting), vector_scale(b, 1 / parting)};
    return true;
}

static void leave_support(SolverBody *body, Vector gravity) {
    if (!vector_is_zero(body->support)) {
        body->support = (Vector){0, 0};
        body->segment.acceleration = gravity;
    }
}

static Shares distribute_impulse(Collision *collision) {
    if (!presses_on_support(&collision->a, vector_negate(collision->touch.normal))) {
        leave_support(&collision->a, collision->gravity);
    }
    if (!presses_on_support(&collision->b, collision->touch.normal)) {
        leave_support(&collision->b, collision->gravity);
    }
    Shares shares = {{0, 0}, {0, 0}};
    if (!find_shares(collision, &shares)) {
        leave_support(&collision->a, collision->gravity);
        leave_support(&collision->b, collision->gravity);
        (void)find_shares(collision, &shares);
    }
    return shares;
}

static void separate(Vector *a, Vector *b, Shares shares, double amount) {
    *a = vector_add_scaled(*a, shares.a, amount);
    *b = vector_add_scaled(*b, shares.b, amount);
}

static void change_velocity(SolverBody *body, Vector change, double step_seconds) {
    TrajectorySegment *segment = &body->segment;
    segment->velocity.linear = vector_add(segment->velocity.linear, change);
    segment->path.displacement =
        vector_add_scaled(segment->path.displacement, change, step_seconds);
}

// The clearance doubles with each impact of a resting pair, which limits the impacts in one step.
static double resting_clearance(const Collision *collision, double least, double resting_gap) {
    int impacts = collision->a.impact_count + collision->b.impact_count;
    return lesser(least * (double)(1U << (impacts < 24 ? impacts : 24)), resting_gap / 8);
}

// In the bottom of a valley a slow body would rock from side to side ever faster. It stops instead.
static void settle_in_valley(SolverBody *body, Vector former_support, Vector approach,
                             const Collision *collision) {
    Vector down_this = along_surface(collision->gravity, body->support);
    Vector down_former = along_surface(collision->gravity, former_support);
    bool is_valley =
        vector_dot(down_this, former_support) < 0 && vector_dot(down_former, body->support) < 0;
    if (is_valley && vector_length(approach) <= vector_length(down_this) * SHORTEST_RISE) {
        change_velocity(body, vector_negate(approach), collision->step_seconds);
        body->segment.acceleration = (Vector){0, 0};
    }
}

static void rest_on(SolverBody *body, const SolverBody *other, Vector former_support, double side,
                    const Collision *collision) {
    bool is_firm = other->inverse_mass == 0 || !vector_is_zero(other->support);
    if (body->inverse_mass == 0 || !is_firm || !vector_is_zero(body->support)) {
        return;
    }
    body->support = vector_scale(collision->touch.normal, side);
    Vector approach = contact_approach(&collision->touch, collision->a.segment.velocity,
                                       collision->b.segment.velocity);
    settle_in_valley(body, former_support, vector_scale(approach, -side), collision);
}

// A kinematic body's poses may arrive less often than steps, so it can move further in this step
// than its velocity implies. The other body gets the velocity, and is pushed the remaining
// distance.
static void finish_paths(Collision *collision, Shares shares) {
    Path *a = &collision->a.segment.path;
    Path *b = &collision->b.segment.path;
    double overtaking =
        contact_closing_speed(&collision->touch, (Velocity){a->displacement, a->rotation},
                              (Velocity){b->displacement, b->rotation});
    separate(&a->displacement, &b->displacement, shares, greater(overtaking, 0));
    double half_square = collision->step_seconds * collision->step_seconds / 2;
    a->quadratic = vector_scale(collision->a.segment.acceleration, half_square);
    b->quadratic = vector_scale(collision->b.segment.acceleration, half_square);
}

// Takes the potential energy gained by a position correction out of the body's kinetic energy.
// Otherwise the corrections would keep a heap moving.
static void remove_lift_energy(SolverBody *body, Vector lift, const Collision *collision) {
    Vector velocity = body->segment.velocity.linear;
    double lift_energy = -2 * vector_dot(collision->gravity, lift);
    if (lift_energy > 0) {
        double kept = sqrt(greater(1 - lift_energy / vector_dot(velocity, velocity), 0));
        change_velocity(body, vector_scale(velocity, kept - 1), collision->step_seconds);
    }
}

// No fall from within the resting gap may wake a body that has settled.
static double settling_speed(double acceleration, double resting_gap) {
    return acceleration * SHORTEST_RISE + 2 * sqrt(acceleration * resting_gap);
}

static bool are_both_movable(const Collision *collision) {
    return collision->a.inverse_mass > 0 && collision->b.inverse_mass > 0;
}

// The speed at which the pair parts, which is 0 when it settles. Decides `is_resting`.
static double find_rebound(Collision *collision, Vector approach, double pressing,
                           double resting_gap) {
    double closing = vector_dot(approach, collision->touch.normal);
    double rebound = closing > 0 ? collision->restitution * closing : -closing;
    double gravity = vector_length(collision->gravity);
    double fall = collision->is_resting ? resting_gap : 0;
    // Balls that lie against each other are held there by gravity, though it pulls both alike.
    bool settles =
        rebound <= settling_speed(are_both_movable(collision) ? gravity : pressing, fall);
    bool stays_resting = collision->is_resting && rebound <= settling_speed(gravity, fall);
    bool slides = rebound <= SLIDING_SLOPE * fabs(vector_cross(approach, collision->touch.normal));
    collision->is_resting = settles || stays_resting || slides;
    return settles && closing > 0 ? 0 : rebound;
}

void impulse_resolve(Collision *collision) {
    TrajectorySegment *a = &collision->a.segment;
    TrajectorySegment *b = &collision->b.segment;
    Vector normal = collision->touch.normal;
    double gap = clearance(trajectory_placed(a, a->from), trajectory_placed(b, b->from));
    double resting_gap =
        impulse_resting_gap(trajectory_placed(a, a->from), trajectory_placed(b, b->from));
    double wide_gap = resting_clearance(collision, gap, resting_gap);
    Vector former_supports[] = {collision->a.support, collision->b.support};
    Shares shares = distribute_impulse(collision);
    if (are_both_movable(collision) && collision->is_resting) {
        remove_lift_energy(&collision->a, vector_scale(shares.a, wide_gap), collision);
        remove_lift_energy(&collision->b, vector_scale(shares.b, wide_gap), collision);
    }

    Vector approach = contact_approach(&collision->touch, a->velocity, b->velocity);
    double closing = vector_dot(approach, normal);
    double pressing =
        greater(vector_dot(vector_subtract(a->acceleration, b->acceleration), normal), 0);
    double rebound = find_rebound(collision, approach, pressing, resting_gap);
    gap = collision->is_resting ? wide_gap : gap;
    if (are_both_movable(collision) && collision->a.impact_count + collision->b.impact_count > 0) {
        // A row of overlapping balls comes apart in far fewer pushes if each goes a little too far.
        gap = greater(gap, -collision->touch.gap / 2);
    }
    if (closing > 0) {
        // The energy of the position correction is taken from the rebound, or each bounce would
        // gain a little height.
        double lift = gap - greater(collision->touch.gap, 0);
        rebound = sqrt(greater(rebound * rebound - 2 * pressing * greater(lift, 0), 0));
    }

    separate(&a->path.start.position, &b->path.start.position, shares, gap - collision->touch.gap);
    change_velocity(&collision->a, vector_scale(shares.a, closing + rebound),
                    collision->step_seconds);
    change_velocity(&collision->b, vector_scale(shares.b, closing + rebound),
                    collision->step_seconds);
    if (rebound == 0 && pressing > 0) {
        separate(&a->acceleration, &b->acceleration, shares, pressing);
        rest_on(&collision->a, &collision->b, former_supports[0], -1, collision);
        rest_on(&collision->b, &collision->a, former_supports[1], 1, collision);
    }
    finish_paths(collision, shares);
}
