// A dense array of contacts with a hash index, and an intrusive doubly linked list for each body.
#include "core/contact/contact_set.h"

bool contacts_reserve(ContactSet *contacts, size_t total) {
    // A sparse table has short probes, and each step looks up every pair that touches.
    return ARRAY_RESERVE(&contacts->list, total) && ARRAY_RESERVE(&contacts->examined, total) &&
           hash_table_reserve(&contacts->by_pair, 2 * total);
}

bool contacts_reserve_memories(ContactSet *contacts, size_t total) {
    return ARRAY_RESERVE(&contacts->memories, total);
}

ContactMemory *contacts_make_memory(ContactSet *contacts, const Contact *contact) {
    size_t index = (size_t)(contact - contacts->list.items);
    while (contacts->memories.count <= index) {
        ARRAY_APPEND(&contacts->memories, (ContactMemory){0});
    }
    return &contacts->memories.items[index];
}

// Follows the move of the last contact into the place of one that has closed.
static void move_memory(ContactSet *contacts, size_t place, size_t last) {
    if (last < contacts->memories.count) {
        contacts->memories.items[place] = contacts->memories.items[last];
        contacts->memories.count = last;
    } else if (place < contacts->memories.count) {
        contacts->memories.items[place] = (ContactMemory){0};
    }
}

static uint32_t *first_link(Bodies *bodies, const Contact *contact, uint32_t side) {
    return &bodies->records.items[side == 0 ? contact->pair.a : contact->pair.b].first_link;
}

static void link_contact(ContactSet *contacts, Bodies *bodies, uint32_t index) {
    Contact *contact = &contacts->list.items[index];
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *first = first_link(bodies, contact, side);
        contact->previous_link[side] = NO_INDEX;
        contact->next_link[side] = *first;
        if (*first != NO_INDEX) {
            contacts_at_link(contacts, *first)->previous_link[*first % 2] = 2 * index + side;
        }
        *first = 2 * index + side;
    }
    hash_table_put(&contacts->by_pair, pair_key(contact->pair), index);
}

// Makes the contact's two neighbours on one side lead to these links, in place of itself.
static void redirect_neighbours(ContactSet *contacts, Bodies *bodies, const Contact *contact,
                                uint32_t side, uint32_t forward, uint32_t backward) {
    uint32_t previous = contact->previous_link[side];
    uint32_t next = contact->next_link[side];
    *(previous == NO_INDEX ? first_link(bodies, contact, side)
                           : &contacts_at_link(contacts, previous)->next_link[previous % 2]) =
        forward;
    if (next != NO_INDEX) {
        contacts_at_link(contacts, next)->previous_link[next % 2] = backward;
    }
}

Contact *contacts_open(ContactSet *contacts, Bodies *bodies, SlotPair pair) {
    assert(pair.a != pair.b && !contacts_find(contacts, pair));
    ARRAY_APPEND(&contacts->list, (Contact){.pair = pair});
    link_contact(contacts, bodies, (uint32_t)contacts->list.count - 1);
    return &contacts->list.items[contacts->list.count - 1];
}

void contacts_close(ContactSet *contacts, Bodies *bodies, Contact *contact) {
    assert(contact && contact == contacts_find(contacts, contact->pair));
    for (uint32_t side = 0; side < 2; side++) {
        redirect_neighbours(contacts, bodies, contact, side, contact->next_link[side],
                            contact->previous_link[side]);
    }
    hash_table_remove(&contacts->by_pair, pair_key(contact->pair));
    uint32_t index = (uint32_t)(contact - contacts->list.items);
    const Contact *last = &contacts->list.items[--contacts->list.count];
    move_memory(contacts, index, contacts->list.count);
    if (last != contact) {
        for (uint32_t side = 0; side < 2; side++) {
            redirect_neighbours(contacts, bodies, last, side, 2 * index + side, 2 * index + side);
        }
        hash_table_put(&contacts->by_pair, pair_key(last->pair), index);
        *contact = *last;
    }
}

void contacts_free(ContactSet *contacts) {
    ARRAY_FREE(&contacts->list);
    ARRAY_FREE(&contacts->examined);
    ARRAY_FREE(&contacts->memories);
    hash_table_free(&contacts->by_pair);
}
