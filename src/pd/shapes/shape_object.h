// What all shape objects share: a name, a pose, a pivot, scale and matrix, one outlet, and perhaps
// a body in a world. Each kind only spells its geometry.
#pragma once

#include "pd/runtime/object.h"
#include "pd/world/body_link.h"

// All that travels as one `map`.
typedef struct {
    Vector pivot;
    bool pivots_on_center;
    Vector scale;
    Affine matrix;
} LocalTransform;

typedef struct {
    Object object; // its speaker holds the name and id
    t_outlet *outlet;
    Pose pose;
    LocalTransform style;
    Geometry *geometry; // NULL without points or parts
    Geometry *unmapped; // kept only for its centroid
    bool is_mapped;
    ARRAY(Token) tokens; // room for a map, then the geometry being spelled
    bool has_default_id;
    bool outputs_at_load;
    bool said_empty;
    // What the outlet has yet to hear, since the right inlet changes things in silence.
    BodyKey announced; // with no name while downstream has no body
    bool owes_jump;
    bool owes_shape;
    t_symbol *world;
    BodyLink *link;    // one of the two below
    BodyLink links[2]; // so that a new link is made before the old one is given up
} ShapeObject;

// For a class's spec. Its `init` calls shape_init.
extern const Command shape_commands[];
bool shape_on_jump(void *self, Reader *reader);
void shape_init(ShapeObject *shape, const char *default_name);
bool shape_start(void *self, Problem *problem);
void shape_destroy(void *self);

// These add the `click` and `loadbang` methods.
void shape_add_methods(t_class *class);
void shape_add_methods_with_loadbang(t_class *class,
                                     void (*at_load)(ShapeObject *shape, t_float action));
bool shape_is_due_at_load(const ShapeObject *shape, t_float action);
void shape_output_at_load(ShapeObject *shape);

// The pose as it is now, wherever a world has taken the body.
Pose shape_pose(const ShapeObject *shape);

// These make a change, tell the world, and queue the output unless the reader is at the right
// inlet.
bool shape_commit(ShapeObject *shape, const Reader *reader, Geometry *geometry, Pose pose);
bool shape_rekey(ShapeObject *shape, const Reader *reader, BodyKey key);
bool shape_join(ShapeObject *shape, const Reader *reader, t_symbol *world);

// Sends the events that the changes caused in the world.
void shape_after_message(void *self);

#define SHAPE_SPEC_FIELDS                                                                          \
    .shared_commands = shape_commands, .start = shape_start, .after_message = shape_after_message
