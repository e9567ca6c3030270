// The moment of inertia, as a sum over one signed triangle for each edge, and a shape's core.
#include "core/manifold/solid_shape.h"

#include "core/narrow_phase/edge_tree.h"
#include "core/shape/mass.h"

// A string weighs this share of the square of its size, so that contacts can move it.
#define LEAST_FILL 1e-3
#define LEAST_MASS 1e-60

enum { CORE_TRIALS = 8 };

typedef struct {
    double perimeter;
    double area_moment;   // the integral of the squared distance from the centroid, over the area
    double length_moment; // the same, along the edges
    Edge longest;
} EdgeSums;

static EdgeSums sum_edges(const Outline *outline, Vector centroid) {
    EdgeSums sums = {.longest = outline->edges[0]};
    double longest = 0;
    for (uint32_t index = 0; index < outline->edge_count; index++) {
        Edge edge = outline->edges[index];
        Vector from = vector_subtract(edge.from, centroid);
        Vector to = vector_subtract(edge.to, centroid);
        double squares = vector_square(from) + vector_dot(from, to) + vector_square(to);
        double length = vector_length(edge_direction(edge));
        sums.perimeter += length;
        sums.length_moment += length * squares / 3;
        if (edge_tree_is_loop_edge(outline, index)) {
            sums.area_moment += vector_cross(from, to) * squares / 12;
        }
        if (length > longest) {
            longest = length;
            sums.longest = edge;
        }
    }
    return sums;
}

// A capsule is a rectangle and two half discs. A disc is a capsule of no length.
static double capsule_moment(double radius, double length) {
    double rectangle = radius * length * (4 * radius * radius + length * length) / 6;
    double offset = length * length / 4 + 4 * radius * length / (3 * PI);
    return rectangle + PI * radius * radius * (radius * radius / 2 + offset);
}

static double depth_at(const Outline *outline, Vector point) {
    WorkBudget budget = {0};
    return -edge_tree_closest(outline, point, &budget).distance;
}

static void try_core(SolidShape *shape, const Outline *outline, Vector point) {
    double depth = depth_at(outline, point);
    if (depth > shape->core_radius) {
        shape->core = point;
        shape->core_radius = depth;
    }
}

// The core is the deepest of the centroid and a few points behind the edges.
static void find_core(SolidShape *shape, const Outline *outline, Edge longest) {
    shape->core = edge_point(longest, 0.5);
    shape->core_radius = 0;
    try_core(shape, outline,
             vector_add_scaled(shape->core, edge_outward(longest), -shape->thickness / 16));
    try_core(shape, outline, shape->centroid);
    uint32_t stride = outline->loop_edge_count / CORE_TRIALS + 1;
    for (uint32_t index = 0;
         index < outline->loop_edge_count && shape->core_radius < shape->thickness / 2;
         index += stride) {
        Edge edge = outline->edges[index];
        try_core(
            shape, outline,
            vector_add_scaled(edge_point(edge, 0.5), edge_outward(edge), -shape->thickness / 2));
    }
}

SolidShape solid_shape_of(const Geometry *geometry) {
    if (geometry->form == FORM_EMPTY) {
        return (SolidShape){.mass = LEAST_MASS};
    }
    double area = geometry_area(geometry);
    double least_mass = greater(LEAST_FILL * geometry->size * geometry->size, LEAST_MASS);
    Vector centroid = geometry_centroid(geometry);
    SolidShape shape = {greater(area, least_mass), 0, centroid, 0, centroid, geometry->radius};
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(geometry, &storage);
    EdgeSums sums = sum_edges(outline, centroid);
    if (geometry->radius > 0) {
        shape.thickness = area / (PI * geometry->radius + sums.perimeter);
        sums.area_moment = capsule_moment(geometry->radius, sums.perimeter);
    } else if (sums.perimeter > 0) {
        shape.thickness = 2 * area / sums.perimeter;
        find_core(&shape, outline, sums.longest);
    }
    if (area >= least_mass) {
        shape.inertia = sums.area_moment;
    } else if (sums.perimeter > 0) {
        shape.inertia = shape.mass * sums.length_moment / sums.perimeter;
    }
    return shape;
}
