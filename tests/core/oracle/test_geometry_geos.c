// Random geometry against GEOS. ROUNDS in the environment multiplies the number of cases; in very
// long runs GEOS now and then keeps a sliver that is rightly welded away.
#include "core/shape/mass.h"
#include "core/support/invariants.h"
#include "core/support/random_geometry.h"
#include "core/support/text.h"
#include "core/support/tokenize.h"
#include "support/geos_shape.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

static const double scales[] = {1, 0x1p-10, 0x1p16, 0.001, 0.1, 37, 100000};
enum { EXACT_SCALES = 3 };

static size_t rounds(size_t usual) {
    const char *factor = getenv("ROUNDS");
    return usual * (factor ? strtoul(factor, NULL, 10) : 1);
}

static void expect_near(const char *what, double ours, double theirs, double slack,
                        const char *text) {
    if (!(fabs(ours - theirs) <= slack)) {
        puts(text); // cmocka would cut it short
        fail_msg("%s is %.12g, not %.12g", what, ours, theirs);
    }
}

static double length_of(const GEOSGeometry *shape) {
    double length = 0;
    GEOSLength(shape, &length);
    return length;
}

static double perimeter_of(const Geometry *geometry) {
    double length = 2 * PI * geometry->radius;
    if (geometry_outline(geometry)) {
        for (uint32_t index = 0; index < geometry_outline(geometry)->loop_edge_count; index++) {
            Edge edge = geometry_outline(geometry)->edges[index];
            length += vector_length(vector_subtract(edge.to, edge.from));
        }
    } else if (geometry->point_count > 2 || geometry->radius > 0) {
        for (uint32_t index = 0; index < geometry->point_count; index++) {
            Vector next = geometry_points(geometry)[(index + 1) % geometry->point_count];
            length += vector_length(vector_subtract(next, geometry_points(geometry)[index]));
        }
    }
    return length;
}

// GEOS keeps hairline cracks and slivers, which a coarser precision removes.
static double welded_perimeter(const GEOSGeometry *areas, double width) {
    const double offsets[] = {width, -2 * width, width};
    GEOSGeometry *welded = GEOSGeom_clone(areas);
    for (size_t index = 0; index < COUNT_OF(offsets); index++) {
        GEOSGeometry *moved = GEOSBufferWithStyle(welded, offsets[index], 1, GEOSBUF_CAP_FLAT,
                                                  GEOSBUF_JOIN_MITRE, 1e4);
        GEOSGeom_destroy(welded);
        welded = moved;
    }
    double length = length_of(welded);
    GEOSGeom_destroy(welded);
    return length;
}

static void compare_perimeters(const Geometry *geometry, const GEOSGeometry *areas, double slack,
                               const char *text) {
    double ours = perimeter_of(geometry);
    if (fabs(ours - length_of(areas)) > slack) {
        expect_near("perimeter", ours, welded_perimeter(areas, 2.5e-7 * geometry->size), slack,
                    text);
    }
}

static void expect_on(const GEOSGeometry *shape, Vector point, double slack, const char *text) {
    GEOSGeometry *probe = geos_path(&point, 1, false);
    double distance = 0;
    GEOSDistance(shape, probe, &distance);
    GEOSGeom_destroy(probe);
    expect_near("the distance of a point", 0, distance, slack, text);
}

static void compare_places(const Geometry *geometry, const Tessellation *drawing,
                           const GEOSGeometry *shape, double slack, const char *text) {
    const Outline *outline = geometry_outline(geometry);
    for (uint32_t index = 0; outline && index < outline->edge_count;
         index += 1 + outline->edge_count / 16) {
        Edge edge = outline->edges[index];
        expect_on(shape, vector_midpoint(edge.from, edge.to), slack, text);
    }
    size_t count = drawing->triangles.count / 3;
    for (size_t index = 0; index < count; index += 1 + count / 16) {
        const Vector *corners = drawing->triangles.items + 3 * index;
        expect_on(shape, vector_midpoint(corners[0], vector_midpoint(corners[1], corners[2])),
                  slack, text);
    }
}

static double distance_to_edges(const Outline *outline, Vector point) {
    double least = INFINITY;
    for (uint32_t index = 0; index < outline->edge_count; index++) {
        Edge edge = outline->edges[index];
        Vector along = vector_subtract(edge.to, edge.from);
        Vector offset = vector_subtract(point, edge.from);
        double share =
            vector_is_zero(along) ? 0 : vector_dot(offset, along) / vector_dot(along, along);
        least = lesser(least, vector_length(vector_add_scaled(offset, along, -clamp(share, 0, 1))));
    }
    return least;
}

// Lengths cannot be compared, since GEOS may keep a string that runs along an edge.
static void expect_strings_kept(const Outline *outline, const GEOSGeometry *shape, double slack,
                                const char *text) {
    for (int index = 0; index < GEOSGetNumGeometries(shape); index++) {
        const GEOSGeometry *part = GEOSGetGeometryN(shape, index);
        if (GEOSisEmpty(part) || GEOSGeom_getDimensions(part) == 2) {
            continue;
        }
        GEOSGeometry *middle = GEOSGeomTypeId(part) == GEOS_POINT
                                   ? GEOSGeom_clone(part)
                                   : GEOSInterpolateNormalized(part, 0.5);
        Vector point = {0, 0};
        GEOSGeomGetX(middle, &point.x);
        GEOSGeomGetY(middle, &point.y);
        GEOSGeom_destroy(middle);
        expect_near("the distance of a string", distance_to_edges(outline, point), 0, slack, text);
    }
}

typedef enum { COMPARE_AREA, COMPARE_ALL } Thoroughness;

static void compare(const char *text, double scale, double accuracy, Thoroughness thoroughness) {
    Geometry *geometry = geometry_from_text(text);
    Tessellation drawing = {0};
    Problem problem;
    assert_true(tessellation_build(&drawing, geometry, 768, true, &problem));
    const char *fault = geometry_fault(geometry);
    if (fault || tessellation_fault(&drawing)) {
        puts(text);
        fail_msg("%s", fault ? fault : tessellation_fault(&drawing));
    }
    GEOSGeometry *shape = geos_from_text(text);
    GEOSGeometry *areas = geos_areas(shape);
    double area = 0;
    GEOSArea(areas, &area);
    double slack = accuracy * greater(geometry->size, 10 * scale);
    expect_near("area", geometry_area(geometry), area, slack * length_of(areas), text);
    expect_near("drawn area", tessellation_area(&drawing), area, slack * length_of(areas), text);
    if (thoroughness == COMPARE_ALL) {
        compare_perimeters(geometry, areas, 1000 * slack, text);
        compare_places(geometry, &drawing, shape, 10 * slack, text);
    }
    if (thoroughness == COMPARE_ALL && geometry_outline(geometry)) {
        expect_strings_kept(geometry_outline(geometry), shape, 10 * slack, text);
    }
    GEOSGeom_destroy(areas);
    GEOSGeom_destroy(shape);
    tessellation_free(&drawing);
    geometry_release(geometry);
}

static void compare_random(GeometryStyle style, size_t count, Thoroughness thoroughness) {
    Random random = {count};
    for (size_t round = 0; round < rounds(count); round++) {
        style.scale = scales[round % (style.on_lattice ? EXACT_SCALES : COUNT_OF(scales))];
        char *text = random_geometry(&random, style);
        compare(text, style.scale, style.is_straight ? 1e-6 : 1e-5, thoroughness);
        free(text);
    }
}

static void straight_geometry_matches(void **state) {
    (void)state;
    compare_random((GeometryStyle){.depth = 3, .is_straight = true}, 500, COMPARE_ALL);
}

static void lattice_geometry_matches(void **state) {
    (void)state;
    GeometryStyle style = {.depth = 3, .on_lattice = true, .is_straight = true};
    compare_random(style, 700, COMPARE_ALL);
}

static void curved_geometry_matches(void **state) {
    (void)state;
    compare_random((GeometryStyle){.depth = 2}, 40, COMPARE_ALL);
}

// Where curves coincide, GEOS's flattening leaves slivers too wide to weld.
static void curved_lattice_geometry_matches(void **state) {
    (void)state;
    compare_random((GeometryStyle){.depth = 2, .on_lattice = true}, 41, COMPARE_AREA);
}

static void wide_pens_on_jittery_paths_match(void **state) {
    (void)state;
    Random random = {5};
    for (size_t round = 0; round < rounds(2); round++) {
        Text text = {0};
        uint32_t count = 20 + random_below(&random, 80);
        text_add(&text, "line %u %g ", count, random_between(&random, 0.5, 8));
        Vector point = {0, 0};
        for (uint32_t index = 0; index < count; index++) {
            point.x += (int)random_below(&random, 4) - 1;
            point.y += (int)random_below(&random, 3) - 1;
            text_add_pair(&text, point.x, point.y);
        }
        compare(text.items, 1, 1e-5, COMPARE_ALL);
        ARRAY_FREE(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_geometry_matches),
        cmocka_unit_test(lattice_geometry_matches),
        cmocka_unit_test(curved_geometry_matches),
        cmocka_unit_test(curved_lattice_geometry_matches),
        cmocka_unit_test(wide_pens_on_jittery_paths_match),
    };
    geos_start();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    geos_finish();
    return failures;
}
