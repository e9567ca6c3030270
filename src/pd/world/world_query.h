// Finds the bodies that a shape or ray touches in some groups of a named world, for [collide.query]
// and [collide.drag]. A zeroed WorldQuery is empty.
#pragma once

#include "core/world/cross_query.h"
#include "pd/runtime/atom_reader.h"
#include "pd/runtime/object.h"
#include "pd/world/world_hint.h"

typedef struct {
    Object *object;
    NamedWorld *named;
    NameList groups;
    Hits hits; // These are the results of the latest query.
    BodyCrossings crossings;
    BodyStates candidates; // This is working memory.
    WorldHint hint;
} WorldQuery;

// Reads the creation arguments, [WORLD [NAME...]].
bool world_query_read_arguments(WorldQuery *query, Object *object, Reader *reader);

// Each fills `hits`, nearest first. Without a world there are none, and the console says why, once.
bool world_query_run_shape(WorldQuery *query, Placed shape, Problem *problem);
bool world_query_run_point(WorldQuery *query, Vector point, double radius, Problem *problem);
bool world_query_run_ray(WorldQuery *query, Vector from, Vector to, Problem *problem);

// Fills `crossings` in the same way.
bool world_query_run_cross(WorldQuery *query, Edge segment, Problem *problem);

// Counts the bodies that a shape touches, without measuring them or filling `hits`.
bool world_query_count_shape(WorldQuery *query, Placed shape, size_t *count, Problem *problem);

// Moves the point of each hit of this shape to where it lies in both the shape and the body.
void world_query_correct_points(WorldQuery *query, Placed shape);

// Returns the disc that a point with a radius stands for, with one reference, or NULL.
Geometry *world_query_disc(const WorldQuery *query, double radius, Problem *problem);

void world_query_free(WorldQuery *query);
