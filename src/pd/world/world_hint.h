// Tells the patcher, once, about a world or a group that an object names and that never appears.
// A misspelt name is otherwise silent, since objects may be created in any order.
#pragma once

#include "pd/world/named_world.h"

// A zeroed one is idle. It must not move in memory once it has started.
typedef struct {
    Object *object;
    NamedWorld *named; // It is borrowed from the object.
    t_clock *clock;
    const char *groups[2];
    bool checks_groups_next;
    bool said_world;
} WorldHint;

// Starts again for this world, or stops if `named` is NULL. Call it whenever the object takes or
// gives up a NamedWorld.
void world_hint_start(WorldHint *hint, Object *object, NamedWorld *named);

// The same, for an object that also names two groups. Either may be ANY_NAME.
void world_hint_start_with_groups(WorldHint *hint, Object *object, NamedWorld *named,
                                  const char *group_a, const char *group_b);

// Says at once that the world is missing, unless that has been said.
void world_hint_say_missing(WorldHint *hint);

void world_hint_free(WorldHint *hint);
