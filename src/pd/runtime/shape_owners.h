// A deleted shape object has lost its wires, so it cannot send its own `remove`. Instead, each
// object that keeps shapes notes which shape object was speaking when a body last came, and is
// handed that `remove` at the logical time of the deletion. This follows a shape through
// [torus.wrap], [send] or [clone], and spares another object's body of the same name and id.
#pragma once

#include "pd/runtime/shape_ids.h"

// False when the owner was deleted as a result.
typedef bool (*Removal)(void *owner, BodyKey key, bool at_right_inlet);

typedef struct Keeper {
    Roster *roster;
    void *owner;
    Removal removal;
    HashTable origins; // from a body and its inlet to a speaker's serial
    t_clock *clock;
    struct Keeper *previous;
    struct Keeper *next;
} Keeper;

void keeper_init(Keeper *keeper, Roster *roster, void *owner, Removal removal);

// Makes room for one more note. False when memory runs out.
bool keeper_reserve(Keeper *keeper);

// Call these when a `shape` has been taken, and when a `remove` of one body has.
void keeper_note(Keeper *keeper, BodyKey key, bool at_right_inlet);
void keeper_forget(Keeper *keeper, BodyKey key, bool at_right_inlet);

// The serial of the shape object whose body last came to the left inlet, or NO_INDEX.
uint32_t shape_owners_find(const Keeper *keeper, BodyKey key);

// Accepts a zeroed keeper.
void keeper_free(Keeper *keeper);

// Strikes a shape object from the roster and tells the keepers. Safe in a free method.
void keepers_bid_farewell(Roster *roster, ShapeSource source);
