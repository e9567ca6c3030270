// The point of an overlap and the crossings of a segment, for every kind of geometry, against GEOS.
#include "core/narrow_phase/arc_length.h"
#include "core/narrow_phase/pair.h"
#include "core/support/pair_checks.h"
#include "core/support/random_geometry.h"
#include "core/support/tokenize.h"
#include "core/world/cross_query.h"
#include "support/geos_shape.h"

static const char *const KINDS[] = {
    "circle 0",
    "circle 1",
    "circle 4",
    "box 8 0.3",
    "box 5 6",
    "ellipse 9 2",
    "poly 3 -4 -1 4 0 -3 2",
    "poly 5 -4 -4 4 -3 1 0 4 4 -4 3",
    "line 2 0 -5 0 5 0",
    "line 2 0.4 -4 -1 4 1",
    "line 4 0 -5 -2 -1 3 1 -3 5 2",
    "line 3 0.5 -4 -2 0 2 4 -2",
    "or 2 map 1 0 0 1 -3 0 box 2 2 line 2 0 0 -3 4 3",
    "and 2 box 6 6 map 1 0 0.5 1 2 0 box 5 5",
    "cut 2 box 8 8 box 7 7",
    "map 1 0.3 -0.8 0.4 1 0 box 4 5",
};

// A geometry as the core and GEOS each build it.
typedef struct {
    Geometry *own;
    GEOSGeometry *reference;
} BuiltTwice;

static BuiltTwice build(const char *text) {
    return (BuiltTwice){geometry_from_text(text), geos_from_text(text)};
}

static void release(BuiltTwice built) {
    geometry_release(built.own);
    GEOSGeom_destroy(built.reference);
}

static double distance_to(const GEOSGeometry *shape, Pose pose, Vector point) {
    Vector local = transform_undo(transform_from_pose(pose), point);
    GEOSGeometry *probe = geos_path(&local, 1, false);
    double distance = 0;
    assert_true(GEOSDistance(shape, probe, &distance));
    GEOSGeom_destroy(probe);
    return distance;
}

static ContactPoint corrected(PosedShape a, PosedShape b, const Torus *torus) {
    ContactPoint touch = posed_pair_measure(a, b, torus);
    overlap_point_correct(posed_shape_placed(a), posed_shape_placed(b), torus, &touch);
    return touch;
}

static Pose random_pose(Random *random, double scale, bool on_lattice) {
    double numbers[3];
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        double number = random_between(random, -3, 3);
        numbers[index] = on_lattice ? nearest_whole(number) : number;
    }
    return (Pose){{numbers[0] * scale, numbers[1] * scale}, numbers[2] * 90};
}

// Returns whether the shapes overlap.
static bool check_point(BuiltTwice first, Pose pose_a, BuiltTwice second, Pose pose_b) {
    PosedShape a = {first.own, pose_a};
    PosedShape b = {second.own, pose_b};
    ContactPoint measured = posed_pair_measure(a, b, PLANE);
    ContactPoint touch = corrected(a, b, PLANE);
    bool is_moved = !vector_equal(touch.point, measured.point);
    if (measured.gap > posed_pair_tolerance(a, b)) {
        CHECK(!is_moved);
        return false;
    }
    double allowance = 3e-5 * posed_pair_size(a, b) + 1e-12;
    CHECK_NEAR(distance_to(first.reference, pose_a, touch.point), 0, allowance);
    CHECK_NEAR(distance_to(second.reference, pose_b, touch.point), 0, allowance);
    CHECK(!is_moved || distance_to(first.reference, pose_a, measured.point) > 0 ||
          distance_to(second.reference, pose_b, measured.point) > 0);
    CHECK_VECTOR(touch.arm_b, vector_subtract(touch.point, pose_b.position), allowance);
    CHECK_VECTOR(corrected(b, a, PLANE).point, touch.point, allowance);
    return true;
}

TEST(the_point_lies_in_both_for_every_pair_of_kinds) {
    Random random = {1};
    BuiltTwice built[COUNT_OF(KINDS)];
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        built[kind] = build(KINDS[kind]);
    }
    for (size_t a = 0; a < COUNT_OF(KINDS); a++) {
        for (size_t b = a; b < COUNT_OF(KINDS); b++) {
            int overlaps = 0;
            for (int round = 0; round < test_rounds(24); round++) {
                Pose pose_a = random_pose(&random, 1, round % 3 == 0);
                Pose pose_b = random_pose(&random, 1, round % 3 == 0);
                overlaps += check_point(built[a], pose_a, built[b], pose_b);
            }
            // A point or a small disc seldom meets a thin shape by chance.
            assert_true(overlaps > 0 || a <= 1);
        }
    }
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        release(built[kind]);
    }
}

static void check_style(uint64_t seed, int rounds, GeometryStyle style) {
    Random random = {seed};
    int overlaps = 0;
    for (int round = 0; round < test_rounds(rounds); round++) {
        BuiltTwice built[2];
        Pose poses[2];
        for (int side = 0; side < 2; side++) {
            char *text = random_geometry(&random, style);
            built[side] = build(text);
            poses[side] = random_pose(&random, style.scale, style.on_lattice);
            free(text);
        }
        overlaps += check_point(built[0], poses[0], built[1], poses[1]);
        release(built[0]);
        release(built[1]);
    }
    assert_true(overlaps > rounds / 10);
}

TEST(the_point_lies_in_both_for_random_geometry) {
    check_style(2, 300, (GeometryStyle){.scale = 100000, .is_straight = true});
    check_style(3, 300, (GeometryStyle){.scale = 1, .on_lattice = true, .is_straight = true});
    check_style(4, 100,
                (GeometryStyle){.scale = 0.001, .depth = 2, .is_straight = true, .is_solid = true});
    check_style(5, 30, (GeometryStyle){.scale = 1});
}

// Every string follows y = 0.8 x. The point may wander only within the overlap.
TEST(the_point_follows_a_playhead_along_a_string) {
    const char *const strings[] = {"0 0 0 line 2 0 -100 -80 100 80",
                                   "0 0 0 line 2 1 -100 -80 100 80",
                                   "0 0 0 line 5 0 -100 -80 -20 -16 30 24 100 80 100 200"};
    const char *const playheads[] = {"0 0 0 line 2 0 0 -150 0 150", "0 0 0 box 6 300",
                                     "0 0 0 line 2 3 0 -150 0 150"};
    for (size_t pair = 0; pair < COUNT_OF(strings) * COUNT_OF(playheads); pair++) {
        PosedShape a = posed_shape_from_text(strings[pair / COUNT_OF(playheads)]);
        PosedShape b = posed_shape_from_text(playheads[pair % COUNT_OF(playheads)]);
        for (int step = -300; step <= 300; step++) {
            double x = step * 0.3;
            b.pose.position.x = x;
            CHECK_VECTOR(corrected(a, b, PLANE).point, ((Vector){x, 0.8 * x}), 1e-3);
        }
        posed_pair_free(a, b);
    }
}

TEST(the_point_does_not_jump_as_it_leaves_a_playhead) {
    PosedShape a = posed_shape_from_text("0 0 0 line 2 0 0 0 200 0");
    PosedShape b = posed_shape_from_text("-9 0 0 box 20 300");
    Vector before = corrected(a, b, PLANE).point;
    for (int step = 0; step < 900; step++) {
        b.pose.position.x += 0.1;
        Vector point = corrected(a, b, PLANE).point;
        CHECK_VECTOR(point, before, 0.3);
        before = point;
    }
    posed_pair_free(a, b);
}

TEST(strings_cross_over_a_seam) {
    PosedShape a = posed_shape_from_text("95 50 0 line 2 0 -30 -15 30 15");
    PosedShape b = posed_shape_from_text("11 40 0 line 2 0 0 -30 0 30");
    CHECK_VECTOR(corrected(a, b, &(Torus){{0, 0}, {100, 100}}).point, ((Vector){11, 58}), 1e-9);
    posed_pair_free(a, b);
}

// What `cross` follows: the path of a line, and otherwise the outline.
static GEOSGeometry *followed_curve(const char *text, const GEOSGeometry *shape) {
    return text[0] == 'l' ? GEOSGeom_clone(shape) : GEOSBoundary(shape);
}

static void check_crossings(World *world, BuiltTwice built, const GEOSGeometry *curve, Pose pose,
                            Edge segment) {
    BodyStates candidates = {0};
    BodyCrossings found = {0};
    Problem problem;
    assert_true(world_set_shape(world, (Shape){{"a", 0}, built.own, pose}, 0, &problem));
    assert_true(world_query_cross(world, (Names){0}, segment, &candidates, &found, &problem));
    Transform transform = transform_from_pose(pose);
    Vector ends[] = {transform_undo(transform, segment.from),
                     transform_undo(transform, segment.to)};
    GEOSGeometry *path = geos_path(ends, 2, false);
    GEOSGeometry *expected = GEOSIntersection(curve, path);
    assert_int_equal(found.count, GEOSGetNumCoordinates(expected));
    for (size_t index = 0; index < found.count; index++) {
        BodyCrossing hit = found.items[index];
        assert_near(distance_to(expected, pose, hit.point), 0, 2e-3);
        assert_true(index == 0 || hit.crossing.distance > found.items[index - 1].crossing.distance);
        Vector outside = vector_add_scaled(hit.point, hit.crossing.normal, 1e-3);
        assert_true(distance_to(built.reference, pose, outside) > 0);
        assert_near(hit.crossing.along,
                    along_nearest(built.own, transform_undo(transform, hit.point)), 1e-4);
    }
    GEOSGeom_destroy(expected);
    GEOSGeom_destroy(path);
    ARRAY_FREE(&candidates);
    ARRAY_FREE(&found);
}

TEST(crossings_agree) {
    const char *const kinds[] = {"circle 3",
                                 "map 1 0.5 -1 0.4 1 0 ellipse 7 3",
                                 "map -1 0 0.5 1 0 1 box 5 3",
                                 "poly 5 0 4 2.4 -3.2 -3.8 1.2 3.8 1.2 -2.4 -3.2",
                                 "line 5 0 -5 -2 -1 3 1 -3 5 2 -4 1",
                                 "map 0 2 1 0 0 0 cut 2 box 4 8 circle 1.5"};
    Random random = {6};
    World *world = world_create(0, NULL, NULL);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        BuiltTwice built = build(kinds[kind]);
        GEOSGeometry *curve = followed_curve(kinds[kind], built.reference);
        for (int round = 0; round < test_rounds(60); round++) {
            Pose pose = random_pose(&random, 1, false);
            Vector from = random_pose(&random, 3, false).position;
            Vector to = random_pose(&random, 3, false).position;
            check_crossings(world, built, curve, pose, (Edge){from, to});
        }
        GEOSGeom_destroy(curve);
        release(built);
    }
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_point_lies_in_both_for_every_pair_of_kinds),
        cmocka_unit_test(the_point_lies_in_both_for_random_geometry),
        cmocka_unit_test(the_point_follows_a_playhead_along_a_string),
        cmocka_unit_test(the_point_does_not_jump_as_it_leaves_a_playhead),
        cmocka_unit_test(strings_cross_over_a_seam),
        cmocka_unit_test(crossings_agree),
    };
    geos_start();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    geos_finish();
    return failures;
}
