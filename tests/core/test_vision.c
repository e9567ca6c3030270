// From pictures to blobs: against closed forms for drawn shapes, and brute force for random masks.
#include "core/base/random.h"
#include "core/vision/picture_tracer.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/test_picture.h"

enum { COLUMNS = 96, ROWS = 64 };

static PictureTracer tracer;
static Picture picture;

static int set_up(void **state) {
    (void)state;
    tracer = (PictureTracer){.settings = trace_settings_default()};
    picture = picture_new(COLUMNS, ROWS);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    picture_tracer_free(&tracer);
    free(picture.levels);
    return 0;
}

static size_t trace_at(double now) {
    assert_true(picture_tracer_run(&tracer, picture, now));
    return tracer.blobs.list.count;
}

static Blob only_blob(void) {
    assert_int_equal(trace_at(0), 1);
    return tracer.blobs.list.items[0];
}

static void paint_noise(Random *random, double bias) {
    for (size_t index = 0; index < picture_pixel_count(picture); index++) {
        picture.levels[index] = (float)(random_between(random, 0, 1) + bias);
    }
}

static Edge loop_edge(const Contours *contours, Contour loop, uint32_t index) {
    const Vector *points = contours->points.items + loop.first;
    return (Edge){points[index], points[(index + 1) % loop.count]};
}

static int winding_number(const Contours *contours, Vector point) {
    int winding = 0;
    for (size_t loop = 0; loop < contours->list.count; loop++) {
        for (uint32_t index = 0; index < contours->list.items[loop].count; index++) {
            Edge edge = loop_edge(contours, contours->list.items[loop], index);
            double side = vector_cross(edge_direction(edge), vector_subtract(point, edge.from));
            winding += edge.from.y <= point.y && edge.to.y > point.y && side > 0;
            winding -= edge.from.y > point.y && edge.to.y <= point.y && side < 0;
        }
    }
    return winding;
}

static double distance_to_loop(const Contours *contours, Contour loop, Vector point) {
    double least = INFINITY;
    for (uint32_t index = 0; index < loop.count; index++) {
        least = lesser(least, edge_distance(loop_edge(contours, loop, index), point));
    }
    return least;
}

TEST(discs_have_their_area_centre_and_outline_to_a_fraction_of_a_pixel) {
    Random random = {1};
    for (int trial = 0; trial < 100; trial++) {
        Vector center = {random_between(&random, 35, 60), random_between(&random, 30, 34)};
        double radius = random_between(&random, 5, 27);
        tracer.settings.is_inverted = trial % 2;
        picture_fill(picture, trial % 2);
        picture_disc(picture, center, radius, 1 - trial % 2);
        Blob blob = only_blob();
        assert_near(sqrt(blob.area / PI), radius, 0.03);
        assert_near(vector_length(vector_subtract(blob.centroid, center)), 0, 0.01);
        const Contours *outline = &tracer.blobs.outlines;
        for (uint32_t index = 0; index < outline->points.count; index++) {
            Edge edge = loop_edge(outline, outline->list.items[0], index);
            assert_near(vector_length(vector_subtract(edge.from, center)), radius, 0.03);
            assert_near(edge_distance(edge, center), radius, 0.54);
        }
    }
}

TEST(a_ring_keeps_its_hole_and_an_island_in_it_is_a_blob_of_its_own) {
    picture_disc(picture, (Vector){40, 32}, 28, 1);
    picture_disc(picture, (Vector){45.3, 32}, 15, 0);
    picture_disc(picture, (Vector){45, 30}, 6, 1);
    assert_int_equal(trace_at(0), 2);
    Blob ring = tracer.blobs.list.items[0];
    assert_int_equal(ring.loop_count, 2);
    assert_near(ring.area, PI * (28 * 28 - 15 * 15), 0.5);
    assert_near(ring.centroid.x, (40.0 * 28 * 28 - 45.3 * 15 * 15) / (28 * 28 - 15 * 15), 0.01);
    assert_near(tracer.blobs.list.items[1].area, PI * 36, 0.7);
}

TEST(small_blobs_are_dropped_small_holes_filled_and_the_largest_kept) {
    picture_disc(picture, (Vector){30, 32}, 20, 1);
    picture_disc(picture, (Vector){35, 32}, 2.2, 0);
    picture_disc(picture, (Vector){70, 10}, 2.2, 1);
    picture_disc(picture, (Vector){70, 40}, 3, 1);
    assert_int_equal(trace_at(0), 2);
    tracer.settings.blobs.most_blobs = 1;
    assert_int_equal(only_blob().loop_count, 1);
    assert_near(only_blob().area, PI * 400, 0.7);
}

TEST(the_border_cuts_blobs_off_squarely) {
    picture_fill(picture, 0.6F);
    assert_near(only_blob().area, COLUMNS * ROWS, 1e-9);
    assert_int_equal(tracer.blobs.outlines.points.count, 4);
    for (int corner = 0; corner < 4; corner++) {
        Vector center = {corner % 2 ? COLUMNS : 0, corner < 2 ? 0 : ROWS};
        picture_fill(picture, 0);
        picture_disc(picture, center, 20, 1);
        Blob blob = only_blob();
        assert_near(blob.area, PI * 400 / 4, 0.2);
        assert_near(fabs(blob.centroid.x - center.x), 80 / (3 * PI), 0.01);
        assert_near(fabs(blob.centroid.y - center.y), 80 / (3 * PI), 0.01);
    }
}

TEST(an_outline_lies_where_the_levels_cross_the_threshold) {
    for (int x = 0; x < COLUMNS; x++) {
        picture_box(picture, x, 0, x + 1, ROWS, (x + 0.5F) / COLUMNS);
    }
    tracer.settings.threshold = 0.3;
    assert_near(only_blob().area, 0.7 * COLUMNS * ROWS, 1e-3);
}

TEST(outlines_enclose_exactly_the_bright_pixels_of_noise) {
    Random random = {2};
    picture.width = 23;
    picture.height = 17;
    tracer.settings.blobs = (BlobSettings){0, 0, LIMIT_BLOBS, 16384};
    for (int trial = 0; trial < 30; trial++) {
        paint_noise(&random, random_between(&random, -0.4, 0.4));
        trace_at(0);
        for (int y = 0; y < picture.height; y++) {
            for (int x = 0; x < picture.width; x++) {
                assert_int_equal(winding_number(&tracer.blobs.outlines, (Vector){x + 0.5, y + 0.5}),
                                 picture.levels[y * picture.width + x] > 0.5);
            }
        }
        for (size_t index = 0; index < tracer.blobs.list.count; index++) {
            Blob blob = tracer.blobs.list.items[index];
            for (uint32_t loop = 0; loop < blob.loop_count; loop++) {
                Contour contour = tracer.blobs.outlines.list.items[blob.first_loop + loop];
                const Vector *points = tracer.blobs.outlines.points.items + contour.first;
                assert_int_equal(loop_area(points, contour.count) > 0, loop == 0);
            }
        }
    }
}

static bool is_dark_square(int left, int top, int side) {
    for (int y = top < 0 ? 0 : top; y < top + side && y < picture.height; y++) {
        for (int x = left < 0 ? 0 : left; x < left + side && x < picture.width; x++) {
            if (picture.levels[y * picture.width + x] > 0.5) {
                return false;
            }
        }
    }
    return true;
}

static bool is_in_a_dark_square(int x, int y, int side) {
    for (int place = 0; place < side * side; place++) {
        if (is_dark_square(x - place % side, y - place / side, side)) {
            return true;
        }
    }
    return false;
}

TEST(closing_leaves_dark_only_what_a_wider_square_fits_in) {
    Random random = {3};
    for (int trial = 0; trial < 300; trial++) {
        int gap = trial % 10;
        picture.width = 1 + (int)random_below(&random, 24);
        picture.height = 1 + (int)random_below(&random, 20);
        paint_noise(&random, 0.7 / (1 + gap * gap) - 0.49);
        Mask *mask = &tracer.mask;
        assert_true(mask_build(mask, picture, (Threshold){0.5F, false}, gap));
        mask_close(mask);
        for (int y = -1; y <= picture.height; y++) {
            for (int x = -1; x <= picture.width; x++) {
                assert_int_equal(mask->origin[y * mask->stride + x] == MASK_OUTSIDE,
                                 is_in_a_dark_square(x, y, gap + 1));
            }
        }
    }
}

static void paint_comb(void) {
    picture_fill(picture, 0);
    picture_box(picture, 0, 0, COLUMNS, 2, 1);
    for (int x = 0; x < COLUMNS; x += 2) {
        picture_box(picture, x, 0, x + 1, ROWS - 3, 1);
    }
}

TEST(simplified_outlines_stay_within_the_tolerance) {
    Random random = {4};
    tracer.settings.blobs.most_points = 16384;
    for (int trial = 0; trial < 6; trial++) {
        tracer.settings.blobs.tolerance = random_between(&random, 0.1, 3);
        paint_noise(&random, -0.1);
        if (trial == 0) {
            paint_comb();
        }
        trace_at(0);
        const Blobs *blobs = &tracer.blobs;
        assert_true(blobs->outlines.points.count < blobs->traced.points.count);
        for (size_t index = 0; index < blobs->traced.list.count; index++) {
            Contour exact = blobs->traced.list.items[index];
            for (uint32_t point = exact.first; point < exact.first + exact.count; point++) {
                assert_true(distance_to_loop(&blobs->outlines, blobs->outlines.list.items[index],
                                             blobs->traced.points.items[point]) <=
                            tracer.settings.blobs.tolerance + 1e-9);
            }
        }
    }
}

TEST(the_budget_of_points_holds_and_leaves_each_blob_an_outline) {
    Random random = {5};
    tracer.settings.blobs.least_area = 0;
    for (int most = 3; most < 1500; most += most / 2) {
        tracer.settings.blobs.most_points = most;
        paint_noise(&random, 0);
        assert_true(trace_at(0) > 0);
        assert_in_range(tracer.blobs.outlines.points.count, most - 2, most);
        for (size_t index = 0; index < tracer.blobs.list.count; index++) {
            uint32_t outer = tracer.blobs.list.items[index].first_loop;
            assert_true(tracer.blobs.outlines.list.items[outer].count >= 3);
        }
    }
}

TEST(with_a_background_a_blob_is_whatever_is_brighter_or_darker) {
    tracer.learns_next = true;
    picture_fill(picture, 0.6F);
    assert_int_equal(trace_at(0), 0);
    picture_fill(picture, 0.6F);
    picture_disc(picture, (Vector){20, 20}, 12, 0.84F);
    picture_disc(picture, (Vector){50, 40}, 8, 0.36F);
    picture_disc(picture, (Vector){80, 20}, 10, 0.7F);
    assert_int_equal(trace_at(33), 2);
    assert_near(tracer.blobs.list.items[0].area, PI * 144, 0.7);
    assert_near(tracer.blobs.list.items[1].area, PI * 64, 0.7);
}

static void paint_passers_by(int number) {
    picture_fill(picture, 0);
    picture_person(picture, (Vector){3 * (number % 50) - 20, 32}, 50, number % 5 / 5.0);
    picture_person(picture, (Vector){120 - 3 * (number % 50), 36}, 40, 0);
}

TEST(nothing_is_allocated_once_warm) {
    tracer.settings.gap = 2;
    tracer.settings.adapt_time = 1e6;
    tracer.learns_next = true;
    size_t warm = 0;
    for (int number = 0; number < 400; number++) {
        warm = number == 100 ? allocation_count() : warm;
        paint_passers_by(number);
        trace_at(33.0 * number);
    }
    assert_true(tracer.tracker.next_id >= 14);
    assert_int_equal(allocation_count(), warm);
}

TEST(running_out_of_memory_leaves_the_tracks_as_they_were) {
    Random random = {6};
    bool has_failed = true;
    for (size_t successes = 0; has_failed; successes++) {
        picture_tracer_free(&tracer);
        tracer = (PictureTracer){.settings = trace_settings_default()};
        picture_fill(picture, 0);
        picture_disc(picture, (Vector){30, 30}, 5, 1);
        trace_at(0);
        random.state = 6;
        paint_noise(&random, -0.2);
        allocation_fail_at(successes);
        bool is_done = picture_tracer_run(&tracer, picture, 33);
        has_failed = allocation_stop_failing();
        assert_int_equal(is_done, !has_failed);
        assert_true(is_done || tracer.tracker.tracks.count == 1);
        assert_true(trace_at(66) > 8);
    }
}

static void expect_ids(int32_t first, int32_t second) {
    assert_int_equal(tracer.tracker.tracks.count, 2);
    assert_int_equal(tracer.tracker.tracks.items[0].id, first);
    assert_int_equal(tracer.tracker.tracks.items[1].id, second);
}

TEST(ids_start_again_at_a_million_and_skip_those_in_use) {
    tracer.settings.hold = 0;
    picture_disc(picture, (Vector){10, 10}, 5, 1);
    trace_at(0);
    tracer.tracker.next_id = TRACK_ID_COUNT - 1;
    picture_disc(picture, (Vector){50, 10}, 5, 1);
    trace_at(1);
    expect_ids(0, 999999);
    picture_disc(picture, (Vector){50, 10}, 8, 0);
    picture_disc(picture, (Vector){80, 50}, 5, 1);
    trace_at(2);
    expect_ids(0, 1);
}

TEST(endless_flicker_with_a_long_hold_keeps_a_bounded_number_of_tracks) {
    Random random = {7};
    tracer.settings.hold = 1e9;
    tracer.settings.reach = 0;
    tracer.settings.blobs = (BlobSettings){0, 0.5, 256, 4096};
    for (int number = 0; number < 25; number++) {
        paint_noise(&random, -0.45);
        trace_at(number);
    }
    assert_true(tracer.tracker.next_id > LIMIT_TRACKS);
    assert_int_equal(tracer.tracker.tracks.count, LIMIT_TRACKS);
}

#define WITH_TRACER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_TRACER(discs_have_their_area_centre_and_outline_to_a_fraction_of_a_pixel),
        WITH_TRACER(a_ring_keeps_its_hole_and_an_island_in_it_is_a_blob_of_its_own),
        WITH_TRACER(small_blobs_are_dropped_small_holes_filled_and_the_largest_kept),
        WITH_TRACER(the_border_cuts_blobs_off_squarely),
        WITH_TRACER(an_outline_lies_where_the_levels_cross_the_threshold),
        WITH_TRACER(outlines_enclose_exactly_the_bright_pixels_of_noise),
        WITH_TRACER(closing_leaves_dark_only_what_a_wider_square_fits_in),
        WITH_TRACER(simplified_outlines_stay_within_the_tolerance),
        WITH_TRACER(the_budget_of_points_holds_and_leaves_each_blob_an_outline),
        WITH_TRACER(with_a_background_a_blob_is_whatever_is_brighter_or_darker),
        WITH_TRACER(nothing_is_allocated_once_warm),
        WITH_TRACER(running_out_of_memory_leaves_the_tracks_as_they_were),
        WITH_TRACER(ids_start_again_at_a_million_and_skip_those_in_use),
        WITH_TRACER(endless_flicker_with_a_long_hold_keeps_a_bounded_number_of_tracks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
