// Read-only questions about a world: its bodies, its contacts, the least gap between groups, and
// shape and ray queries. None of them changes the events that follow.
#include "core/base/sort.h"
#include "core/narrow_phase/ray_cast.h"
#include "core/world/body_poses.h"

size_t world_body_count(const World *world) {
    return world->bodies.count;
}

size_t world_contact_count(const World *world) {
    return world->contacts.list.count;
}

uint64_t world_revision(const World *world) {
    return world->revision;
}

static BodyState body_state(const World *world, uint32_t slot) {
    const Body *body = &world->bodies.records.items[slot];
    Shape shape = {bodies_key(&world->bodies, slot), body->geometry,
                   world_wrapped_pose(world, slot)};
    return (BodyState){shape, body->serial, body->first_link != NO_INDEX,
                       body->dynamic_index != NO_INDEX};
}

bool world_find(const World *world, BodyKey key, BodyState *state) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot != NO_INDEX) {
        *state = body_state(world, slot);
    }
    return slot != NO_INDEX;
}

static bool is_named(const World *world, Names names, uint32_t slot) {
    if (!bodies_have(&world->bodies, slot, BODY_PRESENT)) {
        return false;
    }
    for (size_t place = 0; place < names.count; place++) {
        if (key_selects((BodyKey){names.names[place], ANY_ID}, bodies_key(&world->bodies, slot))) {
            return true;
        }
    }
    return names.count == 0;
}

static bool is_older(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const BodyState *)a)->serial < ((const BodyState *)b)->serial;
}

bool world_list(const World *world, Names names, BodyStates *states, Problem *problem) {
    states->count = 0;
    if (!ARRAY_RESERVE(states, world->bodies.count)) {
        return FAIL_MEMORY(problem);
    }
    bool is_sorted = true;
    uint64_t serial = 0;
    for (uint32_t slot = 0; slot < world->bodies.records.count; slot++) {
        if (is_named(world, names, slot)) {
            BodyState state = body_state(world, slot);
            is_sorted &= state.serial > serial;
            serial = state.serial;
            ARRAY_APPEND(states, state);
        }
    }
    if (!is_sorted) {
        sort_items(states->items, states->count, sizeof(BodyState), is_older, NULL);
    }
    return true;
}

static bool pair_is_selected(const World *world, SlotPair pair, BodyKey a, BodyKey b) {
    BodyKey first = bodies_key(&world->bodies, pair.a);
    BodyKey second = bodies_key(&world->bodies, pair.b);
    return (key_selects(a, first) && key_selects(b, second)) ||
           (key_selects(a, second) && key_selects(b, first));
}

bool world_list_contacts(World *world, BodyKey a, BodyKey b, EventFields fields, double now,
                         Events *events, Problem *problem) {
    events->count = 0;
    for (size_t index = 0; index < world->contacts.list.count; index++) {
        SlotPair pair = world->contacts.list.items[index].pair;
        if (pair_is_selected(world, pair, a, b) &&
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

static double gap_between(const World *world, SlotPair pair) {
    return pair_measure(bodies_placed(&world->bodies, pair.a),
                        bodies_placed(&world->bodies, pair.b), &world->settings.torus)
        .gap;
}

static double least_open_gap(const World *world, uint32_t slot, BodyKey other) {
    double least = INFINITY;
    for (uint32_t link = world->bodies.records.items[slot].first_link; link != NO_INDEX;
         link = contacts_next_link(&world->contacts, link)) {
        SlotPair pair = contacts_at_link(&world->contacts, link)->pair;
        if (key_selects(other, bodies_key(&world->bodies, pair.a == slot ? pair.b : pair.a))) {
            least = lesser(least, gap_between(world, pair));
        }
    }
    return least;
}

// Lowers `least` to the gap of any selected body within `near` of this one.
static bool lower_to_nearest(World *world, uint32_t slot, BodyKey other, double near, double *least,
                             Problem *problem) {
    const Bodies *bodies = &world->bodies;
    const Proxy *proxy = &bodies->proxies.items[slot];
    float range = (float)clamp(*least, 0, near) * (1 + PROXY_RELATIVE_MARGIN);
    Circle circle = {proxy->x, proxy->y,
                     proxy->radius + proxy_padding(proxy, &world->space) + range, slot};
    if (!broad_phase_near(&world->broad, bodies, &world->space, circle, &world->unsure, problem)) {
        return false;
    }
    for (size_t place = 0; place < world->unsure.count; place++) {
        SlotPair pair = world->unsure.items[place];
        if (pair.b != slot && bodies_have(bodies, pair.b, BODY_PRESENT) &&
            key_selects(other, bodies_key(bodies, pair.b)) &&
            world_rule(world, pair).response != RESPONSE_IGNORE &&
            pair_within(bodies_placed(bodies, slot), bodies_placed(bodies, pair.b),
                        &world->settings.torus, clamp(*least, 0, near))) {
            *least = lesser(*least, gap_between(world, pair));
        }
    }
    return true;
}

bool world_least_gap(World *world, BodyKey a, BodyKey b, double near, double *gap,
                     Problem *problem) {
    if (near > 0 && !world_update_proxies(world, problem)) {
        return false;
    }
    size_t count_b = bodies_select(&world->bodies, b)->count;
    bool starts_from_a = bodies_select(&world->bodies, a)->count <= count_b;
    const Slots *own = bodies_select(&world->bodies, starts_from_a ? a : b);
    BodyKey other = starts_from_a ? b : a;
    *gap = INFINITY;
    for (size_t place = 0; place < own->count; place++) {
        *gap = lesser(*gap, least_open_gap(world, own->items[place], other));
    }
    for (size_t place = 0; near > 0 && place < own->count; place++) {
        if (!lower_to_nearest(world, own->items[place], other, near, gap, problem)) {
            return false;
        }
    }
    return true;
}

// The shape that a query tests or, when that has no geometry, its ray.
typedef struct {
    Placed shape;
    Vector from;
    Vector to;
    Vector center; // of its bounding circle
    double radius;
} QueryVolume;

static double rounding_of(Vector point) {
    return rounding_at((float)point.x, (float)point.y);
}

// A bounding-circle test that rejects most bodies before their sine and cosine are needed.
static bool is_too_far(const World *world, const QueryVolume *volume, uint32_t slot) {
    const Geometry *geometry = world->bodies.records.items[slot].geometry;
    Vector position = bodies_pose(&world->bodies, slot).position;
    Vector offset = space_shortest(&world->space, vector_subtract(position, volume->center));
    Vector center = bounds_center(geometry->bounds);
    double radius = (volume->radius + geometry->bounding_radius + fabs(center.x) + fabs(center.y)) *
                        (1 + PROXY_RELATIVE_MARGIN) +
                    rounding_of(position);
    return vector_dot(offset, offset) > radius * radius;
}

static bool volume_touches(const World *world, const QueryVolume *volume, Placed body,
                           ContactPoint *touch) {
    const Torus *torus = &world->settings.torus;
    if (!volume->shape.geometry) {
        return ray_cast(body, volume->from, volume->to, torus, touch);
    }
    if (!pair_within(body, volume->shape, torus, 0)) {
        return false;
    }
    *touch = pair_measure(body, volume->shape, torus);
    return true;
}

static bool is_nearer(const void *a, const void *b, const void *context) {
    (void)context;
    const Hit *first = a;
    const Hit *second = b;
    return first->distance != second->distance ? first->distance < second->distance
                                               : key_compare(first->key, second->key) < 0;
}

static bool query(const World *world, Names names, const QueryVolume *volume, Hits *hits,
                  Problem *problem) {
    hits->count = 0;
    for (uint32_t slot = 0; slot < world->bodies.records.count; slot++) {
        ContactPoint touch;
        if (!is_named(world, names, slot) || is_too_far(world, volume, slot) ||
            !volume_touches(world, volume, bodies_placed(&world->bodies, slot), &touch)) {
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

bool world_query_shape(const World *world, Names names, Placed shape, Hits *hits,
                       Problem *problem) {
    QueryVolume volume = {
        .shape = shape,
        .center = transform_apply(shape.transform, bounds_center(shape.geometry->bounds)),
        .radius = shape.geometry->bounding_radius + rounding_of(shape.transform.position)};
    return torus_check(&world->settings.torus, shape, problem) &&
           query(world, names, &volume, hits, problem);
}

bool world_query_ray(const World *world, Names names, Vector from, Vector to, Hits *hits,
                     Problem *problem) {
    QueryVolume volume = {.from = from,
                          .to = to,
                          .center = vector_midpoint(from, to),
                          .radius =
                              vector_length(vector_subtract(to, from)) / 2 + rounding_of(from)};
    return ray_check(from, to, &world->settings.torus, problem) &&
           query(world, names, &volume, hits, problem);
}
