// An island is woken by a search over its contacts and joints. For sleep, islands are found by
// union-find over the table of pairs and the joints, a few times a second.
#include "core/dynamics/island.h"

#include "core/dynamics/pair_events.h"

#define CHECK_SECONDS 0.25

// The forces on a body are in balance if they leave less than this share of its acceleration.
#define IMBALANCE 0.004

// No friction stops a pendulum, so it would sleep out of plumb by this angle.
#define JOINTED_IMBALANCE 0.001

// A body coasts if its velocity explains its move to within this share.
#define COASTING 0.02

// A body that carries a load does not count as coasting below this share of its scale in a check.
#define LEAST_COASTING 1e-3

// Nor does any other below this share, which the solver's rounding can leave.
#define ROUNDING 1e-9

enum { QUIET_CHECKS = 2 };

static void wake_body(Simulation *simulation, uint32_t slot, double time) {
    Bodies *bodies = simulation->bodies;
    if (bodies_have(bodies, slot, BODY_DYNAMIC) && rigid_at(simulation, slot)->is_asleep) {
        store_add_awake(simulation, slot, time);
    }
}

static void wake_partners(Simulation *simulation, uint32_t slot, double time) {
    const ContactSet *contacts = simulation->contacts;
    const Joints *joints = &simulation->joints;
    for (uint32_t link = simulation->bodies->records.items[slot].first_link; link != NO_INDEX;
         link = contacts_next_link(contacts, link)) {
        const Contact *contact = contacts_at_link(contacts, link);
        if (contact->is_solid) {
            wake_body(simulation, link % 2 ? contact->pair.a : contact->pair.b, time);
        }
    }
    for (uint32_t link = joints_first_link(joints, slot); link != NO_INDEX;
         link = joints_next_link(joints, link)) {
        if (joints_partner(joints, link) != NO_INDEX) {
            wake_body(simulation, joints_partner(joints, link), time);
        }
    }
}

// The list of awake bodies is also the queue of this breadth-first search.
void wake_island(Simulation *simulation, uint32_t slot, double time) {
    size_t next = simulation->awake.count;
    wake_body(simulation, slot, time);
    wake_partners(simulation, slot, time);
    for (; next < simulation->awake.count; next++) {
        uint32_t woken = simulation->awake.items[next].slot;
        if (rigid_at(simulation, woken)->is_free && woken != slot) {
            wake_partners(simulation, woken, time);
        }
    }
}

void rest_restart(RigidBody *body) {
    body->rest = (Rest){body->position, body->angle, body->given.linear};
    body->quiet_checks = 0;
    body->has_strayed = false;
}

// A body that is slow is not at rest if nothing is stopping it.
static bool has_kept_still(const RigidBody *body, double seconds) {
    const Rest *rest = &body->rest;
    if (!body->is_free) {
        return vector_is_zero(body->given.linear) && body->given.angular == 0;
    }
    Vector move = vector_subtract(body->position, rest->position);
    double turn = (body->angle - rest->angle) * RADIANS_PER_DEGREE;
    double moved = vector_length(move) + fabs(turn) * body->radius;
    double unexplained = vector_length(vector_add_scaled(move, body->given.linear, -seconds)) +
                         fabs(turn - body->given.angular * seconds) * body->radius;
    bool is_coasting = moved > (body->was_crowded ? LEAST_COASTING : ROUNDING) * body->scale &&
                       unexplained < COASTING * moved;
    bool is_spinning_point = body->radius == 0 && body->given.angular != 0;
    bool awaits_freeing = body->is_buried && !body->is_stuck;
    return !body->has_strayed && !body->hand && !is_coasting && !is_spinning_point &&
           !awaits_freeing;
}

// Nor is it at rest if it is turning round. Its acceleration is found from its mean velocities
// between checks, which leave out the faint quiver of a soft heap.
static void check_rest(Simulation *simulation, RigidBody *body) {
    double seconds = simulation->since_sleep_check;
    double imbalance =
        is_jointed(simulation, slot_of(simulation, body)) ? JOINTED_IMBALANCE : IMBALANCE;
    Vector velocity =
        vector_scale(vector_subtract(body->position, body->rest.position), 1 / seconds);
    double change = vector_length(vector_subtract(velocity, body->rest.velocity));
    double force = body->is_free ? vector_length(body->force) : 0;
    int checks = has_kept_still(body, seconds) ? body->quiet_checks + 1 : 0;
    rest_restart(body);
    body->rest.velocity = velocity;
    body->quiet_checks = (uint8_t)(checks < QUIET_CHECKS ? checks : QUIET_CHECKS);
    body->is_restless =
        checks < QUIET_CHECKS || (force > 0 && change > imbalance * force * seconds);
}

static void unite(const Simulation *simulation, uint32_t first, uint32_t second) {
    RigidBody *a = rigid_at(simulation, first);
    RigidBody *b = rigid_at(simulation, second);
    if (a->is_free && b->is_free && !a->is_asleep && !b->is_asleep) {
        a = set_root(simulation, a);
        b = set_root(simulation, b);
        b->parent = a->parent;
        a->is_restless |= b->is_restless;
    }
}

static void find_islands(Simulation *simulation) {
    const PairTable *table = simulation->committed;
    for (size_t place = 0; place < table->pairs.count; place++) {
        const SolidPair *pair = &table->pairs.items[place];
        if (pair->count > 0 || pair->is_open) {
            unite(simulation, pair->a, pair->b);
        }
        // A body that is held back on a conveyor goes on rubbing.
        if (pair->force > 0 && pair->row.material.belt_speed * pair->row.material.friction != 0) {
            set_root(simulation,
                     pair_mover(rigid_at(simulation, pair->a), rigid_at(simulation, pair->b)))
                ->is_restless = true;
        }
    }
    for (size_t place = 0; place < simulation->joints.list.count; place++) {
        const Joint *joint = &simulation->joints.list.items[place];
        if (joint->slots[1] != NO_INDEX) {
            unite(simulation, joint->slots[0], joint->slots[1]);
        }
    }
}

void islands_sleep(Simulation *simulation) {
    simulation->since_sleep_check += simulation->step.seconds;
    if (simulation->since_sleep_check < CHECK_SECONDS - 1e-6) {
        return;
    }
    bool has_quiet = false;
    for (size_t place = 0; place < simulation->awake.count; place++) {
        RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
        check_rest(simulation, body);
        body->parent = slot_of(simulation, body);
        has_quiet |= !body->is_restless;
    }
    simulation->since_sleep_check = 0;
    if (!has_quiet) {
        return;
    }
    find_islands(simulation);
    size_t awake_count = simulation->awake.count;
    for (size_t place = simulation->awake.count; place-- > 0;) {
        RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
        if (!set_root(simulation, body)->is_restless) {
            body->given = (Twist){{0, 0}, 0};
            body->velocity = body->acceleration = (Vector){0, 0};
            body->spin = body->agitation = 0;
            body->is_displacing = false;
            store_remove_awake(simulation, body);
        }
    }
    if (simulation->awake.count < awake_count) {
        simulation->reuse.is_valid = false;
        table_park(simulation, false);
    }
}
