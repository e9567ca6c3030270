// The open contacts of a world, which form its contact graph. They can be found by pair or by body,
// so removing a body visits only its own contacts.
#pragma once

#include "core/body/bodies.h"
#include "core/manifold/manifold.h"

// A link is twice a contact's index, plus 0 for its A or 1 for its B.
typedef struct {
    SlotPair pair; // A first
    uint32_t next_link[2];
    uint32_t previous_link[2];
    double began;
    bool is_solid;
    bool is_awake; // The simulation has it in its table, and will find its end.
} Contact;

// The forces of one manifold, from which the solver starts.
typedef struct {
    float normal[2];
    float tangent;
    float rolling;
} WarmStart;

// What one manifold carries from one epoch to the next. Two discs need only the first field.
typedef struct {
    WarmStart warm;
    float arms[2][2];   // from A's pivot to each point
    float direction[2]; // from A toward B
    uint32_t row;       // in the solver
    uint8_t touches;    // one bit for each point
    int8_t sign;        // that of its PackedManifold, which the rolling force has too
} ManifoldMemory;

// What a solid contact keeps while it sleeps.
typedef struct {
    uint32_t a; // the slot of the body that its manifolds call A
    bool is_discs;
    int count;
    float force;
    ManifoldMemory manifolds[MOST_MANIFOLDS];
} ContactMemory;

typedef struct {
    ARRAY(Contact) list;
    ARRAY(ContactMemory) memories; // of the first so many contacts; empty without solid pairs
    HashTable by_pair;
    ARRAY(bool) examined; // Whether the present search has come to each contact.
} ContactSet;

// The lower slot comes first. Which one that is cannot be predicted, so there is no branch.
static inline uint64_t pair_key(SlotPair pair) {
    uint32_t lower = pair.a < pair.b ? pair.a : pair.b;
    return hash_key(lower, pair.a ^ pair.b ^ lower);
}

// Finds a pair given in either order, or returns NULL. Opening or closing any contact invalidates
// the pointer.
static inline Contact *contacts_find(const ContactSet *contacts, SlotPair pair) {
    uint32_t index = hash_table_find(&contacts->by_pair, pair_key(pair));
    return index == NO_INDEX ? NULL : &contacts->list.items[index];
}

static inline Contact *contacts_at_link(const ContactSet *contacts, uint32_t link) {
    return &contacts->list.items[link / 2];
}

static inline uint32_t contacts_next_link(const ContactSet *contacts, uint32_t link) {
    return contacts_at_link(contacts, link)->next_link[link % 2];
}

// Returns NULL if the contact has no memory.
static inline const ContactMemory *contacts_memory(const ContactSet *contacts,
                                                   const Contact *contact) {
    size_t index = (size_t)(contact - contacts->list.items);
    return index < contacts->memories.count ? &contacts->memories.items[index] : NULL;
}

// No contact may open or close while a search is going on.
static inline void contacts_start_search(ContactSet *contacts) {
    if (contacts->list.count > 0) {
        memset(contacts->examined.items, 0, contacts->list.count * sizeof(bool));
    }
}

static inline bool *contacts_examined(const ContactSet *contacts, const Contact *contact) {
    return &contacts->examined.items[contact - contacts->list.items];
}

bool contacts_reserve(ContactSet *contacts, size_t total);
bool contacts_reserve_memories(ContactSet *contacts, size_t total);

// Returns the contact's memory, which is added in reserved room if it has none.
ContactMemory *contacts_make_memory(ContactSet *contacts, const Contact *contact);

// Adds a contact in reserved room.
Contact *contacts_open(ContactSet *contacts, Bodies *bodies, SlotPair pair);

// Removes a contact, and moves the last one of the list into its place.
void contacts_close(ContactSet *contacts, Bodies *bodies, Contact *contact);

void contacts_free(ContactSet *contacts);
