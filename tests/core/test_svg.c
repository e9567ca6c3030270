// The SVG reader's arithmetic against libc and closed forms, and its use of memory.
#include "core/base/random.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/svg_text.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

static SvgDrawing read_drawing(const char *text, SvgOptions options) {
    SvgDrawing drawing = {0};
    Problem problem;
    if (!svg_text_read(text, strlen(text), options, &drawing, &problem) ||
        !svg_text_check(&drawing, &problem)) {
        fail_msg("%s", problem.text);
    }
    return drawing;
}

// Returns a point of a drawing whose only shape is a `poly`.
static Vector poly_point(const SvgDrawing *drawing, size_t index) {
    const Token *pair = drawing->tokens.items + 2 + 2 * index;
    return vector_add(drawing->shapes.items[0].pose.position,
                      (Vector){pair[0].number, pair[1].number});
}

TEST(numbers_are_read_as_strtod_reads_them) {
    Random random = {1};
    for (int trial = 0; trial < 5000; trial++) {
        char written[40];
        double value = random_between(&random, -1, 1) * pow(10, trial % 12 - 5);
        (void)snprintf(written, sizeof written, trial % 2 ? "%.7f" : "%.12E", value);
        TextSpan text = text_of(written);
        double number = 0;
        assert_true(scan_number(&text, &number) && text_is_empty(text));
        assert_near(number, strtod(written, NULL), 0);
    }
}

TEST(numbers_may_run_together) {
    TextSpan text = text_of("1.5.5-2e1+.25,3. 1234567890123456789012e-21 4em");
    const double expected[] = {1.5, 0.5, -20, 0.25, 3, 1.234567890123456789, 4};
    double numbers[8];
    assert_int_equal(scan_numbers(&text, numbers, COUNT_OF(numbers)), COUNT_OF(expected));
    for (size_t index = 0; index < COUNT_OF(expected); index++) {
        assert_near(numbers[index], expected[index], 1e-15);
    }
    assert_true(text_equals(text, "em"));
}

TEST(a_turned_rectangle_keeps_its_angle) {
    for (int degrees = -89; degrees < 90; degrees++) {
        Text text = {0};
        text_add(&text, "<svg><rect width='4' height='2' transform='rotate(%d)'/></svg>", degrees);
        SvgDrawing drawing = read_drawing(text.items, (SvgOptions){0});
        assert_near(drawing.shapes.items[0].pose.angle, degrees, 1e-12);
        svg_drawing_free(&drawing);
        ARRAY_FREE(&text);
    }
}

TEST(arcs_stay_within_the_tolerance_at_any_scale) {
    for (int power = -6; power <= 6; power += 3) {
        double scale = pow(10, power);
        Text text = {0};
        text_add(&text, "<svg><path transform='scale(%g)' d='M50 0A50 50 0 1 1 0-50'/></svg>",
                 scale);
        SvgDrawing drawing = read_drawing(text.items, (SvgOptions){.tolerance = 0.1 * scale});
        size_t count = (size_t)drawing.tokens.items[1].number;
        // An edge that is 0.1 inside a circle of radius 50 spans 7.25 degrees, of 270.
        assert_in_range(count, 39, 2 * 39);
        for (size_t index = 1; index < count; index++) {
            Edge edge = {poly_point(&drawing, index - 1), poly_point(&drawing, index)};
            assert_near(vector_length(edge.to) / scale, 50, 1e-9);
            assert_near(vector_length(edge_point(edge, 0.5)) / scale, 50, 0.1);
        }
        svg_drawing_free(&drawing);
        ARRAY_FREE(&text);
    }
}

TEST(a_parabola_stays_within_the_tolerance) {
    SvgDrawing drawing =
        read_drawing("<svg><path d='M-9 81Q0-81 9 81'/></svg>", (SvgOptions){.tolerance = 0.05});
    for (size_t index = 1; index < (size_t)drawing.tokens.items[1].number; index++) {
        Vector middle =
            vector_midpoint(poly_point(&drawing, index - 1), poly_point(&drawing, index));
        double slope = 2 * middle.x;
        assert_near((middle.y - middle.x * middle.x) / sqrt(1 + slope * slope), 0, 0.05);
    }
    svg_drawing_free(&drawing);
}

static double distance_to_poly(const SvgDrawing *drawing, Vector point) {
    double least = INFINITY;
    for (size_t index = 1; index < (size_t)drawing->tokens.items[1].number; index++) {
        Edge edge = {poly_point(drawing, index - 1), poly_point(drawing, index)};
        least = lesser(least, edge_distance(edge, point));
    }
    return least;
}

TEST(a_cubic_stays_within_the_tolerance) {
    Random random = {2};
    for (int trial = 0; trial < 50; trial++) {
        Vector controls[4] = {{0, 0}};
        Text text = {0};
        text_add(&text, "<svg><path d='M0 0C");
        for (int index = 1; index < 4; index++) {
            controls[index] =
                (Vector){random_between(&random, -99, 99), random_between(&random, -99, 99)};
            text_add_pair(&text, controls[index].x, controls[index].y);
        }
        text_add(&text, "L500 500'/></svg>");
        SvgDrawing drawing = read_drawing(text.items, (SvgOptions){.tolerance = 0.05});
        for (int step = 0; step <= 200; step++) {
            double along = step / 200.0;
            double rest = 1 - along;
            Vector point = vector_scale(controls[1], 3 * rest * rest * along);
            point = vector_add_scaled(point, controls[2], 3 * rest * along * along);
            point = vector_add_scaled(point, controls[3], along * along * along);
            assert_near(distance_to_poly(&drawing, point), 0, 0.05);
        }
        svg_drawing_free(&drawing);
        ARRAY_FREE(&text);
    }
}

static void add_scribble(Text *text, Random *random, int curves, const char *attributes) {
    text_add(text, "<path %s fill='none' stroke='red' d='M0 0C", attributes);
    for (int index = 0; index < 6 * curves; index++) {
        text_add(text, "%d ", (int)random_below(random, 1000));
    }
    text_add(text, "'/>");
}

// Clones that are only moved are built once. Turned ones are each built, which is out of all
// proportion to the file, so it is refused after a sample of them.
TEST(the_work_of_a_drawing_is_in_proportion_to_its_file) {
    for (int turn = 0; turn < 2; turn++) {
        Random random = {3};
        Text text = {0};
        text_add(&text, "<svg viewBox='0 0 1000 1000'><defs>");
        add_scribble(&text, &random, 30, "id='n0' stroke-width='5'");
        for (int level = 1; level <= 3; level++) {
            text_add(&text, "<g id='n%d'>", level);
            for (int copy = 0; copy < 10; copy++) {
                text_add(&text, "<use href='#n%d' x='%d' transform='rotate(%d)'/>", level - 1, copy,
                         turn * copy * level * level);
            }
            text_add(&text, "</g>");
        }
        text_add(&text, "</defs><use href='#n3'/></svg>");
        SvgDrawing drawing = {0};
        Problem problem;
        assert_int_equal(
            svg_text_read(text.items, strlen(text.items), (SvgOptions){0}, &drawing, &problem),
            !turn);
        assert_true(turn ? strstr(problem.text, "as a whole") != NULL
                         : drawing.shapes.count == 1000);
        svg_drawing_free(&drawing);
        ARRAY_FREE(&text);
    }
}

TEST(a_thick_scribble_with_mitres_is_made_coarser_and_not_refused) {
    Random random = {4};
    Text text = {0};
    text_add(&text, "<svg viewBox='0 0 1000 1000'>");
    add_scribble(&text, &random, 300, "stroke-width='60'");
    text_add(&text, "</svg>");
    SvgDrawing drawing = read_drawing(text.items, (SvgOptions){0});
    assert_int_equal(drawing.shapes.count, 1);
    svg_drawing_free(&drawing);
    ARRAY_FREE(&text);
}

TEST(every_named_colour_is_found_and_no_other) {
    static const struct {
        const char *name;
        int packed;
    } colors[] = {
#include "core/svg/color_names.def"
    };
    SvgColor color = {0};
    for (size_t index = 0; index < COUNT_OF(colors); index++) {
        assert_true(svg_color_parse(text_of(colors[index].name), &color));
        assert_near(255 * color.blue, colors[index].packed % 256, 1e-9);
    }
    assert_true(svg_color_parse(text_of(" DarkRed "), &color));
    assert_false(svg_color_parse(text_of("re"), &color) ||
                 svg_color_parse(text_of("reds"), &color));
}

TEST(colours_are_read_in_every_form) {
    static const char *const orange[] = {"#ff8000",
                                         "#FF8000ff",
                                         "rgb(255,128,0)",
                                         "rgb(100%, 50.2%, 0%)",
                                         "rgba(300 128 -5 / 100%)",
                                         "hsl(30.1, 100%, 50%)",
                                         "#ff8000 icc-color(x, 0, 0.5, 1, 0)"};
    for (size_t index = 0; index < COUNT_OF(orange); index++) {
        SvgColor color = {0};
        assert_true(svg_color_parse(text_of(orange[index]), &color));
        assert_near(color.red * color.alpha, 1, 1e-15);
        assert_near(color.green, 128 / 255.0, 1e-3);
        assert_near(color.blue, 0, 0);
    }
}

static void fail_each_allocation(const char *path, size_t shape_count) {
    char bytes[2048];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    ptrdiff_t blocks = allocation_live_count();
    bool has_failed = true;
    for (size_t successes = 0; has_failed; successes++) {
        SvgDrawing drawing = {0};
        Problem problem;
        allocation_fail_at(successes);
        bool done = svg_text_read(bytes, length, (SvgOptions){0}, &drawing, &problem);
        has_failed = allocation_stop_failing();
        assert_true(done ? drawing.shapes.count == shape_count : has_failed);
        assert_true(done || strstr(problem.text, "out of memory"));
        svg_drawing_free(&drawing);
        assert_int_equal(allocation_live_count(), blocks);
    }
}

TEST(every_allocation_may_fail) {
    fail_each_allocation("tests/fuzz/corpus/svg/features.svg", 3);
    fail_each_allocation("tests/fuzz/corpus/svg/masks.svg", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(numbers_may_run_together),
        cmocka_unit_test(a_turned_rectangle_keeps_its_angle),
        cmocka_unit_test(arcs_stay_within_the_tolerance_at_any_scale),
        cmocka_unit_test(a_parabola_stays_within_the_tolerance),
        cmocka_unit_test(a_cubic_stays_within_the_tolerance),
        cmocka_unit_test(the_work_of_a_drawing_is_in_proportion_to_its_file),
        cmocka_unit_test(a_thick_scribble_with_mitres_is_made_coarser_and_not_refused),
        cmocka_unit_test(every_named_colour_is_found_and_no_other),
        cmocka_unit_test(colours_are_read_in_every_form),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
