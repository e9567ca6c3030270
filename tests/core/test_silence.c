// The rule by which a silent camera or tracker counts as dead.
#include "core/base/silence.h"
#include "support/expect.h"

#include <math.h>

static Silence heard_every(double interval, int count) {
    Silence silence = {0};
    for (int index = 0; index < count; index++) {
        silence_hear(&silence, index * interval);
    }
    return silence;
}

static double allowed(Silence silence) {
    return silence_allowed(&silence, TIMEOUT_AUTOMATIC);
}

static void a_stream_is_allowed_three_seconds_and_ten_intervals(void **state) {
    (void)state;
    assert_true(allowed(heard_every(40, 4)) == 3000);
    assert_true(allowed(heard_every(1000, 4)) == 10000);
    Silence slow = heard_every(60000, 10);
    assert_true(silence_deadline(&slow, TIMEOUT_AUTOMATIC) == 19 * 60000);
}

static void single_and_irregular_reports_are_no_stream(void **state) {
    (void)state;
    assert_true(isinf(allowed(heard_every(40, 1))));
    assert_true(isinf(allowed(heard_every(40, 3))));
    assert_true(isinf(allowed(heard_every(0, 100))));
    Silence clicks = {0};
    const double times[] = {0, 700, 4000, 5000, 12000, 14000, 14500};
    for (size_t index = 0; index < sizeof times / sizeof *times; index++) {
        silence_hear(&clicks, times[index]);
        assert_true(isinf(allowed(clicks)));
    }
}

static void a_stream_that_stutters_is_still_a_stream(void **state) {
    (void)state;
    Silence silence = heard_every(40, 11);
    silence_hear(&silence, 1400);
    silence_hear(&silence, 1401);
    assert_true(silence_deadline(&silence, TIMEOUT_AUTOMATIC) == 4401);
}

static void a_single_report_after_a_dead_stream_lasts(void **state) {
    (void)state;
    Silence silence = heard_every(40, 11);
    silence_hear(&silence, 5000);
    assert_true(isinf(allowed(silence)));
}

static void a_given_timeout_replaces_the_rule(void **state) {
    (void)state;
    Silence never = heard_every(40, 0);
    Silence once = heard_every(40, 1);
    Silence stream = heard_every(40, 11);
    assert_true(isinf(silence_deadline(&never, 500)));
    assert_true(silence_deadline(&once, 500) == 500);
    assert_true(silence_deadline(&stream, 500) == 900);
    assert_true(isinf(silence_deadline(&stream, 0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_is_allowed_three_seconds_and_ten_intervals),
        cmocka_unit_test(single_and_irregular_reports_are_no_stream),
        cmocka_unit_test(a_stream_that_stutters_is_still_a_stream),
        cmocka_unit_test(a_single_report_after_a_dead_stream_lasts),
        cmocka_unit_test(a_given_timeout_replaces_the_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
