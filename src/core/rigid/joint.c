// A dense array of joints, with an intrusive doubly linked list for each body.
#include "core/rigid/joint.h"

static bool is_same(const Joint *a, const Joint *b) {
    return a->kind == b->kind && a->slots[0] == b->slots[0] && a->slots[1] == b->slots[1] &&
           vector_equal(a->given[0], b->given[0]) && vector_equal(a->given[1], b->given[1]) &&
           a->hertz == b->hertz && a->damping_ratio == b->damping_ratio;
}

// The joint would be in both bodies' lists, so the search ends with the shorter.
bool joints_contain(const Joints *joints, const Joint *joint) {
    uint32_t first = joints_first_link(joints, joint->slots[0]);
    uint32_t second =
        joint->slots[1] == NO_INDEX ? first : joints_first_link(joints, joint->slots[1]);
    for (; first != NO_INDEX && second != NO_INDEX;
         first = joints_next_link(joints, first), second = joints_next_link(joints, second)) {
        if (is_same(joints_at_link(joints, first), joint) ||
            is_same(joints_at_link(joints, second), joint)) {
            return true;
        }
    }
    return false;
}

// An anchor that is within this share of a rod's length from the origin counts as on it.
#define CENTERED 1e-3

static bool is_central_rod(const Joints *joints, uint32_t link, uint32_t partner) {
    const Joint *joint = joints_at_link(joints, link);
    return joint->kind == JOINT_ROD && joints_partner(joints, link) == partner &&
           vector_length(joint->anchors[0]) + vector_length(joint->anchors[1]) <
               CENTERED * joint->length;
}

// The search ends with the shorter list here too.
bool joints_fix_distance(const Joints *joints, SlotPair pair) {
    uint32_t first = joints_first_link(joints, pair.a);
    uint32_t second = joints_first_link(joints, pair.b);
    for (; first != NO_INDEX && second != NO_INDEX;
         first = joints_next_link(joints, first), second = joints_next_link(joints, second)) {
        if (is_central_rod(joints, first, pair.b) || is_central_rod(joints, second, pair.a)) {
            return true;
        }
    }
    return false;
}

static uint32_t end_count(const Joint *joint) {
    return joint->slots[1] == NO_INDEX ? 1 : 2;
}

// Makes one link of a body follow another. Either may be NO_INDEX, for an end of the list.
static void connect_links(Joints *joints, uint32_t slot, uint32_t first, uint32_t second) {
    if (first == NO_INDEX) {
        joints->first_links.items[slot] = second;
    } else {
        joints_at_link(joints, first)->next_link[first % 2] = second;
    }
    if (second != NO_INDEX) {
        joints_at_link(joints, second)->previous_link[second % 2] = first;
    }
}

// Puts a joint between the links that it names.
static void link_joint(Joints *joints, uint32_t index) {
    const Joint *joint = &joints->list.items[index];
    for (uint32_t side = 0; side < end_count(joint); side++) {
        connect_links(joints, joint->slots[side], joint->previous_link[side], 2 * index + side);
        connect_links(joints, joint->slots[side], 2 * index + side, joint->next_link[side]);
    }
}

static void count_pin(Joints *joints, const Joint *joint, int change) {
    if (joint->kind != JOINT_PIN || joint->slots[1] == NO_INDEX) {
        return;
    }
    uint64_t key = pair_key((SlotPair){joint->slots[0], joint->slots[1]});
    uint32_t found = hash_table_find(&joints->pins, key);
    uint32_t count = (found == NO_INDEX ? 0 : found) + (uint32_t)change;
    if (count > 0) {
        hash_table_put(&joints->pins, key, count);
    } else {
        hash_table_remove(&joints->pins, key);
    }
}

bool joints_add(Joints *joints, Joint joint) {
    assert(joint.slots[0] != joint.slots[1]);
    for (uint32_t side = 0; side < end_count(&joint); side++) {
        joint.previous_link[side] = NO_INDEX;
        joint.next_link[side] = joints_first_link(joints, joint.slots[side]);
    }
    uint32_t highest = joint.slots[end_count(&joint) == 2 && joint.slots[1] > joint.slots[0]];
    if (!ARRAY_RESERVE(&joints->first_links, (size_t)highest + 1) ||
        !hash_table_reserve(&joints->pins, joints->pins.count + 1) ||
        !ARRAY_PUSH(&joints->list, joint)) {
        return false;
    }
    while (joints->first_links.count <= highest) {
        ARRAY_APPEND(&joints->first_links, NO_INDEX);
    }
    link_joint(joints, (uint32_t)joints->list.count - 1);
    count_pin(joints, &joint, 1);
    return true;
}

uint32_t joints_remove(Joints *joints, uint32_t link) {
    Joint *joint = joints_at_link(joints, link);
    uint32_t next = joints_next_link(joints, link);
    for (uint32_t side = 0; side < end_count(joint); side++) {
        connect_links(joints, joint->slots[side], joint->previous_link[side],
                      joint->next_link[side]);
    }
    count_pin(joints, joint, -1);
    size_t last = --joints->list.count;
    if (last != link / 2) {
        *joint = joints->list.items[last];
        link_joint(joints, link / 2);
    }
    return next / 2 == last ? link / 2 * 2 + next % 2 : next;
}

void joints_free(Joints *joints) {
    ARRAY_FREE(&joints->list);
    ARRAY_FREE(&joints->first_links);
    hash_table_free(&joints->pins);
}
