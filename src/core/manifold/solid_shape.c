// Convex decomposition. An outline is simplified (Douglas-Peucker) and triangulated, and the
// triangles are merged for as long as they stay convex (Hertel-Mehlhorn). Discs, ellipses and thick
// lines are recognised, since a radius describes them better than many corners.
#include "core/manifold/solid_shape.h"

#include "core/polygon/boolean.h"
#include "core/polygon/simplify.h"
#include "core/polygon/triangulate.h"
#include "core/shape/hull.h"

#include <string.h>

// A simplified outline lies within this share of the size, if MOST_POINTS allow.
#define TOLERANCE_SHARE 0.002

// A corner that turns by less than so many radians is left out.
#define FLAT_CORNER 1e-4

enum { MOST_POINTS = 72, MOST_CHAINS = MOST_POINTS / 3, HULL_DIRECTIONS = 16 };

typedef struct {
    Vector points[MOST_CORNERS];
    int count;
    double radius;
} Polygon;

typedef ARRAY(Polygon) Polygons;

static Bounds chain_bounds(const Outline *outline, Chain chain) {
    Bounds bounds = bounds_empty();
    for (uint32_t index = chain.first; index < chain.first + chain.count; index++) {
        bounds = bounds_merge(bounds, edge_bounds(outline->edges[index]));
    }
    return bounds;
}

static double chain_area(const Outline *outline, Chain chain) {
    const Edge *edges = outline->edges + chain.first;
    double twice = 0;
    for (uint32_t index = 1; index < chain.count; index++) {
        twice += vector_cross(vector_subtract(edges[index].from, edges->from),
                              edge_direction(edges[index]));
    }
    return twice / 2;
}

static bool is_hole(const Outline *outline, uint32_t chain) {
    return chain < outline->loop_count && chain_area(outline, outline->chains[chain]) < 0;
}

static double chain_size(const Outline *outline, uint32_t chain) {
    return vector_length(bounds_extent(chain_bounds(outline, outline->chains[chain])));
}

double geometry_smallest_part(const Geometry *geometry) {
    const Outline *outline = geometry->form == FORM_OUTLINE ? geometry->stored_outline : NULL;
    double smallest = geometry->size;
    for (uint32_t chain = 0; outline && outline->chain_count > 1 && chain < outline->chain_count;
         chain++) {
        if (!is_hole(outline, chain)) {
            smallest = lesser(smallest, chain_size(outline, chain));
        }
    }
    return smallest;
}

static double largest_hole(const Geometry *geometry) {
    const Outline *outline = geometry->form == FORM_OUTLINE ? geometry->stored_outline : NULL;
    double largest = 0;
    for (uint32_t chain = 0; outline && chain < outline->loop_count; chain++) {
        if (is_hole(outline, chain)) {
            largest = greater(largest, chain_size(outline, chain));
        }
    }
    return largest;
}

static bool add_segment(Polygons *polygons, Vector from, Vector to, double radius) {
    return ARRAY_PUSH(polygons, (Polygon){{from, to}, vector_equal(from, to) ? 1 : 2, radius});
}

// The ellipse is shrunk by nearly its least radius of curvature, which becomes the polygon's
// radius. The polygon is then stretched, so that the ends of both axes are exact.
static Polygon ellipse_polygon(const Ellipse *ellipse, Vector center) {
    double major = ellipse->major_radius;
    double minor = ellipse->minor_radius;
    Polygon polygon = {.count = MOST_CORNERS, .radius = 0.9 * minor * minor / major};
    Vector extent = {0, 0};
    for (int index = 0; index < MOST_CORNERS; index++) {
        Rotation turn = rotation_from_degrees(360 * (index + 0.5) / MOST_CORNERS);
        Vector normal = vector_unit((Vector){minor * turn.cosine, major * turn.sine}, center);
        Vector point = vector_add_scaled((Vector){major * turn.cosine, minor * turn.sine}, normal,
                                         -polygon.radius);
        extent = (Vector){greater(extent.x, point.x), greater(extent.y, point.y)};
        polygon.points[index] = point;
    }
    Affine axes = ellipse->axes;
    Vector eigenvectors[] = {{axes.c, major - axes.a}, {major - axes.d, axes.b}};
    Vector axis =
        vector_unit(eigenvectors[vector_square(eigenvectors[1]) > vector_square(eigenvectors[0])],
                    (Vector){1, 0});
    for (int index = 0; index < MOST_CORNERS; index++) {
        Vector point = {polygon.points[index].x * (major - polygon.radius) / extent.x,
                        polygon.points[index].y * (minor - polygon.radius) / extent.y};
        polygon.points[index] = transform_apply((Transform){center, {axis.x, axis.y}}, point);
    }
    return polygon;
}

static bool is_circle(const Geometry *geometry, const Outline *outline, Chain chain) {
    double radius = geometry->bounding_radius;
    return geometry->error > 0 && chain_area(outline, chain) > 0.999 * PI * radius * radius;
}

// The simplified loops may cross each other, so they are resolved before they are triangulated.
// Returns false when memory runs out. An outline that is too much work gives no triangles.
static bool triangulate_loops(const Geometry *geometry, const Contours *loops, Points *triangles) {
    Contours simple = {0};
    Lattice lattice = lattice_over(geometry->bounds, WELD_FRACTION);
    Simplifier simplifier = {0};
    Problem problem;
    BuildBudget budget = budget_full(&problem);
    bool succeeded = simplify_loops(&simplifier, loops, TOLERANCE_SHARE * geometry->size,
                                    MOST_POINTS, &simple) &&
                     boolean_resolve(&simple, 1, &lattice, &budget) &&
                     triangulate(&simple, triangles, &budget);
    simplifier_free(&simplifier);
    contours_free(&simple);
    triangles->count = succeeded ? triangles->count : 0;
    return succeeded || budget.past_limit;
}

static Vector corner(const Polygon *polygon, int index) {
    return polygon->points[index % polygon->count];
}

static double turn_at(Vector before, Vector at, Vector after) {
    return vector_cross(vector_subtract(at, before), vector_subtract(after, at));
}

// Joins two polygons along the edge that starts at their points `mine` and `theirs`, if the result
// is convex.
static bool merge_along(Polygon *polygon, int mine, const Polygon *other, int theirs) {
    if (turn_at(corner(polygon, mine + polygon->count - 1), corner(polygon, mine),
                corner(other, theirs + 2)) < 0 ||
        turn_at(corner(other, theirs + other->count - 1), corner(other, theirs),
                corner(polygon, mine + 2)) < 0) {
        return false;
    }
    Polygon merged = {.count = 0};
    for (int step = 1; step < polygon->count; step++) {
        merged.points[merged.count++] = corner(polygon, mine + step);
    }
    for (int step = 1; step < other->count; step++) {
        merged.points[merged.count++] = corner(other, theirs + step);
    }
    *polygon = merged;
    return true;
}

static bool merge(Polygon *polygon, const Polygon *other) {
    for (int mine = 0; mine < polygon->count && polygon->count + other->count <= MOST_CORNERS + 2;
         mine++) {
        for (int theirs = 0; theirs < other->count; theirs++) {
            if (vector_equal(polygon->points[mine], corner(other, theirs + 1)) &&
                vector_equal(corner(polygon, mine + 1), other->points[theirs])) {
                return merge_along(polygon, mine, other, theirs);
            }
        }
    }
    return false;
}

static bool add_merged(Polygons *polygons, const Points *triangles) {
    size_t first = polygons->count;
    for (size_t index = 0; index < triangles->count; index += 3) {
        const Vector *at = &triangles->items[index];
        if (turn_at(at[0], at[1], at[2]) > 0 &&
            !ARRAY_PUSH(polygons, (Polygon){{at[0], at[1], at[2]}, 3, 0})) {
            return false;
        }
    }
    for (size_t place = first; place < polygons->count; place++) {
        for (size_t other = place + 1; other < polygons->count; other++) {
            if (merge(&polygons->items[place], &polygons->items[other])) {
                polygons->items[other] = polygons->items[--polygons->count];
                other = place;
            }
        }
    }
    return true;
}

// A long polyline keeps only every so many points.
static bool add_polyline(Polygons *polygons, const Outline *outline, Chain chain) {
    uint32_t stride = (outline->edge_count - outline->loop_edge_count) / MOST_POINTS + 1;
    const Edge *edges = outline->edges + chain.first;
    for (uint32_t index = 0; index < chain.count; index += stride) {
        uint32_t last = index + stride < chain.count ? index + stride - 1 : chain.count - 1;
        if (!add_segment(polygons, edges[index].from, edges[last].to, 0)) {
            return false;
        }
    }
    return true;
}

static bool copy_loop(Contours *loops, const Outline *outline, Chain chain) {
    for (uint32_t index = chain.first; index < chain.first + chain.count; index++) {
        if (!ARRAY_PUSH(&loops->points, outline->edges[index].from)) {
            return false;
        }
    }
    return contours_end(loops, true);
}

static bool add_outline(Polygons *polygons, const Geometry *geometry, bool with_holes) {
    const Outline *outline = geometry_outline(geometry);
    bool is_solid = outline->loop_count == 1 || !with_holes;
    for (uint32_t chain = 0; is_solid && chain < outline->loop_count; chain++) {
        if (is_circle(geometry, outline, outline->chains[chain])) {
            Vector center = bounds_center(geometry->bounds);
            return add_segment(polygons, center, center, geometry->bounding_radius);
        }
    }
    Contours loops = {0};
    Points triangles = {0};
    bool succeeded = true;
    size_t outer_count = 0;
    for (uint32_t chain = 0; succeeded && chain < outline->chain_count; chain++) {
        bool is_outer = !is_hole(outline, chain);
        outer_count += is_outer;
        if (outer_count > MOST_CHAINS) {
            break;
        }
        if (chain >= outline->loop_count) {
            succeeded = add_polyline(polygons, outline, outline->chains[chain]);
        } else if (is_outer || with_holes) {
            succeeded = copy_loop(&loops, outline, outline->chains[chain]);
        }
    }
    if (outer_count > MOST_CHAINS) {
        polygons->count = 0;
    } else if (succeeded && loops.list.count > 0) {
        succeeded =
            triangulate_loops(geometry, &loops, &triangles) && add_merged(polygons, &triangles);
    }
    contours_free(&loops);
    ARRAY_FREE(&triangles);
    return succeeded;
}

static bool add_thick_line(Polygons *polygons, const Part *line) {
    for (uint32_t index = 1; index < line->point_count; index++) {
        if (!add_segment(polygons, part_point(line, index - 1), part_point(line, index),
                         line->radii.x)) {
            return false;
        }
    }
    return true;
}

// A shape that gives no polygons here is replaced by its hull.
static bool decompose(const Geometry *geometry, bool with_holes, Polygons *polygons) {
    const Token *tokens = GEOMETRY_TOKENS(geometry);
    Ellipse ellipse;
    Vector center;
    if (geometry->form != FORM_OUTLINE && geometry->point_count <= MOST_CORNERS) {
        Polygon polygon = {.count = geometry->point_count, .radius = geometry->radius};
        memcpy(polygon.points, geometry_points(geometry), polygon.count * sizeof(Vector));
        return ARRAY_PUSH(polygons, polygon);
    }
    if (hull_read_ellipse(tokens, &ellipse, &center)) {
        return ARRAY_PUSH(polygons, ellipse_polygon(&ellipse, center));
    }
    Part part = part_read(tokens);
    if (part.kind == PART_LINE && part.point_count <= MOST_CHAINS && with_holes) {
        return add_thick_line(polygons, &part);
    }
    return add_outline(polygons, geometry, with_holes);
}

static Vector support_point(const Outline *outline, Vector direction) {
    const Vector *best = &outline->edges->from;
    double furthest = -INFINITY;
    for (const Edge *edge = outline->edges; edge < outline->edges + outline->edge_count; edge++) {
        double from = vector_dot(edge->from, direction);
        double to = vector_dot(edge->to, direction);
        if (greater(from, to) > furthest) {
            furthest = greater(from, to);
            best = to > from ? &edge->to : &edge->from;
        }
    }
    return *best;
}

// The support points in a few directions stand for the convex hull.
static Polygon coarse_hull(const Geometry *geometry) {
    const Outline *outline = geometry_outline(geometry);
    Polygon hull = {.count = 0};
    for (int index = 0; index < HULL_DIRECTIONS; index++) {
        Rotation turn = rotation_from_degrees(360 * (index + 0.25) / HULL_DIRECTIONS);
        Vector best = support_point(outline, (Vector){turn.cosine, turn.sine});
        if (hull.count == 0 || !(vector_equal(best, hull.points[hull.count - 1]) ||
                                 vector_equal(best, hull.points[0]))) {
            hull.points[hull.count++] = best;
        }
    }
    return hull;
}

// In floats, the separating axis test cannot tell apart two faces that are nearly in line. It may
// take the one that the other body is not beside, and then finds no contact.
static void drop_flat_corners(Polygon *polygon) {
    for (int index = polygon->count; index-- > 0 && polygon->count > 3;) {
        Vector in =
            vector_subtract(polygon->points[index], corner(polygon, index + polygon->count - 1));
        Vector out = vector_subtract(corner(polygon, index + 1), polygon->points[index]);
        if (fabs(vector_cross(in, out)) < FLAT_CORNER * vector_dot(in, out)) {
            polygon->count--;
            memmove(polygon->points + index, polygon->points + index + 1,
                    (size_t)(polygon->count - index) * sizeof(Vector));
        }
    }
}

static bool is_symmetric(const Convex *piece) {
    int half = piece->count / 2;
    bool holds = piece->count % 2 == 0;
    for (int index = 0; index < half && holds; index++) {
        Vector middle = vector_midpoint(piece->points[index], piece->points[index + half]);
        holds = vector_length(vector_subtract(middle, piece->center)) < 1e-12 * piece->outer_radius;
    }
    return holds;
}

// Writes the polygon's points and normals at `*room`, and advances that.
static Convex write_convex(const Polygon *polygon, Vector **room) {
    int count = polygon->count;
    Vector *points = *room;
    Vector *normals = points + count;
    *room = normals + count;
    Convex convex = {points, normals, count, polygon->radius, {0, 0}, INFINITY, 0};
    for (int index = 0; index < count; index++) {
        points[index] = polygon->points[index];
        normals[index] = edge_outward((Edge){points[index], corner(polygon, index + 1)});
        convex.center = vector_add(convex.center, points[index]);
    }
    convex.center = vector_scale(convex.center, 1.0 / count);
    for (int index = 0; index < count; index++) {
        Vector spoke = vector_subtract(points[index], convex.center);
        convex.inner_radius = lesser(convex.inner_radius, vector_dot(spoke, normals[index]));
        convex.outer_radius = greater(convex.outer_radius, vector_length(spoke));
    }
    convex.inner_radius = greater(convex.inner_radius, 0) + polygon->radius;
    convex.outer_radius += polygon->radius;
    return convex;
}

// The halves of a symmetric piece agree to the last bit.
static const float *write_corners(const SolidShape *shape, float *corners) {
    const Convex *piece = &shape->hull;
    for (int place = 0; place <= MOST_CORNERS; place++) {
        int index = place < piece->count ? place : 0;
        bool is_mirrored = shape->is_symmetric && 2 * index >= piece->count;
        index -= is_mirrored ? piece->count / 2 : 0;
        Vector spoke = vector_subtract(piece->points[index], piece->center);
        Floats corner = {(float)spoke.x, (float)spoke.y, (float)piece->normals[index].x,
                         (float)piece->normals[index].y};
        corner = is_mirrored ? -corner : corner;
        memcpy(corners + (size_t)place * LANES, &corner, sizeof corner);
    }
    return corners;
}

// The list holds the pieces, then the filled pieces if they differ, and then the hull.
static SolidShape *assemble(const Geometry *geometry, const Polygons *list, size_t piece_count) {
    size_t point_count = 0;
    for (size_t place = 0; place < list->count; place++) {
        point_count += (size_t)list->items[place].count;
    }
    SolidShape *shape =
        malloc(sizeof *shape + list->count * sizeof(Convex) + 2 * point_count * sizeof(Vector) +
               (MOST_CORNERS + 1) * sizeof(Floats));
    if (!shape) {
        return NULL;
    }
    Convex *convexes = (Convex *)(shape + 1);
    Vector *room = (Vector *)(convexes + list->count);
    Vector half = bounds_half(geometry->bounds);
    *shape = (SolidShape){.mass = geometry_mass(geometry),
                          .scale = greater(lesser(half.x, half.y), geometry->size / 8)};
    for (size_t place = 0; place < list->count; place++) {
        const Polygon *polygon = &list->items[place];
        convexes[place] = write_convex(polygon, &room);
        for (int index = 0; index < polygon->count; index++) {
            Vector spoke = vector_subtract(polygon->points[index], shape->mass.centroid);
            shape->outer_radius =
                greater(shape->outer_radius, vector_length(spoke) + polygon->radius);
        }
    }
    size_t last = list->count - 1;
    shape->hull = convexes[last];
    shape->is_symmetric = is_symmetric(&shape->hull);
    shape->corners = write_corners(shape, (void *)room);
    shape->pieces = (Pieces){convexes, piece_count > 0 ? (int)piece_count : 1};
    shape->filled = last > piece_count && piece_count > 0
                        ? (Pieces){convexes + piece_count, (int)(last - piece_count)}
                        : shape->pieces;
    for (const Convex *piece = convexes; piece < convexes + shape->pieces.count; piece++) {
        if (piece == convexes || piece->inner_radius > shape->core_radius) {
            shape->core = piece->center;
            shape->core_radius = piece->inner_radius;
        }
    }
    shape->core_reach =
        shape->outer_radius + vector_length(vector_subtract(shape->core, shape->mass.centroid));
    return shape;
}

const SolidShape *solid_shape_build(const Geometry *geometry) {
    assert(geometry->form != FORM_EMPTY && !geometry->solid_shape);
    Polygons list = {0};
    double hole_size = largest_hole(geometry);
    bool succeeded = decompose(geometry, true, &list);
    size_t piece_count = list.count;
    succeeded =
        succeeded && (hole_size == 0 || piece_count == 0 || decompose(geometry, false, &list));
    if (succeeded && list.count != 1) {
        succeeded = ARRAY_PUSH(&list, coarse_hull(geometry));
    }
    for (size_t place = 0; place < list.count; place++) {
        drop_flat_corners(&list.items[place]);
    }
    SolidShape *shape = succeeded ? assemble(geometry, &list, piece_count) : NULL;
    ARRAY_FREE(&list);
    if (shape) {
        shape->hole_size = hole_size;
        ((Geometry *)geometry)->solid_shape = shape;
    }
    return shape;
}
