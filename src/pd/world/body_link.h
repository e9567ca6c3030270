// The `-to` link, which makes a shape object and a body of a world one thing. It works whether or
// not the world exists: the body appears when the world does.
//
// For each message, the object calls body_link_pose, applies the change, calls body_link_send, and
// ends with body_link_flush. Only body_link_flush makes anything output. A zeroed Tether is tied to
// nothing, and every function then succeeds and does nothing. A tied one must not move in memory.
#pragma once

#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

typedef struct {
    NamedWorld *entry;
    Object *owner;
    Shape shape; // as last sent, or as the body was when it left; the geometry is retained
    Velocity velocity;
    bool has_pose;
    bool is_awaited; // the body is to appear as soon as there is a world
    bool is_dynamic; // the world moves it
} BodyLink;

// Claims the owner's body without making it appear, and fails when another object has. The
// geometry, which may be NULL, is the one that the body takes if `read` brings it before the first
// body_link_send.
bool body_link_tie(BodyLink *link, Object *owner, t_symbol *world, Geometry *geometry,
                   Problem *problem);

// Removes the body and gives up the claim. For the free method.
void body_link_release(BodyLink *link);

// Overwrites the pose with the body's own, or its last if it has left. Leaves it alone if there has
// never been a body. Calling this at load, too, is what lets `read` beat `-pos`.
void body_link_pose(const BodyLink *link, Pose *pose);

// Adds or updates the body, and retains the geometry. NULL, as from a composite with no parts,
// removes the body.
bool body_link_send(BodyLink *link, Geometry *geometry, Pose pose, Problem *problem);

// The next body_link_send has no speed and no sweep.
void body_link_jump(BodyLink *link);

// The world moves the body from now on or, with NULL, stops doing so. Call body_link_send first.
// An object with no points or parts yet keeps the velocity until it has.
bool body_link_set_velocity(BodyLink *link, const Velocity *velocity, Problem *problem);

// Claims another body in place of this one, which is removed; the pose and velocity carry over.
// Fails, changing nothing, when another object has that body.
bool body_link_rekey(BodyLink *link, BodyKey key, Problem *problem);

// Sends the events that the changes caused, and sees to timeouts. It leads into the patch.
void body_link_flush(const BodyLink *link);
