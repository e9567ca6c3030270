// What [collide.query] and [collide.drag] share: a world, the groups to look in, and a way to ask
// which bodies a shape touches. A zeroed one is empty.
#pragma once

#include "pd/runtime/atom_reader.h"
#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

typedef struct {
    Object *object;
    NamedWorld *entry;
    NameList groups;
    Hits hits; // the latest answer
    bool said_no_world;
} WorldQuery;

// The creation arguments: [WORLD [NAME...]].
bool world_query_read_arguments(WorldQuery *probe, Object *object, Reader *reader);

// Each fills `hits`, nearest first. Without a world there are none, and the console says why, once.
bool world_query_run_shape(WorldQuery *probe, Placed shape, Problem *problem);
bool world_query_run_point(WorldQuery *probe, Vector point, double radius, Problem *problem);
bool world_query_run_ray(WorldQuery *probe, Vector from, Vector to, Problem *problem);

void world_query_free(WorldQuery *probe);
