// Holds the shapes and ghosts that a viewer has been sent, by body, in the order of their first
// arrival. A zeroed DisplayList is empty.
#pragma once

#include "core/body/body_key_map.h"
#include "core/world/world.h"

// A viewer draws at most this many shapes and ghosts, or bodies of a world.
enum { LIMIT_SHOWN = 20000 };

typedef struct {
    ARRAY(Shape) copies; // These are the shape and its ghosts, with geometries retained.
    uint32_t previous;   // These two slots link the bodies in a ring.
    uint32_t next;
} DisplayBody;

typedef struct {
    BodyKeyMap keys;
    ARRAY(DisplayBody) bodies; // They are indexed by slot of `keys`.
    uint32_t first;            // It is valid only while there are bodies.
    size_t copy_count;
} DisplayList;

// Tells whether the list has the body with this geometry and pose, and with no ghosts.
bool display_list_holds_only(const DisplayList *display_list, Shape shape);

// A ghost is one more copy of its body, and a shape replaces them all. Retains the geometry.
bool display_list_put(DisplayList *display_list, Shape shape, bool is_ghost, Problem *problem);

void display_list_remove(DisplayList *display_list, BodyKey selector);

// Replaces what the array held with every copy. The geometries are borrowed.
bool display_list_list(const DisplayList *display_list, BodyStates *states, Problem *problem);

void display_list_free(DisplayList *display_list);
