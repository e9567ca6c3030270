// Removes the bodies of a deleted shape object from the objects that store them.
//
// A deleted object has lost its wires, so it cannot send its own `remove`. Instead, each object
// that stores shapes records the owner of each body: the shape object whose output was under way
// when the body last arrived. It is handed a `remove` at the logical time of the owner's deletion.
// This works through [torus.wrap], [send] and [clone], and leaves alone another object's body of
// the same name and id.
#pragma once

#include "pd/runtime/shape_ids.h"

#include <m_pd.h>

// Identifies a shape object to those that receive its shapes. No object has the serial number 0.
typedef struct {
    uint32_t serial;
    BodyKey key;      // selects the bodies that it owns: ANY_BODY for an object that sends many
    bool sends_draft; // its geometry is not built yet (see draft_queue.h)
    // A tracker or a camera lists the groups that it sends, whose bodies are never saved.
    const char *transient_names[3];
} ShapeSource;

// All the shape objects of one Pd instance.
typedef struct {
    HashTable living; // maps each serial number to whether the object has a default id
    uint32_t last_serial;
    ShapeSource current;           // the object whose output is under way
    struct ShapeOwners *receivers; // a doubly linked list
    t_clock *deletion_clock;
} ShapeSources;

// Gives a new shape object its serial number. Returns false when memory runs out.
bool shape_sources_add(ShapeSources *sources, ShapeSource *source);

// Schedules the removal of the object's bodies. It sends nothing, so a free method may call it.
void shape_sources_remove(ShapeSources *sources, ShapeSource source);

// These two accept any serial number.
void shape_sources_set_default_id(ShapeSources *sources, uint32_t serial, bool has_default_id);
bool shape_sources_has_default_id(const ShapeSources *sources, uint32_t serial);

// Removes one body from the receiver. Returns false when the receiver was deleted as a result.
typedef bool (*RemoveBodyCallback)(void *receiver, BodyKey key, bool at_right_inlet);

// The owners of the bodies that one receiving object stores.
typedef struct ShapeOwners {
    ShapeSources *sources;
    const ShapeIds *ids;
    void *receiver;
    RemoveBodyCallback remove_body;
    BodyKeyMap bodies;       // a left inlet's key is the first of its pair, a right's the second
    ARRAY(uint32_t) serials; // indexed by slot, with 0 in unused ones
    t_clock *clock;
    struct ShapeOwners *previous;
    struct ShapeOwners *next;
} ShapeOwners;

void shape_owners_init(ShapeOwners *owners, ShapeSources *sources, const ShapeIds *ids,
                       void *receiver, RemoveBodyCallback remove_body);

// Makes room to record one more body. Returns false when memory runs out.
bool shape_owners_reserve(ShapeOwners *owners);

// Call the first after accepting a `shape`, and the second after a `remove` of one body.
void shape_owners_record(ShapeOwners *owners, BodyKey key, bool at_right_inlet);
void shape_owners_forget(ShapeOwners *owners, BodyKey key, bool at_right_inlet);

// Returns the serial number of the owner of a body at the left inlet, or NO_INDEX.
uint32_t shape_owners_find(const ShapeOwners *owners, BodyKey key);

// Accepts a zeroed struct.
void shape_owners_free(ShapeOwners *owners);
