#include "pd/support/world_entry.h"

Tether *tethers_find(const WorldEntry *entry, BodyKey key) {
    uint32_t slot = key_map_find(&entry->claims, key_alone(key));
    return slot == NO_INDEX ? NULL : entry->tethers.items[slot];
}

static bool claim(WorldEntry *entry, Tether *tether, BodyKey key, Problem *problem) {
    if (tethers_find(entry, key)) {
        return FAIL(problem, "another object is already the body %.60s %d of the world '%.60s'",
                    key.name, key.id, entry->name->s_name);
    }
    if (!ARRAY_RESERVE(&entry->tethers, entry->claims.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    uint32_t slot = key_map_add(&entry->claims, key_alone(key));
    if (slot == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    entry->tethers.count = entry->claims.slots.count;
    entry->tethers.items[slot] = tether;
    return true;
}

static void unclaim(WorldEntry *entry, BodyKey key) {
    uint32_t slot = key_map_find(&entry->claims, key_alone(key));
    entry->tethers.items[slot] = NULL;
    key_map_remove(&entry->claims, slot);
}

static bool find_body(const Tether *tether, BodyState *state) {
    World *world = tether->entry->world;
    return world && world_find(world, tether->shape.key, state);
}

static void remove_body(WorldEntry *entry, BodyKey key) {
    if (entry->world) {
        world_remove(entry->world, key, registry_now(entry));
        courier_flush_soon(entry);
    }
}

static void keep_geometry(Tether *tether, Geometry *geometry) {
    Geometry *old = tether->shape.geometry;
    tether->shape.geometry = geometry_retain(geometry);
    geometry_release(old);
}

// Copies the body's state out of the world, so that it can be put into another or under a new key.
static void take_stock(Tether *tether) {
    BodyState state;
    if (!find_body(tether, &state)) {
        return;
    }
    tether->shape.pose = state.shape.pose;
    tether->has_pose = true;
    tether->is_awaited = tether->shape.geometry != NULL;
    tether->is_dynamic = state.is_dynamic;
    tether->velocity =
        world_velocity(tether->entry->world, tether->shape.key, registry_now(tether->entry));
}

static bool place_awaited_body(Tether *tether, Problem *problem) {
    World *world = tether->entry->world;
    if (!world || !tether->is_awaited) {
        return true;
    }
    tether->is_awaited = false;
    double now = registry_now(tether->entry);
    return world_set_shape(world, tether->shape, now, problem) &&
           (!tether->is_dynamic ||
            world_set_velocity(world, tether->shape.key, &tether->velocity, now, problem));
}

// A body that `read` brought before the object was made takes the object's geometry.
static bool adopt_body(Tether *tether, Problem *problem) {
    take_stock(tether);
    return place_awaited_body(tether, problem);
}

static void untie(Tether *tether) {
    unclaim(tether->entry, tether->shape.key);
    registry_release(tether->entry);
    geometry_release(tether->shape.geometry);
    *tether = (Tether){0};
}

bool tether_tie(Tether *tether, Object *owner, t_symbol *world, Geometry *geometry,
                Problem *problem) {
    BodyKey key = owner->source.key;
    WorldEntry *entry = registry_acquire(world);
    if (!entry) {
        return FAIL_MEMORY(problem);
    }
    if (!claim(entry, tether, key, problem)) {
        registry_release(entry);
        return false;
    }
    *tether = (Tether){.entry = entry,
                       .owner = owner,
                       .shape = {.key = key, .geometry = geometry_retain(geometry)}};
    if (!adopt_body(tether, problem)) {
        untie(tether);
        return false;
    }
    return true;
}

void tether_release(Tether *tether) {
    if (tether->entry) {
        remove_body(tether->entry, tether->shape.key);
        untie(tether);
    }
}

void tether_pose(const Tether *tether, Pose *pose) {
    BodyState state;
    if (tether->entry && find_body(tether, &state)) {
        *pose = state.shape.pose;
    } else if (tether->has_pose) {
        *pose = tether->shape.pose;
    }
}

bool tether_send(Tether *tether, Geometry *geometry, Pose pose, Problem *problem) {
    WorldEntry *entry = tether->entry;
    if (!entry) {
        return true;
    }
    Shape shape = {tether->shape.key, geometry, pose};
    if (!geometry) {
        remove_body(entry, shape.key);
    } else if (entry->world &&
               !world_set_shape(entry->world, shape, registry_now(entry), problem)) {
        return false;
    }
    bool owes_velocity = geometry && entry->world && !tether->shape.geometry && tether->is_dynamic;
    keep_geometry(tether, geometry);
    tether->shape.pose = pose;
    tether->has_pose = true;
    tether->is_awaited = geometry && !entry->world;
    return !owes_velocity || world_set_velocity(entry->world, shape.key, &tether->velocity,
                                                registry_now(entry), problem);
}

void tether_jump(Tether *tether) {
    if (tether->entry && tether->entry->world) {
        world_jump(tether->entry->world, tether->shape.key);
    }
}

bool tether_set_velocity(Tether *tether, const Velocity *velocity, Problem *problem) {
    WorldEntry *entry = tether->entry;
    if (!entry) {
        return true;
    }
    if (entry->world && tether->shape.geometry &&
        !world_set_velocity(entry->world, tether->shape.key, velocity, registry_now(entry),
                            problem)) {
        return false;
    }
    tether->is_dynamic = velocity != NULL;
    tether->velocity = velocity ? *velocity : (Velocity){0};
    return true;
}

bool tether_rekey(Tether *tether, BodyKey key, Problem *problem) {
    WorldEntry *entry = tether->entry;
    if (entry && !key_equal(key, tether->shape.key)) {
        if (!claim(entry, tether, key, problem)) {
            return false;
        }
        Tether renamed = *tether;
        take_stock(&renamed);
        renamed.shape.key = key;
        if (!place_awaited_body(&renamed, problem)) {
            unclaim(entry, key);
            return false;
        }
        remove_body(entry, tether->shape.key);
        unclaim(entry, tether->shape.key);
        *tether = renamed;
    }
    return true;
}

void tether_flush(const Tether *tether) {
    if (tether->entry) {
        courier_flush(tether->entry);
    }
}

void tethers_note_farewell(void *entry, BodyKey key, Pose pose) {
    const WorldEntry *own = entry;
    Tether *tether = own->world ? tethers_find(own, key) : NULL;
    if (tether) {
        tether->shape.pose = pose;
        tether->has_pose = true;
        tether->is_dynamic = false;
    }
}

void tethers_enter_world(WorldEntry *entry) {
    for (size_t slot = 0; slot < entry->tethers.count; slot++) {
        Tether *tether = entry->tethers.items[slot];
        Problem problem;
        if (tether && !place_awaited_body(tether, &problem)) {
            console_error(&tether->owner->console, "-to", problem.text);
        }
    }
}

void tethers_leave_world(WorldEntry *entry) {
    for (size_t slot = 0; slot < entry->tethers.count; slot++) {
        if (entry->tethers.items[slot]) {
            take_stock(entry->tethers.items[slot]);
        }
    }
}
