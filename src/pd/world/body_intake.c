// Finds out what is sending a message, and asks the editors before the world changes.
#include "pd/world/body_intake.h"

#include "pd/world/saved_objects.h"

// The patch may answer a tracker's output with bodies of its own, which have other names.
static BodyOrigin sender_of(const NamedWorld *named, BodyKey key) {
    const ShapeSource *source = &named->instance->sources.current;
    if (source->serial == 0 || !key_selects(source->key, key)) {
        return ORIGIN_MESSAGE;
    }
    if (source->key.name != ANY_NAME) {
        return ORIGIN_WIRED_OBJECT;
    }
    for (size_t index = 0; index < COUNT_OF(source->transient_names); index++) {
        if (key.name != ANY_NAME && source->transient_names[index] == key.name) {
            return ORIGIN_TRANSIENT;
        }
    }
    return source->transient_names[0] ? ORIGIN_MESSAGE : ORIGIN_DRAWING;
}

bool named_world_take_shape(NamedWorld *named, Shape shape, Problem *problem) {
    World *world = named_world_world(named);
    BodyOrigin origin = sender_of(named, shape.key);
    if (origin != ORIGIN_MESSAGE && !body_origins_reserve(&named->origins)) {
        return FAIL_MEMORY(problem);
    }
    Shape taken = shape;
    for (const BodyKeeper *each = named->origins.keepers; each; each = each->next) {
        const BodyRecord *change = each->on_shape(each->owner, shape, origin);
        taken = change ? change->saved.shape : taken;
    }
    return (!taken.geometry || world_set_shape(world, taken, named_world_now(named), problem)) &&
           body_origins_set(&named->origins, shape.key, origin);
}

void named_world_take_removal(NamedWorld *named, BodyKey selector) {
    BodyOrigin origin = sender_of(named, selector);
    bool removes = true;
    for (const BodyKeeper *each = named->origins.keepers; each; each = each->next) {
        removes &= each->on_removal(each->owner, selector, origin);
    }
    (void)body_origins_set(&named->origins, selector, ORIGIN_MESSAGE);
    if (removes) {
        world_remove(named_world_world(named), selector, named_world_now(named));
    }
}

typedef struct {
    ARRAY(Shape) shapes; // The geometries are borrowed.
    BodyKeyMap seen;
    ARRAY(const char *) names;
} Groups;

static bool list_groups(const Scene *scene, Groups *groups) {
    bool done = true;
    for (size_t index = 0; done && index < scene->bodies.count; index++) {
        Shape shape = scene->bodies.items[index].shape;
        const char *name = shape.key.name;
        done = !shape.geometry ||
               (ARRAY_PUSH(&groups->shapes, shape) &&
                (group_set_has(&groups->seen, name) || ARRAY_PUSH(&groups->names, name)) &&
                group_set_add(&groups->seen, name));
    }
    return done;
}

bool named_world_take_scene(NamedWorld *named, Scene *scene, Problem *problem) {
    Groups groups = {0};
    bool done = ((saved_objects_match(named, scene, false) && list_groups(scene, &groups)) ||
                 FAIL_MEMORY(problem)) &&
                world_replace_groups(named_world_world(named), groups.shapes.items,
                                     groups.shapes.count, named_world_now(named), problem);
    if (done) {
        saved_objects_await(named, scene);
        for (const BodyKeeper *each = named->origins.keepers; each; each = each->next) {
            each->on_read(each->owner, (Names){groups.names.items, groups.names.count});
        }
    }
    ARRAY_FREE(&groups.shapes);
    ARRAY_FREE(&groups.names);
    key_map_free(&groups.seen);
    return done;
}

BodyOrigin named_world_origin(const NamedWorld *named, BodyKey key) {
    return body_links_find(named, key) ? ORIGIN_LINKED_OBJECT
                                       : body_origins_find(&named->origins, key);
}
