// The record that a step gives to its observers. Expected values are closed forms.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

typedef struct {
    StepObserver observer;
    Trial *trial;
    double played; // up to this time
    size_t hit_count;
    double energy;        // of the hits,
    double on_substeps;   // and of those that came at the start of a substep
    size_t contact_count; // in the latest record
    RecordedHit hit;      // the latest
    RecordedContact contact;
} Listener;

static void on_step(void *context, const StepRecord *record) {
    Listener *listener = context;
    EXPECT(listener->trial, record->start == listener->played);
    listener->played = record->end;
    for (size_t index = 0; index < record->hit_count; index++) {
        listener->hit = record->hits[index];
        EXPECT_BETWEEN(listener->trial, listener->hit.time, record->start, record->end);
        EXPECT_BETWEEN(listener->trial, listener->hit.speed, 0, DBL_MAX);
        EXPECT_BETWEEN(listener->trial, listener->hit.impulse, 0, DBL_MAX);
        double substeps = 16 * (listener->hit.time - record->start) / (record->end - record->start);
        double energy = listener->hit.impulse * listener->hit.speed;
        listener->energy += energy;
        listener->on_substeps += fabs(substeps - round(substeps)) < 1e-5 ? energy : 0;
    }
    listener->hit_count += record->hit_count;
    listener->contact_count = record->contact_count;
    if (record->contact_count > 0) {
        listener->contact = record->contacts[0];
    }
}

static void start_listening(Trial *trial, Listener *listener) {
    *listener = (Listener){.observer = {on_step, listener, NULL}, .trial = trial};
    world_add_observer(trial->arena.world, &listener->observer);
}

static RecordedBody side_of(RecordedBody a, RecordedBody b, int name) {
    return a.key.name == arena_names[name] ? a : b;
}

// The ball is turned by 90 degrees, so it is hit on its own +x.
static void record_hit(Trial *trial) {
    Listener listener;
    double unit = trial->arena.unit;
    double mass = 2 * PI * 100 * unit * unit;
    start_listening(trial, &listener);
    SEND(trial, FLOOR "density ball 2; %s; shape ball 0 30 -31 90 circle 10; velocity ball 0 0 200",
         trial->geometry);
    trial_run(trial, 0.25);
    bool is_solid = trial->geometry[0] == 'b';
    RecordedBody ball = side_of(listener.hit.a, listener.hit.b, BALL);
    RecordedBody floor = side_of(listener.hit.a, listener.hit.b, WALL);
    EXPECT(trial, listener.hit_count == 1 && floor.mass == INFINITY);
    EXPECT_NEAR(trial, listener.hit.time, 105, 0.01);
    EXPECT_NEAR(trial, listener.hit.speed / unit, 200, 1e-3);
    EXPECT_NEAR(trial, listener.hit.impulse / (mass * unit), is_solid ? 300 : 0, 1e-3);
    EXPECT_NEAR(trial, listener.hit.point.x / unit, 30, 1e-3);
    EXPECT_NEAR(trial, floor.place.x / unit, 30, 1e-3);
    EXPECT_NEAR(trial, ball.place.y / unit, 0, 1e-3);
    if (is_solid) {
        EXPECT_NEAR(trial, ball.place.x / unit, 10, 1e-3);
        EXPECT_NEAR(trial, floor.place.y / unit, -10, 1e-3);
        EXPECT_NEAR(trial, ball.mass / mass, 1, 1e-6);
    }
}

TEST(a_hit_has_its_exact_moment_place_speed_and_impulse) {
    static const char *const rules[] = {"bounce ball * 0.5", "report ball *", "sweep 1"};
    TRY_GEOMETRIES(record_hit, rules);
}

static void record_rolling(Trial *trial) {
    Listener listener;
    double unit = trial->arena.unit;
    bool grips = trial->geometry[0] == 'f';
    start_listening(trial, &listener);
    SEND(trial,
         FLOOR "gravity 0 500; bounce ball * 0; %s; shape ball 0 0 -10 0 circle 10;"
               "velocity ball 0 90 0",
         trial->geometry);
    trial_run(trial, 1);
    EXPECT(trial, listener.contact_count == 1);
    EXPECT_NEAR(trial, listener.contact.force / (PI * 100 * unit * unit * unit), 500, 5);
    EXPECT_NEAR(trial, listener.contact.sliding / unit, grips ? 0 : 90, 0.5);
    EXPECT_NEAR(trial, listener.contact.rolling / unit, grips ? 60 : 0, 0.5);
    EXPECT_NEAR(trial, listener.contact.point.x / unit, trial_pose(trial, BALL, 0).position.x, 0.1);
    SEND(trial, "velocity ball 0 0 0");
    EXPECT(trial, trial_sleeps_within(trial, 2));
    trial_step(trial, FRAME);
    EXPECT(trial, listener.contact_count == 0);
}

TEST(a_contact_has_its_force_and_its_sliding_and_rolling_until_it_sleeps) {
    static const char *const rules[] = {"friction ball * 0.5", "upright ball 0"};
    TRY_GEOMETRIES(record_rolling, rules);
}

static uint64_t shake_heap(Trial *trial) {
    SEND(trial, CAGE RULES);
    scene_add_balls(&trial->arena, 22, 11, (Vector){-130, 135}, 26, trial->geometry);
    for (int step = 1; step <= 40; step++) {
        SEND(trial, "pos wall 0 %g 0", 30 * sin(step * 0.4));
        trial_step(trial, step == 20 ? 300 : FRAME);
    }
    return trial->arena.hash;
}

static void record_heap(Trial *trial) {
    Trial unheard = {.arena = scene_open(""), .geometry = trial->geometry};
    Trial heard = unheard;
    heard.arena = scene_open("");
    Listener listener;
    start_listening(&heard, &listener);
    EXPECT(trial, shake_heap(&heard) == shake_heap(&unheard));
    EXPECT(trial, !heard.has_failed && listener.played == heard.arena.now);
    EXPECT_BETWEEN(trial, listener.hit_count, heard.arena.begin_count, INFINITY);
    arena_close(&heard.arena);
    arena_close(&unheard.arena);
}

TEST(the_records_cover_every_begin_and_all_the_time_and_change_nothing) {
    static const char *const geometries[] = {"circle 12", "box 22 18"};
    TRY_GEOMETRIES(record_heap, geometries);
}

static void record_shaker(Trial *trial) {
    Listener listener;
    start_listening(trial, &listener);
    SEND(trial, CAGE RULES);
    scene_add_balls(&trial->arena, 150, 15, (Vector){-130, 135}, 18, trial->geometry);
    for (int step = 1; step <= 40; step++) {
        SEND(trial, "pos wall 0 0 %g", 40 * sin(step * 0.45));
        trial_step(trial, FRAME);
    }
    EXPECT_BETWEEN(trial, listener.hit_count, 500, INFINITY);
    EXPECT_BETWEEN(trial, listener.on_substeps / listener.energy, 0, 0.07);
}

// Hits that gathered on those moments would buzz. A few belong there, since their gaps were closed.
TEST(the_hits_in_a_crowd_do_not_gather_at_the_starts_of_substeps) {
    static const char *const geometries[] = {"circle 8", "box 14 12"};
    TRY_GEOMETRIES(record_shaker, geometries);
}

static void roll_oval(Trial *trial) {
    Listener listener;
    start_listening(trial, &listener);
    SEND(trial, FLOOR "gravity 0 980; bounce ball * 0.5; friction ball * 1;"
                      "shape ball 0 0 -19 0 ellipse 40 38; velocity ball 0 300 0 880");
    trial_run(trial, 0.25);
    size_t before = listener.hit_count;
    trial_run(trial, 2);
    EXPECT_BETWEEN(trial, listener.hit_count - before, 0, 0);
}

TEST(the_corners_that_stand_for_a_curve_make_no_hits_as_it_rolls) {
    TRY_VARIANTS(roll_oval);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_has_its_exact_moment_place_speed_and_impulse),
        cmocka_unit_test(a_contact_has_its_force_and_its_sliding_and_rolling_until_it_sleeps),
        cmocka_unit_test(the_records_cover_every_begin_and_all_the_time_and_change_nothing),
        cmocka_unit_test(the_hits_in_a_crowd_do_not_gather_at_the_starts_of_substeps),
        cmocka_unit_test(the_corners_that_stand_for_a_curve_make_no_hits_as_it_rolls),
    };
    return RUN_TRIALS(tests);
}
