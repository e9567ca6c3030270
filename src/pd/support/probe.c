#include "pd/support/probe.h"

bool probe_read_arguments(Probe *probe, Object *object, Reader *reader) {
    probe->object = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        !read_name_list(reader, &probe->groups)) {
        return false;
    }
    probe->entry = registry_acquire(name);
    return probe->entry || FAIL_MEMORY(reader->problem);
}

static const World *begin_asking(Probe *probe) {
    probe->hits.count = 0;
    const World *world = registry_world(probe->entry);
    if (!world) {
        console_warn_once(&probe->object->console, &probe->said_no_world,
                          "there is no [collide.world %.80s]", registry_name(probe->entry)->s_name);
    }
    return world;
}

bool probe_shape(Probe *probe, Placed shape, Problem *problem) {
    const World *world = begin_asking(probe);
    return !world ||
           world_query_shape(world, names_of(&probe->groups), shape, &probe->hits, problem);
}

bool probe_point(Probe *probe, Vector point, double radius, Problem *problem) {
    Token tokens[] = {{"circle", 0}, {NULL, radius}};
    if (!geometry_matches(probe->disc, tokens, COUNT_OF(tokens))) {
        geometry_release(probe->disc);
        probe->disc = geometry_build(tokens, COUNT_OF(tokens), problem);
    }
    return probe->disc && probe_shape(probe, placed_at(probe->disc, (Pose){point, 0}), problem);
}

bool probe_ray(Probe *probe, Vector from, Vector to, Problem *problem) {
    const World *world = begin_asking(probe);
    return !world ||
           world_query_ray(world, names_of(&probe->groups), from, to, &probe->hits, problem);
}

void probe_free(Probe *probe) {
    registry_release(probe->entry);
    geometry_release(probe->disc);
    ARRAY_FREE(&probe->groups);
    ARRAY_FREE(&probe->hits);
}
