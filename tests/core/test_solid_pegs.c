// A few bodies fall through two slanting rows of small walls. support/trial.h says how to try more
// seeds.
#include "support/expect.h"
#include "support/random_geometry.h"
#include "support/solid_parts.h"
#include "support/trial.h"

#define GRAVITY 500.0

enum { BODIES = 4, LONGEST_STALL = 12 };

static const char *const pegs[] = {"circle 0",
                                   "circle 1",
                                   "circle 4",
                                   "line 2 0 -6 0 6 0",
                                   "line 2 0 -20 0 20 0",
                                   "line 2 1 -8 0 8 0",
                                   "box 10 2",
                                   "box 3 3",
                                   "box 40 6",
                                   "line 3 0 -12 -4 0 3 12 -4",
                                   "poly 3 -8 5 8 5 0 -6",
                                   "ellipse 16 6",
                                   STAR,
                                   "cut 2 circle 6 circle 4"};

static const char *const fallers[] = {"circle 10",
                                      "circle 4",
                                      "box 20 12",
                                      "box 26 2",
                                      "line 2 3 -8 0 8 0",
                                      "line 2 0 -11 0 11 0",
                                      "line 3 1 -8 -6 0 5 8 -6",
                                      "ellipse 24 14",
                                      RING,
                                      STAR,
                                      "poly 3 -8 -5 9 0 -2 8",
                                      "or 2 map 1 0 0 1 -7 0 circle 4 map 1 0 0 1 7 0 box 6 6"};

static void build_board(Trial *trial) {
    Random random = {(uint64_t)trial->number + 1};
    const char *peg = pegs[random_below(&random, COUNT_OF(pegs))];
    const char *faller = fallers[random_below(&random, COUNT_OF(fallers))];
    const char *friction = random_below(&random, 2) ? "; friction ball * 0.5 0.1" : "";
    double pitch = random_between(&random, 12, 45);
    SEND(trial, CAGE "gravity 0 %g; bounce ball * %g%s", GRAVITY, random_below(&random, 3) * 0.3,
         friction);
    for (int column = 0; column * pitch <= 280; column++) {
        double x = column * pitch - 140;
        SEND(trial, "shape wall %d %g %g 14 %s", 2 * column + 1, x, x * 0.25 - 20, peg);
        SEND(trial, "shape wall %d %g %g -8.5 %s", 2 * column + 2, x, 70 - x * 0.15, peg);
    }
    for (int id = 0; id < BODIES; id++) {
        SEND(trial, "shape ball %d %d -120 %d %s; velocity ball %d %g 0", id, id * 50 - 110,
             id * 50, faller, id, random_between(&random, -50, 50));
    }
}

// Whether a body has moved far less in the last step than its speed says.
static bool is_stalled(const Trial *trial, int id, Vector before) {
    double way = vector_length(trial_velocity(trial, id).linear) * FRAME / 1000;
    Vector move = vector_subtract(trial_pose(trial, BALL, id).position, before);
    return way > 0.4 && vector_length(move) < way / 5;
}

// Undoing an overlap lifts a body. The mean height of the four may gain `most_lift` by that.
static void fall_through_board(Trial *trial, double most_lift) {
    build_board(trial);
    double least = trial_energy(trial, BODIES);
    Vector places[BODIES] = {{0, 0}};
    int stalls[BODIES] = {0};
    for (int step = 0; step < 240 && !trial->has_failed; step++) {
        trial_step(trial, FRAME);
        double energy = trial_energy(trial, BODIES);
        EXPECT_BETWEEN(trial, (energy - least) / GRAVITY, -INFINITY, most_lift);
        least = lesser(least, energy);
        for (int id = 0; id < BODIES; id++) {
            stalls[id] = is_stalled(trial, id, places[id]) ? stalls[id] + 1 : 0;
            places[id] = trial_pose(trial, BALL, id).position;
            EXPECT_BETWEEN(trial, stalls[id], 0, LONGEST_STALL);
        }
    }
}

static void fall_roughly(Trial *trial) {
    fall_through_board(trial, 20);
}

TEST(no_body_stalls_or_is_flung_among_small_walls) {
    // In these a hit has points that oppose each other.
    static const int rare[] = {340, 2208, 9132};
    TRY_CASES(fall_roughly, rare);
    TRY_SEEDS(fall_roughly, 20);
}

static void fall_cleanly(Trial *trial) {
    fall_through_board(trial, 0.75);
}

TEST(a_polygon_that_lands_on_a_small_outline_does_not_sink_into_it) {
    static const int landings[] = {123, 261, 375};
    TRY_CASES(fall_cleanly, landings);
}

static void lie_in_notches(Trial *trial) {
    build_board(trial);
    trial_run(trial, 6);
    EXPECT(trial, trial_run(trial, 1) < 5);
}

TEST(a_polygon_that_is_wedged_in_a_concave_wall_is_silent) {
    static const int wedged[] = {342, 1904, 2451};
    TRY_CASES(lie_in_notches, wedged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_body_stalls_or_is_flung_among_small_walls),
        cmocka_unit_test(a_polygon_that_lands_on_a_small_outline_does_not_sink_into_it),
        cmocka_unit_test(a_polygon_that_is_wedged_in_a_concave_wall_is_silent),
    };
    return RUN_TRIALS(tests);
}
