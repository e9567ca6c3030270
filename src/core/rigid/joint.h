// The joints of a world. They can be found by body, through a doubly linked list for each.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/contact/contact_set.h"
#include "core/narrow_phase/torus.h"

typedef enum { JOINT_PIN, JOINT_ROD, JOINT_ROPE, JOINT_SPRING } JointKind;

// What a joint carries from one epoch to the next.
typedef struct {
    Vector force;   // on its first body
    double tension; // The largest recent force.
    Vector span;    // from the first anchor to the second
} JointMemory;

// A link is twice a joint's index, plus 0 for its first body or 1 for its second.
typedef struct {
    JointKind kind;
    uint32_t slots[2]; // The second is NO_INDEX for the background.
    uint32_t next_link[2];
    uint32_t previous_link[2];
    Vector anchors[2]; // Each is in its geometry's frame, or for the background in the world's.
    Vector given[2];   // These are the points of the message that made it.
    double length;
    double hertz;
    double damping_ratio;
    JointMemory committed;
    JointMemory working; // This holds in the step whose first epoch is `step`.
    uint32_t step;
} Joint;

// A zeroed set is empty.
typedef struct {
    ARRAY(Joint) list;
    ARRAY(uint32_t) first_links; // by slot; a slot past the end has no joints
    HashTable pins;              // the number of pins of each pair of bodies
} Joints;

static inline uint32_t joints_first_link(const Joints *joints, uint32_t slot) {
    return slot < joints->first_links.count ? joints->first_links.items[slot] : NO_INDEX;
}

static inline Joint *joints_at_link(const Joints *joints, uint32_t link) {
    return &joints->list.items[link / 2];
}

static inline uint32_t joints_next_link(const Joints *joints, uint32_t link) {
    return joints_at_link(joints, link)->next_link[link % 2];
}

// The slot at the other end, or NO_INDEX for the background.
static inline uint32_t joints_partner(const Joints *joints, uint32_t link) {
    return joints_at_link(joints, link)->slots[1 - link % 2];
}

static inline bool joints_are_pinned(const Joints *joints, SlotPair pair) {
    return joints->pins.count > 0 && hash_table_find(&joints->pins, pair_key(pair)) != NO_INDEX;
}

// The offset between a joint's anchors. On a torus it is the one most like the last, so a joint may
// be longer than half of the torus.
static inline Vector joint_span(const Joint *joint, Vector last, const Torus *torus,
                                Vector offset) {
    if (!torus_wraps(torus)) {
        return offset;
    }
    double length = vector_length(last);
    last = length > joint->length ? vector_scale(last, joint->length / length) : last;
    return vector_add(last, torus_shortest(torus, vector_subtract(offset, last)));
}

// Whether the same message has made a joint that still exists.
bool joints_contain(const Joints *joints, const Joint *joint);

// Whether a rod between the origins of two bodies fixes their distance.
bool joints_fix_distance(const Joints *joints, SlotPair pair);

// Returns false, having changed nothing, when memory runs out.
bool joints_add(Joints *joints, Joint joint);

// Removes a link's joint, and moves the last one of the list into its place. Returns the body's
// next link.
uint32_t joints_remove(Joints *joints, uint32_t link);

void joints_free(Joints *joints);
