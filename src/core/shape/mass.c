// Area and centroid by the shoelace formula, which sums one signed triangle for each edge.
#include "core/shape/mass.h"

// The sum of some weights, and the sum of their positions times those weights.
typedef struct {
    double weight;
    Vector moment;
} Mass;

static void add_mass(Mass *mass, double weight, Vector position) {
    mass->weight += weight;
    mass->moment = vector_add_scaled(mass->moment, position, weight);
}

// Returns an edge relative to the centre of the bounds, which preserves precision for a shape that
// is far from its origin.
static Edge centered_edge(const Geometry *geometry, uint32_t index) {
    Vector center = bounds_center(geometry->bounds);
    Edge edge = geometry_outline(geometry)
                    ? geometry_outline(geometry)->edges[index]
                    : (Edge){geometry_points(geometry)[index],
                             geometry_points(geometry)[(index + 1) % geometry->point_count]};
    return (Edge){vector_subtract(edge.from, center), vector_subtract(edge.to, center)};
}

static Mass area_mass(const Geometry *geometry) {
    Mass mass = {0};
    uint32_t count = geometry_outline(geometry) ? geometry_outline(geometry)->loop_edge_count
                                                : geometry->point_count;
    for (uint32_t index = 0; index < count; index++) {
        Edge edge = centered_edge(geometry, index);
        add_mass(&mass, vector_cross(edge.from, edge.to) / 2,
                 vector_scale(vector_add(edge.from, edge.to), 1.0 / 3));
    }
    return mass;
}

static Mass polyline_mass(const Geometry *geometry, bool by_length) {
    Mass mass = {0};
    for (uint32_t index = 0; index < geometry_outline(geometry)->edge_count; index++) {
        Edge edge = centered_edge(geometry, index);
        add_mass(&mass, by_length ? vector_length(vector_subtract(edge.to, edge.from)) : 1,
                 vector_midpoint(edge.from, edge.to));
    }
    return mass;
}

// Only these hulls can have a radius, which makes them circles and capsules.
static bool is_point_or_segment(const Geometry *geometry) {
    return geometry->point_count == 1 || geometry->point_count == 2;
}

double geometry_area(const Geometry *geometry) {
    if (!is_point_or_segment(geometry)) {
        return greater(area_mass(geometry).weight, 0);
    }
    Vector along = vector_subtract(geometry_points(geometry)[geometry->point_count - 1],
                                   geometry_points(geometry)[0]);
    return geometry->radius * (PI * geometry->radius + 2 * vector_length(along));
}

Vector geometry_centroid(const Geometry *geometry) {
    Vector center = bounds_center(geometry->bounds);
    if (is_point_or_segment(geometry)) {
        return center;
    }
    Mass mass = area_mass(geometry);
    if (mass.weight <= 0 && geometry_outline(geometry)) {
        mass = polyline_mass(geometry, true);
        mass = mass.weight > 0 ? mass : polyline_mass(geometry, false);
    }
    return mass.weight > 0 ? vector_add_scaled(center, mass.moment, 1 / mass.weight) : center;
}
