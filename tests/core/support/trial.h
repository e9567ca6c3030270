// A trial plays one scene of solid bodies, and validates the simulation after every step. It is
// written once, and tried at several scales, in both orders of slots, and across a torus's seams.
//
// These variables of the environment help to find and to study faults:
//   SEEDS=N    tries N cases of each random test;
//   CASE=N     tries only that case of each test, and prints its messages;
//   TEST=NAME  runs only that test.
#pragma once

#include "solid_scene.h"

// A step of this much counted work takes about 5 ms on a fast desktop machine.
enum { WORK_LIMIT = 1500000 };

typedef struct {
    Arena arena;
    int number;           // of the case
    const char *geometry; // of the case, if the test has a list
    uint64_t worst_work;  // of any step so far
    bool has_failed;
} Trial;

typedef void (*TrialFunction)(Trial *trial);

// Each returns the number of cases that failed.
int try_seeds(TrialFunction play, int count);
int try_cases(TrialFunction play, const int *seeds, size_t count);
int try_variants(TrialFunction play);
int try_geometries(TrialFunction play, const char *const *geometries, size_t count);

// These need expect.h.
#define TRY_SEEDS(play, count) assert_int_equal(try_seeds(play, count), 0)
#define TRY_CASES(play, list) assert_int_equal(try_cases(play, list, COUNT_OF(list)), 0)
#define TRY_VARIANTS(play) assert_int_equal(try_variants(play), 0)
#define TRY_GEOMETRIES(play, list) assert_int_equal(try_geometries(play, list, COUNT_OF(list)), 0)
#define RUN_TRIALS(tests)                                                                          \
    (cmocka_set_test_filter(getenv("TEST")), cmocka_run_group_tests(tests, NULL, NULL))

// Fails the trial unless the condition holds. Only a trial's first failure is printed.
void trial_expect(Trial *trial, bool holds, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define EXPECT(trial, condition) trial_expect(trial, condition, "line %d: %s", __LINE__, #condition)
#define EXPECT_BETWEEN(trial, value, low, high)                                                    \
    trial_expect_between(trial, (double)(value), low, high, #value, __LINE__)
#define EXPECT_NEAR(trial, value, expected, tolerance)                                             \
    EXPECT_BETWEEN(trial, value, (expected) - (tolerance), (expected) + (tolerance))
void trial_expect_between(Trial *trial, double value, double low, double high, const char *what,
                          int line);

#define SEND(trial, ...) scene_send(&(trial)->arena, __VA_ARGS__)

// Gives the first so many balls one speed, each in a direction of its own.
void trial_scatter(Trial *trial, int count, double speed);

void trial_step(Trial *trial, double milliseconds);

// Steps 60 times a second, and returns the number of begins.
size_t trial_run(Trial *trial, double seconds);

// Whether every body sleeps within so many seconds.
bool trial_sleeps_within(Trial *trial, double seconds);

// These are in the scene's own units, and a position is the copy that is nearest to the origin.
Pose trial_pose(const Trial *trial, int name, int id);
Velocity trial_velocity(const Trial *trial, int id);

// The centroid of a ball, in the frame of wall 0.
Vector trial_place_on_wall(const Trial *trial, int id);

// Expects the first so many balls to lie within the bounds of wall 0, give or take 3.
void trial_expect_inside(Trial *trial, int count);

// The kinetic and potential energy of the first so many balls, divided by their mass.
double trial_energy(const Trial *trial, int count);

// The SPEED of the begin with this index among those heard, or NAN.
double trial_speed_of_begin(const Trial *trial, size_t index);
