// The covered share of a zone, against GEOS's intersections and unions.
#include "core/field/coverage.h"
#include "core/oracle/support/geos_shape.h"
#include "core/support/expect.h"
#include "core/support/posed_shape.h"
#include "core/support/random_geometry.h"

#include <stdio.h>
#include <string.h>

enum { MOST_VISITORS = 6 };

static double area_of(const GEOSGeometry *shape) {
    double area = 0;
    GEOSArea(shape, &area);
    return area;
}

static GEOSGeometry *geos_area_at(const char *text, Pose pose) {
    GEOSGeometry *whole = geos_from_text(text);
    GEOSGeometry *areas = geos_areas(whole);
    GEOSGeometry *posed = geos_posed(areas, pose);
    GEOSGeom_destroy(whole);
    GEOSGeom_destroy(areas);
    return posed;
}

static PosedShape shape_of(const char *text) {
    size_t size = strlen(text) + 8;
    char *posed = malloc(size);
    assert_non_null(posed);
    (void)snprintf(posed, size, "0 0 0 %s", text);
    PosedShape shape = posed_shape_from_text(posed);
    free(posed);
    return shape;
}

static void check_cover(const char *zone_text, char *const *texts, const Pose *poses, int count) {
    PosedShape zone = shape_of(zone_text);
    Coverage coverage = {0};
    SpanTable table = {0};
    assert_true(span_table_build(&table, zone.geometry, &coverage));
    coverage_begin(&coverage, &table);
    GEOSGeometry *bare = geos_area_at(zone_text, zone.pose);
    double area = area_of(bare);
    for (int index = 0; index < count; index++) {
        PosedShape visitor = shape_of(texts[index]);
        coverage_add(&coverage, placed_at(visitor.geometry, poses[index]));
        GEOSGeometry *cover = geos_area_at(texts[index], poses[index]);
        GEOSGeometry *left = GEOSDifference(bare, cover);
        GEOSGeom_destroy(bare);
        GEOSGeom_destroy(cover);
        bare = left;
        posed_shape_free(visitor);
    }
    double share = -1;
    assert_true(coverage_finish(&coverage, &share));
    if (area > 1e-7 * zone.geometry->size * zone.geometry->size) {
        assert_near(share, 1 - area_of(bare) / area, 0.005);
    }
    GEOSGeom_destroy(bare);
    span_table_free(&table);
    coverage_free(&coverage);
    posed_shape_free(zone);
}

TEST(random_zones_and_overlapping_visitors_agree_with_geos_at_any_scale) {
    Random random = {1};
    for (int round = 0; round < test_rounds(120); round++) {
        GeometryStyle style = {.scale = pow(1000, round % 3 - 1),
                               .depth = round % 2,
                               .on_lattice = round % 5 == 0,
                               .is_solid = true};
        char *zone = random_geometry(&random, style);
        char *texts[MOST_VISITORS];
        Pose poses[MOST_VISITORS] = {0};
        int count = 1 + round % MOST_VISITORS;
        for (int index = 0; index < count; index++) {
            texts[index] = random_geometry(&random, style);
            if (!style.on_lattice) {
                Vector position = {random_between(&random, -3, 3), random_between(&random, -3, 3)};
                poses[index] =
                    (Pose){vector_scale(position, style.scale), random_between(&random, 0, 360)};
            }
        }
        check_cover(zone, texts, poses, count);
        for (int index = 0; index < count; index++) {
            free(texts[index]);
        }
        free(zone);
    }
}

TEST(thin_and_scattered_zones_are_sampled_as_well_as_solid_ones) {
    static const char *const zones[] = {"cut 2 circle 100 circle 99.5", "box 2000 0.01",
                                        "line 2 0.05 -900 -360 900 360",
                                        "or 2 map 1 0 0 1 0 0 box 1 1 map 1 0 0 1 50 900 box 1 1"};
    char half[] = "box 4000 4000";
    char *texts[] = {half};
    for (size_t zone = 0; zone < COUNT_OF(zones); zone++) {
        for (int angle = 0; angle < 360; angle += 25) {
            Vector position = rotation_apply(rotation_from_degrees(angle), (Vector){2000.2, 0});
            check_cover(zones[zone], texts, &(Pose){position, angle}, 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_zones_and_overlapping_visitors_agree_with_geos_at_any_scale),
        cmocka_unit_test(thin_and_scattered_zones_are_sampled_as_well_as_solid_ones),
    };
    geos_start();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    geos_finish();
    return failures;
}
