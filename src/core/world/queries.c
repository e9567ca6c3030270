// Read-only questions about a world: its groups, bodies and contacts, and shape and ray queries.
// None of them changes the events that follow.
#include "core/base/sort.h"
#include "core/narrow_phase/ray_cast.h"
#include "core/world/body_poses.h"
#include "core/world/spatial_search.h"

size_t world_body_count(const World *world) {
    return world->bodies.count;
}

size_t world_contact_count(const World *world) {
    return world->contacts.list.count;
}

uint64_t world_revision(const World *world) {
    return world->revision;
}

WorldWork world_work(const World *world) {
    WorldWork work = world->work;
    work.bodies_gridded = world->broad.bodies_gridded;
    work.comparisons = world->broad.comparisons;
    work.events_visited = world->queue.visits;
    return work;
}

size_t world_group_count(const World *world) {
    return world->bodies.groups.count;
}

GroupState world_group_at(const World *world, size_t index) {
    const Group *group = &world->bodies.groups.items[index];
    return (GroupState){group->name, group->members.count, group->revision};
}

GroupState world_group(const World *world, const char *name) {
    if (name == ANY_NAME) {
        GroupState all = {ANY_NAME, world->bodies.count, 0};
        for (size_t index = 0; index < world->bodies.groups.count; index++) {
            all.revision += world->bodies.groups.items[index].revision;
        }
        return all;
    }
    uint32_t index = bodies_find_group(&world->bodies, name);
    return index == NO_INDEX ? (GroupState){name, 0, 0} : world_group_at(world, index);
}

static BodyState body_state(const World *world, uint32_t slot) {
    const Body *body = &world->bodies.records.items[slot];
    Shape shape = {bodies_key(&world->bodies, slot), body->geometry,
                   world_wrapped_pose(world, slot)};
    BodyState state = {shape, body->serial, false, body->has_velocity, -INFINITY, 0};
    for (uint32_t link = body->first_link; link != NO_INDEX && !state.in_contact;
         link = contacts_next_link(&world->contacts, link)) {
        state.in_contact = !contacts_at_link(&world->contacts, link)->is_solid;
    }
    if (body->has_rigid_body) {
        state.hit_time = rigid_at(&world->simulation, slot)->hit_time;
        state.hit_speed = rigid_at(&world->simulation, slot)->hit_speed;
    }
    return state;
}

bool world_find(const World *world, BodyKey key, BodyState *state) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot != NO_INDEX) {
        *state = body_state(world, slot);
    }
    return slot != NO_INDEX;
}

size_t world_slot_count(const World *world) {
    return world->bodies.records.count;
}

bool world_body_in_slot(const World *world, size_t slot, BodyState *state) {
    bool is_present = bodies_have(&world->bodies, slot, BODY_PRESENT);
    if (is_present) {
        *state = body_state(world, slot);
    }
    return is_present;
}

static bool is_older(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const BodyState *)a)->serial < ((const BodyState *)b)->serial;
}

static void sort_by_age(BodyStates *states) {
    for (size_t place = 1; place < states->count; place++) {
        if (states->items[place].serial < states->items[place - 1].serial) {
            sort_items(states->items, states->count, sizeof(BodyState), is_older, NULL);
            return;
        }
    }
}

static bool list_every_body(const World *world, BodyStates *states) {
    if (!ARRAY_RESERVE(states, world->bodies.count)) {
        return false;
    }
    for (uint32_t slot = 0; states->count < world->bodies.count; slot++) {
        if (bodies_have(&world->bodies, slot, BODY_PRESENT)) {
            ARRAY_APPEND(states, body_state(world, slot));
        }
    }
    return true;
}

static bool list_groups(const World *world, Names names, BodyStates *states) {
    for (size_t index = 0; index < names.count; index++) {
        uint32_t group = bodies_find_group(&world->bodies, names.names[index]);
        if (group == NO_INDEX || names_include(names, index, names.names[index])) {
            continue;
        }
        const Slots *members = &world->bodies.groups.items[group].members;
        if (!ARRAY_RESERVE(states, states->count + members->count)) {
            return false;
        }
        for (size_t place = 0; place < members->count; place++) {
            ARRAY_APPEND(states, body_state(world, members->items[place]));
        }
    }
    return true;
}

bool world_list(const World *world, Names names, BodyStates *states, Problem *problem) {
    states->count = 0;
    if (!(names_are_all(names) ? list_every_body(world, states)
                               : list_groups(world, names, states))) {
        return FAIL_MEMORY(problem);
    }
    sort_by_age(states);
    return true;
}

// Lists the bodies near the capsule whose bounding boxes also reach `box`.
static bool list_near(World *world, Names names, Capsule capsule, Bounds box, BodyStates *states,
                      Problem *problem) {
    states->count = 0;
    if (!world_search(world, names, ANY_ID, capsule, problem)) {
        return false;
    }
    for (size_t place = 0; place < world->unsure.count; place++) {
        uint32_t slot = world->unsure.items[place].b;
        Placed body = bodies_placed(&world->bodies, slot);
        Vector position = body.transform.position;
        double margin = body.geometry->error +
                        PROXY_RELATIVE_MARGIN * (body.geometry->size + capsule.radius) +
                        rounding_at((float)position.x, (float)position.y);
        Tiling copies = tiling_near(&world->settings.torus, box, placed_bounds(&body),
                                    (Vector){margin, margin});
        if (tiling_count(&copies) > 0 && !ARRAY_PUSH(states, body_state(world, slot))) {
            return FAIL_MEMORY(problem);
        }
    }
    sort_by_age(states);
    return true;
}

bool world_list_near_shape(World *world, Names names, Placed shape, double distance,
                           BodyStates *states, Problem *problem) {
    Bounds box = bounds_grow(placed_bounds(&shape), distance + shape.geometry->error);
    return list_near(world, names, capsule_around(shape, distance), box, states, problem);
}

bool world_list_near_segment(World *world, Names names, Edge segment, double distance,
                             BodyStates *states, Problem *problem) {
    Bounds box = bounds_grow(edge_bounds(segment), distance);
    return list_near(world, names, (Capsule){segment, distance}, box, states, problem);
}

bool world_list_contacts(World *world, BodyKey a, BodyKey b, EventFields fields, double now,
                         Events *events, Problem *problem) {
    events->count = 0;
    for (size_t index = 0; index < world->contacts.list.count; index++) {
        SlotPair pair = world->contacts.list.items[index].pair;
        if (bodies_pair_is_selected(&world->bodies, pair, a, b) &&
            !ARRAY_PUSH(events, world_describe(world, EVENT_BEGIN, pair, fields, now))) {
            return FAIL_MEMORY(problem);
        }
    }
    sort_items(events->items, events->count, sizeof(Event), event_pair_precedes, NULL);
    return true;
}

bool world_measure(World *world, BodyKey a, BodyKey b, EventFields fields, double now,
                   Event *event) {
    SlotPair pair = {bodies_find(&world->bodies, a), bodies_find(&world->bodies, b)};
    if (pair.a == NO_INDEX || pair.b == NO_INDEX) {
        return false;
    }
    *event = world_describe(world, EVENT_STAY, pair, fields, now);
    return true;
}

// Tests a body against a query's shape or, when that has no geometry, against its ray.
static bool query_touches(const Torus *torus, Placed shape, Edge ray, Placed body,
                          ContactPoint *touch) {
    if (!shape.geometry) {
        return ray_cast(body, ray.from, ray.to, torus, touch);
    }
    if (!pair_within(body, shape, torus, 0)) {
        return false;
    }
    *touch = pair_measure(body, shape, torus);
    return true;
}

static bool is_nearer(const void *a, const void *b, const void *context) {
    (void)context;
    const Hit *first = a;
    const Hit *second = b;
    return first->distance != second->distance ? first->distance < second->distance
                                               : key_compare(first->key, second->key) < 0;
}

static bool query(World *world, Names names, Placed shape, Capsule capsule, Hits *hits,
                  Problem *problem) {
    hits->count = 0;
    if (!world_search(world, names, ANY_ID, capsule, problem)) {
        return false;
    }
    for (size_t place = 0; place < world->unsure.count; place++) {
        uint32_t slot = world->unsure.items[place].b;
        ContactPoint touch;
        if (!query_touches(&world->settings.torus, shape, capsule.axis,
                           bodies_placed(&world->bodies, slot), &touch)) {
            continue;
        }
        Hit hit = {bodies_key(&world->bodies, slot), world->bodies.records.items[slot].serial,
                   touch.point, touch.normal, touch.gap};
        if (!ARRAY_PUSH(hits, hit)) {
            return FAIL_MEMORY(problem);
        }
    }
    sort_items(hits->items, hits->count, sizeof(Hit), is_nearer, NULL);
    return true;
}

bool world_query_shape(World *world, Names names, Placed shape, Hits *hits, Problem *problem) {
    return torus_check(&world->settings.torus, shape, problem) &&
           query(world, names, shape, capsule_around(shape, 0), hits, problem);
}

bool world_query_ray(World *world, Names names, Vector from, Vector to, Hits *hits,
                     Problem *problem) {
    return ray_check(from, to, &world->settings.torus, problem) &&
           query(world, names, (Placed){0}, (Capsule){{from, to}, 0}, hits, problem);
}
