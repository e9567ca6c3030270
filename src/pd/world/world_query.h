// Finds the bodies that a shape or ray touches in some groups of a named world, for [collide.query]
// and [collide.drag]. A zeroed WorldQuery is empty.
#pragma once

#include "pd/runtime/atom_reader.h"
#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

typedef struct {
    Object *object;
    NamedWorld *named;
    NameList groups;
    Hits hits; // These are the results of the latest query.
    bool warned_no_world;
} WorldQuery;

// Reads the creation arguments, [WORLD [NAME...]].
bool world_query_read_arguments(WorldQuery *query, Object *object, Reader *reader);

// Each fills `hits`, nearest first. Without a world there are none, and the console says why, once.
bool world_query_run_shape(WorldQuery *query, Placed shape, Problem *problem);
bool world_query_run_point(WorldQuery *query, Vector point, double radius, Problem *problem);
bool world_query_run_ray(WorldQuery *query, Vector from, Vector to, Problem *problem);

void world_query_free(WorldQuery *query);
