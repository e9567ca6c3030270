// The editor: its handles on posed bodies, random drags with undo, and failing allocations.
#include "core/base/random.h"
#include "core/edit/editor.h"
#include "core/shape/grammar.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/text.h"
#include "support/tokenize.h"

#define RADIUS 4.0
#define RING "loops 1 2 4 -50 -50 50 -50 50 50 -50 50 3 -20 -20 20 -20 0 20"
#define STROKED "or 2 poly 4 0 0 80 0 80 60 0 60 line 5 2 0 0 80 0 80 60 0 60 0 0"

static const char ZONE[] = "zone";
static const BodyKey KEY = {ZONE, 0};
static const char *const SAMPLES[] = {
    "box 80 60",
    "circle 30",
    "ellipse 80 40",
    "line 3 0 0 0 60 0 60 60",
    RING,
    STROKED,
    "map -2 0 0.5 1 7 3 poly 4 0 0 40 0 40 60 0 60",
    "and 2 poly 3 -60 -60 90 0 -60 60 box 80 80",
};

static Editor *open_editor(const char *text, Pose pose) {
    Editor *editor = calloc(1, sizeof *editor);
    Problem problem;
    editor->settings = (EditSettings){.world = world_create(0, NULL, NULL), .radius = RADIUS};
    Shape shape = {KEY, geometry_from_text(text), pose};
    assert_true(world_set_shape(editor->settings.world, shape, 0, &problem));
    geometry_release(shape.geometry);
    editor->selection = (Selection){.has_body = true, .key = KEY};
    return editor;
}

static void close_editor(Editor *editor) {
    editor_free(editor);
    world_destroy(editor->settings.world);
    free(editor);
}

static Shape shape_of(const Editor *editor) {
    BodyState body;
    assert_true(world_find(editor->settings.world, KEY, &body));
    return body.shape;
}

static void drag(Editor *editor, Vector from, Vector to) {
    Problem problem;
    assert_true(editor_press(editor, from, &problem));
    assert_true(editor_drag(editor, vector_midpoint(from, to), &problem));
    assert_true(editor_drag(editor, to, &problem));
    editor_release(editor);
}

static void delete_at(Editor *editor, Vector point) {
    Problem problem;
    drag(editor, point, point);
    assert_true(editor_delete(editor, &problem));
}

static void expect_geometry(const Editor *editor, const char *text) {
    TokenList expected = tokenize(text);
    const Geometry *geometry = shape_of(editor).geometry;
    const Token *tokens = GEOMETRY_TOKENS(geometry);
    assert_int_equal(geometry->token_count, expected.count);
    for (size_t i = 0; i < expected.count; i++) {
        assert_string_equal(tokens[i].word ? tokens[i].word : "",
                            expected.tokens[i].word ? expected.tokens[i].word : "");
        assert_near(tokens[i].number, expected.tokens[i].number, 1e-9);
    }
    token_list_free(&expected);
}

static void expect_pose(const Editor *editor, double x, double y, double angle) {
    Pose pose = shape_of(editor).pose;
    assert_near(pose.position.x, x, 1e-9);
    assert_near(pose.position.y, y, 1e-9);
    assert_near(pose.angle, angle, 1e-9);
}

TEST(a_turned_box_is_sized_along_its_own_axes_from_the_opposite_corner) {
    Editor *editor = open_editor("box 80 60", (Pose){{100, 100}, 90});
    drag(editor, (Vector){70, 140}, (Vector){60, 160});
    expect_geometry(editor, "box 100 70");
    expect_pose(editor, 95, 110, 90);
    drag(editor, (Vector){95, 160}, (Vector){0, -500});
    expect_geometry(editor, "box 4 70");
    close_editor(editor);
}

TEST(a_circle_stays_one_and_a_line_keeps_its_thickness) {
    Editor *editor = open_editor("circle 30", (Pose){0});
    drag(editor, (Vector){30, 0}, (Vector){50, 9});
    expect_geometry(editor, "circle 40");
    expect_pose(editor, 10, 0, 0);
    close_editor(editor);
    editor = open_editor("line 2 3 0 0 100 0", (Pose){0});
    drag(editor, (Vector){111, 0}, (Vector){161, 0});
    expect_geometry(editor, "line 2 3 0 0 150 0");
    close_editor(editor);
}

TEST(a_composite_gets_one_map_however_often_it_is_sized) {
    Editor *editor = open_editor("cut 2 box 80 80 circle 20", (Pose){0});
    drag(editor, (Vector){40, 0}, (Vector){120, 0});
    drag(editor, (Vector){40, 40}, (Vector){40, 200});
    expect_geometry(editor, "map 2 0 0 3 0 0 cut 2 box 80 80 circle 20");
    close_editor(editor);
}

TEST(a_body_turns_about_its_middle_by_any_angle) {
    for (int degrees = -170; degrees <= 180; degrees += 35) {
        Editor *editor = open_editor("poly 4 60 70 140 70 140 130 60 130", (Pose){0});
        double radians = degrees * RADIANS_PER_DEGREE;
        drag(editor, (Vector){100, 48}, (Vector){100 + 70 * sin(radians), 100 - 70 * cos(radians)});
        Pose pose = shape_of(editor).pose;
        Vector middle = transform_apply(transform_from_pose(pose), (Vector){100, 100});
        assert_near(remainder(pose.angle - degrees, 360), 0, 1e-9);
        assert_near(hypot(middle.x - 100, middle.y - 100), 0, 1e-9);
        close_editor(editor);
    }
}

TEST(a_point_follows_the_pointer_through_a_mirror_and_a_turn) {
    Editor *editor = open_editor("map -2 0 0 3 0 0 poly 3 0 0 40 0 0 30", (Pose){{10, 0}, 90});
    drag(editor, (Vector){10, -80}, (Vector){-20, -100});
    expect_geometry(editor, "map -2 0 0 3 0 0 poly 3 0 0 50 10 0 30");
    close_editor(editor);
}

TEST(a_fill_and_its_closed_stroke_gain_move_and_lose_points_together) {
    Editor *editor = open_editor(STROKED, (Pose){0});
    drag(editor, (Vector){0, 30}, (Vector){-20, 30});
    drag(editor, (Vector){0, 0}, (Vector){5, 5});
    expect_geometry(editor, "or 2 poly 5 5 5 80 0 80 60 0 60 -20 30 "
                            "line 6 2 5 5 80 0 80 60 0 60 -20 30 5 5");
    delete_at(editor, (Vector){5, 5});
    expect_geometry(editor,
                    "or 2 poly 4 80 0 80 60 0 60 -20 30 line 5 2 80 0 80 60 0 60 -20 30 80 0");
    close_editor(editor);
}

TEST(a_hole_is_reshaped_and_goes_with_its_third_point) {
    Editor *editor = open_editor(RING, (Pose){0});
    Problem problem;
    drag(editor, (Vector){0, 20}, (Vector){10, 30});
    expect_geometry(editor, "loops 1 2 4 -50 -50 50 -50 50 50 -50 50 3 -20 -20 20 -20 10 30");
    delete_at(editor, (Vector){10, 30});
    delete_at(editor, (Vector){50, 50});
    drag(editor, (Vector){50, -50}, (Vector){50, -50});
    assert_false(editor_delete(editor, &problem));
    expect_geometry(editor, "loops 1 1 3 -50 -50 50 -50 -50 50");
    close_editor(editor);
}

static Editor *open_curve(int count, double radius) {
    Text text = {0};
    text_add(&text, "poly %d ", count);
    for (int i = 0; i < count; i++) {
        text_add_pair(&text, radius * cos(2 * PI * i / count), radius * sin(2 * PI * i / count));
    }
    Editor *editor = open_editor(text.items, (Pose){0});
    ARRAY_FREE(&text);
    return editor;
}

TEST(a_dense_curve_bulges_smoothly_and_its_far_side_stays) {
    Editor *editor = open_curve(300, 100);
    drag(editor, (Vector){100, 0}, (Vector){120, 0});
    const Token *tokens = GEOMETRY_TOKENS(shape_of(editor).geometry);
    Part poly = part_read(tokens);
    double last = 20;
    assert_near(part_point(&poly, 0).x, 120, 1e-9);
    for (size_t i = 1; i <= 150; i++) {
        double moved = part_point(&poly, i).x - 100 * cos(2 * PI * (double)i / 300);
        assert_near(part_point(&poly, 300 - i).x, part_point(&poly, i).x, 1e-9);
        assert_true(moved <= last && moved > last - 2.5 && (i < 15 || moved == 0));
        last = moved;
    }
    close_editor(editor);
}

TEST(the_history_is_bounded_in_edits_and_in_bytes) {
    Problem problem;
    Editor *editor = open_editor("box 80 60", (Pose){0});
    for (int i = 0; i < HISTORY_EDITS + 10; i++) {
        assert_true(editor_nudge(editor, (Vector){1, 0}, &problem));
    }
    for (int i = 0; i < HISTORY_EDITS + 10; i++) {
        assert_true(editor_undo(editor, &problem));
    }
    expect_pose(editor, 10, 0, 0);
    close_editor(editor);
    editor = open_curve(8000, 100);
    for (int i = 0; i < HISTORY_EDITS; i++) {
        assert_true(editor_nudge(editor, (Vector){1, 0}, &problem));
    }
    assert_in_range(editor->history.count, 8, HISTORY_BYTES / (16000 * sizeof(Token)));
    close_editor(editor);
}

// Returns the place of the nth handle that can be dragged, counting round and round.
static Vector handle_place(Editor *editor, size_t nth) {
    Handles handles = {0};
    assert_true(editor_list_handles(editor, &handles));
    size_t guides = 0;
    while (handles.items[guides].kind == HANDLE_GUIDE) {
        guides++;
    }
    Vector place = handles.items[guides + nth % (handles.count - guides)].place.from;
    ARRAY_FREE(&handles);
    return place;
}

static bool is_same(const Editor *editor, Shape shape) {
    Shape now = shape_of(editor);
    return geometry_equal(now.geometry, shape.geometry) && pose_equal(now.pose, shape.pose);
}

static Shape retained_shape(const Editor *editor) {
    Shape shape = shape_of(editor);
    geometry_retain(shape.geometry);
    return shape;
}

TEST(any_drags_are_undone_and_redone_exactly) {
    enum { DRAGS = 25 };
    Random random = {14};
    Problem problem;
    for (size_t i = 0; i < 3 * COUNT_OF(SAMPLES); i++) {
        Pose pose = {{30, -20}, random_between(&random, -180, 180)};
        Editor *editor = open_editor(SAMPLES[i % COUNT_OF(SAMPLES)], pose);
        Shape first = retained_shape(editor);
        for (int step = 0; step < DRAGS; step++) {
            Vector from = handle_place(editor, random_below(&random, 1000));
            Vector shift = {random_between(&random, -40, 40), random_between(&random, -40, 40)};
            drag(editor, from, vector_add(from, shift));
        }
        Shape last = retained_shape(editor);
        assert_false(is_same(editor, first));
        for (int step = 0; step < 2 * DRAGS; step++) {
            assert_true((step < DRAGS ? editor_undo : editor_redo)(editor, &problem));
            assert_true(step != DRAGS - 1 || is_same(editor, first));
        }
        assert_true(is_same(editor, last));
        geometry_release(first.geometry);
        geometry_release(last.geometry);
        close_editor(editor);
    }
}

// Returns false once the drag needs no more allocations than `successes`.
static bool drag_while_failing(const char *text, size_t handle, size_t successes) {
    Problem problem;
    Editor *editor = open_editor(text, (Pose){0});
    Shape before = retained_shape(editor);
    Vector from = handle_place(editor, handle);
    layout_free(&editor->layout);
    allocation_fail_at(successes);
    bool done = editor_press(editor, from, &problem) &&
                editor_drag(editor, vector_add(from, (Vector){9, 7}), &problem);
    editor_release(editor);
    bool failed = allocation_stop_failing();
    assert_true(done || failed);
    assert_int_equal(is_same(editor, before), !done);
    assert_int_equal(editor->news.has_changed, done);
    geometry_release(before.geometry);
    close_editor(editor);
    return failed;
}

TEST(a_drag_without_memory_changes_nothing) {
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        // These are a size handle, the turn handle and, where there are any, a midpoint and a
        // point.
        static const size_t HANDLES[] = {1, 8, 9, 17};
        for (size_t j = 0; j < COUNT_OF(HANDLES); j++) {
            size_t successes = 0;
            while (drag_while_failing(SAMPLES[i], HANDLES[j], successes)) {
                successes++;
            }
        }
    }
}

TEST(a_body_that_is_replaced_during_a_drag_is_left_alone) {
    Editor *editor = open_editor("box 80 60", (Pose){0});
    Shape other = {KEY, geometry_from_text("circle 5"), {{1, 2}, 0}};
    Problem problem;
    assert_true(editor_press(editor, (Vector){40, 30}, &problem));
    assert_true(editor_drag(editor, (Vector){50, 50}, &problem));
    world_remove(editor->settings.world, KEY, 0);
    assert_true(world_set_shape(editor->settings.world, other, 0, &problem));
    assert_true(editor_drag(editor, (Vector){60, 60}, &problem));
    editor_release(editor);
    assert_true(is_same(editor, other) && !editor->news.has_changed);
    geometry_release(other.geometry);
    close_editor(editor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_box_is_sized_along_its_own_axes_from_the_opposite_corner),
        cmocka_unit_test(a_circle_stays_one_and_a_line_keeps_its_thickness),
        cmocka_unit_test(a_composite_gets_one_map_however_often_it_is_sized),
        cmocka_unit_test(a_body_turns_about_its_middle_by_any_angle),
        cmocka_unit_test(a_point_follows_the_pointer_through_a_mirror_and_a_turn),
        cmocka_unit_test(a_fill_and_its_closed_stroke_gain_move_and_lose_points_together),
        cmocka_unit_test(a_hole_is_reshaped_and_goes_with_its_third_point),
        cmocka_unit_test(a_dense_curve_bulges_smoothly_and_its_far_side_stays),
        cmocka_unit_test(the_history_is_bounded_in_edits_and_in_bytes),
        cmocka_unit_test(any_drags_are_undone_and_redone_exactly),
        cmocka_unit_test(a_drag_without_memory_changes_nothing),
        cmocka_unit_test(a_body_that_is_replaced_during_a_drag_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
