// Runs point, ray, cross and shape queries on a named world, which may not exist.
#include "pd/world/world_query.h"

#include "core/narrow_phase/pair.h"

bool world_query_read_arguments(WorldQuery *query, Object *object, Reader *reader) {
    query->object = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        !read_name_list(reader, &query->groups)) {
        return false;
    }
    query->named = named_world_acquire(name);
    world_hint_start(&query->hint, object, query->named);
    return query->named || FAIL_MEMORY(reader->problem);
}

static World *begin_query(WorldQuery *query) {
    query->hits.count = 0;
    query->crossings.count = 0;
    World *world = named_world_world(query->named);
    if (!world) {
        world_hint_say_missing(&query->hint);
    }
    return world;
}

bool world_query_run_shape(WorldQuery *query, Placed shape, Problem *problem) {
    World *world = begin_query(query);
    return !world ||
           world_query_shape(world, names_of(&query->groups), shape, &query->hits, problem);
}

bool world_query_count_shape(WorldQuery *query, Placed shape, size_t *count, Problem *problem) {
    World *world = begin_query(query);
    *count = 0;
    if (!world) {
        return true;
    }
    const Torus *torus = &world_settings(world)->torus;
    if (!torus_check(torus, shape, problem) ||
        !world_list_near_shape(world, names_of(&query->groups), shape, 0, &query->candidates,
                               problem)) {
        return false;
    }
    for (size_t index = 0; index < query->candidates.count; index++) {
        const Shape *body = &query->candidates.items[index].shape;
        *count += pair_within(placed_at(body->geometry, body->pose), shape, torus, 0);
    }
    return true;
}

void world_query_correct_points(WorldQuery *query, Placed shape) {
    const Torus *torus = named_world_torus(query->named);
    for (size_t index = 0; index < query->hits.count; index++) {
        Hit *hit = &query->hits.items[index];
        BodyState state;
        if (world_find(named_world_world(query->named), hit->key, &state)) {
            Placed body = placed_at(state.shape.geometry, state.shape.pose);
            ContactPoint touch = pair_measure(body, shape, torus);
            overlap_point_correct(body, shape, torus, &touch);
            hit->point = touch.point;
        }
    }
}

Geometry *world_query_disc(const WorldQuery *query, double radius, Problem *problem) {
    Token tokens[] = {{"circle", 0}, {NULL, radius}};
    return geometry_cache_get(&query->object->instance->geometries, tokens, COUNT_OF(tokens),
                              problem);
}

bool world_query_run_point(WorldQuery *query, Vector point, double radius, Problem *problem) {
    Geometry *disc = world_query_disc(query, radius, problem);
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

bool world_query_run_cross(WorldQuery *query, Edge segment, Problem *problem) {
    World *world = begin_query(query);
    return !world || world_query_cross(world, names_of(&query->groups), segment, &query->candidates,
                                       &query->crossings, problem);
}

void world_query_free(WorldQuery *query) {
    world_hint_free(&query->hint);
    named_world_release(query->named);
    ARRAY_FREE(&query->groups);
    ARRAY_FREE(&query->hits);
    ARRAY_FREE(&query->crossings);
    ARRAY_FREE(&query->candidates);
}
