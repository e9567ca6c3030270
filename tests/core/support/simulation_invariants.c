#include "simulation_invariants.h"

#include "core/dynamics/pair_events.h"
#include "core/world/world_internal.h"

static bool is_present(const Simulation *simulation, uint32_t slot) {
    return slot < simulation->bodies->records.count &&
           bodies_have(simulation->bodies, slot, BODY_PRESENT);
}

static bool has_rigid_body(const Simulation *simulation, uint32_t slot) {
    return is_present(simulation, slot) && simulation->bodies->records.items[slot].has_rigid_body;
}

static const char *body_fault(const Simulation *simulation, uint32_t slot) {
    const Body *record = &simulation->bodies->records.items[slot];
    bool is_dynamic = bodies_have(simulation->bodies, slot, BODY_DYNAMIC);
    if (is_dynamic != (record->has_velocity && record->grab_count == 0)) {
        return "a body's flag disagrees with its velocity and its grabs";
    }
    if (!record->has_rigid_body) {
        return record->has_velocity ? "a body has a velocity and no rigid body" : NULL;
    }
    const RigidBody *body = rigid_at(simulation, slot);
    bool is_listed = body->awake_place < simulation->awake.count &&
                     simulation->awake.items[body->awake_place].slot == slot;
    if (is_dynamic && !body->is_asleep ? !is_listed : body->awake_place != NO_INDEX) {
        return "the list of awake bodies disagrees with a body";
    }
    Pose pose = bodies_pose(simulation->bodies, slot);
    if (!isfinite(pose.position.x + pose.position.y + pose.angle + body->given.linear.x +
                  body->given.linear.y + body->given.angular)) {
        return "a pose or a velocity is not finite";
    }
    return body->hand && !record->has_velocity ? "a hand holds a body that has no velocity" : NULL;
}

static const char *bodies_fault(const Simulation *simulation) {
    size_t dynamic = 0;
    size_t awake = 0;
    size_t hands = 0;
    for (uint32_t slot = 0; slot < simulation->bodies->records.count; slot++) {
        const char *fault = is_present(simulation, slot) ? body_fault(simulation, slot) : NULL;
        if (fault) {
            return fault;
        }
        dynamic += bodies_have(simulation->bodies, slot, BODY_DYNAMIC);
        if (has_rigid_body(simulation, slot)) {
            awake += rigid_at(simulation, slot)->awake_place != NO_INDEX;
            hands += rigid_at(simulation, slot)->hand != NULL;
        }
    }
    return dynamic == simulation->dynamic_count && awake == simulation->awake.count &&
                   hands == simulation->hand_count
               ? NULL
               : "the count of dynamic, awake or held bodies is wrong";
}

static const char *open_pair_fault(const Simulation *simulation, const SolidPair *pair) {
    SlotPair slots = {pair->a, pair->b};
    if (!has_rigid_body(simulation, pair->a) || !has_rigid_body(simulation, pair->b) ||
        pair_key(slots) != pair->key) {
        return "an open pair has the wrong bodies";
    }
    const Contact *contact = contacts_find(simulation->contacts, slots);
    if (!contact || !contact->is_awake || !contact->is_solid) {
        return "an open pair has no solid and awake contact";
    }
    return isfinite(pair->force) && pair->force >= 0 ? NULL : "a force is negative or not finite";
}

static const char *closed_pair_fault(const Simulation *simulation, const SolidPair *pair) {
    return pair->a != NO_INDEX && contacts_find(simulation->contacts, (SlotPair){pair->a, pair->b})
               ? "a closed pair has a contact"
               : NULL;
}

static const char *table_fault(const Simulation *simulation) {
    const PairTable *table = simulation->committed;
    size_t open = 0;
    for (size_t place = 0; place < table->pairs.count; place++) {
        const SolidPair *pair = &table->pairs.items[place];
        if (place > 0 && pair[-1].key >= pair->key) {
            return "the table of pairs is out of order";
        }
        if (pair->count > MOST_MANIFOLDS ||
            (pair->count > 0 && !pair->is_discs &&
             pair->first_memory + pair->count > table->memories.count)) {
            return "a pair's memories lie outside the table";
        }
        const char *fault = (pair->is_open ? open_pair_fault : closed_pair_fault)(simulation, pair);
        if (fault) {
            return fault;
        }
        open += pair->is_open;
    }
    for (size_t place = 0; place < simulation->contacts->list.count; place++) {
        open -= simulation->contacts->list.items[place].is_awake;
    }
    return open == 0 ? NULL : "an awake contact has no open pair";
}

static const char *contacts_fault(const Simulation *simulation) {
    const ContactSet *contacts = simulation->contacts;
    size_t links = 0;
    for (uint32_t slot = 0; slot < simulation->bodies->records.count; slot++) {
        uint32_t previous = NO_INDEX;
        uint32_t link = is_present(simulation, slot)
                            ? simulation->bodies->records.items[slot].first_link
                            : NO_INDEX;
        for (; link != NO_INDEX; previous = link, link = contacts_next_link(contacts, link)) {
            if (link / 2 >= contacts->list.count || ++links > 2 * contacts->list.count) {
                return "a body's list of contacts does not end";
            }
            const Contact *contact = contacts_at_link(contacts, link);
            if ((link % 2 ? contact->pair.b : contact->pair.a) != slot ||
                contact->previous_link[link % 2] != previous ||
                contacts_find(contacts, contact->pair) != contact) {
                return "a contact is linked or filed wrongly";
            }
        }
    }
    return links == 2 * contacts->list.count && contacts->by_pair.count == contacts->list.count
               ? NULL
               : "a contact is missing from a list or from the hash table";
}

static uint32_t count_pins(const Joints *joints, SlotPair pair) {
    uint32_t count = 0;
    for (size_t index = 0; index < joints->list.count; index++) {
        const Joint *joint = &joints->list.items[index];
        count += joint->kind == JOINT_PIN &&
                 pair_key((SlotPair){joint->slots[0], joint->slots[1]}) == pair_key(pair);
    }
    return count;
}

static const char *joint_fault(const Simulation *simulation, const Joint *joint) {
    const Joints *joints = &simulation->joints;
    SlotPair pair = {joint->slots[0], joint->slots[1]};
    if (!is_present(simulation, pair.a) ||
        (pair.b != NO_INDEX && !is_present(simulation, pair.b))) {
        return "a joint has outlived a body";
    }
    if (!isfinite(joint->committed.force.x + joint->committed.force.y)) {
        return "a joint's force is not finite";
    }
    if (joint->kind != JOINT_PIN || pair.b == NO_INDEX) {
        return NULL;
    }
    if (hash_table_find(&joints->pins, pair_key(pair)) != count_pins(joints, pair)) {
        return "a pair's count of pins is wrong";
    }
    return contacts_find(simulation->contacts, pair) ? "a pinned pair has a contact" : NULL;
}

static const char *joints_fault(const Simulation *simulation) {
    const Joints *joints = &simulation->joints;
    size_t ends = 0;
    for (size_t index = 0; index < joints->list.count; index++) {
        const char *fault = joint_fault(simulation, &joints->list.items[index]);
        if (fault) {
            return fault;
        }
        ends += joints->list.items[index].slots[1] == NO_INDEX ? 1 : 2;
    }
    for (uint32_t slot = 0; slot < joints->first_links.count; slot++) {
        for (uint32_t link = joints_first_link(joints, slot); link != NO_INDEX;
             link = joints_next_link(joints, link)) {
            if (link / 2 >= joints->list.count || ends-- == 0 ||
                joints_at_link(joints, link)->slots[link % 2] != slot) {
                return "a body's list of joints is wrong";
            }
        }
    }
    return ends == 0 ? NULL : "a joint is missing from a body's list";
}

const char *simulation_fault(const World *world) {
    const char *(*const checks[])(const Simulation *) = {bodies_fault, contacts_fault, table_fault,
                                                         joints_fault};
    const char *fault = world->simulation.is_running ? "the simulation is still running" : NULL;
    for (size_t index = 0; index < COUNT_OF(checks) && !fault; index++) {
        fault = checks[index](&world->simulation);
    }
    return fault;
}
