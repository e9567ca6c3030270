#include "geos_shape.h"

#include "core/base/array.h"
#include "core/support/tokenize.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef ARRAY(GEOSGeometry *) Shapes;

__attribute__((format(printf, 1, 2))) static void abort_with(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    abort();
}

void geos_start(void) {
    initGEOS(NULL, abort_with);
}

void geos_finish(void) {
    finishGEOS();
}

static void keep(Shapes *shapes, GEOSGeometry *shape) {
    if (!ARRAY_PUSH(shapes, shape)) {
        abort();
    }
}

// Destroys `old` once `result` has been made from it.
static GEOSGeometry *replace(GEOSGeometry *old, GEOSGeometry *result) {
    GEOSGeom_destroy(old);
    return result;
}

static GEOSGeometry *collect(Shapes *shapes, int type) {
    GEOSGeometry *all = GEOSGeom_createCollection(type, shapes->items, (unsigned)shapes->count);
    ARRAY_FREE(shapes);
    return all;
}

// Copies of the single points, lines and polygons, of at least this dimension.
static void take_apart(const GEOSGeometry *shape, int least_dimension, Shapes *parts) {
    if (GEOSGeomTypeId(shape) >= GEOS_MULTIPOINT) {
        for (int index = 0; index < GEOSGetNumGeometries(shape); index++) {
            take_apart(GEOSGetGeometryN(shape, index), least_dimension, parts);
        }
    } else if (!GEOSisEmpty(shape) && GEOSGeom_getDimensions(shape) >= least_dimension) {
        keep(parts, GEOSGeom_clone(shape));
    }
}

static GEOSGeometry *unite(Shapes *shapes) {
    GEOSGeometry *nested = collect(shapes, GEOS_GEOMETRYCOLLECTION);
    take_apart(nested, 0, shapes);
    GEOSGeometry *all = replace(nested, collect(shapes, GEOS_GEOMETRYCOLLECTION));
    return replace(all, GEOSUnaryUnion(all));
}

GEOSGeometry *geos_areas(const GEOSGeometry *shape) {
    Shapes areas = {0};
    take_apart(shape, 2, &areas);
    return collect(&areas, GEOS_MULTIPOLYGON);
}

GEOSGeometry *geos_path(const Vector *points, size_t count, bool is_closed) {
    bool moves = false;
    for (size_t index = 1; index < count; index++) {
        moves |= !vector_equal(points[index], points[0]);
    }
    if (!moves) {
        return GEOSGeom_createPointFromXY(points[0].x, points[0].y);
    }
    GEOSCoordSequence *sequence = GEOSCoordSeq_create((unsigned)count + is_closed, 2);
    for (unsigned index = 0; index < count + is_closed; index++) {
        GEOSCoordSeq_setXY(sequence, index, points[index % count].x, points[index % count].y);
    }
    return GEOSGeom_createLineString(sequence);
}

static int map_point(double *x, double *y, void *map) {
    Vector point = affine_apply(*(Affine *)map, (Vector){*x, *y});
    *x = point.x;
    *y = point.y;
    return 1;
}

// Applies the map to each connected part, and then `mend`.
static GEOSGeometry *map_parts(const GEOSGeometry *shape, Affine map,
                               GEOSGeometry *(*mend)(const GEOSGeometry *)) {
    Shapes parts = {0};
    take_apart(shape, 0, &parts);
    for (size_t index = 0; index < parts.count; index++) {
        GEOSGeometry *part = parts.items[index];
        part = replace(part, GEOSGeom_transformXY(part, map_point, &map));
        parts.items[index] = replace(part, mend(part));
    }
    return unite(&parts);
}

// A map that flattens goes by way of the x axis, where overlaps are exact.
static GEOSGeometry *mapped(const GEOSGeometry *shape, Affine map) {
    if (map.a * map.d != map.b * map.c) {
        return map_parts(shape, map, GEOSMakeValid);
    }
    Vector row = {map.a, map.c};
    Vector direction = {0, 1};
    if (vector_is_zero(row)) {
        row = (Vector){map.b, map.d};
    } else {
        direction = (Vector){1, vector_dot(row, (Vector){map.b, map.d}) / vector_dot(row, row)};
    }
    GEOSGeometry *flat = map_parts(shape, (Affine){row.x, 0, row.y, 0, {0, 0}}, GEOSConvexHull);
    Affine placing = {direction.x, direction.y, 0, 0, map.offset};
    return replace(flat, map_parts(flat, placing, GEOSMakeValid));
}

GEOSGeometry *geos_posed(const GEOSGeometry *shape, Pose pose) {
    Rotation turn = rotation_from_degrees(pose.angle);
    Affine map = {turn.cosine, turn.sine, -turn.sine, turn.cosine, pose.position};
    return GEOSGeom_transformXY(shape, map_point, &map);
}

static GEOSGeometry *convex_hull(const Vector *points, size_t count) {
    GEOSGeometry *path = geos_path(points, count, false);
    return replace(path, GEOSConvexHull(path));
}

// An ellipse slid from one centre to another.
static GEOSGeometry *slid_ellipse(Vector radii, Vector from, Vector to) {
    Vector points[2 * GEOS_SEGMENTS];
    for (int index = 0; index < GEOS_SEGMENTS; index++) {
        Rotation turn = rotation_from_degrees(360.0 * index / GEOS_SEGMENTS);
        Vector offset = {radii.x * turn.cosine, radii.y * turn.sine};
        points[index] = vector_add(from, offset);
        points[GEOS_SEGMENTS + index] = vector_add(to, offset);
    }
    return convex_hull(points, vector_equal(from, to) ? GEOS_SEGMENTS : COUNT_OF(points));
}

static GEOSGeometry *thick_line(const Vector *points, size_t count, double radius) {
    if (radius == 0) {
        return geos_path(points, count, false);
    }
    Shapes capsules = {0};
    for (size_t index = count > 1; index < count; index++) {
        Vector before = points[index > 0 ? index - 1 : 0];
        keep(&capsules, slid_ellipse((Vector){radius, radius}, before, points[index]));
    }
    return unite(&capsules);
}

static int winding_round(const Vector *points, size_t count, const GEOSGeometry *face) {
    GEOSGeometry *inner = GEOSPointOnSurface(face);
    Vector at = {0, 0};
    GEOSGeomGetX(inner, &at.x);
    GEOSGeomGetY(inner, &at.y);
    GEOSGeom_destroy(inner);
    int winding = 0;
    for (size_t index = 0; index < count; index++) {
        Vector from = vector_subtract(points[index], at);
        Vector to = vector_subtract(points[(index + 1) % count], at);
        winding += from.y <= 0 && to.y > 0 && vector_cross(from, to) > 0;
        winding -= from.y > 0 && to.y <= 0 && vector_cross(from, to) < 0;
    }
    return winding;
}

typedef struct {
    Vector *points;
    size_t count;
} Loop;

// The faces of the loops' arrangement that the rule fills.
static GEOSGeometry *filled_faces(const Loop *loops, size_t count, bool is_even_odd) {
    Shapes paths = {0};
    for (size_t index = 0; index < count; index++) {
        keep(&paths, geos_path(loops[index].points, loops[index].count, true));
    }
    GEOSGeometry *path = unite(&paths);
    GEOSGeometry *faces = replace(path, GEOSPolygonize((const GEOSGeometry *[]){path}, 1));
    Shapes inside = {0};
    for (int index = 0; index < GEOSGetNumGeometries(faces); index++) {
        const GEOSGeometry *face = GEOSGetGeometryN(faces, index);
        int winding = 0;
        for (size_t loop = 0; loop < count; loop++) {
            winding += winding_round(loops[loop].points, loops[loop].count, face);
        }
        if ((is_even_odd ? winding % 2 : winding) != 0) {
            keep(&inside, GEOSGeom_clone(face));
        }
    }
    return replace(faces, unite(&inside));
}

// The filled faces or, if there are none, the loops that wind round nothing.
static GEOSGeometry *polygon(const Loop *loops, size_t count, bool is_even_odd) {
    GEOSGeometry *area = filled_faces(loops, count, is_even_odd);
    if (!GEOSisEmpty(area)) {
        return area;
    }
    Shapes flat = {0};
    for (size_t index = 0; index < count; index++) {
        area = replace(area, filled_faces(&loops[index], 1, false));
        if (GEOSisEmpty(area)) {
            keep(&flat, geos_path(loops[index].points, loops[index].count, true));
        }
    }
    return replace(area, unite(&flat));
}

static double read_number(const Token **next) {
    return (*next)++->number;
}

static Vector read_vector(const Token **next) {
    double x = read_number(next);
    return (Vector){x, read_number(next)};
}

static Loop read_loop(const Token **next, size_t count) {
    Loop loop = {calloc(count + 1, sizeof(Vector)), count};
    if (!loop.points) {
        abort();
    }
    for (size_t index = 0; index < count; index++) {
        loop.points[index] = read_vector(next);
    }
    return loop;
}

static GEOSGeometry *read_line(const Token **next) {
    size_t count = (size_t)read_number(next);
    double radius = fabs(read_number(next));
    Loop path = read_loop(next, count);
    GEOSGeometry *shape = thick_line(path.points, count, radius);
    free(path.points);
    return shape;
}

static GEOSGeometry *read_loops(const Token **next, size_t count, bool is_even_odd) {
    Loop *loops = calloc(count, sizeof *loops);
    if (!loops) {
        abort();
    }
    for (size_t index = 0; index < count; index++) {
        loops[index] = read_loop(next, (size_t)read_number(next));
    }
    GEOSGeometry *shape = polygon(loops, count, is_even_odd);
    for (size_t index = 0; index < count; index++) {
        free(loops[index].points);
    }
    free(loops);
    return shape;
}

static GEOSGeometry *read_geometry(const Token **next);

static GEOSGeometry *read_areas(const Token **next) {
    GEOSGeometry *shape = read_geometry(next);
    return replace(shape, geos_areas(shape));
}

static GEOSGeometry *read_composite(const Token **next, const char *word) {
    int count = (int)read_number(next);
    if (strcmp(word, "or") == 0) {
        Shapes parts = {0};
        for (int index = 0; index < count; index++) {
            keep(&parts, read_geometry(next));
        }
        return unite(&parts);
    }
    GEOSGeometry *shape = read_areas(next);
    for (int index = 1; index < count; index++) {
        GEOSGeometry *other = read_areas(next);
        shape = replace(shape, strcmp(word, "and") == 0 ? GEOSIntersection(shape, other)
                                                        : GEOSDifference(shape, other));
        shape = replace(shape, geos_areas(shape));
        GEOSGeom_destroy(other);
    }
    return shape;
}

static GEOSGeometry *read_geometry(const Token **next) {
    const char *word = (*next)++->word;
    const Vector origin = {0, 0};
    if (strcmp(word, "box") == 0) {
        Vector half = vector_scale(read_vector(next), 0.5);
        Vector corners[] = {half, {-half.x, half.y}, {-half.x, -half.y}, {half.x, -half.y}};
        return convex_hull(corners, COUNT_OF(corners));
    }
    if (strcmp(word, "circle") == 0) {
        double radius = read_number(next);
        return slid_ellipse((Vector){radius, radius}, origin, origin);
    }
    if (strcmp(word, "ellipse") == 0) {
        return slid_ellipse(vector_scale(read_vector(next), 0.5), origin, origin);
    }
    if (strcmp(word, "line") == 0) {
        return read_line(next);
    }
    if (strcmp(word, "poly") == 0) {
        return read_loops(next, 1, false);
    }
    if (strcmp(word, "loops") == 0) {
        bool is_even_odd = read_number(next) != 0;
        return read_loops(next, (size_t)read_number(next), is_even_odd);
    }
    if (strcmp(word, "map") != 0) {
        return read_composite(next, word);
    }
    Vector x_axis = read_vector(next);
    Vector y_axis = read_vector(next);
    Affine map = {x_axis.x, x_axis.y, y_axis.x, y_axis.y, read_vector(next)};
    GEOSGeometry *shape = read_geometry(next);
    return replace(shape, mapped(shape, map));
}

GEOSGeometry *geos_from_text(const char *text) {
    TokenList token_list = tokenize(text);
    const Token *next = token_list.tokens;
    GEOSGeometry *shape = read_geometry(&next);
    token_list_free(&token_list);
    return shape;
}
