// A dense array of joints, with an intrusive singly linked list for each body.
#include "core/dynamics/joint.h"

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

static uint32_t end_count(const Joint *joint) {
    return joint->slots[1] == NO_INDEX ? 1 : 2;
}

static void link_joint(Joints *joints, uint32_t index) {
    Joint *joint = &joints->list.items[index];
    for (uint32_t side = 0; side < end_count(joint); side++) {
        joint->next_link[side] = joints->first_links.items[joint->slots[side]];
        joints->first_links.items[joint->slots[side]] = 2 * index + side;
    }
}

static void unlink_joint(Joints *joints, const Joint *joint) {
    for (uint32_t side = 0; side < end_count(joint); side++) {
        uint32_t *link = &joints->first_links.items[joint->slots[side]];
        while (joints_at_link(joints, *link) != joint) {
            link = &joints_at_link(joints, *link)->next_link[*link % 2];
        }
        *link = joint->next_link[side];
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

void joints_remove(Joints *joints, Joint *joint) {
    unlink_joint(joints, joint);
    count_pin(joints, joint, -1);
    Joint *last = &joints->list.items[--joints->list.count];
    if (last != joint) {
        unlink_joint(joints, last);
        *joint = *last;
        link_joint(joints, (uint32_t)(joint - joints->list.items));
    }
}

void joints_free(Joints *joints) {
    ARRAY_FREE(&joints->list);
    ARRAY_FREE(&joints->first_links);
    hash_table_free(&joints->pins);
}
