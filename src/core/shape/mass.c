// Area, centroid and inertia by the shoelace formula, which sums one signed triangle for each edge.
#include "core/shape/mass.h"

#include "core/shape/hull.h"

// A string weighs this share of the square of its size.
#define LEAST_FILL 1e-3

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

// A capsule is a rectangle and two half discs. A disc is a capsule of no length.
static double capsule_moment(double radius, double length) {
    double rectangle = radius * length * (4 * radius * radius + length * length) / 6;
    double offset = length * length / 4 + 4 * radius * length / (3 * PI);
    return rectangle + PI * radius * radius * (radius * radius / 2 + offset);
}

// The mean of the squared distance from the centroid, over the area or else along the edges.
static double outline_gyration(const Geometry *geometry, Vector centroid, bool by_area) {
    const Outline *outline = geometry_outline(geometry);
    uint32_t count = !outline  ? geometry->point_count
                     : by_area ? outline->loop_edge_count
                               : outline->edge_count;
    Vector shift = vector_subtract(bounds_center(geometry->bounds), centroid);
    double weights = 0;
    double moment = 0;
    for (uint32_t index = 0; index < count; index++) {
        Edge edge = centered_edge(geometry, index);
        Vector from = vector_add(edge.from, shift);
        Vector to = vector_add(edge.to, shift);
        double weight = by_area ? vector_cross(from, to) : vector_length(edge_direction(edge));
        weights += weight;
        moment += weight * (vector_square(from) + vector_dot(from, to) + vector_square(to));
    }
    return weights > 0 ? moment / (weights * (by_area ? 6 : 3)) : 0;
}

MassProperties geometry_mass(const Geometry *geometry) {
    double least = LEAST_FILL * geometry->size * geometry->size;
    Ellipse ellipse;
    Vector center;
    if (geometry->form == FORM_HULL &&
        hull_read_ellipse(GEOMETRY_TOKENS(geometry), &ellipse, &center)) {
        Vector radii = {ellipse.major_radius, ellipse.minor_radius};
        return (MassProperties){greater(PI * radii.x * radii.y, least), vector_square(radii) / 4,
                                center};
    }
    double area = geometry_area(geometry);
    MassProperties mass = {greater(area, least), 0, geometry_centroid(geometry)};
    if (geometry->radius > 0 && area > 0) {
        const Vector *points = geometry_points(geometry);
        double length =
            vector_length(vector_subtract(points[geometry->point_count - 1], points[0]));
        mass.gyration = capsule_moment(geometry->radius, length) / area;
    } else {
        mass.gyration = outline_gyration(geometry, mass.centroid, area >= least);
    }
    return mass;
}
