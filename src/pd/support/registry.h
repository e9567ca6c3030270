// Worlds by name. An entry lasts while anything holds it, whether or not a [collide.world] of that
// name exists, so the order in which objects are created does not matter.
#pragma once

#include "core/world/world.h"

#include <m_pd.h>

typedef struct WorldEntry WorldEntry;

// Part of the setup of [collide.world].
void registry_setup(void);

// Finds or makes the entry, and holds it. NULL when memory runs out.
WorldEntry *registry_acquire(t_symbol *name);

// Holds an entry of its own, which no name leads to. NULL when memory runs out.
WorldEntry *registry_acquire_private(void);

// Accepts NULL, and sends nothing, so a free method may call it.
void registry_release(WorldEntry *entry);

// NULL while there is no [collide.world] of that name. Any output may delete the world: ask anew.
World *registry_world(const WorldEntry *entry);

// NULL while there is no world.
const Torus *registry_torus(const WorldEntry *entry);

// Changes whenever a picture might: with the world's revision, and when a world comes or goes.
uint64_t registry_revision(const WorldEntry *entry);

// Tells one world of this name from those before and after it.
uint64_t registry_generation(const WorldEntry *entry);

t_symbol *registry_name(const WorldEntry *entry);

// Logical time, as it must be given to the entry's world.
double registry_now(const WorldEntry *entry);
