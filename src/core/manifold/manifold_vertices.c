// The manifold of any two shapes, from their vertex-edge pairs. A vertex gets a point at each local
// minimum of its distance to the other outline, if it points toward that edge. Inner corners and
// the seams between edges therefore give no false normals.
#include "core/manifold/manifold.h"

#include "core/manifold/outline_range.h"

// A vertex points toward an edge unless one of its own edges descends more steeply than this sine.
#define STEEPEST_DESCENT 0.25

// An inner corner that turns by more than this sine is one that a body can run into.
#define SHARP_TURN 0.08

// A flattened curve is fine where it turns by less than this sine at each vertex.
#define FINE_TURN 0.02

#define SPAN_ROUNDING 1e-9

enum { CURVE_RUN = 8, RANGE_WORK = 8, MOST_WORK = 200000 };

// All of this is in the frame of the reference shape, whose edges are tested.
typedef struct {
    const ManifoldWriter *writer;
    const Geometry *reference;
    const Outline *edges;
    const Geometry *other;
    const Outline *vertices;
    Transform transform; // of the other shape
    double radius;       // of both shapes together
    double depth;
    double range; // the greatest distance between a vertex and an edge that gives a point
    // On a fine curve, one vertex is tried for a whole run. The run is skipped if that one fails.
    uint32_t run_end;
    bool skips_run;
} Search;

typedef struct {
    Vector point;
    Vector leaving[2]; // the unit directions of its own edges, or zero
    double descent;    // the steepest that they may descend toward an edge, as a sine
    bool *is_near;     // if this is not NULL, it is set instead of adding a point
} Vertex;

// An edge as one vertex sees it.
typedef struct {
    Edge edge;
    Vector normal;    // on the side that the vertex belongs to
    double side;      // 1 if that is the edge's right, and otherwise -1
    double height;    // of the vertex above the edge's line
    double along;     // 0 at the edge's start and 1 at its end
    Vector beyond[2]; // the neighbouring edges, leading away from the start and the end, or zero
    bool is_loop;
} Face;

static bool points_toward(const Vertex *vertex, Vector normal) {
    return vector_dot(vertex->leaving[0], normal) >= -vertex->descent &&
           vector_dot(vertex->leaving[1], normal) >= -vertex->descent;
}

static void add_point(const Search *search, const Vertex *vertex, Vector normal, double distance) {
    if (vertex->is_near) {
        *vertex->is_near = true;
        return;
    }
    double gap = distance - search->radius;
    Vector point = vector_add_scaled(vertex->point, normal, -search->other->radius - gap / 2);
    manifold_add(search->writer, point, normal, gap);
}

static Face face_of(const Search *search, uint32_t index, const Vertex *vertex) {
    const Edge *edges = search->edges->edges;
    Vector direction = edge_direction(edges[index]);
    Vector offset = vector_subtract(vertex->point, edges[index].from);
    Face face = {.edge = edges[index],
                 .normal = edge_outward(edges[index]),
                 .side = 1,
                 .along = vector_dot(offset, direction) / vector_square(direction),
                 .is_loop = edge_tree_is_loop_edge(search->edges, index)};
    face.height = vector_dot(offset, face.normal);
    uint32_t neighbours[2];
    edge_tree_neighbours(search->edges, index, neighbours);
    if (neighbours[0] != index) {
        face.beyond[0] = vector_negate(edge_direction(edges[neighbours[0]]));
    }
    if (neighbours[1] != index) {
        face.beyond[1] = edge_direction(edges[neighbours[1]]);
    }
    // A string has two sides. A vertex that points away from the side it is on has poked through.
    Vector near_side = face.height < 0 ? vector_negate(face.normal) : face.normal;
    if (!face.is_loop && (face.height < 0) == points_toward(vertex, near_side)) {
        face.normal = vector_negate(face.normal);
        face.height = -face.height;
        face.side = -1;
    }
    return face;
}

// Returns the sine of the turn at one end. It is positive at an inner corner.
static double turn_at(const Face *face, int end) {
    return vector_dot(vector_unit(face->beyond[end], (Vector){0, 0}), face->normal);
}

// Returns the normal of the true curve at one end, or the edge's own if that end is a real corner.
static Vector curve_normal(const Search *search, const Face *face, int end) {
    Vector direction = edge_direction(face->edge);
    Vector next = end == 0 ? vector_negate(face->beyond[0]) : face->beyond[1];
    double rise = vector_dot(next, face->normal);
    double longer = greater(vector_square(direction), vector_square(next));
    // The sagitta of a chord is an eighth of its length times the turn.
    double allowed = 32 * search->reference->error;
    if (vector_dot(next, direction) <= 4 * fabs(rise) * vector_length(direction) ||
        rise * rise * longer > allowed * allowed * vector_square(next)) {
        return face->normal;
    }
    search->writer->manifold->is_curved = true;
    return vector_scale(edge_outward((Edge){{0, 0}, vector_add(direction, next)}), face->side);
}

// Interpolates the normal along a flattened curve, so that a body slides on it without losing speed
// at each facet.
static Vector smooth_normal(const Search *search, const Face *face, const Vertex *vertex) {
    if (search->reference->error == 0) {
        return face->normal;
    }
    Edge normals = {curve_normal(search, face, 0), curve_normal(search, face, 1)};
    Edge raised = {vector_add_scaled(face->edge.from, normals.from, face->height),
                   vector_add_scaled(face->edge.to, normals.to, face->height)};
    return vector_unit(edge_point(normals, edge_fraction(raised, vertex->point)), face->normal);
}

// Whether a vertex that is behind the edge has a shorter way out, past an outer corner.
static bool has_shorter_exit(const Face *face, const Vertex *vertex) {
    for (int end = 0; face->is_loop && end < 2; end++) {
        Vector corner = end == 0 ? face->edge.from : face->edge.to;
        Vector direction = end == 0 ? vector_negate(face->beyond[0]) : face->beyond[1];
        Vector normal = edge_outward((Edge){{0, 0}, direction});
        if (turn_at(face, end) < 0 && points_toward(vertex, normal) &&
            vector_dot(vector_subtract(vertex->point, corner), normal) > face->height) {
            return true;
        }
    }
    return false;
}

// An edge counts past an inner corner too, where its line runs on inside the shape.
static bool is_over_face(const Face *face) {
    if (face->along >= -SPAN_ROUNDING && face->along <= 1 + SPAN_ROUNDING) {
        return true;
    }
    return turn_at(face, face->along > 1) > (face->height < 0 ? 0 : SHARP_TURN);
}

static void test_corner(const Search *search, const Vertex *vertex, Vector corner) {
    Vector offset = vector_subtract(vertex->point, corner);
    Vector normal = vector_unit(offset, (Vector){1, 0});
    if (points_toward(vertex, normal)) {
        add_point(search, vertex, normal, vector_length(offset));
    }
}

// Each edge answers for the corner at its end, and the first of a string also for its start.
static bool is_nearest_to_corner(const Face *face, const Vertex *vertex) {
    if (face->along < 0) {
        return vector_is_zero(face->beyond[0]);
    }
    return face->along > 1 &&
           vector_dot(vector_subtract(vertex->point, face->edge.to), face->beyond[1]) <= 0 &&
           (!face->is_loop || vector_dot(face->beyond[1], face->normal) <= 0);
}

// Most edges of a fine curve are passed over by this test: the vertex is in front of the edge, but
// is nearer to a neighbour that goes on in nearly the same direction.
static bool is_passed_over(const Outline *outline, uint32_t index, Vector point) {
    Edge edge = outline->edges[index];
    Vector direction = edge_direction(edge);
    Vector offset = vector_subtract(point, edge.from);
    bool is_before = vector_dot(offset, direction) < -SPAN_ROUNDING * vector_square(direction);
    uint32_t next = is_before ? index - 1 : index + 1;
    if (next >= outline->loop_edge_count || vector_cross(direction, offset) > 0) {
        return false;
    }
    Edge other = outline->edges[next];
    Vector onward = edge_direction(other);
    double turn = vector_cross(direction, onward);
    return turn * turn <
               SHARP_TURN * SHARP_TURN * vector_square(direction) * vector_square(onward) &&
           (is_before ? vector_equal(other.to, edge.from)
                      : vector_equal(other.from, edge.to) &&
                            vector_dot(vector_subtract(point, edge.to), onward) > 0 &&
                            vector_dot(vector_subtract(point, edge.to), direction) > 0);
}

static void test_edge(const Search *search, const Vertex *vertex, uint32_t index) {
    Edge edge = search->edges->edges[index];
    if (is_passed_over(search->edges, index, vertex->point) ||
        vector_square(edge_offset(edge, vertex->point)) > search->range * search->range) {
        return;
    }
    if (vector_square(edge_direction(edge)) == 0) {
        test_corner(search, vertex, edge.from);
        return;
    }
    Face face = face_of(search, index, vertex);
    if (is_nearest_to_corner(&face, vertex)) {
        test_corner(search, vertex, face.along > 1 ? edge.to : edge.from);
    } else if (face.height >= -search->depth && points_toward(vertex, face.normal) &&
               is_over_face(&face) && (face.height >= 0 || !has_shorter_exit(&face, vertex))) {
        add_point(search, vertex, smooth_normal(search, &face, vertex), face.height);
    }
}

static void test_edges(const Search *search, const Vertex *vertex, const EdgeNode *node) {
    search->writer->manifold->work++;
    if (vector_square(bounds_offset(node->bounds, vertex->point)) > search->range * search->range ||
        search->writer->manifold->work > MOST_WORK) {
        return;
    }
    if (!node_is_leaf(node)) {
        test_edges(search, vertex, node + 1);
        test_edges(search, vertex, node + node->second_child);
        return;
    }
    search->writer->manifold->work += (int)node->count;
    for (uint32_t index = node->first; index < node->first + node->count; index++) {
        test_edge(search, vertex, index);
    }
}

static Vertex vertex_at(const Search *search, Vector point, Vector back, Vector on) {
    Rotation rotation = search->transform.rotation;
    return (Vertex){transform_apply(search->transform, point),
                    {rotation_apply(rotation, vector_unit(back, back)),
                     rotation_apply(rotation, vector_unit(on, on))},
                    STEEPEST_DESCENT,
                    NULL};
}

static bool is_fine(const Geometry *geometry, Vector back, Vector on) {
    double turn = vector_cross(on, back);
    double longer = greater(vector_square(back), vector_square(on));
    return geometry->error > 0 && vector_dot(on, back) < 0 &&
           turn * turn < FINE_TURN * FINE_TURN * vector_square(back) * vector_square(on) &&
           longer < FINE_TURN * FINE_TURN * geometry->size * geometry->size;
}

// Only the vertex that points straight at an edge counts, so that the curve rolls smoothly.
static void test_fine_vertex(Search *search, uint32_t index, Vector back, Vector on) {
    Vertex vertex = vertex_at(search, search->vertices->edges[index].from, back, on);
    double turn = vector_cross(vertex.leaving[1], vertex.leaving[0]);
    if (index >= search->run_end) {
        bool is_near = false;
        Vertex trial = vertex;
        trial.descent = 1.5 * CURVE_RUN * turn;
        trial.is_near = &is_near;
        test_edges(search, &trial, search->edges->nodes);
        search->run_end = index + CURVE_RUN;
        search->skips_run = !is_near;
    }
    vertex.descent = 2 * turn;
    if (!search->skips_run) {
        test_edges(search, &vertex, search->edges->nodes);
    }
}

// The inner corners of a loop can touch nothing.
static void test_ends_of(Search *search, uint32_t index) {
    const Edge *edges = search->vertices->edges;
    if (index < search->run_end && search->skips_run &&
        vector_equal(edges[index - 1].to, edges[index].from) &&
        is_fine(search->other, vector_negate(edge_direction(edges[index - 1])),
                edge_direction(edges[index]))) {
        return;
    }
    uint32_t neighbours[2];
    edge_tree_neighbours(search->vertices, index, neighbours);
    Vector on = edge_direction(edges[index]);
    Vector back = neighbours[0] == index ? (Vector){0, 0}
                                         : vector_negate(edge_direction(edges[neighbours[0]]));
    bool is_loop = edge_tree_is_loop_edge(search->vertices, index);
    if (neighbours[0] + 1 != index) {
        search->run_end = 0;
    }
    if (is_loop && vector_cross(on, back) <= 0) {
        return;
    }
    if (is_loop && is_fine(search->other, back, on)) {
        test_fine_vertex(search, index, back, on);
        return;
    }
    search->run_end = 0;
    Vertex start = vertex_at(search, edges[index].from, back, on);
    test_edges(search, &start, search->edges->nodes);
    if (neighbours[1] == index) {
        Vertex end = vertex_at(search, edges[index].to, vector_negate(on), (Vector){0, 0});
        test_edges(search, &end, search->edges->nodes);
    }
}

static bool is_in_range(const Search *search, const EdgeNode *node) {
    Vector center = transform_apply(search->transform, bounds_center(node->bounds));
    double distance = vector_length(bounds_half(node->bounds)) + search->range;
    search->writer->manifold->work += RANGE_WORK;
    return search->writer->manifold->work <= MOST_WORK &&
           outline_is_near(search->edges, center, distance);
}

static void test_vertices(Search *search, const EdgeNode *node) {
    if (node_is_leaf(node)) {
        for (uint32_t index = node->first; index < node->first + node->count; index++) {
            test_ends_of(search, index);
        }
    } else if ((search->other->error > 0 && node->count <= 2 * CURVE_RUN) ||
               is_in_range(search, node)) {
        test_vertices(search, node + 1);
        test_vertices(search, node + node->second_child);
    }
}

void manifold_add_vertices(const ManifoldWriter *writer, const Geometry *reference,
                           const Placed *other) {
    const ManifoldLimits *limits = &writer->manifold->limits;
    EdgeTreeStorage storage[2];
    bool is_disc = other->geometry->point_count == 1;
    Search search = {.writer = writer,
                     .reference = reference,
                     .edges = edge_tree_of(reference, &storage[0]),
                     .other = other->geometry,
                     .transform = transform_relative(writer->frame, other->transform),
                     .radius = reference->radius + other->geometry->radius};
    search.depth = is_disc ? 0 : greater(limits->depth - search.radius, 0);
    search.range = greater(search.radius + limits->reach, search.depth);
    if (is_disc) {
        Vertex center = {
            .point = transform_apply(search.transform, geometry_points(other->geometry)[0])};
        test_edges(&search, &center, search.edges->nodes);
        return;
    }
    search.vertices = edge_tree_of(other->geometry, &storage[1]);
    test_vertices(&search, search.vertices->nodes);
}
