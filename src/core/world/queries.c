// Which bodies a shape touches or a ray meets, as they stand now.
#include "core/base/sort.h"
#include "core/narrow_phase/ray_cast.h"
#include "core/world/world_internal.h"

// What a query is looking with: a shape or, when that has no geometry, a ray.
typedef struct {
    Placed shape;
    Vector from;
    Vector to;
    Vector center; // of a circle that holds the probe
    double reach;
} Probe;

static double rounding_of(Vector point) {
    return rounding_at((float)point.x, (float)point.y);
}

// Rules most bodies out before their sine and cosine are needed.
static bool is_out_of_reach(const World *world, const Probe *probe, uint32_t slot) {
    const Geometry *geometry = world->bodies.records.items[slot].geometry;
    Vector position = bodies_pose(&world->bodies, slot).position;
    Vector offset = space_shortest(&world->space, vector_subtract(position, probe->center));
    Vector center = bounds_center(geometry->bounds);
    double reach = (probe->reach + geometry->bounding_radius + fabs(center.x) + fabs(center.y)) *
                       (1 + PROXY_RELATIVE_MARGIN) +
                   rounding_of(position);
    return vector_dot(offset, offset) > reach * reach;
}

static bool probe_touches(const World *world, const Probe *probe, Placed body,
                          ContactPoint *touch) {
    const Torus *torus = &world->settings.torus;
    if (!probe->shape.geometry) {
        return ray_cast(body, probe->from, probe->to, torus, touch);
    }
    if (!pair_within(body, probe->shape, torus, 0)) {
        return false;
    }
    *touch = pair_measure(body, probe->shape, torus);
    return true;
}

static bool is_nearer(const void *a, const void *b, const void *context) {
    (void)context;
    const Hit *first = a;
    const Hit *second = b;
    return first->distance != second->distance ? first->distance < second->distance
                                               : key_compare(first->key, second->key) < 0;
}

static bool query(const World *world, Names names, const Probe *probe, Hits *hits,
                  Problem *problem) {
    hits->count = 0;
    for (uint32_t slot = 0; slot < world->bodies.records.count; slot++) {
        ContactPoint touch;
        if (!world_is_named(world, names, slot) || is_out_of_reach(world, probe, slot) ||
            !probe_touches(world, probe, bodies_placed(&world->bodies, slot), &touch)) {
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
    Probe probe = {
        .shape = shape,
        .center = transform_apply(shape.transform, bounds_center(shape.geometry->bounds)),
        .reach = shape.geometry->bounding_radius + rounding_of(shape.transform.position)};
    return torus_check(&world->settings.torus, shape, problem) &&
           query(world, names, &probe, hits, problem);
}

bool world_query_ray(const World *world, Names names, Vector from, Vector to, Hits *hits,
                     Problem *problem) {
    Probe probe = {.from = from,
                   .to = to,
                   .center = vector_midpoint(from, to),
                   .reach = vector_length(vector_subtract(to, from)) / 2 + rounding_of(from)};
    return ray_check(from, to, &world->settings.torus, problem) &&
           query(world, names, &probe, hits, problem);
}
