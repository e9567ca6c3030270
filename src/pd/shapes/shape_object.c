#include "pd/shapes/shape_object.h"

#include "pd/runtime/atom_writer.h"

#include <g_canvas.h>

void shape_init(ShapeObject *shape, const char *default_name) {
    shape->object.source.key = (BodyKey){gensym(default_name)->s_name, ANY_ID};
    shape->has_default_id = true;
    shape->style = (LocalTransform){.scale = {1, 1}, .matrix = affine_identity()};
    shape->link = &shape->links[0];
    object_add_right_inlet(&shape->object);
    shape->outlet = object_add_outlet(&shape->object);
}

static bool tie(ShapeObject *shape, BodyLink *link, t_symbol *world, Problem *problem) {
    return body_link_attach(link, &shape->object, world, shape->geometry, problem);
}

bool shape_start(void *self, Problem *problem) {
    ShapeObject *shape = self;
    Object *object = &shape->object;
    if (!roster_hold(object->instance, &object->source.key)) {
        return FAIL_MEMORY(problem);
    }
    if (!roster_enroll(object->instance, &object->source)) {
        roster_release(object->instance, object->source.key);
        return FAIL_MEMORY(problem);
    }
    roster_note_default_id(object->instance, object->source, shape->has_default_id);
    return !shape->world || tie(shape, shape->link, shape->world, problem);
}

void shape_destroy(void *self) {
    ShapeObject *shape = self;
    Object *object = &shape->object;
    body_link_release(shape->link);
    if (object->source.serial) {
        roster_release(object->instance, object->source.key);
        keepers_bid_farewell(object->instance, object->source);
    }
    geometry_release(shape->geometry);
    geometry_release(shape->unmapped);
    ARRAY_FREE(&shape->tokens);
}

Pose shape_pose(const ShapeObject *shape) {
    Pose pose = shape->pose;
    body_link_pose(shape->link, &pose);
    return pose;
}

// A body that was never sent is never removed: its default id may by now be another object's.
static void announce(ShapeObject *shape) {
    Outbox *outbox = &shape->object.outbox;
    BodyKey key = shape->object.source.key;
    if (shape->announced.name && (!shape->geometry || !key_equal(shape->announced, key))) {
        write_keyed(outbox, shape->outlet, "remove", shape->announced, NULL, 0);
        shape->announced.name = NULL;
    }
    if (shape->geometry) {
        if (shape->owes_jump) {
            write_keyed(outbox, shape->outlet, "jump", key, NULL, 0);
        }
        write_shape(outbox, shape->outlet, "shape", (Shape){key, shape->geometry, shape->pose});
        shape->announced = key;
    }
    shape->owes_jump = false;
    shape->owes_shape = false;
}

bool shape_commit(ShapeObject *shape, const Reader *reader, Geometry *geometry, Pose pose) {
    if (!body_link_send(shape->link, geometry, pose, reader->problem)) {
        return false;
    }
    geometry_retain(geometry);
    geometry_release(shape->geometry);
    shape->geometry = geometry;
    shape->pose = pose;
    if (!reader->at_right_inlet && !reader->is_creating) {
        announce(shape);
    }
    return true;
}

// Gives up the key held so far for `key`, whose id may be ANY_ID.
static bool exchange_key(ShapeObject *shape, BodyKey key, Problem *problem) {
    Roster *roster = shape->object.instance;
    BodyKey *held = &shape->object.source.key;
    if (key.id == ANY_ID && key.name == held->name) {
        return true;
    }
    if (!roster_hold(roster, &key)) {
        return FAIL_MEMORY(problem);
    }
    if (!body_link_rekey(shape->link, key, problem)) {
        roster_release(roster, key);
        return false;
    }
    roster_release(roster, *held);
    *held = key;
    return true;
}

bool shape_rekey(ShapeObject *shape, const Reader *reader, BodyKey key) {
    Pose pose = shape_pose(shape);
    if (reader->is_creating) {
        shape->object.source.key = key;
    } else if (!exchange_key(shape, key, reader->problem)) {
        return false;
    }
    shape->has_default_id = key.id == ANY_ID;
    roster_note_default_id(shape->object.instance, shape->object.source, shape->has_default_id);
    return shape_commit(shape, reader, shape->geometry, pose);
}

bool shape_join(ShapeObject *shape, const Reader *reader, t_symbol *world) {
    if (reader->is_creating || world == shape->world) {
        shape->world = world;
        return shape_commit(shape, reader, shape->geometry, shape_pose(shape));
    }
    Pose pose = shape_pose(shape);
    BodyLink *old = shape->link;
    shape->link = &shape->links[old == &shape->links[0]];
    bool joined = tie(shape, shape->link, world, reader->problem) &&
                  shape_commit(shape, reader, shape->geometry, pose);
    BodyLink *spare = joined ? old : shape->link;
    body_link_release(spare);
    *spare = (BodyLink){0};
    shape->link = joined ? shape->link : old;
    shape->world = joined ? world : shape->world;
    return joined;
}

void shape_after_message(void *self) {
    const ShapeObject *shape = self;
    body_link_flush(shape->link);
}

void shape_output_at_load(ShapeObject *shape) {
    Roster *roster = shape->object.instance;
    bool was_loading = roster->is_loading;
    roster->is_loading = true;
    object_receive(&shape->object, false, gensym("bang"), 0, NULL);
    roster->is_loading = was_loading;
}

// For a box that is typed or pasted, Pd 0.53 means LB_LOAD but passes whatever is on its stack.
bool shape_is_due_at_load(const ShapeObject *shape, t_float action) {
    return shape->outputs_at_load && action != LB_INIT && action != LB_CLOSE;
}

static void shape_on_loadbang(ShapeObject *shape, t_float action) {
    if (shape_is_due_at_load(shape, action)) {
        shape_output_at_load(shape);
    }
}

static void on_click(Object *object, t_symbol *selector, int count, const t_atom *atoms) {
    (void)selector;
    (void)count;
    (void)atoms;
    object_receive(object, false, gensym("bang"), 0, NULL);
}

void shape_add_methods_with_loadbang(t_class *class,
                                     void (*at_load)(ShapeObject *shape, t_float action)) {
    class_addmethod(class, (t_method)on_click, gensym("click"), A_GIMME, A_NULL);
    class_addmethod(class, (t_method)at_load, gensym("loadbang"), A_DEFFLOAT, A_NULL);
}

void shape_add_methods(t_class *class) {
    shape_add_methods_with_loadbang(class, shape_on_loadbang);
}
