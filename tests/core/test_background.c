// A room with a background: changes of light, visitors who stand, ghosts, furniture, flicker,
// shadows and depth. The pictures are made here, so the true area of every visitor is known.
#include "core/base/random.h"
#include "core/vision/picture_tracer.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/test_picture.h"

#include <string.h>

// The width is odd, so that no row ends with a whole SIMD vector.
enum { COLUMNS = 79, ROWS = 58, PIXELS = COLUMNS * ROWS };

#define NOISE 0.015
#define MINUTE 60000.0

static PictureTracer tracer;
static float levels[COLOURS * PIXELS];
static Picture picture;
static Random noise;
static double now;

static int set_up(void **state) {
    (void)state;
    tracer = (PictureTracer){.settings = trace_settings_default(), .learns_next = true};
    picture = (Picture){levels, COLUMNS, ROWS, false};
    noise = (Random){1};
    now = 0;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    picture_tracer_free(&tracer);
    return 0;
}

// A floor of large tiles, with a dark door and a window that is saturated.
static void paint_room(void) {
    for (int index = 0; index < PIXELS; index++) {
        levels[index] = (index % COLUMNS / 13 + index / COLUMNS / 11) % 2 ? 0.65F : 0.45F;
    }
    picture_box(picture, 2, 2, 9, 14, 0.03F);
    picture_box(picture, 66, 2, 76, 9, 1);
}

enum { VISITOR_AREA = 8 * 20 };

static void paint_visitor(int left) {
    picture_box(picture, left, 24, left + 8, 44, 0.1F);
}

typedef enum {
    LIGHT_DIMMED,
    LIGHT_DOUBLED,
    LIGHT_LAMP,
    LIGHT_CLOUD,
    LIGHT_GLARE,
    LIGHT_CURVE,
    LIGHT_KINDS,
} Light;

static double lit(double level, Light light, Vector place) {
    double lamp = exp(-vector_square(vector_subtract(place, (Vector){50, 30})) / (2 * 11 * 11));
    double cloud = 0.5 + 0.5 * sin(PI * clamp((place.x + place.y / 2 - 50) / 24, -0.5, 0.5));
    const double results[LIGHT_KINDS] = {
        0.5 * level,         2 * level,      level * (1 + 0.6 * lamp), level * (1 - 0.5 * cloud),
        level + 0.25 * lamp, pow(level, 1.6)};
    return results[light];
}

// Changes the light by this share of the way.
static void change_light(Light light, double share) {
    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            float *level = &picture_row(picture, y)[x];
            *level += (float)(share * (lit(*level, light, (Vector){x, y}) - *level));
        }
    }
}

static void dim(double gain) {
    for (size_t index = 0; index < picture_level_count(picture); index++) {
        levels[index] *= (float)gain;
    }
}

static size_t trace_after(double interval) {
    now += interval;
    assert_true(picture_tracer_run(&tracer, picture, now));
    return tracer.blobs.list.count;
}

// Adds a camera's noise and clipping, and returns the number of blobs.
static size_t film_after(double interval) {
    for (size_t index = 0; index < picture_level_count(picture); index++) {
        levels[index] = (float)clamp(levels[index] + random_between(&noise, -NOISE, NOISE), 0, 1);
    }
    return trace_after(interval);
}

static void learn_room(void) {
    paint_room();
    assert_int_equal(film_after(0), 0);
}

// An outline lies within half a pixel of the true one, wherever the threshold cuts its edge.
static void expect_one_blob(double area, double perimeter) {
    assert_int_equal(tracer.blobs.list.count, 1);
    assert_near(tracer.blobs.list.items[0].area, area, perimeter / 2);
}

static void expect_visitor(void) {
    expect_one_blob(VISITOR_AREA, 2 * (8 + 20));
}

TEST(no_change_of_light_is_a_blob_whether_it_is_sudden_or_slow) {
    learn_room();
    static const double shares[] = {1, 1, 0, 0.2, 0.4, 0.6, 0.8, 1, 0};
    for (Light light = 0; light < LIGHT_KINDS; light++) {
        for (size_t index = 0; index < COUNT_OF(shares); index++) {
            paint_room();
            change_light(light, shares[index]);
            assert_int_equal(film_after(100), 0);
        }
    }
}

TEST(a_visitor_stays_whole_for_ten_minutes_of_changing_light_and_leaves_nothing) {
    tracer.settings.adapt_time = 10000;
    learn_room();
    for (int number = 0; number < 300; number++) {
        paint_room();
        paint_visitor(30);
        change_light(number / 10 % LIGHT_KINDS, number % 10 < 7);
        film_after(2000);
        expect_visitor();
    }
    assert_int_equal(tracer.tracker.next_id, 1);
    paint_room();
    assert_int_equal(film_after(33), 0);
}

TEST(a_shadow_over_most_of_a_wall_is_a_visitor_even_through_a_blackout) {
    static const double gains[] = {1, 1, 1.3, 0.7, 0, 0, 1, 0.5, 0.2, 0.1, 0.2, 0.5, 1};
    for (int width = 35; width < 70; width += 10) {
        tracer.learns_next = true;
        learn_room();
        for (size_t index = 0; index < COUNT_OF(gains); index++) {
            paint_room();
            for (int pixel = 0; pixel < PIXELS; pixel++) {
                levels[pixel] *= pixel % COLUMNS >= COLUMNS - width ? 0.35F : 1;
            }
            dim(gains[index]);
            film_after(500);
            if (gains[index] >= 0.5) {
                expect_one_blob(width * ROWS, 2 * (width + ROWS));
            }
        }
    }
}

TEST(a_room_that_was_learnt_in_the_dark_is_learnt_again_when_it_is_lit) {
    for (int steps = 1; steps <= 30; steps += 29) {
        tracer.learns_next = true;
        for (int step = 0; step <= steps; step++) {
            paint_room();
            dim((double)step / steps);
            assert_int_equal(film_after(100), 0);
        }
        paint_room();
        paint_visitor(30);
        film_after(100);
        expect_visitor();
    }
}

TEST(a_visitor_who_was_learnt_leaves_no_ghost_and_is_seen_on_coming_back) {
    paint_room();
    paint_visitor(30);
    film_after(0);
    for (int number = 0; number < 20; number++) {
        paint_room();
        paint_visitor(55);
        dim(0.8);
        film_after(100);
    }
    expect_visitor();
    assert_near(tracer.blobs.list.items[0].centroid.x, 59, 0.5);
    paint_room();
    paint_visitor(30);
    film_after(100);
    expect_visitor();
}

// Returns for how many minutes there is a blob, of 45. It shifts by a pixel after `shift_minute`.
static int minutes_in_sight(double adapt_time, int shift_minute) {
    tracer.settings.adapt_time = adapt_time;
    tracer.learns_next = true;
    learn_room();
    for (int minute = 0; minute < 45; minute++) {
        paint_room();
        paint_visitor(30 + (minute >= shift_minute));
        if (film_after(MINUTE) == 0) {
            return minute;
        }
        expect_visitor();
    }
    return 45;
}

TEST(with_adapt_what_has_not_stirred_for_half_an_hour_is_learnt_at_once) {
    assert_int_equal(minutes_in_sight(MINUTE, 0), 30);
    assert_int_equal(minutes_in_sight(MINUTE, 10), 40);
    assert_int_equal(minutes_in_sight(0, 0), 45);
}

TEST(the_background_follows_a_faint_mark_with_its_time_constant) {
    enum { MARK = 20 * COLUMNS + 20 };
    static const double cases[][2] = {{4000, 100}, {4000, 1000}, {36e6, 360e3}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        tracer.settings.adapt_time = cases[index][0];
        tracer.learns_next = true;
        for (int count = 0; count * cases[index][1] <= cases[index][0]; count++) {
            picture_fill(picture, 0.5F);
            // The mark is as much darker as brighter, so it is no change of light.
            levels[MARK] += count > 0 ? 0.05F : 0;
            levels[MARK + COLUMNS] -= count > 0 ? 0.05F : 0;
            trace_after(cases[index][1]);
        }
        assert_near(tracer.background.levels.levels[MARK], 0.55 - 0.05 * exp(-1), 0.003);
    }
}

TEST(two_days_and_nights_bring_no_blob_no_drift_and_no_allocation) {
    tracer.settings.adapt_time = 2 * MINUTE;
    learn_room();
    size_t warm = 0;
    for (int number = 0; number < 2 * 288; number++) {
        warm = number == 288 ? allocation_count() : warm;
        paint_room();
        dim(greater(0.003, 0.5 + 0.7 * cos(number * 2 * PI / 288)));
        assert_int_equal(film_after(5 * MINUTE), 0);
    }
    assert_int_equal(allocation_count(), warm);
    double sum = 0;
    for (int x = 13; x < 26; x++) {
        sum += picture_row(tracer.background.levels, 30)[x];
    }
    assert_near(sum / 13, 0.65, 0.03);
}

static void paint_leaves(void) {
    for (int y = 10; y < 50; y++) {
        for (int x = 45; x < 70; x++) {
            picture_row(picture, y)[x] = (float)random_between(&noise, 0.45, 0.85);
        }
    }
}

TEST(leaves_soon_count_for_less_and_a_dancer_never_does) {
    for (int number = 0; number < 200; number++) {
        paint_room();
        paint_leaves();
        if (number > 0) {
            picture_box(picture, 20 + number % 4 * 3, 24, 28 + number % 4 * 3, 44, 0.25F);
        }
        film_after(100);
        if (number > 60) {
            expect_visitor();
        }
    }
    paint_room();
    paint_leaves();
    picture_box(picture, 50, 24, 58, 44, 0);
    film_after(100);
    assert_near(tracer.blobs.list.items[0].area, VISITOR_AREA, 30);
}

static void paint_colour(int left, int top, int right, int bottom, const float colour[COLOURS]) {
    for (int channel = 0; channel < COLOURS; channel++) {
        picture_box(picture_channel(picture, channel), left, top, right, bottom, colour[channel]);
    }
}

// Returns the area of all that is seen of a shadow on the floor, with or without a blue coat at it.
static double area_with_shadow(const float floor[COLOURS], bool has_coat, int shadow_width) {
    picture.is_colour = true;
    tracer.learns_next = true;
    paint_colour(0, 0, COLUMNS, ROWS, floor);
    film_after(100);
    paint_colour(0, 0, COLUMNS, ROWS, floor);
    paint_colour(18, 30, 18 + shadow_width, 44,
                 (float[]){0.6F * floor[0], 0.6F * floor[1], 0.6F * floor[2]});
    if (has_coat) {
        paint_colour(10, 24, 18, 44, (float[]){0.2F, 0.5F, 0.9F});
    }
    return film_after(100) == 0 ? 0 : tracer.blobs.list.items[0].area;
}

TEST(in_colour_a_shadow_is_left_out_unless_it_may_be_the_visitor) {
    static const float grey[] = {0.6F, 0.6F, 0.6F};
    static const float wood[] = {0.7F, 0.5F, 0.3F};
    assert_near(area_with_shadow(grey, true, 20), VISITOR_AREA, 28);
    assert_near(area_with_shadow(wood, true, 20), VISITOR_AREA, 28);
    assert_near(area_with_shadow(wood, false, 20), 0, 0);
    assert_near(area_with_shadow(grey, false, 20), 20 * 14, 34);
    assert_near(area_with_shadow(wood, false, 60), 60 * 14, 74);
}

TEST(a_change_of_white_balance_is_no_blob) {
    picture.is_colour = true;
    for (int number = 0; number < 3; number++) {
        paint_colour(0, 0, COLUMNS, ROWS, (float[]){0.5F + 0.2F * (float)number, 0.5F, 0.3F});
        assert_int_equal(film_after(100), 0);
    }
}

// A sloping floor in any unit. One pixel in ten has no reading.
static size_t film_depth(double unit, int visitor_left) {
    for (int y = 0; y < ROWS; y++) {
        picture_box(picture, 0, y, COLUMNS, y + 1, 4 - 0.02F * (float)y);
    }
    picture_box(picture, visitor_left, 24, visitor_left + 8, 44, 2);
    for (int index = 0; index < PIXELS; index++) {
        double distance = unit * (levels[index] + random_between(&noise, -0.02, 0.02));
        levels[index] = random_below(&noise, 10) == 0 ? 0 : (float)distance;
    }
    return trace_after(100);
}

TEST(depth_works_in_any_unit_and_sees_again_where_a_learnt_visitor_stood) {
    static const double units[] = {0.001, 1, 1000};
    for (size_t index = 0; index < COUNT_OF(units); index++) {
        tracer.settings.depth = (DepthRange){(float)units[index], (float)(5 * units[index])};
        tracer.settings.adapt_time = 1000;
        tracer.learns_next = true;
        assert_int_equal(film_depth(units[index], 10), 0);
        for (int number = 0; number < 20; number++) {
            film_depth(units[index], 40);
            expect_visitor();
        }
        film_depth(units[index], 10);
        expect_visitor();
    }
}

TEST(running_out_of_memory_loses_nothing) {
    picture.is_colour = true;
    bool has_failed = true;
    for (size_t successes = 0; has_failed; successes++) {
        picture_tracer_free(&tracer);
        tracer = (PictureTracer){.settings = trace_settings_default(), .learns_next = true};
        allocation_fail_at(successes);
        int failures = 0;
        for (int number = 0; number < 4; number++) {
            picture_fill(picture, 0.5F);
            if (number >= 2) {
                paint_visitor(30);
            }
            failures += !picture_tracer_run(&tracer, picture, 100 * number);
        }
        has_failed = allocation_stop_failing();
        assert_int_equal(failures, has_failed);
        expect_visitor();
    }
}

TEST(subtraction_gives_the_same_bits_at_every_simd_width) {
    static float narrow[PIXELS];
    paint_room();
    trace_after(100);
    change_light(LIGHT_CLOUD, 1);
    paint_visitor(30);
    trace_after(100);
    Background *background = &tracer.background;
    subtract_in_4_lanes(background, picture);
    memcpy(narrow, background->difference.levels, sizeof narrow);
    picture_fill(background->difference, 0);
    background->subtract(background, picture);
    assert_memory_equal(narrow, background->difference.levels, sizeof narrow);
    assert_true(narrow[30 * COLUMNS + 33] > 1);
}

#define IN_ROOM(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_ROOM(no_change_of_light_is_a_blob_whether_it_is_sudden_or_slow),
        IN_ROOM(a_visitor_stays_whole_for_ten_minutes_of_changing_light_and_leaves_nothing),
        IN_ROOM(a_shadow_over_most_of_a_wall_is_a_visitor_even_through_a_blackout),
        IN_ROOM(a_room_that_was_learnt_in_the_dark_is_learnt_again_when_it_is_lit),
        IN_ROOM(a_visitor_who_was_learnt_leaves_no_ghost_and_is_seen_on_coming_back),
        IN_ROOM(with_adapt_what_has_not_stirred_for_half_an_hour_is_learnt_at_once),
        IN_ROOM(the_background_follows_a_faint_mark_with_its_time_constant),
        IN_ROOM(two_days_and_nights_bring_no_blob_no_drift_and_no_allocation),
        IN_ROOM(leaves_soon_count_for_less_and_a_dancer_never_does),
        IN_ROOM(in_colour_a_shadow_is_left_out_unless_it_may_be_the_visitor),
        IN_ROOM(a_change_of_white_balance_is_no_blob),
        IN_ROOM(depth_works_in_any_unit_and_sees_again_where_a_learnt_visitor_stood),
        IN_ROOM(subtraction_gives_the_same_bits_at_every_simd_width),
        IN_ROOM(running_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
