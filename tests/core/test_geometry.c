// Geometries and their drawings against closed forms.
#include "core/shape/mass.h"
#include "support/failing_allocation.h"
#include "support/invariants.h"
#include "support/random_geometry.h"
#include "support/text.h"
#include "support/tokenize.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    const char *text;
    Form form;
    double area;
    int loops;
    int strings; // dots too
    double string_length;
} Known;

static const Known known[] = {
    {"box -4 2", FORM_BOX, 8, 1, 0, 0},
    {"box 4 0", FORM_HULL, 0, 0, 1, 4},
    {"box 0 0", FORM_HULL, 0, 0, 1, 0},
    {"circle -2", FORM_DISC, 4 * PI, 1, 0, 0},
    {"circle 0", FORM_DISC, 0, 0, 1, 0},
    {"ellipse 4 2", FORM_HULL, 2 * PI, 1, 0, 0},
    {"ellipse 4 4", FORM_HULL, 4 * PI, 1, 0, 0},
    {"ellipse 0 4", FORM_HULL, 0, 0, 1, 4},
    {"poly 1 3 4", FORM_HULL, 0, 0, 1, 0},
    {"poly 4 1 1 0 0 3 3 2 2", FORM_HULL, 0, 0, 1, 4.242640687},
    {"poly 7 0 0 0 1 0 2 0 2 2 0 1 0 0 0", FORM_HULL, 2, 1, 0, 0},
    {"line 2 -1 0 0 3 4", FORM_HULL, 10 + PI, 1, 0, 0},
    {"line 1 2 5 5", FORM_HULL, 4 * PI, 1, 0, 0},
    {"map 0 2 2 0 1 1 circle 1", FORM_DISC, 4 * PI, 1, 0, 0},
    {"map 2 0 1 -1 3 3 line 2 1 0 0 4 0", FORM_HULL, 16 + 2 * PI, 1, 0, 0},
    {"map 1 0 0 1 0 0 box 2 2", FORM_HULL, 4, 1, 0, 0},
    {"map 3 4 0 0 0 0 line 2 1 0 0 4 4", FORM_HULL, 0, 0, 1, 30},
    {"map 0 0 0 0 1 1 ellipse 4 2", FORM_HULL, 0, 0, 1, 0},
    // Outlines that are concave, cross, run twice round, or have no area.
    {"poly 4 0 0 4 0 1 1 0 4", FORM_OUTLINE, 4, 1, 0, 0},
    {"poly 4 0 0 2 2 2 0 0 2", FORM_OUTLINE, 2, 2, 0, 0},
    {"poly 6 0 0 2 0 0 2 0 0 2 0 0 2", FORM_OUTLINE, 2, 1, 0, 0},
    {"poly 10 0 0 3 0 3 3 0 3 0 0 1 1 1 2 2 2 2 1 1 1", FORM_OUTLINE, 8, 2, 0, 0},
    {"poly 6 0 0 2 0 5 0 2 0 2 2 0 2", FORM_OUTLINE, 4, 1, 0, 0},
    {"poly 4 0 0 3 0 3 4 3 0", FORM_OUTLINE, 0, 0, 1, 7},
    {"line 3 0 0 0 4 0 4 4", FORM_OUTLINE, 0, 0, 1, 8},
    {"line 3 0 1 1 1 1 1 1", FORM_OUTLINE, 0, 0, 1, 0},
    {"line 3 1 0 0 4 0 4 4", FORM_OUTLINE, 15 + 1.25 * PI, 1, 0, 0},
    {"line 3 1 0 0 4 0 1 0", FORM_OUTLINE, 8 + PI, 1, 0, 0},
    {"line 5 1 0 0 4 0 4 4 0 4 0 0", FORM_OUTLINE, 28 + PI, 2, 0, 0},
    // Composites.
    {"or 8 box 1 1 box 2 2 line 2 0 0 0 2.5 0 box 4 4 box 3 4 box 4 3 circle 2 box 4 4",
     FORM_OUTLINE, 16, 1, 1, 0.5},
    {"or 1 box 2 2", FORM_OUTLINE, 4, 1, 0, 0},
    {"or 2 box 2 4 box 4 2", FORM_OUTLINE, 12, 1, 0, 0},
    {"or 2 box 2 2 map -1 0 0 1 2 2 box 2 2", FORM_OUTLINE, 8, 2, 0, 0},
    {"and 3 box 2 4 box 4 2 box 6 1", FORM_OUTLINE, 2, 1, 0, 0},
    {"and 2 or 2 box 2 2 box 2 2 map 1 0 0 1 1 1 box 2 2", FORM_OUTLINE, 1, 1, 0, 0},
    {"and 2 circle 1 map 1 0 0 1 5e8 0 box 1e9 1e9", FORM_OUTLINE, PI / 2, 1, 0, 0},
    {"cut 2 circle 2 circle 1", FORM_OUTLINE, 3 * PI, 2, 0, 0},
    {"cut 3 box 4 4 box 2 2 box 2 2", FORM_OUTLINE, 12, 2, 0, 0},
    {"cut 2 box 6 6 cut 2 box 4 4 box 2 2", FORM_OUTLINE, 24, 3, 0, 0},
    {"cut 2 box 2 2 circle 1", FORM_OUTLINE, 4 - PI, 4, 0, 0},
    {"cut 2 ellipse 4 2 map 0 1 -1 0 0 0 ellipse 2 4", FORM_EMPTY, 0, 0, 0, 0},
    {"cut 2 circle 1 map 0.6 0.8 -0.8 0.6 0 0 circle 1", FORM_EMPTY, 0, 0, 0, 0},
    {"and 2 box 2 2 map 1 0 0 1 2 0 box 2 2", FORM_EMPTY, 0, 0, 0, 0},
    {"and 2 box 2 2 map 1 0 0 1 9 0 box 2 2", FORM_EMPTY, 0, 0, 0, 0},
    // Strings and dots last in a union, outside its area, and count for nothing in the others.
    {"or 4 box 2 2 line 2 0 -3 0 3 0 poly 1 5 5 circle 0", FORM_OUTLINE, 4, 1, 3, 4},
    {"or 3 box 2 2 line 2 0 -1 1 3 1 poly 1 1 0", FORM_OUTLINE, 4, 1, 1, 2},
    {"or 2 box 4 0 box 6 0", FORM_OUTLINE, 0, 0, 1, 6},
    {"or 2 circle 1e-7 map 1 0 0 1 9 0 box 1e-7 1e-7", FORM_OUTLINE, 0, 0, 2, 0},
    {"and 2 box 2 2 line 2 0 -3 0 3 0", FORM_EMPTY, 0, 0, 0, 0},
    {"cut 2 box 2 2 line 2 0 -3 0 3 0", FORM_OUTLINE, 4, 1, 0, 0},
    {"map 1 0 0 0 0 0 cut 2 box 4 4 box 2 2", FORM_OUTLINE, 0, 0, 1, 4},
    {"map 1 0 0 0 0 0 cut 2 box 4 1 box 1 2", FORM_OUTLINE, 0, 0, 2, 3},
    {"map 0 0 0 0 1 1 or 2 box 4 1 box 1 2", FORM_OUTLINE, 0, 0, 1, 0},
    {"map 1 0 0 0 0 0 cut 2 box 1 1 box 2 2", FORM_EMPTY, 0, 0, 0, 0},
    // Cracks and slivers, on either side of 1e-6 of the size.
    {"or 2 box 2 2 map 1 0 0 1 2.000003 0.5 box 2 2", FORM_OUTLINE, 8, 1, 0, 0},
    {"or 2 box 2 2 map 1 0 0 1 2.00001 0.5 box 2 2", FORM_OUTLINE, 8, 2, 0, 0},
    {"cut 2 box 2 2 map 1 0 0 1 0.000002 0 box 2 4", FORM_EMPTY, 0, 0, 0, 0},
    {"cut 2 box 2 2 map 1 0 0 1 0.00001 0 box 2 4", FORM_OUTLINE, 2e-5, 1, 0, 0},
};

static void expect_near(double actual, double expected, double slack, const char *text) {
    if (!(fabs(actual - expected) <= slack)) {
        fail_msg("%.12g is not %.12g, for %.900s", actual, expected, text);
    }
}

// Builds and draws, checking all that the headers promise.
static Geometry *build_soundly(const char *text, int segments, Tessellation *drawing) {
    Geometry *geometry = geometry_from_text(text);
    Problem problem;
    assert_true(tessellation_build(drawing, geometry, segments, true, &problem));
    const char *fault = geometry_fault(geometry);
    if (fault || tessellation_fault(drawing)) {
        fail_msg("%s, for %.900s", fault ? fault : tessellation_fault(drawing), text);
    }
    return geometry;
}

static void expect_known(Known expected, const char *text, double scale) {
    Tessellation drawing = {0};
    Geometry *geometry = build_soundly(text, 768, &drawing);
    double slack = 1e-5 * geometry->size * geometry->size / scale / scale;
    int loops = 0;
    for (size_t index = 0; index < drawing.contours.count; index++) {
        loops += drawing.contours.items[index].is_loop;
    }
    expect_near(geometry->form, expected.form, 0, text);
    expect_near(geometry_area(geometry) / scale / scale, expected.area, slack, text);
    expect_near(tessellation_area(&drawing) / scale / scale, expected.area, slack, text);
    expect_near(loops, expected.loops, 0, text);
    expect_near((int)drawing.contours.count - loops, expected.strings, 0, text);
    expect_near(tessellation_length(&drawing, false) / scale, expected.string_length, 1e-6, text);
    tessellation_free(&drawing);
    geometry_release(geometry);
}

static void known_shapes_come_out_right(void **state) {
    (void)state;
    for (size_t index = 0; index < COUNT_OF(known); index++) {
        expect_known(known[index], known[index].text, 1);
    }
}

static void nothing_depends_on_scale(void **state) {
    (void)state;
    const double scales[] = {1e-30, 0.001, 100000};
    for (size_t index = 0; index < COUNT_OF(known) * COUNT_OF(scales); index++) {
        Known expected = known[index / COUNT_OF(scales)];
        double scale = scales[index % COUNT_OF(scales)];
        Text text = {0};
        text_add(&text, "map %g 0 0 %g 0 0 %s", scale, scale, expected.text);
        expected.form = expected.form == FORM_BOX ? FORM_HULL : expected.form;
        if (!strstr(expected.text, "1e9")) {
            expect_known(expected, text.items, scale);
        }
        ARRAY_FREE(&text);
    }
}

static void centroids_follow_area_then_strings_then_dots(void **state) {
    (void)state;
    static const struct {
        const char *text;
        Vector centroid;
    } cases[] = {
        {"poly 3 0 0 3 0 0 6", {1, 2}},
        {"line 2 1 2 2 4 6", {3, 4}},
        {"and 2 circle 3 map 1 0 0 1 4 0 box 8 8", {4 / PI, 0}},
        {"or 2 box 2 2 line 2 0 0 0 9 0", {0, 0}},
        {"or 2 line 3 0 0 0 4 0 4 4 poly 1 9 9", {3, 1}},
        {"or 3 poly 1 0 0 poly 1 3 0 poly 1 0 6", {1, 2}},
        {"map 1 0 0 1 9e8 9e8 poly 4 0 0 4 0 1 1 0 4", {9e8 + 1, 9e8 + 1}},
        {"cut 2 box 1 1 box 2 2", {0, 0}},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Geometry *geometry = geometry_from_text(cases[index].text);
        Vector miss = vector_subtract(geometry_centroid(geometry), cases[index].centroid);
        expect_near(vector_length(miss), 0, 2e-5, cases[index].text);
        geometry_release(geometry);
    }
}

static void the_error_covers_the_true_curve(void **state) {
    (void)state;
    Geometry *ring = geometry_from_text("cut 2 circle 100 circle 7");
    assert_true(ring->error < 3.1e-6 * ring->size);
    for (uint32_t index = 0; index < geometry_outline(ring)->edge_count; index++) {
        Edge edge = geometry_outline(ring)->edges[index];
        double radius = vector_length(vector_midpoint(edge.from, edge.to));
        expect_near(radius, radius > 50 ? 100 : 7, ring->error, "a ring");
    }
    geometry_release(ring);
}

static void drawings_have_the_segments_asked_for(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t points;
        size_t triangles;
    } cases[] = {{"circle 5", 12, 10},
                 {"ellipse 5 3", 12, 10},
                 {"line 2 1 0 0 4 0", 14, 12},
                 {"cut 2 circle 9 circle 1", 24, 24},
                 {"or 2 box 2 4 box 4 2", 12, 10},
                 {"poly 1 0 0", 1, 0}};
    Tessellation drawing = {0};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        geometry_release(build_soundly(cases[index].text, 12, &drawing));
        assert_int_equal(drawing.points.count, cases[index].points);
        assert_int_equal(drawing.triangles.count, 3 * cases[index].triangles);
    }
    // With four segments nothing of this would be left.
    geometry_release(build_soundly("cut 2 circle 1 poly 4 1 0 0 1 -1 0 0 -1", 4, &drawing));
    expect_near(tessellation_area(&drawing), PI - 2, 1e-4, "four slices");
    tessellation_free(&drawing);
}

enum { MAP_SIDE = 4, BORDER_POINTS = 12 };

// Point `step` of a winding border that starts at a corner of the map's grid.
static Vector border_point(uint64_t seed, int column, int row, bool is_upright, int step) {
    Random random = {seed * 100000 + (uint64_t)(column * 9 + row) * 100 + is_upright * 50 + step};
    bool is_coast = (is_upright ? column : row) % MAP_SIDE == 0;
    double along = (double)step / BORDER_POINTS;
    double aside = is_coast ? 0 : along * (1 - along) * random_between(&random, -0.8, 0.8);
    return is_upright ? (Vector){column + aside, row + along}
                      : (Vector){column + along, row + aside};
}

static Vector country_point(uint64_t seed, int column, int row, int place) {
    int side = place / BORDER_POINTS % 4;
    int step = place % BORDER_POINTS;
    return border_point(seed, column + (side == 1), row + (side == 2), side % 2,
                        side < 2 ? step : BORDER_POINTS - step);
}

// Each country has its own origin and its own extra points, so once rounded to single floats its
// borders are not quite its neighbours'.
static void add_country(Text *text, Random *random, uint64_t seed, int index, Rotation turn) {
    int column = index % MAP_SIDE;
    int row = index / MAP_SIDE;
    Vector origin = rotation_apply(turn, country_point(seed, column, row, 0));
    text_add(text, "map 1 0 0 1 %.9g %.9g poly %d ", (float)origin.x, (float)origin.y,
             8 * BORDER_POINTS);
    for (int place = 0; place < 8 * BORDER_POINTS; place++) {
        Vector from = country_point(seed, column, row, place / 2);
        Vector along = vector_subtract(country_point(seed, column, row, place / 2 + 1), from);
        Vector point = vector_add_scaled(from, along, place % 2 * random_between(random, 0, 1));
        point = vector_subtract(rotation_apply(turn, point), origin);
        text_add_pair(text, (float)point.x, (float)point.y);
    }
}

static void countries_unite_without_cracks(void **state) {
    (void)state;
    const double scales[] = {0.001, 1, 37, 100000};
    Random random = {3};
    for (uint64_t seed = 0; seed < 12; seed++) {
        double scale = scales[seed % COUNT_OF(scales)];
        Rotation turn = rotation_from_degrees(seed < 4 ? 0 : random_between(&random, 0, 90));
        turn = (Rotation){turn.cosine * scale, turn.sine * scale};
        Text text = {0};
        text_add(&text, "or %d ", MAP_SIDE * MAP_SIDE);
        for (int index = 0; index < MAP_SIDE * MAP_SIDE; index++) {
            add_country(&text, &random, seed, index, turn);
        }
        expect_known((Known){NULL, FORM_OUTLINE, MAP_SIDE * MAP_SIDE, 1, 0, 0}, text.items, scale);
        ARRAY_FREE(&text);
    }
}

// The outlines of these boxes cross 160,000 times, which is far past the limit on edges.
static void a_heap_of_parts_is_united_and_cut_away(void **state) {
    (void)state;
    enum { COUNT = 400, SIDE = 1000 };
    double area = SIDE * SIDE + (COUNT - 1) * (2 * SIDE - 1);
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        Text text = {0};
        text_add(&text, is_cut ? "cut %d box 2000 2000 " : "or %d ", COUNT + is_cut);
        for (int index = 0; index < COUNT; index++) {
            int place = index * 7 % COUNT;
            text_add(&text, "map 1 0 0 1 %d %d box %d %d ", place, place, SIDE, SIDE);
        }
        Known expected = {NULL, FORM_OUTLINE, is_cut ? 2000 * 2000 - area : area, 1 + is_cut, 0, 0};
        expect_known(expected, text.items, 1);
        ARRAY_FREE(&text);
    }
}

static void the_largest_star_is_built(void **state) {
    (void)state;
    enum { COUNT = 16384 };
    Text text = {0};
    text_add(&text, "poly %d ", COUNT);
    for (int index = 0; index < COUNT; index++) {
        Rotation turn = rotation_from_degrees(360.0 * index / COUNT);
        double radius = index % 2 ? 5 : 100;
        text_add_pair(&text, radius * turn.cosine, radius * turn.sine);
    }
    double area = COUNT * 250 * sin(2 * PI / COUNT);
    expect_known((Known){NULL, FORM_OUTLINE, area, 1, 0, 0}, text.items, 1);
    ARRAY_FREE(&text);
}

// Every edge crosses most of the others, within a few welding distances of one spot.
static void knots_of_crossings_come_loose(void **state) {
    (void)state;
    Random random = {4};
    Tessellation drawing = {0};
    for (int round = 0; round < 40; round++) {
        Text text = {0};
        text_add(&text, "or 2 box 1000 1 map 1 0 0 1 0 9 poly 30 ");
        for (int index = 0; index < 60; index++) {
            text_add(&text, "%.17g ", random_between(&random, 0, 0.001 * (round + 2)));
        }
        Geometry *geometry = build_soundly(text.items, 64, &drawing);
        expect_near(geometry_area(geometry), 1000, 0.002, text.items);
        geometry_release(geometry);
        ARRAY_FREE(&text);
    }
    tessellation_free(&drawing);
}

static void geometries_are_shared_and_recognised(void **state) {
    (void)state;
    TokenList same = tokenize("box 2 3");
    TokenList other = tokenize("ellipse 2 3");
    Problem problem;
    size_t before = allocation_count();
    Geometry *box = geometry_build(same.tokens, same.count, &problem);
    assert_int_equal(allocation_count() - before, 1);
    assert_true(geometry_matches(box, same.tokens, same.count));
    assert_false(geometry_matches(box, same.tokens, 2));
    assert_false(geometry_matches(box, other.tokens, other.count));
    same.tokens[2].number = 4;
    assert_false(geometry_matches(box, same.tokens, same.count));
    token_list_free(&same);
    token_list_free(&other);
    geometry_release(geometry_retain(box));
    assert_string_equal(GEOMETRY_TOKENS(box)->word, "box");
    geometry_release(box);
}

static void fail_each_allocation(const char *text) {
    TokenList token_list = tokenize(text);
    ptrdiff_t live = allocation_live_count();
    for (size_t nth = 0, failed = 1; failed; nth++) {
        Problem problem;
        Tessellation drawing = {0};
        allocation_fail_at(nth);
        Geometry *geometry = geometry_build(token_list.tokens, token_list.count, &problem);
        bool done = geometry && tessellation_build(&drawing, geometry, 8, true, &problem);
        failed = allocation_stop_failing();
        assert_int_equal(done, !failed);
        if (failed) {
            assert_string_equal(problem.text, "out of memory");
            assert_int_equal(drawing.points.count + drawing.triangles.count, 0);
        }
        tessellation_free(&drawing);
        geometry_release(geometry);
        assert_int_equal(allocation_live_count(), live);
    }
    token_list_free(&token_list);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const char *const texts[] = {
        "box 1 2",
        "line 2 1 0 0 1 1",
        "map 2 0 0 1 0 0 line 2 1 0 0 1 1",
        "map 2 0 0 1 0 0 poly 3 0 0 1 0 0 1",
        "and 2 or 2 box 2 4 box 4 2 poly 4 -9 -9 9 9 9 -9 -9 9",
        "or 7 box 4 4 box 3 4 box 4 3 box 4 4 box 1 5 box 3 3 box 4 4",
        "or 4 circle 0.01 circle 0 box 99 0 poly 4 0 0 3 0 3 4 3 0",
        "or 2 line 2 0 0 0 9 9 map 1 0 0 0 0 0 cut 2 box 4 1 box 1 2",
        "or 2 poly 1 2e4 0 line 15 5 0 0 1 1 2 0 3 1 4 0 5 1 6 0 7 1 8 0 9 1 8 2 7 3 6 2 5 3 4 2",
    };
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        fail_each_allocation(texts[index]);
    }
}

static void random_geometry_is_sound_however_coarsely_drawn(void **state) {
    (void)state;
    Random random = {9};
    Tessellation drawing = {0};
    for (int round = 0; round < 100; round++) {
        GeometryStyle style = {.scale = 0.1, .depth = 3, .on_lattice = round % 2};
        char *text = random_geometry(&random, style);
        Geometry *geometry = build_soundly(text, 3 + round % 20, &drawing);
        assert_int_equal(drawing.points.count == 0, geometry->form == FORM_EMPTY);
        geometry_release(geometry);
        free(text);
    }
    tessellation_free(&drawing);
}

static void an_upright_ellipse_is_flattened_only_when_read_and_within_its_bounds(void **state) {
    (void)state;
    static const Token tokens[] = {{"ellipse", 0}, {NULL, 80}, {NULL, 30}};
    Problem problem;
    Geometry *ellipse = geometry_build(tokens, COUNT_OF(tokens), &problem);
    assert_true(ellipse->awaits_flattening);
    expect_near(ellipse->bounds.high.x, 40, 0, "ellipse 80 30");
    expect_near(ellipse->bounds.low.y, -15, 0, "ellipse 80 30");
    expect_near(ellipse->bounding_radius, 40, 0, "ellipse 80 30");
    expect_near(geometry_outline(ellipse)->nodes->bounds.high.x, 40, 0, "ellipse 80 30");
    for (uint32_t index = 0; index < ellipse->point_count; index++) {
        Vector point = geometry_points(ellipse)[index];
        expect_near(vector_length((Vector){point.x / 40, point.y / 15}), 1, 1e-12, "ellipse 80 30");
    }
    geometry_release(ellipse);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upright_ellipse_is_flattened_only_when_read_and_within_its_bounds),
        cmocka_unit_test(known_shapes_come_out_right),
        cmocka_unit_test(nothing_depends_on_scale),
        cmocka_unit_test(centroids_follow_area_then_strings_then_dots),
        cmocka_unit_test(the_error_covers_the_true_curve),
        cmocka_unit_test(drawings_have_the_segments_asked_for),
        cmocka_unit_test(countries_unite_without_cracks),
        cmocka_unit_test(a_heap_of_parts_is_united_and_cut_away),
        cmocka_unit_test(the_largest_star_is_built),
        cmocka_unit_test(knots_of_crossings_come_loose),
        cmocka_unit_test(geometries_are_shared_and_recognised),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(random_geometry_is_sound_however_coarsely_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
