// Fails each allocation of an action in turn, through the real objects. The action must either come
// through unharmed or give an error and leave things as they were; nothing may leak or hang.
#include "core/base/array.h"
#include "core/support/failing_allocation.h"
#include "support/script.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define FOLDER "build/checked/tests/library"
#define CONCAVE "poly 6 -15 -15 15 -15 15 15 0 -3 -15 15 -6 0"
#define COMPOSITE "or 2 map 1 0 1 2 3 0 cut 2 box 20 20 box 9 9 line 3 0 0 0 9 9 20 0"

// A fixture is built, acted on, and probed for its state, which also ends every contact.
typedef struct {
    const char *setup;
    const char *probe;
    const char *actions[32];
} Fixture;

#define WORLD "world = collide.world w -rate 0 -wrap 400 400|"
#define BODIES                                                                                     \
    "world < shape a 0 0 0 0 box 20 20 | world < shape a 1 100 0 0 circle 9 |"                     \
    "world < shape b 0 10 0 0 " CONCAVE "| world < bang | world < pos a 1 20 0 |"
#define PROBE_WORLD                                                                                \
    "world < dump | world < bang | wait 50 | world < bang | world < get a 1 | world < status |"    \
    "world < clear | wait 50"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): scripts are joined from pieces.
static const Fixture world_fixture = {
    WORLD BODIES "world < write scene.txt | world < shape b 1 200 200 0 circle 1",
    PROBE_WORLD,
    {"world < shape c 0 5 5 0 " COMPOSITE,
     "world < shape a 0 5 5 0 ellipse 30 10",
     "world < pos a * 5 5",
     "world < jump a 1 7 7",
     "world < poses a xs ys",
     "world < bang",
     "world < ignore a b",
     "world < bounce a b 1",
     "world < alive a 1",
     "world < timeout a 10",
     "world < velocity a 1 -100 0",
     "world < flush",
     "world < remove a",
     "world < clear",
     "world < dump",
     "world < status",
     "world < wrap 50 50",
     "world < sweep 1",
     "world < exact 1",
     "world < read scene.txt",
     "world < write other.txt"},
};

static const Fixture first_body_fixture = {
    "",
    "world < shape a 1 0 0 0 circle 1 | world < dump",
    {"world = collide.world w -rate 0"},
};

static const Fixture moving_fixture = {
    WORLD BODIES "world < exact 1 | world < stay 1 | world < bounce a b 1 | world < gravity 0 9 |"
                 "world < jump a 1 60 0 | world < velocity a 1 -2000 0 | wait 30",
    "world < status | world < clear | wait 50",
    {"world < bang"},
};

static const Fixture listeners_fixture = {
    WORLD BODIES "watch = collide.watch w a b -voices 2 -near 9 | query = collide.query w |"
                 "drag = collide.drag w | ball = shape.circle 5 -to w -pos 0 5 | wait 1",
    "drag < drag 0 9 9 | drag < up 0 9 9 | ball < bang | query < point 0 0 |" PROBE_WORLD,
    {"query < point 5 0 50", "query < ray -50 0 50 0", "query < shape q 0 0 0 0 " COMPOSITE,
     "drag < down 0 0 0", "ball < radius 30", "ball < id 4", "ball < velocity 10 0", "ball delete",
     "watch delete", "world delete", "world < bang", "world < clear",
     "other = collide.watch w * -voices 3", "other = collide.query w a b",
     "other = collide.drag w a", "other = obb 4 4 -to w", "other = shape.view -world w"},
};

// Contacts that began one at a time end all at once.
static const Fixture crowd_fixture = {
    WORLD "watch = collide.watch w * -voices 9 | wait 1 | world < shape a 0 0 0 0 box 90 90 |"
          "world < shape b 0 -30 0 0 circle 1 | world < shape b 1 -20 0 0 circle 1 | world < bang |"
          "world < shape b 2 -10 0 0 circle 1 | world < shape b 3 10 0 0 circle 1 | world < bang |"
          "world < shape b 4 20 0 0 circle 1 | world < shape b 5 30 0 0 circle 1 | world < bang",
    PROBE_WORLD,
    {"world delete", "world < clear", "world < flush", "world < ignore a b"},
};

static const Fixture shapes_fixture = {
    "poly = shape.poly -star 5 20 8 | line = shape.line 2 0 0 9 9 | obb = obb 4 2 |"
    "cut = shape.cut | cut < shape a 0 0 0 0 box 20 20 | cut.1 < shape b 0 0 0 0 box 9 9 |"
    "wait 0",
    "poly < bang | line < bang | obb < bang | cut < bang | other < bang",
    {"poly < points 0 0 9 9 9 0 0 9",
     "poly < array xs ys",
     "poly < pivot center",
     "poly < scale 2 3",
     "poly < name star",
     "line < points 0 0 5 5 9 0",
     "line < radius 0",
     "obb < size 9 9",
     "obb < matrix 1 0 1 1",
     "obb < jump 5 5",
     "cut < pivot center",
     "cut < shape c 0 5 0 0 " CONCAVE,
     "cut.1 < shape b 0 5 0 0 box 2 30",
     "cut < remove b",
     "other = obb 4 2",
     "other = shape.circle 4 -name ball",
     "other = shape.ellipse 4 2",
     "other = shape.poly 0 0 9 0 2 2 0 9",
     "other = shape.line 0 -regular 6 9",
     "other = shape.or",
     "other = shape.and"},
};

static const Fixture pairs_fixture = {
    "pair = collide -wrap 400 400 -sweep | pair.1 < shape b 0 0 0 0 " CONCAVE "|"
    "pair < shape a 0 5 0 0 box 9 9 | signal = collide~ | signal.3 < shape b 0 0 0 0 circle 5",
    "pair < bang | pair < clear | pair.1 < clear | wait 1",
    {"pair < shape a 0 9 0 0 " COMPOSITE, "pair < shape a 0 90 0 0 box 9 9",
     "pair < shape c 0 5 0 0 box 9 9", "pair.1 < shape b 0 0 0 0 ellipse 9 4", "pair < remove a",
     "pair < bang", "signal < shape a 0 0 0 0 " COMPOSITE, "other = collide -debounce 5 5",
     "other = collide~"},
};

static const Fixture editing_fixture = {
    WORLD BODIES "edit = collide.edit w a b -radius 2 | edit < down 0 -5 0 | edit < up 0 -5 0 |"
                 "edit < nudge 1 0 | edit < add b 200 200 " CONCAVE "| edit < down 0 215 215",
    "edit < lock 1 |" PROBE_WORLD,
    {"edit < drag 0 230 230", "edit < up 0 230 230", "edit < down 0 100 0", "edit < delete",
     "edit < duplicate", "edit < nudge 5 5", "edit < undo", "edit < add a 9 9 " COMPOSITE,
     "edit delete", "other = collide.edit w a b"},
};

static const Fixture drawing_fixture = {
    "wrap = torus.wrap 400 400 | outline = shape.outline | triangles = shape.outline -triangles |"
    "view = shape.view 400 400 | view < shape a 0 0 0 0 box 9 9",
    "wrap < shape a 0 0 0 0 circle 5 | outline < shape a 0 0 0 0 box 2 2",
    {"wrap < shape a 0 0 0 0 " COMPOSITE, "outline < shape a 0 0 0 0 " COMPOSITE,
     "triangles < shape a 0 0 0 0 " COMPOSITE, "triangles < shape a 0 0 0 0 circle 9",
     "view < shape b 0 0 0 0 " COMPOSITE, "view < ghost a 0 400 0 0 box 9 9",
     "view < color a 0 1 0 0", "other = torus.wrap 9 9", "other = shape.outline",
     "view < layer a 1", "view < fill a 0", "other = shape.view 9 9"},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

typedef struct {
    Transcript action;
    Transcript probe;
    bool has_failed;
    bool has_closed_contacts;
    ptrdiff_t leaked;
} Outcome;

typedef void (*FailureInjector)(size_t successes);

static void run_action(const Fixture *fixture, const char *action, FailureInjector inject_failure,
                       size_t successes, Outcome *outcome) {
    ptrdiff_t live = allocation_live_count();
    script_open(FOLDER);
    script_play(fixture->setup);
    script_transcribe(&outcome->action);
    if (inject_failure) {
        inject_failure(successes);
    }
    script_play(action);
    script_play("wait 0");
    outcome->has_failed = allocation_stop_failing();
    script_transcribe(&outcome->probe);
    script_play(fixture->probe);
    outcome->has_closed_contacts = script_contacts_are_closed();
    script_close();
    outcome->leaked = allocation_live_count() - live;
}

static bool same_state(const Outcome *a, const Outcome *b) {
    return strcmp(a->probe.outlets, b->probe.outlets) == 0;
}

static const char *fault_of(const Outcome *outcome, const Outcome *before, const Outcome *done) {
    const char *errors = outcome->action.errors;
    if (outcome->leaked != 0) {
        return "memory leaks";
    }
    if (!outcome->has_closed_contacts) {
        return "a begin has not exactly one end";
    }
    if (!errors[0]) {
        bool is_unharmed = strcmp(outcome->action.outlets, done->action.outlets) == 0;
        return is_unharmed && same_state(outcome, done) ? NULL : "it goes wrong in silence";
    }
    if (!strstr(errors, "out of memory")) {
        return "the error does not name the cause";
    }
    if (strstr(errors, "collide.watch: begin: ")) {
        return NULL; // the watch skips that contact, and was checked above to send no end for it
    }
    // When only the output is lost, the change has been made, and the error says so.
    // A composite undoes it later if it then cannot be built.
    bool is_made = strstr(errors, ": output: ") && !strstr(errors, "shape.cut: shape: ");
    const Outcome *expected = is_made ? done : before;
    return same_state(outcome, expected) ? NULL : "the state has changed";
}

// Returns how many faults it printed, and counts the failures that it caused.
static int fail_each_allocation(const Fixture *fixture, const char *action,
                                FailureInjector inject_failure, size_t *failures) {
    static Outcome before;
    static Outcome done;
    static Outcome outcome;
    run_action(fixture, "", NULL, 0, &before);
    run_action(fixture, action, NULL, 0, &done);
    assert_string_equal(done.action.errors, "");
    for (size_t successes = 0;; successes++, ++*failures) {
        run_action(fixture, action, inject_failure, successes, &outcome);
        const char *fault = fault_of(&outcome, &before, &done);
        if (fault) {
            print_error("%s, allocation %zu: %s\n%s", action, successes, fault,
                        outcome.action.errors);
            return 1;
        }
        if (!outcome.has_failed) {
            return 0;
        }
    }
}

static void test_fixture(void **state) {
    const Fixture *fixture = *state;
    size_t failures = 0;
    int faults = 0;
    for (const char *const *action = fixture->actions; *action; action++) {
        faults += fail_each_allocation(fixture, *action, allocation_fail_at, &failures);
        faults += fail_each_allocation(fixture, *action, allocation_fail_from, &failures);
    }
    print_message("%zu failures caused\n", failures);
    assert_int_not_equal(failures, 0);
    assert_int_equal(faults, 0);
}

#define FIXTURE_TEST(fixture)                                                                      \
    { .name = #fixture, .test_func = test_fixture, .initial_state = (void *)&(fixture) }

int host_main(void) {
    collide_setup();
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(first_body_fixture), FIXTURE_TEST(world_fixture),
        FIXTURE_TEST(moving_fixture),     FIXTURE_TEST(listeners_fixture),
        FIXTURE_TEST(shapes_fixture),     FIXTURE_TEST(pairs_fixture),
        FIXTURE_TEST(drawing_fixture),    FIXTURE_TEST(crowd_fixture),
        FIXTURE_TEST(editing_fixture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
