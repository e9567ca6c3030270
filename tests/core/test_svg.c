// The SVG reader's arithmetic against libc and closed forms, and its use of memory.
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/random.h"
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
        assert_near(middle.y, middle.x * middle.x, 0.05);
    }
    svg_drawing_free(&drawing);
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

static size_t load_features(char *bytes, size_t room) {
    FILE *file = fopen("tests/fuzz/corpus/svg/features.svg", "rb");
    assert_non_null(file);
    size_t length = fread(bytes, 1, room, file);
    (void)fclose(file);
    return length;
}

TEST(every_allocation_may_fail) {
    char bytes[2048];
    size_t length = load_features(bytes, sizeof bytes);
    ptrdiff_t blocks = allocation_live_count();
    bool has_failed = true;
    for (size_t successes = 0; has_failed; successes++) {
        SvgDrawing drawing = {0};
        Problem problem;
        allocation_fail_at(successes);
        bool done = svg_text_read(bytes, length, (SvgOptions){0}, &drawing, &problem);
        has_failed = allocation_stop_failing();
        assert_true(done ? drawing.shapes.count == 3 : has_failed);
        assert_true(done || strstr(problem.text, "out of memory"));
        svg_drawing_free(&drawing);
        assert_int_equal(allocation_live_count(), blocks);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(numbers_may_run_together),
        cmocka_unit_test(a_turned_rectangle_keeps_its_angle),
        cmocka_unit_test(arcs_stay_within_the_tolerance_at_any_scale),
        cmocka_unit_test(a_parabola_stays_within_the_tolerance),
        cmocka_unit_test(colours_are_read_in_every_form),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
