#include "pd/world/world_entry.h"

BodyLink *body_links_find(const NamedWorld *entry, BodyKey key) {
    uint32_t slot = key_map_find(&entry->claims, key_alone(key));
    return slot == NO_INDEX ? NULL : entry->links.items[slot];
}

static bool claim(NamedWorld *entry, BodyLink *link, BodyKey key, Problem *problem) {
    if (body_links_find(entry, key)) {
        return FAIL(problem, "another object is already the body %.60s %d of the world '%.60s'",
                    key.name, key.id, entry->name->s_name);
    }
    if (!ARRAY_RESERVE(&entry->links, entry->claims.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    uint32_t slot = key_map_add(&entry->claims, key_alone(key));
    if (slot == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    entry->links.count = entry->claims.slots.count;
    entry->links.items[slot] = link;
    return true;
}

static void unclaim(NamedWorld *entry, BodyKey key) {
    uint32_t slot = key_map_find(&entry->claims, key_alone(key));
    entry->links.items[slot] = NULL;
    key_map_remove(&entry->claims, slot);
}

static bool find_body(const BodyLink *link, BodyState *state) {
    World *world = link->entry->world;
    return world && world_find(world, link->shape.key, state);
}

static void remove_body(NamedWorld *entry, BodyKey key) {
    if (entry->world) {
        world_remove(entry->world, key, named_world_now(entry));
        dispatcher_flush_soon(entry);
    }
}

static void keep_geometry(BodyLink *link, Geometry *geometry) {
    Geometry *old = link->shape.geometry;
    link->shape.geometry = geometry_retain(geometry);
    geometry_release(old);
}

// Copies the body's state out of the world, so that it can be put into another or under a new key.
static void take_stock(BodyLink *link) {
    BodyState state;
    if (!find_body(link, &state)) {
        return;
    }
    link->shape.pose = state.shape.pose;
    link->has_pose = true;
    link->is_awaited = link->shape.geometry != NULL;
    link->is_dynamic = state.is_dynamic;
    link->velocity =
        world_velocity(link->entry->world, link->shape.key, named_world_now(link->entry));
}

static bool place_awaited_body(BodyLink *link, Problem *problem) {
    World *world = link->entry->world;
    if (!world || !link->is_awaited) {
        return true;
    }
    link->is_awaited = false;
    double now = named_world_now(link->entry);
    return world_set_shape(world, link->shape, now, problem) &&
           (!link->is_dynamic ||
            world_set_velocity(world, link->shape.key, &link->velocity, now, problem));
}

// A body that `read` brought before the object was made takes the object's geometry.
static bool adopt_body(BodyLink *link, Problem *problem) {
    take_stock(link);
    return place_awaited_body(link, problem);
}

static void untie(BodyLink *link) {
    unclaim(link->entry, link->shape.key);
    named_world_release(link->entry);
    geometry_release(link->shape.geometry);
    *link = (BodyLink){0};
}

bool body_link_tie(BodyLink *link, Object *owner, t_symbol *world, Geometry *geometry,
                   Problem *problem) {
    BodyKey key = owner->source.key;
    NamedWorld *entry = named_world_acquire(world);
    if (!entry) {
        return FAIL_MEMORY(problem);
    }
    if (!claim(entry, link, key, problem)) {
        named_world_release(entry);
        return false;
    }
    *link = (BodyLink){.entry = entry,
                       .owner = owner,
                       .shape = {.key = key, .geometry = geometry_retain(geometry)}};
    if (!adopt_body(link, problem)) {
        untie(link);
        return false;
    }
    return true;
}

void body_link_release(BodyLink *link) {
    if (link->entry) {
        remove_body(link->entry, link->shape.key);
        untie(link);
    }
}

void body_link_pose(const BodyLink *link, Pose *pose) {
    BodyState state;
    if (link->entry && find_body(link, &state)) {
        *pose = state.shape.pose;
    } else if (link->has_pose) {
        *pose = link->shape.pose;
    }
}

bool body_link_send(BodyLink *link, Geometry *geometry, Pose pose, Problem *problem) {
    NamedWorld *entry = link->entry;
    if (!entry) {
        return true;
    }
    Shape shape = {link->shape.key, geometry, pose};
    if (!geometry) {
        remove_body(entry, shape.key);
    } else if (entry->world &&
               !world_set_shape(entry->world, shape, named_world_now(entry), problem)) {
        return false;
    }
    bool owes_velocity = geometry && entry->world && !link->shape.geometry && link->is_dynamic;
    keep_geometry(link, geometry);
    link->shape.pose = pose;
    link->has_pose = true;
    link->is_awaited = geometry && !entry->world;
    return !owes_velocity || world_set_velocity(entry->world, shape.key, &link->velocity,
                                                named_world_now(entry), problem);
}

void body_link_jump(BodyLink *link) {
    if (link->entry && link->entry->world) {
        world_jump(link->entry->world, link->shape.key);
    }
}

bool body_link_set_velocity(BodyLink *link, const Velocity *velocity, Problem *problem) {
    NamedWorld *entry = link->entry;
    if (!entry) {
        return true;
    }
    if (entry->world && link->shape.geometry &&
        !world_set_velocity(entry->world, link->shape.key, velocity, named_world_now(entry),
                            problem)) {
        return false;
    }
    link->is_dynamic = velocity != NULL;
    link->velocity = velocity ? *velocity : (Velocity){0};
    return true;
}

bool body_link_rekey(BodyLink *link, BodyKey key, Problem *problem) {
    NamedWorld *entry = link->entry;
    if (entry && !key_equal(key, link->shape.key)) {
        if (!claim(entry, link, key, problem)) {
            return false;
        }
        BodyLink renamed = *link;
        take_stock(&renamed);
        renamed.shape.key = key;
        if (!place_awaited_body(&renamed, problem)) {
            unclaim(entry, key);
            return false;
        }
        remove_body(entry, link->shape.key);
        unclaim(entry, link->shape.key);
        *link = renamed;
    }
    return true;
}

void body_link_flush(const BodyLink *link) {
    if (link->entry) {
        dispatcher_flush(link->entry);
    }
}

void body_links_note_farewell(void *entry, BodyKey key, Pose pose) {
    const NamedWorld *own = entry;
    BodyLink *link = own->world ? body_links_find(own, key) : NULL;
    if (link) {
        link->shape.pose = pose;
        link->has_pose = true;
        link->is_dynamic = false;
    }
}

void body_links_enter_world(NamedWorld *entry) {
    for (size_t slot = 0; slot < entry->links.count; slot++) {
        BodyLink *link = entry->links.items[slot];
        Problem problem;
        if (link && !place_awaited_body(link, &problem)) {
            console_error(&link->owner->console, "-to", problem.text);
        }
    }
}

void body_links_leave_world(NamedWorld *entry) {
    for (size_t slot = 0; slot < entry->links.count; slot++) {
        if (entry->links.items[slot]) {
            take_stock(entry->links.items[slot]);
        }
    }
}
