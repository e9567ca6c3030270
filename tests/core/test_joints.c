// Joints against closed forms and conservation laws, and random mechanisms under rough handling.
#include "core/base/random.h"
#include "core/world/world_internal.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/solid_scene.h"

#include <stdio.h>

#define G 500.0
#define PI 3.14159265358979323846

// Adds balls 0 to count - 1, of which the first hangs from the origin.
static void add_chain(Arena *arena, int count, Vector link, const char *kind) {
    for (int id = 0; id < count; id++) {
        Vector from = vector_scale(link, id);
        Vector to = vector_add(from, link);
        char other[32] = "";
        if (id > 0) {
            (void)snprintf(other, sizeof other, "ball %d", id - 1);
        }
        scene_send(arena, "shape ball %d %g %g 0 circle 1; velocity ball %d 0 0", id, to.x, to.y,
                   id);
        scene_send(arena, "%s ball %d %g %g %g %g %s", kind, id, to.x, to.y, from.x, from.y, other);
    }
}

// For each unit of mass. The balls are equal, and do not spin.
static double energy_of_balls(const Arena *arena, int count) {
    double sum = 0;
    for (int id = 0; id < count; id++) {
        sum += vector_square(ball_velocity(arena, id).linear) / 2 - G * ball_position(arena, id).y;
    }
    return sum;
}

static double fastest_ball(const Arena *arena, int count) {
    double speed = 0;
    for (int id = 0; id < count; id++) {
        speed = greater(speed, vector_length(ball_velocity(arena, id).linear));
    }
    return speed;
}

// The largest error of any joint but a spring.
static double worst_stretch(const Arena *arena) {
    double worst = 0;
    for (size_t index = 0; index < world_joint_count(arena->world); index++) {
        JointState joint = world_joint_at(arena->world, index);
        double error =
            vector_length(vector_subtract(joint.anchor_b, joint.anchor_a)) - joint.rest_length;
        if (joint.kind != JOINT_SPRING) {
            worst = greater(worst, joint.kind == JOINT_ROPE ? error : fabs(error));
        }
    }
    return worst;
}

// The mean time between the moments at which ball 0 crosses x = 0 from the left.
static double period_of(Arena *arena, int steps) {
    double first = 0;
    double last = 0;
    int count = 0;
    for (int step = 0; step < steps; step++) {
        double before = ball_position(arena, 0).x;
        arena_run(arena, 1, FRAME);
        double after = ball_position(arena, 0).x;
        if (before < 0 && after >= 0) {
            last = (step + before / (before - after)) / 60;
            first = count++ == 0 ? last : first;
        }
    }
    return (last - first) / (count - 1);
}

// A swing of 0.1 radians lengthens the period by a sixteenth of its square.
TEST(pendulums_and_springs_have_the_periods_of_the_closed_forms) {
    const double pendulum = 2 * PI * sqrt(100 / G) * (1 + 0.01 / 16);
    static const char *const joints[] = {"rod ball 0 9.983 99.5 0 0", "rope ball 0 9.983 99.5 0 0",
                                         "pin ball 0 0 0"};
    for (size_t index = 0; index < COUNT_OF(joints); index++) {
        Arena arena = scene_open("gravity 0 500; shape ball 0 9.983 99.5 0 circle 0.5; "
                                 "velocity ball 0 0 0");
        scene_send(&arena, "%s", joints[index]);
        assert_near(period_of(&arena, 600), pendulum, 0.001 * pendulum);
        arena_close(&arena);
    }
    Arena arena = scene_open("shape ball 0 0 0 0 circle 1; velocity ball 0 50 0; "
                             "spring ball 0 0 0 -100 0 3 0");
    assert_near(period_of(&arena, 600), 1 / 3.0, 0.001);
    arena_close(&arena);
}

// The rod is long, so rounding moves the bob up and down by more than its swing does in a step.
TEST(a_tiny_swing_keeps_its_period_and_its_size) {
    Arena arena = scene_open("gravity 0 500; shape ball 0 3 330 0 circle 7.5; velocity ball 0 0 0; "
                             "rod ball 0 3 330 0 0");
    double period = 2 * PI * sqrt(330 / G);
    assert_near(period_of(&arena, (int)(4 * period * 60)), period, 0.002 * period);
    assert_near(ball_position(&arena, 0).x, 3, 0.03);
    arena_close(&arena);
}

// Half a substep of falling is left in the velocities, which is the allowance.
TEST(a_chain_that_is_let_go_level_never_gains_energy) {
    static const int counts[] = {2, 4, 11, 30};
    for (size_t index = 0; index < 2 * COUNT_OF(counts); index++) {
        int count = counts[index / 2];
        Arena arena = scene_open("gravity 0 500");
        add_chain(&arena, count, (Vector){120.0 / count, 0}, index % 2 ? "rope" : "rod");
        for (int step = 0; step < 600; step++) {
            arena_run(&arena, 1, FRAME);
            assert_true(energy_of_balls(&arena, count) < count * G * 400 / 960);
            assert_true(worst_stretch(&arena) < 0.1 * 120 / count);
        }
        arena_close(&arena);
    }
}

TEST(a_spinning_pair_keeps_its_momentum_and_its_spin) {
    Arena arena = scene_open("shape ball 0 -20 0 0 circle 1; shape ball 1 20 0 0 circle 1; "
                             "velocity ball 0 30 200; velocity ball 1 30 -200; "
                             "rod ball 0 -20 0 20 0 ball 1");
    scene_run(&arena, 10);
    Vector first = ball_velocity(&arena, 0).linear;
    Vector second = ball_velocity(&arena, 1).linear;
    assert_near(first.x + second.x, 60, 0.05);
    assert_near(first.y + second.y, 0, 0.05);
    assert_near(vector_length(vector_subtract(first, second)), 400, 4);
    arena_close(&arena);
}

TEST(a_light_chain_holds_any_load) {
    for (int ratio = 10; ratio <= 10000000; ratio *= 100) {
        Arena arena = scene_open("gravity 0 500");
        add_chain(&arena, 30, (Vector){4, 0}, "rod");
        scene_send(&arena,
                   "density bat %d; shape bat 0 130 0 0 circle 1; velocity bat 0 0 0; "
                   "rod bat 0 130 0 120 0 ball 29",
                   ratio);
        for (int step = 0; step < 300; step++) {
            arena_run(&arena, 1, FRAME);
            Vector place = arena_pose(&arena, arena_key(BAT, 0)).position;
            assert_true(vector_length(place) < 1.03 * 130 && place.y > -1 - 30.0 * 120 / ratio);
        }
        arena_close(&arena);
    }
}

TEST(a_see_saw_follows_the_hand_on_its_end) {
    Arena arena = scene_open("gravity 0 500; shape ball 0 0 0 0 box 200 6; velocity ball 0 0 0; "
                             "pin ball 0 0 0; grasp ball 0 90 0");
    for (int step = 1; step <= 90; step++) {
        double angle = lesser(step, 60) * PI / 360;
        scene_send(&arena, "pull ball 0 %g %g", 90 * cos(angle) - 90, 90 * sin(angle));
        arena_run(&arena, 1, FRAME);
        assert_true(worst_stretch(&arena) < 0.2);
    }
    assert_near(arena_pose(&arena, arena_key(BALL, 0)).angle, 30, 0.5);
    arena_close(&arena);
}

TEST(a_hand_lifts_a_chain_by_its_last_bead) {
    Arena arena = scene_open("gravity 0 500; damping ball 2");
    add_chain(&arena, 20, (Vector){0, 10}, "rod");
    scene_send(&arena, "grasp ball 19");
    for (int step = 1; step <= 420; step++) {
        double share = lesser(step / 60.0, 1);
        scene_send(&arena, "pull ball 19 %g %g", 120 * share, 200 - 250 * share);
        arena_run(&arena, 1, FRAME);
        assert_true(worst_stretch(&arena) < 0.3);
    }
    assert_near(ball_position(&arena, 19).x, 120, 1);
    assert_near(ball_position(&arena, 19).y, -50, 1);
    assert_true(fastest_ball(&arena, 19) < 5);
    arena_close(&arena);
}

// Every third joint of the hub goes, and then the rest.
TEST(the_joints_of_a_hub_are_removed_in_any_order) {
    Arena arena = scene_open("shape wall 0 0 0 0 circle 1");
    for (int id = 0; id < 30; id++) {
        const char *name = id % 3 ? "ball" : "bat";
        scene_send(&arena, "shape %s %d %d 9 0 circle 1; rod %s %d %d 9 0 0 wall 0", name, id, id,
                   name, id, id);
    }
    Problem problem;
    BodyKey bats = {arena_names[BAT], ANY_ID};
    assert_true(world_unjoin(arena.world, arena_key(WALL, 0), &bats, &problem));
    assert_int_equal(world_joint_count(arena.world), 20);
    for (size_t index = 0; index < 20; index++) {
        assert_ptr_equal(world_joint_at(arena.world, index).a.name, arena_names[BALL]);
    }
    scene_send(&arena, "remove ball 13; unjoin ball 1");
    assert_int_equal(world_joint_count(arena.world), 18);
    scene_send(&arena, "remove wall 0");
    assert_int_equal(world_joint_count(arena.world), 0);
    arena_close(&arena);
}

// Random mechanisms

enum { PARTS = 9, SEEDS = 40 };

#define CAGE 100

typedef struct {
    bool fails;     // Each step first runs out of memory at every allocation in turn.
    bool is_narrow; // The solvers use four lanes.
} Variant;

static Vector near_to(Random *random, Vector center, double reach) {
    double x = random_between(random, -reach, reach);
    return vector_add(center, (Vector){x, random_between(random, -reach, reach)});
}

static void add_random_joint(Arena *arena, Random *random, int id) {
    static const char *const kinds[] = {"pin", "rod", "rope", "spring"};
    uint32_t kind = random_below(random, COUNT_OF(kinds));
    int partner = (id + 1 + (int)random_below(random, PARTS - 1)) % PARTS;
    double reach = 15.0 * random_below(random, 3);
    Vector from = near_to(random, ball_position(arena, id), reach);
    Vector to = near_to(random, ball_position(arena, partner), reach);
    char numbers[96] = "";
    char other[32] = "";
    if (kind != JOINT_PIN) {
        const char *tuning = random_below(random, 2) ? "30 0.5" : "2 0.1";
        (void)snprintf(numbers, sizeof numbers, "%g %g %s", to.x, to.y,
                       kind == JOINT_SPRING ? tuning : "");
    }
    uint32_t end = random_below(random, 8);
    if (end > 0) {
        (void)snprintf(other, sizeof other, "%s %d", end == 1 ? "bat" : "ball",
                       end == 1 ? 0 : partner);
    }
    scene_send(arena, "%s ball %d %g %g %s %s", kinds[kind], id, from.x, from.y, numbers, other);
}

// The sizes give ratios of mass up to 10,000. The bat is an anchor that messages move.
static Arena open_mechanism(Random *random) {
    static const char *const geometries[] = {"circle 4", "circle 0.2", "circle 18", "box 30 4",
                                             "poly 4 -8 -8 0 -3 8 -8 0 9"};
    Arena arena = scene_open("gravity 0 500; shape wall 0 300 300 0 cut 2 box 220 220 box 200 200; "
                             "shape bat 0 300 300 0 circle 1; bounce ball wall 0.4");
    scene_send(&arena, "%s", random_below(random, 2) ? "wrap 600 600" : "wrap 0 0");
    scene_send(&arena, "%s ball ball 0.4", random_below(random, 2) ? "bounce" : "ignore");
    for (int id = 0; id < PARTS; id++) {
        int row = id / 3;
        scene_send(&arena, "shape ball %d %d %d %d %s; velocity ball %d 0 0", id,
                   250 + 50 * (id % 3), 250 + 50 * row, 40 * id,
                   geometries[random_below(random, COUNT_OF(geometries))], id);
    }
    for (int count = 3 + (int)random_below(random, 10); count > 0; count--) {
        add_random_joint(&arena, random, count % PARTS);
    }
    return arena;
}

static void step_variant(Arena *arena, Variant variant) {
    arena_wait(arena, FRAME);
    Problem problem;
    bool succeeded = false;
    for (size_t allowed = 0; !succeeded; allowed++) {
        if (variant.fails) {
            allocation_fail_from(allowed);
        }
        // A step that fails loses the solver's rows, so no run may reuse them.
        arena->world->simulation.reuse.is_valid = false;
        succeeded = world_step(arena->world, arena->now, &problem);
        (void)allocation_stop_failing();
    }
    arena_wait(arena, 0);
}

static void disturb(Arena *arena, Random *random) {
    Vector place = near_to(random, (Vector){300, 300}, 1.5 * CAGE);
    uint32_t choice = random_below(random, 16);
    if (choice == 0) {
        scene_send(arena, "pos bat 0 %g %g", place.x, place.y);
    } else if (choice == 1) {
        scene_send(arena, "push ball %u %g %g", 1 + random_below(random, PARTS - 1),
                   4 * (place.x - 300), 4 * (place.y - 300));
    } else if (choice < 5) {
        scene_send(arena, "pull ball 0 %g %g", place.x, place.y);
    }
}

// A leap of the bat across the cage takes one step. Returns a hash of where the balls end.
static uint64_t play_mechanism(uint64_t seed, Variant variant) {
    const double leap_speed = 3 * CAGE * 60;
    Random random = {seed};
    Arena arena = open_mechanism(&random);
    if (variant.is_narrow) {
        arena.world->simulation.kernel = solver_kernel(4);
    }
    scene_send(&arena, "damping ball 1 1; grasp ball 0");
    uint64_t hash = 0;
    double fastest = 0;
    double outside = 0;
    for (int step = 0; step < 240; step++) {
        if (step < 60) {
            disturb(&arena, &random);
        } else if (step == 60) {
            scene_send(&arena, "throw ball 0; pos bat 0 300 300");
        }
        step_variant(&arena, variant);
        fastest = greater(fastest, fastest_ball(&arena, PARTS));
        for (int id = 0; id < PARTS; id++) {
            Vector place = vector_absolute(ball_position_on_wall(&arena, id));
            outside = greater(outside, greater(place.x, place.y));
            uint64_t bits;
            memcpy(&bits, &place.x, sizeof bits);
            hash = 31 * hash + bits;
        }
    }
    assert_true(fastest < 5 * leap_speed);
    assert_true(outside < CAGE + 3);
    assert_true(fastest_ball(&arena, PARTS) < leap_speed / 10);
    arena_close(&arena);
    return hash;
}

TEST(no_mechanism_explodes_or_leaves_its_cage) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        play_mechanism(seed, (Variant){.fails = false});
    }
}

TEST(neither_the_simd_width_nor_a_failed_step_changes_a_bit) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        uint64_t hash = play_mechanism(seed, (Variant){.fails = false});
        assert_int_equal(play_mechanism(seed, (Variant){.is_narrow = true}), hash);
        assert_int_equal(play_mechanism(seed, (Variant){.fails = true}), hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pendulums_and_springs_have_the_periods_of_the_closed_forms),
        cmocka_unit_test(a_tiny_swing_keeps_its_period_and_its_size),
        cmocka_unit_test(a_chain_that_is_let_go_level_never_gains_energy),
        cmocka_unit_test(a_spinning_pair_keeps_its_momentum_and_its_spin),
        cmocka_unit_test(a_light_chain_holds_any_load),
        cmocka_unit_test(a_see_saw_follows_the_hand_on_its_end),
        cmocka_unit_test(a_hand_lifts_a_chain_by_its_last_bead),
        cmocka_unit_test(the_joints_of_a_hub_are_removed_in_any_order),
        cmocka_unit_test(no_mechanism_explodes_or_leaves_its_cage),
        cmocka_unit_test(neither_the_simd_width_nor_a_failed_step_changes_a_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
