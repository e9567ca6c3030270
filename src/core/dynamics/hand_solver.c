// Pulls the bodies that hands hold toward their targets, between the passes of the contact solver.
//
// In each substep the hand gives the body the velocity that would take it to its target by the end
// of the step. Toward whatever the body touches, and against its joints, the force is limited.
#include "core/dynamics/crowd.h"

#include "core/dynamics/body_store.h"

// The limit is the greater of these many times the body's weight and, as an acceleration, its
// scale.
#define MOST_WEIGHTS 20.0
#define MOST_SCALES 500.0

// A body touches what is within this share of its scale.
#define TOUCHING 0.05

// Joints may be pulled this many times harder than contacts may be pressed.
#define JOINT_STRENGTH 20.0

static void add_obstacles(Simulation *simulation, const SolidPair *pair, const RigidBody *body,
                          double sign) {
    HandRow *row = &simulation->hand_rows.items[body->hand->row];
    for (int index = 0; index < pair->count && row->obstacle_count < MOST_OBSTACLES; index++) {
        double gap = pair->is_discs
                         ? pair->gap
                         : packed_gap(&simulation->manifolds.items[pair->first_manifold + index]);
        row->obstacles[row->obstacle_count] =
            vector_scale(pair_direction(simulation, pair, index), sign);
        row->gaps[row->obstacle_count++] = gap - TOUCHING * body->scale;
    }
}

static HandRow row_of(const Simulation *simulation, const RigidBody *body) {
    const Hand *hand = body->hand;
    Rotation rotation = rotation_from_degrees(body->angle);
    Vector arm = rotation_apply(rotation, vector_subtract(hand->grip, body->pivot));
    Vector target = vector_add(hand->due, hand->reach);
    double limit = greater(MOST_WEIGHTS * vector_length(body->force), MOST_SCALES * body->scale);
    return (HandRow){.index = body->index,
                     .arm = arm,
                     .way = offset_between(simulation, vector_add(body->position, arm), target),
                     .limit = limit > 0 ? limit : INFINITY,
                     .is_jointed = is_jointed(simulation, slot_of(simulation, body))};
}

bool hands_prepare(Simulation *simulation) {
    simulation->hand_rows.count = 0;
    if (simulation->hand_count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(&simulation->hand_rows, simulation->hand_count)) {
        return false;
    }
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        if (body->hand) {
            body->hand->row = (uint32_t)simulation->hand_rows.count;
            ARRAY_APPEND(&simulation->hand_rows, row_of(simulation, body));
        }
    }
    for (size_t place = 0; place < simulation->table->pairs.count; place++) {
        const SolidPair *pair = &simulation->table->pairs.items[place];
        for (int side = 0; side < 2 && pair->is_crowded; side++) {
            const RigidBody *body = rigid_at(simulation, side ? pair->b : pair->a);
            if (body->hand && body->is_crowded) {
                add_obstacles(simulation, pair, body, side ? -1 : 1);
            }
        }
    }
    return true;
}

// The hand may always stop the body, but may not press on with more than its limit.
static Vector limit_change(const HandRow *row, Vector change, Vector velocity, Vector moved,
                           double substep) {
    double limit = row->limit * substep;
    if (row->is_jointed) {
        change = limited(change, JOINT_STRENGTH * limit);
    }
    for (int round = 0; round < 2; round++) {
        for (int index = 0; index < row->obstacle_count; index++) {
            Vector normal = row->obstacles[index];
            double excess =
                vector_dot(change, normal) - limit - greater(-vector_dot(velocity, normal), 0);
            if (excess > 0 && vector_dot(moved, normal) > row->gaps[index]) {
                change = vector_add_scaled(change, normal, -excess);
            }
        }
    }
    return change;
}

void hands_pull(Simulation *simulation) {
    const SolverData *solver = &simulation->solver;
    // A dilated step must not speed the hand up, so the body then trails it.
    double left = step_length(simulation) / simulation->time_share - simulation->epoch_start -
                  solver->elapsed;
    for (size_t place = 0; place < simulation->hand_rows.count; place++) {
        const HandRow *row = &simulation->hand_rows.items[place];
        Floats *velocity = &solver->bodies.velocities[row->index];
        Floats move = solver->bodies.moves[row->index];
        Vector turned = rotation_apply((Rotation){move[2], move[3]}, row->arm);
        Vector lever = vector_left(vector_add(row->arm, turned));
        Vector way = vector_subtract(row->way, vector_add(turned, (Vector){move[0], move[1]}));
        Vector now =
            vector_add_scaled((Vector){(*velocity)[0], (*velocity)[1]}, lever, (*velocity)[2]);
        Vector wanted = vector_scale(way, 1 / greater(left, solver->substep));
        Vector change = limit_change(row, vector_subtract(wanted, now), now,
                                     (Vector){move[0], move[1]}, solver->substep);
        // The Sherman-Morrison formula inverts the effective mass at the grip.
        double gyration = solver->bodies.properties[row->index][1];
        double turn = gyration * vector_dot(lever, change) / (1 + gyration * vector_square(lever));
        change = vector_add_scaled(change, lever, -turn);
        *velocity += (Floats){(float)change.x, (float)change.y, (float)turn};
    }
}
