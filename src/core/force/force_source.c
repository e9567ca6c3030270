// Measures one source against one point, in double precision.
#include "core/force/force_source.h"

#include "core/narrow_phase/edge_tree.h"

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
Separation force_source_measure(const ForceSource *source, const Torus *torus, Vector point,
                                double reach) {
    Vector offset = torus_shortest(torus, vector_subtract(point, source->center));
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
