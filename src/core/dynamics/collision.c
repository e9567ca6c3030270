// The points of a collision are solved together by projected Gauss-Seidel, and Poisson's law gives
// the rebound, so an elastic hit keeps its energy however many points it has.
#include "core/dynamics/collision.h"

#include <string.h>

// Points that are this near, as a share of the scale, count as simultaneous.
#define SIMULTANEOUS_GAP 1e-6

// Two points whose impulses differ by less than this share in their effects count as one.
#define LEAST_INDEPENDENCE 1e-9

enum { SWEEPS = 32 };

double hit_tolerance(const PairFrame *frame) {
    Vector position = vector_absolute(frame->a->position);
    Vector offset = vector_absolute(frame->offset);
    return HIT_TOLERANCE * frame->scale +
           8 * DBL_EPSILON * (position.x + position.y + offset.x + offset.y);
}

// The lever of an impulse along the point's normal. That of a disc is exactly 0, so that rounding
// gives it no spin.
static double normal_lever(const RigidBody *body, Vector arm, Vector normal) {
    return body->is_symmetric ? 0 : vector_cross(arm, normal);
}

// How much an impulse with the first levers changes the closing speed at a point with the second,
// along the same direction.
static double coupling_of(const PairFrame *frame, const double first[2], const double second[2]) {
    return frame->a->inverse_mass * (1 + frame->a->inverse_gyration * first[0] * second[0]) +
           frame->b->inverse_mass * (1 + frame->b->inverse_gyration * first[1] * second[1]);
}

static double effective_mass(const PairFrame *frame, const double levers[2]) {
    return 1 / coupling_of(frame, levers, levers);
}

void collision_add(Simulation *simulation, Collision *collision, RigidBody *a, RigidBody *b,
                   double time) {
    assert(collision->count < MOST_JOINT_IMPACTS);
    PairFrame *frame = &collision->frames[collision->count++];
    *frame = pair_frame(simulation, a, b, time);
    double limit = SIMULTANEOUS_GAP * frame->scale + 2 * hit_tolerance(frame);
    Manifolds found;
    pair_manifolds(simulation, frame, 0, limit, &found);
    for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        for (int point = 0; point < manifold->count && collision->point_count < MOST_POINTS;
             point++) {
            if (manifold->gaps[point] > limit) {
                continue;
            }
            PointMotion motion = point_motion(simulation, frame, manifold, point);
            HitPoint *added = &collision->points[collision->point_count++];
            *added = (HitPoint){frame,
                                motion,
                                {normal_lever(a, motion.arm_a, motion.normal),
                                 normal_lever(b, motion.arm_b, motion.normal)},
                                0,
                                0};
            added->mass = effective_mass(frame, added->levers);
        }
    }
}

static Vector approach_at(const HitPoint *point) {
    const PairFrame *frame = point->frame;
    Twist a = {body_velocity_at(frame->a, frame->time), frame->a->spin};
    Twist b = {body_velocity_at(frame->b, frame->time), frame->b->spin};
    return vector_subtract(twist_at(a, point->motion.arm_a), twist_at(b, point->motion.arm_b));
}

// The impulse pushes B, and its opposite pushes A.
static void apply_impulse(const PairFrame *frame, Vector direction, const double levers[2],
                          double size) {
    RigidBody *a = frame->a;
    RigidBody *b = frame->b;
    a->velocity = vector_add_scaled(a->velocity, direction, -size * a->inverse_mass);
    a->spin -= size * a->inverse_mass * a->inverse_gyration * levers[0];
    b->velocity = vector_add_scaled(b->velocity, direction, size * b->inverse_mass);
    b->spin += size * b->inverse_mass * b->inverse_gyration * levers[1];
}

static double closing_at(const HitPoint *point) {
    return vector_dot(approach_at(point), point->motion.normal);
}

// Changes a point's impulse, but no further than takes back what was `added`. Returns whether the
// change was more than rounding.
static bool change_impulse(HitPoint *point, double change, double *added) {
    change = greater(change, -*added);
    apply_impulse(point->frame, point->motion.normal, point->levers, change);
    *added += change;
    point->impulse += change;
    return fabs(change) > 4 * DBL_EPSILON * point->impulse;
}

// Gauss-Seidel hardly converges for two points of one face that are close together, as when a plank
// lands on a post. So they get their impulses from their linear system of 2 by 2, by Gaussian
// elimination.
static void solve_together(HitPoint points[2], double added[2]) {
    if (points[0].frame != points[1].frame ||
        !vector_equal(points[0].motion.normal, points[1].motion.normal)) {
        return;
    }
    double coupling = coupling_of(points->frame, points[0].levers, points[1].levers);
    double pivot = 1 / points[1].mass - coupling * coupling * points[0].mass;
    if (!(pivot * points[1].mass > LEAST_INDEPENDENCE)) {
        return;
    }
    double first = closing_at(&points[0]) * points[0].mass;
    double second = (closing_at(&points[1]) - coupling * first) / pivot;
    first -= coupling * points[0].mass * second;
    // One of the two alone could be far too large, and would jam against any point that opposes it.
    if (first >= -added[0] && second >= -added[1]) {
        change_impulse(&points[0], first, &added[0]);
        change_impulse(&points[1], second, &added[1]);
    }
}

// Adds the impulses that stop every point from closing, and keeps them in `added`.
static void compress(Collision *collision, double added[MOST_POINTS]) {
    const int count = collision->point_count;
    memset(added, 0, (size_t)count * sizeof *added);
    for (int index = 0; index + 1 < count; index++) {
        solve_together(&collision->points[index], &added[index]);
    }
    bool has_changed = true;
    for (int sweep = 0; sweep < (count > 1 ? SWEEPS : 1) && has_changed; sweep++) {
        has_changed = false;
        for (int index = 0; index < count; index++) {
            HitPoint *point = &collision->points[index];
            has_changed |= change_impulse(point, closing_at(point) * point->mass, &added[index]);
        }
    }
}

static RowMaterial material_of(Simulation *simulation, const PairFrame *frame) {
    return rule_of_groups(simulation, frame->a->group, frame->b->group)->material;
}

// The points of one collision bounce together or not at all, since that alone keeps the energy.
double collision_restitution(Simulation *simulation, const Collision *collision,
                             const PairFrame *frame) {
    double restitution = material_of(simulation, frame).restitution;
    for (int index = 0; index < collision->point_count; index++) {
        const PointMotion *motion = &collision->points[index].motion;
        if (restitution * motion->speed > motion->least_hop) {
            return restitution;
        }
    }
    return 0;
}

HitPoint collision_point(const Collision *collision, const PairFrame *frame) {
    if (collision->count == 1 && collision->point_count == 1) {
        return collision->points[0];
    }
    HitPoint sum = {frame, {.speed = -INFINITY}, {0, 0}, 0, 0};
    Vector arm_a = {0, 0};
    for (const HitPoint *point = collision->points;
         point < collision->points + collision->point_count; point++) {
        if (point->frame == frame) {
            sum.motion = point->motion.speed > sum.motion.speed ? point->motion : sum.motion;
            sum.impulse += point->impulse;
            bool is_parallel = vector_equal(point->motion.normal, sum.motion.normal);
            arm_a = is_parallel && sum.mass > 0 ? vector_midpoint(arm_a, point->motion.arm_a)
                                                : sum.motion.arm_a;
            sum.mass = point->mass;
        }
    }
    sum.motion.arm_b = vector_add(sum.motion.arm_b, vector_subtract(arm_a, sum.motion.arm_a));
    sum.motion.arm_a = arm_a;
    return sum;
}

// Returns whether there was any friction.
static bool rub(Simulation *simulation, const HitPoint *point) {
    RowMaterial material = material_of(simulation, point->frame);
    double limit = material.friction * point->impulse;
    if (limit == 0) {
        return false;
    }
    Vector tangent = vector_left(point->motion.normal);
    const double levers[] = {vector_cross(point->motion.arm_a, tangent),
                             vector_cross(point->motion.arm_b, tangent)};
    double slip = vector_dot(approach_at(point), tangent) + material.belt_speed;
    apply_impulse(point->frame, tangent, levers,
                  clamp(slip * effective_mass(point->frame, levers), -limit, limit));
    return true;
}

// The factor that would make the impulses remove the most energy. It is 1 if they have converged,
// and otherwise it keeps an elastic hit exact all the same.
static double best_factor(const Collision *collision) {
    double work = 0;
    double change = 0;
    for (const HitPoint *point = collision->points;
         point < collision->points + collision->point_count; point++) {
        work += point->impulse * point->motion.speed;
        change += point->impulse * (point->motion.speed - closing_at(point));
    }
    return collision->point_count > 1 && change > 0 && work > 0 ? work / change : 1;
}

void collision_resolve(Simulation *simulation, Collision *collision) {
    double added[MOST_POINTS];
    compress(collision, added);
    double factor = best_factor(collision);
    for (int index = 0; index < collision->point_count; index++) {
        HitPoint *point = &collision->points[index];
        double rebound =
            ((1 + collision_restitution(simulation, collision, point->frame)) * factor - 1) *
            added[index];
        apply_impulse(point->frame, point->motion.normal, point->levers, rebound);
        point->impulse += rebound;
    }
    bool has_rubbed = false;
    for (int index = 0; index < collision->count; index++) {
        HitPoint point = collision_point(collision, &collision->frames[index]);
        has_rubbed |= rub(simulation, &point);
    }
    if (has_rubbed) {
        compress(collision, added);
    }
}

bool collision_is_closing(const Collision *collision) {
    for (int index = 0; index < collision->point_count; index++) {
        const HitPoint *point = &collision->points[index];
        if (closing_at(point) > hit_tolerance(point->frame)) {
            return true;
        }
    }
    return false;
}
