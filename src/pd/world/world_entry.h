// What the registry keeps for one name. Only the registry, the courier, tethers and
// [collide.world] itself look inside.
#pragma once

#include "core/contact/body_key_map.h"
#include "pd/world/body_link.h"
#include "pd/world/event_dispatch.h"

struct NamedWorld {
    t_pd pd;
    t_symbol *name;
    t_symbol *binding; // the private symbol by which it is found
    size_t references;
    World *world;
    uint64_t generation;    // rises when a world comes or goes
    uint64_t past_revision; // so that named_world_revision never repeats itself
    EventDispatcher dispatcher;
    BodyKeyMap claims;
    ARRAY(BodyLink *) links; // by slot of `claims`
};

// Makes the entry's world, with the bodies of the tethers that were waiting for it.
bool named_world_open_world(NamedWorld *entry, WorldSettings settings, Problem *problem);

// Destroys it. The listeners hear of that later in the same logical instant.
void named_world_close_world(NamedWorld *entry);

// The tether that has claimed a body, or NULL.
BodyLink *body_links_find(const NamedWorld *entry, BodyKey key);

// The Farewell of the entry's world.
void body_links_note_farewell(void *entry, BodyKey key, Pose pose);

// Bodies go from the tethers to a new world, and back from one that is about to be destroyed.
void body_links_enter_world(NamedWorld *entry);
void body_links_leave_world(NamedWorld *entry);
