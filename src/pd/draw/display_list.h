// The shapes and ghosts that a picture has been sent, by body, in the order of their first arrival.
// A zeroed shelf is empty.
#pragma once

#include "core/contact/body_key_map.h"
#include "core/world/world.h"

// The most shapes and ghosts on a shelf, and the most bodies of a world, that a picture shows.
enum { LIMIT_SHOWN = 20000 };

typedef struct {
    ARRAY(Shape) copies; // the shape and its ghosts, with their geometries retained
    uint32_t earlier;    // the bodies form a ring of slots
    uint32_t later;
} DisplayBody;

typedef struct {
    BodyKeyMap keys;
    ARRAY(DisplayBody) bodies; // by slot
    uint32_t first;            // when there are any
    size_t copy_count;
} DisplayList;

// Whether the body is there just so, with no ghosts.
bool display_list_holds_only(const DisplayList *display_list, Shape shape);

// A ghost is one more copy of its body, and a shape replaces them all. Retains the geometry.
bool display_list_put(DisplayList *display_list, Shape shape, bool is_ghost, Problem *problem);

void display_list_remove(DisplayList *display_list, BodyKey selector);

// Replaces what the array held with every copy. The geometries are borrowed.
bool display_list_list(const DisplayList *display_list, BodyStates *states, Problem *problem);

void display_list_free(DisplayList *display_list);
