// Keeps each linked shape object and its body in step, as worlds are opened and closed.
#include "pd/world/body_link.h"

#include "core/body/body_key_map.h"
#include "core/world/world_dynamics.h"

#include <assert.h>

// The links of one named world. A body can be claimed by only one link.
typedef struct {
    WorldObserver observer;
    BodyKeyMap keys;
    ARRAY(BodyLink *) links; // They are indexed by slot of `keys`, with NULL in a free slot.
} LinkTable;

static LinkTable *table_of(const NamedWorld *named) {
    return (LinkTable *)named->observer;
}

BodyLink *body_links_find(const NamedWorld *named, BodyKey key) {
    const LinkTable *table = table_of(named);
    uint32_t slot = table ? key_map_find(&table->keys, key_alone(key)) : NO_INDEX;
    return slot == NO_INDEX ? NULL : table->links.items[slot];
}

BodyLinks body_links_all(const NamedWorld *named) {
    const LinkTable *table = table_of(named);
    return table ? (BodyLinks){table->links.items, table->links.count} : (BodyLinks){0};
}

bool body_link_has_default_id(const BodyLink *link) {
    return shape_sources_has_default_id(&link->owner->instance->sources,
                                        link->owner->source.serial);
}

static bool find_body(const BodyLink *link, BodyState *state) {
    World *world = named_world_world(link->named);
    return world && world_find(world, link->shape.key, state);
}

static void remove_body(NamedWorld *named, BodyKey key) {
    World *world = named_world_world(named);
    if (world) {
        world_remove(world, key, named_world_now(named));
        dispatcher_flush_soon(&named->dispatcher);
    }
}

static void keep_geometry(BodyLink *link, Geometry *geometry) {
    Geometry *old = link->shape.geometry;
    link->shape.geometry = geometry_retain(geometry);
    geometry_release(old);
}

// Copies the body's state out of the world, so that it can be put into another or under a new key.
static void save_body_state(BodyLink *link) {
    BodyState state;
    if (!find_body(link, &state)) {
        return;
    }
    link->shape.pose = state.shape.pose;
    link->has_pose = true;
    link->is_pending = link->shape.geometry != NULL;
    const World *world = named_world_world(link->named);
    link->drive.kind = state.is_dynamic ? DRIVE_VELOCITY : DRIVE_NONE;
    if (world_is_motor(world, link->shape.key)) {
        link->drive.kind = DRIVE_MOTOR;
    }
    link->drive.velocity = world_velocity(world, link->shape.key, named_world_now(link->named));
}

static bool send_drive(const BodyLink *link, Drive drive, Problem *problem) {
    World *world = named_world_world(link->named);
    double now = named_world_now(link->named);
    if (drive.kind == DRIVE_MOTOR) {
        return world_set_motor(world, link->shape.key, drive.velocity, now, problem);
    }
    const Velocity *velocity = drive.kind == DRIVE_VELOCITY ? &drive.velocity : NULL;
    return world_set_velocity(world, link->shape.key, velocity, now, problem);
}

static bool add_pending_body(BodyLink *link, Problem *problem) {
    World *world = named_world_world(link->named);
    if (!world || !link->is_pending) {
        return true;
    }
    link->is_pending = false;
    double now = named_world_now(link->named);
    return world_set_shape(world, link->shape, now, problem) &&
           (link->drive.kind == DRIVE_NONE || send_drive(link, link->drive, problem));
}

bool body_link_adopt(BodyLink *link, Problem *problem) {
    link->is_newcomer = false;
    save_body_state(link);
    return add_pending_body(link, problem);
}

static void on_opened(NamedWorld *named) {
    const LinkTable *table = table_of(named);
    for (size_t slot = 0; slot < table->links.count; slot++) {
        BodyLink *link = table->links.items[slot];
        Problem problem;
        if (link && !add_pending_body(link, &problem)) {
            console_error(&link->owner->console, "-to", problem.text);
        }
    }
}

static void on_closing(NamedWorld *named) {
    const LinkTable *table = table_of(named);
    for (size_t slot = 0; slot < table->links.count; slot++) {
        if (table->links.items[slot]) {
            save_body_state(table->links.items[slot]);
        }
    }
}

static void on_body_removed(NamedWorld *named, BodyKey key, Pose pose) {
    BodyLink *link = body_links_find(named, key);
    if (link && !link->is_newcomer) {
        link->shape.pose = pose;
        link->has_pose = true;
        link->drive = (Drive){.kind = DRIVE_NONE};
    }
}

static void destroy_table(NamedWorld *named) {
    LinkTable *table = table_of(named);
    assert(table->keys.count == 0);
    key_map_free(&table->keys);
    ARRAY_FREE(&table->links);
    free(table);
}

static bool subscribe(NamedWorld *named) {
    LinkTable *table = calloc(1, sizeof *table);
    if (!table) {
        return false;
    }
    table->observer = (WorldObserver){on_opened, on_closing, on_body_removed, destroy_table};
    named->observer = &table->observer;
    return true;
}

static bool claim(NamedWorld *named, BodyLink *link, BodyKey key, Problem *problem) {
    if (body_links_find(named, key)) {
        return FAIL(problem, "another object is already the body %.60s %d of the world '%.60s'",
                    key.name, key.id, named->name->s_name);
    }
    if (!named->observer && !subscribe(named)) {
        return FAIL_MEMORY(problem);
    }
    LinkTable *table = table_of(named);
    if (!ARRAY_RESERVE(&table->links, table->keys.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    uint32_t slot = key_map_add(&table->keys, key_alone(key));
    if (slot == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    table->links.count = table->keys.slots.count;
    table->links.items[slot] = link;
    return true;
}

static void unclaim(NamedWorld *named, BodyKey key) {
    LinkTable *table = table_of(named);
    uint32_t slot = key_map_find(&table->keys, key_alone(key));
    assert(slot != NO_INDEX);
    table->links.items[slot] = NULL;
    key_map_remove(&table->keys, slot);
}

static void detach(BodyLink *link) {
    unclaim(link->named, link->shape.key);
    named_world_release(link->named);
    geometry_release(link->shape.geometry);
    *link = (BodyLink){0};
}

bool body_link_attach(BodyLink *link, Object *owner, t_symbol *world, Geometry *geometry,
                      Problem *problem) {
    BodyKey key = owner->source.key;
    NamedWorld *named = named_world_acquire(world);
    if (!named) {
        return FAIL_MEMORY(problem);
    }
    if (!claim(named, link, key, problem)) {
        named_world_release(named);
        return false;
    }
    *link = (BodyLink){.named = named,
                       .owner = owner,
                       .shape = {.key = key, .geometry = geometry_retain(geometry)}};
    // Pd gives a box its text only once the object has been made.
    bool is_being_made = !owner->pd.te_binbuf;
    link->patch = is_being_made ? canvas_getcurrent() : NULL;
    link->is_newcomer =
        is_being_made && body_link_has_default_id(link) && named->origins.unclaimed.list.count > 0;
    if (!link->is_newcomer && !body_link_adopt(link, problem)) {
        detach(link);
        return false;
    }
    return true;
}

void body_link_release(BodyLink *link) {
    if (link->named) {
        remove_body(link->named, link->shape.key);
        detach(link);
    }
}

void body_link_pose(const BodyLink *link, Pose *pose) {
    BodyState state;
    if (link->named && find_body(link, &state)) {
        *pose = state.shape.pose;
    } else if (link->has_pose) {
        *pose = link->shape.pose;
    }
}

bool body_link_send(BodyLink *link, Geometry *geometry, Pose pose, Problem *problem) {
    NamedWorld *named = link->named;
    if (!named) {
        return true;
    }
    World *world = named_world_world(named);
    Shape shape = {link->shape.key, geometry, pose};
    if (!geometry) {
        remove_body(named, shape.key);
    } else if (world && !world_set_shape(world, shape, named_world_now(named), problem)) {
        return false;
    }
    bool owes_drive = geometry && world && !link->shape.geometry && link->drive.kind != DRIVE_NONE;
    keep_geometry(link, geometry);
    link->shape.pose = pose;
    link->has_pose = true;
    link->is_pending = geometry && !world;
    return !owes_drive || send_drive(link, link->drive, problem);
}

void body_link_jump(BodyLink *link, Pose pose) {
    World *world = link->named ? named_world_world(link->named) : NULL;
    Problem unused;
    if (world && link->shape.geometry &&
        world_check_copies(world, link->shape.geometry, pose, &unused)) {
        world_jump(world, link->shape.key);
    }
}

bool body_link_set_drive(BodyLink *link, Drive drive, Problem *problem) {
    if (!link->named) {
        return true;
    }
    if (named_world_world(link->named) && link->shape.geometry &&
        !send_drive(link, drive, problem)) {
        return false;
    }
    link->drive = drive;
    return true;
}

bool body_link_push(BodyLink *link, Velocity change, Problem *problem) {
    World *world = named_world_world(link->named);
    if (!world) {
        return FAIL(problem, "there is no [collide.world] of that name yet");
    }
    return add_pending_body(link, problem) &&
           world_push(world, link->shape.key, change, named_world_now(link->named), problem);
}

bool body_link_copy_drive(BodyLink *link, const BodyLink *other, Problem *problem) {
    BodyLink present = *other;
    if (present.named) {
        save_body_state(&present);
    }
    return present.drive.kind == DRIVE_NONE || body_link_set_drive(link, present.drive, problem);
}

bool body_link_rekey(BodyLink *link, BodyKey key, Problem *problem) {
    NamedWorld *named = link->named;
    if (named && !key_equal(key, link->shape.key)) {
        if (!claim(named, link, key, problem)) {
            return false;
        }
        BodyLink renamed = *link;
        save_body_state(&renamed);
        renamed.shape.key = key;
        if (!add_pending_body(&renamed, problem)) {
            unclaim(named, key);
            return false;
        }
        remove_body(named, link->shape.key);
        unclaim(named, link->shape.key);
        *link = renamed;
    }
    return true;
}

void body_link_flush(const BodyLink *link) {
    if (link->named) {
        dispatcher_flush(&link->named->dispatcher);
    }
}
