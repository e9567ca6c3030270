// What the registry keeps for one name. Only the registry, the courier, tethers and
// [collide.world] itself look inside.
#pragma once

#include "core/contact/body_key_map.h"
#include "pd/support/courier.h"
#include "pd/support/tether.h"

struct WorldEntry {
    t_pd pd;
    t_symbol *name;
    t_symbol *binding; // the private symbol by which it is found
    size_t references;
    World *world;
    uint64_t generation;    // rises when a world comes or goes
    uint64_t past_revision; // so that registry_revision never repeats itself
    Courier courier;
    BodyKeyMap claims;
    ARRAY(Tether *) tethers; // by slot of `claims`
};

// Makes the entry's world, with the bodies of the tethers that were waiting for it.
bool registry_open_world(WorldEntry *entry, WorldSettings settings, Problem *problem);

// Destroys it. The listeners hear of that later in the same logical instant.
void registry_close_world(WorldEntry *entry);

// The tether that has claimed a body, or NULL.
Tether *tethers_find(const WorldEntry *entry, BodyKey key);

// The Farewell of the entry's world.
void tethers_note_farewell(void *entry, BodyKey key, Pose pose);

// Bodies go from the tethers to a new world, and back from one that is about to be destroyed.
void tethers_enter_world(WorldEntry *entry);
void tethers_leave_world(WorldEntry *entry);
