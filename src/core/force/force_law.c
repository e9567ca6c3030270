// Measures one source against one body.
#include "core/force/force_law.h"

#include "core/narrow_phase/edge_tree.h"

#define GOLDEN_ANGLE 137.50776405003785

double force_extent(const RigidBody *body, Vector direction) {
    const Convex *hull = &body->shape->hull;
    Vector local = rotation_undo(body->rotation, direction);
    double extent = -INFINITY;
    for (int index = 0; index < hull->count; index++) {
        extent =
            greater(extent, vector_dot(vector_subtract(hull->points[index], body->pivot), local));
    }
    return extent + hull->radius;
}

static Separation measure_outline(const ForceSource *source, Vector offset) {
    const Geometry *geometry = source->placed.geometry;
    Rotation rotation = source->placed.transform.rotation;
    Vector place = vector_add(rotation_undo(rotation, offset), source->local_center);
    EdgeTreeStorage storage;
    WorkBudget budget = {0};
    const Outline *outline = edge_tree_of(geometry, &storage);
    Separation separation =
        edge_tree_separation(outline, place, edge_tree_closest(outline, place, &budget),
                             slack_noise(1e-6 * geometry->size));
    return (Separation){.normal = rotation_apply(rotation, separation.normal),
                        .gap = separation.gap - geometry->radius};
}

// Measures from a source's surface to a point, which is given from the source's centre.
static inline Separation measure_source(const ForceSource *source, Vector offset) {
    if (source->placed.geometry->form != FORM_DISC) {
        return measure_outline(source, offset);
    }
    double distance = vector_length(offset);
    return (Separation){.normal = vector_scale(offset, 1 / (distance + DBL_MIN)),
                        .gap = distance - source->placed.geometry->radius};
}

// The copy whose centre is nearest need not be the one whose outline is, so the three other copies
// round the point are measured too, if they may be nearer and within reach.
static Separation measure_nearest_copy(const ForceSource *source, const Torus *torus, Vector offset,
                                       double reach) {
    const Geometry *geometry = source->placed.geometry;
    Separation nearest = measure_source(source, offset);
    for (int copy = 1; copy < 4 && geometry->form != FORM_DISC && torus_wraps(torus); copy++) {
        Vector shift = {copy & 1 ? copysign(torus->size.x, offset.x) : 0,
                        copy & 2 ? copysign(torus->size.y, offset.y) : 0};
        Vector other = vector_subtract(offset, shift);
        double within = geometry->bounding_radius + lesser(nearest.gap, reach);
        if (!vector_is_zero(shift) && vector_square(other) < within * within) {
            Separation separation = measure_source(source, other);
            nearest = separation.gap < nearest.gap ? separation : nearest;
        }
    }
    return nearest;
}

// The distance stops shrinking where the bodies touch. A body can reach the centre of a ring or a
// bowl without touching it, so it also stops at a quarter of the source's width.
static Vector orbit_acceleration(const Force *force, const ForceSource *source,
                                 const ForceTarget *target, Vector offset) {
    const Geometry *geometry = source->placed.geometry;
    double square = vector_square(offset);
    double distance = sqrt(square);
    if (distance > target->radius + geometry->size &&
        fabs(force->strength) < LIMIT_NUMBER * square) {
        return vector_scale(offset, -force->strength / (square * distance));
    }
    Vector inward = vector_scale(offset, -1 / (distance + DBL_MIN));
    double extent = target->body ? force_extent(target->body, inward) : target->radius;
    Vector size = bounds_extent(geometry->bounds);
    distance -= lesser(measure_source(source, offset).gap - extent, 0);
    distance = greater(distance, lesser(size.x, size.y) / 4);
    return vector_scale(inward, clamp(force->strength / (distance * distance + DBL_MIN),
                                      -LIMIT_NUMBER, LIMIT_NUMBER));
}

// Two bodies on one spot have no direction, so their slots choose a pair of opposite ones.
static Vector parting_direction(uint32_t from, uint32_t to) {
    Rotation turn = rotation_from_degrees(GOLDEN_ANGLE * ((double)from + to));
    return vector_scale((Vector){turn.cosine, turn.sine}, from < to ? 1 : -1);
}

void force_add(const Force *force, const ForceSource *source, const Vector *center, double weight,
               ForceTarget *target, const Torus *torus) {
    Vector offset = torus_shortest(torus, vector_subtract(target->center, *center));
    if (force->kind == FORCE_ORBIT) {
        target->sum.acceleration = vector_add_scaled(
            target->sum.acceleration, orbit_acceleration(force, source, target, offset), weight);
        return;
    }
    Separation separation =
        measure_nearest_copy(source, torus, offset, force->range + target->radius);
    if (force->strength < 0 && vector_is_zero(separation.normal)) {
        separation.normal = parting_direction(source->slot, target->slot);
    }
    force_add_measured(force, source, target, separation, weight);
}
