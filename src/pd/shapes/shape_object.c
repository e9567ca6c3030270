// A shape object's life cycle, its output, and changes to its key and its world.
#include "pd/shapes/shape_object.h"

#include "pd/runtime/atom_writer.h"
#include "pd/world/saved_objects.h"

#include <assert.h>
#include <g_canvas.h>
#include <g_undo.h>
#include <string.h>

void shape_init(void *self) {
    ShapeObject *shape = self;
    // The default name is the class's name without "shape.".
    const char *dot = strchr(shape->object.spec->name, '.');
    const char *default_name = dot ? dot + 1 : shape->object.spec->name;
    shape->object.source.key = (BodyKey){gensym(default_name)->s_name, ANY_ID};
    shape->has_default_id = true;
    shape->local = (LocalTransform){.scale = {1, 1}, .matrix = affine_identity()};
    shape->link = &shape->links[0];
    object_add_right_inlet(&shape->object);
    shape->outlet = object_add_outlet(&shape->object);
}

static bool link_to_world(ShapeObject *shape, BodyLink *link, t_symbol *world, Problem *problem) {
    return body_link_attach(link, &shape->object, world, shape->geometry, problem);
}

static void send_missed_loadbang(ShapeObject *shape) {
    t_atom action;
    SETFLOAT(&action, LB_LOAD);
    pd_typedmess(&shape->object.pd.ob_pd, gensym("loadbang"), 1, &action);
}

// Pd sends no loadbang to a box whose retyping is undone or redone.
static void expect_loadbang(ShapeObject *shape) {
    t_canvas *patch = canvas_getcurrent();
    const t_undo *undo = patch ? canvas_undo_get(patch) : NULL;
    if (shape->outputs_at_load && undo && undo->u_doing) {
        shape->undo_clock = clock_new(shape, (t_method)send_missed_loadbang);
        clock_delay(shape->undo_clock, 0);
    }
}

// Loadbangs come in an order that a patch does not show. So that any of them can name the body, it
// joins its world before them all. The object's own loadbang sends it again, and reports any
// problem.
static void add_body_before_loadbangs(ShapeObject *shape) {
    if (shape->outputs_at_load && shape->geometry && !shape->link->is_newcomer) {
        Problem unused;
        (void)body_link_send(shape->link, shape->geometry, shape_pose(shape), &unused);
    }
}

bool shape_start(void *self, Problem *problem) {
    ShapeObject *shape = self;
    Object *object = &shape->object;
    if (!shape_ids_acquire(&object->instance->ids, &object->source.key)) {
        return FAIL_MEMORY(problem);
    }
    if (!shape_sources_add(&object->instance->sources, &object->source)) {
        shape_ids_release(&object->instance->ids, object->source.key);
        return FAIL_MEMORY(problem);
    }
    shape_sources_set_default_id(&object->instance->sources, object->source.serial,
                                 shape->has_default_id);
    expect_loadbang(shape);
    if (shape->world && !link_to_world(shape, shape->link, shape->world, problem)) {
        return false;
    }
    add_body_before_loadbangs(shape);
    world_hint_start(&shape->hint, object, shape->link->named);
    return true;
}

void shape_destroy(void *self) {
    ShapeObject *shape = self;
    Object *object = &shape->object;
    world_hint_free(&shape->hint);
    body_link_release(shape->link);
    if (object->source.serial) {
        shape_ids_release(&object->instance->ids, object->source.key);
        shape_sources_remove(&object->instance->sources, object->source);
    }
    if (shape->undo_clock) {
        clock_free(shape->undo_clock);
    }
    geometry_release(shape->draft);
    geometry_release(shape->geometry);
    ARRAY_FREE(&shape->tokens);
}

Pose shape_pose(const ShapeObject *shape) {
    Pose pose = shape->pose;
    saved_objects_claim(shape->link);
    body_link_pose(shape->link, &pose);
    return pose;
}

// Queues the messages that bring downstream objects up to date. A key that was never sent is never
// removed, since its default id may by now belong to another object.
static void queue_output(ShapeObject *shape) {
    Outbox *outbox = &shape->object.outbox;
    BodyKey key = shape->object.source.key;
    if (shape->sent_key.name && (!shape->geometry || !key_equal(shape->sent_key, key))) {
        write_keyed(outbox, shape->outlet, "remove", shape->sent_key, NULL, 0);
        shape->sent_key.name = NULL;
    }
    if (shape->geometry) {
        if (shape->jump_is_pending) {
            write_keyed(outbox, shape->outlet, "jump", key, NULL, 0);
        }
        write_shape(outbox, shape->outlet, "shape",
                    (Shape){key, shape_newest_geometry(shape), shape->pose});
        shape->sent_key = key;
    }
    shape->jump_is_pending = false;
    shape->shape_is_pending = false;
}

static void replace_geometry(Geometry **held, Geometry *geometry) {
    geometry_retain(geometry);
    geometry_release(*held);
    *held = geometry;
}

static void set_draft(ShapeObject *shape, Geometry *draft) {
    replace_geometry(&shape->draft, draft);
    shape->object.source.sends_draft = draft != NULL;
}

void shape_drop_draft(ShapeObject *shape) {
    set_draft(shape, NULL);
}

bool shape_commit(ShapeObject *shape, const Reader *reader, Geometry *geometry, Pose pose) {
    bool is_draft = geometry && geometry->is_draft;
    Geometry *built = is_draft ? shape->geometry : geometry;
    if (!body_link_send(shape->link, built, pose, reader->problem)) {
        return false;
    }
    replace_geometry(&shape->geometry, built);
    set_draft(shape, is_draft ? geometry : NULL);
    shape->pose = pose;
    if (!reader->at_right_inlet && !reader->is_creating) {
        queue_output(shape);
    }
    return true;
}

bool shape_commit_pose(ShapeObject *shape, const Reader *reader, Pose pose) {
    return shape_commit(shape, reader, shape_newest_geometry(shape), pose);
}

// Releases the present key and acquires `key`, whose id may be ANY_ID.
static bool exchange_key(ShapeObject *shape, BodyKey key, Problem *problem) {
    ShapeIds *ids = &shape->object.instance->ids;
    BodyKey *held = &shape->object.source.key;
    if (key.id == ANY_ID && key.name == held->name) {
        return true;
    }
    if (!shape_ids_acquire(ids, &key)) {
        return FAIL_MEMORY(problem);
    }
    if (!body_link_rekey(shape->link, key, problem)) {
        shape_ids_release(ids, key);
        return false;
    }
    shape_ids_release(ids, *held);
    *held = key;
    return true;
}

bool shape_set_key(ShapeObject *shape, const Reader *reader, BodyKey key) {
    Pose pose = shape_pose(shape);
    if (reader->is_creating) {
        shape->object.source.key = key;
    } else if (!exchange_key(shape, key, reader->problem)) {
        return false;
    }
    shape->has_default_id = key.id == ANY_ID;
    shape_sources_set_default_id(&shape->object.instance->sources, shape->object.source.serial,
                                 shape->has_default_id);
    return shape_commit_pose(shape, reader, pose);
}

bool shape_set_world(ShapeObject *shape, const Reader *reader, t_symbol *world) {
    if (reader->is_creating || world == shape->world) {
        shape->world = world;
        return shape_commit_pose(shape, reader, shape_pose(shape));
    }
    Pose pose = shape_pose(shape);
    BodyLink *old = shape->link;
    assert(old == &shape->links[0] || old == &shape->links[1]);
    shape->link = &shape->links[old == &shape->links[0]];
    bool joined = link_to_world(shape, shape->link, world, reader->problem) &&
                  shape_commit_pose(shape, reader, pose) &&
                  body_link_copy_drive(shape->link, old, reader->problem);
    BodyLink *spare = joined ? old : shape->link;
    body_link_release(spare);
    *spare = (BodyLink){0};
    shape->link = joined ? shape->link : old;
    shape->world = joined ? world : shape->world;
    if (joined) {
        world_hint_start(&shape->hint, &shape->object, shape->link->named);
    }
    return joined;
}

void shape_after_message(void *self) {
    const ShapeObject *shape = self;
    body_link_flush(shape->link);
}

void shape_output_at_load(ShapeObject *shape) {
    Instance *instance = shape->object.instance;
    bool was_loading = instance->is_loading;
    instance->is_loading = true;
    object_receive(&shape->object, false, gensym("bang"), 0, NULL);
    instance->is_loading = was_loading;
}

// For a box that is typed or pasted, Pd 0.53 means LB_LOAD but passes whatever is on its stack.
bool shape_is_due_at_load(ShapeObject *shape, t_float action) {
    bool is_due = shape->outputs_at_load && action != LB_INIT && action != LB_CLOSE;
    if (is_due && shape->undo_clock) {
        clock_unset(shape->undo_clock);
    }
    return is_due;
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
