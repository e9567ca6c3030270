#include "core/dynamics/impulse.h"

// A hop that would rise for less than this many seconds is a buzz, not a bounce: the body settles.
#define SHORTEST_RISE 0.015

// A rebound at less than this slope is sliding, as along the edges of a flattened curve.
#define SLIDING_SLOPE 0.02

// The gap left after a strike, in tolerances.
#define CLEARANCE 2.5

// How much faster than the strike a body may be squeezed out along its support.
#define GREATEST_LEVERAGE 8.0

// How each body moves when the pair is to part by one unit along the normal.
typedef struct {
    Vector a;
    Vector b;
} Shares;

static double clearance(Placed a, Placed b) {
    return CLEARANCE * pair_tolerance(a, b);
}

double strike_resting_gap(Placed a, Placed b) {
    return greater(RESTING_HOLD * lesser(a.geometry->size, b.geometry->size), 16 * clearance(a, b));
}

static Vector along_surface(Vector vector, Vector normal) {
    return vector_add_scaled(vector, normal, -vector_dot(vector, normal));
}

static bool presses_on_support(const SolverBody *striker, Vector push) {
    return vector_dot(push, striker->support) < 0;
}

// A body that is pushed against its support can only slide along it.
static Vector yielding(const SolverBody *striker, Vector push) {
    Vector way = presses_on_support(striker, push) ? along_surface(push, striker->support) : push;
    return vector_scale(way, striker->inverse_mass);
}

static bool find_shares(const Strike *strike, Shares *shares) {
    Vector normal = strike->touch.normal;
    Vector a = yielding(&strike->a, vector_negate(normal));
    Vector b = yielding(&strike->b, normal);
    double parting = vector_dot(vector_subtract(b, a), normal);
    if (!(parting * GREATEST_LEVERAGE > greater(vector_length(a), vector_length(b)))) {
        return false;
    }
    *shares = (Shares){vector_scale(a, 1 / parting), vector_scale(b, 1 / parting)};
    return true;
}

static void leave_support(SolverBody *striker, Vector gravity) {
    if (!vector_is_zero(striker->support)) {
        striker->support = (Vector){0, 0};
        striker->leg.acceleration = gravity;
    }
}

static Shares share_out(Strike *strike) {
    if (!presses_on_support(&strike->a, vector_negate(strike->touch.normal))) {
        leave_support(&strike->a, strike->gravity);
    }
    if (!presses_on_support(&strike->b, strike->touch.normal)) {
        leave_support(&strike->b, strike->gravity);
    }
    Shares shares = {{0, 0}, {0, 0}};
    if (!find_shares(strike, &shares)) {
        leave_support(&strike->a, strike->gravity);
        leave_support(&strike->b, strike->gravity);
        (void)find_shares(strike, &shares);
    }
    return shares;
}

static void part(Vector *a, Vector *b, Shares shares, double amount) {
    *a = vector_add_scaled(*a, shares.a, amount);
    *b = vector_add_scaled(*b, shares.b, amount);
}

static void change_velocity(SolverBody *striker, Vector change, double step_seconds) {
    TrajectorySegment *leg = &striker->leg;
    leg->velocity.linear = vector_add(leg->velocity.linear, change);
    leg->path.displacement = vector_add_scaled(leg->path.displacement, change, step_seconds);
}

// The wider the gap after each strike of a settled body, the fewer strikes a step
// can hold.
static double resting_clearance(const Strike *strike, double least, double resting_gap) {
    int strikes = strike->a.strike_count + strike->b.strike_count;
    return lesser(least * (double)(1U << (strikes < 24 ? strikes : 24)), resting_gap / 8);
}

// In the bottom of a valley a slow body would rock from side to side ever faster. It stops instead.
static void settle_in_valley(SolverBody *striker, Vector former_support, Vector approach,
                             const Strike *strike) {
    Vector down_this = along_surface(strike->gravity, striker->support);
    Vector down_former = along_surface(strike->gravity, former_support);
    bool is_valley =
        vector_dot(down_this, former_support) < 0 && vector_dot(down_former, striker->support) < 0;
    if (is_valley && vector_length(approach) <= vector_length(down_this) * SHORTEST_RISE) {
        change_velocity(striker, vector_negate(approach), strike->step_seconds);
        striker->leg.acceleration = (Vector){0, 0};
    }
}

static void rest_on(SolverBody *striker, const SolverBody *other, Vector former_support,
                    double side, const Strike *strike) {
    bool is_firm = other->inverse_mass == 0 || !vector_is_zero(other->support);
    if (striker->inverse_mass == 0 || !is_firm || !vector_is_zero(striker->support)) {
        return;
    }
    striker->support = vector_scale(strike->touch.normal, side);
    Vector approach =
        contact_approach(&strike->touch, strike->a.leg.velocity, strike->b.leg.velocity);
    settle_in_valley(striker, former_support, vector_scale(approach, -side), strike);
}

// A bat's poses may come less often than steps, so that it covers more ground in this step than its
// speed accounts for. The ball gets the speed, and is shoved the rest of the way.
static void finish_paths(Strike *strike, Shares shares) {
    Path *a = &strike->a.leg.path;
    Path *b = &strike->b.leg.path;
    double overtaking =
        contact_closing_speed(&strike->touch, (Velocity){a->displacement, a->rotation},
                              (Velocity){b->displacement, b->rotation});
    part(&a->displacement, &b->displacement, shares, greater(overtaking, 0));
    double half_square = strike->step_seconds * strike->step_seconds / 2;
    a->quadratic = vector_scale(strike->a.leg.acceleration, half_square);
    b->quadratic = vector_scale(strike->b.leg.acceleration, half_square);
}

// A ball that is moved uphill to make clearance pays for it out of its speed. Otherwise a heap of
// balls, making room for each other at every step, would keep itself stirred.
static void pay_for_lift(SolverBody *striker, Vector lift, const Strike *strike) {
    Vector velocity = striker->leg.velocity.linear;
    double price = -2 * vector_dot(strike->gravity, lift);
    if (price > 0) {
        double kept = sqrt(greater(1 - price / vector_dot(velocity, velocity), 0));
        change_velocity(striker, vector_scale(velocity, kept - 1), strike->step_seconds);
    }
}

// No fall from within the resting gap may wake a body that has settled.
static double settling_speed(double acceleration, double resting_gap) {
    return acceleration * SHORTEST_RISE + 2 * sqrt(acceleration * resting_gap);
}

static bool are_both_movable(const Strike *strike) {
    return strike->a.inverse_mass > 0 && strike->b.inverse_mass > 0;
}

// The speed at which the pair parts, which is 0 when it settles. Decides `is_resting`.
static double find_rebound(Strike *strike, Vector approach, double pressing, double resting_gap) {
    double closing = vector_dot(approach, strike->touch.normal);
    double rebound = closing > 0 ? strike->restitution * closing : -closing;
    double gravity = vector_length(strike->gravity);
    double fall = strike->is_resting ? resting_gap : 0;
    // Balls that lie against each other are held there by gravity, though it pulls both alike.
    bool settles = rebound <= settling_speed(are_both_movable(strike) ? gravity : pressing, fall);
    bool is_jostled = strike->is_resting && rebound <= settling_speed(gravity, fall);
    bool slides = rebound <= SLIDING_SLOPE * fabs(vector_cross(approach, strike->touch.normal));
    strike->is_resting = settles || is_jostled || slides;
    return settles && closing > 0 ? 0 : rebound;
}

void strike_resolve(Strike *strike) {
    TrajectorySegment *a = &strike->a.leg;
    TrajectorySegment *b = &strike->b.leg;
    Vector normal = strike->touch.normal;
    double gap = clearance(leg_placed(a, a->from), leg_placed(b, b->from));
    double resting_gap = strike_resting_gap(leg_placed(a, a->from), leg_placed(b, b->from));
    double wide_gap = resting_clearance(strike, gap, resting_gap);
    Vector former_supports[] = {strike->a.support, strike->b.support};
    Shares shares = share_out(strike);
    if (are_both_movable(strike) && strike->is_resting) {
        pay_for_lift(&strike->a, vector_scale(shares.a, wide_gap), strike);
        pay_for_lift(&strike->b, vector_scale(shares.b, wide_gap), strike);
    }

    Vector approach = contact_approach(&strike->touch, a->velocity, b->velocity);
    double closing = vector_dot(approach, normal);
    double pressing =
        greater(vector_dot(vector_subtract(a->acceleration, b->acceleration), normal), 0);
    double rebound = find_rebound(strike, approach, pressing, resting_gap);
    gap = strike->is_resting ? wide_gap : gap;
    if (are_both_movable(strike) && strike->a.strike_count + strike->b.strike_count > 0) {
        // A row of overlapping balls comes apart in far fewer pushes if each goes a little too far.
        gap = greater(gap, -strike->touch.gap / 2);
    }
    if (closing > 0) {
        // The clearance is paid for out of the rebound, or each bounce would gain a little height.
        double lift = gap - greater(strike->touch.gap, 0);
        rebound = sqrt(greater(rebound * rebound - 2 * pressing * greater(lift, 0), 0));
    }

    part(&a->path.start.position, &b->path.start.position, shares, gap - strike->touch.gap);
    change_velocity(&strike->a, vector_scale(shares.a, closing + rebound), strike->step_seconds);
    change_velocity(&strike->b, vector_scale(shares.b, closing + rebound), strike->step_seconds);
    if (rebound == 0 && pressing > 0) {
        part(&a->acceleration, &b->acceleration, shares, pressing);
        rest_on(&strike->a, &strike->b, former_supports[0], -1, strike);
        rest_on(&strike->b, &strike->a, former_supports[1], 1, strike);
    }
    finish_paths(strike, shares);
}
