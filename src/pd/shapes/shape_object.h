// What all shape objects share: a name, a pose, a pivot, scale and matrix, one outlet, and perhaps
// a body in a world. Each class only supplies the tokens of its geometry.
#pragma once

#include "pd/runtime/object.h"
#include "pd/world/body_link.h"
#include "pd/world/world_hint.h"

// The pivot, scale and matrix, which are output together as one `map`.
typedef struct {
    Vector pivot;
    bool pivots_on_center;
    Vector scale;
    Affine matrix;
} LocalTransform;

typedef struct {
    Object object; // its `source` holds the name and id
    t_outlet *outlet;
    Pose pose;
    LocalTransform local;
    Geometry *geometry; // NULL without points or parts
    Geometry *draft;    // NULL, or a composite's newer geometry, which is output but not yet built
    bool is_mapped;
    ARRAY(Token) tokens; // room for a map, then the geometry being built
    bool has_default_id;
    bool outputs_at_load;
    t_clock *undo_clock; // set for an object that undo or redo has made, until its loadbang
    bool warned_of_empty;
    // The right inlet makes changes without output, so these record what is still to be sent.
    BodyKey sent_key; // its name is NULL while downstream has no body
    bool jump_is_pending;
    bool shape_is_pending;
    t_symbol *world;
    WorldHint hint;
    BodyLink *link;    // one of the two below
    BodyLink links[2]; // so that a new link is made before the old one is given up
} ShapeObject;

// These go in a class's spec. A class with its own `init` calls shape_init from it.
extern const Command shape_commands[];
bool shape_on_jump(void *self, Reader *reader);
void shape_init(void *self);
bool shape_start(void *self, Problem *problem);
void shape_destroy(void *self);

// These add the `click` and `loadbang` methods.
void shape_add_methods(t_class *class);
void shape_add_methods_with_loadbang(t_class *class,
                                     void (*at_load)(ShapeObject *shape, t_float action));
bool shape_is_due_at_load(ShapeObject *shape, t_float action);
void shape_output_at_load(ShapeObject *shape);

// Returns the current pose, which a world may have changed.
Pose shape_pose(const ShapeObject *shape);

// Returns the geometry that the object outputs, which may be a draft or NULL.
static inline Geometry *shape_newest_geometry(const ShapeObject *shape) {
    return shape->draft ? shape->draft : shape->geometry;
}

void shape_drop_draft(ShapeObject *shape);

// These make a change, tell the world, and queue the output unless the reader is at the right
// inlet. The geometry may be a draft, and the world then keeps the built one for now.
bool shape_commit(ShapeObject *shape, const Reader *reader, Geometry *geometry, Pose pose);
bool shape_commit_pose(ShapeObject *shape, const Reader *reader, Pose pose);
bool shape_set_key(ShapeObject *shape, const Reader *reader, BodyKey key);
bool shape_set_world(ShapeObject *shape, const Reader *reader, t_symbol *world);

// Sends the events that the changes caused in the world.
void shape_after_message(void *self);

#define SHAPE_SPEC_FIELDS                                                                          \
    .shared_commands = shape_commands, .start = shape_start, .after_message = shape_after_message
