// What geometry_build refuses, in which words, and at what cost in memory.
#include "core/base/problem.h"
#include "core/base/random.h"
#include "support/failing_allocation.h"
#include "support/text.h"
#include "support/tokenize.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

// Returns the number of allocations that the refusal took.
static size_t expect_refusal(const char *text, const char *cause) {
    TokenList token_list = tokenize(text);
    Problem problem;
    size_t before = allocation_count();
    ptrdiff_t live = allocation_live_count();
    assert_null(geometry_build(token_list.tokens, token_list.count, &problem));
    if (!strstr(problem.text, cause)) {
        fail_msg("'%.100s' gave '%s', without '%s'", text, problem.text, cause);
    }
    assert_int_equal(allocation_live_count(), live);
    token_list_free(&token_list);
    return allocation_count() - before;
}

static void expect_acceptance(const char *text) {
    geometry_release(geometry_from_text(text));
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "the geometry is missing"},
        {"square 4", "unknown geometry 'square': use box, circle, ellipse, poly, line, loops, or, "
                     "and, cut or map"},
        {"Box 1 1", "unknown geometry 'Box'"},
        {"%s%n", "unknown geometry '%s%n'"},
        {"4 4", "found the number 4 where a geometry should start"},
        {"box 4", "box W H needs 2 numbers but has 1"},
        {"box 4 wide", "box W H needs 2 numbers but has 1, then 'wide'"},
        {"circle", "circle R needs 1 number but has 0"},
        {"circle 1 2", "1 extra atom after the end of the circle"},
        {"box 1 1 box 2 2", "3 extra atoms after the end of the box"},
        {"poly 4 1 2 3 4 5 6 7", "poly 4 needs 8 numbers but has 7"},
        {"line 2 1 0 0 1", "line 2, after R, needs 4 numbers but has 3"},
        {"poly 0", "poly starts with its number of points, a whole number from 1, not 0"},
        {"poly 1.5 0 0 1", "not 1.5"},
        {"loops 0", "loops RULE K needs 2 numbers but has 1"},
        {"loops 2 1 1 0 0", "the RULE of loops is 0 (non-zero) or 1 (even-odd), not 2"},
        {"loops 0 0", "the K of loops is its number of outlines, a whole number from 1, not 0"},
        {"loops 1 1e9 1 0 0", "loops needs 1000000000 outlines but has 1"},
        {"loops 1 2 1 0 0 hole", "outline 2 of loops starts with its number of points, not 'hole'"},
        {"loops 1 2 1 0 0 0.5", "outline 2 of loops starts with its number of points"},
        {"loops 1 1 3 0 0 1 1 2", "loops outline 1, of 3 points, needs 6 numbers but has 5"},
        {"loops 1 2 1 0 0 16384", "limit of 16384 points"},
        {"map 1e9 0 0 1 0 0 loops 0 2 1 0 0 1 2 0", "map takes this loops past"},
        {"or -1", "or starts with its number of parts"},
        {"cut 3 box 1 1 circle 1", "cut 3 needs 3 parts but has 2"},
        {"and 1e9 box 1 1", "needs 1000000000 parts but has 1"},
        {"or 2 box 1 1 1 circle 1", "found the number 1"},
        {"map 1 0 0 1 box 1 1", "map a b c d tx ty needs 6 numbers but has 4, then 'box'"},
        {"map 1 0 0 1 0 0", "map needs a geometry"},
        {"box inf 1", "box has a number that is not finite"},
        {"poly 1 0 nan", "poly has a number that is not finite"},
        {"circle -2e9", "past the limit of 1e9"},
        {"poly 1e9", "limit of 16384 points"},
        {"map 1e9 0 0 1 0 0 circle 2", "map takes this circle past the limit of 1e9"},
        {"map 1 0 0 1 1e9 0 map 1 0 0 1 1e9 0 poly 1 0 0", "map takes this poly past"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_int_equal(expect_refusal(cases[index][0], cases[index][1]), 0);
    }
}

// The head, then the part many times, then the tail.
static Text repeated(const char *head, const char *part, int count, const char *tail) {
    Text text = {0};
    text_add(&text, "%s ", head);
    for (int index = 0; index < count; index++) {
        text_add(&text, "%s ", part);
    }
    text_add(&text, "%s", tail);
    return text;
}

static void expect_text(Text text, const char *cause) {
    if (cause) {
        expect_refusal(text.items, cause);
    } else {
        expect_acceptance(text.items);
    }
    ARRAY_FREE(&text);
}

static void limits_are_exact(void **state) {
    (void)state;
    expect_acceptance("line 2 1e9 -1e9 -1e9 1e9 1e9");
    expect_text(repeated("", "or 1", LIMIT_NESTING, "box 1 1"), NULL);
    expect_text(repeated("", "or 1", LIMIT_NESTING + 1, "box 1 1"),
                "limit of 16 levels of nesting");
    expect_text(repeated("", "map 1 0 0 1 0 0", 5000, "box 1 1"), "16 levels");
    expect_text(repeated("poly 16384", "1 2", LIMIT_POINTS, ""), NULL);
    expect_text(repeated("or 2 poly 16384", "1 2", LIMIT_POINTS, "line 1 0 0 0"), "16384 points");
    expect_text(repeated("or 16384", "box 1 1", 16384, ""), NULL);
    expect_text(repeated("or 16385", "box 1 1", 16385, ""), "limit of 65536 edges");
    expect_text(repeated("or 86", "circle 1", 86, ""), "limit of 65536 edges");
}

static void nested_maps_cannot_overflow(void **state) {
    (void)state;
    const char *huge = "map 1e9 1e9 -1e9 1e9 0 0";
    expect_text(repeated("", huge, LIMIT_NESTING, "box 1 1"), "past the limit of 1e9");
    expect_text(repeated("", huge, LIMIT_NESTING, "circle 0"), NULL);
    expect_text(repeated("map 0 0 0 0 0 0", huge, 14, "cut 2 circle 1e9 box 1e9 1"), NULL);
    expect_text(repeated("", "map 1e-38 0 0 1e-38 0 0", 15, "or 2 circle 1 box 3 1"), NULL);
}

static Text scribble(int count) {
    Random random = {1};
    Text text = {0};
    text_add(&text, "poly %d ", count);
    for (int index = 0; index < 2 * count; index++) {
        text_add(&text, "%u ", random_below(&random, 100000));
    }
    return text;
}

static void crossings_count_as_edges(void **state) {
    (void)state;
    expect_text(scribble(100), NULL);
    expect_text(scribble(2000), "limit of 65536 edges");
}

static void work_is_limited(void **state) {
    (void)state;
    Text text = repeated("", "cut 1", LIMIT_NESTING, "poly 16384 ");
    for (int index = 0; index < LIMIT_POINTS; index++) {
        // The teeth of this comb lean so far that the bounds of all its edges overlap.
        int height = index == 0 ? -100 : index % 2 * LIMIT_POINTS;
        text_add(&text, "%d %d ", index + height, height);
    }
    expect_text(text, "limit of work");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(nested_maps_cannot_overflow),
        cmocka_unit_test(crossings_count_as_edges),
        cmocka_unit_test(work_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
