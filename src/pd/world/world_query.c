#include "pd/world/world_query.h"

bool world_query_read_arguments(WorldQuery *probe, Object *object, Reader *reader) {
    probe->object = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        !read_name_list(reader, &probe->groups)) {
        return false;
    }
    probe->entry = named_world_acquire(name);
    return probe->entry || FAIL_MEMORY(reader->problem);
}

static const World *begin_asking(WorldQuery *probe) {
    probe->hits.count = 0;
    const World *world = named_world_world(probe->entry);
    if (!world) {
        console_warn_once(&probe->object->console, &probe->said_no_world,
                          "there is no [collide.world %.80s]",
                          named_world_name(probe->entry)->s_name);
    }
    return world;
}

bool world_query_run_shape(WorldQuery *probe, Placed shape, Problem *problem) {
    const World *world = begin_asking(probe);
    return !world ||
           world_query_shape(world, names_of(&probe->groups), shape, &probe->hits, problem);
}

bool world_query_run_point(WorldQuery *probe, Vector point, double radius, Problem *problem) {
    Token tokens[] = {{"circle", 0}, {NULL, radius}};
    Geometry *disc =
        geometry_cache_get(&probe->object->instance->geometries, tokens, COUNT_OF(tokens), problem);
    bool succeeded =
        disc && world_query_run_shape(probe, placed_at(disc, (Pose){point, 0}), problem);
    geometry_release(disc);
    return succeeded;
}

bool world_query_run_ray(WorldQuery *probe, Vector from, Vector to, Problem *problem) {
    const World *world = begin_asking(probe);
    return !world ||
           world_query_ray(world, names_of(&probe->groups), from, to, &probe->hits, problem);
}

void world_query_free(WorldQuery *probe) {
    named_world_release(probe->entry);
    ARRAY_FREE(&probe->groups);
    ARRAY_FREE(&probe->hits);
}
