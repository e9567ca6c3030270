// Links a shape object to a body of a world, for the `-to` flag. The world need not exist yet: the
// body appears when the world does.
//
// For each message, the object calls body_link_pose, applies the change, calls body_link_send, and
// ends with body_link_flush, which alone causes output. A zeroed BodyLink is detached, and every
// function then succeeds and does nothing. An attached one must not move in memory.
#pragma once

#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

// How the world moves a body, as the last `fix`, `velocity` or `motor` left it.
typedef struct {
    enum { DRIVE_NONE, DRIVE_VELOCITY, DRIVE_MOTOR } kind;
    Velocity velocity;
} Drive;

typedef struct {
    NamedWorld *named;
    Object *owner;
    const t_canvas *patch; // It is NULL if a message made the link.
    // This is as last sent, or as the body was when removed. It retains its geometry.
    Shape shape;
    Drive drive;
    bool has_pose;
    bool is_newcomer; // It has yet to look for its body among those that were read before it was
                      // made.
    bool is_pending;  // The body is added as soon as there is a world.
} BodyLink;

// Claims the owner's body without making it appear, and fails when another object has. The
// geometry, which may be NULL, is the one that the body takes if `read` brings it before the first
// body_link_send.
bool body_link_attach(BodyLink *link, Object *owner, t_symbol *world, Geometry *geometry,
                      Problem *problem);

// Takes the pose of a body that is already in the world, and gives it the link's geometry. A
// newcomer does this later than at attaching.
bool body_link_adopt(BodyLink *link, Problem *problem);

// Removes the body and gives up the claim. The free method calls this.
void body_link_release(BodyLink *link);

// Sets the pose to the body's, or to its last pose if it was removed. The pose is unchanged if
// there has never been a body. Calling this at load time gives `read` priority over `-pos`.
void body_link_pose(const BodyLink *link, Pose *pose);

// Adds or updates the body, and retains the geometry. NULL, as from a composite with no parts,
// removes the body.
bool body_link_send(BodyLink *link, Geometry *geometry, Pose pose, Problem *problem);

// The next body_link_send, to this pose, has no speed and no sweep. A pose that the world is going
// to refuse leaves no such mark.
void body_link_jump(BodyLink *link, Pose pose);

// Call body_link_send first. An object with no points or parts yet keeps the drive until it has.
bool body_link_set_drive(BodyLink *link, Drive drive, Problem *problem);

// Adds to the velocity of the body, which must be free.
bool body_link_push(BodyLink *link, Velocity change, Problem *problem);

// Gives the body the present drive of another link's body, if that has one.
bool body_link_copy_drive(BodyLink *link, const BodyLink *other, Problem *problem);

// Claims another body in place of this one, which is removed; the pose and drive carry over.
// Fails, changing nothing, when another object has that body.
bool body_link_rekey(BodyLink *link, BodyKey key, Problem *problem);

// Sends the events that the changes caused, and schedules timeouts. This runs the patch.
void body_link_flush(const BodyLink *link);

// Returns the link that has claimed a body, or NULL.
BodyLink *body_links_find(const NamedWorld *named, BodyKey key);

// The links of one world. Some of the items are NULL.
typedef struct {
    BodyLink *const *items;
    size_t count;
} BodyLinks;

BodyLinks body_links_all(const NamedWorld *named);

bool body_link_has_default_id(const BodyLink *link);
