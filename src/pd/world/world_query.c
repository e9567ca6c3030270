// Runs point, ray and shape queries on a named world, which may not exist.
#include "pd/world/world_query.h"

bool world_query_read_arguments(WorldQuery *query, Object *object, Reader *reader) {
    query->object = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        !read_name_list(reader, &query->groups)) {
        return false;
    }
    query->named = named_world_acquire(name);
    return query->named || FAIL_MEMORY(reader->problem);
}

static World *begin_query(WorldQuery *query) {
    query->hits.count = 0;
    World *world = named_world_world(query->named);
    if (!world) {
        console_warn_once(&query->object->console, &query->warned_no_world,
                          "there is no [collide.world %.80s]",
                          named_world_name(query->named)->s_name);
    }
    return world;
}

bool world_query_run_shape(WorldQuery *query, Placed shape, Problem *problem) {
    World *world = begin_query(query);
    return !world ||
           world_query_shape(world, names_of(&query->groups), shape, &query->hits, problem);
}

bool world_query_run_point(WorldQuery *query, Vector point, double radius, Problem *problem) {
    Token tokens[] = {{"circle", 0}, {NULL, radius}};
    Geometry *disc =
        geometry_cache_get(&query->object->instance->geometries, tokens, COUNT_OF(tokens), problem);
    bool succeeded =
        disc && world_query_run_shape(query, placed_at(disc, (Pose){point, 0}), problem);
    geometry_release(disc);
    return succeeded;
}

bool world_query_run_ray(WorldQuery *query, Vector from, Vector to, Problem *problem) {
    World *world = begin_query(query);
    return !world ||
           world_query_ray(world, names_of(&query->groups), from, to, &query->hits, problem);
}

void world_query_free(WorldQuery *query) {
    named_world_release(query->named);
    ARRAY_FREE(&query->groups);
    ARRAY_FREE(&query->hits);
}
