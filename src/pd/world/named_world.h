// Worlds by name. An entry lasts while anything holds it, whether or not a [collide.world] of that
// name exists, so the order in which objects are created does not matter.
#pragma once

#include "core/world/world.h"

#include <m_pd.h>

typedef struct NamedWorld NamedWorld;

// Part of the setup of [collide.world].
void named_world_setup(void);

// Finds or makes the entry, and holds it. NULL when memory runs out.
NamedWorld *named_world_acquire(t_symbol *name);

// Holds an entry of its own, which no name leads to. NULL when memory runs out.
NamedWorld *named_world_acquire_private(void);

// Accepts NULL, and sends nothing, so a free method may call it.
void named_world_release(NamedWorld *entry);

// NULL while there is no [collide.world] of that name. Any output may delete the world: ask anew.
World *named_world_world(const NamedWorld *entry);

// NULL while there is no world.
const Torus *named_world_torus(const NamedWorld *entry);

// Changes whenever a picture might: with the world's revision, and when a world comes or goes.
uint64_t named_world_revision(const NamedWorld *entry);

// Tells one world of this name from those before and after it.
uint64_t named_world_generation(const NamedWorld *entry);

t_symbol *named_world_name(const NamedWorld *entry);

// Logical time, as it must be given to the entry's world.
double named_world_now(const NamedWorld *entry);
